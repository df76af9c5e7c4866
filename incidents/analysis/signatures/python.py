"""Python tracebacks and exceptions."""

import re
from collections.abc import Iterator

from incidents.analysis.lines import LogLine
from incidents.analysis.signatures.family import Family, Lines, detailed, sighted, stack
from incidents.analysis.signatures.model import Sighting
from incidents.analysis.signatures.templates import gist

_FRAME_START = r'File "([^"]+)", line \d+, in '
_FRAME = re.compile(rf"(?:\| +)?{_FRAME_START}(\S+)")
_BUILTIN = (
    r"(?:Attribute|BlockingIO|BrokenPipe|Connection(?:Refused|Reset|Aborted)?|EOF|FileExists|FileNotFound"
    r"|Import"
    r"|Index|IO|Key|Memory|ModuleNotFound|Name|NotImplemented|OS|Overflow|Permission|Recursion|Runtime"
    r"|Timeout"
    r"|Type|UnboundLocal|Unicode(?:De|En)code|Value|ZeroDivision)Error"
)
JVM_ROOTS = ("java.", "javax.", "org.", "com.", "io.", "net.", "sun.", "jdk.", "scala.", "junit.")
_NAMED = rf"\b(?:(?:[a-z_][a-z\d_]*\.)+(?:errors\.[A-Z]\w+|[A-Z]\w*Error):|{_BUILTIN}\b)"
_MENTION = re.compile(rf"(?<![\w.])(?<!raise )(?<!except ){_NAMED}")
# In a flattened traceback the exception follows the last frame's source on one line.
_RAISED = re.compile(
    r"(?:^(?=[\w.]+(?::|$))(?:\w+\.)*+([A-Z]\w+|\w*(?:[Ee]rror|Exception|timeout))"
    r"|(?<= )(?<!raise )(?<!except )(?:\w+\.)*+([A-Z]\w*(?:Error|Exception)))"
    r"(?:: (.*)|$)"
)
# The missing key, attribute or module is the evidence.
_QUOTED_NAME = re.compile(r"(?<!=)'([A-Za-z_]+)(?:\.[\w.]+)?'")
_STANDARD_LIBRARY = re.compile(r"^<|/lib(?:64)?/python[\d.]+/(?!(?:site|dist)-packages)")
MAX_TRACE_LINES = 600
MAX_SOURCE_LINES = 5  # under one frame: its source, carets, and "[Previous line repeated]"


def read(lines: Lines, index: int) -> Iterator[Sighting]:
    line = lines[index]
    if _FRAME.match(line.text):
        if not follows_frame(lines, index):
            yield from _traceback(lines, index)
    elif (mention := _MENTION.search(line.text)) and not mention[0].startswith(JVM_ROOTS):
        rest = line.text[mention.end() :]
        message = rest if mention[0].endswith(":") else rest[1:] if rest.startswith(":") else ""
        yield from _exception(mention[0].rstrip(":").rpartition(".")[2], message, line)


def follows_frame(lines: Lines, index: int) -> bool:
    """Whether the line continues a traceback."""
    for line in reversed(lines[max(index - MAX_SOURCE_LINES, 0) : index]):
        if line.text.startswith("Traceback"):
            return False
        if _FRAME.match(line.text):
            return True
    return False


def _exception(name: str, message: str, line: LogLine) -> Iterator[Sighting]:
    yield from sighted("python.exception", name, at=line)
    yield from detailed("python.message", name, gist(_QUOTED_NAME.sub(r"\1", message)), at=line)


def _traceback(lines: Lines, start: int) -> Iterator[Sighting]:
    frames: list[str] = []
    last_frame = start
    for index in range(start, min(start + MAX_TRACE_LINES, len(lines))):
        text = lines[index].text
        if frame := _FRAME.match(text):
            last_frame, text = index, text[frame.end() :]
            path = frame[1].replace("\\", "/")
            if not _STANDARD_LIBRARY.search(path):
                module = path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
                frames.append(f"{module}.{frame[2]}")
        elif index - last_frame > MAX_SOURCE_LINES or text.startswith("Traceback"):
            return
        if raised := _RAISED.search(text):
            name = raised[1] or raised[2]
            yield from _exception(name, raised[3] or "", lines[index])
            yield from stack("python", name, frames[::-1], at=lines[start], to=lines[index])
            return


FAMILY = Family(rf"^Traceback \(most|{_FRAME_START}|{_NAMED}", read, owns_line=True)
