"""Known, possible or new: two calibrated probabilities, and the rules that no probability overrides."""

from dataclasses import dataclass

import numpy as np

from incidents.analysis.signatures.model import Grade
from incidents.analysis.terms import TermClass
from incidents.documents import TicketType
from incidents.matching.answer import Verdict
from incidents.matching.features import DETAILS, TELLING, Features, clause_coverage, covered
from incidents.matching.query_terms import Floats, Mask, Part
from incidents.matching.ranking import Model, Ranking, gives_no_verdict
from incidents.matching.retrieval import Contender

# A runner-up with this much of the leader's odds is a cause to be ruled out.
RIVAL_ODDS = 0.2
MAX_RIVALS = 5
# Without a telling signature. On fewer shared words, about half of the `known` verdicts were wrong.
FEWEST_WORDS_FOR_KNOWN = 5
FEWEST_WORDS_FOR_POSSIBLE = 3
MAX_LEAD = 6  # in log-odds
# Explaining much of the query counts for more where no other ticket competes.
WITH_SHARE = (
    "all_words",
    "all_head_words",
    "mean_clause",
    "words_in_findings",
    "rarest_diagnosis",
    "best_message",
    "last_message",
    "best_phrase",
    "whole_message",
)

Values = dict[str, float | Floats]


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    ranking: Ranking  # to be shown
    sure: float  # that the first is the one cause
    seen: float  # that one of the first three is about this fault

    @property
    def leader(self) -> Contender:
        return self.ranking.contenders[0]

    @property
    def confidences(self) -> list[float]:
        """In the order of the ranking."""
        others = np.minimum(self.ranking.shares[1:] * max(self.seen, self.sure), self.sure)
        return [self.sure, *others.tolist()]

    @property
    def rivals(self) -> list[int]:
        """The places of causes that fit about as well as the first, itself included."""
        if self.verdict is not Verdict.POSSIBLE:
            return []
        ranking = self.ranking
        shared, shares = ranking.overlap.shared[ranking.rows[:MAX_RIVALS]], ranking.shares
        rivals = [
            place
            for place, contender in enumerate(ranking.contenders[:MAX_RIVALS])
            if shares[place] >= RIVAL_ODDS * shares[0]
            and (shared[place] & shared[0]).any()
            and place not in ranking.agreeing
            and not gives_no_verdict(contender)
            and contender.type != TicketType.RUNBOOK
        ]
        return rivals if len(rivals) > 1 else []


def judge(everything: Ranking, model: Model) -> Judgement:
    if (ranking := past_incidents(everything)) is None:
        return Judgement(Verdict.NEW, everything, 0, 0)
    features, style = verdict_features(ranking), ranking.overlap.asked.style
    sure, seen = (
        float(1 / (1 + np.exp(-head.score(features, style)[0]))) for head in (model.sure, model.seen)
    )
    if not may_be_known(ranking):
        # `sure` was fitted only on cases that may be known.
        sure = min(sure, seen, 0.9 * model.known_from)
    if sure >= model.known_from:
        return Judgement(Verdict.KNOWN, ranking, sure, seen)
    ruled = seen_by_rule(ranking)
    if ruled or (ruled is None and seen >= model.new_below):
        return Judgement(Verdict.POSSIBLE, ranking, sure, seen)
    seen = min(seen, model.new_below)
    return Judgement(Verdict.NEW, everything, min(sure, seen), seen)


def past_incidents(ranking: Ranking) -> Ranking | None:
    """Having a runbook is not having been seen: it repeats an alert's words whatever the cause."""
    overlap = ranking.overlap
    if not overlap.asked.query.is_alert:
        return ranking
    tells = (overlap.shared & overlap.graded(*TELLING)).sum(axis=1) > 0
    places = [
        place
        for place, (row, contender) in enumerate(zip(ranking.rows, ranking.contenders, strict=True))
        if contender.type != TicketType.RUNBOOK or tells[row]
    ]
    return ranking.only(places) if places else None


