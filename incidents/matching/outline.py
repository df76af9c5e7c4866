"""The shape of a query: its distinct lines, which of them are errors or prose, and its style."""

import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from incidents.analysis.lines import LogLine, unwrap
from incidents.analysis.query import Query
from incidents.analysis.signatures.model import Grade
from incidents.analysis.terms import STOP_WORDS
from incidents.matching.rarity import Floats

MAX_LINES = 400
MAX_LINE_LENGTH = 4000
# The lines that follow an error are its top frames, or the rest of its message.
LINES_AFTER_ERROR = 4
MAX_CLAUSES = 12
QUESTION_WORDS = 30
PROSE_OF_A_REPORT = 150  # characters

_URL = re.compile(r"https?://\S+")
_CLAUSE_END = re.compile(r"[:;.] |[()]")
_LABEL_NAME = re.compile(r"^\w+=")


class Style(IntEnum):
    """A query is a blend of these, and the model has weights for each."""

    LOG = 0
    TRACE = 1  # a log whose errors are a program's exceptions
    REPORT = 2
    QUESTION = 3
    ALERT = 4


@dataclass(frozen=True)
class Outline:
    texts: list[str]
    head: list[int]  # these three are places in `texts`
    errors: list[int]
    prose: list[int]
    clauses: list[str]  # of the first error lines
    style: Floats


def outline_of(query: Query) -> Outline:
    lines = _distinct_lines(unwrap(query.text), query)
    texts = [_own_words(line.text[:MAX_LINE_LENGTH], query) for line in lines]
    errors = _error_lines(lines, query)
    prose = [number for number, line in enumerate(lines) if _reads_as_prose(line)]
    has_title = query.is_alert or (bool(lines) and _reads_as_title(lines[0]))
    head = [0][: len(lines)] if has_title or not errors else errors[:1]
    failing = [texts[number] for number in errors if lines[number].is_error][:MAX_CLAUSES]
    clauses = [clause for text in failing for clause in _CLAUSE_END.split(text) if " " in clause.strip()]
    return Outline(texts, head, errors, prose, clauses[:MAX_CLAUSES], _style(query, lines, prose, has_title))


def _distinct_lines(lines: list[LogLine], query: Query) -> list[LogLine]:
    """Of a very long paste, the errors and what follows them come first."""
    distinct = list({re.sub(r"\d+", "", line.text): line for line in reversed(lines)}.values())
    distinct.sort(key=lambda line: line.start)
    if len(distinct) <= MAX_LINES:
        return distinct
    errors = set(_error_lines(distinct, query))
    chosen = sorted(range(len(distinct)), key=lambda number: number not in errors)[:MAX_LINES]
    return [distinct[number] for number in sorted(chosen)]


def _error_lines(lines: list[LogLine], query: Query) -> list[int]:
    starts = [line.start for line in lines]
    sighted = np.searchsorted(starts, [sighting.start for sighting in query.sightings], side="right") - 1
    errors = {number for number, line in enumerate(lines) if line.is_error}
    errors.update(sighted[sighted >= 0].tolist())
    for number in list(errors):
        for following in range(number + 1, min(number + 1 + LINES_AFTER_ERROR, len(lines))):
            if lines[following].is_logged:
                break
            errors.add(following)
    return sorted(errors)


def _own_words(text: str, query: Query) -> str:
    """Without links, a label's name, and the domain that all of a team's hosts share."""
    if text.partition("=")[0] in query.labels:
        text = _LABEL_NAME.sub("", text)
    text = _URL.sub(" ", text)
    return text.replace(query.domain, " ") if query.domain else text


def _reads_as_prose(line: LogLine) -> bool:
    words = [] if line.is_logged else line.text.lower().split()
    return len(words) >= 5 and sum(word in STOP_WORDS for word in words) >= 0.15 * len(words)


def _reads_as_title(line: LogLine) -> bool:
    return not line.is_logged and len(line.text) < 250 and not re.search(r"[:={$#]", line.text[:80])


def _style(query: Query, lines: list[LogLine], prose: list[int], has_title: bool) -> Floats:
    style = np.zeros(len(Style), np.float32)
    if query.is_alert:
        style[Style.ALERT] = 1
    elif len(lines) <= 1 and has_title and len(query.text.split()) <= QUESTION_WORDS:
        style[Style.QUESTION] = 1
    else:
        written = sum(len(lines[number].text) for number in prose if not lines[number].is_error)
        style[Style.REPORT] = 0.5 * has_title + 0.5 * min(written / PROSE_OF_A_REPORT, 1)
        grades = {sighting.signature.grade for sighting in query.sightings}
        is_trace = Grade.EXCEPTION in grades and Grade.DIAGNOSIS not in grades
        style[Style.TRACE if is_trace else Style.LOG] = 1 - style[Style.REPORT]
    return style
