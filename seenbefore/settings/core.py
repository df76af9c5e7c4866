"""Apps, keys and time."""

import django_stubs_ext

from seenbefore.settings import environment
from seenbefore.settings.environment import env

# Lets annotations subscript Django's classes at run time.
django_stubs_ext.monkeypatch()

DATA_DIR = environment.DATA_DIR
DEBUG = env.bool("SEENBEFORE_DEBUG", False)
_key = env.str("SEENBEFORE_SECRET_KEY", "")
SECRET_KEY_FILE = None if _key else DATA_DIR / "secret-key"
SECRET_KEY = environment.stored_secret_key(SECRET_KEY_FILE) if SECRET_KEY_FILE else _key
SECRET_KEY_FALLBACKS = env.list("SEENBEFORE_OLD_SECRET_KEYS", default=[])
RETENTION_DAYS = env.int("SEENBEFORE_RETENTION_DAYS", 365)  # 0 keeps alerts for ever

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "seenbefore",
    "seenbefore.accounts",
    "seenbefore.operations",
    "incidents",
    "incidents.alerts",
    "incidents.collectors",
    "incidents.digests",
    "incidents.lessons",
    "incidents.notifications",
    "incidents.reader",
    "incidents.search",
    "incidents.slack",
    "ingest",
    "ingest.files",
]

TIME_ZONE = "UTC"
USE_I18N = False
USE_TZ = True
