"""Creates the admin, and sets its password whenever the Secret has another than the last time.

A salted hash of that last one is in a table among AWX's own, so that it goes wherever the data goes. A restore
thus brings the hash that belongs to the restored password, and this instance's Secret is compared with that.
"""

import sys
from typing import TYPE_CHECKING

from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.models import User

from . import ciphertext, evidence
from .evidence import Database

if TYPE_CHECKING:
    from .config import BootstrapConfig

TABLE = "CREATE TABLE IF NOT EXISTS awx_krm_admin (username text PRIMARY KEY, secret_hash text NOT NULL)"
RECORD = (
    "INSERT INTO awx_krm_admin VALUES (%s, %s) ON CONFLICT (username) DO UPDATE SET secret_hash = excluded.secret_hash"
)


def was_just_restored(db: Database) -> bool:
    return any(step.startswith("restore/") for step in db.completed_steps() - evidence.read_state().completed_steps)


def set_up(config: "BootstrapConfig", password: str, db: Database) -> None:
    name = config["admin_user"]
    admin = User.objects.filter(username=name).first()
    db.run(TABLE)
    recorded = db.column("SELECT secret_hash FROM awx_krm_admin WHERE username = %s", name)
    is_unchanged = bool(recorded) and check_password(password, recorded[0])
    # With no record, a password that differs may have been chosen in AWX. But a backup's may be another instance's.
    has_changed = not is_unchanged if recorded else was_just_restored(db)
    must_match = has_changed or config["admin_password_sync"]

    if not password and (admin is None or must_match):
        sys.exit("The admin's password is empty. Give its Secret one.")
    if admin is None:
        User.objects.create_superuser(name, config["admin_email"], password)
        print("Created the admin.")
    elif must_match and not admin.check_password(password):
        ciphertext.refuse("admin's password", password.encode())
        admin.set_password(password)
        admin.save(update_fields=["password"])
        print("Set the admin's password to the Secret's. That ends its sessions, and leaves its tokens valid.")
    elif not recorded and not admin.check_password(password):
        print("Warning: the admin's password is not the Secret's. It stays until the Secret next changes.")
    if not is_unchanged:
        db.run(RECORD, name, make_password(password))
