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
    CONTROL_PLANE_EXECUTION_ENVIRONMENT = "registry.example.com/mirror/ansible/awx-ee:24.6.1"
    GLOBAL_JOB_EXECUTION_ENVIRONMENTS = [
        {"name": "AWX EE (latest)", "image": "registry.example.com/mirror/ansible/awx-ee:latest"},
        {"name": "AWX EE (24.6.1)", "image": "registry.example.com/mirror/ansible/awx-ee:24.6.1"},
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

    import json
    import sys
    import uuid
    from pathlib import Path

    from awx.main.models import Instance, ReceptorAddress
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import transaction
    from evidence import mounted

    CONFIG = json.loads(Path(__file__).with_name("bootstrap.json").read_bytes())


    def secret(path: str) -> str:
        """A line end that `echo` added is no part of a password that people type."""
        return Path("/etc/awx-krm", path).read_text().rstrip("\n")


    def set_up_admin() -> None:
        password = secret("admin/password")
        admin = User.objects.filter(username=CONFIG["admin_user"]).first()
        if not password and (admin is None or CONFIG["admin_password_sync"]):
            sys.exit("The admin's password is empty. Give its Secret one.")
        if admin is None:
            User.objects.create_superuser(CONFIG["admin_user"], CONFIG["admin_email"], password)
            print("Created the admin.")
        elif CONFIG["admin_password_sync"] and not admin.check_password(password):
            admin.set_password(password)
            admin.save()
            print("Set the admin's password to the Secret's.")


    def register_execution_environments() -> None:
        login: dict[str, str | bool] = {}
        if Path("/etc/awx-krm/registry").exists():
            login = {f"registry_{key}": secret(f"registry/{key}") for key in ("url", "username", "password")}
            login["verify_ssl"] = mounted("registry/ssl_verify").lower() not in ("false", "f", "no", "n", "off", "0")
        call_command("register_default_execution_environments", **login)


    def mark(hostname: str) -> str:
        """The uuid by which we know our own hop nodes. It is stored, so it must never change."""
        return str(uuid.uuid5(uuid.NAMESPACE_URL, "https://awx-krm.dev/hop/" + hostname))


    def register_hop_node(name: str, external: str) -> None:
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


    def set_up_hop_nodes() -> None:
        wanted = {node["name"]: node["external"] for node in CONFIG["hop_nodes"]}
        for node in Instance.objects.filter(node_type="hop").exclude(hostname__in=wanted):
            if node.uuid == mark(node.hostname):
                print("Deregistering hop node", node.hostname)
                node.delete()
        for name, external in wanted.items():
            register_hop_node(name, external)


    def run() -> None:
        with transaction.atomic():
            set_up_admin()  # first: without an admin the demo data is left half made
            register_execution_environments()
            if CONFIG["create_preload_data"]:
                call_command("create_preload_data")
            set_up_hop_nodes()
  checks.py: |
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
  evidence.py: |
    """What the gate goes by: what was rendered, the mounted Secrets and state, and the database."""

    import json
    import os
    import re
    from collections.abc import Iterator
    from pathlib import Path
    from typing import Any

    import awx
    from django.db import connection

    CONFIG = json.loads(Path(__file__).with_name("gate.json").read_bytes())
    INSTANCE, MANAGED_VERSION = CONFIG["instance"], CONFIG["managed_version"]
    DRAIN_SECONDS = int(os.environ.get("DRAIN_SECONDS", 0))
    # The stages of version_change.py, which names its connection after them.
    DRAINING, TAKING_OVER = "awx-krm-draining", "awx-krm-taking-over"
    CIPHERTEXT = re.compile(r"\$encrypted\$(?:UTF8\$)?AESCBC\$[\w+/=]+")


    def mounted(path: str) -> str:
        file = Path("/etc/awx-krm", path)
        return file.read_text().strip() if file.exists() else ""


    def query(sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        with connection.cursor() as cursor:
            cursor.execute(sql, parameters or None)
            return list(cursor.fetchall())


    def has_column(table: str, column: str) -> bool:
        return bool(query("SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass(%s) AND attname = %s", table, column))


    def completed_steps() -> set[str]:
        """The restores and moves that the database has had."""
        if not has_column("awx_krm.completed_steps", "name"):
            return set()
        return {name for (name,) in query("SELECT name FROM awx_krm.completed_steps")}


    def pending_steps() -> set[str]:
        return set(CONFIG["steps"]) - completed_steps()


    def half_loaded() -> bool:
        """A restore or move keeps these schemas while it works, and leaves them if it is cut off."""
        return bool(query("SELECT 1 FROM pg_namespace WHERE nspname IN ('awx_krm_aside', 'awx_krm_moving')"))


    def recorded_steps() -> set[str]:
        """The steps that were complete when the migration Job last ran."""
        return set(mounted("state/completed_steps").splitlines())


    def database_id() -> str:
        """The moment of the first migration: no two databases share it, and every copy keeps it."""
        if not has_column("django_migrations", "applied"):
            return ""
        first = query("SELECT min(applied) AT TIME ZONE 'UTC' FROM django_migrations")[0][0]
        return first.isoformat() if first else ""


    def nodes_of_another_version() -> list[str]:
        """The task pods that run another AWX than this image's. Each reports to the database once a minute."""
        if not (has_column("main_instance", "version") and has_column("main_instance", "node_state")):
            return []
        nodes = """
            SELECT hostname FROM main_instance
            WHERE node_type IN ('control', 'hybrid') AND node_state = 'ready' AND version NOT IN ('', %s)
                AND last_seen > now() - interval '3 minutes'
            ORDER BY 1
        """
        return [name for (name,) in query(nodes, awx.__version__)]


    def is_at_stage(stage: str) -> bool:
        sessions = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
        return bool(query(sessions, stage))


    def secret_host() -> str:
        return mounted("database/" + CONFIG["host_key"])


    def version_of_secret_host() -> int | None:
        """None unless the host is this instance's managed database. The name of version 12 has no number."""
        match = re.match(re.escape(INSTANCE) + r"-postgres(?:-(\d+))?(?:\.|$)", secret_host())
        return int(match[1] or 12) if match else None


    def rows_with_ciphertext(table: str, column: str) -> list[tuple[Any, ...]]:
        """Reads with SQL, since the schema may be older than this image's models."""
        if not has_column(table, column):
            return []
        rows = f"SELECT id, {column}::text FROM {table} WHERE {column}::text LIKE %s ORDER BY id DESC LIMIT 200"
        return query(rows, "%$encrypted$%AESCBC%")


    def encrypted_values() -> Iterator[tuple[str, int | None, str]]:
        """Yields stored secrets, each after the field name and the row id that went into its key."""
        for pk, text in rows_with_ciphertext("main_credential", "inputs"):
            for field, value in json.loads(text).items():
                if CIPHERTEXT.fullmatch(str(value)):
                    yield field, pk, value
        for table, column in (("conf_setting", "value"), ("main_notificationtemplate", "notification_configuration")):
            for pk, text in rows_with_ciphertext(table, column):
                yield from ((column, pk, value) for value in CIPHERTEXT.findall(text))
        for _, text in rows_with_ciphertext("main_oauth2application", "client_secret"):
            yield "value", None, text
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

    import time
    from collections.abc import Callable

    import awx
    import checks
    import django
    import evidence
    from django.db import OperationalError, connection
    from django.db.migrations.executor import MigrationExecutor

    # Without these, the lock of a pod whose node has died would stay for hours.
    KEEPALIVES = "SELECT set_config('tcp_keepalives_idle', '15', false), set_config('tcp_keepalives_interval', '15', false)"
    # A migration Job that shows no sign of life for this many seconds has probably ended.
    JOB_OVERDUE = 10 * 60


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


    def unfinished_step() -> str | None:
        if evidence.half_loaded():
            return (
                "a restore or move that has begun. If it was interrupted, "
                "let its Job run again, or run `CALL awx_krm.undo_load()` in the database."
            )
        # Before the wait: a step whose database has since been lost will never finish again.
        checks.enforce(checks.database_version, checks.database_identity)
        pending = evidence.pending_steps()
        return f"{', '.join(sorted(pending))} to finish; its Job's log says how far it is" if pending else None


    def enter() -> None:
        """Returns when the right database answers, and no restore or move is left to do."""
        checks.enforce(checks.renamed, checks.database_type)
        awx.prepare_env()
        connection.settings_dict["OPTIONS"].update(application_name="awx-krm-gate", connect_timeout=10)
        wait(unfinished_step)
        django.setup()


    def lock(function: str) -> bool:
        """Tries for the migration lock, which lasts as long as the connection."""
        evidence.query(KEEPALIVES)
        return evidence.query(f"SELECT {function}(hashtext('awx-migrate'))")[0][0]


    def check_data() -> None:
        """Call it with the lock held, so that no migration changes the answer."""
        # The key before the version: loading AWX's migrations decrypts its settings, and crashes on a wrong key.
        checks.enforce(checks.database_version, checks.database_identity, checks.secret_key, checks.awx_version)


    def migration_at_work() -> str | None:
        # The Job holds the lock until it has also set up the admin and the execution environments.
        if not lock("pg_try_advisory_lock_shared"):
            return "the migration Job to finish"
        if evidence.is_at_stage(evidence.DRAINING) and evidence.nodes_of_another_version():
            return "the migration Job, which lets the running jobs finish first"
        return None


    def left_for_migration(waited: float) -> str | None:
        check_data()
        executor = MigrationExecutor(connection)
        if pending := executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return f"{len(pending)} migrations are pending"
        # A new version need not change the schema, but its first task pod still stops the old ones.
        if waited < evidence.DRAIN_SECONDS and not evidence.is_at_stage(evidence.TAKING_OVER):
            return "another version of AWX may be running jobs" if evidence.nodes_of_another_version() else None
        return None


    def await_migration() -> None:
        started = job_seen = time.monotonic()

        def obstacle() -> str | None:
            nonlocal job_seen
            if at_work := migration_at_work():
                job_seen = time.monotonic()
                return at_work
            if not (left := left_for_migration(time.monotonic() - started)):
                return None
            overdue = time.monotonic() - job_seen > JOB_OVERDUE
            advice = " It is overdue: read its log, and if it has ended, delete it and apply again." if overdue else ""
            return f"the migration Job to start: {left}.{advice}"

        wait(obstacle)


    if __name__ == "__main__":
        enter()
        await_migration()
        print("The database is ready.")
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
  make_secrets.py: |
    """Creates each of the instance's Secrets that does not exist."""

    import json
    from pathlib import Path

    import kube_api
    from secret_values import GENERATED, generate

    CONFIG = json.loads(Path(__file__).with_name("secrets.json").read_bytes())


    def main() -> None:
        for role, name in CONFIG["secrets"].items():
            secret = generate(role, CONFIG["instance"])
            secret["metadata"] = {"name": name, "labels": CONFIG["labels"], "annotations": {GENERATED: "true"}}
            if role == "postgres-configuration":
                secret["stringData"].update(CONFIG["database"])
            print(f"Secret {name}:", "created" if kube_api.create("secrets", secret) else "exists", flush=True)


    if __name__ == "__main__":
        main()
  migrate.py: |
    """Migrates the database and sets AWX up. Any number of these may run at once, and again."""

    import subprocess
    import sys

    import evidence
    import gate
    import kube_api
    import refusal


    def lock_held_elsewhere() -> str | None:
        return None if gate.lock("pg_try_advisory_lock") else "another migration to finish"


    def record_state() -> None:
        """Tells later runs of the gate which database this instance has."""
        name = evidence.INSTANCE + "-state"
        state = {
            "metadata": {"name": name, "labels": {"app.kubernetes.io/part-of": evidence.INSTANCE}},
            "data": {
                "database_id": evidence.database_id(),
                "postgres_major_version": str(evidence.MANAGED_VERSION or ""),
                "completed_steps": "\n".join(sorted(evidence.completed_steps())),
            },
        }
        if not kube_api.create("configmaps", state):
            kube_api.request("PATCH", "configmaps/" + name, state)


    def take_lock() -> None:
        gate.wait(lock_held_elsewhere)
        gate.check_data()


    def migrate() -> None:
        if subprocess.call(["awx-manage", "migrate", "--noinput"]):
            sys.exit("The migration failed. The next try goes on from where it stopped.")

        import bootstrap  # needs Django set up

        bootstrap.run()
        record_state()
        print("AWX is migrated and set up.")


    def main() -> None:
        refusal.report_earlier()
        gate.enter()
        take_lock()
        if evidence.DRAIN_SECONDS and evidence.nodes_of_another_version():
            import version_change  # only there with termination_grace_period_seconds

            with version_change.jobs_paused():
                take_lock()
                migrate()
        else:
            migrate()


    if __name__ == "__main__":
        main()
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

    import psycopg

    DATABASE = runpy.run_path("/etc/tower/conf.d/credentials.py")["DATABASES"]["default"]
    # A user's settings may change either of the two.
    STATE = "SELECT node_state FROM main_instance WHERE hostname = %s OR uuid = %s"

    address = {name.lower(): DATABASE[name] for name in ("HOST", "PORT", "USER", "PASSWORD")}
    with psycopg.connect(dbname=DATABASE["NAME"], **address, **DATABASE["OPTIONS"]) as connection:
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
  name: awx-projects-claim
  namespace: awx
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 8Gi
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
        awx-krm.dev/checksum: 6155259b3d6ff545e7d0deba74c13077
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
        image: registry.example.com/mirror/library/redis:7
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
        image: registry.example.com/mirror/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        name: awx-task
        readinessProbe:
          exec:
            command:
            - awx-python
            - /opt/awx-krm/task_ready.py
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
        image: registry.example.com/mirror/ansible/awx-ee:24.6.1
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
        image: registry.example.com/mirror/ansible/awx:24.6.1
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
        - /opt/awx-krm/gate.py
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
        image: registry.example.com/mirror/ansible/awx:24.6.1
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
        image: registry.example.com/mirror/ansible/awx-ee:24.6.1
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
      - command:
        - /bin/sh
        - -c
        - |
          projects=/var/lib/awx/projects
          chgrp 1000 $projects && chmod g+rwx,o+rx $projects || echo "Left $projects as it is; AWX must be able to write there."
        env:
        - name: MY_POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        image: registry.example.com/mirror/centos/centos:stream9
        imagePullPolicy: IfNotPresent
        name: init-projects
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        volumeMounts:
        - mountPath: /var/lib/awx/projects
          name: awx-projects
      securityContext:
        fsGroup: 1000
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
          - key: gate.py
            path: gate.py
          - key: checks.py
            path: checks.py
          - key: evidence.py
            path: evidence.py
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
      - name: awx-projects
        persistentVolumeClaim:
          claimName: awx-projects-claim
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
      - configMap:
          items:
          - key: task_ready.py
            path: task_ready.py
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
        awx-krm.dev/checksum: f23c1f870d0435802d03f48038b73ef7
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
        image: registry.example.com/mirror/library/redis:7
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
        image: registry.example.com/mirror/ansible/awx:24.6.1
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
        - mountPath: /var/lib/awx/projects
          name: awx-projects
        - mountPath: /opt/awx-krm
          name: awx-krm-stop
          readOnly: true
      - args:
        - /usr/bin/launch_awx_rsyslog.sh
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_rsyslog.conf
        image: registry.example.com/mirror/ansible/awx:24.6.1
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
        - /opt/awx-krm/gate.py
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
        image: registry.example.com/mirror/ansible/awx:24.6.1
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
          projects=/var/lib/awx/projects
          chgrp 1000 $projects && chmod g+rwx,o+rx $projects || echo "Left $projects as it is; AWX must be able to write there."
        env:
        - name: MY_POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        image: registry.example.com/mirror/centos/centos:stream9
        imagePullPolicy: IfNotPresent
        name: init-projects
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        volumeMounts:
        - mountPath: /var/lib/awx/projects
          name: awx-projects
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
          - key: gate.py
            path: gate.py
          - key: checks.py
            path: checks.py
          - key: evidence.py
            path: evidence.py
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
      - name: awx-projects
        persistentVolumeClaim:
          claimName: awx-projects-claim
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
        image: registry.example.com/mirror/sclorg/postgresql-15-c9s:latest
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
  name: awx-migration-b5780802e2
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
        awx-krm.dev/checksum: de54c9314d2bf2029ea78d6ec3159e34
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
        - /opt/awx-krm/migrate.py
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
        image: registry.example.com/mirror/ansible/awx:24.6.1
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
          - key: migrate.py
            path: migrate.py
          - key: bootstrap.py
            path: bootstrap.py
          - key: kube_api.py
            path: kube_api.py
          - key: refusal.py
            path: refusal.py
          - key: bootstrap.json
            path: bootstrap.json
          - key: gate.py
            path: gate.py
          - key: checks.py
            path: checks.py
          - key: evidence.py
            path: evidence.py
          - key: gate.json
            path: gate.json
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
  name: awx-secrets-3d2009ae31
  namespace: awx
spec:
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: 38e2b4fdaab8d4b6ef2302721ff505fe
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
        - /opt/awx-krm/make_secrets.py
        image: registry.example.com/mirror/ansible/awx:24.6.1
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
          - key: make_secrets.py
            path: make_secrets.py
          - key: secret_values.py
            path: secret_values.py
          - key: kube_api.py
            path: kube_api.py
          - key: secrets.json
            path: secrets.json
          name: awx-scripts
        name: awx-krm-secrets
