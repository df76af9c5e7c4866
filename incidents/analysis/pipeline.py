"""The whole analysis of a document."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from incidents.analysis.findings import find_quotes, split_problems
from incidents.analysis.findings.model import FindingState, Quote, Scope, Span
from incidents.analysis.profile import Field, TermProfile, signature_terms
from incidents.analysis.sanitising import sanitise
from incidents.analysis.signatures import extract_signatures
from incidents.analysis.signatures.model import Signature
from incidents.analysis.vocabulary import terms_with_concepts
from incidents.documents import Document, DocumentEntry, EntryKind, TicketType

# Raise it when signatures, findings or terms change: stored incidents are then rebuilt in the background.
ANALYSER_VERSION = 2

MAX_SIGNATURES = 120
MAX_FIELD_LENGTH = 200_000

_QUOTED_REPLY = re.compile(r"^> .*", re.MULTILINE)
_URL = re.compile(r"https?://[^\s)\]>\"]+")


@dataclass(frozen=True, slots=True)
class ProblemAnalysis:
    scope: Scope
    signatures: dict[Signature, Span]  # where each first occurs; an empty entry id means the title
    quotes: list[Quote]
    profile: TermProfile
    unanswered: bool


@dataclass(frozen=True, slots=True)
class Analysis:
    document: Document  # sanitised
    problems: list[ProblemAnalysis]


@dataclass(frozen=True, slots=True)
class _Passage:
    field: Field
    entry_id: str
    start: int
    text: str


@dataclass(frozen=True, slots=True)
class _Signatures:
    spans: dict[Signature, Span]
    by_field: list[list[Signature]]


def analyse(document: Document) -> Analysis:
    return analyse_all([document])[0]


def analyse_all(documents: Iterable[Document]) -> list[Analysis]:
    """Step by step, not document by document: each step's code and tables stay in the processor's cache."""
    analyses = [Analysis(sanitise(document), []) for document in documents]
    scopes = [(analysis, scope) for analysis in analyses for scope in split_problems(analysis.document)]
    quotes = [find_quotes(analysis.document, scope) for analysis, scope in scopes]
    passages = [
        list(_passages(analysis.document, scope, quoted))
        for (analysis, scope), quoted in zip(scopes, quotes, strict=True)
    ]
    signatures = list(map(_signatures, passages))
    profiles = list(map(_profile, passages, quotes, signatures))
    for (analysis, scope), found, quoted, profile in zip(scopes, signatures, quotes, profiles, strict=True):
        entries = analysis.document.entries
        unanswered = bool(entries) and all(entry.is_bot for entry in entries)
        analysis.problems.append(ProblemAnalysis(scope, found.spans, quoted, profile, unanswered))
    return analyses


def _signatures(passages: list[_Passage]) -> _Signatures:
    found = _Signatures({}, [[] for _ in Field])
    # The title comes last, as an occurrence in an entry has more to show.
    for passage in [*passages[1:], passages[0]]:
        for sighting in extract_signatures(passage.text):
            if len(found.spans) < MAX_SIGNATURES or sighting.signature in found.spans:
                span = Span(passage.entry_id, passage.start + sighting.start, passage.start + sighting.end)
                found.spans.setdefault(sighting.signature, span)
                found.by_field[passage.field].append(sighting.signature)
    return found


def _profile(passages: list[_Passage], quotes: list[Quote], signatures: _Signatures) -> TermProfile:
    texts = ["\n".join(passage.text for passage in passages if passage.field == field) for field in Field]
    texts[Field.FINDINGS] = "\n".join(quote.text for quote in quotes if quote.state == FindingState.CONFIRMED)
    return TermProfile.of(
        [
            np.concatenate([terms_with_concepts(_own_words(text)), signature_terms(found)])
            for text, found in zip(texts, signatures.by_field, strict=True)
        ]
    )


def _passages(document: Document, scope: Scope, quotes: list[Quote]) -> Iterator[_Passage]:
    """The title, then the text that counts as evidence: no bot chatter, nothing that was ruled out."""
    titles = [scope.title or document.title]
    if document.type == TicketType.RUNBOOK and not scope.anchor:
        titles.append(document.key)
    yield _Passage(Field.TITLE, "", 0, "\n".join(titles))
    entries = {entry.native_id: entry for entry in document.entries}
    ruled_out = [quote.span for quote in quotes if quote.state == FindingState.RULED_OUT]
    for number, span in enumerate(scope.spans):
        entry = entries[span.entry_id]
        if not entry.is_bot or entry.kind != EntryKind.COMMENT:
            opens = number == 0 or entry.kind in (EntryKind.DESCRIPTION, EntryKind.SECTION)
            text = _blanked(entry, ruled_out)[span.start : span.end]
            yield _Passage(Field.DESCRIPTION if opens else Field.COMMENTS, span.entry_id, span.start, text)


def _blanked(entry: DocumentEntry, spans: list[Span]) -> str:
    text = entry.text
    for span in spans:
        if span.entry_id == entry.native_id:
            text = text[: span.start] + " " * (span.end - span.start) + text[span.end :]
    return text


def _own_words(text: str) -> str:
    return _URL.sub(" ", _QUOTED_REPLY.sub("", text[:MAX_FIELD_LENGTH]))
