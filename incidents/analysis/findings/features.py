"""Describe each sentence in numbers: its wording, its place in the thread and what is said around it."""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from incidents.analysis.findings.headings import Role
from incidents.analysis.findings.model import LONGEST_QUOTE
from incidents.analysis.findings.problems import FAILURE
from incidents.analysis.findings.sentences import Form, Sentence
from incidents.documents import Document, EntryKind, Status

Matrix = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]
Columns = list[ArrayLike]

# Identifiers, paths and inline code keep their inner punctuation, so they never pass for plain words.
PUNCTUATION = bytes.maketrans(b',;:!?()[]"*\n\t', b" " * 13)
START = b"^"  # stands before each sentence, so that a phrase can ask for that place
START_CODE = zlib.crc32(START)
LONGEST_PHRASE = 3  # words
FEWEST_WORDS = 5


def split_words(sentences: Iterable[str]) -> list[bytes]:
    """The words of a whole thread in one list, which is far cheaper than a list for each sentence."""
    text = "".join(f" ^ {sentence.replace('^', ' ')} " for sentence in sentences).lower().replace("’", "'")
    return text.encode(errors="replace").translate(PUNCTUATION).replace(b". ", b" ").split()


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
        # Most words and nearly all pairs are in no list, which their last bits show without a search.
        self._may_occur = np.zeros(1 << 17, np.bool_)
        self._may_occur[codes & (len(self._may_occur) - 1)] = True

    def find(self, codes: Numbers) -> tuple[Numbers, Numbers]:
        """For each phrase that occurs, the place of its first word and its own place in the list."""
        lengths, places = self._may_occur[codes & (len(self._may_occur) - 1)].nonzero()
        likely = codes[lengths, places]
        ranks = self._codes.searchsorted(likely)
        found = self._codes[ranks] == likely
        return places[found], self._order[ranks[found]]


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
MARKS = ("question", "introduces", "identifier", "deed", "description", "reporter")
MEASURES = (
    "length", "tiny", "plain_share", "title_overlap", "echoed_later", "new_words",
    "place", "depth_in_entry", "fixed", "closed_unfixed", "title_names_a_failure", "in_review",
    "by_hand", "story:report", "story:place", "story:middle", "story:last", "story:longest",
)  # fmt: skip
CONTEXTS = ("says", "opens", "previous", "earlier", "unfixed", "by_hand")
CUE_FEATURES = [[f"{context}:{cue}" for cue in CUE_NAMES] for context in CONTEXTS]
FEATURE_NAMES = (
    *(f"form:{form}" for form in Form),
    *(f"under:{role}" for role in [*Role, "nothing"]),
    *MARKS,
    *MEASURES,
    *chain(*CUE_FEATURES),
)
COLUMNS = {name: number for number, name in enumerate(FEATURE_NAMES)}

IDENTIFIER = re.compile(r"[A-Z_#(=.](?<=[a-z].)[A-Za-z]")
# "Raised the limit", "we have raised it", "the hook now reloads it"
DEED = re.compile(r"^\W*[A-Za-z]+ed |\b(?:[Ii]|[Ww]e)(?: have|'ve)?(?: also| just)? [a-z]+ed |\bnow [a-z]+s ")


@dataclass(frozen=True, slots=True)
class Features:
    matrix: Matrix  # a row for each sentence, a column for each of FEATURE_NAMES
    present: Mask  # a row for each feature
    codes: Numbers  # of the phrases that start at each word
    rows: Numbers  # each word's sentence
    words: list[bytes]

    def has(self, name: str, *others: str) -> Mask:
        """The sentences that have any of the features."""
        present: Mask = self.present[COLUMNS[name]].copy()
        for other in others:
            present |= self.present[COLUMNS[other]]
        return present


