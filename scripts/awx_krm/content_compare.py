"""Compares an item's fields with an object's, and works out what to send for those that differ."""

import base64
import hashlib
import json
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

import yaml

from .content_items import Row
from .content_secrets import KEEP, Stored, masked

# Stands for a value that neither side has.
NOTHING: Any = object()
VARIABLES = ("variables", "extra_vars", "source_vars")
# libyaml is ten times as fast, where the image has it.
LOADER, DUMPER = getattr(yaml, "CSafeLoader", yaml.SafeLoader), getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def parsed(variables: Any) -> Any:
    """Reads a text as AWX does. One that cannot be read stays a text."""
    if not isinstance(variables, str):
        return variables or {}
    try:
        return json.loads(variables) or {}
    except ValueError:
        try:
            return yaml.load(variables, LOADER) or {}
        except (yaml.YAMLError, ValueError):
            return variables


def same(one: Any, other: Any) -> bool:
    """Unlike ==, it tells true from 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        # JSON has turned the item's keys into texts.
        one, other = ({str(name): value for name, value in side.items()} for side in (one, other))
        return one.keys() == other.keys() and all(same(one[name], other[name]) for name in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def kept(wanted: Any, present: Any) -> Any:
    """Puts what is there in place of each KEEP, and of a blank where a secret is stored."""
    if wanted == KEEP or (wanted in ("", None) and isinstance(present, Stored)):
        return present
    if isinstance(wanted, dict):
        there = present if isinstance(present, dict) else {}
        pairs = ((name, kept(value, there.get(name, NOTHING))) for name, value in wanted.items())
        return {name: value for name, value in pairs if value is not NOTHING}
    if isinstance(wanted, list):
        beside = [*(present if isinstance(present, list) else []), *[NOTHING] * len(wanted)]
        return [value for value in map(kept, wanted, beside) if value is not NOTHING]
    return wanted


def with_other_inputs(wanted: Row, present: Row) -> Row:
    """AWX replaces the whole map. An empty input is the same as none."""
    return present | {name: value for name, value in kept(wanted, present).items() if value != "" or name in present}


def with_other_options(wanted: Row, present: Row) -> Row:
    """A notification cannot lack an option, but a secret one may be empty."""
    return {name: "" for name, value in wanted.items() if value == KEEP} | present | kept(wanted, present)


def with_other_messages(wanted: Any, present: Any) -> Any:
    """AWX keeps each message that is left out or null."""
    if not isinstance(wanted, dict) or not isinstance(present, dict):
        return wanted or present
    given = {name: value for name, value in wanted.items() if value or value == "" and name in present}
    return present | {name: with_other_messages(it, present.get(name)) if it else it for name, it in given.items()}


def with_other_details(wanted: Row, present: Row) -> Row:
    """The list of questions is exact. Each keeps what the item does not say about it, such as a secret default."""
    if not wanted:
        return {}
    asked = {(old.get("variable"), old.get("type")): old for old in present.get("spec", [])}
    questions = []
    for question in wanted.get("spec", []):
        old = asked.get((question.get("variable"), question.get("type")), {})
        new = old | kept(question, old)
        if lines(new.get("choices")) == lines(old.get("choices", NOTHING)):
            new["choices"] = old["choices"]
        questions.append(new)
    return {"name": "", "description": ""} | present | wanted | {"spec": questions}


def lines(choices: Any) -> Any:
    return [line for line in choices.splitlines() if line.strip()] if isinstance(choices, str) else choices


# By type and field: how the item's value and the object's make the one that should be.
MERGES: dict[tuple[str, str], Callable[[Any, Any], Any]] = {
    ("credentials", "inputs"): with_other_inputs,
    ("notification_templates", "notification_configuration"): with_other_options,
    ("notification_templates", "messages"): with_other_messages,
    ("job_templates", "survey_spec"): with_other_details,
    ("workflow_job_templates", "survey_spec"): with_other_details,
}


def change(kind: str, field: str, wanted: Any, present: Any) -> Any:
    """Returns what to send, or NOTHING. `present` is NOTHING for a new object."""
    if field in VARIABLES:
        return change_of_variables(wanted, present)
    if merge := MERGES.get((kind, field)):
        present = {} if present is NOTHING or present is None else present
        wanted = merge(wanted or {}, present)
    else:
        wanted = kept(wanted, present)
    if kind == "inventories" and field == "host_filter":
        wanted = unquote(wanted or "") or None
    if isinstance(wanted, str) and isinstance(present, str) and wanted.strip() == present.strip():
        return NOTHING
    return NOTHING if same(wanted, present) or (wanted is None and present == "") else masked(wanted)


def change_of_variables(wanted: Any, present: Any) -> Any:
    if wanted in (KEEP, present):
        return NOTHING
    there = NOTHING if present is NOTHING else parsed(present)
    if isinstance(wanted, str):
        return NOTHING if same(parsed(wanted), there) else wanted
    wanted = kept(wanted or {}, there)
    if same(wanted, there):
        return NOTHING
    return yaml.dump(wanted, Dumper=DUMPER, sort_keys=False, allow_unicode=True, width=10_000) if wanted else ""


def is_password(password: str, hashed: str) -> bool:
    """Checks a hash of Django's, which takes a tenth of a second or more. AWX strips a password."""
    algorithm, *rest = hashed.split("$")
    if algorithm != "pbkdf2_sha256":
        return False
    rounds, salt, digest = rest
    return hashlib.pbkdf2_hmac("sha256", password.strip().encode(), salt.encode(), int(rounds)) == base64.b64decode(
        digest
    )
