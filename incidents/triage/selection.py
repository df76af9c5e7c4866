"""Which stored alerts a count or a list is about.

Gaps, the inbox and the digest all ask `Selection`, so a count and the list behind its link agree.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from urllib.parse import urlencode

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast
from django.urls import reverse

from incidents.alerts.models import Alert, MatchCandidate
from incidents.label_matchers import Matchers, parse_matchers
from incidents.lessons.rules import labels_fit
from incidents.matching.answer import Answer, EvidenceKind, Verdict
from incidents.models import Incident
from incidents.triage.sample_alert import TEST_ALERT_NAME

# How many of the newest alerts a page reads to apply matchers, unless it is given a period.
SCAN_LIMIT = 2000
# It can be asked for like a verdict.
UNEXPLAINED = "unexplained"
# JSON holds these characters as they are, on either database.
_PLAIN_RUN = re.compile(r"[\w .:/@=+-]*", re.ASCII)


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """Its fields are the parameters of the inbox and of Gaps."""

    since: datetime | None = None
    until: datetime | None = None  # exclusive
    labels: str = ""  # label matchers
    name: str | None = None
    verdict: str = ""  # or UNEXPLAINED
    # These three are about the ticket that an alert led to.
    problem: int | None = None
    source: tuple[int, ...] = ()
    project: tuple[str, ...] = ()

    def alerts(self) -> QuerySet[Alert]:
        """Noise is left out."""
        return self.among(Alert.objects.filter(ignored=False))

    def among(self, alerts: QuerySet[Alert]) -> QuerySet[Alert]:
        if self.since:
            alerts = alerts.filter(starts_at__gte=self.since).exclude(name=TEST_ALERT_NAME)
        if self.until:
            alerts = alerts.filter(starts_at__lt=self.until)
        if self.name is not None:
            alerts = alerts.filter(name=self.name)
        if self.verdict == UNEXPLAINED:
            alerts = unexplained_among(alerts)
        elif self.verdict:
            alerts = alerts.filter(verdict=self.verdict)
        if self.problem:
            alerts = alerts.filter(match__problem=self.problem)
        if self.source or self.project:
            alerts = alerts.filter(match__problem__incident__in=tickets_in(self.source, self.project))
        return fitting(alerts, parse_matchers(self.labels))

    def inbox_url(self) -> str:
        return f"{reverse('alerts')}?{urlencode({'status': 'all'} | self.parameters(), doseq=True)}"

    def gaps_url(self) -> str:
        return f"{reverse('gaps')}?{urlencode(self.parameters(), doseq=True)}"

    def parameters(self) -> dict[str, object]:
        parameters: dict[str, object] = {}
        for name, value in asdict(self).items():
            if isinstance(value, datetime):
                parameters[name] = value.astimezone(UTC).isoformat().replace("+00:00", "Z")
            elif value:
                parameters[name] = value
        if self.name == "":
            parameters["unnamed"] = "on"
        return parameters


def tickets_in(source_ids: Collection[int], projects: Iterable[str]) -> QuerySet[Incident]:
    """Either may be empty, and then narrows nothing."""
    tickets = Incident.objects.filter(Q(*(Q(project__iexact=name) for name in projects), _connector=Q.OR))
    return tickets.filter(source__in=source_ids) if source_ids else tickets


def unexplained_among(alerts: QuerySet[Alert]) -> QuerySet[Alert]:
    """Every New alert, with or without a runbook, and every Possible one that no person has vouched for."""
    taught = MatchCandidate.objects.filter(
        match=OuterRef("match"), rank=0, evidence__0__kind=EvidenceKind.TAUGHT.value
    )
    undecided = alerts.filter(verdict__in=(Verdict.NEW, Verdict.POSSIBLE))
    return undecided.filter(Q(verdict=Verdict.NEW) | ~Exists(taught))


def is_explained(answer: Answer) -> bool:
    """The same line as `unexplained_among` draws, for an answer that is not stored."""
    if answer.verdict != Verdict.POSSIBLE:
        return answer.verdict == Verdict.KNOWN
    return any(evidence.kind == EvidenceKind.TAUGHT for evidence in answer.matches[0].evidence)


def fitting(alerts: QuerySet[Alert], matchers: Matchers) -> QuerySet[Alert]:
    """The database narrows; the matchers, on RE2, decide."""
    if not matchers.items:
        return alerts
    return with_ids(alerts, [pk for pk, _ in all_fitting(alerts, matchers)])


def with_ids(alerts: QuerySet[Alert], ids: list[int]) -> QuerySet[Alert]:
    """A stormy week has more alerts than a statement may have parameters, so the ids go in as one."""
    if connection.vendor == "sqlite":
        return alerts.filter(pk__in=RawSQL("SELECT value FROM json_each(%s)", [json.dumps(ids)]))
    return alerts.filter(pk__in=RawSQL("SELECT unnest(%s::bigint[])", [ids]))


def mentioning(alerts: QuerySet[Alert], *values: str) -> QuerySet[Alert]:
    """At least those alerts that have one of the values within a label."""
    anywhere = Q(pk__in=[])
    for value in values:
        anywhere |= Q(label_text__contains=max(_PLAIN_RUN.findall(value), key=len))
    return alerts.alias(label_text=Cast("labels", TextField())).filter(anywhere)


def required_name(matchers: Matchers) -> str:
    """Empty unless they demand one alert name."""
    names = (item.value for item in matchers.items if (item.name, item.operator) == ("alertname", "="))
    return next(names, "")[:255]


def narrowed(alerts: QuerySet[Alert], matchers: Matchers) -> QuerySet[Alert]:
    if name := required_name(matchers):
        alerts = alerts.filter(name=name)
    values = [item.value for item in matchers.items if item.operator == "=" and item.name != "alertname"]
    for value in sorted(filter(None, values), key=len)[-3:]:
        alerts = mentioning(alerts, value)
    return alerts


def all_fitting(alerts: QuerySet[Alert], matchers: Matchers) -> Iterator[tuple[int, dict[str, str]]]:
    """The id and labels of each."""
    rows = narrowed(alerts, matchers).values_list("pk", "labels").iterator()
    return ((pk, labels) for pk, labels in rows if labels_fit(matchers, labels))


def newest_fitting(alerts: QuerySet[Alert], matchers: Matchers) -> tuple[list[int], bool]:
    """Their ids, and whether older alerts went unread."""
    rows = list(narrowed(alerts, matchers).order_by("-pk").values_list("pk", "labels")[: SCAN_LIMIT + 1])
    ids = [pk for pk, labels in rows[:SCAN_LIMIT] if labels_fit(matchers, labels)]
    return ids, len(rows) > SCAN_LIMIT
