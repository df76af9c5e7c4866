"""Incidents that are written here. Each is its latest standing revision, stored like any other document."""

from dataclasses import asdict, dataclass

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
    return Draft(**_revisions(incident)[0].draft)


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
            list(store([_document(key, lesson, lesson)], live=True))
            lesson.incident = incident = source.incidents.get(key=key)
            lesson.save(update_fields=["incident"])
        publish(incident)
    return lesson


def publish(incident: Incident) -> None:
    """Call when its revisions change. With none left standing, it is withdrawn."""
    if revisions := _revisions(incident):
        list(store([_document(incident.key, revisions[-1], revisions[0])], live=True))
        reanalyse([incident])
    else:
        withdraw([incident])


def _revisions(incident: Incident) -> list[Lesson]:
    return list(Lesson.objects.standing().filter(incident=incident, kind=LessonKind.AUTHOR))


def _document(key: str, first: Lesson, latest: Lesson) -> Document:
    draft = Draft(**latest.draft)
    parts = [("description", EntryKind.DESCRIPTION, "", draft.description)]
    parts += [
        (kind.value, EntryKind.COMMENT, kind.capitalize(), getattr(draft, kind)) for kind in FindingKind
    ]
    return Document(
        key=key,
        native_id=key,
        origin=ORIGIN,
        title=draft.title,
        status=Status.FIXED if draft.fix else Status.OPEN,
        reporter=first.author,
        created=first.created,
        updated=latest.created,
        entries=tuple(
            DocumentEntry(
                native_id=name,
                kind=kind,
                title=title,
                text=text,
                author=latest.author,
                created=latest.created,
            )
            for name, kind, title, text in parts
            if text
        ),
    )
