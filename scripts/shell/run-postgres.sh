#!/bin/sh
# For an image whose name does not show whether it is built on sclorg's or on Docker's.
command -v run-postgresql >/dev/null && exec run-postgresql "$@"
exec docker-entrypoint.sh "$@"
