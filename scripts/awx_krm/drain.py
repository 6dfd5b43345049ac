"""Takes this task pod out of service, and waits for its jobs and their output."""

import time

import awx
from django.conf import settings
from django.db import OperationalError, connection

from .evidence import Database
from .running_jobs import TASK_MANAGER_LOCK, Work

# Jobs do not survive a longer one, and the database may be gone for good, as when the whole instance stops.
LONGEST_OUTAGE = 60


def disable(db: Database, node: str) -> None:
    db.run("UPDATE main_instance SET enabled = false WHERE hostname = %s AND enabled", node)
    # A task manager that is at work may still give this node a job, so let it finish.
    db.run("SELECT pg_advisory_xact_lock_shared(%s)", TASK_MANAGER_LOCK)


def drain(node: str, work: Work) -> None:
    said, answered_at = "", time.monotonic()
    while True:
        try:
            disable(work.db, node)
            waiting_for, answered_at = work.left([node]), time.monotonic()
        except OperationalError:
            if time.monotonic() - answered_at > LONGEST_OUTAGE:
                raise
            connection.close()
            waiting_for = "the database"
        if not waiting_for:
            return
        if waiting_for != said:
            print("Draining: waiting for", waiting_for)
            said = waiting_for
        time.sleep(3)


def main() -> None:
    awx.prepare_env()
    work = Work(Database(connection))
    drain(settings.CLUSTER_HOST_ID, work)
    # Notifications follow a job's last event. And a pod that was still starting may register only now.
    time.sleep(5)
    drain(settings.CLUSTER_HOST_ID, work)
    print("Drained.")
