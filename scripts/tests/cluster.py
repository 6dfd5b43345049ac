"""Runs the pods that bin/awx-krm renders, without a cluster: their volumes in a folder, their scripts in turn.

So the tests also show that the renderer and the scripts agree on files, fields and rights.
"""

import base64
import importlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import django.db
import postgres
import requests
import yaml
from api_server import APIServer, resource_of
from awx_krm import content_api, database, evidence, gate, job, kube_api, spare_key, store, volume

SEND = requests.Session.request
PROGRAM = Path(__file__).parents[2] / "bin/awx-krm"
FOLDERS = [
    (module, name, getattr(module, name))
    for module, names in {
        evidence: ("RENDERED", "MOUNTS"),
        job: ("WORK", "SCRATCH"),
        store: ("CLAIM",),
        spare_key: ("KEY",),
        kube_api: ("ACCOUNT",),
        database: ("SYSTEM_AUTHORITIES",),
    }.items()
    for name in names
]


def resource(kind, name, **spec):
    version = "v1alpha1" if kind == "AWXMeshIngress" else "v1beta1"
    spec = spec if kind == "AWX" else {"deployment_name": "demo", **spec}
    return {"apiVersion": "awx.ansible.com/" + version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def awx(**spec):
    return resource("AWX", "demo", **spec)


def secret(name, **values):
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": values}


class StillWaiting(BaseException):
    pass


@dataclass
class Ending:
    status: int | None  # None for a pod that is still waiting
    log: str

    def succeeded(self):
        assert self.status == 0, self.log
        return self.log

    def failed(self):
        assert self.status == 1, self.log
        return self.log

    def refused(self):
        assert self.status == 3, self.log
        assert self.log.endswith(" [refused]\n"), self.log
        return self.log[self.log.rindex("Refus") :]

    def waits(self):
        assert self.status is None, self.log
        assert re.search(r"^Waiting for .* \[[a-z-]+\]\n\Z", self.log, re.MULTILINE), self.log
        return self.log[self.log.rindex("Waiting for") :]


class Cluster:
    def __init__(self, folder, hosts, monkeypatch, capfd):
        self.folder, self.hosts, self.patch, self.capfd = folder, hosts, monkeypatch, capfd
        self.api, self.namespace = APIServer(), "prod"
        self.claim = folder / "claim"
        self.claim.mkdir()
        # What happens while a script waits: one of these each time that it sleeps.
        self.meanwhile = []
        self.awx_api = None

    def apply(self, *resources, prune=True):
        rendered = subprocess.run(
            [PROGRAM, "render", "-"], input=yaml.dump_all(resources), capture_output=True, text=True
        )
        assert rendered.returncode == 0, rendered.stderr
        for kind in ("jobs", "cronjobs") if prune else ():
            for old in self.api.list(kind):
                self.api.delete(kind, old["metadata"]["name"])
        for item in yaml.load_all(rendered.stdout, yaml.CSafeLoader):
            self.api.put(resource_of(item["kind"]), item)
        return self

    def start_anew(self, namespace="prod"):
        """Loses every object, and keeps the backups."""
        self.api, self.namespace = APIServer(), namespace

    def set_secret(self, name, generated=False, **values):
        annotations = {"awx-krm.dev/generated": "true"} if generated else {}
        self.api.put("secrets", {"metadata": {"name": name, "annotations": annotations}, "stringData": values})

    def secret(self, name):
        found = self.api.get("secrets", name)
        return found and {key: base64.b64decode(value).decode() for key, value in found["data"].items()}

    def set_state(self, db, version=15, steps=(), **more):
        with db.connect() as connection:
            identity = evidence.Database(connection).identity()
        data = {"database_id": identity, "postgres_major_version": str(version), "completed_steps": "\n".join(steps)}
        self.api.put("configmaps", {"metadata": {"name": "demo-state"}, "data": data | more})

    def state(self):
        return self.api.get("configmaps", "demo-state")["data"]

    def end_job(self, name, ending):
        condition = {"type": "Failed" if ending.status else "Complete", "status": "True"}
        self.api.get("jobs", name)["status"] = {"conditions": [condition]}
        return ending

    def add_pod(self, name, labels, status=None, volumes=()):
        metadata = {"name": name, "labels": {"app.kubernetes.io/part-of": "demo", **labels}}
        self.api.put("pods", {"metadata": metadata, "spec": {"volumes": list(volumes)}, "status": status or {}})

    def backups(self):
        return sorted(folder.name for folder in self.claim.iterdir())

    def manifest(self, name):
        return json.loads((self.claim / name / store.MANIFEST).read_bytes())

    def pod(self, prefix, **variables):
        workloads = self.api.list("jobs") + self.api.list("cronjobs") + self.api.list("deployments")
        named = [item for item in workloads if item["metadata"]["name"] == prefix]
        (workload,) = named or (item for item in workloads if item["metadata"]["name"].startswith(prefix))
        return Pod(self, workload, variables)

    def run(self, prefix, *containers, **variables):
        return self.pod(prefix, **variables).run(*containers)


class Pod:
    def __init__(self, cluster, workload, variables):
        self.cluster, self.name = cluster, workload["metadata"]["name"]
        self.spec = workload["spec"].get("jobTemplate", workload)["spec"]["template"]["spec"]
        self.containers = {c["name"]: c for c in self.spec.get("initContainers", []) + self.spec["containers"]}
        self.root, self.naps = Path(tempfile.mkdtemp(dir=cluster.folder)), 0
        self.variables = {
            "KUBERNETES_SERVICE_HOST": "api.invalid",
            "KUBERNETES_SERVICE_PORT": "443",
            "JOB_NAME": self.name,
            "JOB_UID": self.name,
            "POD_NAME": self.name + "-x7k2p",
            "SERVICE_ACCOUNT": self.spec.get("serviceAccountName", ""),
            **variables,
        }

    def path(self, inside):
        return self.root / str(inside).lstrip("/")

    def files_of(self, volume):
        if "projected" in volume:
            return {path: text for part in volume["projected"]["sources"] for path, text in self.files_of(part).items()}
        source = volume.get("secret") or volume["configMap"]
        name = source.get("secretName") or source["name"]
        api = self.cluster.api
        data = self.cluster.secret(name) if "secret" in volume else (api.get("configmaps", name) or {}).get("data")
        assert data or source.get("optional"), f"{self.name} cannot start without {name}"
        paths = {item["key"]: item["path"] for item in source.get("items", [])} or {key: key for key in data or ()}
        return (
            {path: data[key] for key, path in paths.items() if key in data or not source.get("optional")}
            if data
            else {}
        )

    def mount(self, container):
        volumes = {volume["name"]: volume for volume in self.spec["volumes"]}
        for mount in container["volumeMounts"]:
            volume, folder = volumes[mount["name"]], self.path(mount["mountPath"])
            folder.parent.mkdir(parents=True, exist_ok=True)
            if "persistentVolumeClaim" in volume:
                folder.unlink(missing_ok=True)
                folder.symlink_to(self.cluster.claim)
            elif "emptyDir" in volume:
                folder.mkdir(exist_ok=True)
            elif "subPath" in mount:
                folder.write_text(self.files_of(volume)[mount["subPath"]])
            else:
                shutil.rmtree(folder, ignore_errors=True)
                for path, text in self.files_of(volume).items():
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).write_text(self.with_hosts(text) if path.endswith(".json") else text)

    def with_hosts(self, text):
        """A managed database's Service becomes its server's socket."""
        for service, server in self.cluster.hosts.items():
            text = text.replace(f'"{service}"', f'"{server.host}"')
        return text

    def enter(self, container):
        """Makes this process look like the container."""
        self.mount(container)
        cluster, patch = self.cluster, self.cluster.patch
        for module, name, inside in FOLDERS:
            patch.setattr(module, name, self.path(inside))
        namespace, token = kube_api.ACCOUNT / "namespace", kube_api.ACCOUNT / "token"
        for file, text in {namespace: cluster.namespace, token: "token", database.SYSTEM_AUTHORITIES: ""}.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        plain = {variable["name"]: variable["value"] for variable in container.get("env", []) if "value" in variable}
        for name in ("BEFORE_UPGRADE", "RESTORE_DIGEST", "KEY_ROTATION", "CONTENT_RESOURCE"):
            patch.delenv(name, raising=False)
        for name, value in (plain | self.variables | {"TMPDIR": str(self.root)}).items():
            patch.setenv(name, value)
        cluster.api.rules = cluster.api.rules_of(self.variables["SERVICE_ACCOUNT"])

        def request(session, method, url, **options):
            to_kubernetes = "//api.invalid" in url
            return (
                cluster.api.request(method, url, **options) if to_kubernetes else SEND(session, method, url, **options)
            )

        patch.setattr(requests.Session, "request", request)

        def nap(_):
            """Nothing changes by itself but the volumes, so a script that sleeps again would wait for ever."""
            if cluster.meanwhile:
                cluster.meanwhile.pop(0)()
            else:
                self.naps += 1
            if self.naps > 1:
                raise StillWaiting
            self.enter(container)

        for module in (job, gate, volume, content_api):
            patch.setattr(module, "time", SimpleNamespace(monotonic=time.monotonic, sleep=nap))

    def shell(self, container):
        bash, *paths = container["command"]
        tools = postgres.tools(re.search(r"postgresql-(\d+)", container["image"])[1])
        command = [*postgres.AS_USER, bash, *map(self.path, paths)]
        return subprocess.call(command, env={"PATH": f"{tools}:{os.environ['PATH']}"})

    def python(self, container):
        words = container.get("command", []) + container.get("args", [])
        module, *arguments = words[words.index("/opt/awx-krm") + 1 :]
        try:
            importlib.import_module("awx_krm." + module).main(*arguments)
        except SystemExit as ending:
            if isinstance(ending.code, int):
                return ending.code
            print(ending.code, file=sys.stderr)
            return 1
        except StillWaiting:
            return None
        except BaseException:
            if not self.was_killed():
                raise
        finally:
            django.db.connection.close()
        return 0

    def was_killed(self):
        return self.cluster.awx_api and self.cluster.awx_api.killed

    def run(self, *names):
        """Runs the named containers, or all, until one does not succeed."""
        self.cluster.capfd.readouterr()
        if self.cluster.awx_api:
            self.cluster.awx_api.start_run()
        for container in map(self.containers.get, names or self.containers):
            self.enter(container)
            status = self.shell(container) if "bash" in container.get("command", []) else self.python(container)
            if status != 0:
                break
        return Ending(137 if self.was_killed() else status, "".join(self.cluster.capfd.readouterr()))
