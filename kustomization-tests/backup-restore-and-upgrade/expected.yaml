apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx
  namespace: awx
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-migration
  namespace: awx
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-postgres-upgrade
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-awx-postgres-upgrade
  namespace: awx
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-secrets
  namespace: awx
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-backup
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-once-backup
  namespace: awx
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-restore
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-recover-restore
  namespace: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx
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
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-migration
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
  - prod-awx-state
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
    app.kubernetes.io/name: prod-awx-postgres-upgrade
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-awx-postgres-upgrade
  namespace: awx
rules:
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
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-secrets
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
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-backup
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-once-backup
  namespace: awx
rules:
- apiGroups:
  - ""
  resourceNames:
  - prod-key-775m57f76f
  - prod-awx-admin-password
  - prod-awx-broadcast-websocket
  - prod-awx-postgres-configuration
  - prod-awx-receptor-ca
  - prod-awx-receptor-work-signing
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
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-restore
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-recover-restore
  namespace: awx
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - create
- apiGroups:
  - ""
  resourceNames:
  - prod-awx-admin-password
  - prod-awx-broadcast-websocket
  - prod-awx-receptor-ca
  - prod-awx-receptor-work-signing
  resources:
  - secrets
  verbs:
  - update
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - delete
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
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: prod-awx
subjects:
- kind: ServiceAccount
  name: prod-awx
  namespace: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-migration
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: prod-awx-migration
subjects:
- kind: ServiceAccount
  name: prod-awx-migration
  namespace: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-postgres-upgrade
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-awx-postgres-upgrade
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: prod-awx-postgres-upgrade
subjects:
- kind: ServiceAccount
  name: prod-awx-postgres-upgrade
  namespace: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-secrets
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: prod-awx-secrets
subjects:
- kind: ServiceAccount
  name: prod-awx-secrets
  namespace: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-backup
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-once-backup
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: prod-once-backup
subjects:
- kind: ServiceAccount
  name: prod-once-backup
  namespace: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-restore
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-recover-restore
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: prod-recover-restore
subjects:
- kind: ServiceAccount
  name: prod-recover-restore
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
            "HOST": "prod-awx-postgres-15",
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
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-awx-configmap
  namespace: awx
