package awxversion

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

// Ascender is a fork of AWX that still has releases. Its images and the newest release that was tested.
const (
	AscenderImage   = "ghcr.io/ctrliq/ascender"
	AscenderEEImage = "ghcr.io/ctrliq/ascender-ee"
	NewestAscender  = "25.5.1"
)

// OldestAscender has the first image whose Python can run the gate.
var OldestAscender = version.MustParseGeneric("25.1.0")

var (
	ascenderImage = regexp.MustCompile(`(?:^|/)(ctrliq[/_-])?ascender(?::([^/@]*))?(?:@.*)?$`)
	// ascenderTag has the form of Ascender's tags, to which a build of one's own may add a word.
	ascenderTag = regexp.MustCompile(`^[2-9]\d\.\d\d?\.\d\d?\b`)
)

// IsAscender says whether an image is named like Ascender's, in any registry.
func IsAscender(image string) bool {
	return ascenderImage.MatchString(image)
}

// OfAscender is OfImage for Ascender. The release is certain if the image has kept its makers' name in its path.
func OfAscender(image string) (release *version.Version, certain bool) {
	match := ascenderImage.FindStringSubmatch(image)
	if match == nil {
		return nil, false
	}
	return Parse(ascenderTag.FindString(strings.TrimPrefix(match[2], "v"))), match[1] != ""
}
