"""From a query to its contenders in order, each incident once."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from incidents.analysis.profile import Field
from incidents.analysis.query import Query
from incidents.analysis.statistics import TermStatistics
from incidents.analysis.terms import TermClass, Terms, class_of
from incidents.documents import TicketType
from incidents.matching.features import Features, Overlap, ranking_features
from incidents.matching.query_terms import Floats, rarity, terms_of
from incidents.matching.retrieval import CANDIDATES, Contender, Corpus, index_weights


@dataclass(frozen=True)
class Linear:
    weights: Mapping[str, list[float]]

    def score(self, features: Mapping[str, Floats], style: Floats) -> Floats:
        blended = np.array(list(self.weights.values()), np.float32) @ style
        scores: Floats = blended @ np.array([features[name] for name in self.weights], np.float32)
        return scores


@dataclass(frozen=True)
class Model:
    ranker: Linear
    sure: Linear  # log-odds that the first match is the one cause
    seen: Linear  # log-odds that some ticket is about this fault
    known_from: float
    new_below: float


@cache
def fitted_model() -> Model:
    stored = json.loads(files(__package__).joinpath("model/weights.json").read_text("utf-8"))
    ranker, sure, seen = (Linear(stored[name]) for name in ("ranker", "sure", "seen"))
    return Model(ranker, sure, seen, **stored["thresholds"])


# Set, not fitted: the labelled sets hold no feature requests, unanswered tickets or alert dates.
NO_VERDICT_PENALTY = 1.5
PENALTY_PER_YEAR = 0.05
MAX_AGE_PENALTY = 0.25

# The share of rare words in two problems' findings from which they count as giving one cause.
AGREEMENT = 0.3
# Two terse findings can share most of their words by chance.
LEAST_WEIGHT = 6
RUNNERS_UP = 3


@dataclass(frozen=True)
class Comparison:
    overlap: Overlap
    features: Features
    statistics: TermStatistics


@dataclass(frozen=True)
class Ranking:
    comparison: Comparison
    rows: list[int]  # into the comparison's arrays, best first
    scores: Floats  # in the order of `rows`

    @property
    def overlap(self) -> Overlap:
        return self.comparison.overlap

    @cached_property
    def contenders(self) -> list[Contender]:
        return [self.overlap.contenders[row] for row in self.rows]

    def only(self, places: list[int]) -> "Ranking":
        return Ranking(self.comparison, [self.rows[place] for place in places], self.scores[places])

    @cached_property
    def agreeing(self) -> list[int]:
        """The places of the runners-up that give the leader's cause and fix, though nobody linked them."""
        leader, *others = map(_words_of_findings, self.contenders[: RUNNERS_UP + 1])
        statistics = self.comparison.statistics

        def weight(words: Terms) -> float:
            return float((rarity(words, statistics) ** 2).sum())

        own = weight(leader)
        return [
            place
            for place, other in enumerate(others, 1)
            if weight(np.intersect1d(leader, other, assume_unique=True))
            >= AGREEMENT * max(min(own, weight(other)), LEAST_WEIGHT)
        ]

    @cached_property
    def shares(self) -> Floats:
        """How likely each is the right one, if one of them is."""
        odds = np.exp(self.scores - self.scores[0])
        shares: Floats = odds / odds.sum()
        return shares


def compare(query: Query, corpus: Corpus, share: float = 1) -> Comparison | None:
    """None if no problem has a term in common with the query. It gets that share of the usual effort."""
    statistics = corpus.statistics()
    asked = terms_of(query, statistics)
    if not (
        contenders := corpus.contenders(index_weights(asked, statistics, share), round(CANDIDATES * share))
    ):
        return None
    overlap = Overlap(asked, contenders)
    return Comparison(overlap, ranking_features(overlap, statistics), statistics)


def order(comparison: Comparison, ranker: Linear) -> Ranking:
    overlap = comparison.overlap
    scores = ranker.score(comparison.features, overlap.asked.style) - _penalties(overlap)
    best_of_each: dict[int, int] = {}
    for row in np.argsort(-scores, kind="stable").tolist():
        best_of_each.setdefault(overlap.contenders[row].original_id, row)
    rows = list(best_of_each.values())
    return Ranking(comparison, rows, scores[rows])


def gives_no_verdict(contender: Contender) -> bool:
    return contender.type == TicketType.FEATURE or (
        contender.unanswered and contender.original_id == contender.incident_id
    )


def _penalties(overlap: Overlap) -> Floats:
    penalties = NO_VERDICT_PENALTY * np.array([gives_no_verdict(c) for c in overlap.contenders], np.float32)
    dates = [contender.last_activity for contender in overlap.contenders]
    if overlap.asked.query.is_alert and (latest := max(filter(None, dates), default=None)):
        years = np.array([(latest - (date or latest)).days / 365 for date in dates], np.float32)
        penalties += np.minimum(PENALTY_PER_YEAR * years, MAX_AGE_PENALTY)
    return penalties


def _words_of_findings(contender: Contender) -> Terms:
    terms, counts = contender.profile.terms, contender.profile.counts
    words: Terms = terms[(counts[:, Field.FINDINGS] > 0) & (class_of(terms) == TermClass.WORD)]
    return words
