"""The whole analysis of a document."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass

import numpy as np

from incidents.analysis.blocks import BlockKind, split_blocks
from incidents.analysis.findings import find_quotes, split_problems
from incidents.analysis.findings.changes import relayed_commit
from incidents.analysis.findings.model import FindingKind, FindingState, ProblemScope, Quote, Span
from incidents.analysis.profile import Field, TermProfile, signature_terms
from incidents.analysis.sanitising import sanitise
from incidents.analysis.signatures import extract_signatures
from incidents.analysis.signatures.model import Signature
from incidents.analysis.vocabulary import terms_with_concepts
from incidents.documents import Document, DocumentEntry, EntryKind, TicketType
from incidents.plain_text import has_quoted_lines

# Raise it when signatures, findings or terms change: stored incidents are then rebuilt in the background.
ANALYSER_VERSION = 4

MAX_SIGNATURES = 120
MAX_FIELD_LENGTH = 200_000
LIKELY = 0.2  # a passage's chance of being the cause or a remedy

_QUOTED_REPLY = re.compile(r"\n> .*")  # `re` finds a line break far sooner than a line's start
_QUOTATION = re.compile(r"^>.*(?:\n>.*)*", re.MULTILINE)
_MARKERS = re.compile(r"^(?:> ?)+", re.MULTILINE)
_URL = re.compile(r"https?://[^\s)\]>\"]+")


@dataclass(frozen=True)
class ProblemAnalysis:
    scope: ProblemScope
    signatures: dict[Signature, Span]  # where each first occurs; an empty entry id means the title
    quotes: list[Quote]
    profile: TermProfile
    unanswered: bool


@dataclass(frozen=True)
class Analysis:
    document: Document  # sanitised
    problems: list[ProblemAnalysis]


@dataclass(frozen=True, slots=True)
class _Evidence:
    field: Field
    entry_id: str
    start: int
    text: str
    heading: str = ""


@dataclass(frozen=True, slots=True)
class _Signatures:
    spans: dict[Signature, Span]
    by_field: list[list[Signature]]


def analyse(document: Document) -> Analysis:
    return analyse_all([document])[0]


def analyse_all(documents: Iterable[Document], boilerplate: Set[int] = frozenset()) -> list[Analysis]:
    """Step by step, not document by document: each step's code and tables stay in the processor's cache.

    `boilerplate` holds the templates of sentences that are never quoted.
    """
    analyses = [Analysis(sanitise(document), []) for document in documents]
    scopes = [(analysis, scope) for analysis in analyses for scope in split_problems(analysis.document)]
    quotes = [find_quotes(analysis.document, scope, boilerplate=boilerplate) for analysis, scope in scopes]
    evidence = [
        list(_evidence(analysis.document, scope, quoted))
        for (analysis, scope), quoted in zip(scopes, quotes, strict=True)
    ]
    signatures = list(map(_signatures, evidence))
    profiles = list(map(_profile, evidence, quotes, signatures))
    for (analysis, scope), found, quoted, profile in zip(scopes, signatures, quotes, profiles, strict=True):
        entries = analysis.document.entries
        unanswered = bool(entries) and all(entry.is_bot for entry in entries)
        analysis.problems.append(ProblemAnalysis(scope, found.spans, quoted, profile, unanswered))
    return analyses


def _signatures(evidence: list[_Evidence]) -> _Signatures:
    found = _Signatures({}, [[] for _ in Field])
    # The title comes last, as an occurrence in an entry has more to show.
    for piece in [*evidence[1:], evidence[0]]:
        for sighting in extract_signatures(piece.text):
            if len(found.spans) < MAX_SIGNATURES or sighting.signature in found.spans:
                span = Span(piece.entry_id, piece.start + sighting.start, piece.start + sighting.end)
                found.spans.setdefault(sighting.signature, span)
                found.by_field[piece.field].append(sighting.signature)
    return found


def _profile(evidence: list[_Evidence], quotes: list[Quote], signatures: _Signatures) -> TermProfile:
    texts: list[list[str]] = [[] for _ in Field]
    for piece in evidence:
        texts[piece.field] += (piece.heading, piece.text)
    texts[Field.FINDINGS] = _best_of_each_kind(quotes)
    return TermProfile.of(
        [
            np.concatenate([terms_with_concepts(_own_words("\n".join(text))), signature_terms(found)])
            for text, found in zip(texts, signatures.by_field, strict=True)
        ]
    )


def _best_of_each_kind(quotes: list[Quote]) -> list[str]:
    """Ranking claims nothing, so where a cause or remedy is not stated, the likeliest passage stands in."""
    best: dict[FindingKind, str] = {}
    for quote in sorted(quotes, key=lambda quote: (quote.state != FindingState.CONFIRMED, -quote.confidence)):
        is_likely = (
            quote.state in (FindingState.PASSAGE, FindingState.PROPOSED) and quote.confidence >= LIKELY
        )
        if quote.state == FindingState.CONFIRMED or is_likely:
            best.setdefault(quote.kind, quote.text)
    return list(best.values())


def _evidence(document: Document, scope: ProblemScope, quotes: list[Quote]) -> Iterator[_Evidence]:
    """The title, then the text that counts: no bot's chatter, nothing that was ruled out."""
    titles = [scope.title or document.title]
    if document.type == TicketType.RUNBOOK and not scope.anchor:
        titles.append(document.key)
    yield _Evidence(Field.TITLE, "", 0, "\n".join(titles))
    entries = {entry.native_id: entry for entry in document.entries}
    ruled_out = [quote.span for quote in quotes if quote.state == FindingState.RULED_OUT]
    commits: set[str] = set()
    earlier = ""
    for number, span in enumerate(scope.spans):
        entry = entries[span.entry_id]
        if not entry.is_bot or entry.kind != EntryKind.COMMENT:
            opens = number == 0 or entry.kind in (EntryKind.DESCRIPTION, EntryKind.SECTION)
            text = _with_pasted_logs(_blanked(entry, ruled_out)[span.start : span.end], earlier)
            earlier += text[: max(MAX_FIELD_LENGTH - len(earlier), 0)]
            heading = entry.title if entry.kind == EntryKind.SECTION and entry.title not in titles else ""
            yield _Evidence(
                Field.DESCRIPTION if opens else Field.COMMENTS, span.entry_id, span.start, text, heading
            )
        elif (commit := relayed_commit(entry)) and commit.change.title not in commits:
            commits.add(commit.change.title)
            yield _Evidence(
                Field.COMMENTS, span.entry_id, commit.start, entry.text[commit.start : commit.end]
            )


