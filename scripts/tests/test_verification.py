import pytest
from awx_krm import store
from cluster import awx, resource
from helpers import back_up, try_backup


def test_a_good_backup_is_marked_on_the_claim_and_in_s3(cluster, s3):
    log = try_backup(cluster, verify=True, s3=s3.spec).succeeded()

    (name,) = cluster.backups()
    assert "the key opens a stored secret" in log
    assert cluster.manifest(name)["verified"] is True
    assert s3.manifest(name) == cluster.manifest(name)


def test_a_database_with_no_stored_secret_passes_and_says_so(cluster, db):
    db.sql("DELETE FROM main_credential")

    assert "has no secret to open" in try_backup(cluster, verify=True).succeeded()


def test_other_owners_schemas_and_extensions_are_no_fault(cluster, db):
    db.sql(
        """
        CREATE EXTENSION pg_trgm; CREATE INDEX ON main_organization USING gin (name gin_trgm_ops);
        CREATE SCHEMA vendor; GRANT USAGE ON SCHEMA vendor TO awx; GRANT SELECT ON main_organization TO pg_monitor
        """,
        user="postgres",
    )

    assert cluster.manifest(back_up(cluster, verify=True))["verified"] is True


@pytest.mark.parametrize(
    ("key", "suffix", "reason"),
    [
        ("wrong", "", "its secret key opens none of its stored secrets"),
        ("the-key", "--exclude-table-data=main_credential", "lacks the stored secrets"),
        ("the-key", "--exclude-table-data=main_credentialtype", "could not be restored: pg_restore: error"),
    ],
)
def test_a_failure_fails_the_job_and_keeps_the_files(cluster, s3, key, suffix, reason):
    cluster.set_secret("demo-secret-key", secret_key=key)

    assert reason in try_backup(cluster, verify=True, pg_dump_suffix=suffix, s3=s3.spec).failed()

    (name,) = cluster.backups()
    assert (cluster.claim / name / store.DUMP).exists()
    assert cluster.manifest(name)["verified"] is s3.manifest(name)["verified"] is False


def test_a_pod_that_dies_while_it_verifies_leaves_the_backup_unverified(cluster):
    back_up(cluster, verify=True)

    cluster.run("nightly-backup", "prepare", "dump", "publish").succeeded()

    assert [cluster.manifest(name)["verified"] for name in cluster.backups()] == [True, False]


def test_a_backup_without_a_schedule_is_made_again_until_it_passes(cluster):
    cluster.apply(awx(), resource("AWXBackup", "once", verify=True))
    cluster.set_secret("demo-secret-key", secret_key="wrong")
    cluster.run("once-backup").failed()
    cluster.set_secret("demo-secret-key", secret_key="the-key\n")

    assert "Verified" in cluster.run("once-backup").succeeded()
    assert "was made before" in cluster.run("once-backup").succeeded()
