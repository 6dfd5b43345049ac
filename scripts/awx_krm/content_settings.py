"""AWX's settings. They go in one request, since AWX checks some against others."""

from typing import Any

from .content_api import Refused
from .content_compare import NOTHING, change
from .content_items import Failure, Item, Row, key
from .content_secrets import KEEP
from .content_writer import Writer

ALL = "settings/all/"


def write_all(writer: Writer, settings: list[Item]) -> None:
    shown = writer.api.get(ALL)
    body: Row = {}

    def compare(writer: Writer, setting: Item) -> None:
        name = setting["name"]
        if name not in shown:
            raise Failure("this AWX has no such setting.")
        present = stored(writer, shown, name)
        sent = change("settings", name, writer.secrets.resolve(setting.get("fields", {}).get("value")), present)
        if sent is not NOTHING and not writer.notes.is_rewrite(setting, "value", sent, present):
            body[name] = sent
        writer.adopt(setting, {"id": 0})

    for setting in settings:
        writer.started.add(key(setting))
        writer.attempt(setting, compare)
    if not body:
        return
    writable = writer.api.request("OPTIONS", ALL)["actions"]["PUT"]
    by_name = {setting["name"]: setting for setting in settings}
    for name in sorted(body.keys() - writable.keys()):
        del body[name]
        writer.fail(by_name[name], Failure("AWX would skip it: it is read-only, or a settings file gives its value."))
    refusals = send(writer, body)
    shown = writer.api.get(ALL)
    for name, sent in body.items():
        if name in refusals:
            writer.fail(by_name[name], refusals[name])
            continue
        writer.log(by_name[name], 0, "Changed")
        if change("settings", name, sent, present := stored(writer, shown, name)) is not NOTHING:
            writer.notes.record_rewrite(by_name[name], "value", sent, present)


def stored(writer: Writer, shown: Row, name: str) -> Any:
    return writer.snapshot.secret_setting(name) if shown[name] == KEEP else shown[name]


def send(writer: Writer, body: Row) -> dict[str, Refused]:
    """After a refusal it sends them one by one, for as long as that gets any through. Returns those that are left."""
    try:
        if body:
            writer.api.patch(ALL, body)
        return {}
    except Refused as refusal:
        refusals = dict.fromkeys(body, refusal)
    left = 1
    while len(refusals) != left:
        left = len(refusals)
        for name in list(refusals):
            try:
                writer.api.patch(ALL, {name: body[name]})
                del refusals[name]
            except Refused as refusal:
                refusals[name] = refusal
    return refusals
