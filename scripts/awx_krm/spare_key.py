"""Copies the secret key to a Secret that Git does not hold, so that no commit can overwrite or prune the only one."""

import base64
import hashlib
from pathlib import Path

import requests

from . import kube_api, secret_key, state
from .checks import Instance

KEY = Path("/etc/tower/SECRET_KEY")


def mounted_key() -> bytes:
    return KEY.read_bytes().strip()


def fingerprint(instance: str, key: bytes) -> str:
    """The hash is slow and short, since it is no secret."""
    return hashlib.pbkdf2_hmac("sha256", key, f"{kube_api.namespace()}/{instance}".encode(), 200_000).hex()[:6]


def name_of_copy(instance: str, key: bytes) -> str:
    """Each key gets one of its own, so no Secret need be read or replaced."""
    return f"{instance}-secret-key-copy-{fingerprint(instance, key)}"


def copy(instance: str, key: bytes) -> str | None:
    """Returns the name of the copy."""
    name = name_of_copy(instance, key)
    labels = {"app.kubernetes.io/part-of": instance, "app.kubernetes.io/component": "secret-key-copy"}
    metadata = {"name": name, "labels": labels}
    secret = {"metadata": metadata, "immutable": True, "data": {"secret_key": base64.b64encode(key).decode()}}
    try:
        if kube_api.create("secrets", secret):
            print("Copied the secret key to Secret", name)
    except requests.HTTPError as error:  # a quota or a policy, which must not keep AWX from starting
        print(f"Warning: the secret key has no copy, because Secret {name} was refused: {error}")
        return None
    return name


def keep(it: Instance) -> None:
    key = mounted_key()
    if secret_key.opens(key, it.db.stored_secrets()) is not False and (name := copy(it.instance, key)):
        state.write(it.instance, secret_key_copy=name)
