"""Steps that the tests of several Jobs take."""

import contextlib
import json
import re
from types import SimpleNamespace

import psycopg
from awx.main.utils.encryption import encrypt_field
from awx_krm import running_jobs, store
from cluster import awx, resource
from django.test import override_settings

EXTERNAL = {"postgres_managed": False, "postgres_configuration_secret": "db"}


def encrypted(key, field, pk):
    with override_settings(SECRET_KEY=key):
        return encrypt_field(SimpleNamespace(pk=pk, inputs={field: "hunter2"}), field)


def store_credential(db, key):
    add = "INSERT INTO main_credential (name, managed, inputs, credential_type_id) VALUES ('c', false, '{}', 1)"
    (pk,) = db.sql(add + " RETURNING id")
    inputs = {"username": "me", "password": encrypted(key, "password", pk)}
    db.sql("UPDATE main_credential SET inputs = %s WHERE id = %s", json.dumps(inputs), pk)


def mark_applied(db, *names, app="main"):
    db.sql("INSERT INTO django_migrations (app, name, applied) SELECT %s, unnest(%s::text[]), now()", app, list(names))


def nightly(**spec):
    return resource("AWXBackup", "nightly", schedule="@daily", **spec)


def try_backup(cluster, instance=None, **spec):
    return cluster.apply(instance or awx(), nightly(**spec)).run("nightly-backup")


def folder_in(log):
    return re.search(rf"Wrote \S*/({store.PREFIX}\S+)", log)[1]


def back_up(cluster, instance=None, **spec):
    """Returns the name of the folder."""
    return folder_in(try_backup(cluster, instance, **spec).succeeded())


def back_up_a_wrong_key(cluster, **spec):
    log = try_backup(cluster, **spec).failed()
    assert "its secret key opens none of its stored secrets" in log
    return folder_in(log)


def enter_task_container(cluster, **spec):
    task = cluster.apply(awx(**spec)).pod("demo-task")
    container = task.containers["demo-task"]
    scripts = [mount for mount in container["volumeMounts"] if mount["mountPath"] == "/opt/awx-krm"]
    task.enter(container | {"volumeMounts": scripts})


def add_node(db, name, kind="control", version="24.6.1"):
    add = "INSERT INTO main_instance (hostname, uuid, node_type, node_state, enabled, managed, version, last_seen)"
    db.sql(add + " VALUES (%s, 'theirs', %s, 'ready', true, true, %s, now())", name, kind, version)


def add_job(db, status, node=""):
    db.sql("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES (%s, %s, %s)", status, status, node)


def jobs_can_start(db):
    """Waits a moment, since a session that has just been closed keeps its locks until the server notices."""
    with db.connect() as task_manager, contextlib.suppress(psycopg.errors.LockNotAvailable):
        task_manager.execute("SET lock_timeout = '1s'")
        return bool(task_manager.execute("SELECT pg_advisory_xact_lock(%s)", [running_jobs.TASK_MANAGER_LOCK]))
    return False


def recovery(name="recover", **spec):
    return resource("AWXRestore", name, **{"backup_name": "nightly", **spec})


def restore(cluster, instance=None, name="recover", **spec):
    return cluster.apply(instance or awx(), recovery(name, **spec)).run(name + "-restore")


def lose_everything(cluster, db, namespace="prod"):
    """Leaves the backups, an empty database, and the Secret that the secrets Job makes for it."""
    cluster.start_anew(namespace)
    cluster.set_secret("demo-postgres-configuration", True, **db.secret() | {"type": "managed"})
    db.server.create()


def edit_manifest(cluster, name, without=(), **changes):
    manifest = {field: value for field, value in cluster.manifest(name).items() if field not in without}
    store.write_manifest(cluster.claim / name, manifest | changes)
