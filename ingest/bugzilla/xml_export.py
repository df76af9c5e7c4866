"""Bugzilla's XML export."""

from collections.abc import Iterator
from functools import partial

from incidents.documents import Change, ChangeKind, Document, DocumentEntry, EntryKind, Status, Tracker
from ingest.bugzilla.comments import comment_entry, marked_duplicate_of
from ingest.bugzilla.mapping import NOISE_TAGS, REVIEW_TYPES
from ingest.exports import entries
from ingest.exports.export import Export, Options
from ingest.exports.refusals import Refusal, RefusalKind
from ingest.exports.xml_stream import (
    Element,
    XmlRecord,
    attribute,
    moment,
    required,
    word,
    words,
    xml_records,
)
from ingest.origins import normalise_origin, ticket_url
from ingest.remote.attachments import Attachment, attachment_entries, from_base64
from ingest.remote.changes import change_at
from ingest.vocabulary import status_of, ticket_type


def read(export: Export) -> Iterator[Document | Refusal]:
    with export.text() as stream:
        for record in xml_records(stream, {"bug"}):
            if error := record.element.get("error"):
                cause = f"Bugzilla left bug {word(record.element, 'bug_id')} out of the export ({error})"
                yield export.refusal(record.line, cause, RefusalKind.SKIPPED)
            else:
                yield export.attempt(record.line, partial(_document, export.options), record)


def _document(options: Options, record: XmlRecord) -> Document:
    bug = record.element
    key = required(bug, "bug_id")
    origin = options.origin or normalise_origin(record.root_attributes.get("urlbase", ""))
    url = ticket_url(Tracker.BUGZILLA, origin, key)
    resolution = word(bug, "resolution")
    status = status_of(word(bug, "bug_status"), resolution)
    comments = list(_comments(bug, url, options))
    original = word(bug, "dup_id") or marked_duplicate_of("\n".join(comment.text for comment in comments))
    versions = [word(bug, "target_milestone"), *word(bug, "cf_fixed_in").replace(",", " ").split()]
    tags = [word(bug, "component"), *word(bug, "keywords").replace(",", " ").split()]
    attached = [item for item in bug.iterfind("attachment") if item.get("isobsolete") != "1"]
    files = (_attachment(item, origin, options) for item in attached if not _is_patch(item))
    patches = (_patch(item, origin) for item in attached if _is_patch(item) and item.get("isprivate") != "1")
    return Document(
        key=key,
        title=required(bug, "short_desc"),
        origin=origin,
        native_id=key,
        tracker=Tracker.BUGZILLA,
        type=ticket_type(word(bug, "bug_type"), word(bug, "bug_severity")),
        status=status,
        resolution=resolution,
        duplicate_of=original if status is Status.DUPLICATE else "",
        url=url,
        project=word(bug, "product"),
        tags=tuple(filter(None, tags)),
        fix_versions=tuple(version for version in versions if version.strip("-")),
        changes=(*filter(None, map(change_at, words(bug, "see_also"))), *patches),
        reporter=_person(bug, "reporter"),
        assignee=_person(bug, "assigned_to"),
        created=moment(word(bug, "creation_ts"), options.zone),
        updated=moment(word(bug, "delta_ts"), options.zone),
        restricted=bug.find("group") is not None,
        partial=not comments,
        entries=entries.distinct([*comments, *attachment_entries(files, {})]),
    )


def _comments(bug: Element, url: str, options: Options) -> Iterator[DocumentEntry]:
    """They come in the order that the exporting user prefers."""
    dated = [
        (moment(word(comment, "bug_when"), options.zone), comment) for comment in bug.iterfind("long_desc")
    ]
    dated.sort(
        key=lambda pair: (_number(pair[1], "comment_count") or 0, pair[0].timestamp() if pair[0] else 0)
    )
    for position, (created, comment) in enumerate(dated):
        if NOISE_TAGS.intersection(tag.lower() for tag in words(comment, ".//tag")):
            continue
        number = _number(comment, "comment_count")
        number = position if number is None else number
        yield comment_entry(
            native_id=word(comment, "commentid") or f"c{number}",
            number=number,
            text=comment.findtext("thetext", ""),
            author=_person(comment, "who"),
            created=created,
            bug_url=url,
            private=comment.get("isprivate") == "1",
        )


def _attachment(item: Element, origin: str, options: Options) -> Attachment:
    entry = DocumentEntry(
        native_id=f"attachment-{word(item, 'attachid')}",
        kind=EntryKind.ATTACHMENT,
        title=word(item, "filename"),
        text="",
        author=_person(item, "attacher"),
        created=moment(word(item, "date"), options.zone),
        url=_attachment_url(item, origin),
        private=item.get("isprivate") == "1",
    )
    size = _number(item, "size") or 0
    return Attachment(entry, word(item, "type"), size, partial(from_base64, item.findtext("data")))


def _is_patch(item: Element) -> bool:
    return item.get("ispatch") == "1" or word(item, "type") in REVIEW_TYPES


def _patch(item: Element, origin: str) -> Change:
    return Change(
        kind=ChangeKind.PATCH,
        name=f"attachment {word(item, 'attachid')}",
        title=word(item, "desc"),
        url=_attachment_url(item, origin),
        merged=False,  # Bugzilla does not know.
    )


def _attachment_url(item: Element, origin: str) -> str:
    return f"{origin}/attachment.cgi?id={word(item, 'attachid')}" if origin else ""


def _person(element: Element, tag: str) -> str:
    return attribute(element, tag, "name").strip() or word(element, tag)


def _number(element: Element, tag: str) -> int | None:
    digits = word(element, tag)[:10]
    return int(digits) if digits.isdecimal() else None
