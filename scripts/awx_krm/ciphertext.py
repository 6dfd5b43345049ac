"""Keeps ciphertext, which anyone can read in Git, from becoming the secret key or the admin's password."""

from . import checks, spare_key
from .checks import Instance
from .evidence import mounted


def objection(name: str, value: bytes) -> str | None:
    if b"ENC[AES256_GCM," not in value:
        return None
    return (
        f"the {name} is SOPS ciphertext, so nothing has decrypted its Secret. "
        "Under Flux set decryption in the Kustomization, and elsewhere list the file in a KSOPS generator."
    )


def refuse(name: str, value: bytes) -> None:
    if reason := objection(name, value):
        checks.refuse(reason)


def secret_key(it: Instance) -> str | None:
    """An instance that already runs on such a key must go on, since its data is encrypted with that."""
    if it.db.identity():
        return None
    password = mounted("admin/password").encode()
    return objection("secret key", spare_key.mounted_key()) or objection("admin's password", password)
