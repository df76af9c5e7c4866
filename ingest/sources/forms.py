"""Creating or updating a connection from plain values, for the page, the API, commands and files."""

import ssl
from collections.abc import Mapping
from datetime import date
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction

from incidents.documents import Document, Tracker
from incidents.models import Source
from incidents.storage import drop_restricted
from incidents.storage.identity import source_for
from ingest.dates import parse_moment
from ingest.kinds import FOLDER, LABELS, TRACKERS
from ingest.models import Connection
from ingest.remote.http import tls_context
from ingest.sources import control
from ingest.sources.addresses import MAX_LENGTH, folder_origin, is_web_url, propose
from seenbefore.base import vault

# A change to these can change which tickets there are, or what is in them.
SCOPE_FIELDS = {"projects", "query", "since", "link_base"}
CONTENT_FIELDS = {"username", "include_restricted"}
COMMON_FIELDS = ("name", "interval_minutes")
TRACKER_FIELDS = (
    *("forget_token", "token", "projects", "since", "include_restricted"),
    *("requests_per_minute", "proxy", "ca_certificate"),
)


class NamesField(forms.CharField):
    """A list, or names separated by commas."""

    def prepare_value(self, value: object) -> object:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: object) -> list[str]:
        parts = value if isinstance(value, list) else str(value or "").split(",")
        names = (super(NamesField, self).clean(part).removeprefix("#") for part in parts)
        return list(dict.fromkeys(filter(None, names)))


class DayField(forms.DateField):
    """Django's own would take 01/02/2024 for January without a word."""

    def to_python(self, value: Any) -> date | None:
        if not isinstance(value, str | int | float):
            return super().to_python(value)
        try:
            moment = parse_moment(str(value))
        except ValueError as error:
            raise ValidationError(f"{error}. Write it as 2024-01-31.") from None
        return moment.date() if moment else None


