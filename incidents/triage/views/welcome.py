"""First run: from an empty installation to the first match."""

import json
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from incidents.alerts.models import Alert
from incidents.alerts.snippets import snippet
from incidents.collectors.models import Collector
from incidents.lessons import written
from incidents.models import Incident
from incidents.triage.coverage import coverage
from incidents.triage.forms import CatalogueForm
from incidents.triage.sample_alert import TEST_ALERT_NAME, send_test_alert
from seenbefore.accounts.access import admin_required, editor_required
from seenbefore.accounts.models import ApiToken, Scope
from seenbefore.base.links import absolute_url

TOKEN_NAME = "alertmanager"
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


@require_safe
def welcome(request: HttpRequest) -> HttpResponse:
    return render(request, "triage/welcome.html", _progress())


@require_POST
@admin_required
@never_cache
def new_token(request: HttpRequest) -> HttpResponse:
    token = ApiToken.issue(TOKEN_NAME, [Scope.ALERTS])
    response = render(request, "triage/welcome.html", _progress() | {"token": token})
    # A reload then leads there, and makes no second token.
    response["Content-Location"] = f"{reverse('welcome')}#connect"
    return response


@require_POST
@editor_required
def test_alert(request: HttpRequest) -> HttpResponse:
    return redirect(send_test_alert())


@require_http_methods(["GET", "POST"])
@admin_required
def preview(request: HttpRequest) -> HttpResponse:
    form = CatalogueForm(request.POST, request.FILES) if request.method == "POST" else CatalogueForm()
    context = {"form": form, "coverage": coverage(form.alerts) if form.is_valid() else None}
    return render(request, "triage/coverage.html", context)


def _progress() -> dict[str, object]:
    imported = Incident.objects.filter(source__is_example=False).exclude(source__origin=written.ORIGIN)
    mcp = {"type": "http", "url": absolute_url("/api/v1/mcp"), "headers": {"Authorization": "Bearer TOKEN"}}
    return {
        "incident_count": imported.count(),
        "has_incidents": Incident.objects.exists(),
        "is_local_only": urlsplit(settings.BASE_URL).hostname in LOOPBACK_NAMES,
        "test_alert": Alert.objects.filter(name=TEST_ALERT_NAME).order_by("starts_at").last(),
        "real_alert": Alert.objects.filter(sender__in=ApiToken.objects.values("name")).last(),
        "collector_count": Collector.objects.filter(enabled=True).count(),
        "mcp_settings": json.dumps({"mcpServers": {"seenbefore": mcp}}, indent=2),
        "route": snippet("route.yml"),
        "links": snippet("links.yml"),
        "link_template": snippet("seenbefore.tmpl"),
    }
