"""The records of an XML file of any size, each with its line. Nothing is fetched or expanded."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import TextIO

from lxml import etree

from ingest.dates import parse_moment
from ingest.exports.refusals import CUT_SHORT, MAX_RECORD, MEGABYTE, TOO_LARGE, Unreadable
from ingest.markup.pieces import xml_safe
from ingest.records import InvalidRecord

Element = etree._Element

CHUNK = 256 * 1024
MAX_ATTACHMENT_DATA = 2 * MEGABYTE  # the rest of a <data> element is passed over
LONGEST_SEQUENCE = 40
ELEMENT_COST = 50  # what a tag counts towards its record's size
# XML forbids the control characters that logs are full of, but trackers export them.
COLOUR = re.compile(r"(?:\x1b|&#(?:0*27|x0*1[bB]);)\[[\d;]{0,20}[mK]")
REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,8})|(\d{1,8}));")


@dataclass(frozen=True, slots=True)
class XmlRecord:
    element: Element
    line: int
    root_attributes: dict[str, str]


def xml_records(stream: TextIO, tags: Collection[str]) -> Iterator[XmlRecord]:
    parser = etree.XMLPullParser(
        tag=list(tags),
        encoding="utf-8",
        resolve_entities="internal",
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    size, line = 0, 1
    for chunk in _without_large_attachments(_chunks(stream)):
        problem = None
        try:
            parser.feed(chunk.encode())
        except etree.XMLSyntaxError as error:
            problem = Unreadable(f"invalid XML: {error.msg.partition(', line')[0].strip()}", error.lineno)
        size += len(chunk) + ELEMENT_COST * chunk.count("<")
        for _, element in parser.read_events():
            size, line = 0, element.sourceline or line
            yield XmlRecord(element, line, dict(element.getroottree().getroot().attrib))
            # The record lives as long as its reader holds it; the tree must not keep it.
            if (parent := element.getparent()) is not None:
                del parent[: parent.index(element)]
        if problem or size > MAX_RECORD:
            raise problem or Unreadable(TOO_LARGE, line)
    try:
        parser.close()  # It ends the elements that are still open, which are no whole records.
    except etree.XMLSyntaxError as error:
        if parser.feed_error_log.filter_from_fatals():  # An unknown entity or prefix is reported here too.
            raise Unreadable(CUT_SHORT, error.lineno) from error


def word(element: Element, path: str) -> str:
    return " ".join(element.findtext(path, "").split())


def required(element: Element, path: str) -> str:
    if not (text := word(element, path)):
        raise InvalidRecord(f"<{path}> is missing")
    return text


def words(element: Element, path: str) -> tuple[str, ...]:
    return tuple(text for found in element.iterfind(path) if (text := word(found, ".")))


def attribute(element: Element, path: str, name: str) -> str:
    return next((found.get(name, "") for found in element.iterfind(path)), "")


def moment(text: str, zone: tzinfo) -> datetime | None:
    try:
        return parse_moment(text, zone=zone)
    except ValueError as error:
        raise InvalidRecord(str(error)) from error


def _without_large_attachments(chunks: Iterator[str]) -> Iterator[str]:
    data_size = None  # of the <data> element that the last chunk ended in
    for chunk in chunks:
        if "<" in chunk:
            data_size = 0 if chunk.rpartition("<")[2].startswith("data ") else None
        elif data_size is not None and (data_size := data_size + len(chunk)) > MAX_ATTACHMENT_DATA:
            chunk = "\n" * chunk.count("\n")
        yield chunk


def _chunks(stream: TextIO) -> Iterator[str]:
    """Without forbidden characters, and so never cut inside a reference or a colour code.

    A space takes a character's place, or the words around it would run together and escape masking.
    """
    pending = stream.read(CHUNK).lstrip("\ufeff \t\n")
    while pending:
        more = stream.read(CHUNK)
        last = max(pending.rfind(start, -LONGEST_SEQUENCE) for start in "&\x1b")
        cut = last if more and last >= 0 else len(pending)
        if chunk := REFERENCE.sub(_allowed, xml_safe(COLOUR.sub("", pending[:cut]))):
            yield chunk
        pending = pending[cut:] + more


def _allowed(reference: re.Match[str]) -> str:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    allowed = (
        code in {9, 10, 13} or 0x20 <= code < 0xD800 or 0xE000 <= code < 0xFFFE or 0xFFFF < code < 0x110000
    )
    return reference[0] if allowed else " "
