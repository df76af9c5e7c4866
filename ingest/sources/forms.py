"""Creating or updating a connection from plain values, for the page, the API, commands and files."""

from collections.abc import Mapping
from datetime import date
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction

from incidents.digests.audience import AudienceField
from incidents.documents import Document, Tracker
from incidents.models import Source
from incidents.storage import drop_restricted
from incidents.storage.identity import source_for
from ingest.dates import parse_moment
from ingest.kinds import FOLDER, GIT, LABELS, TRACKERS
from ingest.models import Connection
from ingest.remote.protocol import TrackerKind
from ingest.sources import control
from ingest.sources.addresses import MAX_LENGTH, folder_origin, propose
from ingest.sync import git
from seenbefore.base import vault
from seenbefore.base.forms import ListField, clean_certificate, validated
from seenbefore.base.http import is_web_url

# A change to these can change which tickets there are, or what is in them.
SCOPE_FIELDS = {"token", "projects", "labels", "query", "since", "branch", "paths"}
CONTENT_FIELDS = {"username", "include_restricted", "link_base", "postmortems"}
FOLDER_FIELDS = {"name", "interval_minutes", "link_base", "postmortems"}
REMOTE_FIELDS = {"name", "interval_minutes", "forget_token", "token", "proxy", "ca_certificate"}
TRACKER_FIELDS = {*REMOTE_FIELDS, "since", "include_restricted", "requests_per_minute"}
GIT_FIELDS = {*FOLDER_FIELDS, *REMOTE_FIELDS, "username", "branch", "paths"}


