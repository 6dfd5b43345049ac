"""Ascender on AWX's database, and the reverse."""

import pytest
from cluster import awx
from helpers import back_up, lose_everything, mark_applied, recovery, restore

# Each has the names that matter, from where the histories part.
AWX_22_2 = ["0182_constructed_inventory"]
AWX_24_1 = [*AWX_22_2, "0183_pre_django_upgrade", "0184_django_indexes", "0190_alter_inventorysource_source_and_more"]
AWX_24_6 = [*AWX_24_1, "0191_add_django_permissions", "0195_EE_permissions"]
ASCENDER_24 = [*AWX_24_1[:2], "0183_auto_20230522_2151", *AWX_24_1[2:]]
ASCENDER_25 = [*ASCENDER_24, "0191_alter_inventorysource_source_and_more", "0207_approval_quorum_votes"]

pytestmark = pytest.mark.usefixtures("awx_manage")


@pytest.fixture
def image(add_to_image):
    return lambda names: [add_to_image("main", name) for name in names]


@pytest.mark.parametrize("pod", [["demo-migration"], ["demo-task", "init-database"]])
@pytest.mark.parametrize(
    ("on_disk", "applied", "remedy"),
    [
        (ASCENDER_25, AWX_24_6, "awx_migrate_ascender"),
        (ASCENDER_24, AWX_24_6, "awx_migrate_ascender"),
        (ASCENDER_25, AWX_24_1, "awx_migrate_ascender"),
        (AWX_24_6, ASCENDER_25, "Go back to Ascender's image"),
        (AWX_24_6, ASCENDER_24, "Go back to Ascender's image"),
    ],
)
def test_the_other_fork_is_refused(cluster, db, image, pod, on_disk, applied, remedy):
    image(on_disk)
    mark_applied(db, *applied)

    refusal = cluster.apply(awx()).run(*pod).refused()

    assert remedy in refusal
    assert "add awx_fork to skip_checks" in refusal
    assert len(refusal) <= 1000, "awx-krm status would cut it short"
    assert not cluster.api.get("configmaps", "demo-state")


@pytest.mark.parametrize(
    ("on_disk", "applied"),
    [
        pytest.param(ASCENDER_25, [], id="a new Ascender"),
        pytest.param(ASCENDER_25, AWX_22_2, id="from before they parted"),
        pytest.param(ASCENDER_25, ASCENDER_24, id="an older Ascender, or a converted AWX"),
        pytest.param(AWX_24_6, [*AWX_24_1, "0005a_squashed_v310_v313_updates"], id="an older AWX"),
        pytest.param(AWX_24_6, ASCENDER_24 + AWX_24_6[-2:], id="an early Ascender that AWX has migrated since"),
        pytest.param(["0207_approval_quorum_votes"], ASCENDER_25, id="an image whose history is squashed"),
    ],
)
def test_a_history_that_fits_is_migrated(cluster, db, image, on_disk, applied):
    image(on_disk)
    mark_applied(db, *applied)

    cluster.apply(awx()).run("demo-migration").succeeded()


def test_a_history_that_django_rejects_is_refused_before_jobs_are_drained(cluster, db, image):
    image(ASCENDER_25)
    mark_applied(db, *AWX_24_6)
    db.sql("""
        INSERT INTO main_instance (hostname, uuid, node_type, node_state, enabled, managed, version, last_seen)
        VALUES ('old', 'x', 'control', 'ready', true, true, '24.5.0', now())
    """)

    ending = cluster.apply(awx(skip_checks=["awx_fork"])).run("demo-migration")

    assert "main.0184_django_indexes is applied before its dependency" in ending.refused()
    assert "version is changing" not in ending.log


class TestRestore:
    @pytest.fixture(autouse=True)
    def backup_of_awx(self, cluster, db):
        mark_applied(db, *AWX_24_6)
        back_up(cluster)
        db.sql("DELETE FROM django_migrations WHERE name >= '0182'")
        mark_applied(db, *ASCENDER_25)
        db.write("in Ascender")

    @pytest.mark.parametrize("owns_public", [True, False])
    def test_it_does_not_replace_data_by_some_that_cannot_run(self, cluster, db, image, owns_public):
        image(ASCENDER_25)
        if not owns_public:
            db.sql("ALTER SCHEMA public OWNER TO postgres; GRANT ALL ON SCHEMA public TO awx", user="postgres")

        assert "the backup is AWX's, but this image is Ascender" in restore(cluster, force_drop_db=True).refused()
        assert (db.written(), db.steps()) == (["first", "in Ascender"], [])
        cluster.apply(awx()).run("demo-web", "init-database").succeeded()

    def test_it_is_the_way_back_to_awx(self, cluster, db, image):
        image(AWX_24_6)
        cluster.apply(awx(), recovery(force_drop_db=True))
        assert "restore/recover to finish" in cluster.run("demo-migration").waits()

        cluster.run("recover-restore").succeeded()

        cluster.run("demo-migration").succeeded()
        assert "in Ascender" not in db.written()

    def test_it_fills_an_empty_database_which_can_then_be_converted(self, cluster, db, image):
        image(ASCENDER_25)
        lose_everything(cluster, db)

        restore(cluster).succeeded()

        assert "awx_migrate_ascender" in cluster.run("demo-migration").refused()
