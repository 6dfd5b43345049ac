package limits

import (
	"bytes"
	"slices"
)

// class is a set of kinds of bytes.
type class uint8

const (
	blank class = 1 << iota
	lineBreak
	colon
	comment
	blockIndicator
	flowIndicator
	quoting
	notInName

	whitespace = blank | lineBreak
)

var classes = func() (table [256]class) {
	for i := range table {
		if c := byte(i); (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') && c != '_' && c != '-' {
			table[c] = notInName
		}
	}
	// The NUL stands for the end of the text.
	for kind, members := range map[class]string{blank: " \t", lineBreak: "\r\n\x00", colon: ":", comment: "#", blockIndicator: "-?:", flowIndicator: ",?[]{}", quoting: `"'\`} {
		for _, c := range []byte(members) {
			table[c] |= kind
		}
	}
	return table
}()

// Files that were joined with cat keep theirs.
const byteOrderMark = "\uFEFF"

// cursor moves through a text.
type cursor struct {
	text                 []byte
	pos, line, lineStart int
}

// newCursor copies the text, once, if that has line breaks of Unicode to replace.
func newCursor(text []byte) cursor {
	var plain []byte
	for _, otherBreak := range [][]byte{[]byte("\u0085"), []byte("\u2028"), []byte("\u2029")} {
		if bytes.Contains(text, otherBreak) {
			plain = slices.Grow(plain[:0], len(text))
			for line := range bytes.SplitSeq(text, otherBreak) {
				plain = append(append(plain, line...), '\n')
			}
			text = plain[:len(plain)-1]
		}
	}
	return cursor{text: text, line: 1}
}

// place is where a node may begin.
type place struct{ pos, line int }

func (c *cursor) here() place { return place{c.pos, c.line} }

func (c *cursor) after() place { return place{c.pos + 1, c.line} }

func (c *cursor) peek(ahead int) byte {
	if i := c.pos + ahead; uint(i) < uint(len(c.text)) {
		return c.text[i]
	}
	return 0
}

func (c *cursor) is(ahead int, kinds class) bool { return classes[c.peek(ahead)]&kinds != 0 }

// at says whether an indicator of block style comes next.
func (c *cursor) at(indicator byte) bool { return c.peek(0) == indicator && c.is(1, whitespace) }

// skipIndicator passes the usual space after it too, which spares skipSpace a call.
func (c *cursor) skipIndicator() {
	if c.advance(1); c.peek(0) == ' ' {
		c.pos++
	}
}

func (c *cursor) atProperty() bool { return c.peek(0) == '&' || c.peek(0) == '!' }

func (c *cursor) atMarker() bool { return beginsWithMarker(c.text[c.pos:]) }

func beginsWithMarker(line []byte) bool {
	return len(line) >= 3 && line[1] == line[0] && (string(line[:3]) == "---" || string(line[:3]) == "...") && (len(line) == 3 || classes[line[3]]&whitespace != 0)
}

func (c *cursor) column() int { return c.pos - c.lineStart }

func (c *cursor) done() bool { return c.peek(0) == 0 }

// stop makes the text end here.
func (c *cursor) stop() { c.text = c.text[:c.pos] }

func (c *cursor) advance(count int) { c.pos = min(c.pos+count, len(c.text)) }

// skipUntil returns the bytes that it passed.
func (c *cursor) skipUntil(kinds class) []byte {
	rest, i := c.text[c.pos:], 0
	for i < len(rest) && classes[rest[i]]&kinds == 0 {
		i++
	}
	c.pos += i
	return rest[:i]
}

func (c *cursor) skipBreak() {
	if c.peek(0) == '\r' && c.peek(1) == '\n' {
		c.pos++
	}
	c.pos++
	c.line, c.lineStart = c.line+1, c.pos
}

// nextLine passes a line break. A marker after it ends the document.
func (c *cursor) nextLine() {
	if c.skipBreak(); c.atMarker() {
		c.stop()
	}
}

// skipWhitespace is where most time goes, so it does the work of nextLine itself.
func (c *cursor) skipWhitespace(alsoComments bool) {
	text, i := c.text, c.pos
	for ; uint(i) < uint(len(text)); i++ {
		switch next := text[i]; {
		case next > '#': // the usual way out, before the other tests
			c.pos = i
			return
		case next == '\n' || next == '\r' && (i+1 == len(text) || text[i+1] != '\n'):
			if c.line, c.lineStart = c.line+1, i+1; beginsWithMarker(text[i+1:]) {
				text = text[:i+1]
				c.text = text
			}
		case next == ' ' || next == '\t' || next == '\r':
		case next == '#' && alsoComments:
			for i+1 < len(text) && classes[text[i+1]]&lineBreak == 0 {
				i++
			}
		default:
			c.pos = i
			return
		}
	}
	c.pos = i
}

// skipSpace passes comments too. It is short enough to inline, for where there is none.
func (c *cursor) skipSpace() {
	if uint(c.pos) < uint(len(c.text)) && c.text[c.pos] <= '#' {
		c.skipWhitespace(true)
	}
}

// skipHeader passes the markers, directives and comments before a document's content.
func (c *cursor) skipHeader() {
	for !c.done() {
		switch next := c.peek(0); {
		case c.is(0, lineBreak):
			c.skipBreak()
		case c.is(0, blank):
			c.pos++
		case next == '%' || next == '#':
			c.skipUntil(lineBreak)
		case c.column() == 0 && c.atMarker():
			c.pos += len("---")
		case c.column() > 0 || !c.skipByteOrderMark():
			return
		}
	}
}

// skipToMarker passes what is left of a document.
func (c *cursor) skipToMarker() {
	for c.pos < len(c.text) {
		if c.column() == 0 {
			if c.skipByteOrderMark(); c.atMarker() {
				return
			}
		}
		c.skipUntil(lineBreak)
		c.skipBreak()
	}
}

func (c *cursor) atByteOrderMark() bool {
	return c.peek(0) == byteOrderMark[0] && bytes.HasPrefix(c.text[c.pos:], []byte(byteOrderMark))
}

func (c *cursor) skipByteOrderMark() bool {
	found := c.atByteOrderMark()
	if found {
		c.pos += len(byteOrderMark)
		c.lineStart = c.pos
	}
	return found
}

// name reads an anchor or an alias.
func (c *cursor) name() []byte {
	c.pos++
	return c.skipUntil(notInName)
}
