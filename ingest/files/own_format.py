"""The product's own ticket format, for trackers that have no reader."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlsplit

from incidents.documents import Document, DocumentEntry, Status, TicketType, Tracker
from ingest.bugzilla.comments import is_generated
from ingest.exports import entries
from ingest.markup import html, jira_wiki, markdown, plain, remarkup
from ingest.origins import normalise_origin, origin_of_ticket, ticket_url
from ingest.records import InvalidRecord, Record
from ingest.vocabulary import ticket_type

Markup = Callable[[str], str]

MARKUPS: dict[str, Markup] = {
    "jira": jira_wiki.to_entry_text,
    "phabricator": remarkup.to_entry_text,
    "markdown": markdown.to_entry_text,
    "github": markdown.to_entry_text,
    "gitlab": markdown.to_entry_text,
    "html": html.to_entry_text,
}
MAX_IDENTIFIER = 200


def to_document(value: object, origin: str = "") -> Document:
    """Raises `InvalidRecord`."""
    ticket = Record(value)
    key, title = _identifier(ticket, "key") or ticket.required("key"), ticket.required("title")
    tracker_name = ticket.word("tracker").lower()
    tracker = Tracker(tracker_name) if tracker_name in set(Tracker) else Tracker.OTHER
    markup = MARKUPS.get(tracker_name, plain.to_entry_text)
    url = _url(ticket, "url")
    origin = origin or normalise_origin(_url(ticket, "origin")) or _origin_of(url, key)
    url = url or ticket_url(tracker, origin, key)
    reporter, created, kind = ticket.word("reporter"), ticket.moment("created"), ticket.word("type").lower()
    opening = entries.description(markup(ticket.text("description")), reporter, created, url)
    comments = [_comment(comment, markup, url) for comment in ticket.children("comments")]
    return Document(
        key=key,
        title=title,
        origin=origin,
        native_id=_identifier(ticket, "id") or _native_id(tracker, key),
        tracker=tracker,
        type=TicketType(kind) if kind in set(TicketType) else ticket_type(kind),
        status=_status(ticket),
        resolution=ticket.word("resolution"),
        duplicate_of=_identifier(ticket, "duplicate_of"),
        url=url,
        project=ticket.word("project"),
        tags=ticket.words("labels"),
        fix_versions=ticket.words("fix_versions"),
        reporter=reporter,
        assignee=ticket.word("assignee"),
        created=created,
        updated=ticket.moment("updated"),
        restricted=_flag(ticket, "restricted"),
        entries=entries.distinct([opening, *comments]),
    )


def _comment(comment: Record, markup: Markup, ticket_address: str) -> DocumentEntry:
    if "body" not in comment.fields:
        comment.required("body")
    entry = entries.comment(
        markup(comment.text("body")),
        comment.word("author"),
        comment.moment("created"),
        _url(comment, "url") or ticket_address,
        _identifier(comment, "id"),
    )
    if (private := _flag(comment, "private")) or is_generated(entry.text):
        return replace(entry, private=private, is_bot=entry.is_bot or is_generated(entry.text))
    return entry


def _flag(record: Record, name: str) -> bool:
    """Strict, as a mark that is misread would publish the text."""
    if (value := record.get(name)) is not None and not isinstance(value, bool):
        raise InvalidRecord(f"“{name}” must be true or false")
    return bool(value)


def _status(ticket: Record) -> Status:
    word = ticket.word("status").lower() or (Status.DUPLICATE if ticket.word("duplicate_of") else Status.OPEN)
    if word not in set(Status):
        raise InvalidRecord(f"“status” must be open, fixed, duplicate or wontfix, not “{word[:40]}”")
    return Status(word)


def _identifier(record: Record, name: str) -> str:
    if len(word := record.word(name)) > MAX_IDENTIFIER:
        raise InvalidRecord(f"“{name}” is longer than {MAX_IDENTIFIER} characters")
    return word


def _url(record: Record, name: str) -> str:
    if (url := record.word(name)) and not normalise_origin(url):
        raise InvalidRecord(f"“{name}” must begin with http:// or https://, not “{url[:40]}”")
    return url


def _origin_of(url: str, key: str) -> str:
    """For an unknown tracker: the URL up to the ticket's key, or else its host."""
    if known := origin_of_ticket(url, key):
        return known
    parts = urlsplit(url)
    base, found, _ = f"{parts.path}/".rpartition(f"/{key.lstrip('#')}/")
    return normalise_origin(f"{parts.scheme}://{parts.netloc}{base if found else ''}")


def _native_id(tracker: Tracker, key: str) -> str:
    number = key.removeprefix("T") if tracker is Tracker.PHABRICATOR else key
    return number if tracker in {Tracker.PHABRICATOR, Tracker.BUGZILLA} and number.isdecimal() else ""
