"""Creating, changing, linking and deleting, with the activity stream, and what AWX finishes in the background."""

import copy
from uuid import uuid4

from . import fields
from .rules import RULES, asks_for, refuse
from .schema import CATALOG, EDGES, FIELDS, LINKS, NODES, REFERENCES, TEMPLATES, TYPES, UNIQUE, Row, role_id, singular
from .store import Refused, Store, now

CLEANUPS = {
    "Cleanup Job Details": ("Cleanup Job Schedule", {"days": "120"}),
    "Cleanup Activity Stream": ("Cleanup Activity Schedule", {"days": "355"}),
    "Cleanup Expired Sessions": ("Cleanup Expired Sessions", {}),
    "Cleanup Expired OAuth 2 Tokens": ("Cleanup Expired OAuth 2 Tokens", {}),
}


def seed(store: Store) -> None:
    """Adds what AWX's migrations do, but at the first request, so that other tests find no schedules."""
    if store.rows("system_job_templates"):
        return
    for namespace in CATALOG["credential_types"]:
        store.sql("INSERT INTO main_credentialtype (namespace) VALUES (%s) ON CONFLICT DO NOTHING", namespace)
    for name, (schedule, days) in CLEANUPS.items():
        template = store.add("system_job_templates", name=name)["id"]
        rule = "DTSTART:20200101T000000Z RRULE:FREQ=WEEKLY;INTERVAL=1"
        store.add("schedules", name=schedule, unified_job_template=template, rrule=rule, extra_data=days)


def record(store: Store, operation: str, changes: Row, *rows: Row) -> None:
    association = singular(rows[1]["_type"]) if rows[1:] else ""
    if role := next((row for row in rows if row["_type"] == "roles"), None):
        (holder,) = (row for row in rows if row is not role)
        rows, changes, association = (holder, role["_of"]), {"object2_pk": role["id"]}, "role"
    first, second = [*(singular(row["_type"]) for row in rows), ""][:2]
    entry = {"operation": operation, "changes": changes, "object1": first, "object2": second, "timestamp": now()}
    about = [[row["_type"], row["id"]] for row in rows]
    store.add("activity_stream", **entry, object_association=association, actor=store.user["id"], _about=about)


def given(store: Store, known: dict[str, Row], body: Row, creating: bool) -> Row:
    """AWX passes over a field that it does not know."""
    values, errors = {}, {}
    for name in known:
        try:
            if name in body:
                value = values[name] = fields.read(known[name], body[name])
                if known[name]["type"] == "id" and value and value not in store.by_id(REFERENCES[name][0]):
                    raise ValueError(f'Invalid pk "{value}" - object does not exist.')
            elif creating and known[name].get("required"):
                raise ValueError("This field is required.")
        except ValueError as error:
            errors[name] = [str(error)]
    if errors:
        raise Refused(errors)
    return values


def write(store: Store, kind: str, old: Row, body: Row) -> Row:
    start = copy.deepcopy(old) or store.new(kind) | {"created_by": store.user["id"]}
    if kind == NODES and not old:
        start["identifier"] = str(uuid4())
    new = start | given(store, FIELDS[kind], body, creating=not old) | {"modified": now()}
    if kind == "instance_groups" and body.get("credential"):  # AWX looks at the request alone.
        reason = "is_container_group must be True when associating a credential to an Instance Group"
        refuse("is_container_group", reason, not body.get("is_container_group"))
    if kind in RULES:
        RULES[kind](store, old, new)
    identity = {field: new[field] for field in UNIQUE.get(kind, ())}
    if identity and None not in identity.values() and any(r["id"] != new["id"] for r in store.rows(kind, **identity)):
        refuse("__all__" if len(identity) > 1 else UNIQUE[kind][0], f"{singular(kind)} already exists.")
    shown = {name: "hidden" for name in ("inputs", "password", "notification_configuration")}
    if not old:
        record(store, "create", {"id": new["id"], "name": new.get("name")}, new)
    elif changed := [name for name in FIELDS[kind] if name in new and old[name] != new[name]]:
        record(store, "update", {name: [shown.get(name, row[name]) for row in (old, new)] for name in changed}, new)
    return store.save(new)


def reachable(store: Store, row: Row, paths: tuple[str, ...]) -> set[int]:
    below = (reachable(store, member, paths) for path in paths for member in store.members(row, path))
    return {row["id"]}.union(*below)


def check_credential(store: Store, row: Row, member: Row) -> None:
    def slot(credential: Row) -> tuple[int, str]:
        return credential["credential_type"], credential["inputs"].get("vault_id", "")

    if row["_type"] not in TEMPLATES:
        template = store.by_id("unified_job_templates").get(row["unified_job_template"], {})
        reason = "Related template is not configured to accept credentials on launch."
        refuse("msg", reason, not asks_for(template, "credentials"))
    kind = store.get("credential_types", member["credential_type"])
    taken = slot(member) in map(slot, store.members(row, "credentials"))
    refuse("error", f"Cannot assign multiple {kind['name']} credentials.", taken)
    unfit = kind["kind"] not in ("ssh", "vault", "cloud", "net", "kubernetes")
    refuse("error", f"Cannot assign a Credential of kind `{kind['kind']}`.", unfit)


