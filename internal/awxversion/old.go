package awxversion

import "k8s.io/apimachinery/pkg/util/version"

// Old describes an image whose Python cannot run the gate.
type Old struct {
	// Product is AWX or Ascender.
	Product string
	// Certain is as OfImage and OfAscender say.
	Certain bool
	Oldest  *version.Version
	Newest  string
	// WayForward is for an instance that the operator runs.
	WayForward string
}

// TooOld returns nil unless an image's tag names a release that awx-krm cannot run.
func TooOld(image, mirror string) *Old {
	if release, certain := OfImage(image, mirror); release != nil && release.LessThan(Oldest) {
		return &Old{"AWX", certain, Oldest, Newest, "`awx-krm adopt` writes a new one beside it"}
	}
	if release, certain := OfAscender(image); release != nil && release.LessThan(OldestAscender) {
		return &Old{"Ascender", certain, OldestAscender, NewestAscender, "let it do that upgrade first"}
	}
	return nil
}
