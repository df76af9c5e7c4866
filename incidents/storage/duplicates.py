"""Pointing each duplicate at the end of its chain, in whatever order the tickets arrive."""

from collections.abc import Iterable

from django.db.models import Q

from incidents.models import FormerKey, Incident


def relink_duplicates(changed: Iterable[Incident]) -> None:
    """Call after these incidents were written or withdrawn."""
    changed = list(changed)
    affected = {
        incident.pk: incident for incident in changed if incident.duplicate_of or incident.original_id
    }
    seen = {incident.pk for incident in changed}
    while changed:
        changed = [incident for incident in _pointing_at(changed) if incident.pk not in seen]
        seen |= {incident.pk for incident in changed}
        affected |= {incident.pk: incident for incident in changed}
    for incident in affected.values():
        end = _end_of_chain(incident)
        original_id = None if end.pk == incident.pk else end.pk
        if original_id != incident.original_id:
            Incident.with_withdrawn.filter(pk=incident.pk).update(original_id=original_id)


def _pointing_at(incidents: list[Incident]) -> list[Incident]:
    ids = [incident.pk for incident in incidents]
    former = FormerKey.objects.filter(incident__in=ids).values_list("incident__source_id", "key")
    names = {(incident.source_id, incident.key) for incident in incidents} | set(former)
    found = Incident.objects.filter(Q(duplicate_of__in={key for _, key in names}) | Q(original__in=ids))
    return [
        incident
        for incident in found
        if incident.original_id or (incident.source_id, incident.duplicate_of) in names
    ]


def _end_of_chain(incident: Incident) -> Incident:
    chain = [incident]
    while target := _target(chain[-1]):
        if target in chain:
            return min(chain[chain.index(target) :], key=lambda member: member.pk)
        chain.append(target)
    return chain[-1]


def _target(incident: Incident) -> Incident | None:
    if not incident.duplicate_of:
        return None
    moved = FormerKey.objects.filter(key=incident.duplicate_of).values("incident_id")
    named = Incident.objects.filter(Q(key=incident.duplicate_of) | Q(pk__in=moved))
    # The source is compared here: in SQL, a planner with no statistics would walk the whole source.
    return next((target for target in named if target.source_id == incident.source_id), None)
