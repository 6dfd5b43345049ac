"""What a restore does to the Secrets."""

import shutil
import socket

import psycopg
import pytest
from cluster import awx, resource, secret
from helpers import (
    EXTERNAL,
    back_up,
    back_up_a_wrong_key,
    edit_manifest,
    lose_everything,
    recovery,
    restore,
    store_credential,
)

EVERY_FIELD = {
    **{
        field: field.replace("_", "-")
        for field in ("bundle_cacert_secret", "ldap_cacert_secret", "ldap_password_secret")
    },
    "admin_password_secret": "admin",
    "secret_key_secret": "key",
    "broadcast_websocket_secret": "websocket",
    "ee_pull_credentials_secret": "registry",
    "route_tls_secret": "route",
    "metrics_utility_secret": "metrics",
}
EVERY_SECRET = awx(
    **EVERY_FIELD,
    image_pull_secrets=["pull"],
    ingress_type="ingress",
    ingress_hosts=[{"hostname": "awx.example.com", "tls_secret": "tls"}],
    extra_settings_files={"secrets": [{"name": "settings", "key": "more.py"}]},
)
NAMES = [*EVERY_FIELD.values(), "pull", "tls", "settings"]


def key(cluster, name="demo-secret-key"):
    return (cluster.secret(name) or {}).get("secret_key")


@pytest.fixture
def every_secret_backed_up(cluster):
    for name in NAMES:
        cluster.set_secret(name, secret_key="the-key", name_was=name)
    back_up(cluster, EVERY_SECRET)


def test_an_empty_namespace_gets_every_secret_with_nothing_made_by_hand(cluster, db, every_secret_backed_up):
    cluster.start_anew()
    cluster.apply(EVERY_SECRET, recovery()).run("demo-secrets").succeeded()
    db.server.create()

    cluster.run("recover-restore").succeeded()

    assert [cluster.secret(name)["name_was"] for name in NAMES] == NAMES
    assert cluster.secret("demo-receptor-ca") == {"tls.crt": "the-authority"}


def test_those_that_the_database_may_need_do_not_wait_for_it(cluster, db, every_secret_backed_up):
    lose_everything(cluster, db)
    db.server.admin("DROP DATABASE awx")

    assert "the database" in restore(cluster, EVERY_SECRET).waits()

    assert cluster.secret("pull") and cluster.secret("bundle-cacert-secret")
    assert not cluster.secret("key") and not cluster.secret("admin")


def test_nor_do_they_come_from_a_backup_that_may_be_the_wrong_one(cluster, db, every_secret_backed_up):
    edit_manifest(cluster, back_up(cluster, EVERY_SECRET), namespace="staging")
    lose_everything(cluster, db)

    restore(cluster, EVERY_SECRET).refused()

    assert not any(map(cluster.secret, NAMES))


def test_the_databases_own_are_never_restored_and_the_log_asks_for_them(cluster, db):
    cluster.set_secret("db", **db.secret())
    back_up(cluster, awx(**EXTERNAL))
    cluster.start_anew()
    instance = awx(**EXTERNAL, postgres_client_cert_secret="client")

    assert "Secret db, which no backup brings back" in restore(cluster, instance).waits()
    cluster.set_secret("db", **db.secret())
    assert "Secret client, which no backup brings back" in restore(cluster, instance).waits()


def test_they_take_the_names_of_another_instance_and_gaps_are_filled(cluster, db):
    cluster.api.delete("secrets", "demo-admin-password")
    back_up(cluster)
    lose_everything(cluster, db)
    cluster.set_secret("db", **db.secret())
    copy = resource("AWX", "copy", **EXTERNAL, ldap_password_secret="ldap")

    log = restore(cluster, copy, deployment_name="copy").succeeded()

    assert (key(cluster, "copy-secret-key"), cluster.secret("copy-receptor-ca")) == (
        "the-key",
        {"tls.crt": "the-authority"},
    )
    assert len(cluster.secret("copy-admin-password")["password"]) == 32
    assert "Secret ldap: not in the backup; create it" in log


def test_a_users_own_key_is_never_replaced(cluster):
    back_up(cluster)
    cluster.set_secret("demo-secret-key", secret_key="mine")

    assert "encrypted anew" in restore(cluster, force_drop_db=True).succeeded()
    assert key(cluster) == "mine"

    cluster.set_secret("demo-secret-key", secret_key=" the-key\n")
    assert "encrypted anew" not in restore(cluster, name="again", force_drop_db=True).succeeded()


def test_without_the_data_it_must_be_the_backups_or_open_the_database(cluster, db):
    cluster.set_secret("db", **db.secret())
    back_up(cluster, awx(**EXTERNAL), postgres_skip_data=True)
    cluster.set_secret("demo-secret-key", secret_key="mine")
    refusal = restore(cluster, awx(**EXTERNAL), postgres_skip_data=True).refused()
    assert "in your Secret demo-secret-key is not the backup's" in refusal

    store_credential(db, "mine")
    restore(cluster, awx(**EXTERNAL), postgres_skip_data=True).succeeded()


