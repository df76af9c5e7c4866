"""Choose what a problem states as its cause and remedies, and the key passages beside them."""

from collections.abc import Iterator, Set
from dataclasses import replace

import numpy as np

from incidents.analysis.findings.changes import find_changes
from incidents.analysis.findings.dead_ends import mark_dead_ends
from incidents.analysis.findings.features import Mask, describe
from incidents.analysis.findings.model import (
    LONGEST_QUOTE,
    MOST_PASSAGES,
    FindingKind,
    FindingState,
    Quote,
    Scope,
    Span,
)
from incidents.analysis.findings.passages import Passages
from incidents.analysis.findings.runbooks import runbook_chances
from incidents.analysis.findings.scorer import COMPETING, NEVER, Label, Scorer, chances, shipped_scorer
from incidents.analysis.findings.sentences import Sentence, read_sentences
from incidents.documents import Change, Document, Status, TicketType

# The model's chance from which a passage is stated. Plain words such as "caused by" lower it, and so does a
# ticket that ended as fixed: on a tracker that the model has not seen, they tell more than its own chance.
LEAST_CHANCE = {(False, False): 0.75, (False, True): 0.6, (True, False): 0.35, (True, True): 0.25}
LEAST_LEADING_CHANCE = 0.08
LEAST_PROPOSED_CHANCE = 0.15
RIVAL_CHANCE = 0.15
ANSWERED = 0.3
REMEDIES = slice(Label.FIX, Label.WORKAROUND + 1)
LEAST_PASSAGE_CHANCE = 0.015
LEAST_RULED_OUT_CHANCE = 0.6
PROPOSAL_WEIGHT = 0.15  # among passages, beside a cause's or remedy's 1
MOST_RULED_OUT = 3

LABELS = {
    FindingKind.CAUSE: Label.CAUSE,
    FindingKind.FIX: Label.FIX,
    FindingKind.WORKAROUND: Label.WORKAROUND,
}
EXPLAINS = (
    "says:names_cause",
    "says:because",
    "says:consequence",
    "says:condition",
    "says:omission",
    "says:defect",
)
NOWHERE = Span("", 0, 0)


def find_quotes(
    document: Document, scope: Scope, scorer: Scorer | None = None, boilerplate: Set[int] = frozenset()
) -> list[Quote]:
    """At most one stated quote of each kind, what was ruled out, then the key passages in thread order."""
    sentences = read_sentences(document, scope, boilerplate)
    quotes = Selection(document, sentences, scorer or shipped_scorer()).quotes() if sentences else []
    if document.type is TicketType.RUNBOOK or not (changes := find_changes(document, scope)):
        return quotes
    for place, quote in enumerate(quotes):
        if quote.kind is FindingKind.FIX and quote.state is FindingState.CONFIRMED:
            quotes[place] = replace(quote, changes=changes)
            return quotes
    # On a ticket that is not fixed, a version that somebody mentions may be that of another fix.
    if document.status is Status.FIXED or any(change.title for change in changes):
        return [_undescribed_fix(changes), *quotes]
    return quotes


def _undescribed_fix(changes: tuple[Change, ...]) -> Quote:
    """A merged change's title is its own message. Without one, only the changes are shown."""
    title = next((change.title for change in changes if change.title), "")
    return Quote(
        kind=FindingKind.FIX,
        state=FindingState.CONFIRMED if title else FindingState.SHIPPED,
        span=NOWHERE,
        text=title[:LONGEST_QUOTE] or ", ".join(change.name for change in changes),
        confidence=1.0,
        changes=changes,
    )


