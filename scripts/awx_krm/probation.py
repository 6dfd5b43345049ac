"""Keeps jobs off this task pod until its dispatcher has shown that it stays up.

AWX gives a node jobs from its first report on, whatever Kubernetes thinks of the pod. The readiness
probe comes too late for that moment, so this runs beside the container's start. It disables the node, or,
if no other could take the launches, holds the task manager's lock, under which they stay pending.
"""

import contextlib
import fcntl
import functools
import time
from collections.abc import Callable
from pathlib import Path

import psycopg

from . import task_pods, task_ready
from .evidence import TAKING_OVER, Database
from .running_jobs import TASK_MANAGER_LOCK

# drain.sh leaves a pulse here. The file "withheld" says that it was we who disabled the node, and no user.
STATE = Path("/var/lib/pre-stop")
# A node whose session has this name is enabled only so that AWX accepts launches.
UNPROVEN = "'awx-krm-starting-' || left(md5(hostname), 16)"
PROVEN_NODES = f"""
    SELECT hostname FROM main_instance
    WHERE node_type IN ('control', 'hybrid') AND node_state = 'ready' AND enabled AND hostname <> %s
        AND NOT EXISTS (SELECT 1 FROM pg_stat_activity WHERE application_name = {UNPROVEN})
"""
# The other nodes delete one that they have never seen, and it would come back enabled.
DISABLE = "UPDATE main_instance SET enabled = false, last_seen = coalesce(last_seen, now()) WHERE hostname = %s"


def another_takes_launches(db: Database, node: str) -> bool:
    """In an upgrade the old nodes do not count, since they stop when they see this one."""
    if not (others := db.column(PROVEN_NODES, node)) or db.has_session(TAKING_OVER):
        return False
    with contextlib.suppress(OSError):  # the API server is out of reach
        return task_pods.gone(others, node) != set(others)
    return True


def review(db: Database, when_alone: Callable[[str], None] = lambda _: None) -> task_ready.Node:
    """Disables or enables the node, and returns it. AWX fails launches while no node is enabled."""
    withheld = STATE / "withheld"
    with (STATE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        node = task_ready.own_node(db.connection)
        if (STATE / "pulse").exists():
            return node
        if node.objection and another_takes_launches(db, node.name):
            if node.enabled:
                withheld.touch()
                db.run(DISABLE, node.name)
            return node._replace(enabled=False)
        if node.objection:
            when_alone(node.name)
        if withheld.exists():
            task_pods.enable(db, [node.name])
            withheld.unlink()
            return node._replace(enabled=True)
        return node


def keep_jobs_pending(db: Database, node: str) -> None:
    """Lasts as long as the session. A dispatcher that we cannot find might never be seen to stay up."""
    if task_ready.dispatcher_age() is not None:
        db.run(f"SELECT set_config('application_name', {UNPROVEN}, false) FROM (SELECT %s AS hostname) own", node)
        db.run("SELECT pg_advisory_lock_shared(%s)", TASK_MANAGER_LOCK)


def main() -> None:
    while True:
        with contextlib.suppress(psycopg.OperationalError), task_ready.connect() as connection:
            db = Database(connection)
            while (node := review(db, functools.partial(keep_jobs_pending, db))).objection:
                if not node.enabled:
                    db.run("SELECT pg_advisory_unlock_all(); RESET application_name")
                time.sleep(1)
            return
        time.sleep(3)
