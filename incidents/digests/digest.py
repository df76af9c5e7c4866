"""A digest in plain words and links, before it gets the form of HTML or text."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from incidents.matching.answer import Verdict

# Of a bar's row. The rest is for its number.
BAR_PERCENT = 88


@dataclass(frozen=True, slots=True)
class Line:
    label: str
    text: str


@dataclass(frozen=True, slots=True)
class Item:
    title: str
    url: str
    note: str = ""
    lines: tuple[Line, ...] = ()
    count: int | None = None
    count_url: str = ""  # of the alerts that it counts


@dataclass(frozen=True, slots=True)
class DigestSection:
    title: str
    advice: str
    items: tuple[Item, ...]
    total: int  # with those that are not shown
    url: str  # of the page that lists them all
    invitation: str  # the words of that link

    @property
    def more(self) -> int:
        return self.total - len(self.items)


@dataclass(frozen=True, slots=True)
class Figure:
    label: str
    verdict: str  # empty for all
    count: int
    before: int
    url: str

    @property
    def change(self) -> str:
        difference = self.count - self.before
        return f"{abs(difference):,} {'more' if difference > 0 else 'fewer'}" if difference else "no change"


@dataclass(frozen=True, slots=True)
class Tally:
    known: int
    possible: int
    new: int
    total: int  # with those that still wait for a verdict

    @classmethod
    def of(cls, by_verdict: Mapping[str, int]) -> Self:
        known, possible = by_verdict.get(Verdict.KNOWN, 0), by_verdict.get(Verdict.POSSIBLE, 0)
        return cls(known, possible, by_verdict.get(Verdict.NEW, 0), sum(by_verdict.values()))


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    tally: Tally
    busiest: int  # the total of the week's busiest day

    @property
    def segments(self) -> list[tuple[str, int]]:
        """Each verdict that occurred, with its width in percent. A single alert still shows."""
        counts = {"known": self.tally.known, "possible": self.tally.possible, "new": self.tally.new}
        return [(verdict, max(1, BAR_PERCENT * n // self.busiest)) for verdict, n in counts.items() if n]

    @property
    def text_bar(self) -> str:
        return "#" * sum(-(-width // 3) for _, width in self.segments)


@dataclass(frozen=True, slots=True)
class Digest:
    name: str
    period: str
    headline: str
    summary: str
    figures: tuple[Figure, ...]
    days: tuple[Day, ...]
    sections: tuple[DigestSection, ...]

    @property
    def subject(self) -> str:
        return f"{self.name}: {self.headline}"

    @property
    def is_quiet(self) -> bool:
        return not (self.days or self.sections)

    def cut_to(self, rows: int) -> Self:
        return replace(self, sections=tuple(replace(part, items=part.items[:rows]) for part in self.sections))
