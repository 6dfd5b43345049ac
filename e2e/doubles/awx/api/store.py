"""Rows and links in the database, for the time of one request."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from .schema import CATALOG, FIELDS, LINKS, ROLES, TABLES, TEMPLATES, Row, role_id, singular

ROLE_NAMES = {"adhoc": "Ad Hoc", "approval": "Approve"}


class Refused(Exception):
    def __init__(self, body: Any, status: int = 400) -> None:
        self.body, self.status = body, status


def now() -> str:
    return f"{datetime.now(UTC):%FT%T.%fZ}"


def blank(kind: str) -> Row:
    """AWX names no default for some fields."""
    empty = {"string": "", "choice": "", "boolean": False}
    return {key: known.get("default", empty.get(known["type"])) for key, known in FIELDS.get(kind, {}).items()}


def key_of(kind: str) -> str:
    return "unifiedjobtemplate_ptr_id" if kind in TEMPLATES else "id"


@dataclass
class Store:
    connection: Any
    # The playbooks by URL. None is a repository that cannot be fetched, and any other has site.yml.
    repositories: Mapping[str, list[str] | None] = field(default_factory=dict)
    task_pod: bool = True
    user: Row = field(default_factory=dict)
    loaded: dict[str, dict[int, Row]] = field(default_factory=dict)
    pairs: dict[str, list[tuple[int, int]]] = field(default_factory=dict)

    def sql(self, statement: str, *parameters: Any) -> list[Any]:
        cursor = self.connection.execute(statement, parameters)
        return list(cursor) if cursor.description else []

    def by_id(self, kind: str) -> dict[int, Row]:
        if kind == "unified_job_templates":
            return {pk: row for template in TEMPLATES for pk, row in self.by_id(template).items()}
        if kind not in self.loaded:
            self.loaded[kind] = self.roles() if kind == "roles" else self.load(kind)
        return self.loaded[kind]

    def load(self, kind: str) -> dict[int, Row]:
        select = "SELECT id, fields::text FROM double_object WHERE type = %s ORDER BY id"
        rows = {pk: json.loads(fields) for pk, fields in self.sql(select, kind)}
        if kind in TABLES:
            table, columns = TABLES[kind]
            names = ", ".join(f'{column} AS "{column.removesuffix("_id")}"' for column in columns.split())
            select = f"SELECT pk, to_jsonb(t)::text FROM (SELECT {key_of(kind)} AS pk, {names} FROM {table}) t"
            rows = {pk: rows.get(pk, {}) | json.loads(fields) for pk, fields in self.sql(select + " ORDER BY pk")}
        for pk, row in rows.items():
            row.pop("pk", None)
            if isinstance(row.get("extra_data"), str):
                row["extra_data"] = json.loads(row["extra_data"])
            if kind == "credential_types" and row["namespace"]:
                row |= CATALOG["credential_types"][row["namespace"]] | {"managed": True}
            if kind == "instances":
                row |= self.mesh_facts(pk, row.get("peers") or [])
            rows[pk] = blank(kind) | {"created": "2020-01-01T00:00:00Z"} | row | {"id": pk, "_type": kind}
        return rows

    def mesh_facts(self, node: int, peers: list[int]) -> Row:
        """AWX works these out from the addresses."""
        (own,) = self.rows("receptor_addresses", instance=node, canonical=True) or [{}]
        return {
            "listener_port": own.get("port"),
            "peers_from_control_nodes": own.get("peers_from_control_nodes", False),
            "peers": [address for address in peers if address in self.by_id("receptor_addresses")],
        }

    def roles(self) -> dict[int, Row]:
        roles = (
            {
                "id": role_id(kind, row["id"], role),
                "name": ROLE_NAMES.get(role, role.replace("_", " ").title()),
                "role_field": role + "_role",
                "content_type": singular(kind),
                "object_id": row["id"],
                "_type": "roles",
                "_of": row,
            }
            for kind, names in ROLES.items()
            for row in self.rows(kind)
            for role in names.split()
        )
        return {role["id"]: role for role in roles}

    def rows(self, kind: str, /, **equal: Any) -> list[Row]:
        return [row for row in self.by_id(kind).values() if all(row.get(key) == equal[key] for key in equal)]

    def get(self, kind: str, pk: int) -> Row:
        if pk not in self.by_id(kind):
            raise Refused({"detail": "Not found."}, 404)
        return self.by_id(kind)[pk]

    def new(self, kind: str) -> Row:
        table = TABLES.get(kind, ("", ""))[0]
        sequence = "SELECT nextval(coalesce(to_regclass(%s), 'double_object_id_seq'))"
        ((pk,),) = self.sql(sequence, table + "_id_seq")
        return blank(kind) | {"id": pk, "_type": kind, "created": now()}

    def save(self, row: Row) -> Row:
        kind, pk = row["_type"], row["id"]
        rest = dict(row)
        if kind in TABLES:
            table, columns = TABLES[kind][0], TABLES[kind][1].split()
            values = {column: rest.pop(column.removesuffix("_id")) for column in columns} | {key_of(kind): pk}
            names, changed = ", ".join(values), ", ".join(f"{column} = excluded.{column}" for column in columns)
            insert = f"INSERT INTO {table} ({names}) SELECT {names} FROM jsonb_populate_record(NULL::{table}, %s)"
            self.sql(f"{insert} ON CONFLICT ({key_of(kind)}) DO UPDATE SET {changed}", json.dumps(values))
        insert = "INSERT INTO double_object VALUES (%s, %s, %s)"
        self.sql(insert + " ON CONFLICT (type, id) DO UPDATE SET fields = excluded.fields", kind, pk, json.dumps(rest))
        self.loaded.get(kind, {})[pk] = row
        self.loaded.pop("roles", None)
        return row

    def add(self, kind: str, /, **fields: Any) -> Row:
        return self.save(self.new(kind) | fields)

    def remove(self, row: Row) -> None:
        kind, pk = row["_type"], row["id"]
        if kind in TABLES:
            self.sql(f"DELETE FROM {TABLES[kind][0]} WHERE {key_of(kind)} = %s", pk)
        self.sql("DELETE FROM double_object WHERE type = %s AND id = %s", kind, pk)
        self.by_id(kind).pop(pk, None)

    def members(self, row: Row, path: str) -> list[Row]:
        """In the order of attachment."""
        link = LINKS[row["_type"], path]
        if link.table not in self.pairs:
            select = "SELECT owner, member FROM double_link WHERE name = %s ORDER BY id"
            self.pairs[link.table] = self.sql(select, link.table)
        pairs = (pair if link.columns else pair[::-1] for pair in self.pairs[link.table])
        present = self.by_id(link.members)
        return [present[member] for owner, member in pairs if owner == row["id"] and member in present]

    def link(self, row: Row, path: str, member: Row, wanted: bool = True) -> bool:
        """Says whether that has changed anything."""
        link = LINKS[row["_type"], path]
        if wanted == any(other["id"] == member["id"] for other in self.members(row, path)):
            return False
        insert = "INSERT INTO double_link (name, owner, member) VALUES (%s, %s, %s)"
        delete = "DELETE FROM double_link WHERE name = %s AND owner = %s AND member = %s"
        pair = (row["id"], member["id"]) if link.columns else (member["id"], row["id"])
        self.sql(insert if wanted else delete, link.table, *pair)
        del self.pairs[link.table]
        return True

    def owners(self, member: Row) -> list[tuple[Row, str]]:
        """Lists the rows that have it in a link, each with the link's path."""
        return [
            (row, path)
            for (kind, path), link in LINKS.items()
            if link.members == member["_type"] and link.columns
            for row in self.rows(kind)
            if any(other["id"] == member["id"] for other in self.members(row, path))
        ]
