package content

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// PartKey is the one key of a part's ConfigMap.
const PartKey = "items"

// A client-side apply copies an object, as JSON, into an annotation, and all annotations together may have 256 KiB.
const maxPartSize = 200 << 10

// Part is a piece of the items' JSON lines that fits a ConfigMap. The parts in their order give whole lines.
type Part struct {
	// Suffix ends the ConfigMap's name. It is empty, or starts with a hyphen.
	Suffix string
	Text   string
}

type line struct {
	text string
	// hash is that of the item's Ref, so it stays when the item changes.
	hash [sha256.Size]byte
}

// size is the line's length inside a JSON string.
func (l line) size() int {
	return len(l.text) + strings.Count(l.text, `"`) + strings.Count(l.text, `\`) + 1
}

// Split gives at least one part. An item's place depends on its Ref and not on its neighbours, so a small change
// touches few parts.
func Split(items []Item) []Part {
	var lines []line
	var large []Part
	for _, item := range items {
		l := line{text: encode(item) + "\n", hash: sha256.Sum256([]byte(encode(item.Ref)))}
		if l.size() > maxPartSize {
			large = append(large, cut(l)...)
		} else {
			lines = append(lines, l)
		}
	}
	return append(halve(lines, ""), large...)
}

// encode leaves no dollar sign, since Flux would take some for the start of a variable.
func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // an item holds only JSON values
	}
	return string(bytes.ReplaceAll(text, []byte("$"), []byte(`\u0024`)))
}

// halve divides lines whose hashes start with the bits by their next bit, until they fit.
func halve(lines []line, bits string) []Part {
	var halves [2][]line
	size, depth := 0, len(bits)
	for _, l := range lines {
		bit := l.hash[depth/8] >> (depth % 8) & 1
		halves[bit], size = append(halves[bit], l), size+l.size()
	}
	// Only items with the same Ref get that deep, and those are an error.
	if size > maxPartSize && depth < 64 {
		return slices.Concat(halve(halves[0], bits+"0"), halve(halves[1], bits+"1"))
	}
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(l.text)
	}
	return []Part{{strings.TrimSuffix("-"+bits, "-"), text.String()}}
}

// cut spreads one item, such as a group with thousands of hosts, over parts of its own.
func cut(l line) []Part {
	var parts []Part
	for rest := l.text; rest != ""; {
		end := min(len(rest), maxPartSize/2) // JSON at most doubles it
		for end < len(rest) && !utf8.RuneStart(rest[end]) {
			end--
		}
		parts, rest = append(parts, Part{fmt.Sprintf("-%x-%d", l.hash[:6], len(parts)), rest[:end]}), rest[end:]
	}
	return parts
}
