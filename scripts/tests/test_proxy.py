import base64
import contextlib
import http.client
import http.server
import io
import os
import threading
from types import SimpleNamespace
from unittest import mock
from urllib.parse import urlsplit

import pytest
from cluster import awx
from django.conf import LazySettings
from helpers import nightly, recovery

OUTSIDE = "http://store.outside.test"


@pytest.fixture(autouse=True)
def no_proxy_variables():
    others = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    with mock.patch.dict(os.environ, others, clear=True):
        yield


@pytest.fixture
def proxy(minio):
    """The only way to the store's outside name. It has its `address`, and the requests' `logins` and `headers`."""
    logins, headers = [], set()

    class Forwarder(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def forward(self):
            logins.append(self.headers["Proxy-Authorization"])
            headers.update(name.lower() for name in self.headers)
            store = http.client.HTTPConnection(urlsplit(minio).netloc)
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            store.request(self.command, self.path.removeprefix(OUTSIDE), body, dict(self.headers))
            response = store.getresponse()
            self.send_response_only(response.status)
            for header in response.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(response.read())
            store.close()

        do_GET = do_PUT = do_HEAD = forward

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Forwarder) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield SimpleNamespace(address="{}:{}".format(*server.server_address), logins=logins, headers=headers)
        server.shutdown()


def test_a_backup_and_its_restore_reach_s3_through_the_proxy(cluster, s3, proxy):
    instance, store = awx(http_proxy=proxy.address), s3.spec | {"endpoint": OUTSIDE}

    cluster.apply(instance, nightly(s3=store)).run("nightly-backup").succeeded()
    cluster.apply(instance, recovery(s3=store, force_drop_db=True)).run("recover-restore").succeeded()

    assert s3.backups() == cluster.backups()


def test_a_store_other_than_amazons_is_sent_no_checksum_that_it_may_refuse(cluster, s3, proxy):
    cluster.apply(awx(http_proxy=proxy.address), nightly(s3=s3.spec | {"endpoint": OUTSIDE}))

    cluster.run("nightly-backup").succeeded()

    assert "x-amz-content-sha256" in proxy.headers
    assert [name for name in proxy.headers if "checksum" in name] == []


def test_a_backup_apart_from_its_awx_finds_the_proxy_and_its_password(cluster, s3, proxy):
    cluster.set_secret("proxy", http_proxy=f"http://me:hunter2@{proxy.address}\n", https_proxy="")
    cluster.apply(awx(proxy_secret="proxy")).apply(nightly(s3=s3.spec | {"endpoint": OUTSIDE}))

    assert "hunter2" not in cluster.run("nightly-backup").succeeded()
    assert set(proxy.logins) == {"Basic " + base64.b64encode(b"me:hunter2").decode()}
    assert s3.backups() == cluster.backups()


@pytest.mark.parametrize(("host", "is_direct"), [("minio", True), ("s3.example.com", False), ("[2001:db8::1]", False)])
def test_a_store_with_the_short_name_of_a_service_is_reached_directly(host, is_direct):
    from awx_krm import bucket
    from botocore.utils import should_bypass_proxies

    os.environ["no_proxy"] = ".svc"
    bucket.prepare_proxy(f"http://{host}:9000")

    assert should_bypass_proxies(f"http://{host}:9000/bucket") == is_direct


@pytest.fixture
def task_env(cluster):
    """Loads the rendered settings in a container, and reads AWX_TASK_ENV where the user has given it a value."""
    cluster.apply(awx(https_proxy="proxy.test"))
    source = cluster.api.get("configmaps", "demo-awx-configmap")["data"]["settings"]

    def read(component, own):
        os.environ.update(AWX_COMPONENT=component, https_proxy="http://proxy.test", no_proxy="localhost")
        exec(source, {"open": lambda *_: io.BytesIO(b"key")})
        settings = LazySettings()
        settings.configure(AWX_TASK_ENV=own)
        return settings.AWX_TASK_ENV

    yield read
    with contextlib.suppress(AttributeError):
        del LazySettings.AWX_TASK_ENV


def both_cases(**variables):
    return variables | {name.upper(): value for name, value in variables.items()}


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ({}, {}),
        ({"MINE": "1"}, {"MINE": "1"}),
        ({"HTTPS_PROXY": "http://own.test"}, both_cases(https_proxy="http://own.test")),
        ({"no_proxy": "own.test"}, both_cases(no_proxy="localhost,own.test")),
        ({"NO_PROXY": "*"}, both_cases(no_proxy="*")),
    ],
)
def test_jobs_get_the_proxy_beside_the_users_own_variables(task_env, own, expected):
    assert task_env("task", own) == both_cases(https_proxy="http://proxy.test", no_proxy="localhost") | expected


def test_the_api_shows_the_users_own_variables_alone(task_env):
    assert task_env("web", {"MINE": "1"}) == {"MINE": "1"}
