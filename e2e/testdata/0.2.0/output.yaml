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
  __main__.py: |
    """Runs a module of awx_krm: `python /opt/awx-krm MODULE [STAGE]`."""

    import importlib
    import sys

    module, *arguments = sys.argv[1:]
    del sys.argv[1:]  # AWX looks there for words such as "migrate"
    importlib.import_module("awx_krm." + module).main(*arguments)
  auditors.py: |
    """Mends a fault in AWX's own migration to its new roles, which databases from before 24.3 go through.

    It makes system auditors of the members of whichever of two roles PostgreSQL lists last: the auditors, or the
    superusers. Only the old role shows who was meant, and AWX does not keep that up to date afterwards.
    """

    from django.contrib.auth import get_user_model
    from django.db.migrations import Migration

    from .evidence import Database

    OLD_AUDITORS = """
        SELECT user_id FROM main_rbac_roles_members m JOIN main_rbac_roles r ON r.id = m.role_id
        WHERE r.singleton_name = 'system_auditor'
    """


    def are_at_risk(pending: list[Migration]) -> bool:
        return any((migration.app_label, migration.name) == ("main", "0192_custom_roles") for migration in pending)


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
  bootstrap.json: |
    {
      "admin_email": "test@example.com",
      "admin_password_sync": false,
      "admin_user": "admin",
      "create_preload_data": true,
      "hop_nodes": []
    }
  bootstrap.py: |
    """Sets up the admin, the execution environments, the demo data, the hop nodes and the container groups."""

    import sys
    from typing import Any, NotRequired, TypedDict

    from awx.main.models import InstanceGroup
    from django.conf import settings
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import transaction

    from . import evidence, hop_nodes

    # The password field of Prometheus's user. It matches no password, and AWX's API cannot set it. It must never change.
    MONITORING_MARK = "!awx-krm-monitoring"
    DEFAULT_GROUP = "default"


    class ContainerGroup(TypedDict):
        name: str
        max_concurrent_jobs: int
        max_forks: int
        pod: dict[str, Any]


    class HopNode(TypedDict):
        name: str
        external: str
        port: NotRequired[int]


    class Config(TypedDict):
        admin_user: str
        admin_email: str
        admin_password_sync: bool
        create_preload_data: bool
        hop_nodes: list[HopNode]
        container_groups: NotRequired[list[ContainerGroup]]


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


    def set_up_monitoring() -> None:
        if (evidence.MOUNTS / "monitoring").exists():
            from . import monitoring  # only there with that field

            monitoring.set_up()
        elif User.objects.filter(password=MONITORING_MARK).delete()[0]:
            print("Removed Prometheus's login.")


    def run(db: evidence.Database) -> list[str]:
        """Returns the names of the input's hop nodes."""
        config: Config = evidence.read_config("bootstrap.json")
        wanted = {node["name"]: (node["external"], node.get("port", 443)) for node in config["hop_nodes"]}
        with transaction.atomic():
            set_up_admin(config)  # first: without an admin the demo data is left half made
            set_up_monitoring()
            register_execution_environments()
            if config["create_preload_data"]:
                call_command("create_preload_data")
            hop_nodes.set_up(wanted, db)
        return list(wanted)


    def group_mark(name: str) -> str:
        """The first line of the pod spec of our own container groups. It is stored, so it must never change."""
        return "# awx-krm.dev/container-group: " + name


    def is_marked(group: InstanceGroup) -> bool:
        """A copy of one of our groups has another name than its mark, and so is not ours."""
        return group.pod_spec_override.strip().partition("\n")[0].strip() == group_mark(group.name)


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
            group.delete()
            print("Removed the container group", name)
        return None


    def set_up_container_groups(db: evidence.Database) -> tuple[list[str], list[str]]:
        """Returns the names of the groups that a later run may have to remove, and what could not be done."""
        config: Config = evidence.read_config("bootstrap.json")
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

            problems |= {name: problem for name in wanted if (problem := container_groups.write(wanted[name]))}
        return names, list(problems.values())
  checks.py: |
    """What a renderer cannot see. A false alarm is an outage, so each check objects only on proof."""

    import os
    import re
    import sys
    from collections.abc import Callable
    from dataclasses import dataclass
    from typing import NoReturn

    from .evidence import Database, fork_of, image_migrations, mounted, read_state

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
        return (
            f"the database was encrypted under another secret key: none of {unreadable} stored secrets can be read. "
            "Put the original key back in its Secret; a backup has it in secrets.yml."
        )


    def awx_fork(it: Instance) -> str | None:
        image, database = fork_of(image_migrations("main")), fork_of(it.db.migrations("main"))
        if (image, database) == ("Ascender", "AWX"):
            return (
                "this image is Ascender, but the database is AWX's, and their migrations differ. "
                "Go back to AWX's image, or make a backup and convert the database. The role awx_migrate_ascender in "
                "ctrliq/ascender-install does that for AWX 24.6.1, with no way back. It costs custom roles, the rights "
                "that were given through the new role API, and all credentials for Insights, Satellite, Red Hat "
                "Virtualization and Ansible Automation Platform. awx-krm's docs/images.md has the steps."
            )
        if (image, database) == ("AWX", "Ascender"):
            return (
                "this image is AWX, but the database is Ascender's, and their migrations differ. "
                "Go back to Ascender's image. Nothing converts its database, so to return to AWX, "
                "restore a backup that AWX made."
            )
        return None


    def awx_version(it: Instance) -> str | None:
        # Every database lists old migrations that have no file, so only a higher number is proof.
        # It is none in a library's app: some have numbered theirs anew.
        for app in ("main", "conf"):
            newest = max((name[:4] for name in image_migrations(app)), default="9999")
            if ahead := [name for name in it.db.migrations(app) if newest < name[:4] <= "9999"]:
                return (
                    f"the database was migrated by a newer AWX: it has {app}.{max(ahead)}, which this image lacks. "
                    "Go back to the newer image, or restore a backup from before the upgrade."
                )
        return None


    def refuse(objection: str) -> NoReturn:
        print("Refusing to start:", objection, file=sys.stderr)
        sys.exit(REFUSED)


    def enforce(it: Instance, *checks: Callable[[Instance], str | None]) -> None:
        """Ends the pod at the first objection. A check's name is its entry in skip_checks."""
        for check in checks:
            if check.__name__ not in it.skip_checks and (objection := check(it)):
                refuse(f"{objection} (If this is wrong, add {check.__name__} to skip_checks.)")
  drain.py: |
    """Takes this task pod out of service, and waits for its jobs and their output."""

    import time

    import awx
    from django.conf import settings
    from django.db import OperationalError, connection

    from .evidence import Database
    from .running_jobs import TASK_MANAGER_LOCK, Work

    # Jobs do not survive a longer one, and the database may be gone for good, as when the whole instance stops.
    LONGEST_OUTAGE = 60


    def disable(db: Database, node: str) -> None:
        db.run("UPDATE main_instance SET enabled = false WHERE hostname = %s AND enabled", node)
        # A task manager that is at work may still give this node a job, so let it finish.
        db.run("SELECT pg_advisory_xact_lock_shared(%s)", TASK_MANAGER_LOCK)


    def drain(node: str, work: Work) -> None:
        said, answered_at = "", time.monotonic()
        while True:
            try:
                disable(work.db, node)
                waiting_for, answered_at = work.left([node]), time.monotonic()
            except OperationalError:
                if time.monotonic() - answered_at > LONGEST_OUTAGE:
                    raise
                connection.close()
                waiting_for = "the database"
            if not waiting_for:
                return
            if waiting_for != said:
                print("Draining: waiting for", waiting_for)
                said = waiting_for
            time.sleep(3)


    def main() -> None:
        awx.prepare_env()
        work = Work(Database(connection))
        drain(settings.CLUSTER_HOST_ID, work)
        # Notifications follow a job's last event. And a pod that was still starting may register only now.
        time.sleep(5)
        drain(settings.CLUSTER_HOST_ID, work)
        print("Drained.")
  drain.sh: |
    # Before the task container stops: takes no new jobs, and waits for the running ones and their output.
    # The sidecars follow these two files in await-drain.sh.
    pulse=/var/lib/pre-stop/pulse
    ended=/var/lib/pre-stop/ended
    [ -w /proc/1/fd/1 ] && exec >>/proc/1/fd/1 2>&1

    while date +%s >$pulse; do sleep 1; done &
    beating=$!

    export PYTHONUNBUFFERED=1
    if [ -e /opt/awx-krm/awx_krm/drain.py ]; then
      awx-python /opt/awx-krm drain
    else # a pod that an earlier release rendered
      awx-manage disable_instance --wait --retry=inf --retry_sleep=5
    fi
    status=$?
    [ $status = 0 ] || echo "Draining failed, so the pod stops now."

    kill $beating
    touch $ended
    exit $status
  evidence.py: |
    """What the gate and the Jobs go by: the mounted files, the state ConfigMap, the image and the database."""

    import importlib.util
    import json
    import pkgutil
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

        def migrations(self, app: str, schema: str = "") -> set[str]:
            """The names of the migrations that were applied, by default in the schema that AWX uses."""
            table = f"{schema}.django_migrations".lstrip(".")
            if not self.has_column(table, "name"):
                return set()
            return set(self.column(f"SELECT name FROM {table} WHERE app = %s", app))

        def completed_steps(self) -> set[str]:
            """The restores and moves that the database has had."""
            if not self.has_column("awx_krm.completed_steps", "name"):
                return set()
            return set(self.column("SELECT name FROM awx_krm.completed_steps"))

        def was_replaced_since(self, state: State) -> bool:
            """Whether a restore or a copy has brought other data. An upgrade only moves what was there."""
            return any(not step.startswith("upgrade/") for step in self.completed_steps() - state.completed_steps)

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
    import warnings
    from collections.abc import Callable

    import awx
    import django
    from django.db import OperationalError, connection
    from django.db.migrations import Migration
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


    def check_before_setup(it: Instance) -> None:
        """On AWX's development branch django.setup() writes to the database, unless migrations are pending."""
        if lock(it.db, "pg_try_advisory_lock_shared"):
            check_data(it)
            it.db.run(f"SELECT pg_advisory_unlock_shared({evidence.MIGRATION_LOCK})")


    def enter() -> Instance:
        """Returns when the right database answers, and no restore or move is left to do."""
        it = Instance(Database(connection), **evidence.read_config("gate.json"))
        checks.enforce(it, checks.renamed, checks.database_type)
        awx.prepare_env()
        connection.settings_dict["OPTIONS"].update(application_name="awx-krm-gate", connect_timeout=10)
        warnings.filterwarnings("ignore", "Accessing the database during app initialization")  # we mean to
        wait(lambda: unfinished_step(it))
        wait(lambda: check_before_setup(it))
        django.setup()
        return it


    def lock(db: Database, function: str) -> bool:
        """Tries for the migration lock, which lasts as long as the connection."""
        db.run(KEEPALIVES)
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


    def pending_migrations() -> list[Migration]:
        executor = MigrationExecutor(connection)
        return [migration for migration, _ in executor.migration_plan(executor.loader.graph.leaf_nodes())]


    def left_for_migration(it: Instance, waited: float) -> str | None:
        check_data(it)
        if pending := pending_migrations():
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
        # The first release recorded none, but left none that its input lacked.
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

    from django.db.migrations.exceptions import InconsistentMigrationHistory
    from django.db.migrations.loader import MigrationLoader

    from . import auditors, checks, gate, kube_api, refusal, sign_on
    from .checks import Instance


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


    def take_lock(it: Instance) -> None:
        gate.wait(lambda: None if gate.lock(it.db, "pg_try_advisory_lock") else "another migration to finish")
        gate.check_data(it)
        check_order_of_history(it)
        check_sign_on_data(it)


    def record_state(it: Instance, hop_nodes: list[str], container_groups: list[str]) -> None:
        """Tells later pods which database this instance has, and what the input held."""
        name = it.instance + "-state"
        state = {
            "metadata": {"name": name, "labels": {"app.kubernetes.io/part-of": it.instance}},
            "data": {
                "database_id": it.db.identity(),
                "postgres_major_version": str(it.managed_version or ""),
                "completed_steps": "\n".join(sorted(it.db.completed_steps())),
                "hop_nodes": "\n".join(hop_nodes),
                "container_groups": "\n".join(container_groups),
            },
        }
        if not kube_api.create("configmaps", state):
            kube_api.request("PATCH", "configmaps/" + name, state)


    def migrate(it: Instance) -> list[str]:
        """Returns what is wrong with the container groups. That fails the Job, but must not keep AWX from starting."""
        pending = gate.pending_migrations()
        print("Migrations to apply:", len(pending), flush=True)  # awx-krm status reads this line
        if subprocess.call(["awx-manage", "migrate", "--noinput"]):
            sys.exit("The migration failed. The next try goes on from where it stopped.")
        if auditors.are_at_risk(pending):
            auditors.put_right(it.db)

        from . import bootstrap  # needs Django set up

        hop_nodes = bootstrap.run(it.db)
        container_groups, problems = bootstrap.set_up_container_groups(it.db)
        record_state(it, hop_nodes, container_groups)
        print("AWX is migrated and set up.")
        return problems


    def main() -> None:
        refusal.report_earlier()
        it = gate.enter()
        take_lock(it)
        if gate.drain_seconds() and gate.nodes_of_another_version(it.db):
            from . import version_change  # only there if the AWX lets jobs finish

            with version_change.jobs_paused(it.db):
                take_lock(it)
                problems = migrate(it)
        else:
            problems = migrate(it)
        if problems:
            sys.exit("\n".join(problems))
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


    def jobs_of(db: Database, nodes: list[str], columns: str, condition: str) -> list[tuple[Any, ...]]:
        return db.run(f"SELECT {columns} FROM main_unifiedjob WHERE controller_node = ANY(%s) AND {condition}", nodes)


    def unsaved_events(db: Database, nodes: list[str]) -> int:
        """A job's events queue in its node's Redis, so many may be left when the job has ended."""
        jobs = jobs_of(db, nodes, "id, created, emitted_events", "finished > now() - interval '30 minutes'")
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
  sign_on.py: |
    """What the migrations of AWX's development branch would delete: external sign-on, tokens and applications.

    The branch numbers its migrations anew now and then, so none is known by its number.
    """

    import re

    from django.db.migrations import DeleteModel, Migration

    from .evidence import Database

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
        from .bootstrap import MONITORING_MARK  # needs Django set up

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
    from .evidence import Database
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
                    cursor.execute(gate.KEEPALIVES)
                    cursor.execute("SELECT set_config('application_name', %s, false)", [stage])
                    cursor.execute("SELECT pg_advisory_lock_shared(%s)", [TASK_MANAGER_LOCK])
            except OperationalError:
                self.connection.close()
                raise

        def wait(self, stage: str, limit: int, obstacle: Callable[[list[str]], str | None]) -> None:
            deadline = time.monotonic() + limit

            def obstacle_in_time() -> str | None:
                self.hold(stage)
                waiting_for = obstacle(gate.nodes_of_another_version(self.db))
                if waiting_for and time.monotonic() > deadline:
                    print(f"After {limit} seconds, going on without waiting for {waiting_for}")
                    return None
                return waiting_for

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
            pause.wait(gate.DRAINING, gate.drain_seconds(), Work(db).left)
            yield
            db.connection.close()
            pause.wait(gate.TAKING_OVER, LONGEST_TAKE_OVER, still_there)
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
  name: awx-secrets-f2f8bcc9a5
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
        awx-krm.dev/checksum: ec4e5394368971b8ef773b9302e13476
    spec:
      volumes:
      - name: awx-krm-secrets
        configMap:
          name: awx-scripts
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
      containers:
      - name: secrets
        image: quay.io/ansible/awx:24.6.1
        args:
        - awx-python
        - /opt/awx-krm
        - make_secrets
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
  publishNotReadyAddresses: true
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
- verbs:
  - list
  apiGroups:
  - ""
  resources:
  - pods
