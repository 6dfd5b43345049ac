import shutil

from awx_krm import store
from helpers import back_up, back_up_a_wrong_key, edit_manifest, store_credential, try_backup


def nights(cluster, count, **spec):
    return [back_up(cluster, **spec) for _ in range(count)]


def replace_key(cluster):
    cluster.set_secret("demo-secret-key", secret_key="wrong")


def test_the_newest_are_kept_on_the_claim_and_in_s3(cluster, s3):
    names = nights(cluster, 3, keep=2, s3=s3.spec)

    assert cluster.backups() == s3.backups() == names[1:]


def test_without_keep_all_are_kept(cluster):
    assert nights(cluster, 2) == cluster.backups()


def test_only_this_schedules_backups_of_this_database_are_removed(cluster):
    first = back_up(cluster)
    others = {"backup": "weekly", "deployment": "other", "namespace": "staging", "database_id": "x", "scheduled": False}
    for field, value in others.items():
        shutil.copytree(cluster.claim / first, cluster.claim / (store.PREFIX + "2001-" + field))
        edit_manifest(cluster, store.PREFIX + "2001-" + field, **{field: value})
    for name, manifest in {"2002-operator": "", "2002-cut-off": "{", "2002-list": "[]"}.items():
        shutil.copytree(cluster.claim / first, cluster.claim / (store.PREFIX + name))
        (cluster.claim / (store.PREFIX + name) / store.MANIFEST).write_text(manifest)
    spared = cluster.backups()[:-1]

    newest = back_up(cluster, keep=1)

    assert cluster.backups() == [*spared, newest]


def test_the_new_backup_stays_even_if_the_clock_has_gone_back(cluster):
    (cluster.claim / back_up(cluster)).rename(cluster.claim / (store.PREFIX + "2999"))

    assert [back_up(cluster, keep=1)] == cluster.backups()


def test_a_wrong_key_does_not_push_out_the_last_right_one(cluster, s3):
    good = nights(cluster, 2, keep=2, s3=s3.spec)
    replace_key(cluster)
    wrong = [back_up_a_wrong_key(cluster, keep=2, s3=s3.spec) for _ in range(2)]
    assert cluster.backups() == s3.backups() == [*good, *wrong]

    cluster.set_secret("demo-secret-key", secret_key="the-key")
    assert [good[-1], *wrong, back_up(cluster, keep=2)] == cluster.backups()


def test_nor_once_awx_has_stored_new_secrets_under_the_wrong_key(cluster, db):
    good = back_up(cluster)
    replace_key(cluster)
    store_credential(db, "wrong")

    newest = nights(cluster, 2, keep=1)[-1]

    assert cluster.backups() == [good, newest]


def test_nor_if_the_data_was_encrypted_anew_and_the_secret_forgotten(cluster, db):
    good = back_up(cluster)
    db.sql("DELETE FROM main_credential")
    store_credential(db, "rotated")

    newest = back_up_a_wrong_key(cluster, keep=1)

    assert cluster.backups() == [good, newest]


def test_the_first_releases_backups_stay_while_the_key_is_wrong(cluster, db):
    untried = nights(cluster, 2)
    for name in untried:
        edit_manifest(cluster, name, without=["key_opens_data", "steps"])
    db.sql("DELETE FROM main_credential")
    store_credential(db, "rotated")
    assert [*untried, back_up_a_wrong_key(cluster, keep=1)] == cluster.backups()

    cluster.set_secret("demo-secret-key", secret_key="rotated")
    assert [back_up(cluster, keep=1)] == cluster.backups()


def test_a_damaged_backup_does_not_stand_in_for_the_one_with_the_key(cluster, db):
    good, damaged = nights(cluster, 2)
    (cluster.claim / damaged / store.SECRETS).write_text("secrets: [")
    replace_key(cluster)
    store_credential(db, "wrong")

    back_up(cluster, keep=1)

    assert good in cluster.backups()


def test_only_a_backup_that_passes_counts(cluster):
    unverified, passed = nights(cluster, 2), back_up(cluster, verify=True, keep=2)
    try_backup(cluster, verify=True, keep=2, pg_dump_suffix="--exclude-table-data=main_credential").failed()
    failed = cluster.backups()[-1]
    assert cluster.backups() == [*unverified, passed, failed]

    second = back_up(cluster, verify=True, keep=2)
    assert cluster.backups() == [passed, failed, second]

    assert [second, back_up(cluster, verify=True, keep=2)] == cluster.backups()


def test_a_failed_one_does_not_count_after_verify_is_turned_off(cluster):
    good = back_up(cluster)
    try_backup(cluster, verify=True, pg_dump_suffix="--exclude-table-data=main_credential").failed()

    back_up(cluster, keep=2)

    assert good in cluster.backups()
