"""The learned passage model: a weight for each feature, and for each common word and pair of words."""

import json
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from incidents.analysis.findings.features import FEATURE_NAMES, Features, Matrix, Phrases

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
NEVER = -50.0  # in log-odds


class Label(IntEnum):
    """The model's outputs. For the first three, sentences compete with each other and with "none"."""

    CAUSE = 0
    FIX = 1
    WORKAROUND = 2
    PROPOSED = 3


COMPETING = (Label.CAUSE, Label.FIX, Label.WORKAROUND)


@dataclass(frozen=True, slots=True)
class Scorer:
    """Each matrix has a column for each label."""

    bias: Matrix
    features: Matrix  # a row for each of FEATURE_NAMES
    vocabulary: Phrases
    words: Matrix  # a row for each word or pair of the vocabulary

    def scores(self, features: Features) -> Matrix:
        """Log-odds, with a row for each sentence."""
        scores: Matrix = features.matrix @ self.features + self.bias
        places, numbers = self.vocabulary.find(features.codes[:2])
        rows = features.rows[places]
        for label in Label:
            scores[:, label] += np.bincount(rows, self.words[numbers, label], len(scores))
        return scores

    @classmethod
    def load(cls, path: Path) -> Self:
        tables = json.loads(path.read_text(encoding="utf-8"))
        # A feature that is newer than the weights counts for nothing until the next refit.
        features = [tables["features"].get(name, [0] * len(Label)) for name in FEATURE_NAMES]
        return cls(
            bias=np.array(tables["bias"]["all"], np.float32),
            features=np.array(features, np.float32),
            vocabulary=Phrases(tables["words"]),
            words=np.array(list(tables["words"].values()), np.float32).reshape(-1, len(Label)),
        )


def chances(scores: Matrix) -> Matrix:
    """Log-odds as probabilities. What a competing label's column lacks of 1 is the chance of "none"."""
    odds = np.exp(scores.clip(NEVER, -NEVER))
    rivals = odds.copy()
    rivals[:, : len(COMPETING)] = odds[:, : len(COMPETING)].sum(axis=0)
    shares: Matrix = odds / (1 + rivals)
    return shares


@cache
def shipped_scorer() -> Scorer:
    return Scorer.load(WEIGHTS_FILE)