- verbs:
  - patch
  apiGroups:
  - batch
  resources:
  - jobs/status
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
  name: awx-migration-40d5fa8269
  namespace: the-namespace
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-migration
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  annotations:
    argocd.argoproj.io/sync-options: Force=true,Replace=true
    kustomize.toolkit.fluxcd.io/force: enabled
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
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: awx-migration
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/version: 24.6.1
      annotations:
        awx-krm.dev/checksum: b8befc9e9c645ec781be7bcabb9a434e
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
          - key: __main__.py
            path: __main__.py
          - key: auditors.py
            path: awx_krm/auditors.py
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
          - key: running_jobs.py
            path: awx_krm/running_jobs.py
          - key: sign_on.py
            path: awx_krm/sign_on.py
          - key: version_change.py
            path: awx_krm/version_change.py
          - key: gate.json
            path: gate.json
          - key: bootstrap.json
            path: bootstrap.json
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
        awx-krm.dev/checksum: 18a05448971654831916ae64042093ac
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
      - name: awx-krm-state
        configMap:
          name: awx-state
          optional: true
      - name: awx-krm-tmp
        emptyDir: {}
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
      - name: awx-krm-stop
        configMap:
          name: awx-scripts
          items:
          - key: finish-requests.sh
            path: finish-requests.sh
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
        - name: awx-krm-stop
          readOnly: true
          mountPath: /opt/awx-krm
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/finish-requests.sh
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
        - name: awx-krm-stop
          readOnly: true
          mountPath: /opt/awx-krm
        readinessProbe:
          httpGet:
            path: /api/v2/ping/
            port: 8052
            scheme: HTTP
          initialDelaySeconds: 1
          timeoutSeconds: 10
          periodSeconds: 10
          failureThreshold: 3
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/finish-requests.sh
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
        - name: awx-krm-stop
          readOnly: true
          mountPath: /opt/awx-krm
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /opt/awx-krm/finish-requests.sh
        imagePullPolicy: IfNotPresent
      serviceAccountName: awx
  progressDeadlineSeconds: 90000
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
        awx-krm.dev/checksum: ac1880efe0feb928b89b6431fc9eae59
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
      - name: awx-projects
        emptyDir: {}
      - name: awx-krm-task
        configMap:
          name: awx-scripts
          items:
          - key: __main__.py
            path: __main__.py
          - key: drain.py
            path: awx_krm/drain.py
          - key: evidence.py
            path: awx_krm/evidence.py
          - key: running_jobs.py
            path: awx_krm/running_jobs.py
          - key: task_ready.py
            path: awx_krm/task_ready.py
          - key: drain.sh
            path: drain.sh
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
        - name: awx-krm-task
          readOnly: true
          mountPath: /opt/awx-krm
        - name: pre-stop-data
          mountPath: /var/lib/pre-stop
        readinessProbe:
          exec:
            command:
            - awx-python
            - /opt/awx-krm
            - task_ready
          initialDelaySeconds: 1
          timeoutSeconds: 10
          periodSeconds: 10
          failureThreshold: 3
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
  progressDeadlineSeconds: 90000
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
- verbs:
  - patch
  apiGroups:
  - batch
  resources:
  - jobs/status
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
    """What the gate and the Jobs go by: the mounted files, the state ConfigMap, the image and the database."""

    import importlib.util
    import json
    import pkgutil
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

        def migrations(self, app: str, schema: str = "") -> set[str]:
            """The names of the migrations that were applied, by default in the schema that AWX uses."""
            table = f"{schema}.django_migrations".lstrip(".")
            if not self.has_column(table, "name"):
                return set()
            return set(self.column(f"SELECT name FROM {table} WHERE app = %s", app))

        def completed_steps(self) -> set[str]:
            """The restores and moves that the database has had."""
            if not self.has_column("awx_krm.completed_steps", "name"):
                return set()
            return set(self.column("SELECT name FROM awx_krm.completed_steps"))

        def was_replaced_since(self, state: State) -> bool:
            """Whether a restore or a copy has brought other data. An upgrade only moves what was there."""
            return any(not step.startswith("upgrade/") for step in self.completed_steps() - state.completed_steps)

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
                if said:
                    print("Done waiting.")  # awx-krm status takes a log's last line for the present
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
  spec.yaml: |
    ee_resource_requirements:
      requests:
        cpu: 10m
        memory: 1Mi
    init_container_resource_requirements:
      requests:
        cpu: 10m
        memory: 1Mi
    redis_resource_requirements:
      requests:
        cpu: 10m
        memory: 1Mi
    rsyslog_resource_requirements:
      requests:
        cpu: 10m
        memory: 1Mi
    task_readiness_initial_delay: 1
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
  name: once-backup-aadc67ed54
  namespace: the-namespace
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
      annotations:
        awx-krm.dev/checksum: e095a7b5ceb1aa612b19307c6c5ae577
    spec:
      volumes:
      - name: awx-krm-scripts
        configMap:
          name: once-backup
          items:
          - key: __main__.py
            path: __main__.py
          - key: backup.py
            path: awx_krm/backup.py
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
          - key: spec.yaml
            path: spec.yaml
          - key: store.py
            path: awx_krm/store.py
          - key: verification.py
            path: awx_krm/verification.py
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
        - /var/run/awx-krm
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
