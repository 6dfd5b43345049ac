"""The gate always reaches the database of the fixture db, whichever version was rendered."""

import time
from datetime import UTC, datetime

import django
import pytest
from awx_krm import evidence, gate, give_way
from cluster import awx
from django.test import override_settings
from helpers import EXTERNAL, mark_applied, recovery, store_credential


def enter(cluster, *resources, **variables):
    return cluster.apply(*resources or [awx()]).run("demo-web", "init-database", **variables)


def set_database_secret(cluster, name="demo-postgres-configuration", **values):
    cluster.set_secret(name, username="awx", **values)


def test_a_migrated_database_passes(cluster, db):
    cluster.set_state(db)

    assert "The database is ready" in enter(cluster).succeeded()


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("DELETE FROM django_migrations WHERE name = '0002_of_content'", "1 migrations are pending"),
        ("SELECT pg_advisory_lock(hashtext('awx-migrate'))", "the migration Job to finish"),
        ("CREATE SCHEMA awx_krm_moving", "CALL awx_krm.undo_load()"),
    ],
)
def test_it_waits_and_says_for_what(cluster, db, statement, reason):
    with db.connect() as other:
        other.execute(statement)
        log = enter(cluster).waits()

    assert reason in log
    assert "overdue" not in log


def test_it_waits_for_the_database_and_for_a_new_restore(cluster, db):
    cluster.set_state(db)
    db.server.admin("DROP DATABASE awx")
    assert "the database: " in enter(cluster).waits()

    db.server.create()
    assert "restore/recover to finish" in enter(cluster, awx(postgres_major_version=18), recovery()).waits()


class TestANodeWithNoRoomForTheDatabase:
    @pytest.fixture(autouse=True)
    def has_run_before(self, cluster, db):
        cluster.set_state(db)
        db.server.admin("DROP DATABASE awx")

    @pytest.fixture(autouse=True)
    def deleted(self, cluster, monkeypatch):
        """Lists the deleted pods, and plays the StatefulSet's controller."""
        names, delete = [], cluster.api.delete

        def delete_and_replace(resource, name):
            status = cluster.api.get(resource, name).get("status")
            delete(resource, name)
            names.append(name)
            if name == "demo-postgres-15-0":
                cluster.api.put("pods", {"metadata": {"name": name}, "status": status})

        monkeypatch.setattr(cluster.api, "delete", delete_and_replace)
        return names

    def stays(self, cluster, workload="demo-web", age=600, database_age=600, reason="1 Insufficient cpu"):
        def add_pod(name, seconds, **status):
            created = datetime.fromtimestamp(now - seconds, UTC).isoformat()
            cluster.api.put("pods", {"metadata": {"name": name, "creationTimestamp": created}, "status": status})

        pod, now = cluster.apply(awx()).pod(workload), time.time()
        unschedulable = {"type": "PodScheduled", "message": f"0/1 nodes are available: {reason}."}
        add_pod("demo-postgres-15-0", database_age, conditions=[unschedulable])
        add_pod(pod.variables["POD_NAME"], age)
        assert "the database: " in pod.run(next(iter(pod.containers))).waits()
        return bool(cluster.api.get("pods", pod.variables["POD_NAME"]))

    @pytest.mark.parametrize("workload", ["demo-web", "demo-migration"])
    def test_a_waiting_pod_gives_up_its_own(self, cluster, workload):
        assert not self.stays(cluster, workload)

    def test_the_database_gets_a_new_pod_first_which_knows_how_long_it_has_waited(self, cluster, deleted):
        assert not self.stays(cluster, database_age=200)

        assert len(deleted) == 2
        waited = datetime.now(UTC) - give_way.waiting_since(cluster.api.get("pods", deleted[0]))
        assert 200 <= waited.total_seconds() < 260

    def test_and_so_do_those_that_follow_but_not_at_once_or_for_ever(self, cluster):
        assert not self.stays(cluster, age=400)
        assert self.stays(cluster, age=5, database_age=10)
        assert self.stays(cluster, age=200)
        assert self.stays(cluster, "demo-migration", age=590)

    def test_not_if_the_database_waits_for_something_else(self, cluster):
        assert self.stays(cluster, reason="pod has unbound immediate PersistentVolumeClaims")

    def test_nor_in_a_new_instance(self, cluster):
        cluster.api.delete("configmaps", "demo-state")

        assert self.stays(cluster)


def test_a_migration_that_does_not_come_is_overdue(cluster, db, monkeypatch):
    db.server.create()
    monkeypatch.setattr(gate, "JOB_OVERDUE", -1)

    assert "It is overdue" in enter(cluster).waits()


