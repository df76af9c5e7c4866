"""Why a contender matched and what speaks against it, in words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from incidents.analysis.signatures.model import Grade, Signature
from incidents.analysis.terms import TOKEN, as_terms, positions, text_terms, token_terms
from incidents.matching.answer import Evidence, EvidenceKind, Verdict
from incidents.matching.faults import Decision
from incidents.matching.features import Overlap
from incidents.matching.query_terms import Part
from incidents.matching.verdict import MAX_RIVALS, Judgement
from incidents.models import Incident, Occurrence

MAX_PER_KIND = 3
MAX_DECIDING_LINES = 3
MAX_WORDS = 6
# Beside a shared error, fewer words than this add nothing.
FEWEST_FURTHER_WORDS = 3
MAX_TOKENS_READ = 1000
# Commoner words and names persuade nobody.
MIN_RARITY = 0.5
GENERIC_PLACES = ("server", "worker", "master", "default", "prod", "app")


def explain(judgement: Judgement, limit: int, with_cause: Mapping[int, Incident]) -> list[list[Evidence]]:
    """The evidence for each of the first contenders. `with_cause` holds those that state a cause, by id."""
    ranking, rivals = judgement.ranking, judgement.rivals
    overlap, contenders = ranking.overlap, ranking.contenders
    own = _signatures_by_problem([contender.problem_id for contender in contenders[: max(limit, MAX_RIVALS)]])
    duplicates = [c.incident_id for c in contenders[:limit] if c.incident_id != c.original_id]
    keys = {incident.pk: incident.cited_key for incident in Incident.objects.filter(pk__in=duplicates)}
    words, places = _telling_words(overlap), _telling_places(overlap)
    explained = []
    for place, (row, contender) in enumerate(zip(ranking.rows[:limit], contenders, strict=False)):
        evidence = list(_shared(overlap, row))
        fewest = (
            FEWEST_FURTHER_WORDS if any(found.kind is EvidenceKind.SIGNATURE for found in evidence) else 1
        )
        evidence += [found for terms, found in places if overlap.anywhere[row, terms].all()]
        evidence += _shared_words(
            overlap, row, words, fewest, said=" ".join(found.text for found in evidence)
        )
        if key := keys.get(contender.incident_id):
            evidence.append(Evidence(EvidenceKind.DUPLICATE, f"Found through its duplicate {key}"))
        elif contender.unanswered:
            evidence.append(
                Evidence(EvidenceKind.TRACKED, "Already tracked: a bot filed it, and nobody has answered")
            )
        if place == 0 and contender.original_id in with_cause:
            for other in ranking.agreeing:
                if agreeing := with_cause.get(contenders[other].original_id):
                    evidence.append(
                        Evidence(EvidenceKind.AGREEMENT, f"{agreeing.cited_key} gives a like cause")
                    )
        evidence += _against(overlap, row, own[contender.problem_id])
        if place in rivals:
            others = {s for other in rivals if other != place for s in own[contenders[other].problem_id]}
            evidence += _tells_apart(own[contender.problem_id], others | set(overlap.asked.signatures))
        explained.append(evidence)
    return explained


def deciding_lines(decision: Decision) -> tuple[str, ...]:
    """The errors that the leader shares most of. Without a leader worth reading, the worst error."""
    judgement, faults = decision.judgement, decision.faults
    if not judgement or judgement.verdict is Verdict.NEW:
        return tuple(fault.line for fault in faults[:1])
    overlap, row = judgement.ranking.overlap, judgement.ranking.rows[0]
    held = overlap.anywhere[row] * overlap.asked.weights
    shared = {}
    for error in (error for fault in faults for error in fault.errors):
        places, found = positions(overlap.asked.terms, np.unique(text_terms(error.line)))
        shared[error.line] = held[places[found]].sum() + error.is_named
    best = sorted(shared, key=lambda line: -shared[line])[:MAX_DECIDING_LINES]
    return tuple(line for line in best if shared[line] >= shared[best[0]] / 2)


def _signatures_by_problem(problem_ids: list[int]) -> dict[int, list[Signature]]:
    signatures = defaultdict(list)
    rows = Occurrence.objects.filter(problem_id__in=problem_ids).order_by("pk")
    for problem_id, *parts in rows.values_list("problem_id", "kind", "symptom", "detail"):
        signatures[problem_id].append(Signature(*parts))
    return signatures


def _most_telling(signatures: Sequence[Signature]) -> list[Signature]:
    """One for each symptom: that with the longest detail."""
    best: dict[str, Signature] = {}
    for signature in sorted(signatures, key=lambda s: (-len(s.detail), s.grade is Grade.MESSAGE)):
        best.setdefault(signature.symptom.casefold(), signature)
    return list(best.values())[:MAX_PER_KIND]


def _shared(overlap: Overlap, row: int) -> Iterator[Evidence]:
    shared = [s for s, held in zip(overlap.asked.signatures, overlap.shared[row], strict=True) if held]
    for signature in _most_telling([s for s in shared if s.grade is not Grade.ALERT_NAME]):
        yield Evidence(EvidenceKind.SIGNATURE, f"Both show {signature.text}", signature.fingerprint)
    for signature in (s for s in shared if s.grade is Grade.ALERT_NAME):
        yield Evidence(EvidenceKind.ALERT, f"It names the alert {signature.symptom}", signature.fingerprint)


def _telling_places(overlap: Overlap) -> list[tuple[list[int], Evidence]]:
    """What it says when a ticket holds all the terms at these places."""
    asked, subject = overlap.asked, overlap.asked.query.subject
    names = {
        "workload": subject.workload or subject.container,
        "cluster": subject.cluster,
    }
    telling = []
    for what, name in names.items():
        places, found = positions(asked.terms, text_terms(name))
        if name not in GENERIC_PLACES and found.all() and (asked.rarity[places] >= MIN_RARITY).any():
            telling.append((places.tolist(), Evidence(EvidenceKind.PLACE, f"It mentions the {what} {name}")))
    return telling


def _telling_words(overlap: Overlap) -> dict[int, str]:
    """The query's rare words as it spells them, by their place among its terms, the most telling first."""
    asked = overlap.asked
    spellings: dict[int, str] = {}
    for token in TOKEN.findall(" ".join(line.text for line in asked.query.lines))[:MAX_TOKENS_READ]:
        words, wholes = token_terms(token)
        if len(token) > 2 and not token.isdigit() and (terms := wholes[-1:] or words[:1]):
            spellings.setdefault(terms[0], ".".join(token.split(".")[-2:]))
    places, found = positions(asked.terms, as_terms(spellings))
    is_telling = (asked.rarity >= MIN_RARITY) & ~asked.parts[:, [Part.PLACE, Part.BACKGROUND]].any(axis=1)
    # Outside the errors, a name is a frame that any trace of that program has.
    is_telling &= asked.parts[:, [Part.HEAD, Part.ERRORS, Part.PROSE]].any(axis=1) | (not asked.signatures)
    by_place = {
        int(place): word
        for place, is_term, word in zip(places, found, spellings.values(), strict=True)
        if is_term and is_telling[place]
    }
    emphasis = asked.emphasis
    return {place: by_place[place] for place in sorted(by_place, key=lambda place: -emphasis[place])}


