"""When the content may be applied: on a migrated AWX that answers, and beside no other run, restore or migration.

A run shares the migration lock, as a pod's gate does, so it keeps no pod from starting. It gives the lock up as soon as
something waits for it, and starts again afterwards.
"""

import contextlib
import threading
import time
from collections.abc import Iterator

import awx
import psycopg
import requests
import urllib3

from . import database, evidence, hold, job, secret_key, state
from .content_commit import Commit, describe
from .content_login import Login
from .evidence import APPLYING_CONTENT, HALF_LOADED, MIGRATION_LOCK, Code, Database, Obstacle

CONTENT_LOCK = "hashtext('awx-krm-content')"
IN_LINE = f"""
    SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database
    WHERE locktype = 'advisory' AND objid = {MIGRATION_LOCK}::oid AND NOT granted AND datname = current_database()
"""
# Seconds between two looks at the lock, and between two at the commit and the token.
LOCK_INTERVAL, COMMIT_INTERVAL = 0.5, 10.0


class GiveWay(BaseException):
    """Ends a run that starts again later. It is no Exception, so that nothing takes it for one object's failure."""


def mounted_key() -> bytes:
    return job.mounted("secret-key").get("secret_key", b"").strip()


class Turn:
    db: Database
    key: bytes
    login: Login

    def __init__(self, commit: Commit) -> None:
        self.commit, self.config = commit, commit.config
        self.connection = contextlib.ExitStack()
        self.mutex = threading.Lock()
        self.ending: BaseException | None = None
        self.lock_seen = self.commit_seen = time.monotonic()

    def connect(self) -> None:
        secret, client, bundle = map(job.mounted, ("database", "database-client", "bundle"))
        parameters = database.parameters(self.config["instance"]["database"], secret, client, bundle)
        # Under that name no restore waits for the connection to end.
        self.db = self.connection.enter_context(database.connect(parameters | {"application_name": "awx-krm-gate"}))
        self.connection.callback(self.unlock)
        # Without these, the locks of a pod whose node has died would stay for hours.
        self.db.run("SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 15")

    def unlock(self) -> None:
        """The server would free the locks only a moment after the connection has ended."""
        with contextlib.suppress(psycopg.OperationalError):
            self.db.run("SELECT pg_advisory_unlock_all()")

    def take_locks(self) -> Obstacle | None:
        if not self.db.value(f"SELECT pg_try_advisory_lock({CONTENT_LOCK})"):
            return Obstacle("another run of the content to finish")
        if not self.db.value(f"SELECT pg_try_advisory_lock_shared({MIGRATION_LOCK})"):
            return self.db.lock_obstacle("the migration Job")
        self.db.run("SELECT set_config('application_name', %s, false)", APPLYING_CONTENT)
        return None

    def unfinished_step(self) -> Obstacle | None:
        if self.db.is_half_loaded():
            return HALF_LOADED
        if pending := sorted(set(self.config["instance"]["steps"]) - self.db.completed_steps()):
            return Obstacle(f"{', '.join(pending)} to finish", Code.STEP_PENDING)
        if self.config["held"] and not hold.is_on(self.db):
            return Obstacle("the Job of the AWXRestore to hold the automation", Code.STEP_PENDING)
        return None

    def left_for_migration(self) -> Obstacle | None:
        self.key = mounted_key()
        if max(evidence.image_migrations("main")) not in self.db.migrations("main"):
            task = "migrate the database"
        elif "secret_key" not in self.config["skip_checks"] and (
            secret_key.opens(self.key, self.db.stored_secrets()) is False
        ):
            task = "encrypt the stored secrets with the present secret key"
        elif absent := self.not_set_up():
            task = "set up " + ", ".join(absent)
        else:
            return None
        return Obstacle("the migration Job to " + task, Code.MIGRATION_PENDING)

    def not_set_up(self) -> list[str]:
        """The content may refer to what the same commit adds to the AWX. What was deleted by hand is not waited for."""
        absent = set(self.config["container_groups"]) - set(self.db.column("SELECT name FROM main_instancegroup"))
        absent |= set(self.config["hop_nodes"]) - set(self.db.column("SELECT hostname FROM main_instance"))
        if absent:
            with contextlib.suppress(requests.RequestException):
                made = state.read(self.commit.instance)
                absent -= {name for key in ("container_groups", "hop_nodes") for name in made.get(key, "").splitlines()}
        return sorted(absent)

    def silent_api(self) -> Obstacle | None:
        # The certificate of a passthrough Route is not made out to the Service.
        urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        with requests.Session() as session:
            session.trust_env = False
            try:
                url = self.config["url"] + "api/v2/ping/"
                response = session.get(url, timeout=10, verify=False, allow_redirects=False)
                if response.status_code != 200:
                    raise requests.HTTPError(response=response)
                version = response.json().get("version")
            except requests.RequestException as error:
                return Obstacle(f"AWX's API: {describe(error)}")
        # An older one would pass over the fields that it does not know.
        return None if version == awx.__version__ else Obstacle(f"AWX's web pods to run version {awx.__version__}")

    def obstacle(self) -> Obstacle | None:
        """Keeps the connection, and with it the locks, only if there is none."""
        self.commit.check()
        with contextlib.ExitStack() as undo:
            undo.push(self.connection)
            self.connect()
            found = self.take_locks() or self.unfinished_step() or self.left_for_migration() or self.silent_api()
            if not found:
                undo.pop_all()
            return found

    @contextlib.contextmanager
    def taken(self) -> Iterator[None]:
        job.wait(self.obstacle)
        with self.connection:
            try:
                self.login = Login(self.db)
                with contextlib.closing(self.login):
                    yield
            except psycopg.OperationalError:
                if not self.db.connection.broken:
                    raise
                raise GiveWay("The connection to the database was lost, and its locks with it.") from None

    def pulse(self) -> None:
        """Call it before each request. Once it has raised, it raises in every thread."""
        with self.mutex:
            if not self.ending:
                try:
                    self.look()
                except BaseException as ending:
                    self.ending = ending
            if self.ending:
                raise self.ending

    def look(self) -> None:
        now = time.monotonic()
        if now - self.lock_seen >= LOCK_INTERVAL:
            self.lock_seen = now
            if self.db.run(IN_LINE):
                raise GiveWay("Giving way to a restore, a migration or a new secret key.")
        if now - self.commit_seen >= COMMIT_INTERVAL:
            self.commit_seen = now
            self.commit.check()
            self.login.renew()
