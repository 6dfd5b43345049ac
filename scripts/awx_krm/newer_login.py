"""Lets a task pod follow the database's password into a Secret with another name, as a secretGenerator makes.

The pod cannot mount that Secret, and its jobs would fail when the server gets the new password.
"""

import base64
import json
import runpy
import socket
from typing import Any

from . import evidence, kube_api, task_pods, task_ready


def database_secret(pod: Any) -> str | None:
    volumes = pod["spec"].get("volumes", [])
    return next((volume["secret"]["secretName"] for volume in volumes if volume["name"] == "awx-krm-database"), None)


def fetch() -> None:
    """Puts the newest task pod's login where the settings look first. They fall back on this pod's own."""
    if not (own := task_pods.find(socket.gethostname())):
        return
    newest = max([own, *task_pods.staying()], key=lambda pod: pod["metadata"]["creationTimestamp"])
    if not (name := database_secret(newest)) or name == database_secret(own):
        return
    data = kube_api.request("GET", "secrets/" + name, timeout=task_pods.TIMEOUT).json().get("data", {})

    def read(path: str, *_default: str) -> str:
        return base64.b64decode(data.get(path.removeprefix("database/"), "")).decode()

    login_in = runpy.run_path(str(task_ready.CREDENTIALS))["_database_login"]
    # Another user may be let in to this pod's database, and have no rights there.
    if (login := login_in(read))["user"] == login_in()["user"]:
        (evidence.MOUNTS / "last-login/login.json").write_text(json.dumps(login))
