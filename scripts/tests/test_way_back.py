"""The schema of a database in use does not change without a backup."""

import json
import re

import pytest
import yaml
from cluster import awx, resource
from helpers import EXTERNAL, back_up, folder_in, mark_applied, nightly, restore

ONCE = resource("AWXBackup", "once")


@pytest.fixture(autouse=True)
def migrated_by(cluster, db, awx_manage, add_to_image):
    """AWX is in use, and the image has two more migrations. It lists what was on the claim at each migration."""
    cluster.apply(awx()).run("demo-migration").succeeded()
    add_to_image("main", "0003_next")
    add_to_image("main", "0004_after_next")
    seen = []

    def migrate(_):
        seen.append(cluster.backups())
        db.sql("DELETE FROM django_migrations WHERE name >= '0003' AND app = 'main'")
        mark_applied(db, "0003_next", "0004_after_next")
        return 0

    awx_manage.call = migrate
    return seen


def run_job(cluster, prefix):
    pod = cluster.pod(prefix)
    return cluster.end_job(pod.name, pod.run())


def upgrade(cluster, *resources, jobs=()):
    """While the migration Job waits, these Jobs run."""
    cluster.meanwhile = [lambda prefix=prefix: run_job(cluster, prefix) for prefix in jobs]
    return cluster.apply(*resources).run("demo-migration")


def resource_in(refusal):
    assert len(refusal) <= 1000, "awx-krm status would cut it short"
    return yaml.safe_load(re.search(r"{.*}", refusal)[0])


def test_with_no_backup_it_refuses_and_gives_the_lines_that_work(cluster, migrated_by):
    refusal = upgrade(cluster, awx()).refused()
    assert "add backup_before_upgrade to skip_checks" in refusal
    assert migrated_by == []

    upgrade(cluster, awx(), resource_in(refusal), jobs=["nightly-backup-before-upgrade"]).succeeded()
    assert migrated_by == [cluster.backups()] != [[]]


def test_a_database_that_is_backed_up_by_other_means_needs_none(cluster, db, migrated_by):
    cluster.set_secret("db", **db.secret())
    upgrade(cluster, awx(**EXTERNAL), nightly(postgres_skip_data=True)).refused()
    cluster.state()["way_back"] = json.dumps({"folder": "of an earlier upgrade"})

    upgrade(cluster, awx(skip_checks=["backup_before_upgrade"]), nightly()).succeeded()

    assert (migrated_by, "way_back" in cluster.state()) == ([[]], False)


def test_it_waits_for_the_backup_and_refuses_if_that_fails(cluster, migrated_by):
    assert "Job nightly-backup-before-upgrade-" in upgrade(cluster, awx(), nightly()).waits()

    ending = upgrade(cluster, awx(), nightly(pg_dump_suffix="--schema-only"), jobs=["nightly-backup-before-upgrade"])

    assert "the backup before the upgrade has failed" in ending.refused()
    assert migrated_by == []


def test_a_backup_in_the_upgrades_own_commit_has_the_old_schema(cluster, migrated_by):
    upgrade(cluster, awx(), ONCE, jobs=["once-backup"]).succeeded()

    assert [len(backups) for backups in migrated_by] == [1]


def test_a_single_backup_from_long_ago_is_made_anew_under_another_name(cluster, migrated_by):
    cluster.apply(awx(), ONCE).run("once-backup").succeeded()
    del cluster.state()["last_backup"]

    upgrade(cluster, awx(), ONCE, jobs=["once-backup", "once-backup-before-upgrade"]).succeeded()

    assert [cluster.manifest(name)["backup"] for name in migrated_by[0]] == ["once", "once-before-upgrade"]


@pytest.mark.parametrize(
    ("change", "counts"),
    [({}, True), ({"time": "2020-01-01T00:00:00Z"}, False), ({"database_id": "x"}, False), ({"migrations": 1}, False)],
)
def test_one_from_another_kustomization_counts_if_it_is_recent_and_of_this_schema(cluster, change, counts):
    cluster.apply(nightly()).run("nightly-backup").succeeded()
    cluster.state()["last_backup"] = json.dumps(json.loads(cluster.state()["last_backup"]) | change)

    assert (upgrade(cluster, awx()).status == 0) is counts


def test_keep_spares_it_until_the_next_upgrade(cluster, add_to_image):
    upgrade(cluster, awx(), nightly(keep=1), jobs=["nightly-backup-before-upgrade"]).succeeded()
    (way_back,) = cluster.backups()
    back_up(cluster, keep=1)
    assert [way_back, back_up(cluster, keep=1)] == cluster.backups()

    del cluster.state()["last_backup"]
    add_to_image("main", "0005_later")
    upgrade(cluster, awx(), nightly(keep=1), jobs=["nightly-backup-before-upgrade"]).succeeded()
    back_up(cluster, keep=1)
    assert way_back not in cluster.backups()


def test_an_interrupted_migration_goes_on_and_keeps_its_way_back(cluster, db, awx_manage):
    whole, awx_manage.call = awx_manage.call, lambda _: mark_applied(db, "0003_next") or 1
    upgrade(cluster, awx(), nightly(), jobs=["nightly-backup-before-upgrade"]).failed()
    awx_manage.call = whole

    upgrade(cluster, awx()).succeeded()

    assert [json.loads(cluster.state()["way_back"])["folder"]] == cluster.backups()


def test_a_first_install_needs_none(cluster, db):
    db.sql("DELETE FROM auth_user")

    upgrade(cluster, awx()).succeeded()


def test_after_a_restore_its_source_is_the_way_back_until_awx_has_run(cluster, db):
    back_up(cluster)
    restore(cluster, force_drop_db=True).succeeded()
    cluster.api.delete("configmaps", "demo-state")
    beat = "INSERT INTO main_instance (hostname, uuid, node_type, node_state, enabled, managed, last_seen)"
    db.sql(beat + " VALUES ('task', 'x', 'control', 'ready', true, true, now())")
    upgrade(cluster, awx()).refused()

    db.sql("DELETE FROM main_instance")
    upgrade(cluster, awx()).succeeded()


def test_a_migration_does_not_start_under_a_dump(cluster, db):
    with db.connect(application_name="awx-krm-backup"):
        assert "a backup to finish" in upgrade(cluster, awx(skip_checks=["backup_before_upgrade"])).waits()


@pytest.mark.parametrize("s3_only", [False, True])
def test_after_a_revert_the_refusal_names_the_restore_that_leads_back(cluster, db, tmp_path, s3, s3_only):
    place = {"s3": s3.spec} if s3_only else {}
    schedule = nightly(**place, s3_only=s3_only, keep=1)
    upgrade(cluster, awx(), schedule, jobs=["nightly-backup-before-upgrade"]).succeeded()
    db.write("in the new version")
    newer = folder_in(cluster.run("nightly-backup").succeeded())
    for migration in tmp_path.glob("main/migrations/000[34]_*next.py"):
        migration.unlink()

    refusal = cluster.apply(awx()).run("demo-web", "init-database").refused()
    assert "of a newer AWX" in restore(cluster, force_drop_db=True, backup_dir=newer, **place).refused()

    cluster.apply(awx(), resource_in(refusal)).run("back-to-").succeeded()
    assert db.written() == ["first"]
    cluster.run("demo-web", "init-database").succeeded()
