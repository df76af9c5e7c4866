"""A whole HTML page: its content without the site around it, and its questions as headings."""

from dataclasses import dataclass

from lxml import etree

from ingest.markup import html
from ingest.markup.html import Element, words

# No path here has a union (`|`), which libxml2 works out in quadratic time.
CONTENT = ("//*[self::main or @role='main' or @id='main-content']", "//body[count(.//article) = 1]//article")
FURNITURE = """descendant::*[
    self::nav or self::footer[parent::body]
    or @role='navigation' or @role='banner' or @role='contentinfo' or @role='search'
    or contains(@class, 'headerlink') or contains(@class, 'mw-editsection')
    or (self::td or self::span) and contains(@class, 'lineno')]"""
ANCHORS = "descendant-or-self::*/@*[name()='id' or name()='name' and parent::a]"


@dataclass(frozen=True, slots=True)
class WebPage:
    title: str
    text: str  # entry text
    anchors: dict[str, str]  # by heading


def read(source: str) -> WebPage:
    root = html.parse(source)
    content = next((found[0] for path in CONTENT if len(found := root.xpath(path)) == 1), root)
    for element in [*content.xpath(FURNITURE), *filter(_is_contents, content.iter("ul", "ol"))]:
        element.clear(keep_tail=True)
    _mark_questions(content)
    anchors = {words(heading): _anchor(heading) for heading in content.iter(*html.HEADINGS)}
    title = " ".join(root.findtext("head/title", "").split())
    return WebPage(title, html.element_text(content), anchors)


def _is_contents(listing: Element) -> bool:
    """The table of contents repeats every heading, and would match whatever any section does."""
    links = [link for link in listing.iter("a") if link.get("href", "").startswith("#")]
    return bool(links) and html.hold_all_words(links, listing)


def _mark_questions(content: Element) -> None:
    """FAQs and Word files seldom use headings: they have bold lines, or lists that fold."""
    has_headings = len(list(content.iter(*html.HEADINGS))) > 1
    for label in content.iter("dt", "summary"):
        if words(label).endswith("?") and next(label.iter(*html.HEADINGS), None) is None:
            label.tag = "h4"
    for paragraph in content.xpath(".//p[*][not(ancestor::li or ancestor::td or ancestor::blockquote)]"):
        lead, after = paragraph[0], paragraph[0].getnext()
        bold = "".join(map(words, lead.iter("b", "strong")))
        ends_line = not (lead.tail or "").strip() and (after is None or after.tag == "br")
        if (paragraph.text or "").strip() or not (ends_line and bold and bold == words(lead)):
            continue
        if bold.endswith("?") or lead.xpath(ANCHORS) or not has_headings:
            heading = etree.Element("h4")
            heading.append(lead)
            paragraph.addprevious(heading)


def _anchor(heading: Element) -> str:
    """Sphinx puts it on the section that the heading opens."""
    found = heading.xpath(ANCHORS) or heading.xpath("parent::section/@id")
    return str(found[0]) if found else ""
