import pytest
from cluster import awx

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

    with db.connect(application_name="awx-1-web"):
        assert "Warning: an AWX is using the old database" in copy(cluster).succeeded()

    assert (new_db.written(), new_db.steps()) == (["first"], ["copy/old-database", "restore/earlier"])
    assert db.steps() == ["restore/earlier", "upgrade/13-to-15"]
    assert "was done before" in copy(cluster).succeeded()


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
