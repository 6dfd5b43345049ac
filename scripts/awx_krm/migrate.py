"""Migrates the database and sets AWX up. Any number of these may run at once, and again."""

import os
import subprocess
import sys

from django.db.migrations.exceptions import InconsistentMigrationHistory
from django.db.migrations.loader import MigrationLoader

from . import (
    auditors,
    checks,
    ciphertext,
    evidence,
    gate,
    hold,
    sign_on,
    spare_key,
    state,
    steps,
    version_change,
    way_back,
)
from .checks import Instance
from .evidence import BackupRecord, Code, Obstacle, tell


def check_order_of_history(it: Instance) -> None:
    """Django would stop at this on every try, so skip_checks has no entry for it."""
    try:
        MigrationLoader(it.db.connection).check_consistent_history(it.db.connection)
    except InconsistentMigrationHistory as error:
        checks.refuse(
            f"the database's history of migrations does not fit this image. {error} "
            "Go back to the image that last ran on it, or restore a backup that this one can migrate."
        )


def check_sign_on_data(it: Instance) -> None:
    if "sign_on_data" not in it.skip_checks and (losses := sign_on.losses(it.db, gate.pending_migrations())):
        checks.refuse(
            f"this image's migration would delete {'; '.join(losses)}. "
            "AWX's development branch has dropped these features. To keep them, go back to the image that ran before. "
            "To give them up, make a backup, see that an administrator has a password in AWX itself, "
            "and add sign_on_data to skip_checks."
        )


def obstacle(it: Instance) -> Obstacle | None:
    if it.db.has_session(evidence.APPLYING_CONTENT):
        gate.lock(it.db, "pg_advisory_lock")  # it would not see a mere try
    if not gate.lock(it.db, "pg_try_advisory_lock"):
        return it.db.lock_obstacle("another migration")
    if step := gate.unfinished_step(it):
        return step
    gate.check_data(it)
    # No refusal, since a database's operator may grant this a moment after it has made the user.
    if not it.db.identity() and (problem := it.db.schema_problem()):
        return Obstacle("the right to create tables: " + problem, Code.BLOCKED)
    # Its dump could have half of the new schema.
    if it.db.has_session("awx-krm-backup") and gate.pending_migrations():
        return Obstacle("a backup to finish")
    return None


def take_lock(it: Instance) -> None:
    gate.wait(lambda: obstacle(it))
    check_order_of_history(it)
    check_sign_on_data(it)


def record_state(it: Instance, hop_nodes: list[str], container_groups: list[str]) -> None:
    """Tells later pods which database this instance has, and what the input held."""
    # The hand-over of awx-krm adopt lists those that the operator has finished.
    steps.record(it.db, {"restore/" + name: None for name in evidence.mounted("state/operator_restores").split()})
    state.write(
        it.instance,
        database_id=it.db.identity(),
        postgres_major_version=str(it.managed_version or ""),
        completed_steps="\n".join(sorted(it.db.completed_steps())),
        hop_nodes="\n".join(hop_nodes),
        container_groups="\n".join(container_groups),
        automation_held=hold.for_state(it.db),
    )


def migrate(it: Instance, backup: BackupRecord | None) -> list[str]:
    """Returns what is wrong with the container groups. That fails the Job, but must not keep AWX from starting."""
    pending = gate.pending_migrations()
    if pending:
        tell(Code.MIGRATING, f"Migrations to apply: {len(pending)}", total=len(pending))
        way_back.begin_migration(it, backup)
    if subprocess.call(["awx-manage", "migrate", "--noinput"]):
        sys.exit("The migration failed. The next try goes on from where it stopped.")
    if auditors.FAULTY_MIGRATION in way_back.applied_so_far(it):
        auditors.put_right(it.db)
    state.write(it.instance, migrating_from=None)

    from . import bootstrap  # needs Django set up

    hop_nodes = bootstrap.run(it.db)
    container_groups, problems = bootstrap.set_up_container_groups(it.db)
    record_state(it, hop_nodes, container_groups)
    print("AWX is migrated and set up.")
    return problems


def rotate_secret_key(it: Instance) -> None:
    if "KEY_ROTATION" in os.environ:
        from . import key_rotation  # only there with previous_secret_key_secret

        key_rotation.rotate(it)


def main() -> None:
    it = gate.enter(rotate_secret_key)
    take_lock(it)
    checks.enforce(it, ciphertext.secret_key)
    spare_key.keep(it)
    backup = None
    if gate.pending_migrations() and way_back.is_needed(it):
        it.db.connection.close()  # frees the lock
        backup = way_back.secure(it)
        take_lock(it)
    if gate.drain_seconds() and gate.nodes_of_another_version(it.db):
        with version_change.jobs_paused(it.db):
            take_lock(it)
            problems = migrate(it, backup)
    else:
        problems = migrate(it, backup)
    if problems:
        sys.exit("\n".join(problems))
