#!/bin/bash
# Dumps a database to $DUMP, and reads the dump back. A failure leaves nothing.
set -eu
cd "$1"
[ -e dump.env ] || exit 0
# shellcheck source=/dev/null
. ./dump.env
umask 007

give_up() {
  trap - EXIT
  rm -f "$DUMP"
  rmdir "$(dirname "$DUMP")" 2>/dev/null || true
  echo "$1" >&2
  exit "$2"
}
trap 'give_up "The dump failed, and was removed." 1' EXIT TERM

server=$(psql --no-psqlrc --no-password --tuples-only --no-align --command='SHOW server_version_num')
server=$((server / 10000))
tools=$(pg_dump --version | grep -o '[0-9]\+' | head -n 1)
if [ "$server" -gt "$tools" ]; then
  give_up "Refused: the server is PostgreSQL $server, and this image has the pg_dump of $tools. Set postgres_image \
to one of $server or later, or postgres_major_version: $server in the AWX." 3
fi

# In the background, because the shell runs a trap only while it waits.
echo "Dumping $PGDATABASE from $PGHOST"
pg_dump --no-password --format=custom --exclude-schema='awx_krm*' --file="$DUMP" "$@" &
wait $!
pg_restore --file=/dev/null "$DUMP" &
wait $!

trap - EXIT
echo "The dump is whole: $(wc -c <"$DUMP") bytes."
