"""What a family of signatures is, and the parts that families are built from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from incidents.analysis.lines import LogLine
from incidents.analysis.lines.cues import Cues
from incidents.analysis.signatures.model import Sighting, Signature

Lines = Sequence[LogLine]


@dataclass(frozen=True, slots=True)
class Family:
    """`read` is called with all lines and the index of each one in which `cue` occurs."""

    cue: str  # RE2 syntax. Narrow: a clause that has it gets no message template.
    read: Callable[[Lines, int], Iterable[Sighting]]
    owns_line: bool = False  # no message templates at all from a line with the cue, or from its trace


def sighted(
    kind: str, symptom: str, *details: str, at: LogLine, to: LogLine | None = None
) -> Iterator[Sighting]:
    """The bare symptom, then the symptom with each detail that is not empty."""
    for detail in ("", *filter(None, details)):
        yield Sighting(Signature(kind, symptom, detail), at.start, (to or at).end)


def detailed(
    kind: str, symptom: str, *details: str, at: LogLine, to: LogLine | None = None
) -> Iterator[Sighting]:
    """A further facet of a symptom, which says nothing without a detail."""
    return (found for found in sighted(kind, symptom, *details, at=at, to=to) if found.signature.detail)


def stack(
    family: str, symptom: str, frames: Sequence[str], *, at: LogLine, to: LogLine
) -> Iterator[Sighting]:
    """Where it happened and how it got there, given the telling frames, innermost first."""
    frames = list(dict.fromkeys(frames))
    if frames:
        yield from detailed(f"{family}.frame", symptom, f"in {frames[0]}", at=at, to=to)
    if len(frames) > 1:
        yield from detailed(f"{family}.frames", symptom, " ← ".join(frames[:3]), at=at, to=to)


class Phrases:
    """Names for things that programs word in several ways. The patterns are RE2 and ignore case."""

    def __init__(self, patterns: dict[str, str]) -> None:
        self._names = list(patterns)
        self._cues = Cues(*(f"(?i){pattern}" for pattern in patterns.values()))
        self.cue = f"(?i:{'|'.join(patterns.values())})"

    def all_in(self, text: str) -> list[str]:
        return [self._names[number] for number in self._cues.found_in(text)]

    def first_in(self, text: str) -> str:
        """The earliest in the table, so a table lists the specific before the general."""
        return next(iter(self.all_in(text)), "")


def symptoms(kind: str, phrases: dict[str, str], *, owns_line: bool = False) -> Family:
    """A family of symptoms that need no detail."""
    table = Phrases(phrases)

    def read(lines: Lines, index: int) -> Iterator[Sighting]:
        for symptom in table.all_in(lines[index].text):
            yield from sighted(kind, symptom, at=lines[index])

    return Family(table.cue, read, owns_line)


def causes(kind: str, symptom: str, phrases: dict[str, str], *, owns_line: bool = False) -> Family:
    """A family of one symptom. The first phrase found is its detail; the one named "" gives none."""
    table = Phrases(phrases)

    def read(lines: Lines, index: int) -> Iterator[Sighting]:
        return sighted(kind, symptom, table.first_in(lines[index].text), at=lines[index])

    return Family(table.cue, read, owns_line)
