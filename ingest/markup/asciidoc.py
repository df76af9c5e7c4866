"""AsciiDoc, which is close enough to entry text to be rewritten line by line. No other file is read.

The converters on PyPI do not serve: `asciidoc` runs a block's `filter` in a shell even in its safe mode,
and `asciidoctrine` gives up at the first construct that it does not know.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from ingest.markup.pieces import INLINE_CODE, blocks, fenced, heading, link, outside, table, tidy, trim

ATTRIBUTE = re.compile(r":!?([\w-]+)!?:(?: (.*))?")
BLOCK_OPTIONS = re.compile(r"\[(?:(?:source)?, ?(?P<language>[\w+#-]+).*|[\[#.%].*|[a-z]+(?:[=,#%].*)?)\]")
ADMONITION = re.compile(r"\[(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\b.*\]")
VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|(?P<ticks>`{3,})(?P<language>[\w+#-]*)")
WITHOUT_TEXT = re.compile(
    r"(?:include|ifdef|ifndef|ifeval|endif|image|video|toc)::.*\]|//.*|={4,}|\*{4,}|_{4,}|--|\+|'''|<<<"
)
HEADING = re.compile(r"(={1,6}) +(\S.*)")
UNDERLINES = "=-~^"  # the older way to write headings, by level
LIST_ITEM = re.compile(r" *(\*{1,5}|\.{1,5}|-) +")
BLOCK_TITLE = re.compile(r"\.(?=[A-Z])")
CELL_BORDER = re.compile(r"(?:^| )[\d.+*<^>]{0,6}[adehlms]\||(?<!\\)\|", re.MULTILINE)

REFERENCE = re.compile(r"(?<![$\\])\{([\w-]+)\}")
LINK = re.compile(r"\b(?:(?:link|xref):([^\s\[]{1,300})|(https?://[^\s\[]{1,300}))\[([^\[\]\n]*)\]")
CROSS_REFERENCE = re.compile(r"<<(?:[\w#./-]+, ?)?([^<>\n]{1,200})>>")
DECORATION = re.compile(r"\b(?:icon|image):[^\s\[]{1,200}\[[^\[\]\n]*\] ?|\[\[[\w-]+\]\]|(?<= )\+$")
EMPHASIS = re.compile(r"(?<![^\s(\"])(\*\*?|_)([^\W_][^*_\n]{0,300})(?<![\s/=])\1(?![^\s.,:;!?)\"])(?!\.\w)")
MAX_ATTRIBUTE = 500  # a longer value is not filled in, or a short document could grow without bound


def to_entry_text(text: str) -> str:
    return trim("\n".join(_lines(tidy(text))))


def _lines(text: str) -> Iterator[str]:
    attributes: dict[str, str] = {}
    language, number, previous = "", 0, ""
    lines = map(str.rstrip, _with_marked_headings(text.split("\n")))
    for line in lines:
        if opening := VERBATIM.fullmatch(line):
            code = "\n".join(takewhile((opening["ticks"] or line).__ne__, lines))
            line = "" if line.startswith("/") else fenced(code, opening["language"] or language)
        elif line.startswith("|==="):
            line = _table(list(takewhile(line.__ne__, lines)), attributes)
        elif attribute := ATTRIBUTE.fullmatch(line):
            attributes[attribute[1]] = _inline(attribute[2] or "", attributes)[:MAX_ATTRIBUTE]
            continue
        elif admonition := ADMONITION.fullmatch(line):
            line = f"{admonition[1]}:"
        elif options := BLOCK_OPTIONS.fullmatch(line):
            language = options["language"] or ""
            continue
        elif WITHOUT_TEXT.fullmatch(line):
            continue
        elif line.startswith((" ", "\t")) and not (previous or LIST_ITEM.match(line)):  # a literal paragraph
            line = fenced("\n".join([line, *takewhile(bool, lines)])) + "\n"
        else:
            number = 0 if line.startswith("=") else number + line.startswith(". ")
            line = _prose(_inline(line, attributes), number)
        if line or previous:
            yield line
        language, previous = "", "" if line.endswith("\n") else line


def _prose(line: str, number: int) -> str:
    if title := HEADING.fullmatch(line):
        return heading(len(title[1]), title[2])
    if line.endswith("?::"):  # a question of an FAQ
        return heading(4, line.removesuffix("::"))
    if item := LIST_ITEM.match(line):
        marker = f"{number}. " if item[1] == "." else "  " * (len(item[1]) - 1) + "- "
        return marker + line[item.end() :]
    return (line[1:] if BLOCK_TITLE.match(line) else line).removesuffix("::")


def _with_marked_headings(lines: list[str]) -> list[str]:
    """An underline is as long as its heading; any other such line opens a block, or closes one."""
    block = ""
    for index, (above, line) in enumerate(zip(["", *lines], lines, strict=False)):
        is_rule = len(set(line)) == 1 and line[0] in UNDERLINES and len(line) > 3
        if block:
            block = "" if line == block else block
        elif is_rule and above[:1].isalnum() and abs(len(above) - len(line)) <= 1:
            lines[index - 1 : index + 1] = "=" * (UNDERLINES.index(line[0]) + 1) + f" {above}", ""
        elif opening := VERBATIM.fullmatch(line):
            block = opening["ticks"] or line
    return lines


def _table(lines: list[str], attributes: dict[str, str]) -> str:
    """The first line has a cell for each column; the rows after it may spread over many lines."""
    text = "\n".join(lines).strip()
    before, *cells = (_inline(cell.strip(), attributes) for cell in CELL_BORDER.split(text))
    width = len(CELL_BORDER.findall(text.partition("\n")[0])) or 1
    return blocks([before, table([cells[start : start + width] for start in range(0, len(cells), width)])])


def _inline(text: str, attributes: dict[str, str]) -> str:
    def prose(words: str) -> str:
        words = CROSS_REFERENCE.sub(r"\1", EMPHASIS.sub(r"\2", DECORATION.sub("", words)))
        return LINK.sub(lambda hit: link(hit[3].rstrip("^"), hit[1] or hit[2]), words)

    return outside(INLINE_CODE, REFERENCE.sub(lambda hit: attributes.get(hit[1], hit[0]), text), prose)
