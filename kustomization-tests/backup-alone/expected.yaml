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
  backup.py: |
    """Writes a backup under a temporary name, gives it its real one when it is whole, and removes old ones."""

    import json
    import shutil
    import socket
    import sys
    import time
    from datetime import UTC, datetime
    from typing import TYPE_CHECKING, Any

    import database
    import job
    import kube_api
    import partitions
    import save_secrets
    import store
    import yaml
    from job import CONFIG

    if TYPE_CHECKING:
        from bucket import Bucket

    VOLUME = store.Volume()
    # No resource's name has an underscore, so no backup clears away another's.
    UNFINISHED = f".unfinished_{CONFIG['name']}_"
    FOLDER = VOLUME.root / (UNFINISHED + socket.gethostname())
    # A schedule cannot go on, and a restore may not get the claim, while this pod waits.
    PATIENCE = 30 * 60
    SPEC_FIELDS = {
        "secretKeySecret": "secret_key_secret",
        "adminPasswordSecret": "admin_password_secret",
        "broadcastWebsocketSecret": "broadcast_websocket_secret",
        "postgresConfigurationSecret": "postgres_configuration_secret",
    }


    def described_instance() -> dict[str, Any] | None:
        return CONFIG.get("instance") or json.loads(job.mounted("instance").get("instance.json", b"null"))


    def origin() -> dict[str, Any]:
        """What a manifest says of who wrote it."""
        namespace = (kube_api.ACCOUNT / "namespace").read_text()
        return {
            "backup": CONFIG["name"],
            "deployment": CONFIG["deployment"],
            "namespace": namespace,
            "scheduled": CONFIG["scheduled"],
        }


    def written_to(place: store.Store, **more: object) -> list[str]:
        wanted = {**origin(), **more}
        return [name for name, manifest in store.manifests(place).items() if wanted.items() <= manifest.items()]


    def open_bucket(saved: save_secrets.Saved) -> "Bucket":
        from bucket import Bucket  # only there with s3

        return Bucket(save_secrets.values(saved, "bundle_cacert_secret"))


    def not_ready() -> str | None:
        instance = described_instance()
        if not instance:
            return f"ConfigMap {CONFIG['deployment']}-scripts: no AWX of that name that awx-krm rendered is here"
        saved, missing = save_secrets.read(instance)
        if absent := [missing[key] for key in save_secrets.ESSENTIAL if key in missing]:
            return "Secret " + " and ".join(absent)
        with database.Database(save_secrets.connection(instance, saved)) as db:
            if pending := [step for step in instance["steps"] if step not in db.completed_steps()]:
                return f"{pending[0]} to finish"
            if db.value("SELECT coalesce(to_regnamespace('awx_krm_aside'), to_regnamespace('awx_krm_moving'))"):
                return "an interrupted restore to be run again or undone"
            if not db.value(f"SELECT pg_try_advisory_lock_shared({database.MIGRATION_LOCK})") or not db.identity():
                return "AWX's migration to finish"
        return None


    def read_instance() -> tuple[dict[str, Any], save_secrets.Saved]:
        job.wait(not_ready, PATIENCE)
        instance = described_instance() or {}
        saved, missing = save_secrets.read(instance)
        for name in missing.values():
            print(f"Secret {name} was not found, so it is not in the backup.")
        return instance, saved


    def prepare() -> dict[str, Any] | None:
        earlier = [] if CONFIG["scheduled"] else written_to(VOLUME)
        if earlier and not CONFIG["s3"]:
            print(f"This backup was made before, as {earlier[-1]}. For another, give the AWXBackup a new name.")
            return None
        instance, saved = read_instance()
        if CONFIG["s3"] and not CONFIG["scheduled"]:
            bucket = open_bucket(saved)
            if copies := written_to(bucket):
                print(f"This backup was made before, as {bucket}{copies[-1]}. For another, give the AWXBackup a new name.")
                return None
            if earlier:
                bucket.upload(VOLUME.root / earlier[-1])
                print(f"This backup was made before, as {earlier[-1]}, and is now in {bucket} too.")
                return None
        if CONFIG["skip_data"] and instance["database"]["managed"]:
            job.refuse("postgres_skip_data is for an external database, and this one is managed. Remove the field.")

        for leftover in [*VOLUME.root.glob(UNFINISHED + "*"), *VOLUME.root.glob(".removed_*")]:
            shutil.rmtree(leftover, ignore_errors=True)
        source = save_secrets.connection(instance, saved)
        with database.Database(source) as db:
            identity = db.identity()
            if not CONFIG["skip_data"]:
                partitions.create(db, CONFIG["partition_hours"])
                flags = ["--clean", "--create", *([] if CONFIG["compress"] else ["--compress=0"])]
                database.order_dump(source, FOLDER / "unfinished.db", *flags)
        FOLDER.mkdir()
        save_secrets.add_operator_keys(instance, saved)
        return {"secrets": saved, "database_id": identity}


    def resource(saved: save_secrets.Saved) -> dict[str, Any]:
        written = job.SCRIPTS / "spec.yaml"
        spec = (yaml.safe_load(written.read_bytes()) if written.exists() else None) or {}
        for key, secret in saved.items():
            if key in SPEC_FIELDS or (key.endswith("_secret") and "-" not in key):
                spec[SPEC_FIELDS.get(key, key)] = secret["name"]
        return {"previous_deployment_name": CONFIG["deployment"], "spec": spec}


    def complete(plan: dict[str, Any]) -> None:
        (FOLDER / store.SECRETS).write_text(yaml.safe_dump({"secrets": plan["secrets"]}))
        (FOLDER / store.RESOURCE).write_text(yaml.safe_dump(resource(plan["secrets"])))
        if not CONFIG["skip_data"]:
            (FOLDER / "unfinished.db").rename(FOLDER / store.DUMP)
        checksums = {file.name: store.checksum(file) for file in sorted(FOLDER.iterdir())}
        manifest = {"format": 1, **origin(), "database_id": plan["database_id"], "sha256": checksums}
        (FOLDER / store.MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")
        for path in (*FOLDER.iterdir(), FOLDER):
            store.flush(path)


    def publish() -> str:
        while (name := f"{store.PREFIX}{datetime.now(UTC):%Y-%m-%d-%H%M%S}") in VOLUME.names():
            time.sleep(1)
        FOLDER.rename(VOLUME.root / name)
        store.flush(VOLUME.root)
        print(f"Wrote {VOLUME.root / name}")
        return name


    def remove_old(place: store.Store, newest: str, identity: str) -> None:
        """Spares the backups of any other database, lest an AWX that started empty push out the ones that matter."""
        if not CONFIG["keep"]:
            return
        older = [name for name in written_to(place, database_id=identity) if name != newest]
        for name in older[::-1][CONFIG["keep"] - 1 :]:
            place.remove(name)
            print(f"Removed {name} from {place}")


    def finish(plan: dict[str, Any]) -> None:
        try:
            complete(plan)
            name = publish()
        finally:
            shutil.rmtree(FOLDER, ignore_errors=True)
        remove_old(VOLUME, name, plan["database_id"])
        if CONFIG["s3"]:
            bucket = open_bucket(plan["secrets"])
            if name in bucket.names():
                sys.exit(f"{bucket} has another backup named {name}. Give each AWXBackup its own s3.prefix.")
            bucket.upload(VOLUME.root / name)
            print(f"Copied it to {bucket}{name}")
            remove_old(bucket, name, plan["database_id"])


    if __name__ == "__main__":
        job.run(prepare, finish)
  bucket.py: |
    """Backups in an S3-compatible store."""

    import contextlib
    import shutil
    from pathlib import Path

    import boto3
    import database
    import job
    import store
    from boto3.s3.transfer import TransferConfig
    from botocore.config import Config
    from botocore.exceptions import ClientError

    # Few parts at a time, so that memory does not grow with the dump.
    TRANSFER = TransferConfig(max_concurrency=2)


    class Bucket:
        def __init__(self, bundle: job.Values) -> None:
            config, secret = job.CONFIG["s3"], job.mounted("s3")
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
  database.py: |
    """Connections to a database, made as AWX makes them, and what the Jobs ask of one."""

    import shlex
    from pathlib import Path
    from typing import Any

    import job
    import psycopg

    SYSTEM_AUTHORITIES = Path("/etc/pki/tls/certs/ca-bundle.crt")
    # The gate and the migration Job take this lock too.
    MIGRATION_LOCK = "hashtext('awx-migrate')"
    VARIABLES = {"dbname": "PGDATABASE", "application_name": "PGAPPNAME", "target_session_attrs": "PGTARGETSESSIONATTRS"}

    Parameters = dict[str, str]


    def parameters(description: dict[str, Any], secret: job.Values, client: job.Values, bundle: job.Values) -> Parameters:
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
            job.refuse(f"the database's Secret is missing, or has no {' and no '.join(missing)}.")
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


    def variables(database: Parameters) -> dict[str, str]:
        return {VARIABLES.get(name, "PG" + name.upper()): value for name, value in database.items()}


    def order_dump(database: Parameters, file: Path, *flags: str) -> None:
        try:
            suffix = shlex.split(job.CONFIG.get("pg_dump_suffix", ""))
        except ValueError as error:
            job.refuse(f"pg_dump_suffix is not a list of arguments: {error}.")
        job.order("dump", {**variables(database), "DUMP": str(file)}, [*flags, *suffix])


    class Database:
        """A connection. The locks that it takes last until it is closed."""

        def __init__(self, database: Parameters) -> None:
            self.connection = psycopg.connect(**database, autocommit=True, prepare_threshold=None)

        def __enter__(self) -> "Database":
            return self

        def __exit__(self, *_: object) -> None:
            self.connection.close()

        def run(self, statement: Any, *arguments: object) -> None:
            self.connection.execute(statement, arguments or None)

        def column(self, query: str, *arguments: object) -> list[Any]:
            return [row[0] for row in self.connection.execute(query, arguments or None)]

        def value(self, query: str, *arguments: object) -> Any:
            return self.column(query, *arguments)[0]

        def has_table(self, name: str) -> bool:
            return self.value("SELECT to_regclass(%s) IS NOT NULL", name)

        def completed_steps(self) -> list[str]:
            if not self.has_table("awx_krm.completed_steps"):
                return []
            return self.column("SELECT name FROM awx_krm.completed_steps")

        def identity(self) -> str:
            """Returns the moment of the first migration, which every copy keeps, or nothing if there is no AWX."""
            if not self.has_table("django_migrations"):
                return ""
            first = self.value("SELECT min(applied) AT TIME ZONE 'UTC' FROM django_migrations")
            return first.isoformat() if first else ""
  dump.sh: |
    #!/bin/bash
    # Dumps a database to $DUMP, and reads the dump back. A failure leaves nothing.
    set -eu
    orders=/var/run/awx-krm/dump.orders
    [ -e $orders ] || exit 0
    # shellcheck source=/dev/null
    . $orders
    umask 007

    give_up() {
      trap - EXIT
      rm -f "$DUMP"
      rmdir "$(dirname "$DUMP")" 2>/dev/null || true
      echo "The dump failed, and was removed." >&2
      exit 1
    }
    trap give_up EXIT TERM

    # In the background, because the shell runs a trap only while it waits.
    echo "Dumping $PGDATABASE from $PGHOST"
    pg_dump --no-password --format=custom --exclude-schema='awx_krm*' --file="$DUMP" "$@" &
    wait $!
    pg_restore --file=/dev/null "$DUMP" &
    wait $!

    trap - EXIT
    echo "The dump is whole: $(wc -c <"$DUMP") bytes."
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
      "skip_data": false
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
    from typing import Any, NoReturn

    import psycopg
    import refusal

    SCRIPTS, INPUTS = Path(__file__).parent, Path("/etc/awx-krm")
    WORK, SCRATCH = Path("/var/run/awx-krm"), Path("/scratch")
    CONFIG = json.loads((SCRIPTS / "job.json").read_bytes())
    # A restore or a move gets another pod after a failure. A backup does not.
    RETRIED = "step" in CONFIG

    Values = dict[str, bytes]


    def refuse(reason: str) -> NoReturn:
        """Fails the Job, since another try would end the same way."""
        if not RETRIED:
            refusal.report(f"Refused: {reason}")
        print("Refused:", reason, file=sys.stderr)
        sys.exit(refusal.REFUSED)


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
        return {file.name: file.read_bytes() for file in (INPUTS / folder).glob("*") if file.is_file()}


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


    def order(script: str, variables: dict[str, str], arguments: list[str]) -> None:
        """Leaves a shell container its variables and arguments. One that finds none does nothing."""
        lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
        private_file(script + ".orders", "\n".join([*lines, "set -- " + shlex.join(arguments)]).encode())


    def run(prepare: Callable[[], dict[str, Any] | None], finish: Callable[[dict[str, Any]], None]) -> None:
        """Runs this container's stage. Finish gets the plan that prepare returned, if there was one."""
        os.umask(0o007)
        plan_file = WORK / "plan.json"
        if sys.argv[1] == "prepare":
            if RETRIED:
                refusal.report_earlier()
            if (plan := prepare()) is not None:
                private_file(plan_file.name, json.dumps(plan).encode())
        elif plan_file.exists():
            finish(json.loads(plan_file.read_bytes()))
        else:
            print("Nothing was left to do. The log of the container prepare says why.")
  kube_api.py: |
    """Requests to the API server, within the pod's own namespace."""

    import os
    from pathlib import Path
    from typing import Any

    import requests

    ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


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
            f"https://{server}/{api}/namespaces/{(ACCOUNT / 'namespace').read_text()}/{path}",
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

    from database import Database
    from psycopg import errors, sql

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
        this_hour = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
        for table in db.column(EVENT_TABLES):
            for start in (this_hour + HOUR * ahead for ahead in range(hours)):
                partition = f"{table}_{start:%Y%m%d_%H}"
                if db.has_table(partition):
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

    import kube_api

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
  save_secrets.py: |
    """Reads the Secrets that an instance uses, in the form of a backup's secrets.yml."""

    import base64
    from typing import Any

    import database
    import job
    import kube_api
    import requests

    DATABASE = "postgresConfigurationSecret"
    ESSENTIAL = ("secretKeySecret", DATABASE)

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


    def read(instance: dict[str, Any]) -> tuple[Saved, dict[str, str]]:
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


    def connection(instance: dict[str, Any], saved: Saved) -> database.Parameters:
        keys = (DATABASE, "postgres_client_cert_secret", "bundle_cacert_secret")
        found = database.parameters(instance["database"], *(values(saved, key) for key in keys))
        return {**found, "application_name": "awx-krm-backup"}


    def add_operator_keys(instance: dict[str, Any], saved: Saved) -> None:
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
  store.py: |
    """Where backups are kept, and how one is told from another. docs/backup.md has the format."""

    import hashlib
    import json
    import os
    import shutil
    from pathlib import Path
    from typing import Any, Protocol

    PREFIX = "tower-openshift-backup-"
    DUMP, SECRETS, RESOURCE, MANIFEST = "tower.db", "secrets.yml", "awx_object", "awx-krm.json"

    Manifest = dict[str, Any]


    class Store(Protocol):
        def names(self) -> list[str]:
            """Lists the folders that are named as backups are, oldest first."""

        def read(self, name: str, file: str) -> bytes | None: ...

        def fetch(self, name: str, files: list[str]) -> Path:
            """Returns a local folder with those of the files that the backup has."""

        def remove(self, name: str) -> None: ...


    class Volume:
        root = Path("/backups")

        def __str__(self) -> str:
            return "the claim"

        def names(self) -> list[str]:
            return sorted(folder.name for folder in self.root.glob(PREFIX + "*") if folder.is_dir())

        def read(self, name: str, file: str) -> bytes | None:
            try:
                return (self.root / name / file).read_bytes()
            except (FileNotFoundError, PermissionError):  # on a shared claim, some folders are other users'
                return None

        def fetch(self, name: str, files: list[str]) -> Path:
            return self.root / name

        def remove(self, name: str) -> None:
            # Renamed first, so that no half of a backup is ever left under its name.
            shutil.rmtree((self.root / name).rename(self.root / f".removed_{name}"))


    def manifests(store: Store) -> dict[str, Manifest]:
        """Returns those of the backups that we wrote, oldest first."""
        found = {}
        for name in store.names():
            if text := store.read(name, MANIFEST):
                try:
                    found[name] = json.loads(text)
                except ValueError:
                    print(f"Passing over {name} in {store}: its {MANIFEST} is damaged.")
        return found


    def checksum(file: Path) -> str:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()


    def flush(path: Path) -> None:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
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
            - /opt/awx-krm/backup.py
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
            - /opt/awx-krm/backup.py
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
