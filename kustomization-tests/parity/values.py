"""The types of objects and facts, and one spelling for values that mean the same."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

# A Kubernetes object, or a map within one.
Object = dict[str, Any]
# Pairs of a key and a JSON value.
Facts = Iterator[tuple[str, object]]

UNITS: dict[str, Decimal | int] = {
    "m": Decimal("0.001"),
    "": 1,
    "k": 10**3,
    "M": 10**6,
    "G": 10**9,
    "T": 10**12,
    "Ki": 2**10,
    "Mi": 2**20,
    "Gi": 2**30,
    "Ti": 2**40,
}


def leaves(prefix: str, value: object) -> Facts:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from leaves(f"{prefix}.{key}", child)
    elif value is not None:
        yield prefix, value


def tidy(value: object, parent: str | None = None) -> object:
    """Drops what the API server treats as absent, and spells each quantity one way."""
    if isinstance(value, dict):
        if parent in ("requests", "limits"):
            return {k: quantity(v) for k, v in value.items()} or None
        kept = {k: tidy(v, k) for k, v in value.items()}
        return {k: v for k, v in kept.items() if v is not None} or None
    if isinstance(value, list):
        return [tidy(v) for v in value] or None
    return None if value == "" else value


def quantity(text: object) -> object:
    match = re.fullmatch(r"([\d.]+)(\w*)", str(text))
    if not match or match[2] not in UNITS:
        return text
    return format((Decimal(match[1]) * UNITS[match[2]]).normalize(), "f")
