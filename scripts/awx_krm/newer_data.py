"""Keeps an old backup from taking the place of newer data.

A database records its restores. An empty one has no such record, so a finished AWXRestore that
was left in the input would run again: after a new major version, a new Secret, or a lost volume.
"""

import re

from . import job, kube_api, steps, store
from .config import RestoreConfig
from .evidence import read_state
from .steps import Steps
from .store import Manifest

AGAIN = "To restore all the same, give the AWXRestore a new name"


def check_state(config: RestoreConfig) -> None:
    """Call it once the database is known to lack this restore."""
    state, version = read_state(), config["managed_version"]
    old = state.postgres_major_version if version and state.postgres_major_version != version else None
    if config["step"] in state.completed_steps:
        where = "Bring back the volume or the Secret of the database that AWX last ran on"
        raise job.Refusal(
            f"{config['step']} was done before, and AWX has run since, but this database is not the one that it ran "
            f"on. {way_back(old, version) if old and version else where}. {AGAIN}. No data was changed."
        )
    if old and version and not config["force"]:
        raise job.Refusal(
            f"this instance has data, which the backup would take the place of. {way_back(old, version)}, and "
            "remove the AWXRestore. Or set force_drop_db: true to give that data up. No data was changed."
        )


def check_claims(config: RestoreConfig) -> None:
    """Call it if the database is empty. Without the state ConfigMap, only a claim shows where the data was."""
    version, instance = config["managed_version"], config["instance"]["name"]
    if not version or read_state().database_id:
        return
    pattern = re.compile(rf"postgres-(\d+)-{re.escape(instance)}-postgres-\1-0")
    for claim in kube_api.request("GET", "persistentvolumeclaims").json()["items"]:
        if (match := pattern.fullmatch(claim["metadata"]["name"])) and int(match[1]) != version:
            raise job.Refusal(
                f"the claim {match[0]} may hold newer data than the backup. {way_back(int(match[1]), version)}. "
                "To restore all the same, add database_version to the AWX's skip_checks. No data was changed."
            )


def own_backups(config: RestoreConfig, place: store.Store) -> dict[str, Manifest]:
    return store.manifests(place, deployment=config["instance"]["name"], namespace=kube_api.namespace())


def check_later_backups(config: RestoreConfig, own: dict[str, Manifest], name: str, replaces_data: bool) -> None:
    """When the cluster is lost, the instance's own backups still show that this restore is an old one."""
    since = [other for other, manifest in own.items() if config["step"] in manifest.get("steps", [])]
    if since and replaces_data:
        raise job.Refusal(f"{config['step']} was done before, as {since[-1]} records. {AGAIN}. No data was changed.")
    if since and name not in since:
        raise job.Refusal(
            f"{config['step']} was done before, and {since[-1]} was made after it, so {name} is out of date. "
            f"Name the newer one in backup_dir. {AGAIN}. No data was changed."
        )


def earlier_steps(own: dict[str, Manifest], restored: Manifest, is_of_another: bool) -> Steps:
    """Lists what the database must count as done, or a `git revert` would run an old restore over it."""
    found: Steps = dict.fromkeys(read_state().completed_steps)
    if is_of_another:
        # This may be the same Git history in a new place, or another one that uses the same names.
        found |= dict.fromkeys(restored.get("steps", []), "a backup of the AWX that this one is a copy of")
    for manifest in [*own.values(), restored]:
        found = dict.fromkeys(manifest.get("steps", [])) | found | manifest.get("sources", {})
    return steps.without_upgrades(found)


def way_back(old: int, version: int) -> str:
    move = f", or postgres_upgrade_from: {old} to move" if old < version else ""
    return f"The data is in PostgreSQL {old}: set postgres_major_version: {old} to stay{move}"
