"""Which backup an AWXRestore means. Where it could mean several, the user must choose."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from . import job, kube_api, secret_key, store
from .config import RestoreConfig
from .evidence import Database
from .store import Manifest


class UnusableError(Exception):
    """Says why no backup can be restored."""

    remedy = "Name the one to restore in backup_dir"


class UnreadableError(UnusableError):
    """A backup that was copied onto the volume usually belongs to root."""

    remedy = f"Run `chown -R {os.getuid()}` on the backups' folder, or name another backup in backup_dir"


@dataclass
class Backup:
    name: str
    folder: Path
    manifest: Manifest  # empty for the operator's
    instance: str  # the name of the AWX that was backed up
    secrets: dict[str, Any]

    def key(self) -> bytes:
        return secret_key.in_secret(self.secrets.get(secret_key.ENTRY, {}))


def open_backup(place: store.Store, name: str, with_data: bool) -> Backup:
    """The operator's backups have no manifest. Damage to their dump shows when it is loaded."""
    files = [store.SECRETS, store.RESOURCE, *([store.DUMP] if with_data else [])]
    folder = place.fetch(name, files)
    try:
        manifest = json.loads(place.read(name, store.MANIFEST) or "{}")
        if manifest.get("format", 1) != 1:
            raise job.Refusal(f"{name} was written by a newer awx-krm. Restore it with that one.")
        for file in files:
            if not (folder / file).is_file():
                raise UnusableError(f"{name} has no {file}")
            if (expected := manifest.get("sha256", {}).get(file)) and expected != store.checksum(folder / file):
                raise UnusableError(f"the {file} of {name} is damaged: its checksum is wrong")
        saved = yaml.safe_load((folder / store.SECRETS).read_bytes())["secrets"]
        instance = yaml.safe_load((folder / store.RESOURCE).read_bytes()).get("previous_deployment_name", "")
        secrets = {entry: {field: saved[entry][field] for field in ("name", "type", "data")} for entry in saved}
        backup = Backup(name, folder, manifest, instance, secrets)
        if not backup.key():
            raise UnusableError(f"{name} has no secret key")
        return backup
    except (ValueError, KeyError, TypeError, AttributeError, yaml.YAMLError) as error:
        # Not the error's text, which may quote a secret.
        raise UnusableError(f"the files of {name} are damaged ({type(error).__name__})") from None
    except PermissionError as error:
        raise UnreadableError(f"this pod's user may not read {error.filename}") from None


def origin(manifest: Manifest) -> str:
    return f"AWX {manifest['deployment']} in namespace {manifest['namespace']}, database of {manifest['database_id']}"


def of_one_origin(place: store.Store, found: dict[str, Manifest]) -> list[str]:
    """Lists them, newest first. The newest of several origins may be an AWX that started empty, or a staging copy."""
    newest_of_each = {origin(manifest): name for name, manifest in found.items()}
    if len(newest_of_each) > 1:
        choices = "; ".join(sorted(f"{name} ({of})" for of, name in newest_of_each.items()))
        raise UnusableError(f"{place} has backups of several databases or namespaces. The newest of each: {choices}")
    return list(reversed(found))


def check_not_faulty(name: str, found: dict[str, Manifest]) -> None:
    """Its data may be fine, and newer than the last good backup's. So which to take is the user's choice."""
    if fault := store.fault(found[name]):
        good = max((other for other in found if not store.fault(found[other])), default=None)
        alternative = f"The newest without a known fault is {good}" if good else "No other is without a known fault"
        raise UnusableError(f"the newest backup, {name}, {fault}. {alternative}")


class Choice:
    def __init__(self, config: RestoreConfig) -> None:
        self.config = config

    def open_store(self) -> store.Store:
        if not self.config["s3"]:
            return store.Volume()
        from .bucket import Bucket  # only there with s3

        return Bucket(self.config["s3"], job.mounted("bundle"))

    def named(self, place: store.Store, **wanted: object) -> dict[str, Manifest]:
        if self.config["backup_name"]:
            wanted["backup"] = self.config["backup_name"]
        return store.manifests(place, **wanted)

    def none_usable(self, place: store.Store, problem: UnusableError | None) -> UnusableError:
        made_by = f" made by {self.config['backup_name']}" if self.config["backup_name"] else ""
        if not problem and isinstance(place, store.Volume) and (hidden := place.unreadable()):
            problem = UnreadableError(f"no backup{made_by} was found, but this pod's user may not read {hidden[-1]}")
        problem = problem or UnusableError(f"{place} has no backup{made_by}")
        return type(problem)(f"{problem}. The newest folders in {place} are {place.names()[-10:]}")

    def to_restore(self, with_data: bool) -> Backup:
        place, problem = self.open_store(), None
        found = {} if self.config["backup_dir"] else self.named(place)
        for name in [self.config["backup_dir"]] if self.config["backup_dir"] else of_one_origin(place, found):
            if found:
                check_not_faulty(name, found)
            try:
                return open_backup(place, name, with_data)
            except UnusableError as error:
                print(f"Warning: {error}.")
                problem = error
        raise self.none_usable(place, problem)

    def with_secrets_of(self, db: Database, needs_key: bool) -> Backup:
        """Finds the backup of a database that has outlived its Secrets. Here the database tells which is right."""
        place, problem, stored = self.open_store(), None, db.stored_secrets()
        if self.config["backup_dir"]:
            names = [self.config["backup_dir"]]
        else:
            found = self.named(place, database_id=db.identity()) or self.named(place)
            own = {name: manifest for name, manifest in found.items() if manifest["namespace"] == kube_api.namespace()}
            names = of_one_origin(place, own or found)
        for name in names:
            try:
                backup = open_backup(place, name, with_data=False)
                if needs_key and secret_key.opens(backup.key(), stored) is False:
                    raise UnusableError(f"the secret key in {name} does not open this database")
                return backup
            except UnusableError as error:
                print(f"Warning: {error}.")
                problem = error
        raise self.none_usable(place, problem)
