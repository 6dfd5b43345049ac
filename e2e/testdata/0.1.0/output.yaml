apiVersion: v1
kind: ServiceAccount
metadata:
  name: awx
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: awx
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
rules:
- verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
  apiGroups:
  - ""
  resources:
  - pods
- verbs:
  - get
  apiGroups:
  - ""
  resources:
  - pods/log
- verbs:
  - create
  apiGroups:
  - ""
  resources:
  - pods/attach
- verbs:
  - get
  - create
  - delete
  apiGroups:
  - ""
  resources:
  - secrets
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: awx
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
subjects:
- kind: ServiceAccount
  name: awx
  namespace: the-namespace
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: awx-awx-configmap
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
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
    processes = 1
    max-requests = 1000
    buffer-size = 32768
    lazy-apps = true
    no-orphans = true
    vacuum = true
    manage-script-name = true
    mount = $(UWSGI_MOUNT_PATH)=awx.wsgi:application
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: awx-scripts
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
data:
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
                sys.exit(f"Refusing to start: {objection} (If this is wrong, add {check.__name__} to skip_checks.)")
  drain.sh: |
    # Before the task container stops: takes no new jobs, and waits for the running ones.
    # The sidecars follow these two files in await-drain.sh.
    pulse=/var/lib/pre-stop/pulse
    ended=/var/lib/pre-stop/ended
    [ -w /proc/1/fd/1 ] && exec >>/proc/1/fd/1 2>&1

    while date +%s >$pulse; do sleep 1; done &
    beating=$!

    PYTHONUNBUFFERED=1 awx-manage disable_instance --wait --retry=inf --retry_sleep=5
    status=$?
    [ $status = 0 ] || echo "Draining failed, so the pod stops now."

    kill $beating
    touch $ended
    exit $status
  evidence.py: |
    """What the gate goes by: what was rendered, the mounted Secrets and state, and the database."""

    import json
    import re
    from collections.abc import Iterator
    from pathlib import Path
    from typing import Any

    from django.db import connection

    CONFIG = json.loads(Path(__file__).with_name("gate.json").read_bytes())
    INSTANCE, MANAGED_VERSION = CONFIG["instance"], CONFIG["managed_version"]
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
        # Without keepalives, the lock of a pod whose node has died would stay for hours.
        for setting in ("tcp_keepalives_idle", "tcp_keepalives_interval"):
            evidence.query("SELECT set_config(%s, '15', false)", setting)
        return evidence.query(f"SELECT {function}(hashtext('awx-migrate'))")[0][0]


    def check_data() -> None:
        """Call it with the lock held, so that no migration changes the answer."""
        # The key before the version: loading AWX's migrations decrypts its settings, and crashes on a wrong key.
        checks.enforce(checks.database_version, checks.database_identity, checks.secret_key, checks.awx_version)


    def unfinished_migration() -> str | None:
        # The Job holds the lock until it has also set up the admin and the execution environments.
        if not lock("pg_try_advisory_lock_shared"):
            return "the migration Job to finish"
        check_data()
        executor = MigrationExecutor(connection)
        pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
        if not pending:
            return None
        return f"the migration Job: {len(pending)} migrations are pending. If it has ended, delete it and apply again."


    if __name__ == "__main__":
        enter()
        wait(unfinished_migration)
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


    def main() -> None:
        gate.enter()
        gate.wait(lock_held_elsewhere)
        gate.check_data()
        if subprocess.call(["awx-manage", "migrate", "--noinput"]):
            sys.exit("The migration failed. The next try goes on from where it stopped.")

        import bootstrap  # needs Django set up

        bootstrap.run()
        record_state()
        print("AWX is migrated and set up.")


    if __name__ == "__main__":
        main()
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
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: awx-secrets
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: awx-secrets
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
rules:
- verbs:
  - create
  apiGroups:
  - ""
  resources:
  - secrets
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: awx-secrets
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
subjects:
- kind: ServiceAccount
  name: awx-secrets
  namespace: the-namespace
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx-secrets
---
apiVersion: batch/v1
kind: Job
metadata:
  name: awx-secrets-798aa13287
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-secrets
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  annotations:
    argocd.argoproj.io/sync-options: Force=true,Replace=true
    kustomize.toolkit.fluxcd.io/force: enabled
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: awx-secrets
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/version: 24.6.1
      annotations:
        awx-krm.dev/checksum: 38e2b4fdaab8d4b6ef2302721ff505fe
    spec:
      volumes:
      - name: awx-krm-secrets
        configMap:
          name: awx-scripts
          items:
          - key: make_secrets.py
            path: make_secrets.py
          - key: secret_values.py
            path: secret_values.py
          - key: kube_api.py
            path: kube_api.py
          - key: secrets.json
            path: secrets.json
      containers:
      - name: secrets
        image: quay.io/ansible/awx:24.6.1
        args:
        - awx-python
        - /opt/awx-krm/make_secrets.py
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-krm-secrets
          readOnly: true
          mountPath: /opt/awx-krm
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
      restartPolicy: Never
      serviceAccountName: awx-secrets