---
apiVersion: v1
data:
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
  fence.py: |
    """Whether AWX has stopped. Its pods count as well as its connections, since one may connect again."""

    from typing import Any

    import kube_api
    from database import Database, Parameters
    from job import CONFIG

    INSTANCE = CONFIG["instance"]["name"]
    CONNECTIONS = """
        SELECT application_name FROM pg_stat_activity
        WHERE datname = current_database() AND application_name LIKE 'awx-%'
            AND application_name NOT IN ('awx-krm-gate', 'awx-krm-load')
        ORDER BY 1
    """


    def pods() -> list[Any]:
        """Lists the instance's pods that have not ended."""
        found = kube_api.request("GET", f"pods?labelSelector=app.kubernetes.io/part-of%3D{INSTANCE}").json()["items"]
        return [pod for pod in found if pod["status"].get("phase") not in ("Succeeded", "Failed")]


    def running_pod() -> str | None:
        for pod in pods():
            metadata = pod["metadata"]
            is_awx = metadata["labels"].get("app.kubernetes.io/name") in (INSTANCE + "-web", INSTANCE + "-task")
            awaited = metadata.get("annotations", {}).get("awx-krm.dev/awaits", "").split(",")
            if is_awx and CONFIG["step"] not in awaited:
                return f"AWX to stop: pod {metadata['name']} is still there"
        return None


    def open_connection(database: Parameters) -> str | None:
        with Database(database) as db:
            names = db.column(CONNECTIONS)
        return f"AWX to stop: {names[0]} is still connected to {database['host']}" if names else None
  job.json: |
    {
      "instance": {
        "name": "prod-awx",
        "steps": [
          "upgrade/13-to-15",
          "restore/prod-recover"
        ],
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
            "host": "prod-awx-postgres-15",
            "port": 5432,
            "database": "",
            "sslmode": ""
          },
          "ca_file": ""
        },
        "secrets": [
          {
            "key": "secretKeySecret",
            "name": "prod-key"
          },
          {
            "key": "adminPasswordSecret",
            "name": "prod-awx-admin-password"
          },
          {
            "key": "broadcastWebsocketSecret",
            "name": "prod-awx-broadcast-websocket"
          },
          {
            "key": "postgresConfigurationSecret",
            "name": "prod-awx-postgres-configuration"
          },
          {
            "key": "prod-awx-receptor-ca",
            "name": "prod-awx-receptor-ca"
          },
          {
            "key": "prod-awx-receptor-work-signing",
            "name": "prod-awx-receptor-work-signing"
          }
        ]
      },
      "old_host": "prod-awx-postgres-13",
      "step": "upgrade/13-to-15"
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
  load.sh: |
    #!/bin/bash
    # Loads $DUMP beside the data that is there. It counts only once the next container commits it.
    set -eu
    orders=/var/run/awx-krm/load.orders
    [ -e $orders ] || exit 0
    # shellcheck source=/dev/null
    . $orders
    cd /var/run/awx-krm

    # One transaction would hold more locks than a server has, so there is one for each batch of objects.
    if ! pg_restore --list "$DUMP" >contents; then
      echo "Refused: the dump is damaged, or newer than this image's pg_restore. Nothing was changed." >&2
      exit 3
    fi
    if ! grep -q ' TABLE DATA public django_migrations ' contents; then
      echo "Refused: the dump has no AWX in its schema public. Nothing was changed." >&2
      exit 3
    fi
    sed -n 's/^[0-9; ]* SCHEMA - \([^ ]*\) .*/\1/p' contents | grep -vx -e public -e 'awx_krm.*' |
      sed "s/.*/Leaving out the schema &, which is not AWX's./"
    pg_restore --list --schema=public "$DUMP" | grep -v '^;' | split --lines=250 --suffix-length=4 - batch.

    # Sessions take turns, even with one whose pod has gone.
    session() {
      exec psql --no-psqlrc --no-password --quiet --output=/dev/null --set=ON_ERROR_STOP=1 --set=step="$STEP" \
        --command='SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 15; SET statement_timeout = 0' \
        --command="SELECT pg_advisory_lock(hashtext('awx-migrate'))" "$@"
    }

    statements() {
      echo "SELECT EXISTS (SELECT FROM awx_krm.completed_steps WHERE name = :'step') AS done \\gset"
      printf '%s\n' '\if :done' '\quit' '\endif' 'CALL awx_krm.begin_load();'
      for batch in batch.*; do
        echo 'BEGIN; CALL awx_krm.trade_places();'
        pg_restore --no-owner --no-acl --no-tablespaces --use-list="$batch" --file=- "$DUMP" || {
          [ $? = 141 ] || touch damaged # 141 is for a psql that has stopped reading
          return 1
        }
        echo 'CALL awx_krm.trade_places(); COMMIT;'
      done
      echo "CALL awx_krm.end_load(:'step');"
    }

    give_up() {
      kill "$loader" 2>/dev/null || true
      (session --command='CALL awx_krm.undo_load()')
      echo "$1 The database is as it was." >&2
      exit "$2"
    }

    echo "Loading $(cat batch.* | wc -l) objects into $PGDATABASE on $PGHOST"
    statements | session --file=- &
    loader=$!
    trap 'give_up "The load was stopped." 143' TERM
    status=0
    wait $loader || status=$?
    wait

    if [ -e damaged ]; then
      give_up "Refused: the dump is damaged." 3
    elif [ $status != 0 ]; then
      give_up "The load failed." 1
    fi
    echo "Loaded."
  load.sql: |
    -- Replaces the contents of the schema public, all or nothing, in many small transactions.
    --
    -- A dump names that schema. So the new tables grow in awx_krm_new, which takes the name public
    -- only inside each transaction of the load: other sessions see the old data until the commit.
    --
    -- That takes a schema that is wholly ours, which it is not before PostgreSQL 15, or with an
    -- extension in it. Then the old tables wait in awx_krm_aside, and the gate keeps AWX out.
    --
    -- The schemas that exist say how far a load has got, so every procedure can be run again:
    --   awx_krm_new     the new tables
    --   awx_krm_moving  some of the old tables; the rest are in public
    --   awx_krm_aside   all of the old tables; public has the new ones
    --   awx_krm_trash   tables to drop

    CREATE SCHEMA IF NOT EXISTS awx_krm;

    CREATE TABLE IF NOT EXISTS awx_krm.completed_steps (
        name text PRIMARY KEY,
        completed timestamptz NOT NULL DEFAULT now()
    );

    -- The step whose load is whole and awaits its commit.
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
        WHERE d.refclassid = 'pg_namespace'::regclass AND d.refobjid = to_regnamespace(schema_name)
            AND pg_has_role(coalesce(c.relowner, p.proowner, t.typowner), 'USAGE')
            AND NOT EXISTS (
                SELECT FROM pg_depend part
                WHERE (part.classid, part.objid, part.objsubid) = (d.classid, d.objid, 0)
                    AND (part.deptype IN ('e', 'i') OR part.deptype = 'a' AND c.relkind = 'S')
            )
        ORDER BY c.relispartition IS NOT TRUE, d.objid DESC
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
            CALL awx_krm.for_each('public', 'DROP %s %s CASCADE');
            ALTER SCHEMA awx_krm_aside RENAME TO awx_krm_moving;
        END IF;
        IF to_regnamespace('awx_krm_moving') IS NOT NULL THEN
            CALL awx_krm.for_each('awx_krm_moving', 'ALTER %s %s SET SCHEMA public');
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
        SELECT * INTO old FROM pg_namespace WHERE nspname = 'public';
        IF pg_has_role(old.nspowner, 'USAGE') AND NOT EXISTS (
            SELECT FROM pg_depend d LEFT JOIN pg_class c ON (d.classid, d.objid) = (c.tableoid, c.oid)
            WHERE d.refclassid = 'pg_namespace'::regclass AND d.refobjid = old.oid
                AND pg_has_role(c.relowner, 'USAGE') IS NOT TRUE
        ) THEN
            EXECUTE format('CREATE SCHEMA awx_krm_new AUTHORIZATION %s', old.nspowner::regrole);
            EXECUTE format('COMMENT ON SCHEMA awx_krm_new IS %L', obj_description(old.oid, 'pg_namespace'));
            FOR right_given IN SELECT * FROM aclexplode(old.nspacl) LOOP
                EXECUTE format('GRANT %s ON SCHEMA awx_krm_new TO %s', right_given.privilege_type,
                    CASE right_given.grantee WHEN 0 THEN 'PUBLIC' ELSE right_given.grantee::regrole::text END);
            END LOOP;
        ELSE
            CREATE SCHEMA awx_krm_moving;
            CALL awx_krm.for_each('public', 'ALTER %s %s SET SCHEMA awx_krm_moving');
            ALTER SCHEMA awx_krm_moving RENAME TO awx_krm_aside;
        END IF;
    END
    $body$;

    CREATE OR REPLACE PROCEDURE awx_krm.trade_places()
    LANGUAGE plpgsql AS $body$
    BEGIN
        IF to_regnamespace('awx_krm_new') IS NOT NULL THEN
            ALTER SCHEMA public RENAME TO awx_krm_trash;
            ALTER SCHEMA awx_krm_new RENAME TO public;
            ALTER SCHEMA awx_krm_trash RENAME TO awx_krm_new;
        END IF;
    END
    $body$;

    CREATE OR REPLACE PROCEDURE awx_krm.end_load(step text)
    LANGUAGE sql AS $body$
        INSERT INTO awx_krm.loaded VALUES (step)
    $body$;

    -- Makes the new tables the data, and records the step, in one transaction.
    CREATE OR REPLACE PROCEDURE awx_krm.commit_load(loaded_step text)
    LANGUAGE plpgsql AS $body$
    BEGIN
        DELETE FROM awx_krm.loaded WHERE step = loaded_step;
        IF NOT FOUND THEN
            RAISE 'another Job has undone this load';
        END IF;
        IF to_regnamespace('awx_krm_new') IS NOT NULL THEN
            CALL awx_krm.trade_places();
            ALTER SCHEMA awx_krm_new RENAME TO awx_krm_trash;
        ELSE
            ALTER SCHEMA awx_krm_aside RENAME TO awx_krm_trash;
        END IF;
        INSERT INTO awx_krm.completed_steps (name) VALUES (loaded_step);
    END
    $body$;
  loading.py: |
    """The part that a restore and a move share: before load.sh runs, and after."""

    import contextlib
    from collections.abc import Iterable, Iterator
    from pathlib import Path

    import database
    import fence
    import job
    import psycopg
    from database import Database
    from job import CONFIG

    INSTANCE, STEP = CONFIG["instance"], CONFIG["step"]


    def target() -> database.Parameters:
        secrets = (job.mounted(folder) for folder in ("database", "database-client", "bundle"))
        return database.parameters(INSTANCE["database"], *secrets)


    @contextlib.contextmanager
    def locked(parameters: database.Parameters) -> Iterator[Database]:
        """Connects, and keeps migrations, the gate and other loads out."""
        with Database(parameters) as db:
            db.run("SET statement_timeout = 0; SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 15")
            lock = f"SELECT pg_try_advisory_lock({database.MIGRATION_LOCK})"
            if not db.value(lock):
                print("Waiting for a migration or another load to finish")
                db.run(lock.replace("_try", ""))
            yield db


    def earlier_step() -> str | None:
        with Database(target()) as db:
            done = db.completed_steps()
        earlier = INSTANCE["steps"][: INSTANCE["steps"].index(STEP)]
        return next((f"{step} to finish" for step in earlier if step not in done), None)


    def is_done() -> bool:
        """Waits for this step's turn, and clears away what an earlier try left."""
        job.wait(earlier_step)
        with Database(target()) as db:
            # Without the lock, so that a Job with nothing to do never holds up a running AWX.
            if STEP in db.completed_steps() and not db.value("SELECT to_regnamespace('awx_krm_trash')"):
                return True
        with locked(target()) as db:
            if db.value("SELECT current_schema()") != "public":
                job.refuse("this user's tables are not in the schema public, and only that one can be loaded.")
            try:
                db.run((job.SCRIPTS / "load.sql").read_text())
            except psycopg.errors.InsufficientPrivilege as error:
                job.refuse(f"{error}. As an administrator, run: GRANT CREATE ON DATABASE <database> TO <AWX's user>.")
            db.run("CALL awx_krm.undo_load()")
            return STEP in db.completed_steps()


    def holds_data() -> bool:
        with Database(target()) as db:
            return db.value("SELECT EXISTS (SELECT FROM awx_krm.contents('public'))")


    def await_fence(*others: database.Parameters) -> None:
        def still_running() -> str | None:
            return fence.running_pod() or next(filter(None, map(fence.open_connection, (target(), *others))), None)

        job.wait(still_running)


    def order_load(dump: Path) -> None:
        job.order("load", {**database.variables(target()), "DUMP": str(dump), "STEP": STEP}, [])


    def record(db: Database, steps: Iterable[str]) -> None:
        for step in steps:
            db.run("INSERT INTO awx_krm.completed_steps (name) VALUES (%s) ON CONFLICT DO NOTHING", step)


    def commit(
        inherited: Iterable[str] = (), along: contextlib.AbstractContextManager[None] | None = None, loaded: bool = True
    ) -> None:
        """Commits the load, within what goes along with it. Inherited steps were done in the database that was copied."""
        await_fence()
        with locked(target()) as db:
            if STEP in db.completed_steps():
                print("Another Job has done this.")
                return
            try:
                with along or contextlib.nullcontext(), db.connection.transaction():
                    if loaded:
                        db.run("CALL awx_krm.commit_load(%s)", STEP)
                    record(db, [STEP, *inherited])
            except BaseException:
                db.run("CALL awx_krm.undo_load()")
                raise
            # Still under the lock: AWX would take an old partition's name as proof that it has the partition.
            db.run("CALL awx_krm.empty_trash()")
        print(f"{STEP} is done.")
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
  upgrade.py: |
    """Moves a managed database to a newer major version."""

    from typing import Any

    import database
    import job
    import loading
    from database import Database
    from job import CONFIG
    from loading import STEP

    DUMP = job.SCRATCH / "old.db"


    def source() -> database.Parameters:
        return {**loading.target(), "host": CONFIG["old_host"]}


    def reach_source() -> None:
        Database(source()).connection.close()


    def mark_as_stale() -> None:
        """The gate refuses a database that has an upgrade from its own version."""
        job.wait(reach_source)
        with Database(source()) as old:
            if old.identity() and STEP not in old.completed_steps():
                old.run((job.SCRIPTS / "load.sql").read_text())
                loading.record(old, [STEP])


    def prepare() -> dict[str, Any] | None:
        if loading.is_done():
            mark_as_stale()
            print(f"{STEP} was done before. You can remove postgres_upgrade_from.")
            return None
        old_host, new_host = CONFIG["old_host"], loading.target()["host"]
        if loading.holds_data():
            job.refuse(
                f"{new_host} holds data already. If that is the current data, remove postgres_upgrade_from. "
                "If not, delete its claim and its pod, then this Job, and apply again."
            )
        loading.await_fence(source())
        with Database(source()) as old:
            steps = old.completed_steps()
            if not old.identity():
                job.refuse(f"{old_host} holds no AWX. Check postgres_upgrade_from, and that its claim is the old one.")
        if any(step.startswith(STEP.rpartition("-")[0] + "-") for step in steps):
            job.refuse(
                f"the data in {old_host} was moved before, and is stale. Bring back the newer claim, or restore a backup "
                "without postgres_upgrade_from. To move the stale data, delete its row in awx_krm.completed_steps."
            )
        database.order_dump(source(), DUMP)
        loading.order_load(DUMP)
        return {"steps": steps}


    def finish(plan: dict[str, Any]) -> None:
        loading.commit(plan["steps"])
        mark_as_stale()


    if __name__ == "__main__":
        job.run(prepare, finish)
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-postgres-upgrade
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-awx-postgres-upgrade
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
      "instance": "prod-awx",
      "managed_version": 15,
      "skip_checks": [],
      "steps": [
        "upgrade/13-to-15",
        "restore/prod-recover"
      ]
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
      "name": "prod-awx",
      "steps": [
        "upgrade/13-to-15",
        "restore/prod-recover"
      ],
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
          "host": "prod-awx-postgres-15",
          "port": 5432,
          "database": "",
          "sslmode": ""
        },
        "ca_file": ""
      },
      "secrets": [
        {
          "key": "secretKeySecret",
          "name": "prod-key"
        },
        {
          "key": "adminPasswordSecret",
          "name": "prod-awx-admin-password"
        },
        {
          "key": "broadcastWebsocketSecret",
          "name": "prod-awx-broadcast-websocket"
        },
        {
          "key": "postgresConfigurationSecret",
          "name": "prod-awx-postgres-configuration"
        },
        {
          "key": "prod-awx-receptor-ca",
          "name": "prod-awx-receptor-ca"
        },
        {
          "key": "prod-awx-receptor-work-signing",
          "name": "prod-awx-receptor-work-signing"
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
        "host": "prod-awx-postgres-15",
        "port": "5432",
        "type": "managed",
        "username": "awx"
      },
      "instance": "prod-awx",
      "labels": {
        "app.kubernetes.io/component": "awx",
        "app.kubernetes.io/managed-by": "awx-operator",
        "app.kubernetes.io/part-of": "prod-awx"
      },
      "secrets": {
        "postgres-configuration": "prod-awx-postgres-configuration"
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
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-scripts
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
      "deployment": "prod-awx",
      "instance": {
        "name": "prod-awx",
        "steps": [
          "upgrade/13-to-15",
          "restore/prod-recover"
        ],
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
            "host": "prod-awx-postgres-15",
            "port": 5432,
            "database": "",
            "sslmode": ""
          },
          "ca_file": ""
        },
        "secrets": [
          {
            "key": "secretKeySecret",
            "name": "prod-key"
          },
          {
            "key": "adminPasswordSecret",
            "name": "prod-awx-admin-password"
          },
          {
            "key": "broadcastWebsocketSecret",
            "name": "prod-awx-broadcast-websocket"
          },
          {
            "key": "postgresConfigurationSecret",
            "name": "prod-awx-postgres-configuration"
          },
          {
            "key": "prod-awx-receptor-ca",
            "name": "prod-awx-receptor-ca"
          },
          {
            "key": "prod-awx-receptor-work-signing",
            "name": "prod-awx-receptor-work-signing"
          }
        ]
      },
      "keep": 0,
      "name": "prod-once",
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
  spec.yaml: |
    postgres_upgrade_from: 13
    secret_key_secret: key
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
    app.kubernetes.io/name: prod-awx-backup
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-once-backup
  namespace: awx
