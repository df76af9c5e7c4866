"""The one transaction that writes a batch of analysed documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from incidents.analysis.pipeline import ANALYSER_VERSION, Analysis, analyse_all
from incidents.documents import Document
from incidents.models import Entry, FormerKey, Incident, Source
from incidents.storage.boilerplate import known_boilerplate
from incidents.storage.bulk import insert_objects, insert_rows
from incidents.storage.derived import write_problems
from incidents.storage.duplicates import relink_duplicates
from incidents.storage.restrictions import Restrictions
from incidents.storage.rows import ENTRY_FIELDS, incident_fields

# Sent with `incident_ids` inside the transaction that rebuilt or erased their findings; not for new ones.
problems_written = Signal()


class Overtaken(Exception):
    """Another writer changed an incident after this one read it."""


@dataclass(frozen=True)
class Write:
    document: Document
    source: Source
    incident: Incident | None
    checksum: str = ""
    restrictions: Restrictions | None = None  # None leaves them as they are
    live: bool = False
    upload_id: int | None = None


def analyse_and_write(writes: Sequence[Write]) -> None:
    if writes:
        write(writes, analyse_all([item.document for item in writes], known_boilerplate()))


def write(writes: Sequence[Write], analyses: Sequence[Analysis]) -> None:
    if not writes:
        return
    existing = [item.incident.pk for item in writes if item.incident]
    with transaction.atomic():
        incidents = [
            _incident(item, analysis.document) for item, analysis in zip(writes, analyses, strict=True)
        ]
        _create([incident for incident in incidents if incident.pk is None])
        analysed = {incident.pk: analysis for incident, analysis in zip(incidents, analyses, strict=True)}
        write_problems(analysed, _write_entries(analysed, existing), existing)
        relink_duplicates(incidents)
        if existing:
            problems_written.send(Incident, incident_ids=existing)


def _incident(item: Write, document: Document) -> Incident:
    """Updates one that exists; returns a new one unsaved."""
    values = incident_fields(document) | {
        "source": item.source,
        "checksum": item.checksum,
        "analyser_version": ANALYSER_VERSION,
        "withdrawn": None,
        "stored": timezone.now(),
    }
    if item.restrictions:
        values["private_marks"] = sorted(item.restrictions.private_marks)
    if (before := item.incident) is None:
        return Incident(**values, upload_id=item.upload_id)
    if item.live:
        values["upload_id"] = None
    if not Incident.with_withdrawn.filter(pk=before.pk, stored=before.stored).update(**values):
        raise Overtaken(before.key)
    if before.key != document.key:
        FormerKey.objects.get_or_create(incident=before, key=before.key)
    return Incident(pk=before.pk, original_id=before.original_id, **values)


def _create(incidents: list[Incident]) -> None:
    """Reading the ids back costs less than `bulk_create` does."""
    insert_objects(Incident, incidents)
    created = Incident.objects.filter(key__in=[incident.key for incident in incidents]).order_by()
    ids = {row[1:]: row[0] for row in created.values_list("pk", "source_id", "key", "native_id")}
    for incident in incidents:
        incident.pk = ids[incident.source_id, incident.key, incident.native_id]


def _write_entries(analysed: dict[int, Analysis], existing: list[int]) -> dict[tuple[int, str], int]:
    """Updates entries in place, so that links to them last. Returns their ids by incident and native id."""
    columns = ("incident_id", "position", *ENTRY_FIELDS)
    values_of = attrgetter(*ENTRY_FIELDS)
    wanted = {
        (incident_id, entry.native_id): (incident_id, position, *values_of(entry))
        for incident_id, analysis in analysed.items()
        for position, entry in enumerate(analysis.document.entries)
    }
    gone = []
    for stored in Entry.objects.filter(incident_id__in=existing):
        row = wanted.pop((stored.incident_id, stored.native_id), None)
        if row is None:
            gone.append(stored.pk)
        elif row != attrgetter(*columns)(stored):
            Entry.objects.filter(pk=stored.pk).update(**dict(zip(columns, row, strict=True)))
    Entry.objects.filter(pk__in=gone).delete()
    insert_rows(Entry, columns, wanted.values())
    ids = (
        Entry.objects.filter(incident_id__in=analysed)
        .order_by()
        .values_list("incident_id", "native_id", "pk")
    )
    return {(incident_id, native_id): pk for incident_id, native_id, pk in ids}
