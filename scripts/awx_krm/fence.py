"""Stops AWX for a restore, a move or a new secret key. It deletes the pods, and the gate holds back the next ones."""

import sys
import time
from collections.abc import Callable

from . import job, kube_api, workloads
from .evidence import Code, Database, Obstacle
from .running_jobs import TASK_MANAGER_LOCK, Work

# An old AWX does not name its connections, but its dispatcher always has one that listens.
CONNECTIONS = """
    SELECT coalesce(nullif(application_name, ''), 'a dispatcher') FROM pg_stat_activity
    WHERE datname = current_database() AND application_name NOT IN ('awx-krm-gate', 'awx-krm-load')
        AND (application_name LIKE 'awx-%' OR query LIKE 'LISTEN %')
    ORDER BY 1
"""
# Enough for a pod whose jobs have had their time.
GRACE_SECONDS = 45
# A Job may be applied this many seconds before its AWX.
LONGEST_APPLY = 10 * 60


def open_connection(db: Database) -> Obstacle | None:
    if not (names := db.column(CONNECTIONS)):
        return None
    server = f'the server at "{db.connection.info.host}"'
    return Obstacle(f"AWX to stop: {names[0]} is still connected to {server}", Code.AWX_CONNECTED)


def retire_task_pods(db: Database) -> None:
    """The data may list task pods that are gone as ready. For a minute AWX would give them jobs, which then fail."""
    if db.has_column("main_instance", "node_state"):
        pods = "node_type IN ('control', 'hybrid') AND node_state = 'ready'"
        db.run(f"UPDATE main_instance SET node_state = 'unavailable' WHERE {pods}")


class Fence:
    """db is the database that AWX runs on. check raises once there is no reason to go on."""

    def __init__(self, instance: str, db: Database, check: Callable[[], None]) -> None:
        self.instance, self.db, self.check = instance, db, check

    def wait(self, obstacle: Callable[[], Obstacle | None]) -> None:
        def checked() -> Obstacle | None:
            if self.db.connection.closed:
                sys.exit("The connection to the database was lost, and its locks with it.")
            self.check()
            return obstacle()

        job.wait(checked)

    def pods(self, *components: str) -> list[str]:
        return list(map(workloads.name_of, workloads.pods(self.instance, *components)))

    def phases(self) -> list[str | None]:
        return [pod["status"].get("phase") for pod in workloads.pods(self.instance, "web", "task")]

    def let_work_finish(self, limit: int) -> None:
        """AWX goes on serving meanwhile. It starts no other job for as long as the connection lasts."""
        self.wait(lambda: Obstacle("a backup to finish") if self.db.has_session("awx-krm-backup") else None)
        if not self.db.has_column("main_instance", "hostname"):
            return
        if not (nodes := self.db.column("SELECT hostname FROM main_instance WHERE hostname = ANY(%s)", self.pods())):
            return
        self.db.run("SELECT pg_advisory_lock_shared(%s)", TASK_MANAGER_LOCK)
        work, deadline = Work(self.db), time.monotonic() + limit

        def work_left() -> Obstacle | None:
            left = time.monotonic() < deadline and work.left(nodes)
            return Obstacle(left, Code.JOBS_RUNNING) if left else None

        self.wait(work_left)

    def delete_pods(self) -> set[str]:
        # A ReplicaSet of an earlier commit would start AWX again, perhaps on the old database.
        # Each Deployment makes its current one anew.
        for replica_set in workloads.find("replicasets", self.instance, "web", "task"):
            if replica_set["spec"]["replicas"]:
                path = "replicasets/" + workloads.name_of(replica_set)
                kube_api.request("DELETE", path, expect=404, api=workloads.APIS["replicasets"])
        names = self.pods("web", "task")
        for name in names:
            kube_api.request("DELETE", f"pods/{name}?gracePeriodSeconds={GRACE_SECONDS}", expect=404)
        return set(names)

    def stop_awx(self, may_be_starting: bool) -> None:
        """Call it once the gate is shut. A pod that has only just passed does not count as running yet."""
        self.check()
        phases, deleted = self.phases(), set()
        if "Running" in phases or (phases and may_be_starting):
            print("Stopping AWX.")
            deleted = self.delete_pods()

        def still_there() -> Obstacle | None:
            left = sorted(deleted.intersection(self.pods()))
            return Obstacle(f"AWX to stop: pod {left[0]} is still there") if left else open_connection(self.db)

        self.wait(still_there)
