"""Candidates, ranking, verdict and evidence, put together."""

from django.db.models import Q, QuerySet

from incidents.analysis.query import Query
from incidents.matching import lessons
from incidents.matching.answer import Answer, Candidate, Verdict, best_quotes
from incidents.matching.evidence import explain
from incidents.matching.ranking import Ranking, compare, fitted_model, order
from incidents.matching.retrieval import Contender, StoredCorpus, runbook_for
from incidents.matching.verdict import judge
from incidents.models import Problem

# They move up when people have rejected others.
SPARE_CANDIDATES = 3


def match(query: Query, *, limit: int = 5, among: QuerySet[Problem] | None = None) -> Answer:
    """Have we seen this, what caused it, what fixed it, and why do we think so?"""
    return lessons.apply_lessons(query, _ranked_answer(query, limit + SPARE_CANDIDATES, among), limit)


def _ranked_answer(query: Query, limit: int, among: QuerySet[Problem] | None) -> Answer:
    runbook = runbook_for(query)
    if (ranking := _ranking(query, among)) is None:
        return Answer(Verdict.NEW, [], runbook)
    judgement = judge(ranking, fitted_model())
    contenders = ranking.contenders[:limit]
    shown = _shown_problems(contenders)
    quotes = best_quotes(problem.pk for problem in shown.values())
    explained = zip(
        contenders, judgement.confidences, explain(ranking, limit, judgement.rivals), strict=False
    )
    matches = [
        Candidate(problem, round(confidence, 3), quotes[problem.pk], evidence)
        for contender, confidence, evidence in explained
        if (problem := shown.get(contender.original_id))
    ]
    # The leader may have been withdrawn a moment ago, and its verdict must not pass to the next.
    verdict = judgement.verdict if contenders[0].original_id in shown else Verdict.NEW
    return Answer(verdict, matches, runbook, ambiguous=bool(judgement.rivals))


def rank(query: Query, among: QuerySet[Problem] | None = None) -> list[int]:
    """Just the ids of the problems that `match` would show, for counting and paging."""
    if (ranking := _ranking(query, among)) is None:
        return []
    contenders = ranking.contenders
    shown = dict(_problems_standing_for(contenders).values_list("incident_id", "pk"))
    return [shown[contender.original_id] for contender in contenders if contender.original_id in shown]


def _ranking(query: Query, among: QuerySet[Problem] | None) -> Ranking | None:
    comparison = compare(query, StoredCorpus(among))
    return order(comparison, fitted_model().ranker) if comparison else None


def _problems_standing_for(contenders: list[Contender]) -> QuerySet[Problem]:
    """A duplicate is shown as the main problem of its original."""
    own = [c.problem_id for c in contenders if c.original_id == c.incident_id]
    originals = [c.original_id for c in contenders if c.original_id != c.incident_id]
    return Problem.objects.filter(Q(pk__in=own) | Q(incident_id__in=originals, anchor=""))


def _shown_problems(contenders: list[Contender]) -> dict[int, Problem]:
    problems = _problems_standing_for(contenders).select_related("incident__source")
    return {problem.incident_id: problem for problem in problems}
