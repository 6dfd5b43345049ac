"""Reads the Secrets that an instance uses, in the form of a backup's secrets.yml."""

import base64
from typing import Any

import requests

from . import database, job, kube_api, secret_key, workloads
from .config import Description

DATABASE = "postgresConfigurationSecret"
ESSENTIAL = (secret_key.ENTRY, DATABASE)

Saved = dict[str, dict[str, Any]]


def users_of_secrets(instance: str) -> list[Any]:
    """Lists the instance's objects that name Secrets, the most current first."""
    found = []
    for kind, suffixes in (("deployments", ("-web", "-task")), ("jobs", ("-migration",)), ("ingresses", ("-ingress",))):
        names = tuple(instance + suffix for suffix in suffixes)
        found += [item for item in workloads.find(kind, instance) if workloads.name_of(item).startswith(names)]
    return found


def read(instance: Description) -> tuple[Saved, dict[str, str]]:
    """Returns the Secrets that exist, and the names of those that do not, each by its key."""
    users, saved, missing = users_of_secrets(instance["name"]), {}, {}
    for use in instance["secrets"]:
        name = job.current_name(use["name"], users)
        try:
            secret = kube_api.request("GET", "secrets/" + name).json()
        except requests.HTTPError as error:
            # Forbidden is a Secret that kustomize hashed and no workload names.
            if error.response is None or error.response.status_code not in (403, 404):
                raise
            missing[use["key"]] = name
        else:
            saved[use["key"]] = {"name": name, "type": secret["type"], "data": secret.get("data", {})}
    missing.pop(secret_key.PREVIOUS_ENTRY, None)
    if (previous := saved.pop(secret_key.PREVIOUS_ENTRY, None)) and missing.keys().isdisjoint(ESSENTIAL):
        choose_key(instance, saved, previous)
    return saved, missing


def choose_key(instance: Description, saved: Saved, previous: dict[str, Any]) -> None:
    """Until a rotation is done, the data is under the previous key. A rotation waits for the backups that run."""
    with database.connect(connection(instance, saved)) as db:
        if secret_key.opens(secret_key.in_secret(previous), db.stored_secrets()):
            saved[secret_key.ENTRY]["data"] = previous["data"]


def values(saved: Saved, key: str) -> job.Values:
    return {name: base64.b64decode(value) for name, value in saved.get(key, {}).get("data", {}).items()}


def connection(instance: Description, saved: Saved) -> database.Parameters:
    keys = (DATABASE, "postgres_client_cert_secret", "bundle_cacert_secret")
    secret, client, bundle = (values(saved, key) for key in keys)
    found = database.parameters(instance["database"], secret, client, bundle)
    return {**found, "application_name": "awx-krm-backup"}


def add_operator_keys(instance: Description, saved: Saved) -> None:
    """The operator's restore needs these keys in the database's Secret, which ours may lack."""
    found = connection(instance, saved)
    usual = {
        "host": found["host"],
        "port": found["port"],
        "database": found["dbname"],
        "username": found["user"],
        "password": found["password"],
        "type": "managed" if instance["database"]["managed"] else "unmanaged",
    }
    for key, value in usual.items():
        saved[DATABASE]["data"].setdefault(key, base64.b64encode(value.encode()).decode())
