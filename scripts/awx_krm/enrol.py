"""Obtains a cluster registration secret (CRS) and stores it, unless the cluster has no need of one."""

import hashlib
import json
import os
import re
import ssl
from base64 import b64decode, b64encode
from datetime import UTC, datetime
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

from .central import NotYet, Refused, call, config, fail, find_cluster, keep_trying, send

ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
SECRET = "cluster-registration-secret"
ID_ANNOTATION = "crs.platform.stackrox.io/id"
CRS_API = "/v1/cluster-init/crs"


def crs_name() -> str:
    """Central allows few characters here. The hash keeps clusters apart whose names differ only in others."""
    cluster = config()["cluster"]
    return f"awx-krm-{re.sub(r'[^A-Za-z0-9._-]', '-', cluster)}-{hashlib.sha256(cluster.encode()).hexdigest()[:8]}"


def secrets_api(method: str, path: str = "", body: object = None, *, tolerate: HTTPStatus) -> Any:
    """Returns None for the tolerated status."""
    host, port = os.environ["KUBERNETES_SERVICE_HOST"], os.environ["KUBERNETES_SERVICE_PORT"]
    server = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    url = f"https://{server}/api/v1/namespaces/{(ACCOUNT / 'namespace').read_text()}/secrets{path}"
    opener = build_opener(ProxyHandler({}), HTTPSHandler(context=ssl.create_default_context(cafile=ACCOUNT / "ca.crt")))
    try:
        return send(opener, ACCOUNT / "token", method, url, body)
    except Refused as error:
        if error.status == tolerate:
            return None
        raise NotYet(str(error)) from error  # the RoleBinding may be applied after the Job


def issued() -> list[dict[str, Any]]:
    return call("GET", CRS_API).get("items") or []


def revoke(ids: list[str]) -> None:
    # Failures come inside a successful reply.
    if errors := call("PATCH", CRS_API + "/revoke", {"ids": ids}).get("crsRevocationErrors"):
        raise NotYet(f"Central could not revoke {crs_name()}: {errors[0]['error']}")


def issue() -> dict[str, Any]:
    try:
        return call("POST", CRS_API, {"name": crs_name()})
    except Refused as error:
        if error.status != HTTPStatus.CONFLICT:
            raise
    # Central shows a CRS only once, so one that an earlier try did not store is of no use.
    lost = [crs["id"] for crs in issued() if crs["name"] == crs_name()]
    if not lost:
        raise NotYet(f"the name {crs_name()} is taken, but not by a registration secret; revoke that init bundle")
    if secrets_api("GET", "/" + SECRET, tolerate=HTTPStatus.NOT_FOUND):
        raise NotYet(f"another pod has stored {SECRET}")
    revoke(lost)
    raise NotYet(f"revoked {crs_name()}, which an earlier try left")


def as_secret(reply: dict[str, Any]) -> dict[str, Any]:
    # The reply holds a Secret as YAML, which the standard library cannot read. It has one key.
    match = re.search(r"^\s+crs: (\S+)$", b64decode(reply["crs"]).decode(), re.MULTILINE)
    if not match:
        fail("Central's reply holds no registration secret")
    authority = json.loads(b64decode(b64decode(match[1])))["CAs"][0]
    return {
        "metadata": {"name": SECRET, "annotations": {ID_ANNOTATION: reply["meta"]["id"]}},
        # Flux passes ca.pem to the chart.
        "data": {"crs": match[1], "ca.pem": b64encode(authority.encode()).decode()},
    }


def check_usable(secret: dict[str, Any]) -> None:
    crs_id = secret["metadata"].get("annotations", {}).get(ID_ANNOTATION)
    if crs_id is None:
        return
    expiry = next((crs["expiresAt"] for crs in issued() if crs["id"] == crs_id), None)
    if expiry is None or datetime.fromisoformat(expiry) < datetime.now(UTC):
        fail(f"{SECRET} expired or was revoked before the sensor reported; delete that Secret, and then this Job")


def enrol() -> str:
    cluster = find_cluster() or {}
    # The status is null until a sensor has connected.
    if version := (cluster.get("status") or {}).get("sensorVersion"):
        return f"the sensor {version} of {cluster['name']} has already reported; nothing to do"
    if secret := secrets_api("GET", "/" + SECRET, tolerate=HTTPStatus.NOT_FOUND):
        check_usable(secret)
        return f"{SECRET} is already stored; nothing to do"
    reply = issue()
    if not secrets_api("POST", body=as_secret(reply), tolerate=HTTPStatus.CONFLICT):
        revoke([reply["meta"]["id"]])
        raise NotYet(f"another pod has stored {SECRET}")
    return f"stored {SECRET}, which is valid until {reply['meta']['expiresAt']}"


def main() -> None:
    keep_trying(enrol)
