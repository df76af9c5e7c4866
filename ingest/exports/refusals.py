from dataclasses import dataclass
from enum import StrEnum

from incidents.documents import Document

MEGABYTE = 1024 * 1024
MAX_RECORD = 32 * MEGABYTE  # characters in one ticket
TOO_LARGE = f"one record is larger than {MAX_RECORD // MEGABYTE} MB"
FAULT = "Seenbefore failed on it"
CUT_SHORT = "the file is cut short; export or copy it again"


def describe_fault(error: Exception) -> str:
    """Without the error's own words, which may quote text that is not masked yet."""
    return f"{FAULT} ({type(error).__name__}); the log has the traceback"


class RefusalKind(StrEnum):
    INVALID = "invalid"  # a ticket, or the rest of a file, did not go in
    SKIPPED = "skipped"  # there was nothing to import
    WARNING = "warning"  # what is there went in, but the export is incomplete


@dataclass(frozen=True, slots=True)
class Refusal:
    file: str
    line: int | None
    cause: str
    kind: RefusalKind = RefusalKind.INVALID

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        message = f"{place}: {self.cause}"
        if self.kind is not RefusalKind.INVALID:
            message = f"{place}: {self.kind}: {self.cause}"
        # It quotes the file, and is printed on terminals.
        return "".join(character if character.isprintable() else "?" for character in message)


class Unreadable(Exception):
    """The rest of the file cannot be read."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class PartlyRead(Unreadable):
    """The document goes in without some of its text."""

    def __init__(self, cause: str, document: Document) -> None:
        super().__init__(cause)
        self.document = document


class UnknownFormat(Unreadable):
    """A mistake if the file was asked for by name, but not if it merely lies in a folder."""
