"""Takes this task pod out of service, and waits for its jobs and their output for as long as the pod has."""

import contextlib
import os
import socket
import time
from datetime import datetime
from pathlib import Path

import awx
from django.conf import settings
from django.db import OperationalError, connection

from .evidence import Database
from .running_jobs import TASK_MANAGER_LOCK, Work

# AWX has a folder here for each job, until it has saved the job's outcome.
JOB_FOLDERS = Path("/tmp")
# The seconds that end_jobs.py needs before the kubelet kills the pod.
TIME_TO_END_JOBS = 15
OTHER_NODES = """
    SELECT 1 FROM main_instance
    WHERE node_type IN ('control', 'hybrid') AND node_state = 'ready' AND enabled AND hostname <> %s
"""


def disable(db: Database, node: str) -> None:
    db.run("UPDATE main_instance SET enabled = false WHERE hostname = %s AND enabled", node)


def take_no_more_jobs(db: Database, node: str) -> None:
    """AWX fails launches while no node is enabled. So the last one holds the task manager's lock, and they wait."""
    db.run("SELECT pg_advisory_lock_shared(%s)", TASK_MANAGER_LOCK)
    if db.run(OTHER_NODES, node):
        disable(db, node)
        db.run("SELECT pg_advisory_unlock_all()")


def killed_at(started: float) -> float:
    """Whoever deletes a pod may give it less than its grace period, as a cluster autoscaler does."""
    end = started + float(os.environ.get("GRACE_SECONDS", "inf"))
    with contextlib.suppress(ImportError, KeyError, OSError):
        from . import kube_api  # not among the files of a pod that is already running an earlier output

        pod = kube_api.request("GET", "pods/" + socket.gethostname()).json()
        end = min(end, datetime.fromisoformat(pod["metadata"]["deletionTimestamp"]).timestamp())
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
    node, work = settings.CLUSTER_HOST_ID, Work(Database(connection))
    if drain(node, work, started):
        # Notifications follow a job's last event. And a pod that was still starting may register only now.
        time.sleep(5)
        if drain(node, work, started):
            print("Drained.")
    disable(work.db, node)
