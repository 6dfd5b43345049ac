"""Plays conversation.txt against an AWX, and boils its answers down to what two servers can have in common.

A request is one line:  [NAME =] [@LOGIN] METHOD PATH [BODY] [-> FIELD...] [until TEXT]

- <NAME> in a later line is the id in its answer, and <NAME.a.0.b> any other part.
- LOGIN is USER:PASSWORD, Bearer:TOKEN or nobody. The default is the admin's password.
- Without FIELDs, an object is boiled down to the fields that are not at their default, a list to its names, and an
  error to the start of each reason.
- With until, the request is repeated until its answer has the text.

The lines below a request, which start with a space, are the answer of AWX, and that of Ascender where it differs.
"""

import json
import re
import time
from pathlib import Path
from typing import Any

import requests
import yaml

FILE = Path(__file__).with_name("conversation.txt")
REQUEST = re.compile(r"(?:(\w+) = )?(?:@(\S+) )?([A-Z]+) (.+?)(?: (\{.*\}))?(?: -> (.+?))?(?: until (.+))?")
NAMES = ("name", "username", "hostname", "identifier")
REASON_LENGTH = 45


def read() -> list[tuple[str, dict[str, str]]]:
    """Returns each line that is no answer, with its answers by product."""
    lines: list[tuple[str, dict[str, str]]] = []
    for line in FILE.read_text().splitlines():
        if line.startswith(" "):
            product, _, answer = line.strip().partition(": ")
            lines[-1][1][product] = answer
        else:
            lines.append((line, {}))
    return lines


def is_request(line: str) -> bool:
    return bool(line) and not line.startswith("#")


def pick(value: Any, path: str) -> Any:
    """Follows a.b.c. A step that is no number goes into every element of a list."""
    step, _, rest = path.partition(".")
    if not path or value is None:
        return value
    if isinstance(value, list):
        return pick(value[int(step)], rest) if step.isdigit() else [pick(element, path) for element in value]
    return pick(value.get(step), rest)


def reasons(value: Any) -> Any:
    if isinstance(value, dict):
        return {field: reasons(reason) for field, reason in value.items()}
    if isinstance(value, list):
        return reasons(value[0])
    if re.search("already exists|must be unique.$", str(value)):
        return "already exists"
    first_sentence = re.split(r"(?<=[a-z])[.:] ", str(value))[0].rstrip(".")
    return re.sub(r"\b\d+\b", "N", first_sentence)[:REASON_LENGTH].strip()


def without_ids(field: str, value: Any) -> Any:
    return len(value) if field in ("peers", "success_nodes", "failure_nodes") and isinstance(value, list) else value


class Player:
    def __init__(
        self, url: str, password: str, repository: str, catalog: dict[str, Any], patience: float = 120
    ) -> None:
        self.patience = patience
        self.url, self.password, self.catalog = url.rstrip("/") + "/api/v2/", password, catalog
        self.answers: dict[str, Any] = {"repository": repository}
        self.session = requests.Session()
        self.session.trust_env = False

    def value_of(self, match: re.Match[str]) -> str:
        if count := re.fullmatch(r"(\d+) hosts", match[1]):
            return json.dumps([{"name": f"host{number}"} for number in range(int(count[1]))])
        value = pick(self.answers, match[1])
        return str(value["id"] if isinstance(value, dict) else value)

    def send(self, login: str | None, method: str, path: str, body: str | None) -> requests.Response:
        user, _, secret = (login or "admin:" + self.password).partition(":")
        headers = {"Authorization": "Bearer " + secret} if user == "Bearer" else {}
        auth = None if user in ("Bearer", "nobody") else (user, secret)
        content = yaml.safe_load(body) if body else None
        return self.session.request(method, self.url + path, json=content, headers=headers, auth=auth, timeout=60)

    def facts(self, status: int, content: Any, fields: str | None) -> Any:
        if fields:
            return {field: without_ids(field, pick(content, field)) for field in fields.split()}
        if status == 404:
            return None
        if status >= 400:
            return reasons(content)
        if not isinstance(content, dict):
            return content
        if "results" in content:
            return sorted(next(row[name] for name in NAMES if name in row) for row in content["results"])
        kept = {}
        for field, known in self.catalog["types"].get(content["url"].split("/")[-3], {}).items():
            if (value := content.get(field)) not in (known.get("default"), None, "", []):
                kept[field] = "id" if known["type"] == "id" else without_ids(field, value)
        return kept

    def play(self, line: str) -> str:
        request = REQUEST.fullmatch(re.sub(r"<([\w. ]+)>", self.value_of, line))
        if not request:
            raise ValueError("not a request: " + line)
        name, login, method, path, body, fields, awaited = request.groups()
        deadline = time.monotonic() + self.patience
        while True:
            response = self.send(login, method, path, body)
            content = response.json() if response.content else None
            facts = self.facts(response.status_code, content, fields) if content else None
            answer = f"{response.status_code} {'' if facts is None else json.dumps(facts, sort_keys=True)}".rstrip()
            if not awaited or awaited in answer or time.monotonic() > deadline:
                self.answers[name] = content
                return answer
            time.sleep(0.5)
