"""Workflows and their nodes.

A node with no parent starts at once, so a half-made graph could run every step together. While a graph is changed,
its nodes are therefore the children of a gate: a node with no template, which fails a launch before anything runs.
Deleting the gate opens the new graph in one write.
"""

from .content_api import Refused
from .content_compare import NOTHING, change
from .content_items import Failure, Item, Ref, Row, key, part, ref_of
from .content_snapshot import slim
from .content_writer import Writer

NODES = "workflow_job_template_nodes"
EDGES = ("success_nodes", "failure_nodes", "always_nodes", "condition_nodes")
GATE = "awx-krm-is-changing-this-workflow"

# A parent's id, the kind of edge, and the child's id.
Edge = tuple[int, str, int]


def write(writer: Writer, workflow: Item) -> None:
    links = workflow.get("links", {})
    nodes = [writer.items[key(node)] for node in links.get("workflow_nodes", [])]
    writer.started.update(map(key, nodes))
    if writer.is_left_alone(workflow):
        return
    writer.write(without(workflow, "workflow_nodes"))
    if "workflow_nodes" in links:
        Graph(writer, workflow, nodes).write()


def write_node(writer: Writer, node: Item) -> None:
    """A node is written with its workflow."""
    writer.row_of(part(node, "workflow_job_template"))


def without(item: Item, *paths: str) -> Item:
    rest = item.copy()
    rest["links"] = {path: refs for path, refs in item.get("links", {}).items() if path not in paths}
    return rest


class Graph:
    def __init__(self, writer: Writer, workflow: Item, nodes: list[Item]) -> None:
        self.writer, self.api, self.workflow, self.nodes = writer, writer.api, workflow, nodes
        self.id = writer.rows[key(workflow)]["id"]
        self.rows = self.read()
        self.gate = self.rows.pop(GATE, None)

    def read(self) -> dict[str, Row]:
        rows = self.api.rows(f"workflow_job_templates/{self.id}/workflow_nodes/")
        return {row["identifier"]: slim(row) for row in rows}

    def write(self) -> None:
        # Whatever a node lacks is found before the graph is touched.
        wanted = {node["name"]: self.writer.wanted(node) for node in self.nodes}
        for node in self.nodes:
            self.writer.check_links(without(node, *EDGES))
        old, was_open = dict(self.rows), not self.gate
        try:
            for node in sorted(self.nodes, key=lambda node: node["name"] in old):
                self.write_node(node, wanted[node["name"]])
        except Failure:
            if old and was_open and self.gate:  # the old graph is whole, and can go on
                for row in [*(row for name, row in self.rows.items() if name not in old), self.gate]:
                    self.api.delete(f"{NODES}/{row['id']}/")
            raise
        self.rewire(old)

    def write_node(self, node: Item, wanted: Row) -> None:
        wanted.pop("condition_edges", None)
        approval, row = wanted.pop("approval", None), self.rows.get(node["name"])
        if approval:
            wanted.pop("unified_job_template", None)
        path = "" if row else f"{NODES}/{self.closed_gate()}/success_nodes/"
        try:
            row = self.writer.write_fields_and_links(without(node, *EDGES), wanted, row, path)
            if approval:
                self.write_approval(node, row, approval)
        except Refused as refusal:
            raise Failure(f"its node {node['name']}: {refusal}") from None
        finally:
            if key(node) in self.writer.rows:
                self.rows[node["name"]] = self.writer.rows[key(node)]

    def write_approval(self, node: Item, row: Row, approval: Row) -> None:
        """One that exists is changed in place, since a new one would deny the approvals that wait."""
        if row.get("is_approval"):
            path = f"workflow_approval_templates/{row['unified_job_template']}/"
            present = self.api.get(path)
            if all(change("", field, it, present.get(field, it)) is NOTHING for field, it in approval.items()):
                return
            self.api.patch(path, approval)
        else:
            self.api.post(f"{NODES}/{row['id']}/create_approval_template/", approval)
        self.writer.log(node, row["id"], "Changed", ["approval"])

    def closed_gate(self) -> int:
        if not self.gate:
            body = {"workflow_job_template": self.id, "identifier": GATE}
            self.gate = self.api.post(NODES + "/", body, lambda: self.read().get(GATE))
        return int(self.gate["id"])

    def rewire(self, old: dict[str, Row]) -> None:
        ids = {node["name"]: self.rows[node["name"]]["id"] for node in self.nodes}
        present = {(row["id"], kind, child) for row in old.values() for kind in EDGES for child in row.get(kind, [])}
        surplus = {name: row["id"] for name, row in old.items() if name not in ids}
        detach: set[Edge] = set()
        attach: set[Edge] = set()
        conditions: dict[Edge, Row] = {}
        for node in self.nodes:
            for kind in node.get("links", {}).keys() & EDGES:
                parent = ids[node["name"]]
                edges = {(parent, kind, ids[child["name"]]) for child in node["links"][kind]}
                attach |= edges - present
                detach |= {edge for edge in present - edges if edge[:2] == (parent, kind)}
            for edge in node.get("fields", {}).get("condition_edges", []):
                condition = {field: value for field, value in edge.items() if field != "identifier"}
                link = (ids[node["name"]], "condition_nodes", ids[edge["identifier"]])
                conditions[link] = condition
                had = old.get(node["name"], {}).get("condition_edges", [])
                if any(it["id"] == link[2] and it != it | condition for it in had):
                    detach.add(link)
                    attach.add(link)
        if not (detach or attach or surplus or self.gate):
            return

        gate, children = self.closed_gate(), {child for _, _, child in present}
        orphans = {
            child for parent, kind, child in present if (parent, kind, child) in detach or parent in surplus.values()
        }
        roots = [row["id"] for row in old.values() if row["id"] not in children]
        for child in (*roots, *sorted(orphans)):
            self.api.post(f"{NODES}/{gate}/success_nodes/", {"id": child})
        for parent, kind, child in sorted(detach):
            self.api.post(f"{NODES}/{parent}/{kind}/", {"id": child, "disassociate": True})
        for name, pk in surplus.items():
            self.api.delete(f"{NODES}/{pk}/")
            self.writer.log(
                Ref(type=NODES, name=name, of={"workflow_job_template": ref_of(self.workflow)}), pk, "Deleted"
            )
        for parent, kind, child in sorted(attach):
            self.api.post(f"{NODES}/{parent}/{kind}/", {"id": child} | conditions.get((parent, kind, child), {}))
        self.api.delete(f"{NODES}/{gate}/")
        self.writer.log(self.workflow, self.id, "Changed", ["workflow_nodes"])
