"""Read a problem as a row of sentences, each knowing where it stands."""

import re
import zlib
from collections.abc import Iterator, Set
from dataclasses import dataclass
from enum import StrEnum

from incidents.analysis.blocks import BlockKind, split_blocks
from incidents.analysis.findings.changes import CHANGE_NOTICE, Commit, relayed_commit
from incidents.analysis.findings.headings import Role, role_of
from incidents.analysis.findings.model import ProblemScope, Span
from incidents.documents import Document, DocumentEntry, EntryKind

# Of anything longer, both ends are read: the report is at the start and the conclusion at the end.
MOST_CHARACTERS_AN_ENTRY = 40_000
MOST_SENTENCES = 2_000
# Many people write "Restarted the service"; only a machine repeats this many words.
SHORTEST_TEMPLATE = 8


class Form(StrEnum):
    PROSE = "prose"
    ITEM = "item"  # the first sentence of a list item
    TICKED = "ticked"
    UNTICKED = "unticked"
    LOG = "log"  # a whole block
    ACTION_LOG = "action_log"  # a bot's record of what someone did
    MERGED = "merged"  # the title of a change that was merged
    COMMIT = "commit"  # more of such a change's message
    UPLOADED = "uploaded"


@dataclass(slots=True)
class Sentence:
    entry: DocumentEntry
    start: int
    end: int
    text: str
    form: Form
    role: Role | None  # of the heading above it
    paragraph: int  # where its block starts
    section: int  # where the text since the last heading or quoted reply starts; no quote goes beyond it

    @property
    def template(self) -> int | None:
        """A checksum of its plain words, which stay the same when a machine fills in names and numbers."""
        if self.form not in (Form.PROSE, Form.ITEM):
            return None
        words = list(filter(str.isalpha, filter(str.islower, self.text.split())))
        return zlib.crc32(" ".join(words).encode()) if len(words) >= SHORTEST_TEMPLATE else None

    def adjoins(self, other: "Sentence") -> bool:
        return self.entry is other.entry and self.section == other.section


BOUNDARY = re.compile(r"""[.!?]["')\]]?\s+|\n\s*""")
NO_FULL_STOP = re.compile(r"(?:\b(?:e\.?g|i\.?e|vs|cf|approx|incl|resp)|\.|^\s*\d\d?)$", re.IGNORECASE)
ITEM = re.compile(r"(?:(?:[-*•]|\d\d?[.)]) +)?\[(?P<tick>[ xX]?)\] +|(?:[-*•]|\d\d?[.)]) +")
ACTION_LOG = re.compile(r"[^\n]{0,30}?Mentioned in SAL [^<\n]{0,160}<[^>\n]{1,60}> *")
# "Root cause: ..." heads the rest of its paragraph; alone on its line, it is a heading.
LABEL = re.compile(r"(?:- )?([A-Za-z][\w -]{2,24})(?: \([^)]{1,60}\))?:(\s+\S|$)")
# A mail's signature, and the patch below its message.
END_OF_MESSAGE = re.compile(r"\n(?:-- ?\n|diff --git |-+ ?Original Message)")
WRAPPED_LINE = range(55, 101)
CONCLUSIONS = (Role.CAUSE, Role.WORKAROUND, Role.FIX)


