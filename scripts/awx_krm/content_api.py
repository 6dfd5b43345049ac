"""Requests to AWX's REST API, which wait for an AWX that is busy or restarts."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

import requests
import urllib3

from .content_items import Failure, Row
from .evidence import Code, Obstacle, tell

PATIENCE = 900  # seconds
# Longer than uWSGI lets a request run, so that a write is over before anyone asks what became of it.
TIMEOUT = (10, 300)
PAGE_SIZE = 200
# AWX redirects every request while it migrates.
BUSY = (302, 408, 429, 502, 503, 504)
TRIES_AFTER_A_CRASH = 3


class Unavailable(Exception):
    """Ends the run, since no other object would fare better."""


class Refused(Failure):
    """AWX's answer. It may quote a secret."""

    def __init__(self, response: requests.Response) -> None:
        self.status = response.status_code
        try:
            reason = "; ".join(sentences(response.json()))
        except ValueError:
            reason = ""
        super().__init__(f"AWX answered {self.status}: {reason or response.reason}")


def sentences(errors: Any, field: str = "") -> Iterator[str]:
    if isinstance(errors, dict):
        for name, nested in errors.items():
            yield from sentences(nested, field if name in ("__all__", "detail", "error", "msg") else f"{field}{name}: ")
    elif isinstance(errors, list):
        for nested in errors:
            yield from sentences(nested, field)
    else:
        yield f"{field}{errors}"


class Api:
    """Several threads may use it. `login` returns a token, and `pulse` runs before each request and may raise."""

    def __init__(self, url: str, login: Callable[[], str], pulse: Callable[[], None] = lambda: None) -> None:
        self.url, self.login, self.pulse = url.rstrip("/") + "/api/v2/", login, pulse
        self.token, self.login_lock = "", threading.Lock()
        self.is_stopped = False
        urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)

    def get(self, path: str, **query: Any) -> Any:
        return self.request("GET", path, query=query)

    def rows(self, path: str, **query: Any) -> Iterator[Row]:
        for number in itertools.count(1):
            page = self.get(path, **{"order_by": "id", **query}, page_size=PAGE_SIZE, page=number)
            yield from page["results"]
            if not page["next"]:
                return

    def post(self, path: str, body: Row, outcome: Callable[[], Any] = lambda: None) -> Any:
        """If the answer is lost, `outcome` looks for what the request has done, and stands in for the answer."""
        return self.request("POST", path, body, outcome=outcome)

    def patch(self, path: str, body: Row) -> Any:
        return self.request("PATCH", path, body)

    def delete(self, path: str) -> None:
        try:
            self.request("DELETE", path)
        except Refused as refusal:
            if refusal.status != 404:
                raise

    def request(
        self,
        method: str,
        path: str,
        body: Row | None = None,
        query: Row | None = None,
        outcome: Callable[[], Any] = lambda: None,
    ) -> Any:
        answer, crashes, is_repeated = None, 0, False

        def attempt() -> str | None:
            nonlocal answer, crashes, is_repeated
            if is_repeated and (answer := outcome()):
                return None
            response = self.send(method, path, body, query)
            was_repeated, is_repeated = is_repeated, True
            if response is None or response.status_code in BUSY:
                return "AWX's API to answer."
            if response.status_code == 500:
                # Without its database AWX crashes on every request. Otherwise this one is to blame.
                crashes += bool(self.send("GET", "ping/"))
                if crashes < TRIES_AFTER_A_CRASH:
                    return "AWX's API to answer."
            if response.status_code < 300:
                is_json = response.content and "json" in response.headers.get("Content-Type", "")
                answer = response.json() if is_json else response.text
            elif not (was_repeated and (answer := outcome())):
                raise Refused(response)
            return None

        self.wait(attempt)
        return answer

    def wait(self, find_obstacle: Callable[[], str | None], pause: float = 2) -> None:
        """Asks again until there is no obstacle."""
        deadline, said = time.monotonic() + PATIENCE, None
        while obstacle := find_obstacle():
            if time.monotonic() > deadline:
                raise Unavailable("Gave up waiting for " + obstacle)
            if obstacle != said:
                Obstacle(said := obstacle).announce()
            time.sleep(pause)
        if said:
            tell(Code.DONE_WAITING, "Done waiting.")

    def send(
        self, method: str, path: str, body: Row | None = None, query: Row | None = None
    ) -> requests.Response | None:
        """Returns None if no answer came. A setting can make AWX revoke the token, so it logs in again once."""
        refused = ""
        for _ in range(2):
            if self.is_stopped:
                raise Unavailable("The run has ended.")
            self.pulse()
            with self.login_lock:
                token = self.token = self.login() if self.token in ("", refused) else self.token
            with requests.Session() as session:
                session.trust_env = False  # a proxy for the outside world cannot reach the Service
                session.verify = False  # the certificate of a passthrough Route is not for the Service's name
                session.headers.update({"Authorization": "Bearer " + token, "Accept": "application/json, */*"})
                try:
                    response = session.request(
                        method, self.url + path, params=query, json=body, timeout=TIMEOUT, allow_redirects=False
                    )
                except requests.RequestException:
                    return None
            if response.status_code != 401:
                return response
            refused = token
        raise Unavailable("AWX does not accept the Job's token.")
