"""Whether a document tells what happened once, or what to do whenever it happens."""

import re
from collections.abc import Mapping, Sequence

from incidents.documents import DocumentEntry

NAME = re.compile(
    r"post[ _-]?mortem|post[ _-]incident|(?:incident|outage)[ _-](?:report|review|retro)"
    r"|root[ _-]cause[ _-]analysis|\brcas?\b"
)
GUIDE_NAME = re.compile(r"how[ _-]to|template|guide|runbook|playbook|^_?(?:readme|index)\b")
KIND_FIELDS = ("type", "kind", "layout", "section", "category", "categories", "tags")
EVENT_FIELDS = re.compile(r"incident|(?:start|end|resolv|detect)(?:ed)?[_-]?(?:time|at|date|when)|duration")
HEADINGS = re.compile(
    r"timeline|root cause|lessons|action items|what went|what happened|contributing factors"
    r"|corrective actions|got lucky|(?:five|5) whys"
)
MOMENT = re.compile(r"\b(?:19|20)\d\d\b|\b\d\d?:\d\d\b")
DATED = re.compile(r"(?:19|20)\d\d[-_/.]?[01]\d[-_/.]?[0-3]\d")
EVENT = re.compile(r"incident|outage|downtime|degrad|disruption")
NARRATED = re.compile(r"\b(?:was|were|had|began|caused|led to|resulted|became|went)\b")
INSTRUCTING = re.compile(
    r"\b[Yy]ou\b|^(?:- |\d+\. )?(?:Check|Run|Use|Verify|Ensure|Make sure|Restart|If)\b", re.MULTILINE
)


def is_postmortem(
    path: str, title: str, entries: Sequence[DocumentEntry], facts: Mapping[str, object] | None = None
) -> bool:
    """`path` is the document's place among its like; `facts` is its front matter."""
    facts, path, title = facts or {}, path.lower(), title.lower()
    if GUIDE_NAME.search(path.rpartition("/")[2]) or re.search(r"how to|template|runbook|playbook", title):
        return False
    if NAME.search(f"{path} {title}") or _says_so(facts):
        return True
    headings = set(HEADINGS.findall(" / ".join(entry.title for entry in entries).lower()))
    if len(headings) >= 2:
        return True
    text = "\n".join(entry.text for entry in entries)
    dated = "date" in facts or DATED.search(f"{path} {title} {text[:300]}")
    narrated = len(NARRATED.findall(text)) >= 2 + 2 * len(INSTRUCTING.findall(text))
    is_event = headings or EVENT.search(f"{path} {title} {text[:2000].lower()}")
    return bool(is_event and narrated and (dated or (headings and MOMENT.search(text))))


def _says_so(facts: Mapping[str, object]) -> bool:
    """A severity says nothing: runbooks have their alert's."""
    if any(facts.get(name) in ("incident", "outage") for name in ("type", "kind", "layout")):
        return True
    for value in map(facts.get, KIND_FIELDS):
        words = value if isinstance(value, list) else [value]
        if any(isinstance(word, str) and NAME.search(word.lower()) for word in words):
            return True
    return sum(bool(EVENT_FIELDS.match(name.lower())) for name in facts) >= 2
