"""Migrates the database and sets AWX up. Any number of these may run at once, and again."""

import subprocess
import sys

import evidence
import gate
import kube_api
import refusal


def lock_held_elsewhere() -> str | None:
    return None if gate.lock("pg_try_advisory_lock") else "another migration to finish"


def record_state() -> None:
    """Tells later runs of the gate which database this instance has."""
    name = evidence.INSTANCE + "-state"
    state = {
        "metadata": {"name": name, "labels": {"app.kubernetes.io/part-of": evidence.INSTANCE}},
        "data": {
            "database_id": evidence.database_id(),
            "postgres_major_version": str(evidence.MANAGED_VERSION or ""),
            "completed_steps": "\n".join(sorted(evidence.completed_steps())),
        },
    }
    if not kube_api.create("configmaps", state):
        kube_api.request("PATCH", "configmaps/" + name, state)


def take_lock() -> None:
    gate.wait(lock_held_elsewhere)
    gate.check_data()


def migrate() -> None:
    if subprocess.call(["awx-manage", "migrate", "--noinput"]):
        sys.exit("The migration failed. The next try goes on from where it stopped.")

    import bootstrap  # needs Django set up

    bootstrap.run()
    record_state()
    print("AWX is migrated and set up.")


def main() -> None:
    refusal.report_earlier()
    gate.enter()
    take_lock()
    if evidence.DRAIN_SECONDS and evidence.nodes_of_another_version():
        import version_change  # only there with termination_grace_period_seconds

        with version_change.jobs_paused():
            take_lock()
            migrate()
    else:
        migrate()


if __name__ == "__main__":
    main()
