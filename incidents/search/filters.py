"""What each qualifier asks of an incident, and the facets: the filters that would narrow a result."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from hashlib import blake2b

from django.core.cache import cache
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Concat, Left, StrIndex
from django.utils import timezone

from incidents.analysis.findings.model import FindingKind, FindingState
from incidents.documents import Status, TicketType
from incidents.models import Finding, Incident, Occurrence
from incidents.search.syntax import Qualifier
from incidents.search.words import problems_holding, requirements_of

STATUSES = {
    "open": Status.OPEN,
    "fixed": Status.FIXED,
    "duplicate": Status.DUPLICATE,
    "closed": Status.WONTFIX,
}
MAX_OPTIONS = 6
CACHED_FROM = 2000
CACHE_SECONDS = 300

_STATED = (FindingState.CONFIRMED, FindingState.SHIPPED)
_AGE = re.compile(r"([0-9]{1,3})([dwmy])")
_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}
_STATUS_WORDS = {status.value: word for word, status in STATUSES.items()}
_FIXED_OPTIONS = (
    ("Recorded", "Has a fix", Qualifier("has", "fix")),
    ("Recorded", "Has a cause", Qualifier("has", "cause")),
    ("Last activity", "Past month", Qualifier("after", "1m")),
    ("Last activity", "Past year", Qualifier("after", "1y")),
    ("Last activity", "Over a year ago", Qualifier("before", "1y")),
)
# "kernel" of "kernel.hung_task".
_FAMILY = Left("kind", StrIndex(Concat("kind", Value(".")), Value(".")) - 1)
_ORDER = ("Status", "Recorded", "Source", "Project", "Signature", "Last activity")


class BadQualifier(ValueError):
    pass


def conditions(qualifiers: Iterable[Qualifier]) -> Q:
    """All must hold, except that of several statuses, types, sources or projects any one will do."""
    groups: dict[object, Q] = defaultdict(Q)
    for qualifier in qualifiers:
        wanted = condition(qualifier)
        if qualifier.negated:
            groups[qualifier] = ~wanted
        elif qualifier.name in ("is", "source", "project"):
            groups[qualifier.name, qualifier.value.lower() in STATUSES] |= wanted
        else:
            groups[qualifier] = wanted
    return Q(*groups.values())


def condition(qualifier: Qualifier) -> Q:
    value = qualifier.value.lower()
    match qualifier.name:
        case "is":
            _check(qualifier, [*STATUSES, *TicketType])
            if value in STATUSES:
                # A runbook is neither open nor fixed.
                return Q(status=STATUSES[value]) & ~Q(type=TicketType.RUNBOOK)
            return Q(type=value)
        case "has":
            _check(qualifier, list(FindingKind))
            findings = Finding.objects.filter(kind=value, state__in=_STATED)
            return Q(Exists(findings.filter(problem__incident=OuterRef("pk"))))
        case "signature":
            occurrences = Occurrence.objects.filter(Q(kind=value) | Q(kind__startswith=f"{value}."))
            return Q(Exists(occurrences.filter(problem__incident=OuterRef("pk"))))
        case "source":
            return Q(source__name__iexact=qualifier.value)
        case "project":
            return Q(project__iexact=qualifier.value)
        case "text":
            return _holds(qualifier.value)
        case "after":
            return Q(last_activity__gte=_moment(qualifier))
        case _:
            return Q(last_activity__lt=_moment(qualifier))


def _holds(text: str) -> Q:
    phrase = text.strip('"“”')
    requirements, phrases = (requirements_of(text), []) if phrase == text else ([], [phrase])
    return Q(
        pk__in=problems_holding(requirements, phrases).values("incident") if requirements or phrases else []
    )


def _check(qualifier: Qualifier, values: list[str]) -> None:
    if qualifier.value.lower() not in values:
        raise BadQualifier(f"“{qualifier.name}:” takes {', '.join(values[:-1])} or {values[-1]}.")


def _moment(qualifier: Qualifier) -> datetime:
    if age := _AGE.fullmatch(qualifier.value):
        return timezone.now() - timedelta(days=int(age[1]) * _DAYS[age[2]])
    try:
        return datetime.combine(date.fromisoformat(qualifier.value), time(), UTC)
    except ValueError:
        message = f"“{qualifier.name}:” takes a date such as 2025-03-01, or an age such as 30d, 6m or 1y."
        raise BadQualifier(message) from None


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    qualifier: Qualifier
    count: int


@dataclass(frozen=True, slots=True)
class Facet:
    title: str
    options: list[Option]


def facets_for(address: str, incidents: QuerySet[Incident], count: int) -> list[Facet]:
    """Broad searches, the front page among them, are slow to count and often repeated, so they are cached."""
    if count < CACHED_FROM:
        return facets_of(incidents) if count else []
    key = f"facets:{count}:{blake2b(address.encode()).hexdigest()}"
    return cache.get_or_set(key, lambda: facets_of(incidents), CACHE_SECONDS) or []


def facets_of(incidents: QuerySet[Incident]) -> list[Facet]:
    """Two queries."""
    counts: dict[str, Counter[tuple[str, Qualifier]]] = defaultdict(Counter)
    tallies = [Count("pk", filter=condition(qualifier)) for _, _, qualifier in _FIXED_OPTIONS]
    named = {f"tally_{number}": tally for number, tally in enumerate(tallies)}
    groups = incidents.order_by().values_list("source__name", "project", "status", "type")
    for source, project, status, kind, total, *fixed in groups.annotate(total=Count("pk"), **named):
        word = kind if kind == TicketType.RUNBOOK else _STATUS_WORDS[status]
        counts["Status"][word.capitalize(), Qualifier("is", word)] += total
        counts["Source"][source, Qualifier("source", source)] += total
        counts["Project"][project, Qualifier("project", project)] += total if project else 0
        for (title, label, qualifier), count in zip(_FIXED_OPTIONS, fixed, strict=True):
            counts[title][label, qualifier] += count
    occurrences = Occurrence.objects.filter(problem__incident__in=incidents.order_by())
    families = occurrences.annotate(family=_FAMILY).values_list("family")
    for family, count in families.annotate(Count("problem__incident", distinct=True)):
        counts["Signature"][family, Qualifier("signature", family)] = count
    facets = (Facet(title, _options(counts[title])) for title in _ORDER)
    return [facet for facet in facets if facet.options]


def _options(counts: Counter[tuple[str, Qualifier]]) -> list[Option]:
    commonest = counts.most_common(MAX_OPTIONS)
    return [Option(label, qualifier, count) for (label, qualifier), count in commonest if count]
