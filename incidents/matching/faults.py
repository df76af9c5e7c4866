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
EXCERPT = 12  # lines
# Faults whose priorities are this close may be sides of one.
CLOSE = 1.6
# A ticket that surely explains a fault lifts it by this much priority.
EXPLAINED = 2.5
# Each of a log's lesser faults gets this share of a query's usual effort.
EFFORT = 0.4


@dataclass(frozen=True)
class FaultQuery:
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


def readings_of(query: Query) -> list[FaultQuery]:
    """The first holds all that may belong to the leading fault."""
    log, own = query.log, query.text.removesuffix(query.output) if query.is_alert else ""
    faults, is_short = log.faults[:MAX_FAULTS], log.length <= SHORT_LOG
    # Without a logger's prefix, it is a message or a command's output that somebody chose.
    is_chosen = is_short and not log.logged
    if not query.is_alert and (not faults or is_chosen or (log.is_report and log.length <= LONG_LOG)):
        return [FaultQuery(query, log.faults)]
    if not faults:
        return [FaultQuery(Query(query.text, query.labels) if is_chosen else query.without_log(), [])]
    if is_chosen:
        return [FaultQuery(Query(log.text, query.labels, output=log.text, background=own), log.faults)]
    background = own + (log.text_without_errors() if is_short else "")

    def reading(chosen: list[Fault]) -> FaultQuery:
        errors = sorted((error for fault in chosen for error in fault.errors), key=lambda error: error.rank)
        text = log.text_of(errors[-MAX_ERRORS:])
        return FaultQuery(Query(text, query.labels, output=text, background=background), chosen)

    close = [fault for fault in faults if fault.priority > faults[0].priority - CLOSE]
    alone = faults if len(close) > 1 else faults[1:]
    return [reading(close), *(reading([fault]) for fault in alone)]


def decide(query: Query, corpus: Corpus, model: Model) -> Decision:
    log = query.log
    if not log.errors and (query.output or (log.logged >= FEWEST_LINES and not log.is_report)):
        return _without_errors(query, corpus, model)

    first, *rest = readings_of(query)
    together = _judged(first.query, corpus, model)
    if together and together.verdict is Verdict.KNOWN and log.length <= SHORT_LOG:
        rest = [reading for reading in rest if reading.faults[0] not in first.faults]
    apart = [(reading, _judged(reading.query, corpus, model, EFFORT)) for reading in rest]
    leading, judgement = max(
        [(first, together), *apart], key=lambda pair: pair[0].priority + EXPLAINED * _chance(pair[1])
    )
    by_fault = [(reading.faults[0], found) for reading, found in apart]
    listed = [(fault, next((found for own, found in by_fault if own is fault), None)) for fault in log.faults]
    others = [(fault, found) for fault, found in listed[:MAX_LISTED] if fault not in leading.faults]

    if judgement and judgement is not together:
        # Something clearly worse happened too, or the rest of a short log tells another story.
        is_outweighed = leading.priority < first.priority - CLOSE
        if is_outweighed or (log.length <= SHORT_LOG and not _bears_out(together, judgement)):
            judgement = _at_most_possible(judgement, model)
    # A long log holds unrelated faults. If two equally bad ones are explained, either may be the cause.
    rivals = [found for reading, found in apart if reading.priority > leading.priority - CLOSE]
    if judgement and log.length > SHORT_LOG and any(_explains_otherwise(r, judgement) for r in rivals):
        judgement = _at_most_possible(judgement, model)
    if query.output and _is_new(judgement):
        # A ticket may still name the alert, or explain an error in its annotations.
        bare = _judged(query.without_log(), corpus, model, EFFORT)
        if bare and not _is_new(bare) and bare.ranking.overlap.shared[bare.ranking.rows[0]].any():
            return Decision(bare, [], listed[:MAX_LISTED])
    return Decision(judgement, leading.faults, others)


def _without_errors(query: Query, corpus: Corpus, model: Model) -> Decision:
    """A few lines can show a fault without a word of failure, as a long pause for garbage collection does."""
    log = query.log
    if log.length <= EXCERPT and log.logged:
        found = _judged(Query(log.text, query.labels, output=log.text), corpus, model)
        if found and found.verdict is Verdict.KNOWN:
            return Decision(_at_most_possible(found, model), [], [])
    judgement = _judged(readings_of(query)[0].query, corpus, model)
    if judgement and not query.is_alert:
        judgement = replace(judgement, verdict=Verdict.NEW, sure=0, seen=0)
    return Decision(judgement, [], [], no_error_found=True)


def _explains_otherwise(other: Judgement | None, judgement: Judgement) -> bool:
    if other is None or other.verdict is not Verdict.KNOWN:
        return False
    return other.leader.original_id != judgement.leader.original_id


def _bears_out(together: Judgement | None, alone: Judgement) -> bool:
    if together is None or _is_new(together):
        return False
    return together.leader.original_id == alone.leader.original_id


def _at_most_possible(judgement: Judgement, model: Model) -> Judgement:
    if judgement.verdict is not Verdict.KNOWN:
        return judgement
    return replace(judgement, verdict=Verdict.POSSIBLE, sure=0.9 * model.known_from)


def _is_new(judgement: Judgement | None) -> bool:
    return judgement is None or judgement.verdict is Verdict.NEW


def _judged(query: Query, corpus: Corpus, model: Model, effort: float = 1) -> Judgement | None:
    comparison = compare(query, corpus, effort)
    return judge(order(comparison, model.ranker), model) if comparison else None


def _chance(judgement: Judgement | None) -> float:
    return (judgement.sure + judgement.seen) / 2 if judgement else -1
