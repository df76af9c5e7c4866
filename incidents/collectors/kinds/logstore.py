"""Reading a log store: the lines around an alert, and enough of the day before to tell what is routine."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import ClassVar

from django.core.exceptions import ValidationError

from incidents.analysis.routine import Baseline, Line, safe_lines, split_routine, unusual_phrases
from incidents.analysis.subject import Subject
from incidents.collectors.kinds.base import (
    BASELINE_AGE,
    LEAD_TIME,
    MIN_BASELINE_AGE,
    NO_BASELINE,
    PLACE,
    TRAIL_TIME,
    Collected,
    Kind,
    fill,
)
from incidents.collectors.kinds.http import CollectorError, expected_shape
from incidents.label_matchers import parse_matchers, validate_matchers

# The most lines that each step reads: 5,800 together.
BEFORE_LIMIT = 1500
AFTER_LIMIT = 300
ERRORS_LIMIT = 400
SAMPLE_LIMIT = 1500
PHRASE_LIMIT = 200
PHRASE_ROUNDS = 3

SAMPLE_LENGTH = timedelta(hours=3)
DAY = timedelta(days=1)
MAX_PHRASES = 20
CRASH_LINES = 40

_ERROR_WORDS = ("error", "fail", "failed", "fatal", "panic", "exception", "denied", "killed", "blocked")
_CRASHES = re.compile(r"crash|restart|oom|backoff", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Search:
    subject: Subject
    since: datetime
    until: datetime  # exclusive
    limit: int
    oldest: bool = False  # which lines to keep where there are more than the limit
    phrases: Sequence[str] = ()  # a line must have one; they hold only letters and spaces
    whole_workload: bool = False  # all the pods of the subject's workload, whose names change


@dataclass(frozen=True, slots=True)
class Found:
    lines: list[Line]  # each with its time, oldest first
    flaw: str = ""  # why some are missing, other than the limit


class LogStore(Kind):
    finds_phrases: ClassVar[bool] = True

    @abstractmethod
    def search(self, search: Search) -> Found: ...

    def place(self, subject: Subject) -> str:
        filters = dict.fromkeys(field_filters(self.target.query, subject))
        return ", ".join(f'{field}{operator}"{value}"' for field, operator, value in filters)

    def collect(self, subject: Subject, start: datetime) -> Collected:
        until = min(start + TRAIL_TIME, datetime.now(UTC))
        self._collected = collected = Collected(self.place(subject), start - LEAD_TIME, until)
        lines = self._around(subject, start, until)
        is_pods_own = {"pod", "workload"} & set(PLACE.findall(self.target.query))
        if is_pods_own and _CRASHES.search(subject.labels.get("alertname", "")):
            # The pod may have crashed in the same way for days.
            lines[-CRASH_LINES:] = [replace(line, never_routine=True) for line in lines[-CRASH_LINES:]]
        if not lines:
            collected.notes.append("The query found no lines. Check it against the labels of your logs.")
            return collected
        baseline = Baseline()
        try:
            self._learn(baseline, lines, subject, start)
        except CollectorError as error:
            collected.lacks(f"Earlier logs could not be read, so some lines may be routine. {error}")
        collected.new, collected.routine = split_routine(lines, baseline)
        return collected

    def _around(self, subject: Subject, start: datetime, until: datetime) -> list[Line]:
        """Each side of the start is read apart, or a noisy log would fill the limit on one of them."""
        before, is_cut = self._read(Search(subject, start - LEAD_TIME, start, BEFORE_LIMIT))
        earlier: list[Line] = []
        after: list[Line] = []
        try:
            if is_cut and before and (reached := before[0].at):
                rest = "only errors" if self.finds_phrases else "none"
                self._collected.lacks(
                    f"The log is busy: of its lines before {reached:%H:%M} UTC, {rest} were read."
                )
                if self.finds_phrases:
                    # The limit may have fallen among the lines of one instant.
                    end, known = reached + timedelta(milliseconds=1), set(before)
                    errors, _ = self._read(
                        Search(subject, start - LEAD_TIME, end, ERRORS_LIMIT, phrases=_ERROR_WORDS)
                    )
                    earlier = [line for line in errors if line not in known]
            if start < until:
                after, is_cut = self._read(Search(subject, start, until, AFTER_LIMIT, oldest=True))
                if is_cut and after:
                    self._collected.until = after[-1].at
        except CollectorError as error:
            self._collected.lacks(str(error))
        return earlier + before + after

    def _learn(self, baseline: Baseline, lines: list[Line], subject: Subject, start: datetime) -> None:
        def read(since: datetime, until: datetime, limit: int, phrases: Sequence[str] = ()) -> bool:
            found, is_cut = self._read(
                Search(subject, since, until, limit, phrases=phrases, whole_workload=True)
            )
            baseline.add(found)
            return is_cut

        since, until = start - BASELINE_AGE - DAY, start - BASELINE_AGE
        # The same time of the day before, for what a daily job logs.
        is_cut = read(start + TRAIL_TIME - DAY - SAMPLE_LENGTH, start + TRAIL_TIME - DAY, SAMPLE_LIMIT)
        is_cut |= read(since, until, SAMPLE_LIMIT)
        if not baseline:
            since, until = until, start - MIN_BASELINE_AGE
            is_cut = read(since, until, SAMPLE_LIMIT)
        if not baseline:
            self._collected.notes.append(NO_BASELINE)
            return

        # A sample misses rare lines, so each error that still looks new is looked for by its words.
        phrases = unusual_phrases(lines, baseline)[:MAX_PHRASES]
        for _ in range(PHRASE_ROUNDS if self.finds_phrases else 0):
            if not (is_cut and phrases):
                break
            is_cut = read(since, until, PHRASE_LIMIT, phrases)
            asked, phrases = phrases, unusual_phrases(lines, baseline)[:MAX_PHRASES]
            if phrases == asked:
                break
        if is_cut and phrases:
            self._collected.notes.append("Earlier logs were only sampled, so a rare line may be routine.")

    def _read(self, search: Search) -> tuple[list[Line], bool]:
        """The lines, and whether there may be more. No store flags that it stopped at the limit."""
        with expected_shape(self.label):
            found = self.search(search)
        self._collected.lines_read += len(found.lines)
        if found.flaw:
            self._collected.lacks(found.flaw)
        # One record can hold many lines.
        lines, most = safe_lines(_kept(found.lines, search.limit, search)), 2 * search.limit
        return _kept(lines, most, search), len(found.lines) >= search.limit or len(lines) > most


def _kept(lines: list[Line], limit: int, search: Search) -> list[Line]:
    return lines[:limit] if search.oldest else lines[-limit:]


def field_filters(query: str, subject: Subject) -> list[tuple[str, str, str]]:
    """Field, operator and value. The query is parsed first, so that no label can change its meaning."""
    places = subject.places
    return [(item.name, item.operator, fill(item.value, places)) for item in parse_matchers(query).items]


def validate_field_filters(query: str, operators: Sequence[str]) -> None:
    validate_matchers(query)
    for item in parse_matchers(query).items:
        if item.operator not in operators or PLACE.search(item.name):
            raise ValidationError(f'Write each filter as field="value", with {" or ".join(operators)}.')
