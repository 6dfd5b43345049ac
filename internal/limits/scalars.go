package limits

import (
	"bytes"
	"cmp"
	"strconv"
	"unicode/utf8"
)

// scalar passes a scalar, which may be empty, and returns the length of its value.
func (c *cursor) scalar(parent int, wordEnds class) int {
	switch first := c.peek(0); {
	case first == '"' || first == '\'':
		return c.quoted(first)
	case first == '|' || first == '>':
		return c.blockScalar(parent)
	case first == '%' || c.atByteOrderMark(): // the start of another document
		c.stop()
		return 0
	}
	// It is plain. Those are most of any input, so they are spared a call.
	for length, gap := 0, 0; ; {
		text, end := c.text, c.pos
		for end < len(text) && (classes[text[end]]&wordEnds == 0 || text[end] == ':' && end+1 < len(text) && classes[text[end+1]]&whitespace == 0) {
			end++
		}
		if end == c.pos {
			return length
		}
		if length, c.pos = length+gap+end-c.pos, end; !c.is(0, whitespace) {
			return length
		}
		if gap = c.fold(); c.column() <= parent || c.peek(0) == '#' {
			return length
		}
	}
}

// fold passes whitespace within a scalar, and returns the length of what it stands for.
func (c *cursor) fold() int {
	from := c.here()
	if c.skipWhitespace(false); c.line == from.line {
		return c.pos - from.pos
	}
	return max(c.line-from.line-1, 1)
}

func (c *cursor) quoted(quote byte) (length int) {
	for c.pos++; ; {
		run := c.skipUntil(quoting | lineBreak)
		length += len(run)
		switch next := c.peek(0); {
		case next == '\'' && quote == '\'' && c.peek(1) == '\'':
			c.pos, length = c.pos+2, length+1
		case next == quote:
			c.pos++
			return length
		case next == 0:
			return length
		case c.is(0, lineBreak):
			length += len(bytes.TrimRight(run, " \t")) - len(run) + c.fold()
		case next != '\\' || quote == '\'':
			c.pos, length = c.pos+1, length+1
		default:
			length += c.escape()
		}
	}
}

// escape passes a backslash and what it applies to, and returns the length of what they stand for.
func (c *cursor) escape() int {
	c.pos++
	if line := c.line; c.peek(0) == '\n' || c.peek(0) == '\r' {
		c.skipWhitespace(false)
		return c.line - line - 1
	}
	letter := c.peek(0)
	switch c.advance(1); letter {
	case 'x':
		return c.codePoint(2)
	case 'u':
		return c.codePoint(4)
	case 'U':
		return c.codePoint(8)
	case 'N', '_':
		return 2
	case 'L', 'P':
		return 3
	default:
		return 1
	}
}

func (c *cursor) codePoint(digits int) int {
	code, err := strconv.ParseUint(string(c.text[c.pos:min(c.pos+digits, len(c.text))]), 16, 32)
	if err != nil {
		c.stop()
	}
	c.advance(digits)
	return max(utf8.RuneLen(rune(code)), 0)
}

func (c *cursor) blockScalar(parent int) (length int) {
	folds, least, indent, keptBreaks := c.peek(0) == '>', max(parent+1, 1), 0, 1
	for c.pos++; !c.is(0, whitespace|comment); c.pos++ {
		switch next := c.peek(0); {
		case next >= '1' && next <= '9':
			indent = max(parent, 0) + int(next-'0')
		case next == '-':
			keptBreaks = 0
		case next == '+':
			keptBreaks = len(c.text)
		}
	}
	c.skipUntil(lineBreak)
	// uncounted is the first line whose break is not in length.
	uncounted, afterText := c.line+1, false
	for !c.done() {
		c.nextLine()
		for c.peek(0) == ' ' && (indent == 0 || c.column() < indent) {
			c.pos++
		}
		// Unless the header gives it, the indentation is the deepest up to the first line of text.
		if least = max(least, c.column()); c.is(0, lineBreak) {
			continue
		}
		if indent = cmp.Or(indent, least); c.column() < indent {
			break
		}
		breaks, isText := c.line-uncounted, !c.is(0, blank)
		if folds && afterText && isText {
			breaks = max(breaks-1, 1)
		}
		length, uncounted, afterText = length+breaks+len(c.skipUntil(lineBreak)), c.line, isText
	}
	if length == 0 && keptBreaks == 1 {
		return 0
	}
	return length + min(max(c.line-uncounted, 0), keptBreaks)
}
