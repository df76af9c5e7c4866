"""How often the reader, and the built-in model, quote what people marked."""

from collections import Counter
from dataclasses import dataclass, field

from incidents.analysis.findings import FindingKind, FindingState, Span, find_quotes, split_problems
from incidents.models import Finding, Problem
from incidents.reader import client
from incidents.reader.readings import readable
from incidents.storage.rows import load_documents


@dataclass
class Score:
    """Counts for "cause" and for "remedy", which is a fix or a workaround."""

    marked: Counter[str] = field(default_factory=Counter)
    quoted: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)

    def add(self, picks: client.Picks, marks: list[Finding]) -> None:
        for part in {_part(mark.kind) for mark in marks}:
            spans = [span for kind, span in picks.items() if _part(kind) == part]
            self.marked[part] += 1
            self.quoted[part] += bool(spans)
            self.right[part] += any(
                _overlap(s, mark) for s in spans for mark in marks if _part(mark.kind) == part
            )


def measure(limit: int) -> dict[str, Score]:
    """On the latest problems in which someone marked a passage. Stores nothing; raises `Unavailable`."""
    marks = Finding.objects.filter(state=FindingState.CONFIRMED).exclude(taught_by="").exclude(entry=None)
    problems = Problem.objects.filter(pk__in=marks.values("problem"), incident__in=readable())
    reader, built_in = Score(), Score()
    for problem in problems.select_related("incident").order_by("-pk")[:limit]:
        [document] = load_documents([problem.incident])
        marked = list(marks.filter(problem=problem).select_related("entry"))
        for scope in (scope for scope in split_problems(document) if scope.anchor == problem.anchor):
            quotes = find_quotes(document, scope)
            built_in.add({q.kind: q.span for q in quotes if q.state is FindingState.CONFIRMED}, marked)
            try:
                reader.add(client.pick(document, scope), marked)
            except client.Unavailable:
                raise
            except client.ReaderError:
                reader.add({}, marked)
    return {client.model_name(): reader, "built in": built_in}


def _part(kind: str) -> str:
    return "cause" if kind == FindingKind.CAUSE else "remedy"


def _overlap(span: Span, mark: Finding) -> bool:
    in_entry = mark.entry is not None and mark.entry.native_id == span.entry_id
    return in_entry and span.start < mark.end and mark.start < span.end
