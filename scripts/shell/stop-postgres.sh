#!/bin/sh
# SIGTERM would make the server wait for every client, and AWX's never leave. SIGINT ends their sessions cleanly.
read -r server <"$PGDATA/postmaster.pid" && kill -INT "$server"
