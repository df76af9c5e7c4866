"""What a person does, from a page, the API, chat or an agent: teach, and bring stored alerts in line.

The caller checks that they may. `author` is their username. Bad input raises `InvalidLesson`.
"""

from django.db.models import Q, QuerySet

from incidents.alerts.answers import match_now
from incidents.alerts.models import Alert, AlertQuerySet
from incidents.alerts.rematch import rematch
from incidents.alerts.upkeep import retract_verdicts_without_ticket
from incidents.analysis.findings.model import FindingKind
from incidents.analysis.query import LIKENESS_VERSION
from incidents.label_matchers import parse_matchers
from incidents.lessons import teaching
from incidents.lessons.likeness import Example, bring_up_to_date
from incidents.lessons.models import CONFIRMATIONS, ON_ALERTS, Lesson, LessonKind
from incidents.lessons.rules import IgnoreRules
from incidents.matching.answer import Verdict
from incidents.matching.matcher import match
from incidents.models import Incident
from incidents.triage.selection import all_fitting, fitting, required_name, with_ids

# Besides the recent alerts, a lesson has this many older ones matched again, so that they leave Gaps.
OLDER_ALERTS = 2000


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


def promise(lesson: Lesson) -> str:
    """What the next like alert will get. It is worked out by matching one, so it cannot be mistaken."""
    if lesson.kind not in ON_ALERTS or not lesson.incident:
        return ""
    if lesson.kind == LessonKind.REJECT:
        reach = "that log these errors" if lesson.faults else "unless their own logs prove it"
        return f"{lesson.incident.cited_key} will not be suggested for like alerts {reach}."
    answer = match(lesson.query())
    if answer.verdict == Verdict.NEW:
        return ""
    leader = answer.matches[0].incident
    subject = "A like alert with the same errors" if lesson.faults else "The next like alert"
    if leader.pk != lesson.target_id:
        return f"{subject} will still lead to {leader.cited_key}. Reject that incident, or undo its rule."
    if answer.verdict == Verdict.KNOWN:
        return f"{subject} will be Known as {leader.cited_key}."
    reason = "several causes fit it" if answer.ambiguous else "a symptom alone can have another cause"
    return f"{subject} will be Possible, led by {leader.cited_key}, as {reason}."


def example_of(alert: Alert) -> Example:
    return Example(alert.labels, alert.annotations, alert.log, alert.starts_at)


def follow_through(lesson: Lesson, on_screen: Alert | None = None) -> None:
    """Workers match the like alerts. Corrections need nothing: answers read their quotes afresh."""
    if lesson.kind in ON_ALERTS:
        bring_up_to_date(lesson)
        # An alert that an earlier release matched has a likeness which cannot be compared.
        alike = Q(likeness=lesson.bare_likeness) | ~Q(likeness__startswith=f"{LIKENESS_VERSION}-")
        like_alerts = Alert.objects.filter(alike, name=lesson.alert_name)
        rematch(likeness=lesson.bare_likeness, also=_likely_to_change(like_alerts, lesson))
    elif lesson.kind == LessonKind.PIN:
        matchers = parse_matchers(lesson.matchers)
        reached = fitting(Alert.objects.all(), matchers)
        rematch(name=required_name(matchers), also=_likely_to_change(reached, lesson))
    elif lesson.kind == LessonKind.IGNORE:
        _flag_ignored(lesson)
    elif lesson.kind == LessonKind.AUTHOR and lesson.undone:
        retract_verdicts_without_ticket()
    if on_screen:
        match_now(on_screen)


def _likely_to_change(alerts: QuerySet[Alert], lesson: Lesson) -> AlertQuerySet:
    favours = (lesson.kind in (*CONFIRMATIONS, LessonKind.PIN)) != bool(lesson.undone)
    affected = ~Q(verdict=Verdict.KNOWN) if favours else Q(match__problem__incident=lesson.target_id)
    newest = alerts.filter(affected).order_by("-pk").values_list("pk", flat=True)[:OLDER_ALERTS]
    return Alert.objects.filter(pk__in=list(newest))


def _flag_ignored(rule: Lesson) -> None:
    standing, ignoring = IgnoreRules.load(), not rule.undone
    reached = all_fitting(Alert.objects.exclude(ignored=ignoring), parse_matchers(rule.matchers))
    ids = [pk for pk, labels in reached if standing.covers(labels) == ignoring]
    with_ids(Alert.objects.all(), ids).update(ignored=ignoring)
