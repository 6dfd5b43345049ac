package limits

import "bytes"

// class is a set of kinds of bytes.
type class uint8

const (
	blank class = 1 << iota
	lineBreak
	colon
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
	for kind, members := range map[class]string{blank: " \t", lineBreak: "\r\n\x00", colon: ":", flowIndicator: ",?[]{}", quoting: `"'\`} {
		for _, c := range []byte(members) {
			table[c] |= kind
		}
	}
	return table
}()

// cursor is a place in one document.
type cursor struct {
	text                 []byte
	pos, line, lineStart int
}

func newCursor(text []byte) cursor {
	for _, otherBreak := range [][]byte{[]byte("\u0085"), []byte("\u2028"), []byte("\u2029")} {
		if bytes.Contains(text, otherBreak) {
			text = bytes.ReplaceAll(text, otherBreak, []byte("\n"))
		}
	}
	return cursor{text: text, line: 1}
}

func (c *cursor) peek(ahead int) byte {
	if i := c.pos + ahead; uint(i) < uint(len(c.text)) {
		return c.text[i]
	}
	return 0
}

func (c *cursor) is(ahead int, kinds class) bool { return classes[c.peek(ahead)]&kinds != 0 }

// at says whether an indicator of block style comes next.
func (c *cursor) at(indicator byte) bool { return c.peek(0) == indicator && c.is(1, whitespace) }

func (c *cursor) atProperty() bool { return c.peek(0) == '&' || c.peek(0) == '!' }

func (c *cursor) atMarker() bool {
	first := c.peek(0)
	return (first == '-' || first == '.') && c.peek(1) == first && c.peek(2) == first && c.is(3, whitespace)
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

func (c *cursor) skipWhitespace() {
	for {
		text, i := c.text, c.pos
		for i < len(text) && classes[text[i]]&blank != 0 {
			i++
		}
		if c.pos = i; i == len(text) || text[i] != '\n' && text[i] != '\r' {
			return
		}
		c.nextLine()
	}
}

// skipSpace passes comments too. It is short enough to inline, for where there is none.
func (c *cursor) skipSpace() {
	if c.pos < len(c.text) && c.text[c.pos] <= '#' {
		c.skipSomeSpace()
	}
}

func (c *cursor) skipSomeSpace() {
	for c.skipWhitespace(); c.peek(0) == '#'; c.skipWhitespace() {
		c.skipUntil(lineBreak)
	}
}

// skipHeader passes directives and the marker that begins a document.
func (c *cursor) skipHeader() {
	for !c.done() {
		switch next := c.peek(0); {
		case c.column() == 0 && c.atMarker():
			c.pos += len("---")
			return
		case next == '%' || next == '#':
			c.skipUntil(lineBreak)
		case c.is(0, lineBreak):
			c.skipBreak()
		case c.is(0, blank):
			c.pos++
		default:
			return
		}
	}
}

// name reads an anchor or an alias.
func (c *cursor) name() []byte {
	c.pos++
	return c.skipUntil(notInName)
}
