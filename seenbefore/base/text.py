"""Bytes as text: the one decoder of files, attachments and piped logs."""

from contextlib import suppress

from charset_normalizer import from_bytes

DETECTED = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


class NotText(ValueError):
    """The bytes are binary, or in an encoding that must be named."""


def decode(content: bytes, encoding: str = "") -> str:
    """Raises `NotText`, or `UnicodeDecodeError` if the named encoding is wrong. Both are `ValueError`."""
    return content.decode(encoding if is_encoding(encoding) else detect_encoding(content)).removeprefix(
        "\ufeff"
    )


def decode_log(content: bytes) -> str:
    """Where nobody can be asked for the encoding: a log with a few wrong letters is still evidence."""
    try:
        return decode(content)
    except ValueError:
        return content.decode(errors="replace")


def detect_encoding(head: bytes) -> str:
    """`head` must not end inside a character."""
    # The library ranks by likeness to prose, by which a log in UTF-8 can lose to its own mojibake.
    with suppress(UnicodeDecodeError):
        if head.decode().count("\0") <= 1 + len(head) / 20:  # With more, it may be UTF-16.
            return "utf_8"
    best = from_bytes(head, cp_isolation=DETECTED, preemptive_behaviour=False).best()
    if best is None:
        raise NotText("the text has a broken byte, or is neither Unicode nor Windows-1252")
    return best.encoding


def is_encoding(name: str) -> bool:
    try:
        "text".encode(name)
    except (LookupError, ValueError):
        return False
    return True
