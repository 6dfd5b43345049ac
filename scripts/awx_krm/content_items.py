"""The items of AWXContent, as internal/content/item.go describes them."""

import json
from collections.abc import Iterator
from typing import Any, NotRequired, TypedDict

# An object as AWX's API shows it, or some of its fields.
Row = dict[str, Any]

NAME_FIELDS = {
    "users": "username",
    "instances": "hostname",
    "workflow_job_template_nodes": "identifier",
    "credential_input_sources": "input_field_name",
}


class Ref(TypedDict):
    type: str
    name: str
    of: NotRequired[dict[str, "Ref | None"]]


class Item(Ref):
    resource: str
    state: NotRequired[str]
    former_name: NotRequired[str]
    copy_from: NotRequired[Ref]
    fields: NotRequired[Row]
    refs: NotRequired[dict[str, Ref | None]]
    links: NotRequired[dict[str, list[Ref]]]
    adds_only: NotRequired[list[str]]


class Failure(Exception):
    """Why one object cannot be applied. The others go on."""


class HeldBack(Failure):
    """Names the object that has failed, and that this one needs."""


def ref_of(ref: Ref) -> Ref:
    """Leaves out all but an item's identity."""
    bare = Ref(type=ref["type"], name=ref["name"])
    if ref.get("of"):
        bare["of"] = ref["of"]
    return bare


def key(ref: Ref) -> str:
    return json.dumps(ref_of(ref), sort_keys=True)


def name_field(kind: str) -> str:
    return NAME_FIELDS.get(kind, "name")


def name_in_awx(ref: Ref) -> str:
    """AWX strips a name, and takes the port off a host's."""
    name = ref["name"].strip()
    host, _, port = name.partition(":")
    return host if ref["type"] == "hosts" and port.isdecimal() else name


def part(ref: Ref, field: str) -> Ref:
    """Returns a part of the identity that the type cannot lack, such as a host's inventory."""
    found = ref.get("of", {}).get(field)
    if not found:
        raise Failure(f"it has no {field}.")
    return found


def references(item: Item) -> Iterator[Ref]:
    yield from filter(None, [*item.get("of", {}).values(), *item.get("refs", {}).values(), item.get("copy_from")])
    for linked in item.get("links", {}).values():
        yield from linked


def title(ref: Ref) -> str:
    """Names an object for the log: job template "deploy" (Ops)."""
    parts = [other for _, other in sorted(ref.get("of", {}).items()) if other]
    noun = ref["type"].replace("inventories", "inventory").removesuffix("s").replace("_", " ")
    within = ", ".join(title(other) if ref["type"] == "roles" else other["name"] for other in parts)
    return f"{noun} {json.dumps(ref['name'], ensure_ascii=False)}" + (f" ({within})" if within else "")
