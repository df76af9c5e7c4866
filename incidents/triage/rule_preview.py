"""The past alerts that a rule would have matched."""

from dataclasses import dataclass

from incidents.alerts.models import Alert
from incidents.lessons.rules import Condition
from incidents.matching.answer import Verdict
from incidents.models import Incident
from incidents.triage import inbox
from incidents.triage.selection import newest_fitting

SHOWN = 10
# A pattern is tried on the newest alerts until this much text is read.
TEXT_BUDGET = 300_000


@dataclass(frozen=True)
class RulePreview:
    count: int
    is_partial: bool  # older alerts went unread
    overruled: int  # how many were `known` as another incident
    rows: list[inbox.Row]


def preview_rule(condition: Condition, incident: Incident | None) -> RulePreview:
    ids, is_partial = newest_fitting(Alert.objects.all(), condition.matchers)
    if condition.has_pattern:
        ids, ran_out = _with_pattern(condition, ids)
        is_partial |= ran_out
    known = Alert.objects.filter(pk__in=ids, verdict=Verdict.KNOWN)
    if incident:
        known = known.exclude(match__problem__incident=incident.original_id or incident.pk)
    return RulePreview(len(ids), is_partial, known.count(), list(inbox.rows(ids[:SHOWN]).values()))


def _with_pattern(condition: Condition, ids: list[int]) -> tuple[list[int], bool]:
    fitting: list[int] = []
    budget = TEXT_BUDGET
    alerts = (
        Alert.objects.filter(pk__in=ids).only("labels", "annotations", "pasted", "collected").order_by("-pk")
    )
    for alert in alerts.iterator(chunk_size=200):
        if budget < 0:
            return fitting, True
        query = alert.query()
        budget -= len(query.text)
        if condition.fits(query):
            fitting.append(alert.pk)
    return fitting, False
