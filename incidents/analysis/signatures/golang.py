"""Go panics and fatal runtime errors."""

import re
from collections.abc import Iterator

from incidents.analysis.signatures.family import Family, Lines, sighted, stack
from incidents.analysis.signatures.model import Sighting
from incidents.analysis.signatures.templates import gist

_HEADER = (
    r"(?:^|: )panic: |Observed a panic:? |http: panic serving \S+ "
    r"|\bfatal error: (?:runtime: "
    r"|(concurrent map|all goroutines|stack overflow|out of memory|sync: |newosproc))"
)
_GOROUTINE = re.compile(r"goroutine \d+ [^[]{0,60}\[")
_FRAME = re.compile(r"(?<!\S)(\S+)\([^()]{0,300}+\)\s++\S+\.go:\d")
_GENERIC = re.compile(
    r"panic$|(?:runtime|reflect|testing|sync|internal|syscall|log|net/http)[./]"
    r"|k8s\.io/(?:apimachinery/pkg/util/(?:runtime|wait)|klog)|go\.uber\.org/zap|github\.com/sirupsen/logrus"
)
_DECORATION = re.compile(r"[(*)]|\[\.\.\.\]|\.(?:func|gowrap)\d[\d.]*|-fm$")
_AFTER_MESSAGE = re.compile(r" \[(?:recovered|signal)")
MAX_TRACE_LINES = 60


def read(lines: Lines, index: int) -> Iterator[Sighting]:
    line = lines[index]
    if not (header := re.search(_HEADER, line.text)):
        return
    message = (header[1] or "") + line.text[header.end() :].strip('"').removeprefix("runtime error: ")
    if message.startswith("concurrent map"):
        message = "concurrent map access"  # which two operations met is chance
    yield from sighted("go.panic", "Go panic", gist(_AFTER_MESSAGE.split(message)[0]), at=line)
    if trace := _first_goroutine(lines, index):
        functions = _FRAME.findall("\n".join(row.text for row in trace))
        frames = [
            _DECORATION.sub("", name.rpartition("/")[2]) for name in functions if not _GENERIC.match(name)
        ]
        yield from stack("go", "Go panic", frames, at=line, to=trace[-1])


def _first_goroutine(lines: Lines, index: int) -> Lines:
    """The one that panicked, up to its last frame."""
    start = last = 0
    for number in range(index + 1, min(index + MAX_TRACE_LINES, len(lines))):
        text = lines[number].text
        if _GOROUTINE.match(text):
            if start:
                break
            start = number
        if start and ".go:" in text:
            last = number
        elif number - (last or start or index) > 6:
            break
    return lines[start : last + 1] if last else []


FAMILY = Family(_HEADER, read, owns_line=True)
