from dataclasses import replace
from datetime import timedelta

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from incidents.alerts.models import Alert
from incidents.triage import gaps
from incidents.triage.forms import SelectionForm
from incidents.triage.selection import Selection
from incidents.triage.views.replies import first_error

PERIODS = ("7", "30", "90")
ROWS = 15


@require_safe
def gap_lists(request: HttpRequest) -> HttpResponse:
    """For the last `days`, or for the period and scope that a digest's link names."""
    form = SelectionForm(request.GET)
    if not form.is_valid():
        raise BadRequest(first_error(form))
    selection, days = form.selection(), ""
    if not selection.since:
        days = request.GET["days"] if request.GET.get("days") in PERIODS else PERIODS[1]
        since = timezone.now().replace(second=0, microsecond=0) - timedelta(days=int(days))
        selection = replace(selection, since=since)

    # An unexplained alert led to no ticket, so it belongs to no source or project.
    anywhere = replace(selection, source=(), project=())
    alerts = selection.alerts()
    recurrences = gaps.recurrences(alerts)
    shown = None if "all" in request.GET else ROWS
    context = {
        "days": days,
        "periods": PERIODS,
        "selection": selection,
        "has_alerts": Alert.objects.exists(),
        "unexplained": _listing(gaps.unexplained(anywhere.alerts()), anywhere, shown),
        "without_fix": _listing(gaps.without_fix(recurrences), selection, shown),
        "fired_after_fix": _listing(gaps.fired_after_fix(alerts, recurrences), selection, shown),
    }
    return render(request, "triage/gaps.html", context)


def _listing(
    found: list[gaps.Unexplained] | list[gaps.Recurrence], selection: Selection, shown: int | None
) -> dict[str, object]:
    rows = [(gap, gap.within(selection).inbox_url()) for gap in found[:shown]]
    return {"rows": rows, "total": len(found), "is_cut": len(rows) < len(found)}
