# The scripts that the expected.yaml files name. `make golden` writes this file from scripts/.
__main__.py: |
  """Runs a module of awx_krm: `python /opt/awx-krm MODULE [STAGE]`."""

  import importlib
  import sys

  module, *arguments = sys.argv[1:]
  del sys.argv[1:]  # AWX looks there for words such as "migrate"
  importlib.import_module("awx_krm." + module).main(*arguments)
abandoned_jobs.py: |
  """Ends the playbooks of a task pod that was killed without notice. AWX would let them run for some minutes more."""

  from typing import Any

  import yaml

  from . import kube_api, task_pods
  from .evidence import Database

  # A job that has failed may just be ending by itself, so its pod has ten seconds.
  SUSPECTS = """
      SELECT id, controller_node, finished IS NOT NULL FROM main_unifiedjob
      WHERE status = 'running' AND controller_node NOT IN ('', %s)
          OR status IN ('failed', 'error') AND finished BETWEEN now() - interval '5m' AND now() - interval '10s'
  """
  # A group with a credential may be in another cluster.
  POD_SPECS = "SELECT pod_spec_override FROM main_instancegroup WHERE is_container_group AND credential_id IS NULL"


  def abandoned(db: Database, node: str) -> list[int]:
      """The jobs that AWX has given up, and those whose task pod is gone."""
      jobs = db.run(SUSPECTS, node)
      gone = task_pods.gone({name for _, name, ended in jobs if not ended}, node)
      return [job for job, name, ended in jobs if ended or name in gone]


  def namespace_in(pod_spec: str) -> str:
      try:
          return yaml.safe_load(pod_spec)["metadata"]["namespace"]
      except (yaml.YAMLError, KeyError, TypeError):
          return kube_api.namespace()


  def end(db: Database, node: str) -> None:
      if not (jobs := set(map(str, abandoned(db, node)))) or not (install := db.install_id()):
          return
      for namespace in {kube_api.namespace(), *map(namespace_in, db.column(POD_SPECS))}:
          options: dict[str, Any] = {"within": namespace, "timeout": task_pods.TIMEOUT}
          pods = kube_api.request("GET", f"pods?labelSelector=ansible-awx%3D{install}", expect=403, **options)
          for pod in pods.json().get("items", []):
              name, job = pod["metadata"]["name"], pod["metadata"]["labels"].get("ansible-awx-job-id")
              # One that has ended may be kept for its log.
              if job in jobs and pod["status"].get("phase") in ("Pending", "Running"):
                  kube_api.request("DELETE", "pods/" + name, expect=404, **options)
admin.py: |
  """Creates the admin, and sets its password whenever the Secret has another than the last time.

  A salted hash of that last one is in a table among AWX's own, so that it goes wherever the data goes. A restore
  thus brings the hash that belongs to the restored password, and this instance's Secret is compared with that.
  """

  import sys
  from typing import TYPE_CHECKING

  from django.contrib.auth.hashers import check_password, make_password
  from django.contrib.auth.models import User

  from . import ciphertext, evidence
  from .evidence import Database

  if TYPE_CHECKING:
      from .config import BootstrapConfig

  TABLE = "CREATE TABLE IF NOT EXISTS awx_krm_admin (username text PRIMARY KEY, secret_hash text NOT NULL)"
  RECORD = (
      "INSERT INTO awx_krm_admin VALUES (%s, %s) ON CONFLICT (username) DO UPDATE SET secret_hash = excluded.secret_hash"
  )


  def was_just_restored(db: Database) -> bool:
      return any(step.startswith("restore/") for step in db.completed_steps() - evidence.read_state().completed_steps)


  def set_up(config: "BootstrapConfig", password: str, db: Database) -> None:
      name = config["admin_user"]
      admin = User.objects.filter(username=name).first()
      db.run(TABLE)
      recorded = db.column("SELECT secret_hash FROM awx_krm_admin WHERE username = %s", name)
      is_unchanged = bool(recorded) and check_password(password, recorded[0])
      # With no record, a password that differs may have been chosen in AWX. But a backup's may be another instance's.
      has_changed = not is_unchanged if recorded else was_just_restored(db)
      must_match = has_changed or config["admin_password_sync"]

      if not password and (admin is None or must_match):
          sys.exit("The admin's password is empty. Give its Secret one.")
      if admin is None:
          User.objects.create_superuser(name, config["admin_email"], password)
          print("Created the admin.")
      elif must_match and not admin.check_password(password):
          ciphertext.refuse("admin's password", password.encode())
          admin.set_password(password)
          admin.save(update_fields=["password"])
          print("Set the admin's password to the Secret's. That ends its sessions, and leaves its tokens valid.")
      elif not recorded and not admin.check_password(password):
          print("Warning: the admin's password is not the Secret's. It stays until the Secret next changes.")
      if not is_unchanged:
          db.run(RECORD, name, make_password(password))
auditors.py: |
  """Mends a fault in AWX's own migration to its new roles, which databases from before 24.3 go through.

  It makes system auditors of the members of whichever of two roles PostgreSQL lists last: the auditors, or the
  superusers. Only the old role shows who was meant, and AWX does not keep that up to date afterwards.
  """

  from django.contrib.auth import get_user_model

  from .evidence import Database

  FAULTY_MIGRATION = ("main", "0192_custom_roles")
  OLD_AUDITORS = """
      SELECT user_id FROM main_rbac_roles_members m JOIN main_rbac_roles r ON r.id = m.role_id
      WHERE r.singleton_name = 'system_auditor'
  """


  def put_right(db: Database) -> None:
      auditors = db.column(OLD_AUDITORS)
      users = get_user_model().objects
      for user in users.filter(pk__in=auditors) | users.filter(is_superuser=True):
          user.is_system_auditor = user.pk in auditors  # AWX saves this at once
await-drain.sh: |
  # Before a sidecar stops: waits until drain.sh has ended, or has shown no sign of life for 20 seconds.
  last=
  silent=0
  until [ -e /var/lib/pre-stop/ended ] || [ $silent -ge 20 ]; do
    sleep 1
    now=$(cat /var/lib/pre-stop/pulse 2>/dev/null)
    [ "$now" = "$last" ] && silent=$((silent + 1)) || silent=0
    last=$now
  done
backup.py: |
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
bootstrap.py: |
  """Sets up the admin, the execution environments, the demo data, the hop nodes and the container groups."""

  from typing import TYPE_CHECKING

  from awx.main.models import InstanceGroup, UnifiedJob
  from django.conf import settings
  from django.contrib.auth.models import User
  from django.core.management import call_command
  from django.db import transaction

  from . import admin, evidence, hop_nodes
  from .marks import DEFAULT_GROUP, MONITORING_MARK, group_mark, is_marked

  if TYPE_CHECKING:
      from .config import BootstrapConfig

  UNFINISHED = ("new", "pending", "waiting", "running")
  # The models that record one run, and the way from each to that run's status.
  RUN_RECORDS = {"joblaunchconfig": "job__status", "workflowjob": "status", "workflowjobnode": "workflow_job__status"}
  MAX_USERS_NAMED = 10


  def secret(path: str) -> str:
      """A line end that `echo` added is no part of a password that people type."""
      return (evidence.MOUNTS / path).read_text().rstrip("\n")


  def register_execution_environments() -> None:
      login: dict[str, str | bool] = {}
      if (evidence.MOUNTS / "registry").exists():
          login = {f"registry_{key}": secret(f"registry/{key}") for key in ("url", "username", "password")}
          verify = evidence.mounted("registry/ssl_verify").lower()
          login["verify_ssl"] = verify not in ("false", "f", "no", "n", "off", "0")
      call_command("register_default_execution_environments", **login)


  def set_up_monitoring() -> None:
      if (evidence.MOUNTS / "monitoring").exists():
          from . import monitoring  # only there with that field

          monitoring.set_up(secret("monitoring/token"))
      elif User.objects.filter(password=MONITORING_MARK).delete()[0]:
          print("Removed Prometheus's login.")


  def run(db: evidence.Database) -> list[str]:
      """Returns the names of the input's hop nodes."""
      config: BootstrapConfig = evidence.read_config("bootstrap.json")
      wanted = {node["name"]: (node["external"], node.get("port", 443)) for node in config["hop_nodes"]}
      with transaction.atomic():
          admin.set_up(config, secret("admin/password"), db)  # first: without an admin the demo data is left half made
          set_up_monitoring()
          register_execution_environments()
          if config["create_preload_data"]:
              call_command("create_preload_data")
          hop_nodes.set_up(wanted, db)
      return list(wanted)


  def users_of(group: InstanceGroup) -> list[str]:
      """Names some of what would send jobs to the group. AWX would drop it from their lists without a word."""
      # A job takes its list of groups when it is launched.
      found = [UnifiedJob.objects.filter(status__in=UNFINISHED, preferred_instance_groups_cache__contains=[group.pk])]
      for relation in group._meta.related_objects:
          if relation.field.name == "instance_groups":  # templates, inventories, schedules and all else that has a list
              model = relation.related_model
              rows = model._default_manager.filter(instance_groups=group)
              if status := RUN_RECORDS.get(model._meta.model_name):
                  rows = rows.filter(**{status + "__in": UNFINISHED})
              found.append(rows)
      users = [row for rows in found for row in rows.order_by("pk")[:MAX_USERS_NAMED]]
      return [f'{row._meta.verbose_name} "{getattr(row, "name", row.pk)}"' for row in users[:MAX_USERS_NAMED]]


  def remove_group(name: str) -> str | None:
      """Returns what kept it from removing the group, if anything."""
      group = InstanceGroup.objects.filter(name=name).first()
      if group and name == DEFAULT_GROUP:
          # Whatever its mark, which a new task pod may have overwritten. That never lifts a limit or clears a spec.
          group.pod_spec_override = settings.DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE
          group.max_concurrent_jobs = settings.DEFAULT_EXECUTION_QUEUE_MAX_CONCURRENT_JOBS
          group.max_forks = settings.DEFAULT_EXECUTION_QUEUE_MAX_FORKS
          group.save()
          print("Gave the container group default back to AWX's settings")
      elif group and is_marked(group):
          if group.jobs_running:
              return f"The container group {name} has left the input, but still runs jobs. Let them end, or cancel them."
          if users := users_of(group):
              return (
                  f"The container group {name} has left the input, but is still used by {', '.join(users)}. "
                  "It is kept, since their jobs would run elsewhere. Take it off them in AWX, or list it again."
              )
          group.delete()
          print("Removed the container group", name)
      return None


  def set_up_container_groups(db: evidence.Database) -> tuple[list[str], list[str]]:
      """Returns the names of the groups that a later run may have to remove, and what could not be done."""
      config: BootstrapConfig = evidence.read_config("bootstrap.json")
      wanted = {group["name"]: group for group in config.get("container_groups", [])}
      state = evidence.read_state()
      # A restore may bring groups that this instance's input never had.
      same_data = state.database_id == db.identity() and not db.was_replaced_since(state)
      recorded = evidence.mounted("state/container_groups").splitlines() if same_data else []

      problems = {name: problem for name in recorded if name not in wanted and (problem := remove_group(name))}
      names = [*wanted, *problems]
      for group in InstanceGroup.objects.filter(pod_spec_override__contains=group_mark("")).exclude(name__in=names):
          if is_marked(group):
              print(f"Warning: the container group {group.name} is not in the input, and is kept. Add it, or remove it.")
      if wanted:
          from . import container_groups  # only there with groups

          problems |= {name: problem for name in wanted if (problem := container_groups.write(**wanted[name]))}
      return names, list(problems.values())
bucket.py: |
  """Backups in an S3-compatible store."""

  import contextlib
  import json
  import os
  import shutil
  from pathlib import Path
  from urllib.parse import urlsplit

  import boto3
  from boto3.s3.transfer import TransferConfig
  from botocore.config import Config
  from botocore.exceptions import ClientError

  from . import database, evidence, job, save_secrets, store
  from .config import S3, Description

  # Few parts at a time, so that memory does not grow with the dump.
  TRANSFER = TransferConfig(max_concurrency=2)


  def prepare_proxy(endpoint: str) -> None:
      """Completes the variables that boto3 reads. A backup that was rendered apart from its AWX starts with none."""
      instance: Description | None = json.loads(evidence.mounted("instance/instance.json") or "null")
      if instance and "proxy" in instance:
          saved, _ = save_secrets.read(instance)
          secret = save_secrets.values(saved, "proxy_secret")
          os.environ.update(instance["proxy"])
          os.environ.update({key: secret[key].decode().strip() for key in ("http_proxy", "https_proxy") if key in secret})
      # A proxy cannot look up the short name of a Service.
      host = urlsplit(endpoint).hostname or ""
      if "no_proxy" in os.environ and host.replace("-", "").isalnum():
          os.environ["no_proxy"] += "," + host


  class Bucket:
      def __init__(self, config: S3, bundle: job.Values) -> None:
          prepare_proxy(config["endpoint"])
          if config["endpoint"]:
              # From 1.36, boto3 adds checksums that several stores refuse. An older one fails on these as arguments.
              os.environ.setdefault("AWS_REQUEST_CHECKSUM_CALCULATION", "when_required")
              os.environ.setdefault("AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required")
          secret = job.mounted("s3")
          login = {}
          if config["credentials_secret"]:
              for key in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
                  if not secret.get(key, b"").strip():
                      raise SystemExit(f"Secret {config['credentials_secret']} is missing, or has no {key}.")
                  login[key.lower()] = secret[key].decode().strip()
          self.bucket, self.prefix = config["bucket"], config["prefix"] and config["prefix"] + "/"
          self.client = boto3.client(
              "s3",
              endpoint_url=config["endpoint"] or None,
              region_name=config["region"],
              verify=job.private_file("s3.crt", secret.get("ca.crt") or database.trusted(bundle)),
              config=Config(s3={"addressing_style": "path" if config["endpoint"] else "auto"}),
              **login,
          )

      def __str__(self) -> str:
          return f"s3://{self.bucket}/{self.prefix}"

      def key(self, name: str, file: str) -> str:
          return f"{self.prefix}{name}/{file}"

      def names(self) -> list[str]:
          listing = self.client.get_paginator("list_objects_v2")
          pages = listing.paginate(Bucket=self.bucket, Prefix=self.prefix + store.PREFIX, Delimiter="/")
          return sorted(Path(folder["Prefix"]).name for page in pages for folder in page.get("CommonPrefixes", []))

      def is_missing(self, key: str, error: ClientError) -> bool:
          """Ceph answers 403 for a missing key if the login may list only a prefix. A listing tells the two apart."""
          code = error.response["Error"]["Code"]  # a number for a HEAD, which has no body
          if code in ("403", "AccessDenied"):
              listing = self.client.list_objects_v2(Bucket=self.bucket, Prefix=key, Delimiter="/")
              return key not in (item["Key"] for item in listing.get("Contents", []))
          return code in ("404", "NoSuchKey")

      def read(self, name: str, file: str) -> bytes | None:
          try:
              return self.client.get_object(Bucket=self.bucket, Key=self.key(name, file))["Body"].read()
          except ClientError as error:
              if not self.is_missing(self.key(name, file), error):
                  raise
              return None

      def fetch(self, name: str, files: list[str]) -> Path:
          folder = job.SCRATCH / "backup"
          if folder.exists():
              shutil.rmtree(folder)
          folder.mkdir()
          for file in files:
              try:
                  self.client.download_file(self.bucket, self.key(name, file), str(folder / file), Config=TRANSFER)
              except ClientError as error:
                  if not self.is_missing(self.key(name, file), error):
                      raise
          return folder

      def upload(self, folder: Path) -> None:
          """Sends the manifest last: without it, a folder is no backup."""
          try:
              for file in sorted(folder.iterdir(), key=lambda file: file.name == store.MANIFEST):
                  self.client.upload_file(str(file), self.bucket, self.key(folder.name, file.name), Config=TRANSFER)
          except BaseException:  # also when the pod is told to stop
              with contextlib.suppress(Exception):  # the first error is the one to report
                  self.remove(folder.name)
              raise

      def remove(self, name: str) -> None:
          # The manifest last, so that the next run finds what this one left.
          for file in (store.DUMP, store.SECRETS, store.RESOURCE, store.MANIFEST):
              self.client.delete_object(Bucket=self.bucket, Key=self.key(name, file))
central.py: |
  """What both Jobs share: verified requests, and trying until the time is up."""

  import json
  import signal
  import ssl
  import sys
  import time
  from collections.abc import Callable
  from http import HTTPStatus
  from http.client import HTTPException
  from pathlib import Path
  from typing import Any, NoReturn, TypedDict
  from urllib.error import HTTPError, URLError
  from urllib.request import HTTPSHandler, OpenerDirector, Request, build_opener

  CONFIG, TOKEN = Path("/opt/awx-krm/central.json"), Path("/run/central/token")
  FINAL_FAILURE = 3  # the Job starts no other pod after this exit code


  class CentralConfig(TypedDict):
      url: str
      ca: str
      server_name: str
      cluster: str
      timeout: int
      request_timeout: int


  def config() -> CentralConfig:
      return json.loads(CONFIG.read_bytes())


  class NotYet(Exception):
      """Trying again may help."""


  class NoAnswer(NotYet):
      """The server is down, busy or slow."""


  class Refused(Exception):
      def __init__(self, status: int, message: str) -> None:
          super().__init__(message)
          self.status = status


  class CentralTLS(ssl.SSLContext):
      """Checks the certificate against central_server_name, if that is set."""

      def wrap_socket(self, *args: Any, **options: Any) -> ssl.SSLSocket:
          options["server_hostname"] = config()["server_name"] or options["server_hostname"]
          return super().wrap_socket(*args, **options)


  def fail(message: str) -> NoReturn:
      print(message, file=sys.stderr)
      sys.exit(FINAL_FAILURE)


  def time_out(*_: object) -> NoReturn:
      raise TimeoutError(f"no reply within {config()['request_timeout']} s")


  def send(opener: OpenerDirector, token: Path, method: str, url: str, body: object = None) -> Any:
      data = None if body is None else json.dumps(body).encode()
      request = Request(url, data, {"Content-Type": "application/json"}, method=method)
      request.add_unredirected_header("Authorization", "Bearer " + "".join(token.read_text().split()))
      # A socket's timeout would let a reply trickle in for ever.
      signal.signal(signal.SIGALRM, time_out)
      signal.alarm(config()["request_timeout"])
      try:
          try:
              with opener.open(request) as response:
                  return json.load(response)
          except HTTPError as error:
              message = f"{method} {url} gave {error.code}: {error.read(500).decode(errors='replace').strip()}"
              if error.code >= HTTPStatus.INTERNAL_SERVER_ERROR or error.code == HTTPStatus.TOO_MANY_REQUESTS:
                  raise NoAnswer(message) from error
              raise Refused(error.code, message) from error
      except (OSError, HTTPException, json.JSONDecodeError) as error:
          if isinstance(error, URLError) and isinstance(error.reason, ssl.SSLCertVerificationError):
              fail(f"cannot trust {url}: {error.reason.verify_message}; check central_ca and central_server_name")
          raise NoAnswer(f"{method} {url} failed: {error}") from error
      finally:
          signal.alarm(0)


  def call(method: str, path: str, body: object = None) -> Any:
      tls = CentralTLS(ssl.PROTOCOL_TLS_CLIENT)
      if config()["ca"]:
          # Python takes only ASCII, and bundles have other letters in their comments.
          tls.load_verify_locations(cadata=config()["ca"].encode("ascii", "ignore").decode())
      else:
          tls.load_default_certs()
      try:
          return send(build_opener(HTTPSHandler(context=tls)), TOKEN, method, config()["url"] + path, body)
      except Refused as error:
          if error.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
              fail(f"{error}\nCentral refused the token in token_secret; enrolment needs a live one with the Admin role")
          raise


  def find_cluster() -> dict[str, Any] | None:
      # The reply has no pages, and a query would match by prefix.
      clusters = call("GET", "/v1/clusters").get("clusters") or []
      return next((cluster for cluster in clusters if cluster["name"] == config()["cluster"]), None)


  def keep_trying(attempt: Callable[[], str]) -> None:
      signal.signal(signal.SIGTERM, lambda *_: sys.exit("stopped"))  # PID 1 has no default handler
      deadline = time.monotonic() + config()["timeout"]
      pause, last_answer = 1.0, ""
      while True:
          try:
              print(attempt())
              return
          except Refused as error:
              fail(str(error))
          except NoAnswer as error:
              print(f"waiting: {error}")
              reason = f"{error}\n{last_answer}".strip()
          except NotYet as error:
              print(f"waiting: {error}")
              reason = last_answer = str(error)
          left = deadline - time.monotonic()
          if left <= 0:
              fail(f"gave up after {config()['timeout']} s: {reason}")
          time.sleep(min(pause, left))
          pause = min(pause * 1.5, 15)
check-controller.sh: |
  #!/bin/bash
  # keepalived runs this every second, so the file's age tells the hook that keepalived lives.
  : >/run/edge/heartbeat
  exec 2>/dev/null 3<>"/dev/tcp/$NODE_IP/80"
checks.py: |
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
choice.py: |
  """Which backup an AWXRestore means. Where it could mean several, the user must choose."""

  import json
  import os
  from dataclasses import dataclass
  from pathlib import Path
  from typing import Any

  import yaml

  from . import job, kube_api, secret_key, store
  from .config import RestoreConfig
  from .evidence import Database
  from .store import Manifest


  class UnusableError(Exception):
      """Says why no backup can be restored."""

      remedy = "Name the one to restore in backup_dir"


  class UnreadableError(UnusableError):
      """A backup that was copied onto the volume usually belongs to root."""

      remedy = f"Run `chown -R {os.getuid()}` on the backups' folder, or name another backup in backup_dir"


  @dataclass
  class Backup:
      name: str
      folder: Path
      manifest: Manifest  # empty for the operator's
      instance: str  # the name of the AWX that was backed up
      secrets: dict[str, Any]

      def key(self) -> bytes:
          return secret_key.in_secret(self.secrets.get(secret_key.ENTRY, {}))


  def open_backup(place: store.Store, name: str, with_data: bool) -> Backup:
      """The operator's backups have no manifest. Damage to their dump shows when it is loaded."""
      files = [store.SECRETS, store.RESOURCE, *([store.DUMP] if with_data else [])]
      folder = place.fetch(name, files)
      try:
          manifest = json.loads(place.read(name, store.MANIFEST) or "{}")
          if manifest.get("format", 1) != 1:
              raise job.Refusal(f"{name} was written by a newer awx-krm. Restore it with that one.")
          for file in files:
              if not (folder / file).is_file():
                  raise UnusableError(f"{name} has no {file}")
              if (expected := manifest.get("sha256", {}).get(file)) and expected != store.checksum(folder / file):
                  raise UnusableError(f"the {file} of {name} is damaged: its checksum is wrong")
          saved = yaml.safe_load((folder / store.SECRETS).read_bytes())["secrets"]
          instance = yaml.safe_load((folder / store.RESOURCE).read_bytes()).get("previous_deployment_name", "")
          secrets = {entry: {field: saved[entry][field] for field in ("name", "type", "data")} for entry in saved}
          backup = Backup(name, folder, manifest, instance, secrets)
          if not backup.key():
              raise UnusableError(f"{name} has no secret key")
          return backup
      except (ValueError, KeyError, TypeError, AttributeError, yaml.YAMLError) as error:
          # Not the error's text, which may quote a secret.
          raise UnusableError(f"the files of {name} are damaged ({type(error).__name__})") from None
      except PermissionError as error:
          raise UnreadableError(f"this pod's user may not read {error.filename}") from None


  def origin(manifest: Manifest) -> str:
      return f"AWX {manifest['deployment']} in namespace {manifest['namespace']}, database of {manifest['database_id']}"


  def of_one_origin(place: store.Store, found: dict[str, Manifest]) -> list[str]:
      """Lists them, newest first. The newest of several origins may be an AWX that started empty, or a staging copy."""
      newest_of_each = {origin(manifest): name for name, manifest in found.items()}
      if len(newest_of_each) > 1:
          choices = "; ".join(sorted(f"{name} ({of})" for of, name in newest_of_each.items()))
          raise UnusableError(f"{place} has backups of several databases or namespaces. The newest of each: {choices}")
      return list(reversed(found))


  def check_not_faulty(name: str, found: dict[str, Manifest]) -> None:
      """Its data may be fine, and newer than the last good backup's. So which to take is the user's choice."""
      if fault := store.fault(found[name]):
          good = max((other for other in found if not store.fault(found[other])), default=None)
          alternative = f"The newest without a known fault is {good}" if good else "No other is without a known fault"
          raise UnusableError(f"the newest backup, {name}, {fault}. {alternative}")


  class Choice:
      def __init__(self, config: RestoreConfig) -> None:
          self.config = config

      def open_store(self) -> store.Store:
          if not self.config["s3"]:
              return store.Volume()
          from .bucket import Bucket  # only there with s3

          return Bucket(self.config["s3"], job.mounted("bundle"))

      def named(self, place: store.Store, **wanted: object) -> dict[str, Manifest]:
          if self.config["backup_name"]:
              wanted["backup"] = self.config["backup_name"]
          return store.manifests(place, **wanted)

      def none_usable(self, place: store.Store, problem: UnusableError | None) -> UnusableError:
          made_by = f" made by {self.config['backup_name']}" if self.config["backup_name"] else ""
          if not problem and isinstance(place, store.Volume) and (hidden := place.unreadable()):
              problem = UnreadableError(f"no backup{made_by} was found, but this pod's user may not read {hidden[-1]}")
          problem = problem or UnusableError(f"{place} has no backup{made_by}")
          return type(problem)(f"{problem}. The newest folders in {place} are {place.names()[-10:]}")

      def to_restore(self, with_data: bool) -> Backup:
          place, problem = self.open_store(), None
          found = {} if self.config["backup_dir"] else self.named(place)
          for name in [self.config["backup_dir"]] if self.config["backup_dir"] else of_one_origin(place, found):
              if found:
                  check_not_faulty(name, found)
              try:
                  return open_backup(place, name, with_data)
              except UnusableError as error:
                  print(f"Warning: {error}.")
                  problem = error
          raise self.none_usable(place, problem)

      def with_secrets_of(self, db: Database, needs_key: bool) -> Backup:
          """Finds the backup of a database that has outlived its Secrets. Here the database tells which is right."""
          place, problem, stored = self.open_store(), None, db.stored_secrets()
          if self.config["backup_dir"]:
              names = [self.config["backup_dir"]]
          else:
              found = self.named(place, database_id=db.identity()) or self.named(place)
              own = {name: manifest for name, manifest in found.items() if manifest["namespace"] == kube_api.namespace()}
              names = of_one_origin(place, own or found)
          for name in names:
              try:
                  backup = open_backup(place, name, with_data=False)
                  if needs_key and secret_key.opens(backup.key(), stored) is False:
                      raise UnusableError(f"the secret key in {name} does not open this database")
                  return backup
              except UnusableError as error:
                  print(f"Warning: {error}.")
                  problem = error
          raise self.none_usable(place, problem)
ciphertext.py: |
  """Keeps ciphertext, which anyone can read in Git, from becoming the secret key or the admin's password."""

  from . import checks, spare_key
  from .checks import Instance
  from .evidence import mounted


  def objection(name: str, value: bytes) -> str | None:
      if b"ENC[AES256_GCM," not in value:
          return None
      return (
          f"the {name} is SOPS ciphertext, so nothing has decrypted its Secret. "
          "Under Flux set decryption in the Kustomization, and elsewhere list the file in a KSOPS generator."
      )


  def refuse(name: str, value: bytes) -> None:
      if reason := objection(name, value):
          checks.refuse(reason)


  def secret_key(it: Instance) -> str | None:
      """An instance that already runs on such a key must go on, since its data is encrypted with that."""
      if it.db.identity():
          return None
      password = mounted("admin/password").encode()
      return objection("secret key", spare_key.mounted_key()) or objection("admin's password", password)
config.py: |
  """What Go hands to the scripts. internal/instance has the same types, with comments, and a test compares the two.

  The pods of web, task and the AWX's own Jobs do not mount this file. Their modules import it only under TYPE_CHECKING.
  """

  from typing import Any, NotRequired, TypedDict


  class GateConfig(TypedDict):  # gate.json
      instance: str
      host_key: str
      managed_version: int | None
      skip_checks: list[str]


  class ContainerGroup(TypedDict):
      name: str
      max_concurrent_jobs: int
      max_forks: int
      pod: dict[str, Any]


  class HopNodeAddress(TypedDict):
      name: str
      external: str
      port: NotRequired[int]


  class BootstrapConfig(TypedDict):  # bootstrap.json
      admin_user: str
      admin_email: str
      admin_password_sync: bool
      create_preload_data: bool
      hop_nodes: list[HopNodeAddress]
      container_groups: NotRequired[list[ContainerGroup]]


  class BackupSource(TypedDict):  # an entry of backups.json, where the one to run comes first
      config_map: str
      scheduled: bool


  class ManagedDatabase(TypedDict):
      type: str
      host: str
      port: str
      database: str
      username: str


  class SecretsConfig(TypedDict):  # secrets.json
      instance: str
      labels: dict[str, str]
      secrets: dict[str, str]  # each Secret's name, by its role
      database: ManagedDatabase
      monitoring_token: NotRequired[str]


  class DatabaseKeys(TypedDict):
      host: str
      port: str
      database: str
      username: str
      password: str
      sslmode: str


  class DatabaseAddress(TypedDict):
      host: str
      port: int
      database: str
      sslmode: str


  class DatabaseDescription(TypedDict):
      managed: bool
      keys: DatabaseKeys  # the Secret's key for each field
      address: DatabaseAddress  # values to use in place of the Secret's, unless they are empty
      ca_file: str


  class SecretUse(TypedDict):
      key: str  # in a backup's secrets.yml
      name: str


  class Description(TypedDict):  # instance.json
      name: str
      steps: list[str]
      database: DatabaseDescription
      secrets: list[SecretUse]
      restore_digest: NotRequired[str]
      proxy: NotRequired[dict[str, str]]


  # The rest is job.json, of each Job that copies data.


  class S3(TypedDict):
      bucket: str
      prefix: str
      endpoint: str
      region: str
      credentials_secret: str


  class BackupConfig(TypedDict):
      name: str
      deployment: str
      claim: str  # empty with s3_only
      instance: NotRequired[Description]  # absent if the input lacks the AWX
      scheduled: bool
      keep: int
      verify: bool
      s3: S3 | None
      skip_data: bool
      compress: bool
      pg_dump_suffix: str
      partition_hours: int


  class LoadConfig(TypedDict):
      instance: Description
      step: str
      drain_seconds: int
      skip_checks: list[str]


  class UpgradeConfig(LoadConfig):
      old_host: str


  class CopyConfig(LoadConfig):
      pg_dump_suffix: str


  class RestoreConfig(LoadConfig):
      source: str  # which backup it asks for, in a form that the database stores
      hold: bool | None
      backup_name: str
      backup_dir: str
      s3: S3 | None
      skip_data: bool
      force: bool
      managed_version: int | None  # None also if skip_checks has database_version
      generated: dict[str, str]  # the role of each Secret that awx-krm may generate
      provided: list[str]  # the Secrets that the input holds
      labels: dict[str, str]


  class ContentResource(TypedDict):
      prune: bool
      schedule: str


  class ContentConfig(TypedDict):  # job.json of AWXContent
      digest: str
      parts: list[str]
      items_digest: str
      resources: dict[str, ContentResource]
      required_secrets: list[str]
      instance: Description
      url: str
      admin_user: str
      container_groups: list[str]
      hop_nodes: list[str]
      held: bool
      skip_checks: list[str]
container_groups.py: |
  """Creates and updates the input's container groups. bootstrap removes them, since it is there when none is left."""

  from typing import Any

  import yaml
  from awx.main.models import InstanceGroup
  from django.conf import settings

  from .marks import DEFAULT_GROUP, group_mark, is_marked

  NOTICE = "# Change this group in the AWX resource. The migration Job overwrites what you change here."


  def write(name: str, pod: dict[str, Any], max_concurrent_jobs: int, max_forks: int) -> str | None:
      """Returns what kept it from writing the group, if anything."""
      group = InstanceGroup.objects.filter(name=name).first()
      if group and name != DEFAULT_GROUP and not is_marked(group):
          return (
              f"AWX has an instance group named {name} that awx-krm did not make, so it is left as it is. "
              f"Rename one of the two, or hand it over: begin its pod spec with the line `{group_mark(name)}`."
          )
      if name == DEFAULT_GROUP and (
          settings.DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE
          or settings.DEFAULT_EXECUTION_QUEUE_MAX_CONCURRENT_JOBS
          or settings.DEFAULT_EXECUTION_QUEUE_MAX_FORKS
      ):
          return (
              "A settings file has a DEFAULT_EXECUTION_QUEUE setting, which each task pod writes over the group default. "
              "Move its value to container_groups."
          )

      fields = {
          "is_container_group": True,
          "pod_spec_override": "\n".join([group_mark(name), NOTICE, yaml.safe_dump(pod)]),
          "max_concurrent_jobs": max_concurrent_jobs,
          "max_forks": max_forks,
      }
      if not InstanceGroup.objects.filter(name=name, **fields).exists():
          InstanceGroup.objects.update_or_create(name=name, defaults=fields)
          print("Updated" if group else "Created", "the container group", name)
      return None
content.py: |
  """The Job and the CronJobs of AWXContent. Any number of these may run at once, and again."""

  import signal
  import sys
  from typing import NamedTuple

  from . import content_apply, content_nodes, evidence, hold, job
  from .content_api import Api, Unavailable
  from .content_commit import SECRETS_FOLDER, Commit, Replaced
  from .content_drift import Drift
  from .content_items import Item, key
  from .content_ledger import Ledger, is_tracked
  from .content_prune import Pruner
  from .content_run import Hooks
  from .content_turn import GiveWay, Turn
  from .content_writer import Writer
  from .evidence import Code, tell

  # A pod's message has the last 2048 bytes of its log.
  LONGEST_ERROR = 1200


  class RunHooks(Hooks):
      def __init__(self, turn: Turn, ledger: Ledger, declared: set[str]) -> None:
          self.db, self.ledger = turn.db, ledger
          dropped = ledger.dropped(declared)
          self.reverted = {entry.former: entry.id for entry in dropped}
          # A template that gets a project of another organization has a new Ref, and is still the same template.
          templates = (entry for entry in dropped if entry.ref["type"] == "job_templates")
          self.moved = {(entry.ref["type"], entry.resource, entry.ref["name"]): entry.id for entry in templates}
          self.admins = [turn.config["admin_user"], turn.login.username, "awx-krm-monitoring"]

      def known_id(self, item: Item) -> int | None:
          known = self.ledger.id_of(item) or self.reverted.get(key(item))
          return known or self.moved.get((item["type"], item["resource"], item["name"]))

      def enabled(self, item: Item, id: int, wanted: bool) -> bool:
          return hold.switch_to_write(self.db, "main_schedule.enabled", id, wanted)


  class Result(NamedTuple):
      writer: Writer
      kept: int
      failed_resources: list[str]


  def run(commit: Commit, turn: Turn) -> Result:
      resources = {commit.resource} if commit.resource else set(commit.config["resources"])
      items = [item for item in commit.items if item["resource"] in resources]
      api, ledger = Api(commit.config["url"], turn.login.new_token, turn.pulse), Ledger(turn.db)
      drift = Drift(turn.db, resources, {entry.key: entry.id for entry in ledger.entries.values()})
      if hold.is_on(turn.db):
          print("Automation is held, so schedules stay off until the AWXRestore has hold_automation: false.")

      ledger.announce(items)
      secrets = evidence.MOUNTS / SECRETS_FOLDER
      declared = {key(item) for item in commit.items if is_tracked(item)}
      writer = content_apply.apply(items, api, turn.db, turn.key, secrets, RunHooks(turn, ledger, declared))
      ledger.record(writer, declared)
      kept = Pruner(writer, ledger, commit.config, commit.items, turn.login.user).run(resources)
      drift.report(api, turn.login.user, writer.changes)
      content_nodes.report(api)

      failed = {item["resource"] for item in items if key(item) in writer.failed}
      failed |= {ledger.entries[name].resource for name in writer.failed.keys() & ledger.entries.keys()}
      return Result(writer, kept, sorted(failed or resources))


  def run_in_turn(commit: Commit) -> Result:
      """The locks and the token are gone when it returns."""
      while True:
          turn = Turn(commit)
          try:
              with turn.taken():
                  return run(commit, turn)
          except GiveWay as reason:
              print(reason, "The run starts again afterwards.")


  def counts(result: Result) -> dict[str, int]:
      """An object counts once, under the first thing that happened to it."""
      words = {"Created": "created", "Granted": "created", "Deleted": "deleted", "Revoked": "deleted"}
      fates = {key(change.item): words.get(change.verb, "changed") for change in reversed(result.writer.changes)}
      found = {word: list(fates.values()).count(word) for word in ("created", "changed", "deleted")}
      unchanged = result.writer.items.keys() - fates.keys() - result.writer.failed.keys()
      return found | {"unchanged": len(unchanged)} | ({"kept": result.kept} if result.kept else {})


  def conclude(result: Result) -> None:
      numbers, errors = counts(result), result.writer.errors
      summary = ", ".join(f"{number} {word}" for word, number in numbers.items())
      if not errors:
          return tell(Code.CONTENT_APPLIED, summary, **numbers)
      print(f"{summary}, {len(result.writer.failed)} failed or held back. The first error:")
      first = errors[0].encode()[:LONGEST_ERROR].decode(errors="ignore")
      tell(Code.CONTENT_FAILED, first, errors=len(errors), resources=",".join(result.failed_resources))
      sys.exit(evidence.REFUSED)  # another try would end the same way


  def main() -> None:
      signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the token is removed
      commit = Commit()
      try:
          commit.load()
          while True:
              result = run_in_turn(commit)
              empty = {"/".join(path) for path, value in result.writer.secrets.values.items() if not value}
              missing = sorted(empty.intersection(commit.config["required_secrets"]))
              # A controller may be about to make the Secret. A CronJob's next run will look anyway.
              if commit.resource or not missing:
                  return conclude(result)
              commit.await_secret(missing)
      except Replaced:
          commit.withdraw()
      except Unavailable as reason:
          sys.exit(str(reason))
      except job.Refusal as reason:
          tell(Code.REFUSED, f"Refused: {reason}")
          sys.exit(evidence.REFUSED)
content_api.py: |
  """Requests to AWX's REST API, which wait for an AWX that is busy or restarts."""

  import itertools
  import threading
  import time
  from collections.abc import Callable, Iterator
  from typing import Any

  import requests
  import urllib3

  from .content_items import Failure, Row
  from .evidence import Code, Obstacle, tell

  PATIENCE = 900  # seconds
  # Longer than uWSGI lets a request run, so that a write is over before anyone asks what became of it.
  TIMEOUT = (10, 300)
  PAGE_SIZE = 200
  # AWX redirects every request while it migrates.
  BUSY = (302, 408, 429, 502, 503, 504)
  TRIES_AFTER_A_CRASH = 3


  class Unavailable(Exception):
      """Ends the run, since no other object would fare better."""


  class Refused(Failure):
      """AWX's answer. It may quote a secret."""

      def __init__(self, response: requests.Response) -> None:
          self.status = response.status_code
          try:
              reason = "; ".join(sentences(response.json()))
          except ValueError:
              reason = ""
          super().__init__(f"AWX answered {self.status}: {reason or response.reason}")


  def sentences(errors: Any, field: str = "") -> Iterator[str]:
      if isinstance(errors, dict):
          for name, nested in errors.items():
              yield from sentences(nested, field if name in ("__all__", "detail", "error", "msg") else f"{field}{name}: ")
      elif isinstance(errors, list):
          for nested in errors:
              yield from sentences(nested, field)
      else:
          yield f"{field}{errors}"


  class Api:
      """Several threads may use it. `login` returns a token, and `pulse` runs before each request and may raise."""

      def __init__(self, url: str, login: Callable[[], str], pulse: Callable[[], None] = lambda: None) -> None:
          self.url, self.login, self.pulse = url.rstrip("/") + "/api/v2/", login, pulse
          self.token, self.login_lock = "", threading.Lock()
          self.is_stopped = False
          urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)

      def get(self, path: str, **query: Any) -> Any:
          return self.request("GET", path, query=query)

      def rows(self, path: str, **query: Any) -> Iterator[Row]:
          for number in itertools.count(1):
              page = self.get(path, **{"order_by": "id", **query}, page_size=PAGE_SIZE, page=number)
              yield from page["results"]
              if not page["next"]:
                  return

      def post(self, path: str, body: Row, outcome: Callable[[], Any] = lambda: None) -> Any:
          """If the answer is lost, `outcome` looks for what the request has done, and stands in for the answer."""
          return self.request("POST", path, body, outcome=outcome)

      def patch(self, path: str, body: Row) -> Any:
          return self.request("PATCH", path, body)

      def delete(self, path: str) -> None:
          try:
              self.request("DELETE", path)
          except Refused as refusal:
              if refusal.status != 404:
                  raise

      def request(
          self,
          method: str,
          path: str,
          body: Row | None = None,
          query: Row | None = None,
          outcome: Callable[[], Any] = lambda: None,
      ) -> Any:
          answer, crashes, is_repeated = None, 0, False

          def attempt() -> str | None:
              nonlocal answer, crashes, is_repeated
              if is_repeated and (answer := outcome()):
                  return None
              response = self.send(method, path, body, query)
              was_repeated, is_repeated = is_repeated, True
              if response is None or response.status_code in BUSY:
                  return "AWX's API to answer."
              if response.status_code == 500:
                  # Without its database AWX crashes on every request. Otherwise this one is to blame.
                  crashes += bool(self.send("GET", "ping/"))
                  if crashes < TRIES_AFTER_A_CRASH:
                      return "AWX's API to answer."
              if response.status_code < 300:
                  is_json = response.content and "json" in response.headers.get("Content-Type", "")
                  answer = response.json() if is_json else response.text
              elif not (was_repeated and (answer := outcome())):
                  raise Refused(response)
              return None

          self.wait(attempt)
          return answer

      def wait(self, find_obstacle: Callable[[], str | None], pause: float = 2) -> None:
          """Asks again until there is no obstacle."""
          deadline, said = time.monotonic() + PATIENCE, None
          while obstacle := find_obstacle():
              if time.monotonic() > deadline:
                  raise Unavailable("Gave up waiting for " + obstacle)
              if obstacle != said:
                  Obstacle(said := obstacle).announce()
              time.sleep(pause)
          if said:
              tell(Code.DONE_WAITING, "Done waiting.")

      def send(
          self, method: str, path: str, body: Row | None = None, query: Row | None = None
      ) -> requests.Response | None:
          """Returns None if no answer came. A setting can make AWX revoke the token, so it logs in again once."""
          refused = ""
          for _ in range(2):
              if self.is_stopped:
                  raise Unavailable("The run has ended.")
              self.pulse()
              with self.login_lock:
                  token = self.token = self.login() if self.token in ("", refused) else self.token
              with requests.Session() as session:
                  session.trust_env = False  # a proxy for the outside world cannot reach the Service
                  session.verify = False  # the certificate of a passthrough Route is not for the Service's name
                  session.headers.update({"Authorization": "Bearer " + token, "Accept": "application/json, */*"})
                  try:
                      response = session.request(
                          method, self.url + path, params=query, json=body, timeout=TIMEOUT, allow_redirects=False
                      )
                  except requests.RequestException:
                      return None
              if response.status_code != 401:
                  return response
              refused = token
          raise Unavailable("AWX does not accept the Job's token.")
content_apply.py: |
  """Makes AWX match the items of AWXContent, through its REST API. Start here: STEPS has the order."""

  from collections.abc import Callable
  from concurrent.futures import ThreadPoolExecutor
  from pathlib import Path

  from . import (
      content_hosts,
      content_instance_groups,
      content_nodes,
      content_projects,
      content_roles,
      content_schedules,
      content_settings,
      content_workflows,
  )
  from .content_api import Api
  from .content_items import Failure, Item, Ref, key, name_in_awx, references
  from .content_run import Hooks, only
  from .content_secrets import Secrets
  from .content_snapshot import Snapshot
  from .content_writer import Way, Writer
  from .evidence import Database

  # Requests at once. A web pod has five workers, and its users need some.
  WORKERS = 3

  Step = Callable[[Writer, list[Item]], None]


  def in_turn(writer: Writer, items: list[Item]) -> None:
      for item in items:
          writer.ensure(item)


  def at_once(writer: Writer, items: list[Item]) -> None:
      """Earlier steps have applied all other types. Those that refer to their own type wait their turn."""
      free = [item for item in items if all(ref["type"] != item["type"] for ref in references(item))]
      with ThreadPoolExecutor(WORKERS) as pool:
          try:
              list(pool.map(writer.ensure, free))
          except BaseException:
              writer.api.is_stopped = True
              pool.shutdown(cancel_futures=True)
              raise
      in_turn(writer, items)


  def again(way: Way) -> Step:
      """Returns a second pass over the items that came through their first."""

      def step(writer: Writer, items: list[Item]) -> None:
          for item in items:
              if key(item) not in writer.failed:
                  writer.attempt(item, way)

      return step


  def write_bare_organization(writer: Writer, organization: Item) -> None:
      """What an organization refers to is inside an organization, so that takes a second pass."""
      bare = organization.copy()
      bare["refs"], bare["links"] = {}, {}
      writer.write(bare)


  def restore_label(writer: Writer, label: Item) -> None:
      """AWX deletes a label with its last use."""
      if not writer.search(label, label["name"]):
          del writer.rows[key(label)]
          writer.write(label)


  def grant(writer: Writer, grants: list[Item]) -> None:
      in_turn(writer, sorted(grants, key=content_roles.memberships_first))


  # The types that need more than Writer.write.
  WRITERS: dict[str, Way] = {
      "organizations": write_bare_organization,
      "users": content_roles.write_user,
      "instances": content_nodes.write,
      "instance_groups": content_instance_groups.write,
      "projects": content_projects.write,
      "hosts": content_hosts.write,
      "workflow_job_templates": content_workflows.write,
      "workflow_job_template_nodes": content_workflows.write_node,
      "schedules": content_schedules.write,
      "roles": content_roles.write_grant,
  }
  # Each step gets the items of the types before it. Projects come early, to sync while hosts are made.
  STEPS: list[tuple[str, Step]] = [
      ("settings", content_settings.write_all),
      ("organizations users teams credential_types", in_turn),
      ("credentials", at_once),
      ("credential_input_sources execution_environments notification_templates labels", in_turn),
      ("instances", in_turn),
      ("instances", again(content_nodes.close_ring)),
      ("instance_groups", in_turn),
      ("organizations", again(Writer.write)),
      ("projects inventories", in_turn),
      ("hosts", content_hosts.create_missing),
      ("hosts", in_turn),
      ("groups", at_once),
      ("inventory_sources", in_turn),
      ("projects job_templates", content_projects.sync),
      ("job_templates", at_once),
      ("projects", again(content_projects.stop_overrides)),
      ("workflow_job_templates workflow_job_template_nodes schedules", in_turn),
      ("labels", again(restore_label)),
      ("roles", grant),
  ]


  def apply(items: list[Item], api: Api, db: Database, secret_key: bytes, secrets: Path, hooks: Hooks) -> Writer:
      """Returns the writer, which has the changes, the errors, and the absent items that AWX still has."""
      writer = Writer(items, Snapshot(api, db, secret_key, items), Secrets(secrets), hooks, WRITERS)
      for kinds, step in STEPS:
          if chosen := [item for kind in kinds.split() for item in writer.items.values() if item["type"] == kind]:
              try:
                  step(writer, chosen)
              except Failure as failure:  # of a request that was for all of them
                  for item in chosen:
                      writer.fail(item, failure)
      for item in items:
          if item.get("state") == "absent":
              writer.attempt(item, find_absent)
          elif key(item) not in writer.failed:
              writer.notes.finish(item)
      return writer


  def find_absent(writer: Writer, item: Item) -> None:
      if item["type"] == "roles":
          pk = content_roles.granted(writer, item)
      else:
          # The snapshot still has a renamed object under its former name.
          rows = [row for row in writer.places(item, name_in_awx(item)) if (item["type"], row["id"]) not in writer.taken]
          pk = only(item, rows)["id"] if rows else None
      if pk:
          writer.absent.append((item, pk))


  def remove(writer: Writer, ref: Ref, pk: int) -> None:
      """Deletes an object or revokes a role. The caller has made sure that nothing else goes with it."""
      if ref["type"] == "roles":
          content_roles.revoke(writer, ref)
      elif ref["type"] == "users" and ref["name"] in writer.hooks.admins:
          raise Failure("content cannot delete AWX's admin, or the Job's own user.")
      else:
          writer.api.delete(f"{ref['type']}/{pk}/")
          writer.log(ref, pk, "Deleted")
content_commit.py: |
  """The commit that a run of the content belongs to: its items, and whether a later one has replaced it."""

  import contextlib
  import hashlib
  import json
  import os
  import time

  import requests

  from . import content_variables, evidence, job, kube_api
  from .config import ContentConfig
  from .content_items import Item
  from .evidence import Code, Obstacle

  BATCH = "apis/batch/v1"
  SECRETS_FOLDER = "content-secrets"
  # A Job may be applied this many seconds before its ConfigMaps.
  LONGEST_APPLY = 10 * 60


  class Replaced(BaseException):
      """Ends the run wherever it is. It is no Exception, so that nothing takes it for one object's failure."""


  class Commit:
      config: ContentConfig
      items: list[Item]

      def __init__(self) -> None:
          self.digest, self.job_name = os.environ["CONTENT_DIGEST"], os.environ["JOB_NAME"]
          # Only a CronJob's run has one. The Job applies all resources.
          self.resource = os.environ.get("CONTENT_RESOURCE")
          self.instance: str = evidence.read_config("job.json")["instance"]["name"]

      def is_current(self) -> bool:
          """Asks the API server, since a mounted ConfigMap may be a minute old."""
          response = kube_api.request("GET", f"configmaps/{self.instance}-content-job", expect=404, timeout=10)
          return response.ok and json.loads(response.json()["data"]["job.json"])["digest"] == self.digest

      def check(self) -> None:
          """An API server that is out of reach proves nothing."""
          with contextlib.suppress(requests.RequestException):
              if not self.is_current():
                  raise Replaced

      def await_apply(self) -> None:
          deadline = time.monotonic() + LONGEST_APPLY

          def obstacle() -> Obstacle | None:
              try:
                  if self.is_current():
                      return None
              except requests.RequestException as error:
                  return Obstacle(f"the API server to show the content's ConfigMap: {describe(error)}")
              if time.monotonic() > deadline:
                  raise Replaced
              return Obstacle("this Job's content to be applied. If a later commit has replaced it, it ends by itself.")

          job.wait(obstacle)

      def read_mounts(self) -> Obstacle | None:
          self.check()
          self.config = evidence.read_config("job.json")
          parts = job.mounted("content")
          text = b"".join(parts.get(name, b"") for name in self.config["parts"])
          if (self.config["digest"], self.config["items_digest"]) != (self.digest, hashlib.sha256(text).hexdigest()):
              return Obstacle(
                  "the content's ConfigMaps to be of one commit. If a patch or an overlay changes their data, remove it."
              )
          self.items = content_variables.filled([json.loads(line) for line in sorted(text.splitlines())])
          return None

      def load(self) -> None:
          self.await_apply()
          if not self.resource:
              self.delete_earlier_jobs()
          job.wait(self.read_mounts)

      def await_secret(self, missing: list[str]) -> None:
          """Returns when one of the keys has a value. Each is written <Secret>/<key>."""
          name, _, key = missing[0].partition("/")
          obstacle = Obstacle(f"the key {key} of Secret {name}. Create it, or correct its name.", Code.MISSING_SECRET)

          def still_missing() -> Obstacle | None:
              self.check()
              files = (evidence.MOUNTS / SECRETS_FOLDER / path for path in missing)
              return None if any(file.exists() and file.read_bytes() for file in files) else obstacle

          job.wait(still_missing)

      def delete_earlier_jobs(self) -> None:
          """A finished Job that nothing prunes would keep `git revert` from running its commit again."""
          path = f"jobs?labelSelector=app.kubernetes.io/name={self.instance}-content"
          jobs = [found["metadata"] for found in kube_api.request("GET", path, api=BATCH).json()["items"]]
          created = {found["name"]: found["creationTimestamp"] for found in jobs if not found.get("ownerReferences")}
          for name, made in created.items():
              if made < created.get(self.job_name, ""):
                  delete_job(name)

      def withdraw(self) -> None:
          """For the same reason. The commit that removes all content may take this pod's rights too."""
          print("A later commit has replaced this content, so this Job deletes itself.")
          with contextlib.suppress(requests.RequestException):
              delete_job(self.job_name)


  def delete_job(name: str) -> None:
      kube_api.request("DELETE", f"jobs/{name}?propagationPolicy=Background", expect=404, api=BATCH)


  def describe(error: requests.RequestException) -> str:
      """In words that stay the same from one try to the next."""
      return "no answer" if error.response is None else f"status {error.response.status_code}"
content_compare.py: |
  """Compares an item's fields with an object's, and works out what to send for those that differ."""

  import base64
  import hashlib
  import json
  from collections.abc import Callable
  from typing import Any
  from urllib.parse import unquote

  import yaml

  from .content_items import Row
  from .content_secrets import KEEP, Stored, masked

  # Stands for a value that neither side has.
  NOTHING: Any = object()
  VARIABLES = ("variables", "extra_vars", "source_vars")
  # libyaml is ten times as fast, where the image has it.
  LOADER, DUMPER = getattr(yaml, "CSafeLoader", yaml.SafeLoader), getattr(yaml, "CSafeDumper", yaml.SafeDumper)


  def parsed(variables: Any) -> Any:
      """Reads a text as AWX does. One that cannot be read stays a text."""
      if not isinstance(variables, str):
          return variables or {}
      try:
          return json.loads(variables) or {}
      except ValueError:
          try:
              return yaml.load(variables, LOADER) or {}
          except (yaml.YAMLError, ValueError):
              return variables


  def same(one: Any, other: Any) -> bool:
      """Unlike ==, it tells true from 1."""
      if isinstance(one, dict) and isinstance(other, dict):
          # JSON has turned the item's keys into texts.
          one, other = ({str(name): value for name, value in side.items()} for side in (one, other))
          return one.keys() == other.keys() and all(same(one[name], other[name]) for name in one)
      if isinstance(one, list) and isinstance(other, list):
          return len(one) == len(other) and all(map(same, one, other))
      return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


  def kept(wanted: Any, present: Any) -> Any:
      """Puts what is there in place of each KEEP, and of a blank where a secret is stored."""
      if wanted == KEEP or (wanted in ("", None) and isinstance(present, Stored)):
          return present
      if isinstance(wanted, dict):
          there = present if isinstance(present, dict) else {}
          pairs = ((name, kept(value, there.get(name, NOTHING))) for name, value in wanted.items())
          return {name: value for name, value in pairs if value is not NOTHING}
      if isinstance(wanted, list):
          beside = [*(present if isinstance(present, list) else []), *[NOTHING] * len(wanted)]
          return [value for value in map(kept, wanted, beside) if value is not NOTHING]
      return wanted


  def with_other_inputs(wanted: Row, present: Row) -> Row:
      """AWX replaces the whole map. An empty input is the same as none."""
      return present | {name: value for name, value in kept(wanted, present).items() if value != "" or name in present}


  def with_other_options(wanted: Row, present: Row) -> Row:
      """A notification cannot lack an option, but a secret one may be empty."""
      return {name: "" for name, value in wanted.items() if value == KEEP} | present | kept(wanted, present)


  def with_other_messages(wanted: Any, present: Any) -> Any:
      """AWX keeps each message that is left out or null."""
      if not isinstance(wanted, dict) or not isinstance(present, dict):
          return wanted or present
      given = {name: value for name, value in wanted.items() if value or value == "" and name in present}
      return present | {name: with_other_messages(it, present.get(name)) if it else it for name, it in given.items()}


  def with_other_details(wanted: Row, present: Row) -> Row:
      """The list of questions is exact. Each keeps what the item does not say about it, such as a secret default."""
      if not wanted:
          return {}
      asked = {(old.get("variable"), old.get("type")): old for old in present.get("spec", [])}
      questions = []
      for question in wanted.get("spec", []):
          old = asked.get((question.get("variable"), question.get("type")), {})
          new = old | kept(question, old)
          if lines(new.get("choices")) == lines(old.get("choices", NOTHING)):
              new["choices"] = old["choices"]
          questions.append(new)
      return {"name": "", "description": ""} | present | wanted | {"spec": questions}


  def lines(choices: Any) -> Any:
      return [line for line in choices.splitlines() if line.strip()] if isinstance(choices, str) else choices


  # By type and field: how the item's value and the object's make the one that should be.
  MERGES: dict[tuple[str, str], Callable[[Any, Any], Any]] = {
      ("credentials", "inputs"): with_other_inputs,
      ("notification_templates", "notification_configuration"): with_other_options,
      ("notification_templates", "messages"): with_other_messages,
      ("job_templates", "survey_spec"): with_other_details,
      ("workflow_job_templates", "survey_spec"): with_other_details,
  }


  def change(kind: str, field: str, wanted: Any, present: Any) -> Any:
      """Returns what to send, or NOTHING. `present` is NOTHING for a new object."""
      if field in VARIABLES:
          return change_of_variables(wanted, present)
      if merge := MERGES.get((kind, field)):
          present = {} if present is NOTHING or present is None else present
          wanted = merge(wanted or {}, present)
      else:
          wanted = kept(wanted, present)
      if kind == "inventories" and field == "host_filter":
          wanted = unquote(wanted or "") or None
      if isinstance(wanted, str) and isinstance(present, str) and wanted.strip() == present.strip():
          return NOTHING
      return NOTHING if same(wanted, present) or (wanted is None and present == "") else masked(wanted)


  def change_of_variables(wanted: Any, present: Any) -> Any:
      if wanted in (KEEP, present):
          return NOTHING
      there = NOTHING if present is NOTHING else parsed(present)
      if isinstance(wanted, str):
          return NOTHING if same(parsed(wanted), there) else wanted
      wanted = kept(wanted or {}, there)
      if same(wanted, there):
          return NOTHING
      return yaml.dump(wanted, Dumper=DUMPER, sort_keys=False, allow_unicode=True, width=10_000) if wanted else ""


  def is_password(password: str, hashed: str) -> bool:
      """Checks a hash of Django's, which takes a tenth of a second or more. AWX strips a password."""
      algorithm, *rest = hashed.split("$")
      if algorithm != "pbkdf2_sha256":
          return False
      rounds, salt, digest = rest
      return hashlib.pbkdf2_hmac("sha256", password.strip().encode(), salt.encode(), int(rounds)) == base64.b64decode(
          digest
      )
content_delete.py: |
  """Deletes objects, each after those that use it, and none that the guard objects to."""

  from collections.abc import Callable
  from typing import NamedTuple

  from . import content_apply, content_drain
  from .content_api import Refused
  from .content_guard import Cost, Guard, Thing
  from .content_items import Failure, Ref, title
  from .content_writer import Writer


  class Doomed(NamedTuple):
      ref: Ref
      id: int
      # What it is a part of, as a host is of its inventory.
      whole: Thing | None
      # The input says that it is absent. Otherwise it has left the input.
      is_absent: bool


  def remove(writer: Writer, doomed: Doomed) -> bool:
      content_apply.remove(writer, doomed.ref, doomed.id)
      return True


  def remove_group(writer: Writer, group: Doomed) -> bool:
      """A DELETE would take along its children, and the hosts that are in no other group."""
      assert group.whole
      body = {"id": group.id, "disassociate": True}
      writer.api.post(
          f"inventories/{group.whole.id}/groups/", body, lambda: not writer.snapshot.by_id("groups", group.id)
      )
      writer.log(group.ref, group.id, "Deleted")
      return True


  # The types that need more than a DELETE. A function returns False if a later run has to finish its work.
  WAYS: dict[str, Callable[[Writer, Doomed], bool]] = {
      "groups": remove_group,
      "instances": lambda writer, node: content_drain.drain(writer, node.ref, node.id),
  }


  def is_busy(failure: Failure) -> bool:
      """AWX refuses while a job runs, and for up to a minute afterwards."""
      return isinstance(failure, Refused) and (failure.status == 409 or "still processing events" in str(failure))


  class Deletion:
      def __init__(self, writer: Writer, guard: Guard, doomed: dict[Thing, Doomed]) -> None:
          self.writer, self.guard, self.doomed = writer, guard, doomed
          self.costs: dict[Thing, Cost] = {}
          self.visited: set[Thing] = set()
          self.gone: set[Thing] = set()
          self.kept = 0

      def run(self) -> None:
          # An organization and its default credentials refer to each other. Starting from it, it goes last.
          for thing in sorted(self.doomed, key=lambda thing: (thing.type != "organizations", thing)):
              self.delete(self.unit(thing))
          for thing, part in self.doomed.items():
              if part.whole in self.gone and thing not in self.gone:
                  self.gone.add(thing)
                  self.writer.log(part.ref, thing.id, "Deleted")
              elif part.is_absent:
                  self.delete(thing)

      def unit(self, thing: Thing) -> Thing:
          """A whole that has to stay must not be emptied, so its parts are not deleted one by one."""
          whole = self.doomed[thing].whole
          return whole if whole and whole in self.doomed else thing

      def cost(self, thing: Thing) -> Cost:
          if thing not in self.costs:
              try:
                  cost = self.guard.cost(thing)
              except Failure as failure:
                  cost = Cost(set(), f"what uses it cannot be read: {failure}")
              self.costs[thing] = cost._replace(first=set(map(self.unit, cost.first)))
          return self.costs[thing]

      def objection(self, thing: Thing) -> Cost | None:
          """Its own, or that to anything which would have to go first."""
          queue, seen = [thing], {thing}
          for other in queue:
              cost = self.cost(other)
              if cost.objection:
                  affected = f"deleting it would affect {title(self.doomed[other].ref)}, which stays"
                  return cost if other == thing else cost._replace(objection=affected)
              queue += sorted(cost.first - seen - self.gone)
              seen |= cost.first
          return None

      def delete(self, thing: Thing) -> None:
          if thing in self.visited:
              return
          self.visited.add(thing)
          for other in sorted(self.cost(thing).first):
              self.delete(other)
          if objection := self.objection(thing):
              return self.keep(thing, objection)
          try:
              if WAYS.get(thing.type, remove)(self.writer, self.doomed[thing]):
                  self.gone.add(thing)
              else:
                  self.keep(thing, Cost(set(), "jobs still need it", is_passing=True))
          except Failure as failure:
              if is_busy(failure):
                  self.keep(thing, Cost(set(), "a job that has not ended uses it", is_passing=True))
              else:
                  self.costs[thing] = Cost(set(), str(failure))
                  self.writer.fail(self.doomed[thing].ref, failure)

      def keep(self, thing: Thing, cost: Cost) -> None:
          """Only what the input asks for in so many words is an error."""
          self.costs[thing], doomed = cost, self.doomed[thing]
          if doomed.is_absent and not cost.is_passing:
              self.writer.fail(doomed.ref, Failure(f"it is not deleted, since {cost.objection}."))
          else:
              self.kept += 1
              print(f"Kept {title(doomed.ref)}, since {cost.objection}. The next run tries again.")
content_drain.py: |
  """Removes a node without losing a job. AWX waits for the node's own jobs, but not for those of nodes behind it."""

  from collections.abc import Container

  from .content_api import Api
  from .content_items import Ref, Row, title
  from .content_nodes import DRAINING, is_outside
  from .content_writer import Writer
  from .running_jobs import TASK_MANAGER_LOCK


  def dependants(api: Api, pk: int, doomed: Container[int] = ()) -> list[Row]:
      """Lists the nodes that are in use and have no other way in, and those that stay and connect to this one."""
      nodes = {it["id"]: it for it in api.rows("instances/") if it["node_state"] != DRAINING or it["jobs_running"]}
      addresses = list(api.rows("receptor_addresses/"))
      own = {address["id"] for address in addresses if address["instance"] == pk}
      node = nodes.pop(pk, None)
      if not node or (not own and len(node["peers"]) < 2):
          return []
      doors = {address["instance"] for address in addresses if address["peers_from_control_nodes"]}
      reached = reach(api, {nodes[door]["hostname"] for door in doors & nodes.keys()}, list(nodes.values()))

      def depends(other: Row) -> bool:
          is_in_use = other["node_state"] == "ready" or other["jobs_running"] > 0
          stays_linked = other["id"] not in doomed and not own.isdisjoint(other["peers"])
          return stays_linked or (is_in_use and other["hostname"] not in reached)

      return [other for other in nodes.values() if is_outside(other) and depends(other)]


  def reach(api: Api, start: set[str], nodes: list[Row]) -> set[str]:
      """Follows the links among the nodes. One that is only declared may be waiting for a new bundle."""
      names, reached = {node["hostname"] for node in nodes}, set(start)
      known = api.get("mesh_visualizer/")["links"]
      links = [{link["source"], link["target"]} & names for link in known if link["link_state"] == "established"]
      while more := {name for link in links if link & reached for name in link} - reached:
          reached |= more
      return reached


  def drain(writer: Writer, ref: Ref, pk: int) -> bool:
      """Has AWX remove a node once its jobs have ended. Says whether it has gone."""
      if not (row := writer.snapshot.by_id("instances", pk)):
          return True
      # Where each of two nodes may be the other's way in, the guard cannot put them in order.
      if any(other["jobs_running"] for other in dependants(writer.api, pk)):
          return False
      is_new = row["node_state"] != DRAINING
      if is_new and row["node_type"] == "execution":
          writer.api.patch(f"instances/{pk}/", {"enabled": False})
          # The scheduler may be about to give it a job, which AWX's removal would not see yet.
          writer.snapshot.db.run("SELECT pg_advisory_xact_lock_shared(%s)", TASK_MANAGER_LOCK)
          row = writer.api.get(f"instances/{pk}/")
      # A task pod that ends forgets the removal, so an idle node that is still there is asked for again.
      if is_new or not row["jobs_running"]:
          writer.api.patch(f"instances/{pk}/", {"node_state": DRAINING})
      if row["jobs_running"]:
          print(f"The {title(ref)} takes no new job, and AWX removes it when its jobs have ended.")
          return False

      def obstacle() -> str | None:
          return f"a task pod to remove {title(ref)}." if writer.snapshot.by_id("instances", pk) else None

      writer.api.wait(obstacle)
      writer.log(ref, pk, "Deleted")
      return True
content_drift.py: |
  """Says who has changed by hand what a run has put back, as far as AWX's activity stream tells."""

  import itertools
  from datetime import datetime
  from typing import cast

  from .content_api import Api
  from .content_items import Failure, Item, Row, key, title
  from .content_run import Change
  from .evidence import Database

  TABLE = "CREATE TABLE IF NOT EXISTS awx_krm_content_runs (resource text PRIMARY KEY, started timestamptz NOT NULL)"
  RECORD = """
      INSERT INTO awx_krm_content_runs SELECT unnest(%s::text[]), %s
      ON CONFLICT (resource) DO UPDATE SET started = excluded.started
  """
  # Every job adds to the stream, so only this many of its newest entries are read.
  MOST_ENTRIES = 2000


  def is_cause(entry: Row, change: Change, former_id: int | None) -> bool:
      noun = change.item["type"].replace("inventories", "inventory").removesuffix("s")
      named, operation = entry["summary_fields"].get(noun, []), entry["operation"]
      changes = entry["changes"] or {}
      if noun == "setting":
          return any(setting.get("name") == change.item["name"] for setting in named)
      if noun == "role":
          holder = change.item["of"].get(entry["object1"])
          names = [it.get("username", it.get("name")) for it in entry["summary_fields"].get(entry["object1"], [])]
          is_its = holder is not None and holder["name"] in names and changes.get("object2_pk") == change.id
          return is_its and entry.get("object_association") == "role" and operation == "disassociate"
      if change.verb == "Created":
          return (operation, entry["object1"]) == ("delete", noun) and changes.get("id", 0) == former_id
      if not any(other.get("id") == change.id for other in named):
          return False
      if operation == "update":
          return entry["object1"] == noun and not changes.keys().isdisjoint(change.fields)
      is_relinked = not cast(Item, change.item).get("links", {}).keys().isdisjoint(change.fields)
      is_link = operation.endswith("associate") and entry.get("object_association") != "role"
      return is_relinked and is_link and noun in (entry["object1"], entry["object2"])


  class Drift:
      """Make it before the run. `former_ids` are those of the ledger, by the items' keys."""

      def __init__(self, db: Database, resources: set[str], former_ids: dict[str, int | None]) -> None:
          self.db, self.resources, self.former_ids = db, sorted(resources), former_ids
          db.run(TABLE)
          self.started: datetime = db.value("SELECT now()")
          last = "SELECT min(started) FROM awx_krm_content_runs WHERE resource = ANY(%s)"
          self.last_run: datetime | None = db.value(last, self.resources)

      def report(self, api: Api, user: int, changes: list[Change]) -> None:
          # What is new in the input, or has left it, cannot have been changed by hand.
          repairs = [it for it in changes if it.verb not in ("Deleted", "Revoked") and self.was_applied(it)]
          if repairs and self.last_run:
              try:
                  self.name_authors(self.entries_of_others(api, user, self.last_run), repairs)
              except Failure as failure:
                  print(f"Warning: the activity stream does not say who made these changes. {failure}")
          self.db.run(RECORD, self.resources, self.started)

      def was_applied(self, change: Change) -> bool:
          return change.item["type"] == "settings" or bool(self.former_ids.get(key(change.item)))

      def entries_of_others(self, api: Api, user: int, since: datetime) -> list[Row]:
          """The newest comes first."""
          entries = api.rows("activity_stream/", timestamp__gt=since.isoformat(), not__actor=user, order_by="-id")
          return [entry for entry in itertools.islice(entries, MOST_ENTRIES) if "actor" in entry["summary_fields"]]

      def name_authors(self, entries: list[Row], repairs: list[Change]) -> None:
          """An entry's values are never shown, since one may be a secret."""
          for change in repairs:
              former_id = self.former_ids.get(key(change.item))
              causes = [entry for entry in entries if is_cause(entry, change, former_id)]
              times = {entry["summary_fields"]["actor"]["username"]: entry["timestamp"] for entry in reversed(causes)}
              if times:
                  verb = {"Created": "deleted", "Granted": "revoked"}.get(change.verb, "changed")
                  authors = ", and by ".join(f"{name} at {time[:19]}Z" for name, time in times.items())
                  print(f"Drift: {title(change.item)} was {verb} by {authors}.")
content_guard.py: |
  """What a deletion would cost. AWX deletes some of what refers to an object, and silently unlinks the rest."""

  from collections.abc import Iterator
  from typing import NamedTuple

  from . import content_drain
  from .content_items import Ref, Row, name_field, title
  from .content_snapshot import Snapshot

  NODES = "workflow_job_template_nodes"
  TEMPLATES = "job_templates workflow_job_templates projects inventory_sources"
  NOTIFIERS = f"organizations system_job_templates {TEMPLATES}"
  PROMPTS = f"schedules {NODES}"
  LAUNCHERS = {"unified_job_template": PROMPTS + " workflow_job_nodes"}

  # By type: each field that can refer to it, and the lists that have this field. A job's history is not among them.
  REFERRERS: dict[str, dict[str, str]] = {
      "organizations": {
          "organization": "inventories teams credentials labels execution_environments notification_templates "
          "applications projects job_templates workflow_job_templates"
      },
      "users": {"user": "applications", "admin_role__members": "credentials"},
      "credential_types": {"credential_type": "credentials"},
      "credentials": {
          "credentials": f"job_templates inventory_sources {PROMPTS} unified_jobs",
          "credential": "projects execution_environments instance_groups",
          "signature_validation_credential": "projects",
          "webhook_credential": "job_templates workflow_job_templates",
          "galaxy_credentials": "organizations",
          "source_credential": "credential_input_sources",
          "target_credential": "credential_input_sources",
      },
      "execution_environments": {
          "default_environment": "organizations projects",
          "execution_environment": f"job_templates inventory_sources {PROMPTS}",
      },
      "instance_groups": {"instance_groups": f"organizations inventories job_templates inventory_sources {PROMPTS}"},
      "labels": {"labels": f"job_templates workflow_job_templates inventories {PROMPTS}"},
      "notification_templates": {
          **{f"notification_templates_{on}": NOTIFIERS for on in ("started", "success", "error")},
          "notification_templates_approvals": "organizations workflow_job_templates",
      },
      "projects": {"project": "job_templates", "source_project": "inventory_sources", **LAUNCHERS},
      "inventories": {
          "inventory": f"job_templates workflow_job_templates {PROMPTS} inventory_sources groups hosts",
          "input_inventories": "inventories",
      },
      "inventory_sources": LAUNCHERS,
      "groups": {"groups": "hosts", "parents": "groups", "children": "groups"},
      "job_templates": LAUNCHERS,
      "workflow_job_templates": {"workflow_job_template": NODES, **LAUNCHERS},
  }
  # Of these lists only some rows count: jobs that have not ended, and a user's private credentials.
  ONLY: dict[tuple[str, str], Row] = {
      ("unified_jobs", "credentials"): {"status__in": "new,pending,waiting,running"},
      ("workflow_job_nodes", "unified_job_template"): {"workflow_job__status__in": "new,pending,waiting,running"},
      ("credentials", "admin_role__members"): {"organization__isnull": "true"},
  }
  DEFAULT_EE = "DEFAULT_EXECUTION_ENVIRONMENT"
  JOBS = ("unified_jobs", "workflow_job_nodes")
  # By type: the field and the type of the whole that it is a part of. It goes with that whole, or stays with it.
  WHOLES = {
      **dict.fromkeys(["hosts", "groups", "inventory_sources"], ("inventory", "inventories")),
      "credential_input_sources": ("target_credential", "credentials"),
      NODES: ("workflow_job_template", "workflow_job_templates"),
  }


  class Thing(NamedTuple):
      type: str
      id: int


  class Cost(NamedTuple):
      """The doomed objects that must go first, or the reason why this one stays."""

      first: set[Thing]
      objection: str | None = None
      # The objection ends with a job.
      is_passing: bool = False


  def whole_of(kind: str, row: Row) -> Thing | None:
      return Thing(WHOLES[kind][1], row[WHOLES[kind][0]]) if kind in WHOLES else None


  def creator(row: Row) -> int | None:
      return row.get("summary_fields", {}).get("created_by", {}).get("id")


  class Guard:
      """Of the objects in the ledger, `ours` has all and `dropped` those that left the input. `user` is our login."""

      def __init__(self, awx: Snapshot, user: int, doomed: set[Thing], ours: set[Thing], dropped: set[Thing]) -> None:
          self.awx, self.user, self.doomed, self.ours, self.dropped = awx, user, doomed, ours, dropped

      def referrers(self, thing: Thing) -> Iterator[tuple[Thing, Row]]:
          if thing.type == "instances":
              doomed = {other.id for other in self.doomed if other.type == thing.type}
              for row in content_drain.dependants(self.awx.api, thing.id, doomed):
                  yield Thing(thing.type, row["id"]), row
          for field, kinds in REFERRERS.get(thing.type, {}).items():
              for kind in kinds.split():
                  for row in self.awx.api.rows(kind + "/", **{field: thing.id}, **ONLY.get((kind, field), {})):
                      if not row.get("pending_deletion"):
                          yield Thing(kind, row["id"]), row

      def goes_along(self, thing: Thing, other: Thing, row: Row) -> bool:
          """Says whether a referrer may be deleted by AWX, since it is ours or was made by something of ours."""
          if other.type == "labels":
              return other in self.dropped or (other not in self.ours and creator(row) == self.user)
          if other.type == "schedules":
              return row["unified_job_template"] == thing.id and thing.type in TEMPLATES.split() and other in self.dropped
          if whole_of(other.type, row) != thing:
              return False
          if other in self.doomed or other in self.ours:
              return other in self.doomed or other in self.dropped
          is_imported = self.awx.imported("children" if other.type == "groups" else other.type, [other.id])
          return bool(is_imported) or row.get("source") == "constructed"

      def cost(self, thing: Thing) -> Cost:
          if thing.type == "execution_environments" and self.awx.api.get("settings/all/").get(DEFAULT_EE) == thing.id:
              return Cost(set(), f"the setting {DEFAULT_EE} names it")
          first = set()
          for other, row in self.referrers(thing):
              if other.type in JOBS:
                  return Cost(set(), "a job that has not ended uses it", is_passing=True)
              if thing.type == "groups" and other in self.ours:
                  continue  # the input has taken it out of the group
              if self.goes_along(thing, other, row):
                  # An inventory's own list has shown all that its groups hold.
                  own = Cost(set()) if other.type == "groups" else self.cost(other)
                  if own.objection:
                      return own
                  first |= own.first
              elif other in self.doomed:
                  first.add(other)
              else:
                  name = title(Ref(type=other.type, name=row[name_field(other.type)]))
                  return Cost(set(), f"deleting it would affect {name}, which stays")
          return Cost(first)
content_hosts.py: |
  """Hosts, which are made in bulk."""

  from collections import defaultdict

  from .content_api import Refused
  from .content_compare import parsed
  from .content_items import Item, Row, key, name_in_awx
  from .content_secrets import KEEP
  from .content_writer import Writer

  # AWX's default for BULK_HOST_MAX_CREATE.
  BULK_SIZE = 100


  def wanted(writer: Writer, host: Item, row: Row | None) -> Row:
      """AWX would turn the port in a name into a variable."""
      fields = writer.wanted(host)
      if port := host["name"].strip().removeprefix(name_in_awx(host)):
          given = fields.get("variables", KEEP)
          variables = parsed((row or {}).get("variables") if given == KEEP else given)
          if isinstance(variables, dict):
              fields["variables"] = variables | {"ansible_ssh_port": int(port[1:])}
      return fields


  def write(writer: Writer, host: Item) -> None:
      if not writer.is_left_alone(host):
          row = writer.locate(host)
          writer.write_fields_and_links(host, wanted(writer, host, row), row)


  def create_missing(writer: Writer, hosts: list[Item]) -> None:
      missing: dict[int, list[tuple[Item, Row]]] = defaultdict(list)

      def collect(writer: Writer, host: Item) -> None:
          if not writer.locate(host):
              body = writer.differences(host, wanted(writer, host, None), None)
              missing[body.pop("inventory")].append((host, body))

      for host in hosts:
          writer.attempt(host, collect)
      for inventory, new in missing.items():
          for start in range(0, len(new), BULK_SIZE):
              create(writer, inventory, new[start : start + BULK_SIZE])


  def create(writer: Writer, inventory: int, new: list[tuple[Item, Row]]) -> None:
      """AWX refuses all for one bad host, so the list is halved until that one is alone. The next step reports it."""
      if len(new) < 2:
          return

      def made() -> dict[str, Row]:
          rows = writer.snapshot.fetch("hosts", {body["name"] for _, body in new})
          return {row["name"]: row for row in rows if row["inventory"] == inventory}

      try:
          writer.api.post("bulk/host_create/", {"inventory": inventory, "hosts": [body for _, body in new]}, made)
      except Refused:
          create(writer, inventory, new[: len(new) // 2])
          create(writer, inventory, new[len(new) // 2 :])
          return
      rows = made()
      for host, body in new:
          if row := rows.get(body["name"]):
              writer.started.add(key(host))
              writer.log(host, writer.adopt(host, row)["id"], "Created")
content_instance_groups.py: |
  """Instance groups. Members go into the policy's list, from which AWX works out the real ones again and again."""

  from types import SimpleNamespace

  from .content_items import Failure, Item, Ref, Row, title
  from .content_writer import Writer
  from .marks import DEFAULT_GROUP, is_marked


  def is_of_awx(group: Row) -> bool:
      """Each task pod and each migration Job writes these, so content must not."""
      return group["name"] in (DEFAULT_GROUP, "controlplane") or is_marked(SimpleNamespace(**group))


  def write(writer: Writer, group: Item) -> None:
      wanted, row = writer.wanted(group), writer.locate(group)
      if (members := group.get("links", {}).get("instances")) is not None:
          names, present = [member(writer, ref) for ref in members], row["policy_instance_list"] if row else []
          wanted["policy_instance_list"] = present if set(names) == set(present) else names
      if row and is_of_awx(row):
          if group.get("state") != "exists" and (differing := writer.differences(group, wanted, row)):
              fields = ", ".join(sorted(differing))
              raise Failure(f"the AWX resource owns it, so {fields} cannot be set here. Use its container_groups.")
          writer.adopt(group, row)
          return
      if writer.is_left_alone(group):
          return
      if row and wanted.get("credential") not in (None, row["credential"]):
          row = row | {"is_container_group": None}  # so that it is sent, since AWX takes a credential only beside it
      plain = group.copy()
      plain["links"] = {}
      writer.write_fields_and_links(plain, wanted, row)


  def member(writer: Writer, ref: Ref) -> str:
      """AWX would take these into the list, and never run a job on them."""
      node = writer.row_of(ref)
      if node["node_type"] in ("control", "hop"):
          raise Failure(f"its member {title(ref)} is a task pod or a hop node, and runs no jobs.")
      return str(node["hostname"])
content_items.py: |
  """The items of AWXContent, as internal/content/item.go describes them."""

  import json
  from collections.abc import Iterator
  from typing import Any, NotRequired, TypedDict

  # An object as AWX's API shows it, or some of its fields.
  Row = dict[str, Any]

  NAME_FIELDS = {
      "users": "username",
      "instances": "hostname",
      "workflow_job_template_nodes": "identifier",
      "credential_input_sources": "input_field_name",
  }


  class Ref(TypedDict):
      type: str
      name: str
      of: NotRequired[dict[str, "Ref | None"]]


  class Item(Ref):
      resource: str
      state: NotRequired[str]
      former_name: NotRequired[str]
      copy_from: NotRequired[Ref]
      fields: NotRequired[Row]
      refs: NotRequired[dict[str, Ref | None]]
      links: NotRequired[dict[str, list[Ref]]]
      adds_only: NotRequired[list[str]]


  class Failure(Exception):
      """Why one object cannot be applied. The others go on."""


  class HeldBack(Failure):
      """Names the object that has failed, and that this one needs."""


  def ref_of(ref: Ref) -> Ref:
      """Leaves out all but an item's identity."""
      bare = Ref(type=ref["type"], name=ref["name"])
      if ref.get("of"):
          bare["of"] = ref["of"]
      return bare


  def key(ref: Ref) -> str:
      return json.dumps(ref_of(ref), sort_keys=True)


  def name_field(kind: str) -> str:
      return NAME_FIELDS.get(kind, "name")


  def name_in_awx(ref: Ref) -> str:
      """AWX strips a name, and takes the port off a host's."""
      name = ref["name"].strip()
      host, _, port = name.partition(":")
      return host if ref["type"] == "hosts" and port.isdecimal() else name


  def part(ref: Ref, field: str) -> Ref:
      """Returns a part of the identity that the type cannot lack, such as a host's inventory."""
      found = ref.get("of", {}).get(field)
      if not found:
          raise Failure(f"it has no {field}.")
      return found


  def references(item: Item) -> Iterator[Ref]:
      yield from filter(None, [*item.get("of", {}).values(), *item.get("refs", {}).values(), item.get("copy_from")])
      for linked in item.get("links", {}).values():
          yield from linked


  def title(ref: Ref) -> str:
      """Names an object for the log: job template "deploy" (Ops)."""
      parts = [other for _, other in sorted(ref.get("of", {}).items()) if other]
      noun = ref["type"].replace("inventories", "inventory").removesuffix("s").replace("_", " ")
      within = ", ".join(title(other) if ref["type"] == "roles" else other["name"] for other in parts)
      return f"{noun} {json.dumps(ref['name'], ensure_ascii=False)}" + (f" ({within})" if within else "")
content_ledger.py: |
  """Which of AWX's objects belong to which AWXContent. It is a table among AWX's own, so that it goes with the data.

  An item gets its entry before its object is made, and the object's id afterwards. So a run that is killed in between
  leaves a trace.
  """

  import json
  from datetime import datetime
  from typing import NamedTuple

  from . import content_roles
  from .content_items import Failure, Item, Ref, key
  from .content_writer import Writer
  from .evidence import Database

  TABLE = """
      CREATE TABLE IF NOT EXISTS awx_krm_content (
          ref text NOT NULL, resource text NOT NULL, since timestamptz NOT NULL, id bigint, holder text, former text
      )
  """
  INSERT = """
      INSERT INTO awx_krm_content (ref, resource, since, id, holder, former)
      SELECT * FROM unnest(%s::text[], %s::text[], %s::timestamptz[], %s::bigint[], %s::text[], %s::text[])
  """


  class Entry(NamedTuple):
      key: str
      resource: str
      since: datetime
      id: int | None = None
      # Of a role: the user or team that has it, as a path of the API.
      holder: str | None = None
      # The key before the last rename, to which `git revert` goes back.
      former: str | None = None

      @property
      def ref(self) -> Ref:
          return json.loads(self.key)

      @property
      def identity(self) -> tuple[str, int | None, str | None]:
          """It outlasts a rename, also one of what the object is in."""
          return self.ref["type"], self.id, self.holder


  def is_tracked(item: Item) -> bool:
      return item.get("state") != "absent" and item["type"] != "settings"


  class Ledger:
      def __init__(self, db: Database) -> None:
          self.db = db
          db.run(TABLE)
          rows = db.run("SELECT ref, resource, since, id, holder, former FROM awx_krm_content ORDER BY ref")
          self.entries = {row[0]: Entry(*row) for row in rows}
          self.stored = dict(self.entries)

      def save(self) -> None:
          changed = [entry for name, entry in self.entries.items() if self.stored.get(name) != entry]
          outdated = [name for name, entry in self.stored.items() if self.entries.get(name) != entry]
          if changed or outdated:
              with self.db.connection.transaction():
                  self.db.run("DELETE FROM awx_krm_content WHERE ref = ANY(%s)", outdated)
                  if changed:
                      self.db.run(INSERT, *map(list, zip(*changed, strict=True)))
          self.stored = dict(self.entries)

      def id_of(self, ref: Ref) -> int | None:
          entry = self.entries.get(key(ref))
          return entry.id if entry else None

      def announce(self, items: list[Item]) -> None:
          """Call it before anything is written."""
          now = self.db.value("SELECT now()")
          for item in filter(is_tracked, items):
              entry = self.entries.get(key(item)) or Entry(key(item), "", now)
              self.entries[entry.key] = entry._replace(resource=item["resource"])
          self.save()

      def record(self, writer: Writer, declared: set[str]) -> None:
          """Takes in what the writer has found or made. `declared` has the items of all resources."""
          created = {key(change.item) for change in writer.changes if change.verb == "Created"}
          known = {entry.identity for entry in self.entries.values()}
          for name, entry in list(self.entries.items()):
              item, row = writer.items.get(name), writer.rows.get(name)
              if item and row:
                  self.entries[name] = entry = entry._replace(id=row["id"], holder=holder_of(writer, item))
                  if item.get("state") == "exists" and name not in created and entry.identity not in known:
                      del self.entries[name]  # it was there before, and is not taken over
              elif entry.id is None and name not in declared:
                  self.trace(writer, entry)
          self.drop_former_names(declared)
          self.save()

      def trace(self, writer: Writer, entry: Entry) -> None:
          """Looks for what a killed run has made of an item that has left the input since."""
          del self.entries[entry.key]
          try:
              if entry.ref["type"] == "roles":
                  ids = [role] if (role := content_roles.granted(writer, entry.ref)) else []
              else:
                  found = writer.search(entry.ref, entry.ref["name"])
                  rows = filter(None, (writer.snapshot.by_id(entry.ref["type"], row["id"]) for row in found))
                  ids = [row["id"] for row in rows if datetime.fromisoformat(row["created"]) >= entry.since]
          except Failure:
              return  # in doubt it is not ours
          if len(ids) == 1:
              self.entries[entry.key] = entry._replace(id=ids[0], holder=holder_of(writer, entry.ref))

      def drop_former_names(self, declared: set[str]) -> None:
          present = {entry.identity: entry for entry in self.entries.values() if entry.key in declared}
          for entry in self.dropped(declared):
              if renamed := present.get(entry.identity):
                  self.entries[renamed.key] = renamed._replace(former=entry.key)
                  del self.entries[entry.key]
              elif entry.former not in declared:  # it has simply left, so a later item of that name is another object
                  self.entries[entry.key] = entry._replace(former=None)

      def dropped(self, declared: set[str]) -> list[Entry]:
          """Lists the objects that no resource declares any more."""
          return [entry for entry in self.entries.values() if entry.id and entry.key not in declared]

      def forget(self, keys: set[str]) -> None:
          self.entries = {name: entry for name, entry in self.entries.items() if name not in keys}
          self.save()


  def holder_of(writer: Writer, ref: Ref) -> str | None:
      if ref["type"] != "roles":
          return None
      kind, holder, _ = content_roles.parties(writer, ref)
      return f"{kind}/{holder['id']}"
content_links.py: |
  """Writes an object's lists of other objects, such as a template's credentials."""

  import contextlib

  from .content_api import Refused
  from .content_items import Failure, HeldBack, Item, Ref, Row, key
  from .content_run import Run
  from .content_snapshot import LINKS, slim

  # A group gets the members that there are, also if one of them has failed.
  MEMBERS = ("hosts", "children")


  def check(run: Run, item: Item) -> None:
      """Nothing is written of an object whose links cannot be made."""
      for path, refs in item.get("links", {}).items():
          if path not in (*MEMBERS, "labels"):
              for ref in refs:
                  run.row_of(ref)


  def label_id(run: Run, item: Item, row: Row, label: Ref) -> int:
      """Makes a label that is missing. Without an organization it is in that of its user."""
      if key(label) in run.failed:
          raise HeldBack(run.failed[key(label)])
      if organization := label.get("of", {}).get("organization"):
          home = run.row_of(organization)["id"]
      else:
          parents = [run.row_of(other) for other in item.get("of", {}).values() if other]
          home = next(filter(None, (it.get("organization") for it in (row, *parents))), None)

      def at_home() -> Row | None:
          return next((it for it in run.snapshot.named("labels", label["name"]) if it["organization"] == home), None)

      def made() -> Row | None:
          run.snapshot.forget("labels")
          return at_home()

      elsewhere = [] if organization else run.snapshot.named("labels", label["name"])
      found = at_home() or (elsewhere[0] if len(elsewhere) == 1 else None)
      if not found:
          found = slim(run.api.post("labels/", {"name": label["name"], "organization": home}, made))
          run.snapshot.update("labels", found)
          run.log(label, found["id"], "Created")
      return int(found["id"])


  def changes(run: Run, item: Item, row: Row, path: str, refs: list[Ref]) -> tuple[list[int], list[int]]:
      """Returns the ids to detach, and those to attach. AWX keeps the order of attaching."""
      ids = [label_id(run, item, row, ref) if path == "labels" else run.row_of(ref)["id"] for ref in refs]
      wanted, present = list(dict.fromkeys(ids)), run.snapshot.linked(item["type"], row["id"], path)
      if path in LINKS and LINKS[path].is_ordered:
          staying = [pk for pk in present if pk in wanted]
          stays = {pk for at, pk in enumerate(staying) if staying[: at + 1] == wanted[: at + 1]}
      else:
          stays = set(present) & set(wanted)
      surplus = [] if path in item.get("adds_only", []) else [pk for pk in present if pk not in stays]
      imported = run.snapshot.imported(path, surplus)
      return [pk for pk in surplus if pk not in imported], [pk for pk in wanted if pk not in stays]


  def write(run: Run, item: Item, row: Row, path: str, refs: list[Ref], changed: set[str]) -> None:
      usable, failures = [], []
      for ref in refs:
          try:
              if path in MEMBERS:
                  run.row_of(ref)
              usable.append(ref)
          except Failure as failure:
              failures.append(failure)
      detach, attach = changes(run, item, row, path, usable)
      detach = [] if failures else detach

      def send(pk: int, attaches: bool) -> None:
          body = {"id": pk} if attaches else {"id": pk, "disassociate": True}
          run.api.post(
              f"{item['type']}/{row['id']}/{path}/",
              body,
              lambda: (pk in run.snapshot.linked(item["type"], row["id"], path)) == attaches,
          )
          changed.add(path)

      for pk in detach:  # first, since a template takes one credential of a type
          send(pk, False)
      if detach and path == "labels":
          run.snapshot.forget("labels")
      try:
          for pk in attach:
              send(pk, True)
      except Refused:
          for pk in detach:  # rather the old ones than none
              with contextlib.suppress(Refused):
                  send(pk, True)
          raise
      if failures:
          raise failures[0]
content_login.py: |
  """The login of the content's runs: a superuser with no password, and a token that lasts only while a run renews it.

  It is made in the database, so it depends on no password, and on none of AWX's settings for signing in.
  """

  import contextlib
  import hashlib
  import secrets

  import psycopg

  from . import job
  from .evidence import Database

  USERNAME = "awx-krm-content"
  # The user's password field. It matches no password, and AWX's API cannot set it. It must never change.
  MARK = "!awx-krm-content"
  # What a killed run, or a backup, is left with. It is longer than any one request.
  LIFETIME = "interval '5 minutes'"

  CREATE_USER = """
      INSERT INTO auth_user
          (username, password, first_name, last_name, email, is_superuser, is_staff, is_active, date_joined)
      VALUES (%s, %s, '', '', '', true, false, true, now()) ON CONFLICT (username) DO NOTHING
  """
  # AWX gives each superuser this role, and some of its checks ask only for that.
  JOIN_ADMINISTRATORS = """
      INSERT INTO main_rbac_roles_members (role_id, user_id)
      SELECT id, %s FROM main_rbac_roles WHERE singleton_name = 'system_administrator' ON CONFLICT DO NOTHING
  """


  class Login:
      """Use it only with the content's lock held, since it removes the tokens of all other runs."""

      def __init__(self, db: Database) -> None:
          self.db = db
          if not db.has_column("main_oauth2accesstoken", "token"):
              raise job.Refusal("this build of AWX has no tokens, which AWXContent needs. Use a release that has them.")
          if not self.find_user():
              db.run(CREATE_USER, USERNAME, MARK)
          if not (found := self.find_user()):
              raise job.Refusal(f"AWX has another user named {USERNAME}, or it was given a password. Rename that user.")
          self.user: int = found[0][0]
          self.username: str = found[0][1]
          db.run("UPDATE auth_user SET is_superuser = true WHERE id = %s AND NOT is_superuser", self.user)
          if db.has_column("main_rbac_roles", "singleton_name"):
              db.run(JOIN_ADMINISTRATORS, self.user)

      def find_user(self) -> list[tuple[int, str]]:
          return self.db.run("SELECT id, username FROM auth_user WHERE password = %s ORDER BY id", MARK)

      def new_token(self) -> str:
          token = secrets.token_urlsafe(32)
          values = {"user_id": self.user, "token": token, "scope": "write", "description": ""}
          if self.db.has_column("main_oauth2accesstoken", "token_checksum"):  # Ascender finds a token by this
              values["token_checksum"] = hashlib.sha256(token.encode()).hexdigest()
          self.remove_tokens()
          self.db.run(
              f"INSERT INTO main_oauth2accesstoken (created, updated, modified, expires, {', '.join(values)}) "
              f"VALUES (now(), now(), now(), now() + {LIFETIME}{', %s' * len(values)})",
              *values.values(),
          )
          return token

      def renew(self) -> None:
          self.db.run(f"UPDATE main_oauth2accesstoken SET expires = now() + {LIFETIME} WHERE user_id = %s", self.user)

      def remove_tokens(self) -> None:
          self.db.run("DELETE FROM main_oauth2accesstoken WHERE user_id = %s", self.user)

      def close(self) -> None:
          with contextlib.suppress(psycopg.OperationalError):  # then the token expires
              self.remove_tokens()
content_nodes.py: |
  """Execution nodes and hop nodes outside the cluster: their fields and peers, and their lines for `status`."""

  from . import hold
  from .content_api import Api
  from .content_items import Failure, Item, Ref, Row, key, title
  from .content_writer import Writer
  from .evidence import Code, tell

  DRAINING = "deprovisioning"


  def is_outside(node: Row) -> bool:
      """The others are task pods, and the hop nodes of AWXMeshIngress resources."""
      return node["node_type"] in ("execution", "hop") and not node["managed"]


  def write(writer: Writer, node: Item) -> None:
      row = writer.locate(node)
      if row and not is_outside(row):
          raise Failure("it is a task pod or an AWXMeshIngress, which content can only refer to. Remove the entry.")
      if row and row["node_state"] == DRAINING:
          raise Failure("AWX is removing it, which cannot be stopped. Run again when it has gone, and install it anew.")
      if writer.is_left_alone(node):
          return
      wanted = writer.wanted(node)
      if "capacity_adjustment" in wanted:
          wanted["capacity_adjustment"] = f"{wanted['capacity_adjustment']:.2f}"  # as AWX shows it
      if "peers" in node.get("links", {}):
          wanted["peers"] = peers_of(writer, node, row["peers"] if row else [])
      switches = hold_back(writer, node, wanted, row)
      plain = node.copy()
      plain["links"] = {}
      row = writer.write_fields_and_links(plain, wanted, row)
      list_as_held(writer, row, switches)


  def peers_of(writer: Writer, node: Item, present: list[int]) -> list[int]:
      ids = [pk for peer in node["links"]["peers"] if (pk := address_of(writer, peer, present))]
      return present if set(ids) == set(present) else ids


  def address_of(writer: Writer, peer: Ref, present: list[int]) -> int | None:
      """Peers are written first. In a ring one cannot be, so a new link to it is left to close_ring."""
      is_unwritten = key(peer) in writer.started and key(peer) not in writer.rows and key(peer) not in writer.failed
      rows = writer.candidates(peer) if is_unwritten else [writer.row_of(peer)]
      addresses = [address for row in rows for address in writer.api.rows("receptor_addresses/", instance=row["id"])]
      linked = [address["id"] for address in addresses if address["id"] in present]
      # An AWXMeshIngress has a second address, which only the cluster can reach.
      usable = linked if is_unwritten else linked + [address["id"] for address in addresses if not address["is_internal"]]
      if not usable and not is_unwritten:
          field = "an external_hostname" if addresses else "a listener_port"
          raise Failure(f"its peer {title(peer)} has no address to connect to. Give that one {field}.")
      return usable[0] if usable else None


  def close_ring(writer: Writer, node: Item) -> None:
      if len(writer.rows[key(node)]["peers"]) < len(node.get("links", {}).get("peers", [])):
          write(writer, node)


  def hold_back(writer: Writer, node: Item, wanted: Row, row: Row | None) -> dict[str, bool]:
      """Under a restore's hold, switches off what `wanted` has on. Returns what each switch is to be afterwards."""
      if not hold.is_on(writer.snapshot.db):
          return {}
      if not row:
          writer.notes.begin(node)
      if writer.notes.is_unfinished(node):
          wanted.setdefault("enabled", True)
      is_hop = (row or wanted).get("node_type") == "hop"
      fields = ["peers_from_control_nodes"] if is_hop else ["enabled", "peers_from_control_nodes"]
      switches = {field: wanted[field] for field in fields if field in wanted}
      wanted.update(dict.fromkeys(switches, False))
      return switches


  def list_as_held(writer: Writer, row: Row, switches: dict[str, bool]) -> None:
      for field, is_on in switches.items():
          if field == "enabled":
              table, ids = "main_instance", [row["id"]]
          else:
              addresses = writer.api.rows("receptor_addresses/", instance=row["id"])
              table, ids = "main_receptoraddress", [it["id"] for it in addresses if it["canonical"]]
          for pk in ids:
              hold.switch_to_write(writer.snapshot.db, f"{table}.{field}", pk, is_on)


  def report(api: Api) -> None:
      for node in filter(is_outside, api.rows("instances/")):
          name, state = node["hostname"], state_of(node)
          text = f"The node {name} is {state.replace('-', ' ')}."
          tell(Code.NODE, text, name=name, id=node["id"], type=node["node_type"], state=state)


  def state_of(node: Row) -> str:
      if node["node_state"] == DRAINING:
          return "draining"
      if not node["last_seen"]:
          return "not-installed"
      if not node["enabled"]:
          return "disabled"
      return "ready" if node["node_state"] == "ready" else "unavailable"
content_notes.py: |
  """What one run tells the next. It is a table among AWX's own, so that it goes wherever the data goes.

  One kind of note says that an object is half made. The other says what AWX has made of a value, where that is not the
  value itself: a password's hash, a rule with another time zone, a map with defaults. It is a hash under the secret key.
  """

  import hmac
  import json
  from typing import Any

  from .content_items import Ref, key
  from .evidence import Database

  TABLE = """
      CREATE TABLE IF NOT EXISTS awx_krm_content_notes (ref text, subject text, note text, PRIMARY KEY (ref, subject))
  """
  RECORD = """
      INSERT INTO awx_krm_content_notes VALUES (%s, %s, %s) ON CONFLICT (ref, subject) DO UPDATE SET note = excluded.note
  """
  UNFINISHED = "(unfinished)"


  class Notes:
      def __init__(self, db: Database, secret_key: bytes) -> None:
          self.db, self.secret_key = db, secret_key
          db.run(TABLE)
          self.notes = {(ref, subject): note for ref, subject, note in db.run("SELECT * FROM awx_krm_content_notes")}

      def record(self, ref: Ref, subject: str, note: str) -> None:
          self.db.run(RECORD, key(ref), subject, note)
          self.notes[key(ref), subject] = note

      def begin(self, ref: Ref) -> None:
          self.record(ref, UNFINISHED, "")

      def is_unfinished(self, ref: Ref) -> bool:
          return (key(ref), UNFINISHED) in self.notes

      def finish(self, ref: Ref) -> None:
          if self.notes.pop((key(ref), UNFINISHED), None) is not None:
              self.db.run("DELETE FROM awx_krm_content_notes WHERE ref = %s AND subject = %s", key(ref), UNFINISHED)

      def digest(self, ref: Ref, sent: Any, stored: Any) -> str:
          return hmac.digest(
              self.secret_key, json.dumps([key(ref), sent, stored], sort_keys=True).encode(), "sha256"
          ).hex()

      def record_rewrite(self, ref: Ref, field: str, sent: Any, stored: Any) -> None:
          self.record(ref, field, self.digest(ref, sent, stored))

      def is_rewrite(self, ref: Ref, field: str, sent: Any, stored: Any) -> bool:
          return self.notes.get((key(ref), field)) == self.digest(ref, sent, stored)
content_projects.py: |
  """Projects and their syncs. AWX refuses a template whose playbook was not in its project at the last sync."""

  import re
  import time

  from . import content_links
  from .content_api import Refused
  from .content_items import Failure, Item, Ref, Row, key, title
  from .content_writer import Writer

  # A change of these makes AWX sync a project.
  SOURCE = {"scm_type", "scm_url", "scm_branch", "scm_refspec"}
  QUEUED = ("new", "pending", "waiting")
  FAILED_TASK = re.compile(r"^(?:fatal|ERROR).*?(?=^PLAY RECAP|\Z)", re.MULTILINE | re.DOTALL)
  LONGEST_REASON = 800


  def write(writer: Writer, project: Item) -> None:
      """A project is unfinished until the sync that a write has started succeeds, in this run or a later one."""
      if writer.is_left_alone(project):
          return
      content_links.check(writer, project)
      wanted, row = writer.wanted(project), writer.locate(project)
      if row and wanted.get("allow_override") is False:
          del wanted["allow_override"]  # templates may rely on it until they are written
      if wanted.get("scm_type", row and row["scm_type"]):
          wanted.pop("local_path", None)  # AWX chooses it
          if SOURCE & writer.differences(project, wanted, row).keys():
              writer.notes.begin(project)
      writer.write_fields_and_links(project, wanted, row)


  def stop_overrides(writer: Writer, project: Item) -> None:
      if project.get("fields", {}).get("allow_override") is False and not writer.is_left_alone(project):
          writer.write_fields_and_links(project, {"allow_override": False}, writer.rows[key(project)])


  def sync(writer: Writer, items: list[Item]) -> None:
      """Syncs the unfinished projects and those that lack a template's playbook, all at once."""
      # These have a sync that this run has started.
      started = {it.id for it in writer.changes if it.item["type"] == "projects" and SOURCE & {*(it.fields or SOURCE)}}
      awaited: dict[int, Ref] = {}
      playbooks: dict[int, list[str]] = {}

      def need(ref: Ref, enough: tuple[str, ...]) -> None:
          project = writer.row_of(ref)
          if project["scm_type"]:
              if project["id"] not in started and last_sync(writer, project["id"]).get("status") not in enough:
                  writer.api.post(f"projects/{project['id']}/update/", {})
                  started.add(project["id"])
              awaited[project["id"]] = ref

      for item in items:
          project = item.get("refs", {}).get("project")
          try:
              if item["type"] == "projects" and writer.notes.is_unfinished(item):
                  need(item, (*QUEUED, "running", "successful"))
              elif project and lacks_playbook(writer, item, project, playbooks):
                  need(project, QUEUED)
          except Refused as refusal:
              writer.fail(project or item, refusal)
          except Failure:
              continue  # the item's own step reports it
      for pk, ref in awaited.items():
          wait_for(writer, ref, pk)


  def lacks_playbook(writer: Writer, template: Item, ref: Ref, playbooks: dict[int, list[str]]) -> bool:
      """AWX checks the playbook at every write of a template, whichever field changes."""
      project, row = writer.row_of(ref), writer.locate(template)
      if not project["scm_type"] or project["allow_override"]:
          return False
      if row and template.get("state") == "exists":
          return False
      if row and not writer.differences(template, writer.wanted(template), row):
          return False
      if project["id"] not in playbooks:
          playbooks[project["id"]] = writer.api.get(f"projects/{project['id']}/playbooks/")
      playbook = template.get("fields", {}).get("playbook", row and row["playbook"])
      return bool(playbook) and playbook not in playbooks[project["id"]]


  def last_sync(writer: Writer, project: int) -> Row:
      page = writer.api.get(f"projects/{project}/project_updates/", job_type="check", order_by="-id", page_size=1)
      return page["results"][0] if page["results"] else {}


  def wait_for(writer: Writer, ref: Ref, project: int) -> None:
      def obstacle() -> str | None:
          is_running = last_sync(writer, project).get("status") in (*QUEUED, "running")
          return f"a task pod to sync {title(ref)}." if is_running else None

      writer.api.wait(obstacle, pause=1)
      update = last_sync(writer, project)
      if update.get("status") in ("failed", "error", "canceled"):
          writer.fail(ref, Failure(f"its sync ended as {update['status']}: {reason(writer, update)}"))
      else:
          writer.log(ref, project, "Synced")


  def reason(writer: Writer, update: Row) -> str:
      """AWX stores the output a moment after the status."""
      text = update.get("job_explanation")
      for pause in () if text else (0, 1, 2):
          time.sleep(pause)
          if failure := FAILED_TASK.search(writer.api.get(f"project_updates/{update['id']}/stdout/", format="txt")):
              text = failure[0]
              break
      return writer.secrets.redact(text)[:LONGEST_REASON] if text else f"see the project update {update['id']} in AWX."
content_prune.py: |
  """Chooses what to delete: what is absent, and with `prune` what the ledger has and the input has not."""

  from collections import defaultdict
  from collections.abc import Iterable, Iterator

  from . import content_apply
  from .config import ContentConfig
  from .content_api import PAGE_SIZE
  from .content_delete import Deletion, Doomed
  from .content_guard import NODES, Guard, Thing, creator, whole_of
  from .content_items import Failure, Item, Ref, Row, key, name_field, references, title
  from .content_ledger import Entry, Ledger, is_tracked
  from .content_writer import Writer

  LONGEST_LIST = 20


  def thing_of(entry: Entry) -> Thing:
      return Thing(entry.ref["type"], entry.id or 0)


  def is_preinstalled(kind: str, row: Row) -> bool:
      """No user has made AWX's own execution environments and cleanup schedules."""
      template = row.get("summary_fields", {}).get("unified_job_template", {})
      is_cleanup = kind == "schedules" and template.get("unified_job_type") == "system_job"
      return (is_cleanup or kind == "execution_environments") and not creator(row)


  class Pruner:
      """`items` are those of all resources. `user` is the id of our login."""

      def __init__(self, writer: Writer, ledger: Ledger, config: ContentConfig, items: list[Item], user: int) -> None:
          self.writer, self.ledger, self.config, self.user = writer, ledger, config, user
          self.items = {key(item): item for item in items if is_tracked(item)}
          self.not_empty = {item["resource"] for item in items}
          self.doomed: dict[Thing, Doomed] = {}

      def run(self, resources: set[str]) -> int:
          """Returns the number of objects that were to go, and are kept."""
          pause = self.reason_to_pause(resources)
          self.add_absent()
          dropped = [entry for entry in self.ledger.dropped(set(self.items)) if entry.resource in resources]
          staying: dict[str, list[Entry]] = defaultdict(list)
          referred_to = set(self.undeclared(ref for item in self.items.values() for ref in references(item)))
          for entry, whole in self.prunable(dropped):
              if not self.config["resources"][entry.resource]["prune"]:
                  staying[f"{entry.resource} does not have prune: true"].append(entry)
              elif entry.resource not in self.not_empty:
                  staying[f"{entry.resource} declares nothing at all, which may be a mistake"].append(entry)
              elif pause:
                  staying[pause].append(entry)
              elif (entry.ref["type"], entry.ref["name"]) in referred_to:
                  staying["the input still refers to them"].append(entry)
              elif entry.holder:
                  self.revoke(entry)
              else:
                  self.doomed[thing_of(entry)] = Doomed(entry.ref, entry.id or 0, whole, is_absent=False)
          for reason, entries in staying.items():
              names = ", ".join(title(entry.ref) for entry in entries[:LONGEST_LIST])
              more = f" and {len(entries) - LONGEST_LIST} more" if len(entries) > LONGEST_LIST else ""
              print(f"These have left the input, and stay since {reason}: {names}{more}.")
          return self.delete()

      def reason_to_pause(self, resources: set[str]) -> str | None:
          """What has failed, or was never applied, may be the replacement of what has left."""
          if self.writer.failed:
              return "this run has errors"
          for item in self.items.values():
              is_awaited = item["resource"] not in resources and item["type"] != NODES and "state" not in item
              if is_awaited and not self.ledger.id_of(item):
                  return f"{item['resource']} is not applied in full"
          return None

      def undeclared(self, refs: Iterable[Ref | None]) -> Iterator[tuple[str, str]]:
          for ref in filter(None, refs):
              if key(ref) not in self.items:
                  yield ref["type"], ref["name"]
                  yield from self.undeclared(ref.get("of", {}).values())

      def rows(self, things: Iterable[Thing]) -> Iterator[tuple[Thing, Row]]:
          ids = defaultdict(list)
          for thing in things:
              ids[thing.type].append(str(thing.id))
          for kind, wanted in ids.items():
              for start in range(0, len(wanted), PAGE_SIZE):
                  for row in self.writer.api.rows(kind + "/", id__in=",".join(wanted[start : start + PAGE_SIZE])):
                      if not row.get("pending_deletion"):
                          yield Thing(kind, row["id"]), row

      def is_vital(self, kind: str, row: Row) -> bool:
          names = {
              "users": self.writer.hooks.admins,
              "instance_groups": ["default", "controlplane", *self.config["container_groups"]],
          }
          return bool(row.get("managed")) or row[name_field(kind)] in names.get(kind, ())

      def add_absent(self) -> None:
          absent = {}
          for item, pk in self.writer.absent:
              if item["type"] == "roles":
                  self.writer.attempt(item, lambda writer, grant: content_apply.remove(writer, grant, 0))
              else:
                  absent[Thing(item["type"], pk)] = item
          for thing, row in self.rows(absent):
              if self.is_vital(thing.type, row):
                  self.writer.fail(absent[thing], Failure("it belongs to AWX itself or to the AWX resource, and stays."))
              else:
                  self.doomed[thing] = Doomed(absent[thing], thing.id, whole_of(thing.type, row), is_absent=True)

      def prunable(self, dropped: list[Entry]) -> list[tuple[Entry, Thing | None]]:
          """Gives each with its whole. The ledger forgets those that are gone, and those that are AWX's own."""
          objects = {thing_of(entry): entry for entry in dropped if not entry.holder}
          found: list[tuple[Entry, Thing | None]] = [(it, None) for it in dropped if it.holder and self.is_granted(it)]
          for thing, row in self.rows(objects):
              if self.is_vital(thing.type, row) or is_preinstalled(thing.type, row):
                  print(f"Let go of {title(objects[thing].ref)}, which belongs to AWX itself or to the AWX resource.")
              else:
                  found.append((objects[thing], whole_of(thing.type, row)))
          self.ledger.forget({entry.key for entry in dropped} - {entry.key for entry, _ in found})
          # AWX has no way to delete a label. It goes with its last use, or with its organization.
          return [it for it in found if it[0].ref["type"] != "labels" and thing_of(it[0]) not in self.doomed]

      def is_granted(self, grant: Entry) -> bool:
          kind, _, pk = str(grant.holder).partition("/")
          holder = self.writer.snapshot.by_id(kind, int(pk))
          return bool(holder and self.writer.snapshot.has_role(kind, holder, grant.id or 0))

      def revoke(self, grant: Entry) -> None:
          """By its ids, since the names in it may have changed."""
          try:
              self.writer.api.post(f"{grant.holder}/roles/", {"id": grant.id, "disassociate": True})
          except Failure as failure:
              return self.writer.fail(grant.ref, failure)
          self.writer.log(grant.ref, grant.id or 0, "Revoked")
          self.ledger.forget({grant.key})

      def delete(self) -> int:
          if not self.doomed:
              return 0
          entries = {entry.key: thing_of(entry) for entry in self.ledger.entries.values()}
          dropped = {thing for name, thing in entries.items() if name not in self.items}
          guard = Guard(self.writer.snapshot, self.user, set(self.doomed), set(entries.values()), dropped)
          deletion = Deletion(self.writer, guard, self.doomed)
          deletion.run()
          self.ledger.forget({name for name, thing in entries.items() if thing in deletion.gone})
          return deletion.kept
content_roles.py: |
  """Users, and the roles of users and teams. Roles go through AWX's old API, which is the only one in Ascender."""

  from .content_compare import is_password
  from .content_items import Failure, Item, Ref, Row, part
  from .content_writer import Writer

  # A change of these could lock an admin out.
  LOGIN = {"username", "password", "is_superuser"}


  def write_user(writer: Writer, user: Item) -> None:
      if writer.is_left_alone(user):
          return
      wanted, row = writer.wanted(user), writer.locate(user)
      if row and ("password" not in row or not wanted.get("password")):
          wanted.pop("password", None)  # AWX ignores that of an external user
      if row and "password" in (body := writer.differences(user, wanted, row)):
          hashed = writer.snapshot.hidden("users", row, ["password"])["password"]
          if is_password(body["password"], hashed):
              writer.notes.record_rewrite(user, "password", body["password"], hashed)
      if {user["name"], row and row["username"]} & set(writer.hooks.admins):
          if fields := LOGIN & writer.differences(user, wanted, row).keys():
              raise Failure(
                  f"content cannot change the {' or '.join(sorted(fields))} of AWX's admin, or of the Job's own user. "
                  "The admin has admin_user and admin_password_secret in the AWX resource."
              )
      writer.write_fields_and_links(user, wanted, row)


  def memberships_first(grant: Item) -> bool:
      """A key to sort by. AWX gives a credential's roles only to the members of its organization."""
      return part(grant, "resource")["type"] not in ("organizations", "teams")


  def parties(writer: Writer, grant: Ref) -> tuple[str, Row, int]:
      """Returns the grantee's type, the grantee, and the role's id."""
      grantee = grant.get("of", {}).get("user") or part(grant, "team")
      role = writer.row_of(part(grant, "resource")).get("object_roles", {}).get(grant["name"] + "_role")
      if not role:
          raise Failure("this AWX has no such role for it.")
      return grantee["type"], writer.row_of(grantee), role


  def granted(writer: Writer, grant: Ref) -> int | None:
      """Returns the role's id if the grantee has it."""
      if not all(writer.candidates(other) for other in grant.get("of", {}).values() if other):
          return None
      kind, grantee, role = parties(writer, grant)
      return role if writer.snapshot.has_role(kind, grantee, role) else None


  def write_grant(writer: Writer, grant: Item) -> None:
      kind, grantee, role = parties(writer, grant)
      if not writer.snapshot.has_role(kind, grantee, role):
          writer.api.post(f"{kind}/{grantee['id']}/roles/", {"id": role})
          writer.log(grant, role, "Granted")
      writer.adopt(grant, {"id": role})


  def revoke(writer: Writer, grant: Ref) -> None:
      if granted(writer, grant):
          kind, grantee, role = parties(writer, grant)
          writer.api.post(f"{kind}/{grantee['id']}/roles/", {"id": role, "disassociate": True})
          writer.log(grant, role, "Revoked")
content_run.py: |
  """Which of AWX's objects each item and reference means, and what has become of each item in this run."""

  import threading
  from abc import ABC, abstractmethod
  from collections.abc import Callable, Collection
  from typing import NamedTuple, Self

  from .content_items import Failure, HeldBack, Item, Ref, Row, key, name_field, name_in_awx, part, ref_of, title
  from .content_secrets import Secrets
  from .content_snapshot import Snapshot


  class Change(NamedTuple):
      item: Ref
      id: int
      verb: str
      fields: list[str]


  class Hooks:
      """What the ledger and the hold have to say. Only one call runs at a time."""

      # The users whose logins content must not break.
      admins: Collection[str] = ()

      def known_id(self, item: Item) -> int | None:
          """Returns the id that the item's object had in the last run."""
          return None

      def enabled(self, item: Item, id: int, wanted: bool) -> bool:
          """Says whether a schedule is to be on for now."""
          return wanted


  class Run(ABC):
      """Applies each item once, after those that it refers to. Several threads may apply items that are unrelated."""

      def __init__(self, items: list[Item], snapshot: Snapshot, secrets: Secrets, hooks: Hooks) -> None:
          self.snapshot, self.api, self.secrets, self.hooks = snapshot, snapshot.api, secrets, hooks
          self.lock = threading.RLock()
          self.items = {key(item): item for item in items if item.get("state") != "absent"}
          self.rows: dict[str, Row] = {}
          self.taken: set[tuple[str, int]] = set()
          self.started: set[str] = set()
          # For each item that has failed or is held back, the title of the one that is to blame.
          self.failed: dict[str, str] = {}
          self.errors: list[str] = []
          self.changes: list[Change] = []
          self.absent: list[tuple[Item, int]] = []

      def ensure(self, item: Item) -> None:
          if (item_key := key(item)) not in self.started and item_key not in self.failed:
              self.started.add(item_key)
              self.attempt(item, type(self).apply)

      @abstractmethod
      def apply(self, item: Item) -> None:
          """Writes the item's object."""

      def attempt(self, item: Item, step: Callable[[Self, Item], object]) -> None:
          self.api.pulse()  # comparing many passwords takes minutes, and no request
          try:
              step(self, item)
          except Failure as failure:
              self.fail(item, failure)

      def fail(self, ref: Ref, failure: Failure) -> None:
          with self.lock:
              if isinstance(failure, HeldBack):
                  self.failed[key(ref)] = str(failure)
                  print(f"Held back {title(ref)}, which needs {failure}.")
                  return
              self.failed[key(ref)] = title(ref)
              self.errors.append(f"{title(ref)}: {' '.join(self.secrets.redact(str(failure)).split())}")
              print("Error:", self.errors[-1])

      def log(self, ref: Ref, pk: int, verb: str, fields: Collection[str] = ()) -> None:
          with self.lock:
              self.changes.append(Change(ref, pk, verb, sorted(fields)))
              print(f"{verb} {title(ref)}" + (": " + ", ".join(sorted(fields)) if fields else ""))

      def adopt(self, item: Item, row: Row) -> Row:
          with self.lock:
              self.rows[key(item)] = row
              self.taken.add((item["type"], row["id"]))
          self.snapshot.update(item["type"], row)
          return row

      def row_of(self, ref: Ref) -> Row:
          """Returns the object that a reference means. A declared one is applied first."""
          if found := self.candidates(ref):
              return only(ref, found)
          raise Failure(f"it needs {title(ref)}, which AWX does not have.")

      def candidates(self, ref: Ref) -> list[Row]:
          ref_key = key(ref)
          if item := self.items.get(ref_key):
              self.ensure(item)
          # Whatever else has failed about an organization or a group, others need only its id.
          if ref_key in self.failed and not (ref["type"] in ("organizations", "groups") and ref_key in self.rows):
              raise HeldBack(self.failed[ref_key])
          return [self.rows[ref_key]] if ref_key in self.rows else self.search(ref, name_in_awx(ref))

      def search(self, ref: Ref, name: str) -> list[Row]:
          return self.within(ref, self.snapshot.named(ref["type"], name))

      def within(self, ref: Ref, rows: list[Row]) -> list[Row]:
          for field, other in ref.get("of", {}).items():
              ids = [row["id"] for row in self.candidates(other)] if other else [None]
              rows = [row for row in rows if row.get(field) in ids]
          return rows

      def places(self, item: Item, name: str) -> list[Row]:
          """Lists the objects of that name that may be the item's."""
          rows = self.snapshot.named(item["type"], name)
          if item["type"] == "credentials":
              return self.of_its_owner(item, self.within(item, rows))
          project = item.get("refs", {}).get("project")
          if item["type"] != "job_templates" or not project:
              return self.within(item, rows)
          # A template's organization is that which its project had when the template was last saved.
          home = self.row_of(project)
          return (
              [row for row in rows if row["organization"] == home["organization"]]
              or [row for row in rows if row["project"] == home["id"]]
              or (self.within(item, rows) if "organization" in item.get("of", {}) else [])
          )

      def of_its_owner(self, credential: Item, rows: list[Row]) -> list[Row]:
          """Each user may have a credential of that name. AWX records no owner if that is a superuser."""
          refs = credential.get("refs", {})
          if team := refs.get("team"):
              homes = {it["organization"] for it in self.candidates(team)}
              return [row for row in rows if row["organization"] in homes]
          if user := refs.get("user"):
              names = {it["username"] for it in self.candidates(user)}
              return [row for row in rows if not row.get("owning_users") or names.intersection(row["owning_users"])]
          return [row for row in rows if not self.is_personal(credential, row)]

      def is_personal(self, credential: Item, row: Row) -> bool:
          """Says whether the row is some user's own. AWX also counts as an owner whoever was given the role admin."""
          owners = set(row.get("owning_users", ())).difference(self.hooks.admins)
          if row["organization"] or not owners:
              return False
          for grant in self.items.values():
              user = grant.get("of", {}).get("user") if grant["type"] == "roles" else None
              if user and grant["name"] == "admin" and key(part(grant, "resource")) == key(credential):
                  owners.discard(user["name"])
          with self.lock:
              return bool(owners) and row["id"] != self.hooks.known_id(credential)

      def locate(self, item: Item) -> Row | None:
          """Finds the item's object by its name, its former name, or the id that it had before a rename by hand."""
          if row := self.rows.get(key(item)):
              return row
          with self.lock:
              known = self.hooks.known_id(item)
          if found := self.places(item, name_in_awx(item)):
              return only(item, [row for row in found if row["id"] == known] or found)
          if "former_name" in item:
              found = self.under_former_name(item, has_had_object=known is not None)
          if not found and known and (row := self.snapshot.by_id(item["type"], known)):
              found = [row] if item["type"] == "job_templates" else self.within(item, [row])
          free = [row for row in found if not self.is_claimed(item, row)]
          return only(item, free) if free else None

      def under_former_name(self, item: Item, has_had_object: bool) -> list[Row]:
          """A rename may stay in the input when it is done, and someone may then give the old name to a new object."""
          former = item.copy()
          former["name"] = item["former_name"]
          with self.lock:
              ours = self.hooks.known_id(former)
          return [row for row in self.places(former, former["name"]) if row["id"] == ours or not has_had_object]

      def is_claimed(self, item: Item, row: Row) -> bool:
          """Says whether another item has the object, or declares its name."""
          namesake = ref_of(item)
          namesake["name"] = row[name_field(item["type"])]
          is_declared = namesake["name"] != name_in_awx(item) and key(namesake) in self.items
          return is_declared or (item["type"], row["id"]) in self.taken


  def only(ref: Ref, rows: list[Row]) -> Row:
      if len(rows) > 1:
          ids = ", ".join(str(row["id"]) for row in rows)
          raise Failure(f"AWX has more than one {title(ref)}, with the ids {ids}. Say which organization, or rename one.")
      return rows[0]
content_schedules.py: |
  """Schedules. One is live from its first write, so it is off until its credentials and other links are in place."""

  from . import content_links
  from .content_items import Failure, Item, Row, key
  from .content_writer import Writer


  def write(writer: Writer, schedule: Item) -> None:
      if writer.is_left_alone(schedule):
          return
      content_links.check(writer, schedule)
      wanted, row = writer.wanted(schedule), writer.locate(schedule)
      enabled = wanted.pop("enabled", None)
      must_pause = not row or (row["enabled"] and lacks_links(writer, schedule, row))
      live = state(writer, schedule, wanted, row) if row and must_pause and enabled is not False else None
      if must_pause:
          writer.notes.begin(schedule)
      if enabled is None and writer.notes.is_unfinished(schedule):
          enabled = True
      if row and row["enabled"] and (must_pause or enabled is False):
          row = switch(writer, schedule, row, False)
      is_new = not row
      try:
          row = writer.write_fields_and_links(schedule, wanted | ({"enabled": False} if is_new else {}), row)
      except Failure:
          paused = writer.rows.get(key(schedule))
          if live and paused and live == state(writer, schedule, wanted, paused):
              switch(writer, schedule, paused, True)  # nothing has changed, so it goes on as it was
              writer.notes.finish(schedule)
          raise
      if enabled is not None:
          with writer.lock:
              enabled = writer.hooks.enabled(schedule, row["id"], enabled)
          if enabled != row["enabled"]:
              switch(writer, schedule, row, enabled, is_logged=not is_new)
      writer.notes.finish(schedule)


  def state(writer: Writer, schedule: Item, wanted: Row, row: Row) -> tuple[Row, list[list[int]]]:
      """Returns what is still to be written, and its lists."""
      links = [writer.snapshot.linked("schedules", row["id"], path) for path in schedule.get("links", {})]
      return writer.differences(schedule, wanted, row), links


  def lacks_links(writer: Writer, schedule: Item, row: Row) -> bool:
      with writer.lock:
          return any(
              any(content_links.changes(writer, schedule, row, *link)) for link in schedule.get("links", {}).items()
          )


  def switch(writer: Writer, schedule: Item, row: Row, enabled: bool, is_logged: bool = True) -> Row:
      """Alone in a request, since AWX then switches off even a schedule that it would otherwise refuse."""
      writer.api.patch(f"schedules/{row['id']}/", {"enabled": enabled})
      if is_logged:
          writer.log(schedule, row["id"], "Changed", ["enabled"])
      return writer.adopt(schedule, row | {"enabled": enabled})
content_secrets.py: |
  """The secrets of AWXContent: those that items take from Secrets, and those that AWX has stored."""

  import json
  import re
  from pathlib import Path
  from typing import Any
  from urllib.parse import quote

  from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

  from . import ciphertext, secret_key
  from .content_items import Failure
  from .evidence import CIPHERTEXT, StoredSecret

  MARK = "awx-krm.dev/secret"
  # AWX shows this in place of a secret, and takes it to mean the one that it has.
  KEEP = "$encrypted$"
  SHORTEST_STRETCH = 8


  class Stored(str):
      """A secret that was decrypted for a comparison. It is never sent back."""


  class Secrets:
      """Reads the mounted Secrets, and hides whatever it has read."""

      def __init__(self, folder: Path) -> None:
          self.folder = folder
          self.values: dict[tuple[str, str], str] = {}

      def resolve(self, value: Any) -> Any:
          """Puts texts in place of the secrets at any depth, and KEEP where an optional one is missing."""
          if isinstance(value, list):
              return [self.resolve(element) for element in value]
          if not isinstance(value, dict):
              return value
          if MARK not in value:
              return {name: self.resolve(element) for name, element in value.items()}
          texts = [self.read(part) if "key" in part else part.get("text", "") for part in value[MARK]]
          return KEEP if KEEP in texts else "".join(texts)

      def read(self, part: dict[str, Any]) -> str:
          name, key = part["name"], part["key"]
          if (name, key) not in self.values:
              file = self.folder / name / key
              content = file.read_bytes() if file.is_file() else b""
              if reason := ciphertext.objection(f"key {key} of Secret {name}", content):
                  raise Failure(reason)
              try:
                  self.values[name, key] = content.decode()
              except UnicodeDecodeError:
                  raise Failure(f"the key {key} of Secret {name} is not UTF-8 text.") from None
          if not self.values[name, key] and not part.get("optional"):
              raise Failure(f"the key {key} of Secret {name} is missing or empty.")
          return self.values[name, key] or KEEP

      def redact(self, text: str) -> str:
          """AWX may quote a value escaped, or only a stretch of it, such as its first 100 characters."""
          values = {value.strip() for value in list(self.values.values())} - {""}
          forms = {form for it in values for form in (it, repr(it)[1:-1], json.dumps(it)[1:-1], quote(it, safe=""))}
          everything, hidden = "\0".join(forms), set[int]()
          for start in range(len(text) - SHORTEST_STRETCH + 1):
              if text[start : start + SHORTEST_STRETCH] in everything:
                  hidden.update(range(start, start + SHORTEST_STRETCH))
          for form in (form for form in forms if len(form) < SHORTEST_STRETCH):
              hidden.update(at for match in re.finditer(re.escape(form), text) for at in range(*match.span()))
          return "".join(it if at not in hidden else "" if at - 1 in hidden else "(hidden)" for at, it in enumerate(text))


  def reveal(key: bytes, value: Any, pk: int, column: str, field: str = "") -> Any:
      """Decrypts a column's secrets at any depth. One that the key does not open becomes KEEP, which equals no text."""
      if isinstance(value, dict):
          return {name: reveal(key, element, pk, column, name) for name, element in value.items()}
      if isinstance(value, list):
          return [reveal(key, element, pk, column) for element in value]
      if not isinstance(value, str) or not CIPHERTEXT.fullmatch(value):
          return value
      # As a credential's input, as a setting or in a notification, and as a survey's default or answer.
      for secret in (StoredSecret(field, pk, value), StoredSecret(column, pk, value), StoredSecret("value", None, value)):
          if secret_key.has_signed(key, secret):
              token = secret_key.token_of(secret)
              cipher = Cipher(algorithms.AES(secret_key.derive(key, secret)[1]), modes.CBC(token[9:25]))
              padded = cipher.decryptor().update(token[25:-32])
              return Stored(padded[: -padded[-1]].decode(errors="replace"))
      return Stored(KEEP)


  def masked(value: Any) -> Any:
      if isinstance(value, dict):
          return {name: masked(element) for name, element in value.items()}
      if isinstance(value, list):
          return [masked(element) for element in value]
      return KEEP if isinstance(value, Stored) else value
content_settings.py: |
  """AWX's settings. They go in one request, since AWX checks some against others."""

  from typing import Any

  from .content_api import Refused
  from .content_compare import NOTHING, change
  from .content_items import Failure, Item, Row, key
  from .content_secrets import KEEP
  from .content_writer import Writer

  ALL = "settings/all/"


  def write_all(writer: Writer, settings: list[Item]) -> None:
      shown = writer.api.get(ALL)
      body: Row = {}

      def compare(writer: Writer, setting: Item) -> None:
          name = setting["name"]
          if name not in shown:
              raise Failure("this AWX has no such setting.")
          present = stored(writer, shown, name)
          sent = change("settings", name, writer.secrets.resolve(setting.get("fields", {}).get("value")), present)
          if sent is not NOTHING and not writer.notes.is_rewrite(setting, "value", sent, present):
              body[name] = sent
          writer.adopt(setting, {"id": 0})

      for setting in settings:
          writer.started.add(key(setting))
          writer.attempt(setting, compare)
      if not body:
          return
      writable = writer.api.request("OPTIONS", ALL)["actions"]["PUT"]
      by_name = {setting["name"]: setting for setting in settings}
      for name in sorted(body.keys() - writable.keys()):
          del body[name]
          writer.fail(by_name[name], Failure("AWX would skip it: it is read-only, or a settings file gives its value."))
      refusals = send(writer, body)
      shown = writer.api.get(ALL)
      for name, sent in body.items():
          if name in refusals:
              writer.fail(by_name[name], refusals[name])
              continue
          writer.log(by_name[name], 0, "Changed")
          if change("settings", name, sent, present := stored(writer, shown, name)) is not NOTHING:
              writer.notes.record_rewrite(by_name[name], "value", sent, present)


  def stored(writer: Writer, shown: Row, name: str) -> Any:
      return writer.snapshot.secret_setting(name) if shown[name] == KEEP else shown[name]


  def send(writer: Writer, body: Row) -> dict[str, Refused]:
      """After a refusal it sends them one by one, for as long as that gets any through. Returns those that are left."""
      try:
          if body:
              writer.api.patch(ALL, body)
          return {}
      except Refused as refusal:
          refusals = dict.fromkeys(body, refusal)
      left = 1
      while len(refusals) != left:
          left = len(refusals)
          for name in list(refusals):
              try:
                  writer.api.patch(ALL, {name: body[name]})
                  del refusals[name]
              except Refused as refusal:
                  refusals[name] = refusal
      return refusals
content_snapshot.py: |
  """Reads what AWX has, as far as the items name it.

  Objects come from the API, in pages. What the API hides, or gives only at a request for each object, comes from the
  database: secrets, links and hosts. Nothing is written here.
  """

  import json
  import threading
  from collections import defaultdict
  from collections.abc import Iterable, Iterator
  from typing import Any, NamedTuple
  from urllib.parse import quote

  from .content_api import Api, Refused
  from .content_items import Item, Ref, Row, name_field, name_in_awx, references
  from .content_secrets import reveal
  from .evidence import Database

  # Of the names in one request. nginx takes a line of 8 KiB.
  QUERY_BYTES = 5000
  HOST_COLUMNS = ("id", "name", "description", "enabled", "instance_id", "variables", "inventory_id")

  # By type: its table, that table's key, and the fields that the API does not show in full.
  HIDDEN = {
      "users": ("auth_user", "id", ["password"]),
      "credentials": ("main_credential", "id", ["inputs"]),
      "notification_templates": ("main_notificationtemplate", "id", ["notification_configuration"]),
      "projects": ("main_project", "unifiedjobtemplate_ptr_id", ["webhook_key"]),
      "job_templates": ("main_jobtemplate", "unifiedjobtemplate_ptr_id", ["survey_spec", "webhook_key"]),
      "workflow_job_templates": ("main_workflowjobtemplate", "unifiedjobtemplate_ptr_id", ["survey_spec", "webhook_key"]),
      "workflow_job_template_nodes": ("main_workflowjobtemplatenode", "id", ["extra_data"]),
      "schedules": ("main_schedule", "id", ["extra_data"]),
  }
  # By type: the model after which its link tables are named.
  MODELS = {
      "organizations": "organization",
      "inventories": "inventory",
      "schedules": "schedule",
      "workflow_job_template_nodes": "workflowjobtemplatenode",
      **dict.fromkeys(["projects", "inventory_sources", "job_templates", "workflow_job_templates"], "unifiedjobtemplate"),
  }


  class Link(NamedTuple):
      """A table of links. Its texts may hold the {model} that has them."""

      table: str
      other: str
      owner: str = "{model}_id"
      is_ordered: bool = False


  LINKS = {
      "credentials": Link("main_{model}_credentials", "credential_id"),
      "labels": Link("main_{model}_labels", "label_id"),
      "hosts": Link("main_group_hosts", "host_id", "group_id"),
      "children": Link("main_group_parents", "from_group_id", "to_group_id"),
      "instance_groups": Link("main_{model}instancegroupmembership", "instancegroup_id", is_ordered=True),
      "galaxy_credentials": Link("main_organizationgalaxycredentialmembership", "credential_id", is_ordered=True),
      "input_inventories": Link(
          "main_inventoryconstructedinventorymembership", "input_inventory_id", "constructed_inventory_id", True
      ),
      **{
          f"notification_templates_{on}": Link("main_{model}_notification_templates_" + on, "notificationtemplate_id")
          for on in ("started", "success", "error", "approvals")
      },
  }
  # The members of a group that an inventory source has made.
  IMPORTED = {
      "hosts": "SELECT host_id FROM main_host_inventory_sources WHERE host_id = ANY(%s)",
      "children": "SELECT group_id FROM main_group_inventory_sources WHERE group_id = ANY(%s)",
  }


  def slim(row: Row) -> Row:
      """Most of a row is links and summaries, too much to keep for thousands."""
      summary = row.pop("summary_fields", {})
      row.pop("related", None)
      if "object_roles" in summary:
          row["object_roles"] = {name: role["id"] for name, role in summary["object_roles"].items()}
      if "owners" in summary:
          row["owning_users"] = [owner["name"] for owner in summary["owners"] if owner["type"] == "user"]
      if summary.get("unified_job_template", {}).get("unified_job_type") == "workflow_approval":
          row["is_approval"] = True
      return row


  def chunks(names: Iterable[str]) -> Iterator[list[str]]:
      chunk: list[str] = []
      size = 0
      for name in sorted(names):
          if size > QUERY_BYTES:
              yield chunk
              chunk, size = [], 0
          chunk.append(name)
          size += len(quote(name, safe="")) + len("&or__input_field_name=")
      yield chunk


  class Snapshot:
      def __init__(self, api: Api, db: Database, secret_key: bytes, items: list[Item]) -> None:
          self.api, self.db, self.secret_key = api, db, secret_key
          self.lock = threading.RLock()
          self.unread: dict[str, set[str]] = defaultdict(set)
          self.rows: dict[str, dict[str, list[Row]]] = defaultdict(dict)
          for item in items:
              for ref in (item, *references(item)):
                  self.expect(ref)
              if former_name := item.get("former_name"):
                  self.unread[item["type"]].add(former_name)

      def expect(self, ref: Ref) -> None:
          self.unread[ref["type"]].add(name_in_awx(ref))
          for other in filter(None, ref.get("of", {}).values()):
              self.expect(other)

      def named(self, kind: str, name: str) -> list[Row]:
          """The first question about a type reads all the names that are expected of it."""
          with self.lock:
              if name not in self.rows[kind]:
                  self.read(kind, self.unread.pop(kind, set()) | {name})
              return self.rows[kind][name]

      def read(self, kind: str, names: set[str]) -> None:
          found: dict[str, list[Row]] = {name: [] for name in names}
          for row in self.fetch(kind, names):
              found.setdefault(row[name_field(kind)], []).append(row)
          with self.lock:
              self.rows[kind] |= found

      def fetch(self, kind: str, names: set[str]) -> Iterator[Row]:
          if kind == "hosts":
              for values in self.db.run(
                  f"SELECT {', '.join(HOST_COLUMNS)} FROM main_host WHERE name = ANY(%s)", [*names]
              ):
                  yield {column.replace("y_id", "y"): value for column, value in zip(HOST_COLUMNS, values, strict=True)}
              return
          for chunk in chunks(names):
              for row in self.api.rows(kind + "/", **{"or__" + name_field(kind): chunk}):
                  if not row.get("pending_deletion"):
                      yield self.whole(kind, row)

      def by_id(self, kind: str, pk: int) -> Row | None:
          try:
              row = self.api.get(f"{kind}/{pk}/")
          except Refused as refusal:
              if refusal.status != 404:
                  raise
              return None
          return None if row.get("pending_deletion") else self.whole(kind, row)

      def whole(self, kind: str, row: Row) -> Row:
          """The list of inventories lacks the fields of a constructed one's source."""
          is_partial = kind == "inventories" and row["kind"] == "constructed"
          return slim(self.api.get(f"constructed_inventories/{row['id']}/") if is_partial else row)

      def update(self, kind: str, row: Row) -> None:
          """Takes in an object that was written."""
          with self.lock:
              if (namesakes := self.rows[kind].get(row.get(name_field(kind), ""))) is not None:
                  namesakes[:] = [*(other for other in namesakes if other["id"] != row["id"]), row]

      def forget(self, kind: str) -> None:
          with self.lock:
              self.unread[kind].update(self.rows.pop(kind, {}))

      def hidden(self, kind: str, row: Row, fields: Iterable[str]) -> Row:
          """Returns those of the fields that the API hides, decrypted."""
          table, pk, columns = HIDDEN.get(kind, ("", "", []))
          found = {}
          for column in set(columns).intersection(fields):
              for value in self.db.column(f"SELECT to_jsonb(t) -> %s FROM {table} t WHERE {pk} = %s", column, row["id"]):
                  if column == "extra_data":  # AWX keeps this JSON in a column of text
                      value = json.loads(value or "{}")
                  if value is not None:  # AWX lacks some of Ascender's columns
                      found[column] = reveal(self.secret_key, value, row["id"], column)
          return found

      def secret_setting(self, name: str) -> Any:
          rows = self.db.run(
              "SELECT id, value::text FROM conf_setting WHERE key = %s AND user_id IS NULL ORDER BY id", name
          )
          return reveal(self.secret_key, json.loads(rows[0][1]), rows[0][0], "value") if rows else None

      def linked(self, kind: str, pk: int, path: str) -> list[int]:
          if path not in LINKS:
              return [row["id"] for row in self.api.rows(f"{kind}/{pk}/{path}/")]
          link, model = LINKS[path], MODELS.get(kind, "")
          if (kind, path) == ("workflow_job_templates", "notification_templates_approvals"):
              model = "workflowjobtemplate"
          table = link.table.format(model=model).replace("nodeinstancegroup", "nodebaseinstancegroup")
          order = "position, id" if link.is_ordered else "id"
          owner = link.owner.format(model=model)
          return self.db.column(f"SELECT {link.other} FROM {table} WHERE {owner} = %s ORDER BY {order}", pk)

      def imported(self, path: str, members: list[int]) -> set[int]:
          return set(self.db.column(IMPORTED[path], members)) if members and path in IMPORTED else set()

      def has_role(self, kind: str, grantee: Row, role: int) -> bool:
          if kind == "users":
              query = "SELECT 1 FROM main_rbac_roles_members WHERE role_id = %s AND user_id = %s"
              return bool(self.db.run(query, role, grantee["id"]))
          query = "SELECT 1 FROM main_rbac_roles_parents WHERE from_role_id = %s AND to_role_id = %s"
          return bool(self.db.run(query, role, grantee["object_roles"]["member_role"]))
content_turn.py: |
  """When the content may be applied: on a migrated AWX that answers, and beside no other run, restore or migration.

  A run shares the migration lock, as a pod's gate does, so it keeps no pod from starting. It gives the lock up as soon as
  something waits for it, and starts again afterwards.
  """

  import contextlib
  import threading
  import time
  from collections.abc import Iterator

  import awx
  import psycopg
  import requests
  import urllib3

  from . import database, evidence, hold, job, secret_key, state
  from .content_commit import Commit, describe
  from .content_login import Login
  from .evidence import APPLYING_CONTENT, HALF_LOADED, MIGRATION_LOCK, Code, Database, Obstacle

  CONTENT_LOCK = "hashtext('awx-krm-content')"
  IN_LINE = f"""
      SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database
      WHERE locktype = 'advisory' AND objid = {MIGRATION_LOCK}::oid AND NOT granted AND datname = current_database()
  """
  # Seconds between two looks at the lock, and between two at the commit and the token.
  LOCK_INTERVAL, COMMIT_INTERVAL = 0.5, 10.0


  class GiveWay(BaseException):
      """Ends a run that starts again later. It is no Exception, so that nothing takes it for one object's failure."""


  def mounted_key() -> bytes:
      return job.mounted("secret-key").get("secret_key", b"").strip()


  class Turn:
      db: Database
      key: bytes
      login: Login

      def __init__(self, commit: Commit) -> None:
          self.commit, self.config = commit, commit.config
          self.connection = contextlib.ExitStack()
          self.mutex = threading.Lock()
          self.ending: BaseException | None = None
          self.lock_seen = self.commit_seen = time.monotonic()

      def connect(self) -> None:
          secret, client, bundle = map(job.mounted, ("database", "database-client", "bundle"))
          parameters = database.parameters(self.config["instance"]["database"], secret, client, bundle)
          # Under that name no restore waits for the connection to end.
          self.db = self.connection.enter_context(database.connect(parameters | {"application_name": "awx-krm-gate"}))
          self.connection.callback(self.unlock)
          # Without these, the locks of a pod whose node has died would stay for hours.
          self.db.run("SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 15")

      def unlock(self) -> None:
          """The server would free the locks only a moment after the connection has ended."""
          with contextlib.suppress(psycopg.OperationalError):
              self.db.run("SELECT pg_advisory_unlock_all()")

      def take_locks(self) -> Obstacle | None:
          if not self.db.value(f"SELECT pg_try_advisory_lock({CONTENT_LOCK})"):
              return Obstacle("another run of the content to finish")
          if not self.db.value(f"SELECT pg_try_advisory_lock_shared({MIGRATION_LOCK})"):
              return self.db.lock_obstacle("the migration Job")
          self.db.run("SELECT set_config('application_name', %s, false)", APPLYING_CONTENT)
          return None

      def unfinished_step(self) -> Obstacle | None:
          if self.db.is_half_loaded():
              return HALF_LOADED
          if pending := sorted(set(self.config["instance"]["steps"]) - self.db.completed_steps()):
              return Obstacle(f"{', '.join(pending)} to finish", Code.STEP_PENDING)
          if self.config["held"] and not hold.is_on(self.db):
              return Obstacle("the Job of the AWXRestore to hold the automation", Code.STEP_PENDING)
          return None

      def left_for_migration(self) -> Obstacle | None:
          self.key = mounted_key()
          if max(evidence.image_migrations("main")) not in self.db.migrations("main"):
              task = "migrate the database"
          elif "secret_key" not in self.config["skip_checks"] and (
              secret_key.opens(self.key, self.db.stored_secrets()) is False
          ):
              task = "encrypt the stored secrets with the present secret key"
          elif absent := self.not_set_up():
              task = "set up " + ", ".join(absent)
          else:
              return None
          return Obstacle("the migration Job to " + task, Code.MIGRATION_PENDING)

      def not_set_up(self) -> list[str]:
          """The content may refer to what the same commit adds to the AWX. What was deleted by hand is not waited for."""
          absent = set(self.config["container_groups"]) - set(self.db.column("SELECT name FROM main_instancegroup"))
          absent |= set(self.config["hop_nodes"]) - set(self.db.column("SELECT hostname FROM main_instance"))
          if absent:
              with contextlib.suppress(requests.RequestException):
                  made = state.read(self.commit.instance)
                  absent -= {name for key in ("container_groups", "hop_nodes") for name in made.get(key, "").splitlines()}
          return sorted(absent)

      def silent_api(self) -> Obstacle | None:
          # The certificate of a passthrough Route is not made out to the Service.
          urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
          with requests.Session() as session:
              session.trust_env = False
              try:
                  url = self.config["url"] + "api/v2/ping/"
                  response = session.get(url, timeout=10, verify=False, allow_redirects=False)
                  if response.status_code != 200:
                      raise requests.HTTPError(response=response)
                  version = response.json().get("version")
              except requests.RequestException as error:
                  return Obstacle(f"AWX's API: {describe(error)}")
          # An older one would pass over the fields that it does not know.
          return None if version == awx.__version__ else Obstacle(f"AWX's web pods to run version {awx.__version__}")

      def obstacle(self) -> Obstacle | None:
          """Keeps the connection, and with it the locks, only if there is none."""
          self.commit.check()
          with contextlib.ExitStack() as undo:
              undo.push(self.connection)
              self.connect()
              found = self.take_locks() or self.unfinished_step() or self.left_for_migration() or self.silent_api()
              if not found:
                  undo.pop_all()
              return found

      @contextlib.contextmanager
      def taken(self) -> Iterator[None]:
          job.wait(self.obstacle)
          with self.connection:
              try:
                  self.login = Login(self.db)
                  with contextlib.closing(self.login):
                      yield
              except psycopg.OperationalError:
                  if not self.db.connection.broken:
                      raise
                  raise GiveWay("The connection to the database was lost, and its locks with it.") from None

      def pulse(self) -> None:
          """Call it before each request. Once it has raised, it raises in every thread."""
          with self.mutex:
              if not self.ending:
                  try:
                      self.look()
                  except BaseException as ending:
                      self.ending = ending
              if self.ending:
                  raise self.ending

      def look(self) -> None:
          now = time.monotonic()
          if now - self.lock_seen >= LOCK_INTERVAL:
              self.lock_seen = now
              if self.db.run(IN_LINE):
                  raise GiveWay("Giving way to a restore, a migration or a new secret key.")
          if now - self.commit_seen >= COMMIT_INTERVAL:
              self.commit_seen = now
              self.commit.check()
              self.login.renew()
content_variables.py: |
  """Puts the values of Flux's variables into the items, which Flux itself cannot read."""

  import re
  from typing import Any

  from . import evidence
  from .content_items import Item

  UNSET = "awx-krm-unset"


  def filled(items: list[Item]) -> list[Item]:
      """Two lines of the file make a variable: its reference without the first dollar sign, and what Flux made of it."""
      file = evidence.RENDERED / "flux-variables"
      if not file.exists():
          return items
      lines = file.read_text("utf-8").split("\n")
      values = {"$" + name.replace("$\\", "$"): value for name, value in zip(lines[::2], lines[1::2], strict=False)}
      references = re.compile("([$]?)(" + "|".join(map(re.escape, values)) + ")")

      def replacement(match: re.Match[str]) -> str:
          is_escaped, reference = match.groups()
          return reference if is_escaped or UNSET in values[reference] else values[reference]

      def fill(value: Any) -> Any:
          if isinstance(value, dict):
              return {fill(key): fill(inner) for key, inner in value.items()}
          if isinstance(value, list):
              return [fill(inner) for inner in value]
          return references.sub(replacement, value) if isinstance(value, str) else value

      return [fill(item) for item in items]
content_workflows.py: |
  """Workflows and their nodes.

  A node with no parent starts at once, so a half-made graph could run every step together. While a graph is changed,
  its nodes are therefore the children of a gate: a node with no template, which fails a launch before anything runs.
  Deleting the gate opens the new graph in one write.
  """

  from . import content_links
  from .content_api import Refused
  from .content_compare import NOTHING, change
  from .content_items import Failure, Item, Ref, Row, key, part, ref_of, title
  from .content_snapshot import slim
  from .content_writer import Writer

  NODES = "workflow_job_template_nodes"
  EDGES = ("success_nodes", "failure_nodes", "always_nodes", "condition_nodes")
  GATE = "awx-krm-is-changing-this-workflow"

  # A parent's id, the kind of edge, and the child's id.
  Edge = tuple[int, str, int]


  def write(writer: Writer, workflow: Item) -> None:
      links = workflow.get("links", {})
      nodes = [writer.items[key(node)] for node in links.get("workflow_nodes", [])]
      writer.started.update(map(key, nodes))
      if writer.is_left_alone(workflow):
          return
      try:
          writer.write(without(workflow, "workflow_nodes"))
          if "workflow_nodes" in links:
              Graph(writer, workflow, nodes).write()
      except Failure:
          writer.failed.update(dict.fromkeys(map(key, nodes), title(workflow)))
          raise


  def write_node(writer: Writer, node: Item) -> None:
      """A node is written with its workflow."""
      writer.row_of(part(node, "workflow_job_template"))


  def without(item: Item, *paths: str) -> Item:
      rest = item.copy()
      rest["links"] = {path: refs for path, refs in item.get("links", {}).items() if path not in paths}
      return rest


  class Graph:
      def __init__(self, writer: Writer, workflow: Item, nodes: list[Item]) -> None:
          self.writer, self.api, self.workflow, self.nodes = writer, writer.api, workflow, nodes
          self.id = writer.rows[key(workflow)]["id"]
          self.old = self.read()
          self.gate = self.old.pop(GATE, {})
          self.edges = {(row["id"], kind, to) for row in self.old.values() for kind in EDGES for to in row.get(kind, [])}
          self.ids = {name: row["id"] for name, row in self.old.items()}
          self.surplus = self.old.keys() - {node["name"] for node in nodes}

      def read(self) -> dict[str, Row]:
          rows = self.api.rows(f"workflow_job_templates/{self.id}/workflow_nodes/")
          return {row["identifier"]: slim(row) for row in rows}

      def write(self) -> None:
          # Whatever a node lacks is found before the graph is touched.
          wanted = {node["name"]: self.writer.wanted(node) for node in self.nodes}
          for node in self.nodes:
              content_links.check(self.writer, without(node, *EDGES))
          was_whole = bool(self.old) and not self.gate
          if self.gate or self.surplus or wanted.keys() - self.old.keys() or any(self.edge_changes()):
              self.put_behind_gate(set(self.ids.values()) - {child for _, _, child in self.edges})
          try:
              for node in sorted(self.nodes, key=lambda node: node["name"] in self.old):
                  self.write_node(node, wanted[node["name"]])
          except Failure:
              if was_whole and self.gate:  # no edge has changed yet, so the old graph can go on
                  added = self.read().items()
                  for pk in [*(row["id"] for name, row in added if name not in (*self.old, GATE)), self.gate["id"]]:
                      self.api.delete(f"{NODES}/{pk}/")
              raise
          if self.gate:
              self.rewire()

      def put_behind_gate(self, nodes: set[int]) -> None:
          if not self.gate:
              body = {"workflow_job_template": self.id, "identifier": GATE}
              self.gate = self.api.post(NODES + "/", body, lambda: self.read().get(GATE))
          for node in sorted(nodes - set(self.gate["success_nodes"])):
              self.api.post(f"{NODES}/{self.gate['id']}/success_nodes/", {"id": node})

      def write_node(self, node: Item, wanted: Row) -> None:
          wanted.pop("condition_edges", None)
          approval, row = wanted.pop("approval", None), self.old.get(node["name"])
          if approval:
              wanted.pop("unified_job_template", None)
          # One write makes a node and puts it behind the gate.
          path = "" if row else f"{NODES}/{self.gate['id']}/success_nodes/"
          try:
              row = self.writer.write_fields_and_links(without(node, *EDGES), wanted, row, path)
              if approval:
                  self.write_approval(node, row, approval)
          except Refused as refusal:
              raise Failure(f"its node {node['name']}: {refusal}") from None
          self.ids[node["name"]] = row["id"]

      def write_approval(self, node: Item, row: Row, approval: Row) -> None:
          """One that exists is changed in place, since a new one would deny the approvals that wait."""
          if row.get("is_approval"):
              path = f"workflow_approval_templates/{row['unified_job_template']}/"
              present = self.api.get(path)
              if all(change("", field, it, present.get(field, it)) is NOTHING for field, it in approval.items()):
                  return
              self.api.patch(path, approval)
          else:
              self.api.post(f"{NODES}/{row['id']}/create_approval_template/", approval)
          if node["name"] in self.old:
              self.writer.log(node, row["id"], "Changed", ["approval"])

      def edge_changes(self) -> tuple[set[Edge], dict[Edge, Row]]:
          """Returns the edges to detach, and those to attach, each with its condition if Ascender is to give it one."""
          wanted: dict[Edge, Row] = {}
          listed = set()
          for node in self.nodes:
              parent = self.ids[node["name"]]
              for kind in node.get("links", {}).keys() & EDGES:
                  listed.add((parent, kind))
                  wanted |= {(parent, kind, self.ids[child["name"]]): {} for child in node["links"][kind]}
              for edge in node.get("fields", {}).get("condition_edges", []):
                  condition = {field: value for field, value in edge.items() if field != "identifier"}
                  wanted[parent, "condition_nodes", self.ids[edge["identifier"]]] = condition
          conditions = {(row["id"], it["id"]): it for row in self.old.values() for it in row.get("condition_edges", [])}
          right = {
              edge for edge in self.edges & wanted.keys() if wanted[edge].items() <= conditions.get(edge[::2], {}).items()
          }
          detach = {edge for edge in self.edges - right if edge[:2] in listed}
          return detach, {edge: condition for edge, condition in wanted.items() if edge not in right}

      def rewire(self) -> None:
          detach, attach = self.edge_changes()
          leaving = {self.ids[name] for name in self.surplus}
          self.put_behind_gate({edge[2] for edge in self.edges if edge in detach or edge[0] in leaving})
          for parent, kind, child in sorted(detach):
              self.api.post(f"{NODES}/{parent}/{kind}/", {"id": child, "disassociate": True})
          for name in sorted(self.surplus):
              self.api.delete(f"{NODES}/{self.ids[name]}/")
              node = Ref(type=NODES, name=name, of={"workflow_job_template": ref_of(self.workflow)})
              self.writer.log(node, self.ids[name], "Deleted")
          for (parent, kind, child), condition in attach.items():
              self.api.post(f"{NODES}/{parent}/{kind}/", {"id": child} | condition)
          self.api.delete(f"{NODES}/{self.gate['id']}/")
          self.writer.log(self.workflow, self.id, "Changed", ["workflow_nodes"])
content_writer.py: |
  """Makes one object match its item: compares it, and writes what differs."""

  import contextlib
  import secrets
  from collections.abc import Callable

  from . import content_compare as compare
  from . import content_links
  from .content_compare import NOTHING
  from .content_items import Failure, Item, Row, key, name_field, name_in_awx, title
  from .content_notes import Notes
  from .content_run import Hooks, Run
  from .content_secrets import Secrets
  from .content_snapshot import Snapshot, slim

  # Said only when a credential is made.
  OWNERS = ("team", "user")
  # What AWX copies later, in the background.
  COPIED_LATER = {"inventories": ("hosts", "groups"), "workflow_job_templates": ("workflow_nodes",)}


  class Writer(Run):
      """`ways` has the types that need more than `write`."""

      def __init__(
          self, items: list[Item], snapshot: Snapshot, secrets: Secrets, hooks: Hooks, ways: dict[str, "Way"]
      ) -> None:
          super().__init__(items, snapshot, secrets, hooks)
          self.ways, self.notes = ways, Notes(snapshot.db, snapshot.secret_key)

      def apply(self, item: Item) -> None:
          self.ways.get(item["type"], Writer.write)(self, item)

      def is_left_alone(self, item: Item) -> bool:
          """Says so of an item that is only to exist, and does. One that a killed run has begun is completed."""
          if item.get("state") != "exists" or self.notes.is_unfinished(item):
              return False
          if row := self.locate(item):
              self.adopt(item, row)
          else:
              self.notes.begin(item)
          return bool(row)

      def wanted(self, item: Item) -> Row:
          """Returns the item's fields with its secrets, and with ids for its references."""
          fields: Row = self.secrets.resolve(item.get("fields", {}))
          for field, ref in (item.get("of", {}) | item.get("refs", {})).items():
              if (item["type"], field) != ("job_templates", "organization"):
                  fields[field] = self.row_of(ref)["id"] if ref else None
          return {name_field(item["type"]): name_in_awx(item)} | fields

      def differences(self, item: Item, wanted: Row, row: Row | None) -> Row:
          """Returns what to send."""
          kind, body = item["type"], {}
          present = row | self.snapshot.hidden(kind, row, wanted) if row else {}
          if wanted.get("notification_type", present.get("notification_type")) != present.get("notification_type"):
              present["notification_configuration"] = {}  # those of another type are of no use
          for field, value in wanted.items():
              if row and kind == "credentials" and field in OWNERS:
                  continue
              if row and field not in present:
                  if value:
                      raise Failure(f"this AWX has no field {field} for it.")
                  continue
              stored = present.get(field, NOTHING)
              sent = compare.change(kind, field, value, stored)
              if sent is not NOTHING and not (row and self.notes.is_rewrite(item, field, sent, stored)):
                  body[field] = sent
          return body

      def write(self, item: Item) -> Row:
          if self.is_left_alone(item):
              return self.rows[key(item)]
          content_links.check(self, item)
          return self.write_fields_and_links(item, self.wanted(item), self.locate(item))

      def write_fields_and_links(self, item: Item, wanted: Row, row: Row | None, path: str = "") -> Row:
          """A new object is made at `path`, by default its type's list. The log gets one line, also after a failure."""
          verb = "Changed" if row else "Created"
          changed: set[str] = set()
          try:
              if not row and "copy_from" in item:
                  row = self.copy(item)
              row = self.write_fields(item, wanted, row, changed, path)
              for link, refs in item.get("links", {}).items():
                  # Another thread may be about to use a label, which AWX deletes with its last use.
                  with self.lock if link == "labels" else contextlib.nullcontext():
                      content_links.write(self, item, row, link, refs, changed)
              return row
          finally:
              if changed:
                  self.log(item, self.rows[key(item)]["id"], verb, changed if verb == "Changed" else ())

      def write_fields(self, item: Item, wanted: Row, row: Row | None, changed: set[str], path: str = "") -> Row:
          kind = item["type"]
          if row:
              self.adopt(item, row)
          body = self.differences(item, wanted, row)
          fields = {field: value for field, value in body.items() if field != "survey_spec"}
          if not row:
              row = self.create(item, fields, path or list_of(kind, fields))
          elif fields:
              row = self.adopt(item, slim(self.api.patch(f"{list_of(kind, row)}{row['id']}/", fields)))
              if "webhook_service" in fields and "webhook_key" in wanted:  # the new service has got a new key
                  row = self.write_fields(item, {"webhook_key": wanted["webhook_key"]}, row, changed)
          changed.update(fields)
          if "survey_spec" in body:
              survey = f"{kind}/{row['id']}/survey_spec/"
              if body["survey_spec"]:
                  self.api.post(survey, body["survey_spec"])
              else:
                  self.api.delete(survey)
              changed.add("survey_spec")
          self.note_rewrites(item, {field: wanted[field] for field in body}, row)
          return row

      def note_rewrites(self, item: Item, written: Row, row: Row) -> None:
          """What still differs after a write is AWX's own form of it, which no later run should write again."""
          if remaining := self.differences(item, written, row):
              present = row | self.snapshot.hidden(item["type"], row, remaining)
              for field, sent in remaining.items():
                  if isinstance(sent, int):  # a switch, a number or an id has no other form
                      raise Failure(f"AWX has ignored its {field}.")
                  self.notes.record_rewrite(item, field, sent, present[field])

      def create(self, item: Item, body: Row, path: str) -> Row:
          kind, name = item["type"], name_in_awx(item)
          if kind == "credentials":
              body = self.with_one_owner(body)
          if kind == "users":
              body = {"password": secrets.token_urlsafe(48) + "aA1!" * 12} | body  # which nobody knows

          def made() -> Row | None:
              self.snapshot.read(kind, {name})
              return next(iter(self.places(item, name)), None)

          return self.adopt(item, slim(self.api.post(path, body, made)))

      def with_one_owner(self, body: Row) -> Row:
          """AWX takes exactly one. A team brings its organization."""
          given = {field: body[field] for field in ("team", "organization", "user") if body.get(field)}
          owner = dict([*given.items()][:1]) or {"user": self.api.get("me/")["results"][0]["id"]}
          return {field: value for field, value in body.items() if field not in given} | owner

      def copy(self, item: Item) -> Row:
          """The copy starts beside its original, under a name by which the next run would find it."""
          kind, name = item["type"], item["name"] + " (being copied)"
          original = self.row_of(item["copy_from"])

          def made() -> Row | None:
              return next(self.snapshot.fetch(kind, {name}), None)

          row = made() or self.api.post(f"{kind}/{original['id']}/copy/", {"name": name}, made)

          def unfinished() -> str | None:
              for path in COPIED_LATER.get(kind, ()):
                  counts = [self.api.get(f"{kind}/{it['id']}/{path}/", page_size=1)["count"] for it in (original, row)]
                  if counts[0] and not counts[1]:
                      return f"a task pod to complete the copy of {title(item['copy_from'])}."
              return None

          self.api.wait(unfinished)
          return self.snapshot.whole(kind, row)


  Way = Callable[[Writer, Item], object]


  def list_of(kind: str, row: Row) -> str:
      """Two kinds of inventory have a list of their own."""
      is_special = kind == "inventories" and row.get("kind") in ("constructed", "federated")
      return f"{row['kind']}_inventories/" if is_special else kind + "/"
copy-passwd.sh: |
  cp /etc/passwd /var/run/awx-krm-passwd/passwd && chmod g+w /var/run/awx-krm-passwd/passwd || exit
copy_in.py: |
  """Copies in the database that old_postgres_configuration_secret points at. It writes nothing there."""

  import secrets
  import sys

  import psycopg

  from . import database, evidence, job, loading, steps
  from .config import CopyConfig, DatabaseAddress, DatabaseDescription, DatabaseKeys
  from .evidence import Code, Database, Obstacle

  # The old database's Secret has everything, under the operator's keys.
  USUAL_KEYS = DatabaseKeys(
      host="host", port="port", database="database", username="username", password="password", sslmode="sslmode"
  )
  NO_ADDRESS = DatabaseAddress(host="", port=0, database="", sslmode="")


  def are_one_database(first: Database, second: Database) -> bool:
      """Two host names may lead to one server. A lock shows it, and writes nothing."""
      key = secrets.randbits(63)
      with first.connection.transaction():
          first.run("SELECT pg_advisory_xact_lock(%s)", key)
          return not second.value("SELECT pg_try_advisory_xact_lock(%s)", key)


  def last_heartbeat(db: Database) -> str:
      """A task pod reports as it starts, and then once a minute. An old AWX has only the time of a row's last change."""
      column = "last_seen" if db.has_column("main_instance", "last_seen") else "modified"
      return str(db.value(f"SELECT max({column}) FROM main_instance"))


  class Copy:
      def __init__(self, config: CopyConfig) -> None:
          self.config, self.load, self.step = config, loading.Load(config), config["step"]

      def source(self) -> database.Parameters:
          ca_file = self.config["instance"]["database"]["ca_file"]
          description = DatabaseDescription(managed=False, keys=USUAL_KEYS, address=NO_ADDRESS, ca_file=ca_file)
          return database.parameters(description, job.mounted("old-database"), {}, job.mounted("bundle"))

      def source_not_ready(self) -> Obstacle | None:
          if not job.mounted("old-database"):
              return Obstacle("the Secret that old_postgres_configuration_secret names", Code.MISSING_SECRET)
          with database.connect(self.source()):
              return None

      def was_copied_by_other_means(self) -> bool:
          """The operator leaves the field in place after its own copy."""
          try:
              if self.source_not_ready():
                  return False
              with database.connect(self.source()) as old, database.connect(self.load.target()) as new:
                  if are_one_database(old, new):
                      raise job.Refusal(
                          "old_postgres_configuration_secret leads to this instance's own database. Give the instance "
                          "an empty one to copy into. To run on the old one, and migrate it, remove that field."
                      )
                  return old.identity() == new.identity() != ""
          except psycopg.OperationalError:
              return False

      def check_present_data(self) -> None:
          if not self.was_copied_by_other_means():
              raise job.Refusal(
                  "this instance's database holds data already, which a copy never replaces. If that is the data "
                  "to keep, remove old_postgres_configuration_secret. If not, start again with an empty database."
              )

      def holds_awx_from_elsewhere(self) -> bool:
          self.load.await_turn()
          with database.connect(self.load.target()) as db:
              return bool(db.identity()) and self.step not in db.completed_steps()

      def accept_present_data(self) -> None:
          self.check_present_data()
          with database.connect(self.load.target()) as db:
              steps.record(db, {self.step: None})
          print("This database is a copy of the old one already. You can remove old_postgres_configuration_secret.")

      def check_source(self, old: Database) -> None:
          if not old.identity():
              raise job.Refusal("the old database holds no AWX. Check the database in old_postgres_configuration_secret.")
          # A source that has this step too is the instance's own data, on its way to yet another server.
          if self.step in evidence.read_state().completed_steps - old.completed_steps():
              raise job.Refusal(
                  "the old database was copied before, and AWX has run on that copy since, so it is stale. Go back to "
                  "the database that AWX last ran on, and remove old_postgres_configuration_secret. To copy it "
                  f"again, delete ConfigMap {self.config['instance']['name']}-state and this Job, and apply again."
              )

      def prepare(self) -> job.Plan | None:
          if self.holds_awx_from_elsewhere():
              self.check_present_data()  # before the first write, since this may be the old database
          if self.load.is_done():
              print(f"{self.step} was done before. You can remove old_postgres_configuration_secret.")
              return None
          if self.load.holds_data():
              self.accept_present_data()
              return None

          job.wait(self.source_not_ready)
          with database.connect(self.source()) as old:
              self.check_source(old)
              self.load.stop_awx_on(old)
              database.ask_for_dump(self.source(), job.SCRATCH / "old.db", suffix=self.config["pg_dump_suffix"])
              self.load.ask_for(job.SCRATCH / "old.db", old.schema())
              return {"steps": steps.without_upgrades(steps.read(old)), "heartbeat": last_heartbeat(old)}

      def finish(self, plan: job.Plan) -> None:
          with database.connect(self.source()) as old:
              if last_heartbeat(old) != plan["heartbeat"]:
                  sys.exit("An AWX has run on the old database during the copy. The next try copies it again.")
          self.load.finish_move(plan["steps"])


  def main(stage: str) -> None:
      copy = Copy(evidence.read_config("job.json"))
      job.run(stage, prepare=copy.prepare, finish=copy.finish)
database.py: |
  """Connections to a database, made as AWX makes them."""

  import contextlib
  import functools
  import shlex
  from collections.abc import Iterator
  from pathlib import Path

  import psycopg
  from psycopg.conninfo import make_conninfo

  from . import job
  from .config import DatabaseDescription
  from .evidence import Database

  SYSTEM_AUTHORITIES = Path("/etc/pki/tls/certs/ca-bundle.crt")
  VARIABLES = {"dbname": "PGDATABASE", "application_name": "PGAPPNAME", "target_session_attrs": "PGTARGETSESSIONATTRS"}

  Parameters = dict[str, str]


  def parameters(
      description: DatabaseDescription, secret: job.Values, client: job.Values, bundle: job.Values
  ) -> Parameters:
      def value(field: str, default: str = "") -> str:
          stored = secret.get(str(description["keys"].get(field, field)), b"").decode().strip()
          return str(description["address"].get(field) or stored or default)

      found = {
          "host": value("host"),
          "port": value("port", "5432"),
          "dbname": value("database"),
          "user": value("username"),
          "password": secret.get(description["keys"].get("password", "password"), b"").decode(),
          "sslmode": value("sslmode", "prefer"),
          "target_session_attrs": value("target_session_attrs", "any"),
          "connect_timeout": "10",
          "application_name": "awx-krm-load",
      }
      if missing := [field for field in ("host", "database", "username") if not value(field)]:
          raise job.Refusal(f"the database's Secret has no {' and no '.join(missing)}.")
      if client:
          found["sslcert"] = job.private_file("client.crt", client["tls.crt"])
          found["sslkey"] = job.private_file("client.key", client["tls.key"])
      if found["sslmode"].startswith("verify-"):
          found["sslrootcert"] = authorities_file(description["ca_file"], client, bundle)
      elif not value("sslmode") and (description["ca_file"] or client) and not description["managed"]:
          found |= verification_that_works(found, description["ca_file"], client, bundle)
      return found


  def authorities_file(ca_file: str, client: job.Values, bundle: job.Values) -> str:
      authorities = trusted(bundle)
      if ca_file and Path(ca_file).resolve() != SYSTEM_AUTHORITIES.resolve():
          authorities = Path(ca_file).read_bytes()
      elif not ca_file:
          authorities = client.get("ca.crt") or authorities
      return job.private_file(f"authorities-{hash(authorities)}.crt", authorities)


  def verification_that_works(login: Parameters, ca_file: str, client: job.Values, bundle: job.Values) -> Parameters:
      """AWX's credentials.py chooses in the same way. With authorities that do not fit, prefer would give up TLS."""
      reason = "one of several hosts cannot vouch for the others"
      for mode in () if "," in login["host"] else ("verify-full", "verify-ca"):
          try:
              options = {"sslmode": mode, "sslrootcert": authorities_file(ca_file, client, bundle)}
              with connect(login | options | {"connect_timeout": "3"}):
                  return options
          except (OSError, psycopg.OperationalError) as error:
              reason = " ".join(str(error).split())
      say_once(f"The database server is not verified, since no sslmode is set: {reason}")
      return {}


  @functools.cache
  def say_once(line: str) -> None:
      print(line)


  def trusted(bundle: job.Values) -> bytes:
      """Returns the image's authorities, and those of bundle_cacert_secret."""
      return SYSTEM_AUTHORITIES.read_bytes() + b"\n" + bundle.get("bundle-ca.crt", b"")


  @contextlib.contextmanager
  def connect(database: Parameters) -> Iterator[Database]:
      """The locks that the connection takes last until the block ends."""
      connection = psycopg.connect(make_conninfo(**database), autocommit=True, prepare_threshold=None)
      with contextlib.closing(connection):
          yield Database(connection)


  def variables(database: Parameters) -> dict[str, str]:
      return {VARIABLES.get(name, "PG" + name.upper()): value for name, value in database.items()}


  def ask_for_dump(database: Parameters, file: Path, *flags: str, suffix: str = "") -> None:
      """The user's suffix comes last, so that it wins."""
      try:
          arguments = [*flags, *shlex.split(suffix)]
      except ValueError as error:
          raise job.Refusal(f"pg_dump_suffix is not a list of arguments: {error}.") from None
      job.write_env("dump", {**variables(database), "DUMP": str(file)}, arguments)
database_restart.py: |
  """Lets the managed database restart only between jobs. One that starts or ends in an outage fails or loses results.

  A pod that is evicted or deleted waits for our word in stop-postgres.sh.
  After a change to the StatefulSet we delete the pod ourselves. Kubernetes would do so at once, also to one without that
  script. And it would never replace a pod that cannot start, so a revert would not bring the database back.
  """

  import contextlib
  import os
  import time
  from typing import TYPE_CHECKING, Any

  import psycopg

  from . import evidence, kube_api, task_pods, task_ready, workloads
  from .evidence import Code, Database, Obstacle
  from .running_jobs import TASK_MANAGER_LOCK, Work

  if TYPE_CHECKING:
      from .config import GateConfig

  READY_NODES = "SELECT hostname FROM main_instance WHERE node_type IN ('control', 'hybrid') AND node_state = 'ready'"
  # A server that takes more seconds to begin its shutdown is serving a task pod that drains.
  LONGEST_STOP = 120
  # A server that refuses sessions for fewer seconds may only be busy, and jobs may be running.
  LONGEST_REFUSAL = 60
  # The seconds that the server needs to stop cleanly before the kubelet kills it.
  TIME_TO_STOP = 30


  def servers() -> list[str]:
      """The names of the StatefulSets. There are two in an upgrade of PostgreSQL, and none with an external server."""
      return (evidence.RENDERED / "servers").read_text().split()


  def is_outdated(name: str, pod: Any) -> bool:
      live = kube_api.request("GET", "statefulsets/" + name, api="apis/apps/v1", timeout=task_pods.TIMEOUT).json()
      spec, status = live["spec"], live.get("status", {})
      if status.get("observedGeneration") != live["metadata"].get("generation") or not status.get("replicas"):
          return False
      # Before 1.34, Kubernetes does not even scale such a StatefulSet down.
      if spec["replicas"] == 0:
          return True
      strategy = spec["updateStrategy"]
      is_left_to_user = strategy["type"] != "RollingUpdate" or strategy.get("rollingUpdate", {}).get("partition")
      if is_left_to_user or status.get("updatedReplicas"):
          return False
      return bool(pod["metadata"]["labels"]["controller-revision-hash"] != status["updateRevision"])


  def due_pod(name: str) -> Any:
      """The StatefulSet's pod if it has been told to stop or should be replaced, or else None."""
      pod = task_pods.find(name + "-0")
      return pod if pod and (task_pods.is_stopping(pod) or is_outdated(name, pod)) else None


  def is_starting(pod: Any) -> bool:
      """It may be making a new database, which would be left half made."""
      return any("running" in c["state"] and not c["ready"] for c in pod["status"].get("containerStatuses", []))


  def await_jobs(db: Database, name: str, pod: Any, seconds: int) -> Any:
      """Starts no other job for as long as the session lasts. Returns the pod as it is then, if it is still due."""
      db.run(evidence.KEEPALIVES)
      db.run("SET application_name = 'awx-krm-stopping'")
      db.run("SELECT pg_advisory_lock_shared(%s)", TASK_MANAGER_LOCK)
      work, deadline, said = Work(db), time.monotonic() + seconds, None
      while pod and time.monotonic() < deadline and time.time() < task_pods.killed_at(pod) - TIME_TO_STOP:
          if not (left := work.left(db.column(READY_NODES))):
              break
          if left != said:
              Obstacle(f"{left} before {name} restarts. Launches stay pending.", Code.JOBS_RUNNING).announce()
              said = left
          time.sleep(3)
          with contextlib.suppress(OSError):  # the API server is out of reach
              pod = due_pod(name)
      db.run("SET application_name = 'awx-krm-drained'")
      return pod


  def delete(pod: Any) -> None:
      if task_pods.is_stopping(pod):
          return
      name = pod["metadata"]["name"]
      same_pod = {"preconditions": {"uid": pod["metadata"]["uid"]}}
      if kube_api.request("DELETE", "pods/" + name, same_pod, expect=(404, 409), timeout=task_pods.TIMEOUT).ok:
          print(f"Deleted the pod {name}, since its StatefulSet has changed.", flush=True)


  def await_shutdown(db: Database) -> None:
      """Keeps the session, and so the pause, until the server stops.

      One without stop-postgres.sh refuses new sessions, and would wait for AWX's until it is killed.
      """
      deadline = time.monotonic() + LONGEST_STOP
      try:
          while time.monotonic() < deadline:
              task_ready.connect().close()
              time.sleep(0.5)
      except psycopg.OperationalError:
          others = "pg_stat_activity WHERE usename = current_user AND pid <> pg_backend_pid()"
          db.run("SELECT pg_terminate_backend(pid) FROM " + others)


  def connect(patience: float) -> psycopg.Connection[Any] | None:
      deadline = time.monotonic() + patience
      while True:
          with contextlib.suppress(psycopg.OperationalError):
              return task_ready.connect()
          if time.monotonic() >= deadline:
              return None
          time.sleep(2)


  def session_with(pod: Any, seconds: int) -> psycopg.Connection[Any] | None:
      """Is None if the server is down, or is not the one that AWX uses, as in a database move."""
      is_up = any(container["ready"] for container in pod["status"].get("containerStatuses", []))
      connection = connect(min(seconds, LONGEST_REFUSAL) if is_up else 0)
      if connection and {"ip": connection.info.hostaddr} not in pod["status"].get("podIPs", []):
          connection.close()
          return None
      return connection


  def restart(name: str, pod: Any, seconds: int) -> None:
      if not (connection := session_with(pod, seconds)):
          if due_pod(name):  # the change may have been reverted meanwhile
              delete(pod)
          return
      db = Database(connection)
      with contextlib.suppress(psycopg.OperationalError), connection:  # the shutdown ends this session too
          pod = await_jobs(db, name, pod, seconds)
          # A migration or a restore holds that lock alone.
          if pod and db.value(f"SELECT pg_try_advisory_lock_shared({evidence.MIGRATION_LOCK})"):
              delete(pod)
              await_shutdown(db)


  def is_our_turn(pod: Any, instance: str, in_gate: bool) -> bool:
      """The gate steps in only while no task pod runs, and then no job does."""
      if task_pods.is_stopping(pod):
          return not in_gate
      running = [task for task in workloads.pods(instance, "task") if task["status"]["phase"] == "Running"]
      return not is_starting(pod) and all(map(task_pods.outlasts_outage, running)) and not (in_gate and running)


  def when_due(in_gate: bool = False) -> None:
      config: GateConfig = evidence.read_config("gate.json")
      for name in servers():
          if (pod := due_pod(name)) and is_our_turn(pod, config["instance"], in_gate):
              restart(name, pod, 0 if in_gate else int(os.environ["GRACE_SECONDS"]))


  def main() -> None:
      said = None
      while servers():
          try:
              when_due()
          except Exception as error:  # nothing would start this process again
              if type(error) is not said:
                  print("Cannot see to a restart of the database:", error, flush=True)
              said = type(error)
          time.sleep(5)
drain.py: |
  """Takes this task pod out of service, and waits for its jobs and their output for as long as the pod has."""

  import contextlib
  import os
  import socket
  import time
  from pathlib import Path

  import awx
  from django.conf import settings
  from django.db import OperationalError, connection

  from .evidence import Database
  from .running_jobs import TASK_MANAGER_LOCK, Work, other_nodes

  # AWX has a folder here for each job, until it has saved the job's outcome.
  JOB_FOLDERS = Path("/tmp")
  # The seconds that end_jobs.py needs before the kubelet kills the pod.
  TIME_TO_END_JOBS = 15
  # For so many seconds the last pod accepts launches for a successor that is starting.
  LONGEST_START = 3 * 60
  # The API server may be out of reach. And a pod of release 0.2.0 runs this file without the modules that use it.
  WITHOUT_API = contextlib.suppress(ImportError, KeyError, OSError)


  def grace_seconds() -> float:
      return float(os.environ.get("GRACE_SECONDS", "inf"))


  def disable(db: Database, node: str) -> None:
      db.run("UPDATE main_instance SET enabled = false WHERE hostname = %s AND enabled", node)


  def take_no_more_jobs(db: Database, node: str) -> None:
      """AWX fails launches while no node is enabled. So the last one holds the task manager's lock, and they wait."""
      db.run("SELECT pg_advisory_lock_shared(%s)", TASK_MANAGER_LOCK)
      with WITHOUT_API:
          from . import predecessors

          predecessors.give_back(db, node, predecessors.find(grace_seconds()))
      if other_nodes(db, node):
          disable(db, node)
          db.run("SELECT pg_advisory_unlock_all()")


  def successor(db: Database, node: str) -> str | None:
      """A pod that is still getting launches is not idle, and AWX would refuse them without it."""
      launches = db.run("SELECT 1 FROM main_unifiedjob WHERE status = 'pending' LIMIT 1")
      # A restore lets no successor start.
      if launches and not other_nodes(db, node) and not db.has_session("awx-krm-load"):
          with WITHOUT_API:
              from . import task_pods

              return "another task pod to take the launches" if task_pods.staying() else None
      return None


  def killed_at(started: float) -> float:
      end = started + grace_seconds()
      with WITHOUT_API:
          from . import task_pods

          if pod := task_pods.find(socket.gethostname()):
              end = min(end, task_pods.killed_at(pod))
      return end


  def longest_outage() -> int:
      """Jobs outlast an outage of the database for so long. With none, there is nothing to wait for."""
      return getattr(settings, "DISPATCHER_DB_DOWNTIME_TOLERANCE", 60) if any(JOB_FOLDERS.glob("awx_[0-9]*_*")) else 5


  def drain(node: str, work: Work, started: float) -> bool:
      """Says whether all work has ended in time."""
      said, answered_at = "", time.monotonic()
      while True:
          try:
              take_no_more_jobs(work.db, node)
              waiting_for, answered_at = work.left([node]), time.monotonic()
              if not waiting_for and time.time() < started + LONGEST_START:
                  waiting_for = successor(work.db, node)
          except OperationalError:
              if time.monotonic() - answered_at > longest_outage():
                  raise
              connection.close()
              waiting_for = "the database"
          if not waiting_for:
              return True
          if time.time() > killed_at(started) - TIME_TO_END_JOBS:
              print("Draining: no time is left to wait for", waiting_for)
              return False
          if waiting_for != said:
              print("Draining: waiting for", waiting_for)
              said = waiting_for
          time.sleep(3)


  def main() -> None:
      started = time.time()
      awx.prepare_env()
      # A server that has gone may leave a connection silent for a quarter of an hour.
      connection.settings_dict["OPTIONS"].update(connect_timeout=5, tcp_user_timeout=10_000, keepalives_idle=5)
      connection.settings_dict["OPTIONS"]["application_name"] = "awx-krm-stopping"  # stop-postgres.sh waits for it
      node, work = settings.CLUSTER_HOST_ID, Work(Database(connection))
      if drain(node, work, started):
          # Notifications follow a job's last event. And a pod that was still starting may register only now.
          time.sleep(5)
          if drain(node, work, started):
              print("Drained.")
      disable(work.db, node)
drain.sh: |
  # Before the task container stops: takes no new jobs, waits for the running ones, and ends those that are left.
  # The sidecars follow these two files in await-drain.sh.
  pulse=/var/lib/pre-stop/pulse
  ended=/var/lib/pre-stop/ended
  [ -w /proc/1/fd/1 ] && exec >>/proc/1/fd/1 2>&1

  while date +%s >$pulse; do sleep 1; done &
  beating=$!

  export PYTHONUNBUFFERED=1
  awx-python /opt/awx-krm drain
  status=$?
  [ $status = 0 ] || echo "Draining failed, so the pod stops now."
  [ ! -e /opt/awx-krm/awx_krm/end_jobs.py ] || awx-python /opt/awx-krm end_jobs

  kill $beating
  touch $ended
  exit $status
dump.sh: |
  #!/bin/bash
  # Dumps a database to $DUMP, and reads the dump back. A failure leaves nothing.
  set -eu
  cd "$1"
  [ -e dump.env ] || exit 0
  # shellcheck source=/dev/null
  . ./dump.env
  umask 007

  give_up() {
    trap - EXIT
    rm -f "$DUMP" "$DUMP.room"
    rmdir "$(dirname "$DUMP")" 2>/dev/null || true
    echo "$1" >&2
    exit "$2"
  }
  trap 'give_up "The dump failed, and was removed." 1' EXIT TERM

  server=$(psql --no-psqlrc --no-password --tuples-only --no-align --command='SHOW server_version_num')
  server=$((server / 10000))
  tools=$(pg_dump --version | grep -o '[0-9]\+' | head -n 1)
  if [ "$server" -gt "$tools" ]; then
    give_up "Refused: the server is PostgreSQL $server, and this image has the pg_dump of $tools. Set postgres_image \
  to one of $server or later, or postgres_major_version: $server in the AWX. [refused]" 3
  fi

  dump() {
    # This keeps room for the backup's other files.
    LC_ALL=C head -c 1000000 /dev/zero >"$DUMP.room" || return
    # In the background, because the shell runs a trap only while it waits.
    LC_MESSAGES=C pg_dump --no-password --format=custom --exclude-schema='awx_krm*' --file="$DUMP" "$@" &
    wait $!
  }

  # The server's own errors, such as that its volume is full, have the word ERROR.
  is_out_of_room() { grep -v ERROR errors | grep -q -e 'No space left on device' -e 'Disk quota exceeded'; }

  echo "Dumping database \"$PGDATABASE\" from the server at \"$PGHOST\""
  touch dispensable
  until dump "$@" 2>errors; do
    cat errors >&2
    { is_out_of_room && read -r old <&3; } || exit
    rm -f "$DUMP"
    removed=$(dirname "$old")/.removed_$(basename "$old")
    mv "$old" "$removed"
    rm -r "$removed"
    echo "The claim is full, so $(basename "$old") was removed."
  done 3<dispensable
  cat errors >&2
  rm "$DUMP.room"

  pg_restore --file=/dev/null "$DUMP" &
  wait $!
  pg_restore --list "$DUMP" >contents
  if ! grep -q ' TABLE DATA .* django_migrations ' contents; then
    give_up "Refused: the dump has none of AWX's rows, so it could not be restored. Check pg_dump_suffix. [refused]" 3
  fi

  trap - EXIT
  echo "The dump is whole: $(wc -c <"$DUMP") bytes."
end_jobs.py: |
  """Ends the playbooks that a stopping task pod still controls. They run elsewhere, and would go on without it."""

  import json
  import socket
  import time
  from pathlib import Path
  from typing import Any

  RECEPTOR = Path("/var/run/receptor/receptor.sock")
  UNFINISHED = ("Pending", "Running")


  def ask_receptor(command: str) -> Any:
      with socket.socket(socket.AF_UNIX) as server, server.makefile("rw") as stream:
          server.settimeout(10)
          server.connect(str(RECEPTOR))
          stream.readline()  # its greeting
          print(command, file=stream, flush=True)
          return stream.readline()


  def main() -> None:
      units = [name for name, unit in json.loads(ask_receptor("work list")).items() if unit["StateName"] in UNFINISHED]
      for name in units:
          # Unlike cancel, release also ends the output that AWX reads, so that AWX sees the job fail.
          print("Ending a job:", ask_receptor(f"work release {name}").strip())
      if units:
          time.sleep(5)  # for AWX to record it, and for the order to reach an execution node
enrol.py: |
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
evidence.py: |
  """What the gate and the Jobs go by: the mounted files, the state ConfigMap, the image and the database.

  It also writes the lines that `awx-krm status` reads: a running pod of 0.2.0 would not get a new module for that.
  """

  import importlib.util
  import json
  import pkgutil
  import re
  from dataclasses import dataclass
  from enum import StrEnum
  from pathlib import Path
  from typing import Any, NamedTuple, NotRequired, TypedDict

  RENDERED, MOUNTS = Path("/opt/awx-krm"), Path("/etc/awx-krm")
  # The exit code on which a Job fails with no other try. The end of the log becomes the pod's message.
  REFUSED = 3
  # The gate shares this advisory lock. A migration and the commit of a load take it alone.
  MIGRATION_LOCK = "hashtext('awx-migrate')"
  # Without these, the lock of a pod whose node has died would stay for hours.
  KEEPALIVES = "SELECT set_config('tcp_keepalives_idle', '15', false), set_config('tcp_keepalives_interval', '15', false)"
  # The stages of version_change.py, which names its connection after them.
  DRAINING, TAKING_OVER = "awx-krm-draining", "awx-krm-taking-over"
  # The connection of a run of the content. It shares the migration lock, and gives it to whoever waits in line.
  APPLYING_CONTENT = "awx-krm-content"
  CIPHERTEXT = re.compile(r"\$encrypted\$(?:UTF8\$)?AESCBC\$[\w+/=]+")
  ENCRYPTED_COLUMNS = {
      "main_credential": "inputs",
      "conf_setting": "value",
      "main_notificationtemplate": "notification_configuration",
      "main_oauth2application": "client_secret",
  }


  class Code(StrEnum):
      """What a line means to `awx-krm status`. `awx-krm explain CODE` describes each."""

      WAITING = "waiting"
      BLOCKED = "blocked"
      AWX_CONNECTED = "awx-connected"
      DATABASE_UNREACHABLE = "database-unreachable"
      JOBS_RUNNING = "jobs-running"
      LOAD_UNFINISHED = "load-unfinished"
      MIGRATION_PENDING = "migration-pending"
      MISSING_SECRET = "missing-secret"
      STEP_PENDING = "step-pending"
      TAKING_OVER = "taking-over"
      DONE_WAITING = "done-waiting"
      MIGRATING = "migrating"
      MADE_BEFORE = "made-before"
      REFUSED = "refused"
      CONTENT_APPLIED = "content-applied"
      CONTENT_FAILED = "content-failed"
      NODE = "node"


  def tell(code: Code, text: str, **values: object) -> None:
      """Logs a line for `awx-krm status`. The first sentence says what happens, and the rest what to do."""
      ending = " ".join([code, *(f"{name}={value}" for name, value in values.items())])
      print(*text.split(), f"[{ending}]", flush=True)


  class Obstacle(NamedTuple):
      """What a script waits for, in words that follow "Waiting for"."""

      what: str
      code: Code = Code.WAITING

      def announce(self) -> None:
          tell(self.code, "Waiting for " + self.what)


  HALF_LOADED = Obstacle(
      "a restore or move that has begun. If it was interrupted, "
      "let its Job run again, or run `CALL awx_krm.undo_load()` in the database.",
      Code.LOAD_UNFINISHED,
  )


  def read_config(name: str) -> Any:
      return json.loads((RENDERED / name).read_bytes())


  def read_steps() -> list[str]:
      """The input's restores and moves. They may change while a pod waits."""
      file = RENDERED / "steps"
      return file.read_text().split() if file.exists() else []


  def mounted(path: str) -> str:
      file = MOUNTS / path
      return file.read_text().strip() if file.exists() else ""


  class BackupRecord(TypedDict):
      """A good backup, as the state ConfigMap has it."""

      claim: str
      s3: NotRequired[dict[str, str]]  # in place of a claim
      folder: str
      time: str
      database_id: str
      migrations: int
      last_migration: str


  @dataclass(frozen=True)
  class State:
      """What the migration Job recorded when it last ran. Before the first one, all is empty."""

      database_id: str
      postgres_major_version: int | None
      completed_steps: set[str]
      hop_nodes: set[str] | None  # None if they were not recorded
      way_back: BackupRecord | None  # from before the last change of the schema


  def read_state() -> State:
      return State(
          database_id=mounted("state/database_id"),
          postgres_major_version=int(mounted("state/postgres_major_version") or 0) or None,
          completed_steps=set(mounted("state/completed_steps").splitlines()),
          hop_nodes=set(mounted("state/hop_nodes").splitlines()) if (MOUNTS / "state/hop_nodes").exists() else None,
          way_back=json.loads(mounted("state/way_back") or "null"),
      )


  def image_migrations(app: str) -> set[str]:
      """The names of the migrations that this image has for one of AWX's apps. Django need not be set up."""
      package = importlib.util.find_spec(f"awx.{app}.migrations")
      folders = package and package.submodule_search_locations
      return {module.name for module in pkgutil.iter_modules(folders or []) if module.name[0].isdigit()}


  def fork_of(migrations: set[str]) -> str | None:
      """Says whose migrations of the app main these are. None for those of both, or from before the two parted."""
      if "0183_auto_20230522_2151" in migrations:  # in every Ascender, and in no AWX
          # AWX can carry on from an early Ascender, and then adds this one of its own.
          return None if "0191_add_django_permissions" in migrations else "Ascender"
      # Ascender has this one too, but only after its own.
      return "AWX" if "0184_django_indexes" in migrations else None


  class StoredSecret(NamedTuple):
      """An encrypted value, after the field name and the row id that went into its key."""

      field: str
      pk: int | None
      value: str


  def stored_secrets(sample: str) -> list[StoredSecret]:
      """Reads the result of Database.sample_query."""
      found = []
      for table, pk, text in json.loads(sample):
          if table == "main_credential":
              inputs = json.loads(text).items()
              found += [StoredSecret(field, pk, value) for field, value in inputs if CIPHERTEXT.fullmatch(str(value))]
          elif table == "main_oauth2application":
              found.append(StoredSecret("value", None, text))
          else:
              found += [StoredSecret(ENCRYPTED_COLUMNS[table], pk, value) for value in CIPHERTEXT.findall(text)]
      return found


  class Database:
      """Asks through Django's connection or psycopg's. It uses SQL, since the schema may be older than the models."""

      def __init__(self, connection: Any) -> None:
          self.connection = connection

      def run(self, statement: Any, *parameters: object) -> list[tuple[Any, ...]]:
          with self.connection.cursor() as cursor:
              cursor.execute(statement, parameters or None)
              return list(cursor.fetchall()) if cursor.description else []

      def column(self, query: str, *parameters: object) -> list[Any]:
          return [row[0] for row in self.run(query, *parameters)]

      def value(self, query: str, *parameters: object) -> Any:
          return self.column(query, *parameters)[0]

      def has_column(self, table: str, column: str) -> bool:
          columns = "SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass(%s) AND attname = %s"
          return bool(self.run(columns, table, column))

      def identity(self) -> str:
          """The moment of the first migration, or nothing if there is no AWX. Only a copy shares it."""
          if not self.has_column("django_migrations", "applied"):
              return ""
          first = self.value("SELECT min(applied) AT TIME ZONE 'UTC' FROM django_migrations")
          return first.isoformat() if first else ""

      def install_id(self, schema: str = "") -> str:
          """AWX's INSTALL_UUID, which labels its jobs' pods. A copy that awx-krm restores gets a new one."""
          table = f"{schema}.conf_setting".lstrip(".")
          if not self.has_column(table, "value"):
              return ""
          return "".join(self.column(f"SELECT btrim(value::text, '\"') FROM {table} WHERE key = 'INSTALL_UUID'"))

      def migrations(self, app: str, schema: str = "") -> set[str]:
          """The names of the migrations that were applied, by default in the schema that AWX uses."""
          table = f"{schema}.django_migrations".lstrip(".")
          if not self.has_column(table, "name"):
              return set()
          return set(self.column(f"SELECT name FROM {table} WHERE app = %s", app))

      def migration_count(self) -> int:
          return self.value("SELECT count(*) FROM django_migrations") if self.identity() else 0

      def schema(self) -> str:
          """Where AWX's tables are, or will be. Crunchy's and Percona's operators give each user a schema."""
          of_tables = """
              SELECT nspname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
              WHERE pg_class.oid = to_regclass('django_migrations')
          """
          return self.value(f"SELECT coalesce(({of_tables}), current_schema(), '')")

      def schema_problem(self) -> str | None:
          """Says why tables cannot be made beside AWX's, if so."""
          schema, current = self.schema(), self.value("SELECT current_schema()")
          if not current or not self.value("SELECT has_schema_privilege(current_schema(), 'CREATE')"):
              return (
                  f"the database's user may not create tables in the schema {current or 'public'}. As an administrator, "
                  f"run: GRANT ALL ON SCHEMA {current or 'public'} TO <AWX's user>. Or give the PostgresCluster the "
                  'annotation postgres-operator.crunchydata.com/autoCreateUserSchema: "true".'
              )
          if schema != current:
              return (
                  f"AWX's tables are in the schema {schema}, but its user makes new ones in {current}. "
                  f"As an administrator, run: ALTER ROLE <AWX's user> SET search_path = {schema}, {current}."
              )
          return None

      def has_session(self, name: str) -> bool:
          sessions = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
          return bool(self.run(sessions, name))

      def lock_obstacle(self, migration: str) -> Obstacle:
          """Says who has the migration lock or is next in line, given the words for a migration."""
          holders = self.column(f"""
              SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
              WHERE locktype = 'advisory' AND objid = {MIGRATION_LOCK}::oid AND mode = 'ExclusiveLock'
                  AND datname = current_database()
              ORDER BY granted DESC
          """)
          if not holders:
              return Obstacle("the startup checks of other pods to finish")
          return Obstacle(f"{'a restore or move' if holders[0] == 'awx-krm-load' else migration} to finish")

      def completed_steps(self) -> set[str]:
          """The restores and moves that the database has had."""
          if not self.has_column("awx_krm.completed_steps", "name"):
              return set()
          return set(self.column("SELECT name FROM awx_krm.completed_steps"))

      def was_replaced_since(self, state: State) -> bool:
          """Whether a restore or a copy has brought other data. An upgrade only moves what was there."""
          return any(not step.startswith("upgrade/") for step in self.completed_steps() - state.completed_steps)

      def is_half_loaded(self) -> bool:
          """A restore or move keeps these schemas while it moves tables, and leaves them if it is cut off."""
          return bool(self.run("SELECT 1 FROM pg_namespace WHERE nspname IN ('awx_krm_aside', 'awx_krm_moving')"))

      def sample_query(self) -> str:
          """Returns a query for the newest rows that hold encrypted values, which also runs on a copy."""
          samples = [
              f"""ARRAY(SELECT json_build_array('{table}', id, {column}::text) FROM {table}
                  WHERE {column}::text LIKE '%$encrypted$%AESCBC%' ORDER BY id DESC LIMIT 200)"""
              for table, column in ENCRYPTED_COLUMNS.items()
              if self.has_column(table, column)
          ]
          return f"SELECT to_json({' || '.join(['ARRAY[]::json[]', *samples])})::text"

      def stored_secrets(self) -> list[StoredSecret]:
          return stored_secrets(self.value(self.sample_query()))
extract-trust.sh: |
  # Older images ignore --output and need the folders. Newer ones need --output unless they run as root.
  cd /etc/pki/ca-trust/extracted && mkdir -p edk2 java openssl pem && update-ca-trust extract --output "$PWD"
fence.py: |
  """Stops AWX for a restore, a move or a new secret key. It deletes the pods, and the gate holds back the next ones."""

  import sys
  import time
  from collections.abc import Callable

  from . import job, kube_api, workloads
  from .evidence import Code, Database, Obstacle
  from .running_jobs import TASK_MANAGER_LOCK, Work

  # An old AWX does not name its connections, but its dispatcher always has one that listens.
  CONNECTIONS = """
      SELECT coalesce(nullif(application_name, ''), 'a dispatcher') FROM pg_stat_activity
      WHERE datname = current_database() AND application_name NOT IN ('awx-krm-gate', 'awx-krm-load')
          AND (application_name LIKE 'awx-%' OR query LIKE 'LISTEN %')
      ORDER BY 1
  """
  # Enough for a pod whose jobs have had their time.
  GRACE_SECONDS = 45
  # A Job may be applied this many seconds before its AWX.
  LONGEST_APPLY = 10 * 60


  def open_connection(db: Database) -> Obstacle | None:
      if not (names := db.column(CONNECTIONS)):
          return None
      server = f'the server at "{db.connection.info.host}"'
      return Obstacle(f"AWX to stop: {names[0]} is still connected to {server}", Code.AWX_CONNECTED)


  def retire_task_pods(db: Database) -> None:
      """The data may list task pods that are gone as ready. For a minute AWX would give them jobs, which then fail."""
      if db.has_column("main_instance", "node_state"):
          pods = "node_type IN ('control', 'hybrid') AND node_state = 'ready'"
          db.run(f"UPDATE main_instance SET node_state = 'unavailable' WHERE {pods}")


  class Fence:
      """db is the database that AWX runs on. check raises once there is no reason to go on."""

      def __init__(self, instance: str, db: Database, check: Callable[[], None]) -> None:
          self.instance, self.db, self.check = instance, db, check

      def wait(self, obstacle: Callable[[], Obstacle | None]) -> None:
          def checked() -> Obstacle | None:
              if self.db.connection.closed:
                  sys.exit("The connection to the database was lost, and its locks with it.")
              self.check()
              return obstacle()

          job.wait(checked)

      def pods(self, *components: str) -> list[str]:
          return list(map(workloads.name_of, workloads.pods(self.instance, *components)))

      def phases(self) -> list[str | None]:
          return [pod["status"].get("phase") for pod in workloads.pods(self.instance, "web", "task")]

      def let_work_finish(self, limit: int) -> None:
          """AWX goes on serving meanwhile. It starts no other job for as long as the connection lasts."""
          self.wait(lambda: Obstacle("a backup to finish") if self.db.has_session("awx-krm-backup") else None)
          if not self.db.has_column("main_instance", "hostname"):
              return
          if not (nodes := self.db.column("SELECT hostname FROM main_instance WHERE hostname = ANY(%s)", self.pods())):
              return
          self.db.run("SELECT pg_advisory_lock_shared(%s)", TASK_MANAGER_LOCK)
          work, deadline = Work(self.db), time.monotonic() + limit

          def work_left() -> Obstacle | None:
              left = time.monotonic() < deadline and work.left(nodes)
              return Obstacle(left, Code.JOBS_RUNNING) if left else None

          self.wait(work_left)

      def delete_pods(self) -> set[str]:
          # A ReplicaSet of an earlier commit would start AWX again, perhaps on the old database.
          # Each Deployment makes its current one anew.
          for replica_set in workloads.find("replicasets", self.instance, "web", "task"):
              if replica_set["spec"]["replicas"]:
                  path = "replicasets/" + workloads.name_of(replica_set)
                  kube_api.request("DELETE", path, expect=404, api=workloads.APIS["replicasets"])
          names = self.pods("web", "task")
          for name in names:
              kube_api.request("DELETE", f"pods/{name}?gracePeriodSeconds={GRACE_SECONDS}", expect=404)
          return set(names)

      def stop_awx(self, may_be_starting: bool) -> None:
          """Call it once the gate is shut. A pod that has only just passed does not count as running yet."""
          self.check()
          phases, deleted = self.phases(), set()
          if "Running" in phases or (phases and may_be_starting):
              print("Stopping AWX.")
              deleted = self.delete_pods()

          def still_there() -> Obstacle | None:
              left = sorted(deleted.intersection(self.pods()))
              return Obstacle(f"AWX to stop: pod {left[0]} is still there") if left else open_connection(self.db)

          self.wait(still_there)
finish-requests.sh: |
  # Before a container of the web pod stops: serves on until the proxies have noticed, then ends the last requests.
  # While this file is there, nginx sends away the clients that keep a connection open.
  [ -e /tmp/nginx.pid ] && touch /tmp/stopping
  sleep 10
  # 1F72 is uwsgi's port, and 01 an open connection.
  while grep -q ':1F72 01 ' /proc/net/tcp; do sleep 1; done
  sleep 1
  rm -f /tmp/stopping
gate.py: |
  """Holds a pod back until its database is ready, and stops it if that is the wrong one."""

  import contextlib
  import os
  import time
  import warnings
  from collections.abc import Callable
  from typing import TYPE_CHECKING

  import awx
  import django
  from django.db import OperationalError, connection
  from django.db.migrations import Migration
  from django.db.migrations.executor import MigrationExecutor

  from . import checks, evidence
  from .checks import Instance
  from .evidence import DRAINING, HALF_LOADED, TAKING_OVER, Code, Database, Obstacle, tell

  if TYPE_CHECKING:
      from .config import GateConfig

  # A migration Job that shows no sign of life for this many seconds has probably ended.
  JOB_OVERDUE = 10 * 60
  # The API server may be out of reach. And a pod of 0.2.0 runs this file without the modules that use it.
  WITHOUT_API = contextlib.suppress(ImportError, OSError)


  def wait(find_obstacle: Callable[[], Obstacle | None]) -> None:
      """Asks again until there is no obstacle. Any other error ends the pod: a crash is no proof."""
      said, said_at = None, 0.0
      while True:
          if os.environ.get("COMPONENT") == "task":
              with WITHOUT_API:
                  from . import database_restart

                  database_restart.when_due(in_gate=True)
          try:
              obstacle = find_obstacle()
          except OperationalError as error:
              obstacle = Obstacle(f"the database: {error}", Code.DATABASE_UNREACHABLE)
              with WITHOUT_API:
                  from . import give_way

                  give_way.to_database()
          if not obstacle:
              break
          if obstacle != said or time.monotonic() - said_at > 60:
              obstacle.announce()
              said, said_at = obstacle, time.monotonic()
          connection.close()  # which frees its locks
          time.sleep(3)
      if said:
          tell(Code.DONE_WAITING, "Done waiting.")


  def may_run_until_restored(it: Instance, pending: set[str]) -> bool:
      """A restore may refuse, or load for an hour. Until it stops AWX, that runs on the data that it had."""
      state = evidence.read_state()
      return (
          os.environ["COMPONENT"] != "migration"
          and all(step.startswith("restore/") for step in pending)
          and state.database_id == it.db.identity() != ""
          and state.postgres_major_version == it.managed_version
          and not checks.first_objection(it, checks.secret_key, checks.awx_fork, checks.awx_version)
      )


  def describe(pending: set[str]) -> Obstacle:
      return Obstacle(f"{', '.join(sorted(pending))} to finish. Its Job's log says how far it is.", Code.STEP_PENDING)


  def unfinished_step(it: Instance) -> Obstacle | None:
      if it.db.is_half_loaded():
          return HALF_LOADED
      # Before the wait: a step whose database has since been lost will never finish again.
      checks.enforce(it, checks.database_version, checks.database_identity)
      pending = it.pending_steps()
      return describe(pending) if pending and not may_run_until_restored(it, pending) else checks.awaited_rotation(it)


  def check_before_setup(it: Instance) -> None:
      """On AWX's development branch django.setup() writes to the database, unless migrations are pending."""
      if lock(it.db, "pg_try_advisory_lock_shared"):
          check_data(it)
          it.db.run(f"SELECT pg_advisory_unlock_shared({evidence.MIGRATION_LOCK})")


  def enter(before_key_check: Callable[[Instance], None] = lambda _: None) -> Instance:
      """Returns when the right database answers, and no restore or move stands in the way."""
      config: GateConfig = evidence.read_config("gate.json")
      it = Instance(Database(connection), **config)
      checks.enforce(it, checks.renamed, checks.database_type)
      awx.prepare_env()
      connection.settings_dict["OPTIONS"].update(application_name="awx-krm-gate", connect_timeout=10)
      warnings.filterwarnings("ignore", "Accessing the database during app initialization")  # we mean to
      wait(lambda: unfinished_step(it))
      before_key_check(it)
      wait(lambda: check_before_setup(it))
      django.setup()
      return it


  def lock(db: Database, function: str) -> bool:
      """Tries for the migration lock, which lasts as long as the connection."""
      db.run(evidence.KEEPALIVES)
      return db.value(f"SELECT {function}({evidence.MIGRATION_LOCK})")


  def check_data(it: Instance) -> None:
      """Call it with the lock held, so that no migration changes the answer."""
      # The key before anything loads AWX's migrations: that decrypts its settings, and crashes on a wrong key.
      checks.enforce(it, checks.database_version, checks.database_identity, checks.secret_key)
      # The fork first, since Ascender's higher numbers would pass for a newer AWX.
      checks.enforce(it, checks.awx_fork, checks.awx_version)


  def drain_seconds() -> int:
      return int(os.environ.get("DRAIN_SECONDS", 0))


  def nodes_of_another_version(db: Database) -> list[str]:
      """The task pods that run another AWX than this image's. Each reports to the database once a minute."""
      if not (db.has_column("main_instance", "version") and db.has_column("main_instance", "node_state")):
          return []
      nodes = """
          SELECT hostname FROM main_instance
          WHERE node_type IN ('control', 'hybrid') AND node_state = 'ready' AND version NOT IN ('', %s)
              AND last_seen > now() - interval '3 minutes'
          ORDER BY 1
      """
      return db.column(nodes, awx.__version__)


  def job_at_work(it: Instance) -> Obstacle | None:
      # A restore holds the lock while it has AWX stopped, and the migration Job until it has also set AWX up.
      if not lock(it.db, "pg_try_advisory_lock_shared"):
          return describe(pending) if (pending := it.pending_steps()) else it.db.lock_obstacle("the migration Job")
      if it.db.has_session(DRAINING) and nodes_of_another_version(it.db):
          return Obstacle("the migration Job, which lets the running jobs finish first")
      return unfinished_step(it)


  def pending_migrations() -> list[Migration]:
      executor = MigrationExecutor(connection)
      return [migration for migration, _ in executor.migration_plan(executor.loader.graph.leaf_nodes())]


  def left_for_migration(it: Instance, waited: float) -> str | None:
      check_data(it)
      if pending := pending_migrations():
          return f"{len(pending)} migrations are pending"
      # A new version need not change the schema, but its first task pod still stops the old ones.
      if waited < drain_seconds() and not it.db.has_session(TAKING_OVER):
          return "another version of AWX may be running jobs" if nodes_of_another_version(it.db) else None
      return None


  def await_migration(it: Instance) -> None:
      started = job_seen = time.monotonic()

      def obstacle() -> Obstacle | None:
          nonlocal job_seen
          if at_work := job_at_work(it):
              job_seen = time.monotonic()
              return at_work
          if not (left := left_for_migration(it, time.monotonic() - started)):
              return None
          overdue = time.monotonic() - job_seen > JOB_OVERDUE
          advice = " It is overdue: read its log, and if it has ended, delete it and apply again." if overdue else ""
          return Obstacle(f"the migration Job to start: {left}.{advice}", Code.MIGRATION_PENDING)

      wait(obstacle)


  def main() -> None:
      await_migration(enter())
      print("The database is ready.")
give_way.py: |
  """On a full node, a new pod can take the room of the managed database while that restarts, and then wait for it."""

  import os
  import time
  from datetime import UTC, datetime, timedelta
  from typing import TYPE_CHECKING, Any

  from . import evidence, kube_api

  if TYPE_CHECKING:
      from .config import GateConfig

  # The pod that replaces this one may win the room again. It stops trying, since the database may not fit at all.
  RETRY_FOR = timedelta(minutes=5)
  SHORTEST_LIFE = timedelta(seconds=30)
  LACK_OF_ROOM = ("Insufficient ", "Too many pods")
  WAITING_SINCE = "awx-krm.dev/waiting-since"


  def get_pod(name: str) -> Any:
      return kube_api.request("GET", "pods/" + name, timeout=2).json()


  def waiting_since(pod: Any) -> datetime:
      metadata = pod["metadata"]
      return datetime.fromisoformat(metadata.get("annotations", {}).get(WAITING_SINCE, metadata["creationTimestamp"]))


  def lacks_room(pod: Any) -> bool:
      reasons = [c.get("message", "") for c in pod["status"].get("conditions", []) if c["type"] == "PodScheduled"]
      return any(words in reason for reason in reasons for words in LACK_OF_ROOM)


  def put_first_in_line(pod: Any) -> None:
      """Has a pending pod made anew. The scheduler delays one that it has often refused, which loses to any other."""
      path = "pods/" + pod["metadata"]["name"]
      still_pending = {"preconditions": {"resourceVersion": pod["metadata"]["resourceVersion"]}}
      kube_api.request("DELETE", path, still_pending, timeout=2)
      mark = {"metadata": {"annotations": {WAITING_SINCE: waiting_since(pod).isoformat()}}}
      for _ in range(50):
          if kube_api.request("PATCH", path, mark, expect=404, timeout=2).ok:
              break
          time.sleep(0.2)


  def to_database() -> None:
      """Deletes this pod if it may be in the database's way. A new instance that does not fit gains nothing by that."""
      config: GateConfig = evidence.read_config("gate.json")
      if not (config["managed_version"] and evidence.read_state().database_id):
          return
      database = get_pod(f"{config['instance']}-postgres-{config['managed_version']}-0")
      # A Job has few tries, and pauses long enough between them for the database to get the room.
      is_job = os.environ["COMPONENT"] == "migration"
      last_try = waiting_since(database) + (timedelta() if is_job else RETRY_FOR)
      own = os.environ["POD_NAME"]
      if lacks_room(database) and waiting_since(get_pod(own)) <= min(last_try, datetime.now(UTC) - SHORTEST_LIFE):
          print("The database's pod finds no room, so this pod gives up its own.", flush=True)
          if not is_job:
              put_first_in_line(database)
          kube_api.request("DELETE", "pods/" + own, timeout=2)
health.py: |
  """Waits until Central reports the cluster's services as healthy."""

  from .central import NotYet, config, find_cluster, keep_trying

  SERVICES = {
      "sensor": "sensorHealthStatus",
      "admission control": "admissionControlHealthStatus",
      "collector": "collectorHealthStatus",
  }


  def check() -> str:
      name, cluster = config()["cluster"], find_cluster()
      if cluster is None:
          raise NotYet(f"Central knows no cluster {name}; see whether the sensor's pod runs")
      health = cluster.get("healthStatus") or {}
      states = {service: health.get(key) or "UNINITIALIZED" for service, key in SERVICES.items()}
      report = f"Central reports {name}: " + ", ".join(f"{service} {state}" for service, state in states.items())
      if set(states.values()) != {"HEALTHY"}:
          raise NotYet(f"{report}; last contact {health.get('lastContact') or 'never'}")
      return report


  def main() -> None:
      keep_trying(check)
hold.py: |
  """Keeps a restored copy from acting as its original does. It switches things off in AWX, and lists them.

  The list is a table among AWX's own, so that it goes wherever the data goes.
  """

  import json
  import uuid

  from .evidence import MIGRATION_LOCK, Database

  # The table, the column that is switched off, and in which rows. Before AWX 23.8 a node had no addresses.
  SWITCHES = [
      ("main_schedule", "enabled", "true"),
      ("main_instance", "enabled", "node_type = 'execution'"),
      ("main_instance", "peers_from_control_nodes", "true"),
      ("main_receptoraddress", "peers_from_control_nodes", "NOT is_internal"),
  ]
  HELD = "id IN (SELECT id FROM awx_krm_held WHERE switch = %s)"


  def is_on(db: Database) -> bool:
      return db.has_column("awx_krm_held", "switch")


  def for_state(db: Database) -> str | None:
      return "true" if is_on(db) else None


  def switches(db: Database) -> list[tuple[str, str, str]]:
      return [switch for switch in SWITCHES if db.has_column(*switch[:2])]


  def tell_task_pods(db: Database) -> None:
      """As AWX does when an address changes."""
      task = {"task": "awx.main.tasks.receptor.write_receptor_config", "uuid": str(uuid.uuid4())}
      db.run("SELECT pg_notify('tower_broadcast_all', %s)", json.dumps(task))


  def keep_content_out(db: Database) -> None:
      """Until the transaction ends. A run of the content goes by the hold as it was when the run began."""
      db.run(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")


  def put_on(db: Database) -> None:
      keep_content_out(db)
      db.run("CREATE TABLE IF NOT EXISTS awx_krm_held (switch text NOT NULL, id bigint NOT NULL)")
      for table, column, rows in switches(db):
          update = f"UPDATE {table} SET {column} = false WHERE {column} AND {rows} RETURNING id"
          db.run(f"WITH held AS ({update}) INSERT INTO awx_krm_held SELECT %s, id FROM held", f"{table}.{column}")
      tell_task_pods(db)
      print("Automation is held: schedules and execution nodes are off until the AWXRestore has hold_automation: false.")


  def lift(db: Database) -> None:
      keep_content_out(db)
      for table, column, _ in switches(db):
          db.run(f"UPDATE {table} SET {column} = true WHERE {HELD}", f"{table}.{column}")
      if db.has_column("main_schedule", "next_run"):
          # For a time before its last look, AWX's scheduler starts nothing, and works out the next one.
          db.run(f"UPDATE main_schedule SET next_run = 'epoch' WHERE {HELD}", "main_schedule.enabled")
      db.run("DROP TABLE awx_krm_held")
      tell_task_pods(db)
      print("Automation is no longer held.")


  def switch_to_write(db: Database, switch: str, row: int, wanted: bool) -> bool:
      """Says what the content may write to a switch now. While the hold is on, its wish goes to the list instead."""
      if not is_on(db):
          return wanted
      entry = "FROM awx_krm_held WHERE switch = %s AND id = %s"
      if not wanted:
          db.run("DELETE " + entry, switch, row)
      elif not db.run("SELECT 1 " + entry, switch, row):
          db.run("INSERT INTO awx_krm_held VALUES (%s, %s)", switch, row)
      return False


  def disown_job_pods(db: Database) -> None:
      """AWX deletes the pods of finished jobs by this id and their number. A copy would delete the original's."""
      db.run("UPDATE conf_setting SET value = %s WHERE key = 'INSTALL_UUID'", json.dumps(str(uuid.uuid4())))
hop_drain.py: |
  """A hop node's last act. If its successor has another CA, it goes on relaying until the old task pods have drained.

  Those pods and their execution nodes cannot use that successor, so their jobs would be lost. With the same CA it must
  not stay: they reconnect, and receptor stops the newer of two nodes with one name.

  It runs in the execution environment's Python 3.9, with no other file of ours.
  """

  import contextlib
  import json
  import os
  import socket
  import ssl
  import time
  from pathlib import Path

  TLS = Path("/etc/receptor/tls")
  # Seconds in which a successor answers, unless it has yet to get a node.
  PATIENCE = 20


  def task_pods_are_connected(prefix: str) -> bool:
      with socket.socket(socket.AF_UNIX) as control:
          control.settimeout(30)
          control.connect(str(TLS / "control.sock"))
          with control.makefile("rw") as stream:
              stream.readline()  # the greeting
              print("status", file=stream, flush=True)
              peers = json.loads(stream.readline())["Connections"] or []
      return any(peer["NodeID"].startswith(prefix) for peer in peers)


  def successor_has_another_ca(host: str, port: int) -> bool:
      context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
      context.check_hostname = False
      context.load_verify_locations(TLS / "ca/mesh-CA.crt")
      context.load_cert_chain(TLS / "receptor.crt", TLS / "receptor.key")
      own = ssl.PEM_cert_to_DER_cert((TLS / "receptor.crt").read_text())
      deadline = time.monotonic() + PATIENCE
      while time.monotonic() < deadline:
          # For a moment the Service leads to this pod still, or to one that does not listen yet.
          with contextlib.suppress(OSError), socket.create_connection((host, port), timeout=3) as plain:
              try:
                  with context.wrap_socket(plain) as peer:
                      if peer.getpeercert(binary_form=True) != own:
                          return False
              except ssl.SSLCertVerificationError:
                  return True
          time.sleep(0.5)
      return False


  def main(service: str, port: str, task_prefix: str) -> None:
      # The hop node's NetworkPolicy allows no DNS.
      host = os.environ.get(service.upper().replace("-", "_") + "_SERVICE_HOST", service)
      if task_pods_are_connected(task_prefix) and successor_has_another_ca(host, int(port)):
          while task_pods_are_connected(task_prefix):
              time.sleep(2)
hop_nodes.py: |
  """Registers the hop nodes of the input's AWXMeshIngress resources, and deregisters those that have left it."""

  import sys
  import uuid

  from awx.main.models import Instance, ReceptorAddress
  from django.core.management import call_command

  from .evidence import Database, read_state


  def mark(hostname: str) -> str:
      """The uuid by which we know our own hop nodes. It is stored, so it must never change."""
      return str(uuid.uuid5(uuid.NAMESPACE_URL, "https://awx-krm.dev/hop/" + hostname))


  def register(name: str, external: str, external_port: int) -> None:
      # Provisioning again would put a ready node back to "installed".
      if not Instance.objects.filter(hostname=name).exists():
          call_command("provision_instance", hostname=name, node_type="hop", uuid=mark(name))
      node = Instance.objects.get(hostname=name)
      if node.node_type != "hop":
          sys.exit(f"AWX has a node named {name} that is not a hop node. Rename the AWXMeshIngress.")
      Instance.objects.filter(pk=node.pk).update(uuid=mark(name))  # takes over one that the operator registered

      ports = {external: external_port, name: 27199} if external else {name: 27199}
      if taken := ReceptorAddress.objects.filter(address__in=ports).exclude(instance=node).first():
          sys.exit(f"The address {taken.address} of {name} belongs to the node {taken.instance.hostname}. Free it first.")
      stale = node.receptor_addresses.exclude(address__in=ports)
      if external and not node.receptor_addresses.filter(address=external).exists():
          # The row is kept, since execution nodes are linked to it.
          stale.filter(pk__in=stale.order_by("pk")[:1]).update(address=external)
      stale.delete()
      for address, port in ports.items():
          inner = address == name
          fields = dict(port=port, protocol="ws", is_internal=inner, canonical=inner, peers_from_control_nodes=inner)
          ReceptorAddress.objects.update_or_create(instance=node, address=address, defaults=fields)


  def was_in_the_input(name: str, db: Database) -> bool:
      """Whether the last migration Job had the node, over this same data. A restore may bring nodes that it had not."""
      state = read_state()
      if state.database_id != db.identity() or db.was_replaced_since(state):
          return False
      # The Job that wrote a state without hop_nodes removed every node that its input lacked.
      return state.hop_nodes is None or name in state.hop_nodes


  def set_up(wanted: dict[str, tuple[str, int]], db: Database) -> None:
      """Wanted maps each node's name to its external address and port."""
      for node in Instance.objects.filter(node_type="hop").exclude(hostname__in=wanted):
          if node.uuid != mark(node.hostname):
              continue
          if was_in_the_input(node.hostname, db):
              print("Deregistering hop node", node.hostname)
              node.delete()
          else:
              print(
                  f"Warning: the hop node {node.hostname} has no AWXMeshIngress, and is kept with its links. "
                  f"Add that resource, or run `awx-manage deprovision_instance --hostname={node.hostname}`."
              )
      for name, (external, port) in wanted.items():
          register(name, external, port)
issue-certificate.sh: |
  tls=/etc/receptor/tls
  receptor --cert-makereq bits=2048 "commonname=$NODE_ID" "dnsname=$NODE_ID" "nodeid=$NODE_ID" "$@" \
    outreq=$tls/receptor.req outkey=$tls/receptor.key || exit
  receptor --cert-signreq req=$tls/receptor.req cacert=$tls/ca/mesh-CA.crt cakey=$tls/ca/mesh-CA.key \
    "notafter=$(date -u -d '+10 years' +%FT%TZ)" verify=yes outcert=$tls/receptor.crt || exit
job.py: |
  """What the Python containers of every Job that copies data have in common."""

  import json
  import os
  import re
  import shlex
  import signal
  import sys
  import time
  from collections.abc import Callable
  from pathlib import Path
  from typing import Any

  import psycopg

  from . import evidence
  from .evidence import Code, Obstacle, tell

  WORK, SCRATCH = Path("/var/run/awx-krm"), Path("/scratch")

  Values = dict[str, bytes]
  # What a container leaves for the later ones.
  Plan = dict[str, Any]


  class Refusal(Exception):
      """Fails the Job, since another try would end the same way."""


  def wait(find_obstacle: Callable[[], Obstacle | None], limit: float = float("inf")) -> None:
      """Asks again until there is no obstacle, for at most so many seconds."""
      started, said = time.monotonic(), None
      while True:
          try:
              obstacle = find_obstacle()
          except psycopg.OperationalError as error:
              obstacle = Obstacle(f"the database: {error}", Code.DATABASE_UNREACHABLE)
          if not obstacle:
              break
          if time.monotonic() - started > limit:
              sys.exit(" ".join(["Gave up waiting for", *obstacle.what.split()]))
          if obstacle != said:
              obstacle.announce()
              said = obstacle
          time.sleep(2)
      if said:
          tell(Code.DONE_WAITING, "Done waiting.")


  def mounted(folder: str) -> Values:
      return {file.name: file.read_bytes() for file in (evidence.MOUNTS / folder).glob("*") if file.is_file()}


  def current_name(name: str, objects: list[Any]) -> str:
      """Returns a Secret's name as the first object that uses it has it, where kustomize may have added a hash."""
      written = re.escape(name)
      reference = re.compile(rf'"(?:secretName|name)": "({written}-[24-9bcdfghkmt]{{10}})"|"secretName": "{written}"')
      match = reference.search(json.dumps([item["spec"] for item in objects]))
      return match[1] if match and match[1] else name


  def private_file(name: str, content: bytes) -> str:
      file = WORK / name
      file.touch(0o600)
      file.write_bytes(content)
      return str(file)


  def write_env(script: str, variables: dict[str, str], arguments: list[str]) -> None:
      """Writes the env file that a shell script sources. A script that finds none does nothing."""
      lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
      private_file(script + ".env", "\n".join([*lines, "set -- " + shlex.join(arguments)]).encode())


  def run(stage: str, prepare: Callable[[], Plan | None], **later: Callable[[Plan], None]) -> None:
      """Runs this container's stage. The later stages run only if prepare has returned a plan, and may add to it."""
      os.umask(0o007)
      signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that what is half done gets undone
      plan_file = WORK / "plan.json"
      plan = json.loads(plan_file.read_bytes()) if plan_file.exists() else None
      try:
          if stage == "prepare":
              plan = prepare()
          elif plan is not None:
              later[stage](plan)
          else:
              print("Nothing was left to do. The log of the container prepare says why.")
      except Refusal as reason:
          tell(Code.REFUSED, f"Refused: {reason}")
          sys.exit(evidence.REFUSED)
      private_file(plan_file.name, json.dumps(plan).encode())
key_rotation.py: |
  """The migration Job's part in previous_secret_key_secret: it stops AWX, and encrypts the stored secrets anew.

  The data itself shows what is left to do, so this can be killed at any point, and run again or twice at once.
  """

  import os
  import sys

  from . import checks, ciphertext, evidence, fence, gate, job, kube_api, secret_key, spare_key, state, workloads
  from .checks import Instance
  from .evidence import MIGRATION_LOCK, Code, Database, Obstacle
  from .rekey import Census, Rekey


  def previous_key() -> bytes:
      """Is empty without the Secret, which is not needed once the rotation is done."""
      file = evidence.MOUNTS / "previous-secret-key/secret_key"
      return file.read_bytes().strip() if file.exists() else b""


  class Rotation:
      def __init__(self, it: Instance) -> None:
          self.it, self.asked_for = it, os.environ["KEY_ROTATION"]
          self.old, self.new = previous_key(), spare_key.mounted_key()
          self.record = " to ".join(spare_key.fingerprint(it.instance, key) for key in (self.old, self.new))
          # Its locks must outlast the waits, between which the gate would close Django's connection.
          it.db.connection.ensure_connection()
          self.db = Database(it.db.connection.connection)
          self.db.run(f"SET statement_timeout = 0; {evidence.KEEPALIVES}")
          self.rekey = Rekey(self.db, self.db.schema(), self.old, self.new)
          self.fence = fence.Fence(it.instance, self.db, self.check_wanted)

      def is_wanted(self) -> bool:
          """A Job that nothing prunes outlives its commit."""
          response = kube_api.request("GET", f"configmaps/{self.it.instance}-scripts", expect=404)
          return response.ok and response.json()["data"].get("key-rotation") == self.asked_for

      def check_wanted(self) -> None:
          if not self.is_wanted():
              checks.refuse("the rotation of the secret key has been changed or reverted. No data was changed.")

      def is_done(self) -> bool:
          """Spares later Jobs the search of the whole database."""
          stored, recorded = self.db.stored_secrets(), state.read(self.it.instance).get("secret_key_rotation")
          is_behind = secret_key.opens(self.old, stored) or secret_key.opens(self.new, stored) is False
          return recorded == self.record and not is_behind

      def keys_fit(self, found: Census) -> bool:
          """It goes by most values, since a key that was in use for a moment may open a few."""
          stored = self.db.stored_secrets()
          opened = sum(any(secret_key.has_signed(key, secret) for key in (self.old, self.new)) for secret in stored)
          if stored:  # Credentials and settings come first: old jobs may be under a key from long ago.
              return opened >= len(stored) - opened
          return found.old + found.new >= found.neither.total()

      def refuse_keys(self) -> None:
          copy = state.read(self.it.instance).get("secret_key_copy")
          where = f"Secret {copy} has a copy, so you can name that one" if copy else "A backup has it in secrets.yml"
          checks.refuse(
              "the key in previous_secret_key_secret does not open the stored secrets, and nor does the new one. "
              f"Name a Secret with the key that AWX last ran with. {where}. No data was changed. "
              "(If most were unreadable before, add secret_key to skip_checks.)"
          )

      def check_awx_comes_back(self) -> None:
          """Once the key has changed the old pods cannot return, so nothing may be left that keeps the new ones out."""
          checks.enforce(self.it, checks.awx_fork, checks.awx_version)
          image, applied = max(evidence.image_migrations("main")), max(self.db.migrations("main"), default="")
          if image[:4] > applied[:4] and "Running" in self.fence.phases():
              checks.refuse(
                  "the secret key and AWX's version change at once, and an upgrade that fails would leave AWX stopped. "
                  "Make a commit of each. No data was changed."
              )

      def running_backup(self) -> Obstacle | None:
          pods = [pod for pod in workloads.pods(self.it.instance, "backup") if pod["spec"].get("nodeName")]
          return Obstacle(f"a backup to finish: pod {workloads.name_of(pods[0])}") if pods else None

      def lock_between_backups(self) -> Obstacle | None:
          """A backup reads the key some time before the data. One that starts from now on waits for the lock."""
          self.db.run(f"SELECT pg_advisory_lock({MIGRATION_LOCK})")
          if backup := self.running_backup():
              self.db.run(f"SELECT pg_advisory_unlock({MIGRATION_LOCK})")
          return backup

      def convert(self) -> None:
          ciphertext.refuse("new secret key", self.new)
          self.check_awx_comes_back()
          spare_key.copy(self.it.instance, self.old)
          copy = spare_key.copy(self.it.instance, self.new)
          not_applied = Obstacle("the AWX to be applied with this secret key")
          job.wait(lambda: None if self.is_wanted() else not_applied, fence.LONGEST_APPLY)
          self.fence.wait(self.running_backup)
          self.fence.let_work_finish(int(os.environ["GRACE_SECONDS"]))
          self.fence.wait(self.lock_between_backups)
          if self.is_done():
              print("Another Job has changed the secret key.")
              return
          self.fence.stop_awx(may_be_starting=True)
          print("Encrypting the stored secrets with the new key.")
          with self.db.connection.transaction():
              after = self.rekey.run()
              fence.retire_task_pods(self.db)
              self.check_wanted()
          state.write(self.it.instance, secret_key_rotation=self.record, secret_key_copy=copy)
          print(f"The secret key is changed: {after.new} stored secrets are under the new one, and none under the old.")

      def run(self) -> bool:
          """Says whether it got through, which it may not without the previous key."""
          if self.old == self.new and self.db.identity():
              # No refusal, since an operator may be about to update the Secret. Only a new pod would see that.
              sys.exit("The previous secret key is the same as the new one. Change the new one, or unset the previous.")
          if self.is_done():
              return True
          print("Looking for secrets that are stored under the previous key.")
          found = self.rekey.census()
          if not self.keys_fit(found) and "secret_key" not in self.it.skip_checks:
              if not self.old:
                  return False
              self.refuse_keys()
          # An AWX that has stored nothing yet must stop too, or its old pods could store something under the old key.
          if self.old and self.db.identity() and (found.old or not found.new):
              self.convert()
          else:
              print("There are none.")
              state.write(self.it.instance, secret_key_rotation=self.record)
          return True


  def missing_secret() -> Obstacle | None:
      name = os.environ["KEY_ROTATION"].split()[0]
      what = f"Secret {name}, since the new key does not open the data. Create it, or correct previous_secret_key_secret."
      return None if previous_key() else Obstacle(what, Code.MISSING_SECRET)


  def rotate(it: Instance) -> None:
      """Call it before Django is set up, which needs the right key."""
      while not Rotation(it).run():
          gate.wait(missing_secret)
      it.db.connection.close()  # frees the locks
kube_api.py: |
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
load.sh: |
  #!/bin/bash
  # Loads $DUMP beside the data that is there. It counts only once the next container commits it.
  set -eu
  cd "$1"
  [ -e load.env ] || exit 0
  # shellcheck source=/dev/null
  . ./load.env

  # One transaction would hold more locks than a server has, so there is one for each batch of objects.
  if ! pg_restore --list "$DUMP" >contents; then
    echo "Refused: the dump is damaged, or newer than this image's pg_restore. For a newer one, set the AWXRestore's \
  postgres_image to the backup's. No data was changed. [refused]" >&2
    exit 3
  fi
  # Not every backup says which schema is AWX's.
  candidates=$(sed -n 's/^[0-9; ]* TABLE DATA \(.*\) django_migrations .*/\1/p' contents | grep -v '^awx_krm_' || true)
  if [ -z "$SCHEMA" ]; then
    SCHEMA=$(grep -x public <<<"$candidates" || echo "$candidates")
  fi
  if [ -z "$SCHEMA" ] || [ "$(grep -cFx -- "$SCHEMA" <<<"$candidates")" != 1 ]; then
    echo "Refused: the dump has no AWX, or several in schemas of their own. No data was changed. [refused]" >&2
    exit 3
  fi
  sed -n 's/^[0-9; ]* SCHEMA - \([^ ]*\) .*/\1/p' contents | grep -vFx -e public -e "$SCHEMA" | grep -v '^awx_krm' |
    sed "s/.*/Leaving out the schema &, which is not AWX's./"
  pg_restore --list --schema="$SCHEMA" "$DUMP" | grep -v '^;' | split --lines=250 --suffix-length=4 - batch.

  # Sessions take turns, even with one whose pod has gone.
  session() {
    exec psql --no-psqlrc --no-password --quiet --output=/dev/null --set=ON_ERROR_STOP=1 \
      --set=step="$STEP" --set=job="$LOAD" --set=schema="$SCHEMA" \
      --command='SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 15; SET statement_timeout = 0' \
      --command="SELECT pg_advisory_lock(hashtext('awx-krm-load'))" "$@"
  }

  # From 17 on, pg_restore begins with a setting that older servers refuse. Only those first lines are edited.
  for_any_server() {
    local if_known="SELECT set_config(name, '0', false) FROM pg_settings WHERE name = 'transaction_timeout';"
    LC_ALL=C sed "1,/^SET client_encoding/ s/^SET transaction_timeout = 0;/$if_known/"
  }

  # The dump's statements name its schema. So awx_krm_new takes that name within each transaction, which no
  # other session sees. If the name cannot be had, this is that name as a pattern, and it is taken out of them.
  taken=$(psql --no-psqlrc --no-password --tuples-only --no-align --set=ON_ERROR_STOP=1 --set=schema="$SCHEMA" <<'END'
  SELECT regexp_replace(quote_ident(:'schema'), '[][\\/.^$*+?(){}|]', '\\\&', 'g') WHERE NOT awx_krm.is_ours(:'schema')
  END
  )

  # Rows, and text between quotes, pass as they are.
  without_schema() {
    LC_ALL=C sed -E "
      /^COPY .* FROM stdin;\$/ {
        s/^COPY $taken\./COPY /
        :rows
        n
        /^\\\\\.\$/!b rows
        b
      }
      s/^SELECT pg_catalog.set_config\('search_path', '', false\);/SET search_path = awx_krm_new, :\"schema\";/
      s/(nextval|setval)\('$taken\./\1('/
      :name
      s/^(([^']|'[^']*')*[ (:])$taken\./\1/
      t name"
  }

  statements() {
    set -o pipefail
    local trade="CALL awx_krm.trade_places(:'schema');" edit=cat
    [ -z "$taken" ] || trade='' edit=without_schema
    echo "SELECT EXISTS (SELECT FROM awx_krm.completed_steps WHERE name = :'step') AS done \\gset"
    printf '%s\n' '\if :done' '\quit' '\endif' 'CALL awx_krm.begin_load();'
    for batch in batch.*; do
      echo "BEGIN; $trade"
      pg_restore --no-owner --no-acl --no-tablespaces --use-list="$batch" --file=- "$DUMP" | for_any_server | $edit || {
        [ $? = 141 ] || touch damaged # 141 is for a psql that has stopped reading
        return 1
      }
      echo "$trade COMMIT;"
    done
    echo "CALL awx_krm.end_load(:'job');"
  }

  give_up() {
    echo "Waiting for the load to be undone [waiting]"
    kill "$loader" 2>/dev/null || true
    (session --command='CALL awx_krm.undo_load()')
    echo "$1" >&2
    exit "$2"
  }

  echo "Loading $(cat batch.* | wc -l) objects into database \"$PGDATABASE\" on the server at \"$PGHOST\" [loading]"
  statements | session --file=- &
  loader=$!
  trap 'give_up "The load was stopped. The database is as it was." 143' TERM
  status=0
  wait $loader || status=$?
  wait

  if [ -e damaged ]; then
    give_up "Refused: the dump is damaged. The database is as it was. [refused]" 3
  elif [ $status != 0 ]; then
    give_up "The load failed. The database is as it was." 1
  fi
  echo "Loaded."
load.sql: |
  -- Replaces the contents of the schema with AWX's tables, all or nothing, in many small transactions.
  --
  -- The new tables grow in awx_krm_new, while AWX runs on the old ones. The commit exchanges the two schemas' names.
  --
  -- That takes a schema that is wholly ours, which public is not before PostgreSQL 15, or with an
  -- extension in it. Then the tables are moved one by one, while the gate keeps AWX out.
  --
  -- The schemas that exist say how far a load has got, so every procedure can be run again:
  --   awx_krm_new     the new tables
  --   awx_krm_moving  some of the old tables; the rest are in AWX's schema
  --   awx_krm_aside   all of the old tables; AWX's schema has only new ones
  --   awx_krm_trash   tables to drop

  -- AWX's schema. It is fixed here, since whoever undoes a load may have another search path.
  DO $outer$ BEGIN
      EXECUTE format('CREATE OR REPLACE FUNCTION awx_krm.home() RETURNS text LANGUAGE sql AS %L',
          format('SELECT %L::text', current_schema()));
  END $outer$;

  -- The Job whose load is whole and awaits its commit.
  CREATE TABLE IF NOT EXISTS awx_krm.loaded (step text PRIMARY KEY);

  -- What we own in a schema, but for what goes with a table or an extension. Partitions
  -- come first, since dropping their parent would lock them all.
  CREATE OR REPLACE FUNCTION awx_krm.contents(schema_name text) RETURNS TABLE (catalog oid, id oid)
  LANGUAGE sql AS $body$
      SELECT d.classid, d.objid
      FROM pg_depend d
      LEFT JOIN pg_class c ON (d.classid, d.objid) = (c.tableoid, c.oid)
      LEFT JOIN pg_proc p ON (d.classid, d.objid) = (p.tableoid, p.oid)
      LEFT JOIN pg_type t ON (d.classid, d.objid) = (t.tableoid, t.oid)
      WHERE d.refclassid = 'pg_namespace'::regclass AND d.refobjid = to_regnamespace(quote_ident(schema_name))
          AND pg_has_role(coalesce(c.relowner, p.proowner, t.typowner), 'USAGE')
          AND NOT EXISTS (
              SELECT FROM pg_depend part
              WHERE (part.classid, part.objid, part.objsubid) = (d.classid, d.objid, 0)
                  AND (part.deptype IN ('e', 'i') OR part.deptype = 'a' AND c.relkind = 'S')
          )
      ORDER BY c.relispartition IS NOT TRUE, d.objid DESC
  $body$;

  -- Whether a schema can be renamed, and holds nothing but our tables.
  CREATE OR REPLACE FUNCTION awx_krm.is_ours(schema_name text) RETURNS boolean
  LANGUAGE sql AS $body$
      SELECT pg_has_role(n.nspowner, 'USAGE') AND NOT EXISTS (
          SELECT FROM pg_depend d LEFT JOIN pg_class c ON (d.classid, d.objid) = (c.tableoid, c.oid)
          WHERE d.refclassid = 'pg_namespace'::regclass AND d.refobjid = n.oid
              AND pg_has_role(c.relowner, 'USAGE') IS NOT TRUE
      )
      FROM pg_namespace n WHERE nspname = schema_name
  $body$;

  -- Runs a command, which gets the kind and the name, on each of those in a transaction of its own.
  CREATE OR REPLACE PROCEDURE awx_krm.for_each(schema_name text, command text)
  LANGUAGE plpgsql AS $body$
  DECLARE
      item record;
  BEGIN
      FOR item IN SELECT * FROM awx_krm.contents(schema_name) LOOP
          -- An earlier DROP may have taken it along.
          CONTINUE WHEN NOT EXISTS (SELECT FROM pg_depend WHERE classid = item.catalog AND objid = item.id);
          EXECUTE (SELECT format(command, type, identity) FROM pg_identify_object(item.catalog, item.id, 0));
          COMMIT;
      END LOOP;
  END
  $body$;

  CREATE OR REPLACE PROCEDURE awx_krm.move_all(source text, target text)
  LANGUAGE plpgsql AS $body$
  BEGIN
      CALL awx_krm.for_each(source, 'ALTER %s %s SET SCHEMA ' || replace(quote_ident(target), '%', '%%'));
  END
  $body$;

  CREATE OR REPLACE PROCEDURE awx_krm.empty_trash()
  LANGUAGE plpgsql AS $body$
  BEGIN
      CALL awx_krm.for_each('awx_krm_trash', 'DROP %s %s CASCADE');
      IF to_regnamespace('awx_krm_trash') IS NOT NULL THEN
          DROP SCHEMA awx_krm_trash CASCADE;
      END IF;
  END
  $body$;

  -- Clears away a load that was not committed.
  CREATE OR REPLACE PROCEDURE awx_krm.undo_load()
  LANGUAGE plpgsql AS $body$
  BEGIN
      DELETE FROM awx_krm.loaded;
      CALL awx_krm.empty_trash();
      IF to_regnamespace('awx_krm_new') IS NOT NULL THEN
          ALTER SCHEMA awx_krm_new RENAME TO awx_krm_trash;
          CALL awx_krm.empty_trash();
      END IF;
      IF to_regnamespace('awx_krm_aside') IS NOT NULL THEN
          CALL awx_krm.for_each(awx_krm.home(), 'DROP %s %s CASCADE');
          ALTER SCHEMA awx_krm_aside RENAME TO awx_krm_moving;
      END IF;
      IF to_regnamespace('awx_krm_moving') IS NOT NULL THEN
          CALL awx_krm.move_all('awx_krm_moving', awx_krm.home());
          DROP SCHEMA awx_krm_moving;
      END IF;
  END
  $body$;

  CREATE OR REPLACE PROCEDURE awx_krm.begin_load()
  LANGUAGE plpgsql AS $body$
  DECLARE
      old pg_namespace;
      right_given record;
  BEGIN
      CALL awx_krm.undo_load();
      SELECT * INTO old FROM pg_namespace WHERE nspname = awx_krm.home();
      IF awx_krm.is_ours(old.nspname) THEN
          EXECUTE format('CREATE SCHEMA awx_krm_new AUTHORIZATION %s', old.nspowner::regrole);
          EXECUTE format('COMMENT ON SCHEMA awx_krm_new IS %L', obj_description(old.oid, 'pg_namespace'));
          FOR right_given IN SELECT * FROM aclexplode(old.nspacl) LOOP
              EXECUTE format('GRANT %s ON SCHEMA awx_krm_new TO %s', right_given.privilege_type,
                  CASE right_given.grantee WHEN 0 THEN 'PUBLIC' ELSE right_given.grantee::regrole::text END);
          END LOOP;
      ELSE
          CREATE SCHEMA awx_krm_new;
      END IF;
  END
  $body$;

  -- Exchanges the names of awx_krm_new and another schema, which need not exist. A second call undoes it.
  CREATE OR REPLACE PROCEDURE awx_krm.trade_places(other text)
  LANGUAGE plpgsql AS $body$
  DECLARE
      name_is_taken boolean := to_regnamespace(quote_ident(other)) IS NOT NULL;
  BEGIN
      IF name_is_taken THEN
          EXECUTE format('ALTER SCHEMA %I RENAME TO awx_krm_trash', other);
      END IF;
      IF to_regnamespace('awx_krm_new') IS NOT NULL THEN
          EXECUTE format('ALTER SCHEMA awx_krm_new RENAME TO %I', other);
      END IF;
      IF name_is_taken THEN
          ALTER SCHEMA awx_krm_trash RENAME TO awx_krm_new;
      END IF;
  END
  $body$;

  CREATE OR REPLACE PROCEDURE awx_krm.end_load(step text)
  LANGUAGE sql AS $body$
      INSERT INTO awx_krm.loaded VALUES (step)
  $body$;

  -- Comes just before the commit. It moves the tables if AWX's schema cannot be renamed.
  CREATE OR REPLACE PROCEDURE awx_krm.make_way()
  LANGUAGE plpgsql AS $body$
  BEGIN
      IF NOT awx_krm.is_ours(awx_krm.home()) THEN
          CREATE SCHEMA awx_krm_moving;
          CALL awx_krm.move_all(awx_krm.home(), 'awx_krm_moving');
          ALTER SCHEMA awx_krm_moving RENAME TO awx_krm_aside;
          CALL awx_krm.move_all('awx_krm_new', awx_krm.home());
          DROP SCHEMA awx_krm_new;
      END IF;
  END
  $body$;

  -- Makes the new tables the data, within the caller's transaction.
  CREATE OR REPLACE PROCEDURE awx_krm.commit_load()
  LANGUAGE plpgsql AS $body$
  BEGIN
      DELETE FROM awx_krm.loaded;
      IF to_regnamespace('awx_krm_new') IS NOT NULL THEN
          CALL awx_krm.trade_places(awx_krm.home());
          ALTER SCHEMA awx_krm_new RENAME TO awx_krm_trash;
      ELSE
          ALTER SCHEMA awx_krm_aside RENAME TO awx_krm_trash;
      END IF;
  END
  $body$;
loading.py: |
  """The part that a restore and a move share: before load.sh runs, and after."""

  import contextlib
  import json
  import os
  from collections.abc import Iterator
  from pathlib import Path

  import psycopg

  from . import database, evidence, job, kube_api, steps
  from .config import Description, LoadConfig
  from .database import Parameters
  from .evidence import Code, Database, Obstacle, tell
  from .fence import LONGEST_APPLY, Fence, retire_task_pods

  # The folder of each Secret that reaching the database takes, by its key in a backup.
  DATABASE_SECRETS = {"postgresConfigurationSecret": "database", "postgres_client_cert_secret": "database-client"}
  # load.sh takes this advisory lock too.
  LOAD_LOCK = "hashtext('awx-krm-load')"


  def take_lock(db: Database, lock: str, obstacle: Obstacle) -> None:
      db.run("SET statement_timeout = 0; SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 15")
      if not db.value(f"SELECT pg_try_advisory_lock({lock})"):
          obstacle.announce()
          db.run(f"SELECT pg_advisory_lock({lock})")
          tell(Code.DONE_WAITING, "Done waiting.")


  def install_procedures(db: Database) -> None:
      if problem := db.schema_problem():
          raise job.Refusal(problem)
      try:
          steps.create_table(db)
          db.run(Path(__file__).with_name("load.sql").read_text())
      except psycopg.errors.InsufficientPrivilege as error:
          remedy = "As an administrator, run: GRANT CREATE ON DATABASE <database> TO <AWX's user>."
          raise job.Refusal(f"{error}. {remedy}") from None


  class Load:
      """One step that replaces the data of an instance."""

      def __init__(self, config: LoadConfig) -> None:
          self.instance, self.step, self.drain_seconds = config["instance"], config["step"], config["drain_seconds"]

      def target(self) -> Parameters:
          secret, client, bundle = map(job.mounted, ("database", "database-client", "bundle"))
          return database.parameters(self.instance["database"], secret, client, bundle)

      def is_wanted(self) -> bool:
          """A Job that nothing prunes outlives its commit. The AWX's ConfigMap says what the present one asks for."""
          response = kube_api.request("GET", f"configmaps/{self.instance['name']}-scripts", expect=404)
          if not response.ok:
              return False
          current: Description = json.loads(response.json()["data"]["instance.json"])
          digest = os.environ.get("RESTORE_DIGEST")
          return self.step in current["steps"] and digest in (None, current.get("restore_digest"))

      def check_wanted(self) -> None:
          if not self.is_wanted():
              raise job.Refusal(f"{self.step} has been changed or taken out of the input. No data was changed.")

      def not_its_turn(self) -> Obstacle | None:
          self.check_wanted()
          for use in self.instance["secrets"]:
              if use["key"] in DATABASE_SECRETS and not job.mounted(DATABASE_SECRETS[use["key"]]):
                  return Obstacle(
                      f"Secret {use['name']}, which no backup brings back. Create it, or correct "
                      "spec.postgres_configuration_secret or spec.postgres_client_cert_secret.",
                      Code.MISSING_SECRET,
                  )
          with database.connect(self.target()) as db:
              done = db.completed_steps()
          earlier = self.instance["steps"][: self.instance["steps"].index(self.step)]
          return next((Obstacle(f"{step} to finish", Code.STEP_PENDING) for step in earlier if step not in done), None)

      def await_turn(self) -> None:
          not_applied = Obstacle(f"the AWX to be applied with {self.step}")
          job.wait(lambda: None if self.is_wanted() else not_applied, LONGEST_APPLY)
          job.wait(self.not_its_turn)

      @contextlib.contextmanager
      def locked(self) -> Iterator[Database]:
          """Connects, and keeps other loads out."""
          with database.connect(self.target()) as db:
              take_lock(db, LOAD_LOCK, Obstacle("another load to finish"))
              yield db

      def is_done(self) -> bool:
          """Waits for this step's turn, and clears away what an earlier try left."""
          self.await_turn()
          with database.connect(self.target()) as db:
              if self.step in db.completed_steps() and not db.value("SELECT to_regnamespace('awx_krm_trash')"):
                  return True
          with self.locked() as db:
              install_procedures(db)
              db.run("CALL awx_krm.undo_load()")
              return self.step in db.completed_steps()

      def holds_data(self) -> bool:
          with database.connect(self.target()) as db:
              return db.value("SELECT EXISTS (SELECT FROM awx_krm.contents(awx_krm.home()))")

      def ask_for(self, dump: Path, schema: str) -> None:
          """The schema is the one with AWX's tables in the dump, or nothing if it is not known."""
          variables = {"DUMP": str(dump), "SCHEMA": schema, "STEP": self.step, "LOAD": os.environ["JOB_UID"]}
          job.write_env("load", {**database.variables(self.target()), **variables}, [])

      def stop_awx_on(self, source: Database) -> None:
          """For a move. The gate lets no pod start until that is done."""
          fence = Fence(self.instance["name"], source, self.check_wanted)
          fence.let_work_finish(self.drain_seconds)
          fence.stop_awx(may_be_starting=False)

      @contextlib.contextmanager
      def finishing(self, loaded: bool = True) -> Iterator[Database | None]:
          """Undoes the load if the body fails. It gives None if nothing is left to do."""
          with self.locked() as db:
              if self.step in db.completed_steps():
                  print("Another Job has done this.")
                  yield None
                  return
              if loaded and not db.run("SELECT 1 FROM awx_krm.loaded WHERE step = %s", os.environ["JOB_UID"]):
                  raise SystemExit("Another Job has undone this load.")
              try:
                  yield db
              except BaseException:
                  db.run("CALL awx_krm.undo_load()")
                  raise
              # Still under the locks: AWX would take an old partition's name as proof that it has the partition.
              db.run("CALL awx_krm.empty_trash()")
          print(f"{self.step} is done.")

      def shut_out_awx(self, db: Database) -> None:
          """AWX stays stopped for as long as the connection lasts, so it comes back by itself if this pod dies."""
          fence = Fence(self.instance["name"], db, self.check_wanted)
          fence.let_work_finish(self.drain_seconds)
          take_lock(db, evidence.MIGRATION_LOCK, db.lock_obstacle("a migration"))
          fence.stop_awx(may_be_starting=bool(db.identity()))

      @contextlib.contextmanager
      def committing(self, db: Database, done: steps.Steps, loaded: bool = True) -> Iterator[None]:
          """The body sees the new data, and what it writes is committed along with it."""
          if loaded:
              db.run("CALL awx_krm.make_way()")
          with db.connection.transaction():
              if loaded:
                  db.run("CALL awx_krm.commit_load()")
                  retire_task_pods(db)
              steps.record(db, done)
              yield

      def finish_move(self, inherited: steps.Steps) -> None:
          with self.finishing() as db:
              if db:
                  self.shut_out_awx(db)
                  if self.holds_data():
                      raise job.Refusal("the new database has got data meanwhile, which a move never replaces.")
                  with self.committing(db, inherited | {self.step: None}):
                      pass
make_secrets.py: |
  """Creates each of the instance's Secrets that does not exist."""

  from typing import TYPE_CHECKING

  from . import evidence, kube_api
  from .secret_values import GENERATED, generate

  if TYPE_CHECKING:
      from .config import SecretsConfig


  def main() -> None:
      config: SecretsConfig = evidence.read_config("secrets.json")
      for role, name in config["secrets"].items():
          secret = generate(role, config["instance"])
          secret["metadata"] = {"name": name, "labels": config["labels"], "annotations": {GENERATED: "true"}}
          if role == "postgres-configuration":
              secret["stringData"].update(config["database"])
          print(f"Secret {name}:", "created" if kube_api.create("secrets", secret) else "exists", flush=True)
make_token.py: |
  """Creates the Secret with Prometheus's token if it does not exist, after the instance's other Secrets."""

  from typing import TYPE_CHECKING

  from . import evidence, kube_api, make_secrets
  from .secret_values import GENERATED, password

  if TYPE_CHECKING:
      from .config import SecretsConfig


  def main() -> None:
      make_secrets.main()
      config: SecretsConfig = evidence.read_config("secrets.json")
      metadata = {"name": config["monitoring_token"], "labels": config["labels"], "annotations": {GENERATED: "true"}}
      created = kube_api.create("secrets", {"metadata": metadata, "type": "Opaque", "stringData": {"token": password()}})
      print(f"Secret {metadata['name']}:", "created" if created else "exists")
marks.py: |
  """How the migration Job knows what it has made in AWX. The database stores these marks, so they must never change."""

  from typing import Any

  # The password field of Prometheus's user. It matches no password, and AWX's API cannot set it.
  MONITORING_MARK = "!awx-krm-monitoring"
  # AWX makes this group itself, so the input may describe it though it has no mark.
  DEFAULT_GROUP = "default"


  def group_mark(name: str) -> str:
      """The first line of the pod spec of our own container groups."""
      return "# awx-krm.dev/container-group: " + name


  def is_marked(group: Any) -> bool:
      """A copy of one of our groups has another name than its mark, and so is not ours."""
      return group.pod_spec_override.strip().partition("\n")[0].strip() == group_mark(group.name)
migrate.py: |
  """Migrates the database and sets AWX up. Any number of these may run at once, and again."""

  import os
  import subprocess
  import sys

  from django.db.migrations.exceptions import InconsistentMigrationHistory
  from django.db.migrations.loader import MigrationLoader

  from . import (
      auditors,
      checks,
      ciphertext,
      evidence,
      gate,
      hold,
      sign_on,
      spare_key,
      state,
      steps,
      version_change,
      way_back,
  )
  from .checks import Instance
  from .evidence import BackupRecord, Code, Obstacle, tell


  def check_order_of_history(it: Instance) -> None:
      """Django would stop at this on every try, so skip_checks has no entry for it."""
      try:
          MigrationLoader(it.db.connection).check_consistent_history(it.db.connection)
      except InconsistentMigrationHistory as error:
          checks.refuse(
              f"the database's history of migrations does not fit this image. {error} "
              "Go back to the image that last ran on it, or restore a backup that this one can migrate."
          )


  def check_sign_on_data(it: Instance) -> None:
      if "sign_on_data" not in it.skip_checks and (losses := sign_on.losses(it.db, gate.pending_migrations())):
          checks.refuse(
              f"this image's migration would delete {'; '.join(losses)}. "
              "AWX's development branch has dropped these features. To keep them, go back to the image that ran before. "
              "To give them up, make a backup, see that an administrator has a password in AWX itself, "
              "and add sign_on_data to skip_checks."
          )


  def obstacle(it: Instance) -> Obstacle | None:
      if it.db.has_session(evidence.APPLYING_CONTENT):
          gate.lock(it.db, "pg_advisory_lock")  # it would not see a mere try
      if not gate.lock(it.db, "pg_try_advisory_lock"):
          return it.db.lock_obstacle("another migration")
      if step := gate.unfinished_step(it):
          return step
      gate.check_data(it)
      # No refusal, since a database's operator may grant this a moment after it has made the user.
      if not it.db.identity() and (problem := it.db.schema_problem()):
          return Obstacle("the right to create tables: " + problem, Code.BLOCKED)
      # Its dump could have half of the new schema.
      if it.db.has_session("awx-krm-backup") and gate.pending_migrations():
          return Obstacle("a backup to finish")
      return None


  def take_lock(it: Instance) -> None:
      gate.wait(lambda: obstacle(it))
      check_order_of_history(it)
      check_sign_on_data(it)


  def record_state(it: Instance, hop_nodes: list[str], container_groups: list[str]) -> None:
      """Tells later pods which database this instance has, and what the input held."""
      # The hand-over of awx-krm adopt lists those that the operator has finished.
      steps.record(it.db, {"restore/" + name: None for name in evidence.mounted("state/operator_restores").split()})
      state.write(
          it.instance,
          database_id=it.db.identity(),
          postgres_major_version=str(it.managed_version or ""),
          completed_steps="\n".join(sorted(it.db.completed_steps())),
          hop_nodes="\n".join(hop_nodes),
          container_groups="\n".join(container_groups),
          automation_held=hold.for_state(it.db),
      )


  def migrate(it: Instance, backup: BackupRecord | None) -> list[str]:
      """Returns what is wrong with the container groups. That fails the Job, but must not keep AWX from starting."""
      pending = gate.pending_migrations()
      if pending:
          tell(Code.MIGRATING, f"Migrations to apply: {len(pending)}", total=len(pending))
          way_back.begin_migration(it, backup)
      if subprocess.call(["awx-manage", "migrate", "--noinput"]):
          sys.exit("The migration failed. The next try goes on from where it stopped.")
      if auditors.FAULTY_MIGRATION in way_back.applied_so_far(it):
          auditors.put_right(it.db)
      state.write(it.instance, migrating_from=None)

      from . import bootstrap  # needs Django set up

      hop_nodes = bootstrap.run(it.db)
      container_groups, problems = bootstrap.set_up_container_groups(it.db)
      record_state(it, hop_nodes, container_groups)
      print("AWX is migrated and set up.")
      return problems


  def rotate_secret_key(it: Instance) -> None:
      if "KEY_ROTATION" in os.environ:
          from . import key_rotation  # only there with previous_secret_key_secret

          key_rotation.rotate(it)


  def main() -> None:
      it = gate.enter(rotate_secret_key)
      take_lock(it)
      checks.enforce(it, ciphertext.secret_key)
      spare_key.keep(it)
      backup = None
      if gate.pending_migrations() and way_back.is_needed(it):
          it.db.connection.close()  # frees the lock
          backup = way_back.secure(it)
          take_lock(it)
      if gate.drain_seconds() and gate.nodes_of_another_version(it.db):
          with version_change.jobs_paused(it.db):
              take_lock(it)
              problems = migrate(it, backup)
      else:
          problems = migrate(it, backup)
      if problems:
          sys.exit("\n".join(problems))
monitoring.py: |
  """Sets up the login with which Prometheus reads AWX's metrics: a read-only token of an auditor who has no password.

  Unlike a password, a token works where basic authentication is off, and no scrape asks LDAP about it.
  """

  import datetime

  from awx.main import models
  from django.contrib.auth.models import User

  from .marks import MONITORING_MARK

  USERNAME = "awx-krm-monitoring"
  NEVER = datetime.datetime(3000, 1, 1, tzinfo=datetime.UTC)


  def obstacle(token: str) -> str | None:
      if not hasattr(models, "OAuth2AccessToken"):
          return "this build of AWX has no tokens. Use a release that has them"
      if not 20 <= len(token) <= 255 or not token.isascii() or not token.isprintable() or " " in token:
          return "the token in its Secret must be 20 to 255 ASCII characters, with no space. Give it such a one"
      return None


  def set_up(token: str) -> None:
      """Only warns of a problem: AWX waits for this Job, and must not stay down for its metrics. An alert tells."""
      ours = User.objects.filter(password=MONITORING_MARK)
      if problem := obstacle(token):
          ours.delete()
          print(f"Warning: Prometheus has no login, because {problem}.")
      elif models.OAuth2AccessToken.objects.filter(token=token).exclude(user__in=ours).exists():
          ours.delete()
          print("Prometheus logs in with a token that was made in AWX.")
      elif not ours.exists() and User.objects.filter(username=USERNAME).exists():
          print(f"Warning: Prometheus has no login, because AWX has another user named {USERNAME}. Rename that one.")
      else:
          grant(ours.first() or User.objects.create(username=USERNAME, password=MONITORING_MARK), token)
          print("Prometheus has its login.")


  def grant(user: User, token: str) -> None:
      user.is_system_auditor = True  # the least that may read the metrics
      tokens = models.OAuth2AccessToken.objects
      tokens.filter(user=user).exclude(token=token).delete()  # an earlier one, or one that a restore brought
      if not tokens.filter(token=token, scope="read").exists():
          tokens.update_or_create(token=token, defaults={"user": user, "scope": "read", "expires": NEVER})
newer_data.py: |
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
newer_login.py: |
  """Lets a task pod follow the database's password into a Secret with another name, as a secretGenerator makes.

  The pod cannot mount that Secret, and its jobs would fail when the server gets the new password.
  """

  import base64
  import json
  import runpy
  import socket
  from typing import Any

  from . import evidence, kube_api, task_pods, task_ready


  def database_secret(pod: Any) -> str | None:
      volumes = pod["spec"].get("volumes", [])
      return next((volume["secret"]["secretName"] for volume in volumes if volume["name"] == "awx-krm-database"), None)


  def fetch() -> None:
      """Puts the newest task pod's login where the settings look first. They fall back on this pod's own."""
      if not (own := task_pods.find(socket.gethostname())):
          return
      newest = max([own, *task_pods.staying()], key=lambda pod: pod["metadata"]["creationTimestamp"])
      if not (name := database_secret(newest)) or name == database_secret(own):
          return
      data = kube_api.request("GET", "secrets/" + name, timeout=task_pods.TIMEOUT).json().get("data", {})

      def read(path: str, *_default: str) -> str:
          return base64.b64decode(data.get(path.removeprefix("database/"), "")).decode()

      login_in = runpy.run_path(str(task_ready.CREDENTIALS))["_database_login"]
      # Another user may be let in to this pod's database, and have no rights there.
      if (login := login_in(read))["user"] == login_in()["user"]:
          (evidence.MOUNTS / "last-login/login.json").write_text(json.dumps(login))
partitions.py: |
  """Creates the coming hours' partitions of AWX's event tables, under the names that AWX looks for."""

  import contextlib
  from datetime import UTC, datetime, timedelta

  from psycopg import errors, sql

  from .evidence import Database

  EVENT_TABLES = """
      SELECT relname FROM pg_class
      WHERE relkind = 'p' AND pg_table_is_visible(oid) AND relname ~ '^main_.*event$'
  """
  CREATE = """
      CREATE TABLE {partition} (LIKE {table} INCLUDING DEFAULTS INCLUDING CONSTRAINTS);
      ALTER TABLE {table} ATTACH PARTITION {partition} FOR VALUES FROM ({start}) TO ({end})
  """
  HOUR = timedelta(hours=1)


  def create(db: Database, hours: int, lock_timeout: str) -> None:
      """Gives way to a lock: the Job matters more, and AWX makes the partitions that it lacks."""
      db.run("SELECT set_config('lock_timeout', %s, false)", lock_timeout)
      try:
          create_missing(db, hours)
      except errors.LockNotAvailable:
          print("An event table is locked, so its partitions were not created ahead.")


  def create_missing(db: Database, hours: int) -> None:
      this_hour = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
      for table in db.column(EVENT_TABLES):
          for start in (this_hour + HOUR * ahead for ahead in range(hours)):
              partition = f"{table}_{start:%Y%m%d_%H}"
              if db.value("SELECT to_regclass(%s)", partition):
                  continue
              names = {"table": sql.Identifier(table), "partition": sql.Identifier(partition)}
              # AWX may be creating it too, or another partition may cover the hour.
              with contextlib.suppress(errors.DuplicateTable, errors.UniqueViolation, errors.InvalidObjectDefinition):
                  db.run(sql.SQL(CREATE).format(**names, start=str(start), end=str(start + HOUR)))
predecessors.py: |
  """The task pods that this one replaces, if they would not wait for their jobs as long as is asked now.

  A rollout stops them as soon as this pod is ready, and that cannot be undone. So this pod drains them first.
  """

  import tempfile
  from pathlib import Path

  from . import probation, task_pods, task_ready
  from .evidence import Code, Database, Obstacle
  from .running_jobs import other_nodes, unsaved_events

  # If the API server has not answered once in so many seconds, a network policy probably keeps this pod from it.
  NO_ANSWER = 5 * 60


  def find(grace: float) -> list[str] | None:
      """Falls back on the API server's last answer, and is None if it has given none."""
      if (probation.STATE / "taken-over").exists():
          return []  # a pod that comes later is a successor
      last_answer = probation.STATE / "predecessors"
      try:
          names = [pod["metadata"]["name"] for pod in task_pods.staying() if (task_pods.grace_seconds(pod) or 0) < grace]
      except OSError:
          return last_answer.read_text().split() if last_answer.exists() else None
      with tempfile.NamedTemporaryFile("w", dir=probation.STATE, delete=False) as file:
          file.write(" ".join(names))
      Path(file.name).replace(last_answer)
      return names


  def drain(db: Database, names: list[str]) -> bool:
      """Keeps new jobs off them, and says whether their work is done."""
      if db.run("UPDATE main_instance SET enabled = false WHERE hostname = ANY(%s) AND enabled RETURNING 1", names):
          return False  # the task manager may be giving them a job at this moment
      active = "SELECT 1 FROM main_unifiedjob WHERE controller_node = ANY(%s) AND status IN ('waiting', 'running')"
      return not db.run(active, names) and not unsaved_events(db, names, minutes=3)


  def take_over(db: Database, node: task_ready.Node, names: list[str] | None, grace: float) -> Obstacle | str | None:
      """Says why they may not stop yet."""
      if names == []:
          (probation.STATE / "taken-over").touch()
          return None
      waited = task_ready.dispatcher_age() or 0
      if waited >= grace or not (other_nodes(db, node.name) or other_nodes(db, node.name, enabled=False)):
          return None
      if names is None:
          return "The API server does not say which task pods this one replaces." if waited < NO_ANSWER else None
      if not node.enabled:
          return f"This pod is disabled in AWX, so it cannot take over from {', '.join(names)}."
      return None if drain(db, names) else Obstacle(f"the jobs of {', '.join(names)} to finish", Code.JOBS_RUNNING)


  def give_back(db: Database, node: str, names: list[str] | None) -> None:
      """If this pod fails or its commit is reverted, those that it has drained must take jobs again."""
      if names and not other_nodes(db, node) and other_nodes(db, node, enabled=False):
          task_pods.enable(db, names)
probation.py: |
  """Keeps jobs off this task pod until its dispatcher has shown that it stays up.

  AWX gives a node jobs from its first report on, whatever Kubernetes thinks of the pod. The readiness
  probe comes too late for that moment, so this runs beside the container's start. It disables the node, or,
  if no other could take the launches, holds the task manager's lock, under which they stay pending.
  """

  import contextlib
  import fcntl
  import functools
  import time
  from collections.abc import Callable
  from pathlib import Path

  import psycopg

  from . import task_pods, task_ready
  from .evidence import TAKING_OVER, Database
  from .running_jobs import TASK_MANAGER_LOCK

  # drain.sh leaves a pulse here. The file "withheld" says that it was we who disabled the node, and no user.
  STATE = Path("/var/lib/pre-stop")
  # A node whose session has this name is enabled only so that AWX accepts launches.
  UNPROVEN = "'awx-krm-starting-' || left(md5(hostname), 16)"
  PROVEN_NODES = f"""
      SELECT hostname FROM main_instance
      WHERE node_type IN ('control', 'hybrid') AND node_state = 'ready' AND enabled AND hostname <> %s
          AND NOT EXISTS (SELECT 1 FROM pg_stat_activity WHERE application_name = {UNPROVEN})
  """
  # The other nodes delete one that they have never seen, and it would come back enabled.
  DISABLE = "UPDATE main_instance SET enabled = false, last_seen = coalesce(last_seen, now()) WHERE hostname = %s"


  def another_takes_launches(db: Database, node: str) -> bool:
      """In an upgrade the old nodes do not count, since they stop when they see this one."""
      if not (others := db.column(PROVEN_NODES, node)) or db.has_session(TAKING_OVER):
          return False
      with contextlib.suppress(OSError):  # the API server is out of reach
          return task_pods.gone(others, node) != set(others)
      return True


  def review(db: Database, when_alone: Callable[[str], None] = lambda _: None) -> task_ready.Node:
      """Disables or enables the node, and returns it. AWX fails launches while no node is enabled."""
      withheld = STATE / "withheld"
      with (STATE / "lock").open("w") as lock:
          fcntl.flock(lock, fcntl.LOCK_EX)
          node = task_ready.own_node(db.connection)
          if (STATE / "pulse").exists():
              return node
          if node.objection and another_takes_launches(db, node.name):
              if node.enabled:
                  withheld.touch()
                  db.run(DISABLE, node.name)
              return node._replace(enabled=False)
          if node.objection:
              when_alone(node.name)
          if withheld.exists():
              task_pods.enable(db, [node.name])
              withheld.unlink()
              return node._replace(enabled=True)
          return node


  def keep_jobs_pending(db: Database, node: str) -> None:
      """Lasts as long as the session. A dispatcher that we cannot find might never be seen to stay up."""
      if task_ready.dispatcher_age() is not None:
          db.run(f"SELECT set_config('application_name', {UNPROVEN}, false) FROM (SELECT %s AS hostname) own", node)
          db.run("SELECT pg_advisory_lock_shared(%s)", TASK_MANAGER_LOCK)


  def main() -> None:
      while True:
          with contextlib.suppress(psycopg.OperationalError), task_ready.connect() as connection:
              db = Database(connection)
              while (node := review(db, functools.partial(keep_jobs_pending, db))).objection:
                  if not node.enabled:
                      db.run("SELECT pg_advisory_unlock_all(); RESET application_name")
                  time.sleep(1)
              return
          time.sleep(3)
probe-postgres.sh: |
  # The server's readiness probe. Nothing else runs regularly there, so it also gives AWX's user the Secret's password.

  # Over TCP, because the server that sets up a new database listens on a socket only.
  pg_isready --quiet --host=127.0.0.1 || exit

  mounted=/etc/awx-krm/database
  # It has the time of the password that was last set.
  applied=/tmp/awx-krm-password

  is_due() {
    # With another user, the password is not this one's.
    [ -s $mounted/password ] && [ "$(cat $mounted/username)" = "$POSTGRES_USER" ] || return
    [ -e $applied ] || return 0
    # A change takes up to 90 seconds to reach each pod of AWX. Those that have it try both passwords.
    changed=$(stat -Lc %Y $mounted/password)
    [ "$changed" != "$(cat $applied)" ] && [ $(($(date +%s) - changed)) -ge 100 ]
  }

  # The server may log statements and the context of errors, but not the rows of a COPY.
  statements() {
    echo 'CREATE TEMPORARY TABLE secret (encoded text); COPY secret FROM STDIN;'
    base64 <$mounted/password | tr -d '\n'
    cat <<'SQL'

  \.
  DO $body$ BEGIN
    EXECUTE format('ALTER ROLE SESSION_USER PASSWORD %L', (SELECT convert_from(decode(encoded, 'base64'), 'UTF8') FROM secret));
  EXCEPTION WHEN OTHERS OR QUERY_CANCELED THEN
    RAISE 'cannot set the password of the Secret: %', SQLERRM;
  END $body$;
  SQL
  }

  # A subshell goes on if the probe times out.
  is_due && (
    changed=$(stat -Lc %Y $mounted/password)
    # Both images trust their socket, so the old password need not be known.
    statements | PGPASSWORD=$POSTGRES_PASSWORD PGCONNECT_TIMEOUT=30 PGOPTIONS='-c statement_timeout=30s' \
      psql -Xqw -v ON_ERROR_STOP=1 -U "$POSTGRES_USER" -d "$POSTGRES_DB" && echo "$changed" >$applied
  )
  # The server is ready in any case. If it lacks the password, the migration Job tells.
  exit 0
record-state.sh: |
  #!/bin/bash
  # Keeps the file "master" while this node is the master. Its content changes whenever the hook must run at once.
  # The FIFO gives events in order, which notify scripts do not.
  umask 022 # the hook is another user
  term=0
  while read -r _ _ event _; do
    case $event in
      # The second is a split network healing: the other master may have taken the cloud's address.
      MASTER | MASTER_RX_LOWER_PRI) echo $((++term)) >/run/edge/master ;;
      BACKUP | FAULT | STOP | DELETED) rm -f /run/edge/master ;;
    esac
  done <"$1"
rekey.py: |
  """Moves the stored secrets from one secret key to another.

  It knows none of AWX's models. It searches every column for encrypted values, and a value's signature shows which key
  and which field it was made with. So it also finds those that `awx-manage regenerate_secret_key` leaves behind.
  """

  import base64
  import hmac
  import json
  import os
  import re
  from collections import Counter, defaultdict
  from collections.abc import Iterator
  from dataclasses import dataclass, field
  from typing import NamedTuple

  from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
  from psycopg import sql

  from . import secret_key
  from .evidence import CIPHERTEXT, Database, StoredSecret

  # Each table of a schema with its primary key, and its columns that can hold text. The tables of job events are left
  # out: they are most of a database, and hold only what playbooks have printed. AWX partitions no others.
  TABLES = r"""
      SELECT c.relname, coalesce(pk.attname, 'ctid'), coalesce(format_type(pk.atttypid, NULL), 'tid'),
          array_agg(a.attname::text), array_agg(format_type(a.atttypid, a.atttypmod))
      FROM pg_class c
      JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
      JOIN pg_type t ON t.oid = a.atttypid AND (t.typcategory IN ('S', 'A') OR t.typname IN ('json', 'jsonb'))
      LEFT JOIN pg_index i ON i.indrelid = c.oid AND i.indisprimary AND i.indnkeyatts = 1
      LEFT JOIN pg_attribute pk ON pk.attrelid = c.oid AND pk.attnum = i.indkey[0]
      WHERE c.relnamespace = to_regnamespace(quote_ident(%s)) AND c.relkind = 'r' AND pg_has_role(c.relowner, 'USAGE')
          AND NOT c.relispartition AND c.relname !~ '^_unpartitioned_'
      GROUP BY 1, 2, 3 ORDER BY 1
  """
  CELLS = """
      DECLARE cells NO SCROLL CURSOR FOR
      SELECT t.{pk}::text, cell.name, cell.text FROM {table} t, LATERAL (VALUES {columns}) cell (name, text)
      WHERE strpos(cell.text, '$AESCBC$') > 0
  """
  UPDATE = """
      UPDATE {table} t SET {column} = cell.text::{type}
      FROM unnest(%s::text[], %s::text[]) cell (pk, text) WHERE t.{pk} = cell.pk::{pk_type}
  """
  ROWS_AT_ONCE = 500


  class Table(NamedTuple):
      schema: str
      name: str
      pk: str
      pk_type: str
      types: dict[str, str]  # by column

      def statement(self, text: str, **more: sql.Composable) -> sql.Composed:
          table, pk = sql.Identifier(self.schema, self.name), sql.Identifier(self.pk)
          return sql.SQL(text).format(table=table, pk=pk, pk_type=sql.SQL(self.pk_type), **more)


  class Cell(NamedTuple):
      """A column's text in one row."""

      pk: str
      column: str
      text: str

      def readings(self, value: str) -> Iterator[StoredSecret]:
          """Lists the fields and ids that AWX may have put into the key of a value in this cell."""
          yield StoredSecret("value", None, value)  # a survey's default or answer, or an OAuth application's secret
          yield StoredSecret("", None, value)  # a field of django-ansible-base
          if not self.pk.isdecimal():
              return
          yield StoredSecret(self.column, int(self.pk), value)  # a setting, a notification, or a job's start_args
          try:
              inputs = dict(json.loads(self.text))  # of a credential
          except (ValueError, TypeError):
              return
          yield from (StoredSecret(name, int(self.pk), value) for name in inputs if inputs[name] == value)


  @dataclass
  class Census:
      """How many values are under each key. Those under neither are counted by table and column."""

      old: int = 0
      new: int = 0
      neither: Counter[str] = field(default_factory=Counter)


  def tables(db: Database, schema: str) -> list[Table]:
      return [
          Table(schema, name, pk, pk_type, dict(zip(columns, types, strict=True)))
          for name, pk, pk_type, columns, types in db.run(TABLES, schema)
      ]


  def batches(db: Database, table: Table) -> Iterator[list[Cell]]:
      """Reads the cells with encrypted values in one pass. Call it in a transaction."""
      columns = (sql.SQL("({}, t.{}::text)").format(name, sql.Identifier(name)) for name in table.types)
      db.run(table.statement(CELLS, columns=sql.SQL(", ").join(columns)))
      while rows := db.run(f"FETCH {ROWS_AT_ONCE} FROM cells"):
          yield [Cell(*row) for row in rows]
      db.run("CLOSE cells")


  @dataclass(frozen=True, repr=False)
  class Rekey:
      """Takes psycopg's own connection, and not Django's."""

      db: Database
      schema: str
      old: bytes
      new: bytes

      def census(self) -> Census:
          found = Census()
          for table in tables(self.db, self.schema):
              with self.db.connection.transaction():
                  for cell in (cell for batch in batches(self.db, table) for cell in batch):
                      for value in CIPHERTEXT.findall(cell.text):
                          if reading(self.new, cell, value):
                              found.new += 1
                          elif reading(self.old, cell, value):
                              found.old += 1
                          else:
                              found.neither[f"{table.name}.{cell.column}"] += 1
          return found

      def converted(self, cell: Cell) -> str:
          def convert(match: re.Match[str]) -> str:
              secret = reading(self.old, cell, match[0])
              return encrypt_anew(secret, self.old, self.new) if secret else match[0]

          return CIPHERTEXT.sub(convert, cell.text)

      def convert(self, table: Table, batch: list[Cell]) -> None:
          changed: dict[str, dict[str, str]] = defaultdict(dict)
          for cell in batch:
              if (text := self.converted(cell)) != cell.text:
                  changed[cell.column][cell.pk] = text
          for column, texts in changed.items():
              update = table.statement(UPDATE, column=sql.Identifier(column), type=sql.SQL(table.types[column]))
              self.db.run(update, list(texts), list(texts.values()))

      def run(self) -> Census:
          """Converts all or nothing, and returns what a second search has found before the commit."""
          with self.db.connection.transaction():
              for table in tables(self.db, self.schema):
                  for batch in batches(self.db, table):
                      self.convert(table, batch)
              if (after := self.census()).old:
                  raise SystemExit(f"{after.old} stored secrets would stay under the old key, so none was changed.")
          if after.neither:
              places = ", ".join(f"{count} in {place}" for place, count in sorted(after.neither.items()))
              print(f"Warning: neither key opens some stored secrets, which stay as they are: {places}.")
          return after


  def reading(key: bytes, cell: Cell, value: str) -> StoredSecret | None:
      return next((secret for secret in cell.readings(value) if secret_key.has_signed(key, secret)), None)


  def encrypt_anew(secret: StoredSecret, old: bytes, new: bytes) -> str:
      """A token has a version, a time, an IV, AES-CBC blocks and an HMAC. The new one is as long, so it fits."""
      token = secret_key.token_of(secret)
      head, old_iv, blocks, new_iv = token[:9], token[9:25], token[25:-32], os.urandom(16)
      (_, old_key), (signing_key, new_key) = secret_key.derive(old, secret), secret_key.derive(new, secret)
      padded = Cipher(algorithms.AES(old_key), modes.CBC(old_iv)).decryptor().update(blocks)
      signed = head + new_iv + Cipher(algorithms.AES(new_key), modes.CBC(new_iv)).encryptor().update(padded)
      token = signed + hmac.digest(signing_key, signed, "sha256")
      return secret.value.rpartition("$")[0] + "$" + base64.b64encode(base64.urlsafe_b64encode(token)).decode()
report-ca.sh: |
  # The pod's status then shows when the CA ends, so that `awx-krm status` needs no Secret. A failure's message stays its own.
  report_ca() {
    python3 -IS -c 'import ssl
  for ca in ssl.create_default_context(cafile="/etc/receptor/tls/ca/mesh-CA.crt").get_ca_certs():
      print("notAfter=" + ca["notAfter"])' >/dev/termination-log || true
  }
  trap '[ $? != 0 ] || report_ca' EXIT
restore.py: |
  """Restores a backup's data and its Secrets, once. AWX runs on until the data is loaded and has passed every check."""

  import base64

  from . import (
      checks,
      choice,
      ciphertext,
      database,
      evidence,
      hold,
      job,
      kube_api,
      loading,
      newer_data,
      partitions,
      restored_admin,
      restored_jobs,
      secret_key,
      spare_key,
      state,
      steps,
      store,
  )
  from .config import RestoreConfig
  from .evidence import Database
  from .rekey import Rekey
  from .restore_secrets import Secret, Secrets, read

  # For so many hours a backup may have partitions that the running AWX lacks.
  PARTITION_HOURS = 4


  class Restore:
      def __init__(self, config: RestoreConfig) -> None:
          self.config, self.step, self.with_data = config, config["step"], not config["skip_data"]
          self.load, self.choice, self.secrets = loading.Load(config), choice.Choice(config), Secrets(config)
          self.instance = config["instance"]["name"]

      def bring_back_prerequisites(self) -> None:
          """The database may need a pull secret to start, and this Job a CA bundle to reach it."""
          if not (absent := self.secrets.absent(self.secrets.prerequisites)):
              return
          try:
              wanted = self.secrets.of(self.choice.to_restore(with_data=False))
          except choice.UnusableError as error:
              print(f"Warning: {', '.join(absent)} cannot be restored yet: {error}.")
              return
          self.secrets.create([name for name in absent if name in wanted], wanted)

      def bring_back_lost_secrets(self, db: Database) -> bool:
          """The database may have outlived its namespace, and no secrets Job runs beside a restore."""
          if not (absent := self.secrets.absent()):
              return False
          try:
              wanted = self.secrets_of(self.choice.with_secrets_of(db, needs_key=self.secrets.key_name in absent))
          except choice.UnusableError as error:
              print(f"Warning: {error}.")
              wanted = {}
          self.secrets.create(absent, wanted)
          return any(name in wanted for name in absent)

      def follow_hold_automation(self, db: Database) -> None:
          if self.config["hold"] is False and hold.is_on(db):
              hold.lift(db)
          elif self.config["hold"] and not hold.is_on(db):
              hold.put_on(db)

      def look_after_finished(self) -> None:
          with database.connect(self.load.target()) as db:
              restored, asked = steps.read(db)[self.step], self.config["source"]
              if not self.bring_back_lost_secrets(db) and restored not in (None, asked):
                  raise job.Refusal(
                      f"{self.step} was done before, from {restored}, and now asks for {asked}. "
                      "To restore that, give the AWXRestore a new name. If not, change it back or remove it. "
                      "No data was changed."
                  )
              with db.connection.transaction():
                  steps.record(db, {self.step: asked})
                  self.follow_hold_automation(db)
              state.write(self.instance, automation_held=hold.for_state(db))
          print(f"{self.step} was done before, so the data stays. For another, give the AWXRestore a new name.")

      def check_target(self) -> None:
          newer_data.check_state(self.config)
          if not self.load.holds_data():
              newer_data.check_claims(self.config)
          elif not self.config["force"]:
              raise job.Refusal(
                  "the database holds an AWX or other data already. Set force_drop_db: true to replace it, "
                  "or remove the AWXRestore to go on with it. No data was changed."
              )

      def choose(self) -> choice.Backup:
          try:
              backup = self.choice.to_restore(self.with_data)
          except choice.UnusableError as error:
              raise job.Refusal(f"{error}. {error.remedy}. No data was changed.") from None
          print(f"Restoring {backup.name}" + (f" ({choice.origin(backup.manifest)})" if backup.manifest else ""))
          if fault := store.fault(backup.manifest):
              print(f"Warning: it {fault}.")
          return backup

      def check_key(self, backup: choice.Backup) -> None:
          own = self.secrets.own_key()
          if backup.manifest.get("key_opens_data") is False:
              self.secrets.require_other_key(backup.key())
          elif own is None:
              self.secrets.check_generated_key(backup.key())
          elif not own:
              raise job.Refusal(f"Secret {self.secrets.key_name} has no secret_key. Give it one. No data was changed.")
          elif own != backup.key() and (reason := ciphertext.objection("secret key", own)):
              raise job.Refusal(reason + " No data was changed.")
          elif own != backup.key() and not self.with_data:
              with database.connect(self.load.target()) as db:
                  if not secret_key.opens(own, db.stored_secrets()):
                      raise job.Refusal(
                          f"the secret key in your Secret {self.secrets.key_name} is not the backup's, so AWX could not "
                          "read its credentials. Put in it the secret_key from the backup's secrets.yml, or restore "
                          "another backup. No data was changed."
                      )

      def keeps_own_key(self, backup: choice.Backup) -> bool:
          return self.secrets.own_key() not in (None, backup.key())

      def has_other_key(self, backup: choice.Backup) -> bool:
          return self.keeps_own_key(backup) and backup.manifest.get("key_opens_data") is not False

      def stands_apart(self, backup: choice.Backup) -> bool:
          """A copy with a key of its own, as for staging, gets none of the original's passwords and keys."""
          takes_its_place = self.config["hold"] is False and not evidence.read_state().database_id
          return self.has_other_key(backup) and self.is_of_another(backup) and not takes_its_place

      def secrets_of(self, backup: choice.Backup) -> dict[str, Secret]:
          wanted = self.secrets.of(backup)
          if self.stands_apart(backup):
              return {name: secret for name, secret in wanted.items() if name in self.secrets.prerequisites}
          if self.keeps_own_key(backup) or backup.manifest.get("key_opens_data") is False:
              wanted.pop(self.secrets.key_name, None)
          return wanted

      def is_of_another(self, backup: choice.Backup) -> bool:
          namespace = backup.manifest.get("namespace", kube_api.namespace())
          if backup.instance not in ("", self.instance) or namespace != kube_api.namespace():
              return True
          # In another cluster both names may be the same. But each key that this AWX has had has left a copy.
          return self.has_other_key(backup) and not read(spare_key.name_of_copy(self.instance, backup.key()))

      def prepare(self) -> job.Plan | None:
          self.bring_back_prerequisites()
          if self.load.is_done():
              self.look_after_finished()
              return None
          if self.with_data:
              self.check_target()
          backup, earlier = self.choose(), {}
          if self.with_data:
              own = newer_data.own_backups(self.config, self.choice.open_store())
              newer_data.check_later_backups(self.config, own, backup.name, self.load.holds_data())
              earlier = newer_data.earlier_steps(own, backup.manifest, self.is_of_another(backup))
          self.check_key(backup)
          wanted = self.secrets_of(backup)
          self.secrets.create(self.secrets.absent(), wanted)
          if self.with_data:
              # AWX would take the name of a loaded partition as proof that it has the partition.
              with database.connect(self.load.target()) as db:
                  partitions.create(db, PARTITION_HOURS, "10s")
              self.load.ask_for(backup.folder / store.DUMP, backup.manifest.get("schema", ""))
          return {
              "secrets": wanted,
              "key": base64.b64encode(backup.key()).decode(),
              "admin_to_shut_out": restored_admin.name_in(backup) if self.stands_apart(backup) else None,
              "steps": earlier,
              "of_another": self.is_of_another(backup),
              "has_manifest": bool(backup.manifest),
          }

      def is_copy(self, db: Database, plan: job.Plan) -> bool:
          """The operator's backups do not say their namespace. Only the database that they were made of can claim one."""
          if not self.with_data:
              return False
          return plan["of_another"] or not (plan["has_manifest"] or db.install_id() == db.install_id("awx_krm_new") != "")

      def check_image(self, db: Database) -> None:
          """Keeps data from being replaced by some that the gate would refuse. Only the loaded dump tells what it is."""
          image = evidence.fork_of(evidence.image_migrations("main"))
          backup = evidence.fork_of(db.migrations("main", "awx_krm_new"))
          if image and backup and image != backup:
              if db.identity():  # an empty database may get it, to be converted
                  raise job.Refusal(
                      f"the backup is {backup}'s, but this image is {image}, and their migrations differ. "
                      f"Change to {backup}'s image too, name another backup in backup_dir, or remove the AWXRestore. "
                      "No data was changed."
                  )
          elif "awx_version" not in self.config["skip_checks"] and (ahead := checks.migration_ahead(db, "awx_krm_new")):
              raise job.Refusal(
                  f"the backup is of a newer AWX: it has {ahead}, which this image lacks. Name one from before the "
                  "upgrade in backup_dir, or change to the newer image too. No data was changed."
              )

      def adopt_own_key(self, db: Database, backup_key: bytes) -> None:
          """Encrypts the loaded data anew, while AWX still runs on its own."""
          if not (own := self.secrets.own_key()) or own == backup_key:
              return
          print(f"The backup has another secret key, so its data is encrypted anew with that of {self.secrets.key_name}.")
          after = Rekey(db, "awx_krm_new", backup_key, own).run()
          if after.neither and not after.new and "secret_key" not in self.config["skip_checks"]:
              raise job.Refusal(
                  f"neither the backup's secret key nor the one in Secret {self.secrets.key_name} opens its data. Put "
                  "the original key in that Secret, or name another backup in backup_dir. No data was changed."
              )

      def finish(self, plan: job.Plan) -> None:
          with self.load.finishing(self.with_data) as db:
              if not db:
                  return
              if self.with_data:
                  self.check_image(db)
                  self.adopt_own_key(db, base64.b64decode(plan["key"]))
              is_copy = self.is_copy(db, plan)
              self.load.shut_out_awx(db)
              if self.with_data:
                  self.check_target()  # again, since it was long ago
              done = plan["steps"] | steps.read(db) | {self.step: self.config["source"]}
              with self.secrets.replacing(plan["secrets"]), self.load.committing(db, done, self.with_data):
                  if self.with_data:
                      restored_jobs.cancel(db)
                  if self.with_data and plan["admin_to_shut_out"]:
                      restored_admin.remove_password(db, plan["admin_to_shut_out"])
                  if is_copy:
                      hold.disown_job_pods(db)
                  if is_copy and self.config["hold"] is not False:
                      hold.put_on(db)
                  self.follow_hold_automation(db)


  def main(stage: str) -> None:
      restore = Restore(evidence.read_config("job.json"))
      job.run(stage, prepare=restore.prepare, finish=restore.finish)
restore_secrets.py: |
  """Brings back a backup's Secrets, under the names that this instance uses."""

  import contextlib
  import re
  import socket
  from collections.abc import Iterable, Iterator
  from typing import Any

  from . import job, kube_api, secret_key, state, workloads
  from .choice import Backup
  from .config import RestoreConfig
  from .evidence import Code, Obstacle
  from .loading import DATABASE_SECRETS
  from .secret_values import GENERATED, generate

  MESH_KEY = re.compile(r"-receptor-(ca|work-signing)(-\d+)?")  # the number is mesh_keys_generation

  Secret = dict[str, Any]


  def read(name: str) -> Secret | None:
      response = kube_api.request("GET", "secrets/" + name, expect=404)
      return response.json() if response.ok else None


  def set_data(name: str, data: dict[str, str]) -> None:
      kube_api.request("PUT", "secrets/" + name, {**(read(name) or {}), "data": data})


  class Secrets:
      def __init__(self, config: RestoreConfig) -> None:
          self.config, self.instance = config, config["instance"]["name"]
          # The backup's database Secrets would point a copy at the original's database.
          never = {*DATABASE_SECRETS, secret_key.PREVIOUS_ENTRY}
          uses = [use for use in config["instance"]["secrets"] if use["key"] not in never]
          self.names = {use["key"]: use["name"] for use in uses}
          self.key_name = self.names[secret_key.ENTRY]
          # The passwords and keys belong with the data, so they wait until the restore is sure to go ahead.
          with_the_data = [secret_key.ENTRY, "adminPasswordSecret", "broadcastWebsocketSecret"]
          self.mesh_keys = [key for key in self.names if MESH_KEY.fullmatch(key.removeprefix(self.instance))]
          with_the_data += self.mesh_keys
          self.prerequisites = set(self.names.values()) - {self.names[key] for key in with_the_data}

      def of(self, backup: Backup) -> dict[str, Secret]:
          """Picks the backup's Secrets that this instance uses, by their names here."""
          known = {secret["name"]: secret for secret in backup.secrets.values()} | backup.secrets
          for key in self.mesh_keys:
              if (theirs := backup.instance + key.removeprefix(self.instance)) in backup.secrets:
                  known[key] = backup.secrets[theirs]
          found = {name: known.get(key) or known.get(name) for key, name in self.names.items()}
          return {name: {"type": secret["type"], "data": secret["data"]} for name, secret in found.items() if secret}

      def read_key(self) -> Secret | None:
          own_pod = [pod for pod in workloads.pods(self.instance) if pod["metadata"]["name"] == socket.gethostname()]
          return read(job.current_name(self.key_name, own_pod))

      def present_key(self) -> Secret | None:
          if self.key_name in self.config["provided"]:
              job.wait(lambda: None if self.read_key() else Obstacle(f"Secret {self.key_name}", Code.MISSING_SECRET))
          return self.read_key()

      def is_ours(self, secret: Secret) -> bool:
          metadata = secret["metadata"]
          return metadata["name"] in self.config["generated"] and GENERATED in metadata.get("annotations", {})

      def absent(self, among: Iterable[str] | None = None) -> list[str]:
          """Lists the Secrets that do not exist, and that the input does not promise."""
          names = sorted(set(self.names.values() if among is None else among) - set(self.config["provided"]))
          return [name for name in names if not (self.read_key() if name == self.key_name else read(name))]

      def own_key(self) -> bytes | None:
          """Returns the instance's key if no restore may replace it: it is the user's, or a rotation has brought it."""
          present = self.present_key()
          if present and (not self.is_ours(present) or "secret_key_rotation" in state.read(self.instance)):
              return secret_key.in_secret(present)
          return None

      def check_generated_key(self, key: bytes) -> None:
          present = self.present_key()
          if present and secret_key.in_secret(present) != key and not self.config["force"]:
              raise job.Refusal(
                  f"Secret {self.key_name} has a generated key that is not the backup's. "
                  "Set force_drop_db: true to replace it. No data was changed."
              )

      def require_other_key(self, wrong_key: bytes) -> None:
          present = self.present_key()
          if not present or secret_key.in_secret(present) == wrong_key:
              raise job.Refusal(
                  f"the backup's secret key does not open its data. Put the original key in Secret {self.key_name}; "
                  "an older backup may have it in secrets.yml. No data was changed."
              )

      def create_one(self, name: str, content: Secret, generated: bool) -> bool:
          annotations = {GENERATED: "true"} if generated else {}
          metadata = {"name": name, "labels": self.config["labels"], "annotations": annotations}
          return kube_api.create("secrets", {**content, "metadata": metadata})

      def create(self, absent: list[str], wanted: dict[str, Secret]) -> None:
          if self.key_name in absent and self.key_name not in wanted:
              raise job.Refusal(
                  f"Secret {self.key_name} is gone, and no backup of this database has it. Without that key AWX cannot "
                  "read its credentials: create the Secret, or name a backup that has it in backup_dir. "
                  "The data will not be touched."
              )
          for name in absent:
              role = self.config["generated"].get(name)
              if name in wanted:
                  self.create_one(name, wanted[name], bool(role))
                  print(f"Secret {name}: restored")
              elif role:
                  self.create_one(name, generate(role, self.instance), True)
                  print(f"Secret {name}: not in the backup, so a new one was made")
              else:
                  print(f"Secret {name}: not in the backup; create it if AWX needs it")

      def restart_pods_that_mount(self, names: list[str]) -> None:
          """A pod that waits at the gate would start with the values that it has mounted."""
          for pod in workloads.pods(self.instance):
              mounted = {volume.get("secret", {}).get("secretName") for volume in pod["spec"].get("volumes", [])}
              if mounted.intersection(names) and pod["metadata"]["name"] != socket.gethostname():
                  kube_api.request("DELETE", "pods/" + pod["metadata"]["name"], expect=404)

      def kept_name(self, name: str) -> str:
          return f"{name}-before-{self.config['step'].removeprefix('restore/')}"[:240].rstrip("-.")

      def keep(self, secret: Secret) -> str:
          """Copies a Secret, and never over other values."""
          name, content = self.kept_name(secret["metadata"]["name"]), {"type": secret["type"], "data": secret["data"]}
          if not self.create_one(name, content, False) and (read(name) or {}).get("data") != secret["data"]:
              name += "-" + secret["metadata"]["resourceVersion"][-12:]
              self.create_one(name, content, False)
          return name

      @contextlib.contextmanager
      def replacing(self, wanted: dict[str, Secret]) -> Iterator[None]:
          """Replaces the generated Secrets that differ, and puts them back if the body fails."""
          present = filter(None, map(read, wanted if self.config["force"] else ()))
          old = {secret["metadata"]["name"]: secret for secret in present if self.is_ours(secret)}
          differing = {name: secret for name, secret in old.items() if secret["data"] != wanted[name]["data"]}
          try:
              for name, secret in differing.items():
                  kept = self.keep(secret)
                  set_data(name, wanted[name]["data"])
                  print(f"Secret {name}: replaced; the old values are in {kept}")
              # Also those that an earlier try replaced, in case it got no further.
              self.restart_pods_that_mount([name for name in old if name in differing or read(self.kept_name(name))])
              yield
          except BaseException:
              for name, secret in differing.items():
                  set_data(name, secret["data"])
              raise
restored_admin.py: |
  """Takes the original's admin password out of a copy, so that it does not work there even for a moment."""

  import yaml

  from . import store
  from .choice import Backup
  from .evidence import Database


  def name_in(backup: Backup) -> str:
      spec = yaml.safe_load((backup.folder / store.RESOURCE).read_bytes()).get("spec") or {}
      return str(spec.get("admin_user") or "admin")


  def remove_password(db: Database, name: str) -> None:
      """The migration Job then finds no record of a password, and gives this instance's admin that of its Secret."""
      has_record = db.has_column("awx_krm_admin", "username")
      recorded = db.column("DELETE FROM awx_krm_admin RETURNING username") if has_record else []
      db.run("UPDATE auth_user SET password = '!' WHERE username = ANY(%s)", [name, *recorded])  # Django's mark for none
      print("The original's admin password does not work in this copy.")
restored_jobs.py: |
  """Cancels the jobs that were unfinished in a backup. They may have run since, or been cancelled."""

  from .evidence import Database

  UNFINISHED = "status IN ('pending', 'waiting', 'running')"
  # As AWX leaves a job that it has cancelled.
  CANCELLED = {
      "status": "'canceled'",
      "finished": "now()",
      "canceled_on": "now()",
      "cancel_flag": "true",
      "failed": "true",
      "start_args": "''",
      "job_explanation": "'It was unfinished in the backup that this database was restored from.'",
  }
  FREE_TEMPLATES = f"""
      UPDATE main_unifiedjobtemplate
      SET last_job_id = current_job_id, current_job_id = NULL, last_job_failed = true, status = 'failed'
      WHERE current_job_id IN (SELECT id FROM main_unifiedjob WHERE {UNFINISHED})
  """


  def cancel(db: Database) -> None:
      if db.has_column("main_unifiedjobtemplate", "current_job_id"):
          db.run(FREE_TEMPLATES)
      values = [f"{column} = {value}" for column, value in CANCELLED.items() if db.has_column("main_unifiedjob", column)]
      if jobs := db.run(f"UPDATE main_unifiedjob SET {', '.join(values)} WHERE {UNFINISHED} RETURNING id"):
          print(f"Cancelled {len(jobs)} jobs that were pending or running in the backup.")
retention.py: |
  """Which of a schedule's backups go: those beyond `keep`, and the oldest when the claim is full."""

  import yaml

  from . import secret_key, store
  from .evidence import StoredSecret
  from .store import Manifest


  class Retention:
      """manifest is that of the backup being made, and stored a sample of the secrets in its database."""

      def __init__(self, manifest: Manifest, stored: list[StoredSecret], way_back: str) -> None:
          self.manifest, self.stored, self.way_back = manifest, stored, way_back

      def newest_first(self, place: store.Store) -> dict[str, Manifest]:
          # Not those of any other database, lest an AWX that started empty push out the ones that matter.
          origin = {field: self.manifest[field] for field in (*store.ALWAYS_WRITTEN, "scheduled")}
          return dict(reversed(store.manifests(place, **origin).items()))

      def key_holders(self, place: store.Store, backups: dict[str, Manifest]) -> set[str]:
          key_is_wrong = self.manifest["key_opens_data"] is False
          holders = last_with_each_working_key(place, list(backups), self.stored)
          return holders | last_that_opens_its_data(backups, key_is_wrong)

      def remove_beyond(self, keep: int, place: store.Store, newest: str) -> None:
          # The newest comes first whatever its name, since a clock may have been wrong.
          backups = {newest: self.manifest} | self.newest_first(place)
          surplus = beyond(keep, backups, verifying="verified" in self.manifest)
          key_holders = self.key_holders(place, backups) if surplus else set()
          for name in surplus:
              if name == self.way_back:
                  print(f"Kept {name} in {place}: it is the way back from the last upgrade.")
              elif name in key_holders:
                  print(f"Kept {name} in {place}: no newer backup has a secret key that opens all of its data.")
              else:
                  place.remove(name)
                  print(f"Removed {name} from {place}")

      def dispensable(self, claim: store.Store, also_elsewhere: set[str]) -> list[str]:
          """Lists those that may make room for a new one, the first to go first."""
          backups = self.newest_first(claim)
          good = [name for name in backups if not store.fault(backups[name])] or list(backups)
          verified = [name for name in good if backups[name].get("verified") and "verified" in self.manifest]
          needed = {*good[:1], *verified[:1]} | self.key_holders(claim, backups)
          oldest_first = [name for name in reversed(backups) if name != self.way_back]
          copied = [name for name in oldest_first if name in needed & also_elsewhere]
          return [name for name in oldest_first if name not in needed] + copied


  def beyond(keep: int, newest_first: dict[str, Manifest], verifying: bool) -> list[str]:
      """Lists the backups that are older than the last one that counts."""
      names = list(newest_first)
      good = [name for name in names if not store.fault(newest_first[name])]
      counted = [name for name in good if "verified" in newest_first[name] or not verifying]
      return names[names.index(counted[keep - 1]) + 1 :] if len(counted) >= keep else []


  def last_that_opens_its_data(newest_first: dict[str, Manifest], key_is_wrong: bool) -> set[str]:
      for name, manifest in newest_first.items():
          if manifest.get("key_opens_data") and not store.fault(manifest):
              return {name}
      # A manifest without key_opens_data says nothing of its key, so that backup may be the last good one.
      if key_is_wrong:
          return {name for name, manifest in newest_first.items() if "key_opens_data" not in manifest}
      return set()


  def last_with_each_working_key(place: store.Store, newest_first: list[str], stored: list[StoredSecret]) -> set[str]:
      """An AWX that runs with a wrong key stores new secrets under it, and from then on its data needs both keys."""
      holders = {key_of(place, name): name for name in reversed(newest_first)}
      return {name for key, name in holders.items() if secret_key.opens(key, stored)}


  def key_of(place: store.Store, name: str) -> bytes:
      try:
          return secret_key.in_secret(yaml.safe_load(place.read(name, store.SECRETS) or "")["secrets"][secret_key.ENTRY])
      except (ValueError, KeyError, TypeError, AttributeError, yaml.YAMLError):
          return b""  # a damaged backup has no key to lose
room.py: |
  """Makes room on the claim for a new backup."""

  import shutil

  from . import job, store, workloads

  # A database grows. If it has grown more, dump.sh removes further backups and tries again.
  GROWTH = 1.1


  def clear_leftovers(instance: str, unfinished: str) -> None:
      """The name of an unfinished folder ends in that of its pod, which may still be at work."""
      at_work = {unfinished + workloads.name_of(pod) for pod in workloads.pods(instance, "backup")}
      for leftover in [*store.CLAIM.glob(unfinished + "*"), *store.CLAIM.glob(".removed_*")]:
          if leftover.name not in at_work:
              shutil.rmtree(leftover, ignore_errors=True)


  def make(earlier: list[str], dispensable: list[str]) -> None:
      """Earlier are the schedule's backups, newest first."""
      dumps = [store.CLAIM / name / store.DUMP for name in earlier]
      needed = next((dump.stat().st_size for dump in dumps if dump.exists()), 0) * GROWTH + 1
      while dispensable and shutil.disk_usage(store.CLAIM).free < needed:
          name, *dispensable = dispensable
          store.Volume().remove(name)
          print(f"The claim is full, so {name} was removed.")
      job.private_file("dispensable", "".join(f"{store.CLAIM / name}\n" for name in dispensable).encode())
run-hook.sh: |
  # Runs its arguments while this node is the master: until they succeed, and then at intervals.
  trap 'exit 0' TERM

  # A keepalived that was killed could not say that it is no longer the master.
  keepalived_lives() {
    beat=$(stat -c %Y /run/edge/heartbeat 2>/dev/null) && [ $(($(date +%s) - beat)) -le 3 ]
  }

  last_term='' due=0 pause=1
  while sleep 1; do
    if ! { read -r term </run/edge/master; } 2>/dev/null || ! keepalived_lives; then
      last_term=''
      continue
    fi
    if [ "$term" != "$last_term" ]; then
      echo "$NODE_NAME is the master of $FLOATING_IP"
      last_term=$term due=0 pause=1
    fi
    [ "$(date +%s)" -ge "$due" ] || continue
    if timeout -s KILL 60 "$@"; then
      due=$(($(date +%s) + INTERVAL_SECONDS)) pause=1
    else
      echo "the hook failed with status $?; trying again in $pause s"
      due=$(($(date +%s) + pause)) pause=$((pause < 8 ? pause * 2 : 8))
    fi
  done
run-keepalived.sh: |
  #!/bin/bash
  # The arguments are the peers. The configuration treats the one that is this node apart.
  set -eu
  self=unlisted
  for peer; do
    if [[ $(ip addr show) == *" $peer/"* ]]; then self=$peer; fi
  done
  if (($#)) && [[ $self == unlisted ]]; then
    echo "this node has none of the addresses in floating_ip.peers, so it would become a second master; add its address" >&2
    exit 1
  fi

  # The folder outlives the container, and an old PID file would name a process of the new one.
  rm -f /run/edge/*
  exec keepalived --dont-fork --log-console --no-syslog --vrrp \
    --use-file /opt/awx-krm/keepalived.conf --config-id "$self" \
    --pid /run/edge/keepalived.pid --vrrp_pid /run/edge/vrrp.pid
run-postgres.sh: |
  # For an image whose name does not show whether it is built on sclorg's or on Docker's.
  command -v run-postgresql >/dev/null && exec run-postgresql "$@"
  exec docker-entrypoint.sh "$@"
run-receptor.sh: |
  config=/etc/receptor/receptor.conf
  # AWX rewrites this file as the mesh changes, so a restart must keep it.
  [ -e $config ] || sed "s/HOSTNAME/$(uname -n)/" /etc/receptor/receptor-default.conf >$config
  exec receptor --config $config
running_jobs.py: |
  """What must end before a task pod may stop."""

  import time
  from collections import Counter
  from typing import Any

  from .evidence import Database

  # The CRC-32 of task_manager_lock. AWX starts jobs only while it holds this advisory lock alone.
  TASK_MANAGER_LOCK = 1226251610
  EVENT_TABLES = {
      "main_jobevent": "job_id",
      "main_projectupdateevent": "project_update_id",
      "main_inventoryupdateevent": "inventory_update_id",
      "main_adhoccommandevent": "ad_hoc_command_id",
      "main_systemjobevent": "system_job_id",
  }
  # Events that do not arrive for this many seconds were lost earlier.
  STALLED = 60


  def other_nodes(db: Database, node: str, enabled: bool = True) -> bool:
      """Whether AWX counts another task pod as ready."""
      ready = "node_type IN ('control', 'hybrid') AND node_state = 'ready' AND hostname <> %s AND enabled = %s"
      return bool(db.run("SELECT 1 FROM main_instance WHERE " + ready, node, enabled))


  def jobs_of(db: Database, nodes: list[str], columns: str, condition: str) -> list[tuple[Any, ...]]:
      return db.run(f"SELECT {columns} FROM main_unifiedjob WHERE controller_node = ANY(%s) AND {condition}", nodes)


  def unsaved_events(db: Database, nodes: list[str], minutes: int = 30) -> int:
      """A job's events queue in its node's Redis, so many may be left when the job has ended."""
      jobs = jobs_of(db, nodes, "id, created, emitted_events", f"finished > now() - interval '{minutes} minutes'")
      if not jobs:
          return 0
      ids, created, emitted = map(list, zip(*jobs, strict=True))
      unsaved = Counter(dict(zip(ids, emitted, strict=True)))
      for table, job in EVENT_TABLES.items():
          # With the times as constants, the query locks a few partitions, not thousands.
          saved = f"SELECT {job}, count(*) FROM {table} WHERE job_created = ANY(%s) AND {job} = ANY(%s) GROUP BY 1"
          unsaved -= Counter(dict(db.run(saved, created, ids)))
      return unsaved.total()


  class Work:
      """Follows the jobs of some task pods, and then their output."""

      def __init__(self, db: Database) -> None:
          self.db = db
          self.unsaved, self.changed_at = 0, time.monotonic()

      def left(self, nodes: list[str]) -> str | None:
          if active := jobs_of(self.db, nodes, "id", "status IN ('waiting', 'running')"):
              return f"{len(active)} jobs to finish"
          if (unsaved := unsaved_events(self.db, nodes)) != self.unsaved:
              self.unsaved, self.changed_at = unsaved, time.monotonic()
          if unsaved and time.monotonic() - self.changed_at < STALLED:
              return f"{unsaved} events of finished jobs to be saved"
          return None
save_secrets.py: |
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
scaleway.py: |
  """Attaches the flexible IP to this node's Instance, unless it is there already.

  It is run as a file, so it imports no other module of ours.
  """

  import json
  import os
  import sys
  from pathlib import Path
  from typing import Any, TypedDict
  from urllib.error import HTTPError
  from urllib.parse import urlencode
  from urllib.request import Request, urlopen

  CONFIG, TOKEN = Path("/opt/awx-krm/scaleway.json"), Path("/run/scaleway/token")


  class ScalewayConfig(TypedDict):
      zone_url: str
      server_ids: dict[str, str]


  def config() -> ScalewayConfig:
      return json.loads(CONFIG.read_bytes())


  def call(method: str, path: str, body: dict[str, str] | None = None) -> Any:
      data = json.dumps(body).encode() if body else None
      request = Request(config()["zone_url"] + path, data, {"Content-Type": "application/json"}, method=method)
      request.add_unredirected_header("X-Auth-Token", TOKEN.read_text().strip())
      try:
          with urlopen(request, timeout=10) as response:
              return json.load(response)
      except HTTPError as error:
          sys.exit(f"Scaleway answered {method} {path} with {error.code}: {error.read(500).decode(errors='replace')}")
      except OSError as error:
          sys.exit(f"Scaleway did not answer {method} {path}: {error}")


  def server_id(node: str) -> str:
      if given := config()["server_ids"].get(node):
          return given
      # The filter also matches longer names.
      servers = call("GET", "/servers?" + urlencode({"name": node, "per_page": 100}))["servers"]
      ids = [server["id"] for server in servers if server["name"] == node]
      if len(ids) != 1:
          sys.exit(f"{len(ids)} Instances are named {node}; give this node's ID in floating_ip.hook.scaleway.server_ids")
      return ids[0]


  def holder(address: str) -> str | None:
      server = call("GET", f"/ips/{address}")["ip"]["server"]
      return server["id"] if server else None


  def main() -> None:
      address, server = os.environ["FLOATING_IP"], server_id(os.environ["NODE_NAME"])
      if holder(address) == server:
          return
      call("PATCH", f"/ips/{address}", {"server": server})
      if holder(address) != server:
          sys.exit(f"{address} is not attached to {server} yet")
      print(f"attached {address} to {server}")


  if __name__ == "__main__":
      main()
secret_key.py: |
  """Whether a secret key is the one that AWX's stored secrets were encrypted under. Nothing is decrypted."""

  import base64
  import hashlib
  import hmac
  from typing import Any

  from .evidence import StoredSecret

  # The key's Secret in a backup's secrets.yml.
  ENTRY = "secretKeySecret"
  # That of previous_secret_key_secret, among an instance's Secrets. No backup has this entry.
  PREVIOUS_ENTRY = "previous_secret_key_secret"


  def in_secret(secret: dict[str, Any]) -> bytes:
      """AWX ignores white space around its key."""
      return base64.b64decode(secret.get("data", {}).get("secret_key", "")).strip()


  def opens(key: bytes, stored: list[StoredSecret]) -> bool | None:
      """Says whether the key opens any of them, or None if there is none to try."""
      verdicts = {has_signed(key, secret) for secret in stored} - {None}
      return True in verdicts if verdicts else None


  def derive(key: bytes, secret: StoredSecret) -> tuple[bytes, bytes]:
      """Returns the keys with which AWX signs and encrypts that one value."""
      row = "" if secret.pk is None else str(secret.pk)
      both = hashlib.sha512(key + (row + secret.field).encode()).digest()
      return both[:32], both[32:]


  def token_of(secret: StoredSecret) -> bytes:
      """A stored secret is a Fernet token, which ends in an HMAC."""
      return base64.urlsafe_b64decode(base64.b64decode(secret.value.rpartition("$")[2]))


  def has_signed(key: bytes, secret: StoredSecret) -> bool | None:
      """A damaged value says nothing about the key."""
      try:
          token = token_of(secret)
      except ValueError:
          return None
      return hmac.digest(derive(key, secret)[0], token[:-32], "sha256") == token[-32:]
secret_values.py: |
  """New values for the instance's Secrets."""

  import datetime
  import secrets
  import string
  from collections.abc import Callable
  from typing import Any

  from cryptography import x509
  from cryptography.hazmat.primitives import hashes
  from cryptography.hazmat.primitives.asymmetric import rsa
  from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

  GENERATED = "awx-krm.dev/generated"


  def password() -> str:
      return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(32))


  def new_key() -> tuple[rsa.RSAPrivateKey, str]:
      key = rsa.generate_private_key(public_exponent=65537, key_size=4096)
      return key, key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption()).decode()


  def mesh_authority(instance: str) -> dict[str, str]:
      key, key_text = new_key()
      name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, instance + " Receptor Root CA")])
      now = datetime.datetime.now(datetime.UTC)
      certificate = (
          x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
          .not_valid_before(now - datetime.timedelta(hours=1))
          .not_valid_after(now + datetime.timedelta(days=3650))
          .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
          .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
          .sign(key, hashes.SHA256())
      )
      return {"tls.crt": certificate.public_bytes(Encoding.PEM).decode(), "tls.key": key_text}


  def signing_pair() -> dict[str, str]:
      key, key_text = new_key()
      public = key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
      return {"work-private-key.pem": key_text, "work-public-key.pem": public.decode()}


  def generate(role: str, instance: str) -> dict[str, Any]:
      """Returns a Secret without its metadata."""
      makers: dict[str, Callable[[], dict[str, str]]] = {
          "admin-password": lambda: {"password": password()},
          "secret-key": lambda: {"secret_key": password()},
          "broadcast-websocket": lambda: {"secret": password()},
          "postgres-configuration": lambda: {"password": password()},
          "receptor-ca": lambda: mesh_authority(instance),
          "receptor-work-signing": signing_pair,
      }
      return {"type": "kubernetes.io/tls" if role == "receptor-ca" else "Opaque", "stringData": makers[role]()}
share-projects.sh: |
  projects=/var/lib/awx/projects
  chgrp 1000 $projects && chmod g+rwx,o+rx $projects || echo "Left $projects as it is; AWX must be able to write there."
sign_on.py: |
  """What the migrations of AWX's development branch would delete: external sign-on, tokens and applications.

  The branch numbers its migrations anew now and then, so none is known by its number.
  """

  import re

  from django.db.migrations import DeleteModel, Migration

  from .evidence import Database
  from .marks import MONITORING_MARK

  # The names of each method's settings, by the word in the name of the migration that deletes them.
  METHODS = {
      "ldap": {"LDAP": "AUTH_LDAP_"},
      "saml": {"SAML": "SOCIAL_AUTH_SAML_"},
      "oidc": {"OIDC": "SOCIAL_AUTH_OIDC_"},
      "social": {"GitHub": "SOCIAL_AUTH_GITHUB_", "Google": "SOCIAL_AUTH_GOOGLE_", "Azure AD": "SOCIAL_AUTH_AZUREAD_"},
      "radius": {"RADIUS": "RADIUS_"},
      "tacacs": {"TACACS+": "TACACSPLUS_"},
  }
  # Saving a form stores its defaults too, such as a port. These settings are empty until someone fills them in.
  FILLED_IN_SETTINGS = """
      SELECT key FROM conf_setting
      WHERE key ~ '_(SERVER|SERVER_URI|HOST|ENDPOINT|IDPS|KEY|SECRET|CERT|PASSWORD|DN|DN_TEMPLATE|SEARCH|GROUP|MAP)$'
          AND value::text NOT IN ('', 'null', '""', '[]', '{}')
  """
  # Which rows tie a user to a provider. Where the provider is set up in a settings file, nothing else shows it.
  LINKS = {
      "main_profile": "ldap_dn <> ''",
      "sso_userenterpriseauth": "true",
      "social_auth_usersocialauth": "true",
  }


  def methods_set_up(db: Database, pending: list[Migration]) -> list[str]:
      names = [migration.name for migration in pending if migration.app_label == "conf"]
      keys = db.column(FILLED_IN_SETTINGS) if db.has_column("conf_setting", "key") else []
      return [
          method
          for word, methods in METHODS.items()
          if any(re.match(rf"\d+_remove_{word}_", name) for name in names)
          for method, prefix in methods.items()
          if any(key.startswith(prefix) for key in keys)
      ]


  def external_users(db: Database) -> int:
      """Counts those who could not log in any more. A password that begins with ! matches none."""
      links = [f"id IN (SELECT user_id FROM {t} WHERE {rows})" for t, rows in LINKS.items() if db.has_column(t, "id")]
      if not links:
          return 0
      users = "SELECT count(*) FROM auth_user WHERE is_active AND password ~ '^(!|$)'"
      return db.value(f"{users} AND ({' OR '.join(links)})")


  def tokens(db: Database) -> int:
      """Counts those that still work, but for the one that the migration Job made for Prometheus."""
      if not db.has_column("main_oauth2accesstoken", "id"):
          return 0
      valid = """
          SELECT count(*) FROM main_oauth2accesstoken t LEFT JOIN auth_user u ON u.id = t.user_id
          WHERE t.expires > now() AND u.password IS DISTINCT FROM %s
      """
      return db.value(valid, MONITORING_MARK)


  def applications(db: Database) -> int:
      if not db.has_column("main_oauth2application", "id"):
          return 0
      return db.value("SELECT count(*) FROM main_oauth2application")


  def losses(db: Database, pending: list[Migration]) -> list[str]:
      """Names what the database holds and these migrations delete. It never quotes a value."""
      found = [f"the sign-on settings of {', '.join(methods)}"] if (methods := methods_set_up(db, pending)) else []
      operations = [operation for migration in pending for operation in migration.operations]
      dropped = {operation.name_lower for operation in operations if isinstance(operation, DeleteModel)}
      for model, count, text in (
          ("profile", external_users, "the external login of {} user"),
          ("oauth2accesstoken", tokens, "{} token"),
          ("oauth2application", applications, "{} OAuth application"),
      ):
          if model in dropped and (number := count(db)):
              found.append(text.format(number) + "s" * (number > 1))
      return found
spare_key.py: |
  """Copies the secret key to a Secret that Git does not hold, so that no commit can overwrite or prune the only one."""

  import base64
  import hashlib
  from pathlib import Path

  import requests

  from . import kube_api, secret_key, state
  from .checks import Instance

  KEY = Path("/etc/tower/SECRET_KEY")


  def mounted_key() -> bytes:
      return KEY.read_bytes().strip()


  def fingerprint(instance: str, key: bytes) -> str:
      """The hash is slow and short, since it is no secret."""
      return hashlib.pbkdf2_hmac("sha256", key, f"{kube_api.namespace()}/{instance}".encode(), 200_000).hex()[:6]


  def name_of_copy(instance: str, key: bytes) -> str:
      """Each key gets one of its own, so no Secret need be read or replaced."""
      return f"{instance}-secret-key-copy-{fingerprint(instance, key)}"


  def copy(instance: str, key: bytes) -> str | None:
      """Returns the name of the copy."""
      name = name_of_copy(instance, key)
      labels = {"app.kubernetes.io/part-of": instance, "app.kubernetes.io/component": "secret-key-copy"}
      metadata = {"name": name, "labels": labels}
      secret = {"metadata": metadata, "immutable": True, "data": {"secret_key": base64.b64encode(key).decode()}}
      try:
          if kube_api.create("secrets", secret):
              print("Copied the secret key to Secret", name)
      except requests.HTTPError as error:  # a quota or a policy, which must not keep AWX from starting
          print(f"Warning: the secret key has no copy, because Secret {name} was refused: {error}")
          return None
      return name


  def keep(it: Instance) -> None:
      key = mounted_key()
      if secret_key.opens(key, it.db.stored_secrets()) is not False and (name := copy(it.instance, key)):
          state.write(it.instance, secret_key_copy=name)
start-task.sh: |
  # Runs as the task container starts. One that a liveness probe has restarted was drained, and must take jobs again.
  state=/var/lib/pre-stop
  [ ! -e $state/pulse ] || { mv $state/pulse $state/withheld; rm -f $state/ended; }
  log=/proc/1/fd/2
  [ -w $log ] || log=/dev/null
  awx-python /opt/awx-krm probation </dev/null >>$log 2>&1 &
  awx-python /opt/awx-krm database_restart </dev/null >>$log 2>&1 &
state.py: |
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
steps.py: |
  """The record, in the database, of the restores and moves that it has had. A step runs once for its name."""

  from .evidence import Database

  TABLE = """
      CREATE SCHEMA IF NOT EXISTS awx_krm;
      CREATE TABLE IF NOT EXISTS awx_krm.completed_steps (
          name text PRIMARY KEY,
          completed timestamptz NOT NULL DEFAULT now()
      );
      ALTER TABLE awx_krm.completed_steps ADD IF NOT EXISTS source text
  """
  RECORD = """
      INSERT INTO awx_krm.completed_steps (name, source) VALUES (%s, %s)
      ON CONFLICT (name) DO UPDATE SET source = coalesce(excluded.source, completed_steps.source)
  """

  # Each step's name, and for a restore the backup that it was asked for, if that is known.
  Steps = dict[str, str | None]


  def create_table(db: Database) -> None:
      if not db.has_column("awx_krm.completed_steps", "source"):
          db.run(TABLE)


  def read(db: Database) -> Steps:
      if not db.has_column("awx_krm.completed_steps", "source"):
          return dict.fromkeys(db.completed_steps())
      return dict(db.run("SELECT name, source FROM awx_krm.completed_steps"))


  def record(db: Database, steps: Steps) -> None:
      for name, source in steps.items():
          create_table(db)
          db.run(RECORD, name, source)


  def without_upgrades(steps: Steps) -> Steps:
      """Another server's upgrades say nothing of this one's version."""
      return {name: source for name, source in steps.items() if not name.startswith("upgrade/")}
stop-postgres.sh: |
  # Before the server stops. It starts no other job, and serves the running ones for at most $1 seconds.
  # The task pods know when that work is done, and tell by the names of their sessions.
  serve_jobs() {
    # Over the socket, which both images trust: the password may have changed since the server started.
    PGPASSWORD=$POSTGRES_PASSWORD PGCONNECT_TIMEOUT=5 psql -Xqw -U "$POSTGRES_USER" -d "$POSTGRES_DB" -v seconds="$1s" <<'SQL'
  SET statement_timeout = :'seconds';
  SELECT pg_advisory_lock_shared(1226251610); -- the task manager's
  DO $body$ DECLARE started timestamptz := clock_timestamp(); BEGIN
    WHILE EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'awx-krm-stopping')
      -- A task pod takes some seconds to show itself. A job that has ended may still have output to save.
      OR now() < started + '20s' AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'awx-krm-drained')
        AND EXISTS (SELECT FROM main_unifiedjob WHERE controller_node <> '' AND (status IN ('waiting', 'running') OR finished > now() - interval '30m'))
      -- Whatever the task pods say, a job would fail if receptor does not have it yet.
      OR now() < started + '60s'
        AND EXISTS (SELECT FROM main_unifiedjob WHERE controller_node <> '' AND status IN ('waiting', 'running') AND work_unit_id IS NULL)
    LOOP
      COMMIT; -- frees the table, and brings the time and the sessions up to date
      PERFORM pg_sleep(0.5);
    END LOOP;
  END $body$;
  SQL
  }

  # A server that is up but refuses the session may only be busy.
  for _ in $(seq 20); do
    if serve_jobs "$1" || ! pg_isready --quiet; then break; fi
    sleep 1
  done

  # SIGTERM would make the server wait for every client, and AWX's never leave. SIGINT ends their sessions cleanly.
  read -r server <"$PGDATA/postmaster.pid" && kill -INT "$server"
store.py: |
  """Where backups are kept, and how one is told from another. docs/reference/stored-formats.md has the format."""

  import hashlib
  import json
  import os
  import shutil
  from pathlib import Path
  from typing import Any, Protocol

  CLAIM = Path("/backups")
  PREFIX = "tower-openshift-backup-"
  DUMP, SECRETS, RESOURCE, MANIFEST = "tower.db", "secrets.yml", "awx_object", "awx-krm.json"

  Manifest = dict[str, Any]
  ALWAYS_WRITTEN = {"backup", "deployment", "namespace", "database_id"}


  class Store(Protocol):
      def names(self) -> list[str]:
          """Lists the folders that are named as backups are, oldest first."""

      def read(self, name: str, file: str) -> bytes | None: ...

      def fetch(self, name: str, files: list[str]) -> Path:
          """Returns a local folder with those of the files that the backup has."""

      def remove(self, name: str) -> None: ...


  class Volume:
      def __str__(self) -> str:
          return "the claim"

      def names(self) -> list[str]:
          return sorted(folder.name for folder in CLAIM.glob(PREFIX + "*") if folder.is_dir())

      def read(self, name: str, file: str) -> bytes | None:
          try:
              return (CLAIM / name / file).read_bytes()
          except (FileNotFoundError, PermissionError):  # on a shared claim, some folders are other users'
              return None

      def unreadable(self) -> list[Path]:
          """Lists what hides a backup from this user: the claim, a folder or a manifest."""
          if not os.access(CLAIM, os.R_OK | os.X_OK):
              return [CLAIM]
          paths = [path for name in self.names() for path in (CLAIM / name, CLAIM / name / MANIFEST)]
          return [path for path in paths if os.path.lexists(path) and not os.access(path, os.R_OK)]

      def fetch(self, name: str, files: list[str]) -> Path:
          return CLAIM / name

      def remove(self, name: str) -> None:
          # Renamed first, so that no half of a backup is ever left under its name.
          shutil.rmtree((CLAIM / name).rename(CLAIM / f".removed_{name}"))


  def manifests(store: Store, **wanted: object) -> dict[str, Manifest]:
      """Returns those of the backups that we wrote and that have the wanted values, oldest first."""
      found = {}
      for name in store.names():
          if text := store.read(name, MANIFEST):
              try:
                  manifest = json.loads(text)
              except ValueError:
                  manifest = None
              if not isinstance(manifest, dict) or not ALWAYS_WRITTEN <= manifest.keys():
                  print(f"Passing over {name} in {store}: its {MANIFEST} is damaged.")
              elif wanted.items() <= manifest.items():
                  found[name] = manifest
      return found


  def fault(manifest: Manifest) -> str | None:
      """Says what the Job that wrote a backup found wrong with it."""
      if manifest.get("key_opens_data") is False:
          return "holds a secret key that does not open its data"
      if manifest.get("verified") is False:
          return "has not passed its verification"
      return None


  def write_manifest(folder: Path, manifest: Manifest) -> None:
      draft = folder / f".{MANIFEST}"
      draft.write_text(json.dumps(manifest, indent=2) + "\n")
      flush(draft)
      draft.replace(folder / MANIFEST)
      flush(folder)


  def checksum(file: Path) -> str:
      with file.open("rb") as content:
          return hashlib.file_digest(content, "sha256").hexdigest()


  def flush(path: Path) -> None:
      descriptor = os.open(path, os.O_RDONLY)
      try:
          os.fsync(descriptor)
      finally:
          os.close(descriptor)
task_pods.py: |
  """The other task pods of this instance, as a task pod sees them."""

  import math
  import socket
  from collections.abc import Iterable
  from datetime import datetime
  from typing import Any

  from . import kube_api
  from .evidence import Database

  # A probe must answer in time, also where the API server does not.
  TIMEOUT = 2
  NAME_LABEL = "app.kubernetes.io/name"


  def find(name: str) -> Any:
      """Is None for a pod that is gone."""
      response = kube_api.request("GET", "pods/" + name, expect=404, timeout=TIMEOUT)
      return response.json() if response.ok else None


  def is_stopping(pod: Any) -> bool:
      return "deletionTimestamp" in pod["metadata"]


  def killed_at(pod: Any) -> float:
      """Whoever deletes a pod may give it less than its grace period, as a cluster autoscaler does."""
      return datetime.fromisoformat(pod["metadata"]["deletionTimestamp"]).timestamp() if is_stopping(pod) else math.inf


  def gone(nodes: Iterable[str], own: str) -> set[str]:
      """The nodes that have no pod. None if they are not named after pods, as with hostNetwork or a CLUSTER_HOST_ID."""
      missing = {node for node in nodes if not find(node)}
      return missing if missing and find(own) else set()


  def staying() -> list[Any]:
      """The others that have a node, and have not been told to stop."""
      if not (own := find(socket.gethostname())):
          return []
      selector = f"{NAME_LABEL}%3D{own['metadata']['labels'].get(NAME_LABEL)}"
      return [
          pod
          for pod in kube_api.request("GET", "pods?labelSelector=" + selector, timeout=TIMEOUT).json()["items"]
          if pod["metadata"]["name"] != own["metadata"]["name"]
          and not is_stopping(pod)
          and "nodeName" in pod["spec"]
          and pod["status"].get("phase") != "Failed"
      ]


  def grace_seconds(pod: Any) -> int | None:
      """How long it waits for its jobs when it stops. The operator's pods and 0.2.0's have no such variable."""
      variables = [variable for container in pod["spec"]["containers"] for variable in container.get("env", [])]
      return next((int(variable["value"]) for variable in variables if variable["name"] == "GRACE_SECONDS"), None)


  def outlasts_outage(pod: Any) -> bool:
      """In a pod without the variable, the dispatcher also gives up after 40 seconds without a database."""
      return grace_seconds(pod) is not None


  def enable(db: Database, nodes: list[str]) -> None:
      """AWX sets a disabled node's capacity to 0, and would work it out again only at its next report."""
      capacity = "least(cpu_capacity, mem_capacity) + abs(cpu_capacity - mem_capacity) * capacity_adjustment"
      db.run(f"UPDATE main_instance SET enabled = true, capacity = floor({capacity}) WHERE hostname = ANY(%s)", nodes)
task_probe.py: |
  """The task container's readiness probe. Nothing else runs regularly there, so it also sees to the other task pods."""

  import contextlib
  import os
  import sys

  from . import abandoned_jobs, newer_login, predecessors, probation, task_ready
  from .evidence import Database, Obstacle
  from .running_jobs import other_nodes

  # These chores can wait for the next probe if the API server is out of reach.
  WITHOUT_API = contextlib.suppress(OSError)


  def objection(db: Database) -> Obstacle | str | None:
      node, grace = probation.review(db), int(os.environ["GRACE_SECONDS"])
      with WITHOUT_API:
          abandoned_jobs.end(db, node.name)
      older = predecessors.find(grace)
      if node.objection:
          predecessors.give_back(db, node.name, older)
          return node.objection
      if not (node.enabled or other_nodes(db, node.name)):
          return "Every task pod is disabled in AWX, so no job starts. Enable one on the Instances page."
      return predecessors.take_over(db, node, older, grace)


  def main() -> None:
      with WITHOUT_API:
          newer_login.fetch()
      with task_ready.connect() as connection:
          problem = objection(Database(connection))
      if isinstance(problem, Obstacle):
          problem.announce()  # the kubelet puts this in an event
          sys.exit(1)
      sys.exit(problem)
task_ready.py: |
  """Succeeds while this task pod's dispatcher runs, and AWX counts the pod as ready.

  It is a probe, so it loads only the database's settings. All of AWX takes seconds of CPU time.
  """

  import contextlib
  import os
  import runpy
  import socket
  import sys
  import time
  from pathlib import Path
  from typing import Any, NamedTuple

  import psycopg

  CREDENTIALS, PROCESSES = Path("/etc/tower/conf.d/credentials.py"), Path("/proc")
  # A user's settings may change either of the two.
  STATE = """
      SELECT hostname, node_state, enabled, last_seen FROM main_instance WHERE hostname = %s OR uuid = %s
      ORDER BY node_state = 'ready'
  """
  # A dispatcher reports to AWX while it starts, and may crash after that. AWX's supervisor too
  # takes it to have started once it has run for so many seconds.
  START_SECONDS = 30
  # It reports once a minute.
  LONGEST_SILENCE = 5 * 60


  def dispatcher_age() -> float | None:
      """Its workers have the same command line, and are younger."""
      starts = []
      for process in PROCESSES.glob("[0-9]*"):
          with contextlib.suppress(OSError):  # it has just ended
              if {b"run_dispatcher", b"dispatcherd"} & set((process / "cmdline").read_bytes().split(b"\0")):
                  starts.append(int((process / "stat").read_text().rpartition(")")[2].split()[19]))
      return time.clock_gettime(time.CLOCK_BOOTTIME) - min(starts) / os.sysconf("SC_CLK_TCK") if starts else None


  def objection(state: str, silence: float, age: float | None) -> str | None:
      if state != "ready":
          return f"AWX does not count this pod as ready: it is {state}."
      if age is None:
          return "The dispatcher is not running."
      if age < START_SECONDS or silence > age:
          return "The dispatcher is starting, or keeps crashing."
      if silence > LONGEST_SILENCE:
          return f"The dispatcher has not reported to AWX for {silence:.0f} seconds."
      return None


  class Node(NamedTuple):
      """This pod as AWX knows it."""

      name: str
      enabled: bool
      objection: str | None


  def own_node(connection: psycopg.Connection[Any]) -> Node:
      rows = connection.execute(STATE, (socket.gethostname(), os.environ["MY_POD_UID"])).fetchall()
      name, state, enabled, last_seen = rows[-1] if rows else (socket.gethostname(), "not registered", False, None)
      silence = time.time() - (last_seen.timestamp() if last_seen else 0)
      return Node(name, enabled, objection(state, silence, dispatcher_age()))


  def connect() -> psycopg.Connection[Any]:
      database = runpy.run_path(str(CREDENTIALS))["DATABASES"]["default"]
      address = {name.lower(): database[name] for name in ("HOST", "PORT", "USER", "PASSWORD")}
      return psycopg.connect(dbname=database["NAME"], autocommit=True, **address, **database["OPTIONS"])


  def main() -> None:
      with connect() as connection:
          if problem := own_node(connection).objection:
              sys.exit(problem)
upgrade.py: |
  """Moves a managed database to a newer major version."""

  from . import checks, database, evidence, job, loading, steps
  from .config import UpgradeConfig
  from .evidence import Database


  class Upgrade:
      def __init__(self, config: UpgradeConfig) -> None:
          self.load, self.step, self.old_host = loading.Load(config), config["step"], config["old_host"]
          self.skip_checks = config["skip_checks"]

      def source(self) -> database.Parameters:
          return {**self.load.target(), "host": self.old_host}

      def reach_source(self) -> None:
          with database.connect(self.source()):
              pass

      def mark_as_stale(self) -> None:
          """The gate refuses a database that has an upgrade from its own version."""
          job.wait(self.reach_source)
          with database.connect(self.source()) as old:
              if old.identity() and self.step not in old.completed_steps():
                  steps.record(old, {self.step: None})

      def check_source(self, old: Database) -> None:
          if not old.identity():
              raise job.Refusal(
                  f"{self.old_host} holds no AWX. Check postgres_upgrade_from, and that its claim is the old one."
              )
          if any(step.startswith(self.step.rpartition("-")[0] + "-") for step in old.completed_steps()):
              raise job.Refusal(
                  f"the data in {self.old_host} was moved before, and is stale. Bring back the newer claim, or restore a "
                  "backup without postgres_upgrade_from. To move the stale data, delete its row in "
                  "awx_krm.completed_steps."
              )
          # AWX would not start again after the move.
          instance = checks.Instance(old, self.load.instance["name"], "", None, self.skip_checks)
          if objection := checks.first_objection(instance, checks.awx_fork, checks.awx_version):
              raise job.Refusal(objection)

      def prepare(self) -> job.Plan | None:
          if self.load.is_done():
              self.mark_as_stale()
              print(f"{self.step} was done before. You can remove postgres_upgrade_from.")
              return None
          if self.load.holds_data():
              raise job.Refusal(
                  f"{self.load.target()['host']} holds data already. If that is the current data, remove "
                  "postgres_upgrade_from. If not, delete its claim and its pod, then this Job, and apply again."
              )
          job.wait(self.reach_source)
          with database.connect(self.source()) as old:
              self.check_source(old)
              self.load.stop_awx_on(old)
              database.ask_for_dump(self.source(), job.SCRATCH / "old.db")
              self.load.ask_for(job.SCRATCH / "old.db", old.schema())
              return {"steps": steps.read(old)}

      def finish(self, plan: job.Plan) -> None:
          self.load.finish_move(plan["steps"])
          self.mark_as_stale()


  def main(stage: str) -> None:
      upgrade = Upgrade(evidence.read_config("job.json"))
      job.run(stage, prepare=upgrade.prepare, finish=upgrade.finish)
verification.py: |
  """The two ends of verify.sh, which restores a dump into a throwaway server."""

  from pathlib import Path

  from . import evidence, job, secret_key


  def ask_for(dump: Path, schema: str, sample_query: str) -> None:
      variables = {"DUMP": str(dump), "SCHEMA": schema, "PGDATA": str(job.SCRATCH / "verify"), "QUERY": sample_query}
      job.write_env("verify", variables, [])


  def failure(key: bytes, had_secrets: bool) -> str | None:
      """Says why the backup cannot be trusted, or nothing if it can."""
      if not (job.WORK / "restored").exists():
          return "its dump could not be restored: " + " ".join((job.WORK / "errors").read_text(errors="replace").split())
      opens = secret_key.opens(key, evidence.stored_secrets((job.WORK / "restored").read_text()))
      if opens is False:
          return "its secret key opens none of its stored secrets. Put the original key back in its Secret."
      if opens is None and had_secrets:
          return "its dump lacks the stored secrets that the database has. Check pg_dump_suffix."
      print("Verified: the dump restores, and", "the key opens a stored secret." if opens else "has no secret to open.")
      return None
verify.sh: |
  #!/bin/bash
  # Restores $DUMP into a throwaway server, and leaves the next container a sample of it, or the errors.
  # It succeeds either way, so that a backup that fails is still copied to S3.
  set -u
  cd "$1" || exit
  [ -e verify.env ] || exit 0
  # shellcheck source=/dev/null
  . ./verify.env
  export PGHOST=$PWD PGPORT=5432 PGUSER=postgres PGDATABASE=postgres

  # initdb needs a name for the pod's user.
  if ! id -un >/dev/null 2>&1; then
    echo "postgres:x:$EUID:$(id -g)::$PWD:/bin/sh" >passwd
    export LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD=$PWD/passwd NSS_WRAPPER_GROUP=/etc/group
  fi

  start_server() {
    initdb --no-sync --auth=trust --username=postgres --encoding=UTF8 --no-locale >/dev/null || return
    cat >>"$PGDATA/postgresql.conf" <<END
  listen_addresses = ''
  unix_socket_directories = '$PWD'
  logging_collector = off
  # Little memory, but a lock for each of thousands of partitions.
  shared_buffers = 32MB
  max_connections = 10
  max_locks_per_transaction = 2048
  max_parallel_maintenance_workers = 0
  # The data is thrown away.
  fsync = off
  full_page_writes = off
  autovacuum = off
  wal_level = minimal
  max_wal_senders = 0
  END
    pg_ctl start --silent --wait --timeout=600 --log="$PGDATA/log" || ! tail "$PGDATA/log" >&2
  }

  restore() {
    psql --no-psqlrc --quiet --set=schema="$SCHEMA" <<'END'
  SET client_min_messages = warning;
  CREATE SCHEMA IF NOT EXISTS :"schema";
  ALTER DATABASE postgres SET search_path = :"schema";
  END
    # As for a real restore, an extension matters only if AWX's tables use it.
    pg_restore --list "$DUMP" | grep '^[0-9; ]* EXTENSION - ' >extensions
    pg_restore --dbname=postgres --use-list=extensions "$DUMP" 2>/dev/null
    pg_restore --dbname=postgres --exit-on-error --no-owner --no-acl --no-tablespaces --schema="$SCHEMA" "$DUMP"
  }

  sample() {
    psql --no-psqlrc --tuples-only --no-align --set=ON_ERROR_STOP=1 --command="$QUERY"
  }

  trap 'pg_ctl stop --silent --mode=immediate 2>/dev/null; rm -rf "$PGDATA"' EXIT
  trap 'exit 143' TERM

  # In the background, because the shell runs a trap only while it waits.
  echo "Restoring $DUMP into a throwaway server"
  { start_server && restore && sample >partial && mv partial restored; } 2>errors &
  wait $!
  cat errors >&2
version_change.py: |
  """Lets the jobs of the AWX version that is running finish, before another version takes over.

  They would not survive: the schema changes under them, and an old task pod stops its
  processes when it sees a newer one. Disabling the old pods would make every launch fail.
  So this holds the task manager's lock instead: AWX accepts jobs, and leaves them pending.
  If this pod dies, the lock goes with it and AWX carries on.
  """

  import contextlib
  import time
  from collections.abc import Callable, Iterator

  from django.db import OperationalError, connections

  from . import gate
  from .evidence import DRAINING, KEEPALIVES, TAKING_OVER, Code, Database, Obstacle
  from .running_jobs import TASK_MANAGER_LOCK, Work

  # If no new task pod is ready after this many seconds, the old ones had better run jobs again.
  LONGEST_TAKE_OVER = 15 * 60


  class Pause:
      """The lock, on a connection of its own. That connection's name tells the gates how far we are."""

      def __init__(self, db: Database) -> None:
          self.db = db
          self.connection = connections.create_connection("default")

      def hold(self, stage: str) -> None:
          """Call it again and again, so that it outlives a restart of the database."""
          try:
              with self.connection.cursor() as cursor:
                  cursor.execute(KEEPALIVES)
                  cursor.execute("SELECT set_config('application_name', %s, false)", [stage])
                  cursor.execute("SELECT pg_advisory_lock_shared(%s)", [TASK_MANAGER_LOCK])
          except OperationalError:
              self.connection.close()
              raise

      def wait(self, stage: str, limit: int, code: Code, obstacle: Callable[[list[str]], str | None]) -> None:
          deadline = time.monotonic() + limit

          def obstacle_in_time() -> Obstacle | None:
              self.hold(stage)
              waiting_for = obstacle(gate.nodes_of_another_version(self.db))
              if waiting_for and time.monotonic() > deadline:
                  print(f"After {limit} seconds, going on without waiting for {waiting_for}")
                  return None
              return Obstacle(waiting_for, code) if waiting_for else None

          gate.wait(obstacle_in_time)


  def still_there(nodes: list[str]) -> str | None:
      return f"the new task pods to take over from {', '.join(nodes)}" if nodes else None


  @contextlib.contextmanager
  def jobs_paused(db: Database) -> Iterator[None]:
      """Starts no job from before the body until the old task pods have gone."""
      db.connection.close()  # frees the migration lock, without which no pod of the old version could restart
      print("AWX's version is changing. Jobs that are launched from now on stay pending until the new one runs.")
      pause = Pause(db)
      with contextlib.closing(pause.connection):
          pause.wait(DRAINING, gate.drain_seconds(), Code.JOBS_RUNNING, Work(db).left)
          yield
          db.connection.close()
          pause.wait(TAKING_OVER, LONGEST_TAKE_OVER, Code.TAKING_OVER, still_there)
volume.py: |
  """Grows the managed database's claim. It talks to the API server alone, since a full volume stops PostgreSQL."""

  import os
  import re
  import sys
  import time
  from decimal import Decimal
  from typing import NamedTuple, NoReturn

  from . import evidence, kube_api
  from .evidence import Code, Obstacle, tell

  UNITS = {"": Decimal(1), "m": Decimal("0.001")}
  UNITS |= {letter: Decimal(1000) ** power for power, letter in enumerate("kMGTPE", 1)}
  UNITS |= {letter + "i": Decimal(1024) ** power for power, letter in enumerate("KMGTPE", 1)}
  QUANTITY = re.compile(rf"(\d+(?:\.\d+)?(?:[eE]\d+)?)({'|'.join(UNITS)})")


  def refuse(reason: str) -> NoReturn:
      tell(Code.REFUSED, f"Refused: {reason}")
      sys.exit(evidence.REFUSED)


  def amount(quantity: str) -> Decimal:
      """A size that Flux has filled in was not checked by the render."""
      match = QUANTITY.fullmatch(quantity) or refuse(f"{quantity!r} is no size. Correct postgres_volume_size.")
      return Decimal(match[1]) * UNITS[match[2]]


  class Claim(NamedTuple):
      version: str
      request: str
      capacity: str
      awaits_mount: bool  # the disk has grown, and its file system does so once a pod has it


  def read(name: str) -> Claim | None:
      """Returns nothing for a claim that the StatefulSet has yet to make, or that has no volume yet."""
      response = kube_api.request("GET", "persistentvolumeclaims/" + name, expect=404)
      if not response.ok or (claim := response.json())["status"].get("phase") != "Bound":
          return None
      status = claim["status"]
      return Claim(
          version=claim["metadata"]["resourceVersion"],
          request=claim["spec"]["resources"]["requests"]["storage"],
          capacity=status["capacity"]["storage"],
          awaits_mount=any(c["type"] == "FileSystemResizePending" for c in status.get("conditions", [])),
      )


  def ask(name: str, claim: Claim, size: str) -> bool:
      """Says whether the request stands. If another has changed the claim since it was read, it does not."""
      if amount(size) < min(amount(claim.request), amount(claim.capacity)):
          refuse(
              f"postgres_volume_size is {size}, but PVC {name} has {claim.capacity}, and a volume cannot shrink. "
              f"Set it to {claim.request}, or remove it. Nothing was changed."
          )
      if amount(size) <= amount(claim.capacity) or amount(size) == amount(claim.request):
          return True
      # This also lowers a request that the storage could not meet, where Kubernetes allows that.
      patch = {"metadata": {"resourceVersion": claim.version}, "spec": {"resources": {"requests": {"storage": size}}}}
      response = kube_api.request("PATCH", "persistentvolumeclaims/" + name, patch, expect=(403, 409, 422))
      if response.status_code in (403, 422):
          reason = response.json()["message"].rpartition(" is forbidden: ")[2]
          remedy = "Correct that, or take back the change to postgres_volume_size."
          if "support resize" in reason:
              remedy = "Set allowVolumeExpansion in its StorageClass, or restore a backup onto a larger volume."
          refuse(f"Kubernetes does not let PVC {name} go from {claim.request} to {size}: {reason}. {remedy}")
      return response.ok


  def main(mode: str) -> None:
      """The mode is grow, grow-idle while no pod has the volume, or await-volume in a Job that needs the room."""
      name, size = os.environ["VOLUME_CLAIM"], os.environ["VOLUME_SIZE"]
      has_to_ask, said = mode != "await-volume", None
      while True:
          claim = read(name)
          if claim and has_to_ask:
              # Only once, so that the Job of an earlier commit does not undo what a later one asks for.
              has_to_ask = not ask(name, claim, size)
          if claim and amount(claim.capacity) >= amount(size):
              return tell(Code.DONE_WAITING, f"PVC {name} has {claim.capacity}.")
          if mode == "grow-idle" and (not claim or claim.awaits_mount and not has_to_ask):
              return tell(Code.DONE_WAITING, f"PVC {name} gets its {size} when PostgreSQL starts.")
          obstacle = Obstacle(f"PVC {name} to " + (f"grow from {claim.capacity} to {size}" if claim else "get a volume"))
          if obstacle != said:
              obstacle.announce()
              said = obstacle
          time.sleep(2)
way_back.py: |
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
workloads.py: |
  """Finds an instance's pods, Jobs and the like."""

  from typing import Any

  from . import kube_api

  APIS = {
      "pods": "api/v1",
      "deployments": "apis/apps/v1",
      "replicasets": "apis/apps/v1",
      "jobs": "apis/batch/v1",
      "cronjobs": "apis/batch/v1",
      "ingresses": "apis/networking.k8s.io/v1",
  }


  def find(resource: str, instance: str, *components: str) -> list[Any]:
      """Lists those of the components, such as "web", or of all. The newest comes first."""
      path = f"{resource}?labelSelector=app.kubernetes.io/part-of%3D{instance}"
      names = [f"{instance}-{component}" for component in components]
      items = kube_api.request("GET", path, api=APIS[resource]).json()["items"]
      items.sort(key=lambda item: item["metadata"]["creationTimestamp"], reverse=True)
      return [item for item in items if not names or item["metadata"]["labels"].get("app.kubernetes.io/name") in names]


  def pods(instance: str, *components: str) -> list[Any]:
      """Leaves out those that have ended."""
      found = find("pods", instance, *components)
      return [pod for pod in found if pod["status"].get("phase") not in ("Succeeded", "Failed")]


  def name_of(item: Any) -> str:
      return item["metadata"]["name"]


  def outcome(job: Any) -> str | None:
      """Is Complete, Failed, or None for a Job that has not ended."""
      conditions = [c["type"] for c in job.get("status", {}).get("conditions", []) if c["status"] == "True"]
      return next((kind for kind in conditions if kind in ("Complete", "Failed")), None)
