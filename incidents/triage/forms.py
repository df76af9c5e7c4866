"""The forms of the triage pages."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from incidents.analysis.findings.model import FindingKind
from incidents.api.moments import MomentField
from incidents.label_matchers import validate_matchers
from incidents.lessons.corrections import MAX_PASSAGE_LENGTH
from incidents.lessons.models import ON_ALERTS, InvalidLesson
from incidents.lessons.rules import Condition, condition
from incidents.matching.answer import Verdict
from incidents.models import Incident
from incidents.models.fields import choices
from incidents.search.lookup import BadName, incident_named
from incidents.triage import coverage
from incidents.triage.selection import UNEXPLAINED, Selection

MAX_ID = 2**63 - 1
MAX_PASTE_LENGTH = 500_000
MAX_DESCRIPTION_LENGTH = 100_000
STATUSES = [("firing", "Firing"), ("over", "Resolved"), ("all", "All"), ("ignored", "Ignored")]


class Text(forms.CharField):
    """Browsers send a line break as two characters, and count it as one."""

    def to_python(self, value: Any) -> str | None:
        return super().to_python(value.replace("\r\n", "\n") if isinstance(value, str) else value)


def _textarea(rows: int, mono: bool = False) -> forms.Textarea:
    return forms.Textarea({"rows": rows} | ({"class": "mono", "spellcheck": "false"} if mono else {}))


class _Repeated(forms.TypedMultipleChoiceField):
    """A parameter that may be given many times, with any value."""

    def valid_value(self, value: str) -> bool:
        return "\0" not in value


class SelectionForm(forms.Form):
    """Reads what `Selection.parameters` writes."""

    since = MomentField(required=False)
    until = MomentField(required=False)
    labels = forms.CharField(required=False, validators=[validate_matchers])
    name = forms.CharField(required=False, strip=False)
    unnamed = forms.BooleanField(required=False)
    verdict = forms.ChoiceField(
        choices=[("", "Any verdict"), *choices(Verdict), (UNEXPLAINED, "Unexplained")], required=False
    )
    problem = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    source = _Repeated(required=False, coerce=forms.IntegerField(min_value=1, max_value=MAX_ID).clean)
    project = _Repeated(required=False)

    def selection(self) -> Selection:
        wanted = self.cleaned_data
        return Selection(
            since=wanted["since"],
            until=wanted["until"],
            labels=wanted["labels"],
            name="" if wanted["unnamed"] else wanted["name"] or None,
            verdict=wanted["verdict"],
            problem=wanted["problem"],
            source=tuple(wanted["source"]),
            project=tuple(wanted["project"]),
        )


class InboxFilter(SelectionForm):
    status = forms.ChoiceField(choices=STATUSES, required=False)


class JudgementForm(forms.Form):
    kind = forms.ChoiceField(choices=[(kind.value, kind.label) for kind in ON_ALERTS])
    incident = forms.ModelChoiceField(
        Incident.objects.all(), error_messages={"invalid_choice": "That incident is no longer here."}
    )
    anchor = forms.CharField(required=False, max_length=255, strip=False)


class RoutineForm(forms.Form):
    line = Text(required=False)
    undo = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)


class PassageForm(forms.Form):
    finding_kind = forms.TypedChoiceField(choices=choices(FindingKind), coerce=FindingKind)
    text = Text(max_length=MAX_DESCRIPTION_LENGTH)
    anchor = forms.CharField(required=False, max_length=255, strip=False)


class DraftForm(forms.Form):
    title = forms.CharField(max_length=200)
    cause = Text(required=False, max_length=MAX_PASSAGE_LENGTH, widget=_textarea(3))
    workaround = Text(
        label="Do now",
        required=False,
        max_length=MAX_PASSAGE_LENGTH,
        widget=_textarea(3),
        help_text="What gets the service back. Put commands in `backticks`.",
    )
    fix = Text(label="Permanent fix", required=False, max_length=MAX_PASSAGE_LENGTH, widget=_textarea(3))
    description = Text(
        label="What was seen",
        required=False,
        max_length=MAX_DESCRIPTION_LENGTH,
        widget=_textarea(10, mono=True),
        help_text="Later alerts are matched against this, so keep the log lines.",
    )


class IgnoreForm(forms.Form):
    condition: Condition | None = None

    matchers = Text(
        label="Labels",
        required=False,
        widget=_textarea(2, mono=True),
        help_text='As in Alertmanager: alertname="DiskFull", instance=~"db.*". All must hold.',
    )

    def clean(self) -> None:
        if not self.has_error("matchers") and not self.has_error("pattern"):
            try:
                self.condition = condition(
                    self.cleaned_data["matchers"], self.cleaned_data.get("pattern", "")
                )
            except InvalidLesson as error:
                raise ValidationError(str(error)) from None


class PinForm(IgnoreForm):
    pattern = forms.CharField(
        label="Text pattern",
        required=False,
        widget=forms.TextInput({"class": "mono", "spellcheck": "false"}),
        help_text="Optional. An RE2 expression, sought in the alert's text in any letter case.",
    )
    incident = forms.CharField(max_length=2000, help_text="Its key, such as OPS-7, or its address.")
    anchor = forms.CharField(required=False, max_length=255, strip=False, widget=forms.HiddenInput)

    def clean_incident(self) -> Incident:
        try:
            return incident_named(self.cleaned_data["incident"])
        except BadName as error:
            raise ValidationError(str(error)) from None


class CatalogueForm(forms.Form):
    url = forms.RegexField(
        r"(?i)^https?://\S+$",
        label="Alertmanager's address",
        required=False,
        max_length=2000,
        error_messages={"invalid": "Begin the address with http:// or https://."},
        widget=forms.URLInput({"placeholder": "http://alertmanager.example.org:9093"}),
        help_text="One request lists what is firing now. For basic auth, put user:password@ before the host.",
    )
    rules = forms.FileField(
        label="Or a Prometheus rules file",
        required=False,
        help_text="YAML, up to 1 MB. PrometheusRule works too.",
    )

    def clean(self) -> None:
        try:
            if rules := self.cleaned_data.get("rules"):
                self.alerts = coverage.from_rules_file(rules.read(coverage.MAX_FILE_BYTES + 1))
            elif url := self.cleaned_data.get("url"):
                self.alerts = coverage.from_alertmanager(url)
            elif not self.errors:
                raise ValidationError("Give an address or choose a file.")
        except coverage.NoAlertList as error:
            raise ValidationError(str(error)) from None
