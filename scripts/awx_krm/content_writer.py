"""Makes one object match its item: compares it, and writes what differs."""

import contextlib
import secrets
from collections.abc import Callable

from . import content_compare as compare
from . import content_links
from .content_compare import NOTHING
from .content_items import Failure, Item, Row, key, name_field, name_in_awx, title
from .content_notes import Notes
from .content_run import Hooks, Run
from .content_secrets import Secrets
from .content_snapshot import Snapshot, slim

# Said only when a credential is made.
OWNERS = ("team", "user")
# What AWX copies later, in the background.
COPIED_LATER = {"inventories": ("hosts", "groups"), "workflow_job_templates": ("workflow_nodes",)}


class Writer(Run):
    """`ways` has the types that need more than `write`."""

    def __init__(
        self, items: list[Item], snapshot: Snapshot, secrets: Secrets, hooks: Hooks, ways: dict[str, "Way"]
    ) -> None:
        super().__init__(items, snapshot, secrets, hooks)
        self.ways, self.notes = ways, Notes(snapshot.db, snapshot.secret_key)

    def apply(self, item: Item) -> None:
        self.ways.get(item["type"], Writer.write)(self, item)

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
        if wanted.get("notification_type", present.get("notification_type")) != present.get("notification_type"):
            present["notification_configuration"] = {}  # those of another type are of no use
        for field, value in wanted.items():
            if row and kind == "credentials" and field in OWNERS:
                continue
            if row and field not in present:
                if value:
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
        content_links.check(self, item)
        return self.write_fields_and_links(item, self.wanted(item), self.locate(item))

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
                    content_links.write(self, item, row, link, refs, changed)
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
            if "webhook_service" in fields and "webhook_key" in wanted:  # the new service has got a new key
                row = self.write_fields(item, {"webhook_key": wanted["webhook_key"]}, row, changed)
        changed.update(fields)
        if "survey_spec" in body:
            survey = f"{kind}/{row['id']}/survey_spec/"
            if body["survey_spec"]:
                self.api.post(survey, body["survey_spec"])
            else:
                self.api.delete(survey)
            changed.add("survey_spec")
        self.note_rewrites(item, {field: wanted[field] for field in body}, row)
        return row

    def note_rewrites(self, item: Item, written: Row, row: Row) -> None:
        """What still differs after a write is AWX's own form of it, which no later run should write again."""
        if remaining := self.differences(item, written, row):
            present = row | self.snapshot.hidden(item["type"], row, remaining)
            for field, sent in remaining.items():
                if isinstance(sent, int):  # a switch, a number or an id has no other form
                    raise Failure(f"AWX has ignored its {field}.")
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

        self.api.wait(unfinished)
        return self.snapshot.whole(kind, row)


Way = Callable[[Writer, Item], object]


def list_of(kind: str, row: Row) -> str:
    """Two kinds of inventory have a list of their own."""
    is_special = kind == "inventories" and row.get("kind") in ("constructed", "federated")
    return f"{row['kind']}_inventories/" if is_special else kind + "/"
