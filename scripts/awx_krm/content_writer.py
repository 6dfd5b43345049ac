"""Makes one object match its item: finds it, compares it, and writes what differs."""

import contextlib
import secrets
import threading
from collections.abc import Callable, Collection
from typing import NamedTuple

from . import content_compare as compare
from .content_api import Refused
from .content_compare import NOTHING
from .content_items import Failure, HeldBack, Item, Ref, Row, key, name_field, name_in_awx, ref_of, title
from .content_notes import Notes
from .content_secrets import Secrets
from .content_snapshot import LINKS, Snapshot, slim

# Said only when a credential is made.
OWNERS = ("team", "user")
# A group gets the members that there are, also if one of them has failed.
MEMBERS = ("hosts", "children")
# What AWX copies later, in the background.
COPIED_LATER = {"inventories": ("hosts", "groups"), "workflow_job_templates": ("workflow_nodes",)}


class Change(NamedTuple):
    item: Ref
    id: int
    verb: str
    fields: list[str]


class Hooks:
    """What the ledger and the hold have to say. Only one call runs at a time."""

    # The users whose logins content must not break.
    admins: Collection[str] = ()

    def known_id(self, item: Item) -> int | None:
        """Returns the id that the item's object had in the last run."""
        return None

    def own(self, item: Item, id: int) -> None:
        """Hears of each item's object, once that is found or made."""

    def enabled(self, item: Item, id: int, wanted: bool) -> bool:
        """Says whether a schedule is to be on for now."""
        return wanted

    def changed(self, change: Change) -> None:
        """Hears of each change, after the log."""


