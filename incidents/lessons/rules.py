"""Rules: label matchers and a text pattern. RE2 runs in linear time, so no pattern can stall a worker."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import re2
from django.db import connection

from incidents.analysis.query import Query
from incidents.analysis.subject import subject_of
from incidents.label_matchers import InvalidMatcher, parse_matchers
from incidents.lessons.models import InvalidLesson, Lesson, LessonKind

MAX_PATTERN_LENGTH = 500
# Time is linear in the text but also in the program, which counted repetition multiplies.
MAX_PROGRAM_SIZE = 1000
# Every webhook asks this, and building the query would cost far more than running it.
_STANDING_RULES = "SELECT id, matchers FROM lessons_lesson WHERE kind = %s AND undone IS NULL"


def with_workload(labels: Mapping[str, str]) -> dict[str, str]:
    """Matchers can name `workload`, which is read from a pod's name where no label gives it."""
    return {"workload": subject_of(labels).workload, **labels}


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
        return self.matchers.matches(with_workload(labels))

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

    @classmethod
    def load(cls) -> Self:
        with connection.cursor() as cursor:
            cursor.execute(_STANDING_RULES, [LessonKind.IGNORE.value])
            return cls(dict(cursor.fetchall()))

    def covering(self, labels: Mapping[str, str]) -> list[Lesson]:
        return list(Lesson.objects.filter(pk__in=self._fitting(labels)))

    def covers(self, labels: Mapping[str, str]) -> bool:
        return bool(self._fitting(labels))

    def _fitting(self, labels: Mapping[str, str]) -> list[int]:
        return [pk for pk, matchers in self.matchers.items() if condition(matchers).fits_labels(labels)]
