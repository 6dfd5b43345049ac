package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/internal/manual"
)

type fields = map[string]any

var (
	kindOfFields  = regexp.MustCompile(`^# In (?:the|an?) ([A-Z]\w+)`)
	documentStart = regexp.MustCompile(`(?m)^---$`)
	// plainSpecs are what a reader is taken to have.
	plainSpecs = map[string]fields{
		"AWX":            {},
		"AWXBackup":      {"deployment_name": "awx", "schedule": "@daily"},
		"AWXRestore":     {"deployment_name": "awx", "backup_name": "nightly"},
		"AWXMeshIngress": {"deployment_name": "awx"},
	}
)

func (p *manualPage) checkYAML(block manual.Block) error {
	if strings.HasPrefix(block.File(), "examples/") {
		original, err := os.ReadFile(filepath.Join(checkout, block.File()))
		if _, body, _ := strings.Cut(block.Text, "\n"); err != nil || !strings.Contains(string(original), body) {
			return cmp.Or(err, fmt.Errorf("it differs from %s", block.File()))
		}
		return nil // the examples have tests of their own
	}
	if path.Base(block.File()) == "kustomization.yaml" {
		return new(types.Kustomization).Unmarshal([]byte(block.Text))
	}

	kind := "AWX"
	if named := kindOfFields.FindStringSubmatch(block.Text); named != nil {
		kind = named[1]
	}
	var objects []fields
	for _, document := range documentStart.Split(block.Text, -1) {
		var parsed any
		if err := yaml.UnmarshalStrict([]byte(document), &parsed); err != nil {
			return err
		}
		object, _ := parsed.(fields)
		switch {
		case object["kind"] == "Renderer": // it only says where to render
		case object["apiVersion"] != nil && object["kind"] != nil:
			if err := decodeBuiltIn(object); err != nil {
				return err
			}
			objects = append(objects, object)
			p.shown[fmt.Sprint(object["kind"])] = object
		case plainSpecs[kind] == nil && !ourResource.MatchString(asYAML(p.shown[kind])): // a part of a foreign object
		case object["spec"] != nil || object["metadata"] != nil:
			objects = append(objects, merged(p.lastOrPlain(kind), object))
		case block.File() == "":
			return errors.New("it is neither whole objects, nor fields under spec:, nor a file that its first line names")
		}
	}
	return p.render(objects)
}

func (p *manualPage) lastOrPlain(kind string) fields {
	if shown := p.shown[kind]; shown != nil {
		return shown
	}
	version := "v1beta1"
	if kind == "AWXMeshIngress" {
		version = "v1alpha1"
	}
	return fields{"apiVersion": "awx.ansible.com/" + version, "kind": kind, "metadata": fields{"name": strings.ToLower(kind)}, "spec": plainSpecs[kind]}
}

// render renders the objects if one is ours, with the AWX that they name.
func (p *manualPage) render(objects []fields) error {
	var input, namespace, instance string
	hasAWX := false
	for _, object := range objects {
		input += "---\n" + asYAML(object)
		hasAWX = hasAWX || object["kind"] == "AWX" || object["kind"] == "Ascender"
		configMaps, _, _ := unstructured.NestedStringSlice(object, "spec", "config_maps")
		for _, name := range configMaps { // which the page's kustomization makes
			input += "---\n" + asYAML(fields{"apiVersion": "v1", "kind": "ConfigMap", "metadata": fields{"name": name}})
		}
		if name, found, _ := unstructured.NestedString(object, "spec", "deployment_name"); found {
			instance, namespace = name, (&unstructured.Unstructured{Object: object}).GetNamespace()
		}
	}
	if !ourResource.MatchString(input) {
		return nil
	}
	if instance != "" && !hasAWX {
		input += "---\n" + asYAML(merged(p.lastOrPlain("AWX"), fields{"metadata": fields{"name": instance, "namespace": nil}}))
	}
	call := callAsHost(input, "render", "--namespace", cmp.Or(namespace, "awx"), "-")
	if call.code != 0 {
		return errors.New(call.stderr)
	}
	for line := range strings.Lines(call.stderr) {
		if code := codeAtLineEnd.FindStringSubmatch(line); strings.Contains(line, "warning: ") && (code == nil || !strings.Contains(p.text, code[1])) {
			return errors.New(line)
		}
	}
	return nil
}

// merged lays a patch over a copy of an object, as kustomize does with a custom resource.
func merged(object, patch fields) fields {
	result := fields{}
	maps.Copy(result, object)
	for key, value := range patch {
		if inner, isMap := value.(fields); isMap {
			below, _ := result[key].(fields)
			result[key] = merged(below, inner)
		} else if result[key] = value; value == nil {
			delete(result, key)
		}
	}
	return result
}

// decodeBuiltIn finds a wrong field in an object of Kubernetes' own, and lets others pass.
func decodeBuiltIn(object fields) error {
	scheme := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(appsv1.AddToScheme, autoscalingv2.AddToScheme, batchv1.AddToScheme, corev1.AddToScheme,
		networkingv1.AddToScheme, policyv1.AddToScheme, rbacv1.AddToScheme, storagev1.AddToScheme)
	kind := (&unstructured.Unstructured{Object: object}).GroupVersionKind()
	if err := groups.AddToScheme(scheme); err != nil || !scheme.IsGroupRegistered(kind.Group) || object["sops"] != nil {
		return err
	}
	typed, err := scheme.New(kind)
	if err != nil {
		return err
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object, typed, true)
}

func asYAML(object fields) string {
	text, _ := yaml.Marshal(object) // it was read from YAML
	return string(text)
}
