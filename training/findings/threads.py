"""Every labelled thread: the public sets, the project's own families, and those in training/threads."""

import json
import lzma
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import yaml

from incidents.analysis.findings.scorer import COMPETING, Label
from incidents.documents import Document, DocumentEntry, EntryKind, Status
from ingest.files import own_format
from ingest.jira import mapping
from training.cases import Family, Row, ops_families, own_families, rows

THREADS = Path(__file__).parent.parent / "threads"
TICKET_FILES = ("apache/tickets-*", "cloud/tickets*", "support/*.xz")
TRACKERS = {"LP": "launchpad", "RAID": "mail"}
WORDS_IN_A_CHECKSUM = 8
COPY_WEIGHT = 0.4

# Phrases of the right passages. An empty list means that the thread has none; a missing label is not judged.
Terms = dict[Label, list[str]]


@dataclass(frozen=True, slots=True)
class Thread:
    source: str  # the set that it is reported under
    tracker: str  # what is left out together
    document: Document
    terms: Terms
    weight: float = 1.0


def plain(text: str) -> str:
    return " ".join(text.lower().replace("`", "").split())


def holds(text: str, phrases: Sequence[str]) -> bool:
    text = plain(text)
    return any(plain(phrase) in text for phrase in phrases)


def checksum(phrase: str) -> str:
    """Names some words of a ticket without copying them, wherever its sentences are cut."""
    words = re.findall("[a-z]+", phrase.lower())[:WORDS_IN_A_CHECKSUM]
    return f"{zlib.crc32(' '.join(words).encode()):08x}"


def find_phrases(document: Document, checksums: set[str]) -> dict[str, str]:
    """The words of the document that each checksum names."""
    wanted = {int(mark, 16): mark for mark in checksums}
    found: dict[str, str] = {}
    for entry in document.entries:
        text = entry.text.lower()
        words = list(re.finditer("[a-z]+", text))
        spelled = [word[0].encode() for word in words]
        for first in range(len(words)):
            crc = 0
            for last in range(first, min(first + WORDS_IN_A_CHECKSUM, len(words))):
                crc = zlib.crc32(spelled[last] if last == first else b" " + spelled[last], crc)
                if crc in wanted:
                    found.setdefault(wanted[crc], text[words[first].start() : words[last].end()])
    return found


def labelled_threads(cases: Path) -> list[Thread]:
    own = [*_family_threads("families", own_families()), *_written_threads()]
    copies = [*map(_as_saved_page, own), *chain.from_iterable(map(_earlier_states, own))]
    return [*_public_threads(cases), *_family_threads("ops", ops_families(cases)), *own, *copies]


def _public_threads(cases: Path) -> Iterator[Thread]:
    given = {
        row["expect"][0]: (name, row)
        for name in ("threads", "support")
        for row in rows(cases / name / "queries.jsonl")
    }
    marked = {row["key"]: row for row in rows(*sorted(THREADS.glob("*.jsonl")))}
    for ticket in _tickets(cases):
        key = ticket["key"]
        if key not in given and key not in marked:
            continue
        document = mapping.to_document(ticket) if "fields" in ticket else own_format.to_document(ticket)
        tracker = TRACKERS.get(key.partition("-")[0], "apache")
        if key in given:
            name, row = given.pop(key)
            yield Thread(name, tracker, document, _terms(row))
        else:
            yield Thread(tracker, tracker, document, _marked_terms(document, marked.pop(key)))


def _tickets(cases: Path) -> Iterator[Row]:
    for path in sorted(path for pattern in TICKET_FILES for path in cases.glob(pattern)):
        with lzma.open(path, "rt") as lines:
            yield from map(json.loads, lines)


def _marked_terms(document: Document, marks: Row) -> Terms:
    listed = {label: marks[label.name.lower()] for label in Label if label.name.lower() in marks}
    phrases = find_phrases(document, set(chain(*listed.values())))
    terms: Terms = {}
    for label, checksums in listed.items():
        found = [phrases[mark] for mark in checksums if mark in phrases]
        if found or not checksums:
            terms[label] = found
    return terms


def _family_threads(source: str, families: list[Family]) -> Iterator[Thread]:
    for family in families:
        for document in family.documents:
            tracker = "ops" if source == "ops" else "written"
            yield Thread(source, tracker, document, _terms(family.terms[document.key]))


def _written_threads() -> Iterator[Thread]:
    for path in sorted(THREADS.glob("*.yaml")):
        for ticket in yaml.safe_load(path.read_text())["tickets"]:
            yield Thread("written", "written", own_format.to_document(ticket), _terms(ticket))


def _terms(row: Mapping[str, list[str] | None]) -> Terms:
    found = {label: row.get(f"{label.name.lower()}_terms") for label in Label}
    terms = {label: list(map(str, listed)) for label, listed in found.items() if listed is not None}
    # The public sets count a workaround as a fix, so no fix means neither.
    if terms.get(Label.FIX) == []:
        terms.setdefault(Label.WORKAROUND, [])
    return terms


def _as_saved_page(thread: Thread) -> Thread:
    """The same thread as a page saved from a browser gives it: one long entry, with no authors."""
    text = "\n\n".join(entry.text for entry in thread.document.entries)
    page = DocumentEntry(native_id="page", kind=EntryKind.COMMENT, text=text)
    document = replace(thread.document, entries=(page,))
    return replace(thread, source="pages", document=document, weight=COPY_WEIGHT)


def _earlier_states(thread: Thread) -> Iterator[Thread]:
    """The thread while it was open: just before its cause was given, and just after."""
    entries = thread.document.entries
    causes = [at for at, entry in enumerate(entries) if holds(entry.text, thread.terms.get(Label.CAUSE, []))]
    for count in (causes[0], causes[0] + 1) if causes else ():
        if 0 < count < len(entries):
            written = " ".join(entry.text for entry in entries[:count])
            terms = {
                label: [phrase for phrase in thread.terms[label] if holds(written, [phrase])]
                for label in COMPETING
                if label in thread.terms
            }
            document = replace(
                thread.document, entries=entries[:count], status=Status.OPEN, fix_versions=(), changes=()
            )
            yield Thread("unfinished", thread.tracker, document, terms, COPY_WEIGHT)
