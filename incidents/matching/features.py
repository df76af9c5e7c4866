"""Which of a query's terms each contender holds, and the named features by which they are ranked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from incidents.analysis.profile import Field, TermProfile, detailed_term, signature_term
from incidents.analysis.signatures.model import Grade
from incidents.analysis.terms import TermClass, Terms, as_terms, class_of, positions
from incidents.documents import Status, TicketType
from incidents.matching.query_terms import Floats, Part, QueryTerms, Rarity
from incidents.matching.retrieval import Contender

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class ProfileStack:
    terms: Terms
    counts: NDArray[np.uint8]  # a row for each term, a column for each field
    ends: Rows  # where each profile ends

    @classmethod
    def of(cls, profiles: Sequence[TermProfile]) -> Self:
        return cls(
            np.concatenate([profile.terms for profile in profiles]),
            np.concatenate([profile.counts for profile in profiles]),
            np.cumsum([len(profile.terms) for profile in profiles]),
        )

    def owners(self, rows: Rows) -> Rows:
        """The number of the profile that each row belongs to."""
        return self.ends.searchsorted(rows, "right")

    def has_terms_in(self, field: Field) -> NDArray[np.bool_]:
        holders = self.owners(np.flatnonzero(self.counts[:, field] > 0))
        return np.bincount(holders, minlength=len(self.ends)) > 0

    def counts_of(self, wanted: Terms) -> NDArray[np.uint8]:
        """By profile, wanted term and field. `wanted` is sorted, and holds each term once."""
        # Terms are hashes, so their low bits rule out nearly all that are not wanted.
        sieve = np.zeros(2**16, np.bool_)
        sieve[wanted.astype(np.uint16)] = True
        rows = np.flatnonzero(sieve.take(self.terms.astype(np.uint16)))
        places, found = positions(wanted, self.terms[rows])
        rows = rows[found]
        counts = np.zeros((len(self.ends) * len(wanted), len(Field)), np.uint8)
        counts[self.owners(rows) * len(wanted) + places[found]] = self.counts.take(rows, axis=0)
        return counts.reshape(len(self.ends), len(wanted), len(Field))


Mask = NDArray[np.bool_]

DETAILS = (Grade.DIAGNOSIS, Grade.EXCEPTION)
TELLING = (*DETAILS, Grade.CALL_PATH, Grade.MESSAGE)


@dataclass(frozen=True)
class Overlap:
    """Every array has a row for each contender."""

    asked: QueryTerms
    contenders: list[Contender]

    @cached_property
    def profiles(self) -> ProfileStack:
        return ProfileStack.of([contender.profile for contender in self.contenders])

    @cached_property
    def counts(self) -> NDArray[np.uint8]:
        """By contender, query term and field."""
        return self.profiles.counts_of(self.asked.terms)

    @cached_property
    def anywhere(self) -> Floats:
        # The four one-byte counts, read as one number.
        return (self.counts.view(np.uint32)[:, :, 0] > 0).astype(np.float32)

    def within(self, field: Field) -> Floats:
        return (self.counts[:, :, field] > 0).astype(np.float32)

    @cached_property
    def signature_places(self) -> NDArray[np.intp]:
        """Where each of the query's signatures stands among its terms."""
        return positions(self.asked.terms, as_terms(map(signature_term, self.asked.signatures)))[0]

    @cached_property
    def signature_weights(self) -> Floats:
        return self.asked.rarity[self.signature_places] ** 2

    def graded(self, *grades: Grade) -> Mask:
        return np.array([signature.grade in grades for signature in self.asked.signatures], np.bool_)

    @cached_property
    def shared(self) -> Mask:
        """A column for each of the query's signatures."""
        return self.anywhere[:, self.signature_places] > 0

    @cached_property
    def differing(self) -> Mask:
        """The contender has details for that signature's symptom, and none of the query's."""
        signatures = self.asked.signatures
        markers = as_terms(map(detailed_term, signatures))
        distinct, places = np.unique(markers, return_inverse=True)
        differing: Mask = self.profiles.counts_of(distinct).sum(axis=2)[:, places] > 0
        siblings: dict[int, list[int]] = {}
        for column, (signature, marker) in enumerate(zip(signatures, markers.tolist(), strict=True)):
            if signature.detail:
                siblings.setdefault(marker, []).append(column)
            else:
                differing[:, column] = False
        for columns in siblings.values():
            differing[:, columns] &= ~self.shared[:, columns].any(axis=1, keepdims=True)
        return differing


Features = dict[str, Floats]

# Keeps a query with one weak term from being wholly "covered" by it.
SMOOTHING = 0.3
FRONT_RUNNERS = 8


def ranking_features(overlap: Overlap, rarity: Rarity) -> Features:
    features = _coverage(overlap) | _signatures(overlap) | _own_terms(overlap, rarity) | _facts(overlap)
    features |= {
        f"{name}_against_best": (features[name] / (features[name].max() + 0.05)) ** 2
        for name in ("words", "bm25", "pairs", "words_in_findings")
    }
    return features | _among_front_runners(overlap, features["words"] + features["bm25"] + features["pairs"])


def covered(present: Floats, weights: Floats) -> Floats:
    share: Floats = np.sqrt(present @ weights / (weights.sum() + SMOOTHING))
    return share


def clause_coverage(overlap: Overlap) -> Floats:
    """A column for each clause of the error lines."""
    weights = overlap.asked.clauses * overlap.asked.rarity[:, None] ** 2
    shares: Floats = overlap.anywhere @ weights / (weights.sum(axis=0) + 1)
    return shares


