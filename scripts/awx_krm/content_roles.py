"""Users, and the roles of users and teams. Roles go through AWX's old API, which is the only one in Ascender."""

from .content_compare import is_password
from .content_items import Failure, Item, Ref, Row, part
from .content_writer import Writer

# A change of these could lock an admin out.
LOGIN = {"username", "password", "is_superuser"}


def write_user(writer: Writer, user: Item) -> None:
    if writer.is_left_alone(user):
        return
    wanted, row = writer.wanted(user), writer.locate(user)
    if row and ("password" not in row or not wanted.get("password")):
        wanted.pop("password", None)  # AWX ignores that of an external user
    if row and "password" in (body := writer.differences(user, wanted, row)):
        hashed = writer.snapshot.hidden("users", row, ["password"])["password"]
        if is_password(body["password"], hashed):
            writer.notes.record_rewrite(user, "password", body["password"], hashed)
    if {user["name"], row and row["username"]} & set(writer.hooks.admins):
        if fields := LOGIN & writer.differences(user, wanted, row).keys():
            raise Failure(
                f"content cannot change the {' or '.join(sorted(fields))} of AWX's admin, or of the Job's own user. "
                "The admin has admin_user and admin_password_secret in the AWX resource."
            )
    writer.write_fields_and_links(user, wanted, row)


def memberships_first(grant: Item) -> bool:
    """A key to sort by. AWX gives a credential's roles only to the members of its organization."""
    return part(grant, "resource")["type"] not in ("organizations", "teams")


def parties(writer: Writer, grant: Ref) -> tuple[str, Row, int]:
    """Returns the grantee's type, the grantee, and the role's id."""
    grantee = grant.get("of", {}).get("user") or part(grant, "team")
    role = writer.row_of(part(grant, "resource")).get("object_roles", {}).get(grant["name"] + "_role")
    if not role:
        raise Failure("this AWX has no such role for it.")
    return grantee["type"], writer.row_of(grantee), role


def granted(writer: Writer, grant: Ref) -> int | None:
    """Returns the role's id if the grantee has it."""
    if not all(writer.candidates(other) for other in grant.get("of", {}).values() if other):
        return None
    kind, grantee, role = parties(writer, grant)
    return role if writer.snapshot.has_role(kind, grantee, role) else None


def write_grant(writer: Writer, grant: Item) -> None:
    kind, grantee, role = parties(writer, grant)
    if not writer.snapshot.has_role(kind, grantee, role):
        writer.api.post(f"{kind}/{grantee['id']}/roles/", {"id": role})
        writer.log(grant, role, "Granted")
    writer.adopt(grant, {"id": role})


def revoke(writer: Writer, grant: Ref) -> None:
    if granted(writer, grant):
        kind, grantee, role = parties(writer, grant)
        writer.api.post(f"{kind}/{grantee['id']}/roles/", {"id": role, "disassociate": True})
        writer.log(grant, role, "Revoked")
