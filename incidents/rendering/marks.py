"""Escapes text and wraps stretches of it in <mark>."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple, Protocol

from incidents.analysis.signatures.model import Signature
from incidents.plain_text import without_colours

# Of a longer signature, such as a whole trace, only the first line and the telling frames are marked.
MOST_MARKED_LINES = 4

_NAME = re.compile(r"[\w$.]{4,}")


class Sighted(Protocol):
    """A Sighting or an Occurrence."""

    @property
    def signature(self) -> Signature: ...

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Mark(NamedTuple):
    start: int
    end: int
    kind: str = ""  # the CSS class: cause, workaround, fix or passage


Stretch = Mark | Sighted


class MarkedText:
    def __init__(self, text: str, stretches: Iterable[Stretch] = ()) -> None:
        self.text = text
        self._marks = list(_disjoint(mark for stretch in stretches for mark in _marks(text, stretch)))
        self._ends = [mark.end for mark in self._marks]

    def is_marked(self, start: int, end: int) -> bool:
        return any(self._between(start, end))

    def shows_signature(self, start: int, end: int) -> bool:
        return any(not mark.kind for mark in self._between(start, end))

    def html(self, start: int, end: int) -> str:
        if not self._marks:
            return self._plain(start, end)
        pieces = []
        for mark in self._between(start, end):
            attributes = f' class="{escape(mark.kind)}" title="{escape(mark.kind)}"' if mark.kind else ""
            marked = self._plain(mark.start, mark.end)
            pieces += [self._plain(start, mark.start), f"<mark{attributes}>{marked}</mark>"]
            start = mark.end
        return "".join([*pieces, self._plain(start, end)])

    def _plain(self, start: int, end: int) -> str:
        return escape(without_colours(self.text[start:end]))

    def _between(self, start: int, end: int) -> Iterator[Mark]:
        for index in range(bisect_right(self._ends, start), len(self._marks)):
            mark = self._marks[index]
            if max(mark.start, start) >= end:
                return
            yield Mark(max(mark.start, start), min(mark.end, end), mark.kind)


def _marks(text: str, stretch: Stretch) -> Iterator[Mark]:
    start, end = stretch.start, stretch.end
    if isinstance(stretch, Mark):
        yield stretch
    elif text.count("\n", start, end) < MOST_MARKED_LINES:
        yield Mark(start, end)
    else:
        second_line = text.index("\n", start)
        yield Mark(start, second_line)
        for name in _NAME.findall(stretch.signature.detail):
            # Languages qualify a function in their own ways, so its last part may have to do.
            for spelling in filter(None, (name, name.rpartition(".")[2])):
                if (found := text.find(spelling, second_line, end)) >= 0:
                    yield Mark(found, found + len(spelling))
                    break


def _disjoint(marks: Iterable[Mark]) -> Iterator[Mark]:
    """Where two overlap, the one that starts first keeps the overlap."""
    reached = 0
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        if mark.end > (start := max(mark.start, reached)):
            yield mark._replace(start=start)
            reached = mark.end
