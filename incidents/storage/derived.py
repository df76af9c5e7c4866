"""Replacing the problems, signatures, findings and terms of incidents."""

from collections.abc import Iterator
from typing import Any

from django.dispatch import Signal

from incidents.analysis.pipeline import Analysis, ProblemAnalysis
from incidents.documents import Document
from incidents.models import Finding, Occurrence, Problem, ProblemTerms
from incidents.storage.boilerplate import learn_boilerplate
from incidents.storage.bulk import insert_rows
from incidents.storage.index import term_index
from incidents.storage.rows import changes_as_json

# Sent with `analysed`, each rebuilt incident's Analysis by its id, before people's lessons are laid over.
findings_written = Signal()

EntryIds = dict[tuple[int, str], int]
_OCCURRENCE_COLUMNS = ("problem_id", "entry_id", "start", "end", "fingerprint", "kind", "symptom", "detail")
_FINDING_COLUMNS = (
    *("problem_id", "entry_id", "start", "end", "kind", "state", "confidence", "text"),
    *("author", "created", "url", "changes", "taught_by", "template"),
)


def write_problems(analysed: dict[int, Analysis], entry_ids: EntryIds, existing: list[int]) -> None:
    old = {(p.incident_id, p.anchor): p.pk for p in Problem.objects.filter(incident_id__in=existing)}
    if old:
        for model in (Occurrence, Finding, ProblemTerms):
            model.objects.filter(problem_id__in=old.values()).delete()
        term_index().remove(list(old.values()))
    pairs = [
        (_problem(incident_id, found, old.pop((incident_id, found.scope.anchor), None)), found)
        for incident_id, analysis in analysed.items()
        for found in analysis.problems
    ]
    Problem.objects.filter(pk__in=old.values()).delete()
    Problem.objects.bulk_update([problem for problem, _ in pairs if problem.pk], ["title", "unanswered"])
    Problem.objects.bulk_create([problem for problem, _ in pairs if not problem.pk])

    insert_rows(
        Occurrence, _OCCURRENCE_COLUMNS, (row for pair in pairs for row in _occurrences(*pair, entry_ids))
    )
    findings = (
        row for p, found in pairs for row in _findings(p, found, analysed[p.incident_id].document, entry_ids)
    )
    insert_rows(Finding, _FINDING_COLUMNS, findings)
    insert_rows(ProblemTerms, ("problem_id", "packed"), ((p.pk, found.profile.pack()) for p, found in pairs))
    term_index().add([(problem.pk, found.profile.index_terms()) for problem, found in pairs])
    learn_boilerplate({quote.template for _, found in pairs for quote in found.quotes if quote.template})
    if existing:
        findings_written.send(Finding, analysed={pk: analysed[pk] for pk in existing})


def _problem(incident_id: int, found: ProblemAnalysis, pk: int | None) -> Problem:
    scope = found.scope
    return Problem(
        pk=pk, incident_id=incident_id, anchor=scope.anchor, title=scope.title, unanswered=found.unanswered
    )


def _occurrences(problem: Problem, found: ProblemAnalysis, entry_ids: EntryIds) -> Iterator[tuple[Any, ...]]:
    for signature, span in found.signatures.items():
        place = (problem.pk, entry_ids.get((problem.incident_id, span.entry_id)), span.start, span.end)
        yield (*place, signature.fingerprint, signature.kind, signature.symptom, signature.detail)


def _findings(
    problem: Problem, found: ProblemAnalysis, document: Document, entry_ids: EntryIds
) -> Iterator[tuple[Any, ...]]:
    entries = {entry.native_id: entry for entry in document.entries}
    for quote in found.quotes:
        span = quote.span
        place = (problem.pk, entry_ids.get((problem.incident_id, span.entry_id)), span.start, span.end)
        if entry := entries.get(span.entry_id):
            credit = (entry.author, entry.created or document.created, entry.url or document.url)
        else:
            credit = ("", document.resolved or document.updated or document.created, document.url)
        content = (quote.kind, quote.state, quote.confidence, quote.text)
        yield (*place, *content, *credit, changes_as_json(quote.changes), "", quote.template)
