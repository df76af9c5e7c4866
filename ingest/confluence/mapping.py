"""A Confluence page as a Document."""

import re
from dataclasses import replace
from html import escape
from urllib.parse import quote

from incidents.documents import Document, DocumentEntry, Status, TicketType, Tracker
from ingest.files.postmortems import is_postmortem
from ingest.files.sections import section_entries
from ingest.markup import html
from ingest.markup.pieces import xml_safe
from ingest.records import Record
from ingest.remote.protocol import Site

CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
SELF_CLOSED = re.compile(r"<((?:ac|ri):[\w-]+|time)([^<>]*)/>")
BLOCKS = {
    "ac:plain-text-body": "pre",
    "ac:task-list": "ul",
    "ac:task": "li",
    **dict.fromkeys(["ac:rich-text-body", "ac:layout-section", "ac:layout-cell", "ac:adf-content"], "div"),
}
# Settings and bookkeeping, and the fallback that repeats a new editor's panel.
SILENT = {
    "ac:task-id",
    "ac:task-uuid",
    "ac:task-status",
    "ac:placeholder",
    "ac:adf-attribute",
    "ac:adf-fallback",
}
# The parameters of macros that a reader sees: a panel's title, a status, a Jira key.
SHOWN_PARAMETERS = {"title", "key"}


def to_document(page: Record, site: Site, *, restricted: bool) -> Document:
    title, version, history = page.required("title"), page.child("version"), page.child("history")
    url = site.origin + page.child("_links").word("webui")
    sections = section_entries(storage_to_entry_text(page.child("body").child("storage").text("value")), url)
    labels = tuple(row.word("name") for row in page.child("metadata").child("labels").children("results"))
    # Its place in the tree and its labels tell as much as a file's folders do.
    place = "/".join([*(row.word("title") for row in page.children("ancestors")[-1:]), *labels, title])
    postmortem = site.postmortems or is_postmortem(place, title, sections)
    return Document(
        key=title,  # People know a page by its title, and an alert finds its runbook by that name.
        title=title,
        origin=site.origin,
        native_id=page.required("id"),
        tracker=Tracker.CONFLUENCE,
        type=TicketType.POSTMORTEM if postmortem else TicketType.RUNBOOK,
        status=Status.FIXED if postmortem else Status.OPEN,
        url=url,
        project=page.child("space").word("key"),
        tags=labels,
        reporter=history.child("createdBy").word("displayName"),
        created=history.moment("createdDate"),
        updated=version.moment("when"),
        restricted=restricted,
        entries=tuple(replace(entry, url=url + _anchor(entry, title, site)) for entry in sections),
    )


def _anchor(section: DocumentEntry, page_title: str, site: Site) -> str:
    if not section.title:
        return ""
    if site.origin.endswith("/wiki"):  # Cloud
        return f"#{quote(section.title.replace(' ', '-'))}"
    return f"#{quote(f'{page_title}-{section.title}'.replace(' ', ''))}"


def storage_to_entry_text(storage: str) -> str:
    """Storage format is XHTML with macros. An HTML parser drops CDATA, which is where code and logs are."""
    markup = CDATA.sub(lambda code: escape(code[1]), storage)
    root = html.parse(SELF_CLOSED.sub(r"<\1\2></\1>", markup))
    for element in list(root.iter()):
        tag = str(element.tag)
        if tag in SILENT or (tag == "ac:parameter" and element.get("ac:name") not in SHOWN_PARAMETERS):
            element.clear(keep_tail=True)
        elif tag == "ac:link" and not html.words(element):
            names = (target.get("ri:content-title") or target.get("ri:filename") for target in element)
            element.text = xml_safe(next(filter(None, names), ""))
        elif tag == "time":
            element.text = xml_safe(element.get("datetime") or element.text or "")
        elif tag in BLOCKS:
            element.tag = BLOCKS[tag]
    return html.element_text(root)
