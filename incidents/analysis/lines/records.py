"""Structured log records: JSON objects and logfmt."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

FIELD = re.compile(r"""(?<![^\s,])([A-Za-z_@][\w.@-]*+)=("(?:[^"\\]|\\.)*+"|[^\s"]*+)""")

_MESSAGE_KEYS = frozenset({"message", "msg", "log", "textpayload", "short_message", "line", "body"})
_LEVEL_KEYS = frozenset({"level", "lvl", "severity", "levelname", "loglevel", "priority"})
_TRACE_KEYS = frozenset(
    {"exception", "stack", "stacktrace", "stack_trace", "exc_info", "traceback", "throwable", "full_message"}
)
_ENVELOPE_KEYS = frozenset(
    {
        *("time", "ts", "t", "timestamp", "asctime", "date", "v", "caller"),
        *("host", "hostname", "pid", "stream", "thread", "thread_name", "logger", "logger_name"),
    }
)
_BAD_LEVEL = re.compile(r"err|warn|fatal|crit|panic|emerg|alert|severe|[0-4ewf]$|[456]0$", re.IGNORECASE)
_LOGFMT_START = re.compile(r"(?:time|ts|t|timestamp|level|lvl|msg)=")
_MAX_NESTING = 4


@dataclass(frozen=True, slots=True)
class LogRecord:
    text: str  # the message, its fields as key="value", then any trace on lines of its own
    has_bad_level: bool


def read_record(line: str) -> LogRecord | None:
    if line.startswith(('{"', '{ "')):
        try:
            return _record(list(_leaves(json.loads(line.rstrip(","), strict=False))))
        except (ValueError, RecursionError):
            return None
    if _LOGFMT_START.match(line) and not FIELD.sub("", line).strip():
        return _record([(key, unquote(value)) for key, value in FIELD.findall(line)])
    return None


def unquote(value: str) -> str:
    if not value.startswith('"'):
        return value
    try:
        return str(json.loads(value, strict=False))
    except ValueError:
        return value.strip('"')


def _leaves(value: object, key: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and depth <= _MAX_NESTING:
        for name, child in value.items():
            yield from _leaves(child, name, depth + 1)
    elif isinstance(value, list) and depth <= _MAX_NESTING:
        for child in value:
            yield from _leaves(child, key, depth + 1)
    elif isinstance(value, str | int | float):
        yield key, str(value).encode(errors="replace").decode()


def _record(pairs: list[tuple[str, str]]) -> LogRecord:
    messages, fields, traces = [], [], []
    has_bad_level = False
    for key, value in pairs:
        name = key.lower().rpartition(".")[2].lstrip("@")
        if name in _MESSAGE_KEYS and not value.isdigit():
            messages.append(value.rstrip())
        elif name in _LEVEL_KEYS:
            has_bad_level |= bool(_BAD_LEVEL.match(value))
        elif name in _TRACE_KEYS or "\n" in value.strip():
            traces.append(value)
        elif value and name not in _ENVELOPE_KEYS and not name.startswith(("_", "syslog_")):
            fields.append(f'{key}="{value}"' if " " in value else f"{key}={value}")
    if {"log", "stream"} <= {key for key, _ in pairs}:
        fields = []  # a container's line, and what its shipper added
    first, _, rest = "\n".join(messages).partition("\n")
    return LogRecord("\n".join([" ".join([first, *fields]), rest, *traces]), has_bad_level)
