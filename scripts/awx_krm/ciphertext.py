"""Keeps ciphertext, which anyone can read in Git, from becoming a new instance's secret key or password."""

from . import spare_key
from .checks import Instance
from .evidence import mounted

SOPS_VALUE = "ENC[AES256_GCM,"


def secret_key(it: Instance) -> str | None:
    """An instance that already runs on such a key must go on, since its data is encrypted with that."""
    if it.db.identity():
        return None
    values = {"secret key": spare_key.KEY.read_text(errors="replace"), "admin's password": mounted("admin/password")}
    for name, value in values.items():
        if SOPS_VALUE in value:
            return (
                f"the {name} is SOPS ciphertext, so nothing has decrypted its Secret. "
                "Under Flux set decryption in the Kustomization, and elsewhere list the file in a KSOPS generator."
            )
    return None
