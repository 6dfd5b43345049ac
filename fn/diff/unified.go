package diff

import (
	"strings"

	linediff "github.com/rogpeppe/go-internal/diff"
	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/fn/diff/compare"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/redact"
)

// unifiedDiff shows the lines that change, without secret values and the bodies of scripts.
func (p pair) unifiedDiff() string {
	text := func(value any) []byte {
		if value == nil {
			return nil
		}
		text, _ := yaml.Marshal(value) // every value here came from JSON
		return text
	}
	omit := p.omitScripts()
	// This diff takes O(n log n) on any text. One that finds the fewest lines is quadratic on text that repeats itself.
	unified := linediff.Diff("", text(redact.Object(p.old, nil, omit)), "", text(redact.Object(p.new, p.old, omit)))
	_, hunks, _ := strings.Cut(string(unified), "\n+++ \n")
	return hunks
}

var scriptFile = pattern.New(`\.(py|sh|sql)$`)

// omitScripts leaves out our scripts and the content, but not settings files, which the reader wants to see.
func (p pair) omitScripts() redact.Omit {
	o := p.latest()
	holdsScripts := o.Is(object.ConfigMap) && (o.Lookup("data", "__main__.py") != nil || o.Labels[instance.LabelManagedBy] == instance.ManagedByUs)
	return func(path []string, value any) string {
		key := path[len(path)-1]
		if holdsScripts && path[0] == "data" && scriptFile.MatchString(key) ||
			(key == "command" || key == "args") && strings.Contains(strings.TrimSpace(compare.Get[string](value)), "\n") {
			return "script"
		}
		if path[0] == "data" && content.IsPart(o) {
			return "content"
		}
		return ""
	}
}
