"""Tell what people wrote from what they pasted or quoted."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple


class BlockKind(StrEnum):
    PROSE = "prose"  # a paragraph or a list
    LOG = "log"  # machine output, commands and code, fenced or bare
    QUOTE = "quote"  # a quoted reply
    HEADING = "heading"  # marked with `#`, or a short line that stands alone and reads like a title


class Block(NamedTuple):
    """`text[start:end]` is whole lines, with their fences or markers and without the last newline."""

    kind: BlockKind
    start: int
    end: int


# A line shows its kind within this many characters.
LINE_HEAD = 240
MARGIN = 10
LONGEST_BARE_HEADING = 80

FENCE = re.compile(r"^[ \t]{0,12}(?:(`{3,})[^`\n]*|(~{3,})[^~\n]*)$", re.MULTILINE)
MARKED_HEADING = re.compile(r"#{1,6} +\S")
LOG_START = re.compile(
    r"""
      at\ [\w$.<>/]+\ ?\( | \.\.\.\ \d+\ more | Caused\ by: | Traceback\ \( | File\ ".*",\ line
    | \[?\d{2,4}[-/]\d\d[-/]\d\d[T\ ]\d\d:\d\d:\d\d | \[\ *\d+\.\d+\] | [IWEF]\d{4}\ \d\d: | [\w.]+:\d+\]
    | \[?(?:[A-Z][a-z]{2}\ ){1,2}[\ \d]?\d\ \d\d:\d\d:\d\d | \d\d:\d\d:\d\d[.,\ ]
    | (?:[(\[]\S+\ )?\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL|BUG)[\]:\ ]
    | \[(?:[A-Z]{3,8}|exec|junit|javac|error|warn|info)\] | [\w./-]+\[\d+\]:\  | kernel:\  | </?[a-z!?]
    | Exception\ in\ thread | Tests\ run: | -\ (?:locked|waiting\ \w+|parking\ to)\ [<lw] | //\  | [-=]{8}
    | (?:Warning|Normal)\ +[A-Z]\w+[A-Z]
    | (?:\w+\.)+\w*(?:Exception|Error)(?::|$) | [A-Z]\w+(?:Exception|Error):
    | \$[\ A-Z{] | \+[-=]{3} | [\w ()/-]{2,24}\ :\  | diff\ -
    | [\w.-]+\ ?=\ ?\S*$ | (?:\S+\ +)?(?:[\d.,%]+\ +){4} | \S+(?:\ \S+){0,2}\ {3,}\S.*\ {3}
    | \[?[\w.-]+@[\w.-]+[:\ ][^$\#]{0,60}[$\#]\
    | \{" | "\w+"\ ?:\  | \[\d[\d.:]+s?\] | [-+]{3}\ [ab/] | @@\ -\d
    | [a-z][\w./-]*(?:\[\d+\])?:\ (?:error|fatal|warning|cannot|failed|[a-z][\w./-]*:\ )
    | `` | (?:error|fatal|panic):\ | (?:sudo|kubectl|systemctl|journalctl)\ [-a-z]+\ -
    """,
    re.VERBOSE,
)
# Most prose is this plain, and needs no closer look.
PLAIN_LINE = re.compile(r"[A-Z]?[a-z']+[,.]?(?: [A-Za-z']+[,.]?){3}(?: [^ {};=|\\\t:]+)*:?")
CODE_SIGN = re.compile(r"[{};=|\\]|\+0x|\w\(|\S {2,}\S|\t|^/|\w_\w+:| --?[a-z]|^[a-z]\w*: ")
# Inline code and links are part of a sentence, however they look.
EMBEDDED = re.compile(r"`[^`]*`|https?://\S+")
SENTENCE_OPENING = re.compile(r"[A-Z][a-z']*,?(?: [a-z']+){2} ")
SENTENCE_WORDS = frozenset(
    ["the", "a", "an", "is", "are", "was", "we", "i", "it", "this", "that", "to", "and", "of", "but", "so"]
)
SPOKEN_WORDS = frozenset(
    ["i", "we", "you", "my", "me", "thanks", "thank", "hi", "hello", "please", "here", "this", "see", "+1"]
)


def split_blocks(text: str) -> list[Block]:
    """Cut entry text into blocks, in order. Only blank lines lie between them."""
    blocks: list[Block] = []
    position = 0
    for start, end in fenced_ranges(text):
        blocks += _bare_blocks(text, position, start)
        blocks.append(Block(BlockKind.LOG, start, end))
        position = end
    return blocks + _bare_blocks(text, position, len(text))


def fenced_ranges(text: str) -> Iterator[tuple[int, int]]:
    """A fence that is never closed is a slip, and does not swallow the prose after it."""
    if "```" not in text and "~~~" not in text:
        return
    start, marker = 0, ""
    for fence in FENCE.finditer(text):
        if not marker:
            start, marker = fence.start(), fence[1] or fence[2]
        elif fence[0].strip().startswith(marker) and not fence[0].strip(" \t\r`~"):
            yield start, fence.end()
            marker = ""


def _bare_blocks(text: str, start: int, end: int) -> list[Block]:
    blocks: list[Block] = []
    current: BlockKind | None = None
    block_start = position = start
    log_margin = "\n"
    for line in [*text[start:end].split("\n"), ""]:
        # Most lines of a log begin like the one before, and need no closer look.
        if not line.startswith(log_margin):
            kind = _line_kind(line, current)
            log_margin = line[:MARGIN] if kind is BlockKind.LOG and line[:MARGIN].strip() else "\n"
            if kind is not current or kind is BlockKind.HEADING:
                if current:
                    blocks.append(Block(current, block_start, position - 1))
                current, block_start = kind, position
        position += len(line) + 1
    # A heading needs something to head.
    for index, block in enumerate(blocks[:-1]):
        following = blocks[index + 1]
        if _is_bare_heading(text, block, following):
            blocks[index] = block._replace(kind=BlockKind.HEADING)
        elif (
            index
            and text.startswith("# ", block.start)
            and blocks[index - 1].kind is following.kind is BlockKind.LOG
        ):
            # A comment among commands.
            blocks[index] = block._replace(kind=BlockKind.LOG)
    return blocks


def _line_kind(line: str, previous: BlockKind | None) -> BlockKind | None:
    head = line.strip()[:LINE_HEAD]
    if not head:
        return None
    if head[0] == ">":
        return BlockKind.QUOTE
    if previous is not BlockKind.LOG and PLAIN_LINE.fullmatch(head):
        return BlockKind.PROSE
    if head[0] == "#" and MARKED_HEADING.match(head):
        # In a pasted session, `#` is root's prompt or a comment.
        is_prompt = previous is BlockKind.LOG or (head[2].islower() and "/" in head)
        return BlockKind.LOG if is_prompt else BlockKind.HEADING
    if (
        LOG_START.match(head)
        or line.count("\\n") > 2
        or _looks_pasted(head, after_log=previous is BlockKind.LOG)
    ):
        return BlockKind.LOG
    return BlockKind.PROSE


def _looks_pasted(head: str, *, after_log: bool) -> bool:
    sentence_words = len(SENTENCE_WORDS.intersection(head.lower().split()))
    if sentence_words >= 3 or head.startswith(("- ", "• ")):
        return False
    if sentence_words and SENTENCE_OPENING.match(head) and not after_log:
        return False
    bare = EMBEDDED.sub("it", head) if "`" in head or "://" in head else head
    if after_log and bare[-1] not in ".?!:":
        return True
    if CODE_SIGN.search(bare):
        return bare[-1] in ";{}" or _plain_share(bare) < 0.6
    return after_log and not sentence_words and _plain_share(bare) < 0.6


def _plain_share(line: str) -> float:
    words = line.split()
    return sum(word.strip(".,:!?()'\"").isalpha() for word in words) / len(words)


def _is_bare_heading(text: str, block: Block, following: Block) -> bool:
    if block.kind is not BlockKind.PROSE or block.end - block.start > LONGEST_BARE_HEADING:
        return False
    line = text[block.start : block.end].rstrip()
    if "\n" in line or not line[0].isupper() or line[-1] in ".,;!?" or "://" in line or ". " in line:
        return False
    words = line.lower().rstrip(":").split()
    if line[-1] == ":" and following.kind is not BlockKind.PROSE:
        return False  # it introduces a log
    return len(words) <= (6 if line[-1] == ":" else 8) and SPOKEN_WORDS.isdisjoint(words)