def read_sentences(
    document: Document, scope: ProblemScope, boilerplate: Set[int] = frozenset()
) -> list[Sentence]:
    """What people wrote in the scope, without headings, quoted replies, attachments and machines' text."""
    entries = {entry.native_id: entry for entry in document.entries}
    sentences: list[Sentence] = []
    commits: set[str] = set()
    role: Role | None = None
    for span in scope.spans:
        entry = entries[span.entry_id]
        # "Resize the volume" under "Mitigation" is still a mitigation.
        inherited = role if entry.kind is EntryKind.SECTION and role in CONCLUSIONS else None
        role = (role_of(entry.title) if entry.title else None) or inherited
        if entry.kind is EntryKind.ATTACHMENT:
            continue
        if commit := relayed_commit(entry):
            # A backport repeats the message.
            if commit.change.title not in commits:
                commits.add(commit.change.title)
                sentences += _read_commit(entry, commit)
        elif not entry.is_bot or ACTION_LOG.match(entry.text) or CHANGE_NOTICE.match(entry.text):
            sentences += _read_entry(entry, span, role)
    if len(sentences) > MOST_SENTENCES:
        del sentences[MOST_SENTENCES // 2 : -MOST_SENTENCES // 2]
    return [s for s in sentences if s.template not in boilerplate] if boilerplate else sentences


def _read_commit(entry: DocumentEntry, commit: Commit) -> Iterator[Sentence]:
    start, title = commit.start, commit.change.title
    head, body = (Form.PROSE, Form.PROSE) if commit.is_only_related else (Form.MERGED, Form.COMMIT)
    yield Sentence(entry, start, start + len(title), title, head, None, start, start)
    for kind, first, last in _blocks(entry.text, start + len(title), commit.end):
        if kind is BlockKind.LOG:
            yield Sentence(entry, first, last, entry.text[first:last], Form.LOG, None, first, start)
        else:
            for opens, closes in _split_prose(entry.text, first, last):
                yield Sentence(entry, opens, closes, entry.text[opens:closes], body, None, first, start)


def _read_entry(entry: DocumentEntry, span: Span, role: Role | None) -> Iterator[Sentence]:
    text, section = entry.text, span.start
    ending = END_OF_MESSAGE.search(text, span.start, span.end) if "```" not in text else None
    for kind, start, end in _blocks(text, span.start, ending.start() if ending else span.end):
        if start < section:
            continue
        if record := _bot_record(entry, start, end):
            yield record
            role, section = None, record.end
        elif kind is BlockKind.QUOTE:
            section = end
        elif kind is BlockKind.LOG:
            yield Sentence(entry, start, end, text[start:end], Form.LOG, role, start, section)
        elif kind is BlockKind.HEADING and ((named := role_of(text[start:end])) or text[start] == "#"):
            role, section = named or (role if text.startswith("###", start) else None), end
        else:
            # A bare line that only looks like a heading may be a terse remark, so it is read too.
            labelled = role
            for first, last in _split_prose(text, start, end):
                words = text[first:last]
                if ":" in words and (label := LABEL.match(words)) and (named := role_of(label[1])):
                    labelled, section = named, first
                    if not label[2]:
                        role = named
                        continue
                yield Sentence(entry, first, last, words, _form(words), labelled, start, section)


def _blocks(text: str, start: int, end: int) -> list[tuple[BlockKind, int, int]]:
    half = MOST_CHARACTERS_AN_ENTRY // 2
    blocks = ((kind, start + first, start + last) for kind, first, last in split_blocks(text[start:end]))
    return [block for block in blocks if block[1] < start + half or block[2] > end - half]


def _bot_record(entry: DocumentEntry, start: int, end: int) -> Sentence | None:
    if notice := CHANGE_NOTICE.match(entry.text, start):
        form, (first, last) = Form.MERGED if notice["merged"] else Form.UPLOADED, notice.span("title")
    elif (logged := ACTION_LOG.match(entry.text, start, end)) and logged.end() < end:
        form, first, last = Form.ACTION_LOG, logged.end(), end
    else:
        return None
    return Sentence(entry, first, last, entry.text[first:last], form, None, start, start)


def _split_prose(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    paragraph = text[start:end]
    start, end = end - len(paragraph.lstrip()), start + len(paragraph.rstrip())
    line_start = start
    for boundary in BOUNDARY.finditer(text, start, end):
        stop, following = boundary.span()
        if text[stop] == "\n":
            is_break = _ends_the_line(text, stop - line_start, stop, following)
        else:
            is_break = not NO_FULL_STOP.search(text[max(start, stop - 7) : stop])
        if "\n" in boundary[0]:
            line_start = following
        if is_break:
            yield start, start + len(text[start:following].rstrip())
            start = following
    yield start, end


def _ends_the_line(text: str, length: int, stop: int, following: int) -> bool:
    """False where a mail program or an editor wrapped the sentence."""
    if ITEM.match(text, following) or text[stop - 1] in ":|":
        return True
    return length not in WRAPPED_LINE and not text[following].islower()


def _form(sentence: str) -> Form:
    if sentence[0] == "|":
        return Form.LOG  # a table's row
    if not (item := ITEM.match(sentence)):
        return Form.PROSE
    if item["tick"] is None:
        return Form.ITEM
    return Form.TICKED if item["tick"].strip() else Form.UNTICKED
