#!/bin/bash
# Restores $DUMP into a throwaway server, and leaves the next container a sample of it, or the errors.
# It succeeds either way, so that a backup that fails is still copied to S3.
set -u
cd "$1" || exit
[ -e verify.env ] || exit 0
# shellcheck source=/dev/null
. ./verify.env
export PGHOST=$PWD PGPORT=5432 PGUSER=postgres PGDATABASE=postgres

# initdb needs a name for the pod's user.
if ! id -un >/dev/null 2>&1; then
  echo "postgres:x:$EUID:$(id -g)::$PWD:/bin/sh" >passwd
  export LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD=$PWD/passwd NSS_WRAPPER_GROUP=/etc/group
fi

start_server() {
  initdb --no-sync --auth=trust --username=postgres --encoding=UTF8 --no-locale >/dev/null || return
  cat >>"$PGDATA/postgresql.conf" <<END
listen_addresses = ''
unix_socket_directories = '$PWD'
logging_collector = off
# Little memory, but a lock for each of thousands of partitions.
shared_buffers = 32MB
max_connections = 10
max_locks_per_transaction = 2048
max_parallel_maintenance_workers = 0
# The data is thrown away.
fsync = off
full_page_writes = off
autovacuum = off
wal_level = minimal
max_wal_senders = 0
END
  pg_ctl start --silent --wait --timeout=600 --log="$PGDATA/log" || ! tail "$PGDATA/log" >&2
}

restore() {
  psql --no-psqlrc --quiet --set=schema="$SCHEMA" <<'END'
SET client_min_messages = warning;
CREATE SCHEMA IF NOT EXISTS :"schema";
ALTER DATABASE postgres SET search_path = :"schema";
END
  # As for a real restore, an extension matters only if AWX's tables use it.
  pg_restore --list "$DUMP" | grep '^[0-9; ]* EXTENSION - ' >extensions
  pg_restore --dbname=postgres --use-list=extensions "$DUMP" 2>/dev/null
  pg_restore --dbname=postgres --exit-on-error --no-owner --no-acl --no-tablespaces --schema="$SCHEMA" "$DUMP"
}

sample() {
  psql --no-psqlrc --tuples-only --no-align --set=ON_ERROR_STOP=1 --command="$QUERY"
}

trap 'pg_ctl stop --silent --mode=immediate 2>/dev/null; rm -rf "$PGDATA"' EXIT
trap 'exit 143' TERM

# In the background, because the shell runs a trap only while it waits.
echo "Restoring $DUMP into a throwaway server"
{ start_server && restore && sample >partial && mv partial restored; } 2>errors &
wait $!
cat errors >&2