---
apiVersion: v1
kind: Service
metadata:
  name: awx-postgres-15
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-15-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-15
    app.kubernetes.io/part-of: awx
  annotations:
    argocd.argoproj.io/sync-wave: "1"
spec:
  ports:
  - port: 5432
  selector:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-15-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-15
    app.kubernetes.io/part-of: awx
  clusterIP: None
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: awx-postgres-15
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-15-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-15
    app.kubernetes.io/part-of: awx
  annotations:
    argocd.argoproj.io/sync-wave: "1"
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: database
      app.kubernetes.io/instance: postgres-15-awx
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/name: postgres-15
  template:
    metadata:
      labels:
        app.kubernetes.io/component: database
        app.kubernetes.io/instance: postgres-15-awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: postgres-15
        app.kubernetes.io/part-of: awx
    spec:
      containers:
      - name: postgres
        image: quay.io/sclorg/postgresql-15-c9s:latest
        ports:
        - name: postgres-15
          containerPort: 5432
        env:
        - name: POSTGRESQL_DATABASE
          valueFrom:
            secretKeyRef:
              name: awx-postgres-configuration
              key: database
        - name: POSTGRESQL_USER
          valueFrom:
            secretKeyRef:
              name: awx-postgres-configuration
              key: username
        - name: POSTGRESQL_PASSWORD
          valueFrom:
            secretKeyRef:
              name: awx-postgres-configuration
              key: password
        - name: POSTGRES_DB
          valueFrom:
            secretKeyRef:
              name: awx-postgres-configuration
              key: database
        - name: POSTGRES_USER
          valueFrom:
            secretKeyRef:
              name: awx-postgres-configuration
              key: username
        - name: POSTGRES_PASSWORD
          valueFrom:
            secretKeyRef:
              name: awx-postgres-configuration
              key: password
        - name: PGDATA
          value: /var/lib/pgsql/data/userdata
        - name: POSTGRES_INITDB_ARGS
          value: --auth-host=scram-sha-256
        - name: POSTGRES_HOST_AUTH_METHOD
          value: scram-sha-256
        resources:
          requests:
            cpu: 10m
            memory: 64Mi
        volumeMounts:
        - name: postgres-15
          mountPath: /var/lib/pgsql/data
          subPath: data
        readinessProbe:
          exec:
            command:
            - pg_isready
            - --quiet
            - --host=127.0.0.1
          timeoutSeconds: 5
          periodSeconds: 5
          failureThreshold: 6
        imagePullPolicy: IfNotPresent
      automountServiceAccountToken: false
      securityContext:
        fsGroup: 26
        fsGroupChangePolicy: OnRootMismatch
  volumeClaimTemplates:
  - metadata:
      name: postgres-15
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 8Gi
  serviceName: awx
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: awx-migration
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: awx-migration
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
rules:
- verbs:
  - create
  apiGroups:
  - ""
  resources:
  - configmaps
