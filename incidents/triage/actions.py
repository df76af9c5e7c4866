"""What a person does, from a page, the API, chat or an agent: teach, and bring stored alerts in line.

The caller checks that they may. `author` is their username. Bad input raises `InvalidLesson`.
"""

from incidents.alerts.answering import match_now
from incidents.alerts.models import Alert
from incidents.alerts.rematching import rematch
from incidents.analysis.findings.model import FindingKind
from incidents.label_matchers import parse_matchers
from incidents.lessons import teaching
from incidents.lessons.likeness import Example
from incidents.lessons.models import JUDGEMENTS, Lesson, LessonKind
from incidents.lessons.rules import IgnoreRules
from incidents.models import Incident
from incidents.triage.selection import all_fitting, required_name

ROWS_PER_UPDATE = 500


def judge(kind: LessonKind, alert: Alert, incident: Incident, author: str, anchor: str = "") -> Lesson:
    """Confirm, link or reject. `alert` has its new answer on return, and repeating it teaches once."""
    lesson = teaching.judge(kind, example_of(alert), incident, author, anchor)
    follow_through(lesson, alert)
    return lesson


def mark(incident: Incident, quote: str, finding_kind: FindingKind, author: str) -> Lesson:
    """Make a passage of the thread the incident's cause, workaround or fix."""
    return teaching.mark(teaching.entry_holding(incident, quote), quote, finding_kind, author)


def undo(lesson: Lesson, author: str, on_screen: Alert | None = None) -> None:
    teaching.undo(lesson, author)
    follow_through(lesson, on_screen)


def example_of(alert: Alert) -> Example:
    return Example(alert.labels, alert.annotations, alert.pasted, alert.starts_at)


def follow_through(lesson: Lesson, on_screen: Alert | None = None) -> None:
    """Workers match the like alerts. Corrections need nothing: answers read their quotes afresh."""
    if lesson.kind in JUDGEMENTS:
        rematch(likeness=lesson.bare_likeness)
    elif lesson.kind == LessonKind.PIN:
        rematch(name=required_name(parse_matchers(lesson.matchers)))
    elif lesson.kind == LessonKind.IGNORE:
        _flag_ignored(lesson)
    if on_screen:
        match_now(on_screen)


def _flag_ignored(rule: Lesson) -> None:
    standing, ignoring = IgnoreRules.load(), not rule.undone
    fitting = all_fitting(Alert.objects.exclude(ignored=ignoring), parse_matchers(rule.matchers))
    ids = [pk for pk, labels in fitting if standing.covers(labels) == ignoring]
    for start in range(0, len(ids), ROWS_PER_UPDATE):
        Alert.objects.filter(pk__in=ids[start : start + ROWS_PER_UPDATE]).update(ignored=ignoring)
