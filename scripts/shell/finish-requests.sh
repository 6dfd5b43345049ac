#!/bin/sh
# Before a container of the web pod stops: serves on until the proxies have noticed, then ends the last requests.
# While this file is there, nginx sends away the clients that keep a connection open.
[ -e /tmp/nginx.pid ] && touch /tmp/stopping
sleep 10
# 1F72 is uwsgi's port, and 01 an open connection.
while grep -q ':1F72 01 ' /proc/net/tcp; do sleep 1; done
sleep 1
rm -f /tmp/stopping
