"""From a query's terms to the stored problems that are worth comparing with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath
from typing import Protocol
from urllib.parse import unquote

import numpy as np
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from incidents.analysis.profile import TermProfile
from incidents.analysis.query import Query
from incidents.analysis.statistics import TermStatistics
from incidents.analysis.terms import TermClass, in_title
from incidents.documents import TicketType
from incidents.matching.query_terms import Part, QueryTerms
from incidents.models import Incident, Problem
from incidents.storage.index import term_index
from incidents.storage.statistics import current_statistics

CANDIDATES = 100
# The budget of a query, which does not grow with the tickets.
MAX_TERMS = 100
MAX_POSTINGS = 10_000

# Through the ORM, this took a seventh of a match's time.
_CONTENDERS = """
    SELECT problem.id, own.id, original.id, original.type, original.status,
        problem.unanswered, own.last_activity, terms.packed
    FROM incidents_problem AS problem
    JOIN incidents_problemterms AS terms ON terms.problem_id = problem.id
    JOIN incidents_incident AS own ON own.id = problem.incident_id
    JOIN incidents_incident AS original ON original.id = COALESCE(own.original_id, own.id)
    WHERE problem.id IN ({ids})"""


@dataclass(frozen=True, slots=True)
class Contender:
    """A problem in the running. A duplicate runs for its original, whose type and status it takes."""

    problem_id: int
    incident_id: int
    original_id: int  # its own incident, unless that is a duplicate
    type: str
    status: str
    unanswered: bool
    last_activity: datetime | None
    profile: TermProfile


class Corpus(Protocol):
    """The database in the product; arrays in memory when the model is fitted."""

    def statistics(self) -> TermStatistics: ...

    def contenders(self, weights: Mapping[int, int], limit: int) -> list[Contender]: ...


@dataclass(frozen=True)
class StoredCorpus:
    among: QuerySet[Problem] | None = None
    snapshot: TermStatistics = field(default_factory=current_statistics)  # one for all of a log's faults

    def statistics(self) -> TermStatistics:
        return self.snapshot

    def contenders(self, weights: Mapping[int, int], limit: int) -> list[Contender]:
        ids = term_index().search(weights, limit, self.among) if weights else []
        if not ids:
            return []
        rows = term_index().rows(_CONTENDERS.format(ids=",".join(map(str, ids))))
        found = {
            pk: Contender(
                pk, own, original, kind, status, bool(unanswered), active, TermProfile.unpack(packed)
            )
            for pk, own, original, kind, status, unanswered, active, packed in rows
        }
        return [found[pk] for pk in ids if pk in found]


def index_weights(asked: QueryTerms, statistics: TermStatistics, share: float = 1) -> dict[int, int]:
    """The terms that go to the index, within that share of the budget."""
    is_pair, is_signature = asked.of_class(TermClass.PAIR), asked.of_class(TermClass.SIGNATURE)
    weight = asked.emphasis * asked.rarity * (1 + np.log(asked.counts) / 2)
    may_be_title = asked.parts[:, Part.HEAD] | asked.parts[:, Part.ERRORS] | ~is_pair
    terms = np.concatenate([asked.terms[~is_pair], in_title(asked.terms[may_be_title])])
    weights = np.concatenate(
        [(weight * (1 + is_signature))[~is_pair], (weight * np.where(is_pair, 0.7, 1.5))[may_be_title]]
    )
    always = np.concatenate([is_signature[~is_pair], np.zeros(may_be_title.sum(), np.bool_)])
    postings = statistics.frequencies(terms)

    # Terms that the snapshot lacks come last, but are sent: a ticket may be newer than the snapshot.
    order = np.lexsort((-weights / np.log(np.e + postings), postings == 0, ~always))
    ranked = (column[order].tolist() for column in (terms, weights, postings, always))
    chosen: dict[int, int] = {}
    spent = 0
    for term, term_weight, cost, is_needed in zip(*ranked, strict=True):
        if (
            is_needed
            or not chosen
            or (len(chosen) < MAX_TERMS * share and spent + cost <= MAX_POSTINGS * share)
        ):
            chosen[term] = max(1, round(100 * term_weight))
            spent += cost
    return chosen


def runbook_for(query: Query) -> Incident | None:
    """Sites publish `NodeDown.md` as `/nodedown/`, so names are compared without case or extension."""
    page, _, fragment = query.runbook_url.partition("#")
    last_part = PurePosixPath(unquote(page.partition("?")[0])).stem
    names = [name.lower() for name in (last_part, fragment, query.alert_name) if name]
    if not names:
        return None
    runbooks = Incident.objects.filter(type=TicketType.RUNBOOK).annotate(name=Lower("key"))
    found = runbooks.filter(Q(name__in=names) | Q(url=page) if page else Q(name__in=names)).select_related(
        "source"
    )
    return min(found, key=lambda r: -1 if page and r.url == page else names.index(r.name), default=None)
