"""Split a document that treats several failures, so that each gets its own evidence and quotes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from incidents.analysis.blocks import BlockKind, split_blocks
from incidents.analysis.findings.headings import Role, heading_title, role_of
from incidents.analysis.findings.model import ProblemScope, Span
from incidents.documents import Document, DocumentEntry, EntryKind, TicketType

# Further problems stay with the main one.
MOST_PROBLEMS = 100

FAILURE = re.compile(
    r"\b(?:fail|error|crash|stuck|hang|hung|unable|cannot|can't|timeout|timed out|refused|denied|"
    r"unavailable|out of|exhaust|full\b|killed|oom|evict|corrupt|expired|unreachable|panic|fatal|exception)",
    re.IGNORECASE,
)
NUMBERED_CASE = re.compile(r"(?:cause|case|scenario|problem|issue|failure) #?(?:\d+|[a-f])\b", re.IGNORECASE)
OTHER_PROBLEM = (
    r"(?:an? |the )?(?:second|third|separate|another|other|unrelated) (?:problem|issue|failure|bug|fault)\b"
    r"|(?:problem|issue|failure) #?[2-9]\b"
)
WHY_IT_FAILED = (
    r"why (?:did )?(?P<subject>[\w -]{3,50}?) (?:also )?(?:fire|fail|crash|die|broke|went down|hung)"
)
SIDE_HEADING = re.compile(rf"(?:#+ )?(?:{OTHER_PROBLEM}|{WHY_IT_FAILED})", re.IGNORECASE)
SIDE_HEADING_LINE = re.compile(rf"\n{SIDE_HEADING.pattern}", re.IGNORECASE)
VAGUE_SUBJECTS = frozenset(
    ["the", "it", "this", "that", "they", "our", "alert", "alerts", "test", "tests", "things", "everything"]
)
WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class HeadedText:
    title: str
    span: Span
    text: str


def split_problems(document: Document) -> list[ProblemScope]:
    """The main problem, then any others. Together they cover every entry once."""
    is_runbook = document.type is TicketType.RUNBOOK
    others = _runbook_problems(document) if is_runbook else _side_problems(document)
    others = others[: MOST_PROBLEMS - 1]
    taken = [section.span for sections in others for section in sections]
    scopes = [ProblemScope(anchor="", title="", spans=tuple(_remainder(document, taken)))]
    seen: Counter[str] = Counter()
    for sections in others:
        slug = "-".join(WORD.findall(sections[0].title.lower()))[:60] or "problem"
        seen[slug] += 1
        anchor = slug if seen[slug] == 1 else f"{slug}_{seen[slug]}"
        scopes.append(
            ProblemScope(anchor=anchor, title=sections[0].title, spans=tuple(s.span for s in sections))
        )
    return scopes


def _remainder(document: Document, taken: list[Span]) -> Iterator[Span]:
    by_entry: dict[str, list[Span]] = {}
    for span in taken:
        by_entry.setdefault(span.entry_id, []).append(span)
    for entry in document.entries:
        position = 0
        for span in by_entry.get(entry.native_id, ()):
            if span.start > position:
                yield Span(entry.native_id, position, span.start)
            position = span.end
        if position < len(entry.text) or entry.native_id not in by_entry:
            yield Span(entry.native_id, position, len(entry.text))


def _sections(entry: DocumentEntry) -> Iterator[HeadedText]:
    start, title = 0, entry.title if entry.kind is EntryKind.SECTION else ""
    for block in split_blocks(entry.text):
        line = entry.text[block.start : block.end]
        # Where the author marked the headings, a short bare line is not one.
        if block.kind is BlockKind.HEADING and not (entry.title and not line.lstrip().startswith("#")):
            if block.start > start or title:
                yield HeadedText(
                    title, Span(entry.native_id, start, block.start), entry.text[start : block.start]
                )
            start, title = block.start, heading_title(line)
    yield HeadedText(title, Span(entry.native_id, start, len(entry.text)), entry.text[start:])


def _runbook_problems(document: Document) -> list[list[HeadedText]]:
    """A heading that names a subject starts a problem; the usual headings below it belong to it."""
    groups: list[list[HeadedText]] = []
    for section in (section for entry in document.entries for section in _sections(entry)):
        if not groups or (
            section.title and (NUMBERED_CASE.match(section.title) or not role_of(section.title))
        ):
            groups.append([])
        groups[-1].append(section)
    numbered = [group for group in groups if NUMBERED_CASE.match(group[0].title)]
    if len(numbered) > 1:
        return numbered
    remedies = [group for group in groups if _has_role(group, Role.FIX, Role.WORKAROUND)]
    if remedies:
        # One remedy heading serves the whole runbook: other headings are its steps and options.
        problems = [group for group in remedies if group[0].title and not role_of(group[0].title)]
    else:
        problems = [group for group in groups if group[0].title and _treats_a_failure(group)]
    return problems if len(problems) > 1 else []


def _has_role(group: list[HeadedText], *roles: Role) -> bool:
    return any(role_of(section.title) in roles for section in group)


def _treats_a_failure(group: list[HeadedText]) -> bool:
    return any(FAILURE.search(section.title) or FAILURE.search(section.text) for section in group)


def _side_problems(document: Document) -> list[list[HeadedText]]:
    """In a thread, a second problem runs from its heading to the next subject or the comment's end."""
    groups: list[list[HeadedText]] = []
    for entry in document.entries:
        if entry.is_bot or entry.kind is EntryKind.ATTACHMENT:
            continue
        if not SIDE_HEADING_LINE.search(f"\n{entry.title}\n{entry.text}"):
            continue
        inside = False
        for section in _sections(entry):
            if _names_another_problem(section, entry, document):
                groups.append([])
                inside = True
            elif role_of(section.title) not in (Role.CAUSE, Role.WORKAROUND, Role.FIX):
                inside = False
            if inside:
                groups[-1].append(section)
    return groups


def _names_another_problem(section: HeadedText, entry: DocumentEntry, document: Document) -> bool:
    heading = SIDE_HEADING.match(section.title)
    if not heading or not heading["subject"]:
        return bool(heading)
    # "Why the proxy crashed" gives the main cause, unless it is an aside and the report is not about a proxy.
    is_aside = section.span.start > 0 and entry.kind is EntryKind.COMMENT
    opening = document.entries[0].text[:2000].partition("\n\n")[0]
    report = f"{document.title} {opening}".lower()
    subject = set(WORD.findall(heading["subject"].lower())) - VAGUE_SUBJECTS
    return is_aside and bool(subject) and not any(word in report for word in subject)
