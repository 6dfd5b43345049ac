package items

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/flux"
)

// checkInput gives a value of a free map in the type that AWX wants. No message quotes it.
func (p place) checkInput(value any, want string, choices []string) any {
	text, isScalar := asText(value)
	_, isReference := value.(content.Secret)
	switch want {
	case "secret or ASK", "secret":
		if value != "ASK" || want == "secret" {
			p.refuseLiteral(value)
		}
	case "boolean":
		truth, ok := decode.Boolean(text)
		if !ok && value != "" {
			p.errorf("must be true or false")
		}
		return truth
	case "integer":
		if _, err := strconv.Atoi(text); err != nil {
			p.errorf("must be a whole number")
			return nil
		}
		return json.Number(text)
	case "string":
		if !isScalar && !isReference {
			p.errorf("must be text, not a list or a map")
		} else if isScalar && choices != nil && !slices.Contains(choices, text) && text != "" && !flux.HasVariable(text) {
			p.errorf("must be one of %s", strings.Join(choices, ", "))
		}
		if isScalar {
			return text
		}
	case "list":
		if list, _ := value.([]any); len(list) == 0 {
			p.errorf("must be a list with at least one entry, as in [a, b]")
		}
	case "map":
		if _, ok := value.(map[string]any); !ok {
			p.errorf("must be a map; write `key: value` lines, or {} for none")
		}
	}
	return value
}

func asText(value any) (text string, ok bool) {
	switch v := value.(type) {
	case string:
		return v, true
	case json.Number:
		return v.String(), true
	case int:
		return strconv.Itoa(v), true
	case bool:
		return strconv.FormatBool(v), true
	default:
		return "", false
	}
}
