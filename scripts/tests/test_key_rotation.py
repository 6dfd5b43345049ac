"""previous_secret_key_secret, from the key the-key to new-key."""

import sys

import pytest
import yaml
from awx_krm import evidence, key_rotation, rekey, running_jobs, secret_key, state
from cluster import awx, secret
from django.test import override_settings
from helpers import add_job, add_node, back_up, encrypted, restore, store_credential

NEW = {"secret_key_secret": "new"}
ROTATED = awx(**NEW, previous_secret_key_secret="demo-secret-key")


@pytest.fixture(autouse=True)
def running_awx(cluster, db, awx_manage):
    cluster.apply(awx()).run("demo-migration").succeeded()
    cluster.set_secret("new", secret_key="new-key\n")
    add_node(db, "task")
    start_pods(cluster)


def start_pods(cluster):
    for component in ("web", "task"):
        cluster.add_pod(component, {"app.kubernetes.io/name": "demo-" + component}, {"phase": "Running"})


def is_running(cluster):
    return bool(cluster.api.get("pods", "web") and cluster.api.get("pods", "task"))


def keys_of(db):
    with db.connect() as connection:
        stored = evidence.Database(connection).stored_secrets()
    return [key for key in ("the-key", "new-key") if secret_key.opens(key.encode(), stored)]


def run(cluster, workload, *containers, key="new-key"):
    with override_settings(SECRET_KEY=key):
        return cluster.run(workload, *containers)


def rotate(cluster, *resources, key="new-key"):
    return run(cluster.apply(*resources or [ROTATED]), "demo-migration", key=key)


def new_pod(cluster, key="new-key"):
    return run(cluster, "demo-web", "init-database", key=key)


def test_new_pods_wait_and_old_ones_may_start_until_it_is_done(cluster, db):
    cluster.apply(ROTATED)
    assert "to encrypt the stored secrets with this pod's key" in new_pod(cluster).waits()
    new_pod(cluster, "the-key").succeeded()

    assert "1 stored secrets are under the new one" in rotate(cluster).succeeded()

    assert (keys_of(db), is_running(cluster)) == (["new-key"], False)
    assert cluster.secret(cluster.state()["secret_key_copy"]) == {"secret_key": "new-key"}
    new_pod(cluster).succeeded()


def test_new_pods_wait_also_if_the_check_of_the_key_is_skipped(cluster):
    cluster.apply(awx(**NEW, previous_secret_key_secret="demo-secret-key", skip_checks=["secret_key"]))

    assert cluster.state()["secret_key_copy"] in new_pod(cluster).waits()


def test_afterwards_it_searches_nothing_and_stops_nothing(cluster, monkeypatch):
    rotate(cluster).succeeded()
    start_pods(cluster)
    monkeypatch.delattr(rekey.Rekey, "census")

    rotate(cluster).succeeded()

    assert is_running(cluster)


def test_nor_does_it_need_the_previous_secret_then(cluster):
    rotate(cluster).succeeded()
    start_pods(cluster)
    cluster.api.delete("secrets", "demo-secret-key")

    rotate(cluster).succeeded()

    assert is_running(cluster)


def test_before_that_it_waits_for_the_secret(cluster, db):
    late = awx(**NEW, previous_secret_key_secret="late")
    assert "Secret late" in rotate(cluster, late).waits()

    cluster.meanwhile = [lambda: cluster.set_secret("late", secret_key="the-key")]
    rotate(cluster, late).succeeded()

    assert keys_of(db) == ["new-key"]


def test_a_wrong_previous_key_refuses_before_awx_stops(cluster, db):
    store_credential(db, "the-key")
    store_credential(db, "wrong")
    wrong = [awx(**NEW, previous_secret_key_secret="old"), secret("old", secret_key="wrong")]

    assert cluster.state()["secret_key_copy"] in rotate(cluster, *wrong).refused()

    assert (keys_of(db), is_running(cluster)) == (["the-key"], True)


def test_a_new_key_that_has_not_arrived_is_not_taken_for_a_rotation_that_is_done(cluster):
    cluster.set_secret("new", secret_key="the-key")

    assert "is the same as the new one" in rotate(cluster, key="the-key").failed()


def test_an_upgrade_in_the_same_commit_is_refused_too(cluster, db, add_to_image):
    add_to_image("main", "0003_next")

    assert "Make a commit of each" in rotate(cluster).refused()

    assert (keys_of(db), is_running(cluster)) == (["the-key"], True)


