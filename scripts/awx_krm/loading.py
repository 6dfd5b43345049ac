"""The part that a restore and a move share: before load.sh runs, and after."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

import psycopg

from . import database, evidence, job, kube_api, steps
from .config import Description, LoadConfig
from .database import Parameters
from .evidence import Code, Database, Obstacle, tell
from .fence import LONGEST_APPLY, Fence, retire_task_pods

# The folder of each Secret that reaching the database takes, by its key in a backup.
DATABASE_SECRETS = {"postgresConfigurationSecret": "database", "postgres_client_cert_secret": "database-client"}
# load.sh takes this advisory lock too.
LOAD_LOCK = "hashtext('awx-krm-load')"


def take_lock(db: Database, lock: str, obstacle: Obstacle) -> None:
    db.run("SET statement_timeout = 0; SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 15")
    if not db.value(f"SELECT pg_try_advisory_lock({lock})"):
        obstacle.announce()
        db.run(f"SELECT pg_advisory_lock({lock})")
        tell(Code.DONE_WAITING, "Done waiting.")


def install_procedures(db: Database) -> None:
    if problem := db.schema_problem():
        raise job.Refusal(problem)
    try:
        steps.create_table(db)
        db.run(Path(__file__).with_name("load.sql").read_text())
    except psycopg.errors.InsufficientPrivilege as error:
        remedy = "As an administrator, run: GRANT CREATE ON DATABASE <database> TO <AWX's user>."
        raise job.Refusal(f"{error}. {remedy}") from None


class Load:
    """One step that replaces the data of an instance."""

    def __init__(self, config: LoadConfig) -> None:
        self.instance, self.step, self.drain_seconds = config["instance"], config["step"], config["drain_seconds"]

    def target(self) -> Parameters:
        secret, client, bundle = map(job.mounted, ("database", "database-client", "bundle"))
        return database.parameters(self.instance["database"], secret, client, bundle)

    def is_wanted(self) -> bool:
        """A Job that nothing prunes outlives its commit. The AWX's ConfigMap says what the present one asks for."""
        response = kube_api.request("GET", f"configmaps/{self.instance['name']}-scripts", expect=404)
        if not response.ok:
            return False
        current: Description = json.loads(response.json()["data"]["instance.json"])
        digest = os.environ.get("RESTORE_DIGEST")
        return self.step in current["steps"] and digest in (None, current.get("restore_digest"))

    def check_wanted(self) -> None:
        if not self.is_wanted():
            raise job.Refusal(f"{self.step} has been changed or taken out of the input. No data was changed.")

    def not_its_turn(self) -> Obstacle | None:
        self.check_wanted()
        for use in self.instance["secrets"]:
            if use["key"] in DATABASE_SECRETS and not job.mounted(DATABASE_SECRETS[use["key"]]):
                return Obstacle(
                    f"Secret {use['name']}, which no backup brings back. Create it, or correct "
                    "spec.postgres_configuration_secret or spec.postgres_client_cert_secret.",
                    Code.MISSING_SECRET,
                )
        with database.connect(self.target()) as db:
            done = db.completed_steps()
        earlier = self.instance["steps"][: self.instance["steps"].index(self.step)]
        return next((Obstacle(f"{step} to finish", Code.STEP_PENDING) for step in earlier if step not in done), None)

    def await_turn(self) -> None:
        not_applied = Obstacle(f"the AWX to be applied with {self.step}")
        job.wait(lambda: None if self.is_wanted() else not_applied, LONGEST_APPLY)
        job.wait(self.not_its_turn)

    @contextlib.contextmanager
    def locked(self) -> Iterator[Database]:
        """Connects, and keeps other loads out."""
        with database.connect(self.target()) as db:
            take_lock(db, LOAD_LOCK, Obstacle("another load to finish"))
            yield db

    def is_done(self) -> bool:
        """Waits for this step's turn, and clears away what an earlier try left."""
        self.await_turn()
        with database.connect(self.target()) as db:
            if self.step in db.completed_steps() and not db.value("SELECT to_regnamespace('awx_krm_trash')"):
                return True
        with self.locked() as db:
            install_procedures(db)
            db.run("CALL awx_krm.undo_load()")
            return self.step in db.completed_steps()

    def holds_data(self) -> bool:
        with database.connect(self.target()) as db:
            return db.value("SELECT EXISTS (SELECT FROM awx_krm.contents(awx_krm.home()))")

    def ask_for(self, dump: Path, schema: str) -> None:
        """The schema is the one with AWX's tables in the dump, or nothing if it is not known."""
        variables = {"DUMP": str(dump), "SCHEMA": schema, "STEP": self.step, "LOAD": os.environ["JOB_UID"]}
        job.write_env("load", {**database.variables(self.target()), **variables}, [])

    def stop_awx_on(self, source: Database) -> None:
        """For a move. The gate lets no pod start until that is done."""
        fence = Fence(self.instance["name"], source, self.check_wanted)
        fence.let_work_finish(self.drain_seconds)
        fence.stop_awx(may_be_starting=False)

    @contextlib.contextmanager
    def finishing(self, loaded: bool = True) -> Iterator[Database | None]:
        """Undoes the load if the body fails. It gives None if nothing is left to do."""
        with self.locked() as db:
            if self.step in db.completed_steps():
                print("Another Job has done this.")
                yield None
                return
            if loaded and not db.run("SELECT 1 FROM awx_krm.loaded WHERE step = %s", os.environ["JOB_UID"]):
                raise SystemExit("Another Job has undone this load.")
            try:
                yield db
            except BaseException:
                db.run("CALL awx_krm.undo_load()")
                raise
            # Still under the locks: AWX would take an old partition's name as proof that it has the partition.
            db.run("CALL awx_krm.empty_trash()")
        print(f"{self.step} is done.")

    def shut_out_awx(self, db: Database) -> None:
        """AWX stays stopped for as long as the connection lasts, so it comes back by itself if this pod dies."""
        fence = Fence(self.instance["name"], db, self.check_wanted)
        fence.let_work_finish(self.drain_seconds)
        take_lock(db, evidence.MIGRATION_LOCK, db.lock_obstacle("a migration"))
        fence.stop_awx(may_be_starting=bool(db.identity()))

    @contextlib.contextmanager
    def committing(self, db: Database, done: steps.Steps, loaded: bool = True) -> Iterator[None]:
        """The body sees the new data, and what it writes is committed along with it."""
        if loaded:
            db.run("CALL awx_krm.make_way()")
        with db.connection.transaction():
            if loaded:
                db.run("CALL awx_krm.commit_load()")
                retire_task_pods(db)
            steps.record(db, done)
            yield

    def finish_move(self, inherited: steps.Steps) -> None:
        with self.finishing() as db:
            if db:
                self.shut_out_awx(db)
                if self.holds_data():
                    raise job.Refusal("the new database has got data meanwhile, which a move never replaces.")
                with self.committing(db, inherited | {self.step: None}):
                    pass
