"""Posting JSON, and telling the failures that are worth a retry from the rest."""

import time
from collections.abc import Mapping
from contextlib import suppress

import httpx
from django.core.exceptions import ValidationError

from incidents.notifications.kinds.base import TIMEOUT_SECONDS, DeliveryFailed
from seenbefore.base.retries import retry_after

MAX_REPLY_BYTES = 2**18
_WORTH_A_RETRY = {408, 425, 429}


def validate_url(url: str) -> None:
    try:
        parsed = httpx.URL(url)
        is_web = parsed.scheme in ("http", "https") and bool(parsed.host)
    except (httpx.InvalidURL, UnicodeError):
        is_web = False
    if not is_web:
        raise ValidationError("Enter an address that begins with https:// or http://.")


def post_json(url: str, body: bytes, headers: Mapping[str, str] | None = None) -> str:
    """Returns the reply. A redirect is not followed: it would lose the body, or carry it elsewhere."""
    headers = {
        "Content-Type": "application/json; charset=utf-8",
        "User-Agent": "Seenbefore",
        **(headers or {}),
    }
    try:
        with httpx.stream("POST", url, content=body, headers=headers, timeout=TIMEOUT_SECONDS) as response:
            reply = _start_of_reply(response)
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, UnicodeError):
        raise DeliveryFailed("The address or the token is not valid.", permanent=True) from None
    except httpx.TimeoutException:
        raise DeliveryFailed(f"No answer within {TIMEOUT_SECONDS} seconds.") from None
    except httpx.HTTPError as error:
        raise DeliveryFailed(f"The connection failed: {error}") from None
    if response.is_success:
        return reply
    raise DeliveryFailed(
        f"It answered {response.status_code} {response.reason_phrase}: {reply}".removesuffix(": "),
        permanent=not (response.is_server_error or response.status_code in _WORTH_A_RETRY),
        retry_after=retry_after(response.headers.get("Retry-After", "")) or 0,
    )


def _start_of_reply(response: httpx.Response) -> str:
    """The status has decided the outcome, so a reply that breaks off is no reason to send again."""
    reply, deadline = b"", time.monotonic() + TIMEOUT_SECONDS
    with suppress(httpx.HTTPError):
        for chunk in response.iter_bytes():
            reply += chunk
            if len(reply) > MAX_REPLY_BYTES or time.monotonic() > deadline:
                break
    return reply[:MAX_REPLY_BYTES].decode(errors="replace")
