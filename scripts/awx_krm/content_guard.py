"""What a deletion would cost. AWX deletes some of what refers to an object, and silently unlinks the rest."""

from collections.abc import Iterator
from typing import NamedTuple

from . import content_drain
from .content_items import Ref, Row, name_field, title
from .content_snapshot import Snapshot

NODES = "workflow_job_template_nodes"
TEMPLATES = "job_templates workflow_job_templates projects inventory_sources"
NOTIFIERS = f"organizations system_job_templates {TEMPLATES}"
PROMPTS = f"schedules {NODES}"
LAUNCHERS = {"unified_job_template": PROMPTS + " workflow_job_nodes"}

# By type: each field that can refer to it, and the lists that have this field. A job's history is not among them.
REFERRERS: dict[str, dict[str, str]] = {
    "organizations": {
        "organization": "inventories teams credentials labels execution_environments notification_templates "
        "applications projects job_templates workflow_job_templates"
    },
    "users": {"user": "applications", "admin_role__members": "credentials"},
    "credential_types": {"credential_type": "credentials"},
    "credentials": {
        "credentials": f"job_templates inventory_sources {PROMPTS} unified_jobs",
        "credential": "projects execution_environments instance_groups",
        "signature_validation_credential": "projects",
        "webhook_credential": "job_templates workflow_job_templates",
        "galaxy_credentials": "organizations",
        "source_credential": "credential_input_sources",
        "target_credential": "credential_input_sources",
    },
    "execution_environments": {
        "default_environment": "organizations projects",
        "execution_environment": f"job_templates inventory_sources {PROMPTS}",
    },
    "instance_groups": {"instance_groups": f"organizations inventories job_templates inventory_sources {PROMPTS}"},
    "labels": {"labels": f"job_templates workflow_job_templates inventories {PROMPTS}"},
    "notification_templates": {
        **{f"notification_templates_{on}": NOTIFIERS for on in ("started", "success", "error")},
        "notification_templates_approvals": "organizations workflow_job_templates",
    },
    "projects": {"project": "job_templates", "source_project": "inventory_sources", **LAUNCHERS},
    "inventories": {
        "inventory": f"job_templates workflow_job_templates {PROMPTS} inventory_sources groups hosts",
        "input_inventories": "inventories",
    },
    "inventory_sources": LAUNCHERS,
    "groups": {"groups": "hosts", "parents": "groups", "children": "groups"},
    "job_templates": LAUNCHERS,
    "workflow_job_templates": {"workflow_job_template": NODES, **LAUNCHERS},
}
# Of these lists only some rows count: jobs that have not ended, and a user's private credentials.
ONLY: dict[tuple[str, str], Row] = {
    ("unified_jobs", "credentials"): {"status__in": "new,pending,waiting,running"},
    ("workflow_job_nodes", "unified_job_template"): {"workflow_job__status__in": "new,pending,waiting,running"},
    ("credentials", "admin_role__members"): {"organization__isnull": "true"},
}
DEFAULT_EE = "DEFAULT_EXECUTION_ENVIRONMENT"
JOBS = ("unified_jobs", "workflow_job_nodes")
# By type: the field and the type of the whole that it is a part of. It goes with that whole, or stays with it.
WHOLES = {
    **dict.fromkeys(["hosts", "groups", "inventory_sources"], ("inventory", "inventories")),
    "credential_input_sources": ("target_credential", "credentials"),
    NODES: ("workflow_job_template", "workflow_job_templates"),
}


class Thing(NamedTuple):
    type: str
    id: int


class Cost(NamedTuple):
    """The doomed objects that must go first, or the reason why this one stays."""

    first: set[Thing]
    objection: str | None = None
    # The objection ends with a job.
    is_passing: bool = False


def whole_of(kind: str, row: Row) -> Thing | None:
    return Thing(WHOLES[kind][1], row[WHOLES[kind][0]]) if kind in WHOLES else None


def creator(row: Row) -> int | None:
    return row.get("summary_fields", {}).get("created_by", {}).get("id")


class Guard:
    """Of the objects in the ledger, `ours` has all and `dropped` those that left the input. `user` is our login."""

    def __init__(self, awx: Snapshot, user: int, doomed: set[Thing], ours: set[Thing], dropped: set[Thing]) -> None:
        self.awx, self.user, self.doomed, self.ours, self.dropped = awx, user, doomed, ours, dropped

    def referrers(self, thing: Thing) -> Iterator[tuple[Thing, Row]]:
        if thing.type == "instances":
            doomed = {other.id for other in self.doomed if other.type == thing.type}
            for row in content_drain.dependants(self.awx.api, thing.id, doomed):
                yield Thing(thing.type, row["id"]), row
        for field, kinds in REFERRERS.get(thing.type, {}).items():
            for kind in kinds.split():
                for row in self.awx.api.rows(kind + "/", **{field: thing.id}, **ONLY.get((kind, field), {})):
                    if not row.get("pending_deletion"):
                        yield Thing(kind, row["id"]), row

    def goes_along(self, thing: Thing, other: Thing, row: Row) -> bool:
        """Says whether a referrer may be deleted by AWX, since it is ours or was made by something of ours."""
        if other.type == "labels":
            return other in self.dropped or (other not in self.ours and creator(row) == self.user)
        if other.type == "schedules":
            return row["unified_job_template"] == thing.id and thing.type in TEMPLATES.split() and other in self.dropped
        if whole_of(other.type, row) != thing:
            return False
        if other in self.doomed or other in self.ours:
            return other in self.doomed or other in self.dropped
        is_imported = self.awx.imported("children" if other.type == "groups" else other.type, [other.id])
        return bool(is_imported) or row.get("source") == "constructed"

    def cost(self, thing: Thing) -> Cost:
        if thing.type == "execution_environments" and self.awx.api.get("settings/all/").get(DEFAULT_EE) == thing.id:
            return Cost(set(), f"the setting {DEFAULT_EE} names it")
        first = set()
        for other, row in self.referrers(thing):
            if other.type in JOBS:
                return Cost(set(), "a job that has not ended uses it", is_passing=True)
            if thing.type == "groups" and other in self.ours:
                continue  # the input has taken it out of the group
            if self.goes_along(thing, other, row):
                # An inventory's own list has shown all that its groups hold.
                own = Cost(set()) if other.type == "groups" else self.cost(other)
                if own.objection:
                    return own
                first |= own.first
            elif other in self.doomed:
                first.add(other)
            else:
                name = title(Ref(type=other.type, name=row[name_field(other.type)]))
                return Cost(set(), f"deleting it would affect {name}, which stays")
        return Cost(first)
