"""Theories that proved wrong, and remedies that did nothing."""

import re

import numpy as np

from incidents.analysis.findings.features import Features, Matrix
from incidents.analysis.findings.model import LONGEST_QUOTE
from incidents.analysis.findings.scorer import COMPETING, NEVER, Label
from incidents.analysis.findings.sentences import Sentence

BRIEF_ENTRY = 800  # characters
SURE = 3.0  # in log-odds

# "Looks like a race condition", then "I doubt it's a race condition".
DENIAL = re.compile(
    r"(?:(?:not sure|n't think|not think|doubt)(?: that)? (?:it's|it is|this is|that's)"
    r"|wrong about|nothing to do with|not caused by|ruled? out|so much for)"
    r" (?:the |an? )(?P<subject>[\w-]{4,})"
)


def mark_dead_ends(sentences: list[Sentence], features: Features, scores: Matrix) -> None:
    """Correct the model's scores in place. What is ruled out is no cause or remedy."""
    has = features.has
    ruled_out = scores[:, Label.RULED_OUT]
    # A wrong "ruled out" hides evidence, so the model may say it only of a brief remark.
    for row in (ruled_out > 0).nonzero()[0].tolist():
        if len(sentences[row].entry.text) > BRIEF_ENTRY and not has("under:timeline")[row]:
            ruled_out[row] = NEVER
    ruled_out[_denied(sentences, features)] = SURE
    ruled_out[has("under:ruled_out") & ~has("form:log")] = SURE
    ruled_out[has("under:cause", "under:fix", "under:workaround")] = NEVER
    scores[:, : len(COMPETING)] -= 2 * np.logaddexp(0, ruled_out)[:, None]


def _denied(sentences: list[Sentence], features: Features) -> list[int]:
    """The theories whose subject is denied in a later entry."""
    has = features.has
    last_denials: dict[str, int] = {}
    for row in has("says:denial").nonzero()[0].tolist():
        for denial in DENIAL.finditer(sentences[row].text.lower(), 0, LONGEST_QUOTE):
            last_denials[denial["subject"]] = row
    if not last_denials:
        return []
    denied = []
    for row in (
        (has("says:guess", "says:belief", "says:states_cause") & ~has("says:denial")).nonzero()[0].tolist()
    ):
        theory = sentences[row]
        for word in last_denials.keys() & re.findall(r"[\w-]+", theory.text.lower()):
            if last_denials[word] > row and sentences[last_denials[word]].entry is not theory.entry:
                denied.append(row)
    return denied
