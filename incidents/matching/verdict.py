"""Known, possible or new: two calibrated probabilities, and the rules that no probability overrides."""

from dataclasses import dataclass

import numpy as np

from incidents.analysis.signatures.model import Grade
from incidents.analysis.terms import TermClass
from incidents.documents import TicketType
from incidents.matching.answer import Verdict
from incidents.matching.features import DETAILS, TELLING, Features, Mask, clause_coverage, covered
from incidents.matching.query_terms import Floats, Part
from incidents.matching.ranking import Model, Ranking, agreeing_places, gives_no_verdict

# A runner-up with this much of the leader's odds is a cause to be ruled out.
RIVAL_ODDS = 0.2
MAX_RIVALS = 5
# Without a telling signature. On fewer shared words, about half of the `known` verdicts were wrong.
FEWEST_WORDS_FOR_KNOWN = 5
FEWEST_WORDS_FOR_POSSIBLE = 3


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    confidences: list[float]  # in the order of the ranking
    rivals: list[int]  # the places of causes that fit about as well as the first, itself included


def judge(ranking: Ranking, model: Model) -> Judgement:
    features, style = verdict_features(ranking), ranking.comparison.overlap.asked.style
    sure, seen = (
        float(1 / (1 + np.exp(-head.score(features, style)[0]))) for head in (model.sure, model.seen)
    )
    if not may_be_known(ranking):
        # `sure` was fitted only on cases that may be known.
        sure = min(sure, seen, 0.9 * model.known_from)
    ruled = seen_by_rule(ranking)
    verdict = Verdict.POSSIBLE
    if sure >= model.known_from:
        verdict = Verdict.KNOWN
    elif ruled is False or (ruled is None and seen < model.new_below):
        verdict, sure = Verdict.NEW, min(sure, seen, model.new_below)
    confidences = [sure, *np.minimum(ranking.shares[1:] * max(seen, sure), sure).tolist()]
    return Judgement(verdict, confidences, _rivals(ranking) if verdict is Verdict.POSSIBLE else [])


def may_be_known(ranking: Ranking) -> bool:
    overlap, row, leader = ranking.comparison.overlap, ranking.rows[0], ranking.contenders[0]
    if gives_no_verdict(leader):
        return False
    shares_telling = bool((overlap.shared[row] & overlap.graded(*TELLING)).any())
    if not shares_telling and (overlap.differing[row] & overlap.graded(*DETAILS)).any():
        return False
    # An alert's runbook repeats the alert's own words, whatever the cause is this time.
    if leader.type == TicketType.RUNBOOK and overlap.asked.query.is_alert:
        return not leader.is_main and bool((overlap.shared[row] & ~overlap.graded(Grade.ALERT_NAME)).any())
    # An alert's name and place are the same whatever the cause.
    about_the_fault = ~overlap.asked.parts[:, [Part.NAME, Part.PLACE]].any(axis=1)
    return shares_telling or bool((_shared_words(ranking) & about_the_fault).sum() >= FEWEST_WORDS_FOR_KNOWN)


def seen_by_rule(ranking: Ranking) -> bool | None:
    """Whether the leader is worth reading, where the probability has no say."""
    overlap, row = ranking.comparison.overlap, ranking.rows[0]
    if gives_no_verdict(ranking.contenders[0]):
        return False
    grades = [Grade.ALERT_NAME, Grade.DIAGNOSIS] + ([] if overlap.differing[row].any() else [Grade.SYMPTOM])
    if (overlap.shared[row] & overlap.graded(*grades)).any():
        return True
    if overlap.asked.query.is_alert and _shared_words(ranking).sum() < FEWEST_WORDS_FOR_POSSIBLE:
        return False
    return None


def _shared_words(ranking: Ranking) -> Mask:
    overlap = ranking.comparison.overlap
    shared: Mask = (overlap.anywhere[ranking.rows[0]] > 0) & overlap.asked.of_class(TermClass.WORD)
    return shared


def _rivals(ranking: Ranking) -> list[int]:
    shared, shares = ranking.comparison.overlap.shared[ranking.rows[:MAX_RIVALS]], ranking.shares
    agreeing = agreeing_places(ranking)
    rivals = [
        place
        for place, contender in enumerate(ranking.contenders[:MAX_RIVALS])
        if shares[place] >= RIVAL_ODDS * shares[0]
        and (shared[place] & shared[0]).any()
        and place not in agreeing
        and not gives_no_verdict(contender)
        and contender.type != TicketType.RUNBOOK
    ]
    return rivals if len(rivals) > 1 else []


MAX_LEAD = 6  # in log-odds
# Explaining much of the query counts for more where no other ticket competes.
WITH_SHARE = ("all_words", "all_head_words", "mean_clause", "words_in_findings", "rarest_diagnosis")

Values = dict[str, float | Floats]


def verdict_features(ranking: Ranking) -> Features:
    values: Values = {name: column[ranking.rows[0]] for name, column in ranking.comparison.features.items()}
    values |= {"bias": 1} | _lead(ranking) | _words(ranking) | _signatures(ranking)
    values |= {f"share_and_{name}": values["share"] * values[name] for name in WITH_SHARE}
    return {name: np.array([value], np.float32) for name, value in values.items()}


def _lead(ranking: Ranking) -> Values:
    """A ticket that agrees with the leader is no competitor."""
    shares, agreeing = ranking.shares, agreeing_places(ranking)
    competitors = np.delete(ranking.scores, [0, *agreeing])[:5]
    leads = ranking.scores[0] - competitors if len(competitors) else np.array([2 * MAX_LEAD])
    return {
        "share": shares[[0, *agreeing]].sum(),
        "lead": min(leads[0] / MAX_LEAD, 1),
        "lead_over_field": min(leads.mean() / MAX_LEAD, 2),
    }


def _held_by_competitors(ranking: Ranking) -> Floats:
    rows = np.delete(ranking.rows, [0, *agreeing_places(ranking)])[:3]
    held: Floats = ranking.comparison.overlap.anywhere[rows].max(axis=0, initial=0)
    return held


def _words(ranking: Ranking) -> Values:
    overlap, row = ranking.comparison.overlap, ranking.rows[0]
    asked, held, others = overlap.asked, overlap.anywhere[row], _held_by_competitors(ranking)
    words, pairs = (asked.rarity**2 * asked.of_class(c) for c in (TermClass.WORD, TermClass.PAIR))
    head, errors, prose, _, _, signed = (asked.parts[:, part] for part in Part)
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


def _signatures(ranking: Ranking) -> Values:
    overlap, row = ranking.comparison.overlap, ranking.rows[0]
    shared, weights = overlap.shared[row], overlap.signature_weights
    others = _held_by_competitors(ranking)[overlap.signature_places]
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
