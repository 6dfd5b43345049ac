"""One namespace of an API server, in memory. It holds each pod to its rendered Role."""

import base64
import io
import json
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import requests

VERBS = {"POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}


def resource_of(kind):
    return kind.lower() + ("es" if kind.endswith("s") else "s")


def merged(present, patch):
    if not isinstance(patch, dict):
        return patch
    result = present | {key: merged(present.get(key) or {}, value) for key, value in patch.items()}
    return {key: value for key, value in result.items() if value is not None}


class APIServer:
    def __init__(self):
        self.objects, self.rules = {}, []

    def put(self, resource, item):
        now = f"{datetime.now(UTC):%FT%TZ}"
        item["metadata"] = {"labels": {}, "creationTimestamp": now, "resourceVersion": "7", **item["metadata"]}
        if resource == "secrets":
            plain = item.pop("stringData", {})
            item.setdefault("type", "Opaque")
            item["data"] = item.get("data", {}) | {key: base64.b64encode(plain[key].encode()).decode() for key in plain}
        self.objects[resource, item["metadata"]["name"]] = item

    def get(self, resource, name):
        return self.objects.get((resource, name))

    def delete(self, resource, name):
        del self.objects[resource, name]

    def list(self, resource):
        return [item for (of, _), item in self.objects.items() if of == resource]

    def rules_of(self, account):
        bindings = [b for b in self.list("rolebindings") if "namespace" not in b["metadata"]]
        roles = [self.get("roles", b["roleRef"]["name"]) for b in bindings if b["subjects"][0]["name"] == account]
        return [rule for role in roles for rule in role["rules"]]

    def allows(self, verb, resource, name):
        return any(
            verb in rule["verbs"] and resource in rule["resources"] and name in rule.get("resourceNames", [name])
            for rule in self.rules
        )

    def answer(self, method, url, body):
        address = urlsplit(url)
        resource, name, part = [*address.path.split("/namespaces/")[1].split("/")[1:], "", ""][:3]
        verb = VERBS.get(method, "get" if name else "list")
        if not self.allows(verb, f"{resource}/{part}".rstrip("/"), name):
            return 403, {}
        if verb == "list":
            selector = dict(term.split("=") for term in parse_qs(address.query).get("labelSelector", []))
            items = [item for item in self.list(resource) if selector.items() <= item["metadata"]["labels"].items()]
            return 200, {"items": items}
        if verb == "create" and "generateName" in body["metadata"]:
            body["metadata"]["name"] = body["metadata"]["generateName"] + str(len(self.objects))
        present = self.get(resource, name or body["metadata"]["name"])
        if bool(present) == (verb == "create"):
            return (409 if present else 404), {}
        if verb == "delete":
            if not (body or {}).get("preconditions", {}).items() <= present["metadata"].items():
                return 409, {}
            self.delete(resource, name)
        elif verb != "get":
            self.put(resource, merged(present, body) if verb == "patch" else body)
        return 200, present or body

    def request(self, method, url, **options):
        """Stands in for requests.Session.request."""
        response = requests.Response()
        response.status_code, content = self.answer(method, url, json.loads(json.dumps(options["json"])))
        response.url, response.raw = url, io.BytesIO(json.dumps(content).encode())
        return response
