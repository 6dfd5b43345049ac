"""What the Python containers of every Job that copies data have in common."""

import json
import os
import re
import shlex
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import psycopg
import refusal

SCRIPTS, INPUTS = Path(__file__).parent, Path("/etc/awx-krm")
WORK, SCRATCH = Path("/var/run/awx-krm"), Path("/scratch")
CONFIG = json.loads((SCRIPTS / "job.json").read_bytes())
# A restore or a move gets another pod after a failure. A backup does not.
RETRIED = "step" in CONFIG

Values = dict[str, bytes]


def refuse(reason: str) -> NoReturn:
    """Fails the Job, since another try would end the same way."""
    if not RETRIED:
        refusal.report(f"Refused: {reason}")
    print("Refused:", reason, file=sys.stderr)
    sys.exit(refusal.REFUSED)


def wait(obstacle: Callable[[], str | None], limit: float = float("inf")) -> None:
    """Asks again until there is no obstacle, for at most so many seconds."""
    started, said = time.monotonic(), ""
    while True:
        try:
            waiting_for = obstacle()
        except psycopg.OperationalError as error:
            waiting_for = "the database: " + " ".join(str(error).split())
        if not waiting_for:
            return
        if time.monotonic() - started > limit:
            sys.exit(f"Gave up waiting for {waiting_for}")
        if waiting_for != said:
            print("Waiting for", waiting_for)
            said = waiting_for
        time.sleep(2)


def mounted(folder: str) -> Values:
    return {file.name: file.read_bytes() for file in (INPUTS / folder).glob("*") if file.is_file()}


def current_name(name: str, objects: list[Any]) -> str:
    """Returns a Secret's name as the first object that uses it has it, where kustomize may have added a hash."""
    written = re.escape(name)
    reference = re.compile(rf'"(?:secretName|name)": "({written}-[24-9bcdfghkmt]{{10}})"|"secretName": "{written}"')
    match = reference.search(json.dumps([item["spec"] for item in objects]))
    return match[1] if match and match[1] else name


def private_file(name: str, content: bytes) -> str:
    file = WORK / name
    file.touch(0o600)
    file.write_bytes(content)
    return str(file)


def order(script: str, variables: dict[str, str], arguments: list[str]) -> None:
    """Leaves a shell container its variables and arguments. One that finds none does nothing."""
    lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    private_file(script + ".orders", "\n".join([*lines, "set -- " + shlex.join(arguments)]).encode())


def run(prepare: Callable[[], dict[str, Any] | None], finish: Callable[[dict[str, Any]], None]) -> None:
    """Runs this container's stage. Finish gets the plan that prepare returned, if there was one."""
    os.umask(0o007)
    plan_file = WORK / "plan.json"
    if sys.argv[1] == "prepare":
        if RETRIED:
            refusal.report_earlier()
        if (plan := prepare()) is not None:
            private_file(plan_file.name, json.dumps(plan).encode())
    elif plan_file.exists():
        finish(json.loads(plan_file.read_bytes()))
    else:
        print("Nothing was left to do. The log of the container prepare says why.")