class ConnectionForm(forms.ModelForm[Connection]):
    """Has the fields of its instance's kind. The address is not one: a token stays with its tracker."""

    name = forms.CharField(max_length=200, required=False, help_text="Leave empty to use the address.")
    token = forms.CharField(
        max_length=4000, required=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )
    forget_token = forms.BooleanField(required=False, label="Forget the saved token")
    projects = NamesField(required=False, max_length=255)
    include_restricted = forms.BooleanField(
        required=False,
        label="Include restricted tickets and private comments",
        help_text="Everyone who can log in to Seenbefore will see them.",
    )

    field_order = ["username", "forget_token", "token", "projects", "query", "since", "link_base", "name"]

    class Meta:
        model = Connection
        fields = [
            *("username", "projects", "query", "since", "link_base"),
            *("interval_minutes", "requests_per_minute", "proxy", "ca_certificate"),
        ]
        field_classes = {"since": DayField}
        labels = {
            "username": "Account e-mail",
            "query": "JQL filter",
            "since": "Changed since",
            "link_base": "Base URL for links",
            "interval_minutes": "Minutes between syncs",
            "ca_certificate": "CA certificate",
        }
        help_texts = {
            "username": "For Jira Cloud. Leave empty with a Data Center token.",
            "query": "Optional, such as type = Incident.",
            "since": "Leave empty for the whole history.",
            "link_base": "Where people read these files, such as "
            "https://git.example.org/ops/runbooks/blob/main. Each file's path is added to it.",
            "proxy": "Such as http://proxy.example.org:3128, or env:NAME if it needs a password.",
            "ca_certificate": "In PEM form, if a private authority issued the tracker's certificate.",
        }
        widgets = {
            "query": forms.Textarea({"rows": 2}),
            "ca_certificate": forms.Textarea({"rows": 3, "spellcheck": "false"}),
            "since": forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        }

    def __init__(self, data: Mapping[str, Any] | None, instance: Connection) -> None:
        source = instance.source
        initial = {"name": source.name, "include_restricted": source.include_restricted}
        super().__init__(data, instance=instance, initial=initial, label_suffix="")
        self._stored_token = instance.token
        kind = TRACKERS.get(instance.kind)
        wanted = {*COMMON_FIELDS, *((*kind.extra_fields, *TRACKER_FIELDS) if kind else ("link_base",))}
        self.fields = {name: field for name, field in self.fields.items() if name in wanted}
        if kind:
            if kind.needs_token or not instance.token:
                del self.fields["forget_token"]
            kept = " Leave empty to keep the saved one." if instance.token else ""
            self.fields["token"].required = kind.needs_token and not instance.token
            self.fields[
                "token"
            ].help_text = f"{kind.token_help} env:NAME reads it from the environment.{kept}"
            self.fields["projects"].label = kind.projects_label
            self.fields["projects"].help_text = kind.projects_help
            self.fields["requests_per_minute"].help_text = f"Leave empty for {kind.requests_per_minute}."

    def clean_token(self) -> str:
        """The sealed token, which is the stored one unless it differs."""
        token: str = self.cleaned_data["token"]
        if self.cleaned_data.pop("forget_token", False):
            return vault.seal(token)
        try:
            unchanged = token in {"", self._stored_token} or (
                not self._stored_token.startswith(vault.ENV_PREFIX)
                and token == vault.unseal(self._stored_token)
            )
        except vault.SecretUnavailable:
            unchanged = False
        return self._stored_token if unchanged else vault.seal(token)

    def clean_since(self) -> date | None:
        since: date | None = self.cleaned_data["since"]
        if since and since.year <= 1970:
            raise ValidationError("Leave it empty for the whole history.")
        return since

    def clean_link_base(self) -> str:
        url: str = self.cleaned_data["link_base"]
        if url and not is_web_url(url):
            raise ValidationError("Enter an http:// or https:// URL.")
        return url

    def clean_proxy(self) -> str:
        proxy: str = self.cleaned_data["proxy"]
        if proxy and not proxy.startswith(vault.ENV_PREFIX):
            if not is_web_url(proxy):
                raise ValidationError("Enter an http:// or https:// URL, or env:NAME.")
            if urlsplit(proxy).password:
                raise ValidationError(
                    "Put a URL with a password in an environment variable, and enter env:NAME."
                )
        return proxy

    def clean_ca_certificate(self) -> str:
        pem: str = self.cleaned_data["ca_certificate"].replace("\r\n", "\n")
        if "PRIVATE KEY" in pem:
            raise ValidationError("This holds a private key. Give only the certificate.")
        try:
            tls_context(pem)
        except (ssl.SSLError, TypeError, ValueError):
            raise ValidationError("This is not a certificate in PEM form.") from None
        return pem

    def draft(self) -> Connection:
        """The connection as it would be saved."""
        self.instance.token = self.cleaned_data.get("token", "")
        self.instance.source.include_restricted = self.cleaned_data.get("include_restricted", False)
        return self.instance

    def save(self, commit: bool = True) -> Connection:
        """Starts a sync, unless nothing has changed."""
        connection = self.draft()
        before = {**self.initial, "token": self._stored_token}
        changed = {name for name, value in self.cleaned_data.items() if value != before.get(name)}
        with transaction.atomic():
            connection.source = self._save_source(connection)
            if connection._state.adding:
                connection.save(force_insert=True)
                control.request_sync(connection)
            elif changed - {"name"}:
                connection.save(update_fields=changed - {"name", "include_restricted"})
                # It was about the old settings.
                Source.objects.filter(pk=connection.pk).update(sync_error="")
                control.request_sync(
                    connection,
                    reconcile=bool(changed & {"token", *SCOPE_FIELDS}),
                    reread=bool(changed & CONTENT_FIELDS),
                )
        if "include_restricted" in changed and not connection.source.include_restricted:
            drop_restricted(connection.source)
        return connection

    def _save_source(self, connection: Connection) -> Source:
        draft = connection.source
        source = source_for(Document(key="", title="", origin=draft.origin))
        source.name = self.cleaned_data["name"] or source.name
        source.tracker, source.include_restricted = draft.tracker, draft.include_restricted
        source.save(update_fields=["name", "tracker", "include_restricted"])
        return source


def connection_at(address: str, kind: str = "") -> Connection:
    """The stored connection for a ticket's URL, a tracker's URL or a folder, or else an unsaved one."""
    proposal = propose(address)
    kind = kind.strip().lower() or proposal.kind
    origin = (
        folder_origin(address) if kind == FOLDER and address and "://" not in address else proposal.origin
    )
    if not origin or len(origin) > MAX_LENGTH or (kind == FOLDER) != origin.startswith("file:"):
        raise ValidationError({"url": "Enter the URL of a ticket or a tracker, or the path of a folder."})
    if stored := Connection.objects.select_related("source").filter(source__origin=origin).first():
        if stored.removing or kind not in {"", stored.kind}:
            state = "being removed" if stored.removing else f"already connected as {LABELS[stored.kind]}"
            raise ValidationError({"url": f"This address is {state}."})
        return stored
    if kind not in LABELS:
        raise ValidationError({"kind": f"Choose the kind of source: {', '.join(LABELS)}."})
    source = Source.objects.filter(origin=origin).first() or Source(origin=origin)
    source.tracker = Tracker.OTHER if kind == FOLDER else TRACKERS[kind].tracker
    return Connection(source=source, kind=kind)


def form_for_values(connection: Connection, values: Mapping[str, object]) -> ConnectionForm:
    """A valid form. What the values leave out stays as it is. Raises `ValidationError`."""
    blank = ConnectionForm(None, connection)
    if unknown := values.keys() - blank.fields.keys():
        raise ValidationError(dict.fromkeys(unknown, f"A {connection.kind} source has no such setting."))
    form = ConnectionForm({**blank.initial, **values}, connection)
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return form
