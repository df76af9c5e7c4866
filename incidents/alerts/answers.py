"""Finding an alert's answer, and giving it to the alerts that share it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.db.models import Case, F, Max, Q, Value, When
from django.db.models.functions import Coalesce
from django.dispatch import Signal
from django.utils import timezone

from incidents.alerts.models import (
    Alert,
    AlertQuerySet,
    AlertStatus,
    Match,
    MatchCandidate,
    MatchSignature,
    News,
    line_digest,
)
from incidents.alerts.sharing import SharingKeys
from incidents.analysis.query import Query
from incidents.matching.answer import Answer, Quotes, Verdict
from incidents.matching.matcher import match as find_answer
from incidents.models import Incident

# Bounds the effect of what moves no ticket's date, such as new term statistics.
SHARING_TIME = timedelta(minutes=10)

# Sent once alerts have `news`, or are no longer collecting.
alerts_answered = Signal()


def knowledge_changed() -> datetime:
    latest: datetime | None = Incident.with_withdrawn.aggregate(latest=Max("stored"))["latest"]
    return latest or datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True, slots=True, eq=False)
class MatchResult:
    """A match, with the answer to store for it if it is new."""

    match: Match
    answer: Answer | None = None
    fingerprints: frozenset[str] = frozenset()

    def save(self) -> None:
        if self.answer is None or self.match.pk:
            return
        self.match.save()
        MatchCandidate.objects.bulk_create(
            MatchCandidate(
                match=self.match,
                problem=candidate.problem,
                rank=rank,
                confidence=candidate.confidence,
                evidence=[asdict(evidence) for evidence in candidate.evidence],
            )
            for rank, candidate in enumerate(self.answer.matches)
        )
        MatchSignature.objects.bulk_create(
            MatchSignature(match=self.match, fingerprint=fingerprint) for fingerprint in self.fingerprints
        )


def fresh_match(alert: Alert, query: Query, key: str) -> MatchResult:
    began = timezone.now()
    answer = find_answer(query)
    leader = answer.matches[0] if answer.matches and answer.verdict != Verdict.NEW else None
    bare = Query.from_alert(alert.labels, alert.annotations) if alert.log else query
    match = Match(
        key=key,
        likeness=bare.likeness,
        alert_name=alert.name,
        verdict=answer.verdict,
        ambiguous=answer.ambiguous,
        problem=leader.problem if leader else None,
        had_quotes=leader is not None and leader.quotes != Quotes(),
        runbook=answer.runbook,
        deciding_lines=[_digest_within(query, line) for line in answer.deciding_lines],
        other_errors=[
            (_digest_within(query, error.line), error.incident.pk if error.incident else None)
            for error in answer.other_errors
        ],
        no_error_found=answer.no_error_found,
        created=began,
    )
    return MatchResult(
        match, answer, frozenset(sighting.signature.fingerprint for sighting in query.sightings)
    )


def _digest_within(query: Query, part: str) -> str:
    """Of the last whole line that holds the part."""
    return line_digest(next((line for line in reversed(query.text.splitlines()) if part in line), part))


def shared_match(key: str, knowledge: datetime) -> MatchResult | None:
    """One that was made since the tickets last changed, and since anything was taught about it."""
    since = max(knowledge, timezone.now() - SHARING_TIME)
    usable = Match.objects.filter(key=key, created__gt=since, outdated=False)
    match = usable.filter(Q(verdict=Verdict.NEW) | Q(problem__isnull=False)).order_by("created").last()
    return MatchResult(match) if match else None


def give(
    outcome: MatchResult, alerts: AlertQuerySet, earlier: Iterable[Match | None], **fields: object
) -> None:
    """Call it in a transaction that has locked the alerts. `earlier` are the matches that they have."""
    outcome.save()
    match = outcome.match
    surpassed = {other.pk for other in earlier if other and match.improves_on(other)}
    news = Case(
        When(~Q(status=AlertStatus.FIRING), then=F("news")),
        When(match=None, then=Value(News.FIRST_ANSWER)),
        When(match__in=surpassed, news="", then=Value(News.BETTER_ANSWER)),
        default=F("news"),
    )
    alerts.update(
        match=match,
        verdict=match.verdict,
        likeness=match.likeness,
        matched_at=Coalesce("matched_at", Value(timezone.now())),
        news=news,
        **fields,
    )


def match_now(alert: Alert) -> Match:
    """Match it afresh in this process, as after a change to `pasted`, which must be saved already."""
    query = alert.query()
    outcome = fresh_match(alert, query, SharingKeys().of(query))
    with transaction.atomic():
        row = Alert.objects.filter(pk=alert.pk)
        earlier = row.locked().get().match
        give(outcome, row, [earlier], claim="", leased_until=None)
        alerts_answered.send(Alert)
    alert.refresh_from_db()
    return outcome.match
