package patch

import (
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/codes"
)

// problem is what is wrong with a patched object, before it is known which patch is to blame.
type problem struct {
	// code is that of a warning or a note, and "" for an error.
	code    string
	note    bool
	message string
}

func (p problem) isError() bool {
	return p.code == ""
}

func (p problem) report(source *input.Object, field string) {
	switch code, _ := codes.Find(p.code); {
	case p.isError():
		source.Errorf(field, "%s", p.message)
	case p.note:
		source.Notef(codes.Note{Code: code}, field, "%s", p.message)
	default:
		source.Warnf(codes.Warning{Code: code}, field, "%s", p.message)
	}
}

// check decodes a version of an object into its type, and compares that with what was built.
func (s *Set) check(o *object, node *yaml.Node) (kube.Object, []problem) {
	name := o.Kind + " " + o.Name
	if input.RefOf(node) != o.Ref {
		return nil, []problem{{message: "changes the name, namespace, kind or apiVersion of " + name + ", by which other objects and the settings find it; leave those as they are"}}
	}
	// It collects problems by the object's own fields, and lets the resource's annotations silence them.
	found := input.NewObject(o.Name, o.Namespace)
	found.Node, found.Annotations = node, s.source.Annotations
	patched := decodeLike(o.built, found)
	// Each step runs only on what passed those before, so that an error is the cause and not its consequence.
	passed := func() bool { return !found.Failed("spec") && !found.Failed("metadata") }
	if passed() {
		checkKept(found, o.built, patched)
	}
	if passed() {
		checkValid(found, o.built, patched)
	}
	if passed() && s.restricted {
		checkRestricted(found, patched)
	}

	var problems []problem
	for _, d := range append(found.Diagnostics(), found.Notes()...) {
		problems = append(problems, problem{d.Code, d.Note, fmt.Sprintf("in the patched %s, %s: %s", name, d.Field, d.Message)})
	}
	return patched, problems
}

// decodeLike decodes found's node into a new object of built's type.
func decodeLike(built kube.Object, found *input.Object) kube.Object {
	if _, isCustom := built.(*kube.Custom); !isCustom {
		patched := reflect.New(reflect.TypeOf(built).Elem()).Interface().(kube.Object)
		decode.Object(found, patched)
		return patched
	}
	var custom struct {
		metav1.TypeMeta `json:",inline"`
		Metadata        metav1.ObjectMeta `json:"metadata"`
		Spec            *yaml.Node        `json:"spec" required:"true"`
	}
	decode.Object(found, &custom)
	return kube.NewCustom(custom.APIVersion, custom.Kind, custom.Metadata, plainValue(custom.Spec))
}
