"""One field's value: how AWX reads it, and how it keeps it secret."""

import json
import re
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

import yaml

from awx.main.utils.encryption import PREFIX, encrypt_field

from .schema import Row

KEEP = "$encrypted$"
BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def encrypted(text: str, field: str, pk: int | None) -> str:
    return encrypt_field(SimpleNamespace(pk=pk, inputs={field: text}), field)


def hidden(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: hidden(element) for key, element in value.items()}
    if isinstance(value, list):
        return [hidden(element) for element in value]
    return KEEP if isinstance(value, str) and value.startswith(PREFIX) else value


def parsed(variables: str) -> Row:
    for load in (json.loads, yaml.safe_load):
        with suppress(ValueError, yaml.YAMLError):
            if isinstance(value := load(variables) or {}, dict):
                return value
    raise ValueError("Cannot parse as JSON (error: not a map) or YAML.")


def read(known: Row, value: Any) -> Any:
    """Raises ValueError with AWX's reason."""
    kind, is_variables = known["type"], known["type"] == "json" and known.get("default") == ""
    if value is None and (known.get("required") or known.get("default") is not None):
        raise ValueError("This field may not be null.")
    if value is None:
        return None
    if kind == "string" or is_variables:
        if isinstance(value, bool | dict | list):
            raise ValueError("Not a valid string.")
        value = str(value).strip()
        if not value and known.get("required"):
            raise ValueError("This field may not be blank.")
        if len(value) > known.get("max_length", len(value)):
            raise ValueError(f"Ensure this field has no more than {known['max_length']} characters.")
        if is_variables:
            parsed(value)
    elif kind in ("integer", "id"):
        if not re.fullmatch(r"-?\d+", str(value)):
            raise ValueError("A valid integer is required.")
        if (value := int(value)) < known.get("min_value", value):
            raise ValueError(f"Ensure this value is greater than or equal to {known['min_value']}.")
    elif kind == "boolean":
        if (value := BOOLEANS.get(str(value).lower())) is None:
            raise ValueError("Must be a valid boolean.")
    elif kind == "decimal":
        value = f"{float(value):.2f}"
    elif "choices" in known:
        choices = {str(choice): choice for choice in known["choices"]}
        if str(value) not in choices:
            raise ValueError(f'"{value}" is not a valid choice.')
        value = choices[str(value)]
    return value
