"""How the managed database's server stops when its pod is evicted: its real hook, with a task pod that answers."""

import os
import subprocess
import tempfile
import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import postgres
import psycopg
import pytest
from awx_krm import database_restart, task_ready
from helpers import add_job, add_node, enter_task_container, jobs_can_start

NAME = "demo-postgres-15"


class Site:
    def __init__(self, cluster, db):
        self.cluster, self.db = cluster, db
        self.spec = cluster.api.get("statefulsets", NAME)["spec"]["template"]["spec"]
        self.task_pod = threading.Thread(target=database_restart.when_due)

    def evict(self, grace=3900):
        end = datetime.now(UTC) + timedelta(seconds=grace)
        metadata = {"name": NAME + "-0", "deletionTimestamp": f"{end:%Y-%m-%dT%H:%M:%SZ}"}
        # A socket has no address.
        self.cluster.api.put("pods", {"metadata": metadata, "status": {"podIPs": [{"ip": ""}]}})

    def run_hook(self):
        server = self.db.server
        variables = {"POSTGRES_USER": "awx", "POSTGRES_DB": "awx", "PGHOST": server.host, "PGDATA": str(server.data)}
        variables["PATH"] = f"{postgres.tools(15)}:{os.environ['PATH']}"
        command = self.spec["containers"][0]["lifecycle"]["preStop"]["exec"]["command"]
        self.hook = subprocess.Popen(command, env=variables)

    def await_pause(self):
        while jobs_can_start(self.db):
            assert self.hook.poll() is None

    def serves_for(self, seconds):
        time.sleep(seconds)
        return self.hook.poll() is None and not jobs_can_start(self.db)

    def stops(self):
        """Sooner than it would give up on a silent task pod."""
        return self.hook.wait(15) == 0


@pytest.fixture
def site(cluster, db, folder, monkeypatch):
    """A server of its own, since it does not come back."""
    server = postgres.Server(15, Path(tempfile.mkdtemp(dir=folder)))
    own, tools = server.create(), postgres.tools(15)
    dump = subprocess.check_output([tools / "pg_dump", "--schema-only", "-h", db.server.host, "-U", "awx"])
    subprocess.run([tools / "psql", "-Xq", "-h", server.host, "-U", "awx"], input=dump, check=True)
    add_node(own, "task")
    enter_task_container(cluster)
    monkeypatch.setattr(task_ready, "connect", own.connect)
    clock = SimpleNamespace(time=time.time, monotonic=time.monotonic, sleep=lambda _: threading.Event().wait(0.1))
    monkeypatch.setattr(database_restart, "time", clock)
    site = Site(cluster, own)
    site.evict()
    yield site
    if site.hook.poll() is None:
        site.hook.kill()
        server.stop()
    if site.task_pod.is_alive():
        site.task_pod.join()


def test_running_jobs_and_their_output_come_first_and_no_other_job_starts(site):
    add_job(site.db, "running", "task")
    site.run_hook()
    site.await_pause()
    site.task_pod.start()
    assert site.serves_for(22)

    site.db.sql("UPDATE main_unifiedjob SET status = 'successful', finished = now(), emitted_events = 1")
    assert site.serves_for(1)

    site.db.sql("INSERT INTO main_systemjobevent SELECT id, created FROM main_unifiedjob")
    assert site.stops()


def test_it_stops_in_time_if_it_was_given_less(site):
    add_job(site.db, "running", "task")
    site.run_hook()
    site.task_pod.start()
    assert site.serves_for(2)

    site.evict(grace=30)
    assert site.stops()


def test_an_idle_one_needs_no_task_pod_and_ends_the_sessions(site):
    with site.db.connect() as dispatcher:
        site.run_hook()

        with pytest.raises(psycopg.errors.AdminShutdown):
            dispatcher.execute("SELECT pg_sleep(15)")


def test_it_does_not_wait_long_for_a_task_pod_that_is_gone(site):
    add_job(site.db, "running", "task")
    site.run_hook()

    assert site.serves_for(10)
    assert site.stops()


def test_a_job_that_is_starting_is_waited_for_also_with_no_grace_period(site, monkeypatch):
    monkeypatch.setenv("GRACE_SECONDS", "0")
    site.db.sql(
        "INSERT INTO main_unifiedjob (name, status, controller_node, work_unit_id) VALUES ('', 'running', 'task', NULL)"
    )
    site.run_hook()
    site.task_pod.start()
    assert site.serves_for(2)

    site.db.sql("UPDATE main_unifiedjob SET work_unit_id = 'unit'")
    assert site.stops()


def test_a_busy_server_may_refuse_its_first_session(site):
    add_job(site.db, "running", "task")
    site.db.server.admin("ALTER USER awx CONNECTION LIMIT 0")
    site.run_hook()
    time.sleep(1)
    site.db.server.admin("ALTER USER awx CONNECTION LIMIT -1")

    site.await_pause()
