#!/bin/bash
# Starts PostgreSQL the way Docker's image does: as root at first, with the data in $PGDATA,
# and with $POSTGRES_USER as the superuser.
set -euo pipefail

if ((EUID == 0)); then
  install -d -o postgres -m 700 "$PGDATA"
  exec setpriv --reuid=postgres --regid=postgres --clear-groups "$0" "$@"
fi

if [[ ! -f $PGDATA/PG_VERSION ]]; then
  read -ra initdb_args <<<"${POSTGRES_INITDB_ARGS:-}"
  initdb --no-sync --auth-local=trust --username="$POSTGRES_USER" --pwfile=<(echo "$POSTGRES_PASSWORD") "${initdb_args[@]}"
  echo "host all all all ${POSTGRES_HOST_AUTH_METHOD:-md5}" >>"$PGDATA/pg_hba.conf"
  printf '%s\n' "listen_addresses = '*'" "fsync = off" >>"$PGDATA/postgresql.conf"
  postgres --single postgres <<<"CREATE DATABASE \"$POSTGRES_DB\""
fi

[[ ${1:-} != postgres ]] || shift
# Docker's image asks to be stopped with SIGINT.
exec dumb-init --single-child --rewrite 15:2 postgres "$@"
