"""What a task pod does about the others: those that it replaces, the one that replaces it, and those that are gone."""

import socket
import time
from types import SimpleNamespace

import pytest
import requests
from awx_krm import drain, probation, running_jobs, task_probe, task_ready
from awx_krm.evidence import Database
from cluster import awx
from helpers import add_job, add_node, jobs_can_start

ENABLED = "SELECT hostname FROM main_instance WHERE enabled ORDER BY 1"


def add_task_pod(cluster, db, name, grace=None, **metadata):
    variables = [] if grace is None else [{"name": "GRACE_SECONDS", "value": str(grace)}]
    metadata |= {"name": name, "labels": {"app.kubernetes.io/name": "demo-task"}}
    spec = {"nodeName": "node", "containers": [{"env": variables}]}
    cluster.api.put("pods", {"metadata": metadata, "spec": spec, "status": {"phase": "Running"}})
    if db:
        add_node(db, name)


@pytest.fixture
def this(cluster, db, monkeypatch, tmp_path):
    """Is the pod "new", whose dispatcher has run for a minute."""
    pod = cluster.apply(awx()).pod("demo-task", MY_POD_UID="uid")
    container = pod.containers["demo-task"]
    pod.enter(container | {"volumeMounts": []})
    monkeypatch.setattr(socket, "gethostname", lambda: "new")
    monkeypatch.setattr(task_ready, "dispatcher_age", lambda: 60)
    monkeypatch.setattr(probation, "STATE", tmp_path)
    add_task_pod(cluster, db, "new", 3600)
    with db.connect() as connection:
        yield Database(connection)


@pytest.mark.parametrize("grace", [None, 0, 60])
def test_a_pod_is_not_ready_before_the_jobs_of_one_that_would_kill_them(cluster, db, this, grace):
    add_task_pod(cluster, db, "old", grace)
    add_job(db, "running", "old")

    for _ in range(2):
        assert task_probe.objection(this) == ("the jobs of old to finish", "jobs-running")
    assert db.sql(ENABLED) == ["new"]

    db.sql("UPDATE main_unifiedjob SET status = 'successful', finished = now(), emitted_events = 1")
    assert task_probe.objection(this), "an event is still to be saved"
    db.sql("INSERT INTO main_systemjobevent SELECT id, created FROM main_unifiedjob")
    assert task_probe.objection(this) is None


def test_it_waits_no_longer_than_its_own_grace_period(cluster, db, this, monkeypatch):
    add_task_pod(cluster, db, "old")
    add_job(db, "running", "old")
    monkeypatch.setattr(task_ready, "dispatcher_age", lambda: 3601)

    assert task_probe.objection(this) is None


def test_one_that_drains_by_itself_is_left_alone(cluster, db, this):
    add_task_pod(cluster, db, "old", 3600)
    add_job(db, "running", "old")

    assert (task_probe.objection(this), db.sql(ENABLED)) == (None, ["new", "old"])


def test_the_old_pod_takes_jobs_again_if_the_new_one_fails(cluster, db, this, monkeypatch):
    add_task_pod(cluster, db, "old")
    task_probe.objection(this)
    monkeypatch.setattr(task_ready, "dispatcher_age", lambda: None)

    assert "is not running" in task_probe.objection(this)
    assert db.sql(ENABLED) == ["new", "old"]
    task_probe.objection(this)
    assert db.sql(ENABLED) == ["old"]


def test_or_is_reverted(cluster, db, this):
    add_task_pod(cluster, db, "old")
    task_probe.objection(this)

    drain.take_no_more_jobs(this, "new")

    assert db.sql(ENABLED) == ["old"]


def test_a_disabled_pod_is_ready_only_while_another_takes_jobs(cluster, db, this):
    db.sql("UPDATE main_instance SET enabled = false")
    assert "Every task pod is disabled" in task_probe.objection(this)

    add_task_pod(cluster, db, "other", 3600)
    assert task_probe.objection(this) is None


def test_nor_does_a_pod_that_has_taken_over_disable_a_successor_with_less_grace(cluster, db, this):
    assert task_probe.objection(this) is None
    add_task_pod(cluster, db, "next", 60)

    assert (task_probe.objection(this), db.sql(ENABLED)) == (None, ["new", "next"])


def test_a_disabled_pod_does_not_replace_one_that_would_kill_its_jobs(cluster, db, this):
    add_task_pod(cluster, db, "old")
    db.sql("UPDATE main_instance SET enabled = false WHERE hostname = 'new'")

    assert "cannot take over from old" in task_probe.objection(this)
    assert db.sql(ENABLED) == ["old"]


