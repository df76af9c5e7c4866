"""Jira's XML export, which is an RSS feed with HTML bodies."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from incidents.documents import Document, DocumentEntry, Status, Tracker
from ingest.exports import entries
from ingest.exports.export import Export, Options
from ingest.exports.refusals import Refusal, RefusalKind
from ingest.exports.xml_stream import Element, attribute, moment, required, word, words, xml_records
from ingest.jira.mapping import comment_url, field_entry, is_closed, opening_entries
from ingest.markup import html, plain
from ingest.origins import origin_of_ticket, ticket_url
from ingest.vocabulary import names_duplicate, status_of, ticket_type

HTML_TAG = re.compile(r"</(?:p|div|pre|ul|ol|table|a)>|<br ?/?>")
NO_VALUE = "-1"  # the id of "Unresolved" and "Unassigned", whose words are translated


def read(export: Export) -> Iterator[Document | Refusal]:
    with export.text() as stream:
        for record in xml_records(stream, {"issue", "item"}):
            element = record.element
            if element.tag == "item":
                yield export.attempt(record.line, partial(_document, export.options), element)
            elif (end := element.get("end")) != (total := element.get("total")):
                cause = f"Jira stopped at issue {end} of {total}; export the rest too, or connect the tracker"
                yield export.refusal(record.line, cause, RefusalKind.WARNING)


def _document(options: Options, item: Element) -> Document:
    key = required(item, "key")
    origin = options.origin or origin_of_ticket(word(item, "link"), key)
    url = ticket_url(Tracker.JIRA, origin, key)
    resolution = "" if attribute(item, "resolution", "id") == NO_VALUE else word(item, "resolution")
    closed = is_closed(attribute(item, "statusCategory", "key"))
    status = status_of(word(item, "status"), resolution, closed=closed)
    names = {_account(item, role): word(item, role) for role in ("reporter", "assignee")}
    reporter, created = word(item, "reporter"), moment(word(item, "created"), options.zone)
    description, environment = (
        html.to_entry_text(item.findtext(tag, "")) for tag in ("description", "environment")
    )
    opening = opening_entries(description, environment, reporter, created, url)
    comments = [_comment(comment, names, url, options) for comment in item.iterfind("comments/comment")]
    return Document(
        key=key,
        title=required(item, "summary"),
        origin=origin,
        native_id=attribute(item, "key", "id"),
        tracker=Tracker.JIRA,
        type=ticket_type(word(item, "type")),
        status=status,
        resolution=resolution,
        duplicate_of=_original(item) if status is Status.DUPLICATE else "",
        url=url,
        project=attribute(item, "project", "key") or key.rpartition("-")[0],
        tags=tuple(dict.fromkeys(words(item, "component") + words(item, "labels/label"))),
        fix_versions=words(item, "fixVersion"),
        reporter=reporter,
        assignee="" if _account(item, "assignee") == NO_VALUE else word(item, "assignee"),
        created=created,
        updated=moment(word(item, "updated"), options.zone),
        resolved=moment(word(item, "resolved"), options.zone),
        restricted=bool(word(item, "security")),
        entries=entries.distinct([*opening, *_custom_fields(item, created, url), *comments]),
    )


def _custom_fields(item: Element, created: datetime | None, url: str) -> Iterator[DocumentEntry]:
    for field in item.iterfind("customfields/customfield"):
        kind = field.get("key", "")
        values = "\n".join(value.text or "" for value in field.iterfind("customfieldvalues/customfieldvalue"))
        # Only a field with the wiki renderer gives HTML.
        text = (html if HTML_TAG.search(values) else plain).to_entry_text(values)
        is_text = kind.endswith((":textarea", ":textfield"))
        if entry := field_entry(word(field, "customfieldname"), text, created, url, is_text=is_text):
            yield entry


def _account(item: Element, role: str) -> str:
    return attribute(item, role, "username") or attribute(item, role, "accountid")


def _comment(comment: Element, names: dict[str, str], issue_url: str, options: Options) -> DocumentEntry:
    account, native_id = comment.get("author", ""), comment.get("id", "")
    entry = entries.comment(
        html.to_entry_text(comment.text or ""),
        names.get(account, account) if account else "",
        moment(comment.get("created", ""), options.zone),
        comment_url(issue_url, native_id),
        native_id,
    )
    return replace(entry, private=any(name.endswith("level") for name in comment.attrib))


def _original(item: Element) -> str:
    kinds = (
        kind for kind in item.iterfind("issuelinks/issuelinktype") if names_duplicate(word(kind, "name"))
    )
    return next(filter(None, (word(kind, "outwardlinks/issuelink/issuekey") for kind in kinds)), "")
