package limits

import "cmp"

// WorthScanning is the size from which a refusal would wait noticeably for the parser.
const WorthScanning = 1 << 20

// maxAnchors is how many a Scanner remembers, which bounds its memory.
const maxAnchors = 1 << 14

// Scanner measures YAML or JSON without building nodes. It never counts more than a Budget
// would, and passes over the rest of a document that it cannot follow. The zero value is ready for use.
type Scanner struct {
	// OnPart, if set, gets each Part as it ends.
	OnPart func(Part)

	cursor
	partFinder
	budget Budget
	// anchors has a zero extent for a node that has not ended yet.
	anchors map[string]*extent
	err     error
}

// extent is the size of a node, aliases followed.
type extent struct {
	depth, values, bytes int
}

func scalar(length int) extent {
	return extent{values: 1, bytes: length}
}

func (e *extent) hold(child extent) {
	e.depth = max(e.depth, child.depth+1)
	e.values += child.values
	e.bytes += child.bytes
}

// Scan returns an *Error if a document in text is beyond a limit. Aliases add up over calls.
func (s *Scanner) Scan(text []byte) error {
	s.cursor, s.partFinder, s.err = newCursor(text), partFinder{}, nil
	for whole := s.text; s.err == nil && s.pos < len(whole); s.skipToMarker() {
		s.document()
		s.text = whole
	}
	s.cursor = cursor{} // so that the text can be collected
	return s.err
}

func (s *Scanner) document() extent {
	s.anchors, s.topValue = nil, place{}
	s.skipHeader()
	from := s.lineBegin()
	root := s.block(-1, 0, false)
	s.endMember(from, 0)
	for s.peek(0) == '{' || s.peek(0) == '[' { // JSON values may follow one another
		from = s.here()
		s.leaf(-1, 0, false)
		s.endMember(from, 0)
	}
	return root
}

func (s *Scanner) refuse(err error) {
	s.err = cmp.Or(s.err, err)
	s.stop()
}

// block reads a node within `depth` collections, the innermost of them at the column `parent`.
func (s *Scanner) block(parent, depth int, inMapping bool) extent {
	s.skipSpace()
	// An anchor beside a first key names the key, and one on a line above names the mapping.
	var above, beside *extent
	var line, column int
	for line != s.line {
		above, line, column = cmp.Or(beside, above), s.line, s.column()
		if column < parent || column == parent && !s.mayStandAtParentsColumn(inMapping) {
			return define(above, scalar(0))
		}
		beside = s.properties()
	}
	switch {
	case s.at('-'):
		return define(above, s.sequence(column, depth))
	case s.at('?'):
		return define(above, s.entries(s.open(depth), column, depth))
	}
	first := define(beside, s.leaf(parent, depth, false))
	if s.line != line || !s.at(':') {
		return define(above, first)
	}
	mapping := s.openAround(first, depth)
	s.beginValue(depth)
	mapping.hold(s.afterIndicator(column, depth, true))
	s.endValue(depth)
	return define(above, s.entries(mapping, column, depth))
}

func (s *Scanner) mayStandAtParentsColumn(inMapping bool) bool {
	return inMapping && s.at('-') || s.peek(0) == '|' || s.peek(0) == '>'
}

// afterIndicator reads the node that follows the -, ? or : of the collection at column.
func (s *Scanner) afterIndicator(column, depth int, inMapping bool) extent {
	s.advance(1)
	if length := s.wordAsValue(column); length > 0 {
		return scalar(length)
	}
	return s.block(column, depth+1, inMapping)
}

func (s *Scanner) sequence(column, depth int) extent {
	list := s.open(depth)
	for s.column() == column && s.at('-') {
		from := s.lineBegin()
		list.hold(s.afterIndicator(column, depth, false))
		s.endMember(from, depth)
	}
	return list
}