def _shared_words(
    overlap: Overlap, row: int, words: dict[int, str], fewest: int, said: str
) -> Iterator[Evidence]:
    held, said = overlap.anywhere[row].tolist(), said.casefold()
    shared = [word for place, word in words.items() if held[place] and word.casefold() not in said]
    if len(shared) >= fewest:
        yield Evidence(EvidenceKind.WORDS, f"Words in common: {', '.join(shared[:MAX_WORDS])}")


def _against(overlap: Overlap, row: int, own: list[Signature]) -> Iterator[Evidence]:
    signatures = overlap.asked.signatures
    differing = [s for s, differs in zip(signatures, overlap.differing[row], strict=True) if differs]
    differing = _most_telling([s for s in differing if s.grade is not Grade.CALL_PATH] or differing)
    for signature in differing:
        symptom = (signature.kind, signature.symptom.casefold())
        theirs = next((s.detail for s in own if s.detail and (s.kind, s.symptom.casefold()) == symptom), "")
        text = f"{signature.symptom} differs: here {signature.detail}, there {theirs}"
        yield Evidence(EvidenceKind.DIFFERS, text, signature.fingerprint)
    mentioned = {s.symptom.casefold() for s in (*own, *differing)}
    named = [s for s in signatures if s.grade not in (Grade.ALERT_NAME, Grade.MESSAGE)]
    missing = [s for s in named if s.symptom.casefold() not in mentioned]
    for signature in _most_telling(missing)[:2]:
        yield Evidence(EvidenceKind.MISSING, f"It does not mention {signature.text}", signature.fingerprint)


def _tells_apart(own: list[Signature], elsewhere: set[Signature]) -> Iterator[Evidence]:
    distinct = [s for s in own if s not in elsewhere and s.grade is not Grade.ALERT_NAME]
    for signature in _most_telling(distinct)[:2]:
        yield Evidence(EvidenceKind.TELLS_APART, f"Look for {signature.text}", signature.fingerprint)
