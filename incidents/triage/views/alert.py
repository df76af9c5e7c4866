from datetime import UTC, datetime, timedelta

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import HttpResponseClientRedirect

from incidents.alerts.incoming import masked
from incidents.alerts.models import Alert, Collection
from incidents.collectors.excerpts import collect_now
from incidents.collectors.models import ExcerptState
from incidents.search.results import find_incidents
from incidents.triage.briefing import Briefing

FOUND_SHOWN = 6
MAX_LINK_LABELS = 100


@require_safe
@vary_on_headers("HX-Target")
def alert_page(request: HttpRequest, pk: int) -> HttpResponse:
    alert = get_object_or_404(Alert.objects.select_related("match"), pk=pk)
    target = request.headers.get("HX-Target")
    if target == "outcome" and _is_still_waiting(alert, request.GET.get("waiting", "")):
        return HttpResponse(status=204)
    sought = request.GET.get("find", "").strip()
    found = find_incidents(sought, FOUND_SHOWN) if sought else []
    context = {"alert": alert, "sought": sought, "found": found}
    if target == "found":
        return render(request, "triage/_found.html", context)
    if alert.collection == Collection.SKIPPED:
        collect_now(alert)
    return render(request, "triage/alert.html", context | {"briefing": Briefing(alert)})


def _is_still_waiting(alert: Alert, on_screen: str) -> bool:
    """Whether the collectors are where they were when the page was drawn."""
    return alert.collecting and on_screen == str(alert.excerpts.filter(state=ExcerptState.WAITING).count())


@require_safe
def alert_link(request: HttpRequest, fingerprint: str) -> HttpResponse:
    """The link in a page. The click may beat the webhook, so the labels come along."""
    labels = {
        name.removeprefix("l."): request.GET.get(name, "") for name in request.GET if name.startswith("l.")
    }
    if len(labels) > MAX_LINK_LABELS:
        raise BadRequest(f"The link has more than {MAX_LINK_LABELS} labels.")
    start = _start(request.GET.get("t", ""))
    episodes = Alert.objects.filter(fingerprint=fingerprint).order_by("-starts_at")
    if start:
        episodes = episodes.filter(starts_at__gte=start, starts_at__lt=start + timedelta(seconds=1))
    stored = episodes.first()

    if "HX-Request" in request.headers:
        return HttpResponseClientRedirect(stored.get_absolute_url()) if stored else HttpResponse(status=204)
    if stored:
        return redirect(stored)
    if not labels:
        raise Http404("This alert has not arrived, and the link holds no labels to answer from.")
    labels = masked(labels)
    alert = Alert(
        fingerprint=fingerprint,
        name=labels.get("alertname", ""),
        labels=labels,
        starts_at=start or timezone.now(),
    )
    return render(request, "triage/alert.html", {"alert": alert, "briefing": Briefing(alert)})


def _start(seconds: str) -> datetime | None:
    return datetime.fromtimestamp(int(seconds), UTC) if seconds.isdecimal() and len(seconds) <= 10 else None
