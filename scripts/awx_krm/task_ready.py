"""Succeeds once AWX counts this task pod as ready.

It is a probe, so it loads only the database's settings. All of AWX takes seconds of CPU time.
"""

import os
import runpy
import socket
import sys
from pathlib import Path

import psycopg

CREDENTIALS = Path("/etc/tower/conf.d/credentials.py")
# A user's settings may change either of the two.
STATE = "SELECT node_state FROM main_instance WHERE hostname = %s OR uuid = %s"


def main() -> None:
    database = runpy.run_path(str(CREDENTIALS))["DATABASES"]["default"]
    address = {name.lower(): database[name] for name in ("HOST", "PORT", "USER", "PASSWORD")}
    with psycopg.connect(dbname=database["NAME"], **address, **database["OPTIONS"]) as connection:
        states = [state for (state,) in connection.execute(STATE, (socket.gethostname(), os.environ["MY_POD_UID"]))]
    if "ready" not in states:
        sys.exit(f"AWX does not count this pod as ready: it is {states[0] if states else 'not registered'}.")
