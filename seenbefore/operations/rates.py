"""A ceiling on each caller's requests, so that a runaway script cannot crowd out everyone else.

Each web process counts in its own memory: the limit must hold while Redis and the database are down.
"""

import math
import time
from dataclasses import dataclass
from threading import Lock

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from seenbefore.accounts.access import Handler
from seenbefore.accounts.proxy import client_address
from seenbefore.operations.health import try_later

WINDOW_SECONDS = 10


@dataclass(frozen=True)
class Limit:
    what: str
    per_window: int
    status: int = 429


REQUESTS = Limit("requests", 2000)
# Checking a password is slow on purpose.
LOGINS = Limit("logins", 30)
# Alertmanager tries again after a 5xx, but drops the alerts after a 429.
WEBHOOKS = Limit("webhooks", 5000, status=503)


def rate_middleware(get_response: Handler) -> Handler:
    limiter = FixedWindowRateLimiter(MemoryStorage())
    counting = Lock()  # the storage can start its expiry thread twice, and then raises

    def limited(request: HttpRequest) -> HttpResponse:
        limit = _limit_for(request)
        rate = RateLimitItemPerSecond(limit.per_window, WINDOW_SECONDS, namespace=limit.what)
        caller = str(hash((client_address(request), None if limit is LOGINS else _credential(request))))
        with counting:
            is_within = limiter.hit(rate, caller)
        if is_within:
            return get_response(request)
        cause = f"More than {limit.per_window} {limit.what} in {WINDOW_SECONDS} s."
        seconds = math.ceil(limiter.get_window_stats(rate, caller).reset_time - time.time())
        return try_later(request, cause, status=limit.status, seconds=seconds)

    return limited


def _limit_for(request: HttpRequest) -> Limit:
    if request.path_info.startswith("/api/v1/webhooks/"):
        return WEBHOOKS
    return LOGINS if request.path_info == "/login" and request.method == "POST" else REQUESTS


def _credential(request: HttpRequest) -> str | None:
    """Tells apart callers who share an address."""
    return request.headers.get("Authorization") or request.COOKIES.get(settings.SESSION_COOKIE_NAME)
