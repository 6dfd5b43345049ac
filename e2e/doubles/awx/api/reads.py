"""Rows as the API shows them, and lists with their filters and pages."""

import operator
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from .fields import KEEP, hidden
from .schema import EDGES, LINKS, NODES, REFERENCES, ROLES, TEMPLATES, Row, role_id, singular
from .store import Refused, Store

COMPARISONS = {"exact": operator.eq, "gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
PAGE_SIZE, MAX_PAGE_SIZE = 25, 200


def brief(row: Row) -> Row:
    facts = {key: row[key] for key in ("id", "name", "username", "timeout") if key in row}
    return facts | ({"unified_job_type": TEMPLATES[row["_type"]]} if row["_type"] in TEMPLATES else {})


def summary(store: Store, row: Row) -> Row:
    kind = row["_type"]
    targets = {field: store.by_id(of).get(row[field]) for field, (of, _) in REFERENCES.items() if row.get(field)}
    facts: Row = {field: brief(target) for field, target in targets.items() if target}
    if kind in ROLES:
        facts["object_roles"] = {role + "_role": {"id": role_id(kind, row["id"], role)} for role in ROLES[kind].split()}
    if kind == "roles":
        of = row["_of"]
        facts |= {"resource_id": of["id"], "resource_name": of["name"], "resource_type": singular(of["_type"])}
    if kind == "credentials":
        admins = store.members({"_type": "roles", "id": role_id(kind, row["id"], "admin")}, "users")
        facts["owners"] = [{"id": user["id"], "type": "user", "name": user["username"]} for user in admins]
    for of, pk in row.get("_about", []):
        facts.setdefault(singular(of), []).extend(map(brief, store.rows(of, id=pk)))
    if row.get("object1") == "setting":
        facts["setting"] = [{"name": row["changes"]["key"]}]
    return facts


def show(store: Store, row: Row) -> Row:
    kind = row["_type"]
    shown = {key: hidden(value) for key, value in row.items() if key[0] != "_" and key != "survey_spec"}
    shown |= {"type": singular(kind), "url": f"/api/v2/{kind}/{row['id']}/", "summary_fields": summary(store, row)}
    if kind == "users":
        shown["password"] = KEEP
    if kind == "instances":
        jobs = store.rows("unified_jobs", _uses=[kind, row["id"]], status="running")
        shown |= {"jobs_running": len(jobs), "last_seen": row.get("last_seen")}
    if kind == NODES:
        shown |= {edge: [node["id"] for node in store.members(row, edge)] for edge in EDGES}
    return shown


def mesh(store: Store) -> Row:
    """It lacks the links of task pods. A link is established once the node's bundle has had that peer."""
    links = [
        {
            "source": node["hostname"],
            "target": store.get("instances", store.get("receptor_addresses", peer)["instance"])["hostname"],
            "link_state": "established" if peer in node.get("_installed_peers", []) else "adding",
        }
        for node in store.rows("instances")
        for peer in node["peers"]
    ]
    return {"links": links}


def values(store: Store, row: Row, steps: list[str]) -> list[Any]:
    """Follows a filter's a__b__c through references and links."""
    step, rest, kind = steps[0], steps[1:], row["_type"]
    if step.endswith("_role") and rest[:1] == ["members"]:
        return values(store, store.get("roles", role_id(kind, row["id"], step[:-5])), ["users", *rest[1:]])
    if (kind, step) in LINKS:
        return [value for member in store.members(row, step) for value in values(store, member, rest or ["id"])]
    if step in REFERENCES and step in row and rest:
        return values(store, store.get(REFERENCES[step][0], row[step]), rest) if row[step] else []
    if rest or step not in row and kind not in TEMPLATES:
        raise NotImplementedError(f"the filter {'__'.join(steps)} on {kind}")
    value = row.get(step)
    return value if isinstance(value, list) else [] if value is None else [value]


def comparable(field: str, value: Any, like: Any) -> Any:
    if field in ("timestamp", "created", "modified"):
        return datetime.fromisoformat(value)
    return str(value).lower() in ("true", "1") if isinstance(like, bool) else type(like)(value)


def matches(store: Store, row: Row, term: str, wanted: str) -> bool:
    steps = term.split("__")
    if steps[0] == "not":
        return not matches(store, row, "__".join(steps[1:]), wanted)
    lookup = steps.pop() if steps[-1] in (*COMPARISONS, "in", "isnull") else "exact"
    found = values(store, row, steps)
    if lookup == "isnull":
        return comparable("", wanted, True) == (not found)
    compare = COMPARISONS.get(lookup, operator.eq)
    options = wanted.split(",") if lookup == "in" else [wanted]
    return any(compare(*(comparable(steps[-1], side, v) for side in (v, option))) for v in found for option in options)


def page(store: Store, rows: list[Row], path: str, query: list[tuple[str, str]]) -> Row:
    options = {key: value for key, value in query if key in ("page", "page_size", "order_by")}
    terms = [term for term in query if term[0] not in options]
    either = [(key.removeprefix("or__"), value) for key, value in terms if key.startswith("or__")]
    rows = [
        row
        for row in rows
        if all(matches(store, row, *term) for term in terms if not term[0].startswith("or__"))
        and (not either or any(matches(store, row, *term) for term in either))
    ]
    if order := options.get("order_by"):
        rows.sort(key=lambda row: values(store, row, order.lstrip("-").split("__")), reverse=order[0] == "-")
    number, size = int(options.get("page", 1)), min(int(options.get("page_size", PAGE_SIZE)), MAX_PAGE_SIZE)
    results = rows[(number - 1) * size : number * size]
    if number > 1 and not results:
        raise Refused({"error": "Invalid page."})
    following = options | {"page": str(number + 1)} | ({"page_size": str(size)} if "page_size" in options else {})
    return {
        "count": len(rows),
        "next": f"{path}?{urlencode(sorted([*terms, *following.items()]))}" if number * size < len(rows) else None,
        "results": [show(store, row) for row in results],
    }
