"""The records of a JSON file of any size, each with its line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TextIO

import ijson

from ingest.exports.refusals import CUT_SHORT, MAX_RECORD, MEGABYTE, TOO_LARGE, Unreadable

CHUNK = MEGABYTE
LONGEST_QUOTE = 60
# Logs in hand-made files hold raw tabs and escape characters.
DECODER = json.JSONDecoder(strict=False)
# Python escapes a log's broken bytes as halves of surrogate pairs, at which ijson gives up.
ESCAPE = re.compile(r"\\(?i:\\|ud[89ab]..\\ud[c-f]..|(?P<lone_half>ud[89a-f]\w\w))")
TOO_DEEP = "the JSON is nested too deeply, or holds a number that is too long"

Events = Iterator[tuple[str, Any]]


@dataclass(frozen=True, slots=True)
class Broken:
    """Stands for a line that is not JSON."""

    cause: str


def line_records(stream: TextIO) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD), ""), 1):
        if len(line) == MAX_RECORD and not line.endswith("\n"):
            while line and not line.endswith("\n"):
                line = stream.readline(CHUNK)
            yield number, Broken(TOO_LARGE)
        elif not line.isspace():
            for record in _unwrapped(_line_value(line)):
                yield number, record


def _line_value(line: str) -> object:
    try:
        return DECODER.decode(line.strip().removeprefix("\ufeff").removesuffix(","))
    except json.JSONDecodeError as error:
        if not line.endswith("\n") and line.count("{") > line.count("}"):
            return Broken(CUT_SHORT)
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        return Broken(f"invalid JSON: {problem.lower()} at “{error.doc[error.pos : error.pos + 20]}”")
    except (RecursionError, ValueError):
        return Broken(TOO_DEEP)


def _unwrapped(value: object) -> list[object]:
    if isinstance(value, dict) and isinstance(issues := value.get("issues"), list):
        return issues
    return value if isinstance(value, list) else [value]


def records(stream: TextIO) -> Iterator[tuple[int, object]]:
    """Objects, lists of them and Jira's pages of search results, in any succession."""
    source = Source(stream)
    events = ijson.basic_parse(source, multiple_values=True)
    try:
        for event, value in events:
            yield from _records(source, events, event, value, depth=0)
    except ijson.JSONError as error:
        problem = str(error).partition("\n")[0].partition("error: ")[2].rstrip(".")
        near = f" in “{source.last.strip()}”" if len(source.last) <= LONGEST_QUOTE else ""
        cause = CUT_SHORT if source.ended else f"invalid JSON: {problem}{near}"
        raise Unreadable(cause, source.line) from error
    except (RecursionError, ArithmeticError) as error:
        raise Unreadable(TOO_DEEP, source.line) from error


class Source:
    """Gives the parser a line at a time, so that its place in the file is known."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.line = self.record_size = 0
        self.ended, self.last = False, "\n"

    def read(self, size: int) -> bytes:
        if not size:  # ijson asks whether we give bytes
            return b""
        self.line += self.last.endswith("\n")
        self.last = self.stream.readline(CHUNK)
        self.ended = not self.last
        self.record_size += len(self.last)
        if self.record_size > MAX_RECORD:
            raise Unreadable(TOO_LARGE, self.line)
        text = ESCAPE.sub(lambda escape: "\ufffd" if escape["lone_half"] else escape[0], self.last)
        return text.removeprefix("\ufeff").encode()


def _records(
    source: Source, events: Events, event: str, value: object, depth: int
) -> Iterator[tuple[int, object]]:
    """Lists and pages are walked through; only a ticket is ever held whole."""
    line, source.record_size = source.line, 0
    if event == "start_array" and depth < 2:
        while (item := next(events))[0] != "end_array":
            yield from _records(source, events, *item, depth + 1)
    elif event == "start_map" and depth < 2:
        fields, is_page = {}, False
        while (key := next(events))[0] != "end_map":
            event, value = next(events)
            if (key[1], event) == ("issues", "start_array"):
                is_page = True
                yield from _records(source, events, event, value, depth=1)
            else:
                fields[key[1]] = _value(events, event, value)
        if not is_page:
            yield line, fields
    else:
        yield line, _value(events, event, value)


def _value(events: Events, event: str, value: object) -> object:
    if event == "start_map":
        return {key: _value(events, *next(events)) for _, key in iter(events.__next__, ("end_map", None))}
    if event == "start_array":
        return [_value(events, *item) for item in iter(events.__next__, ("end_array", None))]
    return float(value) if isinstance(value, Decimal) else value
