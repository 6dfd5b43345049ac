"""What a renderer cannot see. A false alarm is an outage, so each check objects only on proof."""

import json
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

from . import evidence
from .evidence import (
    REFUSED,
    Code,
    Database,
    Obstacle,
    fork_of,
    image_migrations,
    mounted,
    read_state,
    read_steps,
    tell,
)


@dataclass(frozen=True)
class Instance:
    """What was rendered, from gate.json, and the database that it points at."""

    db: Database
    instance: str
    host_key: str
    managed_version: int | None
    skip_checks: list[str]

    def pending_steps(self) -> set[str]:
        return set(read_steps()) - self.db.completed_steps()

    def awaits_new_step(self) -> bool:
        """Only a step that is new explains anything: an old one may stay in the input for years."""
        return bool(self.pending_steps() - read_state().completed_steps)

    def secret_host(self) -> str:
        return mounted("database/" + self.host_key)

    def version_of_secret_host(self) -> int | None:
        """None unless the host is this instance's managed database. The name of version 12 has no number."""
        match = re.match(re.escape(self.instance) + r"-postgres(?:-(\d+))?(?:\.|$)", self.secret_host())
        return int(match[1] or 12) if match else None

    def resource(self, kind: str, name: str, fields: str) -> str:
        """Writes a resource of this instance for the user to copy. It is one line, so that any tool can show it."""
        head = f"apiVersion: awx.ansible.com/v1beta1, kind: {kind}, metadata: {{name: {name}}}"
        return f"{{{head}, spec: {{deployment_name: {self.instance}, {fields}}}}}"

    def start_over(self) -> str:
        return f"delete ConfigMap {self.instance}-state and the migration Job, and apply again."


def renamed(it: Instance) -> str | None:
    component, pod, account = (os.environ[name] for name in ("COMPONENT", "POD_NAME", "SERVICE_ACCOUNT"))
    workload = f"{it.instance}-{component}"
    # A suffix looks like the random end of a pod's name, unless the account has it too.
    suffix = account.removeprefix(workload if component == "migration" else it.instance)
    has_suffix = suffix not in ("", account) and suffix + "-" in pod.removeprefix(workload)
    if pod.startswith(workload) and not has_suffix:
        return None
    return (
        f"this pod was rendered as {workload} but is named {pod}, so the names in its settings are wrong. "
        "Put namePrefix and nameSuffix in the kustomization that has the Renderer, or in one that it includes."
    )


def database_type(it: Instance) -> str | None:
    kind, host = mounted("database/type"), it.secret_host()
    if not it.managed_version and kind == "managed":
        return (
            "the database Secret has type managed, but no PostgreSQL was rendered. "
            "Set postgres_managed: true, or give the Secret `type: unmanaged`."
        )
    if it.managed_version and kind != "managed" and (kind or (host and not it.version_of_secret_host())):
        return (
            f'PostgreSQL was rendered, but the database Secret describes an external server at "{host}". '
            "Set postgres_managed: false, or give the Secret `type: managed`."
        )
    return None


def database_version(it: Instance) -> str | None:
    version = it.managed_version
    if not version or it.awaits_new_step():
        return None
    state, steps = read_state(), it.db.completed_steps()
    for step in steps:
        if step.startswith(f"upgrade/{version}-to-"):
            new = step.rpartition("-")[2]
            return (
                f"the data has moved on to PostgreSQL {new}, so what is in {version} is stale. "
                f"Set postgres_major_version: {new}. To give up what was written since, "
                f"delete the row {step} from awx_krm.completed_steps, and ConfigMap {it.instance}-state."
            )
    new_steps = steps - state.completed_steps
    last_run = state.postgres_major_version or version
    if last_run > version and new_steps.isdisjoint(read_steps()):
        return (
            f"this instance last ran on PostgreSQL {last_run}, so the data in {version} is stale. "
            f"Set postgres_major_version: {last_run}. To give up what was written since, {it.start_over()}"
        )
    # No Job updates the Secret, so its host may be any number of moves behind. Only the state is current.
    behind = None if it.pending_steps() else it.version_of_secret_host()
    for old, moves_since in ((last_run, new_steps), (behind, steps)):
        if old and old != version and not moves_since:
            move = f", or postgres_upgrade_from: {old} to move" if old < version else ""
            return (
                f"the data is in PostgreSQL {old}, and nothing has moved it to {version}. "
                f"Set postgres_major_version: {old} to stay{move}."
            )
    return None


def database_identity(it: Instance) -> str | None:
    if it.awaits_new_step():
        return None
    state, found = read_state(), it.db.identity()
    if state.database_id in ("", found):
        return None
    if found and it.db.was_replaced_since(state):
        return None
    return (
        f"this instance has run before, but its database is {'another one' if found else 'empty'}. "
        f"Bring back the volume or the Secret, or add a new AWXRestore. To go on with this database, {it.start_over()}"
    )


