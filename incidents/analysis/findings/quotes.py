"""Choose what a problem states as its cause and remedies, and the key passages beside them."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace

import numpy as np

from incidents.analysis.findings.changes import find_changes
from incidents.analysis.findings.dead_ends import asides, ruled_out
from incidents.analysis.findings.features import Mask, Matrix, describe
from incidents.analysis.findings.model import (
    CERTAIN,
    LONGEST_QUOTE,
    MOST_PASSAGES,
    FindingKind,
    FindingState,
    ProblemScope,
    Quote,
    Span,
)
from incidents.analysis.findings.passages import Passages
from incidents.analysis.findings.runbooks import runbook_chances
from incidents.analysis.findings.scorer import COMPETING, NEVER, Label, Scorer, chances, shipped_scorer
from incidents.analysis.findings.sentences import Sentence, read_sentences
from incidents.documents import Document, Status, TicketType

CAUSE, FIX, WORKAROUND = FindingKind.CAUSE, FindingKind.FIX, FindingKind.WORKAROUND
LABELS = {CAUSE: Label.CAUSE, FIX: Label.FIX, WORKAROUND: Label.WORKAROUND}
REMEDIES = slice(Label.FIX, Label.WORKAROUND + 1)
EXPLANATIONS = ("says:because", "says:consequence", "says:omission")
ACTIONS = ("deed", "identifier", "says:did", "says:does", "says:first_aid", "says:shipped")

# The model's chance from which a passage is stated, by how the ticket ended: without plain words such as
# "caused by", and with them. On a tracker that the model has not seen, these two tell as much as it does.
LEAST_CHANCES = {"unfixed": (0.7, 0.35), "fixed": (0.45, 0.25), "by_hand": (0.4, 0.25)}
# Where patches are reviewed, most of what sounds like a fix is about the patch. Beside a fix, most of what
# sounds like a workaround is an earlier attempt.
LEAST_DOUBTFUL_CHANCE = 0.6
LEAST_LEADING_CHANCE = 0.08
LEAST_PASSAGE_CHANCE = 0.012
LEAST_PROPOSED_CHANCE = 0.15
RIVAL_CHANCE = 0.15
PROPOSAL_WEIGHT = 0.15  # among passages, beside a cause's or remedy's 1
ANSWERED_WEIGHT = 0.3  # likewise, for a kind that is already stated
# What plain words add to the log-odds of a cause, a fix and a workaround. Too few of the labelled threads
# have them for the model to trust them as a person would.
NAMED_CAUSE = (0.7, 0, 0)
NAMED_REMEDY = (0, 2, 2)
NAMED_WORKAROUND = (-3, -3, 3)
DESCRIBED_PATCH = (0, 1, 0)
CONFIRMED_ADVICE = 1.5
ASIDE = -3
MOST_RULED_OUT = 3

# Says that a remedy worked, and not what it was.
CONFIRMATION = re.compile(
    r"(?:\W*(?:thanks|thank you|yes|yep|yup|ok|great|\+ ?1)\b){0,3}\W*"
    r"(?:(?:that|this|it|the)(?: \w+)?|i(?: have)?) "
    r"(?:(?:fix|solv|resolv)e[ds] (?:it|this|(?:the|my) \w+)|did the trick|worked)(?: for (?:me|us))?"
    r"(?:\W+thanks?(?: you)?)?\W*",
    re.IGNORECASE,
)


def find_quotes(
    document: Document, scope: ProblemScope, scorer: Scorer | None = None, boilerplate: Set[int] = frozenset()
) -> list[Quote]:
    """At most one stated quote of each kind, what was ruled out, then the key passages in thread order."""
    sentences = read_sentences(document, scope, boilerplate)
    quotes = Selection(document, sentences, scorer or shipped_scorer()).quotes() if sentences else []
    if document.type is TicketType.RUNBOOK or not (changes := find_changes(document, scope)):
        return quotes
    for place, quote in enumerate(quotes):
        if quote.kind is FIX and quote.state is FindingState.CONFIRMED:
            quotes[place] = replace(quote, changes=changes)
            return quotes
    # A merged change's title is its own message. On an open ticket, a bare version may be another fix's.
    title = next((change.title for change in changes if change.title), "")
    if not title and document.status is not Status.FIXED:
        return quotes
    state = FindingState.CONFIRMED if title else FindingState.SHIPPED
    text = (title or ", ".join(change.name for change in changes))[:LONGEST_QUOTE]
    fix = Quote(kind=FIX, state=state, span=Span("", 0, 0), text=text, confidence=CERTAIN, changes=changes)
    return [fix, *quotes]


class Selection:
    """Turns one problem's sentences into quotes."""

    def __init__(self, document: Document, sentences: list[Sentence], scorer: Scorer) -> None:
        features = describe(document, sentences)
        self.has = has = features.has
        self.sentences = sentences
        self.passages = Passages(sentences, features)
        self.is_runbook = document.type is TicketType.RUNBOOK
        self.is_fixed = bool(has("fixed")[0])
        ending = "by_hand" if has("by_hand")[0] else "fixed" if self.is_fixed else "unfixed"
        self.least_chances = LEAST_CHANCES[ending]
        self.is_statement = ~has("form:log", "question") & self.passages.free
        self.is_offer = has("form:uploaded", "form:unticked") | (has("under:plan") & ~has("form:ticked"))
        self.is_hedged = has("says:proposal", "says:future", "says:guess")
        self.is_deed = has("deed") & has("says:did", "says:first_aid", "says:now") & ~self.is_hedged
        self.is_ruled_out = np.zeros(len(sentences), np.bool_)
        self.is_confirmed = np.zeros(len(sentences), np.bool_)
        if self.is_runbook:
            self.chances = runbook_chances(sentences, features) * self.is_statement[:, None]
        else:
            scores = scorer.scores(features)
            self._weigh_plain_words(scores)
            scores[self.is_offer | has("form:commit"), REMEDIES] = NEVER
            scores[~self.is_statement | has("form:merged")] = NEVER
            self._follow_confirmations(scores)
            self.is_ruled_out = ruled_out(sentences, features)
            scores[self.is_ruled_out] = NEVER
            scores[asides(sentences, features)] += ASIDE
            self.chances = chances(scores)
        if document.type is TicketType.FEATURE:
            self.chances[:, Label.CAUSE] = 0

    def quotes(self) -> list[Quote]:
        dead_ends = list(self._ruled_out())
        cause, fix, workaround = map(self._under_its_heading, LABELS)
        cause = cause or self._cause()
        # A bare title says less than a person's account of the fix; a whole message says more.
        if self.has("form:commit").any():
            fix = fix or self._merged_message()
        fix = fix or self._remedy(FIX) or self._merged_message()
        workaround = workaround or self._remedy(WORKAROUND, beside_a_fix=fix is not None)
        passages = [] if self.is_runbook else self._key_passages()
        return [*filter(None, (cause, workaround, fix)), *dead_ends, *passages]

    def _weigh_plain_words(self, scores: Matrix) -> None:
        has = self.has
        for says_so, log_odds in (
            (has("says:states_cause") & self.is_fixed, NAMED_CAUSE),
            (has("says:states_fix") | (self.is_deed & has("under:summary")), NAMED_REMEDY),
            (has("says:states_workaround"), NAMED_WORKAROUND),
            (has("says:patch_does") & has("says:does") & self.is_fixed, DESCRIBED_PATCH),
        ):
            if says_so.any():
                scores[says_so & ~self.is_hedged, : len(COMPETING)] += log_odds

    def _follow_confirmations(self, scores: Matrix) -> None:
        """A bare "Thanks, that fixed it" vouches for the likeliest remedy just before it."""
        for row in self.has("says:states_fix", "says:names_fix").nonzero()[0].tolist():
            if row and len(text := self.sentences[row].text) < 100 and CONFIRMATION.fullmatch(text):
                start = self.sentences[row - 1].entry
                before = [r for r in range(max(row - 20, 0), row) if self.sentences[r].entry is start]
                advice = max(before, key=lambda r: scores[r, Label.FIX : Label.PROPOSED + 1].max())
                if scores[advice, Label.FIX] > NEVER and not self.has("description")[advice]:
                    self.is_confirmed[advice] = True
                    scores[advice, Label.FIX] = max(scores[advice, Label.FIX], CONFIRMED_ADVICE)
                scores[row] = NEVER

    def _under_its_heading(self, kind: FindingKind) -> Quote | None:
        has = self.has
        below = has(f"under:{kind}")
        if kind is FIX and not below.any():
            below = has("under:plan") & has("form:ticked")  # an action item that was done
        if not below.any():
            return None
        opens = below & (self.is_statement if kind is CAUSE else ~has("question") & self.passages.free)
        first = int(opens.argmax())
        is_evasive = has("says:unknown")
        if kind is CAUSE:
            is_evasive |= has("opens:investigate")  # a form's "Describe what failed"
            # What was done about it often follows without a heading of its own.
            below &= ~(self._is_rival(kind) | has("says:states_fix", "says:states_workaround"))
        elif kind is FIX and not (self.is_runbook or self.is_fixed or self.sentences[first].entry.title):
            is_evasive |= ~has("says:did", "says:shipped", "says:states_fix")  # "Solution" heads a proposal
        if not opens[first] or is_evasive[first]:
            return None
        return self._stated(kind, self.passages.whole(first, below.tolist()), CERTAIN)

    def _merged_message(self) -> Quote | None:
        """The first, from its title on; or from where it says what it does, if that would be cut off."""
        has, free = self.has, np.array(self.passages.free)
        if not (titles := has("form:merged") & free).any():
            return None
        in_body = has("form:commit", "form:log").tolist()
        run = self.passages.whole(int(titles.argmax()), in_body)
        says_what = has("form:commit") & has("says:patch_does", "opens:do", "opens:does") & free
        row = int(says_what.argmax())
        if says_what[row] and row not in run and self.sentences[row].adjoins(self.sentences[run.start]):
            run = self.passages.whole(row, in_body)
        return self._stated(FIX, run, CERTAIN)

    def _cause(self) -> Quote | None:
        has = self.has
        in_plain_words = has("says:states_cause") | self.is_runbook
        # A report that explains nothing only describes the symptom.
        explains = ~has("description") | has("under:summary", *EXPLANATIONS)
        explains &= not has("says:unknown")[-3:].any()  # the thread ends with "no idea why"
        for leaders in (in_plain_words, explains):
            run, chance = self._best(CAUSE, leaders)
            if run and chance >= self.least_chances[bool(in_plain_words[run].any())]:
                return self._stated(CAUSE, run, chance)
        return None

    def _remedy(self, kind: FindingKind, *, beside_a_fix: bool = False) -> Quote | None:
        has = self.has
        if self.chances[:, LABELS[kind]].max() < LEAST_LEADING_CHANCE:
            return None
        if self.is_runbook:
            return self._stated(kind, run, 1) if (run := self._best(kind, self.is_statement)[0]) else None
        in_review = has("in_review")[0]
        in_plain_words = has("says:states_fix", "says:states_workaround", "form:action_log") & ~self.is_hedged
        in_plain_words |= self.is_confirmed
        anything_else = np.zeros_like(in_plain_words)
        if self.is_fixed and in_review:
            in_plain_words |= has("says:patch_does") & ~has("says:testing", "says:review")
        elif self.is_fixed:
            # A report's steps to reproduce the fault are deeds too.
            anything_else = has(*ACTIONS) & (~has("description") | has("under:summary", "under:timeline"))
            is_done = self.is_deed | (has("says:shipped") & ~self.is_hedged)
            in_plain_words |= anything_else & is_done
        for leaders in (in_plain_words, anything_else):
            run, chance = self._best(kind, leaders)
            least = self.least_chances[bool(in_plain_words[run].any())] if run else 1
            if (in_review or beside_a_fix) and not has("says:states_workaround")[run].any():
                least = max(least, LEAST_DOUBTFUL_CHANCE)
            if chance >= least:
                return self._stated(kind, run, chance)
        return None

    def _best(self, kind: FindingKind, leaders: Mask) -> tuple[range, float]:
        """The passage around the likeliest of the leaders, and the chance that it is of that kind."""
        weights = self.chances[:, LABELS[kind]]
        among = weights * leaders * self.passages.free
        if among[leader := int(among.argmax())] < LEAST_LEADING_CHANCE:
            return range(0), 0
        run = self.passages.around(leader, weights.tolist(), self._is_rival(kind).tolist())
        inside = self.chances[run.start : run.stop].sum(axis=0).clip(max=0.9)
        if kind is CAUSE:
            return run, inside[Label.CAUSE]
        # Which of the two remedies it is matters less than that it is one.
        is_likelier = inside[LABELS[kind]] >= inside[REMEDIES].max()
        return run, is_likelier * (1 - (1 - inside[REMEDIES]).prod())

    def _is_rival(self, kind: FindingKind) -> Mask:
        """A cause ends where the remedy starts, and the other way round."""
        cause, remedy = self.chances[:, Label.CAUSE], self.chances[:, REMEDIES].max(axis=1)
        own, other = (cause, remedy) if kind is CAUSE else (remedy, cause)
        rivals: Mask = (other > np.maximum(own, RIVAL_CHANCE)) | self.has("form:merged")
        return rivals

    def _ruled_out(self) -> Iterator[Quote]:
        for row in self.is_ruled_out.nonzero()[0].tolist()[:MOST_RULED_OUT]:
            if self.passages.free[row]:
                is_remedy = self.has("deed")[row] and not self.has("says:states_cause", "says:belief")[row]
                kind = FIX if is_remedy else CAUSE
                yield self._quote(kind, FindingState.RULED_OUT, range(row, row + 1), CERTAIN)

    def _key_passages(self) -> list[Quote]:
        proposals = np.maximum(self.chances[:, Label.PROPOSED], (self.is_offer & self.is_statement) / 2)
        is_proposal = self.is_offer | (self.is_hedged & (proposals > LEAST_PROPOSED_CHANCE))
        parts = self.chances[:, : len(COMPETING)].copy()
        parts[:, Label.FIX] += PROPOSAL_WEIGHT * proposals * is_proposal
        weights = (parts.sum(axis=1) * (self.is_offer | ~self.has("tiny"))).tolist()
        is_title = self.has("form:merged").tolist()
        found: dict[int, Quote] = {}
        for leader in sorted(range(len(weights)), key=weights.__getitem__, reverse=True):
            if weights[leader] < LEAST_PASSAGE_CHANCE or len(found) == MOST_PASSAGES:
                break
            if self.passages.free[leader]:
                run = self.passages.around(leader, weights, is_title)
                inside = parts[run.start : run.stop].sum(axis=0).tolist()
                kind = list(LABELS)[inside.index(max(inside))]
                is_offered = is_proposal[leader] and kind is not CAUSE
                state = FindingState.PROPOSED if is_offered else FindingState.PASSAGE
                found[run.start] = self._quote(kind, state, run, max(inside))
        return [found[start] for start in sorted(found)]

    def _stated(self, kind: FindingKind, run: range, chance: float) -> Quote:
        self.chances[:, LABELS[kind]] *= ANSWERED_WEIGHT
        return self._quote(kind, FindingState.CONFIRMED, run, chance)

    def _quote(self, kind: FindingKind, state: FindingState, run: range, chance: float) -> Quote:
        span, text = self.passages.take(run)
        template = next(filter(None, (self.sentences[row].template for row in run)), None)
        confidence = round(min(float(chance), 1), 3)
        return Quote(kind=kind, state=state, span=span, text=text, confidence=confidence, template=template)
