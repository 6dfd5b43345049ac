"""Chooses what to delete: what is absent, and with `prune` what the ledger has and the input has not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from . import content_apply
from .config import ContentConfig
from .content_api import PAGE_SIZE
from .content_delete import Deletion, Doomed
from .content_guard import NODES, Guard, Thing, creator, whole_of
from .content_items import Failure, Item, Ref, Row, key, name_field, references, title
from .content_ledger import Entry, Ledger, is_tracked
from .content_writer import Writer

LONGEST_LIST = 20


def thing_of(entry: Entry) -> Thing:
    return Thing(entry.ref["type"], entry.id or 0)


def is_preinstalled(kind: str, row: Row) -> bool:
    """No user has made AWX's own execution environments and cleanup schedules."""
    template = row.get("summary_fields", {}).get("unified_job_template", {})
    is_cleanup = kind == "schedules" and template.get("unified_job_type") == "system_job"
    return (is_cleanup or kind == "execution_environments") and not creator(row)


class Pruner:
    """`items` are those of all resources. `user` is the id of our login."""

    def __init__(self, writer: Writer, ledger: Ledger, config: ContentConfig, items: list[Item], user: int) -> None:
        self.writer, self.ledger, self.config, self.user = writer, ledger, config, user
        self.items = {key(item): item for item in items if is_tracked(item)}
        self.not_empty = {item["resource"] for item in items}
        self.doomed: dict[Thing, Doomed] = {}

    def run(self, resources: set[str]) -> int:
        """Returns the number of objects that were to go, and are kept."""
        pause = self.reason_to_pause(resources)
        self.add_absent()
        dropped = [entry for entry in self.ledger.dropped(set(self.items)) if entry.resource in resources]
        staying: dict[str, list[Entry]] = defaultdict(list)
        referred_to = set(self.undeclared(ref for item in self.items.values() for ref in references(item)))
        for entry, whole in self.prunable(dropped):
            if not self.config["resources"][entry.resource]["prune"]:
                staying[f"{entry.resource} does not have prune: true"].append(entry)
            elif entry.resource not in self.not_empty:
                staying[f"{entry.resource} declares nothing at all, which may be a mistake"].append(entry)
            elif pause:
                staying[pause].append(entry)
            elif (entry.ref["type"], entry.ref["name"]) in referred_to:
                staying["the input still refers to them"].append(entry)
            elif entry.holder:
                self.revoke(entry)
            else:
                self.doomed[thing_of(entry)] = Doomed(entry.ref, entry.id or 0, whole, is_absent=False)
        for reason, entries in staying.items():
            names = ", ".join(title(entry.ref) for entry in entries[:LONGEST_LIST])
            more = f" and {len(entries) - LONGEST_LIST} more" if len(entries) > LONGEST_LIST else ""
            print(f"These have left the input, and stay since {reason}: {names}{more}.")
        return self.delete()

    def reason_to_pause(self, resources: set[str]) -> str | None:
        """What has failed, or was never applied, may be the replacement of what has left."""
        if self.writer.failed:
            return "this run has errors"
        for item in self.items.values():
            is_awaited = item["resource"] not in resources and item["type"] != NODES and "state" not in item
            if is_awaited and not self.ledger.id_of(item):
                return f"{item['resource']} is not applied in full"
        return None

    def undeclared(self, refs: Iterable[Ref | None]) -> Iterator[tuple[str, str]]:
        for ref in filter(None, refs):
            if key(ref) not in self.items:
                yield ref["type"], ref["name"]
                yield from self.undeclared(ref.get("of", {}).values())

    def rows(self, things: Iterable[Thing]) -> Iterator[tuple[Thing, Row]]:
        ids = defaultdict(list)
        for thing in things:
            ids[thing.type].append(str(thing.id))
        for kind, wanted in ids.items():
            for start in range(0, len(wanted), PAGE_SIZE):
                for row in self.writer.api.rows(kind + "/", id__in=",".join(wanted[start : start + PAGE_SIZE])):
                    if not row.get("pending_deletion"):
                        yield Thing(kind, row["id"]), row

    def is_vital(self, kind: str, row: Row) -> bool:
        names = {
            "users": self.writer.hooks.admins,
            "instance_groups": ["default", "controlplane", *self.config["container_groups"]],
        }
        return bool(row.get("managed")) or row[name_field(kind)] in names.get(kind, ())

    def add_absent(self) -> None:
        absent = {}
        for item, pk in self.writer.absent:
            if item["type"] == "roles":
                self.writer.attempt(item, lambda writer, grant: content_apply.remove(writer, grant, 0))
            else:
                absent[Thing(item["type"], pk)] = item
        for thing, row in self.rows(absent):
            if self.is_vital(thing.type, row):
                self.writer.fail(absent[thing], Failure("it belongs to AWX itself or to the AWX resource, and stays."))
            else:
                self.doomed[thing] = Doomed(absent[thing], thing.id, whole_of(thing.type, row), is_absent=True)

    def prunable(self, dropped: list[Entry]) -> list[tuple[Entry, Thing | None]]:
        """Gives each with its whole. The ledger forgets those that are gone, and those that are AWX's own."""
        objects = {thing_of(entry): entry for entry in dropped if not entry.holder}
        found: list[tuple[Entry, Thing | None]] = [(it, None) for it in dropped if it.holder and self.is_granted(it)]
        for thing, row in self.rows(objects):
            if self.is_vital(thing.type, row) or is_preinstalled(thing.type, row):
                print(f"Let go of {title(objects[thing].ref)}, which belongs to AWX itself or to the AWX resource.")
            else:
                found.append((objects[thing], whole_of(thing.type, row)))
        self.ledger.forget({entry.key for entry in dropped} - {entry.key for entry, _ in found})
        # AWX has no way to delete a label. It goes with its last use, or with its organization.
        return [it for it in found if it[0].ref["type"] != "labels" and thing_of(it[0]) not in self.doomed]

    def is_granted(self, grant: Entry) -> bool:
        kind, _, pk = str(grant.holder).partition("/")
        holder = self.writer.snapshot.by_id(kind, int(pk))
        return bool(holder and self.writer.snapshot.has_role(kind, holder, grant.id or 0))

    def revoke(self, grant: Entry) -> None:
        """By its ids, since the names in it may have changed."""
        try:
            self.writer.api.post(f"{grant.holder}/roles/", {"id": grant.id, "disassociate": True})
        except Failure as failure:
            return self.writer.fail(grant.ref, failure)
        self.writer.log(grant.ref, grant.id or 0, "Revoked")
        self.ledger.forget({grant.key})

    def delete(self) -> int:
        if not self.doomed:
            return 0
        entries = {entry.key: thing_of(entry) for entry in self.ledger.entries.values()}
        dropped = {thing for name, thing in entries.items() if name not in self.items}
        guard = Guard(self.writer.snapshot, self.user, set(self.doomed), set(entries.values()), dropped)
        deletion = Deletion(self.writer, guard, self.doomed)
        deletion.run()
        self.ledger.forget({name for name, thing in entries.items() if thing in deletion.gone})
        return deletion.kept
