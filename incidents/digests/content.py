"""Putting one week of one scope into words. Only here does a ticket's text enter a digest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone

from incidents.alerts.models import Alert
from incidents.analysis.blocks import FENCE
from incidents.digests import queries
from incidents.digests.digest import Day, Digest, DigestSection, Figure, Item, Line, Tally
from incidents.digests.models import Subscription
from incidents.digests.queries import Counts, DigestScope
from incidents.digests.schedule import Week
from incidents.matching.answer import Quotes, Verdict, best_quotes
from incidents.models import Finding, Problem
from incidents.notifications.content import listed_changes, passage_label, shipped_changes
from incidents.notifications.message import short
from incidents.triage import gaps
from incidents.triage.selection import Selection
from seenbefore.base.links import absolute_url

# Together they are about two minutes of reading.
ROWS = 5
QUOTED_ROWS = 3
LEARNED_ROWS = 8
QUESTIONS = 3
MAX_TITLE_LENGTH = 130
MAX_QUOTE_LENGTH = 220
# A count whose scope needs a longer link has none, as a shorter one would lead to another count.
MAX_URL_LENGTH = 2000
# A smaller rise of one alert is not worth a sentence.
NOTABLE_RISE = 5
UNQUOTED = "A ticket that may not be quoted here"


def compose(name: str, scope: DigestScope, week: Week) -> Digest:
    report = Report(scope, week)
    tally, earlier = Tally.of(report.counts.by_verdict), Tally.of(report.earlier_counts.by_verdict)
    stalled, recurring = report.stalled(slice(ROWS)), report.recurring(slice(ROWS))
    learned = report.learned(slice(LEARNED_ROWS))
    sections = (
        stalled,
        recurring,
        learned,
        report.unexplained(slice(ROWS)),
        report.questions(slice(QUESTIONS)),
    )
    return Digest(
        name=name,
        period=_period(week),
        headline=_headline(tally, stalled, recurring, learned),
        summary=f"{_comparison(tally.total, earlier.total)} {_steepest_rise(report)}".strip(),
        figures=_figures(report, tally, earlier) if tally.total else (),
        days=_days(report) if tally.total else (),
        sections=tuple(section for section in sections if section.items),
    )


def past_seven_days(subscription: Subscription | None = None) -> Digest:
    """What would be sent if it were due now. Without a subscription, it is about everything."""
    if subscription is None:
        return compose(
            "Weekly digest", DigestScope.everything(), Week.ending(timezone.now(), ZoneInfo("UTC"))
        )
    return compose(
        subscription.name, DigestScope.of(subscription), Week.ending(timezone.now(), subscription.zone)
    )


@dataclass(frozen=True)
class Report:
    """The lists of a digest. Each method words the `shown` rows of one, and counts all."""

    scope: DigestScope
    week: Week

    @cached_property
    def selection(self) -> Selection:
        """Of the week's alerts that led to the scope's tickets."""
        return self.scope.selection(self.week)

    @cached_property
    def anywhere(self) -> Selection:
        """Of all the week's alerts with the scope's labels."""
        return replace(self.selection, source=(), project=())

    @cached_property
    def alerts(self) -> QuerySet[Alert]:
        return self.anywhere.alerts()

    @cached_property
    def led_to_its_tickets(self) -> QuerySet[Alert]:
        # Labels are read in Python, and were for `alerts` already.
        return replace(self.selection, labels="").among(self.alerts)

    @cached_property
    def counts(self) -> Counts:
        return Counts.of(self.alerts)

    @cached_property
    def earlier_alerts(self) -> QuerySet[Alert]:
        before = self.week.previous
        return replace(self.anywhere, since=before.start, until=before.end).alerts()

    @cached_property
    def earlier_counts(self) -> Counts:
        return Counts.of(self.earlier_alerts)

    def stalled(self, shown: slice) -> DigestSection:
        sources = queries.stalled(self.scope.sources())
        items = []
        for source in sources[shown]:
            error = source.sync_error if self.scope.may_quote_source(source.pk) else ""
            note = f"Last synced on {self._day(source.last_synced)}" if source.last_synced else "Never synced"
            lines = (Line("Error", short(error, MAX_QUOTE_LENGTH)),) if error else ()
            items.append(Item(short(source.name), absolute_url(reverse("sources")), note, lines))
        advice = "Their new tickets are missing from answers, and from this digest."
        url = self._list_url("stalled")
        return DigestSection(
            "Sources that stopped syncing", advice, tuple(items), len(sources), url, "Seenbefore"
        )

    def recurring(self, shown: slice) -> DigestSection:
        alerts = self.led_to_its_tickets
        found = gaps.fired_after_fix(alerts, gaps.recurrences(alerts))
        last = Alert.objects.only("name").in_bulk([item.alert_id for item in found[shown]])
        quotes = best_quotes(item.problem.pk for item in found[shown][:QUOTED_ROWS])
        items = []
        for item in found[shown]:
            problem = item.problem
            notes = [
                alert_name(last[item.alert_id].name),
                _against(self.earlier_counts.by_problem[problem.pk]),
            ]
            if item.fixed_at and self.scope.may_quote(problem.incident):
                notes.append(f"fixed on {self._day(item.fixed_at)}")
            fix = replace(quotes.get(problem.pk, Quotes()), cause=None, workaround=None, passages=())
            count_url = _link(item.within(self.selection).inbox_url())
            items.append(replace(self._ticket(problem, notes, fix), count=item.count, count_url=count_url))
        advice = "The fix did not hold, or has not reached everywhere."
        title = "Recurring although a fix is known"
        return DigestSection(title, advice, tuple(items), len(found), self._gaps_url(), "Gaps")

    def learned(self, shown: slice) -> DigestSection:
        found = queries.learned(self.scope.tickets(), self.week, self.counts.by_problem)
        # Tickets that can be read here come first: the others give only a link.
        found.sort(key=lambda item: not self.scope.may_quote(item.problem.incident))
        is_page = self.scope.quoted_source_ids is None
        items = []
        for number, item in enumerate(found[shown]):
            notes = [f"Matches {counted(item.alert_count, 'alert')} of this week"] if item.alert_count else []
            quotes = item.quotes if is_page or number < QUOTED_ROWS else Quotes()
            items.append(self._ticket(item.problem, notes, quotes))
        advice = "What people wrote down or fixed this week."
        return DigestSection(
            "Newly learned", advice, tuple(items), len(found), self._list_url("learned"), "Seenbefore"
        )

    def unexplained(self, shown: slice) -> DigestSection:
        found = gaps.unexplained(self.alerts)
        earlier = {gap.name: gap.count for gap in gaps.unexplained(self.earlier_alerts)}
        items = []
        for gap in found[shown]:
            last = gap.last.astimezone(self.week.zone)
            note = f"Last on {last:%a} {last.day} · {_against(earlier.get(gap.name, 0))}"
            count_url = _link(gap.within(self.anywhere).inbox_url())
            items.append(Item(alert_name(gap.name), _alert_url(gap.alert_id), note, (), gap.count, count_url))
        advice = (
            "They have at most a runbook or a weak match. Write down what you know, or ignore them as noise."
        )
        title = "Most frequent unexplained alerts"
        return DigestSection(title, advice, tuple(items), len(found), self._gaps_url(), "Gaps")

    def questions(self, shown: slice) -> DigestSection:
        found = queries.questions(self.led_to_its_tickets)
        items = []
        for item in found[shown]:
            lines = (Line("Resembles", self._title(item.problem)),)
            count_url = _link(item.within(self.selection).inbox_url())
            items.append(
                Item(alert_name(item.name), _alert_url(item.alert_id), "", lines, item.count, count_url)
            )
        advice = "Confirm or reject on the alert's page, and the next answer is better."
        url = self._list_url("questions")
        return DigestSection("Waiting for a yes or no", advice, tuple(items), len(found), url, "Seenbefore")

    def _ticket(self, problem: Problem, notes: list[str], quotes: Quotes) -> Item:
        incident = problem.incident
        if self.scope.may_quote(incident):
            return Item(self._title(problem), _url(problem), " · ".join(notes), _lines(quotes))
        is_ticked = self.scope.may_quote_source(incident.source_id)
        reason = "It is restricted" if is_ticked else "Its source is not ticked for this digest"
        return Item(UNQUOTED, _url(problem), " · ".join([reason, *notes]))

    def _title(self, problem: Problem) -> str:
        if not self.scope.may_quote(problem.incident):
            return UNQUOTED
        return f"{short(problem.incident.cited_key, 40)} {short(str(problem), MAX_TITLE_LENGTH)}"

    def _day(self, moment: datetime) -> str:
        local = moment.astimezone(self.week.zone)
        return f"{local.day} {local:%b %Y}"

    def _gaps_url(self) -> str:
        return _link(f"{self.selection.gaps_url()}&all=on")

    def _list_url(self, name: str) -> str:
        parameters = urlencode(self.selection.parameters(), doseq=True)
        return _link(f"{reverse('digest-list', args=[name])}?{parameters}")


# Those that Gaps does not have, and that have a page of their own.
LISTS: dict[str, Callable[[Report, slice], DigestSection]] = {
    "stalled": Report.stalled,
    "learned": Report.learned,
    "questions": Report.questions,
}


def _period(week: Week) -> str:
    start, end = week.start.astimezone(week.zone), week.end.astimezone(week.zone)
    return f"{start:%a} {start.day} {start:%b} to {end:%a} {end.day} {end:%b %Y, %H:%M} {week.zone.key}"


def _headline(tally: Tally, stalled: DigestSection, recurring: DigestSection, learned: DigestSection) -> str:
    parts = [counted(tally.total, "alert") if tally.total else "No alerts"]
    if recurring.total:
        parts.append(f"{counted(recurring.total, 'fixed problem')} back")
    if learned.total:
        parts.append(f"{learned.total:,} newly explained")
    if stalled.total:
        parts.append(f"{counted(stalled.total, 'source')} stalled")
    return ", ".join(parts)


def _comparison(count: int, earlier: int) -> str:
    if not earlier:
        return "The week before had no alerts."
    if count == earlier:
        return "As many alerts as the week before."
    return f"Alerts {'rose' if count > earlier else 'fell'} from {earlier:,} the week before to {count:,}."


def _steepest_rise(report: Report) -> str:
    counts, earlier = report.counts.by_name, report.earlier_counts.by_name
    rises = {name: count - earlier[name] for name, count in counts.items()}
    if not earlier or max(rises.values(), default=0) < NOTABLE_RISE:
        return ""
    name = max(rises, key=rises.__getitem__)
    return f"{alert_name(name)} grew most, from {earlier[name]:,} to {counts[name]:,}."


def _figures(report: Report, tally: Tally, earlier: Tally) -> tuple[Figure, ...]:
    rows = (
        ("Alerts", "", tally.total, earlier.total),
        ("Known", Verdict.KNOWN, tally.known, earlier.known),
        ("Possible", Verdict.POSSIBLE, tally.possible, earlier.possible),
        ("New", Verdict.NEW, tally.new, earlier.new),
    )
    return tuple(
        Figure(label, verdict, count, before, _link(replace(report.anywhere, verdict=verdict).inbox_url()))
        for label, verdict, count, before in rows
    )


def _days(report: Report) -> tuple[Day, ...]:
    tallies = queries.tally_by_day(report.alerts, report.week)
    busiest = max(tally.total for tally in tallies.values())
    return tuple(Day(day, tally, busiest) for day, tally in tallies.items())


def _lines(quotes: Quotes) -> tuple[Line, ...]:
    """The cause and one remedy; where the ticket does not state both, its best key passage."""
    cause, remedy = quotes.cause, quotes.fix or quotes.workaround
    remedy_label = "Fix" if quotes.fix else "Workaround"
    if cause and remedy and _quote(cause) == _quote(remedy):
        return (Line(f"Cause and {remedy_label.lower()}", _quote(cause)),)
    lines = [Line("Cause", _quote(cause))] if cause else []
    if remedy:
        lines.append(Line(remedy_label, _quote(remedy)))
    if not quotes.fix and (changes := shipped_changes(quotes)):
        lines.append(Line("Fix", short(listed_changes(changes), MAX_QUOTE_LENGTH)))
    if len(lines) < 2 and (passage := quotes.best_passage):
        lines.append(Line(passage_label(passage), _quote(passage)))
    return tuple(lines)


def _quote(finding: Finding) -> str:
    text = short(FENCE.sub("", finding.text).replace("`", ""), MAX_QUOTE_LENGTH)
    return f"“{text}” ({short(finding.picked_by)})" if finding.picked_by else f"“{text}”"


def alert_name(name: str) -> str:
    return short(name) or "Alerts without a name"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"


def _against(earlier: int) -> str:
    return f"{earlier:,} the week before" if earlier else "none the week before"


def _url(problem: Problem) -> str:
    return absolute_url(problem.incident.get_absolute_url())


def _alert_url(alert_id: int) -> str:
    return absolute_url(reverse("alert", args=[alert_id]))


def _link(path: str) -> str:
    return absolute_url(path) if len(path) <= MAX_URL_LENGTH else ""
