"""When the managed database's pod is replaced."""

import time
from types import SimpleNamespace

import psycopg
import pytest
from awx_krm import database_restart, evidence, task_ready
from cluster import awx
from helpers import EXTERNAL, add_job, add_node, enter_task_container, jobs_can_start

NAME, POD = "demo-postgres-15", "demo-postgres-15-0"
READY = {"state": {"running": {}}, "ready": True}


def add_task_pod(cluster, name, outlasts_outage=True, phase="Running", **metadata):
    cluster.add_pod(name, {"app.kubernetes.io/name": "demo-task"}, {"phase": phase})
    pod = cluster.api.get("pods", name)
    pod["metadata"] |= metadata
    pod["spec"]["containers"] = [{"env": [{"name": "GRACE_SECONDS", "value": "0"}] if outlasts_outage else []}]


def change(cluster):
    live = cluster.api.get("statefulsets", NAME)
    live["metadata"]["generation"] = 2
    live["spec"]["updateStrategy"] = {"type": "RollingUpdate", "rollingUpdate": {"partition": 0}}
    live["status"] = {"observedGeneration": 2, "replicas": 1, "updateRevision": "second"}
    return live


@pytest.fixture
def live(cluster, monkeypatch):
    """The StatefulSet, which has changed since it made its pod. That pod's server is down."""

    def refuse():
        raise psycopg.OperationalError("connection refused")

    monkeypatch.setattr(task_ready, "connect", refuse)
    naps = []
    monkeypatch.setattr(database_restart, "time", SimpleNamespace(monotonic=lambda: sum(naps), sleep=naps.append))
    enter_task_container(cluster)
    add_task_pod(cluster, "new")
    live = change(cluster)
    metadata = {"name": POD, "uid": "1", "labels": {"controller-revision-hash": "first"}}
    status = {"containerStatuses": [READY]}
    cluster.api.put("pods", {"metadata": metadata, "spec": live["spec"]["template"]["spec"], "status": status})
    return live


def restarts(cluster):
    database_restart.when_due()
    return not cluster.api.get("pods", POD)


@pytest.mark.parametrize("metadata", [{}, {"deletionTimestamp": "2030-01-01T00:00:00Z"}])
def test_it_waits_for_a_task_pod_whose_dispatcher_might_give_up(cluster, live, metadata):
    add_task_pod(cluster, "old", outlasts_outage=False, **metadata)
    assert not restarts(cluster)

    add_task_pod(cluster, "old", outlasts_outage=False, phase="Failed")
    assert restarts(cluster)


def test_a_pod_that_has_the_change_stays_also_if_the_status_lags(cluster, live):
    cluster.api.get("pods", POD)["metadata"]["labels"]["controller-revision-hash"] = "second"

    assert not restarts(cluster)


def test_but_not_if_it_is_scaled_down(cluster, live):
    cluster.api.get("pods", POD)["metadata"]["labels"]["controller-revision-hash"] = "second"
    live["status"]["updatedReplicas"], live["spec"]["replicas"] = 1, 0

    assert restarts(cluster)


def test_a_change_that_kubernetes_has_not_seen_may_be_a_revert(cluster, live):
    live["metadata"]["generation"] = 3

    assert not restarts(cluster)


def test_a_revert_while_the_server_refuses_sessions_spares_it(cluster, live, monkeypatch):
    def revert_and_refuse():
        live["status"].update(updatedReplicas=1, updateRevision="first")
        raise psycopg.OperationalError("sorry, too many clients already")

    monkeypatch.setattr(task_ready, "connect", revert_and_refuse)

    assert not restarts(cluster)


@pytest.mark.parametrize("strategy", [{"type": "OnDelete"}, {"rollingUpdate": {"partition": 1}}])
def test_a_user_may_choose_the_moment(cluster, live, strategy):
    live["spec"]["updateStrategy"] |= strategy

    assert not restarts(cluster)


def test_a_server_that_starts_is_left_alone_and_one_that_cannot_is_not(cluster, live):
    status = cluster.api.get("pods", POD)["status"]
    status["containerStatuses"] = [READY | {"ready": False}]
    assert not restarts(cluster)

    status["containerStatuses"] = [{"state": {"waiting": {"reason": "ImagePullBackOff"}}, "ready": False}]
    assert restarts(cluster)


