"""Putting an answer into words, quoting only what its readers may see."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.urls import reverse

from incidents.alerts.models import Alert
from incidents.analysis.blocks import FENCE
from incidents.analysis.subject import SubjectKind
from incidents.documents import TicketType
from incidents.matching.answer import Answer, Candidate, EvidenceKind, Quotes, Verdict
from incidents.models import Finding, Incident
from incidents.notifications.message import Message, Part, Suggestion, short, tidy
from incidents.notifications.models import Delivery, Purpose
from incidents.notifications.payload import alertmanager_payload
from incidents.notifications.quoting import Clearance
from incidents.plain_text import with_short_hashes
from seenbefore.base.links import absolute_url

MAX_QUOTE_LENGTH = 600
MAX_PASSAGE_LENGTH = 300
MAX_LOG_LINE_LENGTH = 300
MAX_URL_LENGTH = 1000
# Key passages fill the places that stated quotes leave free.
MAX_QUOTES = 3
MAX_CHANGES = 3
MAX_REASONS = 2
MAX_RIVALS = 2


# The labels of cause, workaround and fix.
_KNOWN_LABELS = ("Cause", "Do now", "Permanent fix")
_POSSIBLE_LABELS = ("Possible cause", "What helped then", "What fixed it then")
_RUNBOOK_LABELS = ("The runbook's cause", "The runbook says", "The runbook's fix")

# Evidence of the kinds not named here can name or quote a second ticket, which may be confidential.
_REASONS = {EvidenceKind.ALERT, EvidenceKind.PLACE, EvidenceKind.TRACKED, EvidenceKind.TAUGHT}
_REASONS_THAT_QUOTE_LOGS = {EvidenceKind.SIGNATURE, EvidenceKind.WORDS}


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
        message = alert_message(alerts[0], Clearance.of([delivery.destination]), delivery.alert_count)
        if delivery.purpose == Purpose.FOLLOW_UP:
            message = replace(message, headline=f"Update. {message.headline}")
    return replace(message, payload=alertmanager_payload(message, alerts, delivery.alert_count))


def _notice(headline: str, text: str) -> Message:
    return Message(headline, absolute_url(reverse("alerts")), "Open the alert inbox", parts=(_note(text),))


def alert_message(alert: Alert, clearance: Clearance, count: int = 1) -> Message:
    """`count` is how many alerts it stands for."""
    answer = alert.answer
    assert answer, "only matched alerts are announced"
    subject, what = alert.subject, short(str(alert))
    if subject.name:
        what += f" {'in' if subject.kind == SubjectKind.OTHER else 'on'} {short(subject.name)}"
    leader = _quotable_leader(answer, clearance)
    runbook = _runbook(answer, clearance, alert.annotations.get("runbook_url", ""))
    parts = _parts(answer, clearance, hides_logs=bool(alert.log) and not clearance.logs)
    return Message(
        _headline(what, answer, leader),
        absolute_url(alert.get_absolute_url()),
        "Open the alert" if answer.verdict == Verdict.NEW else "Confirm or reject",
        place=_place(alert, count),
        verdict=answer.verdict.value,
        # Where no incident explains the alert, its runbook is all there is to go on.
        parts=(*runbook, *parts) if answer.verdict == Verdict.NEW else (*parts, *runbook),
        suggestion=Suggestion(alert.pk, leader.problem.pk) if leader else None,
    )


def text_message(answer: Answer, clearance: Clearance, url: str) -> Message:
    """The answer to text that someone has pasted where the message goes."""
    clearance = replace(clearance, logs=True)
    return Message(
        _headline("this text", answer, _quotable_leader(answer, clearance)),
        url,
        "Open in Seenbefore",
        verdict=answer.verdict.value,
        parts=(*_parts(answer, clearance, hides_logs=False), *_runbook(answer, clearance)),
    )


def _quotable_leader(answer: Answer, clearance: Clearance) -> Candidate | None:
    if answer.verdict != Verdict.NEW and clearance.covers(answer.matches[0].incident):
        return answer.matches[0]
    return None


def _headline(what: str, answer: Answer, leader: Candidate | None) -> str:
    headline = f"{answer.verdict.capitalize()}: {what}"
    if leader:
        relation = "matches" if answer.verdict == Verdict.KNOWN else "resembles"
        return f"{headline} {relation} {short(leader.incident.cited_key, 40)}"
    return f"{headline} has a runbook" if answer.verdict == Verdict.NEW and answer.runbook else headline


def _place(alert: Alert, count: int) -> str:
    """What the subject's name in the headline leaves out."""
    subject = alert.subject
    details = {
        "container": subject.container,
        "host": subject.host,
        "mountpoint": subject.mount_point,
        "unit": subject.unit,
        "service": subject.service,
        "cluster": subject.cluster,
        "env": alert.labels.get("env", ""),
    }
    facts = [f"{name}={short(value)}" for name, value in details.items() if value and value != subject.name]
    if count > 1:
        facts.append(f"(one of at least {count:,} alerts)")
    return " ".join(facts)


