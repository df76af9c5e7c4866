"""JSON and JSON lines, in which each record may be Jira's, Phabricator's or in the own format."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from incidents.documents import Document
from ingest.exports.export import Export
from ingest.exports.json_stream import CHUNK, Broken, line_records, records
from ingest.exports.refusals import Refusal, UnknownFormat
from ingest.files import own_format
from ingest.github import mapping as github
from ingest.jira import mapping as jira
from ingest.phabricator import search_export as phabricator
from ingest.records import Record

TWO_LINES = re.compile(r"\s*\{[ \t]*\S.*\n[\r\n]*\{")
SPREAD_OVER_LINES = re.compile(r"\s*(?:\[|\{[ \t\r]*\n)")
NAMES = re.compile(r""""names"\s*:\s*(\{(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+\})""")
TICKET_FIELDS = {"key", "title", "fields", "monogram", "number"}


def read(export: Export) -> Iterator[Document | Refusal]:
    by_line = TWO_LINES.match(export.head) or (
        export.suffix in {".jsonl", ".ndjson"} and not SPREAD_OVER_LINES.match(export.head)
    )
    convert = partial(_document, export.options.origin, _field_names(export))
    with export.text() as stream:
        for index, (line, value) in enumerate(line_records(stream) if by_line else records(stream)):
            if index == 0 and not (by_line and export.named):
                _require_ticket(value, line)
            if isinstance(value, Broken):
                yield export.refusal(line, value.cause)
            else:
                yield export.attempt(line, convert, value)


def _field_names(export: Export) -> dict[str, object]:
    """A page of Jira's search results names its custom fields only after its last issue."""
    if '"issues"' not in export.head or '"customfield_' not in export.head:
        return {}
    # Damage is reported when the issues are read, after those that are whole.
    with export.text() as stream, suppress(ValueError, EOFError):
        window = ""
        while chunk := stream.read(CHUNK):
            window = window[-CHUNK:] + chunk
            if names := NAMES.search(window):
                return dict(json.loads(names[1]))
    return {}


def _require_ticket(value: object, line: int) -> None:
    """The first record tells a file of tickets from any other JSON."""
    if not isinstance(value, dict) or value.keys() & TICKET_FIELDS:
        return
    if reason := value.get("errorMessages") or value.get("error_info") or value.get("message"):
        raise UnknownFormat(f"a tracker's error reply, not an export: {str(reason)[:200]}", line)
    raise UnknownFormat("this JSON holds neither Jira issues nor tickets with “key” and “title”", line)


def _document(origin: str, field_names: dict[str, object], value: object) -> Document:
    record = Record(value)
    if "fields" in record.fields:
        return jira.to_document(value, origin, field_names)
    if "monogram" in record.fields:
        return phabricator.from_json(record, origin)
    if github.is_exported_issue(record):
        return github.from_json(record, origin)
    return own_format.to_document(value, origin)
