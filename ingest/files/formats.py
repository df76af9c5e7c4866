"""Which reader a file needs. A document is known by its suffix; an export by its content."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NoReturn

from incidents.documents import Document
from ingest.bugzilla import xml_export as bugzilla_xml
from ingest.exports.export import Export
from ingest.exports.refusals import Refusal, UnknownFormat, Unreadable
from ingest.exports.tables import Layout, find_tables
from ingest.files import archives, documents, json_tickets, mail, saved_text
from ingest.jira import csv_export as jira_csv
from ingest.jira import xml_export as jira_xml
from ingest.phabricator import search_export as phabricator
from seenbefore.base.text import NotText

Reader = Callable[[Export], Iterator[Document | Refusal]]

XML_READERS: dict[str, Reader] = {"bugzilla": bugzilla_xml.read, "rss": jira_xml.read}
TABLES = ((jira_csv.LAYOUT, jira_csv.to_document), (phabricator.LAYOUT, phabricator.from_row))
BUGZILLA_LIST = Layout(headings={"id": ("Bug ID",)}, required=({"id"},))
TEXT_SUFFIXES = {".txt", ".text"}
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx"}
EXPORT_SUFFIXES = {".xml", ".eml", ".mbox", *JSON_SUFFIXES, *TABLE_SUFFIXES}
OTHER_FORMATS = {
    b"%PDF": "a PDF file; save it as Word, HTML or text",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as .docx or .xlsx",
    b"{\\rtf": "an RTF file; save it as .docx",
}
NEITHER = "not a ticket export, mail or document"

JSON_START = re.compile(r"\s*(?:\[\s*)?\{\s*\"|\s*\[\s*\]\s*\Z")
FIRST_ELEMENT = re.compile(
    r"<!--.*?(?:-->|\Z)|<!DOCTYPE\s+([\w:-]+)|<([A-Za-z][\w:-]*)", re.DOTALL | re.IGNORECASE
)
HTML_ROOTS = {"html", "head", "body", "meta", "script", "title", "form"}
SIGN_IN = re.compile(r"password|log[ -]?[io]n|sign[ -]?[io]n|\bsso\b|saml", re.IGNORECASE)
TOOLS_FILE = re.compile(r"\.|(?!Log)[A-Z][a-z]+file$")  # .env, Makefile, Jenkinsfile
NOT_PROSE = ("#!", "<", "-----BEGIN ")
# A line of YAML, INI or .env, a Dockerfile's instruction, or a comment in any of them.
SETTING = re.compile(
    r"\s*(?:(?:- |export )?(?:[a-z][\w.-]*:(?: |$)|[\w.-]+ ?=)|#|---$|\[[\w. -]+\]$|(?:FROM|RUN|COPY|CMD) )"
)


def is_document(export: Export) -> bool:
    """Whether it is a runbook or postmortem, as opposed to an export or any other file."""
    return export.suffix in documents.FORMATS


def is_archive(export: Export) -> bool:
    """Java archives and Office files are zips too."""
    is_meant = export.suffix in archives.SUFFIXES or (export.named and not export.suffix)
    return is_meant and export.path.is_file() and (archives.is_zip(export) or archives.is_tar(export))


def reader_for(export: Export) -> Reader:
    """Raises `Unreadable`, with what to do about it, if there is none."""
    _require_known_bytes(export)
    if is_document(export):
        return documents.read
    if export.suffix == ".xlsx":
        return _table_reader(export) or _no_table(export)
    return mail.read if mail.is_raw_mail(export) else _text_reader(export)


def _text_reader(export: Export) -> Reader:
    head, suffix = _head(export), export.suffix
    if head.lstrip().startswith("<") and (reader := _xml_reader(export)):
        return reader
    if JSON_START.match(head) or suffix in JSON_SUFFIXES:
        return json_tickets.read
    if mail.is_mail(head) or suffix == ".eml":
        return mail.read
    if phabricator.is_text_export(head):
        return phabricator.read_text_export
    if (suffix in TABLE_SUFFIXES | TEXT_SUFFIXES or export.named) and (reader := _table_reader(export)):
        return reader
    if suffix in TABLE_SUFFIXES:
        _no_table(export)
    if suffix in TEXT_SUFFIXES or (export.named and _is_meant_as_text(export)):
        return saved_text.read
    advice = "; if it is a runbook or a thread, save it as .md or .txt" if export.named else ""
    raise UnknownFormat(NEITHER + advice)


def _require_known_bytes(export: Export) -> None:
    if not export.path.is_file():
        raise UnknownFormat("not a regular file" if export.path.exists() else "no such file or folder")
    if not export.head_bytes:
        raise UnknownFormat("the file is empty")
    for start, cause in OTHER_FORMATS.items():
        if export.head_bytes.startswith(start):
            raise UnknownFormat(cause)
    if (archives.is_zip(export) or archives.is_tar(export)) and export.suffix not in {".docx", ".xlsx"}:
        nested = export.suffix in archives.SUFFIXES
        raise UnknownFormat("an archive within an archive; unpack it first" if nested else NEITHER)


def _head(export: Export) -> str:
    try:
        head = export.head
    except NotText:
        if b"\0" in export.head_bytes or not (
            export.named or export.suffix in EXPORT_SUFFIXES | TEXT_SUFFIXES
        ):
            raise UnknownFormat("not a text file") from None
        raise
    if head.count("\0") > len(head) / 1000 + 2:
        raise UnknownFormat("not a text file")
    if not head.strip():
        raise UnknownFormat("the file is empty")
    return head


def _is_meant_as_text(export: Export) -> bool:
    """Rules, settings and programs would become tickets that answer alerts."""
    if export.suffix in {".log", ".out"} or export.suffix[1:].isdecimal():
        return True
    if export.suffix or TOOLS_FILE.match(export.relative.name) or export.head.startswith(NOT_PROSE):
        return False
    lines = [line for line in export.head.splitlines() if line.strip()]
    return sum(bool(SETTING.match(line)) for line in lines) < 0.8 * len(lines)


def _xml_reader(export: Export) -> Reader | None:
    names = (hit[1] or hit[2] for hit in FIRST_ELEMENT.finditer(export.head))
    root = next(filter(None, names), "").lower()
    if "<!ENTITY" in export.head.partition(f"<{root}")[0] and root != "svg":
        raise Unreadable("the XML declares entities, which no tracker's export does and an entity bomb needs")
    if root in XML_READERS:
        return XML_READERS[root]
    if root in HTML_ROOTS:
        if export.named and export.suffix in {"", *TEXT_SUFFIXES}:
            return documents.read
        refusal = Unreadable if export.suffix in EXPORT_SUFFIXES else UnknownFormat
        if SIGN_IN.search(export.head):
            raise refusal("an HTML page with a login, not an export; log in to the tracker and export again")
        raise refusal("an HTML page, not an export; use the tracker's CSV, XML or JSON, or name it .html")
    if root == "svg":
        raise UnknownFormat(f"a picture, {NEITHER}")
    if export.suffix == ".xml" or export.head.lstrip().startswith("<?xml"):
        raise UnknownFormat(f"XML that begins with <{root}> is neither Jira's export nor Bugzilla's")
    return None


def _table_reader(export: Export) -> Reader | None:
    for layout, convert in TABLES:
        if tables := find_tables(export, layout):
            return lambda _: chain.from_iterable(table.read(convert) for table in tables)
    return None


def _no_table(export: Export) -> NoReturn:
    if find_tables(export, BUGZILLA_LIST):
        raise Unreadable(
            "Bugzilla's list has no descriptions or comments; export as XML, with the button below the list"
        )
    raise UnknownFormat(
        "no header row of tickets: Jira's export needs the columns Summary and Issue key (or Issue id), "
        "Phabricator's needs Monogram and Title"
    )