// entries reads the rest of a block mapping.
func (s *Scanner) entries(mapping extent, column, depth int) extent {
	for !s.done() && s.column() == column {
		if length := s.wordAsKey(); length > 0 {
			mapping.hold(scalar(length))
		} else if line := s.line; s.at('?') {
			mapping.hold(s.afterIndicator(column, depth, true))
			if s.column() != column || !s.at(':') {
				mapping.hold(scalar(0))
				continue
			}
		} else if key := define(s.properties(), s.leaf(column, depth+1, false)); s.line == line && s.at(':') {
			mapping.hold(key)
		} else {
			s.stop()
			break
		}
		s.beginValue(depth)
		mapping.hold(s.afterIndicator(column, depth, true))
		s.endValue(depth)
	}
	return mapping
}

func (s *Scanner) flow(depth int) extent {
	isMapping, collection := s.peek(0) == '{', s.open(depth)
	for more := true; more; more = s.peek(0) == ',' {
		s.advance(1)
		if count, length := s.wordsInFlow(); count > 0 {
			if isMapping {
				count *= 2 // each has an empty value
			}
			collection.hold(extent{values: count, bytes: length})
		}
		if s.skipSpace(); s.done() || s.peek(0) == ']' || s.peek(0) == '}' {
			break
		}
		if s.peek(0) == '?' {
			s.advance(1)
		}
		from := s.here()
		entry := s.inFlow(depth + 1)
		switch hasValue := s.peek(0) == ':'; {
		case hasValue && isMapping:
			s.beginValue(depth)
			s.advance(1)
			collection.hold(s.inFlow(depth + 1))
			s.endValue(depth)
		case hasValue: // [a: b] is [{a: b}]
			entry = s.openAround(entry, depth+1)
			s.advance(1)
			entry.hold(s.inFlow(depth + 2))
		case isMapping:
			collection.hold(scalar(0))
		default:
			s.endMember(from, depth)
		}
		collection.hold(entry)
	}
	if s.peek(0) != ']' && s.peek(0) != '}' {
		s.stop()
	}
	s.advance(1)
	return collection
}

func (s *Scanner) inFlow(depth int) extent {
	s.skipSpace()
	var anchor *extent
	for s.atProperty() {
		anchor = cmp.Or(s.properties(), anchor)
	}
	return define(anchor, s.leaf(-1, depth, true))
}

// leaf reads a node that is no block collection, and the space after it.
func (s *Scanner) leaf(parent, depth int, inFlow bool) (e extent) {
	switch s.peek(0) {
	case '[', '{':
		e = s.flow(depth)
	case '*':
		e = s.alias(depth)
	default:
		e = scalar(s.scalar(parent, inFlow))
	}
	s.skipSpace()
	return e
}

func (s *Scanner) open(depth int) extent {
	if depth+1 > MaxDepth {
		s.refuse(TooDeep(s.line))
	}
	return extent{depth: 1, values: 1}
}

// openAround begins a mapping, which shows only after its first key.
func (s *Scanner) openAround(key extent, depth int) extent {
	mapping := s.open(depth + key.depth)
	mapping.hold(key)
	return mapping
}

// properties reads the tag and the anchor on this line, and returns the anchor or nil.
func (s *Scanner) properties() (anchor *extent) {
	for line := s.line; s.line == line && s.atProperty(); s.skipSpace() {
		if s.peek(0) == '!' {
			s.skipUntil(whitespace)
			continue
		}
		if s.anchors == nil || len(s.anchors) == maxAnchors {
			s.anchors = map[string]*extent{}
		}
		anchor = new(extent)
		s.anchors[string(s.name())] = anchor
	}
	return anchor
}

func define(anchor *extent, e extent) extent {
	if anchor != nil {
		*anchor = e
	}
	return e
}

func (s *Scanner) alias(depth int) extent {
	name := s.name()
	switch target := s.anchors[string(name)]; {
	case target == nil: // forgotten, or a fault that the parser reports
	case *target == extent{}:
		s.refuse(aliasLoop(s.line, string(name)))
	case depth+target.depth > MaxDepth:
		s.refuse(TooDeep(s.line))
	case !s.budget.spend(target.values, target.bytes):
		s.refuse(tooManyAliases(s.line))
	default:
		return extent{target.depth, target.values + 1, target.bytes + len(name)}
	}
	return scalar(0)
}