---
apiVersion: v1
data:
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
  fence.py: |
    """Whether AWX has stopped. Its pods count as well as its connections, since one may connect again."""

    from typing import Any

    import kube_api
    from database import Database, Parameters
    from job import CONFIG

    INSTANCE = CONFIG["instance"]["name"]
    CONNECTIONS = """
        SELECT application_name FROM pg_stat_activity
        WHERE datname = current_database() AND application_name LIKE 'awx-%'
            AND application_name NOT IN ('awx-krm-gate', 'awx-krm-load')
        ORDER BY 1
    """


    def pods() -> list[Any]:
        """Lists the instance's pods that have not ended."""
        found = kube_api.request("GET", f"pods?labelSelector=app.kubernetes.io/part-of%3D{INSTANCE}").json()["items"]
        return [pod for pod in found if pod["status"].get("phase") not in ("Succeeded", "Failed")]


    def running_pod() -> str | None:
        for pod in pods():
            metadata = pod["metadata"]
            is_awx = metadata["labels"].get("app.kubernetes.io/name") in (INSTANCE + "-web", INSTANCE + "-task")
            awaited = metadata.get("annotations", {}).get("awx-krm.dev/awaits", "").split(",")
            if is_awx and CONFIG["step"] not in awaited:
                return f"AWX to stop: pod {metadata['name']} is still there"
        return None


    def open_connection(database: Parameters) -> str | None:
        with Database(database) as db:
            names = db.column(CONNECTIONS)
        return f"AWX to stop: {names[0]} is still connected to {database['host']}" if names else None
  job.json: |
    {
      "backup_dir": "",
      "backup_name": "prod-once",
      "force": true,
      "generated": {
        "prod-awx-admin-password": "admin-password",
        "prod-awx-broadcast-websocket": "broadcast-websocket",
        "prod-awx-receptor-ca": "receptor-ca",
        "prod-awx-receptor-work-signing": "receptor-work-signing"
      },
      "instance": {
        "name": "prod-awx",
        "steps": [
          "upgrade/13-to-15",
          "restore/prod-recover"
        ],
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
            "host": "prod-awx-postgres-15",
            "port": 5432,
            "database": "",
            "sslmode": ""
          },
          "ca_file": ""
        },
        "secrets": [
          {
            "key": "secretKeySecret",
            "name": "prod-key"
          },
          {
            "key": "adminPasswordSecret",
            "name": "prod-awx-admin-password"
          },
          {
            "key": "broadcastWebsocketSecret",
            "name": "prod-awx-broadcast-websocket"
          },
          {
            "key": "postgresConfigurationSecret",
            "name": "prod-awx-postgres-configuration"
          },
          {
            "key": "prod-awx-receptor-ca",
            "name": "prod-awx-receptor-ca"
          },
          {
            "key": "prod-awx-receptor-work-signing",
            "name": "prod-awx-receptor-work-signing"
          }
        ]
      },
      "labels": {
        "app.kubernetes.io/component": "awx",
        "app.kubernetes.io/managed-by": "awx-operator",
        "app.kubernetes.io/part-of": "prod-awx"
      },
      "provided": [
        "prod-key"
      ],
      "s3": null,
      "skip_data": false,
      "step": "restore/prod-recover"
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
  load.sh: |
    #!/bin/bash
    # Loads $DUMP beside the data that is there. It counts only once the next container commits it.
    set -eu
    orders=/var/run/awx-krm/load.orders
    [ -e $orders ] || exit 0
    # shellcheck source=/dev/null
    . $orders
    cd /var/run/awx-krm

    # One transaction would hold more locks than a server has, so there is one for each batch of objects.
    if ! pg_restore --list "$DUMP" >contents; then
      echo "Refused: the dump is damaged, or newer than this image's pg_restore. Nothing was changed." >&2
      exit 3
    fi
    if ! grep -q ' TABLE DATA public django_migrations ' contents; then
      echo "Refused: the dump has no AWX in its schema public. Nothing was changed." >&2
      exit 3
    fi
    sed -n 's/^[0-9; ]* SCHEMA - \([^ ]*\) .*/\1/p' contents | grep -vx -e public -e 'awx_krm.*' |
      sed "s/.*/Leaving out the schema &, which is not AWX's./"
    pg_restore --list --schema=public "$DUMP" | grep -v '^;' | split --lines=250 --suffix-length=4 - batch.

    # Sessions take turns, even with one whose pod has gone.
    session() {
      exec psql --no-psqlrc --no-password --quiet --output=/dev/null --set=ON_ERROR_STOP=1 --set=step="$STEP" \
        --command='SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 15; SET statement_timeout = 0' \
        --command="SELECT pg_advisory_lock(hashtext('awx-migrate'))" "$@"
    }

    statements() {
      echo "SELECT EXISTS (SELECT FROM awx_krm.completed_steps WHERE name = :'step') AS done \\gset"
      printf '%s\n' '\if :done' '\quit' '\endif' 'CALL awx_krm.begin_load();'
      for batch in batch.*; do
        echo 'BEGIN; CALL awx_krm.trade_places();'
        pg_restore --no-owner --no-acl --no-tablespaces --use-list="$batch" --file=- "$DUMP" || {
          [ $? = 141 ] || touch damaged # 141 is for a psql that has stopped reading
          return 1
        }
        echo 'CALL awx_krm.trade_places(); COMMIT;'
      done
      echo "CALL awx_krm.end_load(:'step');"
    }

    give_up() {
      kill "$loader" 2>/dev/null || true
      (session --command='CALL awx_krm.undo_load()')
      echo "$1 The database is as it was." >&2
      exit "$2"
    }

    echo "Loading $(cat batch.* | wc -l) objects into $PGDATABASE on $PGHOST"
    statements | session --file=- &
    loader=$!
    trap 'give_up "The load was stopped." 143' TERM
    status=0
    wait $loader || status=$?
    wait

    if [ -e damaged ]; then
      give_up "Refused: the dump is damaged." 3
    elif [ $status != 0 ]; then
      give_up "The load failed." 1
    fi
    echo "Loaded."
  load.sql: |
    -- Replaces the contents of the schema public, all or nothing, in many small transactions.
    --
    -- A dump names that schema. So the new tables grow in awx_krm_new, which takes the name public
    -- only inside each transaction of the load: other sessions see the old data until the commit.
    --
    -- That takes a schema that is wholly ours, which it is not before PostgreSQL 15, or with an
    -- extension in it. Then the old tables wait in awx_krm_aside, and the gate keeps AWX out.
    --
    -- The schemas that exist say how far a load has got, so every procedure can be run again:
    --   awx_krm_new     the new tables
    --   awx_krm_moving  some of the old tables; the rest are in public
    --   awx_krm_aside   all of the old tables; public has the new ones
    --   awx_krm_trash   tables to drop

    CREATE SCHEMA IF NOT EXISTS awx_krm;

    CREATE TABLE IF NOT EXISTS awx_krm.completed_steps (
        name text PRIMARY KEY,
        completed timestamptz NOT NULL DEFAULT now()
    );

    -- The step whose load is whole and awaits its commit.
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
        WHERE d.refclassid = 'pg_namespace'::regclass AND d.refobjid = to_regnamespace(schema_name)
            AND pg_has_role(coalesce(c.relowner, p.proowner, t.typowner), 'USAGE')
            AND NOT EXISTS (
                SELECT FROM pg_depend part
                WHERE (part.classid, part.objid, part.objsubid) = (d.classid, d.objid, 0)
                    AND (part.deptype IN ('e', 'i') OR part.deptype = 'a' AND c.relkind = 'S')
            )
        ORDER BY c.relispartition IS NOT TRUE, d.objid DESC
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
            CALL awx_krm.for_each('public', 'DROP %s %s CASCADE');
            ALTER SCHEMA awx_krm_aside RENAME TO awx_krm_moving;
        END IF;
        IF to_regnamespace('awx_krm_moving') IS NOT NULL THEN
            CALL awx_krm.for_each('awx_krm_moving', 'ALTER %s %s SET SCHEMA public');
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
        SELECT * INTO old FROM pg_namespace WHERE nspname = 'public';
        IF pg_has_role(old.nspowner, 'USAGE') AND NOT EXISTS (
            SELECT FROM pg_depend d LEFT JOIN pg_class c ON (d.classid, d.objid) = (c.tableoid, c.oid)
            WHERE d.refclassid = 'pg_namespace'::regclass AND d.refobjid = old.oid
                AND pg_has_role(c.relowner, 'USAGE') IS NOT TRUE
        ) THEN
            EXECUTE format('CREATE SCHEMA awx_krm_new AUTHORIZATION %s', old.nspowner::regrole);
            EXECUTE format('COMMENT ON SCHEMA awx_krm_new IS %L', obj_description(old.oid, 'pg_namespace'));
            FOR right_given IN SELECT * FROM aclexplode(old.nspacl) LOOP
                EXECUTE format('GRANT %s ON SCHEMA awx_krm_new TO %s', right_given.privilege_type,
                    CASE right_given.grantee WHEN 0 THEN 'PUBLIC' ELSE right_given.grantee::regrole::text END);
            END LOOP;
        ELSE
            CREATE SCHEMA awx_krm_moving;
            CALL awx_krm.for_each('public', 'ALTER %s %s SET SCHEMA awx_krm_moving');
            ALTER SCHEMA awx_krm_moving RENAME TO awx_krm_aside;
        END IF;
    END
    $body$;

    CREATE OR REPLACE PROCEDURE awx_krm.trade_places()
    LANGUAGE plpgsql AS $body$
    BEGIN
        IF to_regnamespace('awx_krm_new') IS NOT NULL THEN
            ALTER SCHEMA public RENAME TO awx_krm_trash;
            ALTER SCHEMA awx_krm_new RENAME TO public;
            ALTER SCHEMA awx_krm_trash RENAME TO awx_krm_new;
        END IF;
    END
    $body$;

    CREATE OR REPLACE PROCEDURE awx_krm.end_load(step text)
    LANGUAGE sql AS $body$
        INSERT INTO awx_krm.loaded VALUES (step)
    $body$;

    -- Makes the new tables the data, and records the step, in one transaction.
    CREATE OR REPLACE PROCEDURE awx_krm.commit_load(loaded_step text)
    LANGUAGE plpgsql AS $body$
    BEGIN
        DELETE FROM awx_krm.loaded WHERE step = loaded_step;
        IF NOT FOUND THEN
            RAISE 'another Job has undone this load';
        END IF;
        IF to_regnamespace('awx_krm_new') IS NOT NULL THEN
            CALL awx_krm.trade_places();
            ALTER SCHEMA awx_krm_new RENAME TO awx_krm_trash;
        ELSE
            ALTER SCHEMA awx_krm_aside RENAME TO awx_krm_trash;
        END IF;
        INSERT INTO awx_krm.completed_steps (name) VALUES (loaded_step);
    END
    $body$;
  loading.py: |
    """The part that a restore and a move share: before load.sh runs, and after."""

    import contextlib
    from collections.abc import Iterable, Iterator
    from pathlib import Path

    import database
    import fence
    import job
    import psycopg
    from database import Database
    from job import CONFIG

    INSTANCE, STEP = CONFIG["instance"], CONFIG["step"]


    def target() -> database.Parameters:
        secrets = (job.mounted(folder) for folder in ("database", "database-client", "bundle"))
        return database.parameters(INSTANCE["database"], *secrets)


    @contextlib.contextmanager
    def locked(parameters: database.Parameters) -> Iterator[Database]:
        """Connects, and keeps migrations, the gate and other loads out."""
        with Database(parameters) as db:
            db.run("SET statement_timeout = 0; SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 15")
            lock = f"SELECT pg_try_advisory_lock({database.MIGRATION_LOCK})"
            if not db.value(lock):
                print("Waiting for a migration or another load to finish")
                db.run(lock.replace("_try", ""))
            yield db


    def earlier_step() -> str | None:
        with Database(target()) as db:
            done = db.completed_steps()
        earlier = INSTANCE["steps"][: INSTANCE["steps"].index(STEP)]
        return next((f"{step} to finish" for step in earlier if step not in done), None)


    def is_done() -> bool:
        """Waits for this step's turn, and clears away what an earlier try left."""
        job.wait(earlier_step)
        with Database(target()) as db:
            # Without the lock, so that a Job with nothing to do never holds up a running AWX.
            if STEP in db.completed_steps() and not db.value("SELECT to_regnamespace('awx_krm_trash')"):
                return True
        with locked(target()) as db:
            if db.value("SELECT current_schema()") != "public":
                job.refuse("this user's tables are not in the schema public, and only that one can be loaded.")
            try:
                db.run((job.SCRIPTS / "load.sql").read_text())
            except psycopg.errors.InsufficientPrivilege as error:
                job.refuse(f"{error}. As an administrator, run: GRANT CREATE ON DATABASE <database> TO <AWX's user>.")
            db.run("CALL awx_krm.undo_load()")
            return STEP in db.completed_steps()


    def holds_data() -> bool:
        with Database(target()) as db:
            return db.value("SELECT EXISTS (SELECT FROM awx_krm.contents('public'))")


    def await_fence(*others: database.Parameters) -> None:
        def still_running() -> str | None:
            return fence.running_pod() or next(filter(None, map(fence.open_connection, (target(), *others))), None)

        job.wait(still_running)


    def order_load(dump: Path) -> None:
        job.order("load", {**database.variables(target()), "DUMP": str(dump), "STEP": STEP}, [])


    def record(db: Database, steps: Iterable[str]) -> None:
        for step in steps:
            db.run("INSERT INTO awx_krm.completed_steps (name) VALUES (%s) ON CONFLICT DO NOTHING", step)


    def commit(
        inherited: Iterable[str] = (), along: contextlib.AbstractContextManager[None] | None = None, loaded: bool = True
    ) -> None:
        """Commits the load, within what goes along with it. Inherited steps were done in the database that was copied."""
        await_fence()
        with locked(target()) as db:
            if STEP in db.completed_steps():
                print("Another Job has done this.")
                return
            try:
                with along or contextlib.nullcontext(), db.connection.transaction():
                    if loaded:
                        db.run("CALL awx_krm.commit_load(%s)", STEP)
                    record(db, [STEP, *inherited])
            except BaseException:
                db.run("CALL awx_krm.undo_load()")
                raise
            # Still under the lock: AWX would take an old partition's name as proof that it has the partition.
            db.run("CALL awx_krm.empty_trash()")
        print(f"{STEP} is done.")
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
  restore.py: |
    """Finds a good backup, and restores its data and its Secrets."""

    import json
    from dataclasses import dataclass
    from pathlib import Path
    from typing import Any

    import job
    import loading
    import restore_secrets
    import store
    import yaml
    from job import CONFIG
    from loading import STEP


    class UnusableError(Exception):
        """Says why a backup cannot be restored."""


    @dataclass
    class Backup:
        name: str
        folder: Path
        secrets: dict[str, restore_secrets.Secret]


    def open_store() -> store.Store:
        if not CONFIG["s3"]:
            return store.Volume()
        from bucket import Bucket  # only there with s3

        return Bucket(job.mounted("bundle"))


    def open_backup(place: store.Store, name: str, with_data: bool) -> Backup:
        """The operator's backups have no manifest. Damage to their dump shows when it is loaded."""
        files = [store.SECRETS, store.RESOURCE, *([store.DUMP] if with_data else [])]
        folder = place.fetch(name, files)
        try:
            manifest = json.loads(place.read(name, store.MANIFEST) or "{}")
            if manifest.get("format", 1) != 1:
                job.refuse(f"{name} was written by a newer awx-krm. Restore it with that one.")
            for file in files:
                if not (folder / file).is_file():
                    raise UnusableError(f"{name} has no {file}")
                if (expected := manifest.get("sha256", {}).get(file)) and expected != store.checksum(folder / file):
                    raise UnusableError(f"the {file} of {name} is damaged: its checksum is wrong")
            saved = yaml.safe_load((folder / store.SECRETS).read_bytes())["secrets"]
            previous = yaml.safe_load((folder / store.RESOURCE).read_bytes()).get("previous_deployment_name", "")
            if not restore_secrets.key_in(saved.get(restore_secrets.KEY, {})):
                raise UnusableError(f"{name} has no secret key")
            return Backup(name, folder, restore_secrets.by_name_here(saved, previous))
        except (ValueError, KeyError, TypeError, AttributeError, yaml.YAMLError) as error:
            # Not the error's text, which may quote a secret.
            raise UnusableError(f"the files of {name} are damaged ({type(error).__name__})") from None
        except PermissionError as error:
            raise UnusableError(f"this pod's user may not read {error.filename}") from None


    def candidates(place: store.Store) -> list[str]:
        """Lists the backups that the resource could mean, newest first."""
        if CONFIG["backup_dir"]:
            return [CONFIG["backup_dir"]]
        found = store.manifests(place)
        if CONFIG["backup_name"]:
            found = {name: manifest for name, manifest in found.items() if manifest["backup"] == CONFIG["backup_name"]}
        newest_of_each = {manifest["database_id"]: name for name, manifest in found.items()}
        if len(newest_of_each) > 1:
            several = f"{place} has backups of several databases; the newest of each are {sorted(newest_of_each.values())}"
            if not CONFIG["backup_name"]:
                raise UnusableError(several)
            print("Warning:", several)
        return list(reversed(found))


    def find(with_data: bool) -> Backup:
        place = open_store()
        problem = f"{place} has no backup" + (f" made by {CONFIG['backup_name']}" if CONFIG["backup_name"] else "")
        for name in candidates(place):
            try:
                return open_backup(place, name, with_data)
            except UnusableError as error:
                print(f"Warning: {error}.")
                problem = str(error)
        raise UnusableError(f"{problem}. The newest folders in {place} are {place.names()[-10:]}")


    def bring_back_lost_secrets() -> None:
        """The database may have outlived its namespace, and no secrets Job runs beside a restore."""
        if not restore_secrets.absent():
            return
        try:
            wanted = find(with_data=False).secrets
        except UnusableError as error:
            print(f"Warning: {error}.")
            wanted = {}
        restore_secrets.create_absent(wanted)


    def prepare() -> dict[str, Any] | None:
        if loading.is_done():
            print(f"{STEP} was done before, so the data stays. To restore again, give the AWXRestore a new name.")
            bring_back_lost_secrets()
            return None
        with_data = not CONFIG["skip_data"]
        if with_data and not CONFIG["force"] and loading.holds_data():
            job.refuse(
                "the database holds an AWX or other data already. Set force_drop_db: true to replace it, "
                "or remove the AWXRestore to go on with it. Nothing was changed."
            )
        try:
            backup = find(with_data)
        except UnusableError as error:
            job.refuse(f"{error}. Name a good one in backup_dir. Nothing was changed.")
        print(f"Restoring {backup.name}")
        restore_secrets.check_key(backup.secrets)
        restore_secrets.create_absent(backup.secrets)
        loading.await_fence()
        if with_data:
            loading.order_load(backup.folder / store.DUMP)
        return {"secrets": backup.secrets}


    def finish(plan: dict[str, Any]) -> None:
        loading.commit(along=restore_secrets.replacing(plan["secrets"]), loaded=not CONFIG["skip_data"])


    if __name__ == "__main__":
        job.run(prepare, finish)
  restore_secrets.py: |
    """Brings back a backup's Secrets, under the names that this instance uses."""

    import base64
    import contextlib
    import socket
    from collections.abc import Iterator
    from typing import Any

    import fence
    import job
    import kube_api
    from job import CONFIG
    from secret_values import GENERATED, generate

    INSTANCE = CONFIG["instance"]["name"]
    KEY = "secretKeySecret"
    # The backup's would point a copy at the original's database.
    NEVER_RESTORED = ("postgresConfigurationSecret", "postgres_client_cert_secret")
    NAMES = {use["key"]: use["name"] for use in CONFIG["instance"]["secrets"] if use["key"] not in NEVER_RESTORED}

    Secret = dict[str, Any]


    def by_name_here(saved: dict[str, Secret], previous_instance: str) -> dict[str, Secret]:
        """Picks the backup's Secrets that this instance uses."""
        known = {secret["name"]: secret for secret in saved.values()} | saved
        for role in ("-receptor-ca", "-receptor-work-signing"):
            if previous_instance + role in saved:
                known[INSTANCE + role] = saved[previous_instance + role]
        found = {name: known.get(key) or known.get(name) for key, name in NAMES.items()}
        return {name: {"type": secret["type"], "data": secret["data"]} for name, secret in found.items() if secret}


    def read(name: str) -> Secret | None:
        response = kube_api.request("GET", "secrets/" + name, expect=404)
        return response.json() if response.ok else None


    def read_key() -> Secret | None:
        own_pod = [pod for pod in fence.pods() if pod["metadata"]["name"] == socket.gethostname()]
        return read(job.current_name(NAMES[KEY], own_pod))


    def key_in(secret: Secret) -> bytes:
        """AWX ignores white space around its key."""
        return base64.b64decode(secret.get("data", {}).get("secret_key", "")).strip()


    def is_ours(secret: Secret) -> bool:
        metadata = secret["metadata"]
        return metadata["name"] in CONFIG["generated"] and GENERATED in metadata.get("annotations", {})


    def absent() -> list[str]:
        """Lists the Secrets that do not exist, and that the input does not promise."""
        names = [name for name in dict.fromkeys(NAMES.values()) if name not in CONFIG["provided"]]
        return [name for name in names if not (read_key() if name == NAMES[KEY] else read(name))]


    def check_key(wanted: dict[str, Secret]) -> None:
        name = NAMES[KEY]
        if name in CONFIG["provided"]:
            job.wait(lambda: None if read_key() else f"Secret {name}")
        present = read_key()
        if not present or key_in(present) == key_in(wanted[name]):
            return
        if not is_ours(present):
            job.refuse(
                f"the secret key in your Secret {name} is not the backup's, so AWX could not read its credentials. "
                "Put in it the secret_key from the backup's secrets.yml, or restore another backup. Nothing was changed."
            )
        if not CONFIG["force"]:
            job.refuse(
                f"Secret {name} has a generated key that is not the backup's. "
                "Set force_drop_db: true to replace it. Nothing was changed."
            )


    def create(name: str, content: Secret, generated: bool) -> bool:
        metadata = {"name": name, "labels": CONFIG["labels"], "annotations": {GENERATED: "true"} if generated else {}}
        return kube_api.create("secrets", {**content, "metadata": metadata})


    def create_absent(wanted: dict[str, Secret]) -> None:
        for name in absent():
            role = CONFIG["generated"].get(name)
            if name in wanted:
                create(name, wanted[name], bool(role))
                print(f"Secret {name}: restored")
            elif name == NAMES[KEY]:
                job.refuse(
                    f"Secret {name} is gone, and so is the backup. Without that key AWX cannot read its credentials: "
                    "create the Secret, or point this AWXRestore at a backup that has it. The data will not be touched."
                )
            elif role:
                create(name, generate(role, INSTANCE), True)
                print(f"Secret {name}: not in the backup, so a new one was made")
            else:
                print(f"Secret {name}: not in the backup; create it if AWX needs it")


    def restart_pods_that_mount(names: list[str]) -> None:
        """A pod that waits at the gate would start with the values that it has mounted."""
        for pod in fence.pods():
            mounted = {volume.get("secret", {}).get("secretName") for volume in pod["spec"].get("volumes", [])}
            if mounted.intersection(names) and pod["metadata"]["name"] != socket.gethostname():
                kube_api.request("DELETE", "pods/" + pod["metadata"]["name"], expect=404)


    def set_data(name: str, data: dict[str, str]) -> None:
        kube_api.request("PUT", "secrets/" + name, {**(read(name) or {}), "data": data})


    def kept_name(name: str) -> str:
        return f"{name}-before-{CONFIG['step'].removeprefix('restore/')}"[:240].rstrip("-.")


    def keep(secret: Secret) -> str:
        """Copies a Secret, and never over other values."""
        name, content = kept_name(secret["metadata"]["name"]), {"type": secret["type"], "data": secret["data"]}
        if not create(name, content, False) and (read(name) or {}).get("data") != secret["data"]:
            name += "-" + secret["metadata"]["resourceVersion"][-12:]
            create(name, content, False)
        return name


    @contextlib.contextmanager
    def replacing(wanted: dict[str, Secret]) -> Iterator[None]:
        """Replaces the generated Secrets that differ, and puts them back if the body fails."""
        present = filter(None, map(read, wanted if CONFIG["force"] else ()))
        old = {secret["metadata"]["name"]: secret for secret in present if is_ours(secret)}
        differing = {name: secret for name, secret in old.items() if secret["data"] != wanted[name]["data"]}
        try:
            for name, secret in differing.items():
                kept = keep(secret)
                set_data(name, wanted[name]["data"])
                print(f"Secret {name}: replaced; the old values are in {kept}")
            # Also those that an earlier try replaced, in case it got no further.
            restart_pods_that_mount([name for name in old if name in differing or read(kept_name(name))])
            yield
        except BaseException:
            for name, secret in differing.items():
                set_data(name, secret["data"])
            raise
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
    app.kubernetes.io/name: prod-awx-restore
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-recover-restore
  namespace: awx
