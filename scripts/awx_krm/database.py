"""Connections to a database, made as AWX makes them."""

import contextlib
import shlex
from collections.abc import Iterator
from pathlib import Path

import psycopg
from psycopg.conninfo import make_conninfo

from . import job
from .config import DatabaseDescription
from .evidence import Database

SYSTEM_AUTHORITIES = Path("/etc/pki/tls/certs/ca-bundle.crt")
VARIABLES = {"dbname": "PGDATABASE", "application_name": "PGAPPNAME", "target_session_attrs": "PGTARGETSESSIONATTRS"}

Parameters = dict[str, str]


def parameters(
    description: DatabaseDescription, secret: job.Values, client: job.Values, bundle: job.Values
) -> Parameters:
    def value(field: str, default: str = "") -> str:
        stored = secret.get(description["keys"].get(field, field), b"").decode().strip()
        return str(description["address"].get(field) or stored or default)

    found = {
        "host": value("host"),
        "port": value("port", "5432"),
        "dbname": value("database"),
        "user": value("username"),
        "password": secret.get(description["keys"].get("password", "password"), b"").decode(),
        "sslmode": value("sslmode", "prefer"),
        "target_session_attrs": value("target_session_attrs", "any"),
        "connect_timeout": "10",
        "application_name": "awx-krm-load",
    }
    if missing := [field for field in ("host", "database", "username") if not value(field)]:
        raise job.Refusal(f"the database's Secret has no {' and no '.join(missing)}.")
    if client:
        found["sslcert"] = job.private_file("client.crt", client["tls.crt"])
        found["sslkey"] = job.private_file("client.key", client["tls.key"])
    if found["sslmode"].startswith("verify-"):
        authorities = trusted(bundle)
        if description["ca_file"] and Path(description["ca_file"]).resolve() != SYSTEM_AUTHORITIES.resolve():
            authorities = Path(description["ca_file"]).read_bytes()
        elif not description["ca_file"]:
            authorities = client.get("ca.crt") or authorities
        found["sslrootcert"] = job.private_file(f"authorities-{hash(authorities)}.crt", authorities)
    return found


def trusted(bundle: job.Values) -> bytes:
    """Returns the image's authorities, and those of bundle_cacert_secret."""
    return SYSTEM_AUTHORITIES.read_bytes() + b"\n" + bundle.get("bundle-ca.crt", b"")


@contextlib.contextmanager
def connect(database: Parameters) -> Iterator[Database]:
    """The locks that the connection takes last until the block ends."""
    connection = psycopg.connect(make_conninfo(**database), autocommit=True, prepare_threshold=None)
    with contextlib.closing(connection):
        yield Database(connection)


def variables(database: Parameters) -> dict[str, str]:
    return {VARIABLES.get(name, "PG" + name.upper()): value for name, value in database.items()}


def ask_for_dump(database: Parameters, file: Path, *flags: str, suffix: str = "") -> None:
    """The user's suffix comes last, so that it wins."""
    try:
        arguments = [*flags, *shlex.split(suffix)]
    except ValueError as error:
        raise job.Refusal(f"pg_dump_suffix is not a list of arguments: {error}.") from None
    job.write_env("dump", {**variables(database), "DUMP": str(file)}, arguments)
