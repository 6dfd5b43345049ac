"""Holds a pod back until its database is ready, and stops it if that is the wrong one."""

import contextlib
import os
import time
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

import awx
import django
from django.db import OperationalError, connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor

from . import checks, evidence
from .checks import Instance
from .evidence import DRAINING, HALF_LOADED, TAKING_OVER, Code, Database, Obstacle, tell

if TYPE_CHECKING:
    from .config import GateConfig

# A migration Job that shows no sign of life for this many seconds has probably ended.
JOB_OVERDUE = 10 * 60
# The API server may be out of reach. And a pod of 0.2.0 runs this file without the modules that use it.
WITHOUT_API = contextlib.suppress(ImportError, OSError)


def wait(find_obstacle: Callable[[], Obstacle | None]) -> None:
    """Asks again until there is no obstacle. Any other error ends the pod: a crash is no proof."""
    said, said_at = None, 0.0
    while True:
        if os.environ.get("COMPONENT") == "task":
            with WITHOUT_API:
                from . import database_restart

                database_restart.when_due(in_gate=True)
        try:
            obstacle = find_obstacle()
        except OperationalError as error:
            obstacle = Obstacle(f"the database: {error}", Code.DATABASE_UNREACHABLE)
            with WITHOUT_API:
                from . import give_way

                give_way.to_database()
        if not obstacle:
            break
        if obstacle != said or time.monotonic() - said_at > 60:
            obstacle.announce()
            said, said_at = obstacle, time.monotonic()
        connection.close()  # which frees its locks
        time.sleep(3)
    if said:
        tell(Code.DONE_WAITING, "Done waiting.")


def may_run_until_restored(it: Instance, pending: set[str]) -> bool:
    """A restore may refuse, or load for an hour. Until it stops AWX, that runs on the data that it had."""
    state = evidence.read_state()
    return (
        os.environ["COMPONENT"] != "migration"
        and all(step.startswith("restore/") for step in pending)
        and state.database_id == it.db.identity() != ""
        and state.postgres_major_version == it.managed_version
        and not checks.first_objection(it, checks.secret_key, checks.awx_fork, checks.awx_version)
    )


def describe(pending: set[str]) -> Obstacle:
    return Obstacle(f"{', '.join(sorted(pending))} to finish. Its Job's log says how far it is.", Code.STEP_PENDING)


def unfinished_step(it: Instance) -> Obstacle | None:
    if it.db.is_half_loaded():
        return HALF_LOADED
    # Before the wait: a step whose database has since been lost will never finish again.
    checks.enforce(it, checks.database_version, checks.database_identity)
    pending = it.pending_steps()
    return describe(pending) if pending and not may_run_until_restored(it, pending) else checks.awaited_rotation(it)


def check_before_setup(it: Instance) -> None:
    """On AWX's development branch django.setup() writes to the database, unless migrations are pending."""
    if lock(it.db, "pg_try_advisory_lock_shared"):
        check_data(it)
        it.db.run(f"SELECT pg_advisory_unlock_shared({evidence.MIGRATION_LOCK})")


def enter(before_key_check: Callable[[Instance], None] = lambda _: None) -> Instance:
    """Returns when the right database answers, and no restore or move stands in the way."""
    config: GateConfig = evidence.read_config("gate.json")
    it = Instance(Database(connection), **config)
    checks.enforce(it, checks.renamed, checks.database_type)
    awx.prepare_env()
    connection.settings_dict["OPTIONS"].update(application_name="awx-krm-gate", connect_timeout=10)
    warnings.filterwarnings("ignore", "Accessing the database during app initialization")  # we mean to
    wait(lambda: unfinished_step(it))
    before_key_check(it)
    wait(lambda: check_before_setup(it))
    django.setup()
    return it


def lock(db: Database, function: str) -> bool:
    """Tries for the migration lock, which lasts as long as the connection."""
    db.run(evidence.KEEPALIVES)
    return db.value(f"SELECT {function}({evidence.MIGRATION_LOCK})")


def check_data(it: Instance) -> None:
    """Call it with the lock held, so that no migration changes the answer."""
    # The key before anything loads AWX's migrations: that decrypts its settings, and crashes on a wrong key.
    checks.enforce(it, checks.database_version, checks.database_identity, checks.secret_key)
    # The fork first, since Ascender's higher numbers would pass for a newer AWX.
    checks.enforce(it, checks.awx_fork, checks.awx_version)


def drain_seconds() -> int:
    return int(os.environ.get("DRAIN_SECONDS", 0))


def nodes_of_another_version(db: Database) -> list[str]:
    """The task pods that run another AWX than this image's. Each reports to the database once a minute."""
    if not (db.has_column("main_instance", "version") and db.has_column("main_instance", "node_state")):
        return []
    nodes = """
        SELECT hostname FROM main_instance
        WHERE node_type IN ('control', 'hybrid') AND node_state = 'ready' AND version NOT IN ('', %s)
            AND last_seen > now() - interval '3 minutes'
        ORDER BY 1
    """
    return db.column(nodes, awx.__version__)


def job_at_work(it: Instance) -> Obstacle | None:
    # A restore holds the lock while it has AWX stopped, and the migration Job until it has also set AWX up.
    if not lock(it.db, "pg_try_advisory_lock_shared"):
        return describe(pending) if (pending := it.pending_steps()) else it.db.lock_obstacle("the migration Job")
    if it.db.has_session(DRAINING) and nodes_of_another_version(it.db):
        return Obstacle("the migration Job, which lets the running jobs finish first")
    return unfinished_step(it)


def pending_migrations() -> list[Migration]:
    executor = MigrationExecutor(connection)
    return [migration for migration, _ in executor.migration_plan(executor.loader.graph.leaf_nodes())]


def left_for_migration(it: Instance, waited: float) -> str | None:
    check_data(it)
    if pending := pending_migrations():
        return f"{len(pending)} migrations are pending"
    # A new version need not change the schema, but its first task pod still stops the old ones.
    if waited < drain_seconds() and not it.db.has_session(TAKING_OVER):
        return "another version of AWX may be running jobs" if nodes_of_another_version(it.db) else None
    return None


def await_migration(it: Instance) -> None:
    started = job_seen = time.monotonic()

    def obstacle() -> Obstacle | None:
        nonlocal job_seen
        if at_work := job_at_work(it):
            job_seen = time.monotonic()
            return at_work
        if not (left := left_for_migration(it, time.monotonic() - started)):
            return None
        overdue = time.monotonic() - job_seen > JOB_OVERDUE
        advice = " It is overdue: read its log, and if it has ended, delete it and apply again." if overdue else ""
        return Obstacle(f"the migration Job to start: {left}.{advice}", Code.MIGRATION_PENDING)

    wait(obstacle)


def main() -> None:
    await_migration(enter())
    print("The database is ready.")
