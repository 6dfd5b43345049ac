package redact

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/pattern"
)

var (
	// The quotes are those of JSON, which may itself be quoted.
	kindField  = pattern.New(`\bkind[\\"']*\s*:`)
	secretWord = pattern.New(`\bkind[\\"']*\s*:[\s\\"']*(\w*Secret|Route\b|Template\b)|\b(` +
		strings.Join(slices.Concat(opaqueFields, secretFields), "|") + `|helm)[\\"']*\s*:`)
	// label matches a name and what joins it to its value: in YAML, JSON, Python, SQL, a shell, or a variable of a container.
	label       = pattern.New(`([\w.-]+)[\\"'\]]*(?:[ \t]*[:=][ \t]*| '|,?\s+[\\"']*value[\\"']*:[ \t]*|[\\"'],[\\"']+value[\\"']*:)`)
	noValue     = pattern.New(`^(?i:true|false|none|null)(?:[,}\n]|$)`)
	urlPassword = pattern.New(`(://[^\s/:@]*:)([^\s/]+)@`)
	privateKey  = pattern.New(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|$)`)
)

// isManifestWithSecret does not parse the text, which may be a template or broken.
func isManifestWithSecret(text string) bool {
	return strings.Contains(text, "stringData") || strings.Contains(text, "secretGenerator") ||
		strings.Contains(text, "kind") && kindField.MatchString(text) && secretWord.MatchString(text)
}

// secretParts lists what is secret in a text, such as a file of settings.
func secretParts(text string) []string {
	var parts []string
	replaceSecretParts(text, func(part string) string {
		parts = append(parts, part)
		return ""
	})
	return parts
}

// replaceSecretParts replaces private keys, the passwords of URLs, and the values of secrets' names.
func replaceSecretParts(text string, replace func(part string) string) string {
	if strings.Contains(text, "PRIVATE KEY") {
		text = privateKey().ReplaceAllStringFunc(text, replace)
	}
	return replaceURLPasswords(replaceNamedValues(text, replace), replace)
}

func replaceURLPasswords(text string, replace func(part string) string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return urlPassword().ReplaceAllStringFunc(text, func(login string) string {
		parts := urlPassword.FindStringSubmatch(login)
		return parts[1] + replace(parts[2]) + "@"
	})
}

func replaceNamedValues(text string, replace func(part string) string) string {
	if !mentionsSecret(text) {
		return text
	}
	var out strings.Builder
	done := 0
	for _, match := range label().FindAllStringSubmatchIndex(text, -1) {
		if start := match[1]; match[0] >= done && IsSecretName(text[match[2]:match[3]]) && !noValue.MatchString(text[start:]) {
			if end := valueEnd(text, start); end > start {
				out.WriteString(text[done:start] + replace(text[start:end]))
				done = end
			}
		}
	}
	return out.String() + text[done:]
}

// mentionsSecret spares most texts the slower search.
func mentionsSecret(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc([]string{"pass", "pw", "secret", "token", "key", "authorization"}, func(word string) bool { return strings.Contains(lower, word) })
}

// valueEnd takes the rest of the line, since the text's rules of quoting are not known, and the lines that are indented further.
func valueEnd(text string, start int) int {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	depth := indent(text[strings.LastIndexByte(text[:start], '\n')+1:])
	end, next := start, start
	for line := range strings.Lines(text[start:]) {
		isBlank := strings.TrimSpace(line) == ""
		if next > start && !isBlank && indent(line) <= depth {
			break
		}
		if !isBlank {
			end = next + len(strings.TrimRight(line, "\r\n"))
		}
		next += len(line)
	}
	return end
}
