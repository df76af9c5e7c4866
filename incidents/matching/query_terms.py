"""A query as terms: how rare each is, and in which part of the query it stands."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incidents.analysis.lines import LogLine
from incidents.analysis.lines.wording import DENIED, reads_as_prose, reads_as_title
from incidents.analysis.profile import signature_term
from incidents.analysis.query import Query
from incidents.analysis.signatures.model import Grade, Signature
from incidents.analysis.statistics import TermStatistics
from incidents.analysis.terms import TermClass, Terms, as_terms, class_of, positions, term, text_terms
from incidents.analysis.vocabulary import concepts_in, terms_with_concepts

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

PRIOR_STRENGTH = 100  # in documents
RARE_SHARE = 0.002

MAX_TERMS = 700
MAX_LINES = 400
MAX_MESSAGES = 12
MAX_CLAUSES = 12
MAX_PHRASE = 60  # in words
MAX_SIGNATURES_AS_WORDS = 12
# The lines beside an error that are its innermost frames, or the rest of its message.
LINES_BESIDE_ERROR = 4
QUESTION_WORDS = 30
WORDS_OF_A_LOG = 40
PROSE_OF_A_REPORT = 150  # characters

_URL = re.compile(r"https?://\S+")
_CLAUSE_END = re.compile(r"[:;.] |[()]")
_DIGITS = re.compile(r"\d+")
_FRAME = re.compile(r'at \S+\(|File "|Traceback \(')


class Style(IntEnum):
    """A query is a blend of these, and the model has weights for each."""

    LOG = 0
    TRACE = 1  # a log whose errors are a program's exceptions
    REPORT = 2
    QUESTION = 3
    ALERT = 4
    LINE = 5  # a few words of an error, without its log


class Part(IntEnum):
    HEAD = 0  # a report's title, an alert's summary, or a log's first error
    ERRORS = 1
    PROSE = 2
    PLACE = 3  # an alert's workload, host and cluster
    NAME = 4  # an alert's name
    SIGNATURES = 5  # the words of its signatures, which a ticket without a log may still use
    BACKGROUND = 6  # only there: such a term can count for a ticket, and never against it


_PROMINENCE = np.array([1.5, 0.5, 0.5, 0, 0, 0.5, -0.6], np.float32)  # by Part


@dataclass(frozen=True)
class QueryTerms:
    query: Query
    terms: Terms  # sorted
    counts: Floats
    rarity: Floats
    frequencies: NDArray[np.int32]
    parts: Mask  # a row for each term, a column for each Part
    messages: Mask  # a column for each error message, the innermost last; without any, for the head
    clauses: Mask  # likewise for their clauses
    phrases: list[NDArray[np.intp]]  # for each message, the places of its word pairs in order
    style: Floats
    signatures: list[Signature]

    @cached_property
    def weights(self) -> Floats:
        weights: Floats = self.rarity**2 * ~self.parts[:, Part.BACKGROUND]
        return weights

    @property
    def emphasis(self) -> Floats:
        """How much each term matters, for choosing among them."""
        return _emphasis(self.rarity, self.parts)

    def of_class(self, term_class: TermClass) -> Mask:
        is_of_class: Mask = class_of(self.terms) == term_class.value
        return is_of_class


def terms_of(query: Query, statistics: TermStatistics) -> QueryTerms:
    lines = _distinct_lines(query)
    texts = [_own_words(line.text, query) for line in lines]
    in_order = list(map(text_terms, texts))
    errors, messages = _errors(lines, query)
    prose = [number for number, line in enumerate(lines) if not line.is_logged and reads_as_prose(line.text)]
    has_title = bool(lines) and (
        query.is_bare_alert or (not lines[0].is_logged and reads_as_title(lines[0].text))
    )
    head = [0][: len(lines)] if has_title or not errors else (messages or errors)[:1]
    messages = messages or head

    def of_lines(numbers: Iterable[int]) -> Terms:
        terms = _joined(in_order[number] for number in numbers)
        return np.concatenate([terms, concepts_in(terms)])

    signatures = [sighting.signature for sighting in query.sightings]
    worded = (s.text for s in signatures[:MAX_SIGNATURES_AS_WORDS] if s.grade is not Grade.ALERT_NAME)
    of_signatures = as_terms(map(signature_term, signatures))
    members = {
        Part.HEAD: of_lines(head),
        Part.ERRORS: of_lines(errors),
        Part.PROSE: of_lines(prose),
        Part.PLACE: _joined(map(terms_with_concepts, _places(query))),
        Part.NAME: terms_with_concepts(query.alert_name),
        Part.SIGNATURES: _joined(map(terms_with_concepts, worded)),
    }
    evidence = [of_lines(range(len(lines))), members[Part.SIGNATURES], of_signatures]
    background = [terms_with_concepts(_own_words(query.background, query))]
    (evidence if query.is_bare_alert else background).append(members[Part.PLACE])
    terms, counts = np.unique(_joined([*evidence, *background]), return_counts=True)
    parts = _membership(terms, [*members.values(), _joined(evidence)])
    parts[:, Part.BACKGROUND] ^= True
    frequencies = statistics.frequencies(terms)
    rarities = rarity(terms, statistics)

    if len(terms) > MAX_TERMS:
        priority = _emphasis(rarities, parts) * np.where(frequencies, 1, 0.5)
        priority[positions(terms, of_signatures)[0]] += 10
        kept = np.sort(np.argsort(-priority, kind="stable")[:MAX_TERMS])
        terms, counts, parts = terms[kept], counts[kept], parts[kept]
        rarities, frequencies = rarities[kept], frequencies[kept]
    clauses = [
        clause for number in messages for clause in _CLAUSE_END.split(texts[number]) if " " in clause.strip()
    ]
    clauses = list(dict.fromkeys(reversed(clauses)))[:MAX_CLAUSES][::-1]
    of_messages = [in_order[number] for number in messages] or [members[Part.HEAD]]
    return QueryTerms(
        query,
        terms,
        counts.astype(np.float32),
        rarities,
        frequencies,
        parts,
        _membership(terms, of_messages),
        _membership(terms, list(map(text_terms, clauses)) or of_messages),
        [_phrase(terms, message) for message in of_messages],
        _style(query, lines, prose, has_title),
        signatures,
    )


def rarity(terms: Terms, statistics: TermStatistics) -> Floats:
    """Inverse document frequency, scaled so that a term of one problem has about 1.

    Five documents cannot say which words are common, so a prior helps.
    """
    common, shares = _common_words()
    places, found = positions(common, terms)
    prior = np.where(found, shares[places], RARE_SHARE) if len(common) else RARE_SHARE
    documents = statistics.problems + PRIOR_STRENGTH
    rarest = np.log(documents / (1 + PRIOR_STRENGTH * RARE_SHARE))
    scaled: Floats = (
        np.log(documents / (np.maximum(statistics.frequencies(terms), 1) + PRIOR_STRENGTH * prior)) / rarest
    )
    return scaled.astype(np.float32)


@cache
def _common_words() -> tuple[Terms, Floats]:
    lines = files(__package__).joinpath("model/common-words.tsv").read_text("utf-8").splitlines()
    shares = {term(word): float(share) for word, share in map(str.split, lines)}
    ordered = sorted(shares)
    return as_terms(ordered), np.array([shares[word] for word in ordered], np.float32)


def _distinct_lines(query: Query) -> list[LogLine]:
    """Without conditions that do not hold. Of a very long text, the errors come first."""
    distinct: dict[str, LogLine] = {}
    for line in query.lines:
        if line.is_error or len(query.lines) == 1 or not DENIED.search(line.text):
            distinct.setdefault(_DIGITS.sub("", line.text), line)
    lines = list(distinct.values())
    if len(lines) <= MAX_LINES:
        return lines
    errors = set(_errors(lines, query)[0])
    chosen = sorted(range(len(lines)), key=lambda number: number not in errors)[:MAX_LINES]
    return [lines[number] for number in sorted(chosen)]


def _errors(lines: list[LogLine], query: Query) -> tuple[list[int], list[int]]:
    """The numbers of the errors' lines with their innermost frames, and of their messages alone."""
    starts = [line.start for line in lines]
    sighted = np.searchsorted(starts, [sighting.start for sighting in query.sightings], side="right") - 1
    found = {number for number, line in enumerate(lines) if line.is_error} | set(
        sighted[sighted >= 0].tolist()
    )
    messages = []
    for number in sorted(found):
        # Python prints a frame's source under it, and the exception last.
        is_source = 0 < number < len(lines) - 1 and lines[number - 1].text.startswith('File "')
        if not _FRAME.match(lines[number].text) and not (
            is_source and not lines[number].is_logged and ": " not in lines[number].text
        ):
            messages.append(number)
    errors = set(messages)
    for number in messages:
        before = range(max(number - LINES_BESIDE_ERROR, 0), number)
        if any(lines[other].text.startswith('File "') for other in before[-2:]):
            errors.update(before)
        for following in range(number + 1, min(number + 1 + LINES_BESIDE_ERROR, len(lines))):
            if lines[following].is_logged or lines[following].text.startswith("Traceback"):
                break
            errors.add(following)
    half = MAX_MESSAGES // 2
    return sorted(errors or found), messages[:half] + messages[half:][-half:]