- verbs:
  - patch
  apiGroups:
  - ""
  resources:
  - configmaps
  resourceNames:
  - awx-state
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: awx-migration
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
subjects:
- kind: ServiceAccount
  name: awx-migration
  namespace: the-namespace
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx-migration
---
apiVersion: batch/v1
kind: Job
metadata:
  name: awx-migration-2ac5b48888
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-migration
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  annotations:
    argocd.argoproj.io/sync-options: Force=true,Replace=true
    argocd.argoproj.io/sync-wave: "2"
    kustomize.toolkit.fluxcd.io/force: enabled
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: awx-migration
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/version: 24.6.1
      annotations:
        awx-krm.dev/checksum: aec293823bc5c28d48a5e0dd86402786
    spec:
      volumes:
      - name: awx-settings
        configMap:
          name: awx-awx-configmap
          items:
          - key: settings
            path: settings.py
      - name: awx-application-credentials
        configMap:
          name: awx-awx-configmap
          items:
          - key: credentials.py
            path: credentials.py
          - key: ldap.py
            path: ldap.py
          - key: execution_environments.py
            path: execution_environments.py
      - name: awx-secret-key
        secret:
          secretName: awx-secret-key
          items:
          - key: secret_key
            path: SECRET_KEY
      - name: awx-krm-broadcast-websocket
        secret:
          secretName: awx-broadcast-websocket
          items:
          - key: secret
            path: secret
      - name: awx-krm-database
        secret:
          secretName: awx-postgres-configuration
      - name: awx-krm-migration
        configMap:
          name: awx-scripts
          items:
          - key: migrate.py
            path: migrate.py
          - key: bootstrap.py
            path: bootstrap.py
          - key: kube_api.py
            path: kube_api.py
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
      - name: awx-krm-state
        configMap:
          name: awx-state
          optional: true
      - name: awx-krm-tmp
        emptyDir: {}
      - name: awx-krm-admin
        secret:
          secretName: awx-admin-password
          items:
          - key: password
            path: password
      containers:
      - name: migration-job
        image: quay.io/ansible/awx:24.6.1
        args:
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
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-settings
          readOnly: true
          mountPath: /etc/tower/settings.py
          subPath: settings.py
        - name: awx-application-credentials
          readOnly: true
          mountPath: /etc/tower/conf.d/credentials.py
          subPath: credentials.py
        - name: awx-secret-key
          readOnly: true
          mountPath: /etc/tower/SECRET_KEY
          subPath: SECRET_KEY
        - name: awx-krm-broadcast-websocket
          readOnly: true
          mountPath: /etc/awx-krm/broadcast-websocket
        - name: awx-krm-database
          readOnly: true
          mountPath: /etc/awx-krm/database
        - name: awx-krm-migration
          readOnly: true
          mountPath: /opt/awx-krm
        - name: awx-krm-state
          readOnly: true
          mountPath: /etc/awx-krm/state
        - name: awx-krm-tmp
          mountPath: /tmp
        - name: awx-application-credentials
          readOnly: true
          mountPath: /etc/tower/conf.d/execution_environments.py
          subPath: execution_environments.py
        - name: awx-krm-admin
          readOnly: true
          mountPath: /etc/awx-krm/admin
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
      restartPolicy: Never
      serviceAccountName: awx-migration
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: awx-projects-claim
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "3"
    kustomize.toolkit.fluxcd.io/prune: disabled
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
  name: awx-web
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-web
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  annotations:
    argocd.argoproj.io/sync-wave: "3"
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: awx
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/name: awx-web
  template:
    metadata:
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: awx-web
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/version: 24.6.1
      annotations:
        awx-krm.dev/checksum: ae73c8abce89b7895aa666e3163902be
        kubectl.kubernetes.io/default-container: awx-web
    spec:
      volumes:
      - name: awx-settings
        configMap:
          name: awx-awx-configmap
          items:
          - key: settings
            path: settings.py
      - name: awx-application-credentials
        configMap:
          name: awx-awx-configmap
          items:
          - key: credentials.py
            path: credentials.py
          - key: ldap.py
            path: ldap.py
          - key: execution_environments.py
            path: execution_environments.py
      - name: awx-secret-key
        secret:
          secretName: awx-secret-key
          items:
          - key: secret_key
            path: SECRET_KEY
      - name: awx-krm-broadcast-websocket
        secret:
          secretName: awx-broadcast-websocket
          items:
          - key: secret
            path: secret
      - name: awx-krm-database
        secret:
          secretName: awx-postgres-configuration
      - name: awx-krm-gate
        configMap:
          name: awx-scripts
          items:
          - key: gate.py
            path: gate.py
          - key: checks.py
            path: checks.py
          - key: evidence.py
            path: evidence.py
          - key: gate.json
            path: gate.json
      - name: awx-krm-state
        configMap:
          name: awx-state
          optional: true
      - name: awx-krm-tmp
        emptyDir: {}
      - name: awx-projects
        persistentVolumeClaim:
          claimName: awx-projects-claim
      - name: awx-redis-config
        configMap:
          name: awx-awx-configmap
          items:
          - key: redis_conf
            path: redis.conf
      - name: awx-redis-socket
        emptyDir: {}
      - name: awx-redis-data
        emptyDir: {}
      - name: rsyslog-socket
        emptyDir: {}
      - name: awx-nginx-conf
        configMap:
          name: awx-awx-configmap
          items:
          - key: nginx_conf
            path: nginx.conf
      - name: awx-uwsgi-config
        configMap:
          name: awx-awx-configmap
          items:
          - key: uwsgi_conf
            path: uwsgi.conf
      - name: awx-receptor-work-signing
        secret:
          secretName: awx-receptor-work-signing
      - name: awx-receptor-ca
        secret:
          secretName: awx-receptor-ca
      initContainers:
      - name: init-database
        image: quay.io/ansible/awx:24.6.1
        command:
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
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-settings
          readOnly: true
          mountPath: /etc/tower/settings.py
          subPath: settings.py
        - name: awx-application-credentials
          readOnly: true
          mountPath: /etc/tower/conf.d/credentials.py
          subPath: credentials.py
        - name: awx-secret-key
          readOnly: true
          mountPath: /etc/tower/SECRET_KEY
          subPath: SECRET_KEY
        - name: awx-krm-broadcast-websocket
          readOnly: true
          mountPath: /etc/awx-krm/broadcast-websocket
        - name: awx-krm-database
          readOnly: true
          mountPath: /etc/awx-krm/database
        - name: awx-krm-gate
          readOnly: true
          mountPath: /opt/awx-krm
        - name: awx-krm-state
          readOnly: true
          mountPath: /etc/awx-krm/state
        - name: awx-krm-tmp
          mountPath: /tmp
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
      - name: init-projects
        image: quay.io/centos/centos:stream9
        command:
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
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-projects
          mountPath: /var/lib/awx/projects
        imagePullPolicy: IfNotPresent
      containers:
      - name: redis
        image: docker.io/redis:7
        args:
        - redis-server
        - /etc/redis.conf
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-redis-config
          readOnly: true
          mountPath: /etc/redis.conf
          subPath: redis.conf
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: awx-redis-data
          mountPath: /data
        imagePullPolicy: IfNotPresent
      - name: awx-web
        image: quay.io/ansible/awx:24.6.1
        args:
        - /usr/bin/launch_awx_web.sh
        ports:
        - containerPort: 8052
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
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-settings
          readOnly: true
          mountPath: /etc/tower/settings.py
          subPath: settings.py
        - name: awx-application-credentials
          readOnly: true
          mountPath: /etc/tower/conf.d/credentials.py
          subPath: credentials.py
        - name: awx-secret-key
          readOnly: true
          mountPath: /etc/tower/SECRET_KEY
          subPath: SECRET_KEY
        - name: awx-krm-broadcast-websocket
          readOnly: true
          mountPath: /etc/awx-krm/broadcast-websocket
        - name: awx-krm-database
          readOnly: true
          mountPath: /etc/awx-krm/database
        - name: awx-application-credentials
          readOnly: true
          mountPath: /etc/tower/conf.d/execution_environments.py
          subPath: execution_environments.py
        - name: awx-application-credentials
          readOnly: true
          mountPath: /etc/tower/conf.d/ldap.py
          subPath: ldap.py
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: rsyslog-socket
          mountPath: /var/run/awx-rsyslog
        - name: awx-nginx-conf
          readOnly: true
          mountPath: /etc/nginx/nginx.conf
          subPath: nginx.conf
        - name: awx-uwsgi-config
          readOnly: true
          mountPath: /etc/tower/uwsgi.ini
          subPath: uwsgi.conf
        - name: awx-receptor-work-signing
          readOnly: true
          mountPath: /etc/receptor/work_public_key.pem
          subPath: work-public-key.pem
        - name: awx-receptor-ca
          readOnly: true
          mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          subPath: tls.crt
        - name: awx-receptor-ca
          readOnly: true
          mountPath: /etc/receptor/tls/ca/mesh-CA.key
          subPath: tls.key
        - name: awx-projects
          mountPath: /var/lib/awx/projects
        readinessProbe:
          httpGet:
            path: /api/v2/ping/
            port: 8052
            scheme: HTTP
          initialDelaySeconds: 1
          timeoutSeconds: 10
          periodSeconds: 10
          failureThreshold: 3
        imagePullPolicy: IfNotPresent
      - name: awx-rsyslog
        image: quay.io/ansible/awx:24.6.1
        args:
        - /usr/bin/launch_awx_rsyslog.sh
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_rsyslog.conf
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-settings
          readOnly: true
          mountPath: /etc/tower/settings.py
          subPath: settings.py
        - name: awx-application-credentials
          readOnly: true
          mountPath: /etc/tower/conf.d/credentials.py
          subPath: credentials.py
        - name: awx-secret-key
          readOnly: true
          mountPath: /etc/tower/SECRET_KEY
          subPath: SECRET_KEY
        - name: awx-krm-broadcast-websocket
          readOnly: true
          mountPath: /etc/awx-krm/broadcast-websocket
        - name: awx-krm-database
          readOnly: true
          mountPath: /etc/awx-krm/database
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: rsyslog-socket
          mountPath: /var/run/awx-rsyslog
        imagePullPolicy: IfNotPresent
      serviceAccountName: awx
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: awx-task
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-task
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  annotations:
    argocd.argoproj.io/sync-wave: "3"
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: awx
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/name: awx-task
  template:
    metadata:
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: awx-task
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/version: 24.6.1
      annotations:
        awx-krm.dev/checksum: c241862f8a118d99cab81fb4b64f2ab8
        kubectl.kubernetes.io/default-container: awx-task
    spec:
      volumes:
      - name: awx-settings
        configMap:
          name: awx-awx-configmap
          items:
          - key: settings
            path: settings.py
      - name: awx-application-credentials
        configMap:
          name: awx-awx-configmap
          items:
          - key: credentials.py
            path: credentials.py
          - key: ldap.py
            path: ldap.py
          - key: execution_environments.py
            path: execution_environments.py
      - name: awx-secret-key
        secret:
          secretName: awx-secret-key
          items:
          - key: secret_key
            path: SECRET_KEY
      - name: awx-krm-broadcast-websocket
        secret:
          secretName: awx-broadcast-websocket
          items:
          - key: secret
            path: secret
      - name: awx-krm-database
        secret:
          secretName: awx-postgres-configuration
      - name: awx-krm-gate
        configMap:
          name: awx-scripts
          items:
          - key: gate.py
            path: gate.py
          - key: checks.py
            path: checks.py
          - key: evidence.py
            path: evidence.py
          - key: gate.json
            path: gate.json
      - name: awx-krm-state
        configMap:
          name: awx-state
          optional: true
      - name: awx-krm-tmp
        emptyDir: {}
      - name: awx-receptor-tls
        emptyDir: {}
      - name: awx-receptor-ca
        secret:
          secretName: awx-receptor-ca
      - name: awx-projects
        persistentVolumeClaim:
          claimName: awx-projects-claim
      - name: awx-redis-config
        configMap:
          name: awx-awx-configmap
          items:
          - key: redis_conf
            path: redis.conf
      - name: awx-redis-socket
        emptyDir: {}
      - name: awx-redis-data
        emptyDir: {}
      - name: awx-krm-drain
        configMap:
          name: awx-scripts
          items:
          - key: drain.sh
            path: drain.sh
          - key: await-drain.sh
            path: await-drain.sh
      - name: pre-stop-data
        emptyDir: {}
      - name: rsyslog-socket
        emptyDir: {}
      - name: awx-receptor-config
        emptyDir: {}
      - name: awx-receptor-work-signing
        secret:
          secretName: awx-receptor-work-signing
      - name: receptor-socket
        emptyDir: {}
      - name: awx-default-receptor-config
        configMap:
          name: awx-awx-configmap
          items:
          - key: receptor_conf
            path: receptor.conf
      initContainers:
      - name: init-database
        image: quay.io/ansible/awx:24.6.1
        command:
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
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-settings
          readOnly: true
          mountPath: /etc/tower/settings.py
          subPath: settings.py
        - name: awx-application-credentials
          readOnly: true
          mountPath: /etc/tower/conf.d/credentials.py
          subPath: credentials.py
        - name: awx-secret-key
          readOnly: true
          mountPath: /etc/tower/SECRET_KEY
          subPath: SECRET_KEY
        - name: awx-krm-broadcast-websocket
          readOnly: true
          mountPath: /etc/awx-krm/broadcast-websocket
        - name: awx-krm-database
          readOnly: true
          mountPath: /etc/awx-krm/database
        - name: awx-krm-gate
          readOnly: true
          mountPath: /opt/awx-krm
        - name: awx-krm-state
          readOnly: true
          mountPath: /etc/awx-krm/state
        - name: awx-krm-tmp
          mountPath: /tmp
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
      - name: init-receptor
        image: quay.io/ansible/awx-ee:24.6.1
        command:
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
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-receptor-tls
          mountPath: /etc/receptor/tls/
        - name: awx-receptor-ca
          readOnly: true
          mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          subPath: tls.crt
        - name: awx-receptor-ca
          readOnly: true
          mountPath: /etc/receptor/tls/ca/mesh-CA.key
          subPath: tls.key
        imagePullPolicy: IfNotPresent
      - name: init-projects
        image: quay.io/centos/centos:stream9
        command:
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
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-projects
          mountPath: /var/lib/awx/projects
        imagePullPolicy: IfNotPresent
      containers:
      - name: redis
        image: docker.io/redis:7
        args:
        - redis-server
        - /etc/redis.conf
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-redis-config
          readOnly: true
          mountPath: /etc/redis.conf
          subPath: redis.conf
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: awx-redis-data
          mountPath: /data
        - name: awx-krm-drain
          readOnly: true
          mountPath: /opt/awx-krm
        - name: pre-stop-data
          mountPath: /var/lib/pre-stop
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/await-drain.sh
        imagePullPolicy: IfNotPresent
      - name: awx-task
        image: quay.io/ansible/awx:24.6.1
        args:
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
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-settings
          readOnly: true
          mountPath: /etc/tower/settings.py
          subPath: settings.py
        - name: awx-application-credentials
          readOnly: true
          mountPath: /etc/tower/conf.d/credentials.py
          subPath: credentials.py
        - name: awx-secret-key
          readOnly: true
          mountPath: /etc/tower/SECRET_KEY
          subPath: SECRET_KEY
        - name: awx-krm-broadcast-websocket
          readOnly: true
          mountPath: /etc/awx-krm/broadcast-websocket
        - name: awx-krm-database
          readOnly: true
          mountPath: /etc/awx-krm/database
        - name: awx-application-credentials
          readOnly: true
          mountPath: /etc/tower/conf.d/execution_environments.py
          subPath: execution_environments.py
        - name: awx-application-credentials
          readOnly: true
          mountPath: /etc/tower/conf.d/ldap.py
          subPath: ldap.py
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: rsyslog-socket
          mountPath: /var/run/awx-rsyslog
        - name: awx-receptor-config
          mountPath: /etc/receptor/
        - name: awx-receptor-work-signing
          readOnly: true
          mountPath: /etc/receptor/work_private_key.pem
          subPath: work-private-key.pem
        - name: receptor-socket
          mountPath: /var/run/receptor
        - name: awx-projects
          mountPath: /var/lib/awx/projects
        - name: awx-krm-drain
          readOnly: true
          mountPath: /opt/awx-krm
        - name: pre-stop-data
          mountPath: /var/lib/pre-stop
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/drain.sh
        imagePullPolicy: IfNotPresent
      - name: awx-ee
        image: quay.io/ansible/awx-ee:24.6.1
        args:
        - /bin/sh
        - -c
        - |
          config=/etc/receptor/receptor.conf
          # AWX rewrites this file as the mesh changes, so a restart must keep it.
          [ -e $config ] || sed "s/HOSTNAME/$(uname -n)/" /etc/receptor/receptor-default.conf >$config
          exec receptor --config $config
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-receptor-config
          mountPath: /etc/receptor/
        - name: awx-receptor-work-signing
          readOnly: true
          mountPath: /etc/receptor/work_private_key.pem
          subPath: work-private-key.pem
        - name: receptor-socket
          mountPath: /var/run/receptor
        - name: awx-projects
          mountPath: /var/lib/awx/projects
        - name: awx-default-receptor-config
          readOnly: true
          mountPath: /etc/receptor/receptor-default.conf
          subPath: receptor.conf
        - name: awx-receptor-tls
          mountPath: /etc/receptor/tls/
        - name: awx-receptor-ca
          readOnly: true
          mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          subPath: tls.crt
        - name: awx-krm-drain
          readOnly: true
          mountPath: /opt/awx-krm
        - name: pre-stop-data
          mountPath: /var/lib/pre-stop
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/await-drain.sh
        imagePullPolicy: IfNotPresent
      - name: awx-rsyslog
        image: quay.io/ansible/awx:24.6.1
        args:
        - /usr/bin/launch_awx_rsyslog.sh
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_rsyslog.conf
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-settings
          readOnly: true
          mountPath: /etc/tower/settings.py
          subPath: settings.py
        - name: awx-application-credentials
          readOnly: true
          mountPath: /etc/tower/conf.d/credentials.py
          subPath: credentials.py
        - name: awx-secret-key
          readOnly: true
          mountPath: /etc/tower/SECRET_KEY
          subPath: SECRET_KEY
        - name: awx-krm-broadcast-websocket
          readOnly: true
          mountPath: /etc/awx-krm/broadcast-websocket
        - name: awx-krm-database
          readOnly: true
          mountPath: /etc/awx-krm/database
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: rsyslog-socket
          mountPath: /var/run/awx-rsyslog
        - name: awx-krm-drain
          readOnly: true
          mountPath: /opt/awx-krm
        - name: pre-stop-data
          mountPath: /var/lib/pre-stop
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/await-drain.sh
        imagePullPolicy: IfNotPresent
      terminationGracePeriodSeconds: 3600
      serviceAccountName: awx
      securityContext:
        fsGroup: 1000
