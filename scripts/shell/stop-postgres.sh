#!/bin/sh
# Before the server stops. It starts no other job, and serves the running ones for at most $1 seconds.
# The task pods know when that work is done, and tell by the names of their sessions.
serve_jobs() {
  # Over the socket, which both images trust: the password may have changed since the server started.
  PGPASSWORD=$POSTGRES_PASSWORD PGCONNECT_TIMEOUT=5 psql -Xqw -U "$POSTGRES_USER" -d "$POSTGRES_DB" -v seconds="$1s" <<'SQL'
SET statement_timeout = :'seconds';
SELECT pg_advisory_lock_shared(1226251610); -- the task manager's
DO $body$ DECLARE started timestamptz := clock_timestamp(); BEGIN
  WHILE EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'awx-krm-stopping')
    -- A task pod takes some seconds to show itself. A job that has ended may still have output to save.
    OR now() < started + '20s' AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'awx-krm-drained')
      AND EXISTS (SELECT FROM main_unifiedjob WHERE controller_node <> '' AND (status IN ('waiting', 'running') OR finished > now() - interval '30m'))
    -- Whatever the task pods say, a job would fail if receptor does not have it yet.
    OR now() < started + '60s'
      AND EXISTS (SELECT FROM main_unifiedjob WHERE controller_node <> '' AND status IN ('waiting', 'running') AND work_unit_id IS NULL)
  LOOP
    COMMIT; -- frees the table, and brings the time and the sessions up to date
    PERFORM pg_sleep(0.5);
  END LOOP;
END $body$;
SQL
}

# A server that is up but refuses the session may only be busy.
for _ in $(seq 20); do
  if serve_jobs "$1" || ! pg_isready --quiet; then break; fi
  sleep 1
done

# SIGTERM would make the server wait for every client, and AWX's never leave. SIGINT ends their sessions cleanly.
read -r server <"$PGDATA/postmaster.pid" && kill -INT "$server"
