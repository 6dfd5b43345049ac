"""Says who has changed by hand what a run has put back, as far as AWX's activity stream tells."""

import itertools
from datetime import datetime
from typing import cast

from .content_api import Api
from .content_items import Failure, Item, Row, key, title
from .content_run import Change
from .evidence import Database

TABLE = "CREATE TABLE IF NOT EXISTS awx_krm_content_runs (resource text PRIMARY KEY, started timestamptz NOT NULL)"
RECORD = """
    INSERT INTO awx_krm_content_runs SELECT unnest(%s::text[]), %s
    ON CONFLICT (resource) DO UPDATE SET started = excluded.started
"""
# Every job adds to the stream, so only this many of its newest entries are read.
MOST_ENTRIES = 2000


def is_cause(entry: Row, change: Change, former_id: int | None) -> bool:
    noun = change.item["type"].replace("inventories", "inventory").removesuffix("s")
    named, operation = entry["summary_fields"].get(noun, []), entry["operation"]
    changes = entry["changes"] or {}
    if noun == "setting":
        return any(setting.get("name") == change.item["name"] for setting in named)
    if noun == "role":
        holder = change.item["of"].get(entry["object1"])
        names = [it.get("username", it.get("name")) for it in entry["summary_fields"].get(entry["object1"], [])]
        is_its = holder is not None and holder["name"] in names and changes.get("object2_pk") == change.id
        return is_its and entry.get("object_association") == "role" and operation == "disassociate"
    if change.verb == "Created":
        return (operation, entry["object1"]) == ("delete", noun) and changes.get("id", 0) == former_id
    if not any(other.get("id") == change.id for other in named):
        return False
    if operation == "update":
        return entry["object1"] == noun and not changes.keys().isdisjoint(change.fields)
    is_relinked = not cast(Item, change.item).get("links", {}).keys().isdisjoint(change.fields)
    is_link = operation.endswith("associate") and entry.get("object_association") != "role"
    return is_relinked and is_link and noun in (entry["object1"], entry["object2"])


class Drift:
    """Make it before the run. `former_ids` are those of the ledger, by the items' keys."""

    def __init__(self, db: Database, resources: set[str], former_ids: dict[str, int | None]) -> None:
        self.db, self.resources, self.former_ids = db, sorted(resources), former_ids
        db.run(TABLE)
        self.started: datetime = db.value("SELECT now()")
        last = "SELECT min(started) FROM awx_krm_content_runs WHERE resource = ANY(%s)"
        self.last_run: datetime | None = db.value(last, self.resources)

    def report(self, api: Api, user: int, changes: list[Change]) -> None:
        # What is new in the input, or has left it, cannot have been changed by hand.
        repairs = [it for it in changes if it.verb not in ("Deleted", "Revoked") and self.was_applied(it)]
        if repairs and self.last_run:
            try:
                self.name_authors(self.entries_of_others(api, user, self.last_run), repairs)
            except Failure as failure:
                print(f"Warning: the activity stream does not say who made these changes. {failure}")
        self.db.run(RECORD, self.resources, self.started)

    def was_applied(self, change: Change) -> bool:
        return change.item["type"] == "settings" or bool(self.former_ids.get(key(change.item)))

    def entries_of_others(self, api: Api, user: int, since: datetime) -> list[Row]:
        """The newest comes first."""
        entries = api.rows("activity_stream/", timestamp__gt=since.isoformat(), not__actor=user, order_by="-id")
        return [entry for entry in itertools.islice(entries, MOST_ENTRIES) if "actor" in entry["summary_fields"]]

    def name_authors(self, entries: list[Row], repairs: list[Change]) -> None:
        """An entry's values are never shown, since one may be a secret."""
        for change in repairs:
            former_id = self.former_ids.get(key(change.item))
            causes = [entry for entry in entries if is_cause(entry, change, former_id)]
            times = {entry["summary_fields"]["actor"]["username"]: entry["timestamp"] for entry in reversed(causes)}
            if times:
                verb = {"Created": "deleted", "Granted": "revoked"}.get(change.verb, "changed")
                authors = ", and by ".join(f"{name} at {time[:19]}Z" for name, time in times.items())
                print(f"Drift: {title(change.item)} was {verb} by {authors}.")
