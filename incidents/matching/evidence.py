"""Why a contender matched and what speaks against it, in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from incidents.analysis.signatures.model import Grade, Signature
from incidents.analysis.terms import TOKEN, as_terms, positions, text_terms, token_terms
from incidents.matching.answer import Evidence, EvidenceKind
from incidents.matching.features import Overlap
from incidents.matching.ranking import Ranking, agreeing_places
from incidents.models import Incident, Occurrence

MAX_PER_KIND = 3
MAX_WORDS = 8
MAX_TOKENS_READ = 3000
MIN_WORD_RARITY = 0.3
GENERIC_PLACES = ("node", "host", "server", "ip", "localhost", "default")


def explain(ranking: Ranking, limit: int, rivals: Sequence[int]) -> list[list[Evidence]]:
    """The evidence for each of the first contenders, in two queries."""
    overlap, contenders = ranking.comparison.overlap, ranking.contenders
    own = _signatures_by_problem([contender.problem_id for contender in contenders[: max(limit, 5)]])
    ids = {
        pk
        for contender in contenders[: max(limit, 5)]
        for pk in (contender.incident_id, contender.original_id)
    }
    keys = defaultdict(str, Incident.objects.filter(pk__in=ids).values_list("pk", "key"))
    words = _query_words(overlap)
    explained = []
    for place, (row, contender) in enumerate(zip(ranking.rows[:limit], contenders, strict=False)):
        evidence = [*_shared(overlap, row), *_same_place(overlap, row), *_shared_words(overlap, row, words)]
        if contender.original_id != contender.incident_id:
            evidence.append(
                Evidence(EvidenceKind.DUPLICATE, f"Found through its duplicate {keys[contender.incident_id]}")
            )
        elif contender.unanswered:
            evidence.append(
                Evidence(EvidenceKind.TRACKED, "Already tracked: a bot filed it, and nobody has answered")
            )
        if place == 0:
            agreeing = (keys[contenders[other].original_id] for other in agreeing_places(ranking))
            evidence += [
                Evidence(EvidenceKind.AGREEMENT, f"{key} gives a like cause and fix") for key in agreeing
            ]
        evidence += _against(overlap, row, own[contender.problem_id])
        if place in rivals:
            others = {s for other in rivals if other != place for s in own[contenders[other].problem_id]}
            evidence += _tells_apart(own[contender.problem_id], others | set(overlap.asked.signatures))
        explained.append(evidence)
    return explained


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


def _same_place(overlap: Overlap, row: int) -> Iterator[Evidence]:
    subject = overlap.asked.query.subject
    names = {
        "workload": subject.workload or subject.container,
        "host family": subject.host_family,
        "cluster": subject.cluster,
    }
    profile = overlap.contenders[row].profile
    for what, name in names.items():
        terms = text_terms(name)
        if name not in GENERIC_PLACES and len(terms) and positions(profile.terms, terms)[1].all():
            yield Evidence(EvidenceKind.PLACE, f"It mentions the {what} {name}")


def _query_words(overlap: Overlap) -> dict[int, str]:
    """The query's words as it spells them, by their place among its terms, rarest first."""
    asked = overlap.asked
    spellings: dict[int, str] = {}
    for token in TOKEN.findall(asked.query.text)[:MAX_TOKENS_READ]:
        words, wholes = token_terms(token)
        if terms := wholes[-1:] or words[:1]:
            spellings.setdefault(terms[0], ".".join(token.split(".")[-2:]))
    places, found = positions(asked.terms, as_terms(spellings))
    by_place = {
        int(place): word
        for place, is_term, word in zip(places, found, spellings.values(), strict=True)
        if is_term
    }
    emphasis = asked.emphasis
    telling = (place for place in by_place if asked.rarity[place] >= MIN_WORD_RARITY)
    return {place: by_place[place] for place in sorted(telling, key=lambda place: -emphasis[place])}


def _shared_words(overlap: Overlap, row: int, words: dict[int, str]) -> Iterator[Evidence]:
    if shared := [word for place, word in words.items() if overlap.anywhere[row, place]]:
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
