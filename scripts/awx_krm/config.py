"""What Go hands to the scripts. internal/instance has the same types, with comments, and a test compares the two.

The pods of web, task and the AWX's own Jobs do not mount this file. Their modules import it only under TYPE_CHECKING.
"""

from typing import Any, NotRequired, TypedDict


class GateConfig(TypedDict):  # gate.json
    instance: str
    host_key: str
    managed_version: int | None
    skip_checks: list[str]


class ContainerGroup(TypedDict):
    name: str
    max_concurrent_jobs: int
    max_forks: int
    pod: dict[str, Any]


class HopNodeAddress(TypedDict):
    name: str
    external: str
    port: NotRequired[int]


class BootstrapConfig(TypedDict):  # bootstrap.json
    admin_user: str
    admin_email: str
    admin_password_sync: bool
    create_preload_data: bool
    hop_nodes: list[HopNodeAddress]
    container_groups: NotRequired[list[ContainerGroup]]


class BackupSource(TypedDict):  # an entry of backups.json, where the one to run comes first
    config_map: str
    scheduled: bool


class ManagedDatabase(TypedDict):
    type: str
    host: str
    port: str
    database: str
    username: str


class SecretsConfig(TypedDict):  # secrets.json
    instance: str
    labels: dict[str, str]
    secrets: dict[str, str]  # each Secret's name, by its role
    database: ManagedDatabase
    monitoring_token: NotRequired[str]


class DatabaseKeys(TypedDict):
    host: str
    port: str
    database: str
    username: str
    password: str
    sslmode: str


class DatabaseAddress(TypedDict):
    host: str
    port: int
    database: str
    sslmode: str


class DatabaseDescription(TypedDict):
    managed: bool
    keys: DatabaseKeys  # the Secret's key for each field
    address: DatabaseAddress  # values to use in place of the Secret's, unless they are empty
    ca_file: str


class SecretUse(TypedDict):
    key: str  # in a backup's secrets.yml
    name: str


class Description(TypedDict):  # instance.json
    name: str
    steps: list[str]
    database: DatabaseDescription
    secrets: list[SecretUse]
    restore_digest: NotRequired[str]
    proxy: NotRequired[dict[str, str]]


# The rest is job.json, of each Job that copies data.


class S3(TypedDict):
    bucket: str
    prefix: str
    endpoint: str
    region: str
    credentials_secret: str


class BackupConfig(TypedDict):
    name: str
    deployment: str
    claim: str  # empty with s3_only
    instance: NotRequired[Description]  # absent if the input lacks the AWX
    scheduled: bool
    keep: int
    verify: bool
    s3: S3 | None
    skip_data: bool
    compress: bool
    pg_dump_suffix: str
    partition_hours: int


class LoadConfig(TypedDict):
    instance: Description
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


class ContentResource(TypedDict):
    prune: bool
    schedule: str


class ContentConfig(TypedDict):  # job.json of AWXContent
    digest: str
    parts: list[str]
    items_digest: str
    resources: dict[str, ContentResource]
    required_secrets: list[str]
    instance: Description
    url: str
    admin_user: str
    container_groups: list[str]
    hop_nodes: list[str]
    held: bool
    skip_checks: list[str]
