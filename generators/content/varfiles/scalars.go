package varfiles

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// The numbers of YAML 1.1. Unlike in 1.2, 1e3 and 0o17 are text, and 1:30 is 90.
var (
	integer = pattern.New(`^[-+]?(0b[01_]+|0[0-7_]*|0x[\da-fA-F_]+|[1-9][\d_]*(:[0-5]?\d)*)$`)
	float   = pattern.New(`^([-+]?\d[\d_]*\.[\d_]*([eE][-+]\d+)?|\.\d[\d_]*([eE][-+]\d+)?|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*)$`)
)

// No longer text is taken for a number, since converting one takes quadratic time.
const maxNumberLength = 400

// resolveScalar gives a scalar the tag that it has in YAML 1.1, and its canonical text. JSON has no dates, so those stay text.
func resolveScalar(n *yaml.Node, isJSON bool) {
	isTagged := n.Style&yaml.TaggedStyle != 0
	switch {
	case n.Tag == yaml.MergeTag:
	case isJSON && strings.ContainsAny(n.Value, "eE"):
		number, _ := strconv.ParseFloat(n.Value, 64) // the parser has checked it
		n.Tag, n.Value = floatScalar(number, n.Value)
	case n.Style == 0, isTagged && (n.Tag == yaml.NodeTagBool || n.Tag == yaml.NodeTagInt || n.Tag == yaml.NodeTagFloat):
		n.Tag, n.Value = plainScalar(n.Value)
	case !isTagged || n.Tag == "!!timestamp":
		n.Tag = yaml.NodeTagString
	}
}

func plainScalar(text string) (tag, value string) {
	if value, ok := yamlnode.OldBoolean(text); ok {
		return yaml.NodeTagBool, strconv.FormatBool(value)
	}
	switch text {
	case "", "~", "null", "Null", "NULL":
		return yaml.NodeTagNull, "null"
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return yaml.NodeTagBool, strings.ToLower(text)
	}
	if text[0] > '9' || len(text) > maxNumberLength {
		return yaml.NodeTagString, text
	}
	digits, isNegative := strings.CutPrefix(strings.ReplaceAll(text, "_", ""), "-")
	switch {
	case integer.MatchString(text):
		sum := new(big.Int)
		for part := range strings.SplitSeq(digits, ":") {
			base := 0 // by its prefix
			if part != digits {
				base = 10
			}
			digit, ok := new(big.Int).SetString(part, base)
			if !ok {
				return yaml.NodeTagString, text
			}
			sum.Mul(sum, big.NewInt(60)).Add(sum, digit)
		}
		if isNegative {
			sum.Neg(sum)
		}
		return yaml.NodeTagInt, sum.String()
	case float.MatchString(text):
		sum := 0.0
		for part := range strings.SplitSeq(digits, ":") {
			digit, _ := strconv.ParseFloat(part, 64) // one that is out of range is infinite
			sum = sum*60 + digit
		}
		if isNegative {
			sum = -sum
		}
		return floatScalar(sum, text)
	default:
		return yaml.NodeTagString, text
	}
}

// floatScalar spells a number as Python does. One that JSON cannot hold stays as it was written.
func floatScalar(number float64, written string) (tag, value string) {
	size := math.Abs(number)
	switch {
	case math.IsInf(number, 0):
		return yaml.NodeTagString, written
	case size >= 1e16 || size != 0 && size < 1e-4:
		return yaml.NodeTagFloat, strconv.FormatFloat(number, 'e', -1, 64)
	case number == math.Trunc(number):
		return yaml.NodeTagFloat, strconv.FormatFloat(number, 'f', 1, 64)
	default:
		return yaml.NodeTagFloat, strconv.FormatFloat(number, 'f', -1, 64)
	}
}
