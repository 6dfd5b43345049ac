"""Runs the script of a rendered content Job where AWX's Python is, with no pod of its own.

With no argument it lays out the pod's volumes in a new folder, and prints that. With the folder it runs the script.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any


def secrets_of_awx() -> dict[str, dict[str, str]]:
    import awx

    awx.prepare_env()
    from django.conf import settings

    database = settings.DATABASES["default"]
    fields = {"host": "HOST", "port": "PORT", "database": "NAME", "username": "USER", "password": "PASSWORD"}
    key = settings.SECRET_KEY
    return {
        "database": {name: str(database[field]) for name, field in fields.items()},
        "key": {"secret_key": key.decode() if isinstance(key, bytes) else key},
    }


def lay_out(given: dict[str, Any]) -> Path:
    import yaml

    objects = list(yaml.safe_load_all(given["manifests"]))
    data = {item["metadata"]["name"]: item["data"] for item in objects if item["kind"] == "ConfigMap"}
    data |= secrets_of_awx() | {"passwords": given["passwords"]}
    config = json.loads(data["awx-content-job"]["job.json"]) | {"url": given["url"]}
    data["awx-content-job"]["job.json"] = json.dumps(config)
    (job,) = (item for item in objects if item["kind"] == "Job" and "-content-" in item["metadata"]["name"])
    pod, root = job["spec"]["template"]["spec"], Path(tempfile.mkdtemp())
    volumes = {volume["name"]: volume for volume in pod["volumes"]}
    for mount in pod["containers"][0]["volumeMounts"]:
        volume, folder = volumes[mount["name"]], root / mount["mountPath"].lstrip("/")
        folder.mkdir(parents=True, exist_ok=True)
        for part in volume.get("projected", {}).get("sources", [volume]):
            source = part.get("configMap") or part.get("secret") or {}
            values = data.get(source.get("name") or source.get("secretName"), {})
            for item in source.get("items") or [{"key": key, "path": key} for key in values]:
                if item["key"] in values:
                    (folder / item["path"]).parent.mkdir(parents=True, exist_ok=True)
                    (folder / item["path"]).write_text(values[item["key"]])
    (root / "job.py").write_text(given["script"])
    return root


def run(root: Path) -> None:
    sys.path.insert(0, str(root / "opt/awx-krm"))
    from awx_krm import content, evidence, job, kube_api

    for module, name in (evidence, "RENDERED"), (evidence, "MOUNTS"), (job, "WORK"):
        setattr(module, name, root / getattr(module, name).relative_to("/"))
    config = (evidence.RENDERED / "job.json").read_text()
    # The API server is asked only whether the commit is current, and for earlier Jobs.
    answer = SimpleNamespace(ok=True, json=lambda: {"data": {"job.json": config}, "items": []})
    kube_api.request = lambda *_, **__: answer
    os.environ |= {"CONTENT_DIGEST": json.loads(config)["digest"], "JOB_NAME": "bench"}
    content.main()


if sys.argv[1:]:
    run(Path(sys.argv.pop()))
else:
    print(lay_out(json.load(sys.stdin)))
