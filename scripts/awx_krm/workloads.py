"""Finds an instance's pods, Jobs and the like."""

from typing import Any

from . import kube_api

APIS = {
    "pods": "api/v1",
    "deployments": "apis/apps/v1",
    "replicasets": "apis/apps/v1",
    "jobs": "apis/batch/v1",
    "cronjobs": "apis/batch/v1",
    "ingresses": "apis/networking.k8s.io/v1",
}


def find(resource: str, instance: str, *components: str) -> list[Any]:
    """Lists those of the components, such as "web", or of all. The newest comes first."""
    path = f"{resource}?labelSelector=app.kubernetes.io/part-of%3D{instance}"
    names = [f"{instance}-{component}" for component in components]
    items = kube_api.request("GET", path, api=APIS[resource]).json()["items"]
    items.sort(key=lambda item: item["metadata"]["creationTimestamp"], reverse=True)
    return [item for item in items if not names or item["metadata"]["labels"].get("app.kubernetes.io/name") in names]


def pods(instance: str, *components: str) -> list[Any]:
    """Leaves out those that have ended."""
    found = find("pods", instance, *components)
    return [pod for pod in found if pod["status"].get("phase") not in ("Succeeded", "Failed")]


def name_of(item: Any) -> str:
    return item["metadata"]["name"]


def outcome(job: Any) -> str | None:
    """Is Complete, Failed, or None for a Job that has not ended."""
    conditions = [c["type"] for c in job.get("status", {}).get("conditions", []) if c["status"] == "True"]
    return next((kind for kind in conditions if kind in ("Complete", "Failed")), None)
