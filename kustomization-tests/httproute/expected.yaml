apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx
  namespace: awx
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-migration
  namespace: awx
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-secrets
  namespace: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx
  namespace: awx
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - pods/log
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - pods/attach
  verbs:
  - create
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - create
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-migration
  namespace: awx
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - create
- apiGroups:
  - ""
  resourceNames:
  - awx-state
  resources:
  - configmaps
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - pods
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
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-secrets
  namespace: awx
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx
subjects:
- kind: ServiceAccount
  name: awx
  namespace: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-migration
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx-migration
subjects:
- kind: ServiceAccount
  name: awx-migration
  namespace: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-secrets
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx-secrets
subjects:
- kind: ServiceAccount
  name: awx-secrets
  namespace: awx
---
apiVersion: v1
data:
  credentials.py: |
    import os


    def _secret(path: str, default: "str | None" = None) -> str:
        path = "/etc/awx-krm/" + path
        if default is not None and not os.path.exists(path):
            return default
        with open(path, encoding="utf-8", newline="") as file:
            return file.read()


    def _database(key: str, default: "str | None" = None) -> str:
        return _secret("database/" + key, default).strip() or default or ""


    _options = {"sslmode": _database("sslmode", "prefer")}
    if _options["sslmode"] in ("verify-ca", "verify-full"):
        _options["sslrootcert"] = "/etc/pki/tls/certs/ca-bundle.crt"

    _listener_options = {
        "keepalives": 1,
        "keepalives_idle": 5,
        "keepalives_interval": 5,
        "keepalives_count": 5,
    }
    if _target := _database("target_session_attrs", ""):
        _options["target_session_attrs"] = _listener_options["target_session_attrs"] = _target

    DATABASES = {
        "default": {
            "ENGINE": "awx.main.db.profiled_pg",
            "ATOMIC_REQUESTS": True,
            "HOST": "awx-postgres-15",
            "PORT": "5432",
            "NAME": _database("database"),
            "USER": _database("username"),
            "PASSWORD": _secret("database/password"),
            "OPTIONS": _options,
        }
    }
    LISTENER_DATABASES = {"default": {"OPTIONS": _listener_options}}
    BROADCAST_WEBSOCKET_SECRET = _secret("broadcast-websocket/secret")
  execution_environments.py: |
    CONTROL_PLANE_EXECUTION_ENVIRONMENT = "quay.io/ansible/awx-ee:24.6.1"
    GLOBAL_JOB_EXECUTION_ENVIRONMENTS = [
        {"name": "AWX EE (latest)", "image": "quay.io/ansible/awx-ee:latest"},
        {"name": "AWX EE (24.6.1)", "image": "quay.io/ansible/awx-ee:24.6.1"},
    ]
  ldap.py: |
    AUTH_LDAP_GLOBAL_OPTIONS = {}
  nginx_conf: |
    pid /tmp/nginx.pid;
    worker_processes 1;
    worker_cpu_affinity auto;

    events {
        worker_connections 1024;
    }

    http {
        include /etc/nginx/mime.types;
        default_type application/octet-stream;
        sendfile on;
        server_tokens off;
        keepalive_timeout 65;
        client_max_body_size 5M;

        log_format main '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent" "$http_x_forwarded_for"';
        access_log /dev/stdout main;

        map $http_upgrade $connection_upgrade {
            "" close;
            default upgrade;
        }

        upstream uwsgi {
            server 127.0.0.1:8050;
        }

        upstream daphne {
            server 127.0.0.1:8051;
        }

        server {
            listen 8052 default_server;
            listen [::]:8052 default_server;

            add_header Strict-Transport-Security max-age=15768000;
            add_header X-Content-Type-Options nosniff;
            add_header X-Frame-Options DENY;

            # While the pod stops, each request makes a detour that adds "Connection: close" to its answer.
            if (-f /tmp/stopping) {
                rewrite ^ /.stopping$uri;
            }

            location /.stopping/ {
                internal;
                keepalive_timeout 0;
                rewrite ^/\.stopping(.*) $1 last;
            }

            location /nginx_status {
                stub_status on;
                access_log off;
                allow 127.0.0.1;
                deny all;
            }

            location /static/ {
                alias /var/lib/awx/public/static/;
            }

            location /locales/ {
                alias /var/lib/awx/public/static/awx/locales/;
            }

            location = /favicon.ico {
                alias /var/lib/awx/public/static/media/favicon.ico;
            }

            location ~ ^/(api/)?websocket/ {
                proxy_pass http://daphne;
                proxy_http_version 1.1;
                proxy_buffering off;
                proxy_redirect off;
                proxy_set_header Host $http_host;
                proxy_set_header Connection $connection_upgrade;
                proxy_set_header Upgrade $http_upgrade;
                proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
                proxy_set_header X-Forwarded-Proto https;
            }

            location / {
                uwsgi_pass uwsgi;
                uwsgi_read_timeout 120s;
                include /etc/nginx/uwsgi_params;
                include /etc/nginx/conf.d/*.conf;
                uwsgi_param HTTP_X_FORWARDED_PORT 443;

                # A block with headers of its own inherits none.
                add_header Strict-Transport-Security max-age=15768000;
                add_header X-Content-Type-Options nosniff;
                add_header X-Frame-Options DENY;
                add_header Cache-Control "no-cache, no-store, must-revalidate";
                add_header Expires 0;
                add_header Pragma no-cache;
            }
        }
    }
  receptor_conf: |
    - local-only: null
    - log-level: info
    - node:
        firewallrules:
          - {action: reject, tonode: HOSTNAME, toservice: control}
    - control-service:
        service: control
        filename: /var/run/receptor/receptor.sock
        permissions: "0660"
    - work-command:
        worktype: local
        command: ansible-runner
        params: worker
        allowruntimeparams: true
    - work-kubernetes:
        worktype: kubernetes-runtime-auth
        authmethod: runtime
        allowruntimeauth: true
        allowruntimeparams: true
        allowruntimepod: true
    - work-kubernetes:
        worktype: kubernetes-incluster-auth
        authmethod: incluster
        allowruntimeauth: true
        allowruntimeparams: true
        allowruntimepod: true
    - tls-client:
        name: tlsclient
        cert: /etc/receptor/tls/receptor.crt
        key: /etc/receptor/tls/receptor.key
        rootcas: /etc/receptor/tls/ca/mesh-CA.crt
        mintls13: false
    - work-signing:
        privatekey: /etc/receptor/work_private_key.pem
        tokenexpiration: 1m
  redis_conf: |
    port 0
    bind 127.0.0.1
    unixsocket /var/run/redis/redis.sock
    unixsocketperm 777
  settings: |
    import os
    import socket

    try:
        from django_auth_ldap.config import *  # for extra_settings to use
    except ImportError:
        pass  # some builds of AWX have no LDAP

    with open("/etc/tower/SECRET_KEY", "rb") as _file:
        SECRET_KEY = _file.read().strip()

    IS_K8S = True
    AWX_AUTO_DEPROVISION_INSTANCES = True
    CLUSTER_HOST_ID = socket.gethostname()
    SYSTEM_UUID = os.environ.get("MY_POD_UID", "00000000-0000-0000-0000-000000000000")
    RECEPTOR_LOG_LEVEL = "info"

    PROJECTS_ROOT = "/var/lib/awx/projects"
    JOBOUTPUT_ROOT = "/var/lib/awx/job_status"
    STATIC_ROOT = "/var/lib/awx/public/static"

    STATIC_URL = "/static/"
    INTERNAL_API_URL = "http://127.0.0.1:8052"
    BROADCAST_WEBSOCKET_PROTOCOL = "http"
    BROADCAST_WEBSOCKET_PORT = 8052
    ALLOWED_HOSTS = ["*"]
    USE_X_FORWARDED_PORT = True
    CSRF_COOKIE_SECURE = False
    SESSION_COOKIE_SECURE = False

    ADMINS = ()
    DEFAULT_FROM_EMAIL = "webmaster@localhost"
    SERVER_EMAIL = "root@localhost"
    EMAIL_HOST = "localhost"
    EMAIL_PORT = 25
    EMAIL_USE_TLS = False
    EMAIL_HOST_USER = ""
    EMAIL_HOST_PASSWORD = ""
    EMAIL_SUBJECT_PREFIX = "[AWX] "
  uwsgi_conf: |
    [uwsgi]
    master = true
    master-fifo = /var/lib/awx/awxfifo
    socket = 127.0.0.1:8050
    listen = 128
    processes = 5
    max-requests = 1000
    buffer-size = 32768
    lazy-apps = true
    no-orphans = true
    vacuum = true
    manage-script-name = true
    mount = $(UWSGI_MOUNT_PATH)=awx.wsgi:application
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-awx-configmap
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
  bootstrap.json: |
    {
      "admin_email": "test@example.com",
      "admin_password_sync": false,
      "admin_user": "admin",
      "create_preload_data": true,
      "hop_nodes": []
    }
  bootstrap.py: |
    """Sets up the admin, the execution environments, the demo data and the hop nodes."""

    import sys
    from typing import TypedDict

    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import transaction

    from . import evidence, hop_nodes


    class Config(TypedDict):
        admin_user: str
        admin_email: str
        admin_password_sync: bool
        create_preload_data: bool
        hop_nodes: list[dict[str, str]]


    def secret(path: str) -> str:
        """A line end that `echo` added is no part of a password that people type."""
        return (evidence.MOUNTS / path).read_text().rstrip("\n")


    def set_up_admin(config: Config) -> None:
        password = secret("admin/password")
        admin = User.objects.filter(username=config["admin_user"]).first()
        if not password and (admin is None or config["admin_password_sync"]):
            sys.exit("The admin's password is empty. Give its Secret one.")
        if admin is None:
            User.objects.create_superuser(config["admin_user"], config["admin_email"], password)
            print("Created the admin.")
        elif config["admin_password_sync"] and not admin.check_password(password):
            admin.set_password(password)
            admin.save()
            print("Set the admin's password to the Secret's.")


    def register_execution_environments() -> None:
        login: dict[str, str | bool] = {}
        if (evidence.MOUNTS / "registry").exists():
            login = {f"registry_{key}": secret(f"registry/{key}") for key in ("url", "username", "password")}
            verify = evidence.mounted("registry/ssl_verify").lower()
            login["verify_ssl"] = verify not in ("false", "f", "no", "n", "off", "0")
        call_command("register_default_execution_environments", **login)


    def run(db: evidence.Database) -> list[str]:
        """Returns the names of the input's hop nodes."""
        config: Config = evidence.read_config("bootstrap.json")
        wanted = {node["name"]: node["external"] for node in config["hop_nodes"]}
        with transaction.atomic():
            set_up_admin(config)  # first: without an admin the demo data is left half made
            register_execution_environments()
            if config["create_preload_data"]:
                call_command("create_preload_data")
            hop_nodes.set_up(wanted, db)
        return list(wanted)
  checks.py: |
    """What a renderer cannot see. A false alarm is an outage, so each check objects only on proof."""

    import os
    import re
    import sys
    from collections.abc import Callable
    from dataclasses import dataclass

    from django.db.migrations.loader import MigrationLoader

    from .evidence import Database, mounted, read_state

    REFUSED = 3  # as in refusal.py, which only the Jobs have


    @dataclass(frozen=True)
    class Instance:
        """What was rendered, from gate.json, and the database that it points at."""

        db: Database
        instance: str
        host_key: str
        managed_version: int | None
        steps: list[str]
        skip_checks: list[str]

        def pending_steps(self) -> set[str]:
            return set(self.steps) - self.db.completed_steps()

        def awaits_new_step(self) -> bool:
            """Only a step that is new explains anything: an old one may stay in the input for years."""
            return bool(self.pending_steps() - read_state().completed_steps)

        def secret_host(self) -> str:
            return mounted("database/" + self.host_key)

        def version_of_secret_host(self) -> int | None:
            """None unless the host is this instance's managed database. The name of version 12 has no number."""
            match = re.match(re.escape(self.instance) + r"-postgres(?:-(\d+))?(?:\.|$)", self.secret_host())
            return int(match[1] or 12) if match else None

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
                f"PostgreSQL was rendered, but the database Secret describes an external one at {host}. "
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
        if last_run > version and new_steps.isdisjoint(it.steps):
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
        if found and any(not step.startswith("upgrade/") for step in it.db.completed_steps() - state.completed_steps):
            return None
        return (
            f"this instance has run before, but its database is {'another one' if found else 'empty'}. "
            f"Bring back the volume or the Secret, or add a new AWXRestore. To go on with this database, {it.start_over()}"
        )


    def secret_key(it: Instance) -> str | None:
        from awx.main.utils.encryption import decrypt_value, get_encryption_key  # needs Django set up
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
        return (
            f"the database was encrypted under another secret key: none of {unreadable} stored secrets can be read. "
            "Put the original key back in its Secret; a backup has it in secrets.yml."
        )


    def awx_version(it: Instance) -> str | None:
        # Every database lists old migrations that have no file, so only a higher number is proof.
        # It is none in a library's app: some have numbered theirs anew.
        loader = MigrationLoader(it.db.connection)
        for app in ("main", "conf"):
            newest = max((name[:4] for owner, name in loader.disk_migrations if owner == app), default="9999")
            ahead = [name for owner, name in loader.applied_migrations if owner == app and newest < name[:4] <= "9999"]
            if ahead:
                return (
                    f"the database was migrated by a newer AWX: it has {app}.{max(ahead)}, which this image lacks. "
                    "Go back to the newer image, or restore a backup from before the upgrade."
                )
        return None


    def enforce(it: Instance, *checks: Callable[[Instance], str | None]) -> None:
        """Ends the pod at the first objection. A check's name is its entry in skip_checks."""
        for check in checks:
            if check.__name__ not in it.skip_checks and (objection := check(it)):
                override = f"If this is wrong, add {check.__name__} to skip_checks."
                print(f"Refusing to start: {objection} ({override})", file=sys.stderr)
                sys.exit(REFUSED)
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
  finish-requests.sh: |
    # Before a container of the web pod stops: serves on until the proxies have noticed, then ends the last requests.
    # While this file is there, nginx sends away the clients that keep a connection open.
    [ -e /tmp/nginx.pid ] && touch /tmp/stopping
    sleep 10
    # 1F72 is uwsgi's port, and 01 an open connection.
    while grep -q ':1F72 01 ' /proc/net/tcp; do sleep 1; done
    sleep 1
    rm -f /tmp/stopping
  gate.json: |
    {
      "host_key": "host",
      "instance": "awx",
      "managed_version": 15,
      "skip_checks": [],
      "steps": []
    }
  gate.py: |
    """Holds a pod back until its database is ready, and stops it if that is the wrong one."""

    import os
    import sys
    import time
    from collections.abc import Callable

    import awx
    import django
    from django.db import OperationalError, connection
    from django.db.migrations.executor import MigrationExecutor

    # A pod of the first release runs this as a file, with checks.py and evidence.py beside it and nothing else.
    if not __package__:
        sys.path.append("/opt")
        __package__ = "awx-krm"

    from . import checks, evidence
    from .checks import Instance
    from .evidence import Database

    # Without these, the lock of a pod whose node has died would stay for hours.
    KEEPALIVES = "SELECT set_config('tcp_keepalives_idle', '15', false), set_config('tcp_keepalives_interval', '15', false)"
    # A migration Job that shows no sign of life for this many seconds has probably ended.
    JOB_OVERDUE = 10 * 60
    # The stages of version_change.py, which names its connection after them.
    DRAINING, TAKING_OVER = "awx-krm-draining", "awx-krm-taking-over"


    def wait(obstacle: Callable[[], str | None]) -> None:
        """Asks again until there is no obstacle. Any other error ends the pod: a crash is no proof."""
        said, said_at = "", 0.0
        while True:
            try:
                waiting_for = obstacle()
            except OperationalError as error:
                waiting_for = "the database: " + " ".join(str(error).split())
            if not waiting_for:
                return
            if waiting_for != said or time.monotonic() - said_at > 60:
                print("Waiting for", waiting_for, flush=True)
                said, said_at = waiting_for, time.monotonic()
            connection.close()  # a restore starts only when AWX has let go
            time.sleep(3)


    def unfinished_step(it: Instance) -> str | None:
        if it.db.is_half_loaded():
            return (
                "a restore or move that has begun. If it was interrupted, "
                "let its Job run again, or run `CALL awx_krm.undo_load()` in the database."
            )
        # Before the wait: a step whose database has since been lost will never finish again.
        checks.enforce(it, checks.database_version, checks.database_identity)
        pending = it.pending_steps()
        return f"{', '.join(sorted(pending))} to finish; its Job's log says how far it is" if pending else None


    def enter() -> Instance:
        """Returns when the right database answers, and no restore or move is left to do."""
        it = Instance(Database(connection), **evidence.read_config("gate.json"))
        checks.enforce(it, checks.renamed, checks.database_type)
        awx.prepare_env()
        connection.settings_dict["OPTIONS"].update(application_name="awx-krm-gate", connect_timeout=10)
        wait(lambda: unfinished_step(it))
        django.setup()
        return it


    def lock(db: Database, function: str) -> bool:
        """Tries for the migration lock, which lasts as long as the connection."""
        db.run(KEEPALIVES)
        return db.value(f"SELECT {function}({evidence.MIGRATION_LOCK})")


    def check_data(it: Instance) -> None:
        """Call it with the lock held, so that no migration changes the answer."""
        # The key before the version: loading AWX's migrations decrypts its settings, and crashes on a wrong key.
        checks.enforce(it, checks.database_version, checks.database_identity, checks.secret_key, checks.awx_version)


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


    def is_at_stage(db: Database, stage: str) -> bool:
        sessions = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
        return bool(db.run(sessions, stage))


    def migration_at_work(db: Database) -> str | None:
        # The Job holds the lock until it has also set up the admin and the execution environments.
        if not lock(db, "pg_try_advisory_lock_shared"):
            return "the migration Job to finish"
        if is_at_stage(db, DRAINING) and nodes_of_another_version(db):
            return "the migration Job, which lets the running jobs finish first"
        return None


    def left_for_migration(it: Instance, waited: float) -> str | None:
        check_data(it)
        executor = MigrationExecutor(connection)
        if pending := executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return f"{len(pending)} migrations are pending"
        # A new version need not change the schema, but its first task pod still stops the old ones.
        if waited < drain_seconds() and not is_at_stage(it.db, TAKING_OVER):
            return "another version of AWX may be running jobs" if nodes_of_another_version(it.db) else None
        return None


    def await_migration(it: Instance) -> None:
        started = job_seen = time.monotonic()

        def obstacle() -> str | None:
            nonlocal job_seen
            if at_work := migration_at_work(it.db):
                job_seen = time.monotonic()
                return at_work
            if not (left := left_for_migration(it, time.monotonic() - started)):
                return None
            overdue = time.monotonic() - job_seen > JOB_OVERDUE
            advice = " It is overdue: read its log, and if it has ended, delete it and apply again." if overdue else ""
            return f"the migration Job to start: {left}.{advice}"

        wait(obstacle)


    def main() -> None:
        await_migration(enter())
        print("The database is ready.")


    if __name__ == "__main__":
        main()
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


    def register(name: str, external: str) -> None:
        # Provisioning again would put a ready node back to "installed".
        if not Instance.objects.filter(hostname=name).exists():
            call_command("provision_instance", hostname=name, node_type="hop", uuid=mark(name))
        node = Instance.objects.get(hostname=name)
        if node.node_type != "hop":
            sys.exit(f"AWX has a node named {name} that is not a hop node. Rename the AWXMeshIngress.")
        Instance.objects.filter(pk=node.pk).update(uuid=mark(name))  # takes over one that the operator registered

        ports = {external: 443, name: 27199} if external else {name: 27199}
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
        new_steps = db.completed_steps() - state.completed_steps
        if state.database_id != db.identity() or any(not step.startswith("upgrade/") for step in new_steps):
            return False
        # The first release recorded none, but left none that its input lacked.
        return state.hop_nodes is None or name in state.hop_nodes


    def set_up(wanted: dict[str, str], db: Database) -> None:
        """Wanted maps each node's name to its external address."""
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
        for name, external in wanted.items():
            register(name, external)
  instance.json: |
    {
      "name": "awx",
      "steps": [],
      "database": {
        "managed": true,
        "keys": {
          "host": "host",
          "port": "port",
          "database": "database",
          "username": "username",
          "password": "password",
          "sslmode": "sslmode"
        },
        "address": {
          "host": "awx-postgres-15",
          "port": 5432,
          "database": "",
          "sslmode": ""
        },
        "ca_file": ""
      },
      "secrets": [
        {
          "key": "secretKeySecret",
          "name": "awx-secret-key"
        },
        {
          "key": "adminPasswordSecret",
          "name": "awx-admin-password"
        },
        {
          "key": "broadcastWebsocketSecret",
          "name": "awx-broadcast-websocket"
        },
        {
          "key": "postgresConfigurationSecret",
          "name": "awx-postgres-configuration"
        },
        {
          "key": "awx-receptor-ca",
          "name": "awx-receptor-ca"
        },
        {
          "key": "awx-receptor-work-signing",
          "name": "awx-receptor-work-signing"
        }
      ]
    }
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
  make_secrets.py: |
    """Creates each of the instance's Secrets that does not exist."""

    from . import evidence, kube_api
    from .secret_values import GENERATED, generate


    def main() -> None:
        config = evidence.read_config("secrets.json")
        for role, name in config["secrets"].items():
            secret = generate(role, config["instance"])
            secret["metadata"] = {"name": name, "labels": config["labels"], "annotations": {GENERATED: "true"}}
            if role == "postgres-configuration":
                secret["stringData"].update(config["database"])
            print(f"Secret {name}:", "created" if kube_api.create("secrets", secret) else "exists", flush=True)
  migrate.py: |
    """Migrates the database and sets AWX up. Any number of these may run at once, and again."""

    import subprocess
    import sys

    from . import gate, kube_api, refusal
    from .checks import Instance


    def take_lock(it: Instance) -> None:
        gate.wait(lambda: None if gate.lock(it.db, "pg_try_advisory_lock") else "another migration to finish")
        gate.check_data(it)


    def record_state(it: Instance, hop_nodes: list[str]) -> None:
        """Tells later pods which database this instance has, and what the input held."""
        name = it.instance + "-state"
        state = {
            "metadata": {"name": name, "labels": {"app.kubernetes.io/part-of": it.instance}},
            "data": {
                "database_id": it.db.identity(),
                "postgres_major_version": str(it.managed_version or ""),
                "completed_steps": "\n".join(sorted(it.db.completed_steps())),
                "hop_nodes": "\n".join(hop_nodes),
            },
        }
        if not kube_api.create("configmaps", state):
            kube_api.request("PATCH", "configmaps/" + name, state)


    def migrate(it: Instance) -> None:
        if subprocess.call(["awx-manage", "migrate", "--noinput"]):
            sys.exit("The migration failed. The next try goes on from where it stopped.")

        from . import bootstrap  # needs Django set up

        record_state(it, hop_nodes=bootstrap.run(it.db))
        print("AWX is migrated and set up.")


    def main() -> None:
        refusal.report_earlier()
        it = gate.enter()
        take_lock(it)
        if gate.drain_seconds() and gate.nodes_of_another_version(it.db):
            from . import version_change  # only there with termination_grace_period_seconds

            with version_change.jobs_paused(it.db):
                take_lock(it)
                migrate(it)
        else:
            migrate(it)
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
  secrets.json: |
    {
      "database": {
        "database": "awx",
        "host": "awx-postgres-15",
        "port": "5432",
        "type": "managed",
        "username": "awx"
      },
      "instance": "awx",
      "labels": {
        "app.kubernetes.io/component": "awx",
        "app.kubernetes.io/managed-by": "awx-operator",
        "app.kubernetes.io/part-of": "awx"
      },
      "secrets": {
        "admin-password": "awx-admin-password",
        "broadcast-websocket": "awx-broadcast-websocket",
        "postgres-configuration": "awx-postgres-configuration",
        "receptor-ca": "awx-receptor-ca",
        "receptor-work-signing": "awx-receptor-work-signing",
        "secret-key": "awx-secret-key"
      }
    }
  task_ready.py: |
    """Succeeds once AWX counts this task pod as ready.

    It is a probe, so it loads only the database's settings. All of AWX takes seconds of CPU time.
    """

    import os
    import runpy
    import socket
    import sys
    from pathlib import Path

    import psycopg

    CREDENTIALS = Path("/etc/tower/conf.d/credentials.py")
    # A user's settings may change either of the two.
    STATE = "SELECT node_state FROM main_instance WHERE hostname = %s OR uuid = %s"


    def main() -> None:
        database = runpy.run_path(str(CREDENTIALS))["DATABASES"]["default"]
        address = {name.lower(): database[name] for name in ("HOST", "PORT", "USER", "PASSWORD")}
        with psycopg.connect(dbname=database["NAME"], **address, **database["OPTIONS"]) as connection:
            states = [state for (state,) in connection.execute(STATE, (socket.gethostname(), os.environ["MY_POD_UID"]))]
        if "ready" not in states:
            sys.exit(f"AWX does not count this pod as ready: it is {states[0] if states else 'not registered'}.")
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-scripts
  namespace: awx
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-15-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-15
    app.kubernetes.io/part-of: awx
  name: awx-postgres-15
  namespace: awx
spec:
  clusterIP: None
  ports:
  - port: 5432
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-15-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-15
    app.kubernetes.io/part-of: awx
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-service
  namespace: awx
spec:
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8052
  selector:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-web
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-task
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: awx-task
  namespace: awx
spec:
  progressDeadlineSeconds: 86400
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: awx
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/name: awx-task
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: a1e3adf3348ccd92ab8a883deaac234b
        kubectl.kubernetes.io/default-container: awx-task
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: awx-task
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/version: 24.6.1
    spec:
      containers:
      - args:
        - redis-server
        - /etc/redis.conf
        image: docker.io/redis:7
        imagePullPolicy: IfNotPresent
        name: redis
        resources:
          requests:
            cpu: 50m
            memory: 64Mi
        volumeMounts:
        - mountPath: /etc/redis.conf
          name: awx-redis-config
          readOnly: true
          subPath: redis.conf
        - mountPath: /var/run/redis
          name: awx-redis-socket
        - mountPath: /data
          name: awx-redis-data
      - args:
        - /usr/bin/launch_awx_task.sh
        env:
        - name: AWX_COMPONENT
          value: task
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_task.conf
        - name: AWX_SKIP_MIGRATIONS
          value: "1"
        - name: MY_POD_UID
          valueFrom:
            fieldRef:
              fieldPath: metadata.uid
        - name: MY_POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        - name: MY_POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        name: awx-task
        readinessProbe:
          exec:
            command:
            - awx-python
            - /opt/awx-krm
            - task_ready
          failureThreshold: 3
          initialDelaySeconds: 20
          periodSeconds: 10
          timeoutSeconds: 10
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        volumeMounts:
        - mountPath: /etc/tower/settings.py
          name: awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: awx-secret-key
          readOnly: true
          subPath: SECRET_KEY
        - mountPath: /etc/awx-krm/broadcast-websocket
          name: awx-krm-broadcast-websocket
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /etc/tower/conf.d/execution_environments.py
          name: awx-application-credentials
          readOnly: true
          subPath: execution_environments.py
        - mountPath: /etc/tower/conf.d/ldap.py
          name: awx-application-credentials
          readOnly: true
          subPath: ldap.py
        - mountPath: /var/run/redis
          name: awx-redis-socket
        - mountPath: /var/run/awx-rsyslog
          name: rsyslog-socket
        - mountPath: /etc/receptor/
          name: awx-receptor-config
        - mountPath: /etc/receptor/work_private_key.pem
          name: awx-receptor-work-signing
          readOnly: true
          subPath: work-private-key.pem
        - mountPath: /var/run/receptor
          name: receptor-socket
        - mountPath: /var/lib/awx/projects
          name: awx-projects
        - mountPath: /opt/awx-krm
          name: awx-krm-task
          readOnly: true
      - args:
        - /bin/sh
        - -c
        - |
          config=/etc/receptor/receptor.conf
          # AWX rewrites this file as the mesh changes, so a restart must keep it.
          [ -e $config ] || sed "s/HOSTNAME/$(uname -n)/" /etc/receptor/receptor-default.conf >$config
          exec receptor --config $config
        image: quay.io/ansible/awx-ee:24.6.1
        imagePullPolicy: IfNotPresent
        name: awx-ee
        resources:
          requests:
            cpu: 100m
            memory: 64Mi
        volumeMounts:
        - mountPath: /etc/receptor/
          name: awx-receptor-config
        - mountPath: /etc/receptor/work_private_key.pem
          name: awx-receptor-work-signing
          readOnly: true
          subPath: work-private-key.pem
        - mountPath: /var/run/receptor
          name: receptor-socket
        - mountPath: /var/lib/awx/projects
          name: awx-projects
        - mountPath: /etc/receptor/receptor-default.conf
          name: awx-default-receptor-config
          readOnly: true
          subPath: receptor.conf
        - mountPath: /etc/receptor/tls/
          name: awx-receptor-tls
        - mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          name: awx-receptor-ca
          readOnly: true
          subPath: tls.crt
      - args:
        - /usr/bin/launch_awx_rsyslog.sh
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_rsyslog.conf
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        name: awx-rsyslog
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        volumeMounts:
        - mountPath: /etc/tower/settings.py
          name: awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: awx-secret-key
          readOnly: true
          subPath: SECRET_KEY
        - mountPath: /etc/awx-krm/broadcast-websocket
          name: awx-krm-broadcast-websocket
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /var/run/redis
          name: awx-redis-socket
        - mountPath: /var/run/awx-rsyslog
          name: rsyslog-socket
      initContainers:
      - command:
        - dumb-init
        - --
        - awx-python
        - /opt/awx-krm
        - gate
        env:
        - name: COMPONENT
          value: task
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        - name: SERVICE_ACCOUNT
          valueFrom:
            fieldRef:
              fieldPath: spec.serviceAccountName
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        name: init-database
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/tower/settings.py
          name: awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: awx-secret-key
          readOnly: true
          subPath: SECRET_KEY
        - mountPath: /etc/awx-krm/broadcast-websocket
          name: awx-krm-broadcast-websocket
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /opt/awx-krm
          name: awx-krm-gate
          readOnly: true
        - mountPath: /etc/awx-krm/state
          name: awx-krm-state
          readOnly: true
        - mountPath: /tmp
          name: awx-krm-tmp
      - command:
        - /bin/sh
        - -c
        - |
          tls=/etc/receptor/tls
          receptor --cert-makereq bits=2048 "commonname=$NODE_ID" "dnsname=$NODE_ID" "nodeid=$NODE_ID" "$@" \
            outreq=$tls/receptor.req outkey=$tls/receptor.key || exit
          receptor --cert-signreq req=$tls/receptor.req cacert=$tls/ca/mesh-CA.crt cakey=$tls/ca/mesh-CA.key \
            "notafter=$(date -u -d '+10 years' +%FT%TZ)" verify=yes outcert=$tls/receptor.crt || exit
        env:
        - name: MY_POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        - name: NODE_ID
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        image: quay.io/ansible/awx-ee:24.6.1
        imagePullPolicy: IfNotPresent
        name: init-receptor
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        volumeMounts:
        - mountPath: /etc/receptor/tls/
          name: awx-receptor-tls
        - mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          name: awx-receptor-ca
          readOnly: true
          subPath: tls.crt
        - mountPath: /etc/receptor/tls/ca/mesh-CA.key
          name: awx-receptor-ca
          readOnly: true
          subPath: tls.key
      serviceAccountName: awx
      volumes:
      - configMap:
          items:
          - key: settings
            path: settings.py
          name: awx-awx-configmap
        name: awx-settings
      - configMap:
          items:
          - key: credentials.py
            path: credentials.py
          - key: ldap.py
            path: ldap.py
          - key: execution_environments.py
            path: execution_environments.py
          name: awx-awx-configmap
        name: awx-application-credentials
      - name: awx-secret-key
        secret:
          items:
          - key: secret_key
            path: SECRET_KEY
          secretName: awx-secret-key
      - name: awx-krm-broadcast-websocket
        secret:
          items:
          - key: secret
            path: secret
          secretName: awx-broadcast-websocket
      - name: awx-krm-database
        secret:
          secretName: awx-postgres-configuration
      - configMap:
          items:
          - key: __main__.py
            path: __main__.py
          - key: checks.py
            path: awx_krm/checks.py
          - key: evidence.py
            path: awx_krm/evidence.py
          - key: gate.py
            path: awx_krm/gate.py
          - key: gate.json
            path: gate.json
          name: awx-scripts
        name: awx-krm-gate
      - configMap:
          name: awx-state
          optional: true
        name: awx-krm-state
      - emptyDir: {}
        name: awx-krm-tmp
      - emptyDir: {}
        name: awx-receptor-tls
      - name: awx-receptor-ca
        secret:
          secretName: awx-receptor-ca
      - configMap:
          items:
          - key: redis_conf
            path: redis.conf
          name: awx-awx-configmap
        name: awx-redis-config
      - emptyDir: {}
        name: awx-redis-socket
      - emptyDir: {}
        name: awx-redis-data
      - emptyDir: {}
        name: rsyslog-socket
      - emptyDir: {}
        name: awx-receptor-config
      - name: awx-receptor-work-signing
        secret:
          secretName: awx-receptor-work-signing
      - emptyDir: {}
        name: receptor-socket
      - emptyDir: {}
        name: awx-projects
      - configMap:
          items:
          - key: __main__.py
            path: __main__.py
          - key: task_ready.py
            path: awx_krm/task_ready.py
          name: awx-scripts
        name: awx-krm-task
      - configMap:
          items:
          - key: receptor_conf
            path: receptor.conf
          name: awx-awx-configmap
        name: awx-default-receptor-config
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-web
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: awx-web
  namespace: awx
spec:
  progressDeadlineSeconds: 86400
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: awx
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/name: awx-web
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: 7a535c5f7cc5b8e27cea435306c8f9a3
        kubectl.kubernetes.io/default-container: awx-web
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: awx-web
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/version: 24.6.1
    spec:
      containers:
      - args:
        - redis-server
        - /etc/redis.conf
        image: docker.io/redis:7
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/finish-requests.sh
        name: redis
        resources:
          requests:
            cpu: 50m
            memory: 64Mi
        volumeMounts:
        - mountPath: /etc/redis.conf
          name: awx-redis-config
          readOnly: true
          subPath: redis.conf
        - mountPath: /var/run/redis
          name: awx-redis-socket
        - mountPath: /data
          name: awx-redis-data
        - mountPath: /opt/awx-krm
          name: awx-krm-stop
          readOnly: true
      - args:
        - /usr/bin/launch_awx_web.sh
        env:
        - name: AWX_COMPONENT
          value: web
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_web.conf
        - name: MY_POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        - name: MY_POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        - name: UWSGI_MOUNT_PATH
          value: /
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/finish-requests.sh
        name: awx-web
        ports:
        - containerPort: 8052
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /api/v2/ping/
            port: 8052
            scheme: HTTP
          initialDelaySeconds: 20
          periodSeconds: 10
          timeoutSeconds: 10
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        volumeMounts:
        - mountPath: /etc/tower/settings.py
          name: awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: awx-secret-key
          readOnly: true
          subPath: SECRET_KEY
        - mountPath: /etc/awx-krm/broadcast-websocket
          name: awx-krm-broadcast-websocket
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /etc/tower/conf.d/execution_environments.py
          name: awx-application-credentials
          readOnly: true
          subPath: execution_environments.py
        - mountPath: /etc/tower/conf.d/ldap.py
          name: awx-application-credentials
          readOnly: true
          subPath: ldap.py
        - mountPath: /var/run/redis
          name: awx-redis-socket
        - mountPath: /var/run/awx-rsyslog
          name: rsyslog-socket
        - mountPath: /etc/nginx/nginx.conf
          name: awx-nginx-conf
          readOnly: true
          subPath: nginx.conf
        - mountPath: /etc/tower/uwsgi.ini
          name: awx-uwsgi-config
          readOnly: true
          subPath: uwsgi.conf
        - mountPath: /etc/receptor/work_public_key.pem
          name: awx-receptor-work-signing
          readOnly: true
          subPath: work-public-key.pem
        - mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          name: awx-receptor-ca
          readOnly: true
          subPath: tls.crt
        - mountPath: /etc/receptor/tls/ca/mesh-CA.key
          name: awx-receptor-ca
          readOnly: true
          subPath: tls.key
        - mountPath: /opt/awx-krm
          name: awx-krm-stop
          readOnly: true
      - args:
        - /usr/bin/launch_awx_rsyslog.sh
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_rsyslog.conf
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/finish-requests.sh
        name: awx-rsyslog
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        volumeMounts:
        - mountPath: /etc/tower/settings.py
          name: awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: awx-secret-key
          readOnly: true
          subPath: SECRET_KEY
        - mountPath: /etc/awx-krm/broadcast-websocket
          name: awx-krm-broadcast-websocket
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /var/run/redis
          name: awx-redis-socket
        - mountPath: /var/run/awx-rsyslog
          name: rsyslog-socket
        - mountPath: /opt/awx-krm
          name: awx-krm-stop
          readOnly: true
      initContainers:
      - command:
        - dumb-init
        - --
        - awx-python
        - /opt/awx-krm
        - gate
        env:
        - name: COMPONENT
          value: web
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        - name: SERVICE_ACCOUNT
          valueFrom:
            fieldRef:
              fieldPath: spec.serviceAccountName
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        name: init-database
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/tower/settings.py
          name: awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: awx-secret-key
          readOnly: true
          subPath: SECRET_KEY
        - mountPath: /etc/awx-krm/broadcast-websocket
          name: awx-krm-broadcast-websocket
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /opt/awx-krm
          name: awx-krm-gate
          readOnly: true
        - mountPath: /etc/awx-krm/state
          name: awx-krm-state
          readOnly: true
        - mountPath: /tmp
          name: awx-krm-tmp
      serviceAccountName: awx
      volumes:
      - configMap:
          items:
          - key: settings
            path: settings.py
          name: awx-awx-configmap
        name: awx-settings
      - configMap:
          items:
          - key: credentials.py
            path: credentials.py
          - key: ldap.py
            path: ldap.py
          - key: execution_environments.py
            path: execution_environments.py
          name: awx-awx-configmap
        name: awx-application-credentials
      - name: awx-secret-key
        secret:
          items:
          - key: secret_key
            path: SECRET_KEY
          secretName: awx-secret-key
      - name: awx-krm-broadcast-websocket
        secret:
          items:
          - key: secret
            path: secret
          secretName: awx-broadcast-websocket
      - name: awx-krm-database
        secret:
          secretName: awx-postgres-configuration
      - configMap:
          items:
          - key: __main__.py
            path: __main__.py
          - key: checks.py
            path: awx_krm/checks.py
          - key: evidence.py
            path: awx_krm/evidence.py
          - key: gate.py
            path: awx_krm/gate.py
          - key: gate.json
            path: gate.json
          name: awx-scripts
        name: awx-krm-gate
      - configMap:
          name: awx-state
          optional: true
        name: awx-krm-state
      - emptyDir: {}
        name: awx-krm-tmp
      - configMap:
          items:
          - key: redis_conf
            path: redis.conf
          name: awx-awx-configmap
        name: awx-redis-config
      - emptyDir: {}
        name: awx-redis-socket
      - emptyDir: {}
        name: awx-redis-data
      - configMap:
          items:
          - key: finish-requests.sh
            path: finish-requests.sh
          name: awx-scripts
        name: awx-krm-stop
      - emptyDir: {}
        name: rsyslog-socket
      - configMap:
          items:
          - key: nginx_conf
            path: nginx.conf
          name: awx-awx-configmap
        name: awx-nginx-conf
      - configMap:
          items:
          - key: uwsgi_conf
            path: uwsgi.conf
          name: awx-awx-configmap
        name: awx-uwsgi-config
      - name: awx-receptor-work-signing
        secret:
          secretName: awx-receptor-work-signing
      - name: awx-receptor-ca
        secret:
          secretName: awx-receptor-ca
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-15-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-15
    app.kubernetes.io/part-of: awx
  name: awx-postgres-15
  namespace: awx
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: database
      app.kubernetes.io/instance: postgres-15-awx
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/name: postgres-15
  serviceName: awx
  template:
    metadata:
      labels:
        app.kubernetes.io/component: database
        app.kubernetes.io/instance: postgres-15-awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: postgres-15
        app.kubernetes.io/part-of: awx
    spec:
      automountServiceAccountToken: false
      containers:
      - env:
        - name: POSTGRESQL_DATABASE
          valueFrom:
            secretKeyRef:
              key: database
              name: awx-postgres-configuration
        - name: POSTGRESQL_USER
          valueFrom:
            secretKeyRef:
              key: username
              name: awx-postgres-configuration
        - name: POSTGRESQL_PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: awx-postgres-configuration
        - name: POSTGRES_DB
          valueFrom:
            secretKeyRef:
              key: database
              name: awx-postgres-configuration
        - name: POSTGRES_USER
          valueFrom:
            secretKeyRef:
              key: username
              name: awx-postgres-configuration
        - name: POSTGRES_PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: awx-postgres-configuration
        - name: PGDATA
          value: /var/lib/pgsql/data/userdata
        - name: POSTGRES_INITDB_ARGS
          value: --auth-host=scram-sha-256
        - name: POSTGRES_HOST_AUTH_METHOD
          value: scram-sha-256
        image: quay.io/sclorg/postgresql-15-c9s:latest
        imagePullPolicy: IfNotPresent
        name: postgres
        ports:
        - containerPort: 5432
          name: postgres-15
        readinessProbe:
          exec:
            command:
            - pg_isready
            - --quiet
            - --host=127.0.0.1
          failureThreshold: 6
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          requests:
            cpu: 10m
            memory: 64Mi
        volumeMounts:
        - mountPath: /var/lib/pgsql/data
          name: postgres-15
          subPath: data
      securityContext:
        fsGroup: 26
        fsGroupChangePolicy: OnRootMismatch
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: postgres-15
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 8Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Force=true,Replace=true
    kustomize.toolkit.fluxcd.io/force: enabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-migration
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: awx-migration-eee36534b5
  namespace: awx
spec:
  podFailurePolicy:
    rules:
    - action: FailJob
      onExitCodes:
        operator: In
        values:
        - 4
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: 0d5a447143c71b09efbfc671fc6a784b
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: awx-migration
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/version: 24.6.1
    spec:
      containers:
      - args:
        - awx-python
        - -u
        - /opt/awx-krm
        - migrate
        env:
        - name: COMPONENT
          value: migration
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        - name: SERVICE_ACCOUNT
          valueFrom:
            fieldRef:
              fieldPath: spec.serviceAccountName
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
        name: migration-job
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/tower/settings.py
          name: awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: awx-secret-key
          readOnly: true
          subPath: SECRET_KEY
        - mountPath: /etc/awx-krm/broadcast-websocket
          name: awx-krm-broadcast-websocket
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /opt/awx-krm
          name: awx-krm-migration
          readOnly: true
        - mountPath: /etc/awx-krm/state
          name: awx-krm-state
          readOnly: true
        - mountPath: /tmp
          name: awx-krm-tmp
        - mountPath: /etc/tower/conf.d/execution_environments.py
          name: awx-application-credentials
          readOnly: true
          subPath: execution_environments.py
        - mountPath: /etc/awx-krm/admin
          name: awx-krm-admin
          readOnly: true
      restartPolicy: Never
      serviceAccountName: awx-migration
      volumes:
      - configMap:
          items:
          - key: settings
            path: settings.py
          name: awx-awx-configmap
        name: awx-settings
      - configMap:
          items:
          - key: credentials.py
            path: credentials.py
          - key: ldap.py
            path: ldap.py
          - key: execution_environments.py
            path: execution_environments.py
          name: awx-awx-configmap
        name: awx-application-credentials
      - name: awx-secret-key
        secret:
          items:
          - key: secret_key
            path: SECRET_KEY
          secretName: awx-secret-key
      - name: awx-krm-broadcast-websocket
        secret:
          items:
          - key: secret
            path: secret
          secretName: awx-broadcast-websocket
      - name: awx-krm-database
        secret:
          secretName: awx-postgres-configuration
      - configMap:
          items:
          - key: __main__.py
            path: __main__.py
          - key: bootstrap.py
            path: awx_krm/bootstrap.py
          - key: checks.py
            path: awx_krm/checks.py
          - key: evidence.py
            path: awx_krm/evidence.py
          - key: gate.py
            path: awx_krm/gate.py
          - key: hop_nodes.py
            path: awx_krm/hop_nodes.py
          - key: kube_api.py
            path: awx_krm/kube_api.py
          - key: migrate.py
            path: awx_krm/migrate.py
          - key: refusal.py
            path: awx_krm/refusal.py
          - key: gate.json
            path: gate.json
          - key: bootstrap.json
            path: bootstrap.json
          name: awx-scripts
        name: awx-krm-migration
      - configMap:
          name: awx-state
          optional: true
        name: awx-krm-state
      - emptyDir: {}
        name: awx-krm-tmp
      - name: awx-krm-admin
        secret:
          items:
          - key: password
            path: password
          secretName: awx-admin-password
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Force=true,Replace=true
    kustomize.toolkit.fluxcd.io/force: enabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-secrets
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: awx-secrets-17068b080b
  namespace: awx
spec:
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: 72928e1e830232c5dab0c7840470f49f
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: awx-secrets
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/version: 24.6.1
    spec:
      containers:
      - args:
        - awx-python
        - /opt/awx-krm
        - make_secrets
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        name: secrets
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /opt/awx-krm
          name: awx-krm-secrets
          readOnly: true
      restartPolicy: Never
      serviceAccountName: awx-secrets
      volumes:
      - configMap:
          items:
          - key: __main__.py
            path: __main__.py
          - key: evidence.py
            path: awx_krm/evidence.py
          - key: kube_api.py
            path: awx_krm/kube_api.py
          - key: make_secrets.py
            path: awx_krm/make_secrets.py
          - key: secret_values.py
            path: awx_krm/secret_values.py
          - key: secrets.json
            path: secrets.json
          name: awx-scripts
        name: awx-krm-secrets
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx
  namespace: awx
spec:
  hostnames:
  - awx.example.com
  parentRefs:
  - group: gateway.networking.k8s.io
    kind: Gateway
    name: public
    namespace: gateways
    sectionName: https
  rules:
  - backendRefs:
    - group: ""
      kind: Service
      name: awx-service
      port: 80
      weight: 1
    matches:
    - path:
        type: PathPrefix
        value: /