---
apiVersion: v1
kind: Service
metadata:
  name: awx-service
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  annotations:
    argocd.argoproj.io/sync-wave: "3"
spec:
  ports:
  - name: http
    protocol: TCP
    port: 80
    targetPort: 8052
  selector:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-web
  type: ClusterIP
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: once-backup
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: once-backup
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
rules:
- verbs:
  - get
  apiGroups:
  - ""
  resources:
  - secrets
  resourceNames:
  - awx-secret-key
  - awx-admin-password
  - awx-broadcast-websocket
  - awx-postgres-configuration
  - awx-receptor-ca
  - awx-receptor-work-signing
- verbs:
  - list
  apiGroups:
  - apps
  resources:
  - deployments
- verbs:
  - list
  apiGroups:
  - batch
  resources:
  - jobs
- verbs:
  - list
  apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: once-backup
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
subjects:
- kind: ServiceAccount
  name: once-backup
  namespace: the-namespace
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: once-backup
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: once-backup
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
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
      "instance": {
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
      },
      "keep": 0,
      "name": "once",
      "partition_hours": 3,
      "pg_dump_suffix": "",
      "s3": null,
      "scheduled": false,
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

    SCRIPTS, INPUTS = Path(__file__).parent, Path("/etc/awx-krm")
    WORK, SCRATCH = Path("/var/run/awx-krm"), Path("/scratch")
    CONFIG = json.loads((SCRIPTS / "job.json").read_bytes())

    Values = dict[str, bytes]


    def refuse(reason: str) -> NoReturn:
        """Fails the Job at once, since another try would end the same way."""
        print("Refused:", reason, file=sys.stderr)
        sys.exit(3)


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
  spec.yaml: |
    ee_resource_requirements:
      requests:
        cpu: 10m
        memory: 1Mi
    init_container_resource_requirements:
      requests:
        cpu: 10m
        memory: 1Mi
    projects_persistence: true
    redis_resource_requirements:
      requests:
        cpu: 10m
        memory: 1Mi
    rsyslog_resource_requirements:
      requests:
        cpu: 10m
        memory: 1Mi
    task_resource_requirements:
      requests:
        cpu: 10m
        memory: 1Mi
    termination_grace_period_seconds: 3600
    uwsgi_processes: 1
    web_readiness_initial_delay: 1
    web_resource_requirements:
      requests:
        cpu: 10m
        memory: 1Mi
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
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: awx-backup-claim
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/sync-wave: "4"
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 5Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: once-backup-e3c947f3bc
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  annotations:
    argocd.argoproj.io/sync-wave: "4"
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
      annotations:
        awx-krm.dev/checksum: 86242228a11a9ac4090f03df85ecc1ea
    spec:
      volumes:
      - name: awx-krm-scripts
        configMap:
          name: once-backup
      - name: awx-krm-work
        emptyDir:
          medium: Memory
      - name: backups
        persistentVolumeClaim:
          claimName: awx-backup-claim
      initContainers:
      - name: prepare
        image: quay.io/ansible/awx:24.6.1
        args:
        - awx-python
        - -Bu
        - /opt/awx-krm/backup.py
        - prepare
        env:
        - name: TMPDIR
          value: /var/run/awx-krm
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-krm-scripts
          readOnly: true
          mountPath: /opt/awx-krm
        - name: awx-krm-work
          mountPath: /var/run/awx-krm
        - name: backups
          mountPath: /backups
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          allowPrivilegeEscalation: false
      - name: dump
        image: quay.io/sclorg/postgresql-15-c9s:latest
        command:
        - bash
        - /opt/awx-krm/dump.sh
        env:
        - name: TMPDIR
          value: /var/run/awx-krm
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-krm-scripts
          readOnly: true
          mountPath: /opt/awx-krm
        - name: awx-krm-work
          mountPath: /var/run/awx-krm
        - name: backups
          mountPath: /backups
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          allowPrivilegeEscalation: false
      containers:
      - name: finish
        image: quay.io/ansible/awx:24.6.1
        args:
        - awx-python
        - -Bu
        - /opt/awx-krm/backup.py
        - finish
        env:
        - name: TMPDIR
          value: /var/run/awx-krm
        resources:
          requests:
            cpu: 10m
            memory: 1Mi
        volumeMounts:
        - name: awx-krm-scripts
          readOnly: true
          mountPath: /opt/awx-krm
        - name: awx-krm-work
          mountPath: /var/run/awx-krm
        - name: backups
          mountPath: /backups
        terminationMessagePolicy: FallbackToLogsOnError
        imagePullPolicy: IfNotPresent
        securityContext:
          capabilities:
            drop:
            - ALL
          allowPrivilegeEscalation: false
      restartPolicy: Never
      serviceAccountName: once-backup
      securityContext:
        runAsUser: 26
        runAsNonRoot: true
        fsGroup: 26
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
