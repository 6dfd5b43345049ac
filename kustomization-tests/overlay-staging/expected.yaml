apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx
  namespace: staging
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-migration
  namespace: staging
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-secrets
  namespace: staging
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx
  namespace: staging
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
  namespace: staging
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
  - get
  - patch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-postgres-restart
  namespace: staging
rules:
- apiGroups:
  - apps
  resourceNames:
  - awx-postgres-15
  resources:
  - statefulsets
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-secrets
  namespace: staging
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
  namespace: staging
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx
subjects:
- kind: ServiceAccount
  name: awx
  namespace: staging
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-migration
  namespace: staging
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx-migration
subjects:
- kind: ServiceAccount
  name: awx-migration
  namespace: staging
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-postgres-restart
  namespace: staging
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx-postgres-restart
subjects:
- kind: ServiceAccount
  name: awx
  namespace: staging
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-secrets
  namespace: staging
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx-secrets
subjects:
- kind: ServiceAccount
  name: awx-secrets
  namespace: staging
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


    def _follow_login(read_secret, record: str) -> None:
        """Lets connections follow the Secret, which reaches this pod before or after the server has its password.

        They try the login that last worked, and then the Secret's. The record tells the former to new processes.
        Those of AWX's background services also wait for a server that is down.
        AWX's listeners do not connect through Django, so this is done in psycopg.
        """
        try:
            import psycopg
        except ImportError:  # the settings must load all the same
            return
        import contextlib, json, os, sys, tempfile, time

        kubelet_delay = 100  # seconds that a changed Secret may take to reach a pod
        in_settings = last = read_secret()
        refused_since = None
        # A process may load this file again.
        plain, plain_async = (getattr(kind.connect, "plain", kind.connect.__func__) for kind in (psycopg.Connection, psycopg.AsyncConnection))

        def read_record() -> "dict[str, str] | None":
            with contextlib.suppress(OSError, ValueError), open(record, encoding="utf-8") as file:
                return json.load(file)

        def write_record(login: "dict[str, str]") -> None:
            with contextlib.suppress(OSError):
                with tempfile.NamedTemporaryFile("w", dir=os.path.dirname(record), delete=False) as file:
                    json.dump(login, file)
                os.replace(file.name, record)

        def is_ours(conninfo: str, options: dict) -> bool:
            return in_settings.items() <= (psycopg.conninfo.conninfo_to_dict(conninfo) | options).items()

        def try_each(cls: type, conninfo: str, options: dict) -> psycopg.Connection:
            nonlocal last
            recorded = read_record()
            logins = [recorded or last, last]
            with contextlib.suppress(OSError):
                logins.append(read_secret())
            *earlier, final = [login for i, login in enumerate(logins) if login not in logins[:i]]
            for login in (*earlier, final):
                try:
                    connection = plain(cls, conninfo, **options | login)
                except psycopg.OperationalError as error:
                    if login is final or isinstance(error, psycopg.errors.ConnectionTimeout):
                        raise
                else:
                    last = login
                    if login != recorded:
                        write_record(login)
                    return connection

        def patience(error: psycopg.OperationalError) -> float:
            if "authentication failed" in str(error):
                # If no login has ever worked here, the password is wrong, and not late.
                return kubelet_delay if read_record() else 0
            # Web servers, probes and other commands must answer at once.
            if len(sys.argv) != 2 or not sys.argv[1].startswith(("run_", "dispatcherd")):
                return 0
            # A service's workers would drop a job's facts, recap or output. And if a service keeps crashing,
            # AWX's supervisor stops the whole container, with its jobs.
            from django.conf import settings

            return settings.DISPATCHER_DB_DOWNTIME_TOLERANCE if settings.configured else 0

        def connect(cls: type, conninfo: str = "", **options: object) -> psycopg.Connection:
            nonlocal refused_since
            if not is_ours(conninfo, options):
                return plain(cls, conninfo, **options)
            while True:
                try:
                    connection, refused_since = try_each(cls, conninfo, options), None
                    return connection
                except psycopg.OperationalError as error:
                    if not (seconds := patience(error)):
                        raise
                    if not refused_since:
                        refused_since = time.monotonic()
                        print(f"Waiting up to {seconds} seconds for the database: {error}", file=sys.stderr)
                    if time.monotonic() - refused_since > seconds:
                        raise
                time.sleep(2)

        async def connect_async(cls: type, conninfo: str = "", **options: object) -> psycopg.AsyncConnection:
            import asyncio

            if is_ours(conninfo, options):
                (await asyncio.to_thread(connect, psycopg.Connection, conninfo, **options)).close()
                options |= last
            return await plain_async(cls, conninfo, **options)

        connect.plain, connect_async.plain = plain, plain_async
        psycopg.Connection.connect, psycopg.AsyncConnection.connect = classmethod(connect), classmethod(connect_async)
        psycopg.connect = psycopg.Connection.connect


    def _database_login(read=_secret) -> "dict[str, str]":
        """It runs after the user's settings, which may have a _secret of their own. newer_login.py calls it too."""
        return {"user": read("database/username").strip(), "password": read("database/password")}


    _follow_login(_database_login, "/etc/awx-krm/last-login/login.json")

    _options = {"sslmode": _database("sslmode", "prefer")}
    # After a restart the name may still lead to the old pod's address, where a connection would hang for two minutes.
    os.environ.setdefault("PGCONNECT_TIMEOUT", "15")
    _authorities = "/etc/pki/tls/certs/ca-bundle.crt"
    if _options["sslmode"] in ("verify-ca", "verify-full"):
        _options["sslrootcert"] = _authorities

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
    # Running jobs outlast an outage of the database for this long. AWX's 40 seconds do not cover a pod that changes nodes.
    DISPATCHER_DB_DOWNTIME_TOLERANCE = 300
    CLUSTER_HOST_ID = socket.gethostname()
    SYSTEM_UUID = os.environ.get("MY_POD_UID", "00000000-0000-0000-0000-000000000000")
    RECEPTOR_LOG_LEVEL = "info"


    def _use_redis_for_valkey() -> None:
        """Ascender expects a Valkey server, at a socket of that name. This suits Redis and Valkey alike."""
        from valkey.asyncio import Valkey

        global BROKER_URL
        CACHES["default"]["LOCATION"] = "unix:///var/run/redis/redis.sock"
        BROKER_URL = CHANNEL_LAYERS["default"]["CONFIG"]["hosts"][0]["address"] = "unix:///var/run/redis/redis.sock?db=0"

        # The Lua scripts of its websockets call the server by a name that Redis does not know.
        run = Valkey.eval
        Valkey.eval = lambda self, script, *args: run(self, "local server = redis\n" + script, *args)


    # Ascender's image may have any name, so its defaults tell.
    if "/valkey.sock" in globals().get("BROKER_URL", ""):
        _use_redis_for_valkey()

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
  namespace: staging
