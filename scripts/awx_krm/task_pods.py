"""The other task pods of this instance, as a task pod sees them."""

import math
import socket
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from . import kube_api
from .evidence import Database

# A probe must answer in time, also where the API server does not.
TIMEOUT = 2
NAME_LABEL = "app.kubernetes.io/name"


def find(name: str) -> Any:
    """Is None for a pod that is gone."""
    response = kube_api.request("GET", "pods/" + name, expect=404, timeout=TIMEOUT)
    return response.json() if response.ok else None


def is_stopping(pod: Any) -> bool:
    return "deletionTimestamp" in pod["metadata"]


def killed_at(pod: Any) -> float:
    """Whoever deletes a pod may give it less than its grace period, as a cluster autoscaler does."""
    return datetime.fromisoformat(pod["metadata"]["deletionTimestamp"]).timestamp() if is_stopping(pod) else math.inf


def gone(nodes: Iterable[str], own: str) -> set[str]:
    """The nodes that have no pod. None if they are not named after pods, as with hostNetwork or a CLUSTER_HOST_ID."""
    missing = {node for node in nodes if not find(node)}
    return missing if missing and find(own) else set()


def staying() -> list[Any]:
    """The others that have a node, and have not been told to stop."""
    if not (own := find(socket.gethostname())):
        return []
    selector = f"{NAME_LABEL}%3D{own['metadata']['labels'].get(NAME_LABEL)}"
    return [
        pod
        for pod in kube_api.request("GET", "pods?labelSelector=" + selector, timeout=TIMEOUT).json()["items"]
        if pod["metadata"]["name"] != own["metadata"]["name"]
        and not is_stopping(pod)
        and "nodeName" in pod["spec"]
        and pod["status"].get("phase") != "Failed"
    ]


def grace_seconds(pod: Any) -> int | None:
    """How long it waits for its jobs when it stops. The operator's pods and 0.2.0's have no such variable."""
    variables = [variable for container in pod["spec"]["containers"] for variable in container.get("env", [])]
    return next((int(variable["value"]) for variable in variables if variable["name"] == "GRACE_SECONDS"), None)


def outlasts_outage(pod: Any) -> bool:
    """In a pod without the variable, the dispatcher also gives up after 40 seconds without a database."""
    return grace_seconds(pod) is not None


def enable(db: Database, nodes: list[str]) -> None:
    """AWX sets a disabled node's capacity to 0, and would work it out again only at its next report."""
    capacity = "least(cpu_capacity, mem_capacity) + abs(cpu_capacity - mem_capacity) * capacity_adjustment"
    db.run(f"UPDATE main_instance SET enabled = true, capacity = floor({capacity}) WHERE hostname = ANY(%s)", nodes)
