"""Writes a backup under a temporary name, gives it its real one when it is whole, and removes old ones."""

import contextlib
import json
import os
import shutil
import socket
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import yaml

from . import (
    database,
    evidence,
    job,
    kube_api,
    partitions,
    room,
    save_secrets,
    secret_key,
    state,
    steps,
    store,
    verification,
    workloads,
)
from .config import S3, BackupConfig, Description
from .evidence import HALF_LOADED, BackupRecord, Code, Database, Obstacle, StoredSecret, tell
from .retention import Retention
from .save_secrets import Saved

if TYPE_CHECKING:
    from .bucket import Bucket

# A schedule cannot go on, and a restore may not get the claim, while this pod waits.
PATIENCE = 30 * 60
LOCK_TIMEOUT = "10min"
SPEC_FIELDS = {
    "secretKeySecret": "secret_key_secret",
    "adminPasswordSecret": "admin_password_secret",
    "broadcastWebsocketSecret": "broadcast_websocket_secret",
    "postgresConfigurationSecret": "postgres_configuration_secret",
}


def open_bucket(s3: S3, saved: Saved) -> "Bucket":
    from .bucket import Bucket  # only there with s3

    return Bucket(s3, save_secrets.values(saved, "bundle_cacert_secret"))


@contextlib.contextmanager
def connect(instance: Description, saved: Saved) -> Iterator[Database]:
    with database.connect(save_secrets.connection(instance, saved)) as db:
        db.run("SELECT set_config('lock_timeout', %s, false)", LOCK_TIMEOUT)
        yield db


def awaited_step(instance: Description, db: Database) -> str | None:
    """A restore that has failed may stay in the input for days, while AWX runs on."""
    pending = [step for step in instance["steps"] if step not in db.completed_steps()]
    if pending and pending[0].startswith("restore/") and db.identity():
        newest = workloads.find("jobs", instance["name"], "restore")[:1]
        if list(map(workloads.outcome, newest)) == ["Failed"]:
            return None
    return pending[0] if pending else None


def tell_made_before(folder: str, place: str = "") -> None:
    """The Job completes, but the last backup is no newer for that."""
    text = f"This backup was made before, as {place}{folder}. For another, give the AWXBackup a new name."
    tell(Code.MADE_BEFORE, text, at=folder.removeprefix(store.PREFIX))


