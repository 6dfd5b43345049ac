"""Sets up the admin, the execution environments, the demo data and the hop nodes."""

import sys
from typing import TypedDict

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction

from . import evidence, hop_nodes

# The password field of Prometheus's user. It matches no password, and AWX's API cannot set it. It must never change.
MONITORING_MARK = "!awx-krm-monitoring"


class Config(TypedDict):
    admin_user: str
    admin_email: str
    admin_password_sync: bool
    create_preload_data: bool
    hop_nodes: list[dict[str, str]]


def secret(path: str) -> str:
    """A line end that `echo` added is no part of a password that people type."""
    return (evidence.MOUNTS / path).read_text().rstrip("\n")


def set_up_admin(config: Config) -> None:
    password = secret("admin/password")
    admin = User.objects.filter(username=config["admin_user"]).first()
    if not password and (admin is None or config["admin_password_sync"]):
        sys.exit("The admin's password is empty. Give its Secret one.")
    if admin is None:
        User.objects.create_superuser(config["admin_user"], config["admin_email"], password)
        print("Created the admin.")
    elif config["admin_password_sync"] and not admin.check_password(password):
        admin.set_password(password)
        admin.save()
        print("Set the admin's password to the Secret's.")


def register_execution_environments() -> None:
    login: dict[str, str | bool] = {}
    if (evidence.MOUNTS / "registry").exists():
        login = {f"registry_{key}": secret(f"registry/{key}") for key in ("url", "username", "password")}
        verify = evidence.mounted("registry/ssl_verify").lower()
        login["verify_ssl"] = verify not in ("false", "f", "no", "n", "off", "0")
    call_command("register_default_execution_environments", **login)


def set_up_monitoring() -> None:
    if (evidence.MOUNTS / "monitoring").exists():
        from . import monitoring  # only there with that field

        monitoring.set_up()
    elif User.objects.filter(password=MONITORING_MARK).delete()[0]:
        print("Removed Prometheus's login.")


def run(db: evidence.Database) -> list[str]:
    """Returns the names of the input's hop nodes."""
    config: Config = evidence.read_config("bootstrap.json")
    wanted = {node["name"]: node["external"] for node in config["hop_nodes"]}
    with transaction.atomic():
        set_up_admin(config)  # first: without an admin the demo data is left half made
        set_up_monitoring()
        register_execution_environments()
        if config["create_preload_data"]:
            call_command("create_preload_data")
        hop_nodes.set_up(wanted, db)
    return list(wanted)
