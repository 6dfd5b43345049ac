"""Where backups are kept, and how one is told from another. docs/reference/stored-formats.md has the format."""

import hashlib
import json
import os
import shutil
from pathlib import Path
from typing import Any, Protocol

CLAIM = Path("/backups")
PREFIX = "tower-openshift-backup-"
DUMP, SECRETS, RESOURCE, MANIFEST = "tower.db", "secrets.yml", "awx_object", "awx-krm.json"

Manifest = dict[str, Any]
ALWAYS_WRITTEN = {"backup", "deployment", "namespace", "database_id"}


class Store(Protocol):
    def names(self) -> list[str]:
        """Lists the folders that are named as backups are, oldest first."""

    def read(self, name: str, file: str) -> bytes | None: ...

    def fetch(self, name: str, files: list[str]) -> Path:
        """Returns a local folder with those of the files that the backup has."""

    def remove(self, name: str) -> None: ...


class Volume:
    def __str__(self) -> str:
        return "the claim"

    def names(self) -> list[str]:
        return sorted(folder.name for folder in CLAIM.glob(PREFIX + "*") if folder.is_dir())

    def read(self, name: str, file: str) -> bytes | None:
        try:
            return (CLAIM / name / file).read_bytes()
        except (FileNotFoundError, PermissionError):  # on a shared claim, some folders are other users'
            return None

    def unreadable(self) -> list[Path]:
        """Lists what hides a backup from this user: the claim, a folder or a manifest."""
        if not os.access(CLAIM, os.R_OK | os.X_OK):
            return [CLAIM]
        paths = [path for name in self.names() for path in (CLAIM / name, CLAIM / name / MANIFEST)]
        return [path for path in paths if os.path.lexists(path) and not os.access(path, os.R_OK)]

    def fetch(self, name: str, files: list[str]) -> Path:
        return CLAIM / name

    def remove(self, name: str) -> None:
        # Renamed first, so that no half of a backup is ever left under its name.
        shutil.rmtree((CLAIM / name).rename(CLAIM / f".removed_{name}"))


def manifests(store: Store, **wanted: object) -> dict[str, Manifest]:
    """Returns those of the backups that we wrote and that have the wanted values, oldest first."""
    found = {}
    for name in store.names():
        if text := store.read(name, MANIFEST):
            try:
                manifest = json.loads(text)
            except ValueError:
                manifest = None
            if not isinstance(manifest, dict) or not ALWAYS_WRITTEN <= manifest.keys():
                print(f"Passing over {name} in {store}: its {MANIFEST} is damaged.")
            elif wanted.items() <= manifest.items():
                found[name] = manifest
    return found


def fault(manifest: Manifest) -> str | None:
    """Says what the Job that wrote a backup found wrong with it."""
    if manifest.get("key_opens_data") is False:
        return "holds a secret key that does not open its data"
    if manifest.get("verified") is False:
        return "has not passed its verification"
    return None


def write_manifest(folder: Path, manifest: Manifest) -> None:
    draft = folder / f".{MANIFEST}"
    draft.write_text(json.dumps(manifest, indent=2) + "\n")
    flush(draft)
    draft.replace(folder / MANIFEST)
    flush(folder)


def checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
