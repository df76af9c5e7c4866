"""GET /healthz, and what every other route answers while it cannot do its work."""

import logging
import shutil
import sys

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults

from seenbefore.accounts.access import Handler
from seenbefore.accounts.models import User

logger = logging.getLogger(__name__)

# Room for the largest webhook.
LEAST_FREE_BYTES = 32 * 2**20


def disk_is_full() -> bool:
    return connection.vendor == "sqlite" and shutil.disk_usage(settings.DATA_DIR).free < LEAST_FREE_BYTES


def key_file_is_gone() -> bool:
    return settings.SECRET_KEY_FILE is not None and not settings.SECRET_KEY_FILE.exists()


def health_middleware(get_response: Handler) -> Handler:
    """Comes first, because probes send any Host header and do not speak TLS."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info != "/healthz":
            return get_response(request)
        text, status = _health()
        return JsonResponse({"status": text}, status=status, headers={"Cache-Control": "no-store"})

    return middleware


def _health() -> tuple[str, int]:
    """The broker is not asked: without it, alerts are still accepted and search still works."""
    if disk_is_full():
        return "the disk of the data folder is full", 503
    try:
        User.objects.exists()
    except Error as error:
        logger.warning("The database does not answer: %s", error)
        return "the database does not answer", 503
    if key_file_is_gone():
        # No 503: this process still has the key, and a probe must not have it restarted.
        return "secret-key is missing from the data folder; restore it before a restart", 200
    return "ok", 200


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        cause = "The disk is full." if disk_is_full() else "The database does not answer."
        return try_later(request, cause, status=503, seconds=5)
    return defaults.server_error(request)


def try_later(request: HttpRequest, cause: str, *, status: int, seconds: int) -> HttpResponse:
    """A refusal that costs nothing: no template, no session, no query."""
    detail = f"{cause} Try again in {seconds} s."
    headers = {"Retry-After": str(seconds)}
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status, headers=headers)
    return HttpResponse(detail, "text/plain; charset=utf-8", status=status, headers=headers)
