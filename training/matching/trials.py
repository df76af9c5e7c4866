"""Every labelled case, run against the corpora in which it is to be learnt and judged."""

import random
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from incidents.analysis.blocks import BlockKind, split_blocks
from incidents.analysis.query import Query
from incidents.documents import Document
from incidents.matching.features import Overlap
from incidents.matching.ranking import Comparison, compare
from training import cases as sets
from training.cases import Case, Family
from training.matching.corpus import Analysed, MemoryCorpus, analysed

# A fold leaves out one Apache project and a quarter of the families, each whole.
PROJECTS = ("HADOOP", "HDFS", "MAPREDUCE", "YARN")
FOLDS = len(PROJECTS)
# About the size of a small team's history.
FAMILIES_PER_CORPUS = 11


@dataclass(frozen=True)
class Trial:
    set: str
    fold: int
    case: Case
    comparison: Comparison | None
    keys: list[str]  # of each contender's original

    @property
    def right(self) -> NDArray[np.bool_]:
        return np.array([key in self.case.expect for key in self.keys], np.bool_)


def forget_counts(comparison: Comparison) -> Comparison:
    """An overlap caches a megabyte, which thousands of trials cannot all keep."""
    return replace(comparison, overlap=Overlap(comparison.overlap.asked, comparison.overlap.contenders))


def all_trials(folder: Path, apache: dict[str, list[Analysed]]) -> Iterator[Trial]:
    """`apache` holds the analysed tickets of each of that set's files."""
    corpus = MemoryCorpus([ticket for tickets in apache.values() for ticket in tickets])
    for case in sets.cases(sets.rows(folder / "apache/queries.jsonl")):
        fold = PROJECTS.index(case.expect[0].partition("-")[0]) if case.expect else _fold(case.id)
        yield _trial("apache", fold, case, corpus)

    noise = apache[max(apache)]
    ops, own = sets.ops_families(folder), sets.own_families()
    yield from _family_trials("ops", ops, noise)
    yield from _logless_trials(ops, noise)
    strangers = sets.community_alerts(folder)
    corpora = -(-len(own) // FAMILIES_PER_CORPUS)
    for number in range(corpora):
        yield from _family_trials("own", own[number::corpora], noise)
        yield from _logless_trials(own[number::corpora], noise)
        yield from _stranger_trials(own[number::corpora], noise, strangers[number::corpora])

    yield from _small_trials(ops + own)

    reference = analysed(sets.documents(folder / "reference/documents"))
    for name, corpus in (
        ("reference", MemoryCorpus(reference)),
        ("reference+noise", MemoryCorpus(reference + noise)),
    ):
        yield from (
            _trial(name, 0, case, corpus)
            for case in sets.cases(sets.rows(folder / "reference/queries.jsonl"))
        )

    runbooks = analysed(sets.runbooks(folder))
    alone = MemoryCorpus(runbooks)
    mixed = MemoryCorpus(runbooks + reference + analysed(d for family in ops for d in family.documents))
    for case in sets.stock_alerts(folder):
        fold = _fold(case.id[:20])
        yield _trial("stock", fold, replace(case, expect=()), mixed)
        if case.expect and case.alert:
            nameless = {name: value for name, value in case.alert["labels"].items() if name != "alertname"}
            yield _trial("runbooks", fold, replace(case, alert=case.alert | {"labels": nameless}), alone)


def _family_trials(name: str, families: Sequence[Family], noise: list[Analysed]) -> Iterator[Trial]:
    tickets = analysed(document for family in families for document in family.documents)
    for suffix, extra in (("", []), ("+noise", noise)):
        corpus = MemoryCorpus(tickets + extra)
        yield from (_trial(name + suffix, _fold(f.name), case, corpus) for f in families for case in f.cases)
        # With its ticket taken away, a recurrence is the hardest kind of new fault: only look-alikes remain.
        for place in range(3):
            gone = {family.documents[place].key for family in families if place < len(family.documents)}
            corpus = MemoryCorpus([ticket for ticket in tickets if ticket.key not in gone] + extra)
            for family in families:
                orphans = (case for case in family.cases if case.expect and set(case.expect) <= gone)
                yield from (
                    _trial("look-alikes", _fold(family.name), replace(c, expect=()), corpus) for c in orphans
                )


def _logless_trials(families: Sequence[Family], noise: list[Analysed]) -> Iterator[Trial]:
    """Many real tickets tell of an error without pasting it."""
    documents = [_without_logs(document) for family in families for document in family.documents]
    corpus = MemoryCorpus(analysed(documents) + noise)
    for family in families:
        logged = (case for case in family.cases if case.kind != "words")
        yield from (_trial("logless", _fold(family.name), case, corpus) for case in logged)


def _without_logs(document: Document) -> Document:
    def prose(text: str) -> str:
        blocks = (block for block in split_blocks(text) if block.kind != BlockKind.LOG)
        return "\n\n".join(text[block.start : block.end] for block in blocks)

    return replace(document, entries=tuple(replace(e, text=prose(e.text)) for e in document.entries))


def _stranger_trials(
    families: Sequence[Family], noise: list[Analysed], alerts: list[Case]
) -> Iterator[Trial]:
    """Most alerts that fire have no ticket, yet share words such as "high memory usage" with many."""
    tickets = analysed(document for family in families for document in family.documents)
    for half, extra in enumerate(([], noise)):
        corpus = MemoryCorpus(tickets + extra)
        yield from (_trial("strangers", _fold(case.id), case, corpus) for case in alerts[half::2])


def _small_trials(families: Sequence[Family]) -> Iterator[Trial]:
    """A first run has a ticket or three, and whatever shares a word with the query leads the field."""
    chance = random.Random(0)
    for family in (family for family in families if family.documents):
        tickets = analysed(family.documents)
        strangers = [case for other in families if other is not family for case in other.cases]
        for kept in (tickets, [chance.choice(tickets)]):
            corpus, keys = MemoryCorpus(kept), {ticket.key for ticket in kept}
            for case in [
                *chance.sample(family.cases, min(6, len(family.cases))),
                *chance.sample(strangers, 4),
            ]:
                expect = tuple(key for key in case.expect if key in keys)
                yield _trial("small", _fold(family.name), replace(case, expect=expect), corpus)


def _trial(name: str, fold: int, case: Case, corpus: MemoryCorpus) -> Trial:
    alert = case.alert
    query = (
        Query.from_alert(alert["labels"], alert.get("annotations", {}))
        if alert
        else Query.from_text(case.text)
    )
    if (comparison := compare(query, corpus)) is None:
        return Trial(name, fold, case, None, [])
    keys = [corpus.keys[contender.original_id] for contender in comparison.overlap.contenders]
    return Trial(name, fold, case, forget_counts(comparison), keys)


def _fold(name: str) -> int:
    return zlib.crc32(name.encode()) % FOLDS
