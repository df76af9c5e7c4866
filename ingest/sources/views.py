"""The sources pages. Everyone sees the list, and only admins change it."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django.views.decorators.vary import vary_on_headers

from incidents.digests.audience import AudienceField
from ingest.kinds import LABELS
from ingest.models import Connection
from ingest.remote.errors import SourceError
from ingest.sources import control
from ingest.sources.addresses import propose
from ingest.sources.connection_test import try_connection
from ingest.sources.forms import ConnectionForm, connection_at
from ingest.sources.status import SourceStatus, State, sources_with_counts
from seenbefore.accounts.access import admin_required, current_user
from seenbefore.accounts.models import Scope

PAGE_SIZE = 50
ADVANCED_FIELDS = ("interval_minutes", "requests_per_minute", "proxy", "ca_certificate", "forget_token")


class AddressForm(forms.Form):
    url = forms.CharField(
        label="URL of any ticket, page or repository",
        max_length=2000,
        help_text="Such as https://jira.example.org/browse/OPS-7 or https://github.com/example/ops.git. "
        "The path of a folder on the server will do too.",
        widget=forms.TextInput({"autofocus": True, "autocapitalize": "none", "spellcheck": "false"}),
    )
    kind = forms.ChoiceField(choices=[("", "Tell from the address"), *LABELS.items()], required=False)

    def clean(self) -> None:
        if not self.errors:
            self.connection = connection_at(self.cleaned_data["url"], self.cleaned_data["kind"])


@require_GET
@vary_on_headers("HX-Target")
def source_list(request: HttpRequest) -> HttpResponse:
    page = Paginator(sources_with_counts(), PAGE_SIZE).get_page(request.GET.get("page"))
    statuses = [SourceStatus(source) for source in page]
    context = {
        "page": page,
        "statuses": statuses,
        "busy": any(status.state in {State.SYNCING, State.REMOVING} for status in statuses),
        "is_admin": current_user(request).allows(Scope.ADMIN),
    }
    partial = request.headers.get("HX-Target") == "sources"
    return render(request, "sources/_list.html" if partial else "sources/list.html", context)


@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
@admin_required
def add(request: HttpRequest) -> HttpResponse:
    """First the address, which stays in the query string, then the form of its kind."""
    address = AddressForm(request.GET or None)
    if not address.is_valid():
        return render(request, "sources/address.html", {"form": address})
    connection = address.connection
    if not connection._state.adding:
        messages.info(request, f"{connection} is already connected. These are its settings.")
        return redirect("source-edit", connection.pk)
    if request.method == "GET" and (project := propose(address.cleaned_data["url"], connection.kind).project):
        connection.projects = [project]
    return _settings(request, connection)


@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
@admin_required
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    return _settings(request, get_object_or_404(Connection, pk=pk, removing=False))


def _settings(request: HttpRequest, connection: Connection) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = ConnectionForm(data, connection, audience=bool(AudienceField().choices))
    context: dict[str, object] = {
        "form": form,
        "is_new": connection._state.adding,
        "kind_label": LABELS[connection.kind],
        "status": SourceStatus(connection.source),
        "advanced": ADVANCED_FIELDS,
        "show_advanced": any(name in form.errors for name in ADVANCED_FIELDS),
    }
    if form.is_valid():
        if "test" not in request.POST:
            messages.success(request, f"Saved {form.save()}.")
            return redirect("sources")
        try:
            context["test"] = try_connection(form.draft())
        except SourceError as error:
            context["failure"] = str(error)
    # Swapping only the result leaves the typed token in its field; it is never sent back.
    partial = request.headers.get("HX-Target") == "test"
    return render(request, "sources/_test.html" if partial else "sources/settings.html", context)


@require_POST
@admin_required
def sync(request: HttpRequest, pk: int) -> HttpResponse:
    control.request_sync(get_object_or_404(Connection, pk=pk), reread="reread" in request.POST)
    return redirect("sources")


@require_POST
@admin_required
def pause(request: HttpRequest, pk: int) -> HttpResponse:
    control.set_paused(get_object_or_404(Connection, pk=pk), "resume" not in request.POST)
    return redirect("sources")


@require_http_methods(["GET", "POST"])
@admin_required
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(sources_with_counts(), pk=pk)
    if request.method == "GET":
        return render(request, "sources/remove.html", {"status": SourceStatus(source)})
    control.request_removal(source)
    messages.success(request, f"{source} is being removed.")
    return redirect("sources")
