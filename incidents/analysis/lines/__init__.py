"""Turns a pasted log back into the messages that its programs wrote."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from incidents.analysis.lines.flattened import logical_lines
from incidents.analysis.lines.prefixes import has_bad_level, shared_prefixes, split_prefix
from incidents.analysis.lines.records import read_record
from incidents.analysis.lines.wording import speaks_of_failure

__all__ = ["LogLine", "unwrap"]

_PHYSICAL_LINE = re.compile(r"\S[^\r\n]*")
_COLOUR = re.compile(r"(?:\x1b|\\u001[bB]|\\x1[bB]|\\033|#033|\^\[)\[[0-9;]{0,20}[A-Za-z]")
_ESCAPED_QUOTE = re.compile(r"(?<!\\)\\++(?=[\"'])")
_ESCAPED_INDENT = re.compile(r"(?:\\{1,4}t|#011|\s)++")
_MAX_ENVELOPES = 3


@dataclass(frozen=True, slots=True)
class LogLine:
    """A message. Its span in the original text takes in the prefix that was removed."""

    text: str
    start: int
    end: int
    is_error: bool  # logged as a warning or worse, or worded as a failure
    is_logged: bool = False  # it had a logger's prefix or envelope, so no person wrote it


def unwrap(text: str) -> list[LogLine]:
    """Every logical line that has a message, in order."""
    return list(_lines(text, _MAX_ENVELOPES))


def _lines(text: str, envelopes: int) -> Iterator[LogLine]:
    found = list(_PHYSICAL_LINE.finditer(text))
    physical = [line[0].rstrip() for line in found]
    shared = shared_prefixes(physical) if len(physical) > 1 else {}
    for number, line in enumerate(physical):
        offset = found[number].start()
        if envelopes and (inner := _opened(line, offset, envelopes)):
            yield from inner
            continue
        skipped = shared.get(number, 0)
        for start, end in logical_lines(rest := line[skipped:].lstrip()):
            prefix, message = split_prefix(_unescaped(rest[start:end]))
            if prefix:
                message = _unescaped(message)
            if not message:
                continue
            begin = offset + len(line) - len(rest)
            if not start:
                prefix = line[: begin - offset] + prefix
            # What is indented after a prefix is a trace's source or frames, and no message of its own.
            is_logged = bool(prefix) and not (skipped and prefix.endswith(("   ", "\t")))
            is_error = (is_logged and has_bad_level(prefix)) or speaks_of_failure(message)
            yield LogLine(message, begin + start if start else offset, begin + end, is_error, is_logged)


def _opened(line: str, offset: int, envelopes: int) -> list[LogLine]:
    """The lines inside a JSON or logfmt record. Each has the span of the whole record."""
    if "=" not in line and "{" not in line:
        return []
    prefix, payload = split_prefix(line)
    if not (record := read_record(payload)):
        return []
    is_bad = record.has_bad_level or has_bad_level(prefix)
    return [
        LogLine(inner.text, offset, offset + len(line), inner.is_error or (is_bad and not number), True)
        for number, inner in enumerate(_lines(record.text, envelopes - 1))
    ]


def _unescaped(text: str) -> str:
    if "\\" in text or "\x1b" in text or "#0" in text or "^[" in text:
        text = _ESCAPED_QUOTE.sub("", _COLOUR.sub("", text))
        if indent := _ESCAPED_INDENT.match(text):
            text = text[indent.end() :]
    return text.strip()
