"""A test alert, made from the installation's own tickets so that it shows a real answer."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef
from django.utils import timezone

from incidents.alerts.answers import match_now
from incidents.alerts.episodes import receive
from incidents.alerts.incoming import IncomingAlert
from incidents.alerts.models import Alert
from incidents.analysis.blocks import FENCE
from incidents.analysis.findings.model import FindingKind, FindingState
from incidents.analysis.query import Query
from incidents.documents import TicketType
from incidents.matching.answer import Verdict
from incidents.matching.matcher import match
from incidents.models import Finding, Incident, Occurrence, Problem

TEST_ALERT_NAME = "SeenbeforeTest"
SENDER = "first run"
MAX_LOG_LENGTH = 4000
TICKETS_TRIED = 8

_LABELS = {"alertname": TEST_ALERT_NAME}
_ANNOTATIONS = {"summary": "A test alert, made from one of your tickets."}


def send_test_alert() -> Alert:
    """It arrives already resolved, so it reaches no destination and does not linger among the firing."""
    log, annotations = _best_log(), dict(_ANNOTATIONS)
    if not log:
        annotations["description"] = Incident.objects.values_list("title", flat=True).last() or ""
    receive(SENDER, [IncomingAlert(_LABELS, annotations, firing=False, starts_at=timezone.now())])
    alert = Alert.objects.filter(sender=SENDER, name=TEST_ALERT_NAME).latest("starts_at")
    alert.pasted = log
    alert.save(update_fields=["pasted"])
    match_now(alert)
    return alert


def _best_log() -> str:
    """Many errors stand in several tickets, and one of those would make a poor first match."""
    logs = list(_logs_of_solved_tickets())
    known = (
        log for log in logs if match(Query.from_alert(_LABELS, _ANNOTATIONS, log)).verdict == Verdict.KNOWN
    )
    return next(known, logs[0] if logs else "")


def _logs_of_solved_tickets() -> Iterator[str]:
    """Those that state their cause come first."""
    stated = Finding.objects.filter(
        problem=OuterRef("pk"), state__in=(FindingState.CONFIRMED, FindingState.SHIPPED)
    )
    telling = Occurrence.objects.exclude(detail="").exclude(entry=None)
    problems = Problem.objects.filter(
        Exists(stated.filter(kind=FindingKind.FIX)),
        Exists(telling.filter(problem=OuterRef("pk"))),
        incident__type__in=(TicketType.INCIDENT, TicketType.POSTMORTEM),
    ).annotate(has_cause=Exists(stated.filter(kind=FindingKind.CAUSE)))
    for problem in problems.order_by("-has_cause", "-pk")[:TICKETS_TRIED]:
        occurrence = telling.filter(problem=problem).select_related("entry").earliest("pk")
        assert occurrence.entry
        text = occurrence.entry.text
        start = text.rfind("\n", 0, occurrence.start) + 1
        end = occurrence.end + len(text[occurrence.end :].partition("\n")[0])
        yield FENCE.sub("", text[start:end])[:MAX_LOG_LENGTH]
