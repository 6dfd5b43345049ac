"""Copies the secret key to a Secret that Git does not hold, so that no commit can overwrite or prune the only one."""

import base64
import hashlib
from pathlib import Path

import requests

from . import kube_api, secret_key, state
from .checks import Instance

KEY = Path("/etc/tower/SECRET_KEY")


def keep(it: Instance) -> None:
    key = KEY.read_bytes().strip()
    if secret_key.opens(key, it.db.stored_secrets()) is False:
        return
    # Each key gets a name of its own, so no Secret need be read or replaced. The hash is slow: a name is no secret.
    digest = hashlib.pbkdf2_hmac("sha256", key, f"{kube_api.namespace()}/{it.instance}".encode(), 200_000).hex()
    name = f"{it.instance}-secret-key-copy-{digest[:6]}"
    labels = {"app.kubernetes.io/part-of": it.instance, "app.kubernetes.io/component": "secret-key-copy"}
    metadata = {"name": name, "labels": labels}
    secret = {"metadata": metadata, "immutable": True, "data": {"secret_key": base64.b64encode(key).decode()}}
    try:
        if kube_api.create("secrets", secret):
            print("Copied the secret key to Secret", name)
    except requests.HTTPError as error:  # a quota or a policy, which must not keep AWX from starting
        print(f"Warning: the secret key has no copy, because Secret {name} was refused: {error}")
        return
    state.write(it.instance, secret_key_copy=name)
