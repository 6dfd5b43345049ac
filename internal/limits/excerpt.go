package limits

import (
	"bytes"
	"sort"
)

// Excerpt is a text in which an empty list stands for each part that was cut.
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

// excerptOf returns an empty Excerpt if it would be larger than room.
func excerptOf(text []byte, cuts []cut, room int) (e Excerpt) {
	done, missing := 0, 0
	for _, c := range cuts {
		if len(e.Text)+c.from.pos-done > room {
			return Excerpt{}
		}
		e.Text, done = append(append(e.Text, text[done:c.from.pos]...), " []"...), c.to.pos
		if c.to.line > c.from.line {
			// What follows keeps its column.
			e.Text, done = append(e.Text, '\n'), len(bytes.TrimRight(text[:done], " "))
			missing += c.to.line - c.from.line - 1
			e.gaps = append(e.gaps, gap{c.to.line - missing, missing})
		}
	}
	if len(e.Text)+len(text)-done > room {
		return Excerpt{}
	}
	e.Text = append(e.Text, text[done:]...)
	return e
}
