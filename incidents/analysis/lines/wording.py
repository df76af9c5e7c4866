"""How programs say that something went wrong, and how people write."""

import re

from incidents.analysis.lines.cues import Cues
from incidents.analysis.terms import STOP_WORDS

FAILURE = (
    r"(?i:\b(?:errors?|errno|fail(?:s|ed|ing|ures?)?|fatal|panic(?:ked)?|exception|traceback|segfault|oops"
    r"|cannot|can[’']t|could ?n[o’']t|unable to|denied|refus(?:ed|ing)|rejected"
    r"|forbidden|unauthori[sz]ed|invalid|illegal|unexpected(?:ly)?|unknown|unsupported|unrecogni[sz]ed"
    r"|timed? ?out|exceed(?:s|ed|ing)?|exhausted|expired|insufficient|corrupt(?:ed|ion)?|broken|mismatch"
    r"|missing"
    r"|abort(?:ed|ing)?|crash(?:ed)?|killed|evict(?:ed|ing)|deadlock|overloaded|overflow|lockup|stalls?"
    r"|stuck|hung|blocked for|unreachable|unavailable|unhealthy|degraded|dropping|lost|prematurely|violat\w+"
    r"|too (?:many|big|large|long|old|few|small|slow|low|high|great)|out of \w+"
    r"|no (?:such|space|route|more|valid)"
    r"|no [\w ]+ (?:available|left|found)|is (?:full|down)|link down|read-?only|reset by|giving up"
    r"|d(?:id|oes) ?n[o’']t (?:exist|match|respond|start|complete|finish|have|contain|receive|support|become)"
    r"|already (?:in use|exists|held|locked)|bad \w+"
    r"|not (?:found|responding|permitted|allowed|ready|available|valid|supported|enough|yet \w+))\b)"
    r"|[a-z](?:Exception|Error)\b|\b(?:BUG|Xid|OOM\w*|Failed[A-Z]\w+|Err[A-Z]\w+|\w+BackOff|OutOf\w+)\b"
)
# Counters and fields that report the absence of a failure.
ALL_CLEAR = re.compile(
    r"\b(?:(?:0|no|without) (?:errors?|fail\w+)\b"
    r"|(?:err|errors?|failed|failures?)\"?[=:] ?\"?(?:0\b(?![.x])|null|<?nil|none|false)"
    r"|timeout\"?(?:=|: ?)\"?\d)",
    re.IGNORECASE,
)
# A condition that is denied, or listed as not holding, as `kubectl describe node` lists them all.
_CONDITION = (
    r"(?:(?:disk|memory|pid)[ -]?pressure|NetworkUnavailable|OOM[ -]?Killed|evict\w+|crash[ -]?loop\w*)"
)
DENIED = re.compile(
    rf"""\b{_CONDITION}["']?\s*+[=:]?\s*+["']?false\b"""
    rf"|(?:\b(?:no|not|never|without)|n't|HasNo) ?(?:any |under |been )?{_CONDITION}",
    re.IGNORECASE,
)
_FAILURE = Cues(FAILURE)
_ALL_CLEAR = Cues(r"(?i)\b(?:0|no|without) (?:err|fail)|(?:err|errors?|failed|failures?|timeout)\"?[=:]")


def speaks_of_failure(text: str) -> bool:
    if not _FAILURE.found_in(text):
        return False
    rest, cleared = ALL_CLEAR.subn("", text) if _ALL_CLEAR.found_in(text) else (text, 0)
    return not cleared or bool(_FAILURE.found_in(rest))


def reads_as_prose(text: str) -> bool:
    words = text.lower().split()
    return len(words) >= 5 and sum(word in STOP_WORDS for word in words) >= 0.15 * len(words)


def reads_as_title(text: str) -> bool:
    return len(text) < 250 and not re.search(r"[:={$#]", text[:80])
