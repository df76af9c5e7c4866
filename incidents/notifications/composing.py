"""Putting an answer into words, quoting only what the destination may see."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from django.urls import reverse

from incidents.alerts.models import Alert
from incidents.analysis.blocks import FENCE
from incidents.matching.answer import Answer, Candidate, EvidenceKind, Verdict
from incidents.models import Incident
from incidents.notifications.message import Message, Part, one_line, tidy
from incidents.notifications.models import Delivery, Purpose
from incidents.notifications.payload import alertmanager_payload
from incidents.notifications.quoting import may_quote
from seenbefore.base.links import absolute_url

MAX_QUOTE_LENGTH = 600
MAX_URL_LENGTH = 1000
MAX_REASONS = 3
MAX_RIVALS = 2

_HEADLINES = {Verdict.KNOWN: "Known", Verdict.POSSIBLE: "Possible", Verdict.NEW: "New"}
_PLACE_LABELS = ("cluster", "env", "namespace", "service", "pod", "node", "instance")
# The other kinds can name or quote a second ticket, which may be confidential.
_REASONS = {
    EvidenceKind.SIGNATURE,
    EvidenceKind.ALERT,
    EvidenceKind.PLACE,
    EvidenceKind.WORDS,
    EvidenceKind.TRACKED,
    EvidenceKind.TAUGHT,
}


def compose(delivery: Delivery, alerts: Sequence[Alert]) -> Message:
    if delivery.purpose == Purpose.TEST:
        message = _notice("Seenbefore test message", "Answers to alerts will arrive here.")
    elif delivery.purpose == Purpose.OVERFLOW:
        limit = delivery.destination.message_limit
        message = _notice(
            "More alerts have answers",
            f"This destination takes {limit} in ten minutes. The others are in the alert inbox.",
        )
    else:
        message = _answer(delivery, alerts[0])
    return replace(message, payload=alertmanager_payload(message, alerts, delivery.alert_count))


def _notice(headline: str, text: str) -> Message:
    url = absolute_url(reverse("alerts"))
    return Message(headline, url, "Open the alert inbox", parts=(Part("note", "Note", text),))


def _answer(delivery: Delivery, alert: Alert) -> Message:
    answer = alert.answer
    assert answer, "only matched alerts are announced"
    sources = set(delivery.destination.sources.values_list("pk", flat=True))
    update = "Update. " if delivery.purpose == Purpose.FOLLOW_UP else ""
    headline = f"{update}{_HEADLINES[answer.verdict]}: {_line(str(alert), 80)}"
    if answer.verdict != Verdict.NEW and may_quote(incident := answer.matches[0].incident, sources):
        relation = "matches" if answer.verdict == Verdict.KNOWN else "resembles"
        headline += f" {relation} {_line(incident.cited_key, 40)}"
    return Message(
        headline,
        absolute_url(alert.get_absolute_url()),
        "Open the alert" if answer.verdict == Verdict.NEW else "Confirm or reject",
        place=_place(alert, delivery.alert_count),
        verdict=answer.verdict.value,
        parts=tuple(_parts(answer, sources)),
    )


def _place(alert: Alert, count: int) -> str:
    facts = [f"{name}={_line(alert.labels[name], 80)}" for name in _PLACE_LABELS if alert.labels.get(name)]
    if count > 1:
        facts.append(f"(one of at least {count:,} alerts)")
    return " ".join(facts)


def _parts(answer: Answer, sources: Container[int]) -> Iterator[Part]:
    if answer.verdict == Verdict.NEW:
        yield Part("note", "Note", "No ticket explains this alert.")
    elif not may_quote(answer.matches[0].incident, sources):
        yield Part("note", "Note", "Its ticket may not be quoted here. Follow the link to read it.")
    else:
        if answer.ambiguous:
            yield Part("note", "Note", "Several causes share this symptom. Check before you act.")
        yield from _explanation(answer.matches[0], is_sure=answer.verdict == Verdict.KNOWN)
        rivals = answer.matches[1 : 1 + MAX_RIVALS] if answer.ambiguous else []
        for number, rival in enumerate(rivals, 1):
            if may_quote(rival.incident, sources):
                yield _reference(f"alternative_{number}", "Or", rival.incident)
    if answer.runbook and may_quote(answer.runbook, sources):
        yield _reference("runbook", "Runbook", answer.runbook)


def _explanation(candidate: Candidate, *, is_sure: bool) -> Iterator[Part]:
    quotes = candidate.quotes
    for name, label, finding in (
        ("cause", "Cause" if is_sure else "Possible cause", quotes.cause),
        ("workaround", "Do now" if is_sure else "What helped then", quotes.workaround),
        ("fix", "Permanent fix" if is_sure else "What fixed it then", quotes.fix),
    ):
        if finding:
            text = tidy(FENCE.sub("", finding.text), MAX_QUOTE_LENGTH)
            yield Part(name, label, text, _link(finding.url), is_quote=True)
    if not (quotes.workaround or quotes.fix):
        lacking = "fix" if quotes.cause else "cause and no fix"
        yield Part("missing", "Fix", f"The ticket records no {lacking}.")
    yield _reference("ticket", "Ticket", candidate.incident)
    if reasons := [_line(item.text, 160) for item in candidate.evidence if item.kind in _REASONS]:
        yield Part("why", "Why", "; ".join(reasons[:MAX_REASONS]))
    if any(item.against for item in candidate.evidence):
        yield Part("differs", "But", "Some details differ. The alert's page shows which.")


def _reference(name: str, label: str, incident: Incident) -> Part:
    url = _link(incident.url) or absolute_url(incident.get_absolute_url())
    return Part(name, label, _line(str(incident), 200), url)


def _link(url: str) -> str:
    return url if len(url) <= MAX_URL_LENGTH and url.isprintable() else ""


def _line(text: str, length: int) -> str:
    return tidy(one_line(text), length)
