"""Keeps a restored copy from acting as its original does. It switches things off in AWX, and lists them.

The list is a table among AWX's own, so that it goes wherever the data goes.
"""

import json
import uuid

from .evidence import MIGRATION_LOCK, Database

# The table, the column that is switched off, and in which rows. Before AWX 23.8 a node had no addresses.
SWITCHES = [
    ("main_schedule", "enabled", "true"),
    ("main_instance", "enabled", "node_type = 'execution'"),
    ("main_instance", "peers_from_control_nodes", "true"),
    ("main_receptoraddress", "peers_from_control_nodes", "NOT is_internal"),
]
HELD = "id IN (SELECT id FROM awx_krm_held WHERE switch = %s)"


def is_on(db: Database) -> bool:
    return db.has_column("awx_krm_held", "switch")


def for_state(db: Database) -> str | None:
    return "true" if is_on(db) else None


def switches(db: Database) -> list[tuple[str, str, str]]:
    return [switch for switch in SWITCHES if db.has_column(*switch[:2])]


def tell_task_pods(db: Database) -> None:
    """As AWX does when an address changes."""
    task = {"task": "awx.main.tasks.receptor.write_receptor_config", "uuid": str(uuid.uuid4())}
    db.run("SELECT pg_notify('tower_broadcast_all', %s)", json.dumps(task))


def keep_content_out(db: Database) -> None:
    """Until the transaction ends. A run of the content goes by the hold as it was when the run began."""
    db.run(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")


def put_on(db: Database) -> None:
    keep_content_out(db)
    db.run("CREATE TABLE IF NOT EXISTS awx_krm_held (switch text NOT NULL, id bigint NOT NULL)")
    for table, column, rows in switches(db):
        update = f"UPDATE {table} SET {column} = false WHERE {column} AND {rows} RETURNING id"
        db.run(f"WITH held AS ({update}) INSERT INTO awx_krm_held SELECT %s, id FROM held", f"{table}.{column}")
    tell_task_pods(db)
    print("Automation is held: schedules and execution nodes are off until the AWXRestore has hold_automation: false.")


def lift(db: Database) -> None:
    keep_content_out(db)
    for table, column, _ in switches(db):
        db.run(f"UPDATE {table} SET {column} = true WHERE {HELD}", f"{table}.{column}")
    if db.has_column("main_schedule", "next_run"):
        # For a time before its last look, AWX's scheduler starts nothing, and works out the next one.
        db.run(f"UPDATE main_schedule SET next_run = 'epoch' WHERE {HELD}", "main_schedule.enabled")
    db.run("DROP TABLE awx_krm_held")
    tell_task_pods(db)
    print("Automation is no longer held.")


def switch_to_write(db: Database, switch: str, row: int, wanted: bool) -> bool:
    """Says what the content may write to a switch now. While the hold is on, its wish goes to the list instead."""
    if not is_on(db):
        return wanted
    entry = "FROM awx_krm_held WHERE switch = %s AND id = %s"
    if not wanted:
        db.run("DELETE " + entry, switch, row)
    elif not db.run("SELECT 1 " + entry, switch, row):
        db.run("INSERT INTO awx_krm_held VALUES (%s, %s)", switch, row)
    return False


def disown_job_pods(db: Database) -> None:
    """AWX deletes the pods of finished jobs by this id and their number. A copy would delete the original's."""
    db.run("UPDATE conf_setting SET value = %s WHERE key = 'INSTALL_UUID'", json.dumps(str(uuid.uuid4())))
