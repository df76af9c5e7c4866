"""An alert's log as its page shows it: the lines that matter, and where and when each was read."""

from dataclasses import dataclass
from functools import cached_property

from incidents.alerts.models import Alert
from incidents.analysis.query import Query
from incidents.analysis.routine import Line
from incidents.collectors.models import Excerpt, ExcerptState
from incidents.matching.answer import Answer, Verdict
from incidents.models import Incident
from incidents.rendering.marks import Mark

DECIDING_LINES = 3
OTHER_ERRORS = 7


@dataclass(frozen=True, slots=True)
class ShownLine:
    line: Line
    excerpt: Excerpt | None = None  # None if it was pasted, or the alert says it itself
    is_pasted: bool = False
    incident: Incident | None = None  # that explains it

    @property
    def can_be_routine(self) -> bool:
        return self.excerpt is not None and not self.line.never_routine


@dataclass(frozen=True, slots=True)
class MarkedLog:
    text: str
    marks: list[Mark]


class AlertLog:
    def __init__(self, alert: Alert, query: Query, answer: Answer) -> None:
        self.alert, self.query, self.answer = alert, query, answer
        self.excerpts = list(alert.excerpts.all()) if alert.pk else []

    @property
    def is_deciding(self) -> bool:
        return bool(self.answer.deciding_lines) and self.answer.verdict != Verdict.NEW

    @cached_property
    def leading(self) -> list[ShownLine]:
        """The lines that the answer rests on; or else the error that most needs explaining."""
        lines = self.answer.deciding_lines or [fault.line for fault in self.query.log.faults[:1]]
        return [self._shown(text) for text in lines[:DECIDING_LINES]]

    @cached_property
    def other_errors(self) -> list[ShownLine]:
        """A line of every fault that does not lead, though it was matched along with the one that does."""
        leading = [shown.line.text.strip() for shown in self.leading]
        explaining = {error.line.strip(): error.incident for error in self.answer.other_errors}
        log, lines = self.query.log, []
        for fault in log.faults:
            text = log.text_of(fault.errors)
            if not any(line in text for line in leading):
                lines.append(fault.line.strip())
        return [self._shown(line, explaining.get(line)) for line in lines[:OTHER_ERRORS]]

    @property
    def no_error_found(self) -> bool:
        """A log whose every line is routine leaves nothing to match, and is as healthy."""
        is_all_routine = any(excerpt.lines_read for excerpt in self.excerpts) and not self.query.output
        return self.answer.no_error_found or is_all_routine

    @property
    def has_routine_lines(self) -> bool:
        return any(excerpt.routine_lines for excerpt in self.excerpts)

    @property
    def waiting(self) -> list[Excerpt]:
        return [excerpt for excerpt in self.excerpts if excerpt.state == ExcerptState.WAITING]

    @property
    def incomplete(self) -> list[Excerpt]:
        return [e for e in self.excerpts if e.state in (ExcerptState.FAILED, ExcerptState.PARTIAL)]

    @property
    def collected(self) -> list[tuple[Excerpt, MarkedLog]]:
        return [(e, self._marked("\n".join(line.text for line in e.new_lines))) for e in self.excerpts]

    @property
    def pasted(self) -> MarkedLog:
        return self._marked(self.alert.pasted)

    def _marked(self, text: str) -> MarkedLog:
        lines = [shown.line.text.strip() for shown in (*self.leading, *self.other_errors)]
        marks = [Mark(start, start + len(line)) for line in lines if (start := text.rfind(line)) >= 0]
        return MarkedLog(text, marks)

    def _shown(self, text: str, incident: Incident | None = None) -> ShownLine:
        text = text.strip()
        for excerpt in self.excerpts:
            for line in reversed(excerpt.new_lines):
                if text in line.text:
                    return ShownLine(line, excerpt, incident=incident)
        return ShownLine(Line(text), is_pasted=text in self.alert.pasted, incident=incident)
