package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/fn/krm"
	"github.com/awx-krm/awx-krm/internal/object"
)

// redirect replaces each plugin config that names our function with a hook. It refuses those
// that name another program, unless that is allowed.
func (f *hookedFiles) redirect(configs resmap.ResMap) error {
	given := configs.Resources()
	f.origins.claim(given)
	configs.Clear()
	for _, config := range given {
		written := f.origins.of[config]
		replacements, err := f.redirected(config)
		for _, r := range replacements {
			err = cmp.Or(err, configs.Append(r))
			f.origins.configs[object.ID{Kind: r.GetKind(), Name: r.GetName()}] = written
		}
		if err != nil {
			file, line := written.locate("")
			return source{file: cmp.Or(file, f.kustomizationIn(f.root).file), line: max(line, 1)}.errorf("%w", err)
		}
	}
	return nil
}

// redirected gives the configs that run in the place of one.
func (f *hookedFiles) redirected(config *resource.Resource) ([]*resource.Resource, error) {
	if config.GetApiVersion() == konfig.BuiltinPluginApiVersion {
		if config.GetKind() == helmKind && !f.programs.Helm.Enabled {
			return nil, errHelm
		}
		return []*resource.Resource{config}, nil
	}
	isOurs, err := f.programs.checkFunction(config)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", config.GetKind(), config.GetName(), err)
	}
	name := config.CurId().String()
	if !isOurs {
		marker, err := f.factory.RF().FromBytes([]byte(hook{BeforeProgram: true}.inline(name)))
		if err != nil {
			return nil, err
		}
		return []*resource.Resource{marker, config}, nil
	}
	text, err := config.AsYAML()
	if err != nil {
		return nil, errors.New(withoutValues(err))
	}
	replacement, err := yaml.Parse(hook{FunctionConfig: string(text)}.inline(name))
	if err != nil {
		return nil, err
	}
	config.SetYNode(replacement.YNode())
	return []*resource.Resource{config}, nil
}

// checkFunction says whether a config names our function, and fails if it names a program that may not run.
func (p Programs) checkFunction(config *resource.Resource) (isOurs bool, err error) {
	switch function, err := runtimeutil.GetFunctionSpec(&config.RNode); {
	case err != nil:
		return false, errors.New(withoutValues(err))
	case function == nil && !p.Exec:
		return false, errors.New("it has no function annotation, so it is a legacy plugin, which " + needs("--enable-exec"))
	case function == nil:
		return false, nil
	case function.Container.Image != "": // As in kustomize, an image wins over a path.
		if krm.ProgramName(function.Container.Image) != krm.Program {
			return false, fmt.Errorf("it names the image %s, which is not called %s, and build runs no container; remove it, or use kustomize itself", function.Container.Image, krm.Program)
		}
		return true, nil
	case function.Exec.Path == "": // Kustomize would skip it without a word.
		return false, errors.New("its function annotation names no program; give it exec.path")
	case krm.ProgramName(function.Exec.Path) == krm.Program && len(function.Exec.Args) == 0:
		return true, nil
	case !p.Exec:
		// Further arguments may hold a password.
		command := strings.Join(append([]string{function.Exec.Path}, function.Exec.Args[:min(len(function.Exec.Args), 1)]...), " ")
		return false, fmt.Errorf("it names %s, which is not the %s function, and %s", command, krm.Program, needs("--enable-exec"))
	default:
		return false, nil
	}
}
