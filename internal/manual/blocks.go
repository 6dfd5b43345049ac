// Package manual reads the code blocks of the manual's pages, for the tests that render or run them.
package manual

import (
	"strings"

	"github.com/awx-krm/awx-krm/internal/pattern"
)

// Block is a fenced code block.
type Block struct {
	// Section and Subsection are the headings of level two and three above it.
	Section, Subsection string
	Line                int
	Language, Text      string
}

// Command is a line of a console block that starts with "$ ", and what the page shows below it.
type Command struct {
	Line, Output string
}

var (
	fence    = pattern.New("^([ >]*)```(.*)")
	fileName = pattern.New(`^# ([\w./-]*\.ya?ml|Kptfile)\b`)
)

// Blocks returns the blocks of a page, without the indentation of a list or a quote.
func Blocks(page string) (blocks []Block) {
	var current Block
	var indentation string
	for i, line := range strings.Split(page, "\n") {
		switch parts, isOpen := fence.FindStringSubmatch(line), current.Line > 0; {
		case parts != nil && isOpen:
			blocks = append(blocks, current)
			current.Line, current.Text = 0, ""
		case parts != nil:
			indentation, current.Language, current.Line = parts[1], parts[2], i+1
		case isOpen:
			current.Text += line[min(len(indentation), len(line)):] + "\n"
		case strings.HasPrefix(line, "## "):
			current.Section, current.Subsection = line[3:], ""
		case strings.HasPrefix(line, "### "):
			current.Subsection = line[4:]
		}
	}
	return blocks
}

// File is the name that a comment on the block's first line gives it, or "".
func (b Block) File() string {
	if parts := fileName.FindStringSubmatch(b.Text); parts != nil {
		return parts[1]
	}
	return ""
}

// Commands splits a console block. Output that comes before any command has an empty Line.
func (b Block) Commands() (commands []Command) {
	for line := range strings.Lines(b.Text) {
		command, isCommand := strings.CutPrefix(line, "$ ")
		if isCommand || commands == nil {
			commands = append(commands, Command{})
		}
		if last := &commands[len(commands)-1]; isCommand || strings.HasSuffix(last.Line, "\\\n") {
			last.Line += command
		} else {
			last.Output += line
		}
	}
	return commands
}
