"""Holds a pod back until its database is ready, and stops it if that is the wrong one."""

import time
from collections.abc import Callable

import awx
import checks
import django
import evidence
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

# Without these, the lock of a pod whose node has died would stay for hours.
KEEPALIVES = "SELECT set_config('tcp_keepalives_idle', '15', false), set_config('tcp_keepalives_interval', '15', false)"
# A migration Job that shows no sign of life for this many seconds has probably ended.
JOB_OVERDUE = 10 * 60


def wait(obstacle: Callable[[], str | None]) -> None:
    """Asks again until there is no obstacle. Any other error ends the pod: a crash is no proof."""
    said, said_at = "", 0.0
    while True:
        try:
            waiting_for = obstacle()
        except OperationalError as error:
            waiting_for = "the database: " + " ".join(str(error).split())
        if not waiting_for:
            return
        if waiting_for != said or time.monotonic() - said_at > 60:
            print("Waiting for", waiting_for, flush=True)
            said, said_at = waiting_for, time.monotonic()
        connection.close()  # a restore starts only when AWX has let go
        time.sleep(3)


def unfinished_step() -> str | None:
    if evidence.half_loaded():
        return (
            "a restore or move that has begun. If it was interrupted, "
            "let its Job run again, or run `CALL awx_krm.undo_load()` in the database."
        )
    # Before the wait: a step whose database has since been lost will never finish again.
    checks.enforce(checks.database_version, checks.database_identity)
    pending = evidence.pending_steps()
    return f"{', '.join(sorted(pending))} to finish; its Job's log says how far it is" if pending else None


def enter() -> None:
    """Returns when the right database answers, and no restore or move is left to do."""
    checks.enforce(checks.renamed, checks.database_type)
    awx.prepare_env()
    connection.settings_dict["OPTIONS"].update(application_name="awx-krm-gate", connect_timeout=10)
    wait(unfinished_step)
    django.setup()


def lock(function: str) -> bool:
    """Tries for the migration lock, which lasts as long as the connection."""
    evidence.query(KEEPALIVES)
    return evidence.query(f"SELECT {function}(hashtext('awx-migrate'))")[0][0]


def check_data() -> None:
    """Call it with the lock held, so that no migration changes the answer."""
    # The key before the version: loading AWX's migrations decrypts its settings, and crashes on a wrong key.
    checks.enforce(checks.database_version, checks.database_identity, checks.secret_key, checks.awx_version)


def migration_at_work() -> str | None:
    # The Job holds the lock until it has also set up the admin and the execution environments.
    if not lock("pg_try_advisory_lock_shared"):
        return "the migration Job to finish"
    if evidence.is_at_stage(evidence.DRAINING) and evidence.nodes_of_another_version():
        return "the migration Job, which lets the running jobs finish first"
    return None


def left_for_migration(waited: float) -> str | None:
    check_data()
    executor = MigrationExecutor(connection)
    if pending := executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return f"{len(pending)} migrations are pending"
    # A new version need not change the schema, but its first task pod still stops the old ones.
    if waited < evidence.DRAIN_SECONDS and not evidence.is_at_stage(evidence.TAKING_OVER):
        return "another version of AWX may be running jobs" if evidence.nodes_of_another_version() else None
    return None


def await_migration() -> None:
    started = job_seen = time.monotonic()

    def obstacle() -> str | None:
        nonlocal job_seen
        if at_work := migration_at_work():
            job_seen = time.monotonic()
            return at_work
        if not (left := left_for_migration(time.monotonic() - started)):
            return None
        overdue = time.monotonic() - job_seen > JOB_OVERDUE
        advice = " It is overdue: read its log, and if it has ended, delete it and apply again." if overdue else ""
        return f"the migration Job to start: {left}.{advice}"

    wait(obstacle)


if __name__ == "__main__":
    enter()
    await_migration()
    print("The database is ready.")
