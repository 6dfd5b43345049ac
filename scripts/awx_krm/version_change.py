"""Lets the jobs of the AWX version that is running finish, before another version takes over.

They would not survive: the schema changes under them, and an old task pod stops its
processes when it sees a newer one. Disabling the old pods would make every launch fail.
So this holds the task manager's lock instead: AWX accepts jobs, and leaves them pending.
If this pod dies, the lock goes with it and AWX carries on.
"""

import contextlib
import time
from collections.abc import Callable, Iterator

from django.db import OperationalError, connections

from . import gate
from .evidence import DRAINING, KEEPALIVES, TAKING_OVER, Code, Database, Obstacle
from .running_jobs import TASK_MANAGER_LOCK, Work

# If no new task pod is ready after this many seconds, the old ones had better run jobs again.
LONGEST_TAKE_OVER = 15 * 60


class Pause:
    """The lock, on a connection of its own. That connection's name tells the gates how far we are."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.connection = connections.create_connection("default")

    def hold(self, stage: str) -> None:
        """Call it again and again, so that it outlives a restart of the database."""
        try:
            with self.connection.cursor() as cursor:
                cursor.execute(KEEPALIVES)
                cursor.execute("SELECT set_config('application_name', %s, false)", [stage])
                cursor.execute("SELECT pg_advisory_lock_shared(%s)", [TASK_MANAGER_LOCK])
        except OperationalError:
            self.connection.close()
            raise

    def wait(self, stage: str, limit: int, code: Code, obstacle: Callable[[list[str]], str | None]) -> None:
        deadline = time.monotonic() + limit

        def obstacle_in_time() -> Obstacle | None:
            self.hold(stage)
            waiting_for = obstacle(gate.nodes_of_another_version(self.db))
            if waiting_for and time.monotonic() > deadline:
                print(f"After {limit} seconds, going on without waiting for {waiting_for}")
                return None
            return Obstacle(waiting_for, code) if waiting_for else None

        gate.wait(obstacle_in_time)


def still_there(nodes: list[str]) -> str | None:
    return f"the new task pods to take over from {', '.join(nodes)}" if nodes else None


@contextlib.contextmanager
def jobs_paused(db: Database) -> Iterator[None]:
    """Starts no job from before the body until the old task pods have gone."""
    db.connection.close()  # frees the migration lock, without which no pod of the old version could restart
    print("AWX's version is changing. Jobs that are launched from now on stay pending until the new one runs.")
    pause = Pause(db)
    with contextlib.closing(pause.connection):
        pause.wait(DRAINING, gate.drain_seconds(), Code.JOBS_RUNNING, Work(db).left)
        yield
        db.connection.close()
        pause.wait(TAKING_OVER, LONGEST_TAKE_OVER, Code.TAKING_OVER, still_there)