---
apiVersion: v1
data:
  secret_key: ZXhhbXBsZS1vbmx5
kind: Secret
metadata:
  name: prod-key-775m57f76f
  namespace: awx
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-13-prod-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-13
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-postgres-13
  namespace: awx
spec:
  clusterIP: None
  ports:
  - port: 5432
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-13-prod-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-13
    app.kubernetes.io/part-of: prod-awx
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-15-prod-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-15
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-postgres-15
  namespace: awx
spec:
  clusterIP: None
  ports:
  - port: 5432
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-15-prod-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-15
    app.kubernetes.io/part-of: prod-awx
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-service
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
    app.kubernetes.io/name: prod-awx-web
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
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-backup-claim
  namespace: awx
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 5Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-task
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-awx-task
  namespace: awx
spec:
  progressDeadlineSeconds: 86400
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: awx
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/name: prod-awx-task
  strategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 100%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        awx-krm.dev/awaits: upgrade/13-to-15,restore/prod-recover
        awx-krm.dev/checksum: dd520d6cdca7b3453621ccbedcf94e69
        kubectl.kubernetes.io/default-container: prod-awx-task
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: prod-awx-task
        app.kubernetes.io/part-of: prod-awx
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
          name: prod-awx-redis-config
          readOnly: true
          subPath: redis.conf
        - mountPath: /var/run/redis
          name: prod-awx-redis-socket
        - mountPath: /data
          name: prod-awx-redis-data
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
        name: prod-awx-task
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
          name: prod-awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: prod-awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: prod-awx-secret-key
          readOnly: true
          subPath: SECRET_KEY
        - mountPath: /etc/awx-krm/broadcast-websocket
          name: awx-krm-broadcast-websocket
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /etc/tower/conf.d/execution_environments.py
          name: prod-awx-application-credentials
          readOnly: true
          subPath: execution_environments.py
        - mountPath: /etc/tower/conf.d/ldap.py
          name: prod-awx-application-credentials
          readOnly: true
          subPath: ldap.py
        - mountPath: /var/run/redis
          name: prod-awx-redis-socket
        - mountPath: /var/run/awx-rsyslog
          name: rsyslog-socket
        - mountPath: /etc/receptor/
          name: prod-awx-receptor-config
        - mountPath: /etc/receptor/work_private_key.pem
          name: prod-awx-receptor-work-signing
          readOnly: true
          subPath: work-private-key.pem
        - mountPath: /var/run/receptor
          name: receptor-socket
        - mountPath: /var/lib/awx/projects
          name: prod-awx-projects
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
        name: prod-awx-ee
        resources:
          requests:
            cpu: 100m
            memory: 64Mi
        volumeMounts:
        - mountPath: /etc/receptor/
          name: prod-awx-receptor-config
        - mountPath: /etc/receptor/work_private_key.pem
          name: prod-awx-receptor-work-signing
          readOnly: true
          subPath: work-private-key.pem
        - mountPath: /var/run/receptor
          name: receptor-socket
        - mountPath: /var/lib/awx/projects
          name: prod-awx-projects
        - mountPath: /etc/receptor/receptor-default.conf
          name: prod-awx-default-receptor-config
          readOnly: true
          subPath: receptor.conf
        - mountPath: /etc/receptor/tls/
          name: prod-awx-receptor-tls
        - mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          name: prod-awx-receptor-ca
          readOnly: true
          subPath: tls.crt
      - args:
        - /usr/bin/launch_awx_rsyslog.sh
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_rsyslog.conf
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        name: prod-awx-rsyslog
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        volumeMounts:
        - mountPath: /etc/tower/settings.py
          name: prod-awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: prod-awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: prod-awx-secret-key
          readOnly: true
          subPath: SECRET_KEY
        - mountPath: /etc/awx-krm/broadcast-websocket
          name: awx-krm-broadcast-websocket
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /var/run/redis
          name: prod-awx-redis-socket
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
          name: prod-awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: prod-awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: prod-awx-secret-key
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
          name: prod-awx-receptor-tls
        - mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          name: prod-awx-receptor-ca
          readOnly: true
          subPath: tls.crt
        - mountPath: /etc/receptor/tls/ca/mesh-CA.key
          name: prod-awx-receptor-ca
          readOnly: true
          subPath: tls.key
      serviceAccountName: prod-awx
      volumes:
      - configMap:
          items:
          - key: settings
            path: settings.py
          name: prod-awx-awx-configmap
        name: prod-awx-settings
      - configMap:
          items:
          - key: credentials.py
            path: credentials.py
          - key: ldap.py
            path: ldap.py
          - key: execution_environments.py
            path: execution_environments.py
          name: prod-awx-awx-configmap
        name: prod-awx-application-credentials
      - name: prod-awx-secret-key
        secret:
          items:
          - key: secret_key
            path: SECRET_KEY
          secretName: prod-key-775m57f76f
      - name: awx-krm-broadcast-websocket
        secret:
          items:
          - key: secret
            path: secret
          secretName: prod-awx-broadcast-websocket
      - name: awx-krm-database
        secret:
          secretName: prod-awx-postgres-configuration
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
          name: prod-awx-scripts
        name: awx-krm-gate
      - configMap:
          name: prod-awx-state
          optional: true
        name: awx-krm-state
      - emptyDir: {}
        name: awx-krm-tmp
      - emptyDir: {}
        name: prod-awx-receptor-tls
      - name: prod-awx-receptor-ca
        secret:
          secretName: prod-awx-receptor-ca
      - configMap:
          items:
          - key: redis_conf
            path: redis.conf
          name: prod-awx-awx-configmap
        name: prod-awx-redis-config
      - emptyDir: {}
        name: prod-awx-redis-socket
      - emptyDir: {}
        name: prod-awx-redis-data
      - emptyDir: {}
        name: rsyslog-socket
      - emptyDir: {}
        name: prod-awx-receptor-config
      - name: prod-awx-receptor-work-signing
        secret:
          secretName: prod-awx-receptor-work-signing
      - emptyDir: {}
        name: receptor-socket
      - emptyDir: {}
        name: prod-awx-projects
      - configMap:
          items:
          - key: task_ready.py
            path: task_ready.py
          name: prod-awx-scripts
        name: awx-krm-task
      - configMap:
          items:
          - key: receptor_conf
            path: receptor.conf
          name: prod-awx-awx-configmap
        name: prod-awx-default-receptor-config
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-web
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-awx-web
  namespace: awx
