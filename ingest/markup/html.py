"""HTML, as in Jira's XML export, mail and pages. Most other markups reach entry text through it."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from lxml import etree

from ingest.markup.pieces import (
    blocks,
    fenced,
    heading,
    inline_code,
    link,
    list_item,
    quoted,
    table,
    tidy,
    xml_safe,
)
from ingest.records import InvalidRecord

Element = etree._Element

MAX_DEPTH = 100  # deeper elements lose their layout and keep their words
HIDDEN = {"head", "title", "script", "style", "template", "noscript", "select", "svg"}
HEADINGS = {f"h{level}": level for level in range(1, 7)}
MONOSPACE = {"code", "tt", "kbd", "samp"}
BLOCKS = {
    *HEADINGS,
    *"""p div pre blockquote ul ol li dl dt dd table thead tbody tfoot tr td th caption body main section
    article header footer nav aside form fieldset legend details summary figure figcaption address center
    """.split(),
}
SPACE = re.compile(r"[ \t\r\n]+")
LANGUAGE = re.compile(r"\b(?:code|language|highlight)-(\S+)")


def to_entry_text(html: str) -> str:
    """Raises `InvalidRecord` if the elements are nested thousands deep."""
    return element_text(parse(html))


def parse(html: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # The parser would drop what follows a stray </html>, which a browser shows.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", " ", tidy(html)).encode() or b" ", parser)
    if parser.error_log.filter_from_fatals():
        raise InvalidRecord("the HTML is nested too deeply")
    if root is None:
        return etree.Element("html")
    for element in root.xpath("/*" * MAX_DEPTH) if html.count("<") > MAX_DEPTH else ():
        element.text, element[:] = xml_safe(" ".join(element.itertext())), []
    return root


def words(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def hold_all_words(parts: Iterable[Element], whole: Element) -> bool:
    """Spaces aside, as those between the parts belong to none of them."""
    return len("".join(map(words, parts)).replace(" ", "")) == len(words(whole).replace(" ", ""))


def element_text(element: Element) -> str:
    return tidy(blocks(_parts(element)))


def _children(parent: Element) -> Iterator[Element | str]:
    yield parent.text or ""
    for child in parent:
        yield from (child, child.tail or "")


def _parts(parent: Element) -> list[str]:
    """The element's blocks, with each run of inline content as one."""
    parts: list[str] = []
    run: list[str] = []
    for child in _children(parent):
        if isinstance(child, str) or (child.tag not in BLOCKS and not _holds_blocks(child)):
            run.append(_inline(child))
        else:
            parts += [_paragraph(run), _block(child)]
            run = []
    return [part for part in (*parts, _paragraph(run)) if part.strip()]


def _holds_blocks(element: Element) -> bool:
    return len(element) > 0 and element.tag not in HIDDEN and next(element.iter(*BLOCKS), None) is not None


def _paragraph(run: list[str]) -> str:
    return "\n".join(line.strip(" ") for line in "".join(run).split("\n"))


def _block(element: Element) -> str:
    match element.tag:
        case "pre":
            language = LANGUAGE.search(" ".join(part.get("class", "") for part in (element, *element[:1])))
            return fenced(_verbatim(element), language[1] if language else "")
        case "blockquote":
            return quoted(blocks(_parts(element)))
        case "ul":
            return "\n".join(map(list_item, _parts(element)))
        case "ol":
            start = element.get("start", "")
            items = enumerate(_parts(element), int(start[:9]) if start.isdecimal() else 1)
            return "\n".join(list_item(text, number) for number, text in items)
        case "li":
            return "\n".join(_parts(element))
        case "table":
            return _table(element)
        case str(tag) if tag in HEADINGS:
            return heading(HEADINGS[tag], " ".join(_parts(element)))
        case _:
            return blocks(_parts(element))


def _table(element: Element) -> str:
    captions = element.findall("caption")
    rows = [row for part in element for row in ([part] if part.tag == "tr" else part.findall("tr"))]
    # Careless HTML has words that are in none of the cells.
    if not hold_all_words(chain(captions, *rows), element):
        return blocks(_parts(element))
    return blocks([*map(_block, captions), table([list(map(_block, row)) for row in rows])])


def _inline(node: Element | str) -> str:
    if isinstance(node, str):
        return SPACE.sub(" ", node)
    if node.tag in HIDDEN:
        return ""
    if node.tag in {"br", "hr"}:
        return "\n"
    if node.tag == "img":
        return f" {alt} " if (alt := node.get("alt")) else " "
    text = "".join(map(_inline, _children(node)))
    if node.tag in MONOSPACE:
        return inline_code(text)
    return link(text, node.get("href", "")) if node.tag == "a" and text.strip() else text


def _verbatim(node: Element | str) -> str:
    """Highlighters may give each line an element of its own, in place of a line end."""
    if isinstance(node, str):
        return node
    text = "" if node.tag in HIDDEN else "".join(map(_verbatim, _children(node)))
    unended = node.tag in BLOCKS and "\n" not in (text[-1:], (node.tail or "")[:1])
    return f"{text}\n" if unended or node.tag == "br" else text
