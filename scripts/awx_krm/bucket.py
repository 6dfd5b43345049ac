"""Backups in an S3-compatible store."""

import contextlib
import json
import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import boto3
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import ClientError

from . import database, evidence, job, save_secrets, store
from .config import S3, Description

# Few parts at a time, so that memory does not grow with the dump.
TRANSFER = TransferConfig(max_concurrency=2)


def prepare_proxy(endpoint: str) -> None:
    """Completes the variables that boto3 reads. A backup that was rendered apart from its AWX starts with none."""
    instance: Description | None = json.loads(evidence.mounted("instance/instance.json") or "null")
    if instance and "proxy" in instance:
        saved, _ = save_secrets.read(instance)
        secret = save_secrets.values(saved, "proxy_secret")
        os.environ.update(instance["proxy"])
        os.environ.update({key: secret[key].decode().strip() for key in ("http_proxy", "https_proxy") if key in secret})
    # A proxy cannot look up the short name of a Service.
    host = urlsplit(endpoint).hostname or ""
    if "no_proxy" in os.environ and host.replace("-", "").isalnum():
        os.environ["no_proxy"] += "," + host


class Bucket:
    def __init__(self, config: S3, bundle: job.Values) -> None:
        prepare_proxy(config["endpoint"])
        if config["endpoint"]:
            # From 1.36, boto3 adds checksums that several stores refuse. An older one fails on these as arguments.
            os.environ.setdefault("AWS_REQUEST_CHECKSUM_CALCULATION", "when_required")
            os.environ.setdefault("AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required")
        secret = job.mounted("s3")
        login = {}
        if config["credentials_secret"]:
            for key in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
                if not secret.get(key, b"").strip():
                    raise SystemExit(f"Secret {config['credentials_secret']} is missing, or has no {key}.")
                login[key.lower()] = secret[key].decode().strip()
        self.bucket, self.prefix = config["bucket"], config["prefix"] and config["prefix"] + "/"
        self.client = boto3.client(
            "s3",
            endpoint_url=config["endpoint"] or None,
            region_name=config["region"],
            verify=job.private_file("s3.crt", secret.get("ca.crt") or database.trusted(bundle)),
            config=Config(s3={"addressing_style": "path" if config["endpoint"] else "auto"}),
            **login,
        )

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.prefix}"

    def key(self, name: str, file: str) -> str:
        return f"{self.prefix}{name}/{file}"

    def names(self) -> list[str]:
        listing = self.client.get_paginator("list_objects_v2")
        pages = listing.paginate(Bucket=self.bucket, Prefix=self.prefix + store.PREFIX, Delimiter="/")
        return sorted(Path(folder["Prefix"]).name for page in pages for folder in page.get("CommonPrefixes", []))

    def is_missing(self, key: str, error: ClientError) -> bool:
        """Ceph answers 403 for a missing key if the login may list only a prefix. A listing tells the two apart."""
        code = error.response["Error"]["Code"]  # a number for a HEAD, which has no body
        if code in ("403", "AccessDenied"):
            listing = self.client.list_objects_v2(Bucket=self.bucket, Prefix=key, Delimiter="/")
            return key not in (item["Key"] for item in listing.get("Contents", []))
        return code in ("404", "NoSuchKey")

    def read(self, name: str, file: str) -> bytes | None:
        try:
            return self.client.get_object(Bucket=self.bucket, Key=self.key(name, file))["Body"].read()
        except ClientError as error:
            if not self.is_missing(self.key(name, file), error):
                raise
            return None

    def fetch(self, name: str, files: list[str]) -> Path:
        folder = job.SCRATCH / "backup"
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir()
        for file in files:
            try:
                self.client.download_file(self.bucket, self.key(name, file), str(folder / file), Config=TRANSFER)
            except ClientError as error:
                if not self.is_missing(self.key(name, file), error):
                    raise
        return folder

    def upload(self, folder: Path) -> None:
        """Sends the manifest last: without it, a folder is no backup."""
        try:
            for file in sorted(folder.iterdir(), key=lambda file: file.name == store.MANIFEST):
                self.client.upload_file(str(file), self.bucket, self.key(folder.name, file.name), Config=TRANSFER)
        except BaseException:  # also when the pod is told to stop
            with contextlib.suppress(Exception):  # the first error is the one to report
                self.remove(folder.name)
            raise

    def remove(self, name: str) -> None:
        # The manifest last, so that the next run finds what this one left.
        for file in (store.DUMP, store.SECRETS, store.RESOURCE, store.MANIFEST):
            self.client.delete_object(Bucket=self.bucket, Key=self.key(name, file))
