import re

import pytest
from cluster import awx, resource
from django.test import override_settings
from helpers import add_job, add_node

HOP = resource("AWXMeshIngress", "hop", external_hostname="hop.example.com")

pytestmark = pytest.mark.usefixtures("awx_manage")


def run(cluster, *resources, **spec):
    return cluster.apply(awx(**spec), *resources).run("demo-migration")


def nodes(db):
    return db.sql("SELECT hostname FROM main_instance ORDER BY 1")


def addresses(db):
    return db.sql("SELECT id || ' ' || address FROM main_receptoraddress ORDER BY id")


def test_the_state_is_recorded_and_kept_current(cluster, db):
    run(cluster).succeeded()
    db.record("restore/b", "restore/a")
    run(cluster, HOP).succeeded()

    state = cluster.api.get("configmaps", "demo-state")["data"]
    assert state.pop("database_id").startswith(str(db.sql("SELECT min(applied) FROM django_migrations")[0].year))
    assert state.pop("container_groups") == ""
    assert cluster.secret(state.pop("secret_key_copy"))
    assert state == {"postgres_major_version": "15", "completed_steps": "restore/a\nrestore/b", "hop_nodes": "hop"}


def test_a_failed_migration_records_nothing(cluster, awx_manage):
    awx_manage.call = lambda _: 1

    assert "The migration failed" in run(cluster).failed()
    assert "database_id" not in cluster.state()


def test_it_waits_for_another_migration(cluster, db):
    with db.connect() as other:
        other.execute("SELECT pg_advisory_lock(hashtext('awx-migrate'))")
        assert "another migration to finish" in run(cluster).waits()


@pytest.mark.parametrize(
    ("holder", "function", "words"),
    [
        ("awx-krm-gate", "pg_advisory_lock_shared", "Waiting for the startup checks of other pods to finish"),
        ("awx-krm-load", "pg_advisory_lock", "Waiting for a restore or move to finish"),
    ],
)
def test_it_names_no_migration_when_another_has_the_lock(cluster, db, holder, function, words):
    with db.connect(application_name=holder) as other:
        other.execute(f"SELECT {function}(hashtext('awx-migrate'))")
        assert words in run(cluster).waits()


def test_the_registry_login_is_stored(cluster, db):
    cluster.set_secret("login", url="registry.example.com", username="me\n", password="x", ssl_verify="False")

    run(cluster, ee_pull_credentials_secret="login").succeeded()

    (inputs,) = db.sql("SELECT inputs FROM main_credential WHERE managed")
    assert (inputs["username"], inputs["verify_ssl"]) == ("me", False)


def test_a_hop_node_goes_when_it_leaves_the_input_and_anothers_stays(cluster, db):
    add_node(db, "theirs", "hop")
    run(cluster, HOP).succeeded()
    assert nodes(db) == ["hop", "theirs"]

    db.record("upgrade/13-to-15")
    run(cluster).succeeded()
    assert nodes(db) == ["theirs"]


def test_so_it_does_under_the_first_releases_state(cluster, db):
    run(cluster, HOP).succeeded()
    cluster.set_state(db)

    run(cluster).succeeded()

    assert nodes(db) == []


@pytest.mark.parametrize("namespace", ["the same", "a new one"])
@pytest.mark.parametrize("step", ["restore/recover", "copy/old-database"])
def test_a_hop_node_that_a_restore_brings_stays_until_it_is_clearly_removed(cluster, db, namespace, step):
    run(cluster, HOP).succeeded()
    linked = addresses(db)
    db.record(step)
    if namespace == "a new one":
        cluster.api.delete("configmaps", "demo-state")

    for _ in range(2):
        assert "hop has no AWXMeshIngress, and is kept" in run(cluster).succeeded()
    run(cluster, HOP).succeeded()
    assert addresses(db) == linked

    run(cluster).succeeded()
    assert nodes(db) == []


def test_so_does_one_in_a_database_that_the_state_does_not_know(cluster, db):
    run(cluster, HOP).succeeded()
    db.become_another()

    run(cluster, skip_checks=["database_identity"]).succeeded()

    assert nodes(db) == ["hop"]


def test_a_hop_node_is_registered_with_its_external_port(cluster, db):
    ports = "SELECT address || ':' || port FROM main_receptoraddress ORDER BY id"
    run(cluster, HOP).succeeded()
    assert db.sql(ports) == ["hop.example.com:443", "hop:27199"]

    run(cluster, resource("AWXMeshIngress", "hop", external_hostname="hop.example.com", external_port=8443)).succeeded()

    assert db.sql(ports) == ["hop.example.com:8443", "hop:27199"]


def test_a_new_host_name_keeps_the_row_that_nodes_are_linked_to(cluster, db):
    run(cluster, HOP).succeeded()

    run(cluster, resource("AWXMeshIngress", "hop", external_hostname="new.example.com")).succeeded()

    assert addresses(db) == ["1 new.example.com", "2 hop"]


def test_a_name_or_an_address_that_is_taken_is_an_error(cluster, db):
    add_node(db, "hop", "execution")
    assert "is not a hop node" in run(cluster, HOP).failed()

    db.sql("UPDATE main_instance SET hostname = 'theirs'")
    db.sql("""
        INSERT INTO main_receptoraddress SELECT 9, 'hop.example.com', 1, 'tcp', '', false, false, false, id
        FROM main_instance
    """)
    assert "belongs to the node theirs" in run(cluster, HOP).failed()
    assert nodes(db) == ["theirs"]


def test_a_new_version_waits_for_running_jobs_unless_the_grace_period_is_0(cluster, db):
    add_node(db, "old", version="24.5.0")
    add_job(db, "running", "old")
    run(cluster, termination_grace_period_seconds=0).succeeded()

    assert "1 jobs to finish" in run(cluster).waits()


def test_a_user_who_may_not_create_tables_is_told_why(cluster, db):
    db.server.create()
    db.sql("ALTER SCHEMA public OWNER TO postgres", user="postgres")

    assert "may not create tables in the schema public" in run(cluster).waits()


class TestTheSecretKey:
    def overwrite(self, cluster):
        cluster.set_secret("demo-secret-key", secret_key="from awx-krm secrets")
        return override_settings(SECRET_KEY="from awx-krm secrets")

    def test_outlives_its_secret_and_the_refusal_says_where(self, cluster):
        run(cluster).succeeded()

        with self.overwrite(cluster):
            refusals = [run(cluster).refused(), cluster.run("demo-web", "init-database").refused()]

        (copy,) = {re.search(r"Secret (\S+) has a copy", refusal)[1] for refusal in refusals}
        assert cluster.secret(copy) == {"secret_key": "the-key"}

    def test_that_opens_nothing_does_not_take_its_place(self, cluster):
        run(cluster).succeeded()

        with self.overwrite(cluster):
            run(cluster, skip_checks=["secret_key"]).succeeded()

        assert cluster.secret(cluster.state()["secret_key_copy"]) == {"secret_key": "the-key"}

    def test_that_cannot_be_copied_does_not_keep_awx_down(self, cluster):
        cluster.apply(awx())
        role = cluster.api.get("roles", "demo-migration")
        role["rules"] = [rule for rule in role["rules"] if "secrets" not in rule["resources"]]

        assert "Warning: the secret key has no copy" in cluster.run("demo-migration").succeeded()
