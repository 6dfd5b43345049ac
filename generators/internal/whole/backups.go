package whole

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/flux"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/codes"
)

func (s Stream) checkBackups() {
	for _, r := range s.Resources {
		switch r.Kind {
		case "AWXBackup":
			checkBackupFindsAWX(r.Object)
		case "AWXRestore":
			checkRestoreFindsBackup(r.Object)
		}
	}
}

// checkBackupFindsAWX is silent where the input has no AWX that could be meant: a backup may be rendered apart from its AWX.
func checkBackupFindsAWX(o *input.Object) {
	const field, lacks = "spec.deployment_name", "the input has no AWX named %s in this namespace, so the Job will look for it in the cluster"
	name := o.Written("spec", "deployment_name")
	if o.Failed(field) || o.Find("AWX", name) != nil {
		return
	}
	siblings, elsewhere := o.Siblings("AWX"), o.Elsewhere("AWX", name)
	slices.Sort(siblings)
	switch hint := suggest.Hint(name, siblings); {
	case hint != "":
		o.Warnf(codes.AWXNotInInput, field, lacks+"%s", name, hint)
	case len(elsewhere) > 0 && (maybeSameNamespace(o.Namespace, elsewhere[0].Namespace) || flux.HasVariable(o.Namespace+elsewhere[0].Namespace)):
		o.Notef(codes.NamespaceNotSet, field, "this backup and %s may end up in different namespaces, and it does not get that AWX's images and settings; give both the same namespace", elsewhere[0].Ref)
	case len(elsewhere) > 0:
		o.Warnf(codes.AWXNotInInput, field, lacks+"; for the one in %s, move the backup there", name, elsewhere[0].Namespace)
	case len(siblings) == 1:
		o.Warnf(codes.AWXNotInInput, field, lacks+"; did you mean %s, the only one here?", name, siblings[0])
	case len(siblings) > 1:
		o.Notef(codes.SimilarName, field, lacks+"; did you mean one of %s?", name, strings.Join(siblings[:min(len(siblings), 10)], ", "))
	}
}

func checkRestoreFindsBackup(o *input.Object) {
	name := o.Written("spec", "backup_name")
	if name == "" || o.Find("AWXBackup", name) != nil {
		return
	}
	if hint := suggest.Hint(name, o.Siblings("AWXBackup")); hint != "" {
		o.Notef(codes.SimilarName, "spec.backup_name", "the input has no AWXBackup named %s, so the Job will look for the backups that one made earlier%s", name, hint)
	}
}