class Selection:
    """Turns one problem's sentences into quotes."""

    def __init__(self, document: Document, sentences: list[Sentence], scorer: Scorer) -> None:
        self.sentences = sentences
        self.features = describe(document, sentences)
        self.has = has = self.features.has
        self.passages = Passages(sentences, self.features)
        self.is_runbook = document.type is TicketType.RUNBOOK
        self.is_statement = ~has("form:log", "question") & self.passages.free
        self.is_offer = has("form:uploaded", "form:unticked") | (has("under:plan") & ~has("form:ticked"))
        if self.is_runbook:
            self.chances = runbook_chances(sentences, self.features) * self.is_statement[:, None]
        else:
            scores = scorer.scores(self.features)
            scores[~self.is_statement] = NEVER
            scores[self.is_offer | has("form:merged", "form:commit"), REMEDIES] = NEVER
            scores[has("form:merged"), Label.CAUSE] = NEVER
            mark_dead_ends(sentences, self.features, scores)
            self.chances = chances(scores)
        if document.type is TicketType.FEATURE:
            self.chances[:, Label.CAUSE] = 0

    def quotes(self) -> list[Quote]:
        ruled_out = list(self._ruled_out())
        cause, fix, workaround = map(self._under_its_heading, LABELS)
        cause = cause or self._conclusion(FindingKind.CAUSE)
        # A bare title says less than a person's account of the fix; a whole message says more.
        if self.has("form:commit").any():
            fix = fix or self._merged_message()
        fix = fix or self._conclusion(FindingKind.FIX) or self._merged_message()
        workaround = workaround or self._conclusion(FindingKind.WORKAROUND)
        return [*filter(None, (cause, workaround, fix)), *ruled_out, *self._key_passages()]

    def _under_its_heading(self, kind: FindingKind) -> Quote | None:
        has = self.has
        below = has(f"under:{kind}")
        if kind is FindingKind.FIX and not below.any():
            below = has("under:plan") & has("form:ticked")  # an action item that was done
        if not below.any():
            return None
        if kind is FindingKind.CAUSE:
            opens = below & self.is_statement
            is_evasive = has("says:unknown", "opens:investigate")  # such as a form's "Describe what failed"
            # What follows the cause often lacks a heading of its own.
            below = below & ~(has("opens_paragraph") & self._barred(kind))
        else:
            opens = below & ~has("question") & self.passages.free
            is_evasive = has("says:unknown")
            if kind is FindingKind.FIX and not self.is_runbook:
                # Until a ticket is fixed, its "Solution" may be only a proposal.
                is_evasive = is_evasive | (~has("fixed") & has("says:proposal", "says:future", "opens:do"))
        if not opens.any() or is_evasive[first := int(opens.argmax())]:
            return None
        return self._stated(kind, self.passages.whole(first, below.tolist()), 1)

    def _merged_message(self) -> Quote | None:
        """The first, from its title on; or from where it says what it does, if the cause stood between."""
        has, free = self.has, np.array(self.passages.free)
        titles = (has("form:merged") & free).nonzero()[0].tolist()
        if not titles:
            return None
        in_body = has("form:commit", "form:log").tolist()
        run = self.passages.whole(titles[0], in_body)
        says_what = has("form:commit") & has("says:patch_does", "opens:do", "opens:does") & free
        for row in says_what.nonzero()[0].tolist()[:1]:
            if row not in run and self.sentences[row].adjoins(self.sentences[run.start]):
                run = self.passages.whole(row, in_body)
        return self._stated(FindingKind.FIX, run, 1)

    def _conclusion(self, kind: FindingKind) -> Quote | None:
        weights = self.chances[:, LABELS[kind]]
        if weights.sum() < min(LEAST_CHANCE.values()) / 2:
            return None
        in_plain_words = self._plain_words(kind) | self.is_runbook
        barred = self._barred(kind).tolist()
        # The best sentence in plain words, or else the best of all.
        candidates = (
            [weights * in_plain_words, weights * self.has(*EXPLAINS)]
            if kind is FindingKind.CAUSE
            else [weights * in_plain_words]
        )
        for among in candidates:
            among = among * self.passages.free
            if among.max() < LEAST_LEADING_CHANCE:
                continue
            run = self.passages.around(int(among.argmax()), weights.tolist(), barred)
            inside = self.chances[run.start : run.stop, : len(COMPETING)].sum(axis=0).clip(max=1)
            chance = inside[LABELS[kind]]
            if kind is not FindingKind.CAUSE:
                # Which of the two it is matters less than that it is a remedy.
                chance = 1 - (1 - inside[REMEDIES]).prod() if chance >= inside[REMEDIES].max() else 0
            if chance >= LEAST_CHANCE[in_plain_words[run].any(), self.has("fixed")[0]]:
                return self._stated(kind, run, chance)
        return None

    def _plain_words(self, kind: FindingKind) -> Mask:
        has = self.has
        if kind is FindingKind.CAUSE:
            return has("says:states_cause")
        # "Updated the imports" is a deed too, but not where a patch is being reviewed.
        is_deed = has("opens_in_past_tense", "says:did", "says:first_aid", "says:shipped", "says:now")
        is_deed &= not has("says:review").sum() > 1 and not (has("says:patch") & has("says:upload")).any()
        is_done = (is_deed | has("says:patch_does")) & ~has("says:proposal", "says:future", "says:testing")
        return (
            has(f"says:states_{kind}") & (has("fixed") | ~has("says:proposal", "says:future", "says:guess"))
            | (is_done & has("fixed"))
            | has("form:action_log")
        )

    def _barred(self, kind: FindingKind) -> Mask:
        """Sentences that are about something else: a cause ends where the remedy starts, and the reverse."""
        cause, remedy = self.chances[:, Label.CAUSE], self.chances[:, REMEDIES].max(axis=1)
        own, other = (cause, remedy) if kind is FindingKind.CAUSE else (remedy, cause)
        return (other > np.maximum(own, RIVAL_CHANCE)) | self.has("form:merged")

    def _ruled_out(self) -> Iterator[Quote]:
        weights = self.chances[:, Label.RULED_OUT]
        for row in (weights >= LEAST_RULED_OUT_CHANCE).nonzero()[0].tolist()[:MOST_RULED_OUT]:
            is_remedy = self.has("opens:did", "opens:first_aid", "says:attempt")[row]
            kind = FindingKind.FIX if is_remedy else FindingKind.CAUSE
            if self.passages.free[row]:
                yield self._quote(kind, FindingState.RULED_OUT, range(row, row + 1), weights[row])

    def _key_passages(self) -> list[Quote]:
        if self.is_runbook:
            return []
        proposals = np.maximum(self.chances[:, Label.PROPOSED], (self.is_offer & self.is_statement) / 2)
        is_proposal = self.is_offer | (
            self.has("says:proposal", "says:future") & (proposals > LEAST_PROPOSED_CHANCE)
        )
        parts = self.chances[:, : len(COMPETING)].copy()
        parts[:, Label.FIX] += PROPOSAL_WEIGHT * proposals * is_proposal
        weights = parts.sum(axis=1) * (self.features.column("length") > 0.6)
        barred = self.has("form:merged").tolist()
        found = {}
        for _ in range(MOST_PASSAGES):
            weights *= self.passages.free
            if weights[leader := int(weights.argmax())] < LEAST_PASSAGE_CHANCE:
                break
            run = self.passages.around(leader, weights.tolist(), barred)
            inside = parts[run.start : run.stop].sum(axis=0)
            kind = list(LABELS)[inside.argmax()]
            is_offered = is_proposal[leader] and kind is not FindingKind.CAUSE
            state = FindingState.PROPOSED if is_offered else FindingState.PASSAGE
            found[run.start] = self._quote(kind, state, run, inside.max())
        return [found[start] for start in sorted(found)]

    def _stated(self, kind: FindingKind, run: range, chance: float) -> Quote:
        # With an answer at hand, another passage of its kind must be much likelier to be worth reading.
        self.chances[:, LABELS[kind]] *= ANSWERED
        return self._quote(kind, FindingState.CONFIRMED, run, chance)

    def _quote(self, kind: FindingKind, state: FindingState, run: range, chance: float) -> Quote:
        span, text = self.passages.take(run)
        template = next(filter(None, (self.sentences[row].template for row in run)), None)
        confidence = round(min(float(chance), 1), 3)
        return Quote(kind=kind, state=state, span=span, text=text, confidence=confidence, template=template)
