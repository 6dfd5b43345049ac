package limits

import "bytes"

// Part is the text of what may be a Kubernetes object: a document, a member of a List, or a
// function config. A member in block style keeps its dash, and so reads as a list of one.
type Part struct {
	Text []byte
	// Skipped is the number of lines before it.
	Skipped int
}

// shortestPart keeps a long list of small values quick.
const shortestPart = len("{apiVersion: v1, kind: A}")

// place is where a node begins.
type place struct{ pos, line int }

func (c *cursor) here() place { return place{c.pos, c.line} }

func (c *cursor) lineBegin() place { return place{c.lineStart, c.line} }

// partFinder is what a Scanner needs to tell objects from other nodes.
type partFinder struct {
	// topValue follows the last colon of the document's own mapping.
	topValue place
	// unoffered is past the start of the last part, so that a List is not offered after its members.
	unoffered int
}

// endMember is called after each member of a list within `depth` collections, and after each document.
func (s *Scanner) endMember(from place, depth int) {
	if depth <= 1 && s.pos-from.pos >= shortestPart {
		s.offerMember(from, depth)
	}
}

func (s *Scanner) offerMember(from place, depth int) {
	if depth == 0 || s.isUnder("items") {
		s.offer(from)
	}
}

// beginValue is called at each colon of a mapping within `depth` collections.
func (s *Scanner) beginValue(depth int) {
	if depth == 0 {
		s.topValue = place{s.pos + 1, s.line}
	}
}

func (s *Scanner) endValue(depth int) {
	if depth == 0 && s.pos-s.topValue.pos >= shortestPart {
		s.offerValue()
	}
}

func (s *Scanner) offerValue() {
	if s.isUnder("functionConfig") {
		s.offer(s.topValue)
	}
}

func (s *Scanner) isUnder(key string) bool {
	before, found := bytes.CutSuffix(bytes.TrimRight(s.text[:s.topValue.pos], `"' :`), []byte(key))
	return found && (len(before) == 0 || classes[before[len(before)-1]]&(whitespace|quoting|flowIndicator) != 0)
}

func (s *Scanner) offer(from place) {
	if s.OnPart != nil && from.pos >= s.unoffered {
		s.OnPart(Part{s.text[from.pos:s.pos], from.line - 1})
	}
	s.unoffered = from.pos + 1
}
