"""Posting JSON, and telling the failures that are worth a retry from the rest."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError

from incidents.notifications.kinds.base import TIMEOUT_SECONDS, DeliveryFailed
from seenbefore.base import http

MAX_REPLY_BYTES = 2**18
_WORTH_A_RETRY = {408, 425, 429}


def validate_url(url: str) -> None:
    if not http.is_web_url(url):
        raise ValidationError("Enter an address that begins with https:// or http://.")


def post_json(url: str, body: bytes, headers: Mapping[str, str] | None = None) -> str:
    """Returns the reply. Its status decides, so one that breaks off is no reason to send again."""
    headers = {"Content-Type": "application/json; charset=utf-8", **(headers or {})}
    try:
        exchange = http.send("POST", url, TIMEOUT_SECONDS, MAX_REPLY_BYTES, content=body, headers=headers)
    except http.RequestFailed as failure:
        raise DeliveryFailed(str(failure), permanent=isinstance(failure, http.InvalidRequest)) from None
    response, reply = exchange.response, exchange.body[:MAX_REPLY_BYTES].decode(errors="replace")
    if response.is_success:
        return reply
    raise DeliveryFailed(
        f"{exchange.answered}: {reply}".removesuffix(": "),
        permanent=not (response.is_server_error or response.status_code in _WORTH_A_RETRY),
        retry_after=exchange.asked_wait or 0,
    )
