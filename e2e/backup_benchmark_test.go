//go:build e2e && doubles

package e2e

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// Each partition gets the five indexes of its parent.
const largeDatabase = `
SELECT format('CREATE TABLE main_jobevent_2020_%s PARTITION OF main_jobevent FOR VALUES FROM (%L) TO (%L)',
	day, date '2010-01-01' + day, date '2010-01-02' + day) FROM generate_series(0, 1999) day \gexec
SELECT format($$INSERT INTO main_jobevent_2020_%s (job_created, stdout)
	SELECT %L, repeat(md5(n::text || %1$s), 56) FROM generate_series(1, 240) n$$, day, date '2010-01-01' + day)
	FROM generate_series(0, 1999) day \gexec`

// One partition at a time, since a query of them all takes a lock on each index.
const largeDatabaseRows = `
SELECT format('SELECT count(*), sum(hashtext(e::text)) FROM %I e', tablename)
	FROM pg_tables WHERE tablename LIKE 'main_jobevent_2020%' ORDER BY tablename \gexec
SELECT count(*) FROM pg_indexes WHERE tablename LIKE 'main_jobevent_2020%';`

// The Jobs have dataResource's memory limit of 256 MiB, and the server its default settings.
func BenchmarkBackupAndRestoreOfOneGigabyte(b *testing.B) {
	ns := harness.New(b)
	awx, db := harness.AWX(b, "awx", noPods), ns.Database("awx", 15)
	ns.Install(awx)
	db.SQL(largeDatabase)
	rows := db.SQL(largeDatabaseRows)
	size, err := strconv.ParseFloat(db.SQL("SELECT pg_database_size(current_database())"), 64)
	require.NoError(b, err)

	timed := func(kind, name, fields string) float64 {
		start := time.Now()
		ns.Install(awx, dataResource(kind, name, "awx", fields))
		return time.Since(start).Seconds()
	}
	for i := 0; b.Loop(); i++ {
		name := "run" + strconv.Itoa(i)
		b.ReportMetric(timed("AWXBackup", name, ""), "backup-s")
		b.ReportMetric(timed("AWXBackup", name+"-verified", "verify: true"), "verified-backup-s")
		b.ReportMetric(timed("AWXRestore", name, "force_drop_db: true, backup_name: "+name), "restore-s")
	}
	b.ReportMetric(size/1e9, "GB")
	require.Equal(b, rows, db.SQL(largeDatabaseRows))
	require.Empty(b, ns.Field("jobs", "{.items[*].status.failed}"), "pods that failed")
}
