"""Whether a secret key is the one that AWX's stored secrets were encrypted under. Nothing is decrypted."""

import base64
import hashlib
import hmac
from typing import Any

from .evidence import StoredSecret

# The key's Secret in a backup's secrets.yml.
ENTRY = "secretKeySecret"
# That of previous_secret_key_secret, among an instance's Secrets. No backup has this entry.
PREVIOUS_ENTRY = "previous_secret_key_secret"


def in_secret(secret: dict[str, Any]) -> bytes:
    """AWX ignores white space around its key."""
    return base64.b64decode(secret.get("data", {}).get("secret_key", "")).strip()


def opens(key: bytes, stored: list[StoredSecret]) -> bool | None:
    """Says whether the key opens any of them, or None if there is none to try."""
    verdicts = {has_signed(key, secret) for secret in stored} - {None}
    return True in verdicts if verdicts else None


def derive(key: bytes, secret: StoredSecret) -> tuple[bytes, bytes]:
    """Returns the keys with which AWX signs and encrypts that one value."""
    row = "" if secret.pk is None else str(secret.pk)
    both = hashlib.sha512(key + (row + secret.field).encode()).digest()
    return both[:32], both[32:]


def token_of(secret: StoredSecret) -> bytes:
    """A stored secret is a Fernet token, which ends in an HMAC."""
    return base64.urlsafe_b64decode(base64.b64decode(secret.value.rpartition("$")[2]))


def has_signed(key: bytes, secret: StoredSecret) -> bool | None:
    """A damaged value says nothing about the key."""
    try:
        token = token_of(secret)
    except ValueError:
        return None
    return hmac.digest(derive(key, secret)[0], token[:-32], "sha256") == token[-32:]
