"""Workflows and their nodes.

A node with no parent starts at once, so a half-made graph could run every step together. While a graph is changed,
its nodes are therefore the children of a gate: a node with no template, which fails a launch before anything runs.
Deleting the gate opens the new graph in one write.
"""

from . import content_links
from .content_api import Refused
from .content_compare import NOTHING, change
from .content_items import Failure, Item, Ref, Row, key, part, ref_of, title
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
    try:
        writer.write(without(workflow, "workflow_nodes"))
        if "workflow_nodes" in links:
            Graph(writer, workflow, nodes).write()
    except Failure:
        writer.failed.update(dict.fromkeys(map(key, nodes), title(workflow)))
        raise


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
        self.old = self.read()
        self.gate = self.old.pop(GATE, {})
        self.edges = {(row["id"], kind, to) for row in self.old.values() for kind in EDGES for to in row.get(kind, [])}
        self.ids = {name: row["id"] for name, row in self.old.items()}
        self.surplus = self.old.keys() - {node["name"] for node in nodes}

    def read(self) -> dict[str, Row]:
        rows = self.api.rows(f"workflow_job_templates/{self.id}/workflow_nodes/")
        return {row["identifier"]: slim(row) for row in rows}

    def write(self) -> None:
        # Whatever a node lacks is found before the graph is touched.
        wanted = {node["name"]: self.writer.wanted(node) for node in self.nodes}
        for node in self.nodes:
            content_links.check(self.writer, without(node, *EDGES))
        was_whole = bool(self.old) and not self.gate
        if self.gate or self.surplus or wanted.keys() - self.old.keys() or any(self.edge_changes()):
            self.put_behind_gate(set(self.ids.values()) - {child for _, _, child in self.edges})
        try:
            for node in sorted(self.nodes, key=lambda node: node["name"] in self.old):
                self.write_node(node, wanted[node["name"]])
        except Failure:
            if was_whole and self.gate:  # no edge has changed yet, so the old graph can go on
                added = self.read().items()
                for pk in [*(row["id"] for name, row in added if name not in (*self.old, GATE)), self.gate["id"]]:
                    self.api.delete(f"{NODES}/{pk}/")
            raise
        if self.gate:
            self.rewire()

    def put_behind_gate(self, nodes: set[int]) -> None:
        if not self.gate:
            body = {"workflow_job_template": self.id, "identifier": GATE}
            self.gate = self.api.post(NODES + "/", body, lambda: self.read().get(GATE))
        for node in sorted(nodes - set(self.gate["success_nodes"])):
            self.api.post(f"{NODES}/{self.gate['id']}/success_nodes/", {"id": node})

    def write_node(self, node: Item, wanted: Row) -> None:
        wanted.pop("condition_edges", None)
        approval, row = wanted.pop("approval", None), self.old.get(node["name"])
        if approval:
            wanted.pop("unified_job_template", None)
        # One write makes a node and puts it behind the gate.
        path = "" if row else f"{NODES}/{self.gate['id']}/success_nodes/"
        try:
            row = self.writer.write_fields_and_links(without(node, *EDGES), wanted, row, path)
            if approval:
                self.write_approval(node, row, approval)
        except Refused as refusal:
            raise Failure(f"its node {node['name']}: {refusal}") from None
        self.ids[node["name"]] = row["id"]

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
        if node["name"] in self.old:
            self.writer.log(node, row["id"], "Changed", ["approval"])

    def edge_changes(self) -> tuple[set[Edge], dict[Edge, Row]]:
        """Returns the edges to detach, and those to attach, each with its condition if Ascender is to give it one."""
        wanted: dict[Edge, Row] = {}
        listed = set()
        for node in self.nodes:
            parent = self.ids[node["name"]]
            for kind in node.get("links", {}).keys() & EDGES:
                listed.add((parent, kind))
                wanted |= {(parent, kind, self.ids[child["name"]]): {} for child in node["links"][kind]}
            for edge in node.get("fields", {}).get("condition_edges", []):
                condition = {field: value for field, value in edge.items() if field != "identifier"}
                wanted[parent, "condition_nodes", self.ids[edge["identifier"]]] = condition
        conditions = {(row["id"], it["id"]): it for row in self.old.values() for it in row.get("condition_edges", [])}
        right = {
            edge for edge in self.edges & wanted.keys() if wanted[edge].items() <= conditions.get(edge[::2], {}).items()
        }
        detach = {edge for edge in self.edges - right if edge[:2] in listed}
        return detach, {edge: condition for edge, condition in wanted.items() if edge not in right}

    def rewire(self) -> None:
        detach, attach = self.edge_changes()
        leaving = {self.ids[name] for name in self.surplus}
        self.put_behind_gate({edge[2] for edge in self.edges if edge in detach or edge[0] in leaving})
        for parent, kind, child in sorted(detach):
            self.api.post(f"{NODES}/{parent}/{kind}/", {"id": child, "disassociate": True})
        for name in sorted(self.surplus):
            self.api.delete(f"{NODES}/{self.ids[name]}/")
            node = Ref(type=NODES, name=name, of={"workflow_job_template": ref_of(self.workflow)})
            self.writer.log(node, self.ids[name], "Deleted")
        for (parent, kind, child), condition in attach.items():
            self.api.post(f"{NODES}/{parent}/{kind}/", {"id": child} | condition)
        self.api.delete(f"{NODES}/{self.gate['id']}/")
        self.writer.log(self.workflow, self.id, "Changed", ["workflow_nodes"])
