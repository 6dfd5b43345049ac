"""Creates the coming hours' partitions of AWX's event tables, under the names that AWX looks for."""

import contextlib
from datetime import UTC, datetime, timedelta

from psycopg import errors, sql

from .evidence import Database

EVENT_TABLES = """
    SELECT relname FROM pg_class
    WHERE relkind = 'p' AND pg_table_is_visible(oid) AND relname ~ '^main_.*event$'
"""
CREATE = """
    CREATE TABLE {partition} (LIKE {table} INCLUDING DEFAULTS INCLUDING CONSTRAINTS);
    ALTER TABLE {table} ATTACH PARTITION {partition} FOR VALUES FROM ({start}) TO ({end})
"""
HOUR = timedelta(hours=1)


def create(db: Database, hours: int, lock_timeout: str) -> None:
    """Gives way to a lock: the Job matters more, and AWX makes the partitions that it lacks."""
    db.run("SELECT set_config('lock_timeout', %s, false)", lock_timeout)
    try:
        create_missing(db, hours)
    except errors.LockNotAvailable:
        print("An event table is locked, so its partitions were not created ahead.")


def create_missing(db: Database, hours: int) -> None:
    this_hour = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
    for table in db.column(EVENT_TABLES):
        for start in (this_hour + HOUR * ahead for ahead in range(hours)):
            partition = f"{table}_{start:%Y%m%d_%H}"
            if db.value("SELECT to_regclass(%s)", partition):
                continue
            names = {"table": sql.Identifier(table), "partition": sql.Identifier(partition)}
            # AWX may be creating it too, or another partition may cover the hour.
            with contextlib.suppress(errors.DuplicateTable, errors.UniqueViolation, errors.InvalidObjectDefinition):
                db.run(sql.SQL(CREATE).format(**names, start=str(start), end=str(start + HOUR)))
