"""What a hop node does when it is told to stop. e2e/mesh_keys_test.go has the whole rollout."""

import contextlib
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from awx_krm import hop_drain, secret_values


def certify(folder, authority):
    """The CA's own certificate serves as the node's."""
    (folder / "ca").mkdir(parents=True)
    (folder / "ca/mesh-CA.crt").write_text(authority["tls.crt"])
    (folder / "receptor.crt").write_text(authority["tls.crt"])
    (folder / "receptor.key").write_text(authority["tls.key"])
    return folder


def answer(server, folders):
    for folder in folders:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(folder / "receptor.crt", folder / "receptor.key")
        with contextlib.suppress(OSError):
            context.wrap_socket(server.accept()[0], server_side=True).close()


@pytest.mark.parametrize("is_trusted", [True, False])
def test_it_stays_for_the_task_pods_only_if_they_cannot_use_its_successor(
    tmp_path, monkeypatch, one_rsa_key, is_trusted
):
    monkeypatch.setattr(secret_values, "new_key", one_rsa_key)
    own = certify(tmp_path / "own", secret_values.mesh_authority("own"))
    successor = certify(tmp_path / "successor", secret_values.mesh_authority("successor"))
    if is_trusted:
        (own / "ca/mesh-CA.crt").write_text("".join((node / "receptor.crt").read_text() for node in (own, successor)))
    connected = [True, True, True, False]
    monkeypatch.setattr(hop_drain, "TLS", own)
    monkeypatch.setattr(hop_drain, "task_pods_are_connected", lambda _: connected.pop(0))
    monkeypatch.setattr(hop_drain, "time", SimpleNamespace(monotonic=hop_drain.time.monotonic, sleep=lambda _: None))
    monkeypatch.setenv("MY_HOP_SERVICE_HOST", "127.0.0.1")

    with socket.create_server(("127.0.0.1", 0)) as service, ThreadPoolExecutor() as pool:
        service.settimeout(30)
        pool.submit(answer, service, [own, successor])  # at first the Service leads back to the pod that stops
        hop_drain.main("my-hop", str(service.getsockname()[1]), "demo-task-")

    assert connected == ([True, True, False] if is_trusted else [])
