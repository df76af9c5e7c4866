"""What a finding is, and the part of a document that it is about."""

from dataclasses import dataclass
from enum import StrEnum

from incidents.documents import Change

LONGEST_QUOTE = 600  # characters
MOST_PASSAGES = 4
CERTAIN = 1.0  # the confidence of what a heading or a merged change states; a model's conclusion has less


class FindingKind(StrEnum):
    CAUSE = "cause"
    WORKAROUND = "workaround"  # do this now
    FIX = "fix"  # permanent


class FindingState(StrEnum):
    CONFIRMED = "confirmed"  # a cause that stands, a remedy that was applied or that a runbook prescribes
    PASSAGE = "passage"  # worth reading, and claims nothing; its kind is only the likeliest
    PROPOSED = "proposed"  # a passage that offers a remedy which nobody is known to have applied
    SHIPPED = "shipped"  # the releases and commits of a fix that nobody described
    RULED_OUT = "ruled_out"  # a theory that proved wrong, a remedy that was rejected or did not work
    OBSOLETE = "obsolete"  # set by people only


@dataclass(frozen=True)
class Span:
    """A stretch of one entry's text."""

    entry_id: str
    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class ProblemScope:
    """The part of a document that is about one problem."""

    anchor: str  # empty for the main problem; otherwise stable while the document is edited elsewhere
    title: str  # empty for the main problem
    spans: tuple[Span, ...]


Scope = ProblemScope  # its released name


@dataclass(frozen=True, kw_only=True)
class Quote:
    """A verbatim passage that gives a cause or a remedy."""

    kind: FindingKind
    state: FindingState
    span: Span  # with no entry id if it comes from the ticket's own fields
    text: str
    confidence: float
    changes: tuple[Change, ...] = ()
    template: int | None = None  # of the sentence that it was chosen for; see `Sentence.template`
