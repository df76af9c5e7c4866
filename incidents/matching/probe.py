"""A query as terms: how rare each is, and in which part of the query it stands."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from incidents.analysis.profile import signature_term
from incidents.analysis.query import Query
from incidents.analysis.signatures.model import Grade, Signature
from incidents.analysis.terms import Terms, as_terms, class_of, positions, text_terms
from incidents.analysis.vocabulary import terms_with_concepts
from incidents.matching.outline import outline_of
from incidents.matching.rarity import Floats, Rarity

MAX_TERMS = 700
MAX_SIGNATURES_AS_WORDS = 12

_PLACE_LABELS = ("cluster", "namespace", "container", "service", "name", "instance", "node", "host")


class Part(IntEnum):
    HEAD = 0  # a report's title, an alert's summary, or a log's first error
    ERRORS = 1
    PROSE = 2
    PLACE = 3  # an alert's workload, host and cluster
    NAME = 4  # an alert's name
    SIGNATURES = 5  # the words of its signatures, which a ticket without a log may still use


_PROMINENCE = np.array([1.5, 0.5, 0.5, 0, 0, 0.5], np.float32)  # by Part


@dataclass(frozen=True)
class Probe:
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


def probe_for(query: Query, rarity: Rarity) -> Probe:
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
    return Probe(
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
    names = (query.labels.get(label, "").partition(".")[0].partition(":")[0] for label in _PLACE_LABELS)
    return [query.workload, *names]


def _joined(terms: Iterable[Terms]) -> Terms:
    return np.concatenate([as_terms([]), *terms])
