"""Rust panics."""

import re
from collections.abc import Iterator

from incidents.analysis.signatures.family import Family, Lines, detailed, sighted, stack
from incidents.analysis.signatures.model import Sighting
from incidents.analysis.signatures.templates import gist

# Before Rust 1.73 the message came first, in quotes. Now it follows the place, on the next line.
_PANIC = re.compile(r"panicked at (?:'(.{0,600})', )?(\S+\.rs):\d+(?::\d+)?:?(.*)")
_UNWRAPPED = re.compile(r"called `Result::unwrap\(\)` on an `Err` value: ")
_AFTER_MESSAGE = re.compile(r"note: run with|stack backtrace:")
_CRATE_VERSION = re.compile(r"-\d+\.\d+\.\d+[^/]*")
_FRAME = re.compile(r"(?<!\S)\d+: +(?:0x[0-9a-f]+ - )?(<)?(\w++(?:::\w++)++)(?(1)[^>\n]{0,200}+>++(::\w+))")
_GENERIC = ("std::", "core::", "alloc::", "tokio::", "futures", "backtrace::", "__rust")
_HASH = re.compile(r"::h[0-9a-f]{16}$")
MAX_TRACE_LINES = 80


def read(lines: Lines, index: int) -> Iterator[Sighting]:
    line = lines[index]
    if not (panic := _PANIC.search(line.text)):
        return
    inline = panic[1] or panic[3].strip()
    last = line if inline else lines[min(index + 1, len(lines) - 1)]
    message = _UNWRAPPED.sub("", _AFTER_MESSAGE.split(inline or ("" if last is line else last.text))[0])
    yield from sighted("rust.panic", "Rust panic", gist(message.replace("`", "")), at=line, to=last)
    if not panic[2].startswith(("/rustc/", "library/")):
        yield from detailed("rust.file", "Rust panic", f"in {_source_file(panic[2])}", at=line)
    yield from _backtrace(lines, index)


def _source_file(path: str) -> str:
    """From `src` on. A dependency keeps its crate's name, without the version."""
    crate, separator, inside = path.rpartition("src/")
    name = crate.rstrip("/").rpartition("/")[2]
    prefix = f"{_CRATE_VERSION.sub('', name)}/" if _CRATE_VERSION.search(name) else ""
    return f"{prefix}{separator}{inside}"


def _backtrace(lines: Lines, start: int) -> Iterator[Sighting]:
    frames: list[str] = []
    last = start
    for index in range(start, min(start + MAX_TRACE_LINES, len(lines))):
        text = lines[index].text
        if index > start and (index - last > 6 or "panicked at" in text):
            break
        for _, path, method in _FRAME.findall(text):
            last = index
            if not path.startswith(_GENERIC):
                frames.append(_HASH.sub("", path) + method)
    return stack("rust", "Rust panic", frames, at=lines[start], to=lines[last])


FAMILY = Family(r"panicked at .*\.rs:\d", read, owns_line=True)
