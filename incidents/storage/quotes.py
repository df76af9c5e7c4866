"""The quotes that are shown for a problem."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from django.dispatch import Signal

from incidents.analysis.findings.model import MOST_PASSAGES, FindingKind, FindingState
from incidents.models import Finding

# Sent with `problem_ids` whenever their quotes are read for a match, a search or a message.
quotes_shown = Signal()


@dataclass(frozen=True, slots=True)
class Quotes:
    """What a thread states, and the key passages that stand in where it states nothing."""

    cause: Finding | None = None
    workaround: Finding | None = None
    fix: Finding | None = None
    passages: tuple[Finding, ...] = ()  # worth reading, in thread order; they claim nothing
    shipped: tuple[dict[str, Any], ...] = ()  # like `Finding.changes`, for a fix that has no quote
    retired_fix: Finding | None = None  # one that a person marked as obsolete

    @property
    def best_passage(self) -> Finding | None:
        """For a place with room for only one."""
        return max(self.passages, key=lambda passage: passage.confidence, default=None)

    @classmethod
    def of(cls, findings: Iterable[Finding]) -> Self:
        """From all the findings of one problem."""
        stated: dict[str, Finding] = {}
        by_state: dict[str, list[Finding]] = {state: [] for state in FindingState}
        for finding in sorted(findings, key=lambda finding: -finding.confidence):
            by_state[finding.state].append(finding)
        for finding in by_state[FindingState.CONFIRMED]:
            stated.setdefault(finding.kind, finding)
        fix = stated.get(FindingKind.FIX)
        shipped = [change for finding in by_state[FindingState.SHIPPED] for change in finding.changes]
        settled = [*stated.values(), *by_state[FindingState.RULED_OUT], *by_state[FindingState.OBSOLETE]]
        return cls(
            cause=stated.get(FindingKind.CAUSE),
            workaround=stated.get(FindingKind.WORKAROUND),
            fix=fix,
            passages=_passages(by_state[FindingState.PASSAGE] + by_state[FindingState.PROPOSED], settled),
            shipped=() if fix and fix.changes else tuple(shipped),
            retired_fix=next((f for f in by_state[FindingState.OBSOLETE] if f.kind == FindingKind.FIX), None),
        )


def best_quotes(problem_ids: Iterable[int]) -> dict[int, Quotes]:
    """One query, and an item for every id."""
    findings: dict[int, list[Finding]] = {problem_id: [] for problem_id in problem_ids}
    for finding in Finding.objects.filter(problem_id__in=findings):
        findings[finding.problem_id].append(finding)
    quotes_shown.send(Quotes, problem_ids=list(findings))
    return {problem_id: Quotes.of(found) for problem_id, found in findings.items()}


def _passages(passages: list[Finding], settled: list[Finding]) -> tuple[Finding, ...]:
    """A passage that a person or the reader has since given a name is not shown twice."""
    unnamed = [passage for passage in passages if not any(_overlap(passage, other) for other in settled)]
    best = sorted(unnamed, key=lambda passage: -passage.confidence)[:MOST_PASSAGES]
    return tuple(sorted(best, key=_place_in_thread))


def _place_in_thread(finding: Finding) -> tuple[float, int, int]:
    return finding.created.timestamp() if finding.created else 0, finding.entry_id or 0, finding.start


def _overlap(one: Finding, other: Finding) -> bool:
    return one.entry_id == other.entry_id and one.start < other.end and other.start < one.end
