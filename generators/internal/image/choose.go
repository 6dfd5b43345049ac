package image

import (
	"cmp"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/check"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/codes"
)

// Choose resolves a pair of fields such as spec.image and spec.image_version.
// Without a name it returns fallback; a name without a version gets defaultVersion.
func Choose(o *input.Object, field, name, version, fallback, defaultVersion string) string {
	versionField, shortField := field+"_version", strings.TrimPrefix(field, "spec.")
	if name == "" {
		// As in the operator. Honouring the version alone could downgrade a running instance.
		if repository, tag, _ := Split(fallback); version != "" && version != tag {
			o.Warnf(codes.UnusedField, versionField, "has no effect without %s, so %s is used; add `%s: %s`", shortField, fallback, shortField, repository)
		}
		return fallback
	}
	chosen := WithVersion(name, cmp.Or(version, defaultVersion))
	if _, tag, digest := Split(chosen); version != "" && !strings.Contains(":"+tag+"@"+digest+"@", ":"+version+"@") && version != digest {
		o.Errorf(versionField, "is %s, but %s already has another version; keep one", version, shortField)
	}
	check.Format(o, field, "image", chosen)
	return chosen
}
