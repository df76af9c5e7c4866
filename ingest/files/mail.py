"""One message (.eml), or a mailbox of them (.mbox)."""

import re
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from functools import partial

from incidents.documents import Document, DocumentEntry, EntryKind
from incidents.plain_text import one_line
from ingest.exports.export import MAX_DOCUMENT, Export
from ingest.exports.pages import Page, without_address
from ingest.exports.refusals import CUT_SHORT, MAX_RECORD, TOO_LARGE, Refusal
from ingest.files import saved_text
from ingest.markup import html
from ingest.markup.pieces import tidy
from ingest.records import InvalidRecord
from ingest.remote.attachments import Attachment, attachment_entries
from seenbefore.base.text import NotText, decode, is_encoding

HEADER_BLOCK = re.compile(r"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")
MAILBOX_LINE = re.compile(rb"From \S+ .*\d\d:\d\d")
WANTED_HEADER = re.compile(r"(?:subject|from|date)$|x-(?:bugzilla|phabricator)-", re.IGNORECASE)
# With a space after its name, the library leaves a body in base64.
PADDED_ENCODING = re.compile(rb"(\nContent-Transfer-Encoding: ?[\w-]+)[ \t]+", re.IGNORECASE)
MAX_HEADER = 2000


def is_mail(head: str) -> bool:
    block = HEADER_BLOCK.match(head)
    names = set(re.findall(r"^([\w-]+):", block[0].lower(), re.MULTILINE)) if block else set()
    return "subject" in names and bool(names & {"from", "date", "to"})


def is_raw_mail(export: Export) -> bool:
    """As a mail program saves it: each part names its own encoding, and the file has none."""
    return not export.options.encoding and is_mail(export.head_bytes.decode("latin-1"))


def read(export: Export) -> Iterator[Document | Refusal]:
    if not is_raw_mail(export):  # saved again by an editor
        yield export.attempt(1, partial(_document, export), export.whole_text().encode())
        return
    in_mailbox = bool(MAILBOX_LINE.match(export.head_bytes[:300]))
    for line, content in _messages(export, in_mailbox):
        result = export.attempt(line, partial(_document, export), content)
        if in_mailbox and isinstance(result, Document) and result.native_id == str(export.relative):
            # Mail from no tracker is known by its file, which these share.
            result = replace(result, key=f"{result.key}-{line}", native_id=f"{result.native_id}:{line}")
        yield result


def _messages(export: Export, in_mailbox: bool) -> Iterator[tuple[int, bytes]]:
    start, content = 1, bytearray()
    with export.binary() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD), b""), 1):
            if in_mailbox and content and MAILBOX_LINE.match(line[:300]):
                yield start, bytes(content)
                start, content = number, bytearray()
            if len(content) < MAX_RECORD:
                content += line
    yield start, bytes(content)


def _document(export: Export, content: bytes) -> Document:
    if len(content) >= MAX_RECORD:
        raise InvalidRecord(TOO_LARGE)
    try:
        whole = message_from_bytes(PADDED_ENCODING.sub(rb"\1", content), policy=policy.default)
        # A notification that was forwarded as an attachment is the message that matters.
        message = [part for part in whole.walk() if "subject" in part or part is whole][-1]
    except RecursionError as error:
        raise InvalidRecord("the message's parts are nested too deeply") from error
    if any(type(defect).__name__.endswith("BoundaryNotFoundDefect") for defect in whole.defects):
        raise InvalidRecord(CUT_SHORT)
    headers = {
        # As free text: the parsers of addresses and dates raise at much that is sent.
        name.lower(): one_line(tidy(policy.default.header_fetch_parse("subject", value[:MAX_HEADER])))
        for name, value in message.raw_items()
        if WANTED_HEADER.match(name)
    }
    page = saved_text.page_of(export, _body(message))
    page = replace(
        page,
        subject=headers.get("subject", ""),
        sender=without_address(headers.get("from", "")).strip('"'),
        sent=page.moment(headers.get("date")),
        headers=headers,
    )
    document = saved_text.to_document(export, page)
    return replace(
        document, entries=(*document.entries, *attachment_entries(_attachments(message, page), {}))
    )


def _body(message: EmailMessage) -> str:
    """Some programs send the text before and after a picture as two parts."""
    parts = [part for part in message.walk() if not part.is_attachment()]
    for content_type, convert in (("text/plain", tidy), ("text/html", html.to_entry_text)):
        text = "\n".join(_text(part) for part in parts if part.get_content_type() == content_type)
        if len(text) > MAX_DOCUMENT:
            raise InvalidRecord("the message's text is larger than a single document may be")
        if text.strip():
            return convert(text)
    raise InvalidRecord("the message has no text")


def _text(part: EmailMessage) -> str:
    charset = part.get_content_charset("us-ascii")
    try:
        return (
            str(part.get_content())
            if charset != "us-ascii" and is_encoding(charset)
            else decode(_bytes(part))
        )
    except NotText as error:
        raise InvalidRecord(f"the message names no encoding, and {error}") from error


def _attachments(message: EmailMessage, page: Page) -> Iterator[Attachment]:
    for number, part in enumerate(filter(EmailMessage.is_attachment, message.walk())):
        name = one_line(tidy(part.get_filename("")))[:200]
        entry = DocumentEntry(
            native_id=f"attachment-{number}-{page.sent:%Y%m%d%H%M%S}"
            if page.sent
            else f"attachment-{number}",
            kind=EntryKind.ATTACHMENT,
            title=name,
            text="",
            author=page.sender,
            created=page.sent,
        )
        yield Attachment(entry, part.get_content_type(), 0, partial(_bytes, part))


def _bytes(part: EmailMessage) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
