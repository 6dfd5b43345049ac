// Package reference describes the kinds that awx-krm renders, from their spec types: as text for a
// terminal, as Markdown and as JSON Schema. Nothing here runs at start-up.
package reference

import (
	_ "embed"
	"encoding/json"
	"reflect"
	"strings"
	"sync"
)

// A binary has no comments, so this package's test copies them here.
//
//go:embed comments.json
var commentsJSON []byte

var comments = sync.OnceValue(func() (byName map[string]string) {
	if err := json.Unmarshal(commentsJSON, &byName); err != nil {
		panic(err)
	}
	return byName
})

// Kind is a kind that awx-krm renders.
type Kind struct {
	APIVersion, Name string
	Spec             reflect.Type
}

// Manual describes some kinds.
type Manual struct {
	Kinds []Kind
	// Comment returns the comment on a type or a field, named as in "awx/spec.General.AdminUser".
	Comment func(name string) string
}

// New returns the manual of the kinds, with the comments that were built in.
func New(kinds []Kind) Manual {
	return Manual{Kinds: kinds, Comment: func(name string) string { return comments()[name] }}
}

// about turns "Spec is a hop node." into "A hop node.", since users never see Go's names.
func (m Manual) about(t reflect.Type) string {
	text := m.Comment(sourceName(t))
	for _, verb := range []string{" is ", " are ", " has ", " "} {
		if rest, ok := strings.CutPrefix(text, t.Name()+verb); ok {
			return strings.ToUpper(rest[:1]) + rest[1:]
		}
	}
	return text
}

func sourceName(t reflect.Type) string {
	_, folder, _ := strings.Cut(t.PkgPath()+"/", "/generators/")
	return strings.TrimSuffix(folder, "/") + "." + t.Name()
}