spec:
  progressDeadlineSeconds: 86400
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: awx
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/name: prod-awx-web
  strategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 100%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        awx-krm.dev/awaits: upgrade/13-to-15,restore/prod-recover
        awx-krm.dev/checksum: 9fa954ea8a9e1e4cd3a38d00f5c4c14a
        kubectl.kubernetes.io/default-container: prod-awx-web
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: prod-awx-web
        app.kubernetes.io/part-of: prod-awx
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
          name: prod-awx-redis-config
          readOnly: true
          subPath: redis.conf
        - mountPath: /var/run/redis
          name: prod-awx-redis-socket
        - mountPath: /data
          name: prod-awx-redis-data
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
        name: prod-awx-web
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
          name: prod-awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: prod-awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: prod-awx-secret-key
          readOnly: true
          subPath: SECRET_KEY
        - mountPath: /etc/awx-krm/broadcast-websocket
          name: awx-krm-broadcast-websocket
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /etc/tower/conf.d/execution_environments.py
          name: prod-awx-application-credentials
          readOnly: true
          subPath: execution_environments.py
        - mountPath: /etc/tower/conf.d/ldap.py
          name: prod-awx-application-credentials
          readOnly: true
          subPath: ldap.py
        - mountPath: /var/run/redis
          name: prod-awx-redis-socket
        - mountPath: /var/run/awx-rsyslog
          name: rsyslog-socket
        - mountPath: /etc/nginx/nginx.conf
          name: prod-awx-nginx-conf
          readOnly: true
          subPath: nginx.conf
        - mountPath: /etc/tower/uwsgi.ini
          name: prod-awx-uwsgi-config
          readOnly: true
          subPath: uwsgi.conf
        - mountPath: /etc/receptor/work_public_key.pem
          name: prod-awx-receptor-work-signing
          readOnly: true
          subPath: work-public-key.pem
        - mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          name: prod-awx-receptor-ca
          readOnly: true
          subPath: tls.crt
        - mountPath: /etc/receptor/tls/ca/mesh-CA.key
          name: prod-awx-receptor-ca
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
        name: prod-awx-rsyslog
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        volumeMounts:
        - mountPath: /etc/tower/settings.py
          name: prod-awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: prod-awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: prod-awx-secret-key
          readOnly: true
          subPath: SECRET_KEY
        - mountPath: /etc/awx-krm/broadcast-websocket
          name: awx-krm-broadcast-websocket
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /var/run/redis
          name: prod-awx-redis-socket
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
          name: prod-awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: prod-awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: prod-awx-secret-key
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
      serviceAccountName: prod-awx
      volumes:
      - configMap:
          items:
          - key: settings
            path: settings.py
          name: prod-awx-awx-configmap
        name: prod-awx-settings
      - configMap:
          items:
          - key: credentials.py
            path: credentials.py
          - key: ldap.py
            path: ldap.py
          - key: execution_environments.py
            path: execution_environments.py
          name: prod-awx-awx-configmap
        name: prod-awx-application-credentials
      - name: prod-awx-secret-key
        secret:
          items:
          - key: secret_key
            path: SECRET_KEY
          secretName: prod-key-775m57f76f
      - name: awx-krm-broadcast-websocket
        secret:
          items:
          - key: secret
            path: secret
          secretName: prod-awx-broadcast-websocket
      - name: awx-krm-database
        secret:
          secretName: prod-awx-postgres-configuration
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
          name: prod-awx-scripts
        name: awx-krm-gate
      - configMap:
          name: prod-awx-state
          optional: true
        name: awx-krm-state
      - emptyDir: {}
        name: awx-krm-tmp
      - configMap:
          items:
          - key: redis_conf
            path: redis.conf
          name: prod-awx-awx-configmap
        name: prod-awx-redis-config
      - emptyDir: {}
        name: prod-awx-redis-socket
      - emptyDir: {}
        name: prod-awx-redis-data
      - configMap:
          items:
          - key: finish-requests.sh
            path: finish-requests.sh
          name: prod-awx-scripts
        name: awx-krm-stop
      - emptyDir: {}
        name: rsyslog-socket
      - configMap:
          items:
          - key: nginx_conf
            path: nginx.conf
          name: prod-awx-awx-configmap
        name: prod-awx-nginx-conf
      - configMap:
          items:
          - key: uwsgi_conf
            path: uwsgi.conf
          name: prod-awx-awx-configmap
        name: prod-awx-uwsgi-config
      - name: prod-awx-receptor-work-signing
        secret:
          secretName: prod-awx-receptor-work-signing
      - name: prod-awx-receptor-ca
        secret:
          secretName: prod-awx-receptor-ca
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-13-prod-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-13
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-postgres-13
  namespace: awx
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: database
      app.kubernetes.io/instance: postgres-13-prod-awx
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/name: postgres-13
  serviceName: prod-awx
  template:
    metadata:
      labels:
        app.kubernetes.io/component: database
        app.kubernetes.io/instance: postgres-13-prod-awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: postgres-13
        app.kubernetes.io/part-of: prod-awx
    spec:
      automountServiceAccountToken: false
      containers:
      - env:
        - name: POSTGRESQL_DATABASE
          valueFrom:
            secretKeyRef:
              key: database
              name: prod-awx-postgres-configuration
        - name: POSTGRESQL_USER
          valueFrom:
            secretKeyRef:
              key: username
              name: prod-awx-postgres-configuration
        - name: POSTGRESQL_PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: prod-awx-postgres-configuration
        - name: POSTGRES_DB
          valueFrom:
            secretKeyRef:
              key: database
              name: prod-awx-postgres-configuration
        - name: POSTGRES_USER
          valueFrom:
            secretKeyRef:
              key: username
              name: prod-awx-postgres-configuration
        - name: POSTGRES_PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: prod-awx-postgres-configuration
        - name: PGDATA
          value: /var/lib/pgsql/data/userdata
        - name: POSTGRES_INITDB_ARGS
          value: --auth-host=scram-sha-256
        - name: POSTGRES_HOST_AUTH_METHOD
          value: scram-sha-256
        image: quay.io/sclorg/postgresql-13-c9s:latest
        imagePullPolicy: IfNotPresent
        name: postgres
        ports:
        - containerPort: 5432
          name: postgres-13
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
          name: postgres-13
          subPath: data
      securityContext:
        fsGroup: 26
        fsGroupChangePolicy: OnRootMismatch
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: postgres-13
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 8Gi
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-15-prod-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-15
    app.kubernetes.io/part-of: prod-awx
  name: prod-awx-postgres-15
  namespace: awx
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: database
      app.kubernetes.io/instance: postgres-15-prod-awx
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/name: postgres-15
  serviceName: prod-awx
  template:
    metadata:
      labels:
        app.kubernetes.io/component: database
        app.kubernetes.io/instance: postgres-15-prod-awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: postgres-15
        app.kubernetes.io/part-of: prod-awx
    spec:
      automountServiceAccountToken: false
      containers:
      - env:
        - name: POSTGRESQL_DATABASE
          valueFrom:
            secretKeyRef:
              key: database
              name: prod-awx-postgres-configuration
        - name: POSTGRESQL_USER
          valueFrom:
            secretKeyRef:
              key: username
              name: prod-awx-postgres-configuration
        - name: POSTGRESQL_PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: prod-awx-postgres-configuration
        - name: POSTGRES_DB
          valueFrom:
            secretKeyRef:
              key: database
              name: prod-awx-postgres-configuration
        - name: POSTGRES_USER
          valueFrom:
            secretKeyRef:
              key: username
              name: prod-awx-postgres-configuration
        - name: POSTGRES_PASSWORD
          valueFrom:
            secretKeyRef:
              key: password
              name: prod-awx-postgres-configuration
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
    app.kubernetes.io/name: prod-awx-migration
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-awx-migration-fe24edce19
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
        awx-krm.dev/checksum: ad3d16a2d7e4795625a5ce1272ccfb8f
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: prod-awx-migration
        app.kubernetes.io/part-of: prod-awx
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
          name: prod-awx-settings
          readOnly: true
          subPath: settings.py
        - mountPath: /etc/tower/conf.d/credentials.py
          name: prod-awx-application-credentials
          readOnly: true
          subPath: credentials.py
        - mountPath: /etc/tower/SECRET_KEY
          name: prod-awx-secret-key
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
          name: prod-awx-application-credentials
          readOnly: true
          subPath: execution_environments.py
        - mountPath: /etc/awx-krm/admin
          name: awx-krm-admin
          readOnly: true
      restartPolicy: Never
      serviceAccountName: prod-awx-migration
      volumes:
      - configMap:
          items:
          - key: settings
            path: settings.py
          name: prod-awx-awx-configmap
        name: prod-awx-settings
      - configMap:
          items:
          - key: credentials.py
            path: credentials.py
          - key: ldap.py
            path: ldap.py
          - key: execution_environments.py
            path: execution_environments.py
          name: prod-awx-awx-configmap
        name: prod-awx-application-credentials
      - name: prod-awx-secret-key
        secret:
          items:
          - key: secret_key
            path: SECRET_KEY
          secretName: prod-key-775m57f76f
      - name: awx-krm-broadcast-websocket
        secret:
          items:
          - key: secret
            path: secret
          secretName: prod-awx-broadcast-websocket
      - name: awx-krm-database
        secret:
          secretName: prod-awx-postgres-configuration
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
          name: prod-awx-scripts
        name: awx-krm-migration
      - configMap:
          name: prod-awx-state
          optional: true
        name: awx-krm-state
      - emptyDir: {}
        name: awx-krm-tmp
      - name: awx-krm-admin
        secret:
          items:
          - key: password
            path: password
          secretName: prod-awx-admin-password
