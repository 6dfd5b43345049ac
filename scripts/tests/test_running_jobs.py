"""What a stopping task pod, and a new version, wait for."""

import socket

import pytest
from awx_krm import drain, gate, running_jobs, task_ready, version_change
from awx_krm.evidence import Database
from django.db import OperationalError, connection

NODE = """
    INSERT INTO main_instance (hostname, uuid, node_type, node_state, enabled, managed, version, last_seen)
    VALUES (%s, 'x', 'control', %s, true, true, '24.5.0', now())
"""
JOB = """
    INSERT INTO main_unifiedjob (name, status, controller_node, finished, emitted_events)
    VALUES ('job', %s, %s, now(), %s)
"""
EVENT = "INSERT INTO main_systemjobevent SELECT id, created FROM main_unifiedjob"
MAY_START_JOBS = f"SELECT pg_try_advisory_lock({running_jobs.TASK_MANAGER_LOCK})"


@pytest.fixture
def work(db):
    return running_jobs.Work(Database(connection))


def test_only_the_nodes_own_jobs_count(db, work):
    db.sql(JOB, "running", "other", 0)
    assert work.left(["node"]) is None

    db.sql(JOB, "waiting", "node", 0)
    assert work.left(["node"]) == "1 jobs to finish"


def test_events_count_until_they_are_saved_or_stall(db, work, monkeypatch):
    db.sql(JOB, "successful", "node", 2)
    db.sql(EVENT)
    assert work.left(["node"]) == "1 events of finished jobs to be saved"

    with monkeypatch.context() as patch:
        patch.setattr(running_jobs, "STALLED", 0)
        assert work.left(["node"]) is None
    db.sql(EVENT)
    assert work.left(["node"]) is None


def test_a_drain_disables_the_node_and_ends_with_its_job(db, work, monkeypatch, capsys):
    db.sql(NODE, "node", "ready")
    db.sql(JOB, "running", "node", 0)
    monkeypatch.setattr(drain.time, "sleep", lambda _: db.sql("UPDATE main_unifiedjob SET status = 'successful'"))

    drain.drain("node", work)

    assert "waiting for 1 jobs" in capsys.readouterr().out
    assert db.sql("SELECT enabled FROM main_instance") == [False]


def test_a_new_version_holds_jobs_back_while_it_migrates_and_no_longer_than_its_limits(db, monkeypatch, capsys):
    db.sql(NODE, "old", "ready")
    db.sql(JOB, "running", "old", 0)
    monkeypatch.setattr(gate, "drain_seconds", lambda: -1)
    monkeypatch.setattr(version_change, "LONGEST_TAKE_OVER", -1)

    with version_change.jobs_paused(Database(connection)):
        assert db.sql(MAY_START_JOBS) == [False]

    log = capsys.readouterr().out
    assert "without waiting for 1 jobs to finish" in log
    assert "without waiting for the new task pods to take over from old" in log


def test_the_probe_passes_once_awx_counts_the_pod_as_ready(db, monkeypatch, tmp_path):
    credentials = tmp_path / "credentials.py"
    address = {"HOST": db.server.host, "PORT": "5432", "NAME": "awx", "USER": "awx", "PASSWORD": "", "OPTIONS": {}}
    credentials.write_text(f"DATABASES = {{'default': {address}}}")
    monkeypatch.setattr(task_ready, "CREDENTIALS", credentials)
    monkeypatch.setenv("MY_POD_UID", "uid")
    db.sql(NODE, socket.gethostname(), "installed")
    with pytest.raises(SystemExit, match="it is installed"):
        task_ready.main()

    db.sql("UPDATE main_instance SET node_state = 'ready'")
    task_ready.main()


def test_a_drain_outlasts_a_short_outage_and_not_a_long_one(db, work, monkeypatch, migrated):
    db.server.admin("DROP DATABASE awx")
    monkeypatch.setattr(drain.time, "sleep", lambda _: db.server.create(template=migrated))
    drain.drain("node", work)

    db.server.admin("DROP DATABASE awx WITH (FORCE)")
    monkeypatch.setattr(drain, "LONGEST_OUTAGE", -1)
    with pytest.raises(OperationalError):
        drain.drain("node", work)
