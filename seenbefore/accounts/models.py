"""People, their roles, and the tokens that programs use."""

import hashlib
import secrets
from collections.abc import Iterable
from typing import ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone


class Scope(models.TextChoices):
    READ = "read", "Search and read"
    ALERTS = "alerts", "Send alerts"
    WRITE = "write", "Teach and add incidents"
    ADMIN = "admin", "Administer"


class Role(models.TextChoices):
    VIEWER = "viewer"
    EDITOR = "editor"
    ADMIN = "admin"


ROLE_SCOPES: dict[str, frozenset[Scope]] = {
    Role.VIEWER: frozenset({Scope.READ}),
    Role.EDITOR: frozenset({Scope.READ, Scope.WRITE}),
    Role.ADMIN: frozenset(Scope),
}


class LoginMethod(models.TextChoices):
    PASSWORD = "password", "Password"
    OIDC = "oidc", "Single sign-on"
    PROXY = "proxy", "Proxy"


class User(AbstractBaseUser):
    username = models.CharField(max_length=150, unique=True)
    email = models.EmailField(blank=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.VIEWER)
    login_method = models.CharField(max_length=10, choices=LoginMethod, default=LoginMethod.PASSWORD)
    subject = models.CharField(max_length=255, blank=True, help_text="What the provider or proxy calls them.")
    is_active = models.BooleanField(default=True)
    created = models.DateTimeField(default=timezone.now)
    session_version = models.PositiveIntegerField(default=0, help_text="Raising it ends all their sessions.")
    link_version = models.PositiveIntegerField(default=0, help_text="Raising it voids all their login links.")

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["login_method", "subject"],
                condition=~models.Q(subject=""),
                name="one_user_per_subject",
            )
        ]

    def __str__(self) -> str:
        return self.username

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        state: str = super()._get_session_auth_hash(secret)  # type: ignore[misc]
        return f"{state}.{self.session_version}" if self.session_version else state

    def allows(self, scope: Scope) -> bool:
        return scope in ROLE_SCOPES[self.role]

    @property
    def can_edit(self) -> bool:
        return self.allows(Scope.WRITE)

    @property
    def is_admin(self) -> bool:
        return self.allows(Scope.ADMIN)

    @property
    def is_external(self) -> bool:
        return self.login_method != LoginMethod.PASSWORD

    @property
    def has_password(self) -> bool:
        return bool(self.password) and self.has_usable_password()

    @property
    def can_log_in(self) -> bool:
        """Without a link from an admin."""
        return self.is_active and (self.is_external or self.has_password)


def token_digest(secret: str) -> str:
    """A fast hash is enough: the secret is 256 random bits, not a password."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class ApiToken(models.Model):
    """The name is also the sender of the alerts that arrive with it, so a rotated token keeps its name."""

    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=10, help_text="The first characters, to recognise the token by.")
    scopes = models.JSONField(default=list)
    created = models.DateTimeField(default=timezone.now)
    last_used = models.DateTimeField(null=True, blank=True)
    revoked = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, name: str, scopes: Iterable[str] = tuple(Scope)) -> str:
        """Returns the secret, which is not stored."""
        secret = f"sb_{secrets.token_urlsafe(32)}"
        cls.objects.create(
            name=name, digest=token_digest(secret), hint=secret[:7], scopes=sorted(map(str, scopes))
        )
        return secret

    def allows(self, scope: Scope) -> bool:
        return scope in self.scopes