---
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-postgres-upgrade
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-awx-postgres-upgrade-1c28e3958a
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
        awx-krm.dev/checksum: b208b2dd460ea7f1fc3ad57e52bf0b4b
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: prod-awx-postgres-upgrade
        app.kubernetes.io/part-of: prod-awx
        app.kubernetes.io/version: 24.6.1
    spec:
      containers:
      - args:
        - awx-python
        - -Bu
        - /opt/awx-krm/upgrade.py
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
          requests:
            cpu: 100m
            memory: 128Mi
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
        - mountPath: /scratch
          name: awx-krm-scratch
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
      initContainers:
      - args:
        - awx-python
        - -Bu
        - /opt/awx-krm/upgrade.py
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
          requests:
            cpu: 100m
            memory: 128Mi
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
        - mountPath: /scratch
          name: awx-krm-scratch
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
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
          requests:
            cpu: 100m
            memory: 128Mi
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
        - mountPath: /scratch
          name: awx-krm-scratch
      - command:
        - bash
        - /opt/awx-krm/load.sh
        env:
        - name: TMPDIR
          value: /var/run/awx-krm
        image: quay.io/sclorg/postgresql-15-c9s:latest
        imagePullPolicy: IfNotPresent
        name: load
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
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
        - mountPath: /scratch
          name: awx-krm-scratch
      restartPolicy: Never
      securityContext:
        fsGroup: 26
        fsGroupChangePolicy: OnRootMismatch
        runAsNonRoot: true
        runAsUser: 26
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: prod-awx-postgres-upgrade
      terminationGracePeriodSeconds: 300
      volumes:
      - configMap:
          name: prod-awx-postgres-upgrade
        name: awx-krm-scripts
      - emptyDir:
          medium: Memory
        name: awx-krm-work
      - emptyDir: {}
        name: awx-krm-scratch
      - name: awx-krm-database
        secret:
          secretName: prod-awx-postgres-configuration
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
    app.kubernetes.io/name: prod-awx-secrets
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-awx-secrets-f5edd71e04
  namespace: awx
