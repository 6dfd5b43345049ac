"""When a restore stops AWX, and when it does not."""

import pytest
from awx_krm import running_jobs
from cluster import awx
from helpers import add_job, add_node, back_up, mark_applied, recovery, restore

FORCED = recovery(force_drop_db=True)


@pytest.fixture(autouse=True)
def running_awx(cluster, db):
    back_up(cluster)
    cluster.set_state(db)
    db.write("later")
    add_node(db, "task")
    for component in ("web", "task"):
        labels = {"app.kubernetes.io/name": "demo-" + component, "app.kubernetes.io/part-of": "demo"}
        cluster.add_pod(component, labels, {"phase": "Running"})
        cluster.api.put("replicasets", {"metadata": {"name": component, "labels": labels}, "spec": {"replicas": 1}})


def running(cluster):
    return len(cluster.api.list("pods") + cluster.api.list("replicasets")) == 4


def new_pod(cluster):
    return cluster.run("demo-web", "init-database")


def assert_untouched(cluster, db):
    assert running(cluster)
    assert db.written() == ["first", "later"]
    assert db.sql("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'awx_krm_%'") == []
    new_pod(cluster).succeeded()


@pytest.mark.parametrize("spec", [{}, {"force_drop_db": True, "backup_dir": "list"}])
def test_one_that_refuses_costs_no_downtime(cluster, db, spec):
    restore(cluster, **spec).refused()

    assert_untouched(cluster, db)


@pytest.mark.parametrize("owns_public", [True, False])
def test_nor_does_a_backup_that_is_too_new_for_the_image(cluster, db, owns_public):
    if not owns_public:
        db.sql("ALTER SCHEMA public OWNER TO postgres; GRANT ALL ON SCHEMA public TO awx", user="postgres")
    mark_applied(db, "0003_next")
    back_up(cluster)
    db.sql("DELETE FROM django_migrations WHERE name = '0003_next'")

    assert "of a newer AWX: it has main.0003_next" in restore(cluster, force_drop_db=True).refused()
    assert_untouched(cluster, db)


@pytest.mark.parametrize("owns_public", [True, False])
def test_awx_runs_while_the_data_is_loaded(cluster, db, owns_public):
    if not owns_public:
        db.sql("ALTER SCHEMA public OWNER TO postgres; GRANT ALL ON SCHEMA public TO awx", user="postgres")
    pod = cluster.apply(awx(), FORCED).pod("recover-restore")

    pod.run("prepare", "load").succeeded()
    assert (running(cluster), db.written()) == (True, ["first", "later"])
    new_pod(cluster).succeeded()

    pod.run("finish").succeeded()
    assert (cluster.api.list("pods"), cluster.api.list("replicasets"), db.written()) == ([], [], ["first"])


def test_running_jobs_finish_first_and_no_other_starts(cluster, db):
    add_job(db, "running", "task")
    seen = []

    def end_job():
        seen.extend([running(cluster), *db.sql("SELECT pg_try_advisory_lock(%s)", running_jobs.TASK_MANAGER_LOCK)])
        db.sql("UPDATE main_unifiedjob SET status = 'successful'")

    cluster.meanwhile.append(end_job)

    assert "1 jobs to finish" in restore(cluster, force_drop_db=True).succeeded()
    assert seen == [True, False]


def test_they_get_only_the_grace_period(cluster, db):
    add_job(db, "running", "task")

    restore(cluster, awx(termination_grace_period_seconds=0), force_drop_db=True).succeeded()


def test_no_pod_starts_while_it_has_awx_stopped_and_all_do_if_it_dies(cluster, db):
    seen = []
    cluster.meanwhile.append(lambda: seen.append(new_pod(cluster).waits()))
    with db.connect(application_name="awx-12-task"):
        assert restore(cluster, force_drop_db=True).status is None

    assert "restore/recover to finish" in seen[0]
    new_pod(cluster).succeeded()
    assert db.written() == ["first", "later"]


def test_one_that_is_finished_stops_nothing(cluster, db):
    db.record("restore/recover")

    restore(cluster, force_drop_db=True).succeeded()

    assert_untouched(cluster, db)


@pytest.mark.parametrize("instead", [[], [recovery(force_drop_db=True, backup_name="weekly")], [recovery()]])
def test_one_that_has_left_the_input_or_was_changed_never_commits(cluster, db, instead):
    pod = cluster.apply(awx(), FORCED).pod("recover-restore")
    pod.run("prepare", "load").succeeded()

    cluster.apply(awx(), *instead, prune=False)

    assert "changed or taken out of the input" in pod.run("finish").refused()
    assert "the AWX to be applied with restore/recover" in pod.run("prepare").waits()
    assert_untouched(cluster, db)


def test_nor_one_that_leaves_it_while_jobs_finish(cluster, db):
    add_job(db, "running", "task")
    cluster.meanwhile.append(lambda: cluster.apply(awx(), prune=False))

    restore(cluster, force_drop_db=True).refused()

    assert_untouched(cluster, db)


@pytest.mark.parametrize("change", ["another database", "a newer schema", "another server"])
def test_a_pod_waits_for_it_unless_the_data_is_what_awx_ran_on(cluster, db, change):
    if change == "another database":
        db.become_another()
    elif change == "a newer schema":
        mark_applied(db, "0003_next")
    else:
        cluster.set_state(db, version=16)

    assert "restore/recover to finish" in cluster.apply(awx(), FORCED).run("demo-web", "init-database").waits()
