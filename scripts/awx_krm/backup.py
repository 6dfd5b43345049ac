"""Writes a backup under a temporary name, gives it its real one when it is whole, and removes old ones."""

import contextlib
import json
import shutil
import socket
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import yaml

from . import database, evidence, job, kube_api, partitions, retention, save_secrets, secret_key, store, verification
from .config import S3, BackupConfig, Instance
from .evidence import Database, StoredSecret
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
def connect(instance: Instance, saved: Saved) -> Iterator[Database]:
    with database.connect(save_secrets.connection(instance, saved)) as db:
        db.run("SELECT set_config('lock_timeout', %s, false)", LOCK_TIMEOUT)
        yield db


class Backup:
    def __init__(self, config: BackupConfig) -> None:
        self.config, self.claim = config, store.Volume()
        self.origin = {
            "backup": config["name"],
            "deployment": config["deployment"],
            "namespace": kube_api.namespace(),
            "scheduled": config["scheduled"],
        }
        # No resource's name has an underscore, so no backup clears away another's.
        self.unfinished = f".unfinished_{config['name']}_"
        self.folder = store.CLAIM / (self.unfinished + socket.gethostname())

    def described_instance(self) -> Instance:
        return self.config.get("instance") or json.loads(evidence.mounted("instance/instance.json") or "null")

    def not_ready(self) -> str | None:
        instance = self.described_instance()
        if not instance:
            return f"ConfigMap {self.config['deployment']}-scripts: no AWX of that name that awx-krm rendered is here"
        saved, missing = save_secrets.read(instance)
        if absent := [missing[key] for key in save_secrets.ESSENTIAL if key in missing]:
            return "Secret " + " and ".join(absent)
        with connect(instance, saved) as db:
            if pending := [step for step in instance["steps"] if step not in db.completed_steps()]:
                return f"{pending[0]} to finish"
            if db.is_half_loaded():
                return "an interrupted restore to be run again or undone"
            if not db.value(f"SELECT pg_try_advisory_lock_shared({evidence.MIGRATION_LOCK})") or not db.identity():
                return "AWX's migration to finish"
        return None

    def read_instance(self) -> tuple[Instance, Saved]:
        job.wait(self.not_ready, PATIENCE)
        instance = self.described_instance()
        saved, missing = save_secrets.read(instance)
        for name in missing.values():
            print(f"Secret {name} was not found, so it is not in the backup.")
        return instance, saved

    def made_before(self, place: store.Store) -> str | None:
        """Names the folder of a backup without a schedule. One that failed its verification is made again."""
        found = {} if self.config["scheduled"] else store.manifests(place, **self.origin)
        return max((name for name, manifest in found.items() if manifest.get("verified", True)), default=None)

    def prepare(self) -> job.Plan | None:
        s3, earlier = self.config["s3"], self.made_before(self.claim)
        if earlier and not s3:
            print(f"This backup was made before, as {earlier}. For another, give the AWXBackup a new name.")
            return None
        instance, saved = self.read_instance()
        if s3 and not self.config["scheduled"]:
            bucket = open_bucket(s3, saved)
            if copy := self.made_before(bucket):
                print(f"This backup was made before, as {bucket}{copy}. For another, give the AWXBackup a new name.")
                return None
            if earlier:
                bucket.upload(store.CLAIM / earlier)
                print(f"This backup was made before, as {earlier}, and is now in {bucket} too.")
                return None
        return self.begin(instance, saved)

    def begin(self, instance: Instance, saved: Saved) -> job.Plan:
        config = self.config
        if config["skip_data"] and instance["database"]["managed"]:
            raise job.Refusal("postgres_skip_data is for an external database, and this one is managed. Remove it.")
        for leftover in [*store.CLAIM.glob(self.unfinished + "*"), *store.CLAIM.glob(".removed_*")]:
            shutil.rmtree(leftover, ignore_errors=True)

        with connect(instance, saved) as db:
            sample_query = db.sample_query()
            stored = evidence.stored_secrets(db.value(sample_query))
            manifest = {
                "format": 1,
                **self.origin,
                "database_id": db.identity(),
                "steps": sorted(db.completed_steps()),
                "key_opens_data": secret_key.opens(secret_key.in_secret(saved[secret_key.ENTRY]), stored),
                **({"verified": False} if config["verify"] else {}),
            }
            if not config["skip_data"]:
                partitions.create(db, config["partition_hours"])
                flags = ["--clean", "--create", f"--lock-wait-timeout={LOCK_TIMEOUT}"]
                flags += [] if config["compress"] else ["--compress=0"]
                source = save_secrets.connection(instance, saved)
                database.ask_for_dump(source, self.folder / "unfinished.db", *flags, suffix=config["pg_dump_suffix"])
        self.folder.mkdir()
        save_secrets.add_operator_keys(instance, saved)
        return {"secrets": saved, "manifest": manifest, "stored": stored, "sample_query": sample_query}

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
            verification.ask_for(store.CLAIM / name / store.DUMP, plan["sample_query"])

    def verify(self, plan: job.Plan) -> str | None:
        key = secret_key.in_secret(plan["secrets"][secret_key.ENTRY])
        failure = verification.failure(key, had_secrets=plan["manifest"]["key_opens_data"] is not None)
        if not failure:
            plan["manifest"]["verified"] = True
            store.write_manifest(store.CLAIM / plan["name"], plan["manifest"])
        return failure

    def remove_old(self, place: store.Store, plan: job.Plan) -> None:
        if self.config["keep"] and plan["manifest"].get("verified", True):
            stored = [StoredSecret(*secret) for secret in plan["stored"]]
            retention.remove_old(place, plan["name"], plan["manifest"], self.config["keep"], stored)

    def upload(self, s3: S3, plan: job.Plan) -> None:
        bucket, name = open_bucket(s3, plan["secrets"]), plan["name"]
        if name in bucket.names():
            sys.exit(f"{bucket} has another backup named {name}. Give each AWXBackup its own s3.prefix.")
        bucket.upload(store.CLAIM / name)
        print(f"Copied it to {bucket}{name}")
        self.remove_old(bucket, plan)

    def finish(self, plan: job.Plan) -> None:
        if "name" not in plan:  # only a backup that verifies has a container to publish
            self.publish(plan)
        failure = self.config["verify"] and self.verify(plan)
        self.remove_old(self.claim, plan)
        if self.config["s3"]:
            self.upload(self.config["s3"], plan)
        if failure:
            sys.exit(f"{plan['name']} failed its verification, and is kept: {failure}")
        if plan["manifest"]["key_opens_data"] is False:
            print("Warning: the secret key opens none of the stored secrets. Put the original key back in its Secret.")


def main(stage: str) -> None:
    backup = Backup(evidence.read_config("job.json"))
    job.run(stage, retried=False, prepare=backup.prepare, publish=backup.publish, finish=backup.finish)
