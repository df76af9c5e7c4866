"""Remarkup, the markup of Phabricator and Phorge."""

import re
from collections.abc import Iterator

from ingest.markup.pieces import INLINE_CODE, blocks, fenced, heading, link, outside, tidy, trim
from ingest.markup.plain import TIGHT_QUOTE

# A fence ends with any line that ends in its marker, or else with the text.
CODE_BLOCK = re.compile(r"^[ \t]*(```|%%%)(.*?)(?:\1[ \t]*$|\Z)", re.MULTILINE | re.DOTALL)
OPTION = r"(?:(?:lang|name|lines)[ \t]*=[^,\n]*|counterexample)"
OPTIONS = re.compile(rf"[ \t]*+\n?[ \t]*{OPTION}(?:,[ \t]*{OPTION})*[ \t]*\n", re.IGNORECASE)
LANGUAGE_OPTION = re.compile(r"lang[ \t]*=[ \t]*([\w+-]+)")
LANGUAGES = {"bash", "sh", "shell", "console", "text", "json", "yaml", "diff", "python", "php", "sql", "js"}
PARAGRAPH_BREAK = re.compile(r"\n(?:[ \t]*\n)+")
LIST_ITEM = re.compile(r"[ \t]*(?:[-*#]+|\d+[.)]|\[[ xX]\]) ")
INDENTED = re.compile(r"^  ", re.MULTILINE)

MONOSPACE = re.compile(r"(?<!\S)##([^#\s][^#\n]{0,300})##(?!#)")
EMPHASIS = re.compile(
    r"(?<![^\s(\"])(\*\*|//|!!)(?=[^\s*/!])([^\n]{1,300}?)(?<![\s:*/])(:?)\1(?![^\s.,:;!?)\"])"
)
WIKI_LINK = re.compile(r"\[\[ *([^\s\[\]|]+) *(?:\|([^\[\]\n]*))?\]\]")
MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]+)\]\((\w+://[^\s()]+)\)")
EMBED = re.compile(r"\{([FPTDM]\d+)(?:[, ][^{}\n]*)?\}")
HEADING = re.compile(r"^(={1,6})(?=[ \w])([^=\n]++)=*[ \t]*$", re.MULTILINE)
REPLY = re.compile(r"^>>! ?", re.MULTILINE)
BULLET = re.compile(r"^([ \t]*)\* ", re.MULTILINE)
NUMBERED_LIST = re.compile(r"(?:^[ \t]*# .*\n?){2,}", re.MULTILINE)


def to_entry_text(text: str) -> str:
    return blocks(_blocks(tidy(text)))


def _blocks(text: str) -> Iterator[str]:
    position = 0
    for code in CODE_BLOCK.finditer(text):
        yield from _paragraphs(text[position : code.start()])
        yield _code(code[2])
        position = code.end()
    yield from _paragraphs(text[position:])


def _code(code: str) -> str:
    if options := OPTIONS.match(code):
        language = LANGUAGE_OPTION.search(options[0])
        return fenced(code[options.end() :], language[1] if language else "")
    first, _, rest = code.partition("\n")
    return fenced(rest, first) if first in LANGUAGES and rest else fenced(code)


def _paragraphs(text: str) -> Iterator[str]:
    indented: list[str] = []
    for paragraph in PARAGRAPH_BREAK.split(trim(text)):
        if paragraph.startswith("  ") and not LIST_ITEM.match(paragraph):
            indented.append(INDENTED.sub("", paragraph))
        else:
            yield _code("\n\n".join(indented))
            indented = []
            yield _prose(paragraph)
    yield _code("\n\n".join(indented))


def _prose(text: str) -> str:
    text = NUMBERED_LIST.sub(_numbered, text)
    text = HEADING.sub(lambda hit: heading(len(hit[1]), hit[2]), text)
    text = BULLET.sub(r"\1- ", TIGHT_QUOTE.sub("> ", REPLY.sub("> ", text)))
    text = outside(INLINE_CODE, text, lambda prose: MONOSPACE.sub(r"`\1`", prose))
    return outside(INLINE_CODE, text, _inline)


def _numbered(items: re.Match[str]) -> str:
    lines = items[0].split("\n")
    return "\n".join(line.replace("#", f"{number}.", 1) for number, line in enumerate(lines, 1))


def _inline(text: str) -> str:
    text = EMBED.sub(r"\1", EMPHASIS.sub(r"\2\3", text))
    text = WIKI_LINK.sub(lambda hit: link((hit[2] or "").strip(), hit[1]), text)
    return MARKDOWN_LINK.sub(lambda hit: link(hit[1], hit[2]), text)