def _parts(answer: Answer, clearance: Clearance, *, hides_logs: bool) -> Iterator[Part]:
    if answer.deciding_lines and clearance.logs:
        yield Part("log", "Log", short(answer.deciding_lines[0], MAX_LOG_LINE_LENGTH))
    if answer.verdict == Verdict.NEW:
        clean_log = "No error was found in the log. " if answer.no_error_found else ""
        yield _note(f"{clean_log}No past incident explains this.")
        return
    leader = answer.matches[0]
    if not clearance.covers(leader.incident):
        yield _note(clearance.refusal(leader.incident))
        return
    if answer.ambiguous:
        yield _note("Several causes share this symptom. Check before you act.")
    if leader.incident.type == TicketType.RUNBOOK:
        yield from _quotes(leader.quotes, _RUNBOOK_LABELS)
        yield _reference("ticket", "Runbook", leader.incident)
    else:
        labels = _KNOWN_LABELS if answer.verdict == Verdict.KNOWN else _POSSIBLE_LABELS
        yield from _quotes(leader.quotes, labels)
        if missing := _missing_remedy(leader.quotes):
            yield Part("missing", "Fix", missing)
        yield _reference("ticket", "Ticket", leader.incident)
    yield from _reasons(leader, hides_logs=hides_logs)
    rivals = answer.matches[1 : 1 + MAX_RIVALS] if answer.ambiguous else []
    for number, rival in enumerate(rivals, 1):
        if clearance.covers(rival.incident):
            yield _reference(f"alternative_{number}", "Or", rival.incident)


def _quotes(quotes: Quotes, labels: tuple[str, str, str]) -> Iterator[Part]:
    stated = {"cause": quotes.cause, "workaround": quotes.workaround, "fix": quotes.fix}
    for (name, finding), label in zip(stated.items(), labels, strict=True):
        if finding:
            yield _quote(name, label, finding, MAX_QUOTE_LENGTH)
    if changes := shipped_changes(quotes):
        link = next((change["url"] for change in changes if change.get("url")), "")
        yield Part("shipped", "Shipped in" if quotes.fix else labels[2], listed_changes(changes), _link(link))
    room = MAX_QUOTES - sum(1 for finding in stated.values() if finding)
    best = sorted(quotes.passages, key=lambda passage: -passage.confidence)[:room]
    for number, passage in enumerate((passage for passage in quotes.passages if passage in best), 1):
        name = "proposal" if passage.is_proposal else "passage"
        yield _quote(f"{name}_{number}", passage_label(passage), passage, MAX_PASSAGE_LENGTH)


def passage_label(passage: Finding) -> str:
    return "Proposed" if passage.is_proposal else "Key passage"


def shipped_changes(quotes: Quotes) -> list[dict[str, Any]]:
    changes = [*(quotes.fix.changes if quotes.fix else ()), *quotes.shipped]
    return [change for change in changes if change.get("merged", True)]


def listed_changes(changes: Sequence[Mapping[str, Any]]) -> str:
    names = [f"{change['kind']} {change['name']} {change.get('title', '')}" for change in changes]
    more = f"; and {len(names) - MAX_CHANGES} more" if len(names) > MAX_CHANGES else ""
    return "; ".join(short(with_short_hashes(name), 120) for name in names[:MAX_CHANGES]) + more


def _quote(name: str, label: str, finding: Finding, length: int) -> Part:
    lines = FENCE.sub("", finding.text).splitlines()
    text = tidy("\n".join(line for line in lines if line.strip()), length)
    return Part(name, label, text, _link(finding.url), is_quote=True, picked_by=short(finding.picked_by))


def _missing_remedy(quotes: Quotes) -> str:
    if quotes.workaround or quotes.fix or quotes.shipped:
        return ""
    if quotes.retired_fix:
        return "The ticket's fix was marked obsolete."
    lacking = "fix" if quotes.cause else "cause and no fix"
    if quotes.passages:
        return f"The ticket states no {lacking} outright."
    return f"The ticket records no {lacking}."


def _reasons(candidate: Candidate, *, hides_logs: bool) -> Iterator[Part]:
    kinds = _REASONS if hides_logs else _REASONS | _REASONS_THAT_QUOTE_LOGS
    reasons = [short(item.text, 160) for item in candidate.evidence if item.kind in kinds]
    if hides_logs and any(item.kind in _REASONS_THAT_QUOTE_LOGS for item in candidate.evidence):
        reasons.insert(0, "It resembles the alert or its logs, which may not be quoted here")
    if reasons:
        yield Part("why", "Why", "; ".join(reasons[:MAX_REASONS]))
    if any(item.against for item in candidate.evidence):
        yield Part("differs", "But", "Some details differ. Follow the link to see which.")


def _runbook(answer: Answer, clearance: Clearance, named_url: str = "") -> list[Part]:
    """The alert's own: the stored document, or else the address that the alert names."""
    if runbook := answer.runbook:
        leader = _quotable_leader(answer, clearance)
        if leader and leader.incident == runbook:
            return []
        if clearance.covers(runbook):
            return [_reference("runbook", "Runbook", runbook)]
        url = absolute_url(runbook.get_absolute_url())
        return [Part("runbook", "Runbook", "It may not be quoted here.", url)]
    url = _link(named_url)
    return [Part("runbook", "Runbook", "The one that the alert links to.", url)] if url else []


def _reference(name: str, label: str, incident: Incident) -> Part:
    url = _link(incident.url) or absolute_url(incident.get_absolute_url())
    # A runbook's key is only the name of its file.
    key = "" if incident.type == TicketType.RUNBOOK and incident.title else incident.cited_key
    return Part(name, label, short(f"{key} {incident.title}", 200), url)


def _note(text: str) -> Part:
    return Part("note", "Note", text)


def _link(url: str) -> str:
    is_plain = len(url) <= MAX_URL_LENGTH and url.isprintable()
    return url if is_plain and url.startswith(("https://", "http://")) else ""
