"""How AWX's connections and the managed server's probe follow the database's password, and how the former wait."""

import asyncio
import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import postgres
import psycopg
import pytest
from awx_krm import newer_login, task_ready
from cluster import Pod, awx
from django.test import override_settings
from psycopg import sql

HOSTILE = 'it\'s "a" pa\\ss $HOME $(id) %s\nä\n'


@pytest.fixture(scope="module")
def strict_server(folder):
    """Like the images, it trusts its socket and asks for a password over TCP. It logs all that it can."""
    server = postgres.Server(15, Path(tempfile.mkdtemp(dir=folder)))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        server.port = str(probe.getsockname()[1])
    server.create()
    server.stop()
    (server.data / "pg_hba.conf").write_text("local all all trust\nhost all all all scram-sha-256\n")
    options = f"-h 127.0.0.1 -p {server.port} -k {server.host} -c fsync=off -c log_statement=all"
    server.call("pg_ctl", "start", f"--log={server.host}/log", f"--options={options}")
    yield server
    server.stop()


class Site:
    def __init__(self, cluster, server):
        self.cluster, self.server = cluster, server
        self.address = {"host": "127.0.0.1", "port": server.port, "dbname": "awx"}
        self.set_on_server("old")

    def admin(self, statement):
        with psycopg.connect(**self.address | {"host": self.server.host}, user="postgres") as connection:
            connection.execute(statement)

    def set_on_server(self, password):
        self.admin(sql.SQL("ALTER ROLE awx PASSWORD {}").format(password))

    def accepts(self, password):
        try:
            psycopg.connect(**self.address, user="awx", password=password).close()
        except psycopg.OperationalError:
            return False
        return True

    def set_secret(self, password, username="awx"):
        values = {"host": "127.0.0.1", "port": self.server.port, "database": "awx"}
        self.cluster.set_secret("db", **values, username=username, password=password)


class TestAWX:
    @pytest.fixture(autouse=True)
    def pod(self, cluster, strict_server, monkeypatch):
        for owner in (psycopg, psycopg.Connection, psycopg.AsyncConnection):
            monkeypatch.setattr(owner, "connect", vars(owner)["connect"])
        self.site = Site(cluster, strict_server)
        self.pod = cluster.apply(awx(postgres_managed=False, postgres_configuration_secret="db")).pod("demo-migration")
        self.naps, self.meanwhile = 0, lambda: None
        monkeypatch.setattr(time, "sleep", self.nap)
        monkeypatch.setattr(time, "monotonic", lambda clock=time.monotonic: clock() + 30 * self.naps)
        self.see("old")
        self.start_process()

    def nap(self, _):
        self.naps += 1
        self.meanwhile()

    def see(self, password, **user):
        self.site.set_secret(password, **user)
        self.pod.mount(self.pod.containers["migration-job"])

    def credentials(self):
        return self.pod.path("/etc/tower/conf.d/credentials.py").read_text().replace('"/etc/', f'"{self.pod.root}/etc/')

    def start_process(self):
        exec(self.credentials(), scope := {})
        self.login = {name.lower(): scope["DATABASES"]["default"][name] for name in ("USER", "PASSWORD")}

    def as_django(self):
        with psycopg.connect(**self.site.address, **self.login) as connection:
            return connection.info.password

    def as_listener(self):
        conninfo = psycopg.conninfo.make_conninfo(**self.site.address, **self.login)
        with psycopg.Connection.connect(conninfo, autocommit=True) as connection:
            return connection.info.password

    def as_relay(self):
        async def connect():
            async with await psycopg.AsyncConnection.connect(**self.site.address, **self.login) as connection:
                return connection.info.password

        return asyncio.run(connect())

    clients = pytest.mark.parametrize("connect", [as_django, as_listener, as_relay])

    @clients
    @pytest.mark.parametrize("in_a_new_process", [False, True])
    def test_the_secret_changes_first(self, connect, in_a_new_process):
        connect(self)
        self.see(HOSTILE)
        if in_a_new_process:
            self.start_process()
        assert connect(self) == "old"

        self.site.set_on_server(HOSTILE)
        assert (connect(self), self.naps) == (HOSTILE, 0)

    @clients
    def test_the_server_changes_first(self, connect):
        connect(self)
        self.site.set_on_server("new")
        self.meanwhile = lambda: self.see("new")

        assert (connect(self), self.naps) == ("new", 1)

    @pytest.mark.parametrize(
        ("created", "user", "is_followed"), [("2030", "awx", True), ("2020", "awx", False), ("2030", "other", False)]
    )
    def test_a_task_pod_follows_a_newer_one_to_another_secret(self, cluster, monkeypatch, created, user, is_followed):
        self.pod = cluster.pod("demo-task")
        task = self.pod.containers["demo-task"]
        self.pod.enter(task | {"volumeMounts": [m for m in task["volumeMounts"] if "receptor" not in m["mountPath"]]})
        self.start_process()
        monkeypatch.setattr(socket, "gethostname", lambda: "db")
        monkeypatch.setattr(task_ready, "CREDENTIALS", self.pod.path("credentials.py"))
        task_ready.CREDENTIALS.write_text(self.credentials())
        cluster.set_secret("db-2", username=user, password=HOSTILE)
        self.site.admin(sql.SQL("DROP ROLE IF EXISTS other; CREATE ROLE other LOGIN PASSWORD {}").format(HOSTILE))
        for name, year in (("db", "2025"), ("db-2", created)):
            volumes = [{"name": "awx-krm-database", "secret": {"secretName": name}}]
            metadata = {"name": name, "creationTimestamp": year, "labels": {"app.kubernetes.io/name": "demo-task"}}
            cluster.api.put("pods", {"metadata": metadata, "spec": {"nodeName": "a", "volumes": volumes}, "status": {}})

        newer_login.fetch()
        assert self.as_django() == "old"

        self.site.set_on_server(HOSTILE)
        newer_login.fetch()
        with contextlib.nullcontext() if is_followed else pytest.raises(psycopg.OperationalError):
            assert self.as_django() == HOSTILE

    def test_it_waits_for_the_secret_once_and_not_for_ever(self):
        self.as_django()
        self.site.set_on_server("new")

        for _ in range(2):
            with pytest.raises(psycopg.OperationalError, match="authentication failed"):
                self.as_django()
            assert self.naps == 4

    def test_a_new_pod_tells_of_a_wrong_password_at_once_and_follows_its_correction(self):
        self.site.set_on_server("new")
        with pytest.raises(psycopg.OperationalError, match="authentication failed"):
            self.as_django()

        self.see("new")
        assert (self.as_django(), self.naps) == ("new", 0)

    @pytest.mark.parametrize(
        ("command", "naps"),
        [
            ("awx-manage run_callback_receiver", 11),
            ("awx-manage run_wsrelay", 11),
            ("awx-manage dispatcherd", 11),
            ("awx-manage run_dispatcher --running", 0),
            ("/opt/awx-krm drain", 0),
            ("uwsgi", 0),
        ],
    )
    def test_only_a_service_waits_for_a_server_that_is_down_and_not_for_ever(self, monkeypatch, command, naps):
        monkeypatch.setattr(sys, "argv", command.split())

        with socket.socket() as closed, override_settings(DISPATCHER_DB_DOWNTIME_TOLERANCE=315):
            closed.bind(("127.0.0.1", 0))
            self.site.address["port"] = closed.getsockname()[1]
            with pytest.raises(psycopg.OperationalError, match="refused"):
                self.as_django()
        assert self.naps == naps

    @override_settings(DISPATCHER_DB_DOWNTIME_TOLERANCE=300)
    def test_and_goes_on_when_it_is_back(self, monkeypatch):
        monkeypatch.setattr(sys, "argv", ["awx-manage", "run_dispatcher"])
        self.site.admin("ALTER ROLE awx NOLOGIN")
        self.meanwhile = lambda: self.site.admin("ALTER ROLE awx LOGIN")

        assert (self.as_django(), self.naps) == ("old", 1)

    def test_a_store_may_rotate_the_user_too(self):
        self.as_django()
        self.site.admin("CREATE USER successor PASSWORD 'new' IN ROLE awx; ALTER ROLE awx PASSWORD NULL")
        self.see("new", username="successor")

        assert self.as_django() == "new"

    def test_another_login_is_left_alone(self):
        self.as_django()

        assert not self.site.accepts("a user's own")

    def test_only_its_own_user_reads_the_record(self):
        self.as_django()

        assert [file.stat().st_mode & 0o077 for file in self.pod.path("/etc/awx-krm/last-login").iterdir()] == [0]


