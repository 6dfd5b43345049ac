"""Schedules. One is live from its first write, so it is off until its credentials and other links are in place."""

from . import content_links
from .content_items import Failure, Item, Row, key
from .content_writer import Writer


def write(writer: Writer, schedule: Item) -> None:
    if writer.is_left_alone(schedule):
        return
    content_links.check(writer, schedule)
    wanted, row = writer.wanted(schedule), writer.locate(schedule)
    enabled = wanted.pop("enabled", None)
    must_pause = not row or (row["enabled"] and lacks_links(writer, schedule, row))
    live = state(writer, schedule, wanted, row) if row and must_pause and enabled is not False else None
    if must_pause:
        writer.notes.begin(schedule)
    if enabled is None and writer.notes.is_unfinished(schedule):
        enabled = True
    if row and row["enabled"] and (must_pause or enabled is False):
        row = switch(writer, schedule, row, False)
    is_new = not row
    try:
        row = writer.write_fields_and_links(schedule, wanted | ({"enabled": False} if is_new else {}), row)
    except Failure:
        paused = writer.rows.get(key(schedule))
        if live and paused and live == state(writer, schedule, wanted, paused):
            switch(writer, schedule, paused, True)  # nothing has changed, so it goes on as it was
            writer.notes.finish(schedule)
        raise
    if enabled is not None:
        with writer.lock:
            enabled = writer.hooks.enabled(schedule, row["id"], enabled)
        if enabled != row["enabled"]:
            switch(writer, schedule, row, enabled, is_logged=not is_new)
    writer.notes.finish(schedule)


def state(writer: Writer, schedule: Item, wanted: Row, row: Row) -> tuple[Row, list[list[int]]]:
    """Returns what is still to be written, and its lists."""
    links = [writer.snapshot.linked("schedules", row["id"], path) for path in schedule.get("links", {})]
    return writer.differences(schedule, wanted, row), links


def lacks_links(writer: Writer, schedule: Item, row: Row) -> bool:
    with writer.lock:
        return any(
            any(content_links.changes(writer, schedule, row, *link)) for link in schedule.get("links", {}).items()
        )


def switch(writer: Writer, schedule: Item, row: Row, enabled: bool, is_logged: bool = True) -> Row:
    """Alone in a request, since AWX then switches off even a schedule that it would otherwise refuse."""
    writer.api.patch(f"schedules/{row['id']}/", {"enabled": enabled})
    if is_logged:
        writer.log(schedule, row["id"], "Changed", ["enabled"])
    return writer.adopt(schedule, row | {"enabled": enabled})
