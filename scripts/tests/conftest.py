import functools
import importlib
import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import boto3
import django
import postgres
import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection

pytest.register_assert_rewrite("cluster", "awx_api")

# The tests' AWX is the double of e2e/doubles.
settings.configure(
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "awx.conf", "awx.main"],
    DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "awx", "USER": "awx"}},
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    PASSWORD_HASHERS=[f"django.contrib.auth.hashers.{name}PasswordHasher" for name in ("MD5", "PBKDF2")],
    SECRET_KEY="the-key",
    USE_TZ=True,
    GLOBAL_JOB_EXECUTION_ENVIRONMENTS=[],
    CONTROL_PLANE_EXECUTION_ENVIRONMENT="ee",
    DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE="",
    DEFAULT_EXECUTION_QUEUE_MAX_CONCURRENT_JOBS=0,
    DEFAULT_EXECUTION_QUEUE_MAX_FORKS=0,
)
django.setup()


@pytest.fixture(scope="session")
def folder():
    # Shorter than pytest's own, since a socket's path has a limit.
    with tempfile.TemporaryDirectory() as path:
        yield Path(path)


@pytest.fixture(scope="session")
def servers(folder):
    started = {major: postgres.Server(major, Path(tempfile.mkdtemp(dir=folder))) for major in (15, 18)}
    yield started
    for server in started.values():
        server.stop()


@pytest.fixture(scope="session")
def migrated(servers):
    """The name of a template database that has AWX's tables."""
    servers[15].create()
    connection.settings_dict["HOST"] = servers[15].host
    call_command("migrate", verbosity=0)
    connection.close()
    return servers[15].create("migrated", template="awx").name


@pytest.fixture
def db(servers, migrated):
    """The database of the AWX demo, on PostgreSQL 15. It holds a credential under the key `the-key`."""
    from helpers import store_credential

    database = servers[15].create(template=migrated)
    store_credential(database, "the-key")
    database.write("first")
    yield database
    connection.close()


@pytest.fixture
def new_db(servers):
    """Its empty counterpart on PostgreSQL 18."""
    return servers[18].create()


@pytest.fixture(scope="session")
def one_rsa_key():
    from awx_krm import secret_values

    return functools.cache(secret_values.new_key)


@pytest.fixture
def cluster(folder, servers, db, one_rsa_key, monkeypatch, capfd):
    """The namespace prod, with the Secrets that the secrets Job would have made for the AWX demo."""
    from awx_krm import backup, secret_values
    from cluster import Cluster

    hosts = {f"demo-postgres-{major}": server for major, server in servers.items()}
    cluster = Cluster(Path(tempfile.mkdtemp(dir=folder)), hosts, monkeypatch, capfd)
    cluster.set_secret("demo-postgres-configuration", True, **db.secret() | {"type": "managed"})
    cluster.set_secret("demo-secret-key", True, secret_key="the-key")
    cluster.set_secret("demo-admin-password", True, password="the-password")
    cluster.set_secret("demo-broadcast-websocket", True, secret="the-secret")
    cluster.set_secret("demo-receptor-ca", True, **{"tls.crt": "the-authority"})
    cluster.set_secret("demo-receptor-work-signing", True, **{"work-public-key.pem": "the-signer"})

    # Each backup is made a day after the one before.
    days = (datetime(2030, 1, 1) + timedelta(days) for days in itertools.count())
    monkeypatch.setattr(backup, "datetime", SimpleNamespace(now=lambda _: next(days)))
    monkeypatch.setattr(secret_values, "new_key", one_rsa_key)
    return cluster


@pytest.fixture
def awx_api(cluster, db, monkeypatch):
    """The API of the AWX demo, at the name of its Service."""
    from awx_api import API

    cluster.awx_api = API(db, monkeypatch)
    yield cluster.awx_api
    cluster.awx_api.stop()


@pytest.fixture
def awx_manage(monkeypatch):
    """Stands in for the command that the migration Job runs, since the database is migrated already."""
    from awx_krm import migrate

    program = SimpleNamespace(call=lambda _: 0)
    monkeypatch.setattr(migrate, "subprocess", program)
    return program


@pytest.fixture
def add_to_image(tmp_path, monkeypatch):
    """Gives the image a migration after its newest. Django only plans the operations, so they need not fit."""
    newest = {"main": "0002_of_content", "conf": "0001_initial"}

    def forget_migrations():
        importlib.invalidate_caches()
        for module in [name for name in sys.modules if name.startswith(("awx.main.migr", "awx.conf.migr"))]:
            del sys.modules[module]

    def add(app, name, operations=""):
        (tmp_path / app / "migrations" / f"{name}.py").write_text(
            "from django.db import migrations\n"
            "class Migration(migrations.Migration):\n"
            f"    dependencies, operations = [{(app, newest[app])}], [{operations}]\n"
        )
        newest[app] = name
        forget_migrations()

    for app in newest:
        package = sys.modules["awx." + app]
        shutil.copytree(Path(package.__path__[0], "migrations"), tmp_path / app / "migrations")
        monkeypatch.setattr(package, "__path__", [str(tmp_path / app), *package.__path__])
    yield add
    forget_migrations()


@pytest.fixture(scope="session")
def minio(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = "{}:{}".format(*probe.getsockname())
    variables = {"MINIO_ROOT_USER": "tester", "MINIO_ROOT_PASSWORD": "test-password", "HOME": str(folder)}
    variables |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "PATH": os.environ["PATH"]}
    command = ["minio", "server", "--json", "--address", address, folder / "minio"]
    with subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL) as server:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", int(address.partition(":")[2]))) == 0:
                    break
            time.sleep(0.1)
        yield "http://" + address
        server.kill()


@pytest.fixture
def s3(cluster, minio):
    """An empty bucket: its `spec` for a resource, and the `backups` in it."""
    login = {"aws_access_key_id": "tester", "aws_secret_access_key": "test-password"}
    client = boto3.client("s3", endpoint_url=minio, region_name="us-east-1", **login)
    bucket = "bucket-" + os.urandom(4).hex()
    client.create_bucket(Bucket=bucket)

    def backups():
        keys = [item["Key"] for item in client.list_objects_v2(Bucket=bucket).get("Contents", [])]
        return sorted({key.split("/")[1] for key in keys})

    def manifest(name):
        return json.load(client.get_object(Bucket=bucket, Key=f"awx/{name}/awx-krm.json")["Body"])

    def delete(name, file):
        client.delete_object(Bucket=bucket, Key=f"awx/{name}/{file}")

    def log_in():
        cluster.set_secret("s3", **{key.upper(): value for key, value in login.items()})

    log_in()
    spec = {"bucket": bucket, "prefix": "awx", "endpoint": minio, "credentials_secret": "s3"}
    return SimpleNamespace(spec=spec, backups=backups, manifest=manifest, delete=delete, log_in=log_in)
