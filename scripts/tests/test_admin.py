"""When the migration Job sets the admin's password."""

import pytest
from cluster import awx
from django.contrib.auth.models import User
from helpers import back_up, recovery

pytestmark = pytest.mark.usefixtures("awx_manage")


def run(cluster, *resources, **spec):
    return cluster.apply(awx(**spec), *resources).run("demo-migration")


def has_password(password, user="admin"):
    return User.objects.get(username=user).check_password(password)


def choose_in_awx(password):
    admin = User.objects.get(username="admin")
    admin.set_password(password)
    admin.save()


@pytest.fixture
def installed(cluster):
    run(cluster).succeeded()


def test_it_follows_the_secret_there_and_back(cluster, db, installed):
    for password in ("changed", "the-password"):
        cluster.set_secret("demo-admin-password", password=password + "\n")

        assert password not in run(cluster).succeeded()
        assert has_password(password)
        assert password not in db.sql("SELECT secret_hash FROM awx_krm_admin")[0]


def test_one_that_was_chosen_in_awx_stays_until_the_secret_changes(cluster, installed):
    choose_in_awx("chosen")
    run(cluster).succeeded()
    assert has_password("chosen")

    cluster.set_secret("demo-admin-password", password="changed")
    run(cluster).succeeded()
    assert has_password("changed")


def test_admin_password_sync_puts_the_secrets_back(cluster, installed):
    choose_in_awx("chosen")

    run(cluster, admin_password_sync=True).succeeded()

    assert has_password("the-password")


def test_a_database_with_no_record_keeps_its_password_until_the_secret_next_changes(cluster, db, installed):
    choose_in_awx("chosen")
    db.sql("DROP TABLE awx_krm_admin")

    assert "is not the Secret's" in run(cluster).succeeded()
    assert has_password("chosen")

    cluster.set_secret("demo-admin-password", password="changed")
    run(cluster).succeeded()
    assert has_password("changed")


def test_a_user_that_is_named_as_the_admin_keeps_its_password(cluster, installed):
    User.objects.create_superuser("boss", password="own")
    cluster.set_secret("demo-admin-password", password="changed")

    run(cluster, admin_user="boss").succeeded()

    assert has_password("own", "boss")


def restore_and_migrate(cluster):
    restore = recovery(force_drop_db=True)
    cluster.apply(awx(), restore).run("recover-restore").succeeded()
    run(cluster, restore).succeeded()


@pytest.mark.parametrize("has_record", [True, False])
def test_a_restore_does_not_bring_back_the_password_of_another_secret(cluster, db, installed, has_record):
    if not has_record:
        db.sql("DROP TABLE awx_krm_admin")
    back_up(cluster)
    cluster.set_secret("demo-admin-password", password="changed")
    run(cluster).succeeded()

    restore_and_migrate(cluster)

    assert has_password("changed")


def test_a_restore_brings_back_one_that_was_chosen_in_awx(cluster, installed):
    choose_in_awx("chosen")
    back_up(cluster)

    restore_and_migrate(cluster)

    assert has_password("chosen")


def test_no_admin_is_made_with_an_empty_password(cluster):
    cluster.set_secret("demo-admin-password", password="\n")

    assert "password is empty" in run(cluster).failed()


def test_a_password_does_not_become_empty(cluster, installed):
    cluster.set_secret("demo-admin-password", password="\n")

    assert "password is empty" in run(cluster).failed()
    assert has_password("the-password")
