"""Projects and their syncs. AWX refuses a template whose playbook was not in its project at the last sync."""

import re
import time

from . import content_links
from .content_api import Refused
from .content_items import Failure, Item, Ref, Row, key, title
from .content_writer import Writer

# A change of these makes AWX sync a project.
SOURCE = {"scm_type", "scm_url", "scm_branch", "scm_refspec"}
QUEUED = ("new", "pending", "waiting")
FAILED_TASK = re.compile(r"^(?:fatal|ERROR).*?(?=^PLAY RECAP|\Z)", re.MULTILINE | re.DOTALL)
LONGEST_REASON = 800


def write(writer: Writer, project: Item) -> None:
    """A project is unfinished until the sync that a write has started succeeds, in this run or a later one."""
    if writer.is_left_alone(project):
        return
    content_links.check(writer, project)
    wanted, row = writer.wanted(project), writer.locate(project)
    if row and wanted.get("allow_override") is False:
        del wanted["allow_override"]  # templates may rely on it until they are written
    if wanted.get("scm_type", row and row["scm_type"]):
        wanted.pop("local_path", None)  # AWX chooses it
        if SOURCE & writer.differences(project, wanted, row).keys():
            writer.notes.begin(project)
    writer.write_fields_and_links(project, wanted, row)


def stop_overrides(writer: Writer, project: Item) -> None:
    if project.get("fields", {}).get("allow_override") is False and not writer.is_left_alone(project):
        writer.write_fields_and_links(project, {"allow_override": False}, writer.rows[key(project)])


def sync(writer: Writer, items: list[Item]) -> None:
    """Syncs the unfinished projects and those that lack a template's playbook, all at once."""
    # These have a sync that this run has started.
    started = {it.id for it in writer.changes if it.item["type"] == "projects" and SOURCE & {*(it.fields or SOURCE)}}
    awaited: dict[int, Ref] = {}
    playbooks: dict[int, list[str]] = {}

    def need(ref: Ref, enough: tuple[str, ...]) -> None:
        project = writer.row_of(ref)
        if project["scm_type"]:
            if project["id"] not in started and last_sync(writer, project["id"]).get("status") not in enough:
                writer.api.post(f"projects/{project['id']}/update/", {})
                started.add(project["id"])
            awaited[project["id"]] = ref

    for item in items:
        project = item.get("refs", {}).get("project")
        try:
            if item["type"] == "projects" and writer.notes.is_unfinished(item):
                need(item, (*QUEUED, "running", "successful"))
            elif project and lacks_playbook(writer, item, project, playbooks):
                need(project, QUEUED)
        except Refused as refusal:
            writer.fail(project or item, refusal)
        except Failure:
            continue  # the item's own step reports it
    for pk, ref in awaited.items():
        wait_for(writer, ref, pk)


def lacks_playbook(writer: Writer, template: Item, ref: Ref, playbooks: dict[int, list[str]]) -> bool:
    """AWX checks the playbook at every write of a template, whichever field changes."""
    project, row = writer.row_of(ref), writer.locate(template)
    if not project["scm_type"] or project["allow_override"]:
        return False
    if row and template.get("state") == "exists":
        return False
    if row and not writer.differences(template, writer.wanted(template), row):
        return False
    if project["id"] not in playbooks:
        playbooks[project["id"]] = writer.api.get(f"projects/{project['id']}/playbooks/")
    playbook = template.get("fields", {}).get("playbook", row and row["playbook"])
    return bool(playbook) and playbook not in playbooks[project["id"]]


def last_sync(writer: Writer, project: int) -> Row:
    page = writer.api.get(f"projects/{project}/project_updates/", job_type="check", order_by="-id", page_size=1)
    return page["results"][0] if page["results"] else {}


def wait_for(writer: Writer, ref: Ref, project: int) -> None:
    def obstacle() -> str | None:
        is_running = last_sync(writer, project).get("status") in (*QUEUED, "running")
        return f"a task pod to sync {title(ref)}." if is_running else None

    writer.api.wait(obstacle, pause=1)
    update = last_sync(writer, project)
    if update.get("status") in ("failed", "error", "canceled"):
        writer.fail(ref, Failure(f"its sync ended as {update['status']}: {reason(writer, update)}"))
    else:
        writer.log(ref, project, "Synced")


def reason(writer: Writer, update: Row) -> str:
    """AWX stores the output a moment after the status."""
    text = update.get("job_explanation")
    for pause in () if text else (0, 1, 2):
        time.sleep(pause)
        if failure := FAILED_TASK.search(writer.api.get(f"project_updates/{update['id']}/stdout/", format="txt")):
            text = failure[0]
            break
    return writer.secrets.redact(text)[:LONGEST_REASON] if text else f"see the project update {update['id']} in AWX."
