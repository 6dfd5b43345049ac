"""Waits until Central reports the cluster's services as healthy."""

from .central import NotYet, config, find_cluster, keep_trying

SERVICES = {
    "sensor": "sensorHealthStatus",
    "admission control": "admissionControlHealthStatus",
    "collector": "collectorHealthStatus",
}


def check() -> str:
    name, cluster = config()["cluster"], find_cluster()
    if cluster is None:
        raise NotYet(f"Central knows no cluster {name}; see whether the sensor's pod runs")
    health = cluster.get("healthStatus") or {}
    states = {service: health.get(key) or "UNINITIALIZED" for service, key in SERVICES.items()}
    report = f"Central reports {name}: " + ", ".join(f"{service} {state}" for service, state in states.items())
    if set(states.values()) != {"HEALTHY"}:
        raise NotYet(f"{report}; last contact {health.get('lastContact') or 'never'}")
    return report


def main() -> None:
    keep_trying(check)
