package decode

import "strings"

// FormerFields maps each KIND.FIELD of formerFields to its advice.
func FormerFields() map[string]string {
	advice := map[string]string{}
	for _, f := range formerFields {
		for kind := range strings.FieldsSeq(f.kinds) {
			for field := range strings.FieldsSeq(f.fields) {
				advice[kind+"."+field] = f.advice
			}
		}
	}
	return advice
}
