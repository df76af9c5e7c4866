"""What `match()` returns."""

from dataclasses import dataclass, field
from enum import StrEnum

from incidents.models import Incident, Problem
from incidents.storage.quotes import Quotes as Quotes
from incidents.storage.quotes import best_quotes as best_quotes


class Verdict(StrEnum):
    KNOWN = "known"
    POSSIBLE = "possible"
    NEW = "new"


class EvidenceKind(StrEnum):
    SIGNATURE = "signature"  # both carry it
    ALERT = "alert"  # the ticket names this alert
    PLACE = "place"  # the same workload, host family or cluster
    WORDS = "words"
    DUPLICATE = "duplicate"  # the evidence stands in a duplicate of the ticket
    AGREEMENT = "agreement"  # another ticket gives the same cause
    TRACKED = "tracked"  # a bot filed it and nobody answered
    TAUGHT = "taught"  # a confirmation or a pinned rule
    DIFFERS = "differs"  # against: the same symptom with another detail
    MISSING = "missing"  # against: a telling part of the query is not in the ticket
    TELLS_APART = "tells_apart"  # neither: seeing this would point to this ticket among its look-alikes


@dataclass(frozen=True, slots=True)
class Evidence:
    kind: EvidenceKind
    text: str
    fingerprint: str = ""  # of the signature that it is about, if any

    @property
    def against(self) -> bool:
        return self.kind in (EvidenceKind.DIFFERS, EvidenceKind.MISSING)


@dataclass(frozen=True, slots=True)
class Candidate:
    problem: Problem  # with its incident and source loaded
    confidence: float
    quotes: Quotes
    evidence: list[Evidence] = field(default_factory=list)

    @property
    def incident(self) -> Incident:
        return self.problem.incident


@dataclass(frozen=True, slots=True)
class OtherError:
    """Something else that was wrong in the log, and the incident that explains it, if any."""

    line: str
    incident: Incident | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    verdict: Verdict
    matches: list[Candidate]  # ranked, whatever the verdict; each incident once
    runbook: Incident | None = None
    ambiguous: bool = False  # several causes share the symptom
    deciding_lines: tuple[str, ...] = ()  # of the query's log, verbatim; the most telling comes first
    other_errors: tuple[OtherError, ...] = ()
    no_error_found: bool = False  # a log was given, and nothing in it is wrong
