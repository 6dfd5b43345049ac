"""Which of AWX's objects belong to which AWXContent. It is a table among AWX's own, so that it goes with the data.

An item gets its entry before its object is made, and the object's id afterwards. So a run that is killed in between
leaves a trace.
"""

import json
from datetime import datetime
from typing import NamedTuple

from . import content_roles
from .content_items import Failure, Item, Ref, key
from .content_writer import Writer
from .evidence import Database

TABLE = """
    CREATE TABLE IF NOT EXISTS awx_krm_content (
        ref text NOT NULL, resource text NOT NULL, since timestamptz NOT NULL, id bigint, holder text, former text
    )
"""
INSERT = """
    INSERT INTO awx_krm_content (ref, resource, since, id, holder, former)
    SELECT * FROM unnest(%s::text[], %s::text[], %s::timestamptz[], %s::bigint[], %s::text[], %s::text[])
"""


class Entry(NamedTuple):
    key: str
    resource: str
    since: datetime
    id: int | None = None
    # Of a role: the user or team that has it, as a path of the API.
    holder: str | None = None
    # The key before the last rename, to which `git revert` goes back.
    former: str | None = None

    @property
    def ref(self) -> Ref:
        return json.loads(self.key)

    @property
    def identity(self) -> tuple[str, int | None, str | None]:
        """It outlasts a rename, also one of what the object is in."""
        return self.ref["type"], self.id, self.holder


def is_tracked(item: Item) -> bool:
    return item.get("state") != "absent" and item["type"] != "settings"


class Ledger:
    def __init__(self, db: Database) -> None:
        self.db = db
        db.run(TABLE)
        rows = db.run("SELECT ref, resource, since, id, holder, former FROM awx_krm_content ORDER BY ref")
        self.entries = {row[0]: Entry(*row) for row in rows}
        self.stored = dict(self.entries)

    def save(self) -> None:
        changed = [entry for name, entry in self.entries.items() if self.stored.get(name) != entry]
        outdated = [name for name, entry in self.stored.items() if self.entries.get(name) != entry]
        if changed or outdated:
            with self.db.connection.transaction():
                self.db.run("DELETE FROM awx_krm_content WHERE ref = ANY(%s)", outdated)
                if changed:
                    self.db.run(INSERT, *map(list, zip(*changed, strict=True)))
        self.stored = dict(self.entries)

    def id_of(self, ref: Ref) -> int | None:
        entry = self.entries.get(key(ref))
        return entry.id if entry else None

    def announce(self, items: list[Item]) -> None:
        """Call it before anything is written."""
        now = self.db.value("SELECT now()")
        for item in filter(is_tracked, items):
            entry = self.entries.get(key(item)) or Entry(key(item), "", now)
            self.entries[entry.key] = entry._replace(resource=item["resource"])
        self.save()

    def record(self, writer: Writer, declared: set[str]) -> None:
        """Takes in what the writer has found or made. `declared` has the items of all resources."""
        created = {key(change.item) for change in writer.changes if change.verb == "Created"}
        known = {entry.identity for entry in self.entries.values()}
        for name, entry in list(self.entries.items()):
            item, row = writer.items.get(name), writer.rows.get(name)
            if item and row:
                self.entries[name] = entry = entry._replace(id=row["id"], holder=holder_of(writer, item))
                if item.get("state") == "exists" and name not in created and entry.identity not in known:
                    del self.entries[name]  # it was there before, and is not taken over
            elif entry.id is None and name not in declared:
                self.trace(writer, entry)
        self.drop_former_names(declared)
        self.save()

    def trace(self, writer: Writer, entry: Entry) -> None:
        """Looks for what a killed run has made of an item that has left the input since."""
        del self.entries[entry.key]
        try:
            if entry.ref["type"] == "roles":
                ids = [role] if (role := content_roles.granted(writer, entry.ref)) else []
            else:
                found = writer.search(entry.ref, entry.ref["name"])
                rows = filter(None, (writer.snapshot.by_id(entry.ref["type"], row["id"]) for row in found))
                ids = [row["id"] for row in rows if datetime.fromisoformat(row["created"]) >= entry.since]
        except Failure:
            return  # in doubt it is not ours
        if len(ids) == 1:
            self.entries[entry.key] = entry._replace(id=ids[0], holder=holder_of(writer, entry.ref))

    def drop_former_names(self, declared: set[str]) -> None:
        present = {entry.identity: entry for entry in self.entries.values() if entry.key in declared}
        for entry in self.dropped(declared):
            if renamed := present.get(entry.identity):
                self.entries[renamed.key] = renamed._replace(former=entry.key)
                del self.entries[entry.key]
            elif entry.former not in declared:  # it has simply left, so a later item of that name is another object
                self.entries[entry.key] = entry._replace(former=None)

    def dropped(self, declared: set[str]) -> list[Entry]:
        """Lists the objects that no resource declares any more."""
        return [entry for entry in self.entries.values() if entry.id and entry.key not in declared]

    def forget(self, keys: set[str]) -> None:
        self.entries = {name: entry for name, entry in self.entries.items() if name not in keys}
        self.save()


def holder_of(writer: Writer, ref: Ref) -> str | None:
    if ref["type"] != "roles":
        return None
    kind, holder, _ = content_roles.parties(writer, ref)
    return f"{kind}/{holder['id']}"
