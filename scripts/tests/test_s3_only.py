"""Backups with no claim. test_way_back.py has the one before an upgrade."""

import json

import pytest
from awx_krm import store
from boto3.s3.transfer import S3Transfer
from cluster import awx, resource
from helpers import back_up, lose_everything, restore, try_backup


def test_they_are_verified_kept_and_restored_in_the_bucket_alone(cluster, db, s3):
    names = [back_up(cluster, s3=s3.spec, s3_only=True, keep=2, verify=verify) for verify in (False, False, True)]
    assert s3.manifest(names[2])["verified"]
    names.append(back_up(cluster, s3=s3.spec, s3_only=True, keep=2))

    assert (s3.backups(), cluster.backups()) == (names[2:], [])
    assert json.loads(cluster.state()["last_backup"])["s3"].items() >= s3.spec.items()
    lose_everything(cluster, db)
    s3.log_in()
    restore(cluster, s3=s3.spec).succeeded()
    assert db.written() == ["first"]


def test_a_single_one_is_made_once(cluster, s3):
    cluster.apply(awx(), resource("AWXBackup", "once", s3=s3.spec, s3_only=True)).run("once-backup").succeeded()

    assert "was made before" in cluster.run("once-backup").succeeded()
    assert len(s3.backups()) == 1


def test_one_that_is_stopped_during_its_upload_counts_for_nothing(cluster, s3, monkeypatch):
    good = back_up(cluster, s3=s3.spec, s3_only=True, keep=1)
    upload = S3Transfer.upload_file

    def until_the_manifest(self, filename, **options):
        if filename.endswith(store.MANIFEST):
            raise SystemExit(143)
        upload(self, filename, **options)

    monkeypatch.setattr(S3Transfer, "upload_file", until_the_manifest)

    assert try_backup(cluster, s3=s3.spec, s3_only=True, keep=1).status == 143
    assert s3.backups() == [good] == [json.loads(cluster.state()["last_backup"])["folder"]]


def test_a_bucket_that_is_missing_shows_before_the_dump(cluster, s3, capfd):
    with pytest.raises(Exception, match="NoSuchBucket"):
        try_backup(cluster, s3=s3.spec | {"bucket": "missing"}, s3_only=True)

    assert "Dumping" not in capfd.readouterr().out
