"""Credentials at rest: encrypted with the secret key, or named as `env:VARIABLE`."""

import base64
import os

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac

ENV_PREFIX = "env:"
# Stored secrets depend on it, so it does not follow the module's name.
_SALT = "seenbefore.vault"
# Otherwise an admin could have the installation's own keys sent to a host of their choice.
_RESERVED_VARIABLES = ("SEENBEFORE_", "DATABASE_URL", "REDIS_URL")


class SecretUnavailable(Exception):
    """Its message names the cause and never the secret."""


def seal(secret: str) -> str:
    """What to store for something that a person typed."""
    if not secret or secret.startswith(ENV_PREFIX):
        return secret
    return _cipher().encrypt(secret.encode()).decode()


def unseal(stored: str) -> str:
    if not stored:
        return ""
    if stored.startswith(ENV_PREFIX):
        return _from_environment(stored.removeprefix(ENV_PREFIX))
    try:
        return _cipher().decrypt(stored).decode()
    except InvalidToken:
        raise SecretUnavailable("The secret was saved under another secret key. Enter it again.") from None


def _from_environment(name: str) -> str:
    if name.upper().startswith(_RESERVED_VARIABLES):
        raise SecretUnavailable(f"{name} is reserved for Seenbefore's own settings. Choose another name.")
    if not (secret := os.environ.get(name, "").strip()):
        raise SecretUnavailable(f"The environment variable {name} is not set.")
    return secret


def _cipher() -> MultiFernet:
    keys = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    digests = (salted_hmac(_SALT, "", key, algorithm="sha256").digest() for key in keys)
    return MultiFernet([Fernet(base64.urlsafe_b64encode(digest)) for digest in digests])
