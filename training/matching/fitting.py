"""The ranker first, then the verdict on rankings of cases that the ranker has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from incidents.matching.features import Features
from incidents.matching.query_terms import Floats, Mask
from incidents.matching.ranking import Linear, order
from incidents.matching.verdict import may_be_known, past_incidents, seen_by_rule, verdict_features
from training.matching.optimise import fit_logistic, fit_ranker
from training.matching.trials import FOLDS, Trial, forget_counts

# Family cases are run with and without noise, and taking a ticket away repeats them again.
WEIGHTS = {
    "apache": 1.0,
    "cloud": 2.0,
    "apache lines": 0.3,
    "cloud lines": 0.3,
    "ops": 1.2,
    "ops+noise": 1.2,
    "stock": 1.0,
    "runbooks": 0.5,
    "look-alikes": 0.2,
    "small": 0.3,
    "strangers": 0.3,
    "logless": 0.3,
}
FAMILY_WEIGHT = 0.6
NOT_FOUND = 999
# The ranker learns from the contenders that look best, as the others teach it nothing.
HARDEST = 40


@dataclass
class Outcome:
    """A trial as judged by models that were fitted without its fold."""

    trial: Trial
    rank: int = NOT_FOUND
    leader: str = ""
    eligible: bool = False
    seen_by_rule: bool | None = None
    features: Features | None = None
    sure: float = 0.0
    seen: float = 0.0

    @property
    def is_the_cause(self) -> bool:
        return self.rank == 1 and not self.trial.case.ambiguous


def ranker_for(trials: Sequence[Trial]) -> Linear:
    usable = [trial for trial in trials if trial.right.any()]
    features, right = zip(*map(_hardest, usable), strict=True)
    return fit_ranker(features, list(map(_style, usable)), right, np.array(list(map(_weight, usable))))


def _hardest(trial: Trial) -> tuple[Features, Mask]:
    assert trial.comparison
    features, right = trial.comparison.features, trial.right
    looks = (
        features["words"] + features["bm25"] + features["best_message"] + features["own_title"] + 10 * right
    )
    rows = np.argsort(-looks)[:HARDEST]
    return {name: column[rows] for name, column in features.items()}, right[rows]


def verdict_for(outcomes: Sequence[Outcome]) -> tuple[Linear, Linear]:
    """The `sure` and `seen` models. Finding a runbook is a matter of ranking alone."""
    judged = [outcome for outcome in outcomes if outcome.features and outcome.trial.set != "runbooks"]
    sure = [(outcome, outcome.is_the_cause) for outcome in judged if outcome.eligible]
    seen = [(outcome, outcome.rank <= 3) for outcome in judged if outcome.seen_by_rule is None]
    return _logistic(sure), _logistic(seen)


def held_out_rankings(trials: Sequence[Trial]) -> list[Outcome]:
    rankers = [ranker_for([trial for trial in trials if trial.fold != fold]) for fold in range(FOLDS)]
    return [_ranked(trial, rankers[trial.fold]) for trial in trials]


def add_held_out_verdicts(outcomes: Sequence[Outcome]) -> None:
    for fold in range(FOLDS):
        sure, seen = verdict_for([outcome for outcome in outcomes if outcome.trial.fold != fold])
        for outcome in outcomes:
            if outcome.trial.fold == fold and outcome.features:
                style = _style(outcome.trial)
                outcome.sure = float(expit(sure.score(outcome.features, style)[0])) * outcome.eligible
                chance = expit(seen.score(outcome.features, style)[0])
                outcome.seen = float(chance if outcome.seen_by_rule is None else outcome.seen_by_rule)


def _ranked(trial: Trial, ranker: Linear) -> Outcome:
    if trial.comparison is None:
        return Outcome(trial)
    everything = order(forget_counts(trial.comparison), ranker)
    ranking = past_incidents(everything)
    right = trial.right[(ranking if ranking and trial.set != "runbooks" else everything).rows]
    rank = int(right.argmax()) + 1 if right.any() else NOT_FOUND
    if ranking is None:
        return Outcome(trial, rank)
    rules = may_be_known(ranking), seen_by_rule(ranking)
    return Outcome(trial, rank, trial.keys[ranking.rows[0]], *rules, verdict_features(ranking))


def _logistic(labelled: list[tuple[Outcome, bool]]) -> Linear:
    return fit_logistic(
        [outcome.features or {} for outcome, _ in labelled],
        [_style(outcome.trial) for outcome, _ in labelled],
        np.array([label for _, label in labelled], float),
        np.array([_weight(outcome.trial) for outcome, _ in labelled]),
    )


def _style(trial: Trial) -> Floats:
    assert trial.comparison
    return trial.comparison.overlap.asked.style


def _weight(trial: Trial) -> float:
    return WEIGHTS.get(trial.set, FAMILY_WEIGHT)
