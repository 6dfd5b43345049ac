#!/bin/sh
# Before the server stops. It serves a task pod that drains for at most $1 seconds.
# Over the socket, which both images trust: the password may have changed since the server started.
sql() {
  PGPASSWORD=$POSTGRES_PASSWORD PGCONNECT_TIMEOUT=5 PGOPTIONS='-c statement_timeout=5s' \
    psql -XAt -U "$POSTGRES_USER" -d "$POSTGRES_DB" "$@"
}
finds() { sql -c "SELECT 'found' FROM $1 LIMIT 1" | grep -q found; }
draining="pg_stat_activity WHERE application_name = 'awx-krm-stopping'"
busy="main_unifiedjob WHERE controller_node <> '' AND (status IN ('waiting', 'running') OR finished > now() - interval '10s')"

# A task pod that stops too, as in a node drain or with idle_deployment, needs the database to finish its jobs.
# It takes some seconds to show itself.
started=$(date +%s)
within() { [ $(($(date +%s) - started)) -lt "$1" ]; }
while { within "$1" && finds "$draining"; } || { within 15 && finds "$busy"; }; do sleep 1; done

# A job needs the database until receptor has it. So this takes the task manager's lock, and gives such jobs a minute.
sql -q <<'SQL'
SET statement_timeout = '60s';
SELECT pg_advisory_lock_shared(1226251610);
DO $body$ BEGIN
  WHILE EXISTS (SELECT FROM main_unifiedjob WHERE controller_node <> '' AND status IN ('waiting', 'running') AND work_unit_id IS NULL) LOOP
    PERFORM pg_sleep(0.5);
  END LOOP;
END $body$;
SQL

# SIGTERM would make the server wait for every client, and AWX's never leave. SIGINT ends their sessions cleanly.
read -r server <"$PGDATA/postmaster.pid" && kill -INT "$server"
