"""Strict reading of the parts of a reply whose absence would look like an empty tracker."""

from ingest.records import Record
from ingest.remote.errors import Unusable

NOT_THE_API = "The reply is not from the tracker's API. Check the URL and the kind of source."
MAX_DIGITS = 19


def as_record(value: object) -> Record:
    if not isinstance(value, dict):
        raise Unusable(NOT_THE_API)
    return Record(value)


def as_rows(value: object) -> list[Record]:
    return rows(Record({"rows": value}), "rows")


def rows(reply: Record, name: str) -> list[Record]:
    if not isinstance(reply.get(name), list):
        raise Unusable(NOT_THE_API)
    return reply.children(name)


def number(record: Record, name: str) -> int:
    """Trackers send some numbers as text. A missing one is 0."""
    digits = record.word(name)
    return int(digits) if digits.isdecimal() and len(digits) <= MAX_DIGITS else 0


def account_name(value: object, field: str) -> str:
    """From the first reply of a sign-in, which also shows whether this is the API at all."""
    if not (name := as_record(value).word(field)):
        raise Unusable(NOT_THE_API)
    return name
