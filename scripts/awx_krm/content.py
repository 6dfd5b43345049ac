"""The Job and the CronJobs of AWXContent. Any number of these may run at once, and again."""

import signal
import sys
from typing import NamedTuple

from . import content_apply, content_nodes, evidence, hold, job
from .content_api import Api, Unavailable
from .content_commit import SECRETS_FOLDER, Commit, Replaced
from .content_drift import Drift
from .content_items import Item, key
from .content_ledger import Ledger, is_tracked
from .content_prune import Pruner
from .content_run import Hooks
from .content_turn import GiveWay, Turn
from .content_writer import Writer
from .evidence import Code, tell

# A pod's message has the last 2048 bytes of its log.
LONGEST_ERROR = 1200


class RunHooks(Hooks):
    def __init__(self, turn: Turn, ledger: Ledger, declared: set[str]) -> None:
        self.db, self.ledger = turn.db, ledger
        dropped = ledger.dropped(declared)
        self.reverted = {entry.former: entry.id for entry in dropped}
        # A template that gets a project of another organization has a new Ref, and is still the same template.
        templates = (entry for entry in dropped if entry.ref["type"] == "job_templates")
        self.moved = {(entry.ref["type"], entry.resource, entry.ref["name"]): entry.id for entry in templates}
        self.admins = [turn.config["admin_user"], turn.login.username, "awx-krm-monitoring"]

    def known_id(self, item: Item) -> int | None:
        known = self.ledger.id_of(item) or self.reverted.get(key(item))
        return known or self.moved.get((item["type"], item["resource"], item["name"]))

    def enabled(self, item: Item, id: int, wanted: bool) -> bool:
        return hold.switch_to_write(self.db, "main_schedule.enabled", id, wanted)


class Result(NamedTuple):
    writer: Writer
    kept: int
    failed_resources: list[str]


def run(commit: Commit, turn: Turn) -> Result:
    resources = {commit.resource} if commit.resource else set(commit.config["resources"])
    items = [item for item in commit.items if item["resource"] in resources]
    api, ledger = Api(commit.config["url"], turn.login.new_token, turn.pulse), Ledger(turn.db)
    drift = Drift(turn.db, resources, {entry.key: entry.id for entry in ledger.entries.values()})
    if hold.is_on(turn.db):
        print("Automation is held, so schedules stay off until the AWXRestore has hold_automation: false.")

    ledger.announce(items)
    secrets = evidence.MOUNTS / SECRETS_FOLDER
    declared = {key(item) for item in commit.items if is_tracked(item)}
    writer = content_apply.apply(items, api, turn.db, turn.key, secrets, RunHooks(turn, ledger, declared))
    ledger.record(writer, declared)
    kept = Pruner(writer, ledger, commit.config, commit.items, turn.login.user).run(resources)
    drift.report(api, turn.login.user, writer.changes)
    content_nodes.report(api)

    failed = {item["resource"] for item in items if key(item) in writer.failed}
    failed |= {ledger.entries[name].resource for name in writer.failed.keys() & ledger.entries.keys()}
    return Result(writer, kept, sorted(failed or resources))


def run_in_turn(commit: Commit) -> Result:
    """The locks and the token are gone when it returns."""
    while True:
        turn = Turn(commit)
        try:
            with turn.taken():
                return run(commit, turn)
        except GiveWay as reason:
            print(reason, "The run starts again afterwards.")


def counts(result: Result) -> dict[str, int]:
    """An object counts once, under the first thing that happened to it."""
    words = {"Created": "created", "Granted": "created", "Deleted": "deleted", "Revoked": "deleted"}
    fates = {key(change.item): words.get(change.verb, "changed") for change in reversed(result.writer.changes)}
    found = {word: list(fates.values()).count(word) for word in ("created", "changed", "deleted")}
    unchanged = result.writer.items.keys() - fates.keys() - result.writer.failed.keys()
    return found | {"unchanged": len(unchanged)} | ({"kept": result.kept} if result.kept else {})


def conclude(result: Result) -> None:
    numbers, errors = counts(result), result.writer.errors
    summary = ", ".join(f"{number} {word}" for word, number in numbers.items())
    if not errors:
        return tell(Code.CONTENT_APPLIED, summary, **numbers)
    print(f"{summary}, {len(result.writer.failed)} failed or held back. The first error:")
    first = errors[0].encode()[:LONGEST_ERROR].decode(errors="ignore")
    tell(Code.CONTENT_FAILED, first, errors=len(errors), resources=",".join(result.failed_resources))
    sys.exit(evidence.REFUSED)  # another try would end the same way


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the token is removed
    commit = Commit()
    try:
        commit.load()
        while True:
            result = run_in_turn(commit)
            empty = {"/".join(path) for path, value in result.writer.secrets.values.items() if not value}
            missing = sorted(empty.intersection(commit.config["required_secrets"]))
            # A controller may be about to make the Secret. A CronJob's next run will look anyway.
            if commit.resource or not missing:
                return conclude(result)
            commit.await_secret(missing)
    except Replaced:
        commit.withdraw()
    except Unavailable as reason:
        sys.exit(str(reason))
    except job.Refusal as reason:
        tell(Code.REFUSED, f"Refused: {reason}")
        sys.exit(evidence.REFUSED)
