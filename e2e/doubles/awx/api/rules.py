"""What AWX refuses and rewrites, by type. A rule gets the row as it was, which is empty for a new one, and may change
the row as it will be."""

import json
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import uuid4
from zoneinfo import ZoneInfo

from django.contrib.auth.hashers import PBKDF2PasswordHasher

from awx.main.utils.encryption import PREFIX

from .fields import KEEP, encrypted, parsed
from .schema import CATALOG, FIELDS, NODES, Row, role_id
from .store import Refused, Store, now

# The switch of a template that lets a schedule or a node give the field, where it is not ask_FIELD_on_launch.
SWITCHES = {"job_tags": "tags", "extra_data": "variables", "credentials": "credential"}
PROMPTS = FIELDS[NODES].keys() & FIELDS["schedules"].keys() - {"unified_job_template", "extra_data"}


def refuse(field: str, reason: Any, when: Any = True, status: int = 400) -> None:
    if when:
        raise Refused({field: [reason] if status == 400 and field not in ("msg", "error", "Error") else reason}, status)


def asks_for(template: Row, field: str) -> bool:
    return bool(template.get(f"ask_{SWITCHES.get(field, field)}_on_launch"))


def sealed(value: Any, stored: Any, field: str, pk: int | None) -> Any:
    """Returns a secret as it is stored."""
    if value == KEEP:
        return stored
    return encrypted(value, field, pk) if value and not str(value).startswith(PREFIX) else value


def user(_: Store, old: Row, new: Row) -> None:
    password = new["password"]
    refuse("password", "Password required for new User.", not old and password in ("", KEEP))
    if password in ("", KEEP, old.get("password")):
        new["password"] = old["password"]
    else:
        new["password"] = PBKDF2PasswordHasher().encode(password, uuid4().hex, iterations=10)
    new |= {} if old else {"is_staff": False, "is_active": True, "date_joined": now()}


def token(store: Store, _: Row, new: Row) -> None:
    expires = str(datetime.now(UTC) + timedelta(days=365))
    new |= {"token": uuid4().hex, "user": store.user["id"], "expires": expires, "updated": now()}


def credential_type(store: Store, old: Row, new: Row) -> None:
    refuse("detail", "Modifications not allowed for managed credential types", old.get("managed"), 403)
    refuse("kind", f"Must be 'cloud' or 'net', not {new['kind']}", new["kind"] not in ("cloud", "net"))
    changed = old and old["inputs"] != new["inputs"] and store.rows("credentials", credential_type=new["id"])
    refuse("detail", "Modifications to inputs are not allowed for credential types that are in use", changed, 403)
    for field in new["inputs"].get("fields", []):
        field.setdefault("type", "string")
    new |= {"namespace": None, "managed": False}


def credential(store: Store, old: Row, new: Row) -> None:
    refuse("detail", "Modifications not allowed for managed credentials", old.get("managed"), 403)
    owners = {field: new.pop(field) for field in ("user", "team")}
    if not old:
        count = sum(map(bool, [*owners.values(), new["organization"]]))
        refuse("detail", "Missing 'user', 'team', or 'organization'.", count == 0)
        refuse("detail", "Only one of 'user', 'team', or 'organization' should be provided.", count > 1)
        admin = {"_type": "roles", "id": role_id("credentials", new["id"], "admin")}
        for field, pk in owners.items():
            if pk:
                owner = store.get(field + "s", pk)
                store.link(admin, field + "s", owner)
                new["organization"] = owner.get("organization")
    elif old["credential_type"] != new["credential_type"]:
        refuse("credential_type", "You cannot change the credential type of the credential.", store.owners(old))

    kind = store.get("credential_types", new["credential_type"])
    known, stored, inputs = {f["id"]: f for f in kind["inputs"].get("fields", [])}, old.get("inputs", {}), {}
    for name, value in new["inputs"].items():
        refuse("inputs", f"Additional properties are not allowed ('{name}' was unexpected)", name not in known)
        expected = known[name].get("type", "string")
        wrong = not isinstance(value, bool if expected == "boolean" else str)
        refuse("inputs", {name: [f"{value!r} is not of type '{expected}'"]}, wrong)
        reserved = value == KEEP and name not in stored
        refuse("inputs", f"{KEEP} is a reserved keyword, and cannot be used for {name}.", reserved)
        if not known[name].get("secret"):
            inputs[name] = value
        elif value:
            inputs[name] = sealed(value, stored.get(name), name, new["id"])
    moved = old and kind["kind"] == "vault" and stored.get("vault_id") != inputs.get("vault_id")
    refuse("inputs", "Vault IDs cannot be changed once they have been created.", moved)
    new |= {"inputs": inputs, "managed": False, "kind": kind["namespace"]}


