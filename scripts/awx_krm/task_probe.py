"""The task container's readiness probe. Nothing else runs regularly there, so it also sees to the other task pods."""

import contextlib
import os
import sys

from . import abandoned_jobs, newer_login, predecessors, probation, task_ready
from .evidence import Database, Obstacle
from .running_jobs import other_nodes

# These chores can wait for the next probe if the API server is out of reach.
WITHOUT_API = contextlib.suppress(OSError)


def objection(db: Database) -> Obstacle | str | None:
    node, grace = probation.review(db), int(os.environ["GRACE_SECONDS"])
    with WITHOUT_API:
        abandoned_jobs.end(db, node.name)
    older = predecessors.find(grace)
    if node.objection:
        predecessors.give_back(db, node.name, older)
        return node.objection
    if not (node.enabled or other_nodes(db, node.name)):
        return "Every task pod is disabled in AWX, so no job starts. Enable one on the Instances page."
    return predecessors.take_over(db, node, older, grace)


def main() -> None:
    with WITHOUT_API:
        newer_login.fetch()
    with task_ready.connect() as connection:
        problem = objection(Database(connection))
    if isinstance(problem, Obstacle):
        problem.announce()  # the kubelet puts this in an event
        sys.exit(1)
    sys.exit(problem)
