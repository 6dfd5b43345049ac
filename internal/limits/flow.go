package limits

// flow reads a collection in brackets or braces, one token at a time.
func (s *Scanner) flow() {
	// begun says that the entry has a token, and filled that the slot has its node.
	begun, filled := false, false
	for outside := s.depth; ; s.skipSpace() {
		switch next := s.peek(0); {
		case next == ',' || next == ']' || next == '}':
			if s.endEntry(next, begun); s.depth == outside {
				return
			}
			begun, filled = next != ',', next != ','
		case next == ':' && !s.top.hasColon, next == '?' && !begun:
			s.keyOrValue(next)
			begun, filled = true, false
		case filled || next == 0 || next == ':' || next == '?':
			s.stop()
			return
		case next == '[':
			s.pos++
			s.open(list, -1, s.here())
			begun = false
		case next == '{':
			s.pos++
			s.open(mapping, -1, s.here())
			begun = false
		case next == '&' || next == '!':
			s.property(&s.top.mark)
			begun = true
		case next == '*':
			s.alias()
			begun, filled = true, true
		default:
			s.value(-1, whitespace|colon|flowIndicator)
			begun, filled = true, true
		}
	}
}

// endEntry reads a comma, or the end of the collection.
func (s *Scanner) endEntry(next byte, begun bool) {
	if s.top.kind == pair {
		s.close()
		s.total.values += pair.slots()
	}
	top := s.top
	if next == ',' {
		s.nextSlot(s.after())
	} else {
		s.close()
	}
	if top.hasColon = false; begun {
		s.total.values += top.kind.slots()
	}
	s.pos++
}

// keyOrValue reads a ? or a colon.
func (s *Scanner) keyOrValue(next byte) {
	if s.pos++; s.top.kind == list {
		s.define(&s.top.mark)
		s.openAround(pair, -1)
	}
	s.nextSlot(s.here())
	if s.top.hasColon = next == ':'; next == '?' && s.top.kind == pair {
		if s.skipSpace(); s.peek(0) == ',' || s.peek(0) == ']' || s.peek(0) == ':' {
			s.stop() // the parser drops the token after this empty key
		}
	}
}
