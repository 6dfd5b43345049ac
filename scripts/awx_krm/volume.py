"""Grows the managed database's claim. It talks to the API server alone, since a full volume stops PostgreSQL."""

import os
import re
import sys
import time
from decimal import Decimal
from typing import NamedTuple, NoReturn

from . import evidence, kube_api
from .evidence import Code, Obstacle, tell

UNITS = {"": Decimal(1), "m": Decimal("0.001")}
UNITS |= {letter: Decimal(1000) ** power for power, letter in enumerate("kMGTPE", 1)}
UNITS |= {letter + "i": Decimal(1024) ** power for power, letter in enumerate("KMGTPE", 1)}
QUANTITY = re.compile(rf"(\d+(?:\.\d+)?(?:[eE]\d+)?)({'|'.join(UNITS)})")


def refuse(reason: str) -> NoReturn:
    tell(Code.REFUSED, f"Refused: {reason}")
    sys.exit(evidence.REFUSED)


def amount(quantity: str) -> Decimal:
    """A size that Flux has filled in was not checked by the render."""
    match = QUANTITY.fullmatch(quantity) or refuse(f"{quantity!r} is no size. Correct postgres_volume_size.")
    return Decimal(match[1]) * UNITS[match[2]]


class Claim(NamedTuple):
    version: str
    request: str
    capacity: str
    awaits_mount: bool  # the disk has grown, and its file system does so once a pod has it


def read(name: str) -> Claim | None:
    """Returns nothing for a claim that the StatefulSet has yet to make, or that has no volume yet."""
    response = kube_api.request("GET", "persistentvolumeclaims/" + name, expect=404)
    if not response.ok or (claim := response.json())["status"].get("phase") != "Bound":
        return None
    status = claim["status"]
    return Claim(
        version=claim["metadata"]["resourceVersion"],
        request=claim["spec"]["resources"]["requests"]["storage"],
        capacity=status["capacity"]["storage"],
        awaits_mount=any(c["type"] == "FileSystemResizePending" for c in status.get("conditions", [])),
    )


def ask(name: str, claim: Claim, size: str) -> bool:
    """Says whether the request stands. If another has changed the claim since it was read, it does not."""
    if amount(size) < min(amount(claim.request), amount(claim.capacity)):
        refuse(
            f"postgres_volume_size is {size}, but PVC {name} has {claim.capacity}, and a volume cannot shrink. "
            f"Set it to {claim.request}, or remove it. Nothing was changed."
        )
    if amount(size) <= amount(claim.capacity) or amount(size) == amount(claim.request):
        return True
    # This also lowers a request that the storage could not meet, where Kubernetes allows that.
    patch = {"metadata": {"resourceVersion": claim.version}, "spec": {"resources": {"requests": {"storage": size}}}}
    response = kube_api.request("PATCH", "persistentvolumeclaims/" + name, patch, expect=(403, 409, 422))
    if response.status_code in (403, 422):
        reason = response.json()["message"].rpartition(" is forbidden: ")[2]
        remedy = "Correct that, or take back the change to postgres_volume_size."
        if "support resize" in reason:
            remedy = "Set allowVolumeExpansion in its StorageClass, or restore a backup onto a larger volume."
        refuse(f"Kubernetes does not let PVC {name} go from {claim.request} to {size}: {reason}. {remedy}")
    return response.ok


def main(mode: str) -> None:
    """The mode is grow, grow-idle while no pod has the volume, or await-volume in a Job that needs the room."""
    name, size = os.environ["VOLUME_CLAIM"], os.environ["VOLUME_SIZE"]
    has_to_ask, said = mode != "await-volume", None
    while True:
        claim = read(name)
        if claim and has_to_ask:
            # Only once, so that the Job of an earlier commit does not undo what a later one asks for.
            has_to_ask = not ask(name, claim, size)
        if claim and amount(claim.capacity) >= amount(size):
            return tell(Code.DONE_WAITING, f"PVC {name} has {claim.capacity}.")
        if mode == "grow-idle" and (not claim or claim.awaits_mount and not has_to_ask):
            return tell(Code.DONE_WAITING, f"PVC {name} gets its {size} when PostgreSQL starts.")
        obstacle = Obstacle(f"PVC {name} to " + (f"grow from {claim.capacity} to {size}" if claim else "get a volume"))
        if obstacle != said:
            obstacle.announce()
            said = obstacle
        time.sleep(2)
