"""New values for the instance's Secrets."""

import datetime
import secrets
import string
from collections.abc import Callable
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

GENERATED = "awx-krm.dev/generated"


def password() -> str:
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(32))


def new_key() -> tuple[rsa.RSAPrivateKey, str]:
    key = rsa.generate_private_key(public_exponent=65537, key_size=4096)
    return key, key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption()).decode()


def mesh_authority(instance: str) -> dict[str, str]:
    key, key_text = new_key()
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, instance + " Receptor Root CA")])
    now = datetime.datetime.now(datetime.UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - datetime.timedelta(hours=1))
        .not_valid_after(now + datetime.timedelta(days=3650))
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .sign(key, hashes.SHA256())
    )
    return {"tls.crt": certificate.public_bytes(Encoding.PEM).decode(), "tls.key": key_text}


def signing_pair() -> dict[str, str]:
    key, key_text = new_key()
    public = key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    return {"work-private-key.pem": key_text, "work-public-key.pem": public.decode()}


def generate(role: str, instance: str) -> dict[str, Any]:
    """Returns a Secret without its metadata."""
    makers: dict[str, Callable[[], dict[str, str]]] = {
        "admin-password": lambda: {"password": password()},
        "secret-key": lambda: {"secret_key": password()},
        "broadcast-websocket": lambda: {"secret": password()},
        "postgres-configuration": lambda: {"password": password()},
        "receptor-ca": lambda: mesh_authority(instance),
        "receptor-work-signing": signing_pair,
    }
    return {"type": "kubernetes.io/tls" if role == "receptor-ca" else "Opaque", "stringData": makers[role]()}
