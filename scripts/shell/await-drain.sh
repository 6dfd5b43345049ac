#!/bin/sh
# Before a sidecar stops: waits until drain.sh has ended, or has shown no sign of life for 20 seconds.
last=
silent=0
until [ -e /var/lib/pre-stop/ended ] || [ $silent -ge 20 ]; do
  sleep 1
  now=$(cat /var/lib/pre-stop/pulse 2>/dev/null)
  [ "$now" = "$last" ] && silent=$((silent + 1)) || silent=0
  last=$now
done
