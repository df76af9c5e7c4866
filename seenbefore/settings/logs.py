"""Logs go to standard error, as text or as one JSON object a line."""

import logging
import re

from django.core.exceptions import ImproperlyConfigured
from pythonjsonlogger.core import RESERVED_ATTRS

from seenbefore.settings.environment import env

_level = env.str("SEENBEFORE_LOG_LEVEL", "").upper() or "INFO"
_format = env.str("SEENBEFORE_LOG_FORMAT", "").lower() or "text"
if _level not in logging.getLevelNamesMapping():
    raise ImproperlyConfigured("SEENBEFORE_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")
if _format not in ("text", "json"):
    raise ImproperlyConfigured("SEENBEFORE_LOG_FORMAT must be text or json.")

_SIGNED_PATH = re.compile(r"(/(?:login|unsubscribe)/)\S+")


def _hide_signed_links(record: logging.LogRecord) -> bool:
    """Django logs the path of a request that it refuses, and such a path may still log someone in."""
    if record.name.startswith(("django", "waitress")):
        record.msg, record.args = _SIGNED_PATH.sub(r"\1…", record.getMessage()), ()
    return True


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "format": "%(levelname)s %(name)s %(message)s",
            "rename_fields": {"levelname": "level", "name": "logger"},
            # Django's `request` would show the query string, and Celery's `data` repeats the message.
            "reserved_attrs": [*RESERVED_ATTRS, "request", "data"],
            "timestamp": True,
        },
    },
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": _format, "filters": [_hide_signed_links]}
    },
    # Libraries stay at WARNING: httpx logs whole URLs at INFO, and some URLs carry a token.
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "waitress.queue": {"level": "ERROR"},
        **{name: {"level": _level} for name in ("seenbefore", "incidents", "ingest")},
    },
}
