import pytest
from cluster import awx
from helpers import back_up, restore

CIPHERTEXT = "ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]"

pytestmark = pytest.mark.usefixtures("awx_manage")
each_secret = pytest.mark.parametrize(
    ("name", "key"), [("demo-secret-key", "secret_key"), ("demo-admin-password", "password")]
)


@each_secret
def test_a_first_install_refuses_it(cluster, db, name, key):
    db.server.create()
    cluster.set_secret(name, **{key: CIPHERTEXT})

    log = cluster.apply(awx()).run("demo-migration").refused()

    assert "is SOPS ciphertext" in log
    assert CIPHERTEXT not in log
    assert db.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'") == [0]


@each_secret
def test_an_instance_that_runs_on_it_goes_on(cluster, name, key):
    cluster.set_secret(name, **{key: CIPHERTEXT})

    cluster.apply(awx()).run("demo-migration").succeeded()


def test_it_does_not_replace_the_admins_password(cluster):
    cluster.apply(awx()).run("demo-migration").succeeded()
    cluster.set_secret("demo-admin-password", password=CIPHERTEXT)

    assert "is SOPS ciphertext" in cluster.run("demo-migration").refused()


def test_nor_the_secret_key_by_a_rotation_or_a_restore(cluster):
    back_up(cluster)
    cluster.set_secret("new", secret_key=CIPHERTEXT)

    cluster.apply(awx(secret_key_secret="new", previous_secret_key_secret="demo-secret-key"))
    assert "is SOPS ciphertext" in cluster.run("demo-migration").refused()
    assert "is SOPS ciphertext" in restore(cluster, awx(secret_key_secret="new"), force_drop_db=True).refused()
