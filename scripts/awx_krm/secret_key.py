"""Whether a secret key is the one that AWX's stored secrets were encrypted under. Nothing is decrypted."""

import base64
import hashlib
import hmac
from typing import Any

from .evidence import StoredSecret

# The key's Secret in a backup's secrets.yml.
ENTRY = "secretKeySecret"


def in_secret(secret: dict[str, Any]) -> bytes:
    """AWX ignores white space around its key."""
    return base64.b64decode(secret.get("data", {}).get("secret_key", "")).strip()


def opens(key: bytes, stored: list[StoredSecret]) -> bool | None:
    """Says whether the key opens any of them, or None if there is none to try."""
    verdicts = {has_signed(key, secret) for secret in stored} - {None}
    return True in verdicts if verdicts else None


def has_signed(key: bytes, secret: StoredSecret) -> bool | None:
    """A stored secret is a Fernet token, which ends in an HMAC. A damaged one says nothing about the key."""
    try:
        token = base64.urlsafe_b64decode(base64.b64decode(secret.value.rpartition("$")[2]))
    except ValueError:
        return None
    row = "" if secret.pk is None else str(secret.pk)
    signing_key = hashlib.sha512(key + (row + secret.field).encode()).digest()[:32]
    return hmac.digest(signing_key, token[:-32], "sha256") == token[-32:]
