"""Writes an object's lists of other objects, such as a template's credentials."""

import contextlib

from .content_api import Refused
from .content_items import Failure, HeldBack, Item, Ref, Row, key
from .content_run import Run
from .content_snapshot import LINKS, slim

# A group gets the members that there are, also if one of them has failed.
MEMBERS = ("hosts", "children")


def check(run: Run, item: Item) -> None:
    """Nothing is written of an object whose links cannot be made."""
    for path, refs in item.get("links", {}).items():
        if path not in (*MEMBERS, "labels"):
            for ref in refs:
                run.row_of(ref)


def label_id(run: Run, item: Item, row: Row, label: Ref) -> int:
    """Makes a label that is missing. Without an organization it is in that of its user."""
    if key(label) in run.failed:
        raise HeldBack(run.failed[key(label)])
    if organization := label.get("of", {}).get("organization"):
        home = run.row_of(organization)["id"]
    else:
        parents = [run.row_of(other) for other in item.get("of", {}).values() if other]
        home = next(filter(None, (it.get("organization") for it in (row, *parents))), None)

    def at_home() -> Row | None:
        return next((it for it in run.snapshot.named("labels", label["name"]) if it["organization"] == home), None)

    def made() -> Row | None:
        run.snapshot.forget("labels")
        return at_home()

    elsewhere = [] if organization else run.snapshot.named("labels", label["name"])
    found = at_home() or (elsewhere[0] if len(elsewhere) == 1 else None)
    if not found:
        found = slim(run.api.post("labels/", {"name": label["name"], "organization": home}, made))
        run.snapshot.update("labels", found)
        run.log(label, found["id"], "Created")
    return int(found["id"])


def changes(run: Run, item: Item, row: Row, path: str, refs: list[Ref]) -> tuple[list[int], list[int]]:
    """Returns the ids to detach, and those to attach. AWX keeps the order of attaching."""
    ids = [label_id(run, item, row, ref) if path == "labels" else run.row_of(ref)["id"] for ref in refs]
    wanted, present = list(dict.fromkeys(ids)), run.snapshot.linked(item["type"], row["id"], path)
    if path in LINKS and LINKS[path].is_ordered:
        staying = [pk for pk in present if pk in wanted]
        stays = {pk for at, pk in enumerate(staying) if staying[: at + 1] == wanted[: at + 1]}
    else:
        stays = set(present) & set(wanted)
    surplus = [] if path in item.get("adds_only", []) else [pk for pk in present if pk not in stays]
    imported = run.snapshot.imported(path, surplus)
    return [pk for pk in surplus if pk not in imported], [pk for pk in wanted if pk not in stays]


def write(run: Run, item: Item, row: Row, path: str, refs: list[Ref], changed: set[str]) -> None:
    usable, failures = [], []
    for ref in refs:
        try:
            if path in MEMBERS:
                run.row_of(ref)
            usable.append(ref)
        except Failure as failure:
            failures.append(failure)
    detach, attach = changes(run, item, row, path, usable)
    detach = [] if failures else detach

    def send(pk: int, attaches: bool) -> None:
        body = {"id": pk} if attaches else {"id": pk, "disassociate": True}
        run.api.post(
            f"{item['type']}/{row['id']}/{path}/",
            body,
            lambda: (pk in run.snapshot.linked(item["type"], row["id"], path)) == attaches,
        )
        changed.add(path)

    for pk in detach:  # first, since a template takes one credential of a type
        send(pk, False)
    if detach and path == "labels":
        run.snapshot.forget("labels")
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
