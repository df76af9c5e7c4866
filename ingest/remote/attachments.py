"""Which attachments are read, and how their bytes become entry text."""

import base64
import binascii
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from incidents.documents import DocumentEntry
from ingest.markup.pieces import tidy, trim
from ingest.remote.errors import Declined, Unusable
from seenbefore.base.text import decode_log

MAX_BYTES = 2**20
MAX_PER_TICKET = 10
# Browsers upload most logs as application/octet-stream, so the name has a say too.
TEXT_NAME = re.compile(r"\.(?:log|txt|text|out|err|trace|stack|stdout|stderr)(?:[.-][\d.-]+)?$|^[^.]+$", re.I)
NOT_A_LOG = re.compile(r"\.(?:patch|diff|html?|csv|svg)\b|^text/(?:html|csv|x-(?:patch|diff)|x-.*request)")


@dataclass(frozen=True, slots=True)
class Attachment:
    entry: DocumentEntry  # still without its text
    media_type: str
    size: int
    download: Callable[[], bytes]

    @property
    def is_wanted(self) -> bool:
        name, media_type = self.entry.title.lower(), self.media_type.lower()
        is_text = media_type.startswith("text/") or (
            not media_type.startswith(("image/", "video/", "audio/")) and bool(TEXT_NAME.search(name))
        )
        return is_text and self.size <= MAX_BYTES and not any(map(NOT_A_LOG.search, (name, media_type)))


def attachment_entries(
    attachments: Iterable[Attachment], downloaded: Mapping[str, str]
) -> Iterator[DocumentEntry]:
    """An attachment never changes, so it is downloaded once. One that is refused is left out."""
    for attachment in islice((item for item in attachments if item.is_wanted), MAX_PER_TICKET):
        try:
            text = downloaded.get(attachment.entry.native_id) or as_text(attachment.download())
        except (Declined, Unusable):
            continue
        if text:
            yield replace(attachment.entry, text=text)


def as_text(content: bytes) -> str:
    """Empty for what is binary or too large."""
    if len(content) > MAX_BYTES:
        return ""
    text = decode_log(content)
    return "" if "\0" in text[:4096] else trim(tidy(text))


def from_base64(data: object) -> bytes:
    try:
        return base64.b64decode(str(data or "").encode())
    except binascii.Error:
        return b""
