"""Theories that proved wrong, remedies that did nothing, and asides about another fault.

What is ruled out is no evidence for its ticket either, so only plain words do it.
"""

import re

from incidents.analysis.findings.features import Features, Mask
from incidents.analysis.findings.model import LONGEST_QUOTE
from incidents.analysis.findings.sentences import Sentence
from incidents.documents import EntryKind

BRIEF_ENTRY = 800  # characters

# "Looks like a race condition", then "I doubt it's a race condition".
DENIAL = re.compile(
    r"(?:(?:not sure|n't think|not think|doubt)(?: that)? (?:it's|it is|this is|that's)|wrong about"
    r"|nothing to do with|not caused by|ruled? out|so much for|it(?: is|'s| was) ?n[o']t)"
    r" (?:the |an? )(?P<subject>(?!problem|issue|cause|case|same|only|good|right)[\w-]{4,})"
)


def ruled_out(sentences: list[Sentence], features: Features) -> Mask:
    has = features.has
    found = has("under:ruled_out") & ~has("form:log")
    for row in has("says:no_effect").nonzero()[0].tolist():
        # The attempt stands in the same sentence, or just before it.
        for attempt in range(row, max(row - 3, -1), -1):
            if has("deed")[attempt] and len(sentences[attempt].entry.text) <= BRIEF_ENTRY:
                found[attempt] = not has("description")[attempt]
                break
    found[_denied(sentences, features)] = True
    return found & ~has("under:cause", "under:fix", "under:workaround")


def asides(sentences: list[Sentence], features: Features) -> list[bool]:
    """The sentences of brief comments that say that they are about something else."""
    entries = [sentences[row].entry for row in features.has("says:aside").nonzero()[0].tolist()]
    brief = {e.native_id for e in entries if e.kind is EntryKind.COMMENT and len(e.text) <= BRIEF_ENTRY}
    return [sentence.entry.native_id in brief for sentence in sentences]


def _denied(sentences: list[Sentence], features: Features) -> list[int]:
    """The theories whose subject is denied in a later entry."""
    last_denials: dict[str, int] = {}
    for row in features.has("says:denial").nonzero()[0].tolist():
        for denial in DENIAL.finditer(sentences[row].text.lower(), 0, LONGEST_QUOTE):
            last_denials[denial["subject"]] = row
    if not last_denials:
        return []
    denied = []
    for row in features.has("says:guess", "says:belief", "says:states_cause").nonzero()[0].tolist():
        theory = sentences[row]
        for word in last_denials.keys() & re.findall(r"[\w-]+", theory.text.lower()):
            if last_denials[word] > row and sentences[last_denials[word]].entry is not theory.entry:
                denied.append(row)
    return denied