@pytest.mark.parametrize(
    ("pod", "account", "passes"),
    [
        ("demo-web-5d8f-x7k2p", "demo", True),
        ("demo-web-5d8f-x7k2p", "chosen-by-a-patch", True),
        ("team-demo-web-5d8f-x7k2p", "team-demo", False),
        ("demo-web-v2-5d8f-x7k2p", "demo-v2", False),
    ],
)
def test_renamed(cluster, pod, account, passes):
    ending = enter(cluster, POD_NAME=pod, SERVICE_ACCOUNT=account)

    assert ending.succeeded() if passes else "namePrefix" in ending.refused()


@pytest.mark.parametrize(
    ("managed", "values", "reason"),
    [
        (False, {"type": "managed"}, "no PostgreSQL was rendered"),
        (True, {"type": "unmanaged"}, "describes an external server"),
        (True, {"host": "db.example.com"}, 'describes an external server at "db.example.com"'),
        (True, {"host": "demo-postgres-15.prod.svc"}, None),
        (False, {"host": "db.example.com"}, None),
    ],
)
def test_database_type(cluster, managed, values, reason):
    set_database_secret(cluster, "db", **values)

    ending = enter(cluster, awx(**EXTERNAL | {"postgres_managed": managed}))

    assert reason in ending.refused() if reason else ending.succeeded()


@pytest.mark.parametrize(
    ("last_run", "host", "steps", "reason"),
    [
        (13, "", [], "nothing has moved it to 15. Set postgres_major_version: 13 to stay, or postgres_upgrade_from"),
        (13, "", ["upgrade/13-to-15"], None),
        (16, "", [], "last ran on PostgreSQL 16"),
        (15, "", ["upgrade/15-to-16"], "the data has moved on to PostgreSQL 16"),
        ("", "demo-postgres", [], "the data is in PostgreSQL 12"),
        (15, "demo-postgres-13", ["upgrade/13-to-15"], None),
    ],
)
def test_database_version(cluster, db, last_run, host, steps, reason):
    cluster.set_state(db, version=last_run)
    set_database_secret(cluster, type="managed", host=host)
    db.record(*steps)

    ending = enter(cluster)

    assert reason in ending.refused() if reason else ending.succeeded()


def test_a_finished_restore_does_not_explain_a_new_version(cluster, db):
    cluster.set_state(db, steps=["restore/recover"])
    db.server.create()

    assert "postgres_upgrade_from: 15 to move" in enter(cluster, awx(postgres_major_version=16), recovery()).refused()


@pytest.mark.parametrize(
    ("step", "recorded", "passes"),
    [
        (None, False, False),
        ("restore/r", False, True),
        ("restore/r", True, False),
        ("upgrade/13-to-15", False, False),
    ],
)
def test_another_database_needs_a_new_restore_to_explain_it(cluster, db, step, recorded, passes):
    cluster.set_state(db, steps=[step] if recorded else [])
    db.become_another()
    db.record(*filter(None, [step]))

    ending = enter(cluster)

    assert ending.succeeded() if passes else "its database is another one" in ending.refused()


def test_an_empty_database_is_refused_even_beside_a_finished_restore(cluster, db):
    cluster.set_state(db, steps=["restore/recover"])
    db.server.create()

    assert "its database is empty" in enter(cluster, awx(), recovery()).refused()


@override_settings(SECRET_KEY="wrong")
def test_secret_key(cluster, db):
    assert "none of 1 stored secrets can be read" in enter(cluster).refused()
    enter(cluster, awx(skip_checks=["secret_key"])).succeeded()

    store_credential(db, "wrong")
    enter(cluster).succeeded()

    db.sql("""UPDATE main_credential SET inputs = '{"password": "$encrypted$AESCBC$abc"}'""")
    enter(cluster).succeeded()


@override_settings(SECRET_KEY="wrong")
def test_a_refusal_comes_before_django_is_set_up(cluster, monkeypatch):
    monkeypatch.setattr(django, "setup", lambda: pytest.fail("some images write to the database here"))

    assert "another secret key" in enter(cluster).refused()


@pytest.mark.parametrize(
    ("app", "name", "passes"),
    [("main", "0003_next", False), ("main", "0001_squashed_away", True), ("auth", "0999_renumbered", True)],
)
def test_awx_version(cluster, db, app, name, passes):
    mark_applied(db, name, app=app)

    ending = enter(cluster)

    assert ending.succeeded() if passes else "migrated by a newer AWX" in ending.refused()


def test_a_new_task_pod_waits_while_another_version_may_run_jobs(cluster, db):
    db.sql("""
        INSERT INTO main_instance (hostname, uuid, node_type, node_state, enabled, managed, version, last_seen)
        VALUES ('old', 'x', 'control', 'ready', true, true, '24.5.0', now())
    """)
    cluster.apply(awx())

    assert "another version of AWX may be running jobs" in cluster.run("demo-task", "init-database").waits()
    with db.connect(application_name=evidence.DRAINING):
        assert "lets the running jobs finish first" in cluster.run("demo-task", "init-database").waits()
    with db.connect(application_name=evidence.TAKING_OVER):
        cluster.run("demo-task", "init-database").succeeded()