def _coverage(overlap: Overlap) -> Features:
    asked = overlap.asked
    # A term that no ticket has cannot tell tickets apart. The verdict counts those instead.
    weight = asked.rarity**2 * overlap.anywhere.any(axis=0)
    words, names, pairs = (
        weight * asked.of_class(c) for c in (TermClass.WORD, TermClass.IDENTIFIER, TermClass.PAIR)
    )
    head, errors, prose, place, name, signed = (asked.parts[:, part] for part in Part)
    anywhere = overlap.anywhere
    title, description, comments, findings = (overlap.within(field) for field in Field)
    repeated = 1 + np.log(asked.counts)
    frequency = overlap.counts @ np.array([3, 1, 0.5, 0.5], np.float32)
    length = np.array([len(contender.profile.terms) for contender in overlap.contenders], np.float32)
    saturated = frequency / (frequency + 1.2 * (0.5 + 0.5 * length / 400)[:, None])
    return {
        "words": covered(anywhere, words),
        "words_in_title": covered(title, words * repeated),
        "words_in_description": covered(description, words),
        "words_in_comments": covered(comments, words),
        "words_in_findings": covered(findings, words * repeated),
        "bm25": covered(saturated, np.sqrt(words) * repeated),
        "head_bm25": covered(saturated, words * head),
        "head_words": covered(anywhere, words * head),
        "head_words_in_title": covered(title, words * head),
        "head_pairs": covered(anywhere, pairs * head),
        "head_pairs_in_title": covered(title, pairs * head),
        "error_words": covered(anywhere, words * errors),
        "error_pairs": covered(anywhere, pairs * errors),
        "error_identifiers": covered(anywhere, names * errors),
        "best_clause": clause_coverage(overlap).max(axis=1),
        "signature_words": covered(saturated, (words + names) * signed),
        "signature_words_in_title": covered(title, (words + names) * signed),
        "signature_words_in_findings": covered(findings, (words + names) * signed),
        "signature_pairs": covered(anywhere, pairs * signed),
        "prose_words": covered(saturated, words * prose),
        "pairs": covered(anywhere, pairs),
        "pairs_in_title": covered(title, pairs),
        "pairs_in_description": covered(description, pairs),
        "pairs_in_findings": covered(findings, pairs),
        "identifiers": covered(anywhere, names),
        "place": covered(anywhere, (words + pairs) * place),
        "alert_name_words": covered(saturated, (words + pairs) * name),
        "has_findings": overlap.profiles.has_terms_in(Field.FINDINGS).astype(np.float32),
        "length": np.log1p(length) / 5,
    }


def _signatures(overlap: Overlap) -> Features:
    shared, differing = overlap.shared.astype(np.float32), overlap.differing.astype(np.float32)
    features = {}
    for grade in Grade:
        name, weight = grade.name.lower(), overlap.signature_weights * overlap.graded(grade)
        features[name] = covered(shared, weight)
        if grade is not Grade.ALERT_NAME:
            features[f"{name}_held"] = np.log1p(shared @ weight)
            features[f"rarest_{name}"] = (shared * weight).max(axis=1, initial=0)
        if grade in (*DETAILS, Grade.CALL_PATH):
            features[f"{name}_differs"] = covered(differing, weight)
    return features


def _own_terms(overlap: Overlap, rarity: Rarity) -> Features:
    """The other way round: the share of the contender's title, findings and signatures in the query."""
    profiles, size = overlap.profiles, len(overlap.contenders)
    classes = class_of(profiles.terms)
    is_word = classes == TermClass.WORD.value

    def share(chosen: Mask) -> Floats:
        rows = np.flatnonzero(chosen)
        # Sorted terms are looked up several times as fast.
        terms, places = np.unique(profiles.terms[rows], return_inverse=True)
        weights, owners = rarity.of(terms) ** 2, profiles.owners(rows)
        in_query = weights * positions(overlap.asked.terms, terms)[1]
        total = np.bincount(owners, weights[places], size) + SMOOTHING
        return np.sqrt(np.bincount(owners, in_query[places], size) / total).astype(np.float32)

    return {
        "own_title": share(is_word & (profiles.counts[:, Field.TITLE] > 0)),
        "own_findings": share(is_word & (profiles.counts[:, Field.FINDINGS] > 0)),
        "own_signatures": share(classes == TermClass.SIGNATURE.value),
    }


def _facts(overlap: Overlap) -> Features:
    contenders = overlap.contenders
    facts = {
        "fixed": [c.status == Status.FIXED for c in contenders],
        "declined": [c.status == Status.WONTFIX for c in contenders],
        "orphaned_duplicate": [c.status == Status.DUPLICATE for c in contenders],
        "duplicate": [c.original_id != c.incident_id for c in contenders],
        "runbook": [c.type == TicketType.RUNBOOK for c in contenders],
    }
    return {name: np.array(values, np.float32) for name, values in facts.items()}


def _among_front_runners(overlap: Overlap, rough_score: Floats) -> Features:
    """Look-alikes share their rare words. What counts between them is a term that few of them have."""
    front = overlap.anywhere[np.argsort(-rough_score, kind="stable")[:FRONT_RUNNERS]]
    holders = front.sum(axis=0)
    weight = overlap.asked.emphasis * (holders > 0) / np.maximum(holders, 1)
    of_signatures = weight[overlap.signature_places] * overlap.graded(*TELLING)
    return {
        "distinctive_signatures": covered(overlap.shared.astype(np.float32), of_signatures),
        "distinctive_words": covered(overlap.anywhere, weight * overlap.asked.of_class(TermClass.WORD)),
        "distinctive_pairs": covered(overlap.anywhere, weight * overlap.asked.of_class(TermClass.PAIR)),
    }
