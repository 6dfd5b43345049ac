package status

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/redact"
)

const longestQuote = 1000

var (
	// wordKeys of a database's Secret hold everyday words, such as awx and managed, which would be hidden all over.
	// A value with a dot, such as a host's full name, is no such word.
	wordKeys = []string{"host", "port", "database", "dbname", "username", "user", "type", "sslmode", "target_session_attrs"}
	// connectionDetail finds those values where PostgreSQL names them, and the scripts, which use its words.
	connectionDetail = pattern.New(`\b((?:user|role|database|host name|server at) )"[^"]*"(?: \([\da-f.:]+\))?`)
)

// quote makes text from a log or an event fit to print: one line, with no control characters and no value of a Secret.
func (in *inspection) quote(text string) string {
	text = connectionDetail.ReplaceAllString(text, "$1[hidden]")
	text = redact.Replace(text, in.secretValues(), "[hidden]")
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if runes := []rune(text); len(runes) > longestQuote {
		return string(runes[:longestQuote]) + "..."
	}
	return text
}

// secretValues has each value of each Secret, also by the line and in base64, and the passwords that stand in the pods' own fields.
func (in *inspection) secretValues() []string {
	var values []string
	for _, s := range in.find(object.Secret) {
		values = slices.AppendSeq(values, maps.Values(s.Strings("data")))
		for key, value := range s.Data() {
			values = append(values, redact.Words(value)...)
			for line := range strings.Lines(value) {
				if !slices.Contains(wordKeys, key) || strings.Contains(line, ".") {
					values = append(values, strings.TrimSpace(line))
				}
			}
		}
	}
	for _, w := range slices.Concat(in.current, in.contentRuns()) {
		for field, inField := range redact.Find(w.Object) {
			// Not kubectl's copy of the object in an annotation, where every name of a Secret would pass for a password.
			if !strings.HasSuffix(field, corev1.LastAppliedConfigAnnotation) {
				values = append(values, inField...)
			}
		}
	}
	return values
}

// lastWords quotes the end of a log after a colon. It is "" for an empty log, and for a line with a code.
func (in *inspection) lastWords(log string) string {
	if line := lastLine(log); line != "" && lastScriptLine(line).text == "" {
		return ": " + in.quote(line)
	}
	return ""
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func sentence(text string) string {
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// oneOf gives "a, b or c".
func oneOf(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return strings.Join(words, "")
}
