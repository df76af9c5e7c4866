"""Which of a query's terms each contender holds, and the named features by which they are ranked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from incidents.analysis.profile import Field, TermProfile, detailed_term, signature_term
from incidents.analysis.signatures.model import Grade
from incidents.analysis.statistics import TermStatistics
from incidents.analysis.terms import TermClass, Terms, as_terms, class_of, positions
from incidents.documents import Status, TicketType
from incidents.matching.query_terms import Floats, Mask, Part, QueryTerms, rarity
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

    @cached_property
    def rows_in(self) -> list[Rows]:
        """By field, the rows of the terms that occur there."""
        return [np.flatnonzero(column) for column in np.ascontiguousarray(self.counts.T) > 0]

    def sizes(self, field: Field) -> Floats:
        """How many terms each profile has there."""
        return np.diff(self.rows_in[field].searchsorted(self.ends), prepend=0).astype(np.float32)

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

    @cached_property
    def originals(self) -> Rows:
        """Contenders that run for one incident have one number."""
        return np.unique([contender.original_id for contender in self.contenders], return_inverse=True)[1]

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
        return np.array([grade in grades for grade in self._grades], np.bool_)

    @cached_property
    def _grades(self) -> list[Grade]:
        return [signature.grade for signature in self.asked.signatures]

    @cached_property
    def shared(self) -> Mask:
        """A column for each of the query's signatures."""
        return self.anywhere[:, self.signature_places] > 0

    @cached_property
    def detailed(self) -> Mask:
        """The contender has some detail for that signature's symptom."""
        distinct, places = np.unique(as_terms(map(detailed_term, self.asked.signatures)), return_inverse=True)
        detailed: Mask = self.profiles.counts_of(distinct).sum(axis=2)[:, places] > 0
        return detailed

    @cached_property
    def differing(self) -> Mask:
        """The contender has details for that signature's symptom, and none of the query's."""
        differing = self.detailed.copy()
        siblings: dict[tuple[str, str], list[int]] = {}
        for column, signature in enumerate(self.asked.signatures):
            if signature.detail:
                siblings.setdefault((signature.kind, signature.symptom.casefold()), []).append(column)
            else:
                differing[:, column] = False
        for columns in siblings.values():
            differing[:, columns] &= ~self.shared[:, columns].any(axis=1, keepdims=True)
        return differing


Features = dict[str, Floats]

# Keeps a query with one weak term from being wholly "covered" by it.
SMOOTHING = 0.3
FRONT_RUNNERS = 8
USUAL_LENGTH = 400  # in terms


def ranking_features(overlap: Overlap, statistics: TermStatistics) -> Features:
    features = _coverage(overlap) | _messages(overlap) | _signatures(overlap)
    features |= _own_terms(overlap, statistics) | _facts(overlap)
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
    weights = overlap.asked.clauses * overlap.asked.weights[:, None]
    shares: Floats = overlap.anywhere @ weights / (weights.sum(axis=0) + 1)
    return shares


def _coverage(overlap: Overlap) -> Features:
    asked = overlap.asked
    # A term that no ticket has cannot tell tickets apart. The verdict counts those instead.
    is_held = overlap.anywhere.any(axis=0)
    weight, around = (
        asked.weights * is_held,
        asked.rarity**2 * is_held * ~asked.of_class(TermClass.IDENTIFIER),
    )
    words, names, pairs = (
        weight * asked.of_class(c) for c in (TermClass.WORD, TermClass.IDENTIFIER, TermClass.PAIR)
    )
    head, errors, prose, place, name, signed, background = (asked.parts[:, part] for part in Part)
    anywhere = overlap.anywhere
    title, description, comments, findings = (overlap.within(field) for field in Field)
    repeated = 1 + np.log(asked.counts)
    frequency = overlap.counts @ np.array([3, 1, 0.5, 0.5], np.float32)
    length = np.diff(overlap.profiles.ends, prepend=0).astype(np.float32)
    saturated = frequency / (frequency + 1.2 * (0.5 + 0.5 * length / USUAL_LENGTH)[:, None])
    # A long ticket holds common terms by chance, and rare ones hardly.
    by_chance = np.log(length / USUAL_LENGTH)[:, None] / 10
    surprise = anywhere * np.maximum(asked.rarity - by_chance - 0.1, 0) ** 2 * ~background
    surprising_words, surprising_pairs = (
        surprise @ asked.of_class(c) for c in (TermClass.WORD, TermClass.PAIR)
    )
    return {
        "surprising_words": surprising_words / (words.sum() + SMOOTHING),
        "surprising_pairs": surprising_pairs / (pairs.sum() + SMOOTHING),
        "surprise": np.log1p(surprising_words + surprising_pairs),
        "length_by_query": np.log1p(length) / 5 * np.log1p(len(asked.terms)) / 5,
        "description_length": np.log1p(overlap.profiles.sizes(Field.DESCRIPTION)) / 5,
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
        "place": covered(anywhere, around * place),
        "alert_name_words": covered(saturated, around * name),
        "background": np.log1p(anywhere @ (around * background)) / 3,
        "has_findings": (overlap.profiles.sizes(Field.FINDINGS) > 0).astype(np.float32),
        "discussion": np.log1p(overlap.profiles.sizes(Field.COMMENTS)) / 5,
        "length": np.log1p(length) / 5,
    }


