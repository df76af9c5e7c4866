"""What is said about an alert, before a destination gives it a form."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from django.core.signing import Signer

from incidents.plain_text import one_line, printable

# Where a chat service would see a mention or a disguised link. `root@host` is neither, and can be copied.
_MARKUP = re.compile(
    r"(?<![A-Za-z0-9])@|@(?=(?i:all|channel|everyone|here|room)\b)|<(?=[!@#]|at\b|users/|\w+://)|\](?=\()"
)
_ZERO_WIDTH_SPACE = "\u200b"
# The lengths that parts are cut to, one after the other, until a message fits.
_SHORTER_PARTS = (400, 250, 160, 100)


@dataclass(frozen=True, slots=True)
class Part:
    name: str  # for programs
    label: str  # for people
    text: str
    url: str = ""
    is_quote: bool = False
    picked_by: str = ""  # if a person or the reader chose the quote

    @property
    def shown(self) -> str:
        text = f"“{self.text}”" if self.is_quote else self.text
        return f"{text} ({self.picked_by})" if self.picked_by else text


@dataclass(frozen=True, slots=True)
class Suggestion:
    """The match that a message's buttons confirm or reject."""

    alert_id: int
    problem_id: int

    def signed(self) -> str:
        """So that a click on another installation's message teaches nothing here."""
        return Signer(salt="suggestion").sign_object([self.alert_id, self.problem_id])

    @classmethod
    def from_signed(cls, value: str) -> Self:
        """Raises BadSignature."""
        return cls(*Signer(salt="suggestion").unsign_object(value))


@dataclass(frozen=True, slots=True)
class Message:
    headline: str
    url: str
    invitation: str  # the words of the link
    place: str = ""
    verdict: str = ""
    parts: tuple[Part, ...] = ()
    payload: Mapping[str, object] = field(default_factory=dict)  # the alerts in Alertmanager's form
    suggestion: Suggestion | None = None

    def as_text(self) -> str:
        return "\n".join(self._lines())

    def fitted(self, max_bytes: int) -> str:
        """Defused text within the size: whole, or with shorter parts and fewer links, or as one line."""
        text = defused(self.as_text())
        for length in _SHORTER_PARTS:
            if len(text.encode()) <= max_bytes:
                break
            parts = [
                replace(part, text=short(part.text, length), url="" if part.is_quote else part.url)
                for part in self.parts
            ]
            text = defused(replace(self, parts=tuple(parts)).as_text())
        return text if len(text.encode()) <= max_bytes else self.as_line(max_bytes)

    def _lines(self) -> Iterator[str]:
        yield self.headline
        if self.place:
            yield self.place
        for part in self.parts:
            yield f"{part.label}: {part.shown} {part.url}".rstrip()
        yield f"{self.invitation}: {self.url}"

    def as_line(self, max_bytes: int) -> str:
        """The link always fits; the quotes share what room is left."""
        parts = [part for part in self.parts if part.is_quote or part.name == "shipped"][:2]
        room = max(max_bytes - len(self.url.encode()) - 1, 0)
        line = _within_bytes(one_line(defused(self.headline)), room // 2 if parts else room)
        for left, part in zip(range(len(parts), 0, -1), parts, strict=True):
            share = (room - len(line.encode())) // left
            label = f"{part.label} ({part.picked_by})" if part.picked_by else part.label
            line += _within_bytes(f" | {one_line(defused(f'{label}: {part.text}'))}", share)
        return f"{line} {self.url}"


def tidy(text: str, length: int) -> str:
    """Without colour codes and control characters, and no longer than that."""
    text = printable(text).strip()
    return text if len(text) <= length else f"{text[: length - 1]}…"


def short(text: str, length: int = 80) -> str:
    """One line, cut after a word where one ends near the limit."""
    line = tidy(one_line(text), length + 1)
    if len(line) <= length:
        return line
    words = line[:length].rpartition(" ")[0]
    return f"{words if len(words) > length // 2 else line[: length - 1]}…"


def defused(text: str) -> str:
    """It reads the same, but pings nobody."""
    return _MARKUP.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)


def _within_bytes(text: str, size: int) -> str:
    if len(encoded := text.encode()) <= size:
        return text
    return f"{encoded[: max(size - 3, 0)].decode(errors='ignore')}…"
