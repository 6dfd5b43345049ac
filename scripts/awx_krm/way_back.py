"""Sees that a backup exists before the schema of a database in use changes, since no migration can be undone."""

import json
import os
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from . import checks, evidence, gate, kube_api, state, workloads
from .checks import Instance
from .evidence import BackupRecord, Code, Database, Obstacle

if TYPE_CHECKING:
    from .config import BackupSource

# A backup from another kustomization counts for a day and the time that a schedule may be late.
RECENT = timedelta(hours=26)
# One of the input's counts if it began after this Job was applied, and not long ago.
JUST_MADE = timedelta(minutes=10)
SKIP = "If the database is backed up by other means, add backup_before_upgrade to skip_checks."


def has_been_used(it: Instance) -> bool:
    """The admin is made after the first migration. What a restore or a copy has brought is still at its source."""
    db = it.db
    if not db.has_column("auth_user", "id") or not db.run("SELECT 1 FROM auth_user WHERE is_superuser LIMIT 1"):
        return False
    if not db.was_replaced_since(evidence.read_state()):
        return True
    ran_since = "SELECT 1 FROM main_instance WHERE last_seen > (SELECT max(completed) FROM awx_krm.completed_steps)"
    return db.has_column("main_instance", "last_seen") and bool(db.run(ran_since))


def applied_so_far(it: Instance) -> list[tuple[str, str]]:
    """The app and name of each migration that an unfinished upgrade has applied, in all its tries."""
    begun = json.loads(state.read(it.instance).get("migrating_from", "null"))
    if not begun or not it.db.identity() or begun["database_id"] != it.db.identity():
        return []
    return it.db.run("SELECT app, name FROM django_migrations ORDER BY id OFFSET %s", begun["migrations"])


def was_interrupted(it: Instance) -> bool:
    return bool(applied_so_far(it))


def is_needed(it: Instance) -> bool:
    return "backup_before_upgrade" not in it.skip_checks and has_been_used(it) and not was_interrupted(it)


def schema_of(db: Database) -> dict[str, Any]:
    return {"database_id": db.identity(), "migrations": db.migration_count()}


def last_backup(it: Instance, since: datetime) -> BackupRecord | None:
    record = json.loads(state.read(it.instance).get("last_backup", "{}"))
    fits = schema_of(it.db).items() <= record.items() and datetime.fromisoformat(record["time"]) >= since
    return record if fits else None


def job_spec(it: Instance, backup: "BackupSource") -> Any:
    """Comes from the cluster, so that it has what patches and overlays have added."""
    for item in workloads.find("cronjobs" if backup["scheduled"] else "jobs", it.instance, "backup"):
        spec = item["spec"].get("jobTemplate", item)["spec"]
        volumes = spec["template"]["spec"]["volumes"]
        if any(volume.get("configMap", {}).get("name") == backup["config_map"] for volume in volumes):
            return spec
    return None


def unfinished_backup(it: Instance, backups: list["BackupSource"]) -> Obstacle | None:
    """A backup that came with the upgrade's own commit is meant to have the old schema."""
    for backup in backups:
        if not job_spec(it, backup):
            absent = f"{backup['config_map']} to be applied, for the backup before the upgrade"
            return Obstacle(absent + ". Apply or sync the manifests again, all of them.", Code.BLOCKED)
    running = [job for job in workloads.find("jobs", it.instance, "backup") if not workloads.outcome(job)]
    return Obstacle(f"the backup before the upgrade: Job {workloads.name_of(running[0])}") if running else None


def start(it: Instance, backup: "BackupSource") -> str:
    """Returns the name of the new Job, which is pruned along with this one."""
    spec = job_spec(it, backup)
    spec.pop("selector", None)
    pod = spec["template"]
    labels = pod["metadata"]["labels"]
    for key in ("controller-uid", "job-name"):
        labels.pop(key, None)
        labels.pop("batch.kubernetes.io/" + key, None)
    for container in pod["spec"]["initContainers"] + pod["spec"]["containers"]:
        others = [variable for variable in container.get("env", []) if variable["name"] != "BEFORE_UPGRADE"]
        container["env"] = [*others, {"name": "BEFORE_UPGRADE", "value": "true"}]
    owner = {"apiVersion": "batch/v1", "kind": "Job", "name": os.environ["JOB_NAME"], "uid": os.environ["JOB_UID"]}
    metadata = {
        "generateName": backup["config_map"][:40].rstrip("-.") + "-before-upgrade-",
        # A GitOps tool would prune a Job with the label by which it knows its own.
        "labels": {key: value for key, value in labels.items() if key != "app.kubernetes.io/instance"},
        "ownerReferences": [owner],
    }
    created = kube_api.request("POST", "jobs", {"metadata": metadata, "spec": spec}, api=workloads.APIS["jobs"])
    return workloads.name_of(created.json())


def applied_at(it: Instance) -> datetime:
    (own,) = (job for job in workloads.find("jobs", it.instance) if workloads.name_of(job) == os.environ["JOB_NAME"])
    return datetime.fromisoformat(own["metadata"]["creationTimestamp"])


def make(it: Instance, backups: list["BackupSource"]) -> BackupRecord:
    since = max(applied_at(it), datetime.now(UTC) - JUST_MADE)
    gate.wait(lambda: unfinished_backup(it, backups))
    if record := last_backup(it, since):
        return record
    job = start(it, backups[0])
    print(f"AWX's schema is about to change, so Job {job} makes a backup first.")
    gate.wait(lambda: unfinished_backup(it, backups))
    return last_backup(it, since) or checks.refuse(
        f"the backup before the upgrade has failed, so the schema stays as it is. The log of Job {job} says why. "
        f"Fix that, delete the migration Job, and apply again. {SKIP}"
    )


def secure(it: Instance) -> BackupRecord:
    """Call it without the migration lock, which a backup waits for."""
    backups: list[BackupSource] = evidence.read_config("backups.json")
    if backups:
        return make(it, backups)
    nightly = it.resource("AWXBackup", "nightly", "schedule: '15 2 * * *', keep: 7")
    return last_backup(it, datetime.now(UTC) - RECENT) or checks.refuse(
        "this image would change the database's schema, and there is no backup from the last day to go back to. "
        f"Add this beside the AWX, and one is made first: {nightly} {SKIP}"
    )


def begin_migration(it: Instance, backup: BackupRecord | None) -> None:
    """An older way back goes even if there is no new one: it would be named for a version that it is not of."""
    if not was_interrupted(it):
        state.write(it.instance, migrating_from=json.dumps(schema_of(it.db)), way_back=backup and json.dumps(backup))
