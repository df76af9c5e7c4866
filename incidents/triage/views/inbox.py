from dataclasses import replace

from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from incidents.alerts.models import Alert, AlertStatus
from incidents.label_matchers import parse_matchers
from incidents.triage import inbox
from incidents.triage.forms import STATUSES, InboxFilter
from incidents.triage.selection import SCAN_LIMIT, Selection, newest_fitting

PAGE_SIZE = 40
_STATUS_FILTERS = {
    "firing": Q(ignored=False, status=AlertStatus.FIRING),
    "over": Q(ignored=False) & ~Q(status=AlertStatus.FIRING),
    "all": Q(ignored=False),
    "ignored": Q(ignored=True),
}
# The filter form has a field for these, and carries the other parameters along unseen.
_EDITABLE = ("labels", "verdict", "page")


@require_safe
@vary_on_headers("HX-Target")
def alert_inbox(request: HttpRequest) -> HttpResponse:
    """Grouped by name, until one name is chosen."""
    form = InboxFilter(request.GET)
    is_valid = form.is_valid()
    status = form.cleaned_data.get("status") or "firing"
    context: dict[str, object] = {
        "form": form,
        "status": status,
        "statuses": STATUSES,
        "carried": [(name, values) for name, values in request.GET.lists() if name not in _EDITABLE],
        "has_alerts": Alert.objects.exists(),
    }
    if is_valid:
        selection = form.selection()
        alerts, is_partial = _selected(Alert.objects.filter(_STATUS_FILTERS[status]), selection)
        context |= {"selection": selection, "scanned": SCAN_LIMIT if is_partial else None}
        context |= _listing(alerts, selection, request.GET.get("page"))
    is_refresh = request.headers.get("HX-Target") == "inbox"
    return render(request, "triage/_inbox.html" if is_refresh else "triage/inbox.html", context)


def _selected(alerts: QuerySet[Alert], selection: Selection) -> tuple[QuerySet[Alert], bool]:
    """Also whether older alerts went unread. Within a period none do, as a count may link here."""
    if selection.since or not selection.labels:
        return selection.among(alerts), False
    narrowed = replace(selection, labels="").among(alerts)
    ids, is_partial = newest_fitting(narrowed, parse_matchers(selection.labels))
    return Alert.objects.filter(pk__in=ids), is_partial


def _listing(alerts: QuerySet[Alert], selection: Selection, number: str | None) -> dict[str, object]:
    if selection.name is not None:
        ids = Paginator(alerts.order_by("-starts_at").values_list("pk", flat=True), PAGE_SIZE)
        page = ids.get_page(number)
        return {"page": page, "lines": [(None, row) for row in inbox.rows(page).values()], "total": ids.count}
    groups = inbox.grouped(alerts)
    shown = Paginator(groups, PAGE_SIZE).get_page(number)
    rows = inbox.rows(group.last_id for group in shown)
    lines = [(group, rows[group.last_id]) for group in shown if group.last_id in rows]
    return {"page": shown, "lines": lines, "total": sum(group.count for group in groups)}