def check_grant(store: Store, role: Row, holder: Row) -> None:
    of, is_team = role["_of"], holder["_type"] == "teams"
    participation = of["_type"] == "organizations" and role["name"] in ("Admin", "Member")
    refuse("msg", "You cannot assign an Organization participation role to a team.", is_team and participation)
    if of["_type"] == "credentials" and is_team:
        reason = "You cannot grant credential access to a team when its organization is another."
        refuse("msg", reason, of["organization"] != holder["organization"])
    elif of["_type"] == "credentials" and of["organization"]:
        inside = {role_id("organizations", of["organization"], name) for name in ("admin", "member")}
        outsider = not inside & {held["id"] for held in store.members(holder, "roles")}
        refuse("msg", "You cannot grant credential access to a user not in its organization", outsider)


def attach(store: Store, row: Row, path: str, member: Row) -> None:
    if path == "credentials":
        check_credential(store, row, member)
    elif "roles" in (path, row["_type"]):
        check_grant(store, *((member, row) if path == "roles" else (row, member)))
    elif path == "children":
        refuse("error", "Cyclical Group association.", row["id"] in reachable(store, member, (path,)))
    elif path in EDGES:
        others = [node["id"] for edge in EDGES if edge != path for node in store.members(row, edge)]
        refuse("Error", "Relationship not allowed.", member["id"] in others)
        refuse("Error", "Cycle detected.", row["id"] in reachable(store, member, EDGES))
    if store.link(row, path, member):
        record(store, "associate", {}, row, member)


def detach(store: Store, row: Row, path: str, member: Row) -> None:
    if store.link(row, path, member, wanted=False):
        record(store, "disassociate", {}, row, member)
    if path == "labels" and not store.owners(member):
        store.remove(member)


def erase(store: Store, row: Row) -> None:
    kind = row["_type"]
    for role in store.rows("roles", content_type=singular(kind), object_id=row["id"]):
        erase(store, role)
    for owner, path in [*store.owners(row), *((row, path) for of, path in LINKS if of == kind)]:
        for member in store.members(row, path) if owner is row else [row]:
            store.link(owner, path, member, wanted=False)
    store.remove(row)
    for field, (target, along) in REFERENCES.items():
        if target == kind or target == "unified_job_templates" and kind in TEMPLATES:
            for other in TYPES - {"roles", "unified_job_templates"}:
                for user in store.rows(other, **{field: row["id"]}):
                    erase(store, user) if other in along.split() else store.save(user | {field: None})
    if approval := store.by_id("workflow_approval_templates").get(row.get("unified_job_template", 0)):
        erase(store, approval)


def erase_with_members(store: Store, group: Row) -> None:
    children, hosts = store.members(group, "children"), store.members(group, "hosts")
    erase(store, group)
    for host in (host for host in hosts if not store.members(host, "groups")):
        erase(store, host)
    for child in (child for child in children if not store.members(child, "parents")):
        erase_with_members(store, child)


def delete(store: Store, row: Row) -> int:
    kind = row["_type"]
    refuse("detail", 'Method "DELETE" not allowed.', kind in ("labels", "instances"), 405)
    refuse("detail", "Cannot delete user.", kind == "users" and row["id"] == store.user["id"], 403)
    refuse("detail", f"Deletion not allowed for managed {kind.replace('_', ' ')}", row.get("managed"), 403)
    used = kind == "credential_types" and store.rows("credentials", credential_type=row["id"])
    refuse("detail", "Credential types that are in use cannot be deleted", used, 403)
    fixed = kind == "instance_groups" and row["name"] in ("default", "controlplane")
    refuse("detail", "You do not have permission to perform this action.", fixed, 403)
    busy = store.rows("unified_jobs", _uses=[kind, row["id"]], status="running")
    busy += store.rows("project_updates", project=row["id"], status="pending") if kind == "projects" else []
    refuse("error", "Resource is being used by running jobs.", busy, 409)
    record(store, "delete", {"id": row["id"], "name": row.get("name")}, row)
    if kind == "inventories":
        store.save(row | {"pending_deletion": True})
        return 202
    (erase_with_members if kind == "groups" else erase)(store, row)
    return 204


def work_in_background(store: Store) -> None:
    for update in store.rows("project_updates", status="pending"):
        project = store.get("projects", update["project"])
        playbooks = store.repositories.get(project["scm_url"], ["site.yml"])
        status, failed = "failed" if playbooks is None else "successful", playbooks is None
        store.save(update | {"status": status, "failed": failed})
        found = {} if failed else {"_playbooks": playbooks, "scm_revision": uuid4().hex}
        store.save(project | {"status": status, "last_update_failed": failed} | found)
    for row in store.rows("inventories", pending_deletion=True) + store.rows("instances", node_state="deprovisioning"):
        if not store.rows("unified_jobs", _uses=[row["_type"], row["id"]], status="running"):
            erase(store, row)
