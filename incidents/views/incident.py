"""The incident page: what is known first, then the thread that it was read from."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe
from django.views.decorators.vary import vary_on_headers

from incidents.alerts.models import Alert
from incidents.analysis.findings.model import FindingKind, FindingState
from incidents.analysis.query import Query
from incidents.documents import EntryKind
from incidents.matching.answer import Verdict
from incidents.matching.matcher import match
from incidents.models import Entry, Finding, Incident, Problem
from incidents.reader.readings import want
from incidents.rendering.marks import Mark, Stretch
from incidents.storage import remove_incidents
from incidents.storage.quotes import Quotes
from incidents.views.alert_history import alert_history
from seenbefore.accounts.access import admin_required

SIMILAR_SHOWN = 5
SIMILARITY_TEXT_LENGTH = 20_000


@dataclass(frozen=True)
class Summary:
    """A problem's findings, sorted for reading. Unlike an answer, it shows all that were stated."""

    problem: Problem

    @cached_property
    def quotes(self) -> Quotes:
        return Quotes.of(self.problem.findings.all())

    @cached_property
    def stated(self) -> dict[str, list[Finding]]:
        confirmed = self._in_state(FindingState.CONFIRMED)
        return {kind: [finding for finding in confirmed if finding.kind == kind] for kind in FindingKind}

    @property
    def shipped(self) -> list[Finding]:
        return self._in_state(FindingState.SHIPPED)

    @property
    def set_aside(self) -> list[Finding]:
        return self._in_state(FindingState.RULED_OUT, FindingState.OBSOLETE)

    def _in_state(self, *states: FindingState) -> list[Finding]:
        return [finding for finding in self.problem.findings.all() if finding.state in states]


@dataclass(frozen=True)
class Run:
    """Neighbouring entries that are all shown, or all folded as bot noise."""

    is_noise: bool
    entries: list[tuple[Entry, list[Stretch], list[Finding]]]


@require_safe
def incident_page(request: HttpRequest, pk: int) -> HttpResponse:
    incident = get_object_or_404(Incident.objects.select_related("source", "original"), pk=pk)
    want([incident.pk])
    problems = list(incident.problems.order_by("pk").prefetch_related("findings", "occurrences"))
    has_findings = [problem for problem in problems if problem.findings.all()]
    occurrences = {o.fingerprint: o for problem in problems for o in problem.occurrences.all()}
    summaries = [Summary(problem) for problem in has_findings or problems[:1]]
    context = {
        "incident": incident,
        "summaries": summaries,
        "thread": _thread(incident, problems, summaries),
        "signatures": sorted(occurrences.values(), key=lambda o: (not o.signature.is_telling, not o.detail)),
        "duplicates": Incident.objects.filter(original=incident).order_by("pk"),
        "former_keys": incident.former_keys.all(),
        "alerts": alert_history(Alert.objects.filter(match__problem__in=problems)),
    }
    return render(request, "incidents/incident.html", context)


def _thread(incident: Incident, problems: list[Problem], summaries: list[Summary]) -> list[Run]:
    marks: dict[int | None, list[Stretch]] = defaultdict(list)
    findings: dict[int | None, list[Finding]] = defaultdict(list)
    for problem in problems:
        for finding in problem.findings.all():
            findings[finding.entry_id].append(finding)
        for occurrence in problem.occurrences.all():
            marks[occurrence.entry_id].append(occurrence)
    for summary in summaries:
        for kind, shown in [*summary.stated.items(), ("passage", summary.quotes.passages)]:
            for finding in shown:
                marks[finding.entry_id].append(Mark(finding.start, finding.end, kind))

    def is_noise(entry: Entry) -> bool:
        return entry.is_bot and entry.kind == EntryKind.COMMENT and not marks[entry.pk]

    entries = incident.entries.filter(~Q(text="") | ~Q(title=""))
    return [
        Run(noise, [(entry, marks[entry.pk], findings[entry.pk]) for entry in run])
        for noise, run in groupby(entries, is_noise)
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
    context = {"incident": incident, "candidates": answer.matches, "is_alone": answer.verdict == Verdict.NEW}
    return render(request, template, context)


@admin_required
@require_http_methods(["GET", "POST"])
def remove_incident(request: HttpRequest, pk: int) -> HttpResponse:
    incident = get_object_or_404(Incident.objects.select_related("source"), pk=pk)
    if not incident.is_imported:
        raise PermissionDenied("Only what was imported can be removed here. A sync would bring this back.")
    if request.method == "GET":
        return render(request, "incidents/remove.html", {"incident": incident})
    remove_incidents(Incident.objects.filter(pk=pk))
    messages.success(request, f"Removed {incident}.")
    return redirect("search")