---
apiVersion: v1
data:
  __main__.py: <__main__.py in expected-scripts.yaml, sha256 4670a8212f766639>
  abandoned_jobs.py: <abandoned_jobs.py in expected-scripts.yaml, sha256 3df1414d57aca319>
  admin.py: <admin.py in expected-scripts.yaml, sha256 ab124ce1e1ff9289>
  auditors.py: <auditors.py in expected-scripts.yaml, sha256 a86602f217a635c3>
  await-drain.sh: <await-drain.sh in expected-scripts.yaml, sha256 2b7bcf3a381acba4>
  backups.json: |
    []
  bootstrap.json: |
    {
      "admin_email": "test@example.com",
      "admin_password_sync": false,
      "admin_user": "admin",
      "create_preload_data": true,
      "hop_nodes": []
    }
  bootstrap.py: <bootstrap.py in expected-scripts.yaml, sha256 c27a240dc16c43aa>
  checks.py: <checks.py in expected-scripts.yaml, sha256 402f3e6844ce94a4>
  ciphertext.py: <ciphertext.py in expected-scripts.yaml, sha256 a7de34a4b19755e7>
  database_restart.py: <database_restart.py in expected-scripts.yaml, sha256 2a5c17ad9b4150ad>
  drain.py: <drain.py in expected-scripts.yaml, sha256 6f7db2a831abbf2c>
  drain.sh: <drain.sh in expected-scripts.yaml, sha256 f0947d007d10fb97>
  end_jobs.py: <end_jobs.py in expected-scripts.yaml, sha256 8df31847460ded0b>
  evidence.py: <evidence.py in expected-scripts.yaml, sha256 500bf0e49c9aced6>
  finish-requests.sh: <finish-requests.sh in expected-scripts.yaml, sha256 e0834c7d9b1961d3>
  gate.json: |
    {
      "host_key": "host",
      "instance": "awx",
      "managed_version": 15,
      "skip_checks": []
    }
  gate.py: <gate.py in expected-scripts.yaml, sha256 ce34340408bb406d>
  give_way.py: <give_way.py in expected-scripts.yaml, sha256 864e7f920bf52520>
  hold.py: <hold.py in expected-scripts.yaml, sha256 504a83a440259f5d>
  hop_nodes.py: <hop_nodes.py in expected-scripts.yaml, sha256 4bd3bd399f17c95d>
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
  key-rotation: ""
  kube_api.py: <kube_api.py in expected-scripts.yaml, sha256 7372ecb472dda7b0>
  make_secrets.py: <make_secrets.py in expected-scripts.yaml, sha256 e8d1003b88c81b6a>
  marks.py: <marks.py in expected-scripts.yaml, sha256 85fedc72476ddcf7>
  migrate.py: <migrate.py in expected-scripts.yaml, sha256 ce1e28dc094840fb>
  newer_login.py: <newer_login.py in expected-scripts.yaml, sha256 060ea225c643604b>
  predecessors.py: <predecessors.py in expected-scripts.yaml, sha256 68eb61e4675f1af2>
  probation.py: <probation.py in expected-scripts.yaml, sha256 5a69a27225662930>
  running_jobs.py: <running_jobs.py in expected-scripts.yaml, sha256 dd1e421e1338dae2>
  secret_key.py: <secret_key.py in expected-scripts.yaml, sha256 a3d844557190d129>
  secret_values.py: <secret_values.py in expected-scripts.yaml, sha256 6393530959dea01a>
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
  servers: awx-postgres-15
  sign_on.py: <sign_on.py in expected-scripts.yaml, sha256 0ca2dc9e2f768781>
  spare_key.py: <spare_key.py in expected-scripts.yaml, sha256 d89884d7df563ffc>
  start-task.sh: <start-task.sh in expected-scripts.yaml, sha256 46afb15fa35f8cd7>
  state.py: <state.py in expected-scripts.yaml, sha256 82d8acefccf88f8e>
  steps: ""
  steps.py: <steps.py in expected-scripts.yaml, sha256 36056c586d857cf3>
  task_pods.py: <task_pods.py in expected-scripts.yaml, sha256 3cceefeaa57cfd3e>
  task_probe.py: <task_probe.py in expected-scripts.yaml, sha256 4c37a32c8c70a4db>
  task_ready.py: <task_ready.py in expected-scripts.yaml, sha256 d0105abc3af5c775>
  version_change.py: <version_change.py in expected-scripts.yaml, sha256 5fc358d33c1c7734>
  way_back.py: <way_back.py in expected-scripts.yaml, sha256 c3b8f41079741c16>
  workloads.py: <workloads.py in expected-scripts.yaml, sha256 c7602b3af64cc059>
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-scripts
  namespace: staging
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
  namespace: staging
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
  namespace: staging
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
  namespace: staging
