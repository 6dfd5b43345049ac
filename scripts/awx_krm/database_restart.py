"""Replaces the managed database's pod after a change to its StatefulSet, which is set to leave that to us.

Kubernetes would replace a working pod at once, and a job that starts or ends meanwhile fails or loses results.
And it would never replace a pod that cannot start, so a revert would not bring the database back.
"""

import contextlib
import os
import time
from typing import TYPE_CHECKING, Any

import psycopg

from . import evidence, kube_api, task_pods, task_ready, workloads
from .evidence import Code, Database, Obstacle
from .running_jobs import TASK_MANAGER_LOCK, Work

if TYPE_CHECKING:
    from .config import GateConfig

READY_NODES = "SELECT hostname FROM main_instance WHERE node_type IN ('control', 'hybrid') AND node_state = 'ready'"
# A server that takes more seconds to begin its shutdown is serving a task pod that drains.
LONGEST_STOP = 120
# A server that refuses sessions for fewer seconds may only be busy, and jobs may be running.
LONGEST_REFUSAL = 60


def servers() -> list[str]:
    """The names of the StatefulSets. There are two in an upgrade of PostgreSQL, and none with an external server."""
    return (evidence.RENDERED / "servers").read_text().split()


def outdated_pod(name: str) -> Any:
    """The StatefulSet's pod if it should be replaced, or else None."""
    live = kube_api.request("GET", "statefulsets/" + name, api="apis/apps/v1", timeout=task_pods.TIMEOUT).json()
    spec, status = live["spec"], live.get("status", {})
    if status.get("observedGeneration") != live["metadata"].get("generation") or not status.get("replicas"):
        return None
    # Before 1.34, Kubernetes does not even scale such a StatefulSet down.
    is_unwanted = spec["replicas"] == 0
    strategy = spec["updateStrategy"]
    is_left_to_user = strategy["type"] != "RollingUpdate" or strategy.get("rollingUpdate", {}).get("partition")
    if not is_unwanted and (is_left_to_user or status.get("updatedReplicas")):
        return None
    pod = task_pods.find(name + "-0")
    if not pod or "deletionTimestamp" in pod["metadata"]:
        return None
    is_current = pod["metadata"]["labels"]["controller-revision-hash"] == status["updateRevision"]
    return pod if is_unwanted or not is_current else None


def is_starting(pod: Any) -> bool:
    """It may be making a new database, which would be left half made."""
    return any("running" in c["state"] and not c["ready"] for c in pod["status"].get("containerStatuses", []))


def await_jobs(db: Database, name: str, seconds: int) -> bool:
    """Starts no other job for as long as the session lasts. Says whether the restart is still wanted."""
    db.run(evidence.KEEPALIVES)
    db.run("SELECT pg_advisory_lock_shared(%s)", TASK_MANAGER_LOCK)
    work, deadline, said = Work(db), time.monotonic() + seconds, None
    while time.monotonic() < deadline and (left := work.left(db.column(READY_NODES))):
        if left != said:
            Obstacle(f"{left} before {name} restarts. Launches stay pending.", Code.JOBS_RUNNING).announce()
            said = left
        time.sleep(3)
        with contextlib.suppress(OSError):  # the API server is out of reach
            if not outdated_pod(name):
                return False
    return True


def delete(pod: Any) -> None:
    name = pod["metadata"]["name"]
    same_pod = {"preconditions": {"uid": pod["metadata"]["uid"]}}
    if kube_api.request("DELETE", "pods/" + name, same_pod, expect=(404, 409), timeout=task_pods.TIMEOUT).ok:
        print(f"Deleted the pod {name}, since its StatefulSet has changed.", flush=True)


def await_shutdown(db: Database) -> None:
    """Keeps the session, and so the pause, until the server stops.

    One without stop-postgres.sh refuses new sessions, and would wait for AWX's until it is killed.
    """
    deadline = time.monotonic() + LONGEST_STOP
    try:
        while time.monotonic() < deadline:
            task_ready.connect().close()
            time.sleep(0.5)
    except psycopg.OperationalError:
        others = "pg_stat_activity WHERE usename = current_user AND pid <> pg_backend_pid()"
        db.run("SELECT pg_terminate_backend(pid) FROM " + others)


def connect(patience: float) -> psycopg.Connection[Any] | None:
    deadline = time.monotonic() + patience
    while True:
        with contextlib.suppress(psycopg.OperationalError):
            return task_ready.connect()
        if time.monotonic() >= deadline:
            return None
        time.sleep(2)


def session_with(pod: Any, seconds: int) -> psycopg.Connection[Any] | None:
    """Is None if the server is down, or is not the one that AWX uses, as in a database move."""
    is_up = any(container["ready"] for container in pod["status"].get("containerStatuses", []))
    connection = connect(min(seconds, LONGEST_REFUSAL) if is_up else 0)
    if connection and {"ip": connection.info.hostaddr} not in pod["status"].get("podIPs", []):
        connection.close()
        return None
    return connection


def restart(name: str, pod: Any, seconds: int) -> None:
    if not (connection := session_with(pod, seconds)):
        if outdated_pod(name):  # the change may have been reverted meanwhile
            delete(pod)
        return
    db = Database(connection)
    with contextlib.suppress(psycopg.OperationalError), connection:  # the shutdown ends this session too
        # A migration or a restore holds that lock alone.
        if await_jobs(db, name, seconds) and db.value(f"SELECT pg_try_advisory_lock_shared({evidence.MIGRATION_LOCK})"):
            delete(pod)
            await_shutdown(db)


def when_due(in_gate: bool = False) -> None:
    """The gate steps in only while no task pod runs, and then no job does."""
    config: GateConfig = evidence.read_config("gate.json")
    for name in servers():
        if not (pod := outdated_pod(name)) or is_starting(pod):
            continue
        running = [task for task in workloads.pods(config["instance"], "task") if task["status"]["phase"] == "Running"]
        if all(map(task_pods.outlasts_outage, running)) and not (in_gate and running):
            restart(name, pod, 0 if in_gate else int(os.environ["GRACE_SECONDS"]))


def main() -> None:
    said = None
    while servers():
        try:
            when_due()
        except Exception as error:  # nothing would start this process again
            if type(error) is not said:
                print("Cannot see to a restart of the database:", error, flush=True)
            said = type(error)
        time.sleep(5)
