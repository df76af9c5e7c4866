"""A log is matched fault by fault, so that what else it says counts neither for nor against a ticket."""

from dataclasses import dataclass, replace

from incidents.analysis.logs import Fault
from incidents.analysis.query import LONG_LOG, Query
from incidents.matching.answer import Verdict
from incidents.matching.ranking import Model, compare, order
from incidents.matching.retrieval import Corpus
from incidents.matching.verdict import Judgement, judge

MAX_FAULTS = 4  # that are matched
MAX_LISTED = 8
MAX_ERRORS = 16  # that are matched together
# Up to this many lines, a log's harmless lines are taken to be about its errors.
SHORT_LOG = 60
# Fewer lines than this are a question, even if a logger wrote them.
FEWEST_LINES = 3
# Faults whose priorities are this close may be sides of one.
CLOSE = 1.6
# A ticket that surely explains a fault lifts it by this much priority.
EXPLAINED = 2.5
# Each of a log's lesser faults gets this share of a query's usual effort.
EFFORT = 0.4


@dataclass(frozen=True)
class Reading:
    """What is matched in one go: some of a log's faults, or all of a query that is no log."""

    query: Query
    faults: list[Fault]

    @property
    def priority(self) -> float:
        return max((fault.priority for fault in self.faults), default=0)


@dataclass(frozen=True)
class Decision:
    judgement: Judgement | None  # None if no problem has a term in common with the query
    faults: list[Fault]  # that it is about
    others: list[tuple[Fault, Judgement | None]]
    no_error_found: bool = False


def readings_of(query: Query) -> list[Reading]:
    """The first holds all that may belong to the leading fault."""
    log, own = query.log, _bare(query).text if query.is_alert else ""
    faults, is_short = log.faults[:MAX_FAULTS], log.length <= SHORT_LOG
    # Without a logger's prefix, it is a message or a command's output that somebody chose.
    is_chosen = is_short and not log.logged
    if not query.is_alert and (not faults or is_chosen or (log.is_report and log.length <= LONG_LOG)):
        return [Reading(query, log.faults)]
    if not faults:
        return [Reading(Query(query.text, query.labels) if is_chosen else _bare(query), [])]
    if is_chosen:
        return [Reading(Query(log.text, query.labels, output=log.text, background=own), log.faults)]
    background = own + (log.text_without_errors() if is_short else "")

    def reading(chosen: list[Fault]) -> Reading:
        errors = sorted((error for fault in chosen for error in fault.errors), key=lambda error: error.rank)
        text = log.text_of(errors[-MAX_ERRORS:])
        return Reading(Query(text, query.labels, output=text, background=background), chosen)

    close = [fault for fault in faults if fault.priority > faults[0].priority - CLOSE]
    alone = faults if len(close) > 1 else faults[1:]
    return [reading(close), *(reading([fault]) for fault in alone)]


def decide(query: Query, corpus: Corpus, model: Model) -> Decision:
    first, *rest = readings_of(query)
    judged = [(first, together := _judged(first.query, corpus, model, 1))]
    if together and together.verdict is Verdict.KNOWN and query.log.length <= SHORT_LOG:
        rest = [reading for reading in rest if reading.faults[0] not in first.faults]
    judged += [(reading, _judged(reading.query, corpus, model, EFFORT)) for reading in rest]
    leading, judgement = max(judged, key=lambda pair: pair[0].priority + EXPLAINED * _chance(pair[1]))
    others = [
        (reading.faults[0], found)
        for reading, found in judged
        if len(reading.faults) == 1 and reading.faults[0] not in leading.faults
    ]
    log = query.log
    others += [(fault, None) for fault in log.faults[MAX_FAULTS:MAX_LISTED] if fault not in leading.faults]
    is_healthy = not log.errors and (bool(query.output) or (log.logged >= FEWEST_LINES and not log.is_report))
    if judgement and is_healthy and not query.is_alert:
        judgement = replace(judgement, verdict=Verdict.NEW, sure=0, seen=0)
    elif judgement and judgement.verdict is Verdict.KNOWN and leading.priority < first.priority - CLOSE:
        # Something worse happened too, and that is not explained.
        judgement = replace(judgement, verdict=Verdict.POSSIBLE, sure=0.9 * model.known_from)
    if query.output and log.errors and (not judgement or judgement.verdict is Verdict.NEW):
        # A ticket may still name the alert, or explain an error in its annotations.
        bare = _judged(_bare(query), corpus, model, EFFORT)
        if (
            bare
            and bare.verdict is not Verdict.NEW
            and bare.ranking.overlap.shared[bare.ranking.rows[0]].any()
        ):
            return Decision(bare, [], [*((fault, None) for fault in leading.faults), *others])
    return Decision(judgement, leading.faults, others, is_healthy)


def _bare(query: Query) -> Query:
    return Query(query.text.removesuffix(query.output), query.labels) if query.output else query


def _judged(query: Query, corpus: Corpus, model: Model, effort: float) -> Judgement | None:
    comparison = compare(query, corpus, effort)
    return judge(order(comparison, model.ranker), model) if comparison else None


def _chance(judgement: Judgement | None) -> float:
    return (judgement.sure + judgement.seen) / 2 if judgement else -1
