"""Telling a log's new lines from those that the same place also logged well before the alert."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from itertools import accumulate

from incidents.analysis.logs import distinct_errors, is_error, line_templates
from incidents.analysis.redaction import redact
from incidents.plain_text import without_colours

MAX_LINES = 50_000  # the newest
MAX_LINE_LENGTH = 4000
MAX_ORIGIN_LENGTH = 200
MAX_NEW_LINES = 400
MAX_NEW_CHARACTERS = 48_000
MAX_ROUTINE_LINES = 30
# A word that the baseline has in this many forms is a blank: "Invalid user bob", "… alice", "… carol".
MIN_VARIANTS = 3
MAX_VARIANT_WORDS = 40
MIN_PHRASE_LENGTH = 6

_PLAIN_WORDS = re.compile(r"\b[A-Za-z]+(?: [A-Za-z]+)*\b")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    at: datetime | None = None
    origin: str = ""  # the program, container or object that it is from
    count: int = 1  # how often its message came
    never_routine: bool = False  # a pod's status, events and last crash
    mark_id: int | None = None  # of the mark by which a person called it routine


class Baseline:
    """The messages that a place logged well before the alert."""

    def __init__(self, lines: Iterable[Line] = ()) -> None:
        self._templates: set[str] = set()
        self._variants: Counter[tuple[str, str]] = Counter()
        self.add(lines)

    def add(self, lines: Iterable[Line]) -> None:
        for template in set(_templates(lines)) - self._templates:
            self._templates.add(template)
            self._variants.update(_around_each_word(template))

    def __bool__(self) -> bool:
        return bool(self._templates)

    def __contains__(self, template: str) -> bool:
        return template in self._templates or any(
            self._variants[rest] >= MIN_VARIANTS for rest in _around_each_word(template)
        )


def safe_lines(records: Iterable[Line]) -> list[Line]:
    """One for each line of text, masked and cut. They are masked together, as a key spans many lines."""
    every = ((record, text) for record in records for text in without_colours(record.text).splitlines())
    lines = list(deque((line for line in every if line[1].strip()), MAX_LINES))
    # Cut in two steps, so that the last cut does not leave half of a secret unrecognised.
    texts = [text[: 2 * MAX_LINE_LENGTH] for _, text in lines]
    masked = redact("\n".join(texts)).split("\n") if lines else []
    swallowed = len(texts) - len(masked)
    # Masking a key swallows lines, so the next one that is unchanged shows where its record is.
    safe, position = [], 0
    for text in masked:
        if swallowed and text in (ahead := texts[position : position + swallowed + 1]):
            position += ahead.index(text)
            swallowed -= ahead.index(text)
        record, _ = lines[position]
        text, origin = text[:MAX_LINE_LENGTH].rstrip(), _origin(record.origin)
        safe.append(Line(text, record.at, origin, record.count, record.never_routine))
        position += 1
    return safe


def split_routine(lines: Sequence[Line], baseline: Baseline) -> tuple[list[Line], list[Line]]:
    """The new lines and the routine ones, each in order, without repeats and within its limit."""
    templates = _templates(lines)
    unusual = {template for template in set(templates) if template not in baseline}
    is_new = [
        line.never_routine or template in unusual for line, template in zip(lines, templates, strict=True)
    ]
    # A trace shares many lines with unrelated ones, so it stays whole if any error or frame in it is new.
    errors: list[int] = []
    for span in _error_spans(lines):
        if any(is_new[n] and distinct_errors(lines[n].text) for n in span):
            errors += span

    occurrences = defaultdict(list)
    for number, template in enumerate(templates):
        occurrences[template].append(number)
    counts = {numbers[-1]: len(numbers) for numbers in occurrences.values()}
    shown = set(errors)
    for numbers in occurrences.values():
        # Without a baseline, only its repeats tell matching that an error is chronic.
        shown.update(n for n in (numbers[-1:] if baseline else numbers[:1] + numbers[-2:]) if is_new[n])
    new = _within_limits(lines, shown, errors)

    usual = [n for n in counts if n not in shown]
    routine = sorted(usual, key=lambda n: (not is_error(lines[n].text), -counts[n]))[:MAX_ROUTINE_LINES]
    return (
        [replace(lines[n], count=max(lines[n].count, counts.get(n, 1))) for n in new],
        [replace(lines[n], count=counts[n]) for n in sorted(routine)],
    )


def unusual_phrases(lines: Sequence[Line], baseline: Baseline) -> list[str]:
    """For each error that the baseline lacks, plain words by which to look for it; the latest first."""
    errors = [error.line for error in distinct_errors(_joined(lines))]
    phrases = []
    for line, template in zip(errors, line_templates(errors), strict=True):
        if template not in baseline:
            constant = (words for words in _PLAIN_WORDS.findall(template) if words in line)
            phrases.append(max(constant, key=len, default=""))
    return [phrase for phrase in dict.fromkeys(reversed(phrases)) if len(phrase) >= MIN_PHRASE_LENGTH]


def with_marks(lines: Sequence[Line], marks: Mapping[str, int]) -> list[Line]:
    """`marks` has ids by template. The mark on an error holds for its trace too."""
    ids = [marks.get(template) for template in _templates(lines)]
    for span in _error_spans(lines) if any(ids) else ():
        if mark_id := next(filter(None, (ids[n] for n in span if is_error(lines[n].text))), None):
            ids[span.start : span.stop] = [mark_id] * len(span)
    return [replace(line, mark_id=mark_id) for line, mark_id in zip(lines, ids, strict=True)]


@lru_cache(maxsize=1024)
def _origin(name: str) -> str:
    return redact(name[:MAX_ORIGIN_LENGTH])


def _within_limits(lines: Sequence[Line], shown: set[int], errors: list[int]) -> list[int]:
    """Errors go before other lines, and later lines before earlier ones."""
    of_errors = set(errors)
    kept: list[int] = []
    length = 0
    for number in sorted(shown, key=lambda n: (n in of_errors, n), reverse=True)[:MAX_NEW_LINES]:
        length += len(lines[number].text)
        if length > MAX_NEW_CHARACTERS:
            break
        kept.append(number)
    return sorted(kept)


def _error_spans(lines: Sequence[Line]) -> Iterator[range]:
    """The line numbers of each distinct error with its trace, where it last occurs."""
    ends = list(accumulate(len(line.text) + 1 for line in lines))
    for error in distinct_errors(_joined(lines)):
        yield range(bisect_right(ends, error.start), bisect_right(ends, error.end - 1) + 1)


def _around_each_word(template: str) -> Iterator[tuple[str, str]]:
    words = template.split()
    if 2 < len(words) <= MAX_VARIANT_WORDS:
        for place in range(len(words)):
            yield " ".join(words[:place]), " ".join(words[place + 1 :])


def _templates(lines: Iterable[Line]) -> list[str]:
    return line_templates(line.text for line in lines)


def _joined(lines: Iterable[Line]) -> str:
    return "\n".join(line.text for line in lines)