def secret_key(it: Instance) -> str | None:
    from awx.main.utils.encryption import decrypt_value, get_encryption_key  # needs AWX's settings
    from cryptography.fernet import InvalidToken

    unreadable = 0
    for field, pk, value in it.db.stored_secrets():
        try:
            decrypt_value(get_encryption_key(field, pk), value)
            return None
        except InvalidToken:
            unreadable += 1
        except ValueError:
            pass  # a damaged value says nothing about the key
    if not unreadable:
        return None
    copy = mounted("state/secret_key_copy")
    where = f"Secret {copy} has a copy, and " if copy else "A pod that still runs has it in /etc/tower/SECRET_KEY, and "
    return (
        f"the database was encrypted under another secret key: none of {unreadable} stored secrets can be read. "
        f"Put the original key back in its Secret. {where}a backup has it in secrets.yml. "
        f"To change to this key instead, set previous_secret_key_secret: {copy or '<a Secret with the original>'}."
    )


def awaited_rotation(it: Instance) -> Obstacle | None:
    """A key that does not open the data is no fault while the input asks for a rotation. Only web and task are told."""
    file = evidence.RENDERED / "key-rotation"
    if not (file.exists() and file.read_text() and secret_key(it)):
        return None
    copy = mounted("state/secret_key_copy")
    return Obstacle(
        "the migration Job to encrypt the stored secrets with this pod's key. If that Job has ended, "
        "the key was changed without it: put back the one in use" + (f", which Secret {copy} has." if copy else "."),
        Code.MIGRATION_PENDING,
    )


def awx_fork(it: Instance) -> str | None:
    image, database = fork_of(image_migrations("main")), fork_of(it.db.migrations("main"))
    if (image, database) == ("Ascender", "AWX"):
        return (
            "this image is Ascender, but the database is AWX's, and their migrations differ. "
            "Go back to AWX's image, or make a backup and convert the database. The role awx_migrate_ascender in "
            "ctrliq/ascender-install does that for AWX 24.6.1, with no way back. It costs custom roles, the rights "
            "that were given through the new role API, and all credentials for Insights, Satellite, Red Hat "
            "Virtualization and Ansible Automation Platform. awx-krm's docs/guides/move-to-ascender.md has the steps."
        )
    if (image, database) == ("AWX", "Ascender"):
        return (
            "this image is AWX, but the database is Ascender's, and their migrations differ. "
            "Go back to Ascender's image. Nothing converts its database, so to return to AWX, "
            "restore a backup that AWX made."
        )
    return None


def is_ahead(app: str, migration: str) -> bool:
    """Every database lists old migrations that have no file, so only a higher number is proof."""
    return max((name[:4] for name in image_migrations(app)), default="9999") < migration[:4] <= "9999"


def migration_ahead(db: Database, schema: str = "") -> str | None:
    """Names one that is newer than the image. A library's app is no proof: some have numbered theirs anew."""
    for app in ("main", "conf"):
        if ahead := [name for name in db.migrations(app, schema) if is_ahead(app, name)]:
            return f"{app}.{max(ahead)}"
    return None


def restore_that_leads_back(it: Instance) -> str:
    backup = read_state().way_back
    if not backup or backup["database_id"] != it.db.identity() or is_ahead("main", backup["last_migration"]):
        return "restore a backup from before the upgrade."
    made = backup["folder"].partition("backup-")[2]
    place = f"s3: {json.dumps(backup['s3'])}" if "s3" in backup else f"backup_pvc: {backup['claim']}"
    source = f"{place}, backup_dir: {backup['folder']}"
    restore = it.resource("AWXRestore", "back-to-" + made, source + ", force_drop_db: true")
    return f"give up what was written since the backup of {made} UTC, by adding this beside the AWX: {restore}"


def awx_version(it: Instance) -> str | None:
    if not (ahead := migration_ahead(it.db)):
        return None
    return (
        f"the database was migrated by a newer AWX: it has {ahead}, which this image lacks. "
        f"Go back to the newer image, or {restore_that_leads_back(it)}"
    )


def refuse(objection: str) -> NoReturn:
    tell(Code.REFUSED, "Refusing to start: " + objection)
    sys.exit(REFUSED)


def first_objection(it: Instance, *checks: Callable[[Instance], str | None]) -> str | None:
    """A check's name is its entry in skip_checks."""
    for check in checks:
        if check.__name__ not in it.skip_checks and (objection := check(it)):
            return f"{objection} (If this is wrong, add {check.__name__} to skip_checks.)"
    return None


def enforce(it: Instance, *checks: Callable[[Instance], str | None]) -> None:
    if objection := first_objection(it, *checks):
        refuse(objection)
