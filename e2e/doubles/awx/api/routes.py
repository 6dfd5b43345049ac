"""Takes a request: who asks, and for what. NotImplementedError marks what the double does not imitate."""

import base64
import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import parse_qsl

from django.contrib.auth.hashers import check_password

import awx

from . import reads, rules, settings, writes
from .fields import hidden
from .rules import refuse
from .schema import FIELDS, LINKS, NODES, REFERENCES, TYPES, Row, role_id, singular
from .store import Refused, Store

Answer = tuple[int, Any]
BULK_HOST_MAX_CREATE = 100
SOURCE_FIELDS = ("source_vars", "update_cache_timeout", "limit", "verbosity")


@dataclass
class Request:
    method: str
    path: str
    query: str
    body: bytes
    authorization: str


def answer(store: Store, request: Request) -> Answer:
    """As in AWX, a request is one transaction. Here they also take turns."""
    try:
        with store.connection.transaction():
            store.sql("SELECT pg_advisory_xact_lock(hashtext('double'))")
            return route(store, request)
    except Refused as refusal:
        return refusal.status, refusal.body
    except NotImplementedError as error:
        return 501, {"detail": f"The double lacks {error}: {request.method} {request.path}?{request.query}"}


def log_in(store: Store, request: Request) -> None:
    scheme, _, secret = request.authorization.partition(" ")
    users, may_write = [], True
    if scheme == "Bearer":
        for token in store.rows("tokens", token=secret):
            if datetime.fromisoformat(token["expires"]) > datetime.now(UTC):
                users, may_write = store.rows("users", id=token["user"]), "write" in token["scope"]
    elif scheme == "Basic" and settings.read(store)["AUTH_BASIC_ENABLED"]:
        name, _, password = base64.b64decode(secret).decode().partition(":")
        users = [user for user in store.rows("users", username=name) if check_password(password, user["password"])]
    refuse("detail", "Authentication credentials were not provided.", not users or not users[0]["is_active"], 401)
    store.user = users[0]
    allowed = store.user["is_superuser"] and (may_write or request.method in ("GET", "OPTIONS"))
    refuse(
        "detail", "You do not have permission to perform this action.", not allowed and "/me/" not in request.path, 403
    )


def route(store: Store, request: Request) -> Answer:
    method, body = request.method, json.loads(request.body or "{}")
    steps = request.path.partition("/api/v2/")[2].split("/")
    if steps == ["ping", ""]:
        return 200, {"version": awx.__version__}
    log_in(store, request)
    writes.seed(store)
    # So no write finds the work of the write before it done.
    if method == "GET" and store.task_pod:
        writes.work_in_background(store)

    def listing(rows: list[Row]) -> Answer:
        return 200, reads.page(store, rows, request.path, parse_qsl(request.query, keep_blank_values=True))

    match method, *steps:
        case "GET", "me", "":
            return listing([store.user])
        case "GET", "mesh_visualizer", "":
            return 200, reads.mesh(store)
        case "OPTIONS", "settings", "all", "":
            return 200, settings.describe()
        case "GET" | "PATCH", "settings", "all", "":
            settings.write(store, body)
            return 200, settings.read(store)
        case "POST", "bulk", "host_create", "":
            return create_hosts(store, body)
        case "POST", "constructed_inventories", "":
            return 201, constructed(store, writes.write(store, "inventories", {}, body | {"kind": "constructed"}), body)
        case "GET" | "PATCH", "constructed_inventories", pk, "":
            row = store.get("inventories", int(pk))
            return 200, constructed(store, writes.write(store, "inventories", row, body) if body else row, body)
        case "GET", kind, "" if kind in TYPES - {"constructed_inventories"}:
            return listing(store.rows(kind)[::-1])  # AWX promises no order
        case "POST", kind, "" if kind in FIELDS:
            return 201, reads.show(store, writes.write(store, kind, {}, body))
        case "GET", kind, pk, "" if kind in TYPES:
            return 200, reads.show(store, store.get(kind, int(pk)))
        case "PATCH", kind, pk, "" if kind in FIELDS:
            return 200, reads.show(store, writes.write(store, kind, store.get(kind, int(pk)), body))
        case "DELETE", kind, pk, "" if kind in FIELDS:
            return writes.delete(store, store.get(kind, int(pk))), None
        case _, kind, pk, path, "" if kind in TYPES:
            row = store.get(kind, int(pk))
            if method == "GET" and (rows := rows_below(store, row, path)) is not None:
                return listing(rows)
            return act(store, method, row, path, body)
    raise NotImplementedError("this path")