def test_a_dispatcher_may_come_of_age_in_the_middle_of_a_probe(cluster, db, this, monkeypatch):
    add_task_pod(cluster, db, "old")
    add_job(db, "running", "old")
    ages = iter([29])
    monkeypatch.setattr(task_ready, "dispatcher_age", lambda: next(ages, 31))

    assert "is starting" in task_probe.objection(this)
    assert task_probe.objection(this) == ("the jobs of old to finish", "jobs-running")


class TestWithoutTheApiServer:
    @pytest.fixture
    def cut_off(self, cluster, db, this, monkeypatch):
        def time_out(*_, **__):
            raise requests.ReadTimeout

        add_task_pod(cluster, db, "old")
        add_job(db, "running", "old")
        return lambda: monkeypatch.setattr(requests.Session, "request", time_out)

    def test_a_pod_goes_on_waiting_for_the_jobs_of_those_it_has_seen(self, db, this, cut_off, monkeypatch):
        task_probe.objection(this)
        cut_off()
        monkeypatch.setattr(task_ready, "dispatcher_age", lambda: 1800)
        assert task_probe.objection(this) == ("the jobs of old to finish", "jobs-running")

        db.sql("UPDATE main_unifiedjob SET status = 'successful'")
        assert task_probe.objection(this) is None

    def test_and_gives_them_back(self, db, this, cut_off):
        task_probe.objection(this)
        cut_off()

        drain.take_no_more_jobs(this, "new")

        assert db.sql(ENABLED) == ["old"]

    def test_one_that_never_gets_an_answer_is_ready_only_after_some_minutes(self, this, cut_off, monkeypatch):
        cut_off()
        assert "API server" in task_probe.objection(this)

        monkeypatch.setattr(task_ready, "dispatcher_age", lambda: 301)
        assert task_probe.objection(this) is None

    def test_or_at_once_if_it_is_alone(self, db, this, cut_off):
        db.sql("DELETE FROM main_instance WHERE hostname = 'old'")
        cut_off()

        assert task_probe.objection(this) is None


@pytest.mark.parametrize(("launches", "successor", "waits"), [(True, True, 1), (False, True, 0), (True, False, 0)])
def test_the_last_pod_stays_while_launches_come_and_a_successor_starts(
    cluster, db, this, monkeypatch, launches, successor, waits
):
    if launches:
        add_job(db, "pending")
    if successor:
        add_task_pod(cluster, None, "next", 3600)
    naps = []
    clock = SimpleNamespace(time=time.time, monotonic=time.monotonic, sleep=lambda _: naps.append(add_node(db, "next")))
    monkeypatch.setattr(drain, "time", clock)

    assert drain.drain("new", running_jobs.Work(this), time.time())
    assert len(naps) == waits


