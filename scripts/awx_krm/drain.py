"""Takes this task pod out of service, and waits for its jobs and their output for as long as the pod has."""

import contextlib
import os
import socket
import time
from pathlib import Path

import awx
from django.conf import settings
from django.db import OperationalError, connection

from .evidence import Database
from .running_jobs import TASK_MANAGER_LOCK, Work, other_nodes

# AWX has a folder here for each job, until it has saved the job's outcome.
JOB_FOLDERS = Path("/tmp")
# The seconds that end_jobs.py needs before the kubelet kills the pod.
TIME_TO_END_JOBS = 15
# For so many seconds the last pod accepts launches for a successor that is starting.
LONGEST_START = 3 * 60
# The API server may be out of reach. And a pod of release 0.2.0 runs this file without the modules that use it.
WITHOUT_API = contextlib.suppress(ImportError, KeyError, OSError)


def grace_seconds() -> float:
    return float(os.environ.get("GRACE_SECONDS", "inf"))


def disable(db: Database, node: str) -> None:
    db.run("UPDATE main_instance SET enabled = false WHERE hostname = %s AND enabled", node)


def take_no_more_jobs(db: Database, node: str) -> None:
    """AWX fails launches while no node is enabled. So the last one holds the task manager's lock, and they wait."""
    db.run("SELECT pg_advisory_lock_shared(%s)", TASK_MANAGER_LOCK)
    with WITHOUT_API:
        from . import predecessors

        predecessors.give_back(db, node, predecessors.find(grace_seconds()))
    if other_nodes(db, node):
        disable(db, node)
        db.run("SELECT pg_advisory_unlock_all()")


def successor(db: Database, node: str) -> str | None:
    """A pod that is still getting launches is not idle, and AWX would refuse them without it."""
    launches = db.run("SELECT 1 FROM main_unifiedjob WHERE status = 'pending' LIMIT 1")
    # A restore lets no successor start.
    if launches and not other_nodes(db, node) and not db.has_session("awx-krm-load"):
        with WITHOUT_API:
            from . import task_pods

            return "another task pod to take the launches" if task_pods.staying() else None
    return None


def killed_at(started: float) -> float:
    end = started + grace_seconds()
    with WITHOUT_API:
        from . import task_pods

        if pod := task_pods.find(socket.gethostname()):
            end = min(end, task_pods.killed_at(pod))
    return end


def longest_outage() -> int:
    """Jobs outlast an outage of the database for so long. With none, there is nothing to wait for."""
    return getattr(settings, "DISPATCHER_DB_DOWNTIME_TOLERANCE", 60) if any(JOB_FOLDERS.glob("awx_[0-9]*_*")) else 5


def drain(node: str, work: Work, started: float) -> bool:
    """Says whether all work has ended in time."""
    said, answered_at = "", time.monotonic()
    while True:
        try:
            take_no_more_jobs(work.db, node)
            waiting_for, answered_at = work.left([node]), time.monotonic()
            if not waiting_for and time.time() < started + LONGEST_START:
                waiting_for = successor(work.db, node)
        except OperationalError:
            if time.monotonic() - answered_at > longest_outage():
                raise
            connection.close()
            waiting_for = "the database"
        if not waiting_for:
            return True
        if time.time() > killed_at(started) - TIME_TO_END_JOBS:
            print("Draining: no time is left to wait for", waiting_for)
            return False
        if waiting_for != said:
            print("Draining: waiting for", waiting_for)
            said = waiting_for
        time.sleep(3)


def main() -> None:
    started = time.time()
    awx.prepare_env()
    # A server that has gone may leave a connection silent for a quarter of an hour.
    connection.settings_dict["OPTIONS"].update(connect_timeout=5, tcp_user_timeout=10_000, keepalives_idle=5)
    connection.settings_dict["OPTIONS"]["application_name"] = "awx-krm-stopping"  # stop-postgres.sh waits for it
    node, work = settings.CLUSTER_HOST_ID, Work(Database(connection))
    if drain(node, work, started):
        # Notifications follow a job's last event. And a pod that was still starting may register only now.
        time.sleep(5)
        if drain(node, work, started):
            print("Drained.")
    disable(work.db, node)
