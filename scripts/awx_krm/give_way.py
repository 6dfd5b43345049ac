"""On a full node, a new pod can take the room of the managed database while that restarts, and then wait for it."""

import os
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from . import evidence, kube_api

if TYPE_CHECKING:
    from .config import GateConfig

# The pod that replaces this one may win the room again. It stops trying, since the database may not fit at all.
RETRY_FOR = timedelta(minutes=5)
SHORTEST_LIFE = timedelta(seconds=30)
LACK_OF_ROOM = ("Insufficient ", "Too many pods")


def get_pod(name: str) -> Any:
    return kube_api.request("GET", "pods/" + name, timeout=2).json()


def created(pod: Any) -> datetime:
    return datetime.fromisoformat(pod["metadata"]["creationTimestamp"])


def lacks_room(pod: Any) -> bool:
    reasons = [c.get("message", "") for c in pod["status"].get("conditions", []) if c["type"] == "PodScheduled"]
    return any(words in reason for reason in reasons for words in LACK_OF_ROOM)


def to_database() -> None:
    """Deletes this pod if it may be in the database's way. A new instance that does not fit gains nothing by that."""
    config: GateConfig = evidence.read_config("gate.json")
    if not (config["managed_version"] and evidence.read_state().database_id):
        return
    database = get_pod(f"{config['instance']}-postgres-{config['managed_version']}-0")
    # A Job has few tries, and pauses long enough between them for the database to get the room.
    retry_for = timedelta() if os.environ["COMPONENT"] == "migration" else RETRY_FOR
    newest_to_go = min(created(database) + retry_for, datetime.now(UTC) - SHORTEST_LIFE)
    if lacks_room(database) and created(get_pod(os.environ["POD_NAME"])) <= newest_to_go:
        print("The database's pod finds no room, so this pod gives up its own.", flush=True)
        kube_api.request("DELETE", "pods/" + os.environ["POD_NAME"], timeout=2)
