"""The incident page: what is known first, then the thread that it was read from."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from incidents.alerts.models import Alert
from incidents.analysis.findings.model import FindingKind, FindingState
from incidents.analysis.query import Query
from incidents.documents import EntryKind
from incidents.matching.matcher import match
from incidents.models import Entry, Finding, Incident, Problem
from incidents.rendering.marks import Mark, Stretch
from incidents.views.alert_history import alert_history

SIMILAR_SHOWN = 5
SIMILARITY_TEXT_LENGTH = 20_000

_HEADINGS = {FindingKind.CAUSE: "Cause", FindingKind.WORKAROUND: "Do now", FindingKind.FIX: "Permanent fix"}


@dataclass(frozen=True)
class Summary:
    """A problem's findings, sorted for reading."""

    problem: Problem

    def _in_state(self, *states: FindingState) -> list[Finding]:
        return [finding for finding in self.problem.findings.all() if finding.state in states]

    @property
    def standing(self) -> list[tuple[FindingKind, str, list[Finding]]]:
        confirmed = self._in_state(FindingState.CONFIRMED)
        return [
            (kind, heading, [f for f in confirmed if f.kind == kind]) for kind, heading in _HEADINGS.items()
        ]

    @property
    def set_aside(self) -> list[tuple[str, list[Finding]]]:
        return [
            ("Only proposed", self._in_state(FindingState.PROPOSED)),
            ("Ruled out", self._in_state(FindingState.RULED_OUT, FindingState.OBSOLETE)),
        ]


@dataclass(frozen=True)
class Run:
    """Neighbouring entries that are all shown, or all folded as bot noise."""

    is_noise: bool
    entries: list[tuple[Entry, list[Stretch]]]


@require_safe
def incident_page(request: HttpRequest, pk: int) -> HttpResponse:
    incident = get_object_or_404(Incident.objects.select_related("source", "original"), pk=pk)
    problems = list(incident.problems.order_by("pk").prefetch_related("findings", "occurrences"))
    has_findings = [problem for problem in problems if problem.findings.all()]
    occurrences = {o.fingerprint: o for problem in problems for o in problem.occurrences.all()}
    context = {
        "incident": incident,
        "summaries": [Summary(problem) for problem in has_findings or problems[:1]],
        "thread": _thread(incident, problems),
        "signatures": list(occurrences.values()),
        "duplicates": Incident.objects.filter(original=incident).order_by("pk"),
        "former_keys": incident.former_keys.all(),
        "alerts": alert_history(Alert.objects.filter(match__problem__in=problems)),
    }
    return render(request, "incidents/incident.html", context)


def _thread(incident: Incident, problems: list[Problem]) -> list[Run]:
    marks: dict[int | None, list[Stretch]] = defaultdict(list)
    for problem in problems:
        for occurrence in problem.occurrences.all():
            marks[occurrence.entry_id].append(occurrence)
        for finding in problem.findings.all():
            if finding.state == FindingState.CONFIRMED:
                marks[finding.entry_id].append(Mark(finding.start, finding.end, finding.kind))

    def is_noise(entry: Entry) -> bool:
        return entry.is_bot and entry.kind == EntryKind.COMMENT and not marks[entry.pk]

    entries = incident.entries.filter(~Q(text="") | ~Q(title=""))
    return [
        Run(noise, [(entry, marks[entry.pk]) for entry in run]) for noise, run in groupby(entries, is_noise)
    ]


@require_safe
@vary_on_headers("HX-Request")
def similar_incidents(request: HttpRequest, pk: int) -> HttpResponse:
    """Loaded after the page, so that the answer does not wait for a match."""
    incident = get_object_or_404(Incident, pk=pk)
    opening = incident.entries.values_list("text", flat=True).first() or ""
    original = incident.original_id or incident.pk
    family = Incident.objects.filter(Q(pk=original) | Q(original=original))
    query = Query(f"{incident.title}\n\n{opening[:SIMILARITY_TEXT_LENGTH]}")
    answer = match(query, limit=SIMILAR_SHOWN, among=Problem.objects.exclude(incident__in=family))
    template = "incidents/_similar.html" if "HX-Request" in request.headers else "incidents/similar.html"
    return render(request, template, {"incident": incident, "candidates": answer.matches})
