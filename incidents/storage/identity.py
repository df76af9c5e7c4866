"""Which source a document belongs to, and which stored incident it is a copy of."""

from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from django.db.models import Q

from incidents.documents import Document, Tracker
from incidents.models import FormerKey, Incident, Source
from incidents.models.tickets import UNPLACED


def source_for(document: Document) -> Source:
    origin = document.origin or f"{UNPLACED}{document.tracker}"
    defaults = {"name": _name_for(origin)[:200], "tracker": document.tracker}
    return Source.objects.get_or_create(origin=origin, defaults=defaults)[0]


def _name_for(origin: str) -> str:
    if origin.startswith(UNPLACED):
        tracker = origin.removeprefix(UNPLACED)
        name = tracker.title().replace("Github", "GitHub").replace("Gitlab", "GitLab")
        return "Imported" if tracker == "other" else f"Imported from {name}"
    if origin.startswith("file:"):
        return unquote(urlsplit(origin).path).rstrip("/").rpartition("/")[2] or origin
    return origin.partition("://")[2] or origin.removeprefix("git+")


class KnownIncidents:
    """The stored incidents that a batch of documents may be copies of, in two queries."""

    def __init__(self, documents: Sequence[Document]) -> None:
        keys = {document.key for document in documents}
        native_ids = {document.native_id for document in documents} - {""}
        moved = list(FormerKey.objects.filter(key__in=keys).values_list("incident_id", "key"))
        found = Incident.with_withdrawn.filter(
            Q(key__in=keys) | Q(native_id__in=native_ids) | Q(pk__in=[pk for pk, _ in moved])
        )
        self._by_key: dict[str, list[Incident]] = defaultdict(list)
        self._by_native_id: dict[str, list[Incident]] = defaultdict(list)
        by_pk = found.select_related("source").in_bulk()
        for incident in by_pk.values():
            self._by_key[incident.key].append(incident)
            if incident.native_id:
                self._by_native_id[incident.native_id].append(incident)
        for pk, key in moved:
            self._by_key[key].append(by_pk[pk])

    def find(self, document: Document, source: Source) -> Incident | None:
        namesakes = [
            incident
            for incident in self._by_key[document.key]
            if not (incident.native_id and document.native_id)
        ]
        candidates = [*self._by_native_id[document.native_id], *namesakes]
        in_place = (incident for incident in candidates if incident.source_id == source.pk)
        if found := next(in_place, None):
            return found
        return _unplaced_copy(candidates, document, source)


def _unplaced_copy(candidates: list[Incident], document: Document, source: Source) -> Incident | None:
    """Two Bugzillas both have a bug 10089, so with one origin unknown a second fact must agree."""
    hidden = None
    for incident in candidates:
        if not (source.origin.startswith(UNPLACED) or incident.source.origin.startswith(UNPLACED)):
            continue
        if incident.tracker in {document.tracker, Tracker.OTHER} and _facts_agree(incident, document):
            return incident
        if incident.withdrawn and incident.key == document.key and incident.tracker == document.tracker:
            hidden = incident
    # A withdrawn ticket has no title left to compare, and a leak is worse than asking for the origin.
    return None if document.tracker == Tracker.OTHER else hidden


def _facts_agree(incident: Incident, document: Document) -> bool:
    has_own_id = bool(document.native_id) and document.native_id not in document.key
    return (
        incident.title == document.title
        or (document.created is not None and incident.created == document.created)
        or (has_own_id and (incident.key, incident.native_id) == (document.key, document.native_id))
    )
