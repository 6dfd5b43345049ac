package kube

import (
	"crypto/sha256"
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/crypto/argon2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/instance"
)

func TestAPasswordReachesAChecksumOnlyThroughASlowHash(t *testing.T) {
	secret := yaml.MustParse("{apiVersion: v1, kind: Secret, metadata: {name: admin}, stringData: {password: hunter2}}")
	source := input.NewSet([]input.Item{{Node: secret.YNode()}}, input.Options{}).Objects[0]
	job := &batchv1.Job{}
	job.Labels = map[string]string{instance.LabelPartOf: "demo"}
	job.Spec.Template.Spec.Containers = []corev1.Container{{Env: []corev1.EnvVar{SecretEnv("PASSWORD", "admin", "password")}}}

	Finish(source, []Object{job})

	fast := sha256.Sum256([]byte("8:password7:hunter2"))
	want := sha256.Sum256(argon2.IDKey(fast[:], []byte("awx-krm.dev/demo"), 2, 19*1024, 1, 32))
	assert.Equal(t, hex.EncodeToString(want[:16]), job.Spec.Template.Annotations[instance.ChecksumAnnotation])
}
