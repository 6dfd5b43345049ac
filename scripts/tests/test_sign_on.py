"""The migrations of AWX's development branch, over a database that has sign-on data."""

import json

import pytest
from awx_krm.bootstrap import MONITORING_MARK
from cluster import awx
from helpers import mark_applied

SETTINGS_MIGRATIONS = [
    "0011_remove_ldap_auth_conf",
    "0012_remove_oidc_auth_conf",
    "0013_remove_radius_auth_conf",
    "0014_remove_saml_auth_conf",
    "0015_remove_social_oauth_conf",
    "0016_remove_tacacs_plus_auth_conf",
]
MODELS = ["Profile", "OAuth2AccessToken", "OAuth2Application"]

pytestmark = pytest.mark.usefixtures("awx_manage")


@pytest.fixture(autouse=True)
def tables(db):
    db.sql("""
        CREATE TABLE sso_userenterpriseauth (id serial, user_id int);
        CREATE TABLE social_auth_usersocialauth (id serial, user_id int);
        CREATE TABLE main_oauth2application (id serial, client_secret text)
    """)


@pytest.fixture
def devel(add_to_image):
    for name in SETTINGS_MIGRATIONS:
        add_to_image("conf", name)
    add_to_image("main", "0204_squashed_deletions", ", ".join(f"migrations.DeleteModel({name!r})" for name in MODELS))


def run(cluster, **spec):
    return cluster.apply(awx(**spec)).run("demo-migration")


def store_settings(db, **settings):
    for key, value in settings.items():
        db.sql("INSERT INTO conf_setting (key, value) VALUES (%s, %s)", key, json.dumps(value))


def add_user(db, name, password="!unusable", active=True, ldap_dn=""):
    columns = "username, password, is_active, is_superuser, is_staff, first_name, last_name, email, date_joined"
    add = f"INSERT INTO auth_user ({columns}) VALUES (%s, %s, %s, false, false, '', '', '', now()) RETURNING id"
    (user,) = db.sql(add, name, password, active)
    db.sql(
        "INSERT INTO main_profile (user_id, ldap_dn, created, modified) VALUES (%s, %s, now(), now())", user, ldap_dn
    )
    return user


def add_token(db, user, expires="3000-01-01"):
    add = "INSERT INTO main_oauth2accesstoken (user_id, expires, token, scope, description, created, updated, modified)"
    db.sql(add + " VALUES (%s, %s, gen_random_uuid(), 'read', '', now(), now(), now())", user, expires)


def add_some_of_everything(db):
    store_settings(db, AUTH_LDAP_2_SERVER_URI="ldaps://private.test", SOCIAL_AUTH_SAML_ENABLED_IDPS={"a": {}})
    store_settings(db, SOCIAL_AUTH_OIDC_KEY="private", RADIUS_SERVER="private.test", TACACSPLUS_HOST="private.test")
    store_settings(db, SOCIAL_AUTH_GITHUB_ORG_KEY="private", SOCIAL_AUTH_GOOGLE_OAUTH2_KEY="private")
    store_settings(db, SOCIAL_AUTH_AZUREAD_OAUTH2_TEAM_MAP={"private": {}})
    add_token(db, add_user(db, "ada", ldap_dn="cn=private"))
    add_token(db, None)
    db.sql("INSERT INTO sso_userenterpriseauth (user_id) VALUES (%s)", add_user(db, "bo"))
    db.sql("INSERT INTO social_auth_usersocialauth (user_id) VALUES (%s)", add_user(db, "cy"))
    db.sql("INSERT INTO main_oauth2application DEFAULT VALUES")


def test_it_lists_what_would_be_lost_and_goes_on_when_told_to(cluster, db, devel, awx_manage):
    add_some_of_everything(db)
    commands = []
    awx_manage.call = commands.append

    refusal = run(cluster).refused()
    assert (
        "would delete the sign-on settings of LDAP, SAML, OIDC, GitHub, Google, Azure AD, RADIUS, TACACS+; "
        "the external login of 3 users; 2 tokens; 1 OAuth application. "
    ) in refusal
    assert "private" not in refusal
    assert len(refusal) <= 1000, "awx-krm status would cut it short"
    assert not commands
    refused_job = cluster.pod("demo-migration").name

    run(cluster, skip_checks=["sign_on_data"]).succeeded()
    assert commands
    assert cluster.pod("demo-migration").name != refused_job


def test_it_refuses_before_jobs_are_drained(cluster, db, devel):
    add_token(db, add_user(db, "ada"))
    db.sql("""
        INSERT INTO main_instance (hostname, uuid, node_type, node_state, enabled, managed, version, last_seen)
        VALUES ('old', 'x', 'control', 'ready', true, true, '24.5.0', now())
    """)

    ending = run(cluster)

    assert "would delete 1 token. " in ending.refused()
    assert "version is changing" not in ending.log
    assert "migrations are pending" in cluster.run("demo-task", "init-database").waits()


def test_defaults_and_leftovers_are_no_loss(cluster, db, devel):
    store_settings(db, AUTH_LDAP_SERVER_URI="", AUTH_LDAP_REQUIRE_GROUP=None, AUTH_LDAP_USER_SEARCH=[])
    store_settings(db, AUTH_LDAP_TEAM_MAP={}, AUTH_LDAP_GROUP_TYPE="MemberDNGroupType", RADIUS_PORT=1812)
    store_settings(db, AUTH_LDAP_CONNECTION_OPTIONS={"OPT_REFERRALS": 0}, SOCIAL_AUTH_SAML_SP_ENTITY_ID="https://a")
    store_settings(db, SOCIAL_AUTH_TEAM_MAP={"is not deleted": {}}, LOG_AGGREGATOR_HOST="nor is this")
    add_token(db, add_user(db, "awx-krm-monitoring", MONITORING_MARK))
    add_token(db, add_user(db, "local"), expires="2020-01-01")
    add_user(db, "has left", active=False, ldap_dn="cn=a")
    add_user(db, "has a password by now", "pbkdf2_sha256$1$a$b", ldap_dn="cn=b")

    run(cluster).succeeded()


def test_a_new_database_holds_nothing(cluster, db, devel, awx_manage):
    db.server.create()
    awx_manage.call = lambda _: 1

    assert "Migrations to apply" in run(cluster).failed()


def test_other_migrations_delete_none_of_it(cluster, db, add_to_image):
    add_some_of_everything(db)
    add_to_image("conf", "0011_remove_other_settings")
    add_to_image("main", "0003_next", "migrations.DeleteModel('Other')")

    run(cluster).succeeded()


def test_only_what_is_still_to_run_counts(cluster, db, devel):
    add_some_of_everything(db)
    mark_applied(db, *SETTINGS_MIGRATIONS[:-1], app="conf")
    mark_applied(db, "0204_squashed_deletions")

    assert "would delete the sign-on settings of TACACS+. " in run(cluster).refused()
