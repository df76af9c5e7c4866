"""A digest as HTML, as plain text, and as a mail with both."""

import re
from urllib.parse import urlsplit
from uuid import UUID, uuid4

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string

from incidents.digests.content import LEARNED_ROWS
from incidents.digests.digest import Digest
from incidents.digests.models import Subscription
from incidents.digests.unsubscribe import unsubscribe_url
from seenbefore.base.links import absolute_url

# Gmail clips a mail at 102 KB, and with it the link to unsubscribe.
MAX_BYTES = 95_000

_INDENTATION = re.compile(r"\n\s+")


def as_html(digest: Digest, **context: object) -> str:
    return _INDENTATION.sub("\n", render_to_string("digests/mail.html", {"digest": digest, **context}))


def as_text(digest: Digest, **context: object) -> str:
    return render_to_string("digests/mail.txt", {"digest": digest, **context}).strip() + "\n"


def as_mail(
    digest: Digest, subscription: Subscription, address: str, uuid: UUID | None = None
) -> EmailMultiAlternatives:
    """Text that is long once encoded costs it rows, until it fits."""
    headers = {
        "Message-ID": f"<{uuid or uuid4()}@{urlsplit(settings.BASE_URL).hostname}>",
        "Auto-Submitted": "auto-generated",
        "X-Auto-Response-Suppress": "All",
    }
    context = {"address": address, "settings_url": absolute_url(subscription.get_absolute_url())}
    if address in subscription.listed_addresses():
        context["unsubscribe_url"] = url = unsubscribe_url(subscription, address)
        headers |= {"List-Unsubscribe": f"<{url}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    for rows in range(LEARNED_ROWS, 0, -1):
        shown = digest.cut_to(rows)
        text = as_text(shown, subscription=subscription, **context)
        mail = EmailMultiAlternatives(digest.subject, text, to=[address], headers=headers)
        mail.attach_alternative(as_html(shown, subscription=subscription, **context), "text/html")
        if len(mail.message().as_bytes(linesep="\r\n")) <= MAX_BYTES:
            break
    return mail
