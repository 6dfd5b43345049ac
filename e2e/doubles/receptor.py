#!/usr/bin/python3
"""A double of receptor: it makes real certificates, checks its configuration and takes connections. No work passes."""

import contextlib
import json
import signal
import socket
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from threading import Thread
from typing import Any

NODE_ID_OID = "1.3.6.1.4.1.2312.19.1"
ALT_NAMES = {"dnsname": "DNS:", "ipaddress": "IP:", "nodeid": f"otherName:{NODE_ID_OID};UTF8:"}
FILE_KEYS = {"cert", "key", "rootcas", "clientcas", "privatekey", "publickey"}
PEERS: dict[socket.socket, str] = {}


def openssl(command: str, **options: str) -> None:
    flags = [word for name, value in options.items() for word in (f"-{name}", value)]
    subprocess.run(["openssl", *command.split(), *flags], check=True)


def make_request(pairs: list[list[str]]) -> None:
    args = dict(pairs)
    names = ",".join(ALT_NAMES[key] + value for key, value in pairs if key in ALT_NAMES)
    openssl(
        "req -new -noenc",
        newkey=f"rsa:{args['bits']}",
        subj=f"/CN={args['commonname']}",
        addext=f"subjectAltName={names}",
        keyout=args["outkey"],
        out=args["outreq"],
    )


def sign_request(pairs: list[list[str]]) -> None:
    args = dict(pairs)
    if args.get("verify") not in ("yes", "true"):
        sys.exit("without verify=yes, receptor asks for confirmation")
    days = (datetime.fromisoformat(args["notafter"]) - datetime.now(UTC)).days if "notafter" in args else 365
    openssl(
        f"x509 -req -copy_extensions copy -days {days} -in {args['req']}",
        CA=args["cacert"],
        CAkey=args["cakey"],
        out=args["outcert"],
    )


def serve(config: Path) -> None:
    import yaml  # Only here: it would double the time that the other commands take.

    sections = {name: body for entry in yaml.safe_load(config.read_text()) for name, body in entry.items()}
    for body in sections.values():
        if isinstance(body, dict):
            for key in FILE_KEYS & body.keys():
                if b"-----BEGIN " not in Path(body[key]).read_bytes():
                    sys.exit(f"{body[key]} is not in PEM format")
    print("receptor double is up", flush=True)
    if listener := sections.get("ws-listener"):
        Thread(target=listen, args=[listener["port"], sections["tls-server"]], daemon=True).start()
    if path := sections["control-service"].get("filename"):
        serve_control(path)
    signal.pause()


def listen(port: int, tls: dict[str, str]) -> None:
    """A client counts as a peer, under its certificate's name, until it hangs up."""
    import ssl

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=tls["clientcas"])
    context.verify_mode = ssl.CERT_REQUIRED
    context.load_cert_chain(tls["cert"], tls["key"])

    def attend(plain: socket.socket) -> None:
        with contextlib.suppress(OSError), context.wrap_socket(plain, server_side=True) as client:
            certificate: Any = client.getpeercert()
            PEERS[plain] = certificate["subject"][0][0][1]
            client.recv(1)
        PEERS.pop(plain, None)

    server = socket.create_server(("", port))
    while True:
        Thread(target=attend, args=[server.accept()[0]], daemon=True).start()


def serve_control(path: str) -> None:
    """Each file NAME.unit beside the socket stands for a playbook that runs."""
    Path(path).unlink(missing_ok=True)
    server = socket.create_server(path, family=socket.AF_UNIX)
    while True:
        with server.accept()[0] as client, client.makefile("rw") as stream:
            print("Receptor Control, node double", file=stream, flush=True)
            units = {file.stem: file for file in Path(path).parent.glob("*.unit")}
            match stream.readline().split():
                case ["status"]:
                    print(json.dumps({"Connections": [{"NodeID": name} for name in list(PEERS.values())]}), file=stream)
                case ["work", "list"]:
                    print(json.dumps(dict.fromkeys(units, {"StateName": "Running"})), file=stream)
                case ["work", "release", name]:
                    units[name].unlink()
                    print(json.dumps({"released": name}), file=stream)


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # Process 1 has no default action.
    match sys.argv[1:]:
        case ["--cert-makereq", *args]:
            make_request([arg.split("=", 1) for arg in args])
        case ["--cert-signreq", *args]:
            sign_request([arg.split("=", 1) for arg in args])
        case ["--config", config]:
            serve(Path(config))
        case _:
            sys.exit("usage: receptor --cert-makereq KEY=VALUE... | --cert-signreq KEY=VALUE... | --config FILE")


if __name__ == "__main__":
    main()
