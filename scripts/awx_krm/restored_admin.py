"""Takes the original's admin password out of a copy, so that it does not work there even for a moment."""

import yaml

from . import store
from .choice import Backup
from .evidence import Database


def name_in(backup: Backup) -> str:
    spec = yaml.safe_load((backup.folder / store.RESOURCE).read_bytes()).get("spec") or {}
    return str(spec.get("admin_user") or "admin")


def remove_password(db: Database, name: str) -> None:
    """The migration Job then finds no record of a password, and gives this instance's admin that of its Secret."""
    has_record = db.has_column("awx_krm_admin", "username")
    recorded = db.column("DELETE FROM awx_krm_admin RETURNING username") if has_record else []
    db.run("UPDATE auth_user SET password = '!' WHERE username = ANY(%s)", [name, *recorded])  # Django's mark for none
    print("The original's admin password does not work in this copy.")
