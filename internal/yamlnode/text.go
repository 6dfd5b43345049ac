package yamlnode

import (
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// String builds a node that every YAML reader takes as this text.
func String(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagString, Value: text, Style: StyleOf(text)}
}

// StyleOf asks for quotes where the printer's own choice would change the text.
func StyleOf(text string) yaml.Style {
	if text == "" || isSpecialInYAML11(text) {
		return yaml.DoubleQuotedStyle
	}
	// The printer loses leading white space of a block scalar in some positions.
	if strings.ContainsRune(" \t\n", rune(text[0])) && strings.Contains(text, "\n") {
		return yaml.DoubleQuotedStyle
	}
	// These are line breaks to a YAML 1.1 reader, and not to others.
	if strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029") {
		return yaml.DoubleQuotedStyle
	}
	return 0
}

var base60 = regexp.MustCompile(`^[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?$`)

// The printer knows YAML 1.2 only. Kubernetes and Argo CD read 1.1, in which
// these are booleans, special keys and base 60 numbers.
func isSpecialInYAML11(text string) bool {
	if len(text) <= 3 {
		switch strings.ToLower(text) {
		case "y", "n", "yes", "no", "on", "off", "=", "<<":
			return true
		}
	}
	return text[0] <= '9' && strings.Contains(text, ":") && base60.MatchString(text)
}
