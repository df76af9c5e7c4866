"""Signed links that log someone in once: the first admin, an invitation, a forgotten password."""

from dataclasses import dataclass
from datetime import timedelta

from django.core import signing
from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from seenbefore.accounts.models import Role, User
from seenbefore.accounts.people import free_username
from seenbefore.base.links import absolute_url

TERMINAL_LIFETIME = timedelta(hours=24)
INVITATION_LIFETIME = timedelta(days=7)
_SALT = "seenbefore.accounts.links"


@dataclass(frozen=True)
class LoginLink:
    user: User
    for_terminal: bool

    def use(self) -> bool:
        """True for only one of several requests that race."""
        unused = User.objects.filter(pk=self.user.pk, last_login=self.user.last_login)
        return bool(unused.update(last_login=timezone.now()))


def login_link(user: User, *, for_terminal: bool = False) -> str:
    """It voids the user's earlier links."""
    User.objects.filter(pk=user.pk).update(link_version=F("link_version") + 1)
    user.refresh_from_db(fields=["link_version"])
    return _signed_link(user, for_terminal)


def _signed_link(user: User, for_terminal: bool) -> str:
    lifetime = TERMINAL_LIFETIME if for_terminal else INVITATION_LIFETIME
    expires = int((timezone.now() + lifetime).timestamp())
    key = signing.Signer(salt=_SALT, sep=".").sign_object([user.pk, _state(user), expires, int(for_terminal)])
    return absolute_url(reverse("login-link", args=[key]))


def read_link(key: str) -> LoginLink | None:
    """None if it is forged, expired or used."""
    try:
        pk, state, expires, for_terminal = signing.Signer(salt=_SALT, sep=".").unsign_object(key)
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=pk, is_active=True).first()
    if user and expires > timezone.now().timestamp() and constant_time_compare(state, _state(user)):
        return LoginLink(user, bool(for_terminal))
    return None


@transaction.atomic
def first_admin_link() -> str | None:
    """Creates the first admin if there is none. None once an admin has another way in."""
    admins = list(User.objects.filter(role=Role.ADMIN, is_active=True).order_by("pk"))
    if any(admin.can_log_in for admin in admins):
        return None
    if not admins:
        admins.append(User.objects.get_or_create(username=free_username("admin"), role=Role.ADMIN)[0])
    # Every web process prints one as it starts, and any of them must work.
    return _signed_link(admins[0], for_terminal=True)


def _state(user: User) -> str:
    """Changes with every login and every new password, which voids all earlier links."""
    state = f"{user.created.timestamp()} {user.password} {user.last_login and user.last_login.timestamp()}"
    if user.link_version:
        state += f" {user.link_version}"
    return salted_hmac(_SALT, state, algorithm="sha256").hexdigest()[:16]