def may_be_known(ranking: Ranking) -> bool:
    overlap, row = ranking.overlap, ranking.rows[0]
    if (
        gives_no_verdict(ranking.contenders[0])
        or (overlap.differing[row] & overlap.graded(Grade.DIAGNOSIS)).any()
    ):
        return False
    if (overlap.shared[row] & overlap.graded(*TELLING)).any():
        return True
    # The ticket tells its fault from others of that symptom by a detail that the query does not show.
    if (overlap.differing[row] & overlap.graded(*DETAILS)).any() or (
        overlap.detailed[row] & overlap.graded(Grade.SYMPTOM)
    ).any():
        return False
    # A log of bare symptoms is worded alike whatever the cause, and so are an alert's name and place.
    query = overlap.asked.query
    if query.sightings and not query.has_telling_evidence and query.lines[0].is_logged:
        return False
    about_the_fault = ~overlap.asked.parts[:, [Part.NAME, Part.PLACE]].any(axis=1)
    if not query.has_telling_evidence:
        about_the_fault &= ~overlap.asked.parts[:, Part.SIGNATURES]
    return bool((_shared_words(ranking) & about_the_fault).sum() >= FEWEST_WORDS_FOR_KNOWN)


def seen_by_rule(ranking: Ranking) -> bool | None:
    """Whether the leader is worth reading, where the probability has no say."""
    overlap, row = ranking.overlap, ranking.rows[0]
    if gives_no_verdict(ranking.contenders[0]):
        return False
    if (overlap.shared[row] & overlap.graded(Grade.ALERT_NAME)).any():
        return True
    shared_alone = overlap.shared[row] & ~overlap.shared[ranking.rows[1:]].any(axis=0)
    is_only_one = (shared_alone & overlap.graded(Grade.SYMPTOM, Grade.DIAGNOSIS)).any()
    if is_only_one and not overlap.differing[row].any():
        return True
    # So few words are shared by chance, unless they are most of a short question.
    words = overlap.asked.of_class(TermClass.WORD).sum()
    fewest = min(FEWEST_WORDS_FOR_POSSIBLE, words / 2)
    if not overlap.shared[row].any() and _shared_words(ranking).sum() < fewest:
        return False
    return None


def _shared_words(ranking: Ranking) -> Mask:
    asked = ranking.overlap.asked
    shared: Mask = (ranking.overlap.anywhere[ranking.rows[0]] * asked.weights > 0) & asked.of_class(
        TermClass.WORD
    )
    return shared


def verdict_features(ranking: Ranking) -> Features:
    """How far the leader leads, and how much of the query it leaves unexplained."""
    values: Values = {name: column[ranking.rows[0]] for name, column in ranking.comparison.features.items()}
    # A ticket that agrees with the leader is no competitor.
    competitors = np.delete(np.arange(len(ranking.rows)), [0, *ranking.agreeing])[:5]
    others = ranking.overlap.anywhere[[ranking.rows[place] for place in competitors[:3]]].max(
        axis=0, initial=0
    )
    leads = ranking.scores[0] - ranking.scores[competitors] if len(competitors) else np.array([2 * MAX_LEAD])
    values |= {
        "bias": 1,
        "share": ranking.shares[[0, *ranking.agreeing]].sum(),
        "share_of_three": ranking.shares[:3].sum(),
        "lead": min(leads[0] / MAX_LEAD, 1),
        "lead_over_field": min(leads.mean() / MAX_LEAD, 2),
    }
    values |= _words(ranking, others) | _messages(ranking, others) | _signatures(ranking, others)
    values |= {f"share_and_{name}": values["share"] * values[name] for name in WITH_SHARE}
    return dict(zip(values, np.array(list(values.values()), np.float32)[:, None], strict=True))


