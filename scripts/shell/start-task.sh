#!/bin/sh
# Runs as the task container starts. One that a liveness probe has restarted was drained, and must take jobs again.
state=/var/lib/pre-stop
[ ! -e $state/pulse ] || { mv $state/pulse $state/withheld; rm -f $state/ended; }
log=/proc/1/fd/2
[ -w $log ] || log=/dev/null
awx-python /opt/awx-krm probation </dev/null >>$log 2>&1 &
awx-python /opt/awx-krm database_restart </dev/null >>$log 2>&1 &
