"""The quotes that are shown for a problem."""

from collections.abc import Iterable
from dataclasses import dataclass

from incidents.analysis.findings.model import FindingKind, FindingState
from incidents.models import Finding


@dataclass(frozen=True, slots=True)
class Quotes:
    """The best confirmed finding of each kind."""

    cause: Finding | None = None
    workaround: Finding | None = None
    fix: Finding | None = None
    passages: tuple[Finding, ...] = ()  # worth reading, in thread order; they claim nothing


def best_quotes(problem_ids: Iterable[int]) -> dict[int, Quotes]:
    """One query, and an item for every id."""
    best: dict[int, dict[str, Finding]] = {problem_id: {} for problem_id in problem_ids}
    for finding in Finding.objects.filter(problem_id__in=best, state=FindingState.CONFIRMED):
        best[finding.problem_id].setdefault(finding.kind, finding)
    return {
        problem_id: Quotes(
            kinds.get(FindingKind.CAUSE), kinds.get(FindingKind.WORKAROUND), kinds.get(FindingKind.FIX)
        )
        for problem_id, kinds in best.items()
    }
