"""The shape of job.json, which generators/backup writes for each Job that copies data."""

from typing import NotRequired, TypedDict


class DatabaseDescription(TypedDict):
    managed: bool
    keys: dict[str, str]  # the Secret's key for each field, where it has another name
    address: dict[str, str | int]  # values to use in place of the Secret's
    ca_file: str


class SecretUse(TypedDict):
    key: str  # in a backup's secrets.yml
    name: str


class Instance(TypedDict):
    name: str
    steps: list[str]
    database: DatabaseDescription
    secrets: list[SecretUse]


class S3(TypedDict):
    bucket: str
    prefix: str
    endpoint: str
    region: str
    credentials_secret: str


class BackupConfig(TypedDict):
    name: str
    deployment: str
    claim: str
    instance: NotRequired[Instance]  # absent if the input lacks the AWX
    scheduled: bool
    keep: int
    verify: bool
    s3: S3 | None
    skip_data: bool
    compress: bool
    pg_dump_suffix: str
    partition_hours: int


class LoadConfig(TypedDict):
    instance: Instance
    step: str
    drain_seconds: int
    skip_checks: list[str]


class UpgradeConfig(LoadConfig):
    old_host: str


class CopyConfig(LoadConfig):
    pg_dump_suffix: str


class RestoreConfig(LoadConfig):
    source: str  # which backup it asks for, in a form that the database stores
    hold: bool | None
    backup_name: str
    backup_dir: str
    s3: S3 | None
    skip_data: bool
    force: bool
    managed_version: int | None  # None also if skip_checks has database_version
    generated: dict[str, str]  # the role of each Secret that awx-krm may generate
    provided: list[str]  # the Secrets that the input holds
    labels: dict[str, str]
