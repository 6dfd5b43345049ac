"""A restore into another namespace, which has a secret key of its own."""

import base64

import pytest
from awx_krm import evidence, secret_key, store
from cluster import awx
from django.contrib.auth.hashers import check_password, make_password
from django.test import override_settings
from helpers import back_up, lose_everything, restore

OWN = {"secret_key_secret": "key", "admin_password_secret": "admin"}
ADD_ADMIN = """
    INSERT INTO auth_user
        (username, password, is_superuser, is_staff, is_active, first_name, last_name, email, date_joined)
    VALUES ('admin', %s, true, true, true, '', '', '', now())
"""


@pytest.fixture(autouse=True)
def staging(cluster, db, awx_manage):
    db.sql(ADD_ADMIN, make_password("the-password"))
    back_up(cluster)
    lose_everything(cluster, db, "staging")
    cluster.set_secret("key", secret_key="staging-key")
    cluster.set_secret("admin", password="staging-password\n")


@override_settings(SECRET_KEY="staging-key")
def migrate(cluster):
    cluster.run("demo-migration").succeeded()


def keys_of(db):
    with db.connect() as connection:
        stored = evidence.Database(connection).stored_secrets()
    return [key for key in ("the-key", "staging-key") if secret_key.opens(key.encode(), stored)]


def logs_in(db, password):
    return check_password(password, *db.sql("SELECT password FROM auth_user WHERE username = 'admin'"))


def values_of_production(cluster):
    values = [base64.b64decode(value) for item in cluster.api.list("secrets") for value in item["data"].values()]
    return sorted(value.decode() for value in values if value.startswith(b"the-"))


def test_it_keeps_its_key_and_its_password_at_each_refresh(cluster, db):
    for name in ("monday", "tuesday"):
        restore(cluster, awx(**OWN), name, force_drop_db=True).succeeded()
        assert not logs_in(db, "the-password")
        migrate(cluster)

        assert (db.written(), keys_of(db), values_of_production(cluster)) == (["first"], ["staging-key"], [])
        assert (logs_in(db, "staging-password"), logs_in(db, "the-password")) == (True, False)
        db.write("in staging")


def test_with_only_a_key_it_gets_a_password_of_its_own_and_again_if_that_is_lost(cluster, db):
    restore(cluster, awx(secret_key_secret="key")).succeeded()
    migrate(cluster)
    assert logs_in(db, cluster.secret("demo-admin-password")["password"])

    cluster.api.delete("secrets", "demo-admin-password")
    restore(cluster, awx(secret_key_secret="key")).succeeded()

    assert values_of_production(cluster) == []


def test_the_originals_admin_is_shut_out_under_any_name(cluster, db):
    restore(cluster, awx(**OWN, admin_user="tester")).succeeded()

    assert not logs_in(db, "the-password")


def test_one_that_takes_the_originals_place_gets_the_keys_of_its_mesh(cluster, db):
    restore(cluster, awx(**OWN), hold_automation=False).succeeded()

    assert (keys_of(db), values_of_production(cluster)) == (
        ["staging-key"],
        ["the-authority", "the-secret", "the-signer"],
    )


def test_a_refresh_after_the_hold_was_lifted_does_not(cluster):
    restore(cluster, awx(**OWN), "monday").succeeded()
    migrate(cluster)

    restore(cluster, awx(**OWN), "tuesday", force_drop_db=True, hold_automation=False).succeeded()

    assert values_of_production(cluster) == []


def test_in_another_cluster_it_may_have_productions_name_and_namespace(cluster, db):
    cluster.namespace = "prod"

    restore(cluster, awx(**OWN)).succeeded()
    migrate(cluster)

    assert (cluster.state()["automation_held"], values_of_production(cluster)) == ("true", [])


def test_data_that_neither_key_opens_is_refused(cluster, db):
    (name,) = cluster.backups()
    (cluster.claim / name / store.MANIFEST).unlink()  # as in the operator's, which do not say whether their key fits
    saved = cluster.claim / name / store.SECRETS
    saved.write_bytes(saved.read_bytes().replace(base64.b64encode(b"the-key"), base64.b64encode(b"wrong")))

    assert "neither the backup's secret key nor" in restore(cluster, awx(**OWN), backup_dir=name).refused()

    assert db.is_empty()
