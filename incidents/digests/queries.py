"""What a digest reads: its scope, the week in numbers, and the lists that Gaps does not have."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Self

from django.db.models import Case, Count, Exists, Max, OuterRef, Q, QuerySet, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from incidents.alerts.models import Alert
from incidents.analysis.findings.model import FindingState
from incidents.digests.digest import Tally
from incidents.digests.models import Subscription
from incidents.digests.schedule import Week
from incidents.documents import Status, TicketType
from incidents.lessons.models import CONFIRMATIONS, ON_ALERTS, Lesson, LessonKind
from incidents.matching.answer import Quotes, Verdict, best_quotes
from incidents.models import Finding, Incident, Problem, Source
from incidents.notifications.quoting import may_quote
from incidents.triage.gaps import LISTED_PROBLEMS
from incidents.triage.selection import UNEXPLAINED, Selection, tickets_in, unexplained_among

# A shorter outage of a tracker is no news a week later.
STALLED_AFTER = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class DigestScope:
    """Which alerts, tickets and sources a digest is about, and which of them it may quote."""

    quoted_source_ids: frozenset[int] | None  # None on a page, which may show every ticket
    source_ids: frozenset[int] = frozenset()
    projects: tuple[str, ...] = ()
    matchers: str = ""

    @classmethod
    def of(cls, subscription: Subscription) -> Self:
        quoted = subscription.quoted_sources.values_list("pk", flat=True)
        return cls(
            frozenset(() if subscription.removed_source else quoted),
            frozenset(subscription.sources.values_list("pk", flat=True)),
            tuple(subscription.projects),
            subscription.matchers,
        )

    @classmethod
    def everything(cls) -> Self:
        return cls(frozenset(Source.objects.values_list("pk", flat=True)))

    def may_quote(self, incident: Incident) -> bool:
        return self.quoted_source_ids is None or may_quote(incident, self.quoted_source_ids)

    def may_quote_source(self, source_id: int) -> bool:
        return self.quoted_source_ids is None or source_id in self.quoted_source_ids

    def selection(self, week: Week) -> Selection:
        """Of the alerts that led to its tickets."""
        return Selection(
            since=week.start,
            until=week.end,
            labels=self.matchers,
            source=tuple(sorted(self.source_ids)),
            project=self.projects,
        )

    def sources(self) -> QuerySet[Source]:
        return Source.objects.filter(pk__in=self.source_ids) if self.source_ids else Source.objects.all()

    def tickets(self) -> QuerySet[Incident]:
        return tickets_in(self.source_ids, self.projects)


@dataclass(frozen=True, slots=True)
class Counts:
    """Of one week's alerts."""

    by_verdict: Counter[str] = field(default_factory=Counter)
    by_name: Counter[str] = field(default_factory=Counter)
    by_problem: Counter[int] = field(default_factory=Counter)

    @classmethod
    def of(cls, alerts: QuerySet[Alert]) -> Self:
        counts = cls()
        # Naming every verdict lets the database count in the index that begins with it.
        alerts = alerts.filter(verdict__in=["", *Verdict])
        groups = alerts.order_by("name").values_list("name", "verdict", "match__problem")
        for name, verdict, problem_id, count in groups.annotate(Count("pk")):
            counts.by_verdict[verdict] += count
            counts.by_name[name] += count
            counts.by_problem[problem_id] += count
        return counts


def tally_by_day(alerts: QuerySet[Alert], week: Week) -> dict[date, Tally]:
    days = week.days()
    place = Case(*(When(starts_at__lt=end, then=number) for number, (_, end) in enumerate(days.values())))
    counts: list[dict[str, int]] = [{} for _ in days]
    for number, verdict, count in alerts.values_list(place, "verdict").annotate(Count("pk")):
        counts[number][verdict] = count
    return dict(zip(days, map(Tally.of, counts), strict=True))


@dataclass(frozen=True, slots=True)
class Learned:
    problem: Problem  # with its incident loaded
    quotes: Quotes
    alert_count: int  # of the week's alerts that led to it


