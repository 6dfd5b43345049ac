#!/bin/bash
# The arguments are the peers. The configuration treats the one that is this node apart.
set -eu
self=unlisted
for peer; do
  if [[ $(ip addr show) == *" $peer/"* ]]; then self=$peer; fi
done
if (($#)) && [[ $self == unlisted ]]; then
  echo "this node has none of the addresses in floating_ip.peers, so it would become a second master; add its address" >&2
  exit 1
fi

# The folder outlives the container, and an old PID file would name a process of the new one.
rm -f /run/edge/*
exec keepalived --dont-fork --log-console --no-syslog --vrrp \
  --use-file /opt/awx-krm/keepalived.conf --config-id "$self" \
  --pid /run/edge/keepalived.pid --vrrp_pid /run/edge/vrrp.pid
