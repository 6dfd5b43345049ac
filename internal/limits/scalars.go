package limits

import "bytes"

// scalar passes a scalar, which may be empty. It returns the value's length, or a little less:
// whitespace and escapes are not worked out.
func (c *cursor) scalar(parent int, inFlow bool) int {
	switch first := c.peek(0); {
	case first == '"' || first == '\'':
		return c.quoted(first)
	case first == '|' || first == '>':
		return c.blockScalar(parent)
	case first == ':' && inFlow:
		return 0
	case first == '%' || c.atByteOrderMark(): // the start of another document
		c.stop()
		return 0
	case inFlow:
		return c.plain(parent, whitespace|colon|flowIndicator)
	default:
		return c.plain(parent, whitespace|colon)
	}
}

func (c *cursor) plain(parent int, wordEnds class) (length int) {
	for gap := 0; ; gap = 1 {
		start := c.pos
		for c.skipUntil(wordEnds); c.peek(0) == ':' && !c.is(1, whitespace); c.skipUntil(wordEnds) {
			c.pos++
		}
		if c.pos == start {
			return length
		}
		if length += gap + c.pos - start; !c.is(0, whitespace) {
			return length
		}
		if c.skipWhitespace(); c.column() <= parent || c.peek(0) == '#' {
			return length
		}
	}
}

// wordsInFlow passes a run such as `a,1,`. Like the next two, it is a shortcut for the densest input.
func (c *cursor) wordsInFlow() (count, length int) {
	text, start := c.text, c.pos
	for i := start; i < len(text); i++ {
		if text[i] == ',' && i > start {
			count, length, start = count+1, length+i-start, i+1
		} else if classes[text[i]]&notInName != 0 {
			break
		}
	}
	c.pos = start
	return count, length
}

// wordAsKey passes a word only if a colon makes it a key.
func (c *cursor) wordAsKey() (length int) {
	if length = len(c.skipUntil(notInName)); c.at(':') {
		return length
	}
	c.pos -= length
	return 0
}

// wordAsValue passes a space, a word and the way to the next line's text, only if that line ends the value.
func (c *cursor) wordAsValue(parent int) (length int) {
	text, start := c.text, c.pos+1
	end := start
	for end < len(text) && classes[text[end]]&notInName == 0 {
		end++
	}
	if end == start || end >= len(text) || text[c.pos] != ' ' || text[end] != '\n' || text[end-1] == '-' {
		return 0
	}
	lineStart := end + 1
	next := lineStart
	for next < len(text) && text[next] == ' ' {
		next++
	}
	if next-lineStart > parent || next == len(text) || classes[text[next]]&notInName != 0 || beginsWithMarker(text[lineStart:]) {
		return 0
	}
	c.pos, c.line, c.lineStart = next, c.line+1, lineStart
	return end - start
}

func (c *cursor) quoted(quote byte) (length int) {
	for c.pos++; ; {
		length += len(bytes.TrimSpace(c.skipUntil(quoting | lineBreak)))
		switch next := c.peek(0); {
		case c.done():
			return length
		case c.is(0, lineBreak):
			c.nextLine()
		case next == '\'' && quote == '\'' && c.peek(1) == '\'':
			c.pos, length = c.pos+2, length+1
		case next == quote:
			c.pos++
			return length
		case next != '\\' || quote == '\'':
			c.pos, length = c.pos+1, length+1
		case c.is(1, lineBreak):
			c.pos++
		default:
			c.advance(escapeWidth(c.peek(1)))
			length++
		}
	}
}

func escapeWidth(letter byte) int {
	switch letter {
	case 'x':
		return len(`\x00`)
	case 'u':
		return len(`\u0000`)
	case 'U':
		return len(`\U00000000`)
	default:
		return len(`\n`)
	}
}

func (c *cursor) blockScalar(parent int) (length int) {
	least, indent := max(parent+1, 1), 0
	for c.pos++; !c.is(0, whitespace) && c.peek(0) != '#'; c.pos++ {
		if digit := c.peek(0); digit >= '1' && digit <= '9' {
			indent = max(parent, 0) + int(digit-'0')
		}
	}
	for c.skipUntil(lineBreak); !c.done(); length += len(c.skipUntil(lineBreak)) {
		c.nextLine()
		for c.peek(0) == ' ' && (indent == 0 || c.column() < indent) {
			c.pos++
		}
		// Unless the header gives it, the indentation is the deepest up to the first line of text.
		if least = max(least, c.column()); c.is(0, lineBreak) {
			continue
		}
		if indent == 0 {
			indent = least
		}
		if c.column() < indent {
			break
		}
	}
	return length
}
