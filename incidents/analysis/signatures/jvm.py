"""Exceptions, their chains of causes and thread dumps of Java, Scala and Kotlin."""

import re
from collections.abc import Iterator

from incidents.analysis.signatures import python
from incidents.analysis.signatures.family import Family, Lines, detailed, sighted, stack
from incidents.analysis.signatures.model import Sighting
from incidents.analysis.signatures.templates import gist

_ENDING = r"(?:Exception|Error|Throwable|Failure)"
_CLASS = re.compile(
    rf"(?<![\w.$])(?:(?:[a-z][a-z\d_]*+\.){{2,}}+(?:\w++\$)*+([A-Z]\w*{_ENDING}|Exception|Error|Throwable)"
    r"|([A-Z]\w+Exception|OutOfMemoryError|StackOverflowError|No(?:ClassDefFound|SuchMethod)Error|NPE))"
    r"(?![\w$]|\.\w)"
)
_FRAME_END = r"\((?:[\w$-]+\.(?:java|scala|kt|groovy|clj)\b|Native Method|Unknown Source|<generated>)"
_FRAME = re.compile(rf"(?:at\s+)?(?:[\w.@-]*+/){{0,2}}([\w$./]+)\.([\w$<>-]++) ?{_FRAME_END}")
_GENERIC = re.compile(
    r"(?:javax?|jdk|sun|com\.sun|scala|kotlin|groovy|junit|org\.(?:junit|testng|mockito|codehaus\.groovy)"
    r"|org\.apache\.maven\.surefire|org\.springframework\.(?:aop|cglib)|com\.google\.common)\."
    r"|.*(?:\$Proxy|\$\$Lambda|CGLIB|\.access\$\d|\.(?:instantiate|unwrap\w*|wrap\w*|new\w*)Exception$)"
    r"|.*(?:Exception|Error)\.(?:<init>|\w+)$|.*\.(?:Assert\w*|Preconditions)\."
)
_SYNTHETIC = re.compile(r"^lambda\$|^\$anonfun\$|\$(?:anon(?:fun)?|adapted|\d*)(?=\$|$)")
# The JDK changed this wording between releases, and some loggers print a missing message as null.
_REWORDED = {"unable to create new native thread": "unable to create native thread", "null": ""}
_SOURCE_CODE = re.compile(r"(?:\bnew|\bthrows|\bcatch ?\((?:final)?|\bimport|\binstanceof|@throws) ?$")
_THREAD_STATE = re.compile(r"java\.lang\.Thread\.State: (\w+)")
MAX_TRACE_LINES = 300
MAX_MESSAGE_LINES = 4
MAX_CLASSES_IN_LINE = 6


def read(lines: Lines, index: int) -> Iterator[Sighting]:
    line = lines[index]
    if _FRAME.match(line.text):
        yield from _headless_stack(lines, index)
        return
    if python.follows_frame(lines, index):
        return
    thrown = [hit for hit in _CLASS.finditer(line.text) if _is_thrown(hit)][:MAX_CLASSES_IN_LINE]
    for hit, following in zip(thrown, [*thrown[1:], None], strict=False):
        rest = line.text[hit.end() : following.start() if following else None].lstrip(")")
        yield from sighted("jvm.exception", _name(hit), at=line)
        if rest.startswith(":"):
            message = gist(rest[1:])
            yield from detailed("jvm.message", _name(hit), _REWORDED.get(message, message), at=line)
        if following and rest.strip() in (":", "("):
            yield from detailed("jvm.cause", _name(hit), f"caused by {_name(following)}", at=line)
    if thrown:
        yield from _trace(lines, index, _name(thrown[-1]))


def _name(hit: re.Match[str]) -> str:
    """People drop the package, and so do some loggers."""
    return hit[1] or hit[2].replace("NPE", "NullPointerException")


def _is_thrown(hit: re.Match[str]) -> bool:
    if hit[1] and hit[1].endswith("Error") and not hit[0].startswith(python.JVM_ROOTS):
        return False
    return not _SOURCE_CODE.search(hit.string, max(hit.start() - 16, 0), hit.start())


def _trace(lines: Lines, index: int, name: str) -> Iterator[Sighting]:
    frames, last = _frames(lines, index + 1)
    yield from stack("jvm", name, frames, at=lines[index], to=lines[last])
    for line in lines[last + 1 : last + 3]:
        if line.text.startswith("Caused by") and (cause := _CLASS.search(line.text)):
            yield from detailed("jvm.cause", name, f"caused by {_name(cause)}", at=lines[index], to=line)
            break


def _headless_stack(lines: Lines, index: int) -> Iterator[Sighting]:
    """A thread dump, or a trace pasted without its first line."""
    before = [line.text for line in lines[max(index - MAX_MESSAGE_LINES - 1, 0) : index]]
    starts_thread = before and _THREAD_STATE.match(before[-1])
    if not starts_thread and any(_FRAME.match(text) or _CLASS.search(text) for text in reversed(before)):
        return
    frames, last = _frames(lines, index)
    yield from stack("jvm", "stack", frames, at=lines[index], to=lines[last])


def _frames(lines: Lines, start: int) -> tuple[list[str], int]:
    """The first telling frames from here on, and the index of the trace's last line."""
    frames: list[str] = []
    last = start - 1
    for index in range(start, min(start + MAX_TRACE_LINES, len(lines))):
        text = lines[index].text
        if frame := _FRAME.match(text):
            last = index
            if len(frames) < 6 and not _GENERIC.match(f"{frame[1]}.{frame[2]}"):
                owner = frame[1].rpartition(".")[2]
                frames.append(f"{_SYNTHETIC.sub('', owner)}.{_SYNTHETIC.sub('', frame[2])}")
        elif index - last > MAX_MESSAGE_LINES or _CLASS.search(text) or _THREAD_STATE.match(text):
            break
    return frames, last


FAMILY = Family(
    rf"\w\w(?:Exception)\b|[a-z]\.[a-z\d_]+\.[\w$]*{_ENDING}\b|\bNPE\b"
    rf"|\b(?:OutOfMemory|StackOverflow|NoClassDefFound|NoSuchMethod)Error|{_FRAME_END}",
    read,
    owns_line=True,
)
