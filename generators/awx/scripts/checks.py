"""What a renderer cannot see. A false alarm is an outage, so each check objects only on proof."""

import os
import sys
from collections.abc import Callable

import evidence
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from evidence import CONFIG, INSTANCE, MANAGED_VERSION, mounted

REFUSED = 3  # as in refusal.py, which only the migration Job has
START_OVER = f"delete ConfigMap {INSTANCE}-state and the migration Job, and apply again."


def renamed() -> str | None:
    component, pod, account = (os.environ[name] for name in ("COMPONENT", "POD_NAME", "SERVICE_ACCOUNT"))
    workload = f"{INSTANCE}-{component}"
    # A suffix looks like the random end of a pod's name, unless the account has it too.
    suffix = account.removeprefix(workload if component == "migration" else INSTANCE)
    has_suffix = suffix not in ("", account) and suffix + "-" in pod.removeprefix(workload)
    if pod.startswith(workload) and not has_suffix:
        return None
    return (
        f"this pod was rendered as {workload} but is named {pod}, so the names in its settings are wrong. "
        "Put namePrefix and nameSuffix in the kustomization that has the Renderer, or in one that it includes."
    )


def database_type() -> str | None:
    kind, host = mounted("database/type"), evidence.secret_host()
    if not MANAGED_VERSION and kind == "managed":
        return (
            "the database Secret has type managed, but no PostgreSQL was rendered. "
            "Set postgres_managed: true, or give the Secret `type: unmanaged`."
        )
    if MANAGED_VERSION and kind != "managed" and (kind or (host and not evidence.version_of_secret_host())):
        return (
            f"PostgreSQL was rendered, but the database Secret describes an external one at {host}. "
            "Set postgres_managed: false, or give the Secret `type: managed`."
        )
    return None


def database_version() -> str | None:
    if not MANAGED_VERSION or evidence.pending_steps():
        return None
    steps = evidence.completed_steps()
    for step in steps:
        if step.startswith(f"upgrade/{MANAGED_VERSION}-to-"):
            new = step.rpartition("-")[2]
            return (
                f"the data has moved on to PostgreSQL {new}, so what is in {MANAGED_VERSION} is stale. "
                f"Set postgres_major_version: {new}. To give up what was written since, "
                f"delete the row {step} from awx_krm.completed_steps, and ConfigMap {INSTANCE}-state."
            )
    new_steps = steps - evidence.recorded_steps()
    last_run = int(mounted("state/postgres_major_version") or MANAGED_VERSION)
    if last_run > MANAGED_VERSION and new_steps.isdisjoint(CONFIG["steps"]):
        return (
            f"this instance last ran on PostgreSQL {last_run}, so the data in {MANAGED_VERSION} is stale. "
            f"Set postgres_major_version: {last_run}. To give up what was written since, {START_OVER}"
        )
    # No Job updates the Secret, so its host may be any number of moves behind.
    for old, moves_since in ((last_run, new_steps), (evidence.version_of_secret_host(), steps)):
        if old and old != MANAGED_VERSION and not moves_since:
            move = f", or postgres_upgrade_from: {old} to move" if old < MANAGED_VERSION else ""
            return (
                f"the data is in PostgreSQL {old}, and nothing has moved it to {MANAGED_VERSION}. "
                f"Set postgres_major_version: {old} to stay{move}."
            )
    return None


def database_identity() -> str | None:
    # Only a step that is new explains anything: an old one may stay in the input for years.
    recorded = evidence.recorded_steps()
    if evidence.pending_steps() - recorded:
        return None
    known, found = mounted("state/database_id"), evidence.database_id()
    if not known or known == found:
        return None
    if found and any(not step.startswith("upgrade/") for step in evidence.completed_steps() - recorded):
        return None
    return (
        f"this instance has run before, but its database is {'another one' if found else 'empty'}. "
        f"Bring back the volume or the Secret, or add a new AWXRestore. To go on with this database, {START_OVER}"
    )


def secret_key() -> str | None:
    from awx.main.utils.encryption import decrypt_value, get_encryption_key  # needs Django set up
    from cryptography.fernet import InvalidToken

    unreadable = 0
    for field, pk, value in evidence.encrypted_values():
        try:
            decrypt_value(get_encryption_key(field, pk), value)
            return None
        except InvalidToken:
            unreadable += 1
        except ValueError:
            pass  # a damaged value says nothing about the key
    if not unreadable:
        return None
    return (
        f"the database was encrypted under another secret key: none of {unreadable} stored secrets can be read. "
        "Put the original key back in its Secret; a backup has it in secrets.yml."
    )


def awx_version() -> str | None:
    # Every database lists old migrations that have no file, so only a higher number is proof.
    # It is none in a library's app: some have numbered theirs anew.
    loader = MigrationLoader(connection)
    for app in ("main", "conf"):
        newest = max((name[:4] for owner, name in loader.disk_migrations if owner == app), default="9999")
        ahead = [name for owner, name in loader.applied_migrations if owner == app and newest < name[:4] <= "9999"]
        if ahead:
            return (
                f"the database was migrated by a newer AWX: it has {app}.{max(ahead)}, which this image lacks. "
                "Go back to the newer image, or restore a backup from before the upgrade."
            )
    return None


def enforce(*checks: Callable[[], str | None]) -> None:
    """Ends the pod at the first objection. A check's name is its entry in skip_checks."""
    for check in checks:
        if check.__name__ not in CONFIG["skip_checks"] and (objection := check()):
            override = f"If this is wrong, add {check.__name__} to skip_checks."
            print(f"Refusing to start: {objection} ({override})", file=sys.stderr)
            sys.exit(REFUSED)
