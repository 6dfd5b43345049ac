// Package operatorchart knows the AWX Operator's Helm chart: its objects, its values, and how to render those.
package operatorchart

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// ownObjects are the same in every version of the chart. The cluster-wide ones end in the release's name.
// The chart's label would not do: users put it on their own objects in extraDeploy.
var ownObjects = regexp.MustCompile(`^(` + strings.Join([]string{
	`(Deployment|ServiceAccount)/awx-operator-controller-manager`,
	`Service/awx-operator-controller-manager-metrics-service`,
	`ConfigMap/awx-operator-awx-manager-config`,
	`Role(Binding)?/awx-operator-(awx-manager|leader-election)-role(binding)?`,
	`ClusterRole(Binding)?/awx-operator-(metrics-reader|proxy-role(binding)?)(-.+)?`,
	`CustomResourceDefinition/.+\.awx\.ansible\.com`,
}, "|") + `)$`)

// IsPartOfOperator tells what runs the operator from what the chart's values give: the AWX, its Secrets and volumes, and extraDeploy.
func IsPartOfOperator(object *yaml.Node) bool {
	return ownObjects.MatchString(yamlnode.Text(object, "kind") + "/" + yamlnode.Text(object, "metadata", "name"))
}

// IsValues says whether a document is the chart's values, or those of a chart that depends on it.
func IsValues(document *yaml.Node) bool {
	hasAWX := func(values *yaml.Node) bool {
		return yamlnode.Lookup(values, "AWX", "enabled") != nil || yamlnode.Lookup(values, "AWX", "spec") != nil
	}
	return hasAWX(document) || slices.ContainsFunc(yamlnode.Entries(document), func(dependency yamlnode.Entry) bool { return hasAWX(dependency.Value) })
}

// Pipeline is the command that renders the AWX of a values file. Both programs need the namespace:
// the chart writes Helm's into some of its objects, and none into the others.
func Pipeline(release, namespace, valuesFile string) string {
	return fmt.Sprintf("helm template %s CHART --namespace %s --values %s | awx-krm render --namespace %[2]s --without-operator -", release, namespace, valuesFile)
}
