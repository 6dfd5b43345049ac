package limits

import "bytes"

// maxAnchors bounds a Scanner's memory. An alias to a name beyond them is left to the Budget.
const maxAnchors = maxAliasValues + 1

// anchor is the node that last had a name. It has no values until that node ends.
type anchor struct {
	size
	depth, pos int
	hasSuspect bool
	// lastAlias is at or after the last alias to the name.
	lastAlias int
}

// mark is where the node of an anchor began.
type mark struct {
	anchor *anchor
	pos    int
	before size
}

// anchors keeps only the names that follow a * somewhere in the text, unless there are too many stars to look.
type anchors struct {
	text     []byte
	named    map[string]*anchor
	keepsAll bool
	// last is where the last anchor that was kept stands, and neededUntil the greatest lastAlias up to it.
	last, neededUntil int
}

// find returns nil for a name that is not kept.
func (a *anchors) find(name []byte) *anchor {
	if a.named == nil {
		a.collect()
	}
	found := a.named[string(name)]
	if found == nil && a.keepsAll && len(a.named) < maxAnchors {
		found = &anchor{lastAlias: len(a.text)}
		a.named[string(name)] = found
	}
	return found
}

func (a *anchors) collect() {
	a.named = map[string]*anchor{}
	stars := bytes.Count(a.text, []byte("*"))
	if a.keepsAll = stars > maxAnchors; a.keepsAll {
		return
	}
	for c := (cursor{text: a.text}); stars > 0; stars-- {
		c.pos += bytes.IndexByte(c.text[c.pos:], '*')
		last := &anchor{lastAlias: c.pos}
		a.named[string(c.name())] = last
	}
}

// property reads a tag or an anchor, and the space after it.
func (s *Scanner) property(m *mark) {
	if s.peek(0) == '!' {
		s.skipUntil(whitespace)
	} else if found := s.anchors.find(s.name()); found != nil {
		found.pos, found.values, *m = s.pos, 0, mark{found, s.pos, s.total}
		s.anchors.last, s.anchors.neededUntil = s.pos, max(s.anchors.neededUntil, found.lastAlias)
	}
	s.skipSpace()
}

// define is called at the end of a node. One within it may have taken its name.
func (s *Scanner) define(m *mark) {
	if a := m.anchor; a != nil && a.pos == m.pos {
		a.values, a.bytes, a.depth = s.total.values-m.before.values+1, s.total.bytes-m.before.bytes, s.reach-s.depth
		a.hasSuspect, m.anchor = s.lastSuspect > m.pos, nil
	}
}

func (s *Scanner) alias() {
	name := s.name()
	switch target := s.anchors.find(name); {
	case target == nil || target.pos <= s.levels[0].from.pos: // the parser reports it
	case target.values == 0:
		s.refuse(aliasLoop(s.line, string(name)))
	case s.depth+target.depth > MaxDepth:
		s.refuse(TooDeep(s.line))
	case !s.budget.spend(target.values, target.bytes):
		s.refuse(tooManyAliases(s.line))
	default:
		s.reach = s.depth + target.depth
		s.total.values += target.values
		if s.total.bytes += target.bytes + len(name); target.hasSuspect {
			s.lastSuspect = s.pos
		}
	}
}
