"""The state ConfigMap as the API server has it. A mounted copy, which evidence.py reads, may be a minute old."""

from . import kube_api


def read(instance: str) -> dict[str, str]:
    response = kube_api.request("GET", f"configmaps/{instance}-state", expect=404)
    return response.json().get("data", {}) if response.ok else {}


def write(instance: str, **data: str | None) -> None:
    """Leaves the other keys as they are. None removes a key."""
    path, metadata = f"configmaps/{instance}-state", {"labels": {"app.kubernetes.io/part-of": instance}}
    patch = {"metadata": metadata, "data": data}
    if not kube_api.request("PATCH", path, patch, expect=404).ok:
        kube_api.create("configmaps", {"metadata": {"name": instance + "-state"}, "data": {}})
        kube_api.request("PATCH", path, patch)
