"""OpenID Connect: mozilla-django-oidc, plus discovery and the checks of issuer and audience."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import jwt
import requests
from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest
from mozilla_django_oidc.auth import OIDCAuthenticationBackend

from seenbefore.accounts.external import Identity, user_for
from seenbefore.accounts.models import LoginMethod, User

Claims = Mapping[str, Any]

# What a provider that is down, misconfigured or lying can cause.
PROVIDER_ERRORS = (requests.RequestException, jwt.PyJWTError, SuspiciousOperation, KeyError)


def provider_setting(name: str, *default: object) -> Any:
    """The library's settings, with what the provider says of itself filled in."""
    if name == "OIDC_TOKEN_USE_BASIC_AUTH" and settings.OIDC_SECRET_IN:
        return settings.OIDC_SECRET_IN == "header"
    return _discover(settings.OIDC_ISSUER).get(name) or getattr(settings, name, *default)


@cache
def _discover(issuer: str) -> dict[str, str | bool]:
    url = f"{issuer.rstrip('/')}/.well-known/openid-configuration"
    response = requests.get(url, timeout=settings.OIDC_TIMEOUT)
    response.raise_for_status()
    provider = response.json()
    algorithms = [name for name in provider["id_token_signing_alg_values_supported"] if name != "none"]
    methods = provider.get("token_endpoint_auth_methods_supported", ["client_secret_basic"])
    return {
        "OIDC_OP_ISSUER": provider["issuer"],
        "OIDC_OP_AUTHORIZATION_ENDPOINT": provider["authorization_endpoint"],
        "OIDC_OP_TOKEN_ENDPOINT": provider["token_endpoint"],
        "OIDC_OP_USER_ENDPOINT": provider["userinfo_endpoint"],
        "OIDC_OP_JWKS_ENDPOINT": provider["jwks_uri"],
        "OIDC_RP_SIGN_ALGO": "RS256" if "RS256" in algorithms else next(iter(algorithms), "RS256"),
        "OIDC_TOKEN_USE_BASIC_AUTH": "client_secret_basic" in methods,
    }


class OidcBackend(ModelBackend):
    """Asks the provider only while someone logs in, so that sessions outlast its outages."""

    def authenticate(  # type: ignore[override]  # Django picks a backend by the names of its arguments.
        self, request: HttpRequest, *, nonce: str, code_verifier: str
    ) -> User | None:
        user: User | None = _CodeFlow().authenticate(request, nonce=nonce, code_verifier=code_verifier)
        return user


class _CodeFlow(OIDCAuthenticationBackend):  # type: ignore[misc]
    get_settings = staticmethod(provider_setting)

    def get_or_create_user(self, access_token: str, id_token: str, payload: Claims) -> User:
        if payload["iss"] != provider_setting("OIDC_OP_ISSUER"):
            raise jwt.InvalidIssuerError("The ID token is from another issuer.")
        if settings.OIDC_RP_CLIENT_ID not in _strings(payload["aud"]):
            raise jwt.InvalidAudienceError("The ID token is for another client.")
        profile = self.get_userinfo(access_token, id_token, payload)
        if profile["sub"] != payload["sub"]:
            raise jwt.InvalidTokenError("The profile is someone else's.")
        return user_for(_identity({**payload, **profile}))


def _identity(claims: Claims) -> Identity:
    email = str(claims.get("email") or "")
    is_verified = claims.get("email_verified", settings.OIDC_TRUST_EMAIL) in (True, "true")
    return Identity(
        method=LoginMethod.OIDC,
        subject=claims["sub"],
        name=str(claims.get("preferred_username") or email or claims["sub"]),
        verified_email=email if is_verified else "",
        unverified_email="" if is_verified else email,
        groups=_strings(claims.get(settings.OIDC_GROUPS_CLAIM)),
    )


def _strings(claim: object) -> frozenset[str]:
    """A claim with one value may come without its list."""
    return frozenset(
        value for value in (claim if isinstance(claim, list) else [claim]) if isinstance(value, str)
    )
