"""What the gate and the Jobs go by: the mounted files, the state ConfigMap, the image and the database.

It also writes the lines that `awx-krm status` reads: a running pod of 0.2.0 would not get a new module for that.
"""

import importlib.util
import json
import pkgutil
import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple, NotRequired, TypedDict

RENDERED, MOUNTS = Path("/opt/awx-krm"), Path("/etc/awx-krm")
# The exit code on which a Job fails with no other try. The end of the log becomes the pod's message.
REFUSED = 3
# The gate shares this advisory lock. A migration and the commit of a load take it alone.
MIGRATION_LOCK = "hashtext('awx-migrate')"
# Without these, the lock of a pod whose node has died would stay for hours.
KEEPALIVES = "SELECT set_config('tcp_keepalives_idle', '15', false), set_config('tcp_keepalives_interval', '15', false)"
# The stages of version_change.py, which names its connection after them.
DRAINING, TAKING_OVER = "awx-krm-draining", "awx-krm-taking-over"
# The connection of a run of the content. It shares the migration lock, and gives it to whoever waits in line.
APPLYING_CONTENT = "awx-krm-content"
CIPHERTEXT = re.compile(r"\$encrypted\$(?:UTF8\$)?AESCBC\$[\w+/=]+")
ENCRYPTED_COLUMNS = {
    "main_credential": "inputs",
    "conf_setting": "value",
    "main_notificationtemplate": "notification_configuration",
    "main_oauth2application": "client_secret",
}


class Code(StrEnum):
    """What a line means to `awx-krm status`. `awx-krm explain CODE` describes each."""

    WAITING = "waiting"
    BLOCKED = "blocked"
    AWX_CONNECTED = "awx-connected"
    DATABASE_UNREACHABLE = "database-unreachable"
    JOBS_RUNNING = "jobs-running"
    LOAD_UNFINISHED = "load-unfinished"
    MIGRATION_PENDING = "migration-pending"
    MISSING_SECRET = "missing-secret"
    STEP_PENDING = "step-pending"
    TAKING_OVER = "taking-over"
    DONE_WAITING = "done-waiting"
    MIGRATING = "migrating"
    MADE_BEFORE = "made-before"
    REFUSED = "refused"
    CONTENT_APPLIED = "content-applied"
    CONTENT_FAILED = "content-failed"
    NODE = "node"


def tell(code: Code, text: str, **values: object) -> None:
    """Logs a line for `awx-krm status`. The first sentence says what happens, and the rest what to do."""
    ending = " ".join([code, *(f"{name}={value}" for name, value in values.items())])
    print(*text.split(), f"[{ending}]", flush=True)


class Obstacle(NamedTuple):
    """What a script waits for, in words that follow "Waiting for"."""

    what: str
    code: Code = Code.WAITING

    def announce(self) -> None:
        tell(self.code, "Waiting for " + self.what)


HALF_LOADED = Obstacle(
    "a restore or move that has begun. If it was interrupted, "
    "let its Job run again, or run `CALL awx_krm.undo_load()` in the database.",
    Code.LOAD_UNFINISHED,
)


def read_config(name: str) -> Any:
    return json.loads((RENDERED / name).read_bytes())


def read_steps() -> list[str]:
    """The input's restores and moves. They may change while a pod waits."""
    file = RENDERED / "steps"
    return file.read_text().split() if file.exists() else []


def mounted(path: str) -> str:
    file = MOUNTS / path
    return file.read_text().strip() if file.exists() else ""


class BackupRecord(TypedDict):
    """A good backup, as the state ConfigMap has it."""

    claim: str
    s3: NotRequired[dict[str, str]]  # in place of a claim
    folder: str
    time: str
    database_id: str
    migrations: int
    last_migration: str


@dataclass(frozen=True)
class State:
    """What the migration Job recorded when it last ran. Before the first one, all is empty."""

    database_id: str
    postgres_major_version: int | None
    completed_steps: set[str]
    hop_nodes: set[str] | None  # None if they were not recorded
    way_back: BackupRecord | None  # from before the last change of the schema


def read_state() -> State:
    return State(
        database_id=mounted("state/database_id"),
        postgres_major_version=int(mounted("state/postgres_major_version") or 0) or None,
        completed_steps=set(mounted("state/completed_steps").splitlines()),
        hop_nodes=set(mounted("state/hop_nodes").splitlines()) if (MOUNTS / "state/hop_nodes").exists() else None,
        way_back=json.loads(mounted("state/way_back") or "null"),
    )


def image_migrations(app: str) -> set[str]:
    """The names of the migrations that this image has for one of AWX's apps. Django need not be set up."""
    package = importlib.util.find_spec(f"awx.{app}.migrations")
    folders = package and package.submodule_search_locations
    return {module.name for module in pkgutil.iter_modules(folders or []) if module.name[0].isdigit()}


def fork_of(migrations: set[str]) -> str | None:
    """Says whose migrations of the app main these are. None for those of both, or from before the two parted."""
    if "0183_auto_20230522_2151" in migrations:  # in every Ascender, and in no AWX
        # AWX can carry on from an early Ascender, and then adds this one of its own.
        return None if "0191_add_django_permissions" in migrations else "Ascender"
    # Ascender has this one too, but only after its own.
    return "AWX" if "0184_django_indexes" in migrations else None


class StoredSecret(NamedTuple):
    """An encrypted value, after the field name and the row id that went into its key."""

    field: str
    pk: int | None
    value: str


