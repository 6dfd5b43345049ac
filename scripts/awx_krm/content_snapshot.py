"""Reads what AWX has, as far as the items name it.

Objects come from the API, in pages. What the API hides, or gives only at a request for each object, comes from the
database: secrets, links and hosts. Nothing is written here.
"""

import json
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from .content_api import Api, Refused
from .content_items import Item, Ref, Row, name_field, name_in_awx, references
from .content_secrets import reveal
from .evidence import Database

# Of the names in one request. nginx takes a line of 8 KiB.
QUERY_BYTES = 5000
HOST_COLUMNS = ("id", "name", "description", "enabled", "instance_id", "variables", "inventory_id")

# By type: its table, that table's key, and the fields that the API does not show in full.
HIDDEN = {
    "users": ("auth_user", "id", ["password"]),
    "credentials": ("main_credential", "id", ["inputs"]),
    "notification_templates": ("main_notificationtemplate", "id", ["notification_configuration"]),
    "projects": ("main_project", "unifiedjobtemplate_ptr_id", ["webhook_key"]),
    "job_templates": ("main_jobtemplate", "unifiedjobtemplate_ptr_id", ["survey_spec", "webhook_key"]),
    "workflow_job_templates": ("main_workflowjobtemplate", "unifiedjobtemplate_ptr_id", ["survey_spec", "webhook_key"]),
    "workflow_job_template_nodes": ("main_workflowjobtemplatenode", "id", ["extra_data"]),
    "schedules": ("main_schedule", "id", ["extra_data"]),
}
# By type: the model after which its link tables are named.
MODELS = {
    "organizations": "organization",
    "inventories": "inventory",
    "schedules": "schedule",
    "workflow_job_template_nodes": "workflowjobtemplatenode",
    **dict.fromkeys(["projects", "inventory_sources", "job_templates", "workflow_job_templates"], "unifiedjobtemplate"),
}


class Link(NamedTuple):
    """A table of links. Its texts may hold the {model} that has them."""

    table: str
    other: str
    owner: str = "{model}_id"
    is_ordered: bool = False


LINKS = {
    "credentials": Link("main_{model}_credentials", "credential_id"),
    "labels": Link("main_{model}_labels", "label_id"),
    "hosts": Link("main_group_hosts", "host_id", "group_id"),
    "children": Link("main_group_parents", "from_group_id", "to_group_id"),
    "instance_groups": Link("main_{model}instancegroupmembership", "instancegroup_id", is_ordered=True),
    "galaxy_credentials": Link("main_organizationgalaxycredentialmembership", "credential_id", is_ordered=True),
    "input_inventories": Link(
        "main_inventoryconstructedinventorymembership", "input_inventory_id", "constructed_inventory_id", True
    ),
    **{
        f"notification_templates_{on}": Link("main_{model}_notification_templates_" + on, "notificationtemplate_id")
        for on in ("started", "success", "error", "approvals")
    },
}
# The members of a group that an inventory source has made.
IMPORTED = {
    "hosts": "SELECT host_id FROM main_host_inventory_sources WHERE host_id = ANY(%s)",
    "children": "SELECT group_id FROM main_group_inventory_sources WHERE group_id = ANY(%s)",
}


def slim(row: Row) -> Row:
    """Most of a row is links and summaries, too much to keep for thousands."""
    summary = row.pop("summary_fields", {})
    row.pop("related", None)
    if "object_roles" in summary:
        row["object_roles"] = {name: role["id"] for name, role in summary["object_roles"].items()}
    if "owners" in summary:
        row["owning_users"] = [owner["name"] for owner in summary["owners"] if owner["type"] == "user"]
    if summary.get("unified_job_template", {}).get("unified_job_type") == "workflow_approval":
        row["is_approval"] = True
    return row


