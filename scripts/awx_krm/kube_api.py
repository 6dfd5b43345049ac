"""Requests to the API server, by default within the pod's own namespace."""

import os
from pathlib import Path
from typing import Any

import requests

ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


def namespace() -> str:
    return (ACCOUNT / "namespace").read_text()


def request(
    method: str,
    path: str,
    body: dict[str, Any] | None = None,
    expect: int | tuple[int, ...] = (),
    api: str = "api/v1",
    within: str = "",
    timeout: int = 60,
) -> requests.Response:
    """Raises on any failure but the statuses to expect."""
    host, port = os.environ["KUBERNETES_SERVICE_HOST"], os.environ["KUBERNETES_SERVICE_PORT"]
    server = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    session = requests.Session()
    session.trust_env = False  # a proxy for the outside world cannot reach the API server
    response = session.request(
        method,
        f"https://{server}/{api}/namespaces/{within or namespace()}/{path}",
        json=body,
        headers={
            "Authorization": "Bearer " + (ACCOUNT / "token").read_text(),
            "Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json",
        },
        verify=str(ACCOUNT / "ca.crt"),
        timeout=timeout,
    )
    if response.status_code not in (expect if isinstance(expect, tuple) else (expect,)):
        response.raise_for_status()
    return response


def create(resource: str, body: dict[str, Any]) -> bool:
    """Says whether the object was made. One that exists is left as it is."""
    return request("POST", resource, body, expect=409).status_code != 409
