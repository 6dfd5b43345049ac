"""Records an empty AWX or Ascender that may be thrown away: its answers in conversation.txt, and the double's catalog.

AWX_PASSWORD is that of its user admin. It needs a task pod, and SCHEDULE_MAX_JOBS = 11 in a settings file.
"""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

import conversation

CATALOG = Path(__file__).parents[1] / "awx/api/catalog.json"
TYPES = """
    organizations users teams credential_types credentials credential_input_sources execution_environments projects
    inventories constructed_inventories inventory_sources groups hosts labels notification_templates job_templates
    workflow_job_templates workflow_job_template_nodes schedules instances instance_groups
""".split()
FACTS = ("type", "default", "required", "min_value", "max_length")


def only(keys: tuple[str, ...], values: dict[str, Any]) -> dict[str, Any]:
    return {key: values[key] for key in keys if key in values and (values[key] or key in ("default", "min_value"))}


def field_facts(field: dict[str, Any]) -> dict[str, Any]:
    choices = [choice for choice, _ in field.get("choices", [])]
    return only((*FACTS, "choices"), field | {"choices": choices})


def catalog_of(player: conversation.Player) -> dict[str, Any]:
    """Takes types, defaults and limits, and no label or help text."""

    def ask(method: str, path: str, body: str | None = None) -> Any:
        return player.send(None, method, path, body).json()

    # AWX describes how to create some types only once there is an inventory and a project.
    owner = ask("POST", "organizations/", "{name: catalog}")["id"]
    inventory = ask("POST", "inventories/", f"{{name: catalog, organization: {owner}}}")["id"]
    ask("POST", "projects/", f"{{name: catalog, scm_type: git, scm_url: '{player.answers['repository']}'}}")
    paths = {name: f"inventories/{inventory}/{name}" for name in ("hosts", "inventory_sources")}
    described = {name: ask("OPTIONS", paths.get(name, name) + "/")["actions"]["POST"] for name in TYPES}
    del described["hosts"]["id"], described["credential_types"]["kind"]["choices"]
    described["inventory_sources"]["credential"] = {"type": "id"}  # AWX calls it an integer
    notifications = described["notification_templates"]["notification_configuration"]
    actions = ask("OPTIONS", "settings/all/")["actions"]
    settings = actions["PUT"] | {"SCHEDULE_MAX_JOBS": actions["GET"]["SCHEDULE_MAX_JOBS"]}
    return {
        "types": {name: {key: field_facts(field) for key, field in described[name].items()} for name in TYPES},
        "credential_types": {
            row["namespace"]: only(("name", "kind"), row)
            | {"inputs": {"fields": [only(("id", "type", "secret"), field) for field in row["inputs"]["fields"]]}}
            for row in ask("GET", "credential_types/?managed=true&page_size=200")["results"]
        },
        "notifications": {
            name: {key: only(("type", "default"), field) for key, field in notifications[name].items()}
            for name in field_facts(described["notification_templates"]["notification_type"])["choices"]
        },
        "settings": {key: only(("type", "default"), field) for key, field in settings.items()},
    }


def write_catalog(catalog: dict[str, dict[str, Any]]) -> None:
    """One entry a line."""
    sections = (
        f'"{section}": {{\n' + ",\n".join(f'"{key}": {json.dumps(entries[key])}' for key in sorted(entries)) + "\n}"
        for section, entries in catalog.items()
    )
    CATALOG.write_text("{" + ",\n".join(sections) + "}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("product", choices=["AWX", "Ascender"])
    parser.add_argument("url")
    parser.add_argument("repository", help="a Git repository whose only playbook is site.yml")
    options = parser.parse_args()
    player = conversation.Player(options.url, os.environ["AWX_PASSWORD"], options.repository, {"types": {}})
    if player.play("GET organizations/") != "200 []":
        sys.exit("This AWX is not empty, or does not take the password. Start one with create_preload_data: false.")
    player.catalog = json.loads(CATALOG.read_text())

    text = ""
    for line, answers in conversation.read():
        if conversation.is_request(line):
            answers[options.product] = player.play(line)
            print(line, answers[options.product], sep="\n  ", flush=True)
            if answers.get("Ascender") == answers["AWX"]:
                del answers["Ascender"]
        text += line + "\n" + "".join(f"  {product}: {answer}\n" for product, answer in answers.items())
    conversation.FILE.write_text(text)
    if options.product == "AWX":
        write_catalog(catalog_of(player))


if __name__ == "__main__":
    main()
