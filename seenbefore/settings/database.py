"""SQLite in the data folder, or PostgreSQL where DATABASE_URL is set."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured

from seenbefore.settings.environment import DATA_DIR, env


def _sqlite() -> dict[str, Any]:
    return {
        "ENGINE": "seenbefore.base.sqlite",
        "NAME": DATA_DIR / "seenbefore.sqlite3",
        "OPTIONS": {
            # A deferred transaction that later writes fails at once instead of waiting its turn.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # FULL, because an acknowledged alert must outlive a power cut.
            "init_command": "PRAGMA journal_mode=WAL;PRAGMA synchronous=FULL;PRAGMA cache_size=-32000",
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must begin with postgresql://. Unset it to use SQLite.")
    database: dict[str, Any] = env.db_url_config(url)
    database["OPTIONS"] = {"connect_timeout": 5} | database.get("OPTIONS", {})
    return database


_url = env.str("DATABASE_URL", "")
DATABASES = {
    "default": (_postgresql(_url) if _url else _sqlite()) | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
