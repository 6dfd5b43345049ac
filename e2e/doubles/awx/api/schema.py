"""The types, their links and their roles, and the tables in which scripts find them."""

import json
from pathlib import Path
from typing import Any, NamedTuple

Row = dict[str, Any]

CATALOG = json.loads(Path(__file__).with_name("catalog.json").read_bytes())
TEXT: Row = {"type": "string", "default": ""}
FIELDS: dict[str, dict[str, Row]] = CATALOG["types"] | {
    "workflow_approval_templates": {"name": TEXT, "description": TEXT, "timeout": {"type": "integer", "default": 0}},
    "tokens": {"scope": TEXT, "description": TEXT},
}
READ_ONLY = ("system_job_templates", "project_updates", "unified_jobs", "activity_stream", "receptor_addresses")
ALWAYS_EMPTY = ("applications", "workflow_job_nodes")
TYPES = {*FIELDS, *READ_ONLY, "roles", "unified_job_templates", *ALWAYS_EMPTY}
# These share their ids. The value is the type of their jobs.
TEMPLATES = {
    "projects": "project_update",
    "inventory_sources": "inventory_update",
    "job_templates": "job",
    "workflow_job_templates": "workflow_job",
    "workflow_approval_templates": "workflow_approval",
    "system_job_templates": "system_job",
}
NODES = "workflow_job_template_nodes"
EDGES = ("success_nodes", "failure_nodes", "always_nodes")

UNIQUE = {
    **dict.fromkeys(("organizations", "execution_environments", "instance_groups"), ("name",)),
    **dict.fromkeys(("teams", "projects", "inventories", "labels"), ("name", "organization")),
    **dict.fromkeys(("notification_templates", "job_templates", "workflow_job_templates"), ("name", "organization")),
    **dict.fromkeys(("hosts", "groups", "inventory_sources"), ("name", "inventory")),
    "users": ("username",),
    "instances": ("hostname",),
    "credential_types": ("name", "kind"),
    "credentials": ("name", "credential_type", "organization"),
    "credential_input_sources": ("input_field_name", "target_credential"),
    "schedules": ("name", "unified_job_template"),
    NODES: ("identifier", "workflow_job_template"),
}

# By field, the type that it refers to, and the types that are deleted along with that. Others lose the reference.
REFERENCES = {
    "organization": (
        "organizations",
        "inventories teams credentials labels execution_environments notification_templates",
    ),
    "inventory": ("inventories", "hosts groups inventory_sources"),
    "project": ("projects", "project_updates"),
    "source_project": ("projects", "inventory_sources"),
    "unified_job_template": ("unified_job_templates", "schedules"),
    "workflow_job_template": ("workflow_job_templates", NODES),
    "instance": ("instances", "receptor_addresses"),
    "credential_type": ("credential_types", ""),
    "user": ("users", "tokens"),
    "team": ("teams", ""),
    **dict.fromkeys(("created_by", "actor"), ("users", "")),
    **dict.fromkeys(("target_credential", "source_credential"), ("credentials", "credential_input_sources")),
    **dict.fromkeys(("credential", "webhook_credential", "signature_validation_credential"), ("credentials", "")),
    **dict.fromkeys(("execution_environment", "default_environment"), ("execution_environments", "")),
}

# The fields that are in a table of AWX's. All others are in double_object.
TABLES = {
    "users": ("auth_user", "username password first_name last_name email is_superuser is_staff is_active date_joined"),
    "tokens": ("main_oauth2accesstoken", "token scope description expires created updated modified user_id"),
    "organizations": ("main_organization", "name"),
    "credential_types": ("main_credentialtype", "namespace"),
    "credentials": ("main_credential", "name managed inputs credential_type_id organization_id"),
    "execution_environments": ("main_executionenvironment", "name image credential_id"),
    "notification_templates": ("main_notificationtemplate", "notification_configuration"),
    "job_templates": ("main_jobtemplate", "survey_spec"),
    "workflow_job_templates": ("main_workflowjobtemplate", "survey_spec"),
    NODES: ("main_workflowjobtemplatenode", "extra_data"),
    "schedules": ("main_schedule", "enabled extra_data"),
    "instances": ("main_instance", "hostname uuid node_type node_state enabled managed"),
    "instance_groups": (
        "main_instancegroup",
        "name is_container_group pod_spec_override credential_id max_concurrent_jobs max_forks",
    ),
    "receptor_addresses": (
        "main_receptoraddress",
        "address port protocol websocket_path is_internal canonical peers_from_control_nodes instance_id",
    ),
}

