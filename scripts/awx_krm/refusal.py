"""Puts a refusal into its Job's status, which is all that Argo CD shows of a failed Job.

Kubernetes deletes the running pods of a Job that is marked as failed. So the pod that
refuses only exits, which keeps its log, and the Job's next pod reports what it said.
"""

import os
import re
import sys
from datetime import UTC, datetime
from typing import NoReturn

from . import kube_api

REFUSED = 3
# The Job's failure policy ends it on this code, should the report not get through.
REPORTED = 4


def report_earlier() -> None:
    """Fails the Job if one of its pods has refused."""
    try:
        pods = kube_api.request("GET", "pods?labelSelector=controller-uid%3D" + os.environ["JOB_UID"]).json()
    except OSError as error:
        print("Going on without a look at this Job's earlier pods:", error, flush=True)
        return
    for pod in pods["items"]:
        for container in pod["status"].get("initContainerStatuses", []) + pod["status"].get("containerStatuses", []):
            ended = container["state"].get("terminated", {})
            if ended.get("exitCode") == REFUSED:
                # The message is the end of the container's log.
                report(re.split(r"(?m)^(?=Refus)", ended.get("message", ""))[-1].strip())


def report(message: str) -> NoReturn:
    print(message, file=sys.stderr, flush=True)
    condition = {
        "type": "FailureTarget",  # the Job controller copies it into the condition Failed
        "status": "True",
        "reason": "Refused",
        "message": message,
        "lastTransitionTime": f"{datetime.now(UTC):%FT%TZ}",
    }
    path = f"jobs/{os.environ['JOB_NAME']}/status"
    try:
        kube_api.request("PATCH", path, {"status": {"conditions": [condition]}}, api="apis/batch/v1")
    except OSError as error:
        print("This could not be written into the Job's status:", error, file=sys.stderr)
    sys.exit(REPORTED)
