package export

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/awx-krm/awx-krm/internal/pattern"
)

var (
	notInName = pattern.New(`[^a-z0-9]+`)
	notInKey  = pattern.New(`[^\w.]+|\.{2,}`)
)

// slug keeps what a name or a key may hold.
func slug(text string, forbidden pattern.Lazy, length int) string {
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) { // an accent
			return -1
		}
		return r
	}, norm.NFD.String(text))
	text = strings.Trim(forbidden.ReplaceAllString(text, "-"), "-.")
	return strings.TrimRight(text[:min(len(text), length)], "-.")
}

// distinct gives each identity the name that it wants. Where several want one, none gets it, so that a later
// export cannot hand a Secret's key on to another object.
func distinct(wanted map[string]string, reserved string) map[string]string {
	rivals := map[string]int{"": 1, reserved: 1}
	for _, name := range wanted {
		rivals[name]++
	}
	names := map[string]string{}
	for identity, name := range wanted {
		if rivals[name] > 1 {
			sum := sha256.Sum256([]byte(identity))
			name = strings.TrimPrefix(fmt.Sprintf("%s-%x", name, sum[:3]), "-")
		}
		names[identity] = name
	}
	return names
}
