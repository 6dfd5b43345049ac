apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: nightly-backup
  namespace: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: nightly-backup
  namespace: awx
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - list
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - list
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  verbs:
  - list
- apiGroups:
  - batch
  resources:
  - jobs/status
  verbs:
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: nightly-backup
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: nightly-backup
subjects:
- kind: ServiceAccount
  name: nightly-backup
  namespace: awx
---
apiVersion: v1
data:
  __main__.py: |
    """Runs a module of awx_krm: `python /opt/awx-krm MODULE [STAGE]`."""

    import importlib
    import sys

    module, *arguments = sys.argv[1:]
    del sys.argv[1:]  # AWX looks there for words such as "migrate"
    importlib.import_module("awx_krm." + module).main(*arguments)
  backup.py: |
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
                stored, sample_query = db.stored_secrets(), db.sample_query()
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
  bucket.py: |
    """Backups in an S3-compatible store."""

    import contextlib
    import shutil
    from pathlib import Path

    import boto3
    from boto3.s3.transfer import TransferConfig
    from botocore.config import Config
    from botocore.exceptions import ClientError

    from . import database, job, store
    from .config import S3

    # Few parts at a time, so that memory does not grow with the dump.
    TRANSFER = TransferConfig(max_concurrency=2)


    class Bucket:
        def __init__(self, config: S3, bundle: job.Values) -> None:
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

        def read(self, name: str, file: str) -> bytes | None:
            try:
                return self.client.get_object(Bucket=self.bucket, Key=self.key(name, file))["Body"].read()
            except self.client.exceptions.NoSuchKey:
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
                    if error.response["Error"]["Code"] != "404":
                        raise
            return folder

        def upload(self, folder: Path) -> None:
            """Sends the manifest last: without it, a folder is no backup."""
            try:
                for file in sorted(folder.iterdir(), key=lambda file: file.name == store.MANIFEST):
                    self.client.upload_file(str(file), self.bucket, self.key(folder.name, file.name), Config=TRANSFER)
            except Exception:
                with contextlib.suppress(Exception):  # the first error is the one to report
                    self.remove(folder.name)
                raise

        def remove(self, name: str) -> None:
            # The manifest last, so that the next run finds what this one left.
            for file in (store.DUMP, store.SECRETS, store.RESOURCE, store.MANIFEST):
                self.client.delete_object(Bucket=self.bucket, Key=self.key(name, file))
  config.py: |
    """The shape of job.json, which generators/backup writes for each Job that copies data."""

    from typing import NotRequired, TypedDict


    class DatabaseDescription(TypedDict):
        managed: bool
        keys: dict[str, str]  # the Secret's key for each field, where it has another name
        address: dict[str, str | int]  # values to use in place of the Secret's
        ca_file: str


    class SecretUse(TypedDict):
        key: str  # in a backup's secrets.yml
        name: str


    class Instance(TypedDict):
        name: str
        steps: list[str]
        database: DatabaseDescription
        secrets: list[SecretUse]


    class S3(TypedDict):
        bucket: str
        prefix: str
        endpoint: str
        region: str
        credentials_secret: str


    class BackupConfig(TypedDict):
        name: str
        deployment: str
        instance: NotRequired[Instance]  # absent if the input lacks the AWX
        scheduled: bool
        keep: int
        verify: bool
        s3: S3 | None
        skip_data: bool
        compress: bool
        pg_dump_suffix: str
        partition_hours: int


    class LoadConfig(TypedDict):
        instance: Instance
        step: str


    class UpgradeConfig(LoadConfig):
        old_host: str


    class CopyConfig(LoadConfig):
        pg_dump_suffix: str


    class RestoreConfig(LoadConfig):
        backup_name: str
        backup_dir: str
        s3: S3 | None
        skip_data: bool
        force: bool
        managed_version: int | None  # None also if skip_checks has database_version
        generated: dict[str, str]  # the role of each Secret that awx-krm may generate
        provided: list[str]  # the Secrets that the input holds
        labels: dict[str, str]
  database.py: |
    """Connections to a database, made as AWX makes them."""

    import contextlib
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
            stored = secret.get(description["keys"].get(field, field), b"").decode().strip()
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
            authorities = trusted(bundle)
            if description["ca_file"] and Path(description["ca_file"]).resolve() != SYSTEM_AUTHORITIES.resolve():
                authorities = Path(description["ca_file"]).read_bytes()
            elif not description["ca_file"]:
                authorities = client.get("ca.crt") or authorities
            found["sslrootcert"] = job.private_file(f"authorities-{hash(authorities)}.crt", authorities)
        return found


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
      rm -f "$DUMP"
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
    to one of $server or later, or postgres_major_version: $server in the AWX." 3
    fi

    # In the background, because the shell runs a trap only while it waits.
    echo "Dumping $PGDATABASE from $PGHOST"
    pg_dump --no-password --format=custom --exclude-schema='awx_krm*' --file="$DUMP" "$@" &
    wait $!
    pg_restore --file=/dev/null "$DUMP" &
    wait $!

    trap - EXIT
    echo "The dump is whole: $(wc -c <"$DUMP") bytes."
  evidence.py: |
    """What the gate and the Jobs go by: the mounted files, the state ConfigMap and the database."""

    import json
    import re
    from dataclasses import dataclass
    from pathlib import Path
    from typing import Any, NamedTuple

    RENDERED, MOUNTS = Path("/opt/awx-krm"), Path("/etc/awx-krm")
    # The gate, the migration and every load take this advisory lock.
    MIGRATION_LOCK = "hashtext('awx-migrate')"
    CIPHERTEXT = re.compile(r"\$encrypted\$(?:UTF8\$)?AESCBC\$[\w+/=]+")
    ENCRYPTED_COLUMNS = {
        "main_credential": "inputs",
        "conf_setting": "value",
        "main_notificationtemplate": "notification_configuration",
        "main_oauth2application": "client_secret",
    }


    def read_config(name: str) -> Any:
        return json.loads((RENDERED / name).read_bytes())


    def mounted(path: str) -> str:
        file = MOUNTS / path
        return file.read_text().strip() if file.exists() else ""


    @dataclass(frozen=True)
    class State:
        """What the migration Job recorded when it last ran. Before the first one, all is empty."""

        database_id: str
        postgres_major_version: int | None
        completed_steps: set[str]
        hop_nodes: set[str] | None  # None if they were not recorded


    def read_state() -> State:
        return State(
            database_id=mounted("state/database_id"),
            postgres_major_version=int(mounted("state/postgres_major_version") or 0) or None,
            completed_steps=set(mounted("state/completed_steps").splitlines()),
            hop_nodes=set(mounted("state/hop_nodes").splitlines()) if (MOUNTS / "state/hop_nodes").exists() else None,
        )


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

        def completed_steps(self) -> set[str]:
            """The restores and moves that the database has had."""
            if not self.has_column("awx_krm.completed_steps", "name"):
                return set()
            return set(self.column("SELECT name FROM awx_krm.completed_steps"))

        def is_half_loaded(self) -> bool:
            """A restore or move keeps these schemas while it works, and leaves them if it is cut off."""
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
  job.json: |
    {
      "compress": true,
      "deployment": "awx",
      "keep": 7,
      "name": "nightly",
      "partition_hours": 3,
      "pg_dump_suffix": "",
      "s3": {
        "bucket": "backups",
        "prefix": "awx",
        "endpoint": "https://s3.example.com",
        "region": "us-east-1",
        "credentials_secret": "s3-login"
      },
      "scheduled": true,
      "skip_data": false,
      "verify": false
    }
  job.py: |
    """What the Python containers of every Job that copies data have in common."""

    import json
    import os
    import re
    import shlex
    import sys
    import time
    from collections.abc import Callable
    from pathlib import Path
    from typing import Any

    import psycopg

    from . import evidence, refusal

    WORK, SCRATCH = Path("/var/run/awx-krm"), Path("/scratch")

    Values = dict[str, bytes]
    # What a container leaves for the later ones.
    Plan = dict[str, Any]


    class Refusal(Exception):
        """Fails the Job, since another try would end the same way."""


    def wait(obstacle: Callable[[], str | None], limit: float = float("inf")) -> None:
        """Asks again until there is no obstacle, for at most so many seconds."""
        started, said = time.monotonic(), ""
        while True:
            try:
                waiting_for = obstacle()
            except psycopg.OperationalError as error:
                waiting_for = "the database: " + " ".join(str(error).split())
            if not waiting_for:
                return
            if time.monotonic() - started > limit:
                sys.exit(f"Gave up waiting for {waiting_for}")
            if waiting_for != said:
                print("Waiting for", waiting_for)
                said = waiting_for
            time.sleep(2)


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


    def run(stage: str, retried: bool, prepare: Callable[[], Plan | None], **later: Callable[[Plan], None]) -> None:
        """Runs this container's stage. The later stages run only if prepare has returned a plan, and may add to it."""
        os.umask(0o007)
        plan_file = WORK / "plan.json"
        plan = json.loads(plan_file.read_bytes()) if plan_file.exists() else None
        try:
            if stage == "prepare":
                if retried:
                    refusal.report_earlier()
                plan = prepare()
            elif plan is not None:
                later[stage](plan)
            else:
                print("Nothing was left to do. The log of the container prepare says why.")
        except Refusal as reason:
            if not retried:
                refusal.report(f"Refused: {reason}")
            print("Refused:", reason, file=sys.stderr)
            sys.exit(refusal.REFUSED)
        private_file(plan_file.name, json.dumps(plan).encode())
  kube_api.py: |
    """Requests to the API server, within the pod's own namespace."""

    import os
    from pathlib import Path
    from typing import Any

    import requests

    ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


    def namespace() -> str:
        return (ACCOUNT / "namespace").read_text()


    def request(
        method: str, path: str, body: dict[str, Any] | None = None, expect: int | None = None, api: str = "api/v1"
    ) -> requests.Response:
        """Raises on any failure but the status to expect."""
        host, port = os.environ["KUBERNETES_SERVICE_HOST"], os.environ["KUBERNETES_SERVICE_PORT"]
        server = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        session = requests.Session()
        session.trust_env = False  # a proxy for the outside world cannot reach the API server
        response = session.request(
            method,
            f"https://{server}/{api}/namespaces/{namespace()}/{path}",
            json=body,
            headers={
                "Authorization": "Bearer " + (ACCOUNT / "token").read_text(),
                "Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json",
            },
            verify=str(ACCOUNT / "ca.crt"),
            timeout=60,
        )
        if response.status_code != expect:
            response.raise_for_status()
        return response


    def create(resource: str, body: dict[str, Any]) -> bool:
        """Says whether the object was made. One that exists is left as it is."""
        return request("POST", resource, body, expect=409).status_code != 409
  partitions.py: |
    """Creates the coming hours' partitions of AWX's event tables, under the names that AWX looks for."""

    import contextlib
    from datetime import UTC, datetime, timedelta

    from psycopg import errors, sql

    from .evidence import Database

    EVENT_TABLES = """
        SELECT relname FROM pg_class
        WHERE relkind = 'p' AND relnamespace = current_schema()::regnamespace AND relname ~ '^main_.*event$'
    """
    CREATE = """
        CREATE TABLE {partition} (LIKE {table} INCLUDING DEFAULTS INCLUDING CONSTRAINTS);
        ALTER TABLE {table} ATTACH PARTITION {partition} FOR VALUES FROM ({start}) TO ({end})
    """
    HOUR = timedelta(hours=1)


    def create(db: Database, hours: int) -> None:
        """Gives way to a lock: the backup matters more, and AWX makes the partitions that it lacks."""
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
  refusal.py: |
    """Puts a refusal into its Job's status, which is all that Argo CD shows of a failed Job.

    Kubernetes deletes the running pods of a Job that is marked as failed. So the pod that
    refuses only exits, which keeps its log, and the Job's next pod reports what it said.
    """

    import os
    import re
    import sys
    from datetime import UTC, datetime
    from typing import NoReturn

    from . import kube_api

    REFUSED = 3
    # The Job's failure policy ends it on this code, should the report not get through.
    REPORTED = 4


    def report_earlier() -> None:
        """Fails the Job if one of its pods has refused."""
        try:
            pods = kube_api.request("GET", "pods?labelSelector=controller-uid%3D" + os.environ["JOB_UID"]).json()
        except OSError as error:
            print("Going on without a look at this Job's earlier pods:", error, flush=True)
            return
        for pod in pods["items"]:
            for container in pod["status"].get("initContainerStatuses", []) + pod["status"].get("containerStatuses", []):
                ended = container["state"].get("terminated", {})
                if ended.get("exitCode") == REFUSED:
                    # The message is the end of the container's log.
                    report(re.split(r"(?m)^(?=Refus)", ended.get("message", ""))[-1].strip())


    def report(message: str) -> NoReturn:
        print(message, file=sys.stderr, flush=True)
        condition = {
            "type": "FailureTarget",  # the Job controller copies it into the condition Failed
            "status": "True",
            "reason": "Refused",
            "message": message,
            "lastTransitionTime": f"{datetime.now(UTC):%FT%TZ}",
        }
        path = f"jobs/{os.environ['JOB_NAME']}/status"
        try:
            kube_api.request("PATCH", path, {"status": {"conditions": [condition]}}, api="apis/batch/v1")
        except OSError as error:
            print("This could not be written into the Job's status:", error, file=sys.stderr)
        sys.exit(REPORTED)
  retention.py: |
    """Which of a schedule's backups `keep` removes."""

    import yaml

    from . import secret_key, store
    from .evidence import StoredSecret
    from .store import Manifest


    def remove_old(place: store.Store, newest: str, manifest: Manifest, keep: int, stored: list[StoredSecret]) -> None:
        """Stored is a sample of the secrets in the newest backup's database."""
        # Not those of any other database, lest an AWX that started empty push out the ones that matter.
        backups = store.manifests(place, **{field: manifest[field] for field in (*store.ALWAYS_WRITTEN, "scheduled")})
        # The newest comes first whatever its name, since a clock may have been wrong.
        newest_first = {newest: manifest} | dict(reversed(backups.items()))
        surplus = beyond(keep, newest_first, verifying="verified" in manifest)
        if not surplus:
            return
        needed = last_with_each_working_key(place, list(newest_first), stored) | last_that_opens_its_data(newest_first)
        for name in surplus:
            if name in needed:
                print(f"Kept {name} in {place}: no newer backup has a secret key that opens all of its data.")
            else:
                place.remove(name)
                print(f"Removed {name} from {place}")


    def beyond(keep: int, newest_first: dict[str, Manifest], verifying: bool) -> list[str]:
        """Lists the backups that are older than the last one that counts."""
        names = list(newest_first)
        counted = [name for name in names if newest_first[name].get("verified", not verifying)]
        return names[names.index(counted[keep - 1]) + 1 :] if len(counted) >= keep else []


    def last_that_opens_its_data(newest_first: dict[str, Manifest]) -> set[str]:
        for name, manifest in newest_first.items():
            if manifest.get("key_opens_data") and not store.fault(manifest):
                return {name}
        # The first release did not try the key, so after a wrong one, any of its backups may be the last good one.
        if next(iter(newest_first.values()))["key_opens_data"] is False:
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
  save_secrets.py: |
    """Reads the Secrets that an instance uses, in the form of a backup's secrets.yml."""

    import base64
    from typing import Any

    import requests

    from . import database, job, kube_api, secret_key
    from .config import Instance

    DATABASE = "postgresConfigurationSecret"
    ESSENTIAL = (secret_key.ENTRY, DATABASE)

    Saved = dict[str, dict[str, Any]]


    def workloads(instance: str) -> list[Any]:
        """Lists the instance's objects that name Secrets, the most current first."""
        found = []
        for api, kind, suffixes in (
            ("apis/apps/v1", "deployments", ("-web", "-task")),
            ("apis/batch/v1", "jobs", ("-migration",)),
            ("apis/networking.k8s.io/v1", "ingresses", ("-ingress",)),
        ):
            path = f"{kind}?labelSelector=app.kubernetes.io/part-of%3D{instance}"
            names = tuple(instance + suffix for suffix in suffixes)
            items = kube_api.request("GET", path, api=api).json()["items"]
            items.sort(key=lambda item: item["metadata"]["creationTimestamp"], reverse=True)
            found += [item for item in items if item["metadata"]["name"].startswith(names)]
        return found


    def read(instance: Instance) -> tuple[Saved, dict[str, str]]:
        """Returns the Secrets that exist, and the names of those that do not, each by its key."""
        users, saved, missing = workloads(instance["name"]), {}, {}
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
        return saved, missing


    def values(saved: Saved, key: str) -> job.Values:
        return {name: base64.b64decode(value) for name, value in saved.get(key, {}).get("data", {}).items()}


    def connection(instance: Instance, saved: Saved) -> database.Parameters:
        keys = (DATABASE, "postgres_client_cert_secret", "bundle_cacert_secret")
        secret, client, bundle = (values(saved, key) for key in keys)
        found = database.parameters(instance["database"], secret, client, bundle)
        return {**found, "application_name": "awx-krm-backup"}


    def add_operator_keys(instance: Instance, saved: Saved) -> None:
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
  secret_key.py: |
    """Whether a secret key is the one that AWX's stored secrets were encrypted under. Nothing is decrypted."""

    import base64
    import hashlib
    import hmac
    from typing import Any

    from .evidence import StoredSecret

    # The key's Secret in a backup's secrets.yml.
    ENTRY = "secretKeySecret"


    def in_secret(secret: dict[str, Any]) -> bytes:
        """AWX ignores white space around its key."""
        return base64.b64decode(secret.get("data", {}).get("secret_key", "")).strip()


    def opens(key: bytes, stored: list[StoredSecret]) -> bool | None:
        """Says whether the key opens any of them, or None if there is none to try."""
        verdicts = {has_signed(key, secret) for secret in stored} - {None}
        return True in verdicts if verdicts else None


    def has_signed(key: bytes, secret: StoredSecret) -> bool | None:
        """A stored secret is a Fernet token, which ends in an HMAC. A damaged one says nothing about the key."""
        try:
            token = base64.urlsafe_b64decode(base64.b64decode(secret.value.rpartition("$")[2]))
        except ValueError:
            return None
        row = "" if secret.pk is None else str(secret.pk)
        signing_key = hashlib.sha512(key + (row + secret.field).encode()).digest()[:32]
        return hmac.digest(signing_key, token[:-32], "sha256") == token[-32:]
  store.py: |
    """Where backups are kept, and how one is told from another. docs/backup.md has the format."""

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
  verification.py: |
    """The two ends of verify.sh, which restores a dump into a throwaway server."""

    from pathlib import Path

    from . import evidence, job, secret_key


    def ask_for(dump: Path, sample_query: str) -> None:
        job.write_env("verify", {"DUMP": str(dump), "PGDATA": str(job.SCRATCH / "verify"), "QUERY": sample_query}, [])


    def failure(key: bytes, had_secrets: bool) -> str | None:
        """Says why the backup cannot be trusted, or nothing if it can."""
        if not (job.WORK / "restored").exists():
            return "its dump could not be restored: " + " ".join((job.WORK / "errors").read_text(errors="replace").split())
        migrations, sample = (job.WORK / "restored").read_text().split("\n", 1)
        if not int(migrations):
            return "its dump has none of AWX's rows. Check pg_dump_suffix."
        opens = secret_key.opens(key, evidence.stored_secrets(sample))
        if opens is False:
            return "its secret key opens none of its stored secrets. Put the original key back in its Secret."
        if opens is None and had_secrets:
            return "its dump lacks the stored secrets that the database has. Check pg_dump_suffix."
        print("Verified: the dump restores, and", "the key opens a stored secret." if opens else "has no secret to open.")
        return None
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: nightly-backup
  namespace: awx
