"""Which of AWX's objects each item and reference means, and what has become of each item in this run."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import NamedTuple, Self

from .content_items import Failure, HeldBack, Item, Ref, Row, key, name_field, name_in_awx, part, ref_of, title
from .content_secrets import Secrets
from .content_snapshot import Snapshot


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

    def enabled(self, item: Item, id: int, wanted: bool) -> bool:
        """Says whether a schedule is to be on for now."""
        return wanted


class Run(ABC):
    """Applies each item once, after those that it refers to. Several threads may apply items that are unrelated."""

    def __init__(self, items: list[Item], snapshot: Snapshot, secrets: Secrets, hooks: Hooks) -> None:
        self.snapshot, self.api, self.secrets, self.hooks = snapshot, snapshot.api, secrets, hooks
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
        if (item_key := key(item)) not in self.started and item_key not in self.failed:
            self.started.add(item_key)
            self.attempt(item, type(self).apply)

    @abstractmethod
    def apply(self, item: Item) -> None:
        """Writes the item's object."""

    def attempt(self, item: Item, step: Callable[[Self, Item], object]) -> None:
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

    def adopt(self, item: Item, row: Row) -> Row:
        with self.lock:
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
        # Whatever else has failed about an organization or a group, others need only its id.
        if ref_key in self.failed and not (ref["type"] in ("organizations", "groups") and ref_key in self.rows):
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
        if item["type"] == "credentials":
            return self.of_its_owner(item, self.within(item, rows))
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

    def of_its_owner(self, credential: Item, rows: list[Row]) -> list[Row]:
        """Each user may have a credential of that name. AWX records no owner if that is a superuser."""
        refs = credential.get("refs", {})
        if team := refs.get("team"):
            homes = {it["organization"] for it in self.candidates(team)}
            return [row for row in rows if row["organization"] in homes]
        if user := refs.get("user"):
            names = {it["username"] for it in self.candidates(user)}
            return [row for row in rows if not row.get("owning_users") or names.intersection(row["owning_users"])]
        return [row for row in rows if not self.is_personal(credential, row)]

    def is_personal(self, credential: Item, row: Row) -> bool:
        """Says whether the row is some user's own. AWX also counts as an owner whoever was given the role admin."""
        owners = set(row.get("owning_users", ())).difference(self.hooks.admins)
        if row["organization"] or not owners:
            return False
        for grant in self.items.values():
            user = grant.get("of", {}).get("user") if grant["type"] == "roles" else None
            if user and grant["name"] == "admin" and key(part(grant, "resource")) == key(credential):
                owners.discard(user["name"])
        with self.lock:
            return bool(owners) and row["id"] != self.hooks.known_id(credential)

    def locate(self, item: Item) -> Row | None:
        """Finds the item's object by its name, its former name, or the id that it had before a rename by hand."""
        if row := self.rows.get(key(item)):
            return row
        with self.lock:
            known = self.hooks.known_id(item)
        if found := self.places(item, name_in_awx(item)):
            return only(item, [row for row in found if row["id"] == known] or found)
        if "former_name" in item:
            found = self.under_former_name(item, has_had_object=known is not None)
        if not found and known and (row := self.snapshot.by_id(item["type"], known)):
            found = [row] if item["type"] == "job_templates" else self.within(item, [row])
        free = [row for row in found if not self.is_claimed(item, row)]
        return only(item, free) if free else None

    def under_former_name(self, item: Item, has_had_object: bool) -> list[Row]:
        """A rename may stay in the input when it is done, and someone may then give the old name to a new object."""
        former = item.copy()
        former["name"] = item["former_name"]
        with self.lock:
            ours = self.hooks.known_id(former)
        return [row for row in self.places(former, former["name"]) if row["id"] == ours or not has_had_object]

    def is_claimed(self, item: Item, row: Row) -> bool:
        """Says whether another item has the object, or declares its name."""
        namesake = ref_of(item)
        namesake["name"] = row[name_field(item["type"])]
        is_declared = namesake["name"] != name_in_awx(item) and key(namesake) in self.items
        return is_declared or (item["type"], row["id"]) in self.taken


def only(ref: Ref, rows: list[Row]) -> Row:
    if len(rows) > 1:
        ids = ", ".join(str(row["id"]) for row in rows)
        raise Failure(f"AWX has more than one {title(ref)}, with the ids {ids}. Say which organization, or rename one.")
    return rows[0]
