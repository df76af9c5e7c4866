"""Carrying out a search. Words find the incidents that have them all; a log is matched like an alert."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from incidents.analysis.query import Query
from incidents.matching.answer import Candidate, EvidenceKind, Verdict
from incidents.matching.matcher import match, rank
from incidents.models import Incident, Problem
from incidents.search.filters import BadQualifier, conditions
from incidents.search.hits import Highlighter, Results
from incidents.search.lookup import incidents_named
from incidents.search.syntax import Qualifier, Search, parse
from incidents.search.words import (
    Requirement,
    common_spelling,
    completions,
    is_known,
    problems_holding,
    requirements_of,
    words_lacking,
)
from incidents.storage.statistics import current_statistics

MAX_CANDIDATES = 40
CLOSEST_WHEN_NEW = 3
LEAST_CONFIDENCE = 0.002
# When no more incidents than this have every word, better ones that lack a word are shown among them.
FEW_HITS = 10
MAX_PARTIAL_HITS = 5

_LATEST_FIRST = (F("last_activity").desc(nulls_last=True), F("pk").desc())
# As in matching, a duplicate counts for its original.
_ORIGINAL = Coalesce("incident__original", "incident")
# Mail subjects and commit messages begin with a key.
_LEADING_KEY = re.compile(r"\W?[A-Za-z]\S*\d\W*(?= )")

# For each word of a search, the spellings that will do. The first is the one to show.
Spellings = list[tuple[str, ...]]


def find(search: Search) -> Results:
    """Raises BadQualifier. What counts as found never depends on the filters: they only narrow it."""
    allowed = Incident.objects.filter(conditions(search.qualifiers))
    if search.log:
        return _matching(search.log, allowed)
    if not search.text:
        return Results(ids=allowed.order_by(*_LATEST_FIRST).values_list("pk", flat=True), incidents=allowed)
    return _with_words(search, allowed)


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
    return Results(
        ids=[pk for pk in problem_ids if pk in kept],
        incidents=incidents,
        problem_ids=problem_ids,
        filtered_out=bool(problem_ids and not kept),
    )


def _with_words(search: Search, allowed: QuerySet[Incident]) -> Results:
    named = _named(search.text)
    for spellings in _guesses(search.words):
        requirements = _requirements(spellings)
        # Looking for mentions of a key means reading the tickets, which is left until it is quoted.
        if requirements or (search.phrases and not named):
            problems = problems_holding(requirements, search.phrases)
        else:
            problems = Problem.objects.none()
        if named or problems.exists():
            return _with_all(search, spellings, named, problems, allowed)
    if not search.words or '"' in search.text:
        return _in_order({}, allowed)
    return _with_some(search, allowed)


def _named(text: str) -> list[int]:
    incidents = incidents_named(text)
    if not incidents and (key := _LEADING_KEY.match(text)):
        incidents = incidents_named(key[0])
    return [incident.pk for incident in incidents]


def _guesses(words: tuple[str, ...]) -> Iterator[Spellings]:
    """As typed first, as a ticket may be newer than the statistics. Then misspelt, or else unfinished."""
    statistics = current_statistics()
    as_typed: Spellings = []
    respelt: Spellings = []
    for word in words:
        common = common_spelling(word, statistics)
        respelt.append((word,) if common == word else (common, word))
        as_typed.append(respelt[-1] if is_known(word, statistics) else (word,))
    yield as_typed
    if not words:
        return
    is_misspelt = respelt != as_typed
    if is_misspelt and is_known(words[-1], statistics):
        yield respelt
    if endings := completions(words[-1], problems_holding(_requirements(respelt[:-1]))):
        yield [*respelt[:-1], tuple(endings)]
    if is_misspelt and not is_known(words[-1], statistics):
        yield respelt


def _requirements(spellings: Spellings) -> list[Requirement]:
    return [requirement for word in spellings for requirement in requirements_of(*word)]


def _with_all(
    search: Search,
    spellings: Spellings,
    named: list[int],
    problems: QuerySet[Problem],
    allowed: QuerySet[Incident],
) -> Results:
    """The incident that it names, then the best by the ranker, then the rest by date."""
    words = [word[0] for word in spellings]
    respelt = {typed: word for typed, word in zip(search.words, words, strict=True) if typed != word}
    query = Query(" ".join([*words, *search.phrases, *respelt]))
    wants_duplicates = Qualifier("is", "duplicate") in search.qualifiers
    shown = F("incident") if wants_duplicates else _ORIGINAL
    # Of two words, one alone says too little.
    is_loose = len(words) > 2 and not (named or search.phrases or wants_duplicates)
    leaders, lacking = _leaders_of_few(query, words, problems) if is_loose else ({}, {})

    incidents = allowed.filter(Q(pk__in=problems.values(shown=shown)) | Q(pk__in=[*named, *lacking]))
    found = dict.fromkeys(incidents.order_by(*_LATEST_FIRST).values_list("pk", flat=True))
    if search.qualifiers:
        problems = problems.alias(shown=shown).filter(shown__in=allowed)
    ranked = _ranked(query, problems) if found.keys() - named - leaders.keys() else {}
    return Results(
        ids=[pk for pk in dict.fromkeys([*named, *leaders, *ranked, *found]) if pk in found],
        incidents=incidents,
        problem_ids=ranked | leaders,
        highlighter=Highlighter(chain(*spellings), search.phrases),
        corrected=" ".join(respelt.get(piece, piece) for piece in search.text.split()) if respelt else "",
        lacking={pk: lacked for pk, lacked in lacking.items() if pk in found},
        filtered_out=not found,
    )


def _leaders_of_few(
    query: Query, words: list[str], problems: QuerySet[Problem]
) -> tuple[dict[int, int], dict[int, list[str]]]:
    """A stray ticket with every word must not hide better ones with most. Also gives what those lack."""
    complete = set(problems.values_list(_ORIGINAL, flat=True).distinct()[: FEW_HITS + 1])
    if len(complete) > FEW_HITS:
        return {}, {}
    leaders: dict[int, int] = {}
    for incident_id, problem_id in islice(_ranked(query, None).items(), MAX_PARTIAL_HITS):
        if complete - leaders.keys():
            leaders[incident_id] = problem_id
    lacking = words_lacking(words, leaders.keys() - complete)
    lacking = {pk: lacked for pk, lacked in lacking.items() if 2 * len(lacked) < len(words)}
    return {pk: leaders[pk] for pk in leaders if pk in complete or pk in lacking}, lacking


def _with_some(search: Search, allowed: QuerySet[Incident]) -> Results:
    statistics = current_statistics()
    words = [common_spelling(word, statistics) for word in search.words]
    closest = dict(islice(_ranked(Query(" ".join([*words, *search.phrases])), None).items(), MAX_CANDIDATES))
    return replace(
        _in_order(closest, allowed),
        approximate=True,
        lacking=words_lacking(words, closest),
        highlighter=Highlighter(words, search.phrases),
    )


def _ranked(query: Query, among: QuerySet[Problem] | None) -> dict[int, int]:
    """Problem ids by incident id, best first."""
    problem_ids = rank(query, among)
    incident_ids = dict(Problem.objects.filter(pk__in=problem_ids).values_list("pk", "incident"))
    return {incident_ids[pk]: pk for pk in problem_ids if pk in incident_ids}
