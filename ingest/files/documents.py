"""A runbook or postmortem, in any of the formats that people write them in."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import yaml

from incidents.documents import Document
from ingest.exports.export import MAX_DOCUMENT, Export
from ingest.exports.refusals import Refusal, RefusalKind, UnknownFormat
from ingest.files.sections import sectioned_document, split_sections
from ingest.markup import asciidoc, markdown, web_page
from ingest.records import InvalidRecord, Record

FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=(?:#.*\n|\n)*[\w\"-]+ *[:=])((?s:.{0,16000}?))\n\1[ \t]*(?:\n|\Z)"
)
# Where these keep an incident's story, and not only facts for the site that shows it.
TOLD_IN_FRONT_MATTER = re.compile(r"summary|description|impact|root.?cause|cause|resolution|workaround")
TRACKER_PAGE = re.compile(r"""id=["']bugzilla-body|<body id=["']jira|class=["']phabricator-standard-page""")
PASSWORD_BOX = re.compile(r"<input[^<>]{0,300}type=[\"']?password", re.IGNORECASE)
LOGIN_PAGE_TEXT = 1000  # a page with more text than this only has a login in its margin
MAX_WORD_XML = 4 * MAX_DOCUMENT


@dataclass(frozen=True, slots=True)
class Content:
    text: str  # entry text
    title: str = ""  # for want of a first heading
    facts: Record = field(default_factory=lambda: Record(None))  # the front matter
    anchors: Mapping[str, str] = field(default_factory=dict)


def read(export: Export) -> Iterator[Document | Refusal]:
    content = FORMATS.get(export.suffix, _html)(export)
    sections = split_sections(content.text)
    if not sections:
        yield export.refusal(None, "the document has no text", RefusalKind.SKIPPED)
        return
    title = next((section.title for section in sections[:2] if section.level == 1), content.title)
    # Each site has its own habits here, so a value of another shape is no reason to refuse a document.
    with suppress(InvalidRecord):
        title = content.facts.word("title") or title
    document = sectioned_document(export, title, sections, content.facts.fields, content.anchors)
    with suppress(InvalidRecord):
        document = replace(document, tags=content.facts.words("tags"))
    with suppress(InvalidRecord):
        document = replace(
            document, created=content.facts.moment("date") or content.facts.moment("start_time")
        )
    yield document


def _markdown(export: Export) -> Content:
    text = export.whole_text()
    if not (front := FRONT_MATTER.match(text)):
        return Content(markdown.to_entry_text(text))
    facts = _front_matter(*front.groups())
    told = [
        f"## {name.replace('_', ' ').capitalize()}\n\n{value}"
        for name, value in facts.fields.items()
        if TOLD_IN_FRONT_MATTER.fullmatch(name) and isinstance(value, str) and " " in value
    ]
    parts = map(markdown.to_entry_text, [text[front.end() :], *told])
    return Content("\n\n".join(parts), facts=facts)


def _front_matter(marker: str, text: str) -> Record:
    try:
        # The base loader makes only strings, lists and dicts.
        return Record(yaml.load(text, yaml.BaseLoader) if marker == "---" else tomllib.loads(text))
    except (yaml.YAMLError, ValueError, RecursionError):
        return Record(None)


def _html(export: Export) -> Content:
    source = export.whole_text()
    if TRACKER_PAGE.search(source):
        # As a runbook it would lose its comments' authors, its status and its restrictions.
        raise UnknownFormat(
            "a tracker's page; use the tracker's export, or copy the page and save it as text"
        )
    page = web_page.read(source)
    if PASSWORD_BOX.search(source) and len(page.text) < LOGIN_PAGE_TEXT:
        raise UnknownFormat("an HTML page with a login; log in and save the page again")
    return Content(page.text, page.title, anchors=page.anchors)


def _rst(export: Export) -> Content:
    from ingest.markup import rst  # docutils is slow to import

    return Content(rst.to_entry_text(export.whole_text()))


def _asciidoc(export: Export) -> Content:
    return Content(asciidoc.to_entry_text(export.whole_text()))


def _word(export: Export) -> Content:
    from ingest.markup import word  # as is mammoth

    with export.office_file(MAX_WORD_XML) as file:
        return Content(web_page.read(word.to_html(file)).text)


FORMATS: dict[str, Callable[[Export], Content]] = {
    **dict.fromkeys([".md", ".markdown", ".mdx", ".qmd", ".rmd"], _markdown),
    **dict.fromkeys([".html", ".htm", ".shtml", ".xhtml"], _html),
    **dict.fromkeys([".adoc", ".asciidoc"], _asciidoc),
    ".rst": _rst,
    ".docx": _word,
}