class Writer:
    """Applies each item once, after those that it refers to. `ways` has the types that need more than `write`."""

    def __init__(
        self,
        items: list[Item],
        snapshot: Snapshot,
        secrets: Secrets,
        hooks: Hooks,
        ways: dict[str, Callable[["Writer", Item], object]],
    ) -> None:
        self.snapshot, self.api, self.secrets, self.hooks, self.ways = snapshot, snapshot.api, secrets, hooks, ways
        self.notes = Notes(snapshot.db, snapshot.secret_key)
        self.lock = threading.RLock()
        self.items = {key(item): item for item in items if item.get("state") != "absent"}
        self.rows: dict[str, Row] = {}
        self.taken: set[tuple[str, int]] = set()
        self.started: set[str] = set()
        # For each item that has failed or is held back, the title of the one that is to blame.
        self.failed: dict[str, str] = {}
        self.errors: list[str] = []
        self.changes: list[Change] = []
        self.absent: list[tuple[Item, int]] = []

    def ensure(self, item: Item) -> None:
        if key(item) not in self.started:
            self.started.add(key(item))
            self.attempt(item, self.ways.get(item["type"], Writer.write))

    def attempt(self, item: Item, step: Callable[["Writer", Item], object]) -> None:
        self.api.pulse()  # comparing many passwords takes minutes, and no request
        try:
            step(self, item)
        except Failure as failure:
            self.fail(item, failure)

    def fail(self, ref: Ref, failure: Failure) -> None:
        with self.lock:
            if isinstance(failure, HeldBack):
                self.failed[key(ref)] = str(failure)
                print(f"Held back {title(ref)}, which needs {failure}.")
                return
            self.failed[key(ref)] = title(ref)
            self.errors.append(f"{title(ref)}: {' '.join(self.secrets.redact(str(failure)).split())}")
            print("Error:", self.errors[-1])

    def log(self, ref: Ref, pk: int, verb: str, fields: Collection[str] = ()) -> None:
        with self.lock:
            self.changes.append(Change(ref, pk, verb, sorted(fields)))
            print(f"{verb} {title(ref)}" + (": " + ", ".join(sorted(fields)) if fields else ""))
            self.hooks.changed(self.changes[-1])

    def adopt(self, item: Item, row: Row) -> Row:
        with self.lock:
            if self.rows.get(key(item), {}).get("id") != row["id"]:
                self.hooks.own(item, row["id"])
            self.rows[key(item)] = row
            self.taken.add((item["type"], row["id"]))
        self.snapshot.update(item["type"], row)
        return row

    def row_of(self, ref: Ref) -> Row:
        """Returns the object that a reference means. A declared one is applied first."""
        if found := self.candidates(ref):
            return only(ref, found)
        raise Failure(f"it needs {title(ref)}, which AWX does not have.")

    def candidates(self, ref: Ref) -> list[Row]:
        ref_key = key(ref)
        if item := self.items.get(ref_key):
            self.ensure(item)
        # What is in an organization needs only its id.
        if ref_key in self.failed and not (ref["type"] == "organizations" and ref_key in self.rows):
            raise HeldBack(self.failed[ref_key])
        return [self.rows[ref_key]] if ref_key in self.rows else self.search(ref, name_in_awx(ref))

    def search(self, ref: Ref, name: str) -> list[Row]:
        return self.within(ref, self.snapshot.named(ref["type"], name))

    def within(self, ref: Ref, rows: list[Row]) -> list[Row]:
        for field, other in ref.get("of", {}).items():
            ids = [row["id"] for row in self.candidates(other)] if other else [None]
            rows = [row for row in rows if row.get(field) in ids]
        return rows

    def places(self, item: Item, name: str) -> list[Row]:
        """Lists the objects of that name that may be the item's."""
        rows = self.snapshot.named(item["type"], name)
        project = item.get("refs", {}).get("project")
        if item["type"] != "job_templates" or not project:
            return self.within(item, rows)
        # A template's organization is that which its project had when the template was last saved.
        home = self.row_of(project)
        return (
            [row for row in rows if row["organization"] == home["organization"]]
            or [row for row in rows if row["project"] == home["id"]]
            or (self.within(item, rows) if "organization" in item.get("of", {}) else [])
        )

    def locate(self, item: Item) -> Row | None:
        """Finds the item's object by its name, its former name, or the id that it had before a rename by hand."""
        if row := self.rows.get(key(item)):
            return row
        with self.lock:
            known = self.hooks.known_id(item)
        if found := self.places(item, name_in_awx(item)):
            return only(item, [row for row in found if row["id"] == known] or found)
        if "former_name" in item:
            found = self.places(item, item["former_name"])
        if not found and known and (row := self.snapshot.by_id(item["type"], known)):
            found = [row] if item["type"] == "job_templates" else self.within(item, [row])
        free = [row for row in found if not self.is_claimed(item, row)]
        return only(item, free) if free else None

    def is_claimed(self, item: Item, row: Row) -> bool:
        """Says whether another item has the object, or declares its name."""
        namesake = ref_of(item)
        namesake["name"] = row[name_field(item["type"])]
        return (item["type"], row["id"]) in self.taken or key(namesake) in self.items

    def is_left_alone(self, item: Item) -> bool:
        """Says so of an item that is only to exist, and does. One that a killed run has begun is completed."""
        if item.get("state") != "exists" or self.notes.is_unfinished(item):
            return False
        if row := self.locate(item):
            self.adopt(item, row)
        else:
            self.notes.begin(item)
        return bool(row)

    def wanted(self, item: Item) -> Row:
        """Returns the item's fields with its secrets, and with ids for its references."""
        fields: Row = self.secrets.resolve(item.get("fields", {}))
        for field, ref in (item.get("of", {}) | item.get("refs", {})).items():
            if (item["type"], field) != ("job_templates", "organization"):
                fields[field] = self.row_of(ref)["id"] if ref else None
        return {name_field(item["type"]): name_in_awx(item)} | fields

    def differences(self, item: Item, wanted: Row, row: Row | None) -> Row:
        """Returns what to send."""
        kind, body = item["type"], {}
        present = row | self.snapshot.hidden(kind, row, wanted) if row else {}
        for field, value in wanted.items():
            if row and field not in present:
                if value and not (kind == "credentials" and field in OWNERS):
                    raise Failure(f"this AWX has no field {field} for it.")
                continue
            stored = present.get(field, NOTHING)
            sent = compare.change(kind, field, value, stored)
            if sent is not NOTHING and not (row and self.notes.is_rewrite(item, field, sent, stored)):
                body[field] = sent
        return body

    def write(self, item: Item) -> Row:
        if self.is_left_alone(item):
            return self.rows[key(item)]
        self.check_links(item)
        return self.write_fields_and_links(item, self.wanted(item), self.locate(item))

    def check_links(self, item: Item) -> None:
        """Nothing is written of an object whose links cannot be made."""
        for path, refs in item.get("links", {}).items():
            if path not in (*MEMBERS, "labels"):
                for ref in refs:
                    self.row_of(ref)

    def write_fields_and_links(self, item: Item, wanted: Row, row: Row | None, path: str = "") -> Row:
        """A new object is made at `path`, by default its type's list. The log gets one line, also after a failure."""
        verb = "Changed" if row else "Created"
        changed: set[str] = set()
        try:
            if not row and "copy_from" in item:
                row = self.copy(item)
            row = self.write_fields(item, wanted, row, changed, path)
            for link, refs in item.get("links", {}).items():
                # Another thread may be about to use a label, which AWX deletes with its last use.
                with self.lock if link == "labels" else contextlib.nullcontext():
                    self.write_link(item, row, link, refs, changed)
            return row
        finally:
            if changed:
                self.log(item, self.rows[key(item)]["id"], verb, changed if verb == "Changed" else ())

    def write_fields(self, item: Item, wanted: Row, row: Row | None, changed: set[str], path: str = "") -> Row:
        kind = item["type"]
        if row:
            self.adopt(item, row)
        body = self.differences(item, wanted, row)
        fields = {field: value for field, value in body.items() if field != "survey_spec"}
        if not row:
            row = self.create(item, fields, path or list_of(kind, fields))
        elif fields:
            row = self.adopt(item, slim(self.api.patch(f"{list_of(kind, row)}{row['id']}/", fields)))
        changed.update(fields)
        if "survey_spec" in body:
            survey = f"{kind}/{row['id']}/survey_spec/"
            self.api.post(survey, body["survey_spec"]) if body["survey_spec"] else self.api.delete(survey)
            changed.add("survey_spec")
        if body:
            self.note_rewrites(item, wanted, row)
        return row

    def note_rewrites(self, item: Item, wanted: Row, row: Row) -> None:
        """What still differs after a write is AWX's own form of it, which no later run should write again."""
        if remaining := self.differences(item, wanted, row):
            present = row | self.snapshot.hidden(item["type"], row, remaining)
            for field, sent in remaining.items():
                self.notes.record_rewrite(item, field, sent, present[field])

    def create(self, item: Item, body: Row, path: str) -> Row:
        kind, name = item["type"], name_in_awx(item)
        if kind == "credentials":
            body = self.with_one_owner(body)
        if kind == "users":
            body = {"password": secrets.token_urlsafe(48) + "aA1!" * 12} | body  # which nobody knows

        def made() -> Row | None:
            self.snapshot.read(kind, {name})
            return next(iter(self.places(item, name)), None)

        return self.adopt(item, slim(self.api.post(path, body, made)))

    def with_one_owner(self, body: Row) -> Row:
        """AWX takes exactly one. A team brings its organization."""
        given = {field: body[field] for field in ("team", "organization", "user") if body.get(field)}
        owner = dict([*given.items()][:1]) or {"user": self.api.get("me/")["results"][0]["id"]}
        return {field: value for field, value in body.items() if field not in given} | owner

    def copy(self, item: Item) -> Row:
        """The copy starts beside its original, under a name by which the next run would find it."""
        kind, name = item["type"], item["name"] + " (being copied)"
        original = self.row_of(item["copy_from"])

        def made() -> Row | None:
            return next(self.snapshot.fetch(kind, {name}), None)

        row = made() or self.api.post(f"{kind}/{original['id']}/copy/", {"name": name}, made)

        def unfinished() -> str | None:
            for path in COPIED_LATER.get(kind, ()):
                counts = [self.api.get(f"{kind}/{it['id']}/{path}/", page_size=1)["count"] for it in (original, row)]
                if counts[0] and not counts[1]:
                    return f"a task pod to complete the copy of {title(item['copy_from'])}."
            return None

        if obstacle := self.api.wait(unfinished):
            raise Failure("gave up waiting for " + obstacle)
        return self.snapshot.whole(kind, row)

    def label_id(self, item: Item, row: Row, label: Ref) -> int:
        """Makes a label that is missing. Without an organization it is in that of its user."""
        if key(label) in self.failed:
            raise HeldBack(self.failed[key(label)])
        if organization := label.get("of", {}).get("organization"):
            home = self.row_of(organization)["id"]
        else:
            parents = [self.row_of(other) for other in item.get("of", {}).values() if other]
            home = next(filter(None, (it.get("organization") for it in (row, *parents))), None)

        def at_home() -> Row | None:
            return next((it for it in self.snapshot.named("labels", label["name"]) if it["organization"] == home), None)

        def made() -> Row | None:
            self.snapshot.forget("labels")
            return at_home()

        elsewhere = [] if organization else self.snapshot.named("labels", label["name"])
        found = at_home() or (elsewhere[0] if len(elsewhere) == 1 else None)
        if not found:
            found = slim(self.api.post("labels/", {"name": label["name"], "organization": home}, made))
            self.snapshot.update("labels", found)
            self.log(label, found["id"], "Created")
        return int(found["id"])

    def link_changes(self, item: Item, row: Row, path: str, refs: list[Ref]) -> tuple[list[int], list[int]]:
        """Returns the ids to detach, and those to attach. AWX keeps the order of attaching."""
        ids = [self.label_id(item, row, ref) if path == "labels" else self.row_of(ref)["id"] for ref in refs]
        wanted, present = list(dict.fromkeys(ids)), self.snapshot.linked(item["type"], row["id"], path)
        if path in LINKS and LINKS[path].is_ordered:
            staying = [pk for pk in present if pk in wanted]
            stays = {pk for at, pk in enumerate(staying) if staying[: at + 1] == wanted[: at + 1]}
        else:
            stays = set(present) & set(wanted)
        surplus = [] if path in item.get("adds_only", []) else [pk for pk in present if pk not in stays]
        imported = self.snapshot.imported(path, surplus)
        return [pk for pk in surplus if pk not in imported], [pk for pk in wanted if pk not in stays]

    def write_link(self, item: Item, row: Row, path: str, refs: list[Ref], changed: set[str]) -> None:
        usable, failures = [], []
        for ref in refs:
            try:
                if path in MEMBERS:
                    self.row_of(ref)
                usable.append(ref)
            except Failure as failure:
                failures.append(failure)
        detach, attach = self.link_changes(item, row, path, usable)
        detach = [] if failures else detach

        def send(pk: int, attaches: bool) -> None:
            body = {"id": pk} if attaches else {"id": pk, "disassociate": True}
            self.api.post(
                f"{item['type']}/{row['id']}/{path}/",
                body,
                lambda: (pk in self.snapshot.linked(item["type"], row["id"], path)) == attaches,
            )
            changed.add(path)

        for pk in detach:  # first, since a template takes one credential of a type
            send(pk, False)
        if detach and path == "labels":
            self.snapshot.forget("labels")
        try:
            for pk in attach:
                send(pk, True)
        except Refused:
            for pk in detach:  # rather the old ones than none
                with contextlib.suppress(Refused):
                    send(pk, True)
            raise
        if failures:
            raise failures[0]


def only(ref: Ref, rows: list[Row]) -> Row:
    if len(rows) > 1:
        ids = ", ".join(str(row["id"]) for row in rows)
        raise Failure(f"AWX has more than one {title(ref)}, with the ids {ids}. Say which organization, or rename one.")
    return rows[0]


def list_of(kind: str, row: Row) -> str:
    """Two kinds of inventory have a list of their own."""
    is_special = kind == "inventories" and row.get("kind") in ("constructed", "federated")
    return f"{row['kind']}_inventories/" if is_special else kind + "/"
