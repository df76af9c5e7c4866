"""E-mail, through the installation's SMTP server."""

import smtplib

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.mail import EmailMultiAlternatives, get_connection
from django.core.mail.backends.smtp import EmailBackend as SmtpBackend
from django.core.mail.message import sanitize_address
from django.core.validators import validate_email
from django.template.loader import render_to_string

from incidents.notifications.kinds.base import DeliveryFailed, Envelope, Kind, Setting
from incidents.notifications.message import Message


class AddressesRefused(DeliveryFailed):
    def __init__(self, replies: dict[str, tuple[int, bytes]]) -> None:
        code, text = min(replies.values())
        super().__init__(f"The mail server answered {_reply(code, text)}", permanent=code >= 500)
        self.replies = replies


def send(envelope: Envelope, message: Message) -> None:
    addresses = _addresses(envelope.recipient)
    mail = EmailMultiAlternatives(
        message.headline,
        message.as_text(),
        to=[address for address in addresses if address not in envelope.reached],
        headers={"To": ", ".join(addresses), "Auto-Submitted": "auto-generated"},
    )
    mail.attach_alternative(render_to_string("notifications/mail.html", {"message": message}), "text/html")
    try:
        hand_over(mail)
    except AddressesRefused as error:
        refusals = "; ".join(f"{address} with {_reply(*reply)}" for address, reply in error.replies.items())
        reached = [address for address in mail.to if sanitize_address(address, "utf-8") not in error.replies]
        raise DeliveryFailed(
            f"The mail server refused {refusals}", permanent=error.permanent, reached=reached
        ) from None


def hand_over(mail: EmailMultiAlternatives) -> None:
    """Gives it to the mail server, or raises DeliveryFailed, even if only one address is refused."""
    try:
        refused = _submit(mail)
    except smtplib.SMTPRecipientsRefused as error:
        raise AddressesRefused(error.recipients) from None
    except smtplib.SMTPResponseException as error:
        reason = f"The mail server answered {_reply(error.smtp_code, error.smtp_error)}"
        raise DeliveryFailed(reason, permanent=error.smtp_code >= 500) from None
    except smtplib.SMTPServerDisconnected as error:
        raise DeliveryFailed(f"The connection to the mail server broke: {error}") from None
    except ImproperlyConfigured as error:
        raise DeliveryFailed(f"Mail is not set up properly: {error}") from None
    except OSError as error:
        if not settings.SMTP_URL and error.filename:
            raise DeliveryFailed(f"The mail could not be written to the data folder: {error}") from None
        raise DeliveryFailed(f"The mail server could not be reached: {error}") from None
    if refused:
        raise AddressesRefused(refused)


def _submit(mail: EmailMultiAlternatives) -> dict[str, tuple[int, bytes]]:
    """Returns the server's reply for each refused address, which Django's own sending throws away."""
    with get_connection() as backend:
        if not isinstance(backend, SmtpBackend):
            backend.send_messages([mail])
            return {}
        assert backend.connection
        sender, *recipients = (sanitize_address(a, "utf-8") for a in (mail.from_email, *mail.recipients()))
        if not recipients:
            return {}
        return backend.connection.sendmail(sender, recipients, mail.message().as_bytes(linesep="\r\n"))


def _reply(code: int, text: bytes | str) -> str:
    return f"{code}: {text.decode(errors='replace') if isinstance(text, bytes) else text}"


def _addresses(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _validate_addresses(text: str) -> None:
    for address in _addresses(text) or [text]:
        try:
            validate_email(address)
        except ValidationError:
            raise ValidationError(f"“{address}” is not an e-mail address.") from None


KIND = Kind(
    "email",
    "E-mail",
    "Sends HTML and plain text to a few addresses or a list.",
    {"recipient": Setting("Addresses", "Separate them with commas.", _validate_addresses)},
    send,
)
