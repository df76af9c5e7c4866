"""What a heading says about the text below it."""

import re
from enum import StrEnum
from functools import lru_cache


class Role(StrEnum):
    CAUSE = "cause"
    WORKAROUND = "workaround"
    FIX = "fix"
    PLAN = "plan"  # options and things still to do
    RULED_OUT = "ruled_out"
    MEANING = "meaning"
    DIAGNOSIS = "diagnosis"
    TIMELINE = "timeline"
    SUMMARY = "summary"
    BACKGROUND = "background"


# The first that matches wins, so "Proposed fix" is a plan.
HEADINGS = {
    Role.RULED_OUT: r".*\b(ruled out|red herrings?|dead ends?|false leads?|(did not|didn't) (work|help)|"
    r"not the cause|rejected|what it (was not|wasn't))",
    Role.PLAN: r"(suggest|propos|recommend|possible (fix|solution)|option|alternative|idea|next step|to ?do|"
    r"follow.?up|future|action(able| item|s$)|open question|prerequisite|acceptance|prevent)",
    Role.CAUSE: r"((the|root|probable|likely|possible|common|underlying) )*"
    r"(cause|reason)s?(?: analysis| and .*| of .*| for .*| #?\d.*)?$|rca\b|why\b|"
    r"contributing|trigger|what caused|where .* (went|came from)$|explanation",
    Role.WORKAROUND: r"(work.?around|mitigat|stop.?gap|recovery$|first aid|"
    r"(temporary|immediate|short.term|quick|interim) (fix|action|remed|solution|mitigat|step))",
    Role.FIX: r"((the|permanent|long.term|final) )*(fix(es)?|solutions?|resolution|remed\w+)\b|corrective|"
    r"how (to|we|it was) (fix|resolv|recover)|what (we changed|fixed|to do)|release note",
    Role.MEANING: r"(meaning|what (it|this)( alert)? means)",
    Role.DIAGNOSIS: r"(diagnos|troubleshooting$|investigation|debugging$|analysis|findings?$|"
    r"triage|verif|checks?$)",
    Role.TIMELINE: r"(incident )?timeline|chronology",
    Role.SUMMARY: r"((executive|incident) )?(summary|overview|tl;?dr|conclusions?|what happened|description|"
    r"(the )?(problem|issue)( statement)?)$",
    Role.BACKGROUND: r"((customer|user) )?impact|symptoms?|detection|background|context|environment|lessons|"
    r"(steps|how) to reproduce|repro|(expected|actual|observed)\b|references?$|links$|see also|notes?$|"
    r"what (we s|went (well|poorly|wrong))|where we got lucky|escalat|"
    r"related|appendix|logs?$|versions?$",
}
PATTERNS = {role: re.compile(pattern) for role, pattern in HEADINGS.items()}
LONGEST_HEADING = 120


def heading_title(line: str) -> str:
    return line[:LONGEST_HEADING].strip().strip("#:=*[] ")


@lru_cache(maxsize=4096)
def role_of(title: str) -> Role | None:
    """None for a heading that names a subject of its own, such as "Slow disks"."""
    words = heading_title(title).lower().lstrip("0123456789.) ")
    return next((role for role, pattern in PATTERNS.items() if pattern.match(words)), None)
