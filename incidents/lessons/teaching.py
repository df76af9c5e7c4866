"""Recording and undoing lessons. Callers then have the alerts that a lesson bears on matched again."""

from operator import attrgetter

from django.db.models import Q
from django.utils import timezone

from incidents.analysis.findings import FindingKind, split_problems
from incidents.analysis.redaction import redact
from incidents.lessons import written
from incidents.lessons.corrections import MAX_PASSAGE_LENGTH, locate
from incidents.lessons.likeness import Example
from incidents.lessons.models import CORRECTIONS, ON_ALERTS, InvalidLesson, Lesson, LessonKind
from incidents.lessons.rules import condition
from incidents.models import Entry, Finding, Incident
from incidents.storage import load_documents, reanalyse

_SAID = attrgetter(
    *("kind", "author", "incident_id", "anchor", "labels", "alert_started", "likeness", "faults"),
    *("finding_kind", "entry_native_id", "text", "matchers", "pattern"),
)


def judge(kind: LessonKind, example: Example, incident: Incident, author: str, anchor: str = "") -> Lesson:
    """Confirm, link or reject."""
    lesson = example.unsaved_lesson()
    lesson.kind, lesson.incident, lesson.anchor, lesson.author = kind, incident, anchor, author
    return _save_once(lesson, Q(bare_likeness=lesson.bare_likeness) | Q(kind=LessonKind.PIN))


def mark(entry: Entry, quote: str, finding_kind: FindingKind, author: str) -> Lesson:
    """`quote` may be as a browser shows it, without the entry's markup."""
    if (span := locate(_passage(quote), entry.text)) is None:
        raise InvalidLesson("That passage is not in this part of the ticket. Copy it as it stands.")
    start, end = span
    lesson = Lesson(
        kind=LessonKind.MARK,
        author=author,
        incident=entry.incident,
        anchor=_anchor_at(entry, start),
        finding_kind=finding_kind,
        entry_native_id=entry.native_id,
        text=entry.text[start:end],
    )
    return _correct(lesson)


def entry_holding(incident: Incident, quote: str) -> Entry:
    quote = _passage(quote)
    if entry := next((entry for entry in incident.entries.all() if locate(quote, entry.text)), None):
        return entry
    raise InvalidLesson(f"That passage is not in {incident.cited_key}. Copy it as it stands.")


def write(incident: Incident, text: str, finding_kind: FindingKind, author: str, anchor: str = "") -> Lesson:
    lesson = Lesson(
        kind=LessonKind.WRITE,
        author=author,
        incident=incident,
        anchor=anchor,
        finding_kind=finding_kind,
        text=_passage(text),
    )
    return _correct(lesson)


def assess(
    kind: LessonKind, finding: Finding, author: str, finding_kind: FindingKind | None = None
) -> Lesson:
    """Mark a finding as obsolete, rule it out, or vouch for it: as what it is, or as `finding_kind`."""
    lesson = Lesson(
        kind=kind,
        author=author,
        incident=finding.problem.incident,
        anchor=finding.problem.anchor,
        finding_kind=finding_kind or finding.kind,
        entry_native_id=finding.entry.native_id if finding.entry else "",
        text=finding.entry.text[finding.start : finding.end] if finding.entry else finding.text,
    )
    return _correct(lesson)


def pin(matchers: str, pattern: str, incident: Incident, author: str, anchor: str = "") -> Lesson:
    condition(matchers, pattern)
    lesson = Lesson(
        kind=LessonKind.PIN,
        author=author,
        incident=incident,
        anchor=anchor,
        matchers=matchers,
        pattern=pattern,
    )
    return _save_once(lesson, Q(kind__in=(LessonKind.PIN, *ON_ALERTS)))


def ignore(matchers: str, author: str) -> Lesson:
    condition(matchers)
    same = Lesson.objects.standing().filter(kind=LessonKind.IGNORE, matchers=matchers).first()
    return same or Lesson.objects.create(kind=LessonKind.IGNORE, author=author, matchers=matchers)


def undo(lesson: Lesson, author: str) -> None:
    """An incident that was written here goes with its last revision, and so does what was taught about it."""
    if lesson.undone:
        return
    lesson.undone, lesson.undone_by = timezone.now(), author
    lesson.save(update_fields=["undone", "undone_by"])
    if lesson.incident and lesson.kind == LessonKind.AUTHOR:
        if not written.publish(lesson.incident):
            lesson.incident.lessons.filter(undone=None).update(undone=lesson.undone, undone_by=author)
    elif lesson.incident and lesson.kind in CORRECTIONS:
        reanalyse([lesson.incident])


def _save_once(lesson: Lesson, rivals: Q) -> Lesson:
    """Saying it again teaches nothing, unless one of the lessons that could overrule it came between."""
    last = Lesson.objects.standing().filter(rivals).first()
    if last and _SAID(last) == _SAID(lesson):
        return last
    lesson.save()
    return lesson


def _correct(lesson: Lesson) -> Lesson:
    assert lesson.incident
    saved = _save_once(lesson, Q(incident=lesson.incident, kind__in=CORRECTIONS))
    reanalyse([lesson.incident])
    return saved


def _passage(text: str) -> str:
    text = redact(text.replace("\r\n", "\n").strip())
    if not text:
        raise InvalidLesson("The passage is empty.")
    if len(text) > MAX_PASSAGE_LENGTH:
        raise InvalidLesson(f"The passage has {len(text)} characters. Keep it to {MAX_PASSAGE_LENGTH}.")
    return text


def _anchor_at(entry: Entry, offset: int) -> str:
    [document] = load_documents(Incident.objects.filter(pk=entry.incident_id))
    holding = [
        scope.anchor
        for scope in split_problems(document)
        for span in scope.spans
        if span.entry_id == entry.native_id and span.start <= offset < span.end
    ]
    # The main problem may span its sections too.
    return max(holding, key=bool, default="")
