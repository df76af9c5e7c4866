"""A corpus in memory, so that many variants of a set can be tried without storing any."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import numpy as np

from incidents.analysis.lines import unwrap
from incidents.analysis.logs import distinct_errors
from incidents.analysis.pipeline import analyse_all
from incidents.analysis.profile import TermProfile
from incidents.analysis.statistics import TermStatistics
from incidents.documents import Document
from incidents.matching.retrieval import Contender

MIN_FOR_PROCESSES = 500
BATCH = 50
LONGEST_DESCRIPTION = 6000


@dataclass(frozen=True)
class Analysed:
    """What ranking needs of a document."""

    key: str
    duplicate_of: str
    type: str
    status: str
    problems: list[tuple[bool, TermProfile]]  # whether it is unanswered, and its terms
    description: str


def analysed(documents: Iterable[Document]) -> list[Analysed]:
    documents = list(documents)
    if len(documents) < MIN_FOR_PROCESSES:
        return _analyse(documents)
    batches = [documents[start : start + BATCH] for start in range(0, len(documents), BATCH)]
    with ProcessPoolExecutor() as pool:
        return [ticket for tickets in pool.map(_analyse, batches) for ticket in tickets]


def _analyse(documents: list[Document]) -> list[Analysed]:
    tickets = []
    for document, analysis in zip(documents, analyse_all(documents), strict=True):
        problems = [(problem.unanswered, problem.profile) for problem in analysis.problems]
        description = document.entries[0].text[:LONGEST_DESCRIPTION] if document.entries else ""
        tickets.append(
            Analysed(
                document.key, document.duplicate_of, document.type, document.status, problems, description
            )
        )
    return tickets


def last_message(text: str) -> str:
    errors = [error for error in distinct_errors(text) if error.is_named]
    message = " ".join(line.text for line in unwrap(errors[-1].line)) if errors else ""
    return message if 4 <= len(message.split()) <= 30 else ""


class MemoryCorpus:
    def __init__(self, tickets: Sequence[Analysed]) -> None:
        self.keys = [ticket.key for ticket in tickets]
        numbers = {key: number for number, key in enumerate(self.keys)}
        self._contenders: list[Contender] = []
        for number, ticket in enumerate(tickets):
            chain = [number]
            while (
                target := numbers.get(tickets[chain[-1]].duplicate_of)
            ) is not None and target not in chain:
                chain.append(target)
            original = tickets[chain[-1]]
            for unanswered, profile in ticket.problems:
                facts = (original.type, original.status, unanswered, None)
                self._contenders.append(Contender(len(self._contenders), number, chain[-1], *facts, profile))
        self._statistics = TermStatistics.of(contender.profile for contender in self._contenders)
        indexed = [contender.profile.index_terms() for contender in self._contenders]
        terms = np.concatenate(indexed)
        order = np.argsort(terms)
        self._terms = terms[order]
        self._holders = np.repeat(np.arange(len(indexed), dtype=np.int32), list(map(len, indexed)))[order]

    def statistics(self) -> TermStatistics:
        return self._statistics

    def contenders(self, weights: Mapping[int, int], limit: int) -> list[Contender]:
        terms = np.array(list(weights), np.int32)
        starts, ends = self._terms.searchsorted(terms), self._terms.searchsorted(terms, "right")
        sums = np.zeros(len(self._contenders))
        for start, end, weight in zip(starts, ends, weights.values(), strict=True):
            sums[self._holders[start:end]] += weight
        held = np.flatnonzero(sums)[::-1]
        return [self._contenders[number] for number in held[np.argsort(-sums[held], kind="stable")[:limit]]]