def execution_environment(_: Store, old: Row, new: Row) -> None:
    moved = old and new["organization"] not in (None, old["organization"])
    refuse("organization", "Cannot change the organization of an execution environment", moved)


def start_update(store: Store, project: Row) -> Row:
    project["status"] = "pending"
    return store.add(
        "project_updates", project=project["id"], status="pending", job_type="check", failed=False, job_explanation=""
    )


def project(store: Store, old: Row, new: Row) -> None:
    refuse("scm_url", "SCM URL is required.", new["scm_type"] and not new["scm_url"])
    new |= {} if old else {"status": "ok", "last_update_failed": False, "scm_revision": "", "_playbooks": []}
    if new["scm_type"] and any(old.get(f) != new[f] for f in ("scm_type", "scm_url", "scm_branch", "scm_refspec")):
        start_update(store, new)


def inventory(store: Store, old: Row, new: Row) -> None:
    turned = old and old["kind"] != new["kind"]
    refuse("error", 'You cannot turn a regular inventory into a "smart" or "constructed" one.', turned, 405)
    refuse(
        "host_filter", "Smart inventories must specify host_filter", new["kind"] == "smart" and not new["host_filter"]
    )
    if not old:
        new["pending_deletion"] = False
        if new["kind"] == "constructed":
            name = "Auto-created source for: " + new["name"]
            store.add("inventory_sources", name=name, inventory=new["id"], source="constructed")


def host_or_group(store: Store, _: Row, new: Row) -> None:
    this, other = ("Host", "Group") if new["_type"] == "hosts" else ("Group", "Host")
    computed = store.get("inventories", new["inventory"])["kind"]
    refuse("inventory", {"detail": f"Cannot create {this} for Smart or Constructed Inventories"}, computed)
    refuse("name", "Invalid group name.", this == "Group" and new["name"] in ("all", "_meta"))
    if this == "Host" and (address := re.fullmatch(r"([^:]+):(\d+)", new["name"])):
        variables = parsed(new["variables"]) | {"ansible_ssh_port": int(address[2])}
        new |= {"name": address[1], "variables": json.dumps(variables)}
    taken = store.rows(other.lower() + "s", name=new["name"], inventory=new["inventory"])
    refuse("__all__", f"A {other} with that name already exists.", taken)
    new["has_inventory_sources"] = False


def job_template(store: Store, old: Row, new: Row) -> None:
    refuse("project", "Job Templates must have a project assigned.", not new["project"])
    source = store.get("projects", new["project"])
    if not source["allow_override"]:
        refuse("scm_branch", "Project does not allow overriding branch.", new["scm_branch"])
        refuse("playbook", "Playbook not found for project.", new["playbook"] not in source["_playbooks"])
    lacking = not new["inventory"] and not new["ask_inventory_on_launch"]
    refuse("inventory", "You must either set a default value or ask to prompt on launch.", lacking)
    new |= {"organization": source["organization"], "survey_spec": old.get("survey_spec", {})}


def workflow(_: Store, old: Row, new: Row) -> None:
    new["survey_spec"] = old.get("survey_spec", {})


def survey(stored: Row, body: Row) -> Row:
    refuse("error", "'spec' doesn't contain any items.", not body.get("spec"))
    for key in ("description", "name"):
        refuse("error", f"Field '{key}' is missing from survey spec.", key not in body)
    defaults = {question["variable"]: question.get("default") for question in stored.get("spec", [])}
    for number, question in enumerate(body["spec"]):
        for key in ("type", "question_name", "variable", "required"):
            refuse("error", f"'{key}' missing from survey question {number}", key not in question)
        if isinstance(question.get("choices"), str):
            question["choices"] = "\n".join(filter(None, question["choices"].splitlines()))
        if question["type"] == "password" and "default" in question:
            before = defaults.get(question["variable"])
            reserved = question["default"] == KEEP and not before
            refuse("error", f"{KEEP} is a reserved keyword, may not be used for new default.", reserved)
            question["default"] = sealed(question["default"], before, "value", None)
    return body


def prompts(store: Store, old: Row, new: Row) -> None:
    template = store.by_id("unified_job_templates").get(new["unified_job_template"], {})
    for field in sorted(PROMPTS):
        given = new[field] not in (None, "")
        refuse(field, "Field is not configured to prompt on launch.", given and not asks_for(template, field))
    questions = template["survey_spec"].get("spec", []) if template.get("survey_enabled") else []
    asked, answers = {question["variable"]: question for question in questions}, dict(new["extra_data"])
    if template.get("_type") != "system_job_templates" and not asks_for(template, "extra_data"):
        others = sorted(answers.keys() - asked)
        refuse("extra_data", f"Variables {', '.join(others)} are not allowed on launch.", others)
    for name in [name for name in answers if asked.get(name, {}).get("type") == "password"]:
        stored = old.get("extra_data", {}).get(name)
        if answers[name] == KEEP and not stored:
            refuse("extra_data", f"Provided variable {name} has no database value.", not asked[name].get("default"))
            del answers[name]
        else:
            answers[name] = sealed(answers[name], stored, "value", None)
    new["extra_data"] = answers