spec:
  progressDeadlineSeconds: 90000
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: awx
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/name: awx-task
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: 9b0bc7a8d9a420049fc712b4ec8a7df7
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
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/await-drain.sh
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
          name: awx-krm-drain
          readOnly: true
        - mountPath: /var/lib/pre-stop
          name: pre-stop-data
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
        - name: GRACE_SECONDS
          value: "3600"
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        lifecycle:
          postStart:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/start-task.sh
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/drain.sh
        name: awx-task
        readinessProbe:
          exec:
            command:
            - awx-python
            - /opt/awx-krm
            - task_probe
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
        - mountPath: /etc/awx-krm/last-login
          name: awx-krm-last-login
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
        - mountPath: /var/lib/pre-stop
          name: pre-stop-data
      - args:
        - /bin/sh
        - -c
        - <run-receptor.sh in expected-scripts.yaml, sha256 9ede96141dceb066>
        image: quay.io/ansible/awx-ee:24.6.1
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/await-drain.sh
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
        - mountPath: /opt/awx-krm
          name: awx-krm-drain
          readOnly: true
        - mountPath: /var/lib/pre-stop
          name: pre-stop-data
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
              - /opt/awx-krm/await-drain.sh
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
        - mountPath: /etc/awx-krm/last-login
          name: awx-krm-last-login
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
        - mountPath: /var/run/redis
          name: awx-redis-socket
        - mountPath: /var/run/awx-rsyslog
          name: rsyslog-socket
        - mountPath: /opt/awx-krm
          name: awx-krm-drain
          readOnly: true
        - mountPath: /var/lib/pre-stop
          name: pre-stop-data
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
        - name: DRAIN_SECONDS
          value: "3600"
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
        - mountPath: /etc/awx-krm/last-login
          name: awx-krm-last-login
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
          # The pod's status then shows when the CA ends, so that `awx-krm status` needs no Secret. A failure's message stays its own.
          report_ca() {
            python3 -IS -c 'import ssl
          for ca in ssl.create_default_context(cafile="/etc/receptor/tls/ca/mesh-CA.crt").get_ca_certs():
              print("notAfter=" + ca["notAfter"])' >/dev/termination-log || true
          }
          trap '[ $? != 0 ] || report_ca' EXIT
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
      terminationGracePeriodSeconds: 3600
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
      - emptyDir:
          medium: Memory
        name: awx-krm-last-login
      - name: awx-krm-database
        secret:
          secretName: awx-postgres-configuration
      - configMap:
          items:
          - key: __main__.py
            path: __main__.py
          - key: checks.py
            path: awx_krm/checks.py
          - key: database_restart.py
            path: awx_krm/database_restart.py
          - key: evidence.py
            path: awx_krm/evidence.py
          - key: gate.py
            path: awx_krm/gate.py
          - key: give_way.py
            path: awx_krm/give_way.py
          - key: kube_api.py
            path: awx_krm/kube_api.py
          - key: running_jobs.py
            path: awx_krm/running_jobs.py
          - key: task_pods.py
            path: awx_krm/task_pods.py
          - key: task_ready.py
            path: awx_krm/task_ready.py
          - key: workloads.py
            path: awx_krm/workloads.py
          - key: gate.json
            path: gate.json
          - key: steps
            path: steps
          - key: key-rotation
            path: key-rotation
          - key: servers
            path: servers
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
      - configMap:
          items:
          - key: await-drain.sh
            path: await-drain.sh
          name: awx-scripts
        name: awx-krm-drain
      - emptyDir: {}
        name: pre-stop-data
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
          - key: abandoned_jobs.py
            path: awx_krm/abandoned_jobs.py
          - key: database_restart.py
            path: awx_krm/database_restart.py
          - key: drain.py
            path: awx_krm/drain.py
          - key: end_jobs.py
            path: awx_krm/end_jobs.py
          - key: evidence.py
            path: awx_krm/evidence.py
          - key: kube_api.py
            path: awx_krm/kube_api.py
          - key: newer_login.py
            path: awx_krm/newer_login.py
          - key: predecessors.py
            path: awx_krm/predecessors.py
          - key: probation.py
            path: awx_krm/probation.py
          - key: running_jobs.py
            path: awx_krm/running_jobs.py
          - key: task_pods.py
            path: awx_krm/task_pods.py
          - key: task_probe.py
            path: awx_krm/task_probe.py
          - key: task_ready.py
            path: awx_krm/task_ready.py
          - key: workloads.py
            path: awx_krm/workloads.py
          - key: start-task.sh
            path: start-task.sh
          - key: drain.sh
            path: drain.sh
          - key: gate.json
            path: gate.json
          - key: servers
            path: servers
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
  namespace: staging
