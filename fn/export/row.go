package export

import "encoding/json"

// row is an object as the API gives it. Its methods give the zero value for whatever is missing.
type row map[string]any

func (r row) text(key string) string {
	text, _ := r[key].(string)
	return text
}

func (r row) is(key string) bool { return r[key] == true }

func (r row) number(key string) int { return integer(r[key]) }

func (r row) list(key string) []any {
	items, _ := r[key].([]any)
	return items
}

func (r row) at(keys ...string) row {
	for _, key := range keys {
		r, _ = r[key].(map[string]any)
	}
	return r
}

func (r row) rows(key string) (rows []row) {
	for _, item := range r.list(key) {
		if fields, ok := item.(map[string]any); ok {
			rows = append(rows, fields)
		}
	}
	return rows
}

func integer(value any) int {
	number, _ := value.(json.Number)
	n, _ := number.Int64()
	return int(n)
}

// idsOf gives rows in the form in which the API lists the ids of a link.
func idsOf(rows []row) []any {
	ids := make([]any, len(rows))
	for i, r := range rows {
		ids[i] = r["id"]
	}
	return ids
}
