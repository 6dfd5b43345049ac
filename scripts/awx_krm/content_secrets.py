"""The secrets of AWXContent: those that items take from Secrets, and those that AWX has stored."""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from . import ciphertext, secret_key
from .content_items import Failure
from .evidence import CIPHERTEXT, StoredSecret

MARK = "awx-krm.dev/secret"
# AWX shows this in place of a secret, and takes it to mean the one that it has.
KEEP = "$encrypted$"
SHORTEST_STRETCH = 8


class Stored(str):
    """A secret that was decrypted for a comparison. It is never sent back."""


class Secrets:
    """Reads the mounted Secrets, and hides whatever it has read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.values: dict[tuple[str, str], str] = {}

    def resolve(self, value: Any) -> Any:
        """Puts texts in place of the secrets at any depth, and KEEP where an optional one is missing."""
        if isinstance(value, list):
            return [self.resolve(element) for element in value]
        if not isinstance(value, dict):
            return value
        if MARK not in value:
            return {name: self.resolve(element) for name, element in value.items()}
        texts = [self.read(part) if "key" in part else part.get("text", "") for part in value[MARK]]
        return KEEP if KEEP in texts else "".join(texts)

    def read(self, part: dict[str, Any]) -> str:
        name, key = part["name"], part["key"]
        if (name, key) not in self.values:
            file = self.folder / name / key
            content = file.read_bytes() if file.is_file() else b""
            if reason := ciphertext.objection(f"key {key} of Secret {name}", content):
                raise Failure(reason)
            try:
                self.values[name, key] = content.decode()
            except UnicodeDecodeError:
                raise Failure(f"the key {key} of Secret {name} is not UTF-8 text.") from None
        if not self.values[name, key] and not part.get("optional"):
            raise Failure(f"the key {key} of Secret {name} is missing or empty.")
        return self.values[name, key] or KEEP

    def redact(self, text: str) -> str:
        """AWX may quote a value escaped, or only a stretch of it, such as its first 100 characters."""
        values = {value.strip() for value in list(self.values.values())} - {""}
        forms = {form for it in values for form in (it, repr(it)[1:-1], json.dumps(it)[1:-1], quote(it, safe=""))}
        everything, hidden = "\0".join(forms), set[int]()
        for start in range(len(text) - SHORTEST_STRETCH + 1):
            if text[start : start + SHORTEST_STRETCH] in everything:
                hidden.update(range(start, start + SHORTEST_STRETCH))
        for form in (form for form in forms if len(form) < SHORTEST_STRETCH):
            hidden.update(at for match in re.finditer(re.escape(form), text) for at in range(*match.span()))
        return "".join(it if at not in hidden else "" if at - 1 in hidden else "(hidden)" for at, it in enumerate(text))


def reveal(key: bytes, value: Any, pk: int, column: str, field: str = "") -> Any:
    """Decrypts a column's secrets at any depth. One that the key does not open becomes KEEP, which equals no text."""
    if isinstance(value, dict):
        return {name: reveal(key, element, pk, column, name) for name, element in value.items()}
    if isinstance(value, list):
        return [reveal(key, element, pk, column) for element in value]
    if not isinstance(value, str) or not CIPHERTEXT.fullmatch(value):
        return value
    # As a credential's input, as a setting or in a notification, and as a survey's default or answer.
    for secret in (StoredSecret(field, pk, value), StoredSecret(column, pk, value), StoredSecret("value", None, value)):
        if secret_key.has_signed(key, secret):
            token = secret_key.token_of(secret)
            cipher = Cipher(algorithms.AES(secret_key.derive(key, secret)[1]), modes.CBC(token[9:25]))
            padded = cipher.decryptor().update(token[25:-32])
            return Stored(padded[: -padded[-1]].decode(errors="replace"))
    return Stored(KEEP)


def masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: masked(element) for name, element in value.items()}
    if isinstance(value, list):
        return [masked(element) for element in value]
    return KEEP if isinstance(value, Stored) else value
