"""Fitting a `Linear`. Each feature has one weight for all styles of query, plus a small change for each."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from incidents.matching.features import Features
from incidents.matching.query_terms import Floats, Style
from incidents.matching.ranking import Linear

Array = NDArray[np.float64]
# From the scores of all rows to the loss and its gradient.
Loss = Callable[[Array], tuple[float, Array]]

# On the squares of the common weights, and of the changes by style.
RANKER_PENALTIES = (0.1, 1.5)
VERDICT_PENALTIES = (0.3, 1.0)
# A feature's name says which way it may count.
EITHER_WAY = ("bias", "runbook", "duplicate")
AGAINST = ("missed", "differ", "unheard", "by_others", "length", "declined", "orphaned")


def fit_ranker(
    features: Sequence[Features], styles: Sequence[Floats], right: Sequence[NDArray[np.bool_]], weights: Array
) -> Linear:
    """Raises the softmax probability of each query's right contenders."""
    sizes = [len(labels) for labels in right]
    starts, is_right = np.cumsum([0, *sizes[:-1]]), np.concatenate(right)

    def loss(scores: Array) -> tuple[float, Array]:
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-30
        total, of_right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts)
        gradient = odds * (
            np.repeat(weights / total, sizes) - is_right * np.repeat(weights / of_right, sizes)
        )
        return float(weights @ np.log(total / of_right)), gradient

    return _fit(features, np.repeat(styles, sizes, axis=0), loss, RANKER_PENALTIES)


def fit_logistic(
    features: Sequence[Features], styles: Sequence[Floats], labels: Array, weights: Array
) -> Linear:
    def loss(scores: Array) -> tuple[float, Array]:
        return float(weights @ (np.logaddexp(0, scores) - labels * scores)), weights * (
            expit(scores) - labels
        )

    return _fit(features, np.array(styles), loss, VERDICT_PENALTIES)


def _bounds(name: str) -> tuple[float | None, float | None]:
    """Shared evidence may only count for a match, and differing or missing evidence only against."""
    if name in EITHER_WAY:
        return None, None
    return (None, 0) if any(word in name for word in AGAINST) else (0, None)


def _fit(features: Sequence[Features], styles: Floats, loss: Loss, penalties: tuple[float, float]) -> Linear:
    names = list(features[0])
    rows = np.concatenate([np.array([found[name] for name in names], np.float32).T for found in features])
    centre = rows.mean(axis=0) * [name != "bias" for name in names]
    rows -= centre.astype(np.float32)
    on_size, on_spread = penalties

    def objective(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(len(names), len(Style))
        scores = np.einsum("ij,ij->i", rows @ weights.astype(np.float32), styles)
        value, slope = loss(scores.astype(np.float64))
        common = weights.mean(axis=1, keepdims=True)
        penalty = on_size * (common**2).sum() + on_spread * ((weights - common) ** 2).sum()
        of_penalty = 2 * on_size * common / len(Style) + 2 * on_spread * (weights - common)
        gradient = rows.T @ (styles * slope[:, None]).astype(np.float32) + of_penalty
        return value + penalty, gradient.ravel()

    bounds = [_bounds(name) for name in names for _ in Style]
    options = {"maxiter": 300, "ftol": 1e-6}
    found = minimize(
        objective, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    weights = found.x.reshape(len(names), len(Style))
    if "bias" in names:
        weights[names.index("bias")] -= centre @ weights
    return Linear(dict(zip(names, np.round(weights, 3).tolist(), strict=True)))
