"""The one rule for what may leave the application in a message or a digest."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Self

from incidents.models import Incident
from incidents.notifications.models import Destination


def may_quote(incident: Incident, source_ids: Container[int]) -> bool:
    """If not, give a link and nothing else: its title and key can tell as much as its text."""
    return incident.source_id in source_ids and not incident.is_confidential and incident.withdrawn is None


@dataclass(frozen=True, slots=True)
class Clearance:
    """What a channel or a mailbox may be shown."""

    source_ids: frozenset[int] = frozenset()
    logs: bool = False

    @classmethod
    def of(cls, destinations: Iterable[Destination]) -> Self:
        """Of destinations that all post to the same place."""
        source_ids: set[int] = set()
        logs = False
        for destination in destinations:
            source_ids.update(destination.sources.values_list("pk", flat=True))
            logs |= destination.quote_logs
        return cls(frozenset(source_ids), logs)

    def covers(self, incident: Incident) -> bool:
        return may_quote(incident, self.source_ids)

    def refusal(self, incident: Incident) -> str:
        """Why an incident that it does not cover gets only a link."""
        if incident.source_id in self.source_ids:
            return "Its ticket is restricted or has private comments, so it may not be quoted here."
        return "Its ticket's source may not be quoted here. An admin can allow that under Destinations."