spec:
  progressDeadlineSeconds: 90000
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: awx
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/name: awx-web
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: 75a29e666c7ab3d2d10c5e66f03227b2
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
          initialDelaySeconds: 20
          periodSeconds: 10
          tcpSocket:
            port: 8052
          timeoutSeconds: 10
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        startupProbe:
          failureThreshold: 720
          httpGet:
            path: /api/v2/ping/
            port: 8052
            scheme: HTTP
          periodSeconds: 5
          timeoutSeconds: 60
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
        - mountPath: /etc/awx-krm/last-login
          name: awx-krm-last-login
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
        - mountPath: /etc/awx-krm/last-login
          name: awx-krm-last-login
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
        - mountPath: /etc/awx-krm/last-login
          name: awx-krm-last-login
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
      terminationGracePeriodSeconds: 150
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
      - emptyDir:
          medium: Memory
        name: awx-krm-last-login
      - name: awx-krm-database
        secret:
          secretName: awx-postgres-configuration
      - configMap:
          items:
          - key: __main__.py
            path: __main__.py
          - key: checks.py
            path: awx_krm/checks.py
          - key: database_restart.py
            path: awx_krm/database_restart.py
          - key: evidence.py
            path: awx_krm/evidence.py
          - key: gate.py
            path: awx_krm/gate.py
          - key: give_way.py
            path: awx_krm/give_way.py
          - key: kube_api.py
            path: awx_krm/kube_api.py
          - key: running_jobs.py
            path: awx_krm/running_jobs.py
          - key: task_pods.py
            path: awx_krm/task_pods.py
          - key: task_ready.py
            path: awx_krm/task_ready.py
          - key: workloads.py
            path: awx_krm/workloads.py
          - key: gate.json
            path: gate.json
          - key: steps
            path: steps
          - key: key-rotation
            path: key-rotation
          - key: servers
            path: servers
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
  namespace: staging
