// Package varfiles reads the Ansible variable files that an AWXContent names, and gives their content as plain YAML.
// Like Ansible, it evaluates only what is used.
package varfiles

import (
	"errors"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Files are Ansible variable files with more content.
type Files struct {
	// ConfigMaps of the input whose keys are Ansible variable files with more content. The lists of all files are joined.
	// Such a ConfigMap is left out of the output, unless a pod uses it.
	ConfigMaps []string `json:"config_maps" format:"name"`
	// Variables for those files, and the values of their `env` lookups. They win over the files' own.
	Variables map[string]*yaml.Node `json:"variables"`
	// Like `variables`, but each is a key of a Secret, which only the Job reads.
	SecretVariables map[string]SecretVariable `json:"secret_variables"`
}

// SecretVariable is a key of a Secret.
type SecretVariable struct {
	// The Secret's name.
	Name string `json:"name" required:"true" format:"name"`
	// The key that holds the value.
	Key string `json:"key" required:"true" format:"key"`
	// Keeps what AWX has stored for as long as the Secret or the key is missing.
	Optional bool `json:"optional"`
}

// Role is what a key at the top of a file is to the caller.
type Role int

const (
	// Variable is left out of the result.
	Variable Role = iota
	// Content is evaluated.
	Content
	// Skipped is in the result with no value, unless it is empty or content uses it as a variable.
	Skipped
)

// Load returns a part of o for each file. Its node has no alias, no template and no tag of Ansible's, and
// a secret in it is a content.Secret. A value that failed is null, and has its error.
func Load(o *input.Object, s Files, role func(key string) Role, flux content.Variables) []*input.Object {
	files := readFiles(o, s.ConfigMaps, flux)
	e := newEvaluator(files, givenVariables(o, s))

	// All content is evaluated first, since only then is it known which other keys serve as variables.
	tops := make([]*yaml.Node, len(files))
	for i, f := range files {
		tops[i] = e.contentOf(f, role)
	}
	for i, f := range files {
		e.addOtherKeys(tops[i], f, role)
	}
	liftRelated(tops)

	parts := make([]*input.Object, len(tops))
	for i, top := range tops {
		parts[i] = o.Part(top, func(field string) (string, int) { return files.locate(yamlnode.Line(top, field)) })
		e.report(parts[i], top, "")
	}
	return parts
}

// report gives the failures within n to the part, by their paths.
func (e *evaluator) report(part *input.Object, n *yaml.Node, path string) {
	if len(e.failures) == 0 || part.TooManyDiagnostics() {
		return
	}
	if placed, ok := errors.AsType[placedError](e.failures[n]); ok && placed.line != n.Line && placed.line > 0 {
		file, line := e.files.locate(placed.line)
		part.Errorf(path, "uses %s:%d, where %s", file, line, placed)
	} else if e.failures[n] != nil {
		part.Errorf(path, "%s", e.failures[n])
	}
	for i, item := range yamlnode.Items(n) {
		e.report(part, item, path+"["+strconv.Itoa(i)+"]")
	}
	for _, entry := range yamlnode.Entries(n) {
		switch {
		case path == "":
			e.report(part, entry.Value, entry.Key)
		case strings.ContainsAny(entry.Key, ".["):
			e.report(part, entry.Value, path+"["+entry.Key+"]")
		default:
			e.report(part, entry.Value, path+"."+entry.Key)
		}
	}
}
