package items

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/flux"
)

func questions(template *object) []*entry {
	if template == nil || get[*entry](template.entry, "survey_spec") == nil {
		return nil
	}
	return get[[]*entry](get[*entry](template.entry, "survey_spec"), "spec")
}

func questionFor(template *object, variable string) *entry {
	for _, q := range questions(template) {
		if q.text("variable") == variable {
			return q
		}
	}
	return nil
}

func checkSurvey(o *object) {
	if !o.isSet("survey_spec") {
		return
	}
	survey := get[*entry](o.entry, "survey_spec")
	if !survey.isSet("spec") && !survey.failed() {
		survey.at("spec").errorf("must have a question; add one, or write survey_spec: {} for no survey")
	}
	for _, key := range []string{"name", "description"} { // AWX wants them, and shows neither
		survey.values[key] = survey.text(key)
	}
	for _, q := range questions(o) {
		if q.has("variable") && questionFor(o, q.text("variable")) != q {
			q.at("variable").errorf("is that of an earlier question too; rename one")
		}
		checkQuestion(q)
	}
}

func checkQuestion(q *entry) {
	kind, at := q.text("type"), q.at("default")
	if q.values["default"] == nil { // AWX refuses a null here
		delete(q.values, "default")
	}
	value := q.values["default"]
	_, isReference := value.(content.Secret)
	if strings.HasPrefix(kind, "multi") && q.values["choices"] == nil {
		q.at("choices").errorf("is required for a question of type %s; add it", kind)
	}
	switch text, isScalar := asText(value); {
	case kind == "password":
		at.refuseLiteral(value)
	case value == nil || value == "" || isReference && strings.HasPrefix(kind, "text"):
	case strings.HasPrefix(text, keepStored):
		at.errorf("cannot be %s, since only a password is kept that way; write the value", keepStored)
	case kind == "integer":
		q.values["default"] = at.checkInput(value, "integer", nil)
	case kind == "float":
		if q.values["default"] = json.Number(text); !isNumber(text) {
			at.errorf("must be a number")
		}
	case kind == "multiselect" && !isScalar:
		checkChosen(q, at, lines(value))
	case strings.HasPrefix(kind, "multi"):
		if q.values["default"] = at.checkInput(value, "string", nil); !isText(q.values["choices"]) {
			q.values["choices"] = lines(q.values["choices"]) // AWX takes only a text as the default, and compares the types too
		}
		if checkChosen(q, at, lines(text)); kind == "multiplechoice" && len(lines(text)) > 1 {
			at.errorf("must be one choice; keep one, or use type: multiselect")
		}
	default:
		q.values["default"] = at.checkInput(value, "string", nil)
	}
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && json.Valid([]byte(text))
}

// lines reads a list, or a text with a member on each line.
func lines(value any) (texts []string) {
	if list, ok := value.([]string); ok {
		return list
	}
	if list, ok := value.([]any); ok {
		for _, member := range list {
			text, _ := asText(member)
			texts = append(texts, text)
		}
		return texts
	}
	text, _ := asText(value)
	return slices.DeleteFunc(strings.Split(strings.ReplaceAll(text, "\r", ""), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

func checkChosen(q *entry, at place, chosen []string) {
	choices := lines(q.values["choices"])
	for _, choice := range chosen {
		// Of choices that are one text, AWX takes any part.
		if !slices.Contains(choices, choice) && !strings.Contains(q.text("choices"), choice) && q.values["choices"] != nil && !flux.HasVariable(choice) {
			at.errorf("must be among the choices of the question %q: %s", q.text("question_name"), strings.Join(choices, ", "))
		}
	}
}

// checkAnswers holds the extra_data of a schedule or a node against the survey of its template, which may be nil.
func checkAnswers(o, template *object) {
	answers, at := get[map[string]any](o.entry, "extra_data"), o.at("extra_data")
	for _, name := range slices.Sorted(maps.Keys(answers)) {
		switch q := questionFor(template, name); {
		case q != nil && q.text("type") == "password":
			at.key(name).refuseLiteral(answers[name])
		case questions(template) == nil && !template.isWhole():
			at.key(name).refuseLikelySecret(name, answers[name])
		case q != nil && !q.failed() && template.isSet("survey_enabled"):
			checkAnswer(q, at.key(name), answers[name])
		}
	}
	if o.Type != schedules || template == nil || !template.isSet("survey_enabled") { // a node's answers may come from its workflow
		return
	}
	for _, q := range questions(template) {
		if _, isAnswered := answers[q.text("variable")]; !isAnswered && q.isSet("required") && !at.failed() && !q.failed() {
			at.errorf("lacks %s, which the survey of %s requires; add the answer", q.text("variable"), title(template.Ref))
		}
	}
}

func isText(value any) bool {
	_, ok := value.(string)
	return ok
}

func checkAnswer(q *entry, at place, answer any) {
	text, isScalar := asText(answer)
	if _, isReference := answer.(content.Secret); isReference || flux.HasVariable(text) {
		return
	}
	size, _ := strconv.ParseFloat(text, 64)
	switch kind := q.text("type"); {
	case kind == "multiselect" && isScalar:
		at.errorf("must be a list, as in [a, b]")
		return
	case strings.HasPrefix(kind, "multi"):
		checkChosen(q, at, lines(answer))
		return
	case strings.HasPrefix(kind, "text"):
		if size = float64(utf8.RuneCountInString(text)); !isText(answer) {
			at.errorf("must be text; put it in quotes")
		}
	case isText(answer) || !isNumber(text) || kind == "integer" && strings.ContainsAny(text, ".e"):
		at.errorf("must be a number of the type %s, with no quotes", kind)
	}
	if least, ok := q.values["min"].(int); ok && size < float64(least) {
		at.errorf("is below the min of %d that its question has; change one", least)
	}
	if most, ok := q.values["max"].(int); ok && size > float64(most) {
		at.errorf("is above the max of %d that its question has; change one", most)
	}
}