def _messages(overlap: Overlap) -> Features:
    """Each error message on its own: the innermost and the rarest decide, whatever wraps or follows them."""
    asked, held = overlap.asked, overlap.anywhere
    weights = asked.messages * (asked.weights * held.any(axis=0))[:, None]
    sizes = weights.sum(axis=0)
    shares = held @ weights / (sizes + SMOOTHING)
    in_title = overlap.within(Field.TITLE) @ weights / (sizes + SMOOTHING)
    phrases = np.stack(
        [_longest_run(held[:, places], asked.weights[places]) for places in asked.phrases], axis=1
    )
    # A message that one incident holds whole says more than one that ten hold.
    whole = shares**4
    by_incident = np.zeros_like(whole)
    np.maximum.at(by_incident, overlap.originals, whole)
    sole = whole / (by_incident.sum(axis=0) + 0.1) * np.log1p(sizes) / 2
    rarest = np.sort(weights, axis=0)[-4:].sum(axis=0).argmax()
    features = {"last_clause": clause_coverage(overlap)[:, -1]}
    for name, values in {
        "message": shares,
        "message_in_title": in_title,
        "phrase": phrases,
        "sole_message": sole,
    }.items():
        features |= {
            f"best_{name}": values.max(axis=1),
            f"last_{name}": values[:, -1],
            f"rarest_{name}_words": values[:, rarest],
        }
    return features


def _longest_run(held: Floats, weights: Floats) -> Floats:
    """The weight of the heaviest run of neighbouring word pairs that each contender holds."""
    total = np.cumsum(held * weights, axis=1)
    run: Floats = (total - np.maximum.accumulate(total * (1 - held), axis=1)).max(axis=1, initial=0)
    return np.log1p(run) / 2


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


def _own_terms(overlap: Overlap, statistics: TermStatistics) -> Features:
    """The other way round: the share of the contender's title, findings and signatures in the query."""
    profiles, size = overlap.profiles, len(overlap.contenders)

    def words_in(field: Field) -> Rows:
        rows = profiles.rows_in[field]
        words: Rows = rows[class_of(profiles.terms[rows]) == TermClass.WORD.value]
        return words

    def share(rows: Rows) -> Floats:
        # Sorted terms are looked up several times as fast.
        terms, places = np.unique(profiles.terms[rows], return_inverse=True)
        weights = rarity(terms, statistics) ** 2
        owners = profiles.owners(rows)
        in_query = weights * positions(overlap.asked.terms, terms)[1]
        total = np.bincount(owners, weights[places], size) + SMOOTHING
        return np.sqrt(np.bincount(owners, in_query[places], size) / total).astype(np.float32)

    return {
        "own_title": share(words_in(Field.TITLE)),
        "own_findings": share(words_in(Field.FINDINGS)),
        "own_signatures": share(np.flatnonzero(class_of(profiles.terms) == TermClass.SIGNATURE.value)),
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
    recurrences = np.log(np.bincount(overlap.originals)[overlap.originals], dtype=np.float32)
    return {name: np.array(values, np.float32) for name, values in facts.items()} | {
        "recurrences": recurrences
    }


def _among_front_runners(overlap: Overlap, rough_score: Floats) -> Features:
    """Look-alikes share their rare words. What counts between them is a term that few of them have."""
    front = overlap.anywhere[np.argsort(-rough_score, kind="stable")[:FRONT_RUNNERS]]
    holders = front.sum(axis=0)
    weight = overlap.asked.emphasis * (overlap.asked.weights > 0) * (holders > 0) / np.maximum(holders, 1)
    of_signatures = weight[overlap.signature_places] * overlap.graded(*TELLING)
    return {
        "distinctive_signatures": covered(overlap.shared.astype(np.float32), of_signatures),
        "distinctive_words": covered(overlap.anywhere, weight * overlap.asked.of_class(TermClass.WORD)),
        "distinctive_pairs": covered(overlap.anywhere, weight * overlap.asked.of_class(TermClass.PAIR)),
    }
