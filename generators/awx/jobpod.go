package awx

import (
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// JobPod is the base of the pod of every Job. The caller adds the containers and the ServiceAccount.
func JobPod(a *spec.AWX, component string) kube.Pod {
	return kube.Pod{
		Labels:      a.ComponentLabels(component),
		Annotations: a.JobAnnotations,
		PullSecrets: a.ImagePullSecrets,
		PullPolicy:  a.ImagePullPolicy,
		HostAliases: a.HostAliases,
		Placement:   a.JobPlacement(),
		Security:    a.AppSecurity(),
		Init:        trustInit(a),
	}
}
