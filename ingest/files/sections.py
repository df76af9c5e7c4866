"""Runbooks and postmortems: documents made of headed sections."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from textwrap import shorten
from urllib.parse import quote

from incidents.documents import Document, DocumentEntry, EntryKind, Status, TicketType
from ingest.exports.export import Export
from ingest.files.postmortems import is_postmortem
from ingest.markup.pieces import trim

HEADING = re.compile(r"(#{1,6}) +(\S.*)")
FENCE = re.compile(r" {0,3}(`{3,})([^`]*)")
TITLE_LENGTH = 100


@dataclass(frozen=True, slots=True)
class Section:
    level: int  # 0 for the text before the first heading
    title: str
    text: str


def split_sections(text: str) -> list[Section]:
    """Cut entry text at its headings. One without text is kept, as it groups those that follow."""
    lines = text.split("\n")
    code = set(fenced_lines(lines))
    headings = [
        (index, hit) for index, line in enumerate(lines) if index not in code and (hit := HEADING.match(line))
    ]
    ends = [*(index for index, _ in headings), len(lines)]
    sections = [Section(0, "", trim("\n".join(lines[: ends[0]])))]
    for (start, heading), end in zip(headings, ends[1:], strict=True):
        title = heading[2].replace("`", "").strip()
        sections.append(Section(len(heading[1]), title, trim("\n".join(lines[start + 1 : end]))))
    return [section for section in sections if section.title or section.text]


def fenced_lines(lines: list[str]) -> Iterator[int]:
    """A fence that is never closed, as copying from a page often leaves it, hides nothing."""
    start, opening = 0, ""
    for index, line in enumerate(lines):
        if not (fence := FENCE.fullmatch(line)):
            continue
        if not opening:
            start, opening = index, fence[1]
        elif len(fence[1]) >= len(opening) and not fence[2].strip():
            yield from range(start, index + 1)
            opening = ""


def section_entries(text: str, url: str) -> tuple[DocumentEntry, ...]:
    """Entry text as one entry for each heading."""
    return tuple(_entries(split_sections(text), url, {}))


def sectioned_document(
    export: Export,
    title: str,
    sections: list[Section],
    facts: Mapping[str, object] | None = None,
    anchors: Mapping[str, str] | None = None,
) -> Document:
    """`facts` is the front matter. `anchors` are the ids of the headings, where a page has its own."""
    url, name = file_url(export), export.relative
    entries = tuple(_entries(sections, url, anchors or {}))
    postmortem = export.options.postmortems or is_postmortem(str(name), title, entries, facts)
    return Document(
        key=name.stem,
        title=title or (postmortem and not sections[0].title and first_words(sections[0].text)) or name.stem,
        origin=export.folder,
        native_id=str(name),
        type=TicketType.POSTMORTEM if postmortem else TicketType.RUNBOOK,
        status=Status.FIXED if postmortem else Status.OPEN,
        url=url,
        entries=entries,
    )


def first_words(text: str) -> str:
    line = re.sub(r"https?://\S+", "", text[:1000]).strip("#>` \n").partition("\n")[0]
    return shorten(line.partition(". ")[0], TITLE_LENGTH, placeholder="…").removeprefix("…")


def file_url(export: Export) -> str:
    base = export.options.link_base
    return f"{base.rstrip('/')}/{quote(str(export.relative))}" if base else ""


def _entries(sections: list[Section], url: str, anchors: Mapping[str, str]) -> Iterator[DocumentEntry]:
    """Ids are the anchors that code hosts give headings, so they outlast edits elsewhere."""
    seen: Counter[str] = Counter()
    for section in sections:
        slug = re.sub(r"[^\w -]", "", section.title.lower()).replace(" ", "-")[:100] or "top"
        anchor = slug
        while anchor in seen:
            anchor = f"{slug}-{seen[slug]}"
            seen[slug] += 1
        seen[anchor] += 1
        yield DocumentEntry(
            native_id=anchor,
            kind=EntryKind.SECTION,
            title=section.title,
            text=section.text,
            url=f"{url}#{anchors.get(section.title) or anchor}" if url else "",
        )
