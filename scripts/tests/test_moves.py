import pytest
from cluster import awx
from helpers import add_job, add_node, mark_applied

UPGRADE = awx(postgres_major_version=18, postgres_upgrade_from=15)
COPY = awx(postgres_major_version=18, old_postgres_configuration_secret="old")


def upgrade(cluster):
    return cluster.apply(UPGRADE).run("demo-postgres-upgrade")


def copy(cluster):
    return cluster.apply(COPY).run("demo-postgres-copy")


@pytest.fixture(autouse=True)
def old_secret(cluster, db, new_db):
    cluster.set_secret("old", **db.secret())


def test_an_upgrade_moves_the_rows_and_the_steps_once_and_marks_the_old_server(cluster, db, new_db):
    db.record("restore/earlier")

    upgrade(cluster).succeeded()

    assert new_db.written() == ["first"]
    assert new_db.steps() == db.steps() == ["restore/earlier", "upgrade/15-to-18"]
    assert "was done before" in upgrade(cluster).succeeded()


def test_an_upgrade_waits_until_awx_has_left_the_old_server(cluster, db):
    with db.connect(application_name="awx-1-web"):
        assert "awx-1-web is still connected" in upgrade(cluster).waits()


def test_an_upgrade_refuses_stale_data(cluster, db):
    db.record("upgrade/15-to-16")

    assert "was moved before, and is stale" in upgrade(cluster).refused()


@pytest.mark.parametrize("move", [upgrade, copy])
def test_no_move_replaces_data(cluster, new_db, move):
    new_db.sql("CREATE TABLE theirs ()")

    assert "holds data already" in move(cluster).refused()


@pytest.mark.parametrize("move", [upgrade, copy])
def test_no_move_takes_a_database_without_awx(cluster, db, move):
    db.server.create()

    assert "holds no AWX" in move(cluster).refused()


def test_a_copy_is_made_once_and_inherits_no_upgrade(cluster, db, new_db):
    db.record("restore/earlier", "upgrade/13-to-15")

    copy(cluster).succeeded()

    assert (new_db.written(), new_db.steps()) == (["first"], ["copy/old-database", "restore/earlier"])
    assert db.steps() == ["restore/earlier", "upgrade/13-to-15"]
    assert "was done before" in copy(cluster).succeeded()


@pytest.mark.parametrize(("name", "statement"), [("awx-1-web", "SELECT 1"), ("", "LISTEN tower_broadcast_all")])
def test_a_copy_waits_while_the_old_awx_runs(cluster, db, new_db, name, statement):
    with db.connect(application_name=name) as old_awx:
        old_awx.execute(statement)
        assert "is still connected" in copy(cluster).waits()

    assert new_db.is_empty()


def test_a_copy_starts_over_if_the_old_awx_has_come_back(cluster, db, new_db):
    pod = cluster.apply(COPY).pod("demo-postgres-copy")
    pod.run("prepare", "dump", "load").succeeded()
    add_node(db, "came-back")
    db.write("since")

    assert "has run on the old database" in pod.run("finish").failed()
    copy(cluster).succeeded()
    assert new_db.written() == ["first", "since"]


@pytest.mark.parametrize("move", [upgrade, copy])
def test_a_move_lets_running_jobs_finish_before_it_stops_awx_and_keeps_the_pending(cluster, db, new_db, move):
    cluster.add_pod("task", {"app.kubernetes.io/name": "demo-task"}, {"phase": "Running"})
    add_node(db, "task")
    add_job(db, "running", "task")
    add_job(db, "pending")
    assert "1 jobs to finish" in move(cluster).waits()
    assert cluster.api.get("pods", "task")

    db.sql("UPDATE main_unifiedjob SET status = 'successful' WHERE name = 'running'")
    move(cluster).succeeded()

    assert not cluster.api.get("pods", "task")
    assert new_db.sql("SELECT status FROM main_unifiedjob ORDER BY id") == ["successful", "pending"]


def test_an_upgrade_that_awx_could_not_start_after_refuses_and_leaves_it_running(cluster, db):
    cluster.add_pod("web", {"app.kubernetes.io/name": "demo-web"}, {"phase": "Running"})
    mark_applied(db, "0003_next")

    assert "migrated by a newer AWX" in upgrade(cluster).refused()
    assert cluster.api.get("pods", "web")


def test_a_copy_waits_for_its_secret(cluster):
    cluster.api.delete("secrets", "old")

    assert "old_postgres_configuration_secret names" in copy(cluster).waits()


def test_a_copy_that_the_operator_made_counts(cluster, new_db):
    copy(cluster).succeeded()
    new_db.sql("DELETE FROM awx_krm.completed_steps")
    new_db.write("since")

    assert "a copy of the old one already" in copy(cluster).succeeded()
    assert (new_db.written(), new_db.steps()) == (["first", "since"], ["copy/old-database"])


@pytest.mark.parametrize(("has_secret", "reason"), [(True, "own database"), (False, "holds data already")])
def test_an_instance_that_points_at_the_old_database_writes_nothing_there(cluster, db, has_secret, reason):
    if not has_secret:
        cluster.api.delete("secrets", "old")

    assert reason in cluster.apply(awx(old_postgres_configuration_secret="old")).run("demo-postgres-copy").refused()
    with db.connect() as connection:
        assert connection.execute("SELECT to_regnamespace('awx_krm')").fetchone() == (None,)


def test_a_finished_copy_does_not_fill_a_new_database_with_the_old_data(cluster, db, new_db):
    cluster.set_state(db, steps=["copy/old-database"])

    assert "was copied before" in copy(cluster).refused()
    assert new_db.is_empty()


def test_data_that_came_by_a_copy_can_be_copied_on(cluster, db, new_db):
    db.record("copy/old-database")
    cluster.set_state(db, steps=["copy/old-database"])

    copy(cluster).succeeded()

    assert new_db.written() == ["first"]


def test_data_that_cannot_be_compared_with_the_old_database_is_refused(cluster, db, new_db):
    new_db.sql("CREATE TABLE theirs ()")
    db.server.admin("DROP DATABASE awx")
    assert "holds data already" in copy(cluster).refused()

    cluster.api.delete("secrets", "old")
    assert "holds data already" in copy(cluster).refused()
