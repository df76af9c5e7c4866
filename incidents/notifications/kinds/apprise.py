"""Mattermost, Teams, Matrix, IRC and the other services that Apprise knows."""

from typing import Any

from django.core.exceptions import ValidationError

from incidents.notifications.kinds.base import DEADLINE_SECONDS, DeliveryFailed, Envelope, Kind, Setting
from incidents.notifications.message import Message, defused

# An IRC line has 512 bytes, the command and the sender included.
MAX_LINE_BYTES = 380


def send_text(envelope: Envelope, message: Message) -> None:
    service = _service(envelope.url)
    if service.overflow_mode == "split":
        _notify(service, defused(message.as_text()))
    elif service.body_max_line_count:
        _notify(service, message.as_line(service.body_maxlen))
    else:
        _notify(service, message.fitted(service.body_maxlen))


def send_line(envelope: Envelope, message: Message) -> None:
    service = _service(envelope.url)
    _notify(service, message.as_line(min(MAX_LINE_BYTES, service.body_maxlen)))


def _service(url: str) -> Any:
    import apprise  # It is large, and most processes never need it.

    # As an object: Apprise would read a string as a list of URLs.
    if (service := apprise.Apprise.instantiate(url)) is None:
        raise DeliveryFailed("Apprise does not understand the URL.", permanent=True)
    return service


def _notify(service: Any, body: str) -> None:
    import apprise

    result = apprise.Apprise(service).notify(body, body_format="text", timeout=DEADLINE_SECONDS)
    if not result:
        reasons = " ".join(entry.message for entry in result.logs())
        raise DeliveryFailed(reasons or f"{service.service_name} did not take the message.")


def _validate_url(url: str) -> None:
    import apprise

    if apprise.Apprise.instantiate(url) is None:
        raise ValidationError("Apprise does not understand this URL. Its manual has each service's form.")


TEXT = Kind(
    "apprise",
    "Mattermost, Teams, Matrix and others",
    "Posts plain text to any service that Apprise supports.",
    {"url": Setting("Apprise URL", "Such as mmosts://chat.example.org/HOOK_KEY.", _validate_url)},
    send_text,
)
LINE = Kind(
    "apprise-line",
    "IRC or SMS",
    "Posts one short line through Apprise.",
    {"url": Setting("Apprise URL", "Such as ircs://seenbefore@irc.example.org/#oncall.", _validate_url)},
    send_line,
)
