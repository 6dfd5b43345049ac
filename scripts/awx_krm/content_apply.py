"""Makes AWX match the items of AWXContent, through its REST API. Start here: STEPS has the order."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import (
    content_hosts,
    content_instance_groups,
    content_nodes,
    content_projects,
    content_roles,
    content_schedules,
    content_settings,
    content_workflows,
)
from .content_api import Api
from .content_items import Failure, Item, Ref, key, name_in_awx, references
from .content_run import Hooks, only
from .content_secrets import Secrets
from .content_snapshot import Snapshot
from .content_writer import Way, Writer
from .evidence import Database

# Requests at once. A web pod has five workers, and its users need some.
WORKERS = 3

Step = Callable[[Writer, list[Item]], None]


def in_turn(writer: Writer, items: list[Item]) -> None:
    for item in items:
        writer.ensure(item)


def at_once(writer: Writer, items: list[Item]) -> None:
    """Earlier steps have applied all other types. Those that refer to their own type wait their turn."""
    free = [item for item in items if all(ref["type"] != item["type"] for ref in references(item))]
    with ThreadPoolExecutor(WORKERS) as pool:
        try:
            list(pool.map(writer.ensure, free))
        except BaseException:
            writer.api.is_stopped = True
            pool.shutdown(cancel_futures=True)
            raise
    in_turn(writer, items)


def again(way: Way) -> Step:
    """Returns a second pass over the items that came through their first."""

    def step(writer: Writer, items: list[Item]) -> None:
        for item in items:
            if key(item) not in writer.failed:
                writer.attempt(item, way)

    return step


def write_bare_organization(writer: Writer, organization: Item) -> None:
    """What an organization refers to is inside an organization, so that takes a second pass."""
    bare = organization.copy()
    bare["refs"], bare["links"] = {}, {}
    writer.write(bare)


def restore_label(writer: Writer, label: Item) -> None:
    """AWX deletes a label with its last use."""
    if not writer.search(label, label["name"]):
        del writer.rows[key(label)]
        writer.write(label)


def grant(writer: Writer, grants: list[Item]) -> None:
    in_turn(writer, sorted(grants, key=content_roles.memberships_first))


# The types that need more than Writer.write.
WRITERS: dict[str, Way] = {
    "organizations": write_bare_organization,
    "users": content_roles.write_user,
    "instances": content_nodes.write,
    "instance_groups": content_instance_groups.write,
    "projects": content_projects.write,
    "hosts": content_hosts.write,
    "workflow_job_templates": content_workflows.write,
    "workflow_job_template_nodes": content_workflows.write_node,
    "schedules": content_schedules.write,
    "roles": content_roles.write_grant,
}
# Each step gets the items of the types before it. Projects come early, to sync while hosts are made.
STEPS: list[tuple[str, Step]] = [
    ("settings", content_settings.write_all),
    ("organizations users teams credential_types", in_turn),
    ("credentials", at_once),
    ("credential_input_sources execution_environments notification_templates labels", in_turn),
    ("instances", in_turn),
    ("instances", again(content_nodes.close_ring)),
    ("instance_groups", in_turn),
    ("organizations", again(Writer.write)),
    ("projects inventories", in_turn),
    ("hosts", content_hosts.create_missing),
    ("hosts", in_turn),
    ("groups", at_once),
    ("inventory_sources", in_turn),
    ("projects job_templates", content_projects.sync),
    ("job_templates", at_once),
    ("projects", again(content_projects.stop_overrides)),
    ("workflow_job_templates workflow_job_template_nodes schedules", in_turn),
    ("labels", again(restore_label)),
    ("roles", grant),
]


def apply(items: list[Item], api: Api, db: Database, secret_key: bytes, secrets: Path, hooks: Hooks) -> Writer:
    """Returns the writer, which has the changes, the errors, and the absent items that AWX still has."""
    writer = Writer(items, Snapshot(api, db, secret_key, items), Secrets(secrets), hooks, WRITERS)
    for kinds, step in STEPS:
        if chosen := [item for kind in kinds.split() for item in writer.items.values() if item["type"] == kind]:
            try:
                step(writer, chosen)
            except Failure as failure:  # of a request that was for all of them
                for item in chosen:
                    writer.fail(item, failure)
    for item in items:
        if item.get("state") == "absent":
            writer.attempt(item, find_absent)
        elif key(item) not in writer.failed:
            writer.notes.finish(item)
    return writer


def find_absent(writer: Writer, item: Item) -> None:
    if item["type"] == "roles":
        pk = content_roles.granted(writer, item)
    else:
        # The snapshot still has a renamed object under its former name.
        rows = [row for row in writer.places(item, name_in_awx(item)) if (item["type"], row["id"]) not in writer.taken]
        pk = only(item, rows)["id"] if rows else None
    if pk:
        writer.absent.append((item, pk))


def remove(writer: Writer, ref: Ref, pk: int) -> None:
    """Deletes an object or revokes a role. The caller has made sure that nothing else goes with it."""
    if ref["type"] == "roles":
        content_roles.revoke(writer, ref)
    elif ref["type"] == "users" and ref["name"] in writer.hooks.admins:
        raise Failure("content cannot delete AWX's admin, or the Job's own user.")
    else:
        writer.api.delete(f"{ref['type']}/{pk}/")
        writer.log(ref, pk, "Deleted")
