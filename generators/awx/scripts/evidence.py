"""What the gate goes by: what was rendered, the mounted Secrets and state, and the database."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import awx
from django.db import connection

CONFIG = json.loads(Path(__file__).with_name("gate.json").read_bytes())
INSTANCE, MANAGED_VERSION = CONFIG["instance"], CONFIG["managed_version"]
DRAIN_SECONDS = int(os.environ.get("DRAIN_SECONDS", 0))
# The stages of version_change.py, which names its connection after them.
DRAINING, TAKING_OVER = "awx-krm-draining", "awx-krm-taking-over"
CIPHERTEXT = re.compile(r"\$encrypted\$(?:UTF8\$)?AESCBC\$[\w+/=]+")


def mounted(path: str) -> str:
    file = Path("/etc/awx-krm", path)
    return file.read_text().strip() if file.exists() else ""


def query(sql: str, *parameters: object) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        return list(cursor.fetchall())


def has_column(table: str, column: str) -> bool:
    return bool(query("SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass(%s) AND attname = %s", table, column))


def completed_steps() -> set[str]:
    """The restores and moves that the database has had."""
    if not has_column("awx_krm.completed_steps", "name"):
        return set()
    return {name for (name,) in query("SELECT name FROM awx_krm.completed_steps")}


def pending_steps() -> set[str]:
    return set(CONFIG["steps"]) - completed_steps()


def half_loaded() -> bool:
    """A restore or move keeps these schemas while it works, and leaves them if it is cut off."""
    return bool(query("SELECT 1 FROM pg_namespace WHERE nspname IN ('awx_krm_aside', 'awx_krm_moving')"))


def recorded_steps() -> set[str]:
    """The steps that were complete when the migration Job last ran."""
    return set(mounted("state/completed_steps").splitlines())


def database_id() -> str:
    """The moment of the first migration: no two databases share it, and every copy keeps it."""
    if not has_column("django_migrations", "applied"):
        return ""
    first = query("SELECT min(applied) AT TIME ZONE 'UTC' FROM django_migrations")[0][0]
    return first.isoformat() if first else ""


def nodes_of_another_version() -> list[str]:
    """The task pods that run another AWX than this image's. Each reports to the database once a minute."""
    if not (has_column("main_instance", "version") and has_column("main_instance", "node_state")):
        return []
    nodes = """
        SELECT hostname FROM main_instance
        WHERE node_type IN ('control', 'hybrid') AND node_state = 'ready' AND version NOT IN ('', %s)
            AND last_seen > now() - interval '3 minutes'
        ORDER BY 1
    """
    return [name for (name,) in query(nodes, awx.__version__)]


def is_at_stage(stage: str) -> bool:
    sessions = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
    return bool(query(sessions, stage))


def secret_host() -> str:
    return mounted("database/" + CONFIG["host_key"])


def version_of_secret_host() -> int | None:
    """None unless the host is this instance's managed database. The name of version 12 has no number."""
    match = re.match(re.escape(INSTANCE) + r"-postgres(?:-(\d+))?(?:\.|$)", secret_host())
    return int(match[1] or 12) if match else None


def rows_with_ciphertext(table: str, column: str) -> list[tuple[Any, ...]]:
    """Reads with SQL, since the schema may be older than this image's models."""
    if not has_column(table, column):
        return []
    rows = f"SELECT id, {column}::text FROM {table} WHERE {column}::text LIKE %s ORDER BY id DESC LIMIT 200"
    return query(rows, "%$encrypted$%AESCBC%")


def encrypted_values() -> Iterator[tuple[str, int | None, str]]:
    """Yields stored secrets, each after the field name and the row id that went into its key."""
    for pk, text in rows_with_ciphertext("main_credential", "inputs"):
        for field, value in json.loads(text).items():
            if CIPHERTEXT.fullmatch(str(value)):
                yield field, pk, value
    for table, column in (("conf_setting", "value"), ("main_notificationtemplate", "notification_configuration")):
        for pk, text in rows_with_ciphertext(table, column):
            yield from ((column, pk, value) for value in CIPHERTEXT.findall(text))
    for _, text in rows_with_ciphertext("main_oauth2application", "client_secret"):
        yield "value", None, text
