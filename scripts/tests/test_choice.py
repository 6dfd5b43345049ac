"""Which backup a restore takes."""

import os
import re
import shutil

import pytest
from awx_krm import store
from helpers import back_up, edit_manifest, lose_everything, restore, try_backup


@pytest.fixture
def older(cluster, db):
    name = back_up(cluster)
    db.write("later")
    return name


def test_the_newest_of_that_name(cluster, db, older):
    newer = back_up(cluster)
    edit_manifest(cluster, back_up(cluster), backup="weekly", namespace="staging")

    assert f"Restoring {newer}" in restore(cluster, force_drop_db=True).succeeded()
    assert db.written() == ["first", "later"]


def test_the_one_in_backup_dir(cluster, db, older):
    back_up(cluster)

    restore(cluster, force_drop_db=True, backup_dir="/backups/" + older).succeeded()

    assert db.written() == ["first"]


@pytest.mark.parametrize("field", ["database_id", "namespace", "deployment"])
def test_backups_of_several_origins_are_refused_and_listed(cluster, db, older, field):
    stranger = back_up(cluster)
    edit_manifest(cluster, stranger, **{field: "another"})
    lose_everything(cluster, db)

    refusal = restore(cluster).refused()

    assert f"{older} (AWX demo in namespace prod" in refusal
    assert stranger in refusal and "another" in refusal and "backup_dir" in refusal
    assert db.is_empty() and not cluster.secret("demo-secret-key")
    restore(cluster, backup_dir=older).succeeded()


def test_so_they_are_in_s3_with_no_name_given(cluster, db, s3):
    production = back_up(cluster, s3=s3.spec)
    cluster.namespace = "staging"
    staging = back_up(cluster, s3=s3.spec)

    refusal = restore(cluster, backup_name=None, s3=s3.spec, force_drop_db=True).refused()

    assert production in refusal and staging in refusal


def test_the_only_origin_may_be_another_namespace(cluster, db, s3):
    back_up(cluster, s3=s3.spec)
    lose_everything(cluster, db, namespace="rebuilt")
    s3.log_in()

    assert "(AWX demo in namespace prod" in restore(cluster, s3=s3.spec).succeeded()
    assert db.written() == ["first"]


@pytest.mark.parametrize(
    ("file", "content", "reason"),
    [
        (store.DUMP, "changed", "its checksum is wrong"),
        (store.DUMP, None, "has no tower.db"),
        (store.MANIFEST, "{", "awx-krm.json is damaged"),
    ],
)
def test_a_damaged_one_is_passed_over(cluster, db, older, file, content, reason):
    damaged = cluster.claim / back_up(cluster) / file
    damaged.write_text(content) if content else damaged.unlink()

    assert reason in restore(cluster, force_drop_db=True).succeeded()
    assert db.written() == ["first"]


@pytest.mark.parametrize(
    ("secrets", "reason"),
    [("secrets: {}", "has no secret key"), ("secrets: [hunter2", "are damaged (ParserError)")],
)
def test_unusable_secrets_are_refused_and_never_quoted(cluster, older, secrets, reason):
    (cluster.claim / older / store.MANIFEST).unlink()
    (cluster.claim / older / store.SECRETS).write_text(secrets)

    ending = restore(cluster, force_drop_db=True, backup_dir=older)

    assert reason in ending.refused()
    assert "hunter2" not in ending.log


def test_with_no_such_backup_the_newest_folders_are_listed(cluster, older):
    assert "no backup made by other" in restore(cluster, force_drop_db=True, backup_name="other").refused()
    assert older in restore(cluster, force_drop_db=True, backup_dir="list").refused()


def test_a_newer_format_is_refused(cluster, older):
    edit_manifest(cluster, back_up(cluster), format=2)

    assert "written by a newer awx-krm" in restore(cluster, force_drop_db=True).refused()


@pytest.mark.parametrize("verify", [False, True])
def test_a_newest_with_a_known_fault_leaves_the_choice_to_the_user(cluster, db, older, verify):
    cluster.set_secret("demo-secret-key", secret_key="the-key" if verify else "wrong")
    try_backup(cluster, verify=verify, pg_dump_suffix="--exclude-table-data=main_credential" if verify else "")
    lose_everything(cluster, db)

    refusal = restore(cluster).refused()

    assert ("has not passed" if verify else "does not open its data") in refusal
    assert f"The newest without a known fault is {older}" in refusal


def test_the_operators_backup_has_no_manifest(cluster, db, older):
    shutil.move(cluster.claim / older, cluster.claim / "operators")
    (cluster.claim / "operators" / store.MANIFEST).unlink()

    restore(cluster, force_drop_db=True, backup_dir="operators").succeeded()

    assert db.written() == ["first"]


def test_in_s3_too_one_without_its_files_is_passed_over(cluster, db, s3):
    good = back_up(cluster, s3=s3.spec)
    s3.delete(back_up(cluster, s3=s3.spec), store.DUMP)
    s3.delete(back_up(cluster, s3=s3.spec), store.MANIFEST)

    assert f"Restoring {good}" in restore(cluster, s3=s3.spec, force_drop_db=True).succeeded()


def test_files_that_the_pods_user_may_not_read_are_named(cluster, older, monkeypatch):
    def forbidden(file):
        raise PermissionError(13, "Permission denied", file.name)

    monkeypatch.setattr(store, "checksum", forbidden)  # root would read them whatever their mode

    refusal = restore(cluster, force_drop_db=True).refused()

    assert "this pod's user may not read secrets.yml" in refusal
    assert f"chown -R {os.getuid()}" in refusal


@pytest.mark.parametrize("part", ["claim", "folder", "manifest"])
def test_a_backup_that_is_hidden_from_the_pods_user_is_not_called_missing(cluster, older, monkeypatch, part):
    hidden = {"claim": "/backups", "folder": f"/backups/{older}", "manifest": f"/backups/{older}/{store.MANIFEST}"}[
        part
    ]
    monkeypatch.setattr(store.Volume, "read", lambda *_: None)
    monkeypatch.setattr(os, "access", lambda path, _: not str(path).endswith(hidden))  # root may read everything

    refusal = restore(cluster, force_drop_db=True).refused()

    assert re.search(rf"may not read \S*{hidden}\. ", refusal)
    assert "chown -R" in refusal
