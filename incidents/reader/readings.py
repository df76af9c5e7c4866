"""Which thread the reader takes next, and laying what it picked over the built-in findings."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from datetime import timedelta
from hashlib import blake2b

from django.conf import settings
from django.db import transaction
from django.db.models import Count, F, QuerySet
from django.utils import timezone

from incidents.analysis.findings import split_problems
from incidents.analysis.findings.model import CERTAIN, FindingKind, FindingState, Span
from incidents.analysis.findings.passages import text_of
from incidents.analysis.pipeline import Analysis
from incidents.documents import Document, TicketType
from incidents.models import Entry, Incident, Problem
from incidents.reader import client
from incidents.reader.models import Reading, ReadingState
from incidents.storage import reanalyse
from incidents.storage.rows import load_documents
from seenbefore.base.leases import Lease
from seenbefore.base.retries import backoff

CONFIDENCE = 0.99  # below a heading's and a person's
MOST_PROBLEMS = 5
FIRST_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(hours=6)


@dataclass(frozen=True)
class Health:
    is_on: bool
    read: int
    unusable: int
    unread: int
    error: str  # why the latest request failed, if it did


def reader_health() -> Health:
    """From stored rows alone: the model is not asked."""
    readings = Reading.objects.filter(incident__in=readable())
    counts = dict(readings.values_list("state").annotate(Count("pk")).order_by())
    read, unusable = counts.get(ReadingState.READ, 0), counts.get(ReadingState.UNUSABLE, 0)
    error = readings.exclude(asked=None).order_by("asked").values_list("error", flat=True).last()
    return Health(
        bool(settings.READER_URL), read, unusable, readable().count() - read - unusable, error or ""
    )


def readable() -> QuerySet[Incident]:
    """Restricted text never leaves. A runbook's headings already say what is what."""
    return Incident.objects.filter(restricted=False, has_private_entries=False).exclude(
        type__in=[TicketType.RUNBOOK, TicketType.FEATURE]
    )


def want(incident_ids: Iterable[int]) -> None:
    """Someone is looking at them, so they are read first. With the reader off, this costs nothing."""
    if not settings.READER_URL:
        return
    unread = readable().filter(pk__in=incident_ids, reading__wanted=None)
    if ids := list(unread.values_list("pk", flat=True)):
        readings = [Reading(pk=pk, wanted=timezone.now()) for pk in ids]
        Reading.objects.bulk_create(
            readings, update_conflicts=True, update_fields=["wanted"], unique_fields=["incident"]
        )


def read_next() -> bool:
    """Read one thread. False if there is none, or the model is unavailable."""
    if not settings.READER_URL or not (reading := _take_next()):
        return False
    # Asked anew, as the ticket may have been restricted since it was wanted.
    for document in load_documents(readable().filter(pk=reading.pk)):
        if not document.restricted and not any(entry.private for entry in document.entries):
            return _read(reading, document)
    return True


def _take_next() -> Reading | None:
    lease = Lease("not_before", timedelta(seconds=settings.READER_TIMEOUT * (MOST_PROBLEMS + 1)))
    due = Reading.objects.filter(lease.free(), state=ReadingState.WAITING, incident__in=readable())
    if not settings.READER_BACKLOG:
        due = due.exclude(wanted=None)
    reading = due.order_by(F("wanted").desc(nulls_last=True), "-pk").first()
    if not reading and settings.READER_BACKLOG:
        newest = readable().filter(reading=None).order_by("pk").last()
        reading = Reading.objects.get_or_create(incident=newest)[0] if newest else None
    return (
        reading
        if reading and lease.take(Reading.objects.filter(pk=reading.pk, state=ReadingState.WAITING))
        else None
    )


def _read(reading: Reading, document: Document) -> bool:
    row = Reading.objects.filter(pk=reading.pk)
    picks, error = {}, ""
    try:
        for scope in split_problems(document)[:MOST_PROBLEMS]:
            picks[scope.anchor] = {kind: astuple(span) for kind, span in client.pick(document, scope).items()}
    except client.Unavailable as outage:
        wait = backoff(reading.failures, FIRST_WAIT, LONGEST_WAIT, outage.wait)
        now = timezone.now()
        row.update(asked=now, error=str(outage), failures=reading.failures + 1, not_before=now + wait)
        return False
    except client.ReaderError as unusable:
        picks, error = {}, str(unusable)
    row.update(
        state=ReadingState.UNUSABLE if error else ReadingState.READ,
        asked=timezone.now(),
        error=error,
        failures=0,
        not_before=None,
        model=client.model_name(),
        version=_version(document),
        picks=picks,
    )
    # Lays the picks and then people's marks over the findings, or finds that the thread has moved on.
    reanalyse([Incident(pk=reading.pk)])
    return True


def forget_readings() -> int:
    """The built-in quotes come back as the background rebuilds those tickets."""
    with transaction.atomic():
        Incident.objects.filter(reading__state=ReadingState.READ).update(analyser_version=0)
        return Reading.objects.all().delete()[0]


def apply_readings(analysed: Mapping[int, Analysis]) -> None:
    for reading in Reading.objects.filter(pk__in=analysed).exclude(state=ReadingState.WAITING):
        document = analysed[reading.pk].document
        if reading.version != _version(document):
            Reading.objects.filter(pk=reading.pk).update(state=ReadingState.WAITING, picks={}, version="")
            continue
        for problem in Problem.objects.filter(incident_id=reading.pk, anchor__in=reading.picks):
            _apply(reading, problem, document)


def _apply(reading: Reading, problem: Problem, document: Document) -> None:
    """What a heading or a merged change states stays. The built-in model's conclusions become passages."""
    stated = problem.findings.filter(state=FindingState.CONFIRMED)
    certain = set(stated.filter(confidence=CERTAIN).values_list("kind", flat=True))
    changes = stated.filter(kind=FindingKind.FIX).values_list("changes", flat=True).first() or []
    stated.filter(confidence__lt=CERTAIN).update(state=FindingState.PASSAGE)
    entries = {entry.native_id: entry for entry in document.entries}
    for kind, place in reading.picks[problem.anchor].items():
        if kind in certain:
            continue
        span = Span(*place)
        entry = entries[span.entry_id]
        problem.findings.create(
            entry=Entry.objects.get(incident_id=reading.pk, native_id=span.entry_id),
            start=span.start,
            end=span.end,
            kind=kind,
            state=FindingState.CONFIRMED,
            confidence=CONFIDENCE,
            text=text_of(entry, span),
            author=entry.author,
            created=entry.created or document.created,
            url=entry.url or document.url,
            changes=changes if kind == FindingKind.FIX else [],
            reader=reading.model,
        )


def _version(document: Document) -> str:
    """Changes with what the reader is shown, and not with labels, assignees or dates."""
    texts = [(entry.native_id, entry.title, entry.text) for entry in document.entries]
    return blake2b(ascii([document.title, str(document.status), texts]).encode(), digest_size=16).hexdigest()