class TestProbation:
    @pytest.fixture(autouse=True)
    def starting(self, cluster, db, this, monkeypatch):
        add_task_pod(cluster, db, "old", 3600)
        self.age = 5
        monkeypatch.setattr(task_ready, "dispatcher_age", lambda: self.age)

    def test_a_new_pod_gets_jobs_only_once_its_dispatcher_stays_up(self, db, monkeypatch):
        db.sql("UPDATE main_instance SET node_state = 'installed', last_seen = NULL WHERE hostname = 'new'")
        seen, ages = [], iter([5, None, 5, 31])

        def nap(_):
            seen.append(db.sql("SELECT hostname FROM main_instance WHERE enabled OR last_seen IS NULL"))
            db.sql("UPDATE main_instance SET node_state = 'ready', last_seen = now()")
            self.age = next(ages)

        monkeypatch.setattr(probation, "time", SimpleNamespace(sleep=nap))
        monkeypatch.setattr(task_ready, "connect", db.connect)

        probation.main()

        assert seen == [["old"]] * 4
        assert db.sql("SELECT capacity FROM main_instance WHERE enabled AND hostname = 'new'") == [15]

    def test_with_no_other_pod_the_launches_stay_pending_until_then(self, db, monkeypatch):
        db.sql("DELETE FROM main_instance WHERE hostname = 'old'")
        seen, ages = [], iter([5, None, 5, 31])
        self.age = None

        def nap(_):
            seen.append((db.sql(ENABLED), jobs_can_start(db)))
            self.age = next(ages)

        monkeypatch.setattr(probation, "time", SimpleNamespace(sleep=nap))
        monkeypatch.setattr(task_ready, "connect", db.connect)

        probation.main()

        assert seen == [(["new"], True)] + [(["new"], False)] * 3
        assert jobs_can_start(db)

    def test_one_that_keeps_crashing_leaves_them_to_the_first_that_stays_up(self, db, monkeypatch):
        seen = []
        with db.connect() as other:
            probation.keep_jobs_pending(Database(other), "old")

            def nap(_):
                seen.append((db.sql(ENABLED), jobs_can_start(db)))
                if len(seen) == 1:
                    other.execute("SELECT pg_advisory_unlock_all(); RESET application_name")
                else:
                    self.age = 31

            monkeypatch.setattr(probation, "time", SimpleNamespace(sleep=nap))
            monkeypatch.setattr(task_ready, "connect", db.connect)
            probation.main()

        assert seen == [(["new", "old"], False), (["old"], True)]

    @pytest.mark.parametrize("change", ["enabled = false", "node_state = 'unavailable'", "hostname = 'gone'"])
    def test_a_new_pod_is_enabled_when_no_other_pod_takes_the_launches(self, db, this, change):
        assert not probation.review(this).enabled

        db.sql(f"UPDATE main_instance SET {change} WHERE hostname = 'old'")

        assert probation.review(this).enabled

    def test_and_in_an_upgrade_which_stops_the_old_pods(self, db, this):
        with db.connect() as migration:
            migration.execute("SET application_name = 'awx-krm-taking-over'")

            assert probation.review(this).enabled

    def test_a_node_that_a_user_has_disabled_stays_so(self, db, this):
        db.sql("UPDATE main_instance SET enabled = false WHERE hostname = 'new'")
        probation.review(this)
        self.age = 60

        assert not probation.review(this).enabled

    def test_and_one_that_is_draining(self, this):
        probation.review(this)
        (probation.STATE / "pulse").touch()
        self.age = 60

        assert not probation.review(this).enabled


class TestAbandonedJobs:
    @pytest.fixture(autouse=True)
    def install(self, db):
        db.sql("""INSERT INTO conf_setting (key, value) VALUES ('INSTALL_UUID', '"ours"')""")

    def survives(self, cluster, this, install="ours", phase="Running"):
        cluster.add_pod("playbook", {"ansible-awx": install, "ansible-awx-job-id": "1"}, {"phase": phase})
        assert task_probe.objection(this) is None
        return bool(cluster.api.get("pods", "playbook"))

    def test_the_playbook_of_a_pod_that_is_gone_is_ended(self, cluster, db, this):
        add_job(db, "running", "killed")

        assert self.survives(cluster, this, install="another")
        assert self.survives(cluster, this, phase="Failed")
        assert not self.survives(cluster, this)

    def test_not_that_of_a_pod_that_drains(self, cluster, db, this):
        add_task_pod(cluster, db, "old", 3600, deletionTimestamp="2030-01-01T00:00:00Z")
        add_job(db, "running", "old")

        assert self.survives(cluster, this)

    def test_nor_any_where_nodes_are_not_named_after_their_pods(self, cluster, db, this):
        db.sql("UPDATE main_instance SET hostname = 'custom', uuid = 'uid'")
        add_job(db, "running", "custom-too")

        assert self.survives(cluster, this)

    @pytest.mark.parametrize(("ago", "survives"), [("1s", True), ("20s", False)])
    def test_that_of_a_job_which_awx_has_given_up_is_ended(self, cluster, db, this, ago, survives):
        add_job(db, "error", "new")
        db.sql("UPDATE main_unifiedjob SET finished = now() - %s::interval", ago)

        assert self.survives(cluster, this) is survives

    def test_it_looks_in_the_namespaces_of_container_groups(self, cluster, db, this, monkeypatch):
        columns = "name, is_container_group, pod_spec_override, max_concurrent_jobs, max_forks"
        add = f"INSERT INTO main_instancegroup ({columns})"
        db.sql(add + " VALUES ('a', true, 'metadata: {namespace: jobs}', 0, 0), ('b', true, '{', 0, 0)")
        add_job(db, "running", "killed")
        asked = []
        monkeypatch.setattr(
            requests.Session,
            "request",
            lambda _, *call, **more: asked.append(call[1]) or cluster.api.request(*call, **more),
        )

        task_probe.objection(this)

        assert {url.split("/")[6] for url in asked if "ansible-awx" in url} == {"prod", "jobs"}
