"""A test alert, made from the installation's own tickets so that it shows a real answer."""

from django.utils import timezone

from incidents.alerts.answering import match_now
from incidents.alerts.incoming import IncomingAlert
from incidents.alerts.models import Alert
from incidents.alerts.receiving import receive
from incidents.analysis.blocks import FENCE
from incidents.analysis.findings.model import FindingKind, FindingState
from incidents.documents import TicketType
from incidents.models import Finding, Incident, Occurrence

TEST_ALERT_NAME = "SeenbeforeTest"
SENDER = "first run"
MAX_EXCERPT_LENGTH = 2000


def send_test_alert() -> Alert:
    """It arrives already resolved, so it reaches no destination and does not linger among the firing."""
    annotations = {"summary": "A test alert, made from one of your tickets.", "description": _excerpt()}
    now = timezone.now()
    receive(SENDER, [IncomingAlert({"alertname": TEST_ALERT_NAME}, annotations, firing=False, starts_at=now)])
    alert = Alert.objects.get(sender=SENDER, name=TEST_ALERT_NAME, starts_at=now)
    match_now(alert)
    return alert


def _excerpt() -> str:
    """The log lines of a solved ticket, or else the newest title."""
    solved = Finding.objects.filter(
        kind=FindingKind.FIX,
        state__in=(FindingState.CONFIRMED, FindingState.SHIPPED),
        problem__incident__type__in=(TicketType.INCIDENT, TicketType.POSTMORTEM),
    )
    telling = Occurrence.objects.exclude(detail="").exclude(entry=None).select_related("entry")
    occurrence = telling.filter(problem__in=solved.values("problem")).last()
    if occurrence and occurrence.entry:
        text = occurrence.entry.text
        start = text.rfind("\n", 0, occurrence.start) + 1
        end = occurrence.end + len(text[occurrence.end :].partition("\n")[0])
        return FENCE.sub("", text[start:end])[:MAX_EXCERPT_LENGTH]
    return Incident.objects.values_list("title", flat=True).last() or ""
