"""The commit that a run of the content belongs to: its items, and whether a later one has replaced it."""

import contextlib
import hashlib
import json
import os
import time

import requests

from . import content_variables, evidence, job, kube_api
from .config import ContentConfig
from .content_items import Item
from .evidence import Code, Obstacle

BATCH = "apis/batch/v1"
SECRETS_FOLDER = "content-secrets"
# A Job may be applied this many seconds before its ConfigMaps.
LONGEST_APPLY = 10 * 60


class Replaced(BaseException):
    """Ends the run wherever it is. It is no Exception, so that nothing takes it for one object's failure."""


class Commit:
    config: ContentConfig
    items: list[Item]

    def __init__(self) -> None:
        self.digest, self.job_name = os.environ["CONTENT_DIGEST"], os.environ["JOB_NAME"]
        # Only a CronJob's run has one. The Job applies all resources.
        self.resource = os.environ.get("CONTENT_RESOURCE")
        self.instance: str = evidence.read_config("job.json")["instance"]["name"]

    def is_current(self) -> bool:
        """Asks the API server, since a mounted ConfigMap may be a minute old."""
        response = kube_api.request("GET", f"configmaps/{self.instance}-content-job", expect=404, timeout=10)
        return response.ok and json.loads(response.json()["data"]["job.json"])["digest"] == self.digest

    def check(self) -> None:
        """An API server that is out of reach proves nothing."""
        with contextlib.suppress(requests.RequestException):
            if not self.is_current():
                raise Replaced

    def await_apply(self) -> None:
        deadline = time.monotonic() + LONGEST_APPLY

        def obstacle() -> Obstacle | None:
            try:
                if self.is_current():
                    return None
            except requests.RequestException as error:
                return Obstacle(f"the API server to show the content's ConfigMap: {describe(error)}")
            if time.monotonic() > deadline:
                raise Replaced
            return Obstacle("this Job's content to be applied. If a later commit has replaced it, it ends by itself.")

        job.wait(obstacle)

    def read_mounts(self) -> Obstacle | None:
        self.check()
        self.config = evidence.read_config("job.json")
        parts = job.mounted("content")
        text = b"".join(parts.get(name, b"") for name in self.config["parts"])
        if (self.config["digest"], self.config["items_digest"]) != (self.digest, hashlib.sha256(text).hexdigest()):
            return Obstacle(
                "the content's ConfigMaps to be of one commit. If a patch or an overlay changes their data, remove it."
            )
        self.items = content_variables.filled([json.loads(line) for line in sorted(text.splitlines())])
        return None

    def load(self) -> None:
        self.await_apply()
        if not self.resource:
            self.delete_earlier_jobs()
        job.wait(self.read_mounts)

    def await_secret(self, missing: list[str]) -> None:
        """Returns when one of the keys has a value. Each is written <Secret>/<key>."""
        name, _, key = missing[0].partition("/")
        obstacle = Obstacle(f"the key {key} of Secret {name}. Create it, or correct its name.", Code.MISSING_SECRET)

        def still_missing() -> Obstacle | None:
            self.check()
            files = (evidence.MOUNTS / SECRETS_FOLDER / path for path in missing)
            return None if any(file.exists() and file.read_bytes() for file in files) else obstacle

        job.wait(still_missing)

    def delete_earlier_jobs(self) -> None:
        """A finished Job that nothing prunes would keep `git revert` from running its commit again."""
        path = f"jobs?labelSelector=app.kubernetes.io/name={self.instance}-content"
        jobs = [found["metadata"] for found in kube_api.request("GET", path, api=BATCH).json()["items"]]
        created = {found["name"]: found["creationTimestamp"] for found in jobs if not found.get("ownerReferences")}
        for name, made in created.items():
            if made < created.get(self.job_name, ""):
                delete_job(name)

    def withdraw(self) -> None:
        """For the same reason. The commit that removes all content may take this pod's rights too."""
        print("A later commit has replaced this content, so this Job deletes itself.")
        with contextlib.suppress(requests.RequestException):
            delete_job(self.job_name)


def delete_job(name: str) -> None:
    kube_api.request("DELETE", f"jobs/{name}?propagationPolicy=Background", expect=404, api=BATCH)


def describe(error: requests.RequestException) -> str:
    """In words that stay the same from one try to the next."""
    return "no answer" if error.response is None else f"status {error.response.status_code}"