def schedule(store: Store, old: Row, new: Row) -> None:
    refuse("rrule", "Valid DTSTART required in rrule.", not re.search(r"DTSTART(;TZID=|:\d+T\d+Z)", new["rrule"]))
    refuse("rrule", "INTERVAL required in rrule.", "INTERVAL=" not in new["rrule"])
    if local := re.search(r"TZID=(.+?):.*UNTIL=(\d+T\d{6})(?!Z)", new["rrule"]):
        until = datetime.fromisoformat(local[2]).replace(tzinfo=ZoneInfo(local[1])).astimezone(UTC)
        new["rrule"] = new["rrule"].replace("UNTIL=" + local[2], f"UNTIL={until:%Y%m%dT%H%M%SZ}")
    prompts(store, old, new)


def notification(_: Store, old: Row, new: Row) -> None:
    configuration, stored = dict(new["notification_configuration"]), old.get("notification_configuration", {})
    for name, known in CATALOG["notifications"][new["notification_type"]].items():
        missing = name not in configuration and "default" not in known
        refuse("__all__", f"Missing required fields for Notification Configuration: {name}", missing)
        value = configuration.setdefault(name, known.get("default"))
        if known["type"] == "password":
            configuration[name] = sealed(value, stored.get(name), "notification_configuration", new["id"])
    earlier = old.get("messages") or FIELDS["notification_templates"]["messages"]["default"]
    messages = earlier | {event: text for event, text in (new["messages"] or {}).items() if text}
    new |= {"notification_configuration": configuration, "messages": messages}


def instance(store: Store, old: Row, new: Row) -> None:
    for field in ("node_type", "hostname"):
        refuse(field, f"Cannot change {field.replace('_', ' ')}.", old and old[field] != new[field])
    new |= {"uuid": old.get("uuid", str(uuid4())), "managed": old.get("managed", False), "peers": new["peers"] or []}
    new["capacity_adjustment"] = f"{float(new['capacity_adjustment']):.2f}"
    port = new["listener_port"]
    reached = new["peers_from_control_nodes"] = bool(port and new["peers_from_control_nodes"])
    for pk in new["peers"]:
        refuse("peers", f'Invalid pk "{pk}" - object does not exist.', pk not in store.by_id("receptor_addresses"))
    (address,) = store.rows("receptor_addresses", instance=new["id"], canonical=True) or [{}]
    for peer in (store.get("instances", store.get("receptor_addresses", pk)["instance"]) for pk in new["peers"]):
        mutual = address.get("id") in peer["peers"]
        refuse("peers", f"Instance {peer['hostname']} is already peered to this instance.", mutual)
    refuse("listener_port", "Cannot change listener port.", address and port and address["port"] != port)
    if port:
        fixed = {"protocol": "tcp", "websocket_path": "", "is_internal": False, "canonical": True}
        given = {"instance": new["id"], "address": new["hostname"], "port": port, "peers_from_control_nodes": reached}
        store.save((address or store.new("receptor_addresses") | fixed) | given)
    elif address:
        store.remove(address)


def instance_group(store: Store, old: Row, new: Row) -> None:
    if new["credential"]:
        kind = store.get("credential_types", store.get("credentials", new["credential"])["credential_type"])["kind"]
        refuse("credential", "Only Kubernetes credentials can be associated with a group", kind != "kubernetes")
    new["policy_instance_list"] = new["policy_instance_list"] or []
    if not old and isinstance(new["pod_spec_override"], dict):  # The default that AWX names is only an example.
        new["pod_spec_override"] = ""
    for name in new["policy_instance_list"]:
        unknown = not store.rows("instances", hostname=name)
        refuse("policy_instance_list", f"{name} is not a valid hostname of an existing instance.", unknown)


RULES: dict[str, Callable[[Store, Row, Row], None]] = {
    "users": user,
    "tokens": token,
    "credential_types": credential_type,
    "credentials": credential,
    "execution_environments": execution_environment,
    "projects": project,
    "inventories": inventory,
    "hosts": host_or_group,
    "groups": host_or_group,
    "job_templates": job_template,
    "workflow_job_templates": workflow,
    NODES: prompts,
    "schedules": schedule,
    "notification_templates": notification,
    "instances": instance,
    "instance_groups": instance_group,
}
