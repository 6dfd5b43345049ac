package limits

import (
	"bytes"
	"cmp"
)

const (
	// Less than these is not worth a cut, which keeps dense input quick.
	shortestObject = len("{apiVersion: v1, kind: A}")
	shortestValue  = 256

	shortestLoop = len("&a [*a]")
)

// cut is a value, or objects that follow one another.
type cut struct{ from, to place }

// abridger finds what can be cut from a text without hiding a suspect: a string that, read as YAML, may pass a limit.
type abridger struct {
	// matters is nil for a mere Scan.
	matters func(object []byte) bool
	cuts    []cut
	// lastSuspect is the end of the last one, or of an alias to a node that holds one.
	lastSuspect int
}

// value passes a scalar, and counts it.
func (s *Scanner) value(parent int, wordEnds class) {
	from := s.pos
	length := s.scalar(parent, wordEnds)
	if s.total.bytes += length; length >= shortestLoop && isSuspect(s.text[from:s.pos]) {
		s.lastSuspect = s.pos
	}
}

// isSuspect looks for an anchor with an alias, or for many levels. It sees the scalar as written, where * may be \x2a.
func isSuspect(scalar []byte) bool {
	has := func(text string) bool { return bytes.Contains(scalar, []byte(text)) }
	if escapes := has(`\`); (escapes || has("&")) && (has("*") || escapes && (has("2a") || has("2A"))) {
		return true
	}
	if len(scalar) <= MaxDepth {
		return false
	}
	levels := 0
	for _, mayBeginOne := range []byte(`[{-?:\`) {
		levels += bytes.Count(scalar, []byte{mayBeginOne})
	}
	return levels > MaxDepth
}

// abridge is called at the end of each slot that is long enough for an object.
func (s *Scanner) abridge() {
	top, isObject := s.top, s.atObject()
	if s.matters == nil || !isObject && !s.atLongValue() {
		return
	}
	from := top.from
	if isObject {
		from = cmp.Or(top.cutFrom, from)
	}
	isAliasedLater := top.kind != root && s.anchors.last > from.pos && s.anchors.neededUntil >= s.pos
	if isAliasedLater || s.lastSuspect > from.pos && (!isObject || s.matters(s.text[top.from.pos:s.pos])) {
		top.cutFrom = place{}
		return
	}
	// It takes the place of the cuts within it.
	for len(s.cuts) > 0 && s.cuts[len(s.cuts)-1].from.pos >= from.pos {
		s.cuts = s.cuts[:len(s.cuts)-1]
	}
	s.cuts, top.cutFrom = append(s.cuts, cut{from, s.here()}), from
}

// atObject says whether the slot is a document, or a member of a List.
func (s *Scanner) atObject() bool {
	return s.top.kind == root || s.top.kind == list && (s.depth == 1 || s.depth == 2 && s.isValueOf("items", &s.levels[1]))
}

// atLongValue leaves out the metadata, which name the object in a refusal, and a merge, which may override a suspect.
func (s *Scanner) atLongValue() bool {
	return s.top.kind == mapping && s.pos-s.top.from.pos >= shortestValue &&
		s.isValueOf("", s.top) && !s.isValueOf("metadata", s.top) && !s.isValueOf("<<", s.top)
}

// isValueOf says whether a mapping is at the value of a key that ends so.
func (s *Scanner) isValueOf(key string, mapping *level) bool {
	before := s.text[max(mapping.from.pos-len(`"metadata" : `), 0):mapping.from.pos]
	before, isValue := bytes.CutSuffix(bytes.TrimSuffix(before, []byte(" ")), []byte(":"))
	return isValue && bytes.HasSuffix(bytes.TrimRight(before, `"' `), []byte(key))
}
