"""An issue of Jira Cloud's or Data Center's REST API as a Document."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime

from django.utils.text import slugify

from incidents.documents import Document, DocumentEntry, EntryKind, Status, Tracker
from ingest.bots import is_bot
from ingest.markup import adf, jira_wiki
from ingest.origins import normalise_origin, ticket_url
from ingest.records import Record
from ingest.remote.replies import number
from ingest.vocabulary import named_resolution, names_duplicate, status_of, ticket_type

TELLING_FIELD = re.compile(r"caus[ae]|work.?around|(?<!to re)solution$|remed|mitigation|ursache|lösung", re.I)
WORD = re.compile(r"(?<!\S)\W?[^\W\d_]{2}|[\u3040-\u9fff]")
# What Jira writes into its own fields: sprints, the development panel, times in status.
MACHINE_VALUE = re.compile(r"com\.atlassian\.\S+@|^\{\"?\w[\w ]*\"?[=:]\s*[{\[\"]|_\*:\*_")


def to_document(
    issue: object, origin: str = "", names: Mapping[str, object] | None = None, *, all_text: bool = False
) -> Document:
    """Raises `InvalidRecord`. An issue that lacks some of its comments is a partial copy.

    `names` gives the custom fields' names by id, as a search page does with `expand=names`.
    `all_text` says that all of them are text fields.
    """
    record = Record(issue)
    fields = record.child("fields")
    key = record.required("key")
    origin = origin or _origin_of(record.text("self"))
    url = ticket_url(Tracker.JIRA, origin, key)
    state = fields.child("status")
    resolution = named_resolution(fields.child("resolution").word("name"))
    closed = is_closed(state.child("statusCategory").text("key"))
    status = status_of(state.word("name"), resolution, closed=closed)
    reporter, created = _name(fields.child("reporter")), fields.moment("created")
    opening = opening_entries(
        _text(fields, "description"), _text(fields, "environment"), reporter, created, url
    )
    custom = _custom_fields(fields, names or record.child("names").fields, created, url, all_text)
    comments = [_comment(comment, url) for comment in fields.child("comment").children("comments")]
    return Document(
        key=key,
        title=fields.required("summary"),
        origin=origin,
        native_id=record.word("id"),
        tracker=Tracker.JIRA,
        type=ticket_type(fields.child("issuetype").word("name")),
        status=status,
        resolution=resolution,
        duplicate_of=_original(fields.children("issuelinks")) if status is Status.DUPLICATE else "",
        url=url,
        project=fields.child("project").word("key") or key.rpartition("-")[0],
        tags=tuple(dict.fromkeys(_names(fields, "components") + fields.words("labels"))),
        fix_versions=_names(fields, "fixVersions"),
        reporter=reporter,
        assignee=_name(fields.child("assignee")),
        created=created,
        updated=fields.moment("updated"),
        resolved=fields.moment("resolutiondate"),
        restricted=bool(fields.get("security")),
        partial=fields.get("comment") is None or number(fields.child("comment"), "total") > len(comments),
        entries=(*opening, *custom, *(comment for comment in comments if comment.text)),
    )


def is_closed(status_category: str) -> bool | None:
    return {"done": True, "new": False, "indeterminate": False}.get(status_category)


def opening_entries(
    description: str, environment: str, reporter: str, created: datetime | None, url: str
) -> Iterator[DocumentEntry]:
    """The environment field is kept too, because reporters paste logs into it."""
    for native_id, title, text in (
        ("description", "", description),
        ("environment", "Environment", environment),
    ):
        if text:
            yield DocumentEntry(
                native_id=native_id,
                kind=EntryKind.DESCRIPTION,
                title=title,
                text=text,
                author=reporter,
                created=created,
                url=url,
            )


def field_entry(
    name: str, text: str, created: datetime | None, url: str, *, is_text: bool = False
) -> DocumentEntry | None:
    """A custom field as an entry under its name, with the same id by every route. `text` is entry text.

    Most copies do not say whether a field `is_text`. Then ranks, dates and single choices are left out.
    """
    is_prose = len(WORD.findall(text[:2000])) >= 3 and not MACHINE_VALUE.search(text[:300])
    if not text or not (is_text or is_prose or TELLING_FIELD.search(name)):
        return None
    return DocumentEntry(
        native_id=f"field-{slugify(name, allow_unicode=True)}",
        kind=EntryKind.DESCRIPTION,
        title=name,
        text=text,
        created=created,
        url=url,
    )


def comment_url(issue_url: str, comment_id: str) -> str:
    if not (issue_url and comment_id):
        return issue_url
    return f"{issue_url}?focusedCommentId={comment_id}#comment-{comment_id}"


def _comment(comment: Record, issue_url: str) -> DocumentEntry:
    account, text = comment.child("author"), _text(comment, "body")
    author = _name(account)
    return DocumentEntry(
        native_id=comment.required("id"),
        kind=EntryKind.COMMENT,
        text=text,
        author=author,
        is_bot=account.get("accountType") == "app" or is_bot(author, text) or is_bot(account.text("name")),
        created=comment.moment("created"),
        url=comment_url(issue_url, comment.word("id")),
        private=bool(comment.get("visibility")) or _is_internal_note(comment),
    )


def _is_internal_note(comment: Record) -> bool:
    """Cloud has a flag. Data Center has only a property, whose value may be a boolean or a word."""
    for item in comment.children("properties"):
        value = item.get("value")
        if item.get("key") == "sd.public.comment" and isinstance(value, dict):
            return str(value.get("internal")).lower() == "true"
    return comment.get("jsdPublic") is False


def _custom_fields(
    fields: Record, names: Mapping[str, object], created: datetime | None, url: str, is_text: bool
) -> Iterator[DocumentEntry]:
    for field, value in sorted(fields.fields.items()):
        if not field.startswith("customfield_"):
            continue
        if isinstance(value, dict) and value.get("type") != "doc":
            value = value.get("value")  # a choice from a list
        text = _text(Record({field: value}), field) if isinstance(value, str | dict) else ""
        if entry := field_entry(str(names.get(field) or field), text, created, url, is_text=is_text):
            yield entry


def _text(record: Record, field: str) -> str:
    body = record.get(field)
    return adf.to_entry_text(body) if isinstance(body, dict) else jira_wiki.to_entry_text(record.text(field))


def _name(user: Record) -> str:
    return user.word("displayName") or user.word("name") or user.word("accountId")


def _names(fields: Record, field: str) -> tuple[str, ...]:
    return tuple(name for item in fields.children(field) if (name := item.word("name")))


def _original(links: list[Record]) -> str:
    """Only an outward link says that this issue duplicates another."""
    keys = (
        link.child("outwardIssue").word("key")
        for link in links
        if names_duplicate(link.child("type").text("name"))
    )
    return next(filter(None, keys), "")


def _origin_of(api_url: str) -> str:
    base, found, _ = api_url.partition("/rest/api/")
    return normalise_origin(base) if found else ""
