package limits

import "cmp"

// WorthScanning is the size from which a refusal would wait noticeably for the parser.
const WorthScanning = 1 << 20

// Scanner measures YAML or JSON without building nodes. It never counts more than a Budget
// would, and passes over the rest of a document that it cannot follow. The zero value is ready for use.
type Scanner struct {
	cursor
	nesting
	abridger
	anchors anchors
	budget  Budget
	err     error
}

// Scan returns an *Error if a document in text is beyond a limit. Aliases add up over calls.
func (s *Scanner) Scan(text []byte) error {
	_, err := s.Abridge(text, 0, nil)
	return err
}

// Abridge is a Scan that also cuts the text down to the strings that, read as YAML, may pass a limit, in the
// objects that matter. Their keys and anchors stay. The Excerpt is empty if it would be larger than room.
func (s *Scanner) Abridge(text []byte, room int, matters func(object []byte) bool) (Excerpt, error) {
	s.cursor = newCursor(text)
	whole := s.text
	s.anchors.text, s.matters = whole, matters
	for ; s.err == nil && s.pos < len(whole); s.skipToMarker() {
		s.document()
		s.text = whole
	}
	excerpt, err := excerptOf(whole, s.cuts, room), s.err
	*s = Scanner{budget: s.budget, nesting: nesting{levels: s.levels}}
	return excerpt, err
}

func (s *Scanner) refuse(err error) {
	s.err = cmp.Or(s.err, err)
	s.stop()
}

// document takes one step for each indicator or node of block style.
func (s *Scanner) document() {
	s.skipHeader()
	s.beginDocument()
	// filled says that the slot has its node.
	for filled := false; !s.done(); s.skipSpace() {
		next, column, top := s.text[s.pos], s.column(), s.top
		isIndicator := classes[next]&blockIndicator != 0 && s.is(1, whitespace)
		isDash := isIndicator && next == '-'
		// What is indented belongs to the slot. A list and the header of a block scalar need not be.
		inSlot := column > top.column || column == top.column && !filled && (isDash && top.kind == mapping || next == '|' || next == '>')
		for ; !inSlot && (column < top.column || column == top.column && top.kind == list && !isDash); top = s.top {
			s.close()
		}
		switch {
		case inSlot && filled && top.kind == root && (next == '{' || next == '['): // JSON values may follow one another
			s.nextSlot(s.here())
			s.flow()
		case inSlot && (filled || isIndicator && next == ':'), !inSlot && (column > top.column || isDash && top.kind != list):
			s.stop() // not YAML
		case !isIndicator:
			filled = s.node(inSlot)
		default:
			s.entry(next, column, inSlot)
			filled = false
		}
	}
	for s.depth > 0 {
		s.close()
	}
	s.nextSlot(s.here())
}

// entry reads a -, a ? or the : of an explicit key. In a slot, it begins a collection.
func (s *Scanner) entry(indicator byte, column int, inSlot bool) {
	kind := mapping
	if indicator == '-' {
		kind = list
	}
	if inSlot {
		s.open(kind, column, s.after())
	} else {
		s.nextSlot(s.after())
	}
	if indicator != ':' {
		s.total.values += kind.slots()
	}
	s.skipIndicator()
}

// node reads what is no block collection, and says whether that fills its slot. Outside a slot it must be a key.
func (s *Scanner) node(inSlot bool) (filled bool) {
	line, column := s.line, s.column()
	if !inSlot {
		s.nextSlot(s.here())
	}
	// An anchor beside a first key names the key, and one on a line above names the mapping.
	var beside mark
	for s.atProperty() {
		if s.property(&beside); s.line != line && inSlot {
			s.top.mark = cmp.Or(beside, s.top.mark)
			return false
		}
		if s.line != line || s.at('-') || s.at('?') {
			s.stop()
		}
	}
	switch s.peek(0) {
	case '[', '{':
		s.flow()
	case '*':
		s.alias()
	default:
		s.value(s.top.column, whitespace|colon)
	}
	s.define(&beside)
	if s.skipSpace(); s.line != line || !s.at(':') {
		if !inSlot {
			s.stop()
		}
		return true
	}
	if inSlot {
		s.openAround(mapping, column)
	}
	s.skipIndicator()
	s.nextSlot(s.here())
	s.total.values += mapping.slots()
	return false
}
