"""From a query to its contenders in order, each incident once."""

from dataclasses import dataclass

import numpy as np

from incidents.analysis.query import Query
from incidents.documents import TicketType
from incidents.matching.corpus import Contender, Corpus
from incidents.matching.features import Features, ranking_features
from incidents.matching.linear import Linear
from incidents.matching.overlap import Overlap
from incidents.matching.probe import probe_for
from incidents.matching.rarity import Floats, Rarity
from incidents.matching.retrieval import CANDIDATES, index_weights

# Set, not fitted: the labelled sets hold no feature requests, unanswered tickets or alert dates.
NO_VERDICT_PENALTY = 1.5
PENALTY_PER_YEAR = 0.05
MAX_AGE_PENALTY = 0.25


@dataclass(frozen=True)
class Comparison:
    overlap: Overlap
    features: Features


@dataclass(frozen=True)
class Ranking:
    comparison: Comparison
    rows: list[int]  # into the comparison's arrays, best first
    scores: Floats  # in the order of `rows`

    @property
    def contenders(self) -> list[Contender]:
        return [self.comparison.overlap.contenders[row] for row in self.rows]

    @property
    def shares(self) -> Floats:
        """How likely each is the right one, if one of them is."""
        odds = np.exp(self.scores - self.scores[0])
        shares: Floats = odds / odds.sum()
        return shares


def compare(query: Query, corpus: Corpus) -> Comparison | None:
    """None if no problem has a term in common with the query."""
    statistics = corpus.statistics()
    rarity = Rarity(statistics)
    probe = probe_for(query, rarity)
    if not (contenders := corpus.contenders(index_weights(probe, statistics), CANDIDATES)):
        return None
    overlap = Overlap(probe, contenders)
    return Comparison(overlap, ranking_features(overlap, rarity))


def order(comparison: Comparison, ranker: Linear) -> Ranking:
    overlap = comparison.overlap
    scores = ranker.score(comparison.features, overlap.probe.style) - _penalties(overlap)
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
    if overlap.probe.query.is_alert and (latest := max(filter(None, dates), default=None)):
        years = np.array([(latest - (date or latest)).days / 365 for date in dates], np.float32)
        penalties += np.minimum(PENALTY_PER_YEAR * years, MAX_AGE_PENALTY)
    return penalties
