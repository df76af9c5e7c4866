"""Describe each sentence in numbers: its wording, its place in the thread and what is said around it."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incidents.analysis.findings.headings import Role
from incidents.analysis.findings.model import LONGEST_QUOTE
from incidents.analysis.findings.sentences import Form, Sentence
from incidents.documents import Document, EntryKind, Status

Matrix = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]

# Identifiers, paths and inline code keep their inner punctuation, so they never pass for plain words.
PUNCTUATION = bytes.maketrans(b',;:!?()[]"*^\n\t', b" " * 14)
START = b"^"  # stands before each sentence, so that a phrase can ask for that place
LONGEST_PHRASE = 3  # words


def split_words(sentences: Iterable[str]) -> list[bytes]:
    """The words of a whole thread in one list, which is far cheaper than a list for each sentence."""
    text = "".join(f" \1 {sentence} " for sentence in sentences).lower().replace("’", "'")
    return (
        text.encode(errors="replace")
        .translate(PUNCTUATION)
        .replace(b". ", b" ")
        .replace(b"\1", START)
        .split()
    )


def phrase_codes(words: list[bytes]) -> Numbers:
    """A number for each word, pair and triple: a row for each length, a column for where it starts."""
    codes = np.zeros((LONGEST_PHRASE, len(words)), np.int64)
    codes[0] = np.fromiter(map(zlib.crc32, words), np.int64, len(words))
    for length in range(1, LONGEST_PHRASE):
        codes[length, :-length] = codes[length - 1, :-length] * 1_000_003 + codes[0, length:]
    return codes


class Phrases:
    """A list of phrases that is quick to look for."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.phrases = list(phrases)
        words = [phrase.replace("^", "^ ").encode().split() for phrase in self.phrases]
        codes = np.array([phrase_codes(phrase)[len(phrase) - 1, 0] for phrase in words], np.int64)
        self._order = codes.argsort()
        self._codes = np.append(codes[self._order], np.iinfo(np.int64).max)

    def find(self, codes: Numbers, rows: Numbers) -> tuple[Numbers, Numbers]:
        """For each phrase that occurs, its sentence's row and its own place in the list."""
        places = self._codes.searchsorted(codes)
        found = self._codes[places] == codes
        return rows[found.nonzero()[1]], self._order[places[found]]


def _read_cues() -> tuple[tuple[str, ...], Phrases, Matrix]:
    sections = Path(__file__).with_name("cues.txt").read_text(encoding="utf-8").split("\n[")[1:]
    cues = {name: listed.split(",") for name, _, listed in (section.partition("]") for section in sections)}
    kinds: dict[str, list[bool]] = {}
    for number, listed in enumerate(cues.values()):
        for phrase in listed:
            kinds.setdefault(phrase.strip(), [False] * len(cues))[number] = True
    return tuple(cues), Phrases(kinds), np.array(list(kinds.values()), np.float32)


CUE_NAMES, CUE_PHRASES, CUES_OF_PHRASE = _read_cues()

FORMS = {form: number for number, form in enumerate(Form)}
ROLES = {role: len(FORMS) + number for number, role in enumerate([*Role, None])}
MARKS = (
    "question", "introduces", "inline_code", "identifier", "number", "link", "past_tense", "colon",
    "plain_ending", "opens_paragraph", "description", "assignee", "reporter",
)  # fmt: skip
PLACES = (
    "length", "tiny", "plain_share", "opens_in_past_tense", "title_overlap", "echoed_later", "new_words",
    "place", "middle", "first_reply", "last_entry", "next_to_last_entry", "opens_entry", "closes_entry",
    "depth_in_entry", "entry_length", "longest_entry", "share_of_longest_reply",
    "before_log", "after_log", "logs_later", "merged_earlier", "merged_later", "reporter_answers",
    "thread_length", "fixed", "open", "closed_unfixed", "has_release",
)  # fmt: skip
CONTEXTS = ("says", "opens", "previous", "next", "entry", "reply", "later", "earlier", "unfixed")
FEATURE_NAMES = (
    *(f"form:{form}" for form in Form),
    *(f"under:{role}" for role in [*Role, "nothing"]),
    *MARKS,
    *PLACES,
    *(f"{context}:{cue}" for context in CONTEXTS for cue in CUE_NAMES),
)
COLUMNS = {name: number for number, name in enumerate(FEATURE_NAMES)}

IDENTIFIER = re.compile(r"[A-Z_#(=.](?<=[a-z].)[A-Za-z]")
DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class Features:
    matrix: Matrix  # a row for each sentence, a column for each of FEATURE_NAMES
    words: list[bytes]
    codes: Numbers  # of the phrases that start at each word
    rows: Numbers  # each word's sentence
    present: Mask  # a row for each feature

    def column(self, name: str) -> Matrix:
        return self.matrix[:, COLUMNS[name]]

    def has(self, name: str, *others: str) -> Mask:
        """The sentences that have any of the features."""
        present: Mask = self.present[COLUMNS[name]]
        for other in others:
            present = present | self.present[COLUMNS[other]]
        return present