class TestTheManagedServer:
    @pytest.fixture(autouse=True)
    def pod(self, cluster, strict_server):
        self.site = Site(cluster, strict_server)
        cluster.apply(awx(postgres_managed=True, postgres_configuration_secret="db"))
        self.pod = Pod(cluster, cluster.api.get("statefulsets", "demo-postgres-15"), {})
        self.pod.path("/tmp").mkdir()

    def probe(self, password, seen_for, **user):
        container = self.pod.containers["postgres"]
        self.site.set_secret(password, **user)
        self.pod.mount({"volumeMounts": [m for m in container["volumeMounts"] if m["name"] == "awx-krm-database"]})
        os.utime(self.pod.path("/etc/awx-krm/database/password"), (0, time.time() - seen_for))
        *shell, script = container["readinessProbe"]["exec"]["command"]
        server = self.site.server
        variables = {"PGHOST": server.host, "PGPORT": server.port, "POSTGRES_USER": "awx", "POSTGRES_DB": "awx"}
        variables["PATH"] = f"{postgres.tools(15)}:{os.environ['PATH']}"
        subprocess.run([*shell, script.replace("=/", f"={self.pod.root}/")], env=variables, check=True)

    def test_it_takes_at_its_start_a_password_that_changed_while_it_was_down(self):
        self.probe(HOSTILE, seen_for=0)

        assert self.site.accepts(HOSTILE)

    def test_later_it_gives_the_pods_time_to_see_a_new_one(self):
        self.probe("old", seen_for=1000)

        self.probe("never logged", seen_for=90)
        assert self.site.accepts("old")
        self.probe("never logged", seen_for=100)
        assert (self.site.accepts("old"), self.site.accepts("never logged")) == (False, True)
        log = Path(self.site.server.host, "log").read_text()
        assert "ALTER ROLE SESSION_USER" in log
        assert "never logged" not in log and "bmV2ZXIgbG9nZ2Vk" not in log

    @pytest.mark.parametrize(("password", "user"), [("", "awx"), ("new", "another")])
    def test_it_takes_no_empty_password_and_none_of_another_user(self, password, user):
        self.probe(password, seen_for=1000, username=user)

        assert self.site.accepts("old")