def test_a_key_that_the_input_holds_is_waited_for_under_its_hashed_name(cluster):
    back_up(cluster)
    cluster.apply(awx(secret_key_secret="key"), secret("key", secret_key="x"), recovery(force_drop_db=True))
    cluster.api.delete("secrets", "key")
    assert "Secret key" in cluster.run("recover-restore").waits()

    cluster.set_secret("key-7h2k4m9fgt", secret_key="the-key")
    cluster.add_pod(socket.gethostname(), {}, volumes=[{"secret": {"secretName": "key-7h2k4m9fgt"}}])
    cluster.run("recover-restore").succeeded()


def test_a_generated_key_is_replaced_only_by_force_and_is_kept(cluster, db):
    back_up(cluster)
    lose_everything(cluster, db)
    cluster.set_secret("demo-secret-key", True, secret_key="generated")
    assert "Set force_drop_db: true to replace it" in restore(cluster).refused()
    cluster.set_secret("demo-secret-key-before-recover", secret_key="from-an-earlier-restore")
    cluster.add_pod("has-the-old-key", {}, volumes=[{"secret": {"secretName": "demo-secret-key"}}])

    restore(cluster, force_drop_db=True).succeeded()

    kept = [key(cluster, "demo-secret-key" + suffix) for suffix in ("", "-before-recover", "-before-recover-7")]
    assert kept == ["the-key", "from-an-earlier-restore", "generated"]
    assert cluster.api.list("pods") == []


def test_a_commit_that_fails_puts_the_key_back(cluster, db):
    back_up(cluster)
    cluster.set_secret("demo-secret-key", True, secret_key="generated")
    pod = cluster.apply(awx(), recovery(force_drop_db=True)).pod("recover-restore")
    pod.run("prepare", "load").succeeded()
    db.sql("ALTER TABLE awx_krm.completed_steps ADD CHECK (false)")

    with pytest.raises(psycopg.errors.CheckViolation):
        pod.run("finish")

    assert key(cluster) == "generated"


def test_a_backup_with_a_wrong_key_gives_its_data_and_not_that_key(cluster, db):
    cluster.set_secret("demo-secret-key", True, secret_key="wrong")
    name = back_up_a_wrong_key(cluster)
    assert "Put the original key in" in restore(cluster, backup_dir=name, force_drop_db=True).refused()
    lose_everything(cluster, db)
    assert "Put the original key in" in restore(cluster, backup_dir=name).refused()

    cluster.set_secret("demo-secret-key", True, secret_key="the-key")
    restore(cluster, backup_dir=name, force_drop_db=True).succeeded()

    assert (key(cluster), db.written()) == ("the-key", ["first"])


class TestADatabaseThatOutlivesItsNamespace:
    @pytest.fixture(autouse=True)
    def restored(self, cluster, db):
        back_up(cluster)
        restore(cluster, force_drop_db=True).succeeded()
        db.write("since")

    def lose_secrets(self, cluster):
        for name in ("demo-secret-key", "demo-admin-password"):
            cluster.api.delete("secrets", name)

    def test_gets_the_secrets_of_its_own_backups_and_a_key_that_opens_it(self, cluster, db):
        cluster.set_secret("demo-admin-password", password="not-ours")
        edit_manifest(cluster, back_up(cluster), database_id="another")
        edit_manifest(cluster, back_up(cluster), namespace="staging")
        cluster.set_secret("demo-secret-key", secret_key="wrong")
        back_up_a_wrong_key(cluster)
        self.lose_secrets(cluster)

        restore(cluster).succeeded()

        assert (key(cluster), cluster.secret("demo-admin-password")) == ("the-key", {"password": "the-password"})
        assert db.written() == ["first", "since"]

    def test_never_gets_a_new_key(self, cluster):
        shutil.rmtree(cluster.claim / cluster.backups()[0])
        self.lose_secrets(cluster)

        assert "Secret demo-secret-key is gone" in restore(cluster).refused()
        assert not key(cluster)

    def test_nor_the_key_of_a_backup_dir_that_does_not_open_it(self, cluster):
        cluster.set_secret("demo-secret-key", secret_key="wrong")
        name = back_up_a_wrong_key(cluster)
        self.lose_secrets(cluster)
        assert "does not open this database" in restore(cluster, backup_dir=name).log
        assert not key(cluster)

        cluster.set_secret("demo-secret-key", secret_key="the-key")
        restore(cluster, backup_dir=name).succeeded()
        assert cluster.secret("demo-admin-password") == {"password": "the-password"}


def test_mesh_keys_come_back_only_to_their_own_generation(cluster, db):
    second = awx(mesh_keys_generation=2)
    back_up(cluster)
    lose_everything(cluster, db)
    restore(cluster, second).succeeded()
    made = cluster.secret("demo-receptor-ca-2")
    assert made["tls.crt"].startswith("-----BEGIN")

    back_up(cluster, second)
    lose_everything(cluster, db)
    restore(cluster, second, name="again").succeeded()
    assert cluster.secret("demo-receptor-ca-2") == made

    restore(cluster, awx(mesh_keys_generation=3), name="again").succeeded()  # done, and still in the input
    assert cluster.secret("demo-receptor-ca-3") not in (None, made)
