import json

import numpy as np
import pytest

from incidents.analysis.findings.features import FEATURE_NAMES
from incidents.analysis.findings.scorer import WEIGHTS_FILE, Label, Scorer
from tests.support.tickets import ticket
from training.findings.optimise import SHARES, Objective, fit_scorer, general_words, save, to_example
from training.findings.threads import Thread, checksum, find_phrases


def example(number, tracker=None):
    comments = ["Zebra one.", "Walrus two.", "Heron three."]
    comments = comments[number % 3 :] + comments[: number % 3]
    terms = {Label.CAUSE: ["walrus"], Label.FIX: [], Label.WORKAROUND: ["heron"], Label.PROPOSED: ["zebra"]}
    document = ticket("OPS-1", "Down", "It is down.", *comments)
    return to_example(Thread("test", tracker or str(number % 2), document, terms))


def test_a_fit_learns_the_labels_and_survives_being_saved(tmp_path):
    save(fit_scorer([example(number) for number in range(30)]), tmp_path / "weights.json")
    unseen = example(31)

    scores = Scorer.load(tmp_path / "weights.json").scores(unseen.features)

    assert unseen.right[scores[:, Label.CAUSE].argmax(), Label.CAUSE]
    assert scores[:, Label.FIX].max() < 0


def test_the_gradient_is_that_of_the_loss():
    examples = [example(number) for number in range(14)]
    objective = Objective(examples, general_words(examples))
    point = np.random.default_rng(1).normal(0, 0.3, objective.spreads.size * len(SHARES))
    # Without the penalty's own slope, which would drown the rest.
    direction = objective(point)[1] - point
    direction /= np.linalg.norm(direction)

    rise = objective(point + 0.01 * direction)[0] - objective(point - 0.01 * direction)[0]

    assert rise / 0.02 == pytest.approx(objective(point)[1] @ direction, rel=0.01)


def test_words_of_one_tracker_get_no_weight():
    assert "walrus" in general_words([example(number) for number in range(30)]).phrases
    assert general_words([example(number, "one") for number in range(30)]).phrases == []


def test_a_checksum_finds_its_words_however_they_are_wrapped():
    mark = checksum("the token had expired")
    document = ticket("OPS-1", "Down", "It is down.", "Found it. The token\nhad expired, again.")

    assert find_phrases(document, {mark, checksum("the disk was full")}) == {mark: "the token\nhad expired"}


def test_the_shipped_weights_fit_todays_features_and_hold_only_plain_words():
    tables = json.loads(WEIGHTS_FILE.read_text())

    assert tuple(tables["features"]) == FEATURE_NAMES
    assert all(phrase.translate(str.maketrans("", "", "^' ")).isalpha() for phrase in tables["words"])
