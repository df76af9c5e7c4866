"""Incidents that are written here. Each is its latest standing revision, stored like any other document."""

from dataclasses import asdict, dataclass
from itertools import takewhile

from django.db import transaction

from incidents.analysis.findings.model import FindingKind
from incidents.analysis.redaction import redact
from incidents.documents import Document, DocumentEntry, EntryKind, Status
from incidents.lessons.models import InvalidLesson, Lesson, LessonKind
from incidents.models import Incident, Source
from incidents.storage import reanalyse, store, withdraw

ORIGIN = "seenbefore:written"


@dataclass(frozen=True, kw_only=True)
class Draft:
    title: str
    description: str = ""
    cause: str = ""
    workaround: str = ""
    fix: str = ""


def is_written_here(incident: Incident) -> bool:
    return incident.source.origin == ORIGIN


def current_draft(incident: Incident) -> Draft:
    return Draft(**_revisions(incident)[-1].draft)


def write_incident(draft: Draft, author: str, incident: Incident | None = None) -> Lesson:
    """A new incident, or a new revision of `incident`."""
    if incident and not is_written_here(incident):
        raise InvalidLesson(f"{incident.key} comes from {incident.source}. Edit it there.")
    masked = {name: redact(text) for name, text in asdict(draft).items()}
    with transaction.atomic():
        lesson = Lesson.objects.create(kind=LessonKind.AUTHOR, author=author, draft=masked, incident=incident)
        if incident is None:
            source, _ = Source.objects.get_or_create(origin=ORIGIN, defaults={"name": "Written here"})
            key = f"SB-{lesson.pk}"
            list(store([_document(key, [lesson])], live=True))
            lesson.incident = incident = source.incidents.get(key=key)
            lesson.save(update_fields=["incident"])
        publish(incident)
    return lesson


def publish(incident: Incident) -> bool:
    """Call when its revisions change. With none left standing it is withdrawn, and this returns False."""
    if revisions := _revisions(incident):
        list(store([_document(incident.key, revisions)], live=True))
        reanalyse([incident])
    else:
        withdraw([incident])
    return bool(revisions)


def last_change(part: str, revisions: list[Lesson]) -> Lesson:
    """Of revisions that come oldest first, the one that gave this part of the draft its present text."""
    latest = revisions[-1].draft[part]
    return list(takewhile(lambda revision: revision.draft[part] == latest, reversed(revisions)))[-1]


def _revisions(incident: Incident) -> list[Lesson]:
    return list(Lesson.objects.standing().filter(incident=incident, kind=LessonKind.AUTHOR).order_by("pk"))


def _document(key: str, revisions: list[Lesson]) -> Document:
    first, latest = revisions[0], revisions[-1]
    entries = []
    for part in ("description", *FindingKind):
        change, is_description = last_change(part, revisions), part == "description"
        if text := latest.draft[part]:
            entry = DocumentEntry(
                native_id=str(part),
                kind=EntryKind.DESCRIPTION if is_description else EntryKind.COMMENT,
                title="" if is_description else part.capitalize(),
                text=text,
                author=change.author,
                created=change.created,
            )
            entries.append(entry)
    return Document(
        key=key,
        native_id=key,
        origin=ORIGIN,
        title=latest.draft["title"],
        status=Status.FIXED if latest.draft["fix"] else Status.OPEN,
        reporter=first.author,
        created=first.created,
        updated=latest.created,
        entries=tuple(entries),
    )
