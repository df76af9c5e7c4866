"""A numbered log, with the lines far from any evidence folded."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from incidents.rendering.marks import MarkedText

CONTEXT_LINES = 2
OPENING_LINES = 12  # shown of a log that has no evidence
SHORTEST_FOLD = 4
LONGEST_FOLD = 2000


class NumberedLine(NamedTuple):
    number: int
    start: int
    end: int


def log_html(marked: MarkedText, start: int, end: int) -> str:
    lines = list(_lines(marked.text, start, end))
    evidence = [line.number for line in lines if marked.is_marked(line.start, line.end)]
    near = {number + step for number in evidence for step in range(-CONTEXT_LINES, CONTEXT_LINES + 1)}
    shown = near or set(range(1, OPENING_LINES + 1))
    runs = [
        _run_html(marked, list(run), is_shown)
        for is_shown, run in groupby(lines, lambda line: line.number in shown)
    ]
    # The keyboard must be able to scroll it.
    return f'<div class="log" tabindex="0"><div class="log-lines">{"".join(runs)}</div></div>'


def _lines(text: str, start: int, end: int) -> Iterator[NumberedLine]:
    for number, line in enumerate(text[start:end].rstrip().split("\n"), 1):
        yield NumberedLine(number, start, start + len(line.rstrip("\r")))
        start += len(line) + 1


def _run_html(marked: MarkedText, lines: list[NumberedLine], is_shown: bool) -> str:
    rows = "".join(
        f'<div data-line="{line.number}">{marked.html(line.start, line.end)}</div>'
        for line in (lines if is_shown else lines[:LONGEST_FOLD])
    )
    if is_shown or len(lines) < SHORTEST_FOLD:
        return rows
    if len(lines) > LONGEST_FOLD:
        rows += f'<div class="left-out">{len(lines) - LONGEST_FOLD:,} more lines are not shown</div>'
    return f"<details><summary>{len(lines):,} lines folded</summary>{rows}</details>"
