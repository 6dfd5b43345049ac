"""Moves the stored secrets from one secret key to another.

It knows none of AWX's models. It searches every column for encrypted values, and a value's signature shows which key
and which field it was made with. So it also finds those that `awx-manage regenerate_secret_key` leaves behind.
"""

import base64
import hmac
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from psycopg import sql

from . import secret_key
from .evidence import CIPHERTEXT, Database, StoredSecret

# Each table of a schema with its primary key, and its columns that can hold text. The tables of job events are left
# out: they are most of a database, and hold only what playbooks have printed. AWX partitions no others.
TABLES = r"""
    SELECT c.relname, coalesce(pk.attname, 'ctid'), coalesce(format_type(pk.atttypid, NULL), 'tid'),
        array_agg(a.attname::text), array_agg(format_type(a.atttypid, a.atttypmod))
    FROM pg_class c
    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
    JOIN pg_type t ON t.oid = a.atttypid AND (t.typcategory IN ('S', 'A') OR t.typname IN ('json', 'jsonb'))
    LEFT JOIN pg_index i ON i.indrelid = c.oid AND i.indisprimary AND i.indnkeyatts = 1
    LEFT JOIN pg_attribute pk ON pk.attrelid = c.oid AND pk.attnum = i.indkey[0]
    WHERE c.relnamespace = to_regnamespace(quote_ident(%s)) AND c.relkind = 'r' AND pg_has_role(c.relowner, 'USAGE')
        AND NOT c.relispartition AND c.relname !~ '^_unpartitioned_'
    GROUP BY 1, 2, 3 ORDER BY 1
"""
CELLS = """
    DECLARE cells NO SCROLL CURSOR FOR
    SELECT t.{pk}::text, cell.name, cell.text FROM {table} t, LATERAL (VALUES {columns}) cell (name, text)
    WHERE strpos(cell.text, '$AESCBC$') > 0
"""
UPDATE = """
    UPDATE {table} t SET {column} = cell.text::{type}
    FROM unnest(%s::text[], %s::text[]) cell (pk, text) WHERE t.{pk} = cell.pk::{pk_type}
"""
ROWS_AT_ONCE = 500


class Table(NamedTuple):
    schema: str
    name: str
    pk: str
    pk_type: str
    types: dict[str, str]  # by column

    def statement(self, text: str, **more: sql.Composable) -> sql.Composed:
        table, pk = sql.Identifier(self.schema, self.name), sql.Identifier(self.pk)
        return sql.SQL(text).format(table=table, pk=pk, pk_type=sql.SQL(self.pk_type), **more)


class Cell(NamedTuple):
    """A column's text in one row."""

    pk: str
    column: str
    text: str

    def readings(self, value: str) -> Iterator[StoredSecret]:
        """Lists the fields and ids that AWX may have put into the key of a value in this cell."""
        yield StoredSecret("value", None, value)  # a survey's default or answer, or an OAuth application's secret
        yield StoredSecret("", None, value)  # a field of django-ansible-base
        if not self.pk.isdecimal():
            return
        yield StoredSecret(self.column, int(self.pk), value)  # a setting, a notification, or a job's start_args
        try:
            inputs = dict(json.loads(self.text))  # of a credential
        except (ValueError, TypeError):
            return
        yield from (StoredSecret(name, int(self.pk), value) for name in inputs if inputs[name] == value)


@dataclass
class Census:
    """How many values are under each key. Those under neither are counted by table and column."""

    old: int = 0
    new: int = 0
    neither: Counter[str] = field(default_factory=Counter)


def tables(db: Database, schema: str) -> list[Table]:
    return [
        Table(schema, name, pk, pk_type, dict(zip(columns, types, strict=True)))
        for name, pk, pk_type, columns, types in db.run(TABLES, schema)
    ]


def batches(db: Database, table: Table) -> Iterator[list[Cell]]:
    """Reads the cells with encrypted values in one pass. Call it in a transaction."""
    columns = (sql.SQL("({}, t.{}::text)").format(name, sql.Identifier(name)) for name in table.types)
    db.run(table.statement(CELLS, columns=sql.SQL(", ").join(columns)))
    while rows := db.run(f"FETCH {ROWS_AT_ONCE} FROM cells"):
        yield [Cell(*row) for row in rows]
    db.run("CLOSE cells")


@dataclass(frozen=True, repr=False)
class Rekey:
    """Takes psycopg's own connection, and not Django's."""

    db: Database
    schema: str
    old: bytes
    new: bytes

    def census(self) -> Census:
        found = Census()
        for table in tables(self.db, self.schema):
            with self.db.connection.transaction():
                for cell in (cell for batch in batches(self.db, table) for cell in batch):
                    for value in CIPHERTEXT.findall(cell.text):
                        if reading(self.new, cell, value):
                            found.new += 1
                        elif reading(self.old, cell, value):
                            found.old += 1
                        else:
                            found.neither[f"{table.name}.{cell.column}"] += 1
        return found

    def converted(self, cell: Cell) -> str:
        def convert(match: re.Match[str]) -> str:
            secret = reading(self.old, cell, match[0])
            return encrypt_anew(secret, self.old, self.new) if secret else match[0]

        return CIPHERTEXT.sub(convert, cell.text)

    def convert(self, table: Table, batch: list[Cell]) -> None:
        changed: dict[str, dict[str, str]] = defaultdict(dict)
        for cell in batch:
            if (text := self.converted(cell)) != cell.text:
                changed[cell.column][cell.pk] = text
        for column, texts in changed.items():
            update = table.statement(UPDATE, column=sql.Identifier(column), type=sql.SQL(table.types[column]))
            self.db.run(update, list(texts), list(texts.values()))

    def run(self) -> Census:
        """Converts all or nothing, and returns what a second search has found before the commit."""
        with self.db.connection.transaction():
            for table in tables(self.db, self.schema):
                for batch in batches(self.db, table):
                    self.convert(table, batch)
            if (after := self.census()).old:
                raise SystemExit(f"{after.old} stored secrets would stay under the old key, so none was changed.")
        if after.neither:
            places = ", ".join(f"{count} in {place}" for place, count in sorted(after.neither.items()))
            print(f"Warning: neither key opens some stored secrets, which stay as they are: {places}.")
        return after


def reading(key: bytes, cell: Cell, value: str) -> StoredSecret | None:
    return next((secret for secret in cell.readings(value) if secret_key.has_signed(key, secret)), None)


def encrypt_anew(secret: StoredSecret, old: bytes, new: bytes) -> str:
    """A token has a version, a time, an IV, AES-CBC blocks and an HMAC. The new one is as long, so it fits."""
    token = secret_key.token_of(secret)
    head, old_iv, blocks, new_iv = token[:9], token[9:25], token[25:-32], os.urandom(16)
    (_, old_key), (signing_key, new_key) = secret_key.derive(old, secret), secret_key.derive(new, secret)
    padded = Cipher(algorithms.AES(old_key), modes.CBC(old_iv)).decryptor().update(blocks)
    signed = head + new_iv + Cipher(algorithms.AES(new_key), modes.CBC(new_iv)).encryptor().update(padded)
    token = signed + hmac.digest(signing_key, signed, "sha256")
    return secret.value.rpartition("$")[0] + "$" + base64.b64encode(base64.urlsafe_b64encode(token)).decode()
