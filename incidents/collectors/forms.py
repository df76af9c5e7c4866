"""Creating and changing a collector, from its page or from plain values."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.exceptions import ValidationError
from django.forms.models import model_to_dict

from incidents.collectors.kinds import KINDS
from incidents.collectors.kinds.base import PLACE
from incidents.collectors.models import Collector
from seenbefore.base.forms import as_secret, clean_certificate, validated
from seenbefore.base.http import is_web_url
from seenbefore.base.vault import SecretUnavailable, seal, unseal


class CollectorForm(forms.ModelForm[Collector]):
    """Give it an instance that has its kind. A saved secret is never shown, and stays unless replaced."""

    secret = forms.CharField(label="Password or token", required=False, max_length=8000)

    class Meta:
        model = Collector
        fields = ["name", "url", "query", "username", "ca_certificate", "matchers", "budget", "enabled"]
        widgets = {
            name: forms.Textarea({"rows": 2, "class": "mono", "spellcheck": "false"})
            for name in ("query", "ca_certificate", "matchers")
        }
        labels = {
            "url": "Address",
            "username": "User name",
            "ca_certificate": "CA certificate",
            "matchers": "For alerts with these labels",
            "budget": "Most alerts a minute",
        }
        help_texts = {
            "query": "${host}, ${short_host}, ${namespace}, ${pod}, ${workload}, ${unit} and any ${label} "
            "are filled from the alert. An alert that lacks one is not served.",
            "ca_certificate": "In PEM form, if a private authority issued the service's certificate.",
            "matchers": "As in Alertmanager: cluster=prod-eu. Empty means all alerts.",
            "budget": "Past that, logs are collected when someone opens the alert.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.kind = kind = KINDS[self.instance.kind]
        self.fields["url"].required, self.fields["url"].help_text = kind.needs_url, kind.url_help
        self.fields["secret"].help_text = kind.secret_help
        as_secret(self.fields["secret"], self.instance.secret)
        if kind.ready_queries:
            self.fields["query"].required = True
        else:
            del self.fields["query"], self.fields["username"]
        for name, option in kind.options.items():
            self.fields[name] = forms.RegexField(
                rf"^(?a:{option.pattern})\Z",
                label=option.label,
                help_text=option.help,
                initial=self.instance.options.get(name, option.default),
                required=False,
                strip=True,
                max_length=255,
            )
        self.order_fields(["name", "url", "query", *kind.options, "username", "secret"])

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"].rstrip("/")
        if not url:
            return url
        if PLACE.search(url):
            raise ValidationError("Labels fill the query, and never the address.")
        if not is_web_url(url) or "?" in url or "#" in url:
            raise ValidationError("Enter an address that begins with https:// or http://, without ? or #.")
        if "@" in urlsplit(url).netloc:
            raise ValidationError("Give the user name and password apart, so that they are stored encrypted.")
        return url

    def clean_query(self) -> str:
        query: str = self.cleaned_data["query"]
        self.kind.validate_query(query)
        return query

    def clean_ca_certificate(self) -> str:
        return clean_certificate(self.cleaned_data["ca_certificate"])

    def clean_secret(self) -> str:
        typed: str = self.cleaned_data["secret"]
        try:
            unseal(seal(typed))
        except SecretUnavailable as error:
            raise ValidationError(str(error)) from None
        url = self.cleaned_data.get("url")
        if not typed and self.instance.secret and url and url != self.instance.url:
            raise ValidationError("Enter it again, as it would go to a new address.")
        return seal(typed) or self.instance.secret

    def draft(self) -> Collector:
        """The collector as it would be saved."""
        self.instance.secret = self.cleaned_data["secret"]
        self.instance.options = {name: self.cleaned_data[name] for name in self.kind.options}
        return self.instance

    def save(self, commit: bool = True) -> Collector:
        self.draft()
        return super().save(commit)


def form_for_values(values: Mapping[str, object]) -> CollectorForm:
    """A valid form for the collector of that `name`, or ValidationError. What is left out is reset."""
    kind = str(values.get("kind"))
    if kind not in KINDS:
        raise ValidationError({"kind": f"Choose one of {', '.join(KINDS)}."})
    collector = Collector.objects.filter(name=values.get("name")).first() or Collector()
    collector.kind = kind
    collector.secret = collector.query = collector.username = ""
    defaults = model_to_dict(Collector(), CollectorForm.Meta.fields)
    defaults["query"] = next(iter(KINDS[kind].ready_queries.values()), "")
    form = CollectorForm(defaults | dict(values), instance=collector)
    return validated(form, values.keys() - {"kind"}, f"A collector of kind {kind}")


def configure_collector(values: Mapping[str, object]) -> Collector:
    """Creates or replaces the collector of that `name`, without trying it. Raises ValidationError."""
    return form_for_values(values).save()