def _words(ranking: Ranking, others: Floats) -> Values:
    overlap, row = ranking.overlap, ranking.rows[0]
    asked, held = overlap.asked, overlap.anywhere[row]
    words, pairs = (asked.weights * asked.of_class(c) for c in (TermClass.WORD, TermClass.PAIR))
    head, errors, prose, signed = (
        asked.parts[:, part] for part in (Part.HEAD, Part.ERRORS, Part.PROSE, Part.SIGNATURES)
    )
    missed, alone, clauses = 1 - held, held * (1 - others), clause_coverage(overlap)[row]
    return {
        "all_words": covered(held, words),
        "all_pairs": covered(held, pairs),
        "all_head_words": covered(held, words * head),
        "all_head_pairs": covered(held, pairs * head),
        "all_error_words": covered(held, words * errors),
        "all_error_pairs": covered(held, pairs * errors),
        "all_signature_words": covered(held, words * signed),
        "worst_clause": clauses.min(),
        "mean_clause": clauses.mean(),
        "words_held": np.log1p(held @ words) / 3,
        "pairs_held": np.log1p(held @ pairs) / 3,
        "words_held_alone": np.log1p(alone @ words) / 3,
        "pairs_held_alone": np.log1p(alone @ pairs) / 3,
        "words_held_by_others": np.log1p(missed * others @ words) / 3,
        "words_missed": np.log1p(missed @ words) / 3,
        "signature_words_missed": np.log1p(missed @ (words * signed)) / 2,
        "error_words_missed": np.log1p(missed @ (words * (head | errors))) / 2,
        "prose_words_missed": np.log1p(missed @ (words * prose)) / 2,
        "clause_missed": np.log1p((missed * words @ asked.clauses).max()) / 2,
        "unheard_of_words": covered((asked.frequencies == 0).astype(np.float32), words * (head | errors)),
    }


def _messages(ranking: Ranking, others: Floats) -> Values:
    """Here the words that no ticket has count too."""
    asked, held = ranking.overlap.asked, ranking.overlap.anywhere[ranking.rows[0]]
    weights = asked.messages * asked.weights[:, None]
    words = weights * asked.of_class(TermClass.WORD)[:, None]
    shares = held @ weights / (weights.sum(axis=0) + 0.3)
    alone = np.log1p(held * (1 - others) @ weights) / 2
    missed = np.log1p((1 - held) @ words) / 2
    rarest = np.sort(words, axis=0)[-3:].sum(axis=0).argmax()
    return {
        "whole_message": (shares**2).max(),
        "whole_last_message": shares[-1] ** 2,
        "whole_rarest_message": shares[rarest] ** 2,
        "whole_message_alone": (shares * alone).max(),
        "last_message_alone": shares[-1] * alone[-1],
        "last_message_missed": missed[-1],
        "rarest_message_missed": missed[rarest],
        "every_message_missed": missed.min(),
    }


def _signatures(ranking: Ranking, held_by_others: Floats) -> Values:
    overlap, row = ranking.overlap, ranking.rows[0]
    shared, weights = overlap.shared[row], overlap.signature_weights
    others = held_by_others[overlap.signature_places]
    values: Values = {"any_detail_differs": float((overlap.differing[row] & overlap.graded(*DETAILS)).any())}
    for grade in (Grade.SYMPTOM, Grade.EXCEPTION_TYPE, *TELLING):
        name, weight = grade.name.lower(), weights * overlap.graded(grade)
        values[f"{name}_missed"] = np.log1p(~shared @ weight)
        values[f"{name}_held_alone"] = np.log1p(shared * (1 - others) @ weight)
    # A symptom or alert name that several tickets have, with nothing to choose between them.
    is_bare = not (shared & overlap.graded(*TELLING)).any()
    for grade in (Grade.ALERT_NAME, Grade.SYMPTOM, Grade.EXCEPTION_TYPE):
        is_contested = others[overlap.graded(grade)].any()
        values[f"bare_{grade.name.lower()}_held_by_others"] = float(is_bare and is_contested)
    return values
