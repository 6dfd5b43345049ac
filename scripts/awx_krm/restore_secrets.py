"""Brings back a backup's Secrets, under the names that this instance uses."""

import contextlib
import re
import socket
from collections.abc import Iterable, Iterator
from typing import Any

from . import job, kube_api, secret_key, state, workloads
from .choice import Backup
from .config import RestoreConfig
from .evidence import Code, Obstacle
from .loading import DATABASE_SECRETS
from .secret_values import GENERATED, generate

MESH_KEY = re.compile(r"-receptor-(ca|work-signing)(-\d+)?")  # the number is mesh_keys_generation

Secret = dict[str, Any]


def read(name: str) -> Secret | None:
    response = kube_api.request("GET", "secrets/" + name, expect=404)
    return response.json() if response.ok else None


def set_data(name: str, data: dict[str, str]) -> None:
    kube_api.request("PUT", "secrets/" + name, {**(read(name) or {}), "data": data})


class Secrets:
    def __init__(self, config: RestoreConfig) -> None:
        self.config, self.instance = config, config["instance"]["name"]
        # The backup's database Secrets would point a copy at the original's database.
        never = {*DATABASE_SECRETS, secret_key.PREVIOUS_ENTRY}
        uses = [use for use in config["instance"]["secrets"] if use["key"] not in never]
        self.names = {use["key"]: use["name"] for use in uses}
        self.key_name = self.names[secret_key.ENTRY]
        # The passwords and keys belong with the data, so they wait until the restore is sure to go ahead.
        with_the_data = [secret_key.ENTRY, "adminPasswordSecret", "broadcastWebsocketSecret"]
        self.mesh_keys = [key for key in self.names if MESH_KEY.fullmatch(key.removeprefix(self.instance))]
        with_the_data += self.mesh_keys
        self.prerequisites = set(self.names.values()) - {self.names[key] for key in with_the_data}

    def of(self, backup: Backup) -> dict[str, Secret]:
        """Picks the backup's Secrets that this instance uses, by their names here."""
        known = {secret["name"]: secret for secret in backup.secrets.values()} | backup.secrets
        for key in self.mesh_keys:
            if (theirs := backup.instance + key.removeprefix(self.instance)) in backup.secrets:
                known[key] = backup.secrets[theirs]
        found = {name: known.get(key) or known.get(name) for key, name in self.names.items()}
        return {name: {"type": secret["type"], "data": secret["data"]} for name, secret in found.items() if secret}

    def read_key(self) -> Secret | None:
        own_pod = [pod for pod in workloads.pods(self.instance) if pod["metadata"]["name"] == socket.gethostname()]
        return read(job.current_name(self.key_name, own_pod))

    def present_key(self) -> Secret | None:
        if self.key_name in self.config["provided"]:
            job.wait(lambda: None if self.read_key() else Obstacle(f"Secret {self.key_name}", Code.MISSING_SECRET))
        return self.read_key()

    def is_ours(self, secret: Secret) -> bool:
        metadata = secret["metadata"]
        return metadata["name"] in self.config["generated"] and GENERATED in metadata.get("annotations", {})

    def absent(self, among: Iterable[str] | None = None) -> list[str]:
        """Lists the Secrets that do not exist, and that the input does not promise."""
        names = sorted(set(self.names.values() if among is None else among) - set(self.config["provided"]))
        return [name for name in names if not (self.read_key() if name == self.key_name else read(name))]

    def own_key(self) -> bytes | None:
        """Returns the instance's key if no restore may replace it: it is the user's, or a rotation has brought it."""
        present = self.present_key()
        if present and (not self.is_ours(present) or "secret_key_rotation" in state.read(self.instance)):
            return secret_key.in_secret(present)
        return None

    def check_generated_key(self, key: bytes) -> None:
        present = self.present_key()
        if present and secret_key.in_secret(present) != key and not self.config["force"]:
            raise job.Refusal(
                f"Secret {self.key_name} has a generated key that is not the backup's. "
                "Set force_drop_db: true to replace it. No data was changed."
            )

    def require_other_key(self, wrong_key: bytes) -> None:
        present = self.present_key()
        if not present or secret_key.in_secret(present) == wrong_key:
            raise job.Refusal(
                f"the backup's secret key does not open its data. Put the original key in Secret {self.key_name}; "
                "an older backup may have it in secrets.yml. No data was changed."
            )

    def create_one(self, name: str, content: Secret, generated: bool) -> bool:
        annotations = {GENERATED: "true"} if generated else {}
        metadata = {"name": name, "labels": self.config["labels"], "annotations": annotations}
        return kube_api.create("secrets", {**content, "metadata": metadata})

    def create(self, absent: list[str], wanted: dict[str, Secret]) -> None:
        if self.key_name in absent and self.key_name not in wanted:
            raise job.Refusal(
                f"Secret {self.key_name} is gone, and no backup of this database has it. Without that key AWX cannot "
                "read its credentials: create the Secret, or name a backup that has it in backup_dir. "
                "The data will not be touched."
            )
        for name in absent:
            role = self.config["generated"].get(name)
            if name in wanted:
                self.create_one(name, wanted[name], bool(role))
                print(f"Secret {name}: restored")
            elif role:
                self.create_one(name, generate(role, self.instance), True)
                print(f"Secret {name}: not in the backup, so a new one was made")
            else:
                print(f"Secret {name}: not in the backup; create it if AWX needs it")

    def restart_pods_that_mount(self, names: list[str]) -> None:
        """A pod that waits at the gate would start with the values that it has mounted."""
        for pod in workloads.pods(self.instance):
            mounted = {volume.get("secret", {}).get("secretName") for volume in pod["spec"].get("volumes", [])}
            if mounted.intersection(names) and pod["metadata"]["name"] != socket.gethostname():
                kube_api.request("DELETE", "pods/" + pod["metadata"]["name"], expect=404)

    def kept_name(self, name: str) -> str:
        return f"{name}-before-{self.config['step'].removeprefix('restore/')}"[:240].rstrip("-.")

    def keep(self, secret: Secret) -> str:
        """Copies a Secret, and never over other values."""
        name, content = self.kept_name(secret["metadata"]["name"]), {"type": secret["type"], "data": secret["data"]}
        if not self.create_one(name, content, False) and (read(name) or {}).get("data") != secret["data"]:
            name += "-" + secret["metadata"]["resourceVersion"][-12:]
            self.create_one(name, content, False)
        return name

    @contextlib.contextmanager
    def replacing(self, wanted: dict[str, Secret]) -> Iterator[None]:
        """Replaces the generated Secrets that differ, and puts them back if the body fails."""
        present = filter(None, map(read, wanted if self.config["force"] else ()))
        old = {secret["metadata"]["name"]: secret for secret in present if self.is_ours(secret)}
        differing = {name: secret for name, secret in old.items() if secret["data"] != wanted[name]["data"]}
        try:
            for name, secret in differing.items():
                kept = self.keep(secret)
                set_data(name, wanted[name]["data"])
                print(f"Secret {name}: replaced; the old values are in {kept}")
            # Also those that an earlier try replaced, in case it got no further.
            self.restart_pods_that_mount([name for name in old if name in differing or read(self.kept_name(name))])
            yield
        except BaseException:
            for name, secret in differing.items():
                set_data(name, secret["data"])
            raise
