"""Plain text: a tracker's page or mail, a thread from anywhere else, or a runbook."""

import re
from collections.abc import Iterator
from dataclasses import replace

from incidents.documents import Document, TicketType
from ingest.bugzilla import saved_text as bugzilla
from ingest.exports import entries
from ingest.exports.export import Export
from ingest.exports.pages import Page
from ingest.exports.refusals import PartlyRead, Refusal
from ingest.files.postmortems import INSTRUCTING
from ingest.files.sections import (
    TITLE_LENGTH,
    fenced_lines,
    file_url,
    first_words,
    sectioned_document,
    split_sections,
)
from ingest.jira import saved_text as jira
from ingest.markup import plain
from ingest.markup.pieces import tidy
from ingest.phabricator import saved_text as phabricator

LAYOUTS = (
    bugzilla.read_mail,
    phabricator.read_mail,
    jira.read_mail,
    bugzilla.read_page,
    jira.read_page,
    phabricator.read_page,
)
BULLET = re.compile(r"^(?:  )?( *)[•◦▪‣][ \t]+", re.MULTILINE)
HEADING_WORDS = re.compile(r"(?:\d+[.)] )?[A-Z][\w ,'’/&()-]{1,68}[\w)?]")
UNDERLINE = re.compile(r"([=~-])\1{2,}")
# People in a thread tell what they did; a runbook tells the reader what to do.
TELLING = re.compile(
    r"\b(?:I|[Ww]e)(?:['’]ve| have| just)? (?:\w+ed|saw|found|ran|had|did|got|was|were)\b|\b[Tt]hanks\b|^> ",
    re.M,
)


def read(export: Export) -> Iterator[Document | Refusal]:
    try:
        yield to_document(export, page_of(export, export.whole_text()))
    except PartlyRead as error:
        yield from (error.document, export.refusal(None, str(error)))


def page_of(export: Export, text: str) -> Page:
    options = export.options
    return Page(
        text=re.sub(r"(?<![ \t])[ \t]+\n", "\n", tidy(text)),
        name=export.relative.stem,
        origin=options.origin,
        date_order=options.date_order,
        zone=options.zone,
    )


def to_document(export: Export, page: Page) -> Document:
    ticket = next(filter(None, (read_layout(page) for read_layout in LAYOUTS)), None)
    if ticket and ticket.key:
        return ticket
    text = BULLET.sub(r"\1- ", plain.to_entry_text(page.text))
    if not (ticket or page.subject):
        sections = split_sections(_mark_headings(text))
        headings = [section.title for section in sections if section.title]
        if len(headings) >= 2 or (sections and export.options.postmortems):
            document = sectioned_document(export, sections[0].title, sections)
            instructs = len(TELLING.findall(text)) <= len(INSTRUCTING.findall(text)) + 1
            if instructs or document.type is TicketType.POSTMORTEM:
                return document
    opening = entries.description(text, page.sender, page.sent, file_url(export))
    ticket = ticket or Document(key="", title="", created=page.sent, entries=entries.distinct([opening]))
    written = next((entry.text for entry in ticket.entries if not entry.is_bot), "")
    return replace(
        ticket,
        key=page.name,
        title=ticket.title or page.subject or first_words(written) or page.name,
        origin=export.folder,
        native_id=str(export.relative),
        url=file_url(export),
        partial=False,  # the file is all there is of it
    )


def _mark_headings(text: str) -> str:
    """A heading is underlined, or is a few words that stand alone and end no sentence."""
    lines = ["", *text.split("\n"), ""]
    code = set(fenced_lines(lines))
    for index in range(1, len(lines) - 1):
        above, line, below = lines[index - 1 : index + 2]
        if index in code or above or not line:
            continue
        if UNDERLINE.fullmatch(below) and len(line) < TITLE_LENGTH:
            lines[index : index + 2] = f"## {line}", ""
        elif (not below or below.startswith("- ")) and HEADING_WORDS.fullmatch(line) and line.count(" ") < 8:
            lines[index] = f"## {line}"
    return "\n".join(lines)