spec:
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: 98d69eb24718f33d90781dc004048e5b
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: prod-awx-secrets
        app.kubernetes.io/part-of: prod-awx
        app.kubernetes.io/version: 24.6.1
    spec:
      containers:
      - args:
        - awx-python
        - /opt/awx-krm/make_secrets.py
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
      serviceAccountName: prod-awx-secrets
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
          name: prod-awx-scripts
        name: awx-krm-secrets
---
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-backup
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-once-backup-335566d85d
  namespace: awx
spec:
  backoffLimit: 0
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: 25e5a40f38aaf47bf03ff0a95989e20f
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: prod-awx-backup
        app.kubernetes.io/part-of: prod-awx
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
      serviceAccountName: prod-once-backup
      volumes:
      - configMap:
          name: prod-once-backup
        name: awx-krm-scripts
      - emptyDir:
          medium: Memory
        name: awx-krm-work
      - name: backups
        persistentVolumeClaim:
          claimName: prod-awx-backup-claim
---
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: prod-awx-restore
    app.kubernetes.io/part-of: prod-awx
    app.kubernetes.io/version: 24.6.1
  name: prod-recover-restore-d97709ac39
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
        awx-krm.dev/checksum: f441b4c677a75bf9e411bdda9f62dea8
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: prod-awx-restore
        app.kubernetes.io/part-of: prod-awx
        app.kubernetes.io/version: 24.6.1
    spec:
      containers:
      - args:
        - awx-python
        - -Bu
        - /opt/awx-krm/restore.py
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
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /etc/awx-krm/secret-key
          name: awx-krm-secret-key
          readOnly: true
      initContainers:
      - args:
        - awx-python
        - -Bu
        - /opt/awx-krm/restore.py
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
          readOnly: true
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /etc/awx-krm/secret-key
          name: awx-krm-secret-key
          readOnly: true
      - command:
        - bash
        - /opt/awx-krm/load.sh
        env:
        - name: TMPDIR
          value: /var/run/awx-krm
        image: quay.io/sclorg/postgresql-15-c9s:latest
        imagePullPolicy: IfNotPresent
        name: load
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
          readOnly: true
      restartPolicy: Never
      securityContext:
        fsGroup: 26
        fsGroupChangePolicy: OnRootMismatch
        runAsNonRoot: true
        runAsUser: 26
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: prod-recover-restore
      terminationGracePeriodSeconds: 300
      volumes:
      - configMap:
          name: prod-recover-restore
        name: awx-krm-scripts
      - emptyDir:
          medium: Memory
        name: awx-krm-work
      - name: backups
        persistentVolumeClaim:
          claimName: prod-awx-backup-claim
      - name: awx-krm-database
        secret:
          secretName: prod-awx-postgres-configuration
      - name: awx-krm-secret-key
        secret:
          optional: true
          secretName: prod-key-775m57f76f
