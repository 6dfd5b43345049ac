"""Hosts, which are made in bulk."""

from collections import defaultdict

from .content_api import Refused
from .content_compare import parsed
from .content_items import Item, Row, key, name_in_awx
from .content_secrets import KEEP
from .content_writer import Writer

# AWX's default for BULK_HOST_MAX_CREATE.
BULK_SIZE = 100


def wanted(writer: Writer, host: Item, row: Row | None) -> Row:
    """AWX would turn the port in a name into a variable."""
    fields = writer.wanted(host)
    if port := host["name"].strip().removeprefix(name_in_awx(host)):
        given = fields.get("variables", KEEP)
        variables = parsed((row or {}).get("variables") if given == KEEP else given)
        if isinstance(variables, dict):
            fields["variables"] = variables | {"ansible_ssh_port": int(port[1:])}
    return fields


def write(writer: Writer, host: Item) -> None:
    if not writer.is_left_alone(host):
        row = writer.locate(host)
        writer.write_fields_and_links(host, wanted(writer, host, row), row)


def create_missing(writer: Writer, hosts: list[Item]) -> None:
    missing: dict[int, list[tuple[Item, Row]]] = defaultdict(list)

    def collect(writer: Writer, host: Item) -> None:
        if not writer.locate(host):
            body = writer.differences(host, wanted(writer, host, None), None)
            missing[body.pop("inventory")].append((host, body))

    for host in hosts:
        writer.attempt(host, collect)
    for inventory, new in missing.items():
        for start in range(0, len(new), BULK_SIZE):
            create(writer, inventory, new[start : start + BULK_SIZE])


def create(writer: Writer, inventory: int, new: list[tuple[Item, Row]]) -> None:
    """AWX refuses all for one bad host, so the list is halved until that one is alone. The next step reports it."""
    if len(new) < 2:
        return

    def made() -> dict[str, Row]:
        rows = writer.snapshot.fetch("hosts", {body["name"] for _, body in new})
        return {row["name"]: row for row in rows if row["inventory"] == inventory}

    try:
        writer.api.post("bulk/host_create/", {"inventory": inventory, "hosts": [body for _, body in new]}, made)
    except Refused:
        create(writer, inventory, new[: len(new) // 2])
        create(writer, inventory, new[len(new) // 2 :])
        return
    rows = made()
    for host, body in new:
        if row := rows.get(body["name"]):
            writer.started.add(key(host))
            writer.log(host, writer.adopt(host, row)["id"], "Created")
