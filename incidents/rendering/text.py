"""Entry text as HTML. Every character of the text passes through `escape`."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from textwrap import dedent
from typing import NamedTuple

from incidents.analysis.blocks import FENCE, Block, BlockKind, fenced_ranges, split_blocks
from incidents.plain_text import without_colours
from incidents.rendering.logs import log_html
from incidents.rendering.marks import MarkedText

# Unmarked code of at most this many lines is probably something to run.
LONGEST_COMMAND = 3

_INLINE = re.compile(r"`(?P<code>[^`\n]+)`|(?P<url>https?://[^\s<>\"`]*[^\s<>\"`.,;:!?)\]'])")
_COMMAND = re.compile(r"[a-z./][\w./-]* +\S")
_PROMPT = re.compile(r"^\$ ", re.MULTILINE)
_TABLE = re.compile(r"^\|.*\n\|[-:| ]+$(?:\n\|.*)*", re.MULTILINE)
_CELL = re.compile(r"(?:`[^`]*`|[^|])+")
_HEADING_MARKER = re.compile(r"\s*#+ +")
_REPLY_MARKER = re.compile(r"^[ \t]*&gt; ?", re.MULTILINE)


class Anchor(NamedTuple):
    """An id for links, set before the block that holds this offset."""

    offset: int
    id: str


def entry_html(marked: MarkedText, *, is_quote: bool = False, anchors: Iterable[Anchor] = ()) -> str:
    """In a quote, all code is there to be copied."""
    pieces, waiting = [], sorted(anchors, reverse=True)
    for end, html in _parts_html(marked, is_quote):
        while waiting and waiting[-1].offset < end:
            pieces.append(f'<span class="anchor" id="{escape(waiting.pop().id)}"></span>')
        pieces.append(html)
    return f'<div class="prose">{"".join(pieces)}</div>'


def _parts_html(marked: MarkedText, is_quote: bool) -> Iterator[tuple[int, str]]:
    """Each block or table, after the offset at which it ends."""
    position = 0
    for start, end in _tables(marked.text):
        yield from _blocks_html(marked, position, start, is_quote)
        yield end, _table_html(marked, start, end)
        position = end
    yield from _blocks_html(marked, position, len(marked.text), is_quote)


def command_html(command: str) -> str:
    return f'<div class="command"><pre>{escape(command)}</pre>{copy_button_html(command)}</div>'


def copy_button_html(text: str, label: str = "Copy") -> str:
    text = escape(_PROMPT.sub("", text))
    return (
        f'<button type="button" class="copy small needs-script" data-copy="{text}">{escape(label)}</button>'
    )


def _tables(text: str) -> Iterator[tuple[int, int]]:
    """Those within fences are output, and stay as they are."""
    position = 0
    if _TABLE.search(text):
        for start, end in [*fenced_ranges(text), (len(text), len(text))]:
            yield from (table.span() for table in _TABLE.finditer(text, position, start))
            position = end


def _table_html(marked: MarkedText, start: int, end: int) -> str:
    rows = []
    for number, line in enumerate(marked.text[start:end].split("\n")):
        tag = "td" if number else "th"
        cells = _CELL.finditer(marked.text, start, start + len(line.rstrip()))
        rows.append("".join(f"<{tag}>{_inline_html(marked, *cell.span(), False)}</{tag}>" for cell in cells))
        start += len(line) + 1
    head, _rule, *body = (f"<tr>{row}</tr>" for row in rows)
    # The keyboard must be able to scroll it.
    return f'<div class="prose-table" tabindex="0"><table>{head}{"".join(body)}</table></div>'


def _blocks_html(marked: MarkedText, start: int, end: int, is_quote: bool) -> Iterator[tuple[int, str]]:
    for kind, first, last in split_blocks(marked.text[start:end]):
        yield start + last, _block_html(marked, Block(kind, start + first, start + last), is_quote)


def _block_html(marked: MarkedText, block: Block, is_quote: bool) -> str:
    kind, start, end = block
    if kind is BlockKind.LOG:
        return _code_html(marked, *_inside_fences(marked.text, start, end), is_quote)
    if kind is BlockKind.QUOTE:
        return f"<blockquote>{_REPLY_MARKER.sub('', marked.html(start, end))}</blockquote>"
    if kind is BlockKind.HEADING:
        marker = _HEADING_MARKER.match(marked.text, start, end)
        return f'<p class="heading">{_inline_html(marked, marker.end() if marker else start, end, False)}</p>'
    return f"<p>{_inline_html(marked, start, end, is_quote)}</p>"


def _inside_fences(text: str, start: int, end: int) -> tuple[int, int]:
    """A fence that is never closed is a slip, and what follows it on its line is no language's name."""
    last_break = text.rfind("\n", start, end)
    opening = FENCE.match(text, start, end)
    if opening and last_break >= 0 and FENCE.match(text, last_break + 1, end):
        return min(opening.end() + 1, last_break), last_break
    return start, end


def _code_html(marked: MarkedText, start: int, end: int, is_quote: bool) -> str:
    code = marked.text[start:end]
    if not code.strip("`~ \n"):
        return ""
    if is_quote or (code.count("\n") < LONGEST_COMMAND and not marked.shows_signature(start, end)):
        return command_html(dedent(without_colours(code)).strip("\n"))
    return log_html(marked, start, end)


def _inline_html(marked: MarkedText, start: int, end: int, offer_copy: bool) -> str:
    pieces = []
    for found in _INLINE.finditer(marked.text, start, end):
        pieces.append(marked.html(start, found.start()))
        if url := found["url"]:
            pieces.append(f'<a href="{escape(url)}" rel="noreferrer">{marked.html(*found.span())}</a>')
        else:
            pieces.append(f"<code>{marked.html(*found.span('code'))}</code>")
            if offer_copy and _COMMAND.match(found["code"]):
                pieces.append(copy_button_html(found["code"]))
        start = found.end()
    return "".join([*pieces, marked.html(start, end)])
