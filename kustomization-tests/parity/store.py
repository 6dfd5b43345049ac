"""The variables and files that a container gets from ConfigMaps and Secrets."""

import base64
from collections.abc import Iterator

from values import Object, tidy

# An object's kind and name.
Identity = tuple[str, str]


class Store:
    """The ConfigMaps and Secrets that a pod could mount."""

    def __init__(self, objects: list[Object], cluster: list[Object], inputs: list[Object]) -> None:
        given = {identity(o) for o in cluster + inputs}
        self.rendered = {identity(o) for o in objects} - given
        self.data = {
            identity(o): contents(o) for o in cluster + objects + inputs if o["kind"] in ("Secret", "ConfigMap")
        }

    def env(self, container: Object) -> dict[str, str]:
        env = {}
        for ref in container.get("envFrom") or []:
            for field, kind in (("secretRef", "Secret"), ("configMapRef", "ConfigMap")):
                if field in ref:
                    for key, value in self.data.get((kind, ref[field]["name"]), {}).items():
                        env[ref.get("prefix", "") + key] = value
        for var in container.get("env") or []:
            source = var.get("valueFrom") or {}
            if not source:
                env[var["name"]] = str(var.get("value", ""))
            elif "fieldRef" in source:
                env[var["name"]] = f"<{source['fieldRef']['fieldPath']}>"
            for field, kind in (("secretKeyRef", "Secret"), ("configMapKeyRef", "ConfigMap")):
                ref = source.get(field)
                if ref and ref["key"] in self.data.get((kind, ref["name"]), {}):
                    env[var["name"]] = self.data[kind, ref["name"]][ref["key"]]
        return env

    def files(self, pod: Object, container: Object) -> dict[str, str]:
        """Path to text, for each file that the container's mounts provide."""
        volumes = {v["name"]: v for v in pod.get("volumes") or []}
        files = {}
        for mount in container.get("volumeMounts") or []:
            for owner, ref in projections(volumes.get(mount["name"]) or {}):
                data = self.data.get(owner, {})
                for item in ref.get("items") or [{"key": k, "path": k} for k in data]:
                    if item["key"] not in data:
                        continue
                    if not mount.get("subPath"):
                        files[f"{mount['mountPath'].rstrip('/')}/{item['path']}"] = data[item["key"]]
                    elif mount["subPath"] == item["path"]:
                        files[mount["mountPath"]] = data[item["key"]]
        return files

    def source(self, volume: Object | None, mount: Object) -> object:
        """Where a mount's content comes from, without the volume's own name."""
        sub = mount.get("subPath")
        if volume is None:
            return f"claim template {mount['name']}/{sub}"
        for owner, ref in projections(volume):
            keys = {i["path"]: i["key"] for i in ref.get("items") or []}
            if sub and keys and sub not in keys:
                continue
            if owner in self.rendered:
                return "rendered"
            return f"{owner[0]} {owner[1]}" + (f"/{keys.get(sub, sub)}" if sub else "")
        body = {k: v for k, v in volume.items() if k != "name"}
        if not body or "emptyDir" in body:
            return "emptyDir"
        if "persistentVolumeClaim" in body:
            return f"claim {body['persistentVolumeClaim']['claimName']}"
        return tidy(body)


def projections(volume: Object) -> Iterator[tuple[Identity, Object]]:
    for source in (volume.get("projected") or {}).get("sources") or [volume]:
        if "secret" in source:
            ref = source["secret"]
            yield ("Secret", ref.get("secretName") or ref.get("name")), ref
        elif "configMap" in source:
            yield ("ConfigMap", source["configMap"]["name"]), source["configMap"]


def identity(obj: Object) -> Identity:
    return obj["kind"], obj["metadata"]["name"]


def contents(obj: Object) -> dict[str, str]:
    data = obj.get("data") or {}
    if obj["kind"] == "Secret":
        data = {k: base64.b64decode(v).decode(errors="replace") for k, v in data.items()}
    return {**data, **(obj.get("stringData") or {})}
