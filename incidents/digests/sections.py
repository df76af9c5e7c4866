"""The lists of a digest. Only here does a ticket's text enter it, and only if it may be quoted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.urls import reverse

from incidents.alerts.models import Alert
from incidents.analysis.blocks import FENCE
from incidents.digests import news
from incidents.digests.digest import Item, Line, Section
from incidents.digests.figures import Counts
from incidents.digests.schedule import Week
from incidents.digests.scope import Scope
from incidents.models import Finding, Problem
from incidents.notifications.message import one_line, tidy
from incidents.notifications.quoting import may_quote
from incidents.triage import gaps
from seenbefore.base.links import absolute_url

# Together they are about two minutes of reading.
ROWS = 5
QUOTED_ROWS = 3
LEARNED_ROWS = 8
QUESTIONS = 3
MAX_GROUPS = 10_000
MAX_RECURRENCES = 200
MAX_NAME_LENGTH = 80
MAX_TITLE_LENGTH = 130
MAX_QUOTE_LENGTH = 220
# Longer matchers are left out of links, which then lead to the alerts of all teams.
MAX_LINKED_MATCHERS = 300
UNQUOTED = "A ticket that may not be quoted here"


@dataclass(frozen=True)
class Report:
    scope: Scope
    week: Week

    @cached_property
    def alerts(self) -> QuerySet[Alert]:
        return self.scope.alerts(self.week)

    @cached_property
    def counts(self) -> Counts:
        return Counts.of(self.alerts)

    @cached_property
    def earlier_counts(self) -> Counts:
        return Counts.of(self.scope.alerts(self.week.previous))

    def inbox_url(self, **filters: str) -> str:
        labels = self.scope.matchers if len(self.scope.matchers) <= MAX_LINKED_MATCHERS else ""
        query = {name: value for name, value in (filters | {"labels": labels}).items() if value}
        return absolute_url(f"{reverse('alerts')}?{urlencode({'status': 'all'} | query)}")

    def stalled(self) -> Section:
        sources, url = news.stalled(self.scope.sources()), absolute_url(reverse("sources"))
        items = []
        for source in sources[:ROWS]:
            error = source.sync_error if source.pk in self.scope.quoted_source_ids else ""
            note = f"Last synced on {self._day(source.last_synced)}" if source.last_synced else "Never synced"
            lines = (Line("Error", short(error, MAX_QUOTE_LENGTH)),) if error else ()
            items.append(Item(short(source.name), url, note, lines))
        advice = "Their new tickets are missing from answers, and from this digest."
        return Section("Sources that stopped syncing", advice, tuple(items), len(sources), url, "Sources")

    def recurring(self) -> Section:
        alerts = self.scope.led_to_its_tickets(self.alerts)
        found = gaps.fired_after_fix(alerts, gaps.recurrences(alerts), MAX_RECURRENCES)
        earlier = self.earlier_counts.by_problem
        last = Alert.objects.only("name").in_bulk([item.alert_id for item in found[:ROWS]])
        items: list[Item] = []
        for item in found[:ROWS]:
            notes = [alert_name(last[item.alert_id].name), _against(earlier[item.problem.pk])]
            if item.fixed_at and self._may_quote(item.problem):
                notes.append(f"fixed on {self._day(item.fixed_at)}")
            fix = self._quoted(item.problem, ("Fix", item.fix)) if len(items) < QUOTED_ROWS else ()
            items.append(
                Item(self._title(item.problem), _url(item.problem), " · ".join(notes), fix, item.count)
            )
        advice = "The fix did not hold, or has not reached everywhere."
        return Section("Recurring although a fix is known", advice, tuple(items), len(found), _gaps(), "Gaps")

    def learned(self) -> Section:
        found = news.learned(self.scope.tickets(), self.week, self.counts.by_problem)
        # Tickets that can be read here come first: the others give only a link.
        found.sort(key=lambda item: not self._may_quote(item.problem))
        items = []
        for number, item in enumerate(found[:LEARNED_ROWS]):
            quotes = item.quotes
            remedy = ("Fix", quotes.fix) if quotes.fix else ("Workaround", quotes.workaround)
            note = f"Matches {counted(item.alert_count, 'alert')} of this week" if item.alert_count else ""
            lines = (
                self._quoted(item.problem, ("Cause", quotes.cause), remedy) if number < QUOTED_ROWS else ()
            )
            items.append(Item(self._title(item.problem), _url(item.problem), note, lines))
        advice = "Causes and fixes that people wrote down this week."
        url = absolute_url(f"{reverse('search')}?{urlencode({'q': f'after:{self.week.start:%Y-%m-%d}'})}")
        return Section("Newly learned", advice, tuple(items), len(found), url, "Search")

    def unexplained(self) -> Section:
        found = gaps.unexplained(self.alerts, MAX_GROUPS)
        items = []
        for gap in found[:ROWS]:
            last = gap.last.astimezone(self.week.zone)
            note = f"Last on {last:%a} {last.day} · {_against(self.earlier_counts.by_name[gap.name])}"
            items.append(Item(alert_name(gap.name), _alert_url(gap.alert_id), note, count=gap.count))
        advice = "No ticket explains these. Write down what you know, or ignore them as noise."
        return Section("Most frequent unexplained alerts", advice, tuple(items), len(found), _gaps(), "Gaps")

    def questions(self) -> Section:
        found = news.questions(self.scope.led_to_its_tickets(self.alerts))
        items = tuple(
            Item(
                alert_name(item.name),
                _alert_url(item.alert_id),
                lines=(Line("Resembles", self._title(item.problem)),),
                count=item.count,
            )
            for item in found[:QUESTIONS]
        )
        advice = "Confirm or reject on the alert's page, and the next answer is better."
        url = self.inbox_url(verdict="possible")
        return Section("Waiting for a yes or no", advice, items, len(found), url, "Alerts")

    def _may_quote(self, problem: Problem) -> bool:
        return may_quote(problem.incident, self.scope.quoted_source_ids)

    def _title(self, problem: Problem) -> str:
        if not self._may_quote(problem):
            return UNQUOTED
        return f"{short(problem.incident.cited_key, 40)} {short(str(problem), MAX_TITLE_LENGTH)}"

    def _quoted(self, problem: Problem, *findings: tuple[str, Finding | None]) -> tuple[Line, ...]:
        return tuple(_quotes(findings)) if self._may_quote(problem) else ()

    def _day(self, moment: datetime) -> str:
        local = moment.astimezone(self.week.zone)
        return f"{local.day} {local:%b %Y}"


def short(text: str, length: int = MAX_NAME_LENGTH) -> str:
    """One line, cut after a word where one ends near the limit."""
    line = tidy(one_line(text), length + 1)
    if len(line) <= length:
        return line
    words = line[:length].rpartition(" ")[0]
    return f"{words if len(words) > length // 2 else line[: length - 1]}…"


def alert_name(name: str) -> str:
    return short(name) or "Alerts without a name"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"


def _quotes(findings: Iterable[tuple[str, Finding | None]]) -> Iterator[Line]:
    """One sentence often gives both the cause and the fix, and is then quoted once."""
    labels: dict[str, list[str]] = {}
    for label, finding in findings:
        if finding:
            text = short(FENCE.sub("", finding.text).replace("`", ""), MAX_QUOTE_LENGTH)
            labels.setdefault(text, []).append(label)
    return (Line(" and ".join(names).capitalize(), f"“{text}”") for text, names in labels.items())


def _against(earlier: int) -> str:
    return f"{earlier:,} the week before" if earlier else "none the week before"


def _url(problem: Problem) -> str:
    return absolute_url(problem.incident.get_absolute_url())


def _alert_url(alert_id: int) -> str:
    return absolute_url(reverse("alert", args=[alert_id]))


def _gaps() -> str:
    return absolute_url(f"{reverse('gaps')}?days=7")
