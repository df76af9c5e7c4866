"""Laying people's corrections over freshly written findings, so that every reader sees them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from hashlib import blake2b

from django.db.models import Q

from incidents.analysis.findings.model import FindingKind, FindingState
from incidents.analysis.redaction import redact
from incidents.analysis.terms import STOP_WORDS, stem
from incidents.lessons.models import CORRECTIONS, QUOTING, Lesson, LessonKind
from incidents.lessons.written import last_change
from incidents.models import Entry, Finding, Problem

# Analysis stays within 0 and 1. Each later correction gets one more, so the newest is quoted.
FIRST_CONFIDENCE = 2
_STATES: dict[str, FindingState] = {
    LessonKind.OBSOLETE: FindingState.OBSOLETE,
    LessonKind.RULE_OUT: FindingState.RULED_OUT,
}
MAX_PASSAGE_LENGTH = 600
# The share of a quote's words that must still stand, in order.
KEPT_SHARE = 0.8

# The share of a passage's words that a repeat of another must make up, unless it is a verbatim one.
REPEATED_SHARE = 0.5
SHORTEST_VERBATIM = 3  # words

# Stems that announce a cause or a remedy, and do not say which.
_CUES = frozenset("caus fix resolv root solv workaround".split())
_TOKEN = re.compile(r"\w+|\S")
_WORD = re.compile(r"\w+")
_CLOSING_PUNCTUATION = re.compile(r"[^\w\s]{0,5}")


@dataclass(frozen=True)
class _Passage:
    entry: Entry
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.entry.text[self.start : self.end]


def apply_corrections(incident_ids: Iterable[int], **_signal: object) -> None:
    by_incident: dict[int, list[Lesson]] = defaultdict(list)
    for lesson in Lesson.objects.filter(incident_id__in=incident_ids, kind__in=CORRECTIONS).order_by("id"):
        assert lesson.incident_id
        by_incident[lesson.incident_id].append(lesson)
    for incident_id, lessons in by_incident.items():
        _correct_incident(incident_id, lessons)


def _correct_incident(incident_id: int, lessons: list[Lesson]) -> None:
    """The oldest lesson first, so that the newest has the last word."""
    entries = list(Entry.objects.filter(incident_id=incident_id).select_related("incident"))
    found = Problem.objects.filter(incident_id=incident_id).order_by("anchor")
    problems = {problem.anchor: problem for problem in found}
    revisions = [lesson for lesson in lessons if lesson.kind == LessonKind.AUTHOR and not lesson.undone]
    if revisions:
        # Whoever writes an incident says which part is which, so nothing is left to guessing.
        Finding.objects.filter(problem__incident_id=incident_id, taught_by="").delete()
    for confidence, lesson in enumerate(lessons, FIRST_CONFIDENCE):
        passage = _follow_quote(lesson, entries)
        if lesson.undone or not problems:
            continue
        problem = problems.get(lesson.anchor) or next(iter(problems.values()))
        if passage:
            _put_quote(lesson, problem, passage, lesson.finding_kind, confidence)
        elif lesson.kind == LessonKind.AUTHOR:
            # A part that an edit left alone keeps its place, below any correction that came since.
            for entry in entries:
                if (
                    entry.native_id in tuple(FindingKind)
                    and last_change(entry.native_id, revisions) is lesson
                ):
                    _put_quote(
                        lesson, problem, _Passage(entry, 0, len(entry.text)), entry.native_id, confidence
                    )
        elif not lesson.entry_native_id:
            _put_own_words(lesson, problem, confidence)
        if lesson.kind in _STATES and lesson.text:
            _drop_repeats(lesson, problem)


def _follow_quote(lesson: Lesson, entries: list[Entry]) -> _Passage | None:
    """Also keeps the lesson, undone or not, from holding any text that its ticket no longer does."""
    if lesson.kind not in QUOTING or not lesson.entry_native_id:
        return None
    # The stored text may have been masked by stricter rules since.
    quote = redact(lesson.text)
    passage = _find_passage(quote, lesson, entries)
    if passage:
        now = (passage.entry.native_id, passage.text, "")
    else:
        now = (lesson.entry_native_id, "", _length_and_digest(quote) if quote else lesson.erased)
    if now != (lesson.entry_native_id, lesson.text, lesson.erased):
        lesson.entry_native_id, lesson.text, lesson.erased = now
        lesson.save(update_fields=["entry_native_id", "text", "erased"])
    return passage


def _find_passage(quote: str, lesson: Lesson, entries: list[Entry]) -> _Passage | None:
    """Its own entry may have been edited. Elsewhere, only words that say the same are the same passage."""
    for entry in sorted(entries, key=lambda entry: entry.native_id != lesson.entry_native_id):
        span = locate(quote, entry.text) if quote else _locate_erased(lesson.erased, entry.text)
        if not span:
            continue
        passage = _Passage(entry, *span)
        if not quote or entry.native_id == lesson.entry_native_id or says_the_same(quote, passage.text):
            return passage
    return None


def _length_and_digest(quote: str) -> str:
    return f"{len(quote)}:{blake2b(quote.encode(errors='replace'), digest_size=16).hexdigest()}"


def _locate_erased(erased: str, text: str) -> tuple[int, int] | None:
    """A withdrawn ticket can come back, and an edit can be reverted."""
    if not erased:
        return None
    length = int(erased.partition(":")[0])
    for start in (found.start() for found in _TOKEN.finditer(text)):
        if _length_and_digest(text[start : start + length]) == erased:
            return start, start + length
    return None


def _rival_kinds(kind: str) -> tuple[FindingKind, ...]:
    """A passage is a workaround or a fix, not both; but one sentence can give a cause and a remedy."""
    return (FindingKind.CAUSE,) if kind == FindingKind.CAUSE else (FindingKind.WORKAROUND, FindingKind.FIX)


def _put_quote(lesson: Lesson, problem: Problem, passage: _Passage, kind: str, confidence: int) -> None:
    entry = passage.entry
    replaced = problem.findings.filter(
        entry=entry, kind__in=_rival_kinds(kind), start__lt=passage.end, end__gt=passage.start
    )
    changes: object = next(filter(None, replaced.values_list("changes", flat=True)), [])
    changes = changes or _changes_to_inherit(lesson, problem)
    replaced.delete()
    problem.findings.create(
        entry=entry,
        start=passage.start,
        end=passage.end,
        kind=kind,
        state=_STATES.get(lesson.kind, FindingState.CONFIRMED),
        confidence=confidence,
        text=passage.text,
        author=entry.author,
        created=entry.created or entry.incident.created,
        url=entry.url or entry.incident.url,
        changes=changes,
        taught_by=lesson.author,
    )


def _put_own_words(lesson: Lesson, problem: Problem, confidence: int) -> None:
    if lesson.kind in QUOTING:
        state = _STATES.get(lesson.kind, FindingState.CONFIRMED)
        written = problem.findings.filter(entry=None, kind=lesson.finding_kind, text=lesson.text)
        written.update(state=state, confidence=confidence, taught_by=lesson.author)
        return
    problem.findings.create(
        kind=lesson.finding_kind,
        state=FindingState.CONFIRMED,
        confidence=confidence,
        text=lesson.text,
        author=lesson.author,
        created=lesson.created,
        changes=_changes_to_inherit(lesson, problem),
        taught_by=lesson.author,
    )


def _changes_to_inherit(lesson: Lesson, problem: Problem) -> object:
    """Better words for a fix must not hide the versions and commits that it shipped in."""
    if lesson.finding_kind != FindingKind.FIX or lesson.kind in _STATES:
        return []
    fixes = problem.findings.filter(kind=FindingKind.FIX, state=FindingState.CONFIRMED)
    return next(filter(None, fixes.values_list("changes", flat=True)), [])


def _drop_repeats(lesson: Lesson, problem: Problem) -> None:
    """What was retired stays so, though another comment says it again."""
    offered = problem.findings.exclude(state__in=_STATES.values())
    alike = offered.filter(Q(kind__in=_rival_kinds(lesson.finding_kind)) | Q(state=FindingState.PASSAGE))
    repeats = [finding.pk for finding in alike if says_the_same(lesson.text, finding.text)]
    Finding.objects.filter(pk__in=repeats).delete()


def says_the_same(quote: str, other: str) -> bool:
    """One has all the words of the other, and little else. Another number or name makes another remedy."""
    fewer, more = sorted((_gist(quote), _gist(other)), key=len)
    is_verbatim = quote.casefold().rstrip(".") in other.casefold() and len(fewer) >= SHORTEST_VERBATIM
    return bool(fewer) and fewer <= more and (is_verbatim or len(fewer) >= REPEATED_SHARE * len(more))


def _gist(text: str) -> set[str]:
    return {stem(word) for word in _WORD.findall(text.casefold()) if word not in STOP_WORDS} - _CUES


def locate(quote: str, text: str) -> tuple[int, int] | None:
    """Where a quote stands in a text that may have been reformatted or lightly edited since."""
    if quote and (start := text.find(quote)) >= 0:
        return start, start + len(quote)
    wanted = _WORD.findall(quote.casefold())
    if not wanted:
        return None
    words = list(_WORD.finditer(text))
    spelt = [word[0].casefold() for word in words]
    densest, slack = _densest_window(wanted, spelt), len(wanted) // 4 + 1
    first = max(densest - slack, 0)
    nearby = spelt[first : densest + len(wanted) + slack]
    *blocks, _ = SequenceMatcher(None, wanted, nearby, autojunk=False).get_matching_blocks()
    if sum(block.size for block in blocks) < KEPT_SHARE * len(wanted):
        return None
    start, end = words[first + blocks[0].b].start(), words[first + blocks[-1].b + blocks[-1].size - 1].end()
    if start and text[start - 1] in "`\"'(/":
        start -= 1
    closing = _CLOSING_PUNCTUATION.match(text, end)
    return start, closing.end() if closing else end


def _densest_window(wanted: list[str], words: list[str]) -> int:
    """Where the stretch of the quote's length begins that holds most of its words."""
    missing = Counter(wanted)
    held = most = best = 0
    for position, word in enumerate(words):
        held += missing[word] > 0
        missing[word] -= 1
        if position >= len(wanted):
            left = words[position - len(wanted)]
            missing[left] += 1
            held -= missing[left] > 0
        if held > most:
            most, best = held, max(position - len(wanted) + 1, 0)
    return best