def chunks(names: Iterable[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for name in sorted(names):
        if size > QUERY_BYTES:
            yield chunk
            chunk, size = [], 0
        chunk.append(name)
        size += len(quote(name, safe="")) + len("&or__input_field_name=")
    yield chunk


class Snapshot:
    def __init__(self, api: Api, db: Database, secret_key: bytes, items: list[Item]) -> None:
        self.api, self.db, self.secret_key = api, db, secret_key
        self.lock = threading.RLock()
        self.unread: dict[str, set[str]] = defaultdict(set)
        self.rows: dict[str, dict[str, list[Row]]] = defaultdict(dict)
        for item in items:
            for ref in (item, *references(item)):
                self.expect(ref)
            if former_name := item.get("former_name"):
                self.unread[item["type"]].add(former_name)

    def expect(self, ref: Ref) -> None:
        self.unread[ref["type"]].add(name_in_awx(ref))
        for other in filter(None, ref.get("of", {}).values()):
            self.expect(other)

    def named(self, kind: str, name: str) -> list[Row]:
        """The first question about a type reads all the names that are expected of it."""
        with self.lock:
            if name not in self.rows[kind]:
                self.read(kind, self.unread.pop(kind, set()) | {name})
            return self.rows[kind][name]

    def read(self, kind: str, names: set[str]) -> None:
        found: dict[str, list[Row]] = {name: [] for name in names}
        for row in self.fetch(kind, names):
            found.setdefault(row[name_field(kind)], []).append(row)
        with self.lock:
            self.rows[kind] |= found

    def fetch(self, kind: str, names: set[str]) -> Iterator[Row]:
        if kind == "hosts":
            for values in self.db.run(
                f"SELECT {', '.join(HOST_COLUMNS)} FROM main_host WHERE name = ANY(%s)", [*names]
            ):
                yield {column.replace("y_id", "y"): value for column, value in zip(HOST_COLUMNS, values, strict=True)}
            return
        for chunk in chunks(names):
            for row in self.api.rows(kind + "/", **{"or__" + name_field(kind): chunk}):
                if not row.get("pending_deletion"):
                    yield self.whole(kind, row)

    def by_id(self, kind: str, pk: int) -> Row | None:
        try:
            row = self.api.get(f"{kind}/{pk}/")
        except Refused as refusal:
            if refusal.status != 404:
                raise
            return None
        return None if row.get("pending_deletion") else self.whole(kind, row)

    def whole(self, kind: str, row: Row) -> Row:
        """The list of inventories lacks the fields of a constructed one's source."""
        is_partial = kind == "inventories" and row["kind"] == "constructed"
        return slim(self.api.get(f"constructed_inventories/{row['id']}/") if is_partial else row)

    def update(self, kind: str, row: Row) -> None:
        """Takes in an object that was written."""
        with self.lock:
            if (namesakes := self.rows[kind].get(row.get(name_field(kind), ""))) is not None:
                namesakes[:] = [*(other for other in namesakes if other["id"] != row["id"]), row]

    def forget(self, kind: str) -> None:
        with self.lock:
            self.unread[kind].update(self.rows.pop(kind, {}))

    def hidden(self, kind: str, row: Row, fields: Iterable[str]) -> Row:
        """Returns those of the fields that the API hides, decrypted."""
        table, pk, columns = HIDDEN.get(kind, ("", "", []))
        found = {}
        for column in set(columns).intersection(fields):
            for value in self.db.column(f"SELECT to_jsonb(t) -> %s FROM {table} t WHERE {pk} = %s", column, row["id"]):
                if column == "extra_data":  # AWX keeps this JSON in a column of text
                    value = json.loads(value or "{}")
                if value is not None:  # AWX lacks some of Ascender's columns
                    found[column] = reveal(self.secret_key, value, row["id"], column)
        return found

    def secret_setting(self, name: str) -> Any:
        rows = self.db.run(
            "SELECT id, value::text FROM conf_setting WHERE key = %s AND user_id IS NULL ORDER BY id", name
        )
        return reveal(self.secret_key, json.loads(rows[0][1]), rows[0][0], "value") if rows else None

    def linked(self, kind: str, pk: int, path: str) -> list[int]:
        if path not in LINKS:
            return [row["id"] for row in self.api.rows(f"{kind}/{pk}/{path}/")]
        link, model = LINKS[path], MODELS.get(kind, "")
        if (kind, path) == ("workflow_job_templates", "notification_templates_approvals"):
            model = "workflowjobtemplate"
        table = link.table.format(model=model).replace("nodeinstancegroup", "nodebaseinstancegroup")
        order = "position, id" if link.is_ordered else "id"
        owner = link.owner.format(model=model)
        return self.db.column(f"SELECT {link.other} FROM {table} WHERE {owner} = %s ORDER BY {order}", pk)

    def imported(self, path: str, members: list[int]) -> set[int]:
        return set(self.db.column(IMPORTED[path], members)) if members and path in IMPORTED else set()

    def has_role(self, kind: str, grantee: Row, role: int) -> bool:
        if kind == "users":
            query = "SELECT 1 FROM main_rbac_roles_members WHERE role_id = %s AND user_id = %s"
            return bool(self.db.run(query, role, grantee["id"]))
        query = "SELECT 1 FROM main_rbac_roles_parents WHERE from_role_id = %s AND to_role_id = %s"
        return bool(self.db.run(query, role, grantee["object_roles"]["member_role"]))
