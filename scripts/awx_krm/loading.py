"""The part that a restore and a move share: before load.sh runs, and after."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import psycopg

from . import database, evidence, fence, job
from .config import LoadConfig
from .database import Parameters
from .evidence import Database

# The folder of each Secret that reaching the database takes, by its key in a backup.
DATABASE_SECRETS = {"postgresConfigurationSecret": "database", "postgres_client_cert_secret": "database-client"}


@contextlib.contextmanager
def locked(parameters: Parameters) -> Iterator[Database]:
    """Connects, and keeps migrations, the gate and other loads out."""
    with database.connect(parameters) as db:
        db.run("SET statement_timeout = 0; SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 15")
        if not db.value(f"SELECT pg_try_advisory_lock({evidence.MIGRATION_LOCK})"):
            print("Waiting for a migration or another load to finish")
            db.run(f"SELECT pg_advisory_lock({evidence.MIGRATION_LOCK})")
        yield db


def install_procedures(db: Database) -> None:
    db.run(Path(__file__).with_name("load.sql").read_text())


def record(db: Database, steps: Iterable[str]) -> None:
    for step in steps:
        db.run("INSERT INTO awx_krm.completed_steps (name) VALUES (%s) ON CONFLICT DO NOTHING", step)


def retire_task_pods(db: Database) -> None:
    """A dump lists the task pods of its time as ready, and for a minute AWX would give them jobs, which then fail."""
    if db.has_column("main_instance", "node_state"):
        pods = "node_type IN ('control', 'hybrid') AND node_state = 'ready'"
        db.run(f"UPDATE main_instance SET node_state = 'unavailable' WHERE {pods}")


class Load:
    """One step that replaces the data of an instance."""

    def __init__(self, config: LoadConfig) -> None:
        self.instance, self.step = config["instance"], config["step"]

    def target(self) -> Parameters:
        secret, client, bundle = map(job.mounted, ("database", "database-client", "bundle"))
        return database.parameters(self.instance["database"], secret, client, bundle)

    def not_its_turn(self) -> str | None:
        for use in self.instance["secrets"]:
            if use["key"] in DATABASE_SECRETS and not job.mounted(DATABASE_SECRETS[use["key"]]):
                return f"Secret {use['name']}, which no backup brings back. Create it."
        with database.connect(self.target()) as db:
            done = db.completed_steps()
        earlier = self.instance["steps"][: self.instance["steps"].index(self.step)]
        return next((f"{step} to finish" for step in earlier if step not in done), None)

    def is_done(self) -> bool:
        """Waits for this step's turn, and clears away what an earlier try left."""
        job.wait(self.not_its_turn)
        with database.connect(self.target()) as db:
            # Without the lock, so that a Job with nothing to do never holds up a running AWX.
            if self.step in db.completed_steps() and not db.value("SELECT to_regnamespace('awx_krm_trash')"):
                return True
        with locked(self.target()) as db:
            if db.value("SELECT current_schema()") != "public":
                raise job.Refusal("this user's tables are not in the schema public, and only that one can be loaded.")
            try:
                install_procedures(db)
            except psycopg.errors.InsufficientPrivilege as error:
                remedy = "As an administrator, run: GRANT CREATE ON DATABASE <database> TO <AWX's user>."
                raise job.Refusal(f"{error}. {remedy}") from None
            db.run("CALL awx_krm.undo_load()")
            return self.step in db.completed_steps()

    def holds_data(self) -> bool:
        with database.connect(self.target()) as db:
            return db.value("SELECT EXISTS (SELECT FROM awx_krm.contents('public'))")

    def await_fence(self, *others: Parameters) -> None:
        def still_running() -> str | None:
            connections = map(fence.open_connection, (self.target(), *others))
            return fence.running_pod(self.instance["name"], self.step) or next(filter(None, connections), None)

        job.wait(still_running)

    def ask_for(self, dump: Path) -> None:
        job.write_env("load", {**database.variables(self.target()), "DUMP": str(dump), "STEP": self.step}, [])

    def commit(
        self,
        inherited: Iterable[str] = (),
        along: contextlib.AbstractContextManager[None] | None = None,
        loaded: bool = True,
    ) -> None:
        """Commits the load, within what goes along with it. Inherited steps were done in the copied database."""
        self.await_fence()
        with locked(self.target()) as db:
            if self.step in db.completed_steps():
                print("Another Job has done this.")
                return
            try:
                with along or contextlib.nullcontext(), db.connection.transaction():
                    if loaded:
                        db.run("CALL awx_krm.commit_load(%s)", self.step)
                        retire_task_pods(db)
                    record(db, [self.step, *inherited])
            except BaseException:
                db.run("CALL awx_krm.undo_load()")
                raise
            # Still under the lock: AWX would take an old partition's name as proof that it has the partition.
            db.run("CALL awx_krm.empty_trash()")
        print(f"{self.step} is done.")
