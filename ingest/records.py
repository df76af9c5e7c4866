"""Typed access to the JSON that trackers give, in which any field may be absent or null."""

from collections.abc import Mapping
from datetime import datetime

from incidents.plain_text import one_line
from ingest.dates import parse_moment
from ingest.markup.pieces import tidy


class InvalidRecord(ValueError):
    """One ticket cannot be read. The message says why, in words for whoever sent it."""


class Record:
    """A JSON object. A field of the wrong type raises `InvalidRecord` with the field's path."""

    __slots__ = ("fields", "path")

    def __init__(self, value: object, path: str = "") -> None:
        if value is not None and not isinstance(value, dict):
            raise InvalidRecord(f"“{path}” must be an object" if path else "a ticket must be a JSON object")
        self.fields: Mapping[str, object] = value or {}
        self.path = path

    def __bool__(self) -> bool:
        return bool(self.fields)

    def get(self, name: str) -> object:
        return self.fields.get(name)

    def text(self, name: str) -> str:
        return self._text(self.fields.get(name), name)

    def word(self, name: str) -> str:
        """Text that belongs on one line."""
        return one_line(self.text(name))

    def required(self, name: str) -> str:
        if not (word := self.word(name)):
            raise InvalidRecord(f"“{self._path_to(name)}” is missing")
        return word

    def words(self, name: str) -> tuple[str, ...]:
        return tuple(word for item in self._list(name) if (word := self._text(item, name).strip()))

    def moment(self, name: str) -> datetime | None:
        try:
            return parse_moment(self.text(name))
        except ValueError as error:
            raise InvalidRecord(f"“{self._path_to(name)}”: {error}") from error

    def child(self, name: str) -> "Record":
        return Record(self.fields.get(name), self._path_to(name))

    def children(self, name: str) -> list["Record"]:
        path = self._path_to(name)
        return [Record(item, f"{path}[{index}]") for index, item in enumerate(self._list(name))]

    def _list(self, name: str) -> list[object]:
        value = self.fields.get(name)
        if value is not None and not isinstance(value, list):
            raise InvalidRecord(f"“{self._path_to(name)}” must be a list")
        return value or []

    def _text(self, value: object, name: str) -> str:
        if isinstance(value, str):
            return tidy(value)
        if isinstance(value, bool | dict | list):
            raise InvalidRecord(f"“{self._path_to(name)}” must be text")
        if isinstance(value, float) and value.is_integer():  # Data frames write the id 12 as 12.0.
            return str(int(value))
        return "" if value is None else str(value)

    def _path_to(self, name: str) -> str:
        return f"{self.path}.{name}" if self.path else name
