"""People whom an identity provider or a proxy vouches for."""

from dataclasses import dataclass, replace

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from seenbefore.accounts.models import LoginMethod, Role, User
from seenbefore.accounts.people import Refused, free_username

EVERYONE = "*"
MAX_SUBJECT_LENGTH = 255


@dataclass(frozen=True)
class Identity:
    method: LoginMethod
    subject: str
    name: str
    verified_email: str
    groups: frozenset[str]
    unverified_email: str = ""

    @property
    def email(self) -> str:
        try:
            validate_email(self.verified_email)
        except ValidationError:
            return ""
        return self.verified_email.lower() if len(self.verified_email) <= 254 else ""

    @property
    def role(self) -> Role | None:
        """An address and its @domain count as groups, for providers that have none."""
        memberships = {EVERYONE, *self.groups}
        if self.email:
            memberships |= {self.email, f"@{self.email.rpartition('@')[2]}"}
        return next(
            (Role(role) for role, groups in settings.ROLE_GROUPS.items() if memberships & {*groups}), None
        )


def user_for(identity: Identity) -> User:
    """Found by subject alone: a name or address that happens to be equal never opens another account."""
    if not 0 < len(identity.subject) <= MAX_SUBJECT_LENGTH or not identity.name.isprintable():
        raise Refused("The name that was sent for you is too long, empty or not printable.")
    if (role := identity.role) is None:
        if replace(identity, verified_email=identity.unverified_email).role:
            raise Refused(
                f"The identity provider does not say that {identity.unverified_email} is verified. "
                "If it never says so, an admin can set SEENBEFORE_OIDC_TRUST_EMAIL."
            )
        raise Refused(f"{identity.name} is in no group that may use Seenbefore. Ask an admin.")
    user, _ = User.objects.get_or_create(
        login_method=identity.method,
        subject=identity.subject,
        defaults={"username": lambda: free_username(identity.name), "role": role, "email": identity.email},
    )
    if not user.is_active:
        raise Refused(f"The account {user} was deactivated.")
    email = identity.email or user.email
    if (user.role, user.email) != (role, email):
        user.role, user.email = role, email
        user.save(update_fields=["role", "email"])
    return user
