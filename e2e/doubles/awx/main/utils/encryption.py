"""AWX's stored format: a Fernet token with 256-bit keys, in base64, behind a marker."""

import base64
import hashlib
from typing import Any

from cryptography.fernet import Fernet
from cryptography.hazmat.primitives.ciphers.algorithms import AES
from django.conf import settings
from django.utils.encoding import force_bytes

PREFIX = "$encrypted$UTF8$AESCBC$"


def get_encryption_key(field_name: str, pk: int | None = None, secret_key: str | None = None) -> bytes:
    parts = (secret_key or settings.SECRET_KEY, "" if pk is None else pk, field_name)
    return base64.urlsafe_b64encode(hashlib.sha512(b"".join(map(force_bytes, parts))).digest())


def encrypt_field(instance: Any, field_name: str) -> str:
    text = instance.inputs[field_name] if hasattr(instance, "inputs") else getattr(instance, field_name)
    token = _cipher(get_encryption_key(field_name, instance.pk)).encrypt(text.encode())
    return PREFIX + base64.b64encode(token).decode()


def decrypt_value(encryption_key: bytes, value: str) -> str:
    token = base64.b64decode(value.rpartition("$")[2])
    return str(_cipher(encryption_key).decrypt(token), "utf-8")


def _cipher(key: bytes) -> Fernet:
    halves = base64.urlsafe_b64decode(key)
    cipher = Fernet(Fernet.generate_key())  # The constructor takes only 128-bit keys.
    cipher._signing_key, cipher._encryption_key = halves[:32], halves[32:]
    vars(cipher)["_aes"] = AES(halves[32:])  # Newer versions of the library keep the key here.
    return cipher
