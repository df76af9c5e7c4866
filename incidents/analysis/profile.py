"""How often each term occurs in each field of a problem."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from incidents.analysis.signatures.model import Signature
from incidents.analysis.terms import TermClass, Terms, as_terms, class_of, in_title, term


class Field(IntEnum):
    TITLE = 0
    DESCRIPTION = 1
    COMMENTS = 2
    FINDINGS = 3


def signature_term(signature: Signature) -> int:
    return term(signature.fingerprint, TermClass.SIGNATURE)


def detailed_term(signature: Signature) -> int:
    """Stands for "has some detail for this symptom", so that a differing detail shows without loading it."""
    return signature_term(Signature(signature.kind, signature.symptom, "*"))


def signature_terms(signatures: Iterable[Signature]) -> Terms:
    signatures = list(signatures)
    detailed = (detailed_term(signature) for signature in signatures if signature.detail)
    return as_terms([*map(signature_term, signatures), *detailed])


@dataclass(frozen=True)
class TermProfile:
    terms: Terms  # sorted, each once
    counts: NDArray[np.uint8]  # a row for each term, a column for each field

    @classmethod
    def of(cls, fields: Sequence[Terms]) -> "TermProfile":
        terms, rows = np.unique(np.concatenate(fields), return_inverse=True)
        columns = np.repeat(np.arange(len(Field)), [len(field) for field in fields])
        counts = np.bincount(rows * len(Field) + columns, minlength=len(terms) * len(Field))
        return cls(terms, np.minimum(counts, 255).astype(np.uint8).reshape(-1, len(Field)))

    @classmethod
    def unpack(cls, packed: bytes | memoryview) -> "TermProfile":
        size = len(packed) // (4 + len(Field))
        counts = np.frombuffer(packed, np.uint8, offset=4 * size)
        return cls(np.frombuffer(packed, "<i4", size), counts.reshape(size, len(Field)))

    def pack(self) -> bytes:
        return self.terms.astype("<i4").tobytes() + self.counts.tobytes()

    def index_terms(self) -> Terms:
        """Pairs are left out, except the title's: they would triple the index and only serve ranking."""
        titled = self.terms[self.counts[:, Field.TITLE] > 0]
        return np.concatenate([self.terms[class_of(self.terms) != TermClass.PAIR.value], in_title(titled)])
