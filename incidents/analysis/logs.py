"""A log as its distinct errors, and those as faults: the errors that one program logged together."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from incidents.analysis.lines import unwrap
from incidents.analysis.lines.prefixes import program_of
from incidents.analysis.lines.wording import reads_as_prose, reads_as_title
from incidents.analysis.signatures import named_failures
from incidents.analysis.signatures.templates import clauses, template

# The lines after an error that can still be its message, unless a frame comes to prolong it.
MAX_FOLLOWERS = 3
# The lines between two errors of one fault.
MAX_GAP = 40
# An error is chronic if it comes this often, over more than a third of the log.
CHRONIC_COUNT = 3
CHRONIC_PENALTY = 2  # in steps of severity

_LINE = re.compile(r"\S[^\r\n]*")
# Times and ids. Shorter numbers stay, as status 200 is not status 502.
_LONG_NUMBER = re.compile(r"\d[\da-f.:,-]{3,}")
_FRAME = re.compile(
    r'at [\w$./@<>-]+ ?\(|File "[^"]+", line \d|\.\.\. \d+ more|Call [Tt]race:|goroutine \d+ \[|</?TASK>'
    r"|(?:\[<\w+>\] )?(?:\? )?[\w.]+\+0x[0-9a-f]+/0x|/\S+\.go:\d+|[\w./-]+\.\S+\(.*\)$"
)
_LEVEL = re.compile(
    r'(?=[FfPpCcEeSsWwIDN\[="])'  # Most places fail at once, which `re` does not work out by itself.
    r"(?:(?P<FATAL>\b(?:(?i:fatal|panic|crit|critical|emerg)\b|F\d{4} ))"
    r"|(?P<ERROR>\b(?:(?i:error|severe)\b|ERR\b|E\d{4} ))"
    r"|(?P<WARNING>\b(?:(?i:warn|warning)\b|W\d{4} ))"
    r"|(?P<NOTICE>\b(?:(?:INFO|DEBUG|Normal)\b(?!: task)|I\d{4} )|[\[=\"](?:info|debug|notice)\b))"
)
_LEVEL_WITHIN = 160  # characters


class Severity(IntEnum):
    NOTICE = 0  # worded as a failure, but logged as information
    WARNING = 1
    ERROR = 2
    FATAL = 3


@dataclass(slots=True)
class LoggedError:
    """An error with its trace, where it last occurs."""

    line: str  # verbatim: the one that says what went wrong
    start: int
    end: int
    program: str
    severity: Severity
    is_named: bool  # it has a trace, or a signature family knows it
    first: int  # the line numbers of its first and last occurrence
    last: int
    length: int = 1  # in lines
    count: int = 1

    @property
    def rank(self) -> tuple[int, int]:
        """Higher for the more severe, then for the later."""
        return self.severity + self.is_named, self.last


@dataclass(frozen=True, slots=True)
class Fault:
    errors: list[LoggedError]  # in the order of the log
    priority: float  # about one for each step of severity

    @property
    def line(self) -> str:
        return max(self.errors, key=lambda error: error.rank).line


@dataclass(frozen=True)
class _Line:
    """What all lines have in common that differ only in times and ids."""

    message: str
    program: str  # empty if no logger wrote it
    severity: Severity | None = None  # None if it is no error
    named: str = ""  # its most telling signature, if a family knows it
    is_frame: bool = False
    is_calm: bool = False  # logged as information

    @cached_property
    def template(self) -> str:
        parts = [] if self.is_frame else [*map(template, clauses(self.message)), self.named]
        return ": ".join(filter(None, parts)) or _LONG_NUMBER.sub("", self.message)


@dataclass
class Log:
    text: str
    errors: list[LoggedError] = field(default_factory=list)
    length: int = 0  # in lines
    logged: int = 0  # how many of them have a logger's prefix
    is_report: bool = False  # a person wrote a title or sentences around it

    @cached_property
    def faults(self) -> list[Fault]:
        """That which is new, severe and last comes first."""
        groups: list[tuple[bool, list[LoggedError]]] = []
        latest: dict[tuple[str, bool], list[LoggedError]] = {}
        for error in self.errors:
            is_chronic = error.count >= CHRONIC_COUNT and error.last - error.first > self.length / 3
            group = latest.get((error.program, is_chronic))
            if not group or error.last - group[-1].last - group[-1].length > MAX_GAP:
                group = latest[error.program, is_chronic] = []
                groups.append((is_chronic, group))
            group.append(error)
        return sorted((self._fault(*group) for group in groups), key=lambda fault: -fault.priority)

    def text_of(self, errors: list[LoggedError]) -> str:
        spans = sorted((error.start, error.end) for error in errors)
        return "\n".join(self.text[start:end] for start, end in spans)

    def text_without_errors(self) -> str:
        starts = [0, *(error.end for error in self.errors)]
        ends = [*(error.start for error in self.errors), len(self.text)]
        return "".join(self.text[start:end] for start, end in zip(starts, ends, strict=True))

    def _fault(self, is_chronic: bool, errors: list[LoggedError]) -> Fault:
        severity, _ = max(error.rank for error in errors)
        return Fault(errors, severity - CHRONIC_PENALTY * is_chronic + errors[-1].last / self.length / 2)


def line_template(line: str) -> str:
    """The message without its prefix, with a blank for each time, id, number, path and quotation."""
    return _classify(line).template


def line_templates(lines: Iterable[str]) -> list[str]:
    """Several times as quick as one by one."""
    return [line.template for line in map(_Classifier(), lines)]


def is_error(line: str) -> bool:
    return _classify(line).severity is not None


def distinct_errors(text: str) -> list[LoggedError]:
    """Each once, in the order of their last occurrences."""
    return read_log(text).errors


def read_log(text: str) -> Log:
    log = Log(text)
    distinct: dict[tuple[str, ...], LoggedError] = {}
    for identity, error in _errors(log):
        if earlier := distinct.pop(identity, None):
            error.first, error.count = earlier.first, earlier.count + 1
        distinct[identity] = error
    log.errors = list(distinct.values())
    return log


def _errors(log: Log) -> Iterator[tuple[tuple[str, ...], LoggedError]]:
    """Every occurrence, with the templates that tell it from other errors. Counts the log's lines too."""
    classify = _Classifier()
    error: LoggedError | None = None
    identity: list[str] = []
    followers, in_traceback = 0, False
    for number, found in enumerate(_LINE.finditer(log.text)):
        line = classify(found[0])
        log.length += 1
        log.logged += bool(line.program)
        if not line.program and not line.is_frame:
            is_sentence = not error and line.severity is None and reads_as_prose(line.message)
            log.is_report |= is_sentence or (not number and reads_as_title(line.message))
        same_voice = error is not None and line.program in ("", error.program)
        # Python prints a frame, its source, and after the last of them the exception.
        is_python = in_traceback and followers < 2 and not line.message.startswith("Traceback")
        is_message = line.severity is None and not line.is_calm and followers < MAX_FOLLOWERS
        if error and same_voice and (line.is_frame or is_python or is_message):
            error.end, error.length = found.end(), error.length + 1
            error.is_named |= line.is_frame
            if line.is_frame:
                followers, in_traceback = 0, 'File "' in found[0]
                identity.append(line.template)
                continue
            followers += 1
            if is_python and (followers == 2 or line.severity is not None):
                error.line = found[0].rstrip()
                identity.append(line.template)
            continue
        program = line.program or (error.program if error else "")
        if error:
            yield tuple(identity), error
        error = None
        if line.severity is not None or line.is_frame:
            severity = Severity.ERROR if line.severity is None else line.severity
            is_named = bool(line.named) or line.is_frame
            error = LoggedError(found[0].rstrip(), *found.span(), program, severity, is_named, number, number)
            identity, followers, in_traceback = [line.template], 0, 'File "' in found[0]
    if error:
        yield tuple(identity), error


class _Classifier:
    """Most lines of a log differ from an earlier one only in times and ids, and are not read again."""

    def __init__(self) -> None:
        self._known: dict[str, _Line] = {}

    def __call__(self, raw: str) -> _Line:
        shape = _LONG_NUMBER.sub("", raw)
        return self._known.get(shape) or self._known.setdefault(shape, _classify(raw))


def _classify(raw: str) -> _Line:
    lines = unwrap(raw)
    message = " ".join(line.text for line in lines)
    program = program_of(raw) if not lines or lines[0].is_logged else ""
    if _FRAME.match(message):
        return _Line(message, program, is_frame=True)
    found = _LEVEL.search(raw, 0, _LEVEL_WITHIN)
    level = Severity[found.lastgroup] if found and found.lastgroup else None
    *_, named = "", *(signature.text for signature in named_failures(lines))
    if not named and not any(line.is_error for line in lines):
        return _Line(message, program, is_calm=level is Severity.NOTICE)
    unstated = Severity.ERROR if named else Severity.WARNING
    return _Line(message, program, unstated if level is None else level, named)
