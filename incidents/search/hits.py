"""What a search found, and the rows of one page of it, each with the stretch of text that shows why."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote

from django.db.models import Q, QuerySet
from django.urls import reverse

from incidents.analysis.terms import STOP_WORDS, stem
from incidents.documents import cited
from incidents.matching.answer import Answer, Candidate, Evidence
from incidents.models import Entry, Incident, Problem
from incidents.plain_text import without_colours
from incidents.rendering.marks import Mark
from incidents.search.words import phrase_pattern, singular
from incidents.storage.quotes import Quotes, best_quotes

LENGTH = 220
LEAD_IN = 50
MAX_MARKS = 200
SHORT_WORD = 3
FRAGMENT_WORDS = 4

_PART = re.compile(r"[A-Z]?[a-z]+\d*|[^\W_]+")
_MARKUP = re.compile(r"`{3,}\w*|`|^#+ |^> ", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Snippet:
    text: str
    marks: list[Mark]
    url: str  # of its entry on the incident's page
    duplicate: str  # the key of the duplicate that it is from, if it is


class _Source(NamedTuple):
    """An entry that could give the snippet. The best is the greatest."""

    is_the_section: bool  # that the row names
    word_count: int
    is_own: bool
    is_human: bool
    earliness: int  # minus the entry's id
    incident_id: int
    duplicate: str
    text: str


class Highlighter:
    def __init__(self, words: Iterable[str], phrases: Iterable[str]) -> None:
        parts = {part.lower() for word in words for part in _PART.findall(word) if len(part) > 1}
        self._roots = sorted(set(map(_root, parts - STOP_WORDS)), key=len, reverse=True)
        self._phrases = [re.compile(phrase_pattern(phrase), re.IGNORECASE) for phrase in phrases]
        any_phrase = "|".join(phrase.pattern for phrase in self._phrases) or "(?!)"
        self._pattern = re.compile("|".join([f"(?P<phrase>(?i:{any_phrase}))", *map(_forms, self._roots)]))

    def marks(self, text: str) -> list[Mark]:
        marks: list[Mark] = []
        for hit in islice(self._pattern.finditer(text), MAX_MARKS):
            start = hit.start()
            if marks and marks[-1].end == start:
                marks[-1] = Mark(marks[-1].start, hit.end())
            elif not text[start - 1 : start].isalpha() or text[start].isupper() or hit["phrase"]:
                marks.append(Mark(start, hit.end()))
        return marks

    def snippets(self, problems: Mapping[int, Problem]) -> dict[int, Snippet]:
        """By incident: from the problem's section, or the entry with most of the words. One query."""
        if not self._roots and not self._phrases:
            return {}
        incidents = Incident.objects.filter(Q(pk__in=problems) | Q(original__in=problems))
        entries = Entry.objects.filter(incident__in=incidents).values_list(
            "pk", "incident_id", "incident__original_id", "incident__key", "is_bot", "title", "text"
        )
        best: dict[int, _Source] = {}
        for pk, incident_id, original_id, key, is_bot, title, text in entries:
            text = f"{title}\n{text}"
            lowered = text.lower()
            count = sum(root in lowered for root in self._roots)
            count += sum(bool(phrase.search(text)) for phrase in self._phrases)
            is_own = incident_id in problems
            shown = incident_id if is_own else original_id
            if count and shown:
                is_the_section = bool(title) and title == problems[shown].title
                duplicate = "" if is_own else cited(key)
                source = _Source(is_the_section, count, is_own, not is_bot, -pk, incident_id, duplicate, text)
                best[shown] = max(source, best.get(shown, source))
        return {pk: self._snippet(source) for pk, source in best.items()}

    def _snippet(self, source: _Source) -> Snippet:
        text = " ".join(_MARKUP.sub("", without_colours(source.text)).split())
        marks = self.marks(text)

        def variety(first: int) -> int:
            near = (
                mark for mark in marks[first : first + 12] if mark.end < marks[first].start + LENGTH - LEAD_IN
            )
            return len({text[mark.start : mark.end].lower() for mark in near})

        focus = marks[max(range(len(marks)), key=variety)].start if marks else 0
        start = 0 if focus <= LEAD_IN else text.find(" ", focus - LEAD_IN, focus) + 1 or focus - LEAD_IN
        end = start + LENGTH
        excerpt = f"{'… ' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}"
        # Within a long entry, browsers go on to the words of a text fragment.
        first_words = text[text.rfind(" ", 0, focus) + 1 : end].split()[:-1][:FRAGMENT_WORDS]
        within = f":~:text={quote(' '.join(first_words), safe='').replace('-', '%2D')}" if start else ""
        url = reverse("incident", args=[source.incident_id], fragment=f"entry-{-source.earliness}{within}")
        return Snippet(excerpt, self.marks(excerpt), url, source.duplicate)


def _forms(root: str) -> str:
    """A short word begins too many others: "no" must not mark "node"."""
    ending = "(?:s|[a-z]?ed|[a-z]?ing)?(?![a-z])" if len(root) <= SHORT_WORD else "[a-z]{0,7}"
    return f"(?i:{re.escape(root)}){ending}"


def _root(word: str) -> str:
    """What every form begins with: "director" for "directory", whose stem is "directori"."""
    root = stem(singular(word))
    while not word.startswith(root):
        root = root[:-1]
    return root or word


@dataclass(frozen=True, slots=True)
class Hit:
    problem: Problem
    quotes: Quotes
    title_marks: list[Mark]
    snippet: Snippet | None
    evidence: list[Evidence]
    lacking: list[str]  # the words of the search that it does not have

    @property
    def incident(self) -> Incident:
        return self.problem.incident


@dataclass(frozen=True, kw_only=True)
class Results:
    ids: list[int] | QuerySet[Incident, int]  # of incidents, best first
    incidents: QuerySet[Incident]  # the same ones, for counting
    problem_ids: Mapping[int, int] = field(default_factory=dict)  # by incident; else its main problem
    highlighter: Highlighter = field(default_factory=lambda: Highlighter((), ()))
    corrected: str = ""  # what was searched for instead of what was typed
    approximate: bool = False  # no incident has all the words
    lacking: Mapping[int, list[str]] = field(default_factory=dict)  # words, by incident
    filtered_out: bool = False  # something was found, and the filters hide it all
    answer: Answer | None = None  # for a log; it takes no notice of filters

    def hits(self, incident_ids: Iterable[int]) -> list[Hit]:
        """The rows for a slice of `ids`, in at most three queries."""
        incident_ids = list(incident_ids)
        chosen = [self.problem_ids[pk] for pk in incident_ids if pk in self.problem_ids]
        others = [pk for pk in incident_ids if pk not in self.problem_ids]
        rows = Problem.objects.filter(Q(pk__in=chosen) | Q(incident__in=others, anchor=""))
        problems = {problem.incident_id: problem for problem in rows.select_related("incident__source")}
        quotes = best_quotes(problem.pk for problem in problems.values())
        snippets = self.highlighter.snippets(problems)
        candidates: list[Candidate] = self.answer.matches if self.answer else []
        evidence = {candidate.incident.pk: candidate.evidence for candidate in candidates}
        return [
            Hit(
                problem,
                quotes[problem.pk],
                self.highlighter.marks(str(problem)),
                snippets.get(pk),
                evidence.get(pk, []),
                self.lacking.get(pk, []),
            )
            for pk in incident_ids
            if (problem := problems.get(pk))
        ]
