"""Finds the line breaks that a chat client, a template or an escaping shipper removed."""

import re
from collections.abc import Iterator

from incidents.analysis.lines.cues import Cues
from incidents.analysis.lines.prefixes import KLOG, NAMED_TIME, NUMERIC_TIME, UPTIME, split_prefix

MAX_LINE = 4000

_ESCAPED_BREAK = r"\\{1,4}(?:r\\{1,4})?n|#012"
_LINE_START = "|".join(
    (
        UPTIME,
        KLOG,
        rf"\[(?:{NAMED_TIME}|{NUMERIC_TIME})\]",
        rf"(?:{NAMED_TIME}|{NUMERIC_TIME}) (?:[\w.-]+ [\w./-]+(?:\[\d+\])?: |\[|[A-Z]{{4,5}}\b"
        rf"|std(?:out|err) )",
        r"at [\w$/@-]+\.[\w$.<>/@-]+\((?:[\w$]+\.\w+(?::\d+)?|Native Method|Unknown Source)\)",
        r"Caused by: |\.\.\. \d+ more",
        r"Call [Tt]race:|RIP: |(?:\[<\w+>\] )?(?:\? )?[\w.]+\+0x[0-9a-f]+/0x",
        r"INFO: task |Kernel panic - |</TASK>|---\[ end ",
        r'Traceback \(most|File "[^"]{1,300}", line \d',
        r"goroutine \d+ \[",
        r"(?:Warning|Normal) +[A-Z][a-z]+[A-Z]\w+ +\d",
    )
)
_CUE = Cues(rf"{_ESCAPED_BREAK}|\S\s+(?:{_LINE_START})")
_BREAK = re.compile(
    rf"{_ESCAPED_BREAK}|(?<![\s?])(?<!>\])(?<!RIP:)(?<!IP:)(?<!pc :)\s++(?={_LINE_START})",
)
_WINDOWS_PATH = re.compile(r"\b[A-Za-z]:\\[^\snt]")


def logical_lines(line: str) -> Iterator[tuple[int, int]]:
    """The spans of the lines that this one was made of, none longer than MAX_LINE."""
    start = 0
    if _CUE.found_in(line):
        has_path = _WINDOWS_PATH.search(line)
        for cut in _BREAK.finditer(line):
            if cut[0].isspace():
                # A prefix stays with the message that it introduces.
                if cut.start() - start < 400 and not split_prefix(line[start : cut.start()].strip() + " ")[1]:
                    continue
            elif has_path:
                continue
            yield from _bounded(line, start, cut.start())
            start = cut.end()
    yield from _bounded(line, start, len(line))


def _bounded(line: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > MAX_LINE:
        limit = start + MAX_LINE
        cut = line.rfind(". ", start, limit) + 1 or line.rfind(" ", start, limit) + 1
        cut = cut if cut > start + MAX_LINE // 2 else limit
        yield start, cut
        start = cut
    yield start, end
