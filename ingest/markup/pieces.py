"""How each piece of entry text is spelled, whichever markup it came from."""

import re
from collections.abc import Callable, Iterable, Sequence

from incidents.plain_text import one_line

# The parsers of Markdown and reStructuredText are slow, and longer text reads well enough as it stands.
MAX_PARSED = 500_000

BACKTICKS = re.compile(r"```+")
INLINE_CODE = re.compile(r"(`[^`\n]+`)")
INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")
LANGUAGE = re.compile(r"[\w+#.-]{1,20}")
LEADING_BLANK_LINES = re.compile(r"\A(?:[ \t]*\n)+")
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
SURROGATE = re.compile("[\ud800-\udfff]")


def tidy(text: str) -> str:
    """One kind of line end and space, and no character that a database would refuse."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\x00", "")
    if text.isascii():
        return text
    return SURROGATE.sub("\ufffd", INVISIBLE.sub("", text.replace("\xa0", " ")))


def xml_safe(text: str) -> str:
    """Logs hold control characters, which lxml refuses in XML and as an element's new text."""
    return NOT_XML.sub(" ", text)


def trim(text: str) -> str:
    """Drop the blank lines around a text, but not the indentation of its first line."""
    return LEADING_BLANK_LINES.sub("", text.rstrip())


def blocks(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(trim, parts)))


def fenced(code: str, language: str = "") -> str:
    if not (code := trim(code)):
        return ""
    fence = "`" * (max(map(len, BACKTICKS.findall(code)), default=2) + 1)
    return f"{fence}{language if LANGUAGE.fullmatch(language) else ''}\n{code}\n{fence}"


def inline_code(code: str) -> str:
    words = code.strip()
    return code.replace(words, f"`{words}`") if words and "`" not in code and "\n" not in words else code


def link(label: str, url: str) -> str:
    """`label (url)`; a target that means nothing away from its own site is left out."""
    address = url.strip().removeprefix("mailto:")
    if not label.strip() or label.strip() == address:
        return address
    return f"{label} ({address})" if "://" in address else label


def heading(level: int, title: str) -> str:
    words = one_line(title)
    return f"{'#' * level} {words}" if words else ""


def quoted(text: str) -> str:
    text = trim(text)
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n")) if text else ""


def list_item(text: str, number: int | None = None) -> str:
    """Fences stay at the margin, so that the code in an item is left as it was written."""
    marker = "- " if number is None else f"{number}. "
    lines, fence = [], ""
    for line in trim(text).split("\n"):
        if fence or line.startswith("```"):
            lines.append(line)
            fence = "" if line == fence else fence or "`" * (len(line) - len(line.lstrip("`")))
        else:
            lines.append(" " * len(marker) + line if line else "")
    body = "\n".join(lines)
    return body if not body or body.startswith("```") else marker + body[len(marker) :]


def table(rows: Sequence[Sequence[str]]) -> str:
    """A table that only lays out blocks, as mail does, gives way to its blocks."""
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    cells = [cell for row in rows for cell in row]
    if len(cells) == len(rows) or any("\n\n" in cell or "```" in cell or "|\n" in cell for cell in cells):
        return blocks(cells)
    lines = ["| " + " | ".join(" ".join(cell.split()) for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


def outside(protected: re.Pattern[str], text: str, convert: Callable[[str], str]) -> str:
    """Convert all but what the pattern's one group matches."""
    parts = protected.split(text)
    parts[::2] = map(convert, parts[::2])
    return "".join(parts)