class NamesField(ListField):
    max_items = 500

    def to_python(self, value: Any) -> str:
        """Phabricator's tags are written as hashtags."""
        return (super().to_python(value) or "").removeprefix("#")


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
    labels = NamesField(required=False, max_length=255)
    paths = NamesField(
        required=False,
        max_length=500,
        help_text="Folders separated by commas, such as docs/runbooks. Leave empty for the whole repository.",
    )
    include_restricted = forms.BooleanField(
        required=False,
        label="Include restricted tickets and private comments",
        help_text="Everyone who can log in to Seenbefore will see them.",
    )

    field_order = [
        *("username", "forget_token", "token", "projects", "labels", "query", "since"),
        *("branch", "paths", "link_base", "name"),
    ]

    class Meta:
        model = Connection
        fields = """username projects labels query since branch paths link_base postmortems interval_minutes
            requests_per_minute proxy ca_certificate""".split()
        field_classes = {"since": DayField}
        labels = {
            "username": "Account e-mail",
            "query": "JQL filter",
            "since": "Changed since",
            "link_base": "Base URL for links",
            "postmortems": "All its documents are postmortems",
            "interval_minutes": "Minutes between syncs",
            "ca_certificate": "CA certificate",
        }
        help_texts = {
            "username": "For Cloud. Leave empty with a Data Center token.",
            "query": "Optional, such as type = Incident.",
            "since": "Leave empty for the whole history.",
            "branch": "Leave empty for the default branch.",
            "postmortems": "Otherwise each is a runbook, unless it reads like a postmortem.",
            "link_base": "Where people read these files, such as "
            "https://git.example.org/ops/runbooks/blob/main. Each file's path is added to it.",
            "proxy": "Such as http://proxy.example.org:3128, or env:NAME if it needs a password.",
            "ca_certificate": "In PEM form, if a private authority issued the server's certificate.",
        }
        widgets = {
            "query": forms.Textarea({"rows": 2}),
            "ca_certificate": forms.Textarea({"rows": 3, "spellcheck": "false"}),
            "since": forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        }

    def __init__(self, data: Mapping[str, Any] | None, instance: Connection, audience: bool = False) -> None:
        """With `audience`, it also says which destinations and digests may quote the source."""
        source = instance.source
        initial = {"name": source.name, "include_restricted": source.include_restricted}
        super().__init__(data, instance=instance, initial=initial, label_suffix="")
        self._stored_token = instance.token
        if kind := TRACKERS.get(instance.kind):
            self._fit_tracker(kind)
        elif instance.kind == GIT:
            self._fit_repository()
        else:
            self._keep(FOLDER_FIELDS)
        self._audience = AudienceField(source) if audience else None
        if self._audience:
            self.fields["quoted_by"] = self._audience

    def _fit_tracker(self, kind: TrackerKind) -> None:
        self.fields["projects"].label = kind.projects_label
        self.fields["projects"].help_text = kind.projects_help
        self.fields["labels"].help_text = kind.labels_help
        self.fields["requests_per_minute"].help_text = f"Leave empty for {kind.requests_per_minute}."
        if kind.noun != "ticket":
            self.fields["include_restricted"].label = f"Include restricted {kind.noun}s"
        scopes = [name for name in ("projects", "labels") if self.fields[name].help_text]
        self._keep({*TRACKER_FIELDS, *kind.extra_fields, *scopes})
        self._describe_token(kind.token_help, required=kind.needs_token)

    def _fit_repository(self) -> None:
        self._keep(GIT_FIELDS)
        self.fields["username"].label = "User name"
        self.fields["username"].help_text = "Only if the host wants one beside the token."
        self.fields["link_base"].help_text += " Leave empty for GitHub, GitLab, Gitea and Bitbucket."
        self._describe_token("For a private repository by HTTPS. SSH uses this server's own key.")

    def _keep(self, names: set[str]) -> None:
        self.fields = {name: field for name, field in self.fields.items() if name in names}

    def _describe_token(self, words: str, *, required: bool = False) -> None:
        if required or not self._stored_token:
            del self.fields["forget_token"]
        kept = " Leave empty to keep the saved one." if self._stored_token else ""
        self.fields["token"].required = required and not self._stored_token
        self.fields["token"].help_text = f"{words} env:NAME reads it from the environment.{kept}"

    def clean_branch(self) -> str:
        branch: str = self.cleaned_data["branch"]
        if branch and (not git.BRANCH.fullmatch(branch) or ".." in branch):
            raise ValidationError("This is not the name of a branch.")
        return branch

    def clean_paths(self) -> list[str]:
        paths = [PurePosixPath(path.strip("/")) for path in self.cleaned_data["paths"]]
        if any(".." in path.parts for path in paths):
            raise ValidationError("Give paths inside the repository, such as docs/runbooks.")
        return list(map(str, paths))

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
        return clean_certificate(self.cleaned_data["ca_certificate"])

    def draft(self) -> Connection:
        """The connection as it would be saved."""
        self.instance.token = self.cleaned_data.get("token", "")
        self.instance.source.include_restricted = self.cleaned_data.get("include_restricted", False)
        return self.instance

    def save(self, commit: bool = True) -> Connection:
        """Starts a sync, unless nothing has changed."""
        connection = self.draft()
        audience = self.cleaned_data.pop("quoted_by", [])
        before = {**self.initial, "token": self._stored_token}
        changed = {name for name, value in self.cleaned_data.items() if value != before.get(name)}
        with transaction.atomic():
            connection.source = self._save_source(connection)
            if self._audience:
                self._audience.save(connection.source, audience)
            if connection._state.adding:
                connection.save(force_insert=True)
                control.request_sync(connection)
            elif changed - {"name"}:
                connection.save(update_fields=changed - {"name", "include_restricted"})
                # It was about the old settings.
                Source.objects.filter(pk=connection.pk).update(sync_error="")
                control.request_sync(
                    connection,
                    reconcile=bool(changed & SCOPE_FIELDS),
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
    kind = kind.strip().lower()
    proposal = propose(address, kind)
    kind = kind or proposal.kind
    origin = (
        folder_origin(address) if kind == FOLDER and address and "://" not in address else proposal.origin
    )
    if not origin or len(origin) > MAX_LENGTH or (kind == FOLDER) != origin.startswith("file:"):
        raise ValidationError(
            {"url": "Enter the URL of a ticket, a wiki page or a repository, or the path of a folder."}
        )
    if stored := Connection.objects.select_related("source").filter(source__origin=origin).first():
        if stored.removing or kind not in {"", stored.kind}:
            state = "being removed" if stored.removing else f"already connected as {LABELS[stored.kind]}"
            raise ValidationError({"url": f"This address is {state}."})
        return stored
    if kind not in LABELS:
        advice = "For a repository, choose git to read its documents, or its host to read its issues."
        raise ValidationError({"kind": f"The address does not tell its kind ({', '.join(LABELS)}). {advice}"})
    source = Source.objects.filter(origin=origin).first() or Source(origin=origin)
    source.tracker = TRACKERS[kind].tracker if kind in TRACKERS else Tracker.OTHER
    return Connection(source=source, kind=kind, **proposal.settings)


def form_for_values(connection: Connection, values: Mapping[str, object]) -> ConnectionForm:
    """A valid form. What the values leave out stays as it is. Raises `ValidationError`."""
    audience = "quoted_by" in values
    blank = ConnectionForm(None, connection, audience)
    form = ConnectionForm({**blank.initial, **values}, connection, audience)
    return validated(form, values, f"A {connection.kind} source")
