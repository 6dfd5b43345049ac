"""Ends the playbooks that a stopping task pod still controls. They run elsewhere, and would go on without it."""

import json
import socket
import time
from pathlib import Path
from typing import Any

RECEPTOR = Path("/var/run/receptor/receptor.sock")
UNFINISHED = ("Pending", "Running")


def ask_receptor(command: str) -> Any:
    with socket.socket(socket.AF_UNIX) as server, server.makefile("rw") as stream:
        server.settimeout(10)
        server.connect(str(RECEPTOR))
        stream.readline()  # its greeting
        print(command, file=stream, flush=True)
        return stream.readline()


def main() -> None:
    units = [name for name, unit in json.loads(ask_receptor("work list")).items() if unit["StateName"] in UNFINISHED]
    for name in units:
        # Unlike cancel, release also ends the output that AWX reads, so that AWX sees the job fail.
        print("Ending a job:", ask_receptor(f"work release {name}").strip())
    if units:
        time.sleep(5)  # for AWX to record it, and for the order to reach an execution node