def test_an_overwritten_key_is_mended_with_the_copy_that_the_gate_names(cluster, db):
    copy = cluster.state()["secret_key_copy"]
    cluster.set_secret("demo-secret-key", secret_key="new-key")
    assert f"previous_secret_key_secret: {copy}." in new_pod(cluster).refused()
    store_credential(db, "new-key")  # by a container that has restarted meanwhile

    rotate(cluster, awx(previous_secret_key_secret=copy)).succeeded()

    assert keys_of(db) == ["new-key"]


def test_a_revert_is_refused_and_the_way_back_that_it_names_works(cluster, db):
    rotate(cluster).succeeded()
    copy = cluster.state()["secret_key_copy"]
    assert f"previous_secret_key_secret: {copy}." in rotate(cluster, awx(), key="the-key").refused()

    rotate(cluster, awx(previous_secret_key_secret=copy), key="the-key").succeeded()

    assert keys_of(db) == ["the-key"]


def test_running_jobs_finish_first_and_no_other_starts(cluster, db):
    add_job(db, "running", "task")
    seen = []

    def end_job():
        may_start = db.sql("SELECT pg_try_advisory_lock(%s)", running_jobs.TASK_MANAGER_LOCK)
        seen.extend([is_running(cluster), *may_start, *keys_of(db)])
        db.sql("DELETE FROM main_unifiedjob")

    cluster.meanwhile = [end_job]
    rotate(cluster).succeeded()

    assert seen == [True, False, "the-key"]


def test_a_revert_during_that_wait_ends_it(cluster, db):
    add_job(db, "running", "task")
    cluster.meanwhile = [lambda: cluster.api.get("configmaps", "demo-scripts")["data"].update({"key-rotation": ""})]

    assert "changed or reverted" in rotate(cluster).refused()

    assert (keys_of(db), is_running(cluster)) == (["the-key"], True)


@pytest.mark.parametrize(("at", "left"), [("retire_task_pods", "the-key"), ("write", "new-key")])
def test_a_job_that_is_killed_leaves_one_key_and_the_next_goes_on(cluster, db, monkeypatch, at, left):
    with monkeypatch.context() as patch:
        patch.setattr(state if at == "write" else key_rotation.fence, at, lambda *_, **__: sys.exit(137))
        assert rotate(cluster).status == 137
    assert keys_of(db) == [left]

    rotate(cluster).succeeded()

    assert keys_of(db) == ["new-key"]


def test_survey_passwords_count_where_there_is_no_credential(cluster, db):
    db.sql("DELETE FROM main_credential")
    db.sql("INSERT INTO main_organization (name) VALUES (%s)", encrypted("the-key", "value", None))
    rotate(cluster, awx(**NEW, previous_secret_key_secret="old"), secret("old", secret_key="wrong")).refused()

    assert "1 stored secrets are under the new one" in rotate(cluster).succeeded()


def saved_keys(cluster, name):
    saved = yaml.safe_load((cluster.claim / name / "secrets.yml").read_text())["secrets"]
    return [secret_key.in_secret(entry) for entry in saved.values() if "secret_key" in entry["data"]]


def test_a_backup_has_the_key_of_its_data_and_no_other(cluster):
    before = back_up(cluster, ROTATED)
    rotate(cluster).succeeded()
    after = back_up(cluster, ROTATED)

    assert (saved_keys(cluster, before), saved_keys(cluster, after)) == ([b"the-key"], [b"new-key"])


def test_it_waits_for_a_backup_that_may_have_read_the_key(cluster, db):
    cluster.add_pod("tonight", {"app.kubernetes.io/name": "demo-backup"}, {"phase": "Pending"})
    cluster.api.get("pods", "tonight")["spec"]["nodeName"] = "node"

    assert "a backup to finish: pod tonight" in rotate(cluster).waits()

    assert (keys_of(db), is_running(cluster)) == (["the-key"], True)


@pytest.mark.parametrize("generated", [False, True])
def test_an_older_backup_restores_under_the_new_key(cluster, db, generated):
    back_up(cluster)
    cluster.set_secret("demo-secret-key", generated, secret_key="new-key")
    rotated = awx(previous_secret_key_secret=cluster.state()["secret_key_copy"])
    rotate(cluster, rotated).succeeded()
    db.write("later")

    restore(cluster, rotated, force_drop_db=True).succeeded()

    assert (db.written(), keys_of(db)) == (["first"], ["new-key"])
    assert cluster.secret("demo-secret-key") == {"secret_key": "new-key"}
