"""Execution nodes and hop nodes outside the cluster: their fields and peers, and their lines for `status`."""

from . import hold
from .content_api import Api
from .content_items import Failure, Item, Ref, Row, key, title
from .content_writer import Writer
from .evidence import Code, tell

DRAINING = "deprovisioning"


def is_outside(node: Row) -> bool:
    """The others are task pods, and the hop nodes of AWXMeshIngress resources."""
    return node["node_type"] in ("execution", "hop") and not node["managed"]


def write(writer: Writer, node: Item) -> None:
    row = writer.locate(node)
    if row and not is_outside(row):
        raise Failure("it is a task pod or an AWXMeshIngress, which content can only refer to. Remove the entry.")
    if row and row["node_state"] == DRAINING:
        raise Failure("AWX is removing it, which cannot be stopped. Run again when it has gone, and install it anew.")
    if writer.is_left_alone(node):
        return
    wanted = writer.wanted(node)
    if "capacity_adjustment" in wanted:
        wanted["capacity_adjustment"] = f"{wanted['capacity_adjustment']:.2f}"  # as AWX shows it
    if "peers" in node.get("links", {}):
        wanted["peers"] = peers_of(writer, node, row["peers"] if row else [])
    switches = hold_back(writer, node, wanted, row)
    plain = node.copy()
    plain["links"] = {}
    row = writer.write_fields_and_links(plain, wanted, row)
    list_as_held(writer, row, switches)


def peers_of(writer: Writer, node: Item, present: list[int]) -> list[int]:
    ids = [pk for peer in node["links"]["peers"] if (pk := address_of(writer, peer, present))]
    return present if set(ids) == set(present) else ids


def address_of(writer: Writer, peer: Ref, present: list[int]) -> int | None:
    """Peers are written first. In a ring one cannot be, so a new link to it is left to close_ring."""
    is_unwritten = key(peer) in writer.started and key(peer) not in writer.rows and key(peer) not in writer.failed
    rows = writer.candidates(peer) if is_unwritten else [writer.row_of(peer)]
    addresses = [address for row in rows for address in writer.api.rows("receptor_addresses/", instance=row["id"])]
    linked = [address["id"] for address in addresses if address["id"] in present]
    # An AWXMeshIngress has a second address, which only the cluster can reach.
    usable = linked if is_unwritten else linked + [address["id"] for address in addresses if not address["is_internal"]]
    if not usable and not is_unwritten:
        field = "an external_hostname" if addresses else "a listener_port"
        raise Failure(f"its peer {title(peer)} has no address to connect to. Give that one {field}.")
    return usable[0] if usable else None


def close_ring(writer: Writer, node: Item) -> None:
    if len(writer.rows[key(node)]["peers"]) < len(node.get("links", {}).get("peers", [])):
        write(writer, node)


def hold_back(writer: Writer, node: Item, wanted: Row, row: Row | None) -> dict[str, bool]:
    """Under a restore's hold, switches off what `wanted` has on. Returns what each switch is to be afterwards."""
    if not hold.is_on(writer.snapshot.db):
        return {}
    if not row:
        writer.notes.begin(node)
    if writer.notes.is_unfinished(node):
        wanted.setdefault("enabled", True)
    is_hop = (row or wanted).get("node_type") == "hop"
    fields = ["peers_from_control_nodes"] if is_hop else ["enabled", "peers_from_control_nodes"]
    switches = {field: wanted[field] for field in fields if field in wanted}
    wanted.update(dict.fromkeys(switches, False))
    return switches


def list_as_held(writer: Writer, row: Row, switches: dict[str, bool]) -> None:
    for field, is_on in switches.items():
        if field == "enabled":
            table, ids = "main_instance", [row["id"]]
        else:
            addresses = writer.api.rows("receptor_addresses/", instance=row["id"])
            table, ids = "main_receptoraddress", [it["id"] for it in addresses if it["canonical"]]
        for pk in ids:
            hold.switch_to_write(writer.snapshot.db, f"{table}.{field}", pk, is_on)


def report(api: Api) -> None:
    for node in filter(is_outside, api.rows("instances/")):
        name, state = node["hostname"], state_of(node)
        text = f"The node {name} is {state.replace('-', ' ')}."
        tell(Code.NODE, text, name=name, id=node["id"], type=node["node_type"], state=state)


def state_of(node: Row) -> str:
    if node["node_state"] == DRAINING:
        return "draining"
    if not node["last_seen"]:
        return "not-installed"
    if not node["enabled"]:
        return "disabled"
    return "ready" if node["node_state"] == "ready" else "unavailable"
