package status

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
)

const (
	// certificateNotice leaves time to reach every execution node.
	certificateNotice = 180 * 24 * time.Hour
	// podCertificateYears follows scripts/shell/issue-certificate.sh.
	podCertificateYears = 10
)

// certificate is one that the receptor mesh needs.
type certificate struct {
	name, remedy string
	ends         time.Time
}

// firstToEnd goes by the pods' statuses, so it needs no Secret. It is nil if no pod has a certificate.
func (in *inspection) firstToEnd() *certificate {
	const newCA = "Raise spec.mesh_keys_generation, or renew your own CA. Then give each execution node a new install bundle."
	var all []certificate
	for _, w := range filter(in.current, func(w *workload) bool { return w.Role == instance.Task || w.Role == instance.HopNode }) {
		for _, pod := range w.pods {
			for _, c := range containerStatuses(pod) {
				if ended := c.State.Terminated; ended != nil && c.Name == instance.CertificateContainer {
					for _, ends := range reportedEnds(ended) {
						all = append(all, certificate{"The receptor CA", newCA, ends})
					}
				}
			}
			if pod.Status.Phase == corev1.PodRunning {
				const restart = "A pod issues its own as it starts, so replace the pod."
				all = append(all, certificate{"The receptor certificate of pod " + pod.Name, restart, pod.CreationTimestamp.AddDate(podCertificateYears, 0, 0)})
			}
		}
	}
	if all == nil {
		return nil
	}
	return new(slices.MinFunc(all, func(a, b certificate) int { return a.ends.Compare(b.ends) }))
}

// reportedEnds reads what scripts/shell/report-ca.sh wrote.
func reportedEnds(ended *corev1.ContainerStateTerminated) (all []time.Time) {
	for line := range strings.Lines(ended.Message) {
		if ends, err := time.Parse("notAfter=Jan _2 15:04:05 2006 GMT", strings.TrimSpace(line)); err == nil {
			all = append(all, ends)
		}
	}
	return all
}

// certificateCause is only for an instance with a hop node. Without one, nothing shows that any job needs the mesh.
func (in *inspection) certificateCause() *Cause {
	c := in.firstToEnd()
	if c == nil || c.ends.After(in.now) || in.workload(instance.HopNode) == nil {
		return nil
	}
	return problem(diag.CertificateExpired, final, "%s", in.describe(c)).fix("%s", c.remedy)
}

func (in *inspection) certificateNotes() []string {
	c := in.firstToEnd()
	if c == nil || c.ends.Sub(in.now) > certificateNotice || in.certificateCause() != nil {
		return nil
	}
	return []string{in.describe(c) + " " + c.remedy}
}

func (in *inspection) describe(c *certificate) string {
	day := c.ends.Format(time.DateOnly)
	if !c.ends.After(in.now) {
		return fmt.Sprintf("%s expired on %s, so no hop node or execution node can connect.", c.name, day)
	}
	return fmt.Sprintf("%s expires in %.0f days, on %s, and then no hop node or execution node can connect.", c.name, c.ends.Sub(in.now).Hours()/24, day)
}
