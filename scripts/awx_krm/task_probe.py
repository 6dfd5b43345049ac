"""The task container's readiness probe. Nothing else runs regularly there, so it also sees to the other task pods."""

import contextlib
import os
import sys

from . import abandoned_jobs, newer_login, probation, task_pods, task_ready
from .evidence import Code, Database, Obstacle
from .running_jobs import other_nodes

# An API server that is out of reach must not fail the probe.
WITHOUT_API = contextlib.suppress(OSError)


def busy_predecessors(db: Database, node: str, grace: int) -> Obstacle | None:
    """A rollout stops them once this pod is ready, and they would not wait for their jobs as long as is asked now."""
    if not (other_nodes(db, node) or other_nodes(db, node, enabled=False)):
        return None
    if (nodes := task_pods.with_less_grace(grace)) and not task_pods.drain_for_them(db, nodes):
        return Obstacle(f"the jobs of {', '.join(nodes)} to finish", Code.JOBS_RUNNING)
    return None


def objection(db: Database) -> Obstacle | str | None:
    node, grace = probation.review(db), int(os.environ["GRACE_SECONDS"])
    with WITHOUT_API:
        abandoned_jobs.end(db, node.name)
    with WITHOUT_API:
        if node.objection:
            task_pods.give_back(db, node.name, grace)
        elif node.enabled and (task_ready.dispatcher_age() or 0) < grace:
            return busy_predecessors(db, node.name, grace)
    if not (node.objection or node.enabled or other_nodes(db, node.name)):
        return "Every task pod is disabled in AWX, so no job starts. Enable one on the Instances page."
    return node.objection


def main() -> None:
    with WITHOUT_API:
        newer_login.fetch()
    with task_ready.connect() as connection:
        problem = objection(Database(connection))
    if isinstance(problem, Obstacle):
        problem.announce()  # the kubelet puts this in an event
        sys.exit(1)
    sys.exit(problem)
