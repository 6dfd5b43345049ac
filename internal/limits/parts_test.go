package limits

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheScannerOffersEachObjectOnce(t *testing.T) {
	const (
		block  = "apiVersion: v1\nkind: ConfigMap"
		member = "- apiVersion: v1\n  kind: ConfigMap"
		inner  = "apiVersion: v1\n  kind: ConfigMap"
		flow   = `{"apiVersion": "v1", "kind": "ConfigMap"}`
	)
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"documents":          {"# a\n" + block + "\n---\n" + flow, []string{"2 " + block, "5 " + flow}},
		"a JSON stream":      {flow + "\n" + flow, []string{"1 " + flow, "2 " + flow}},
		"a JSON array":       {"[" + flow + ",\n" + flow + "]", []string{"1 " + flow, "2 " + flow}},
		"a List":             {"items:\n" + member + "\n" + member + "\nkind: List", []string{"2 " + member, "4 " + member}},
		"a JSON List":        {`{"kind": "List", "items" : [` + flow + "]}", []string{"1 " + flow}},
		"a config":           {"items:\n" + member + "\nfunctionConfig:\n  " + inner, []string{"2 " + member, "4 " + inner}},
		"a config in JSON":   {`{"functionConfig":` + flow + "}", []string{"1 " + flow}},
		"another list":       {"subitems:\n" + member, []string{"1 subitems:\n" + member}},
		"items further down": {"spec: {items: [" + flow + "]}", []string{"1 spec: {items: [" + flow + "]}"}},
		"small values":       {"- a\n---\nb", nil},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			scanner := Scanner{OnPart: func(part Part) {
				got = append(got, fmt.Sprint(part.Skipped+1, " ", strings.TrimSpace(string(part.Text))))
			}}
			require.NoError(t, scanner.Scan([]byte(c.text)))
			assert.Equal(t, c.want, got)
		})
	}
}
