"""Candidates, ranking, verdict and evidence, put together."""

from django.db.models import Q, QuerySet

from incidents.analysis.query import Query
from incidents.matching import lessons
from incidents.matching.answer import Answer, Candidate, OtherError, Verdict, best_quotes
from incidents.matching.evidence import deciding_lines, explain
from incidents.matching.faults import Decision, decide
from incidents.matching.ranking import fitted_model
from incidents.matching.retrieval import Contender, StoredCorpus, runbook_for
from incidents.matching.verdict import Judgement
from incidents.models import Incident, Problem

# They move up when people have rejected others.
SPARE_CANDIDATES = 3


def match(query: Query, *, limit: int = 5, among: QuerySet[Problem] | None = None) -> Answer:
    """Have we seen this, what caused it, what fixed it, and why do we think so?"""
    return lessons.apply_lessons(query, _ranked_answer(query, limit + SPARE_CANDIDATES, among), limit)


def _ranked_answer(query: Query, limit: int, among: QuerySet[Problem] | None) -> Answer:
    decision = decide(query, StoredCorpus(among), fitted_model())
    judgement = decision.judgement
    matches = _candidates(judgement, limit) if judgement else []
    # The leader may have been withdrawn a moment ago, and its verdict must not pass to the next.
    if not (judgement and matches and matches[0].incident.pk == judgement.leader.original_id):
        judgement = None
    return Answer(
        judgement.verdict if judgement else Verdict.NEW,
        matches,
        runbook_for(query),
        ambiguous=bool(judgement and judgement.rivals),
        deciding_lines=deciding_lines(decision),
        other_errors=_other_errors(decision),
        no_error_found=decision.no_error_found,
    )


def _candidates(judgement: Judgement, limit: int) -> list[Candidate]:
    contenders = judgement.ranking.contenders[:limit]
    problems = _problems_standing_for(contenders).select_related("incident__source")
    shown = {problem.incident_id: problem for problem in problems}
    quotes = best_quotes(problem.pk for problem in shown.values())
    with_cause = {pk: problem.incident for pk, problem in shown.items() if quotes[problem.pk].cause}
    explained = zip(contenders, judgement.confidences, explain(judgement, limit, with_cause), strict=False)
    return [
        Candidate(problem, round(confidence, 3), quotes[problem.pk], evidence)
        for contender, confidence, evidence in explained
        if (problem := shown.get(contender.original_id))
    ]


def _other_errors(decision: Decision) -> tuple[OtherError, ...]:
    """An incident is named only where it surely explains the error."""
    explaining = [
        found.leader.original_id if found and found.verdict is Verdict.KNOWN else 0
        for _, found in decision.others
    ]
    incidents = Incident.objects.select_related("source").in_bulk(list(filter(None, explaining)))
    return tuple(
        OtherError(fault.line, incidents.get(pk))
        for (fault, _), pk in zip(decision.others, explaining, strict=True)
    )


def rank(query: Query, among: QuerySet[Problem] | None = None) -> list[int]:
    """Just the ids of the problems that `match` would show, for counting and paging."""
    if (judgement := decide(query, StoredCorpus(among), fitted_model()).judgement) is None:
        return []
    contenders = judgement.ranking.contenders
    shown = dict(_problems_standing_for(contenders).values_list("incident_id", "pk"))
    return [shown[contender.original_id] for contender in contenders if contender.original_id in shown]


def _problems_standing_for(contenders: list[Contender]) -> QuerySet[Problem]:
    """A duplicate is shown as the main problem of its original."""
    own = [c.problem_id for c in contenders if c.original_id == c.incident_id]
    originals = [c.original_id for c in contenders if c.original_id != c.incident_id]
    return Problem.objects.filter(Q(pk__in=own) | Q(incident_id__in=originals, anchor=""))
