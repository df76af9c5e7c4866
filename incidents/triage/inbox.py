"""The rows of the alert inbox."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Count, Max, Q, QuerySet

from incidents.alerts.models import Alert
from incidents.matching.answer import Quotes, Verdict, best_quotes
from incidents.models import Problem

MAX_SUMMARY_LENGTH = 1000


@dataclass(frozen=True, slots=True)
class Group:
    """The alerts of one name."""

    name: str
    count: int
    last_start: datetime
    last_id: int
    verdicts: dict[str, int]


@dataclass(frozen=True, slots=True)
class Row:
    alert: Alert
    problem: Problem | None = None
    quotes: Quotes = field(default_factory=Quotes)

    @property
    def place(self) -> str:
        return self.alert.subject.name

    @property
    def summary(self) -> str:
        return summary_of(self.alert)


def grouped(alerts: QuerySet[Alert]) -> list[Group]:
    tallies = {verdict.value: Count("pk", filter=Q(verdict=verdict)) for verdict in Verdict}
    found = alerts.values_list("name").annotate(
        count=Count("pk"), last_start=Max("starts_at"), last_id=Max("pk"), **tallies
    )
    return [
        Group(name, count, last_start, last_id, {v: n for v, n in zip(tallies, counts, strict=True) if n})
        for name, count, last_start, last_id, *counts in found.order_by("-last_start", "name")
    ]


def rows(alert_ids: Iterable[int]) -> dict[int, Row]:
    """By id, in the order given."""
    ids = list(alert_ids)
    alerts = (
        Alert.objects.select_related("match__problem__incident", "match__runbook")
        .defer("pasted", "collected", "group")
        .in_bulk(ids)
    )
    problems = {
        pk: alert.match.problem for pk, alert in alerts.items() if alert.match and alert.match.problem
    }
    quotes = best_quotes(problem.pk for problem in problems.values())
    return {
        pk: Row(alerts[pk], problems[pk], quotes[problems[pk].pk]) if pk in problems else Row(alerts[pk])
        for pk in ids
        if pk in alerts
    }


def summary_of(alert: Alert) -> str:
    notes = (alert.annotations.get(name) for name in ("summary", "message", "description"))
    return str(next(filter(None, notes), ""))[:MAX_SUMMARY_LENGTH]
