"""Removes a node without losing a job. AWX waits for the node's own jobs, but not for those of nodes behind it."""

from collections.abc import Container

from .content_api import Api
from .content_items import Ref, Row, title
from .content_nodes import DRAINING, is_outside
from .content_writer import Writer
from .running_jobs import TASK_MANAGER_LOCK


def dependants(api: Api, pk: int, doomed: Container[int] = ()) -> list[Row]:
    """Lists the nodes that are in use and have no other way in, and those that stay and connect to this one."""
    nodes = {it["id"]: it for it in api.rows("instances/") if it["node_state"] != DRAINING or it["jobs_running"]}
    addresses = list(api.rows("receptor_addresses/"))
    own = {address["id"] for address in addresses if address["instance"] == pk}
    node = nodes.pop(pk, None)
    if not node or (not own and len(node["peers"]) < 2):
        return []
    doors = {address["instance"] for address in addresses if address["peers_from_control_nodes"]}
    reached = reach(api, {nodes[door]["hostname"] for door in doors & nodes.keys()}, list(nodes.values()))

    def depends(other: Row) -> bool:
        is_in_use = other["node_state"] == "ready" or other["jobs_running"] > 0
        stays_linked = other["id"] not in doomed and not own.isdisjoint(other["peers"])
        return stays_linked or (is_in_use and other["hostname"] not in reached)

    return [other for other in nodes.values() if is_outside(other) and depends(other)]


def reach(api: Api, start: set[str], nodes: list[Row]) -> set[str]:
    """Follows the links among the nodes. One that is only declared may be waiting for a new bundle."""
    names, reached = {node["hostname"] for node in nodes}, set(start)
    known = api.get("mesh_visualizer/")["links"]
    links = [{link["source"], link["target"]} & names for link in known if link["link_state"] == "established"]
    while more := {name for link in links if link & reached for name in link} - reached:
        reached |= more
    return reached


def drain(writer: Writer, ref: Ref, pk: int) -> bool:
    """Has AWX remove a node once its jobs have ended. Says whether it has gone."""
    if not (row := writer.snapshot.by_id("instances", pk)):
        return True
    # Where each of two nodes may be the other's way in, the guard cannot put them in order.
    if any(other["jobs_running"] for other in dependants(writer.api, pk)):
        return False
    is_new = row["node_state"] != DRAINING
    if is_new and row["node_type"] == "execution":
        writer.api.patch(f"instances/{pk}/", {"enabled": False})
        # The scheduler may be about to give it a job, which AWX's removal would not see yet.
        writer.snapshot.db.run("SELECT pg_advisory_xact_lock_shared(%s)", TASK_MANAGER_LOCK)
        row = writer.api.get(f"instances/{pk}/")
    # A task pod that ends forgets the removal, so an idle node that is still there is asked for again.
    if is_new or not row["jobs_running"]:
        writer.api.patch(f"instances/{pk}/", {"node_state": DRAINING})
    if row["jobs_running"]:
        print(f"The {title(ref)} takes no new job, and AWX removes it when its jobs have ended.")
        return False

    def obstacle() -> str | None:
        return f"a task pod to remove {title(ref)}." if writer.snapshot.by_id("instances", pk) else None

    writer.api.wait(obstacle)
    writer.log(ref, pk, "Deleted")
    return True
