package decode

import (
	"reflect"

	"github.com/awx-krm/awx-krm/generators/internal/input"
)

// Object decodes o's node into a whole Kubernetes object, by the rules for a spec, and reports each problem on o.
func Object(o *input.Object, into any) {
	d := decoder{Object: o, spec: reflect.TypeFor[struct{}](), written: map[string][]int{}}
	d.allowUnknown, _ = Boolean(o.Annotations[allowUnknownFields])
	d.structure("", o.Node, reflect.ValueOf(into).Elem())
}
