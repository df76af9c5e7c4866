"""Creating and changing a subscription, from its page or from plain values."""

from collections.abc import Mapping
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import Q
from django.forms.models import model_to_dict
from django.forms.utils import flatatt
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from incidents.digests.models import Subscription, Weekday
from incidents.models import Source
from seenbefore.base.forms import ListField, validated

MAX_ITEM_LENGTH = 254
_TIMING = {"weekday", "hour", "time_zone", "enabled"}


class LongSelect(forms.Select):
    """Django renders a template for each option, which is slow for 600 time zones."""

    def render(
        self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None
    ) -> SafeString:
        options = ((key, " selected" if key == value else "", label) for key, label in self.choices)
        return format_html(
            '<select name="{}"{}>{}</select>',
            name,
            flatatt(self.build_attrs(self.attrs, attrs)),
            format_html_join("", '<option value="{}"{}>{}</option>', options),
        )


@cache
def _zone_choices() -> list[tuple[str, str]]:
    return [(name, name) for name in sorted(available_timezones() - {"localtime", "Factory"})]


class SubscriptionForm(forms.ModelForm[Subscription]):
    """Give it an instance that has its owner, or none for a team list."""

    addresses = ListField(
        max_length=MAX_ITEM_LENGTH,
        widget=forms.Textarea({"rows": 2}),
        help_text="Separate them with commas. Each gets a mail of its own.",
    )
    projects = ListField(
        label="Only tickets of these projects",
        required=False,
        max_length=MAX_ITEM_LENGTH,
        help_text="As on the tickets' pages, separated by commas. Empty means all.",
    )
    hour = forms.TypedChoiceField(choices=[(hour, f"{hour:02}:00") for hour in range(24)], coerce=int)
    time_zone = forms.ChoiceField(
        choices=_zone_choices,
        widget=LongSelect,
        error_messages={"invalid_choice": "%(value)s is no time zone. Write it like Europe/Lisbon."},
    )

    class Meta:
        model = Subscription
        fields = [
            *("name", "addresses", "weekday", "hour", "time_zone"),
            *("matchers", "sources", "projects", "quoted_sources", "enabled"),
        ]
        widgets = {
            "matchers": forms.Textarea({"rows": 2}),
            "sources": forms.CheckboxSelectMultiple,
            "quoted_sources": forms.CheckboxSelectMultiple,
        }
        labels = {
            "matchers": "Only alerts with these labels",
            "sources": "Only tickets of these sources",
            "quoted_sources": "Sources that it may quote",
            "enabled": "Send it",
        }
        help_texts = {
            "matchers": "As in Alertmanager: team=db, severity=~critical|page. Empty means all alerts.",
            "sources": "With none ticked, it covers all.",
            "quoted_sources": "For any other source, and for restricted tickets, the mail has only a link.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.owner_id:
            del self.fields["addresses"]
        self.fields["name"].help_text = "It stands in the subject."
        # One that narrows the digest stays even if it was emptied: unticked, the digest would widen.
        narrowing = [source.pk for source in self.initial.get("sources", [])]
        offered = Source.objects.filter(Q(pk__in=Source.objects.in_use()) | Q(pk__in=narrowing))
        self.fields["sources"].widget.choices = offered.values_list("pk", "name")
        self.fields["quoted_sources"].widget.choices = Source.objects.in_use().values_list("pk", "name")

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if not name.isprintable():
            raise ValidationError("It goes into the subject, so it must be printable.")
        others = Subscription.objects.filter(owner=self.instance.owner).exclude(pk=self.instance.pk)
        if others.filter(name=name).exists():
            raise ValidationError("Another digest has this name.")
        return name

    def clean_addresses(self) -> list[str]:
        addresses = list(dict.fromkeys(map(str.lower, self.cleaned_data["addresses"])))
        for address in addresses:
            try:
                validate_email(address)
            except ValidationError:
                raise ValidationError(f"“{address}” is not an e-mail address.") from None
        return addresses

    @transaction.atomic
    def save(self, commit: bool = True) -> Subscription:
        # Any other edit leaves a digest that is overdue on its way.
        if self.instance.pk is None or _TIMING.intersection(self.changed_data):
            self.instance.next_due = self.instance.schedule.first_after(timezone.now())
        if self.instance.enabled or self.cleaned_data["sources"]:
            self.instance.removed_source = ""
        return super().save(commit)


def configure_subscription(values: Mapping[str, object]) -> Subscription:
    """Creates or replaces the team list of that `name`, or raises ValidationError.

    It takes the form's fields, with sources as ids and the weekday by name. What is left out is reset.
    """
    weekday = str(values.get("weekday", Weekday.MONDAY.name)).upper()
    if weekday not in Weekday.names:
        raise ValidationError({"weekday": "Write the day's name, such as monday."})
    stored = Subscription.objects.filter(owner=None, name=values.get("name")).first()
    defaults = model_to_dict(Subscription(), SubscriptionForm.Meta.fields)
    form = SubscriptionForm(defaults | dict(values) | {"weekday": Weekday[weekday].value}, instance=stored)
    return validated(form, values, "A subscription").save()
