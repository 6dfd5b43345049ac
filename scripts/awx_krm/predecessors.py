"""The task pods that this one replaces, if they would not wait for their jobs as long as is asked now.

A rollout stops them as soon as this pod is ready, and that cannot be undone. So this pod drains them first.
"""

import tempfile
from pathlib import Path

from . import probation, task_pods, task_ready
from .evidence import Code, Database, Obstacle
from .running_jobs import other_nodes, unsaved_events

# If the API server has not answered once in so many seconds, a network policy probably keeps this pod from it.
NO_ANSWER = 5 * 60


def find(grace: float) -> list[str] | None:
    """Falls back on the API server's last answer, and is None if it has given none."""
    if (probation.STATE / "taken-over").exists():
        return []  # a pod that comes later is a successor
    last_answer = probation.STATE / "predecessors"
    try:
        names = [pod["metadata"]["name"] for pod in task_pods.staying() if (task_pods.grace_seconds(pod) or 0) < grace]
    except OSError:
        return last_answer.read_text().split() if last_answer.exists() else None
    with tempfile.NamedTemporaryFile("w", dir=probation.STATE, delete=False) as file:
        file.write(" ".join(names))
    Path(file.name).replace(last_answer)
    return names


def drain(db: Database, names: list[str]) -> bool:
    """Keeps new jobs off them, and says whether their work is done."""
    if db.run("UPDATE main_instance SET enabled = false WHERE hostname = ANY(%s) AND enabled RETURNING 1", names):
        return False  # the task manager may be giving them a job at this moment
    active = "SELECT 1 FROM main_unifiedjob WHERE controller_node = ANY(%s) AND status IN ('waiting', 'running')"
    return not db.run(active, names) and not unsaved_events(db, names, minutes=3)


def take_over(db: Database, node: task_ready.Node, names: list[str] | None, grace: float) -> Obstacle | str | None:
    """Says why they may not stop yet."""
    if names == []:
        (probation.STATE / "taken-over").touch()
        return None
    waited = task_ready.dispatcher_age() or 0
    if waited >= grace or not (other_nodes(db, node.name) or other_nodes(db, node.name, enabled=False)):
        return None
    if names is None:
        return "The API server does not say which task pods this one replaces." if waited < NO_ANSWER else None
    if not node.enabled:
        return f"This pod is disabled in AWX, so it cannot take over from {', '.join(names)}."
    return None if drain(db, names) else Obstacle(f"the jobs of {', '.join(names)} to finish", Code.JOBS_RUNNING)


def give_back(db: Database, node: str, names: list[str] | None) -> None:
    """If this pod fails or its commit is reverted, those that it has drained must take jobs again."""
    if names and not other_nodes(db, node) and other_nodes(db, node, enabled=False):
        task_pods.enable(db, names)
