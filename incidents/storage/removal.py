"""Taking text out of the knowledge base."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from incidents.documents import Document
from incidents.models import Entry, Incident, Problem, Source
from incidents.storage.batches import batched
from incidents.storage.duplicates import relink_duplicates
from incidents.storage.index import term_index
from incidents.storage.restrictions import Restrictions, admitted
from incidents.storage.rows import incident_fields, load_documents
from incidents.storage.writer import Write, analyse_and_write, problems_written


def withdraw(incidents: Iterable[Incident]) -> None:
    """Erase their text and keep a tombstone, which what people taught can still point at."""
    for batch in batched(incidents):
        with transaction.atomic():
            _erase_problems(batch)
            Entry.objects.filter(incident__in=batch).delete()
            for incident in batch:
                Incident.with_withdrawn.filter(pk=incident.pk).update(**_tombstone(incident))
            ids = [incident.pk for incident in batch]
            relink_duplicates(Incident.with_withdrawn.filter(pk__in=ids))
            problems_written.send(Incident, incident_ids=ids)


def withhold(writes: list[Write]) -> None:
    """Keep only a tombstone of each, which tells later copies what was restricted, and as of when."""
    if not writes:
        return
    with transaction.atomic():
        withdraw(item.incident for item in writes if item.incident and not item.incident.withdrawn)
        for item in writes:
            copy, before = item.document, item.incident
            restrictions = item.restrictions or Restrictions.of(before)
            dates = [copy.updated, (before.updated or before.withdrawn) if before else None]
            values = _tombstone(before or copy) | {
                "source": item.source,
                "native_id": copy.native_id or (before.native_id if before else ""),
                "restricted": restrictions.restricted,
                "private_marks": sorted(restrictions.private_marks),
                "updated": max(filter(None, dates), default=None),
            }
            Incident(pk=before.pk if before else None, **values).save()


def _tombstone(ticket: Incident | Document) -> dict[str, Any]:
    blank = Document(key=ticket.key, native_id=ticket.native_id, title="", created=ticket.created)
    now = timezone.now()
    columns = {"tracker": ticket.tracker, "checksum": "", "original": None, "withdrawn": now, "stored": now}
    return incident_fields(blank) | columns


def drop_restricted(source: Source) -> None:
    """Call when a source stops including restricted tickets and private comments."""
    closed = Source(pk=source.pk, include_restricted=False)
    for batch in batched(list(source.incidents.filter(Q(restricted=True) | Q(has_private_entries=True)))):
        writes = [
            Write(admitted(document, closed), source, incident, restrictions=Restrictions.of(incident))
            for document, incident in zip(load_documents(batch), batch, strict=True)
        ]
        withhold([item for item in writes if item.document.restricted])
        analyse_and_write([item for item in writes if not item.document.restricted])


def remove_incidents(incidents: QuerySet[Incident]) -> int:
    """Delete them with what people taught about them, so that they can be imported anew. Returns how many.

    An imported source goes with its last incident.
    """
    source_ids = list(incidents.order_by().values_list("source", flat=True).distinct())
    count = _delete(incidents)
    Source.objects.filter(pk__in=source_ids, incidents=None, last_synced=None, connection=None).delete()
    return count


def remove_source(source: Source) -> None:
    _delete(Incident.with_withdrawn.filter(source=source))
    source.delete()


def _delete(incidents: QuerySet[Incident]) -> int:
    """In short transactions, so that alerts keep arriving meanwhile."""
    count = 0
    while batch := list(incidents[:100]):
        ids = [incident.pk for incident in batch]
        with transaction.atomic():
            duplicates = list(Incident.objects.filter(original__in=ids).exclude(pk__in=ids))
            _erase_problems(batch)
            Incident.with_withdrawn.filter(pk__in=ids).delete()
            relink_duplicates(duplicates)
        count += len(batch)
    return count


def _erase_problems(incidents: list[Incident]) -> None:
    problems = Problem.objects.filter(incident__in=incidents)
    term_index().remove(list(problems.values_list("pk", flat=True)))
    problems.delete()
