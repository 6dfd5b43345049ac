"""An old backup never quietly takes the place of newer data."""

import pytest
from cluster import awx
from helpers import EXTERNAL, back_up, lose_everything, restore

RAISED = awx(postgres_major_version=18)


@pytest.fixture
def last_year(cluster, db):
    """The restore ran long ago, and AWX has run since."""
    name = back_up(cluster)
    restore(cluster, force_drop_db=True, backup_dir=name).succeeded()
    cluster.set_state(db, steps=["restore/recover"])
    cluster.api.put("persistentvolumeclaims", {"metadata": {"name": "postgres-15-demo-postgres-15-0"}})
    db.write("since")
    return name


def test_after_a_raised_version_neither_the_restore_nor_awx_goes_ahead(cluster, new_db, last_year):
    assert "postgres_upgrade_from: 15 to move" in restore(cluster, RAISED, force_drop_db=True).refused()

    assert new_db.is_empty()


def test_with_the_move_it_counts_as_done(cluster, new_db, last_year):
    instance = awx(postgres_major_version=18, postgres_upgrade_from=15)
    restore(cluster, instance, backup_dir=last_year).waits()
    cluster.run("demo-postgres-upgrade").succeeded()

    assert "was done before" in cluster.run("recover-restore").succeeded()
    assert new_db.written() == ["first", "since"]


def test_without_the_state_the_old_claim_stops_it(cluster, new_db, last_year):
    cluster.api.delete("configmaps", "demo-state")

    assert "postgres-15-demo-postgres-15-0 may hold newer" in restore(cluster, RAISED, force_drop_db=True).refused()

    restore(cluster, awx(postgres_major_version=18, skip_checks=["database_version"])).succeeded()
    assert new_db.written() == ["first"]


def test_its_own_claim_and_another_instances_do_not(cluster, db):
    back_up(cluster)
    lose_everything(cluster, db)
    for claim in ("postgres-15-demo-postgres-15-0", "postgres-13-demo-2-postgres-13-0"):
        cluster.api.put("persistentvolumeclaims", {"metadata": {"name": claim}})

    restore(cluster).succeeded()


def test_a_new_restore_into_a_new_version_needs_force(cluster, new_db, last_year):
    assert "force_drop_db: true to give that data up" in restore(cluster, RAISED, "again").refused()

    restore(cluster, RAISED, "again", force_drop_db=True).succeeded()
    assert new_db.written() == ["first"]


def test_another_empty_database_is_refused_too(cluster, new_db, last_year):
    cluster.set_secret("db", **new_db.secret())

    assert "Bring back the volume or the Secret" in restore(cluster, awx(**EXTERNAL)).refused()


def test_a_lost_volume_takes_a_new_name(cluster, db, last_year):
    db.server.create()

    assert "give the AWXRestore a new name" in restore(cluster).refused()
    restore(cluster, name="again").succeeded()


def test_when_the_cluster_is_lost_the_later_backups_stop_it(cluster, db, last_year):
    last_night = back_up(cluster)
    lose_everything(cluster, db)

    assert f"{last_night} was made after it" in restore(cluster, backup_dir=last_year).refused()

    restore(cluster).succeeded()
    assert db.written() == ["first", "since"]


def test_another_namespaces_restore_of_that_name_is_no_evidence(cluster, db, last_year):
    back_up(cluster)
    lose_everything(cluster, db, namespace="staging")

    restore(cluster, backup_dir=last_year).succeeded()


def test_a_finished_name_with_another_source_is_reported(cluster, db, last_year):
    refusal = restore(cluster, force_drop_db=True, backup_dir=back_up(cluster)).refused()

    assert f"was done before, from backup_name nightly, backup_dir {last_year}, and now asks for" in refusal
    assert db.written() == ["first", "since"]


def test_so_is_one_that_an_earlier_release_finished_once_its_source_is_known(cluster, db):
    db.record("restore/recover")
    restore(cluster).succeeded()

    assert "and now asks for" in restore(cluster, backup_name="weekly").refused()


@pytest.mark.parametrize("namespace", ["prod", "elsewhere"])
@pytest.mark.parametrize("lost", ["the volume", "the cluster"])
def test_a_revert_after_a_recovery_does_not_run_the_old_restore(cluster, db, last_year, lost, namespace):
    if lost == "the cluster":
        back_up(cluster)
        lose_everything(cluster, db, namespace)
    else:
        db.server.create()
    restore(cluster, name="recover-2").succeeded()
    cluster.set_state(db, steps=db.steps())
    db.write("recovered")

    assert "was done before" in restore(cluster, force_drop_db=True, backup_dir=last_year).log
    assert db.written()[-1] == "recovered"


def test_nor_after_a_recovery_that_kept_no_record_of_it(cluster, db, last_year):
    back_up(cluster)
    db.sql("DELETE FROM awx_krm.completed_steps")
    cluster.set_state(db)

    assert "was done before" in restore(cluster, force_drop_db=True).refused()


def test_one_that_the_operator_finished_before_the_hand_over_does_not_run(cluster, db, awx_manage):
    back_up(cluster)
    db.write("since")
    cluster.state()["operator_restores"] = "recover other"
    cluster.apply(awx()).run("demo-migration").succeeded()

    assert "was done before" in restore(cluster, force_drop_db=True).succeeded()
    assert db.written() == ["first", "since"]
