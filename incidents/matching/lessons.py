"""The last step of matching: what people taught overrules what was ranked."""

from dataclasses import replace

from incidents.analysis.query import Query
from incidents.lessons import likeness, rules
from incidents.lessons.models import CONFIRMATIONS, Lesson, LessonKind
from incidents.lessons.written import is_written_here
from incidents.matching.answer import Answer, Candidate, Evidence, EvidenceKind, Verdict, best_quotes
from incidents.models import Problem

# The confidence that a runner-up needs to make the verdict `possible` once the leader is rejected.
WORTH_READING = 0.2
DECIDED_CONFIDENCE = 0.99
RECALLED_CONFIDENCE = 0.6


def apply_lessons(query: Query, answer: Answer, limit: int) -> Answer:
    judgements = _last_word_on_each_incident(query)
    rejected = {target for target, lesson in judgements.items() if lesson.kind == LessonKind.REJECT}
    confirmations = [lesson for lesson in judgements.values() if lesson.kind in CONFIRMATIONS]
    pins = [pin for pin in rules.Pins.load().matching(query) if target_id(pin) not in rejected]

    answer = _without(_sobered(query, answer), rejected)
    if pins or confirmations:
        deciding = _deciding(query, pins, confirmations)
        recalled = [lesson for lesson in confirmations if lesson not in deciding]
        answer = _led_by(answer, deciding, recalled)
    return replace(answer, matches=answer.matches[:limit])


def target_id(lesson: Lesson) -> int:
    """The incident that a match shows for it: a duplicate leads to its original."""
    assert lesson.incident, "only ignore rules have no incident"
    return lesson.incident.original_id or lesson.incident.pk


def _last_word_on_each_incident(query: Query) -> dict[int, Lesson]:
    """Newest first."""
    per_likeness: dict[tuple[int, str], Lesson] = {}
    for lesson in likeness.judgements_for(query):
        if lesson.incident and not lesson.incident.withdrawn:
            per_likeness.setdefault((target_id(lesson), lesson.likeness), lesson)
    latest: dict[int, Lesson] = {}
    for (target, taught_on), lesson in per_likeness.items():
        # What pasted output proved is worth recalling without it. What it disproved may fit this time.
        if taught_on == query.likeness or lesson.kind in CONFIRMATIONS:
            latest.setdefault(target, lesson)
    return latest


def _deciding(query: Query, pins: list[Lesson], confirmations: list[Lesson]) -> list[Lesson]:
    """Evidence that people traced to two incidents evidently does not decide between them."""
    agreed = len(confirmations) == 1 and query.has_telling_evidence
    telling = confirmations if agreed and confirmations[0].likeness == query.likeness else []
    return sorted([*pins, *telling], key=lambda lesson: -lesson.pk)


def _sobered(query: Query, answer: Answer) -> Answer:
    """An incident that was written from an alert repeats its words, whatever the cause is this time."""
    is_bare = query.is_alert and not query.has_telling_evidence
    if answer.verdict == Verdict.KNOWN and is_bare and is_written_here(answer.matches[0].incident):
        return replace(answer, verdict=Verdict.POSSIBLE)
    return answer


def _without(answer: Answer, rejected: set[int]) -> Answer:
    kept = [candidate for candidate in answer.matches if candidate.incident.pk not in rejected]
    if not answer.matches or (kept and kept[0] is answer.matches[0]):
        return replace(answer, matches=kept, ambiguous=answer.ambiguous and len(kept) > 1)
    worth_reading = [candidate for candidate in kept if candidate.confidence >= WORTH_READING]
    if answer.verdict == Verdict.NEW or not worth_reading:
        return replace(answer, verdict=Verdict.NEW, matches=kept, ambiguous=False)
    ambiguous = answer.ambiguous and len(worth_reading) > 1
    return replace(answer, verdict=Verdict.POSSIBLE, matches=kept, ambiguous=ambiguous)


def _led_by(answer: Answer, deciding: list[Lesson], recalled: list[Lesson]) -> Answer:
    lessons = [*deciding, *recalled]
    problems = _problems(lessons)
    quotes = best_quotes(problem.pk for problem in problems.values())
    ranked = {candidate.incident.pk: candidate for candidate in answer.matches}
    taught: dict[int, Candidate] = {}
    for position, lesson in enumerate(lessons):
        if (problem := problems.get(lesson.pk)) is None or problem.incident_id in taught:
            continue
        decides = lesson in deciding
        confidence = DECIDED_CONFIDENCE if decides else RECALLED_CONFIDENCE
        evidence = [Evidence(EvidenceKind.TAUGHT, _reason(lesson, problem, decides, is_latest=not position))]
        if found := ranked.get(problem.incident_id):
            confidence = max(confidence, found.confidence)
            evidence += found.evidence if found.problem.pk == problem.pk else []
        taught[problem.incident_id] = Candidate(problem, confidence, quotes[problem.pk], evidence)
    if not taught:
        return answer

    matches = [*taught.values(), *(found for pk, found in ranked.items() if pk not in taught)]
    same_leader = bool(answer.matches) and answer.matches[0].problem.pk == matches[0].problem.pk
    if deciding or (answer.verdict == Verdict.KNOWN and same_leader and len(taught) == 1):
        return replace(answer, verdict=Verdict.KNOWN, matches=matches, ambiguous=False)
    return replace(
        answer, verdict=Verdict.POSSIBLE, matches=matches, ambiguous=answer.ambiguous or len(taught) > 1
    )


def _problems(lessons: list[Lesson]) -> dict[int, Problem]:
    """By lesson. Where its section is gone, or it is about a duplicate, the main problem stands in."""
    found = Problem.objects.filter(incident_id__in={target_id(lesson) for lesson in lessons})
    by_incident: dict[int, dict[str, Problem]] = {}
    for problem in found.select_related("incident__source").order_by("anchor"):
        by_incident.setdefault(problem.incident_id, {})[problem.anchor] = problem
    problems = {}
    for lesson in lessons:
        if by_anchor := by_incident.get(target_id(lesson)):
            own = by_anchor.get(lesson.anchor) if lesson.incident_id == target_id(lesson) else None
            problems[lesson.pk] = own or next(iter(by_anchor.values()))
    return problems


def _reason(lesson: Lesson, problem: Problem, decides: bool, is_latest: bool) -> str:
    credit = f"{lesson.author}, {lesson.created.day} {lesson.created:%b %Y}"
    if lesson.kind == LessonKind.PIN:
        return f"A pinned rule leads here ({credit})"
    if decides:
        return f"Confirmed for an alert with the same evidence ({credit})"
    return f"{'Last time' if is_latest else 'Another time'} this was {problem.incident.key} ({credit})"
