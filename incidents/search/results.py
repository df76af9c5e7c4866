"""Carrying out a search. Words find the incidents that have them all; a log is matched like an alert."""

from dataclasses import replace

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from incidents.analysis.query import Query
from incidents.matching.answer import Candidate, EvidenceKind, Verdict
from incidents.matching.matcher import match, rank
from incidents.models import Incident, Problem
from incidents.search.filters import BadQualifier, conditions
from incidents.search.hits import Results
from incidents.search.lookup import names
from incidents.search.snippets import Highlighter
from incidents.search.spelling import completions, corrected
from incidents.search.syntax import Qualifier, Search, parse
from incidents.search.words import Requirement, problems_holding, requirements_of, token_requirement
from incidents.storage.statistics import current_statistics

MAX_CANDIDATES = 40
CLOSEST_WHEN_NEW = 3
LEAST_CONFIDENCE = 0.002

_LATEST_FIRST = (F("last_activity").desc(nulls_last=True), F("pk").desc())


def find(search: Search) -> Results:
    """Raises BadQualifier."""
    allowed = Incident.objects.filter(conditions(search.qualifiers))
    if search.log:
        return _matching(search.log, allowed)
    if not search.text:
        return Results(ids=allowed.order_by(*_LATEST_FIRST).values_list("pk", flat=True), incidents=allowed)
    results = _with_all(search, requirements_of(" ".join(search.words)), allowed)
    if results.ids or not search.words:
        return results
    return _second_guess(search, allowed) or results


def find_incidents(text: str, limit: int) -> list[Incident]:
    """For pickers, which have no room to explain a bad qualifier."""
    try:
        results = find(parse(text))
    except BadQualifier:
        return []
    ids = list(results.ids[:limit])
    incidents = Incident.objects.select_related("source").in_bulk(ids)
    return [incidents[pk] for pk in ids if pk in incidents]


def _matching(query: Query, allowed: QuerySet[Incident]) -> Results:
    """Filters come after the verdict: hiding its rivals must not make a candidate look certain."""
    answer = match(query, limit=MAX_CANDIDATES)
    always_shown = CLOSEST_WHEN_NEW if answer.verdict == Verdict.NEW else 1
    problem_ids = {
        candidate.incident.pk: candidate.problem.pk
        for place, candidate in enumerate(answer.matches)
        if place < always_shown or _is_worth_reading(candidate)
    }
    return replace(_in_order(problem_ids, allowed), answer=answer)


def _is_worth_reading(candidate: Candidate) -> bool:
    shares_signature = any(evidence.kind == EvidenceKind.SIGNATURE for evidence in candidate.evidence)
    return shares_signature or candidate.confidence >= LEAST_CONFIDENCE


def _in_order(problem_ids: dict[int, int], allowed: QuerySet[Incident]) -> Results:
    incidents = allowed.filter(pk__in=problem_ids)
    kept = set(incidents.values_list("pk", flat=True))
    return Results(ids=[pk for pk in problem_ids if pk in kept], incidents=incidents, problem_ids=problem_ids)


def _with_all(search: Search, requirements: list[Requirement], allowed: QuerySet[Incident]) -> Results:
    """The incident that it names, then the best by the ranker, then the rest by date."""
    named = list(allowed.filter(names(search.text)).order_by("pk").values_list("pk", flat=True))
    # Looking for mentions of a key means reading the tickets, which is left until it is quoted.
    has_more_to_find = requirements or (search.phrases and not named)
    problems = problems_holding(requirements, search.phrases) if has_more_to_find else Problem.objects.none()
    # As in matching, a duplicate counts for its original.
    wants_duplicates = Qualifier("is", "duplicate") in search.qualifiers
    shown = F("incident") if wants_duplicates else Coalesce("incident__original", "incident")
    incidents = allowed.filter(Q(pk__in=problems.values(shown=shown)) | Q(pk__in=named))
    found = dict.fromkeys(incidents.order_by(*_LATEST_FIRST).values_list("pk", flat=True))
    if search.qualifiers:
        problems = problems.alias(shown=shown).filter(shown__in=allowed)
    ranked = _ranked(search, problems) if found.keys() - named else {}
    return Results(
        ids=[pk for pk in dict.fromkeys([*named, *ranked, *found]) if pk in found],
        incidents=incidents,
        problem_ids=ranked,
        highlighter=Highlighter(search.words, search.phrases),
    )


def _ranked(search: Search, among: QuerySet[Problem] | None) -> dict[int, int]:
    """Problem ids by incident id, best first."""
    problem_ids = rank(Query(" ".join([*search.words, *search.phrases])), among)
    incident_ids = dict(Problem.objects.filter(pk__in=problem_ids).values_list("pk", "incident"))
    return {incident_ids[pk]: pk for pk in problem_ids if pk in incident_ids}


def _second_guess(search: Search, allowed: QuerySet[Incident]) -> Results | None:
    """The last word may be unfinished, and any may be misspelt. Failing that, some words will have to do."""
    statistics = current_statistics()
    *before, last = words = [corrected(word, statistics) for word in search.words]
    requirements = requirements_of(" ".join(before))
    endings = completions(search.words[-1], problems_holding(requirements))
    if any_ending := [terms for ending in endings for terms in token_requirement(ending)]:
        guess = replace(search, words=(*before, endings[0]))
        if (results := _with_all(guess, [*requirements, any_ending], allowed)).ids:
            highlighter = Highlighter([*before, *endings], search.phrases)
            return replace(results, corrected=_wording(guess, search), highlighter=highlighter)
    guess = replace(search, words=tuple(words))
    if guess != search and (results := _with_all(guess, requirements + requirements_of(last), allowed)).ids:
        return replace(results, corrected=_wording(guess, search))
    if '"' in search.text:
        return None
    results = _in_order(dict(list(_ranked(guess, None).items())[:MAX_CANDIDATES]), allowed)
    return replace(results, approximate=True, highlighter=Highlighter(words, search.phrases))


def _wording(guess: Search, search: Search) -> str:
    replacements = dict(zip(search.words, guess.words, strict=True))
    return " ".join(replacements.get(piece, piece) for piece in search.text.split())
