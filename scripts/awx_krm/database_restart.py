"""Lets the managed database restart only between jobs. One that starts or ends in an outage fails or loses results.

A pod that is evicted or deleted waits for our word in stop-postgres.sh.
After a change to the StatefulSet we delete the pod ourselves. Kubernetes would do so at once, also to one without that
script. And it would never replace a pod that cannot start, so a revert would not bring the database back.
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
# The seconds that the server needs to stop cleanly before the kubelet kills it.
TIME_TO_STOP = 30


def servers() -> list[str]:
    """The names of the StatefulSets. There are two in an upgrade of PostgreSQL, and none with an external server."""
    return (evidence.RENDERED / "servers").read_text().split()


def is_outdated(name: str, pod: Any) -> bool:
    live = kube_api.request("GET", "statefulsets/" + name, api="apis/apps/v1", timeout=task_pods.TIMEOUT).json()
    spec, status = live["spec"], live.get("status", {})
    if status.get("observedGeneration") != live["metadata"].get("generation") or not status.get("replicas"):
        return False
    # Before 1.34, Kubernetes does not even scale such a StatefulSet down.
    if spec["replicas"] == 0:
        return True
    strategy = spec["updateStrategy"]
    is_left_to_user = strategy["type"] != "RollingUpdate" or strategy.get("rollingUpdate", {}).get("partition")
    if is_left_to_user or status.get("updatedReplicas"):
        return False
    return bool(pod["metadata"]["labels"]["controller-revision-hash"] != status["updateRevision"])


def due_pod(name: str) -> Any:
    """The StatefulSet's pod if it has been told to stop or should be replaced, or else None."""
    pod = task_pods.find(name + "-0")
    return pod if pod and (task_pods.is_stopping(pod) or is_outdated(name, pod)) else None


def is_starting(pod: Any) -> bool:
    """It may be making a new database, which would be left half made."""
    return any("running" in c["state"] and not c["ready"] for c in pod["status"].get("containerStatuses", []))


def await_jobs(db: Database, name: str, pod: Any, seconds: int) -> Any:
    """Starts no other job for as long as the session lasts. Returns the pod as it is then, if it is still due."""
    db.run(evidence.KEEPALIVES)
    db.run("SET application_name = 'awx-krm-stopping'")
    db.run("SELECT pg_advisory_lock_shared(%s)", TASK_MANAGER_LOCK)
    work, deadline, said = Work(db), time.monotonic() + seconds, None
    while pod and time.monotonic() < deadline and time.time() < task_pods.killed_at(pod) - TIME_TO_STOP:
        if not (left := work.left(db.column(READY_NODES))):
            break
        if left != said:
            Obstacle(f"{left} before {name} restarts. Launches stay pending.", Code.JOBS_RUNNING).announce()
            said = left
        time.sleep(3)
        with contextlib.suppress(OSError):  # the API server is out of reach
            pod = due_pod(name)
    db.run("SET application_name = 'awx-krm-drained'")
    return pod


def delete(pod: Any) -> None:
    if task_pods.is_stopping(pod):
        return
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
        if due_pod(name):  # the change may have been reverted meanwhile
            delete(pod)
        return
    db = Database(connection)
    with contextlib.suppress(psycopg.OperationalError), connection:  # the shutdown ends this session too
        pod = await_jobs(db, name, pod, seconds)
        # A migration or a restore holds that lock alone.
        if pod and db.value(f"SELECT pg_try_advisory_lock_shared({evidence.MIGRATION_LOCK})"):
            delete(pod)
            await_shutdown(db)


def is_our_turn(pod: Any, instance: str, in_gate: bool) -> bool:
    """The gate steps in only while no task pod runs, and then no job does."""
    if task_pods.is_stopping(pod):
        return not in_gate
    running = [task for task in workloads.pods(instance, "task") if task["status"]["phase"] == "Running"]
    return not is_starting(pod) and all(map(task_pods.outlasts_outage, running)) and not (in_gate and running)


def when_due(in_gate: bool = False) -> None:
    config: GateConfig = evidence.read_config("gate.json")
    for name in servers():
        if (pod := due_pod(name)) and is_our_turn(pod, config["instance"], in_gate):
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
