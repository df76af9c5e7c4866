"""The ranker first, then the verdict on rankings of cases that the ranker has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from incidents.matching.features import Features
from incidents.matching.query_terms import Floats
from incidents.matching.ranking import Linear, order
from incidents.matching.verdict import may_be_known, seen_by_rule, verdict_features
from training.matching.optimise import fit_logistic, fit_ranker
from training.matching.trials import FOLDS, Trial, forget_counts

# Family cases are run with and without noise, and taking a ticket away repeats them again.
WEIGHTS = {
    "apache": 1.0,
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
    usable = [(trial, trial.comparison) for trial in trials if trial.comparison and trial.right.any()]
    return fit_ranker(
        [comparison.features for _, comparison in usable],
        [_style(trial) for trial, _ in usable],
        [trial.right for trial, _ in usable],
        np.array([_weight(trial) for trial, _ in usable]),
    )


def verdict_for(outcomes: Sequence[Outcome]) -> tuple[Linear, Linear]:
    """The `sure` and `seen` models. A stock alert has a runbook, so it is neither known nor new."""
    sure = [(o, o.is_the_cause) for o in outcomes if o.eligible and o.trial.set != "runbooks"]
    seen = [(o, bool(o.trial.case.expect)) for o in outcomes if o.features and o.trial.set != "stock"]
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
    ranking = order(forget_counts(trial.comparison), ranker)
    right = trial.right[ranking.rows]
    rank = int(right.argmax()) + 1 if right.any() else NOT_FOUND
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
