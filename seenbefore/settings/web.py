"""Addresses, middleware, templates and static files."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from seenbefore.settings.environment import ADDRESS_FILE, ASSETS_DIR, env

# What links in messages begin with. Left unset, `serve` fills in its own address.
_own = ADDRESS_FILE.read_text() if ADDRESS_FILE.exists() else ""
BASE_URL = env.str("SEENBEFORE_BASE_URL", "").rstrip("/") or _own or "http://127.0.0.1:8000"
_base = urlsplit(BASE_URL)
if _base.scheme not in ("http", "https") or not _base.hostname or _base.path:
    raise ImproperlyConfigured(
        "SEENBEFORE_BASE_URL must look like https://seenbefore.example.org, with no path."
    )

ALLOWED_HOSTS = [
    split_domain_port(_base.netloc)[0],
    "localhost",
    "127.0.0.1",
    "[::1]",
    *env.list("SEENBEFORE_ALLOWED_HOSTS", default=[]),
]
CSRF_TRUSTED_ORIGINS = [f"{_base.scheme}://{_base.netloc}"]
# Alertmanager follows a redirect with a bodiless GET and counts the alert as delivered.
APPEND_SLASH = False
ROOT_URLCONF = "seenbefore.urls"
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 2**20

# Browsers share cookies among all ports of a host.
SESSION_COOKIE_NAME = "seenbefore_session"

if _base.scheme == "https":
    CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _base.netloc
    # Programs on the same network call without TLS, and Alertmanager loses the body in a redirect.
    SECURE_REDIRECT_EXEMPT = ["^api/", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, are for the owner of the domain to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

MIDDLEWARE = [
    "seenbefore.operations.health.health_middleware",
    "seenbefore.accounts.proxy.tls_middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "seenbefore.operations.rates.rate_middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "seenbefore.accounts.proxy.login_middleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "seenbefore.operations.submissions.SaveOnceMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
# Served from where they lie, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
