"""AWX's settings, which are in conf_setting unless a settings file has them."""

import json

from django.conf import settings

from . import writes
from .fields import KEEP, encrypted, hidden
from .schema import CATALOG, Row
from .store import Store

KNOWN: dict[str, Row] = CATALOG["settings"]
SECRET = ("_PASSWORD", "_SECRET", "_PRIVATE_KEY")


def in_files() -> Row:
    """A value that equals AWX's default does not count."""
    values = {key: getattr(settings, key, None) for key in KNOWN if settings.is_overridden(key)}
    return {key: value for key, value in values.items() if value not in (None, KNOWN[key].get("default"))}


def read(store: Store) -> Row:
    stored = {key: json.loads(text or "null") for key, text in store.sql("SELECT key, value::text FROM conf_setting")}
    return {key: known.get("default") for key, known in KNOWN.items()} | hidden(stored) | in_files() | {"IS_K8S": True}


def describe() -> Row:
    fixed = in_files()
    writable = {key: known for key, known in KNOWN.items() if key not in fixed}
    return {"actions": {"GET": {key: {"defined_in_file": key in fixed} for key in KNOWN}, "PUT": writable}}


def write(store: Store, body: Row) -> None:
    """What cannot be written is passed over in silence."""
    writable = describe()["actions"]["PUT"]
    known = {key: writable[key] for key in body if key in writable}
    for key, value in writes.given(store, known, body, creating=False).items():
        if value == KEEP:
            continue
        found = store.sql("SELECT id FROM conf_setting WHERE key = %s", key)
        ((pk,),) = found or store.sql("INSERT INTO conf_setting (key) VALUES (%s) RETURNING id", key)
        stored = encrypted(value, "value", pk) if value and key.endswith(SECRET) else value
        store.sql("UPDATE conf_setting SET value = %s WHERE id = %s", json.dumps(stored), pk)
        writes.record(store, "update" if found else "create", {"key": key}, {"_type": "settings", "id": pk})
