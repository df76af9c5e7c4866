"""The last stage of matching: what people taught overrules what was ranked."""

from dataclasses import replace

from incidents.analysis.query import Query
from incidents.documents import TicketType
from incidents.lessons.likeness import Taught
from incidents.lessons.models import Lesson, LessonKind
from incidents.lessons.written import is_written_here
from incidents.matching.answer import Answer, Candidate, Evidence, EvidenceKind, Verdict, best_quotes
from incidents.models import Problem

# The confidence that a runner-up needs to make the verdict `possible` once the leader is rejected.
WORTH_READING = 0.2
# Where several causes share a symptom, none is likely. Then this much of the leader's confidence will do.
RIVAL_SHARE = 0.2
DECIDED_CONFIDENCE = 0.99
RECALLED_CONFIDENCE = 0.6


def apply_lessons(query: Query, answer: Answer, limit: int) -> Answer:
    taught = Taught.about(query)
    ranked = answer = _sobered(query, answer)
    against_it = [lesson for lesson in taught.rejections if lesson.target_id == _leader(ranked)]
    rejected = {lesson.target_id for lesson in taught.rejections}
    if against_it and _outweighs(ranked, against_it, taught):
        answer = _disputed(_without(answer, rejected - {against_it[0].target_id}), against_it[0])
    else:
        answer = _without(answer, rejected)
    if favouring := [*taught.deciding, *taught.recalled]:
        answer = _with_taught(answer, taught, keep_leader=_outweighs(answer, favouring, taught))
    if _leader(answer) != _leader(ranked):
        answer = replace(answer, deciding_lines=_lines_taught_on(query, taught))
    return replace(answer, matches=answer.matches[:limit])


def target_id(lesson: Lesson) -> int:
    """A released name."""
    return lesson.target_id


def is_worth_reading(candidate: Candidate, answer: Answer) -> bool:
    """Whether a runner-up would be Possible, were it not for the leader."""
    kinds = {evidence.kind for evidence in candidate.evidence}
    if EvidenceKind.TELLS_APART in kinds:
        return True
    # Having a runbook is not having been seen.
    if candidate.incident.type == TicketType.RUNBOOK and EvidenceKind.SIGNATURE not in kinds:
        return False
    is_rival = answer.ambiguous and candidate.confidence >= RIVAL_SHARE * answer.matches[0].confidence
    return is_rival or candidate.confidence >= WORTH_READING


def _leader(answer: Answer) -> int | None:
    return answer.matches[0].incident.pk if answer.verdict != Verdict.NEW else None


def _outweighs(answer: Answer, lessons: list[Lesson], taught: Taught) -> bool:
    """A line that proves an incident outweighs what people concluded without seeing it."""
    if answer.verdict != Verdict.KNOWN or not answer.deciding_lines:
        return False
    line = answer.deciding_lines[0]
    return all(any(line in error for error in taught.unseen_errors(lesson)) for lesson in lessons)


def _lines_taught_on(query: Query, taught: Taught) -> tuple[str, ...]:
    """The lines that decided for the ranked leader say nothing of another."""
    is_by_log = taught.deciding and taught.deciding[0].faults
    return (query.log.faults[0].line,) if is_by_log else ()


def _sobered(query: Query, answer: Answer) -> Answer:
    """An incident that was written from an alert repeats its words, whatever the cause is this time."""
    written = [candidate for candidate in answer.matches if is_written_here(candidate.incident)]
    if not (written and query.is_alert):
        return answer
    # Its neighbours in a rules file share most of those words too.
    answer = _without(
        answer, {candidate.incident.pk for candidate in written if _shares_only_words(candidate, query)}
    )
    if answer.verdict == Verdict.KNOWN and answer.matches[0] in written and not query.has_telling_evidence:
        return replace(answer, verdict=Verdict.POSSIBLE)
    return answer


def _shares_only_words(candidate: Candidate, query: Query) -> bool:
    kinds = {evidence.kind for evidence in candidate.evidence}
    return not query.log.errors and not kinds & {EvidenceKind.SIGNATURE, EvidenceKind.ALERT}


