"""The record, in the database, of the restores and moves that it has had. A step runs once for its name."""

from .evidence import Database

TABLE = """
    CREATE SCHEMA IF NOT EXISTS awx_krm;
    CREATE TABLE IF NOT EXISTS awx_krm.completed_steps (
        name text PRIMARY KEY,
        completed timestamptz NOT NULL DEFAULT now()
    );
    ALTER TABLE awx_krm.completed_steps ADD IF NOT EXISTS source text
"""
RECORD = """
    INSERT INTO awx_krm.completed_steps (name, source) VALUES (%s, %s)
    ON CONFLICT (name) DO UPDATE SET source = coalesce(excluded.source, completed_steps.source)
"""

# Each step's name, and for a restore the backup that it was asked for, if that is known.
Steps = dict[str, str | None]


def create_table(db: Database) -> None:
    if not db.has_column("awx_krm.completed_steps", "source"):
        db.run(TABLE)


def read(db: Database) -> Steps:
    if not db.has_column("awx_krm.completed_steps", "source"):
        return dict.fromkeys(db.completed_steps())
    return dict(db.run("SELECT name, source FROM awx_krm.completed_steps"))


def record(db: Database, steps: Steps) -> None:
    for name, source in steps.items():
        create_table(db)
        db.run(RECORD, name, source)


def without_upgrades(steps: Steps) -> Steps:
    """Another server's upgrades say nothing of this one's version."""
    return {name: source for name, source in steps.items() if not name.startswith("upgrade/")}
