"""Find the weights under which the labelled sentences are the likeliest."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from incidents.analysis.findings import split_problems
from incidents.analysis.findings.features import FEATURE_NAMES, Features, Mask, Matrix, Phrases, describe
from incidents.analysis.findings.scorer import COMPETING, Label, Scorer
from incidents.analysis.findings.sentences import read_sentences
from training.findings.threads import Thread, holds

Vector = NDArray[np.float64]

STEPS = 60
# How far each kind of weight may stray from zero. Distant context is the easiest to overfit.
SPREADS = {"says": 0.45, "opens": 0.35, "unfixed": 0.3, "by_hand": 0.45, "previous": 0.15, "earlier": 0.15}
LAYOUT_SPREAD = 0.8
WORD_SPREAD = 0.3
BIAS_SPREAD = 3.0
# A row for each set of weights, and what it adds to each label. The last is shared: what marks a fix also
# marks a workaround, of which there are few to learn from.
SHARES = np.vstack([np.eye(len(Label)), [0, 0.5, 0.5, 0]]).astype(np.float32)
# Beside the competition, every labelled sentence is also judged alone, with this weight.
ALONE = np.array([0.15, 0.15, 0.15, 1], np.float32)
COMPETES = np.array([label in COMPETING for label in Label], np.float32)
# Model-written threads are tidier than real ones.
WRITTEN_WEIGHT = 0.7
# A word or pair is general if this many threads use it, in more than one tracker.
LEAST_THREADS = 20
LEAST_IN_A_TRACKER = 3


@dataclass(frozen=True, slots=True)
class Example:
    thread: Thread
    features: Features
    eligible: Mask  # for each sentence and label
    right: Mask  # likewise
    judged: Mask  # for each label


def to_example(thread: Thread) -> Example | None:
    sentences = read_sentences(thread.document, split_problems(thread.document)[0])
    if not sentences:
        return None
    features = describe(thread.document, sentences)
    # A merged change's message is a fix by rule; the model only weighs it as a cause.
    in_message = features.has("form:merged", "form:commit")
    eligible = ~features.has("form:log")[:, None] & ~np.outer(
        in_message, np.arange(len(Label)) != Label.CAUSE
    )
    right = np.zeros_like(eligible)
    judged = np.zeros(len(Label), np.bool_)
    for label, phrases in thread.terms.items():
        right[:, label] = eligible[:, label] & [holds(sentence.text, phrases) for sentence in sentences]
        judged[label] = right[:, label].any() or not phrases
    return Example(thread, features, eligible, right, judged)


def general_words(examples: list[Example]) -> Phrases:
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        if example.thread.weight == 1:  # not a copy
            words = [word.decode() for word in example.features.words]
            pairs = [f"{first} {second}".replace("^ ", "^") for first, second in pairwise(words)]
            for phrase in {*words, *pairs}:
                uses[phrase][example.thread.tracker] += 1
    general = []
    for phrase, counts in sorted(uses.items()):
        trackers = sum(count >= LEAST_IN_A_TRACKER for count in counts.values())
        if counts.total() >= LEAST_THREADS and trackers > 1 and re.fullmatch(r"\^?[a-z][a-z' ]*", phrase):
            general.append(phrase)
    return Phrases(general)


def fit_scorer(examples: list[Example]) -> Scorer:
    objective = Objective(examples, general_words(examples))
    start = np.zeros(objective.spreads.size * len(SHARES))
    best = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
    return objective.scorer(best.x)


def save(scorer: Scorer, path: Path) -> None:
    """One row to a line, so that a refit can be reviewed."""
    tables = {
        "bias": {"all": scorer.bias},
        "features": dict(zip(FEATURE_NAMES, scorer.features, strict=True)),
        "words": dict(zip(scorer.vocabulary.phrases, scorer.words, strict=True)),
    }
    parts = []
    for name, rows in tables.items():
        lines = (f"{json.dumps(key)}: {row.astype(float).round(2).tolist()}" for key, row in rows.items())
        parts.append(f'"{name}": {{\n' + ",\n".join(lines) + "\n}")
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")


class Objective:
    """The loss and its gradient. Each parameter is a weight divided by its spread."""

    def __init__(self, examples: list[Example], vocabulary: Phrases) -> None:
        lengths = [len(example.right) for example in examples]
        self.vocabulary = vocabulary
        self.thread = np.repeat(np.arange(len(examples)), lengths)
        self.starts = np.cumsum([0, *lengths[:-1]])
        self.eligible = np.concatenate([example.eligible for example in examples])
        self.right = np.concatenate([example.right for example in examples])
        self.has_none = ~np.logical_or.reduceat(self.right, self.starts)
        self.judged = np.array([example.judged * _weight(example.thread) for example in examples], np.float32)
        matrix = np.concatenate([example.features.matrix for example in examples])
        # Centred features converge in far fewer steps.
        self.means = matrix.mean(axis=0)
        self.matrix = matrix - self.means
        self.words = sparse.vstack(
            [_word_counts(example.features, vocabulary) for example in examples], "csr"
        )
        features = [SPREADS.get(name.partition(":")[0], LAYOUT_SPREAD) for name in FEATURE_NAMES]
        self.spreads = np.array([[BIAS_SPREAD, *features, *[WORD_SPREAD] * len(vocabulary.phrases)]]).T

    def scorer(self, parameters: Vector) -> Scorer:
        bias, features, words = self._weights(parameters)
        return Scorer(bias[0] - self.means @ features, features, self.vocabulary, words)

    def __call__(self, parameters: Vector) -> tuple[float, Vector]:
        bias, features, words = self._weights(parameters)
        loss, slope = self._loss(self.matrix @ features + self.words @ words + bias)
        slopes = np.vstack([slope.sum(axis=0), self.matrix.T @ slope, self.words.T @ slope])
        gradient = (slopes @ SHARES.T * self.spreads).ravel()
        return loss + float(parameters @ parameters) / 2, gradient + parameters

    def _weights(self, parameters: Vector) -> list[Matrix]:
        weights = (parameters.reshape(-1, len(SHARES)) * self.spreads).astype(np.float32) @ SHARES
        return np.split(weights, [1, 1 + len(FEATURE_NAMES)])

    def _loss(self, scores: Matrix) -> tuple[float, Matrix]:
        """Any labelled sentence may win its competition, and "none" should where there is none."""
        odds = np.exp(scores.clip(-30, 30)) * self.eligible
        everything = 1 + np.add.reduceat(odds, self.starts)
        wanted = np.add.reduceat(odds * self.right, self.starts) + self.has_none
        alone = np.add.reduceat(np.log1p(odds) - scores * self.right, self.starts)
        losses = COMPETES * np.log(everything / wanted) + ALONE * alone
        slope = COMPETES * odds * (1 / everything[self.thread] - self.right / wanted[self.thread])
        slope += ALONE * (odds / (1 + odds) - self.right)
        return float((losses * self.judged).sum(dtype=float)), slope * self.judged[self.thread]


def _weight(thread: Thread) -> float:
    return thread.weight * (WRITTEN_WEIGHT if thread.tracker == "written" else 1)


def _word_counts(features: Features, vocabulary: Phrases) -> sparse.csr_array:
    places, numbers = vocabulary.find(features.codes)
    rows = features.rows[places]
    shape = (len(features.matrix), len(vocabulary.phrases))
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, numbers)), shape)
