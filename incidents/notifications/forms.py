"""Creating and changing a destination, from its page or from plain values."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.forms.models import model_to_dict

from incidents.matching.answer import Verdict
from incidents.models import Source
from incidents.notifications.kinds import KINDS
from incidents.notifications.kinds.base import Setting
from incidents.notifications.models import Destination
from incidents.notifications.outbox import resend
from seenbefore.base.forms import as_secret, validated
from seenbefore.base.vault import ENV_PREFIX, SecretUnavailable, seal, unseal

_SEALED = ("url", "secret")
_VERDICT_CHOICES = [
    (Verdict.KNOWN, "Only known causes"),
    (Verdict.POSSIBLE, "Known and possible causes"),
    (Verdict.NEW, "Every alert, new ones too"),
]


class DestinationForm(forms.ModelForm[Destination]):
    """Give it an instance that has its kind. A saved secret is never shown, and stays unless replaced."""

    lowest_verdict = forms.ChoiceField(label="Send", choices=_VERDICT_CHOICES)

    class Meta:
        model = Destination
        fields = [
            *("name", "matchers", "lowest_verdict", "runbook_alerts"),
            *("sources", "quote_logs", "message_limit", "enabled"),
        ]
        widgets = {"matchers": forms.Textarea({"rows": 2}), "sources": forms.CheckboxSelectMultiple}
        labels = {
            "matchers": "For alerts with these labels",
            "runbook_alerts": "Also send new alerts that have a runbook",
            "sources": "Sources that it may quote",
            "quote_logs": "It may quote logs",
            "message_limit": "Most messages in ten minutes",
        }
        help_texts = {
            "matchers": "As in Alertmanager: team=db, severity=~critical|page. Empty means all alerts.",
            "sources": "For any other source, and for restricted tickets, a message has only a link.",
            "runbook_alerts": "The message links to the runbook, and claims no cause.",
            "quote_logs": "Shows the deciding line. Secrets are masked, but logs can hold personal data.",
            "message_limit": "Past that, one notice points to the alert inbox.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.settings = KINDS[self.instance.kind].settings
        for name, setting in self.settings.items():
            self.fields[name] = self._field(name, setting)
        self.order_fields(["name", *self.settings])
        self.fields["sources"].widget.choices = Source.objects.in_use().values_list("pk", "name")

    def _field(self, name: str, setting: Setting) -> forms.CharField:
        saved = getattr(self.instance, name)
        required = setting.required and not getattr(settings, setting.fallback, "")
        field = forms.CharField(
            label=setting.label, help_text=setting.help, required=required, max_length=2000
        )
        if name in _SEALED:
            as_secret(field, saved)
        else:
            field.initial = saved
        return field

    def clean(self) -> None:
        super().clean()
        for name, setting in self.settings.items():
            if typed := self.cleaned_data.get(name):
                try:
                    value = unseal(typed) if name in _SEALED and typed.startswith(ENV_PREFIX) else typed
                    if setting.validate:
                        setting.validate(value)
                except (SecretUnavailable, ValidationError) as error:
                    self.add_error(name, error if isinstance(error, ValidationError) else str(error))
        if self.cleaned_data.get("url") and self.instance.secret and self.cleaned_data.get("secret") == "":
            self.add_error("secret", "Enter it again, as it would go to a new address.")

    def save(self, commit: bool = True) -> Destination:
        for name in self.settings:
            typed = self.cleaned_data[name]
            if name not in _SEALED:
                setattr(self.instance, name, typed)
            elif typed:
                setattr(self.instance, name, seal(typed))
        destination = super().save(commit)
        if commit:
            resend(destination)
        return destination


def configure_destination(values: Mapping[str, object]) -> Destination:
    """Creates or replaces the destination of that `name`, or raises ValidationError.

    It takes `kind` and the fields of that kind's form, with `sources` as ids. What is left out is reset.
    """
    kind = str(values.get("kind"))
    if kind not in KINDS:
        raise ValidationError({"kind": f"Choose one of {', '.join(KINDS)}."})
    destination = Destination.objects.filter(name=values.get("name")).first() or Destination()
    destination.kind = kind
    destination.url = destination.secret = destination.recipient = ""
    defaults = model_to_dict(Destination(), DestinationForm.Meta.fields)
    form = DestinationForm(defaults | dict(values), instance=destination)
    return validated(form, values.keys() - {"kind"}, f"A destination of kind {kind}").save()