def stored_secrets(sample: str) -> list[StoredSecret]:
    """Reads the result of Database.sample_query."""
    found = []
    for table, pk, text in json.loads(sample):
        if table == "main_credential":
            inputs = json.loads(text).items()
            found += [StoredSecret(field, pk, value) for field, value in inputs if CIPHERTEXT.fullmatch(str(value))]
        elif table == "main_oauth2application":
            found.append(StoredSecret("value", None, text))
        else:
            found += [StoredSecret(ENCRYPTED_COLUMNS[table], pk, value) for value in CIPHERTEXT.findall(text)]
    return found


class Database:
    """Asks through Django's connection or psycopg's. It uses SQL, since the schema may be older than the models."""

    def __init__(self, connection: Any) -> None:
        self.connection = connection

    def run(self, statement: Any, *parameters: object) -> list[tuple[Any, ...]]:
        with self.connection.cursor() as cursor:
            cursor.execute(statement, parameters or None)
            return list(cursor.fetchall()) if cursor.description else []

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.run(query, *parameters)]

    def value(self, query: str, *parameters: object) -> Any:
        return self.column(query, *parameters)[0]

    def has_column(self, table: str, column: str) -> bool:
        columns = "SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass(%s) AND attname = %s"
        return bool(self.run(columns, table, column))

    def identity(self) -> str:
        """The moment of the first migration, or nothing if there is no AWX. Only a copy shares it."""
        if not self.has_column("django_migrations", "applied"):
            return ""
        first = self.value("SELECT min(applied) AT TIME ZONE 'UTC' FROM django_migrations")
        return first.isoformat() if first else ""

    def install_id(self, schema: str = "") -> str:
        """AWX's INSTALL_UUID, which labels its jobs' pods. A copy that awx-krm restores gets a new one."""
        table = f"{schema}.conf_setting".lstrip(".")
        if not self.has_column(table, "value"):
            return ""
        return "".join(self.column(f"SELECT btrim(value::text, '\"') FROM {table} WHERE key = 'INSTALL_UUID'"))

    def migrations(self, app: str, schema: str = "") -> set[str]:
        """The names of the migrations that were applied, by default in the schema that AWX uses."""
        table = f"{schema}.django_migrations".lstrip(".")
        if not self.has_column(table, "name"):
            return set()
        return set(self.column(f"SELECT name FROM {table} WHERE app = %s", app))

    def migration_count(self) -> int:
        return self.value("SELECT count(*) FROM django_migrations") if self.identity() else 0

    def schema(self) -> str:
        """Where AWX's tables are, or will be. Crunchy's and Percona's operators give each user a schema."""
        of_tables = """
            SELECT nspname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
            WHERE pg_class.oid = to_regclass('django_migrations')
        """
        return self.value(f"SELECT coalesce(({of_tables}), current_schema(), '')")

    def schema_problem(self) -> str | None:
        """Says why tables cannot be made beside AWX's, if so."""
        schema, current = self.schema(), self.value("SELECT current_schema()")
        if not current or not self.value("SELECT has_schema_privilege(current_schema(), 'CREATE')"):
            return (
                f"the database's user may not create tables in the schema {current or 'public'}. As an administrator, "
                f"run: GRANT ALL ON SCHEMA {current or 'public'} TO <AWX's user>. Or give the PostgresCluster the "
                'annotation postgres-operator.crunchydata.com/autoCreateUserSchema: "true".'
            )
        if schema != current:
            return (
                f"AWX's tables are in the schema {schema}, but its user makes new ones in {current}. "
                f"As an administrator, run: ALTER ROLE <AWX's user> SET search_path = {schema}, {current}."
            )
        return None

    def has_session(self, name: str) -> bool:
        sessions = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
        return bool(self.run(sessions, name))

    def lock_obstacle(self, migration: str) -> Obstacle:
        """Says who has the migration lock or is next in line, given the words for a migration."""
        holders = self.column(f"""
            SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
            WHERE locktype = 'advisory' AND objid = {MIGRATION_LOCK}::oid AND mode = 'ExclusiveLock'
                AND datname = current_database()
            ORDER BY granted DESC
        """)
        if not holders:
            return Obstacle("the startup checks of other pods to finish")
        return Obstacle(f"{'a restore or move' if holders[0] == 'awx-krm-load' else migration} to finish")

    def completed_steps(self) -> set[str]:
        """The restores and moves that the database has had."""
        if not self.has_column("awx_krm.completed_steps", "name"):
            return set()
        return set(self.column("SELECT name FROM awx_krm.completed_steps"))

    def was_replaced_since(self, state: State) -> bool:
        """Whether a restore or a copy has brought other data. An upgrade only moves what was there."""
        return any(not step.startswith("upgrade/") for step in self.completed_steps() - state.completed_steps)

    def is_half_loaded(self) -> bool:
        """A restore or move keeps these schemas while it moves tables, and leaves them if it is cut off."""
        return bool(self.run("SELECT 1 FROM pg_namespace WHERE nspname IN ('awx_krm_aside', 'awx_krm_moving')"))

    def sample_query(self) -> str:
        """Returns a query for the newest rows that hold encrypted values, which also runs on a copy."""
        samples = [
            f"""ARRAY(SELECT json_build_array('{table}', id, {column}::text) FROM {table}
                WHERE {column}::text LIKE '%$encrypted$%AESCBC%' ORDER BY id DESC LIMIT 200)"""
            for table, column in ENCRYPTED_COLUMNS.items()
            if self.has_column(table, column)
        ]
        return f"SELECT to_json({' || '.join(['ARRAY[]::json[]', *samples])})::text"

    def stored_secrets(self) -> list[StoredSecret]:
        return stored_secrets(self.value(self.sample_query()))