def _own_words(text: str, query: Query) -> str:
    """Without links, a label's name, and the domain that all of a team's hosts share."""
    name, _, value = text.partition("=")
    text = _URL.sub(" ", value if name in query.labels else text)
    return text.replace(domain, " ") if (domain := query.subject.domain) else text


def _places(query: Query) -> list[str]:
    subject = query.subject
    names = [subject.workload, subject.cluster, subject.namespace, subject.container, subject.service]
    return list(filter(None, [*names, subject.unit, subject.short_host]))


def _style(query: Query, lines: list[LogLine], prose: list[int], has_title: bool) -> Floats:
    style = np.zeros(len(Style), np.float32)
    if query.is_bare_alert:
        style[Style.ALERT] = 1
        return style
    words = sum(len(line.text.split()) for line in lines)
    if len(lines) <= 1 and has_title and words <= QUESTION_WORDS:
        # Programs start with a capital, and keep it short.
        style[Style.LINE] = 0.7 * (
            bool(lines) and lines[0].text[0].isupper() and not query.text.endswith("?")
        )
        style[Style.QUESTION] = 1 - style[Style.LINE]
        return style
    written = sum(len(lines[number].text) for number in prose if not lines[number].is_error)
    grades = {sighting.signature.grade for sighting in query.sightings}
    is_trace = Grade.EXCEPTION in grades and Grade.DIAGNOSIS not in grades
    style[Style.REPORT] = 0.5 * has_title + 0.5 * min(written / PROSE_OF_A_REPORT, 1)
    style[Style.TRACE if is_trace else Style.LOG] = 1 - style[Style.REPORT]
    if len(lines) <= LINES_BESIDE_ERROR and not any(line.is_logged for line in lines):
        brevity = min(max(2 - 2 * words / WORDS_OF_A_LOG, 0), 1)
        style *= 1 - brevity
        style[Style.LINE] = brevity
    return style


def _phrase(terms: Terms, message: Terms) -> NDArray[np.intp]:
    places, found = positions(terms, message[class_of(message) == TermClass.PAIR.value][:MAX_PHRASE])
    return places[found]


def _emphasis(rarities: Floats, parts: Mask) -> Floats:
    emphasis: Floats = rarities * (1 + parts @ _PROMINENCE)
    return emphasis


def _membership(terms: Terms, groups: list[Terms]) -> Mask:
    """A row for each of the sorted terms, a column for each group."""
    places, found = positions(terms, _joined(groups))
    columns = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    members = np.zeros((len(terms), len(groups)), np.bool_)
    members[places[found], columns[found]] = True
    return members


def _joined(terms: Iterable[Terms]) -> Terms:
    return np.concatenate([np.empty(0, np.int32), *terms])
