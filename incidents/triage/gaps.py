"""The team's to-do list. Each function takes `Selection.alerts()` and returns the most frequent first."""

from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Count, Max, Min, Q, QuerySet

from incidents.alerts.models import Alert
from incidents.analysis.findings.model import FindingKind, FindingState
from incidents.documents import TicketType
from incidents.matching.answer import Verdict
from incidents.models import Finding, Problem
from incidents.triage.selection import UNEXPLAINED, Selection, unexplained_among

# Each adds a condition to one statement, and SQLite limits how many there may be.
MAX_RECURRENCES = 200
# A problem's line in a list needs no more. Hundreds are loaded, and whole rows are slow to convert.
LISTED_PROBLEMS = Problem.objects.select_related("incident").only(
    *("title", "incident__key", "incident__title", "incident__resolved", "incident__source"),
    *("incident__restricted", "incident__has_private_entries", "incident__withdrawn"),
)


@dataclass(frozen=True, slots=True)
class Unexplained:
    name: str
    count: int
    possible: int  # how many of them have a lead that nobody has confirmed
    last: datetime
    alert_id: int  # the last to arrive

    def within(self, selection: Selection) -> Selection:
        """The very alerts that it counts."""
        return replace(selection, name=self.name, verdict=UNEXPLAINED)


@dataclass(frozen=True, slots=True)
class Recurrence:
    problem: Problem  # one of LISTED_PROBLEMS
    count: int
    first: datetime
    last: datetime
    alert_id: int  # the last to arrive
    fix: Finding | None
    since_fix: bool = False  # only the alerts that began after the fix are counted

    def within(self, selection: Selection) -> Selection:
        """The very alerts that it counts."""
        starts = [selection.since, self.fixed_at if self.since_fix else None]
        since = max(filter(None, starts), default=None)
        return replace(selection, since=since, verdict=Verdict.KNOWN, problem=self.problem.pk)

    @property
    def fixed_at(self) -> datetime | None:
        return (self.problem.incident.resolved or self.fix.created) if self.fix else None


def unexplained(alerts: QuerySet[Alert], limit: int | None = None) -> list[Unexplained]:
    groups = (
        unexplained_among(alerts)
        .values_list("name")
        .annotate(
            count=Count("pk"),
            possible=Count("pk", filter=Q(verdict=Verdict.POSSIBLE)),
            last=Max("starts_at"),
            alert_id=Max("pk"),
        )
    )
    return [Unexplained(*group) for group in groups.order_by("-count", "name")[:limit]]


def recurrences(alerts: QuerySet[Alert]) -> list[Recurrence]:
    """The tickets that `known` alerts led to."""
    groups = list(
        alerts.filter(verdict=Verdict.KNOWN)
        .values_list("match__problem")
        .annotate(count=Count("pk"), first=Min("starts_at"), last=Max("starts_at"), alert_id=Max("pk"))
        .order_by("-count", "-last")
    )
    tickets = LISTED_PROBLEMS.exclude(incident__type=TicketType.RUNBOOK)
    problems = tickets.in_bulk([problem_id for problem_id, *_ in groups])
    fixes = Finding.objects.filter(problem__in=problems, kind=FindingKind.FIX)
    best_fixes: dict[int, Finding] = {}
    for state in (FindingState.CONFIRMED, FindingState.SHIPPED):
        for fix in fixes.filter(state=state).only("problem", "text", "created", "changes"):
            best_fixes.setdefault(fix.problem_id, fix)
    return [
        Recurrence(problems[pk], count, first, last, alert_id, best_fixes.get(pk))
        for pk, count, first, last, alert_id in groups
        if pk in problems
    ]


def without_fix(found: list[Recurrence], limit: int | None = None) -> list[Recurrence]:
    return [recurrence for recurrence in found if recurrence.fix is None][:limit]


def fired_after_fix(
    alerts: QuerySet[Alert], found: list[Recurrence], limit: int = MAX_RECURRENCES
) -> list[Recurrence]:
    """They count only the alerts that began after the fix."""
    again = [item for item in found if item.fixed_at and item.last >= item.fixed_at][:limit]
    since_fix = Q(pk__in=[])
    for item in again:
        if item.fixed_at and item.first < item.fixed_at:
            since_fix |= Q(match__problem=item.problem, starts_at__gte=item.fixed_at)
    later = alerts.filter(since_fix, verdict=Verdict.KNOWN).order_by()
    counts = dict(later.values_list("match__problem").annotate(Count("pk")))
    recounted = [
        replace(item, count=counts.get(item.problem.pk, item.count), since_fix=True) for item in again
    ]
    return sorted(recounted, key=lambda item: -item.count)
