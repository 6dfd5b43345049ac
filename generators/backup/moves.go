package backup

import (
	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// BuildMoves returns the Job of an AWX's postgres_upgrade_from or old_postgres_configuration_secret, if it has one.
func BuildMoves(a *spec.AWX) []kube.Object {
	switch {
	case a.PostgresUpgradeFrom != 0:
		j := moveJob(a, "postgres-upgrade")
		j.config["old_host"] = a.PostgresName(a.PostgresUpgradeFrom)
		return j.buildDataLoad(a.UpgradeStep(), "upgrade", "dump.sh", "load.sh")
	case a.OldPostgresConfigurationSecret != "":
		j := moveJob(a, "postgres-copy")
		j.config["pg_dump_suffix"] = a.PgDumpSuffix
		// The user may delete this Secret once the copy is done.
		j.addSecret("old-database", a.OldPostgresConfigurationSecret)
		return j.buildDataLoad(spec.CopyStep, "copy_in", "dump.sh", "load.sh")
	default:
		return nil
	}
}

func moveJob(a *spec.AWX, component string) *job {
	j := newJob(a, a.Named(component), component)
	j.resources = awx.DataJobResources(a)
	j.data = []kube.Mount{scratchMount()}
	return j
}
