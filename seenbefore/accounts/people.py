"""Changes to users that the pages and the `user` command share."""

from itertools import chain, count

from django.db import transaction

from seenbefore.accounts.models import Role, User


class Refused(Exception):
    """Its message is for the person who asked."""


def free_username(wanted: str) -> str:
    stem = wanted[:140]
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())


def set_role(user: User, role: Role) -> None:
    if user.is_external:
        raise Refused(f"The role of {user} follows their groups.")
    _change(user, role=role, is_active=user.is_active)


def set_active(user: User, is_active: bool) -> None:
    _change(user, role=Role(user.role), is_active=is_active)


@transaction.atomic
def _change(user: User, *, role: Role, is_active: bool) -> None:
    # Locked, so that two admins cannot demote each other at once.
    admins = list(User.objects.filter(role=Role.ADMIN, is_active=True).select_for_update().order_by("pk"))
    steps_down = user in admins and not (is_active and role == Role.ADMIN)
    if steps_down and not any(admin.can_log_in for admin in admins if admin != user):
        raise Refused(f"{user} is the last admin. First add another, who must have set a password.")
    if is_active != user.is_active:
        user.session_version += 1
        user.link_version += 1
    user.role, user.is_active = role, is_active
    user.save(update_fields=["role", "is_active", "session_version", "link_version"])
