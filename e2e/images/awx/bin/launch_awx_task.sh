#!/bin/bash
set -euo pipefail

sleep "${DOUBLE_SLOW_START:-0}"
echo $$ >/var/run/supervisor/task.dispatcher
exec awx-manage run_dispatcher
