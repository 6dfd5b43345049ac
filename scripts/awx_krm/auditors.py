"""Mends a fault in AWX's own migration to its new roles, which databases from before 24.3 go through.

It makes system auditors of the members of whichever of two roles PostgreSQL lists last: the auditors, or the
superusers. Only the old role shows who was meant, and AWX does not keep that up to date afterwards.
"""

from django.contrib.auth import get_user_model

from .evidence import Database

FAULTY_MIGRATION = ("main", "0192_custom_roles")
OLD_AUDITORS = """
    SELECT user_id FROM main_rbac_roles_members m JOIN main_rbac_roles r ON r.id = m.role_id
    WHERE r.singleton_name = 'system_auditor'
"""


def put_right(db: Database) -> None:
    auditors = db.column(OLD_AUDITORS)
    users = get_user_model().objects
    for user in users.filter(pk__in=auditors) | users.filter(is_superuser=True):
        user.is_system_auditor = user.pk in auditors  # AWX saves this at once
