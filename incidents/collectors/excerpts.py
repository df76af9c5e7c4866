"""Changing what an alert has collected: asking for it, storing it, and marking lines as routine."""

from collections.abc import Iterable

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from incidents.alerts.answers import match_now
from incidents.alerts.models import Alert, Collection
from incidents.alerts.rematch import rematch_with
from incidents.analysis.logs import line_template
from incidents.analysis.redaction import redact
from incidents.analysis.routine import Baseline, Line, safe_lines, split_routine, with_marks
from incidents.collectors.kinds.base import Collected
from incidents.collectors.models import (
    Collector,
    Excerpt,
    ExcerptState,
    RoutineMark,
    lines_as_json,
    lines_from_json,
)

MAX_ATTACHED = 10
MAX_NOTE_LENGTH = 1000

# Sent once excerpts wait to be read.
excerpts_asked = Signal()


class TooMuchOutput(Exception):
    """Its message is for the script's author."""


def collectors_for(alert: Alert, collectors: Iterable[Collector]) -> list[Collector]:
    subject = alert.subject
    return [collector for collector in collectors if collector.serves(alert, subject)]


@transaction.atomic
def collect_now(alert: Alert) -> None:
    """Have its collectors run, whatever their budget: a person is waiting. Safe to call twice."""
    current = Alert.objects.filter(pk=alert.pk).locked().get()
    if current.collection not in (Collection.READING, Collection.MATCHING):
        ask(current, collectors_for(current, Collector.objects.filter(enabled=True)))
        excerpts_asked.send(Excerpt)
    alert.refresh_from_db()


def ask(alert: Alert, collectors: list[Collector]) -> None:
    """Call it in a transaction that has locked the alert."""
    waiting = {"state": ExcerptState.WAITING, "asked": timezone.now(), "leased_until": None}
    for collector in collectors:
        defaults = waiting | {"collector": collector}
        alert.excerpts.update_or_create(name=collector.name, is_attached=False, defaults=defaults)
    Alert.objects.filter(pk=alert.pk).update(collection=Collection.READING if collectors else "", sample=None)


@transaction.atomic
def record(excerpt: Excerpt, outcome: Collected | str) -> None:
    """Store what was read, or why nothing was, unless another worker has taken the excerpt over."""
    alert = Alert.objects.filter(pk=excerpt.alert_id).locked().first()
    held = Excerpt.objects.filter(
        pk=excerpt.pk, state=ExcerptState.WAITING, leased_until=excerpt.leased_until
    )
    if alert and (current := held.first()):
        _fill(current, outcome)
        is_last = not alert.excerpts.filter(state=ExcerptState.WAITING).exists()
        _gather(alert, **({"collection": Collection.MATCHING} if is_last else {}))


def attach_output(alert: Alert, text: str, name: str = "Output") -> Excerpt:
    """Add a script's output, in place of what it sent before, and match the alert with it."""
    lines = safe_lines([Line(text)])
    collected = Collected("", lines_read=len(lines))
    collected.new, _ = split_routine(lines, Baseline())
    if len(collected.new) < len(lines):
        collected.notes.append(
            f"Of {len(lines):,} lines, the distinct errors and the latest others are kept."
        )
    with transaction.atomic():
        current = Alert.objects.filter(pk=alert.pk).locked().get()
        excerpt, _ = current.excerpts.get_or_create(name=redact(name)[:100], is_attached=True)
        if current.excerpts.filter(is_attached=True).count() > MAX_ATTACHED:
            raise TooMuchOutput(f"An alert takes output under {MAX_ATTACHED} names. Use one of them again.")
        _fill(excerpt, collected)
        _gather(current)
    alert.refresh_from_db()
    match_now(alert)
    excerpt.refresh_from_db()
    return excerpt


@transaction.atomic
def mark_routine(alert: Alert, line: str, author: str = "") -> RoutineMark:
    """From now on, its message is no evidence for this alert or later ones of its workload or hosts."""
    current = Alert.objects.filter(pk=alert.pk).locked().get()
    identity = {"place": _place(current), "template": line_template(redact(line))}
    mark = RoutineMark.objects.filter(**identity).first() or RoutineMark.objects.create(
        author=author, **identity
    )
    _gather(current)
    return mark


@transaction.atomic
def unmark_routine(alert: Alert, mark_id: int) -> None:
    current = Alert.objects.filter(pk=alert.pk).locked().get()
    RoutineMark.objects.filter(pk=mark_id, place=_place(current)).delete()
    _gather(current)


def _place(alert: Alert) -> str:
    subject = alert.subject
    if subject.workload:
        place = f"workload {subject.namespace}/{subject.workload}"
    else:
        place = f"hosts {subject.host_family}" if subject.host_family else subject.name or alert.name
    return place[:300]


def _fill(excerpt: Excerpt, outcome: Collected | str) -> None:
    """Events and logs expire at their source, so a second reading that brings nothing keeps the first."""
    excerpt.leased_until = None
    if isinstance(outcome, str):
        excerpt.state, excerpt.note = ExcerptState.FAILED, outcome
    else:
        excerpt.state = ExcerptState.PARTIAL if outcome.is_partial else ExcerptState.COMPLETE
        excerpt.note = redact(" ".join(outcome.notes))[:MAX_NOTE_LENGTH]
        if outcome.lines_read or not excerpt.lines_read:
            excerpt.read_at, excerpt.place = timezone.now(), redact(outcome.place)
            excerpt.since, excerpt.until, excerpt.lines_read = (
                outcome.since,
                outcome.until,
                outcome.lines_read,
            )
            excerpt.new, excerpt.routine = lines_as_json(outcome.new), lines_as_json(outcome.routine)
    excerpt.save()


def _gather(alert: Alert, **changes: object) -> None:
    """Apply the marks, and queue the alert to be matched with the lines that are left."""
    marks = dict(RoutineMark.objects.filter(place=_place(alert)).values_list("template", "pk"))
    texts = []
    for excerpt in alert.excerpts.order_by("is_attached", "pk"):
        lines = lines_from_json(excerpt.new)
        if (marks or any(line.mark_id for line in lines)) and (marked := with_marks(lines, marks)) != lines:
            excerpt.new = lines_as_json(marked)
            excerpt.save(update_fields=["new"])
        texts += [line.text for line in excerpt.new_lines]
    rematch_with(alert.pk, collected="\n".join(texts), **changes)
