"""Which alerts a judgement holds for."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from incidents.analysis.pipeline import ANALYSER_VERSION
from incidents.analysis.query import LIKENESS_VERSION, Query
from incidents.analysis.redaction import redact
from incidents.lessons.models import JUDGEMENTS, Lesson

# A likeness holds signature fingerprints, so a new analyser can change it too.
VERSION = f"{LIKENESS_VERSION}.{ANALYSER_VERSION}"
_DERIVED = ("alert_name", "scope", "telling", "likeness", "bare_likeness", "likeness_version")
_MAX_NAME_LENGTH = 255


@dataclass(frozen=True)
class Example:
    """The alert that a judgement is made on."""

    labels: Mapping[str, str]
    annotations: Mapping[str, str]
    pasted: str = ""
    started: datetime | None = None

    def unsaved_lesson(self) -> Lesson:
        lesson = Lesson(
            labels=_masked(self.labels),
            annotations=_masked(self.annotations),
            pasted=redact(self.pasted),
            alert_started=self.started,
        )
        _derive(lesson)
        return lesson


def judgements_for(query: Query) -> list[Lesson]:
    """The standing ones on alerts of its likeness, with or without pasted output; newest first.

    Those that an older version derived are brought up to date on the way.
    """
    if not query.is_alert:
        return []
    outdated = Q(alert_name=query.alert_name[:_MAX_NAME_LENGTH]) & ~Q(likeness_version=VERSION)
    alike = Q(likeness=query.likeness) | Q(bare_likeness=query.likeness)
    lessons = list(
        Lesson.objects.standing().filter(alike | outdated, kind__in=JUDGEMENTS).prefetch_related("incident")
    )
    for lesson in lessons:
        if lesson.likeness_version != VERSION:
            _derive(lesson)
            lesson.save(update_fields=_DERIVED)
    return [lesson for lesson in lessons if query.likeness in (lesson.likeness, lesson.bare_likeness)]


def _derive(lesson: Lesson) -> None:
    query = Query.from_alert(lesson.labels, lesson.annotations, lesson.pasted)
    lesson.alert_name = query.alert_name[:_MAX_NAME_LENGTH]
    lesson.scope = query.scope
    lesson.telling = query.has_telling_evidence
    lesson.likeness = query.likeness
    lesson.bare_likeness = Query.from_alert(lesson.labels, lesson.annotations).likeness
    lesson.likeness_version = VERSION


def _masked(pairs: Mapping[str, str]) -> dict[str, str]:
    return {redact(name): redact(value) for name, value in pairs.items()}
