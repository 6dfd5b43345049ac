"""Creates each of the instance's Secrets that does not exist."""

from . import evidence, kube_api
from .secret_values import GENERATED, generate


def main() -> None:
    config = evidence.read_config("secrets.json")
    for role, name in config["secrets"].items():
        secret = generate(role, config["instance"])
        secret["metadata"] = {"name": name, "labels": config["labels"], "annotations": {GENERATED: "true"}}
        if role == "postgres-configuration":
            secret["stringData"].update(config["database"])
        print(f"Secret {name}:", "created" if kube_api.create("secrets", secret) else "exists", flush=True)
