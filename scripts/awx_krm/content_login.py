"""The login of the content's runs: a superuser with no password, and a token that lasts only while a run renews it.

It is made in the database, so it depends on no password, and on none of AWX's settings for signing in.
"""

import contextlib
import hashlib
import secrets

import psycopg

from . import job
from .evidence import Database

USERNAME = "awx-krm-content"
# The user's password field. It matches no password, and AWX's API cannot set it. It must never change.
MARK = "!awx-krm-content"
# What a killed run, or a backup, is left with. It is longer than any one request.
LIFETIME = "interval '5 minutes'"

CREATE_USER = """
    INSERT INTO auth_user
        (username, password, first_name, last_name, email, is_superuser, is_staff, is_active, date_joined)
    VALUES (%s, %s, '', '', '', true, false, true, now()) ON CONFLICT (username) DO NOTHING
"""
# AWX gives each superuser this role, and some of its checks ask only for that.
JOIN_ADMINISTRATORS = """
    INSERT INTO main_rbac_roles_members (role_id, user_id)
    SELECT id, %s FROM main_rbac_roles WHERE singleton_name = 'system_administrator' ON CONFLICT DO NOTHING
"""


class Login:
    """Use it only with the content's lock held, since it removes the tokens of all other runs."""

    def __init__(self, db: Database) -> None:
        self.db = db
        if not db.has_column("main_oauth2accesstoken", "token"):
            raise job.Refusal("this build of AWX has no tokens, which AWXContent needs. Use a release that has them.")
        if not self.find_user():
            db.run(CREATE_USER, USERNAME, MARK)
        if not (found := self.find_user()):
            raise job.Refusal(f"AWX has another user named {USERNAME}, or it was given a password. Rename that user.")
        self.user: int = found[0][0]
        self.username: str = found[0][1]
        db.run("UPDATE auth_user SET is_superuser = true WHERE id = %s AND NOT is_superuser", self.user)
        if db.has_column("main_rbac_roles", "singleton_name"):
            db.run(JOIN_ADMINISTRATORS, self.user)

    def find_user(self) -> list[tuple[int, str]]:
        return self.db.run("SELECT id, username FROM auth_user WHERE password = %s ORDER BY id", MARK)

    def new_token(self) -> str:
        token = secrets.token_urlsafe(32)
        values = {"user_id": self.user, "token": token, "scope": "write", "description": ""}
        if self.db.has_column("main_oauth2accesstoken", "token_checksum"):  # Ascender finds a token by this
            values["token_checksum"] = hashlib.sha256(token.encode()).hexdigest()
        self.remove_tokens()
        self.db.run(
            f"INSERT INTO main_oauth2accesstoken (created, updated, modified, expires, {', '.join(values)}) "
            f"VALUES (now(), now(), now(), now() + {LIFETIME}{', %s' * len(values)})",
            *values.values(),
        )
        return token

    def renew(self) -> None:
        self.db.run(f"UPDATE main_oauth2accesstoken SET expires = now() + {LIFETIME} WHERE user_id = %s", self.user)

    def remove_tokens(self) -> None:
        self.db.run("DELETE FROM main_oauth2accesstoken WHERE user_id = %s", self.user)

    def close(self) -> None:
        with contextlib.suppress(psycopg.OperationalError):  # then the token expires
            self.remove_tokens()
