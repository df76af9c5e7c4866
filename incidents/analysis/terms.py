"""From text to terms: 32-bit hashes of stemmed words, whole identifiers, word pairs and signatures.

The two lowest bits of a term give its class, so that no text need be kept beside it.
"""

import re
import threading
import zlib
from array import array
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache

import numpy as np
import Stemmer
from numpy.typing import NDArray

Terms = NDArray[np.int32]


class TermClass(IntEnum):
    WORD = 0
    IDENTIFIER = 1  # a qualified name such as Server.bind or cpuset.mems
    PAIR = 2
    SIGNATURE = 3


STOP_WORDS = frozenset(
    """a about after again all also am an and any are aren as at be because been before being both but by
    can could couldn did didn do does doesn doing don each for from had has hasn have haven having
    he her here him his how i if in into is isn it its just ll me my of on or our re s she should so
    some such t than that the their them then there these they this those to us ve very was wasn we
    were what when where which while who why will with won would you your""".split()
)

# A name with its qualifiers, or a small number that stands alone (Xid 79, exit code 137).
TOKEN = re.compile(r"\b[^\W\d]\w*(?:\.[^\W\d]\w*)*|(?<![\w.:/+-])\d{2,4}(?![\w%/-]|[.:,]\d)")
_PART = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[^\W\d_a-zA-Z]+")
# Hashes, addresses and generated names: long, or with digits in several places.
_GENERATED = re.compile(r"\d{5}|\d[a-z]+\d+[a-z]+\d|^(?=.*\d)[\da-f]{7,}$|.{80}", re.IGNORECASE)
_FILE_SUFFIXES = frozenset(["java", "py", "go", "c", "cc", "cpp", "rs", "scala"])
_LONGEST_REMEMBERED = 150  # characters: a stack frame fits
_MOST_REMEMBERED = 100_000
_WHOLE = 1 << 32  # a mark above a term's own bits
_stemmers = threading.local()


def term(text: str, term_class: TermClass = TermClass.WORD) -> int:
    return (zlib.crc32(text.encode(errors="replace")) & ~3 | term_class) - 2**31


def class_of(terms: Terms) -> Terms:
    return terms & 3


def stem(word: str) -> str:
    if not hasattr(_stemmers, "english"):  # A stemmer must not be shared between threads.
        _stemmers.english = Stemmer.Stemmer("english", 0)
    if word.endswith("s") and word[:-1].isupper() and len(word) > 2:
        word = word[:-1]  # The stemmer takes "GPUs" for a singular, like "bus".
    return str(_stemmers.english.stemWord(word.lower()))


@lru_cache(maxsize=20_000)
def _word_term(word: str) -> int:
    return term(stem(word))


@lru_cache(maxsize=20_000)
def token_terms(token: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The token's words in order, and its whole forms: `DiskPressure` is disk, pressure and diskpressure."""
    # A capital alone names something, as in "D state".
    if token.isdigit() or (len(token) == 1 and token.isupper() and token not in "AI"):
        return (term(token),), ()
    segments = token.split(".")
    if len(segments) > 1 and segments[-1] in _FILE_SUFFIXES:
        segments.pop()
    words, wholes = [], []
    for segment in segments:
        generated = bool(_GENERATED.search(segment))
        if generated:
            segment = "_".join(piece for piece in segment[:80].split("_") if piece.isalpha())
        parts = _PART.findall(segment)
        words += [_word_term(part) for part in parts if len(part) > 1 and part.lower() not in STOP_WORDS]
        if not generated and parts and parts != [segment]:
            wholes.append(_word_term(segment.strip("_")))
    if len(segments) > 1 and not _GENERATED.search(qualified := ".".join(segments[-2:])):
        wholes.append(term(qualified.lower(), TermClass.IDENTIFIER))
    return tuple(words), tuple(wholes)


def text_terms(text: str) -> Terms:
    """Every word, whole form and pair of neighbouring words, as often as it occurs."""
    packed = np.frombuffer(b"".join(map(_chunk_terms.__getitem__, text.split())), np.int64)
    terms, is_whole = packed.astype(np.int32), packed >= _WHOLE // 2
    words = terms[~is_whole]
    return np.concatenate([words, terms[is_whole], pairs_of(words)])


class _ChunkTerms(dict[str, bytes]):
    """`token_terms` for all that stands between two spaces, with `_WHOLE` added to each whole form.

    Most chunks are a hit, which costs half as much here as in an `lru_cache`.
    """

    def __missing__(self, chunk: str) -> bytes:
        packed = b"".join(map(_packed_terms, TOKEN.findall(chunk)))
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        if len(chunk) <= _LONGEST_REMEMBERED:
            self[chunk] = packed
        return packed


@lru_cache(maxsize=20_000)
def _packed_terms(token: str) -> bytes:
    words, wholes = token_terms(token)
    return array("q", [*words, *(whole + _WHOLE for whole in wholes)]).tobytes()


_chunk_terms = _ChunkTerms()


def pairs_of(words: Terms) -> Terms:
    mixed = (words[:-1] >> 2) * np.int32(1_000_003) + (words[1:] >> 2)
    return (mixed << 2) | TermClass.PAIR.value


def in_title(terms: Terms) -> Terms:
    """The index holds a title's terms a second time, in this form, so that they can weigh more."""
    return terms ^ np.int32(0x5BD1E994)


def as_terms(values: Iterable[int]) -> Terms:
    return np.fromiter(values, np.int32)


def positions(sorted_terms: Terms, wanted: Terms) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each wanted term stands, and whether it is there at all."""
    if not len(sorted_terms):
        return np.zeros(len(wanted), np.intp), np.zeros(len(wanted), np.bool_)
    places = np.minimum(np.searchsorted(sorted_terms, wanted), len(sorted_terms) - 1)
    return places, sorted_terms[places] == wanted