@dataclass(frozen=True, slots=True)
class Question:
    """Possible matches of one alert name with one problem."""

    name: str
    problem: Problem  # with its incident loaded
    count: int
    alert_id: int  # the last to arrive

    def within(self, selection: Selection) -> Selection:
        """The very alerts that it counts."""
        return replace(selection, name=self.name, verdict=UNEXPLAINED, problem=self.problem.pk)


def learned(tickets: QuerySet[Incident], week: Week, alert_counts: Counter[int]) -> list[Learned]:
    """Dated by when people wrote, closed or marked it and never by its import, so a backfill is no news."""
    lessons = Lesson.objects.standing().filter(_during(week, "created"))
    written_in = Incident.objects.filter(last_activity__gte=week.start).values("pk")
    active = tickets.filter(pk__in=written_in.union(lessons.order_by().values("incident")))
    marked = lessons.filter(kind=LessonKind.MARK)
    settled = _during(week, "problem__incident__resolved")
    taught = Exists(marked.filter(incident=OuterRef("problem__incident"), text=OuterRef("text")))
    is_stated = Q(state__in=(FindingState.CONFIRMED, FindingState.SHIPPED))
    # Key passages claim nothing, so they are news only once their ticket is fixed.
    is_passage = Q(state__in=(FindingState.PASSAGE, FindingState.PROPOSED))
    fresh = Finding.objects.filter(
        is_stated & (_during(week, "created") | settled | taught)
        | is_passage & settled & Q(problem__incident__status=Status.FIXED),
        problem__incident__in=active.filter(
            type__in=(TicketType.INCIDENT, TicketType.POSTMORTEM), original=None
        ),
    )
    problem_of = dict(fresh.values_list("pk", "problem"))
    shipped = set(fresh.filter(state=FindingState.SHIPPED).values_list("problem", flat=True))
    quotes_of = {}
    for pk, quotes in best_quotes(set(problem_of.values())).items():
        shown = (quotes.cause, quotes.workaround, quotes.fix, *quotes.passages)
        # A lesser remark on a ticket that was explained long ago teaches nothing.
        if pk in shipped or any(finding and finding.pk in problem_of for finding in shown):
            quotes_of[pk] = quotes
    problems = LISTED_PROBLEMS.in_bulk(quotes_of)
    found = [Learned(problem, quotes_of[pk], alert_counts[pk]) for pk, problem in problems.items()]
    return sorted(found, key=_worth, reverse=True)


def _worth(item: Learned) -> tuple[int, int, int]:
    quotes = item.quotes
    has_remedy = bool(quotes.fix or quotes.workaround or quotes.shipped)
    return item.alert_count, bool(quotes.cause) + has_remedy, item.problem.pk


def _during(week: Week, field: str) -> Q:
    return Q(**{f"{field}__gte": week.start, f"{field}__lt": week.end})


def questions(alerts: QuerySet[Alert]) -> list[Question]:
    """The most frequent first. A no to one ticket leaves the question open for the next."""
    answered = Lesson.objects.standing().filter(
        Q(kind__in=CONFIRMATIONS) | Q(incident=OuterRef("match__problem__incident")),
        kind__in=ON_ALERTS,
        bare_likeness=OuterRef("likeness"),
    )
    possible = unexplained_among(alerts).filter(verdict=Verdict.POSSIBLE)
    still_open = set(possible.filter(~Exists(answered)).values_list("name", "match__problem").distinct())
    counted = possible.values_list("name", "match__problem").annotate(count=Count("pk"), alert_id=Max("pk"))
    groups = [
        group for group in counted.order_by("-count", "name", "match__problem") if group[:2] in still_open
    ]
    problems = LISTED_PROBLEMS.in_bulk({group[1] for group in groups})
    return [Question(name, problems[pk], count, last) for name, pk, count, last in groups if pk in problems]


def stalled(sources: QuerySet[Source]) -> list[Source]:
    """Those that should be syncing, but have failed or waited for a worker for a day."""
    long_ago = timezone.now() - STALLED_AFTER
    synced = sources.filter(connection__paused=False, connection__removing=False)
    behind = synced.alias(since=Coalesce("last_synced", "created")).filter(since__lt=long_ago)
    return list(behind.filter(~Q(sync_error="") | Q(connection__due__lt=long_ago)))
