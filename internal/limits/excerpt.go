package limits

import (
	"bytes"
	"sort"
)

const (
	// shortestObject keeps a long list of small values quick.
	shortestObject = len("{apiVersion: v1, kind: A}")
	// deepestObject is the depth of a List's members.
	deepestObject = 2
)

// Excerpt is a text in which an empty list stands for each run of documents or List members that was cut.
type Excerpt struct {
	Text []byte
	gaps []gap
}

// gap says how many lines are missing in all, from a line of the excerpt on.
type gap struct{ from, missing int }

// Line returns the line of the whole text for one of the excerpt.
func (e Excerpt) Line(line int) int {
	if passed := sort.Search(len(e.gaps), func(i int) bool { return e.gaps[i].from > line }); passed > 0 {
		return line + e.gaps[passed-1].missing
	}
	return line
}

// run is objects that follow one another.
type run struct {
	from, to place
	// list is where their list begins, or -1 for documents.
	list int
}

type abridger struct {
	text []byte
	room int
	keep func(object []byte) bool

	excerpt Excerpt
	// done is how much of the text has been copied or cut, and missing how many lines were cut.
	done, missing int
	// unwanted is still growing, and is cut when it ends.
	unwanted run
	// lastEnd is that of the last object, so that a List is not taken for one after its members.
	lastEnd int
}

// endObject is called at the end of each slot that could hold an object.
func (s *Scanner) endObject() {
	a, object := &s.abridger, run{s.top.from, s.here(), -1}
	if a.room <= 0 || object.from.pos < a.lastEnd {
		return
	}
	if s.top.kind != root {
		if s.top.kind != list || s.depth > 1 && !s.isUnderItems() {
			return
		}
		object.list = s.levels[s.depth-1].from.pos
	}
	isNeeded := object.list >= 0 && s.anchors.neededUntil > s.pos
	switch a.lastEnd, s.anchors.neededUntil = s.pos, 0; {
	case isNeeded || a.keep(s.text[object.from.pos:s.pos]):
		a.cut()
	case a.unwanted != run{} && a.unwanted.list == object.list:
		a.unwanted.to = object.to
	default:
		a.cut()
		a.unwanted = object
	}
}

func (s *Scanner) isUnderItems() bool {
	before, found := bytes.CutSuffix(bytes.TrimRight(s.text[:s.levels[1].from.pos], `"' :`), []byte("items"))
	return found && (len(before) == 0 || classes[before[len(before)-1]]&(whitespace|quoting|flowIndicator) != 0)
}

func (a *abridger) cut() {
	from, to := a.unwanted.from, a.unwanted.to
	if a.unwanted == (run{}) {
		return
	}
	a.write(a.text[a.done:from.pos])
	a.write([]byte(" []"))
	if to.line > from.line {
		// What follows keeps its column.
		a.write([]byte("\n"))
		a.write(a.text[len(bytes.TrimRight(a.text[:to.pos], " ")):to.pos])
		a.missing += to.line - from.line - 1
		a.excerpt.gaps = append(a.excerpt.gaps, gap{to.line - a.missing, a.missing})
	}
	a.done, a.unwanted = to.pos, run{}
}

func (a *abridger) write(text []byte) {
	if a.room -= len(text); a.room >= 0 {
		a.excerpt.Text = append(a.excerpt.Text, text...)
	}
}

func (a *abridger) finish() Excerpt {
	a.cut()
	if a.write(a.text[a.done:]); a.room < 0 {
		return Excerpt{}
	}
	return a.excerpt
}
