"""Which destinations and digests may quote a source: the question that adding one asks."""

from collections.abc import Collection, Iterator
from typing import Any

from django import forms

from incidents.digests.models import Subscription
from incidents.models import Source
from incidents.notifications.models import Destination

ALL = "all"


class AudienceField(forms.MultipleChoiceField):
    """Destinations by name, and team lists as `digest:NAME`; or `all`. Call `save` once the source is saved.

    With no destination and no team list it has no choices, and a form should leave it out.
    """

    def __init__(self, source: Source | None = None) -> None:
        super().__init__(
            label="Who may quote it",
            help_text="Messages and digests that are not ticked give only a link to its tickets.",
            required=False,
            choices=[(value, label) for value, label, _ in _audience()],
            initial=audience_of(source) if source and source.pk else [],
            widget=forms.CheckboxSelectMultiple,
        )

    def to_python(self, value: Any) -> list[str]:
        chosen = super().to_python([value] if value and isinstance(value, str) else value) or []
        return [value for value, _, _ in _audience()] if chosen == [ALL] else chosen

    def save(self, source: Source, chosen: Collection[str]) -> None:
        for value, _, quoted in _audience():
            if value in chosen:
                quoted.add(source)
            else:
                quoted.remove(source)


def audience_of(source: Source) -> list[str]:
    return [value for value, _, quoted in _audience() if quoted.contains(source)]


def unquoted_notice(source: Source) -> str:
    """For whoever has added a source without being asked. Empty if all may quote it."""
    names = [label for _, label, quoted in _audience() if not quoted.contains(source)]
    if not names:
        return ""
    return (
        f"{', '.join(names)} may not quote {source}, so their messages give only a link to its tickets. "
        "An admin can allow it under Destinations and Digests."
    )


def _audience() -> Iterator[tuple[str, str, Any]]:
    """The value and label of each, and the manager of the sources that it may quote."""
    for destination in Destination.objects.all():
        yield destination.name, destination.name, destination.sources
    for team_list in Subscription.objects.filter(owner=None):
        yield f"digest:{team_list}", f"The digest {team_list}", team_list.quoted_sources
