"""On a full node, a new pod can take the room of the managed database while that restarts, and then wait for it."""

import os
import time
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from . import evidence, kube_api

if TYPE_CHECKING:
    from .config import GateConfig

# The pod that replaces this one may win the room again. It stops trying, since the database may not fit at all.
RETRY_FOR = timedelta(minutes=5)
SHORTEST_LIFE = timedelta(seconds=30)
LACK_OF_ROOM = ("Insufficient ", "Too many pods")
WAITING_SINCE = "awx-krm.dev/waiting-since"


def get_pod(name: str) -> Any:
    return kube_api.request("GET", "pods/" + name, timeout=2).json()


def waiting_since(pod: Any) -> datetime:
    metadata = pod["metadata"]
    return datetime.fromisoformat(metadata.get("annotations", {}).get(WAITING_SINCE, metadata["creationTimestamp"]))


def lacks_room(pod: Any) -> bool:
    reasons = [c.get("message", "") for c in pod["status"].get("conditions", []) if c["type"] == "PodScheduled"]
    return any(words in reason for reason in reasons for words in LACK_OF_ROOM)


def put_first_in_line(pod: Any) -> None:
    """Has a pending pod made anew. The scheduler delays one that it has often refused, which loses to any other."""
    path = "pods/" + pod["metadata"]["name"]
    still_pending = {"preconditions": {"resourceVersion": pod["metadata"]["resourceVersion"]}}
    kube_api.request("DELETE", path, still_pending, timeout=2)
    mark = {"metadata": {"annotations": {WAITING_SINCE: waiting_since(pod).isoformat()}}}
    for _ in range(50):
        if kube_api.request("PATCH", path, mark, expect=404, timeout=2).ok:
            break
        time.sleep(0.2)


def to_database() -> None:
    """Deletes this pod if it may be in the database's way. A new instance that does not fit gains nothing by that."""
    config: GateConfig = evidence.read_config("gate.json")
    if not (config["managed_version"] and evidence.read_state().database_id):
        return
    database = get_pod(f"{config['instance']}-postgres-{config['managed_version']}-0")
    # A Job has few tries, and pauses long enough between them for the database to get the room.
    is_job = os.environ["COMPONENT"] == "migration"
    last_try = waiting_since(database) + (timedelta() if is_job else RETRY_FOR)
    own = os.environ["POD_NAME"]
    if lacks_room(database) and waiting_since(get_pod(own)) <= min(last_try, datetime.now(UTC) - SHORTEST_LIFE):
        print("The database's pod finds no room, so this pod gives up its own.", flush=True)
        if not is_job:
            put_first_in_line(database)
        kube_api.request("DELETE", "pods/" + own, timeout=2)
