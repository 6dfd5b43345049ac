"""Whether AWX has stopped. Its pods count as well as its connections, since one may connect again."""

from typing import Any

from . import database, kube_api

CONNECTIONS = """
    SELECT application_name FROM pg_stat_activity
    WHERE datname = current_database() AND application_name LIKE 'awx-%'
        AND application_name NOT IN ('awx-krm-gate', 'awx-krm-load')
    ORDER BY 1
"""


def pods(instance: str) -> list[Any]:
    """Lists the instance's pods that have not ended."""
    found = kube_api.request("GET", f"pods?labelSelector=app.kubernetes.io/part-of%3D{instance}").json()["items"]
    return [pod for pod in found if pod["status"].get("phase") not in ("Succeeded", "Failed")]


def running_pod(instance: str, step: str) -> str | None:
    for pod in pods(instance):
        metadata = pod["metadata"]
        is_awx = metadata["labels"].get("app.kubernetes.io/name") in (instance + "-web", instance + "-task")
        awaited = metadata.get("annotations", {}).get("awx-krm.dev/awaits", "").split(",")
        if is_awx and step not in awaited:
            return f"AWX to stop: pod {metadata['name']} is still there"
    return None


def open_connection(parameters: database.Parameters) -> str | None:
    with database.connect(parameters) as db:
        names = db.column(CONNECTIONS)
    return f"AWX to stop: {names[0]} is still connected to {parameters['host']}" if names else None
