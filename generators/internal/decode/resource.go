// Package decode reads a resource that awx-krm renders into its spec type. It is strict
// about names and meaning, and lenient about spelling: "2" is 2, always is
// Always, and a map may be written as YAML inside a string.
//
// Struct tags drive it, and the field reference too:
//
//	json:"name"      the field's name
//	default:"YAML"   the value when the field is absent, null or ""
//	required:"true"  absence is an error
//	enum:"a,b"       the allowed values, in any letter case
//	flux:"true"      a Flux variable may stand for a value of the enum, since no code looks at it
//	switch:"true"    a pointer to a struct may be written as true or false
//	min:"0" max:"9"  the bounds of a number
//	format:"name"    a rule of package check, for text, each item of a list, or a map; "size" is a quantity above 0
//	alias:"a,b"      other spellings of the name
//	decode:"-"       the kind reads the field itself, with a Reader
package decode

import (
	"reflect"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/input"
)

// allowUnknownFields is the annotation that turns unknown fields into warnings.
const allowUnknownFields = "awx-krm.dev/allow-unknown-fields"

// Version is an image tag or a release number, which YAML is apt to read as a number.
type Version string

// Meta is the part of a resource's metadata that affects the output.
type Meta struct {
	Name, Namespace string
	Labels          map[string]string
}

type document[Spec any] struct {
	APIVersion string     `json:"apiVersion"`
	Kind       string     `json:"kind"`
	Metadata   metadata   `json:"metadata"`
	Spec       Spec       `json:"spec"`
	Status     *yaml.Node `json:"status"`
}

type metadata struct {
	Name      string            `json:"name" required:"true" format:"resourceName"`
	Namespace string            `json:"namespace" format:"namespace"`
	Labels    map[string]string `json:"labels" format:"labels"`

	// The rest has no bearing on the output. A resource exported from a cluster has it.
	Annotations                *yaml.Node `json:"annotations"`
	CreationTimestamp          *yaml.Node `json:"creationTimestamp"`
	DeletionGracePeriodSeconds *yaml.Node `json:"deletionGracePeriodSeconds"`
	DeletionTimestamp          *yaml.Node `json:"deletionTimestamp"`
	Finalizers                 *yaml.Node `json:"finalizers"`
	GenerateName               *yaml.Node `json:"generateName"`
	Generation                 *yaml.Node `json:"generation"`
	ManagedFields              *yaml.Node `json:"managedFields"`
	OwnerReferences            *yaml.Node `json:"ownerReferences"`
	ResourceVersion            *yaml.Node `json:"resourceVersion"`
	SelfLink                   *yaml.Node `json:"selfLink"`
	UID                        *yaml.Node `json:"uid"`
}

// Resource decodes o and fills in the defaults. It reports each problem on o, and
// treats a field that has one as absent, so that later checks can still run.
func Resource[Spec any](o *input.Object) (Meta, Spec) {
	var doc document[Spec]
	o.Renumber(decodeAll(o, reflect.TypeFor[Spec](), &doc))
	return Meta{Name: o.Name, Namespace: o.Namespace, Labels: doc.Metadata.Labels}, doc.Spec
}

// Object decodes o's node into a whole Kubernetes object, by the rules for a spec, and reports each problem on o.
func Object(o *input.Object, into any) {
	decodeAll(o, reflect.TypeFor[struct{}](), into)
}

func decodeAll(o *input.Object, spec reflect.Type, into any) (written map[string][]int) {
	d := newDecoder(o, spec)
	d.structure("", o.Node, reflect.ValueOf(into).Elem())
	return d.written
}

func newDecoder(o *input.Object, spec reflect.Type) decoder {
	d := decoder{Object: o, spec: spec, written: map[string][]int{}}
	d.allowUnknown, _ = Boolean(o.Annotations[allowUnknownFields])
	return d
}

// Defaults returns a spec in which every field has the value of its default tag.
func Defaults[Spec any]() Spec {
	var s Spec
	decoder{Object: input.NewObject("", "")}.structure("spec", nil, reflect.ValueOf(&s).Elem())
	return s
}
