"""systemd-journal-gatewayd, on the host that gathers the journals of the others."""

import json
import re
from datetime import UTC, datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError

from incidents.analysis.routine import Line
from incidents.collectors.kinds.http import CollectorError, expected_shape
from incidents.collectors.kinds.logstore import Found, LogStore, Search, field_filters, validate_field_filters
from incidents.label_matchers import parse_matchers

_EPOCH = datetime.fromtimestamp(0, UTC)
# In lower case a name could be one of the gateway's switches, such as `follow`.
_FIELD = re.compile(r"[A-Z_][A-Z0-9_]*")


class Journal(LogStore):
    name = "journal"
    label = "systemd journal"
    description = "The journal of the alert's host, from systemd-journal-gatewayd."
    url_help = "Such as http://logs.example.org:19531, where the hosts' journals are gathered."
    secret_help = "Only for a proxy in front of it: with a user name, its password; without, a bearer token."
    ready_queries = {
        "Hosts": '_HOSTNAME="${host}", _HOSTNAME="${short_host}"',
        "The kernel alone": '_HOSTNAME="${host}", _HOSTNAME="${short_host}", _TRANSPORT="kernel"',
        "The alert's unit": '_HOSTNAME="${host}", _HOSTNAME="${short_host}", _SYSTEMD_UNIT="${unit}"',
    }
    finds_phrases = False

    @classmethod
    def validate_query(cls, query: str) -> None:
        validate_field_filters(query, ("=",))
        if not all(_FIELD.fullmatch(item.name) for item in parse_matchers(query).items):
            raise ValidationError("A journal's fields are in capitals, such as _HOSTNAME.")

    def check(self) -> str:
        with expected_shape(self.label):
            newest, flaw = self._entries([], "entries=:-1:2")
            if flaw:
                raise CollectorError(flaw)
        if not newest:
            return "The gateway answers, but its journal is empty."
        return f"The gateway answers. Its newest entry is from {newest[-1][0]:%Y-%m-%d %H:%M} UTC."

    def search(self, search: Search) -> Found:
        matches = [(field, value) for field, _, value in field_filters(self.target.query, search.subject)]
        # Before version 256 the gateway ignores a range of times, but it does seek to a cursor that is one.
        if search.oldest:
            span = f"entries=t={_microseconds(search.since):x}:0:{search.limit}"
        else:
            span = f"entries=t={_microseconds(search.until) - 1:x}:-{search.limit - 1}:{search.limit}"
        entries, flaw = self._entries(matches, span)
        if any(field == "_SYSTEMD_UNIT" for field, _ in matches):
            # What systemd says about a unit has the unit in another field.
            about = [("UNIT" if field == "_SYSTEMD_UNIT" else field, value) for field, value in matches]
            more, other_flaw = self._entries(about, span)
            entries, flaw = sorted(entries + more, key=lambda entry: entry[0]), flaw or other_flaw
        return Found([line for at, line in entries if search.since <= at < search.until], flaw)

    def _entries(self, matches: list[tuple[str, str]], span: str) -> tuple[list[tuple[datetime, Line]], str]:
        reply = self.client.request("/entries", matches, headers={"Range": span})
        entries = []
        for row in filter(None, reply.lines()):
            entry = json.loads(row)
            at = _EPOCH + timedelta(microseconds=int(entry["__REALTIME_TIMESTAMP"]))
            origin = _text(entry.get("SYSLOG_IDENTIFIER") or entry.get("_COMM"))
            entries.append((at, Line(_text(entry.get("MESSAGE")), at, origin)))
        if reply.flaw and not entries:
            raise CollectorError(reply.flaw)
        return entries, reply.flaw


def _text(value: Any) -> str:
    """A field is null if it is long, its bytes if it has control characters, and a list if it is repeated."""
    if not isinstance(value, list):
        return str(value or "")
    if all(isinstance(item, int) for item in value):
        return bytes(value).decode(errors="replace")
    return "\n".join(map(_text, value))


def _microseconds(moment: datetime) -> int:
    return max((moment - _EPOCH) // timedelta(microseconds=1), 1)
