"""Rules: label matchers and a text pattern. RE2 runs in linear time, so no pattern can stall a worker."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import re2
from django.db import connection

from incidents.analysis.query import Query
from incidents.analysis.subject import subject_of, workload_of_pod
from incidents.label_matchers import InvalidMatcher, Matchers, format_matchers, parse_matchers
from incidents.lessons.models import InvalidLesson, Lesson, LessonKind

MAX_PATTERN_LENGTH = 500
# Time is linear in the text but also in the program, which counted repetition multiplies.
MAX_PROGRAM_SIZE = 1000
# They fire by design. Each applies until there is a lesson with its matchers, standing or undone.
IGNORED_BY_DEFAULT = ('alertname="Watchdog"', 'alertname="InfoInhibitor"')
DEFAULT_AUTHOR = "Seenbefore"

# Every webhook asks this, and building the query would cost far more than running it.
_IGNORE_RULES = "SELECT id, matchers, undone IS NULL FROM lessons_lesson WHERE kind = %s"


def with_workload(labels: Mapping[str, str]) -> dict[str, str]:
    """Matchers can name `workload`, which is read from a pod's name where no label gives it."""
    return {"workload": subject_of(labels).workload, **labels}


def labels_fit(matchers: Matchers, labels: Mapping[str, str]) -> bool:
    on_workload = [matcher for matcher in matchers.items if matcher.name == "workload"]
    if not on_workload:
        return matchers.matches(labels)
    # A rule may also name the workload of the `pod` label outright, though that pod is only the exporter.
    of_the_pod = workload_of_pod(labels.get("pod", ""))
    if of_the_pod and any((item.operator, item.value) == ("=", of_the_pod) for item in on_workload):
        return matchers.matches({"workload": of_the_pod, **labels})
    return matchers.matches(with_workload(labels))


def matchers_for(labels: Mapping[str, str]) -> str:
    """Those that fit this alert and its like, in the labels as they arrive."""
    subject, at_hand = subject_of(labels), with_workload(labels)
    wanted = {}
    for name, value in subject.scope.items():
        spellings = (name, f"exported_{name}")
        if label := next((label for label in spellings if at_hand.get(label) == value), None):
            wanted[label] = value
    if "address" in subject.scope:
        wanted |= {name: value for name, value in labels.items() if value == subject.address}
    return format_matchers(wanted)


class Condition:
    def __init__(self, matchers: str, pattern: str = "") -> None:
        if not (matchers.strip() or pattern):
            raise InvalidLesson("A rule needs label matchers or a text pattern.")
        try:
            self.matchers = parse_matchers(matchers)
        except InvalidMatcher as error:
            raise InvalidLesson(str(error)) from None
        self._pattern = _compile(pattern) if pattern else None
        self.has_pattern = bool(pattern)
        if self.fits(Query("")):
            raise InvalidLesson(
                "This rule fits even an empty alert. Name a label or some text that it must have."
            )

    def fits_labels(self, labels: Mapping[str, str]) -> bool:
        return labels_fit(self.matchers, labels)

    def fits(self, query: Query) -> bool:
        return self.fits_labels(query.labels) and (
            not self._pattern or bool(self._pattern.search(query.text))
        )


@lru_cache(maxsize=1024)
def condition(matchers: str, pattern: str = "") -> Condition:
    return Condition(matchers, pattern)


def _compile(pattern: str) -> "re2._Regexp":
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise InvalidLesson(f"The pattern is longer than {MAX_PATTERN_LENGTH} characters.")
    options = re2.Options()
    options.case_sensitive = options.log_errors = False
    options.never_capture = True
    try:
        compiled = re2.compile(pattern, options)
    except re2.error as error:
        [reason] = error.args
        reason = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
        raise InvalidLesson(f"The pattern is not a valid RE2 expression: {reason}") from None
    if compiled.programsize > MAX_PROGRAM_SIZE:
        raise InvalidLesson("The pattern is too complex. Use smaller repetition counts.")
    return compiled


@dataclass(frozen=True)
class Pins:
    """The standing pinned rules, newest first."""

    lessons: list[Lesson]

    @classmethod
    def load(cls) -> Self:
        pins = Lesson.objects.standing().filter(kind=LessonKind.PIN, incident__withdrawn=None)
        return cls(list(pins.prefetch_related("incident")))

    def matching(self, query: Query) -> list[Lesson]:
        return [pin for pin in self.lessons if condition(pin.matchers, pin.pattern).fits(query)]

    def key(self, query: Query) -> str:
        """A rule can tell like alerts apart, so they share a match only if this is equal too."""
        return ",".join(str(pin.pk) for pin in self.matching(query))


@dataclass(frozen=True)
class IgnoreRules:
    """Alerts that are noise, such as Watchdog. They are stored, but stay out of sight."""

    matchers: dict[int, str]  # by the lesson's id
    defaults: tuple[str, ...] = ()

    @classmethod
    def load(cls) -> Self:
        with connection.cursor() as cursor:
            cursor.execute(_IGNORE_RULES, [LessonKind.IGNORE.value])
            rows = cursor.fetchall()
        taught = {matchers for _, matchers, _ in rows}
        standing = {pk: matchers for pk, matchers, is_standing in rows if is_standing}
        return cls(standing, tuple(matchers for matchers in IGNORED_BY_DEFAULT if matchers not in taught))

    def covers(self, labels: Mapping[str, str]) -> bool:
        return any(condition(rule).fits_labels(labels) for rule in (*self.defaults, *self.matchers.values()))

    def covering(self, labels: Mapping[str, str]) -> list[Lesson]:
        return [rule for rule in self.lessons() if condition(rule.matchers).fits_labels(labels)]

    def lessons(self) -> list[Lesson]:
        """Those for the defaults are unsaved."""
        defaults = [
            Lesson(kind=LessonKind.IGNORE, author=DEFAULT_AUTHOR, matchers=rule) for rule in self.defaults
        ]
        return [*Lesson.objects.filter(pk__in=self.matchers), *defaults]
