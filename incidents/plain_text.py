"""Making text from logs and tickets fit to show."""

import re

# As a terminal gets them, and as JSON, syslog and pagers write them out. Not `\033`, which commands hold.
_COLOUR = re.compile(r"(?:\x1b|␛|\\u001[bB]|#033|\^\[)\[[0-9;?]{0,20}[A-Za-z]")
# With these, a text could move the cursor, set the window's title or turn the words around.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FULL_HASH = re.compile(r"\b([0-9a-f]{12})[0-9a-f]{28}\b")


def without_colours(text: str) -> str:
    return _COLOUR.sub("", text)


def printable(text: str) -> str:
    return _CONTROL.sub("", without_colours(text))


def one_line(text: str) -> str:
    return " ".join((without_colours(text) if "\x1b" in text else text).split())


def has_quoted_lines(text: str) -> bool:
    """Far quicker than a pattern that looks for them."""
    return text.startswith(">") or "\n>" in text


def with_short_hashes(text: str) -> str:
    return _FULL_HASH.sub(r"\1", text)
