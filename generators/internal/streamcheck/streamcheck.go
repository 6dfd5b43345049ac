// Package streamcheck checks the generated objects and the user's own together. It is the last step of a render.
package streamcheck

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/object"
)

// Resource is one that awx-krm rendered, with its objects.
type Resource struct {
	*input.Object
	Generated []Generated
	// Apart says that it names an AWX which its render did not see.
	Apart bool
}

// Generated is what the checks need of a generated object.
type Generated struct {
	object.Ref
	// Wave is its sync wave in Argo CD.
	Wave int
	// Uses is what its pods depend on. It is nil for an object without pods, and for no other.
	Uses []object.Use
	// Node is costly, so it is called only for an object that one of the user's points to.
	Node func() *yaml.Node
}

// Stream is all that will be printed.
type Stream struct {
	Resources []Resource
	// Own are the user's objects, which pass through.
	Own []*input.Object
	// Final says that no overlay can follow.
	Final bool
	// UnderArgoCD says that Argo CD applies it.
	UnderArgoCD bool
}

// Check reports each problem on the resource or the object that has to change.
func (s Stream) Check() {
	s.checkNeeds()
	s.checkCiphertext()
	s.checkBackups()
	s.checkClaims()
	s.checkQuotas()
	s.checkSharedClaims()
	s.checkVolumes()
	s.checkAutoscalers()
	s.checkPolicies()
	s.checkMetricsImages()
	s.checkWaves(s.checkRoutes())
	s.checkForOperator()
	s.checkChartPlaceholders()
}

// ignores lets a rendered resource silence what is reported on the user's other objects, which may come from someone else's base.
func (s Stream) ignores(code diag.Code) bool {
	return slices.ContainsFunc(s.Resources, func(r Resource) bool { return code.IgnoredBy(r.Annotations) })
}

// maybeSameNamespace takes no namespace for any, since the tool that applies the stream fills it in.
func maybeSameNamespace(a, b string) bool {
	return a == b || a == "" || b == ""
}
