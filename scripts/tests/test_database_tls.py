"""How AWX's settings and the Jobs connect to a real server with TLS, when no sslmode is given."""

import ipaddress
import json
import socket
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import postgres
import psycopg
import pytest
from awx_krm import database, job
from cluster import awx
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

ADDRESS = "127.0.0.1"


def certificate(name, issuer=None):
    """An authority, or with an issuer a certificate for ADDRESS."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    draft = x509.CertificateBuilder(
        issuer.subject if issuer else subject,
        subject,
        key.public_key(),
        x509.random_serial_number(),
        now - timedelta(days=1),
        now + timedelta(days=1),
    )
    draft = draft.add_extension(x509.BasicConstraints(ca=not issuer, path_length=None), critical=True)
    draft = draft.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(ADDRESS))]), False)
    pem = serialization.Encoding.PEM
    return SimpleNamespace(
        subject=subject,
        key=key,
        text=draft.sign(issuer.key if issuer else key, hashes.SHA256()).public_bytes(pem).decode(),
        key_text=key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()).decode(),
    )


OURS, OTHER = certificate("ours"), certificate("other")
CLIENT = certificate("awx", OURS)


@pytest.fixture(scope="module")
def tls_server(folder):
    server = postgres.Server(15, Path(tempfile.mkdtemp(dir=folder)))
    server.create()
    with socket.create_server((ADDRESS, 0)) as probe:
        port = probe.getsockname()[1]

    def restart(issuer):
        own = certificate("db", issuer or OURS)
        (server.data / "server.crt").write_text(own.text)
        (server.data / "server.key").write_text(own.key_text)
        (server.data / "server.key").chmod(0o600)
        options = f"-h {ADDRESS} -p {port} -k {server.host} -c fsync=off -c ssl={'on' if issuer else 'off'}"
        server.stop()
        server.call("pg_ctl", "start", f"--log={server.host}/log", f"--options={options}")

    yield SimpleNamespace(port=port, restart=restart)
    server.stop()


@pytest.fixture
def clients(cluster, tls_server):
    """Gives the connection parameters that AWX's settings choose, and those that a Job does."""

    def clients(source, authority, **login):
        address = {"host": ADDRESS, "port": str(tls_server.port), "database": "awx", "username": "awx"}
        cluster.set_secret("db", **address | {"password": "unchecked"} | login)
        own = {"ca.crt": authority.text} if authority else {}
        cluster.set_secret("client", **{"tls.crt": CLIENT.text, "tls.key": CLIENT.key_text} | own)
        file = cluster.folder / "authority.crt"
        if authority:
            file.write_text(authority.text)
        spec = {source: "client" if source == "postgres_client_cert_secret" else str(file)}
        cluster.apply(awx(postgres_managed=False, postgres_configuration_secret="db", **spec))

        pod = cluster.pod("demo-migration")
        pod.enter(pod.containers["migration-job"])
        for key in pod.root.rglob("tls.key"):
            key.chmod(0o600)
        scope = {}
        exec(pod.path("/etc/tower/conf.d/credentials.py").read_text().replace('"/etc/', f'"{pod.root}/etc/'), scope)
        found = scope["DATABASES"]["default"]
        of_awx = {"host": found["HOST"], "port": found["PORT"], "dbname": found["NAME"], "user": found["USER"]}

        database.say_once.cache_clear()
        job.WORK.mkdir(parents=True, exist_ok=True)
        described = json.loads(cluster.api.get("configmaps", "demo-scripts")["data"]["instance.json"])["database"]
        of_job = database.parameters(described, job.mounted("database"), job.mounted("database-client"), {})
        return of_awx | found["OPTIONS"], of_job

    return clients


def is_encrypted(parameters):
    with psycopg.connect(**parameters) as connection:
        return connection.pgconn.ssl_in_use


sources = pytest.mark.parametrize("source", ["ca_trust_bundle", "postgres_client_cert_secret"])


@sources
@pytest.mark.parametrize(("host", "mode"), [(ADDRESS, "verify-full"), ("localhost", "verify-ca")])
def test_a_server_that_passes_is_verified_from_then_on(tls_server, clients, source, host, mode):
    tls_server.restart(OURS)

    both = clients(source, OURS, host=host)

    assert [(found["sslmode"], is_encrypted(found)) for found in both] == [(mode, True)] * 2
    for issuer, refusal in ((OTHER, "certificate verify failed"), (None, "does not support SSL")):
        tls_server.restart(issuer)
        for found in both:
            with pytest.raises(psycopg.OperationalError, match=refusal):
                is_encrypted(found)


@sources
@pytest.mark.parametrize(("issuer", "authority"), [(OTHER, OURS), (None, OURS), (OURS, None)])
def test_a_server_that_does_not_pass_is_reached_as_before_and_the_log_says_so(
    tls_server, clients, capfd, source, issuer, authority
):
    tls_server.restart(issuer)

    both = clients(source, authority)

    # With an authority that does not fit, libpq's prefer would give up TLS.
    assert [(found["sslmode"], is_encrypted(found)) for found in both] == [("prefer", bool(issuer))] * 2
    assert "".join(capfd.readouterr()).count("The database server is not verified") == 2


@pytest.mark.parametrize("mode", ["disable", "prefer", "require"])
def test_a_mode_that_is_given_stands(tls_server, clients, mode):
    tls_server.restart(OURS)

    for found in clients("ca_trust_bundle", OURS, sslmode=mode):
        assert (found["sslmode"], found.get("sslrootcert")) == (mode, None)


def test_one_of_several_hosts_does_not_vouch_for_the_others(tls_server, clients):
    tls_server.restart(OURS)

    both = clients("ca_trust_bundle", OURS, host=f"{ADDRESS},localhost")

    assert [found["sslmode"] for found in both] == ["prefer"] * 2