ROLES = {
    "teams": "admin member read",
    "organizations": """admin member read execute auditor approval project_admin inventory_admin credential_admin
        workflow_admin notification_admin job_template_admin execution_environment_admin""",
    "credentials": "admin use read",
    "projects": "admin use update read",
    "inventories": "admin use update adhoc read",
    "job_templates": "admin execute read",
    "workflow_job_templates": "admin execute approval read",
    "instance_groups": "admin use read",
}


def role_id(kind: str, pk: int, role: str) -> int:
    """Roles are not stored, so that a row that SQL or a command has made has them too."""
    return pk * 1000 + list(ROLES).index(kind) * 100 + ROLES[kind].split().index(role)


def singular(kind: str) -> str:
    return "inventory" if kind == "inventories" else kind.removesuffix("s")


class Link(NamedTuple):
    members: str  # their type
    table: str  # AWX's, which here is a view of double_link
    columns: str = ""  # the view's; none for a link that is another one read backwards


def _links() -> dict[tuple[str, str], Link]:
    links = {}

    def add(kinds: str, path: str, members: str, table: str = "{owner}_{path}", owner: str = "") -> None:
        for kind in kinds.split():
            model = owner or ("unifiedjobtemplate" if kind in TEMPLATES else singular(kind).replace("_", ""))
            name = "main_" + table.format(owner=model, path=path)
            columns = f"owner AS {model}_id, member AS {singular(members).replace('_', '')}_id"
            links[kind, path] = Link(members, name, columns + (", id AS position" if "membership" in table else ""))

    notified = "organizations projects inventory_sources job_templates workflow_job_templates system_job_templates"
    for event in ("started", "success", "error"):
        add(notified, "notification_templates_" + event, "notification_templates")
    approvals = ("notification_templates_approvals", "notification_templates")
    add("organizations", *approvals)
    add("workflow_job_templates", *approvals, owner="workflowjobtemplate")
    add(f"job_templates inventory_sources schedules {NODES}", "credentials", "credentials")
    add(f"job_templates workflow_job_templates inventories schedules {NODES}", "labels", "labels")
    add("groups", "hosts", "hosts")
    add("organizations", "galaxy_credentials", "credentials", "{owner}galaxycredentialmembership")
    placed = ("instance_groups", "instance_groups")
    add("organizations inventories job_templates schedules", *placed, "{owner}instancegroupmembership")
    add(NODES, *placed, "{owner}baseinstancegroupmembership")
    edge = "owner AS from_workflowjobtemplatenode_id, member AS to_workflowjobtemplatenode_id"
    links |= {(NODES, path): Link(NODES, "main_workflowjobtemplatenode_" + path, edge) for path in EDGES}
    return links | {
        ("groups", "children"): Link("groups", "main_group_parents", "member AS from_group_id, owner AS to_group_id"),
        ("inventories", "input_inventories"): Link(
            "inventories",
            "main_inventoryconstructedinventorymembership",
            "owner AS constructed_inventory_id, member AS input_inventory_id, id AS position",
        ),
        ("roles", "users"): Link("users", "main_rbac_roles_members", "owner AS role_id, member AS user_id"),
        ("roles", "teams"): Link(
            "teams", "main_rbac_roles_parents", "owner AS from_role_id, member * 1000 + 1 AS to_role_id"
        ),
        ("inventory_sources", "hosts"): Link("hosts", "main_host_inventory_sources", "member AS host_id"),
        ("inventory_sources", "groups"): Link("groups", "main_group_inventory_sources", "member AS group_id"),
        ("users", "roles"): Link("roles", "main_rbac_roles_members"),
        ("teams", "roles"): Link("roles", "main_rbac_roles_parents"),
        ("hosts", "groups"): Link("groups", "main_group_hosts"),
        ("groups", "parents"): Link("groups", "main_group_parents"),
    }


LINKS = _links()
