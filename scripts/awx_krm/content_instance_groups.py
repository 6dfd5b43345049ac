"""Instance groups. Members go into the policy's list, from which AWX works out the real ones again and again."""

from types import SimpleNamespace

from .content_items import Failure, Item, Ref, Row, title
from .content_writer import Writer
from .marks import DEFAULT_GROUP, is_marked


def is_of_awx(group: Row) -> bool:
    """Each task pod and each migration Job writes these, so content must not."""
    return group["name"] in (DEFAULT_GROUP, "controlplane") or is_marked(SimpleNamespace(**group))


def write(writer: Writer, group: Item) -> None:
    wanted, row = writer.wanted(group), writer.locate(group)
    if (members := group.get("links", {}).get("instances")) is not None:
        names, present = [member(writer, ref) for ref in members], row["policy_instance_list"] if row else []
        wanted["policy_instance_list"] = present if set(names) == set(present) else names
    if row and is_of_awx(row):
        if group.get("state") != "exists" and (differing := writer.differences(group, wanted, row)):
            fields = ", ".join(sorted(differing))
            raise Failure(f"the AWX resource owns it, so {fields} cannot be set here. Use its container_groups.")
        writer.adopt(group, row)
        return
    if writer.is_left_alone(group):
        return
    if row and wanted.get("credential") not in (None, row["credential"]):
        row = row | {"is_container_group": None}  # so that it is sent, since AWX takes a credential only beside it
    plain = group.copy()
    plain["links"] = {}
    writer.write_fields_and_links(plain, wanted, row)


def member(writer: Writer, ref: Ref) -> str:
    """AWX would take these into the list, and never run a job on them."""
    node = writer.row_of(ref)
    if node["node_type"] in ("control", "hop"):
        raise Failure(f"its member {title(ref)} is a task pod or a hop node, and runs no jobs.")
    return str(node["hostname"])