def _without(answer: Answer, rejected: set[int]) -> Answer:
    if not rejected:
        return answer
    kept = [candidate for candidate in answer.matches if candidate.incident.pk not in rejected]
    worth_reading = [candidate for candidate in kept if is_worth_reading(candidate, answer)]
    other_errors = tuple(
        replace(error, incident=None) if error.incident and error.incident.pk in rejected else error
        for error in answer.other_errors
    )
    verdict = answer.verdict
    if _leader(answer) in rejected:
        verdict = Verdict.POSSIBLE if worth_reading else Verdict.NEW
        kept.sort(key=lambda candidate: candidate not in worth_reading)
    ambiguous = answer.ambiguous and len(worth_reading) > 1
    return replace(answer, verdict=verdict, matches=kept, ambiguous=ambiguous, other_errors=other_errors)


def _disputed(answer: Answer, rejection: Lesson) -> Answer:
    leader, *rest = answer.matches
    doubt = Evidence(
        EvidenceKind.DIFFERS, f"Rejected for a like alert without these errors ({_credit(rejection)})"
    )
    matches = [replace(leader, evidence=[*leader.evidence, doubt]), *rest]
    return replace(answer, verdict=Verdict.POSSIBLE, matches=matches)


def _with_taught(answer: Answer, taught: Taught, *, keep_leader: bool) -> Answer:
    ranked = {candidate.incident.pk: candidate for candidate in answer.matches}
    favoured = _taught_candidates(taught, ranked)
    if not favoured:
        return answer
    matches = [*favoured.values(), *(found for pk, found in ranked.items() if pk not in favoured)]
    if keep_leader:
        leader = answer.matches[0]
        rest = [candidate for candidate in matches if candidate.incident.pk != leader.incident.pk]
        same = favoured.get(leader.incident.pk)
        return replace(answer, matches=[same if same and same.problem == leader.problem else leader, *rest])
    agrees = answer.verdict == Verdict.KNOWN and [answer.matches[0].problem] == [
        c.problem for c in favoured.values()
    ]
    if taught.deciding or agrees:
        return replace(answer, verdict=Verdict.KNOWN, matches=matches, ambiguous=False)
    ambiguous = answer.ambiguous or len(favoured) > 1
    return replace(answer, verdict=Verdict.POSSIBLE, matches=matches, ambiguous=ambiguous)


def _taught_candidates(taught: Taught, ranked: dict[int, Candidate]) -> dict[int, Candidate]:
    """By incident. The lesson is the first of each one's evidence, which is how Gaps knows it."""
    lessons = [*taught.deciding, *taught.recalled]
    problems = _problems(lessons)
    quotes = best_quotes(problem.pk for problem in problems.values())
    candidates: dict[int, Candidate] = {}
    for lesson in lessons:
        if (problem := problems.get(lesson.pk)) is None or problem.incident_id in candidates:
            continue
        decides = lesson in taught.deciding
        confidence = DECIDED_CONFIDENCE if decides else RECALLED_CONFIDENCE
        evidence = [
            Evidence(EvidenceKind.TAUGHT, _reason(lesson, problem, decides, is_latest=not candidates))
        ]
        if found := ranked.get(problem.incident_id):
            confidence = max(confidence, found.confidence)
            evidence += found.evidence if found.problem.pk == problem.pk else []
        candidates[problem.incident_id] = Candidate(problem, confidence, quotes[problem.pk], evidence)
    return candidates


def _problems(lessons: list[Lesson]) -> dict[int, Problem]:
    """By lesson. Where its section is gone, or it is about a duplicate, the main problem stands in."""
    found = Problem.objects.filter(incident_id__in={lesson.target_id for lesson in lessons})
    by_incident: dict[int, dict[str, Problem]] = {}
    for problem in found.select_related("incident__source").order_by("anchor"):
        by_incident.setdefault(problem.incident_id, {})[problem.anchor] = problem
    problems = {}
    for lesson in lessons:
        if by_anchor := by_incident.get(lesson.target_id):
            own = by_anchor.get(lesson.anchor) if lesson.incident_id == lesson.target_id else None
            problems[lesson.pk] = own or next(iter(by_anchor.values()))
    return problems


def _reason(lesson: Lesson, problem: Problem, decides: bool, is_latest: bool) -> str:
    if lesson.kind == LessonKind.PIN:
        return f"A pinned rule leads here ({_credit(lesson)})"
    if decides:
        return f"Confirmed for an alert with the same evidence ({_credit(lesson)})"
    when = "Last time" if is_latest else "Another time"
    return f"{when} this was {problem.incident.cited_key} ({_credit(lesson)})"


def _credit(lesson: Lesson) -> str:
    return f"{lesson.author}, {lesson.created.day} {lesson.created:%b %Y}"
