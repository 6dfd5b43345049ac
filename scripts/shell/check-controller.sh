#!/bin/bash
# keepalived runs this every second, so the file's age tells the hook that keepalived lives.
: >/run/edge/heartbeat
exec 2>/dev/null 3<>"/dev/tcp/$NODE_IP/80"
