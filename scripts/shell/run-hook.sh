#!/bin/sh
# Runs its arguments while this node is the master: until they succeed, and then at intervals.
trap 'exit 0' TERM

# A keepalived that was killed could not say that it is no longer the master.
keepalived_lives() {
  beat=$(stat -c %Y /run/edge/heartbeat 2>/dev/null) && [ $(($(date +%s) - beat)) -le 3 ]
}

last_term='' due=0 pause=1
while sleep 1; do
  if ! { read -r term </run/edge/master; } 2>/dev/null || ! keepalived_lives; then
    last_term=''
    continue
  fi
  if [ "$term" != "$last_term" ]; then
    echo "$NODE_NAME is the master of $FLOATING_IP"
    last_term=$term due=0 pause=1
  fi
  [ "$(date +%s)" -ge "$due" ] || continue
  if timeout -s KILL 60 "$@"; then
    due=$(($(date +%s) + INTERVAL_SECONDS)) pause=1
  else
    echo "the hook failed with status $?; trying again in $pause s"
    due=$(($(date +%s) + pause)) pause=$((pause < 8 ? pause * 2 : 8))
  fi
done
