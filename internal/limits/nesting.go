package limits

type kind uint8

const (
	root kind = iota
	list
	mapping
	// pair is the mapping of one entry in [a: b].
	pair
)

// slots is how many nodes an entry has. Counting slots counts the empty nodes too.
func (k kind) slots() int {
	if k == list {
		return 1
	}
	return 2
}

// level is a collection that has not ended. It is at one slot: a member, a key or a value.
type level struct {
	kind     kind
	hasColon bool
	// column is that of the entries in block style, and else -1.
	column int
	// reach is the greatest depth in the slots that have ended.
	reach int
	// from and mark are where the slot and its anchor begin.
	from place
	mark mark
	// cutFrom is the start of the objects that were cut since one was kept.
	cutFrom place
}

// size is how much a text holds, aliases followed.
type size struct{ values, bytes int }

// nesting is a stack, since recursion is several times slower on the densest input.
type nesting struct {
	levels []level
	top    *level
	depth  int
	// reach is the greatest depth in the innermost slot.
	reach int
	total size
}

func (s *Scanner) beginDocument() {
	if s.levels == nil {
		s.levels = make([]level, MaxDepth+2) // with the root, and the one that is too deep
	}
	if s.top == nil {
		s.top = &s.levels[0]
		*s.top = level{column: -1}
	}
	s.top.from, s.top.reach, s.reach, s.total = s.here(), 0, 0, size{values: 1}
}

func (s *Scanner) open(k kind, column int, from place) {
	s.depth++
	s.reach = s.depth
	s.top = &s.levels[s.depth]
	*s.top = level{kind: k, column: column, from: from}
	if s.depth > MaxDepth {
		s.refuse(TooDeep(s.line))
	}
}

// openAround begins a mapping that shows only after its first key.
func (s *Scanner) openAround(k kind, column int) {
	reach := s.reach + 1
	s.open(k, column, s.here())
	if s.reach = reach; reach > MaxDepth {
		s.refuse(TooDeep(s.line))
	}
}

func (s *Scanner) nextSlot(from place) {
	top := s.top
	s.define(&top.mark)
	if s.pos-top.from.pos >= shortestObject {
		s.abridge()
	}
	top.reach, top.from, s.reach = max(top.reach, s.reach), from, s.depth
}

func (s *Scanner) close() {
	s.nextSlot(place{})
	s.reach = s.top.reach
	s.depth--
	s.top = &s.levels[s.depth]
}
