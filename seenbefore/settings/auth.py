"""Who may log in, and how. docs/access.md explains the variables."""

from datetime import timedelta
from ipaddress import ip_network

from django.core.exceptions import ImproperlyConfigured

from seenbefore.settings.environment import env


def _names(variable: str) -> list[str]:
    return [name.strip() for name in env.str(variable, "").split(",") if name.strip()]


AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "seenbefore.accounts.oidc.OidcBackend",
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "login"

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

# By name and address together, so that a stranger's guesses cannot lock out whoever is on call.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_CLIENT_IP_CALLABLE = "seenbefore.accounts.proxy.client_address"
AXES_LOCKOUT_CALLABLE = "seenbefore.accounts.views.login.locked_out"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

OIDC_ISSUER = env.str("SEENBEFORE_OIDC_ISSUER", "")
OIDC_RP_CLIENT_ID = env.str("SEENBEFORE_OIDC_CLIENT_ID", "")
OIDC_RP_CLIENT_SECRET = env.str("SEENBEFORE_OIDC_CLIENT_SECRET", "")
OIDC_RP_SCOPES = env.str("SEENBEFORE_OIDC_SCOPES", "") or "openid email profile"
OIDC_GROUPS_CLAIM = env.str("SEENBEFORE_OIDC_GROUPS_CLAIM", "") or "groups"
OIDC_SECRET_IN = env.str("SEENBEFORE_OIDC_SECRET_IN", "").lower()
OIDC_TRUST_EMAIL = env.bool("SEENBEFORE_OIDC_TRUST_EMAIL", False)
OIDC_AUTHENTICATION_CALLBACK_URL = "oidc-callback"
OIDC_TIMEOUT = 10
OIDC_USE_PKCE = True

try:
    TRUSTED_PROXIES = [ip_network(name) for name in _names("SEENBEFORE_TRUSTED_PROXIES")]
except ValueError as _error:
    raise ImproperlyConfigured(f"SEENBEFORE_TRUSTED_PROXIES: {_error}") from None
PROXY_USER_HEADER = env.str("SEENBEFORE_PROXY_USER_HEADER", "")
PROXY_EMAIL_HEADER = env.str("SEENBEFORE_PROXY_EMAIL_HEADER", "")
PROXY_GROUPS_HEADER = env.str("SEENBEFORE_PROXY_GROUPS_HEADER", "")

# Strongest first.
ROLE_GROUPS = {
    "admin": _names("SEENBEFORE_ADMIN_GROUPS"),
    "editor": _names("SEENBEFORE_EDITOR_GROUPS"),
    "viewer": _names("SEENBEFORE_VIEWER_GROUPS"),
}

if OIDC_ISSUER and not (OIDC_RP_CLIENT_ID and OIDC_RP_CLIENT_SECRET):
    raise ImproperlyConfigured(
        "SEENBEFORE_OIDC_ISSUER needs SEENBEFORE_OIDC_CLIENT_ID and SEENBEFORE_OIDC_CLIENT_SECRET."
    )
if OIDC_SECRET_IN not in ("", "header", "body"):
    raise ImproperlyConfigured("SEENBEFORE_OIDC_SECRET_IN must be header or body.")
if PROXY_USER_HEADER and not TRUSTED_PROXIES:
    raise ImproperlyConfigured("SEENBEFORE_PROXY_USER_HEADER needs the proxy in SEENBEFORE_TRUSTED_PROXIES.")
if (OIDC_ISSUER or PROXY_USER_HEADER) and not any(ROLE_GROUPS.values()):
    raise ImproperlyConfigured(
        "Single sign-on would let nobody in. Set SEENBEFORE_ADMIN_GROUPS, SEENBEFORE_EDITOR_GROUPS or "
        "SEENBEFORE_VIEWER_GROUPS; * stands for everyone."
    )
