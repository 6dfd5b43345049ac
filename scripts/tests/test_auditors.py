import sys

import pytest
from awx_krm import auditors
from cluster import awx
from django.contrib.auth.models import User
from helpers import mark_applied


@pytest.fixture
def flags(db, add_to_image, awx_manage, monkeypatch):
    """What the Job sets is_system_auditor to, by user, in an image that has the faulty migration."""
    add_to_image("main", "0192_custom_roles")

    def migrate(_):
        if not db.sql("SELECT 1 FROM django_migrations WHERE name = '0192_custom_roles'"):
            mark_applied(db, "0192_custom_roles")

    awx_manage.call = migrate
    columns = "id, username, is_superuser, password, is_active, is_staff, first_name, last_name, email, date_joined"
    for user in ((101, "auditor", False), (102, "root", True), (103, "both", True), (104, "member", False)):
        db.sql(f"INSERT INTO auth_user ({columns}) VALUES (%s, %s, %s, '', true, false, '', '', '', now())", *user)
    db.sql("""
        DROP VIEW main_rbac_roles_members;
        CREATE TABLE main_rbac_roles AS SELECT * FROM (VALUES (1, 'system_auditor'), (2, NULL)) r (id, singleton_name);
        CREATE TABLE main_rbac_roles_members AS SELECT * FROM (VALUES (1, 101), (1, 103), (2, 104)) m (role_id, user_id)
    """)
    saved = {}
    flag = property(fset=lambda user, value: saved.update({user.username: value}))
    monkeypatch.setattr(User, "is_system_auditor", flag, raising=False)
    return saved


def test_the_old_auditors_keep_their_role_and_superusers_do_not_gain_it(cluster, flags):
    cluster.apply(awx(skip_checks=["backup_before_upgrade"])).run("demo-migration").succeeded()

    assert flags == {"auditor": True, "both": True, "root": False}


def test_also_if_the_try_that_applied_the_migration_failed(cluster, flags, monkeypatch):
    cluster.apply(awx(skip_checks=["backup_before_upgrade"]))
    with monkeypatch.context() as patch:
        patch.setattr(auditors, "put_right", lambda _: sys.exit("killed"))
        cluster.run("demo-migration").failed()

    cluster.run("demo-migration").succeeded()

    assert flags == {"auditor": True, "both": True, "root": False}


def test_the_old_role_counts_no_more_once_the_database_has_the_new_ones(cluster, db, flags):
    mark_applied(db, "0192_custom_roles")

    cluster.apply(awx()).run("demo-migration").succeeded()

    assert flags == {}