def _with_pasted_logs(text: str, earlier: str) -> str:
    """A log in a quotation counts unless it repeats an earlier entry. Blanks replace its markers."""
    if not has_quoted_lines(text):
        return text
    # A mail program wraps what it quotes anew.
    said = "".join(earlier.replace(">", "").split())

    def unmarked(quotation: re.Match[str]) -> str:
        marked = quotation[0]
        bare = _MARKERS.sub(lambda markers: " " * len(markers[0]), marked)
        pieces: list[str] = []
        position = 0
        for kind, start, end in split_blocks(bare):
            longest = max(bare[start:end].split("\n"), key=len)
            if kind is BlockKind.LOG and "".join(longest.replace(">", "").split()) not in said:
                pieces += (marked[position:start], bare[start:end])
                position = end
        return "".join([*pieces, marked[position:]])

    return _QUOTATION.sub(unmarked, text)


def _blanked(entry: DocumentEntry, spans: list[Span]) -> str:
    text = entry.text
    for span in spans:
        if span.entry_id == entry.native_id:
            text = text[: span.start] + " " * (span.end - span.start) + text[span.end :]
    return text


def _own_words(text: str) -> str:
    return _URL.sub(" ", _QUOTED_REPLY.sub("", "\n" + text[:MAX_FIELD_LENGTH]))
