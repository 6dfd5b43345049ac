package generators

import (
	"errors"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/encode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// Instance is what the Secrets of an AWX depend on.
type Instance struct {
	Name, Namespace      string
	PostgresMajorVersion int
	ExternalDatabase     bool
}

// Secrets builds the Secrets that the instance's secrets Job would make. Generators
// have no randomness, so secretValues supplies that part of each, by its role.
func Secrets(instance Instance, secretValues func(role string) (map[string]string, error)) ([]*yaml.Node, error) {
	a, err := instance.load()
	if err != nil {
		return nil, err
	}
	var nodes []*yaml.Node
	for _, wanted := range a.Secrets.All() {
		if !wanted.Generated {
			continue
		}
		values, err := secretValues(wanted.Role)
		if err != nil {
			return nil, err
		}
		// Git will hold these, and without its secret key a database cannot be read.
		secret := &corev1.Secret{ObjectMeta: kube.Meta(wanted.Name, a.Namespace, a.CommonLabels(), kube.Protected())}
		secret.APIVersion, secret.Kind, secret.Type, secret.StringData = "v1", "Secret", corev1.SecretTypeOpaque, values
		switch wanted.Role {
		case a.Secrets.ReceptorCA.Role:
			secret.Type = corev1.SecretTypeTLS
		case a.Secrets.Database.Role:
			secret.StringData = kube.Merge(values, map[string]string{
				"type":     "managed",
				"host":     a.Address().Host,
				"port":     strconv.Itoa(spec.PostgresPort),
				"database": a.DeploymentType,
				"username": a.DeploymentType,
			})
		}
		nodes = append(nodes, encode.Node(secret))
	}
	return nodes, nil
}

// load reads the instance as a resource, so that it has the same names and rules.
func (i Instance) load() (*spec.AWX, error) {
	resource := encode.Node(map[string]any{
		"metadata": map[string]string{"name": i.Name, "namespace": i.Namespace},
		"spec": map[string]any{
			"postgres_managed":       !i.ExternalDatabase,
			"postgres_major_version": i.PostgresMajorVersion,
			"postgres_image":         "any", // so that the version need not have a stock image
		},
	})
	o := input.NewSet([]Item{{Node: resource}}, Options{}).Objects[0]
	a := spec.Load(o)
	var problems []error
	for _, d := range o.Diagnostics() {
		problems = append(problems, errors.New("the AWX's "+d.Field+" "+d.Message))
	}
	return a, errors.Join(problems...)
}