spec:
  minReadySeconds: 1000000000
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
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - -c
              - <stop-postgres.sh in expected-scripts.yaml, sha256 656d027a83dd0d18>
              - stop-postgres
              - "3600"
        name: postgres
        ports:
        - containerPort: 5432
          name: postgres-15
        readinessProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - <probe-postgres.sh in expected-scripts.yaml, sha256 7c23200a7f0cd4b3>
          failureThreshold: 6
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          requests:
            cpu: 250m
            memory: 64Mi
        volumeMounts:
        - mountPath: /var/lib/pgsql/data
          name: postgres-15
          subPath: data
        - mountPath: /etc/awx-krm/database
          name: awx-krm-database
          readOnly: true
      securityContext:
        fsGroup: 26
        fsGroupChangePolicy: OnRootMismatch
      shareProcessNamespace: true
      terminationGracePeriodSeconds: 3900
      volumes:
      - name: awx-krm-database
        secret:
          items:
          - key: username
            path: username
          - key: password
            path: password
          secretName: awx-postgres-configuration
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
          storage: 2Gi
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-jobs
  namespace: staging
spec:
  maxUnavailable: 0
  selector:
    matchExpressions:
    - key: ansible-awx-job-id
      operator: Exists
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
  name: awx-migration-a7dcbf5f98
  namespace: staging
spec:
  podFailurePolicy:
    rules:
    - action: FailJob
      onExitCodes:
        operator: In
        values:
        - 3
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: 6113ce8be3740ee19a7c20c3bfe05413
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
        - name: DRAIN_SECONDS
          value: "3600"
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
        - mountPath: /etc/awx-krm/last-login
          name: awx-krm-last-login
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
      - emptyDir:
          medium: Memory
        name: awx-krm-last-login
      - name: awx-krm-database
        secret:
          secretName: awx-postgres-configuration
      - configMap:
          items:
          - key: __main__.py
            path: __main__.py
          - key: admin.py
            path: awx_krm/admin.py
          - key: auditors.py
            path: awx_krm/auditors.py
          - key: bootstrap.py
            path: awx_krm/bootstrap.py
          - key: checks.py
            path: awx_krm/checks.py
          - key: ciphertext.py
            path: awx_krm/ciphertext.py
          - key: database_restart.py
            path: awx_krm/database_restart.py
          - key: evidence.py
            path: awx_krm/evidence.py
          - key: gate.py
            path: awx_krm/gate.py
          - key: give_way.py
            path: awx_krm/give_way.py
          - key: hold.py
            path: awx_krm/hold.py
          - key: hop_nodes.py
            path: awx_krm/hop_nodes.py
          - key: kube_api.py
            path: awx_krm/kube_api.py
          - key: marks.py
            path: awx_krm/marks.py
          - key: migrate.py
            path: awx_krm/migrate.py
          - key: running_jobs.py
            path: awx_krm/running_jobs.py
          - key: secret_key.py
            path: awx_krm/secret_key.py
          - key: sign_on.py
            path: awx_krm/sign_on.py
          - key: spare_key.py
            path: awx_krm/spare_key.py
          - key: state.py
            path: awx_krm/state.py
          - key: steps.py
            path: awx_krm/steps.py
          - key: task_pods.py
            path: awx_krm/task_pods.py
          - key: task_ready.py
            path: awx_krm/task_ready.py
          - key: version_change.py
            path: awx_krm/version_change.py
          - key: way_back.py
            path: awx_krm/way_back.py
          - key: workloads.py
            path: awx_krm/workloads.py
          - key: gate.json
            path: gate.json
          - key: steps
            path: steps
          - key: bootstrap.json
            path: bootstrap.json
          - key: backups.json
            path: backups.json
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
  name: awx-secrets-82cc4479b5
  namespace: staging
spec:
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: ede83c119aef75ec1fbe746f5c97f8c3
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
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-ingress
  namespace: staging
spec:
  rules:
  - host: awx.staging.example.com
    http:
      paths:
      - backend:
          service:
            name: awx-service
            port:
              number: 80
        path: /
        pathType: Prefix