---
apiVersion: v1
data:
  AWS_ACCESS_KEY_ID: ZXhhbXBsZQ==
  AWS_SECRET_ACCESS_KEY: ZXhhbXBsZS1vbmx5
kind: Secret
metadata:
  name: s3-login-48ftb2t5gm
  namespace: awx
type: Opaque
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-backup-claim
  namespace: awx
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 5Gi
---
apiVersion: batch/v1
kind: CronJob
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: nightly-backup
  namespace: awx
spec:
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata:
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: awx-backup
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/version: 24.6.1
    spec:
      activeDeadlineSeconds: 82800
      backoffLimit: 0
      template:
        metadata:
          labels:
            app.kubernetes.io/component: awx
            app.kubernetes.io/managed-by: awx-operator
            app.kubernetes.io/name: awx-backup
            app.kubernetes.io/part-of: awx
            app.kubernetes.io/version: 24.6.1
        spec:
          containers:
          - args:
            - awx-python
            - -Bu
            - /opt/awx-krm
            - backup
            - finish
            env:
            - name: TMPDIR
              value: /var/run/awx-krm
            - name: JOB_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['job-name']
            - name: JOB_UID
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['controller-uid']
            image: quay.io/ansible/awx:24.6.1
            imagePullPolicy: IfNotPresent
            name: finish
            resources:
              limits:
                cpu: "1"
                memory: 4Gi
              requests:
                cpu: 25m
                memory: 32Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
            terminationMessagePolicy: FallbackToLogsOnError
            volumeMounts:
            - mountPath: /opt/awx-krm
              name: awx-krm-scripts
              readOnly: true
            - mountPath: /var/run/awx-krm
              name: awx-krm-work
            - mountPath: /backups
              name: backups
            - mountPath: /etc/awx-krm/s3
              name: awx-krm-s3
              readOnly: true
            - mountPath: /etc/awx-krm/instance
              name: awx-krm-instance
              readOnly: true
          initContainers:
          - args:
            - awx-python
            - -Bu
            - /opt/awx-krm
            - backup
            - prepare
            env:
            - name: TMPDIR
              value: /var/run/awx-krm
            - name: JOB_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['job-name']
            - name: JOB_UID
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['controller-uid']
            image: quay.io/ansible/awx:24.6.1
            imagePullPolicy: IfNotPresent
            name: prepare
            resources:
              limits:
                cpu: "1"
                memory: 4Gi
              requests:
                cpu: 25m
                memory: 32Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
            terminationMessagePolicy: FallbackToLogsOnError
            volumeMounts:
            - mountPath: /opt/awx-krm
              name: awx-krm-scripts
              readOnly: true
            - mountPath: /var/run/awx-krm
              name: awx-krm-work
            - mountPath: /backups
              name: backups
            - mountPath: /etc/awx-krm/s3
              name: awx-krm-s3
              readOnly: true
            - mountPath: /etc/awx-krm/instance
              name: awx-krm-instance
              readOnly: true
          - command:
            - bash
            - /opt/awx-krm/dump.sh
            - /var/run/awx-krm
            env:
            - name: TMPDIR
              value: /var/run/awx-krm
            image: quay.io/sclorg/postgresql-15-c9s:latest
            imagePullPolicy: IfNotPresent
            name: dump
            resources:
              limits:
                cpu: "1"
                memory: 4Gi
              requests:
                cpu: 25m
                memory: 32Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
            terminationMessagePolicy: FallbackToLogsOnError
            volumeMounts:
            - mountPath: /opt/awx-krm
              name: awx-krm-scripts
              readOnly: true
            - mountPath: /var/run/awx-krm
              name: awx-krm-work
            - mountPath: /backups
              name: backups
          restartPolicy: Never
          securityContext:
            fsGroup: 26
            fsGroupChangePolicy: OnRootMismatch
            runAsNonRoot: true
            runAsUser: 26
            seccompProfile:
              type: RuntimeDefault
          serviceAccountName: nightly-backup
          volumes:
          - configMap:
              items:
              - key: __main__.py
                path: __main__.py
              - key: backup.py
                path: awx_krm/backup.py
              - key: bucket.py
                path: awx_krm/bucket.py
              - key: config.py
                path: awx_krm/config.py
              - key: database.py
                path: awx_krm/database.py
              - key: dump.sh
                path: dump.sh
              - key: evidence.py
                path: awx_krm/evidence.py
              - key: job.json
                path: job.json
              - key: job.py
                path: awx_krm/job.py
              - key: kube_api.py
                path: awx_krm/kube_api.py
              - key: partitions.py
                path: awx_krm/partitions.py
              - key: refusal.py
                path: awx_krm/refusal.py
              - key: retention.py
                path: awx_krm/retention.py
              - key: save_secrets.py
                path: awx_krm/save_secrets.py
              - key: secret_key.py
                path: awx_krm/secret_key.py
              - key: store.py
                path: awx_krm/store.py
              - key: verification.py
                path: awx_krm/verification.py
              name: nightly-backup
            name: awx-krm-scripts
          - emptyDir:
              medium: Memory
            name: awx-krm-work
          - name: backups
            persistentVolumeClaim:
              claimName: awx-backup-claim
          - name: awx-krm-s3
            secret:
              optional: true
              secretName: s3-login-48ftb2t5gm
          - configMap:
              items:
              - key: instance.json
                path: instance.json
              name: awx-scripts
              optional: true
            name: awx-krm-instance
  schedule: 15 2 * * *
  timeZone: Europe/Paris