def describe(document: Document, sentences: list[Sentence]) -> Features:
    """`sentences` must not be empty."""
    texts = ["" if s.form is Form.LOG else s.text[:LONGEST_QUOTE].lstrip("-*•") for s in sentences]
    words = split_words(texts)
    codes = phrase_codes(words)
    starts = codes[0] == START_CODE
    rows = starts.cumsum() - 1
    matrix = np.zeros((len(texts), len(FEATURE_NAMES)), np.float32)
    each = np.arange(len(texts))
    matrix[each, [[FORMS[s.form] for s in sentences], [ROLES[s.role] for s in sentences]]] = 1
    _part(matrix, MARKS)[:] = [_marks(document, s, text) for s, text in zip(sentences, texts, strict=True)]

    # Each sentence's entry, numbered from 0.
    entries = np.array([0] + [a.entry is not b.entry for a, b in pairwise(sentences)]).cumsum()
    says, opens, previous, earlier, unfixed, by_hand = (_part(matrix, names) for names in CUE_FEATURES)
    places, phrases = CUE_PHRASES.find(codes)
    hits, cues = CUES_OF_PHRASE[phrases].nonzero()
    places = places[hits]
    says[rows[places], cues] = 1
    is_first_word = starts[places - 1]
    opens[rows[places[is_first_word]], cues[is_first_word]] = 1
    previous[1:] = says[:-1] * (entries[1:] == entries[:-1])[:, None]
    firsts = entries.searchsorted(entries)
    earlier[:] = np.maximum.accumulate(says)[firsts - 1] * (firsts > 0)[:, None]

    measures = _part(matrix, MEASURES)
    columns = [*_wording(document.title, words, codes, rows, entries), *_places(document, matrix, entries)]
    for number, column in zip(range(len(MEASURES)), columns, strict=True):
        measures[:, number] = column
    # "We should" is what was done if the ticket ended as fixed, and only a wish if it did not.
    unfixed[:] = says * (1 - matrix[0, COLUMNS["fixed"]])
    by_hand[:] = says * matrix[0, COLUMNS["by_hand"]]
    return Features(matrix, matrix.T > 0, codes, rows, words)


def _part(matrix: Matrix, names: Sequence[str]) -> Matrix:
    return matrix[:, COLUMNS[names[0]] : COLUMNS[names[-1]] + 1]


def _marks(document: Document, sentence: Sentence, text: str) -> tuple[bool, ...]:
    return (
        text.endswith(("?", "?)")),
        text.endswith(":"),
        IDENTIFIER.search(text) is not None,
        ("ed " in text or "now " in text) and DEED.search(text) is not None,
        sentence.entry.kind is not EntryKind.COMMENT,
        (sentence.entry.author or None) == document.reporter,
    )


def _wording(title: str, words: list[bytes], codes: Numbers, rows: Numbers, entries: Numbers) -> Columns:
    """MEASURES up to "new_words". A cause brings new words into a thread, and the remedy takes them up."""
    count = len(entries)
    length = np.bincount(rows) - 1
    is_plain = np.fromiter(map(bytes.isalpha, words), np.bool_, len(words))
    is_topic = np.fromiter(map(len, words), np.int64, len(words)) > 4
    in_title = np.fromiter(map(set(split_words([title])).__contains__, words), np.bool_, len(words))
    _, first_uses, topics = np.unique(codes[0, is_topic], return_index=True, return_inverse=True)
    last_entries = np.zeros(len(first_uses), np.int64)
    last_entries[topics] = entries[rows[is_topic]]
    first_rows = rows[is_topic][first_uses]
    return [
        length**0.5 / 3,
        length < FEWEST_WORDS,
        np.bincount(rows, is_plain) / np.maximum(length, 1),
        np.bincount(rows, in_title & is_topic) ** 0.5,
        np.minimum(np.bincount(first_rows, last_entries > entries[first_rows], count), 4) / 3,
        np.minimum(np.bincount(first_rows, minlength=count), 12) / 8,
    ]


def _places(document: Document, matrix: Matrix, entries: Numbers) -> Columns:
    """MEASURES from "place" on."""
    names = ("form:merged", "form:commit", "form:log", "description", "says:patch")
    merged, commit, log, description, patch = (matrix[:, COLUMNS[name]] for name in names)
    depth = np.log1p(np.arange(len(entries)) - entries.searchsorted(entries)) / 2
    place = entries / max(entries[-1], 1)
    # A merged change counts as a fix, even if nobody closed the ticket.
    is_merged = merged.any() or any(change.merged for change in document.changes)
    is_fixed = document.status is Status.FIXED or (document.status is Status.OPEN and is_merged)
    in_review = patch.sum() > 1 or commit.any()
    # A ticket that was fixed without a review of code runs from report to diagnosis to remedy to thanks.
    by_hand = is_fixed and not in_review
    sizes = np.bincount(entries, 1 - log - description).clip(0)
    story = [description, place, 4 * place * (1 - place), place == 1, (sizes / max(sizes.max(), 1))[entries]]
    outcome = [is_fixed, document.status is Status.WONTFIX, FAILURE.search(document.title) is not None]
    return [place, depth, *outcome, in_review, by_hand, *(story if by_hand else [0] * len(story))]
