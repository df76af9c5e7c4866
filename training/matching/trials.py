"""Every labelled case, run against the corpora in which it is to be learnt and judged."""

import random
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from incidents.analysis.blocks import BlockKind, split_blocks
from incidents.analysis.query import Query
from incidents.documents import Document
from incidents.matching.faults import readings_of
from incidents.matching.features import Overlap
from incidents.matching.ranking import Comparison, compare
from training import cases as sets
from training.cases import Case, Family
from training.matching.corpus import Analysed, MemoryCorpus, analysed, last_message

# A fold leaves out one of these sets whole, and a third of the project's own families.
LEFT_OUT = ("apache", "cloud", "ops")
FOLDS = len(LEFT_OUT)
_OPS = "ops/"
# About the size of a small team's history.
FAMILIES_PER_CORPUS = 11
ECHOES = 600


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


def tracker_trials(folder: Path, name: str, tickets: list[Analysed]) -> Iterator[Trial]:
    corpus, fold = MemoryCorpus(tickets), LEFT_OUT.index(name)
    cases = sets.cases(sets.rows(folder / name / "queries.jsonl"))
    yield from (_trial(name, fold, case, corpus) for case in cases)
    # People often paste the error's message alone.
    for case in cases:
        if case.kind == "log" and (message := last_message(case.text)):
            yield _trial(f"{name} lines", fold, replace(case, text=message), corpus)
    # The same message comes again; or it comes for the first time, and only others like it are known.
    shuffled = (t for t in random.Random(0).sample(tickets, len(tickets)) if not t.duplicate_of)
    messages = ((ticket.key, last_message(ticket.description)) for ticket in shuffled)
    chosen = dict(islice(((key, message) for key, message in messages if message), ECHOES))
    unheard = set(list(chosen)[::3])
    corpus = MemoryCorpus([t for t in tickets if t.key not in unheard and t.duplicate_of not in unheard])
    for key, message in chosen.items():
        expect = () if key in unheard else (key,)
        yield _trial(f"{name} echoes", fold, Case(key, "log", expect, text=message), corpus)


def written_trials(folder: Path, noise: list[Analysed]) -> Iterator[Trial]:
    """`noise` holds tickets that answer none of them."""
    ops = [replace(family, name=_OPS + family.name) for family in sets.ops_families(folder)]
    own = sets.own_families()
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
            _trial(name, _fold(_OPS), case, corpus)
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
    if (comparison := compare(readings_of(query)[0].query, corpus)) is None:
        return Trial(name, fold, case, None, [])
    keys = [corpus.keys[contender.original_id] for contender in comparison.overlap.contenders]
    return Trial(name, fold, case, forget_counts(comparison), keys)


def _fold(name: str) -> int:
    if name.startswith(_OPS):
        return LEFT_OUT.index("ops")
    return zlib.crc32(name.encode()) % FOLDS