class Backup:
    def __init__(self, config: BackupConfig) -> None:
        # With s3_only that volume is the pod's own, and empty.
        self.config, self.claim = config, store.Volume()
        # The migration Job runs a single backup once more. Its own name goes on meaning the first.
        self.is_extra = "BEFORE_UPGRADE" in os.environ and not config["scheduled"]
        self.origin = {
            "backup": config["name"] + ("-before-upgrade" if self.is_extra else ""),
            "deployment": config["deployment"],
            "namespace": kube_api.namespace(),
            "scheduled": config["scheduled"],
        }
        # No resource's name has an underscore, so no backup clears away another's.
        self.unfinished = f".unfinished_{config['name']}_"
        self.folder = store.CLAIM / (self.unfinished + socket.gethostname())

    def described_instance(self) -> Description:
        return self.config.get("instance") or json.loads(evidence.mounted("instance/instance.json") or "null")

    def not_ready(self) -> Obstacle | None:
        instance = self.described_instance()
        if not instance:
            return Obstacle(
                f"ConfigMap {self.config['deployment']}-scripts: no AWX of that name that awx-krm rendered is here. "
                "Correct spec.deployment_name of the AWXBackup.",
                Code.BLOCKED,
            )
        saved, missing = save_secrets.read(instance)
        if absent := [missing[key] for key in save_secrets.ESSENTIAL if key in missing]:
            return Obstacle("Secret " + " and ".join(absent), Code.MISSING_SECRET)
        with connect(instance, saved) as db:
            if step := awaited_step(instance, db):
                return Obstacle(f"{step} to finish", Code.STEP_PENDING)
            if db.is_half_loaded():
                return HALF_LOADED
            if not db.value(f"SELECT pg_try_advisory_lock_shared({evidence.MIGRATION_LOCK})") or not db.identity():
                return Obstacle("AWX's migration to finish")
        return None

    def read_instance(self) -> tuple[Description, Saved]:
        job.wait(self.not_ready, PATIENCE)
        instance = self.described_instance()
        saved, missing = save_secrets.read(instance)
        for name in missing.values():
            print(f"Secret {name} was not found, so it is not in the backup.")
        return instance, saved

    def made_before(self, place: store.Store) -> str | None:
        """Names the folder of a backup without a schedule. One that has a fault is made again."""
        found = {} if self.config["scheduled"] or self.is_extra else store.manifests(place, **self.origin)
        return max((name for name, manifest in found.items() if not store.fault(manifest)), default=None)

    def prepare(self) -> job.Plan | None:
        s3, earlier = self.config["s3"], self.made_before(self.claim)
        if earlier and not s3:
            tell_made_before(earlier)
            return None
        instance, saved = self.read_instance()
        if s3 and not self.config["scheduled"]:
            bucket = open_bucket(s3, saved)
            if copy := self.made_before(bucket):
                tell_made_before(copy, str(bucket))
                return None
            if earlier:
                bucket.upload(store.CLAIM / earlier)
                print(f"Copied {earlier} to {bucket}")
                tell_made_before(earlier)
                return None
        if s3 and not self.config["claim"]:
            open_bucket(s3, saved).names()  # a store that cannot be reached fails the Job before the dump
        return self.begin(instance, saved)

    def begin(self, instance: Description, saved: Saved) -> job.Plan:
        config = self.config
        if config["skip_data"] and instance["database"]["managed"]:
            raise job.Refusal("postgres_skip_data is for an external database, and this one is managed. Remove it.")
        room.clear_leftovers(config["deployment"], self.unfinished)

        with connect(instance, saved) as db:
            sample_query = db.sample_query()
            stored = evidence.stored_secrets(db.value(sample_query))
            record = {
                "time": time.strftime("%FT%TZ", time.gmtime()),
                "migrations": db.migration_count(),
                "last_migration": max(db.migrations("main"), default=""),
            }
            manifest = {
                "format": 1,
                **self.origin,
                "database_id": db.identity(),
                "schema": db.schema(),
                "steps": sorted(db.completed_steps()),
                "sources": {step: source for step, source in steps.read(db).items() if source},
                "key_opens_data": secret_key.opens(secret_key.in_secret(saved[secret_key.ENTRY]), stored),
                **({"verified": False} if config["verify"] else {}),
            }
            if not config["skip_data"]:
                partitions.create(db, config["partition_hours"], LOCK_TIMEOUT)
                flags = ["--clean", "--create", f"--lock-wait-timeout={LOCK_TIMEOUT}"]
                flags += [] if config["compress"] else ["--compress=0"]
                source = save_secrets.connection(instance, saved)
                database.ask_for_dump(source, self.folder / "unfinished.db", *flags, suffix=config["pg_dump_suffix"])
        save_secrets.add_operator_keys(instance, saved)
        plan = {"secrets": saved, "manifest": manifest, "record": record, "stored": stored, "query": sample_query}
        if config["scheduled"]:
            retention = self.retention(plan)
            room.make(list(retention.newest_first(self.claim)), retention.dispensable(self.claim, self.in_s3(saved)))
        self.folder.mkdir()
        return plan

    def retention(self, plan: job.Plan) -> Retention:
        way_back = json.loads(state.read(self.config["deployment"]).get("way_back", "{}")).get("folder", "")
        return Retention(plan["manifest"], [StoredSecret(*secret) for secret in plan["stored"]], way_back)

    def in_s3(self, saved: Saved) -> set[str]:
        # Whatever is wrong with the store shows at the upload, once the claim has its backup.
        with contextlib.suppress(Exception, SystemExit):
            if self.config["s3"]:
                return set(store.manifests(open_bucket(self.config["s3"], saved), **self.origin))
        return set()

    def resource(self, saved: Saved) -> dict[str, Any]:
        written = evidence.RENDERED / "spec.yaml"
        spec = (yaml.safe_load(written.read_bytes()) if written.exists() else None) or {}
        for key, secret in saved.items():
            if key in SPEC_FIELDS or (key.endswith("_secret") and "-" not in key):
                spec[SPEC_FIELDS.get(key, key)] = secret["name"]
        return {"previous_deployment_name": self.config["deployment"], "spec": spec}

    def complete(self, saved: Saved, manifest: store.Manifest) -> None:
        (self.folder / store.SECRETS).write_text(yaml.safe_dump({"secrets": saved}))
        (self.folder / store.RESOURCE).write_text(yaml.safe_dump(self.resource(saved)))
        if not self.config["skip_data"]:
            (self.folder / "unfinished.db").rename(self.folder / store.DUMP)
        manifest["sha256"] = {file.name: store.checksum(file) for file in sorted(self.folder.iterdir())}
        for file in self.folder.iterdir():
            store.flush(file)
        store.write_manifest(self.folder, manifest)

    def publish(self, plan: job.Plan) -> None:
        """Comes before the verification, so that the files stay however that ends."""
        try:
            self.complete(plan["secrets"], plan["manifest"])
            while (name := f"{store.PREFIX}{datetime.now(UTC):%Y-%m-%d-%H%M%S}") in self.claim.names():
                time.sleep(1)
            self.folder.rename(store.CLAIM / name)
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)
        store.flush(store.CLAIM)
        print(f"Wrote {store.CLAIM / name}")
        plan["name"] = name
        if self.config["verify"]:
            verification.ask_for(store.CLAIM / name / store.DUMP, plan["manifest"]["schema"], plan["query"])

    def verify(self, plan: job.Plan) -> str | None:
        key = secret_key.in_secret(plan["secrets"][secret_key.ENTRY])
        failure = verification.failure(key, had_secrets=plan["manifest"]["key_opens_data"] is not None)
        if not failure:
            plan["manifest"]["verified"] = True
            store.write_manifest(store.CLAIM / plan["name"], plan["manifest"])
        return failure

    def remove_old(self, place: store.Store, plan: job.Plan) -> None:
        if self.config["keep"] and not store.fault(plan["manifest"]):
            self.retention(plan).remove_beyond(self.config["keep"], place, plan["name"])

    def announce(self, plan: job.Plan) -> None:
        """Tells the migration Job that there is a way back."""
        if self.config["skip_data"] or store.fault(plan["manifest"]):
            return
        place = {"claim": self.config["claim"], "folder": plan["name"], "database_id": plan["manifest"]["database_id"]}
        record: BackupRecord = plan["record"] | place
        if self.config["s3"] and not self.config["claim"]:
            record["s3"] = {field: str(value) for field, value in self.config["s3"].items() if value}
        state.write(self.config["deployment"], last_backup=json.dumps(record))

    def upload(self, s3: S3, plan: job.Plan) -> None:
        bucket, name = open_bucket(s3, plan["secrets"]), plan["name"]
        if name in bucket.names():
            sys.exit(f"{bucket} has another backup named {name}. Give each AWXBackup its own s3.prefix.")
        bucket.upload(store.CLAIM / name)
        print(f"Copied it to {bucket}{name}")
        if not self.config["claim"]:
            self.announce(plan)
        self.remove_old(bucket, plan)

    def finish(self, plan: job.Plan) -> None:
        if "name" not in plan:  # only a backup that verifies has a container to publish
            self.publish(plan)
        failure = self.config["verify"] and self.verify(plan)
        if self.config["claim"]:
            self.announce(plan)
            self.remove_old(self.claim, plan)
        if self.config["s3"]:
            self.upload(self.config["s3"], plan)
        if failure:
            sys.exit(f"{plan['name']} failed its verification, and is kept: {failure}")
        if plan["manifest"]["key_opens_data"] is False:
            sys.exit(
                f"{plan['name']} is kept, but its secret key opens none of its stored secrets. "
                "Put the original key back in its Secret."
            )


def main(stage: str) -> None:
    backup = Backup(evidence.read_config("job.json"))
    job.run(stage, prepare=backup.prepare, publish=backup.publish, finish=backup.finish)
