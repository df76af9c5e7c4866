"""A runbook has no discussion to weigh: where no heading says what is what, its instructions do."""

import re

import numpy as np

from incidents.analysis.findings.features import Features, Matrix
from incidents.analysis.findings.model import LONGEST_QUOTE
from incidents.analysis.findings.scorer import Label
from incidents.analysis.findings.sentences import Sentence

INSTRUCTION = re.compile(
    r"(?:^\W*(?:\d+\W+)?|, |\b(?:you (?:can|should|must|need to)|need to|try|then|please) (?:\w+ly |just )?)"
    r"(?:restart|reboot|reload|wait|retry|delete|remove|free|clear|purge|drain|kill|stop|roll back|fail over|"
    r"increase|raise|lower|reduce|resize|scale|extend|replace|renew|rotate|upgrade|revert|set|add|correct)\b"
    r"(?! (?:\w+ )?(?:is|was|are|were)\b)",
    re.IGNORECASE,
)


def runbook_chances(sentences: list[Sentence], features: Features) -> Matrix:
    """In place of the model's: 1 for each sentence that explains or prescribes, and 0 for the rest."""
    has = features.has
    chances = np.zeros((len(sentences), len(Label)), np.float32)
    instructs = np.array([INSTRUCTION.search(s.text, 0, LONGEST_QUOTE) is not None for s in sentences])
    is_remedy = has("under:fix", "under:workaround")
    explains = ~(instructs | is_remedy | has("opens:do", "opens:investigate", "under:background"))
    gives_a_reason = has("says:because") & has("says:symptom", "says:omission", "says:defect")
    chances[:, Label.CAUSE] = explains & (has("says:names_cause") | gives_a_reason & ~has("under:diagnosis"))
    if not is_remedy.any():
        prescribes = instructs & ~has("under:background", "under:ruled_out", "under:diagnosis")
        is_first_aid = has("says:first_aid", "says:temporary")
        chances[:, Label.WORKAROUND] = prescribes & is_first_aid
        chances[:, Label.FIX] = prescribes & ~is_first_aid
    return chances
