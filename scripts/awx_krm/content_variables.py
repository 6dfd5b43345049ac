"""Puts the values of Flux's variables into the items, which Flux itself cannot read."""

import re
from typing import Any

from . import evidence
from .content_items import Item

UNSET = "awx-krm-unset"


def filled(items: list[Item]) -> list[Item]:
    """Two lines of the file make a variable: its reference without the first dollar sign, and what Flux made of it."""
    file = evidence.RENDERED / "flux-variables"
    if not file.exists():
        return items
    lines = file.read_text("utf-8").split("\n")
    values = {"$" + name.replace("$\\", "$"): value for name, value in zip(lines[::2], lines[1::2], strict=False)}
    references = re.compile("([$]?)(" + "|".join(map(re.escape, values)) + ")")

    def replacement(match: re.Match[str]) -> str:
        is_escaped, reference = match.groups()
        return reference if is_escaped or UNSET in values[reference] else values[reference]

    def fill(value: Any) -> Any:
        if isinstance(value, dict):
            return {fill(key): fill(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [fill(inner) for inner in value]
        return references.sub(replacement, value) if isinstance(value, str) else value

    return [fill(item) for item in items]