def create_hosts(store: Store, body: Row) -> Answer:
    hosts, inventory = body["hosts"], body["inventory"]
    refuse("__all__", "Number of hosts exceeds system setting BULK_HOST_MAX_CREATE", len(hosts) > BULK_HOST_MAX_CREATE)
    names = [host["name"] for host in hosts + store.rows("hosts", inventory=inventory)]
    refuse("__all__", "Hostnames must be unique in an inventory.", len(set(names)) < len(names))
    made = [writes.write(store, "hosts", {}, host | {"inventory": inventory}) for host in hosts]
    return 201, {"hosts": [{key: host[key] for key in ("id", *FIELDS["hosts"])} for host in made]}


def constructed(store: Store, inventory: Row, body: Row) -> Row:
    """Some of its fields are those of the source that AWX has made for it."""
    (source,) = store.rows("inventory_sources", inventory=inventory["id"])
    if given := {field: body[field] for field in SOURCE_FIELDS if body.get(field) is not None}:
        source = writes.write(store, "inventory_sources", source, given)
    url = f"/api/v2/constructed_inventories/{inventory['id']}/"
    return reads.show(store, inventory) | {field: source[field] for field in SOURCE_FIELDS} | {"url": url}


def children_of(row: Row, path: str) -> tuple[str, Row] | None:
    """Returns the type of a list such as an inventory's hosts, and the field that they have in common."""
    kind = NODES if path == "workflow_nodes" else path
    field = "unified_job_template" if path == "schedules" else singular(row["_type"])
    return (kind, {field: row["id"]}) if kind in TYPES and field in REFERENCES else None


def rows_below(store: Store, row: Row, path: str) -> list[Row] | None:
    kind = row["_type"]
    if (kind, path) in LINKS:
        return store.members(row, path)
    if path == "object_roles":
        return store.rows("roles", content_type=singular(kind), object_id=row["id"])
    if path == "activity_stream":
        return [entry for entry in store.rows(path) if [kind, row["id"]] in entry["_about"]]
    if (kind, path) == ("organizations", "users"):
        return store.members(store.get("roles", role_id(kind, row["id"], "member")), path)
    if (kind, path) == ("instance_groups", "instances"):
        return [node for node in store.rows(path) if node["hostname"] in (row["policy_instance_list"] or [])]
    below = children_of(row, path)
    return store.rows(below[0], **below[1]) if below else None


def act(store: Store, method: str, row: Row, path: str, body: Row) -> Answer:
    kind = row["_type"]
    match method, kind, path:
        case "POST", _, _ if (kind, path) in LINKS:
            return link(store, row, path, body)
        case "GET", _, "survey_spec":
            return 200, hidden(row[path])
        case "POST" | "DELETE", _, "survey_spec":
            store.save(row | {path: rules.survey(row[path], body) if method == "POST" else {}})
            return 200, None
        case "GET", "projects", "playbooks":
            return 200, row["_playbooks"]
        case "POST", "projects", "update":
            update = rules.start_update(store, row)
            store.save(row)
            return 202, reads.show(store, update) | {"project_update": update["id"]}
        case "GET", "project_updates", "stdout":
            return 200, "fatal: the repository was not found" if row["failed"] else ""
        case "POST", "job_templates" | "notification_templates" | "execution_environments", "copy":
            return 201, reads.show(store, copy(store, row, body["name"]))
        case "POST", "workflow_job_template_nodes", "create_approval_template":
            approval = writes.write(store, "workflow_approval_templates", {}, body)
            store.save(row | {"unified_job_template": approval["id"]})
            return 201, reads.show(store, approval)
        case "POST", "inventories", "groups" if "disassociate" in body:
            writes.erase(store, store.get(path, body["id"]))
            return 204, None
        case "POST", _, _ if below := children_of(row, path):
            return 201, reads.show(store, writes.write(store, below[0], {}, body | below[1]))
    raise NotImplementedError("this path")


def link(store: Store, row: Row, path: str, body: Row) -> Answer:
    kind = LINKS[row["_type"], path].members
    if "id" not in body:
        member = writes.write(store, kind, {}, body)
        writes.attach(store, row, path, member)
        return 201, reads.show(store, member)
    missing = body["id"] not in store.by_id(kind)
    refuse("detail", f"{singular(kind).title()} matching query does not exist.", missing)
    # AWX looks only for the key, so false detaches too.
    (writes.detach if "disassociate" in body else writes.attach)(store, row, path, store.get(kind, body["id"]))
    return 204, None


def copy(store: Store, row: Row, name: str) -> Row:
    made = writes.write(store, row["_type"], {}, row | {"name": name})
    for kind, path in LINKS:
        for member in store.members(row, path) if kind == row["_type"] else ():
            store.link(made, path, member)
    return store.save(made | {"survey_spec": row["survey_spec"]}) if "survey_spec" in row else made
