"""Deletes objects, each after those that use it, and none that the guard objects to."""

from collections.abc import Callable
from typing import NamedTuple

from . import content_apply, content_drain
from .content_api import Refused
from .content_guard import Cost, Guard, Thing
from .content_items import Failure, Ref, title
from .content_writer import Writer


class Doomed(NamedTuple):
    ref: Ref
    id: int
    # What it is a part of, as a host is of its inventory.
    whole: Thing | None
    # The input says that it is absent. Otherwise it has left the input.
    is_absent: bool


def remove(writer: Writer, doomed: Doomed) -> bool:
    content_apply.remove(writer, doomed.ref, doomed.id)
    return True


def remove_group(writer: Writer, group: Doomed) -> bool:
    """A DELETE would take along its children, and the hosts that are in no other group."""
    assert group.whole
    body = {"id": group.id, "disassociate": True}
    writer.api.post(
        f"inventories/{group.whole.id}/groups/", body, lambda: not writer.snapshot.by_id("groups", group.id)
    )
    writer.log(group.ref, group.id, "Deleted")
    return True


# The types that need more than a DELETE. A function returns False if a later run has to finish its work.
WAYS: dict[str, Callable[[Writer, Doomed], bool]] = {
    "groups": remove_group,
    "instances": lambda writer, node: content_drain.drain(writer, node.ref, node.id),
}


def is_busy(failure: Failure) -> bool:
    """AWX refuses while a job runs, and for up to a minute afterwards."""
    return isinstance(failure, Refused) and (failure.status == 409 or "still processing events" in str(failure))


class Deletion:
    def __init__(self, writer: Writer, guard: Guard, doomed: dict[Thing, Doomed]) -> None:
        self.writer, self.guard, self.doomed = writer, guard, doomed
        self.costs: dict[Thing, Cost] = {}
        self.visited: set[Thing] = set()
        self.gone: set[Thing] = set()
        self.kept = 0

    def run(self) -> None:
        # An organization and its default credentials refer to each other. Starting from it, it goes last.
        for thing in sorted(self.doomed, key=lambda thing: (thing.type != "organizations", thing)):
            self.delete(self.unit(thing))
        for thing, part in self.doomed.items():
            if part.whole in self.gone and thing not in self.gone:
                self.gone.add(thing)
                self.writer.log(part.ref, thing.id, "Deleted")
            elif part.is_absent:
                self.delete(thing)

    def unit(self, thing: Thing) -> Thing:
        """A whole that has to stay must not be emptied, so its parts are not deleted one by one."""
        whole = self.doomed[thing].whole
        return whole if whole and whole in self.doomed else thing

    def cost(self, thing: Thing) -> Cost:
        if thing not in self.costs:
            try:
                cost = self.guard.cost(thing)
            except Failure as failure:
                cost = Cost(set(), f"what uses it cannot be read: {failure}")
            self.costs[thing] = cost._replace(first=set(map(self.unit, cost.first)))
        return self.costs[thing]

    def objection(self, thing: Thing) -> Cost | None:
        """Its own, or that to anything which would have to go first."""
        queue, seen = [thing], {thing}
        for other in queue:
            cost = self.cost(other)
            if cost.objection:
                affected = f"deleting it would affect {title(self.doomed[other].ref)}, which stays"
                return cost if other == thing else cost._replace(objection=affected)
            queue += sorted(cost.first - seen - self.gone)
            seen |= cost.first
        return None

    def delete(self, thing: Thing) -> None:
        if thing in self.visited:
            return
        self.visited.add(thing)
        for other in sorted(self.cost(thing).first):
            self.delete(other)
        if objection := self.objection(thing):
            return self.keep(thing, objection)
        try:
            if WAYS.get(thing.type, remove)(self.writer, self.doomed[thing]):
                self.gone.add(thing)
            else:
                self.keep(thing, Cost(set(), "jobs still need it", is_passing=True))
        except Failure as failure:
            if is_busy(failure):
                self.keep(thing, Cost(set(), "a job that has not ended uses it", is_passing=True))
            else:
                self.costs[thing] = Cost(set(), str(failure))
                self.writer.fail(self.doomed[thing].ref, failure)

    def keep(self, thing: Thing, cost: Cost) -> None:
        """Only what the input asks for in so many words is an error."""
        self.costs[thing], doomed = cost, self.doomed[thing]
        if doomed.is_absent and not cost.is_passing:
            self.writer.fail(doomed.ref, Failure(f"it is not deleted, since {cost.objection}."))
        else:
            self.kept += 1
            print(f"Kept {title(doomed.ref)}, since {cost.objection}. The next run tries again.")