def test_the_gate_of_a_task_pod_does_it_while_none_runs(cluster, live):
    cluster.run("demo-task", "init-database").succeeded()
    add_task_pod(cluster, "new", phase="Pending")
    cluster.run("demo-web", "init-database").succeeded()
    assert cluster.api.get("pods", POD)

    assert "Deleted the pod " + POD in cluster.run("demo-task", "init-database").succeeded()
    assert not cluster.api.get("pods", POD)


def test_with_an_external_database_no_process_stays(cluster, live, monkeypatch):
    enter_task_container(cluster, **EXTERNAL)
    monkeypatch.setattr(database_restart, "time", SimpleNamespace(sleep=lambda _: pytest.fail("it stays")))

    database_restart.main()

    assert cluster.api.get("pods", POD)


@pytest.mark.parametrize(
    ("spec", "is_held"),
    [
        ({}, True),
        ({"task_manage_replicas": False}, True),
        ({"task_replicas": 0}, False),
        ({"idle_deployment": True}, False),
    ],
)
def test_kubernetes_does_it_where_no_task_pod_can(cluster, spec, is_held):
    assert ("minReadySeconds" in cluster.apply(awx(**spec)).api.get("statefulsets", NAME)["spec"]) == is_held


class TestWithASession:
    @pytest.fixture(autouse=True)
    def pod(self, cluster, live, db, monkeypatch):
        """It has AWX's database, in which a job runs. Its server stops as soon as it is deleted."""

        def connect():
            if not cluster.api.get("pods", POD):
                raise psycopg.OperationalError("the database system is shutting down")
            return db.connect()

        def nap(_):
            cluster.meanwhile.pop(0)()

        monkeypatch.setattr(task_ready, "connect", connect)
        monkeypatch.setattr(
            database_restart, "time", SimpleNamespace(time=time.time, monotonic=time.monotonic, sleep=nap)
        )
        add_node(db, "new")
        add_job(db, "running", "new")
        pod = cluster.api.get("pods", POD)
        pod["status"]["podIPs"] = [{"ip": ""}]  # a socket has no address
        return pod

    def test_running_jobs_and_their_output_come_first_and_no_other_job_starts(self, cluster, db):
        def step(statement):
            def take():
                assert cluster.api.get("pods", POD)
                assert not jobs_can_start(db)
                db.sql(statement)

            return take

        cluster.meanwhile += [
            step("UPDATE main_unifiedjob SET status = 'successful', finished = now(), emitted_events = 1"),
            step("INSERT INTO main_systemjobevent SELECT id, created FROM main_unifiedjob"),
        ]

        assert restarts(cluster)
        assert not cluster.meanwhile

    def test_also_if_a_busy_server_refuses_the_first_session(self, cluster, db, monkeypatch):
        connect = task_ready.connect

        def refuse_once():
            monkeypatch.setattr(task_ready, "connect", connect)
            raise psycopg.OperationalError("sorry, too many clients already")

        monkeypatch.setattr(task_ready, "connect", refuse_once)
        cluster.meanwhile += [lambda: None, lambda: db.sql("DELETE FROM main_unifiedjob")]

        assert restarts(cluster)
        assert not cluster.meanwhile

    def test_they_get_only_the_grace_period(self, cluster, monkeypatch):
        monkeypatch.setenv("GRACE_SECONDS", "0")

        assert restarts(cluster)

    def test_a_revert_lets_jobs_start_again(self, cluster, live, db):
        cluster.meanwhile.append(lambda: live["status"].update(updatedReplicas=1, updateRevision="first"))

        assert not restarts(cluster)
        assert jobs_can_start(db)

    def test_a_migration_is_not_interrupted(self, cluster, db):
        db.sql("DELETE FROM main_unifiedjob")
        with db.connect() as migration:
            migration.execute(f"SELECT pg_advisory_lock({evidence.MIGRATION_LOCK})")

            assert not restarts(cluster)

    def test_sessions_that_would_hold_up_the_shutdown_are_ended(self, cluster, db):
        db.sql("DELETE FROM main_unifiedjob")
        with db.connect() as dispatcher:
            assert restarts(cluster)

            with pytest.raises(psycopg.OperationalError):
                dispatcher.execute("SELECT pg_sleep(10)")

    def test_but_not_those_of_the_server_that_awx_has_moved_to(self, cluster, db, pod):
        enter_task_container(cluster, postgres_major_version=18, postgres_upgrade_from=15)
        change(cluster)
        pod["status"]["podIPs"] = [{"ip": "192.0.2.1"}]

        with db.connect() as dispatcher:
            assert restarts(cluster)

            assert dispatcher.execute("SELECT 1").fetchone()