def describe(document: Document, sentences: list[Sentence]) -> Features:
    """`sentences` must not be empty."""
    texts = ["" if s.form is Form.LOG else s.text[:LONGEST_QUOTE].lstrip("-*•") for s in sentences]
    words = split_words(text.replace("\1", "") for text in texts)
    codes = phrase_codes(words)
    is_start = codes[0] == zlib.crc32(START)
    rows = is_start.cumsum() - 1
    count = len(sentences)
    layout = np.zeros((count, len(FORMS) + len(ROLES)), np.float32)
    layout[np.arange(count), [[FORMS[s.form] for s in sentences], [ROLES[s.role] for s in sentences]]] = 1
    opens_entry = np.array([True] + [a.entry is not b.entry for a, b in pairwise(sentences)])
    says = _cues(codes, rows, count)
    starts = is_start.nonzero()[0]
    opening = np.minimum(starts + 1, len(words) - 1)
    opens = _cues(codes[:1, opening], np.arange(count), count)
    status = document.status
    merged = layout[:, FORMS[Form.MERGED]]
    if status is Status.OPEN and (merged.any() or any(change.merged for change in document.changes)):
        status = Status.FIXED
    marks = np.array(
        [_marks(document, s, text) for s, text in zip(sentences, texts, strict=True)], np.float32
    )

    entry = opens_entry.cumsum() - 1
    firsts = opens_entry.nonzero()[0]
    place = entry / max(entry[-1], 1)
    is_log = layout[:, FORMS[Form.LOG]]
    logs, merges = is_log.cumsum(), merged.cumsum()
    length = np.bincount(rows) - 1
    lengths = np.add.reduceat(length, firsts)
    is_topic = np.fromiter(map(len, words), np.int64, len(words)) > 4
    topics, topic_rows = codes[0, is_topic], rows[is_topic]
    _, first_use, inverse = np.unique(topics, return_index=True, return_inverse=True)
    last_entry = np.zeros(len(first_use), np.int64)
    last_entry[inverse] = entry[topic_rows]
    new_rows = topic_rows[first_use]
    title = set(split_words([document.title]))
    in_title = np.fromiter(map(title.__contains__, words), np.bool_, len(words))
    by_reporter = marks[firsts, MARKS.index("reporter")]
    columns = (
        length**0.5 / 3,
        length < 5,
        np.bincount(rows, np.fromiter(map(bytes.isalpha, words), np.bool_, len(words)))
        / np.maximum(length, 1),
        [words[at].endswith(b"ed") for at in opening.tolist()],
        np.bincount(rows, in_title & is_topic) ** 0.5,
        np.minimum(np.bincount(new_rows, last_entry > entry[new_rows], count), 4) / 3,
        np.minimum(np.bincount(new_rows, minlength=count), 12) / 8,
        place,
        4 * place * (1 - place),
        entry == 1,
        entry == entry[-1],
        entry == entry[-1] - 1,
        opens_entry,
        np.append(opens_entry[1:], True),
        np.log1p(np.arange(count) - firsts[entry]) / 2,
        np.log1p(lengths)[entry] / 3,
        entry == lengths.argmax(),
        np.append(0, lengths[1:] / lengths[1:].max(initial=1))[entry],
        np.append(is_log[1:] * ~opens_entry[1:], 0),
        np.append(0, is_log[:-1]) * ~opens_entry,
        logs < logs[-1],
        merges > 0,
        merges < merges[-1],
        np.append(by_reporter[1:], 0)[entry],
        np.log(count) / 3,
        status is Status.FIXED,
        status is Status.OPEN,
        status is Status.WONTFIX,
        bool(document.fix_versions or document.changes),
    )
    places = np.empty((count, len(PLACES)), np.float32)
    for number, column in enumerate(columns):
        places[:, number] = column
    # "We should" is what was done if the ticket ended as fixed, and only a wish if it did not.
    unfixed = says * (status is not Status.FIXED)
    parts = [layout, marks, places, says, opens, *_contexts(says, opens_entry), unfixed]
    matrix = np.concatenate(parts, axis=1)
    present = matrix.T > 0
    present.flags.writeable = False
    return Features(matrix, words, codes, rows, present)


def _cues(codes: Numbers, rows: Numbers, count: int) -> Matrix:
    found_rows, phrases = CUE_PHRASES.find(codes, rows)
    hits, cues = CUES_OF_PHRASE[phrases].nonzero()
    flags = np.zeros((count, len(CUE_NAMES)), np.float32)
    flags[found_rows[hits], cues] = 1
    return flags


def _marks(document: Document, sentence: Sentence, text: str) -> tuple[bool, ...]:
    author = sentence.entry.author or None
    return (
        text.endswith(("?", "?)")),
        text.endswith(":"),
        "`" in text,
        IDENTIFIER.search(text) is not None,
        DIGIT.search(text) is not None,
        "://" in text,
        "ed " in text,
        ": " in text,
        text.endswith("."),
        sentence.start == sentence.paragraph,
        sentence.entry.kind is not EntryKind.COMMENT,
        author == document.assignee,
        author == document.reporter,
    )


def _contexts(says: Matrix, opens_entry: Mask) -> list[Matrix]:
    """The cues said nearby, in the order of CONTEXTS from "previous" to "earlier"."""
    entry = opens_entry.cumsum() - 1
    nothing = np.zeros((1, says.shape[1]), np.float32)
    continues = ~opens_entry[1:, None]
    entries = np.maximum.reduceat(says, opens_entry.nonzero()[0])
    replies = np.concatenate([entries[1:], nothing])
    return [
        np.concatenate([nothing, says[:-1] * continues]),
        np.concatenate([says[1:] * continues, nothing]),
        entries[entry],
        replies[entry],
        np.maximum.accumulate(replies[::-1])[::-1][entry],
        np.maximum.accumulate(np.concatenate([nothing, entries[:-1]]))[entry],
    ]
