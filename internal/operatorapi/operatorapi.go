// Package operatorapi knows the two API groups of the operator's resources. Ascender's operator
// serves the AWX Operator's four kinds a second time, under names of its own and with the same fields.
package operatorapi

import "strings"

// The API groups.
const (
	AWXGroup      = "awx.ansible.com"
	AscenderGroup = "ascender.ansible.com"
)

var awxKinds = map[string]string{
	"Ascender":            "AWX",
	"AscenderBackup":      "AWXBackup",
	"AscenderMeshIngress": "AWXMeshIngress",
	"AscenderRestore":     "AWXRestore",
}

// IsGroup says whether an API group is one of the two.
func IsGroup(group string) bool {
	return group == AWXGroup || group == AscenderGroup
}

// IsAscender says whether a kind is one of Ascender's group.
func IsAscender(kind string) bool {
	return awxKinds[kind] != ""
}

// AWXKind turns AscenderBackup into AWXBackup, and so on. It leaves any other kind as it is.
func AWXKind(kind string) string {
	if IsAscender(kind) {
		return awxKinds[kind]
	}
	return kind
}

// Twin returns the names that a kind of AWX's group has in Ascender's.
func Twin(apiVersion, kind string) (twinAPIVersion, twinKind string, ok bool) {
	version, ok := strings.CutPrefix(apiVersion, AWXGroup+"/")
	return AscenderGroup + "/" + version, strings.Replace(kind, "AWX", "Ascender", 1), ok
}
