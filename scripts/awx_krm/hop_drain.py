"""A hop node's last act. If its successor has another CA, it goes on relaying until the old task pods have drained.

Those pods and their execution nodes cannot use that successor, so their jobs would be lost. With the same CA it must
not stay: they reconnect, and receptor stops the newer of two nodes with one name.

It runs in the execution environment's Python 3.9, with no other file of ours.
"""

import contextlib
import json
import os
import socket
import ssl
import time
from pathlib import Path

TLS = Path("/etc/receptor/tls")
# Seconds in which a successor answers, unless it has yet to get a node.
PATIENCE = 20


def task_pods_are_connected(prefix: str) -> bool:
    with socket.socket(socket.AF_UNIX) as control:
        control.settimeout(30)
        control.connect(str(TLS / "control.sock"))
        with control.makefile("rw") as stream:
            stream.readline()  # the greeting
            print("status", file=stream, flush=True)
            peers = json.loads(stream.readline())["Connections"] or []
    return any(peer["NodeID"].startswith(prefix) for peer in peers)


def successor_has_another_ca(host: str, port: int) -> bool:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.load_verify_locations(TLS / "ca/mesh-CA.crt")
    context.load_cert_chain(TLS / "receptor.crt", TLS / "receptor.key")
    own = ssl.PEM_cert_to_DER_cert((TLS / "receptor.crt").read_text())
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        # For a moment the Service leads to this pod still, or to one that does not listen yet.
        with contextlib.suppress(OSError), socket.create_connection((host, port), timeout=3) as plain:
            try:
                with context.wrap_socket(plain) as peer:
                    if peer.getpeercert(binary_form=True) != own:
                        return False
            except ssl.SSLCertVerificationError:
                return True
        time.sleep(0.5)
    return False


def main(service: str, port: str, task_prefix: str) -> None:
    # The hop node's NetworkPolicy allows no DNS.
    host = os.environ.get(service.upper().replace("-", "_") + "_SERVICE_HOST", service)
    if task_pods_are_connected(task_prefix) and successor_has_another_ca(host, int(port)):
        while task_pods_are_connected(task_prefix):
            time.sleep(2)
