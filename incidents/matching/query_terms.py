"""A query as terms: how rare each is, and in which part of the query it stands."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incidents.analysis.lines import LogLine, unwrap
from incidents.analysis.profile import signature_term
from incidents.analysis.query import Query
from incidents.analysis.signatures.model import Grade, Signature
from incidents.analysis.statistics import TermStatistics
from incidents.analysis.terms import STOP_WORDS, Terms, as_terms, class_of, positions, term, text_terms
from incidents.analysis.vocabulary import terms_with_concepts

Floats = NDArray[np.floating[Any]]

PRIOR_STRENGTH = 100  # in documents
RARE_SHARE = 0.002


@dataclass(frozen=True)
class Rarity:
    statistics: TermStatistics

    def of(self, terms: Terms) -> Floats:
        """Inverse document frequency, scaled so that a term of one problem has about 1."""
        common, shares = _common_words()
        places, found = positions(common, terms)
        prior = np.where(found, shares[places], RARE_SHARE) if len(common) else RARE_SHARE
        documents = self.statistics.problems + PRIOR_STRENGTH
        frequencies = np.maximum(self.statistics.frequencies(terms), 1)
        rarest = np.log(documents / (1 + PRIOR_STRENGTH * RARE_SHARE))
        scaled: Floats = (np.log(documents / (frequencies + PRIOR_STRENGTH * prior)) / rarest).astype(
            np.float32
        )
        return scaled


@cache
def _common_words() -> tuple[Terms, Floats]:
    lines = files(__package__).joinpath("model/common-words.tsv").read_text("utf-8").splitlines()
    shares = {term(word): float(share) for word, share in map(str.split, lines)}
    ordered = sorted(shares)
    return as_terms(ordered), np.array([shares[word] for word in ordered], np.float32)


MAX_LINES = 400
MAX_LINE_LENGTH = 4000
# The lines that follow an error are its top frames, or the rest of its message.
LINES_AFTER_ERROR = 4
MAX_CLAUSES = 12
QUESTION_WORDS = 30
PROSE_OF_A_REPORT = 150  # characters

_URL = re.compile(r"https?://\S+")
_CLAUSE_END = re.compile(r"[:;.] |[()]")
_LABEL_NAME = re.compile(r"^\w+=")


class Style(IntEnum):
    """A query is a blend of these, and the model has weights for each."""

    LOG = 0
    TRACE = 1  # a log whose errors are a program's exceptions
    REPORT = 2
    QUESTION = 3
    ALERT = 4


@dataclass(frozen=True)
class Outline:
    texts: list[str]
    head: list[int]  # these three are places in `texts`
    errors: list[int]
    prose: list[int]
    clauses: list[str]  # of the first error lines
    style: Floats


def outline_of(query: Query) -> Outline:
    lines = _distinct_lines(unwrap(query.unquoted), query)
    texts = [_own_words(line.text[:MAX_LINE_LENGTH], query) for line in lines]
    errors = _error_lines(lines, query)
    prose = [number for number, line in enumerate(lines) if _reads_as_prose(line)]
    has_title = query.is_alert or (bool(lines) and _reads_as_title(lines[0]))
    head = [0][: len(lines)] if has_title or not errors else errors[:1]
    failing = [texts[number] for number in errors if lines[number].is_error][:MAX_CLAUSES]
    clauses = [clause for text in failing for clause in _CLAUSE_END.split(text) if " " in clause.strip()]
    return Outline(texts, head, errors, prose, clauses[:MAX_CLAUSES], _style(query, lines, prose, has_title))


def _distinct_lines(lines: list[LogLine], query: Query) -> list[LogLine]:
    """Of a very long paste, the errors and what follows them come first."""
    distinct = list({re.sub(r"\d+", "", line.text): line for line in reversed(lines)}.values())
    distinct.sort(key=lambda line: line.start)
    if len(distinct) <= MAX_LINES:
        return distinct
    errors = set(_error_lines(distinct, query))
    chosen = sorted(range(len(distinct)), key=lambda number: number not in errors)[:MAX_LINES]
    return [distinct[number] for number in sorted(chosen)]


def _error_lines(lines: list[LogLine], query: Query) -> list[int]:
    starts = [line.start for line in lines]
    sighted = np.searchsorted(starts, [sighting.start for sighting in query.sightings], side="right") - 1
    errors = {number for number, line in enumerate(lines) if line.is_error}
    errors.update(sighted[sighted >= 0].tolist())
    for number in list(errors):
        for following in range(number + 1, min(number + 1 + LINES_AFTER_ERROR, len(lines))):
            if lines[following].is_logged:
                break
            errors.add(following)
    return sorted(errors)


def _own_words(text: str, query: Query) -> str:
    """Without links, a label's name, and the domain that all of a team's hosts share."""
    if text.partition("=")[0] in query.labels:
        text = _LABEL_NAME.sub("", text)
    text = _URL.sub(" ", text)
    return text.replace(domain, " ") if (domain := query.subject.domain) else text


def _reads_as_prose(line: LogLine) -> bool:
    words = [] if line.is_logged else line.text.lower().split()
    return len(words) >= 5 and sum(word in STOP_WORDS for word in words) >= 0.15 * len(words)


def _reads_as_title(line: LogLine) -> bool:
    return not line.is_logged and len(line.text) < 250 and not re.search(r"[:={$#]", line.text[:80])


def _style(query: Query, lines: list[LogLine], prose: list[int], has_title: bool) -> Floats:
    style = np.zeros(len(Style), np.float32)
    if query.is_alert:
        style[Style.ALERT] = 1
    elif len(lines) <= 1 and has_title and len(query.text.split()) <= QUESTION_WORDS:
        style[Style.QUESTION] = 1
    else:
        written = sum(len(lines[number].text) for number in prose if not lines[number].is_error)
        style[Style.REPORT] = 0.5 * has_title + 0.5 * min(written / PROSE_OF_A_REPORT, 1)
        grades = {sighting.signature.grade for sighting in query.sightings}
        is_trace = Grade.EXCEPTION in grades and Grade.DIAGNOSIS not in grades
        style[Style.TRACE if is_trace else Style.LOG] = 1 - style[Style.REPORT]
    return style


MAX_TERMS = 700
MAX_SIGNATURES_AS_WORDS = 12


class Part(IntEnum):
    HEAD = 0  # a report's title, an alert's summary, or a log's first error
    ERRORS = 1
    PROSE = 2
    PLACE = 3  # an alert's workload, host and cluster
    NAME = 4  # an alert's name
    SIGNATURES = 5  # the words of its signatures, which a ticket without a log may still use


_PROMINENCE = np.array([1.5, 0.5, 0.5, 0, 0, 0.5], np.float32)  # by Part


@dataclass(frozen=True)
class QueryTerms:
    query: Query
    terms: Terms  # sorted
    counts: Floats
    rarity: Floats
    frequencies: NDArray[np.int32]
    parts: NDArray[np.bool_]  # a row for each term, a column for each Part
    clauses: NDArray[np.bool_]  # a column for each clause of the error lines; without any, for the head
    style: Floats
    signatures: list[Signature]

    @property
    def emphasis(self) -> Floats:
        """How much each term matters, for choosing among them."""
        return _emphasis(self.rarity, self.parts)

    def of_class(self, term_class: int) -> NDArray[np.bool_]:
        is_of_class: NDArray[np.bool_] = class_of(self.terms) == term_class
        return is_of_class


def terms_of(query: Query, rarity: Rarity) -> QueryTerms:
    outline = outline_of(query)
    by_line = [terms_with_concepts(text) for text in outline.texts]
    signatures = [sighting.signature for sighting in query.sightings]
    worded = (s.text for s in signatures[:MAX_SIGNATURES_AS_WORDS] if s.grade is not Grade.ALERT_NAME)
    members = {
        Part.HEAD: _joined(by_line[number] for number in outline.head),
        Part.ERRORS: _joined(by_line[number] for number in outline.errors),
        Part.PROSE: _joined(by_line[number] for number in outline.prose),
        Part.PLACE: _joined(map(terms_with_concepts, _places(query))),
        Part.NAME: terms_with_concepts(query.alert_name),
        Part.SIGNATURES: _joined(map(terms_with_concepts, worded)),
    }
    of_signatures = as_terms(map(signature_term, signatures))
    everything = _joined([*by_line, members[Part.PLACE], members[Part.SIGNATURES], of_signatures])
    terms, counts = np.unique(everything, return_counts=True)
    parts = _membership(terms, members.values())
    rarities, frequencies = rarity.of(terms), rarity.statistics.frequencies(terms)

    priority = _emphasis(rarities, parts) + 10 * np.isin(terms, of_signatures)
    kept = np.sort(np.argsort(-priority * np.where(frequencies, 1, 0.5), kind="stable")[:MAX_TERMS])
    return QueryTerms(
        query,
        terms[kept],
        counts[kept].astype(np.float32),
        rarities[kept],
        frequencies[kept],
        parts[kept],
        _membership(terms[kept], list(map(text_terms, outline.clauses)) or [members[Part.HEAD]]),
        outline.style,
        signatures,
    )


def _emphasis(rarity: Floats, parts: NDArray[np.bool_]) -> Floats:
    emphasis: Floats = rarity * (1 + parts @ _PROMINENCE)
    return emphasis


def _membership(terms: Terms, groups: Iterable[Terms]) -> NDArray[np.bool_]:
    return np.stack([positions(np.unique(group), terms)[1] for group in groups], axis=1)


def _places(query: Query) -> list[str]:
    subject = query.subject
    return [
        subject.workload,
        subject.cluster,
        subject.namespace,
        subject.container,
        subject.service,
        subject.unit,
        subject.short_host,
    ]


def _joined(terms: Iterable[Terms]) -> Terms:
    return np.concatenate([as_terms([]), *terms])
