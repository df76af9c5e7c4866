"""Markdown with the HTML and Hugo shortcodes that documentation sites allow in it."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from ingest.markup import html
from ingest.markup.pieces import MAX_PARSED, outside, tidy, trim

CODE = re.compile(r"(^[ \t]*```(?s:.*?)(?:\n[ \t]*```|\Z)|`[^`\n]+`)", re.MULTILINE)
SHORTCODE = re.compile(r"\{\{[<%]\s*(/?[\w-]+)([^{}\n]*)[>%]\}\}")
TAG = re.compile(r"</?([A-Za-z][\w-]*)[^<>]*>")
# Anything else in angle brackets is a placeholder, as in `kubectl logs <pod>`.
KNOWN_TAGS = {*html.BLOCKS, *html.MONOSPACE, "a", "b", "i", "u", "em", "strong", "span", "sub", "sup"}
KNOWN_TAGS |= {"ins", "del", "small", "font", "script", "style"}
# The others are placeholders too unless the text closes them somewhere, as in `SELECT * FROM <table>`.
UNCLOSED_TAGS = {"br", "hr", "img", "p", "li", "tr", "td", "th"}
END_TAG = re.compile(r"</(\w+)")
# Quarto and Docusaurus fence their callouts with colons; Quarto and Hugo put attributes after a heading.
CALLOUT_FENCE = re.compile(r"^:{3,} ?(?:\{[^{}\n]*\}|[a-z][\w-]*)? *$", re.MULTILINE)
HEADING_ATTRIBUTES = re.compile(r"^(#{1,6} [^{\n]*)\{[#.][^{}\n]*\}$", re.MULTILINE)


def to_entry_text(text: str) -> str:
    text = tidy(text)
    if len(text) > MAX_PARSED:
        return trim(text)
    if "{{" in text:
        text = outside(CODE, text, lambda prose: SHORTCODE.sub(_shortcode, prose))
    if ":::" in text or "{#" in text or "{." in text:
        text = outside(CODE, text, lambda prose: HEADING_ATTRIBUTES.sub(r"\1", CALLOUT_FENCE.sub("", prose)))
    return html.to_entry_text(PARSER.render(text))


def _shortcode(hit: re.Match[str]) -> str:
    name, argument = hit[1], hit[2].strip().strip('"')
    if name in {"highlight", "/highlight"}:
        return "```"
    return argument if name in {"ref", "relref"} else ""


def _keep_what_is_not_markup(state: StateCore) -> None:
    tags = UNCLOSED_TAGS | (KNOWN_TAGS & set(END_TAG.findall(state.src.lower())))
    for block in state.tokens:
        if block.type == "fence":
            block.info = block.info.strip("{.}")  # Quarto writes ```{bash}
        inline = block.children or []
        for token in (block, *inline):
            if token.type in {"html_block", "html_inline"}:
                token.content = TAG.sub(
                    lambda tag: tag[0] if tag[1].lower() in tags else escape(tag[0]), token.content
                )
        for index, token in enumerate(inline):
            if token.type in {"em_open", "strong_open"} and _is_literal(inline, index):
                for marker in (token, inline[index + 2]):
                    marker.type, marker.content = "text", marker.markup


def _is_literal(tokens: list[Token], index: int) -> bool:
    """Whether the markers belong to the words, as in `__init__` and `2*3*4`."""
    opening, words, closing = tokens[index : index + 3]
    if closing.type != opening.type.replace("open", "close"):
        return False
    before = tokens[index - 1].content[-1:] if index else ""
    return (opening.markup == "__" and words.content.islower() and " " not in words.content) or (
        before.isascii() and (before.isalnum() or before in {"/", "."})
    )


PARSER = MarkdownIt("commonmark", {"breaks": True, "maxNesting": 50}).enable("table")
PARSER.core.ruler.push("literals", _keep_what_is_not_markup)
