"""Writing an incident from an unexplained alert, and editing it later."""

from dataclasses import asdict

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from incidents.alerts.models import Alert
from incidents.lessons import teaching
from incidents.lessons.models import LessonKind
from incidents.lessons.written import Draft, current_draft, is_written_here, write_incident
from incidents.models import Incident
from incidents.triage.actions import example_of, follow_through
from incidents.triage.forms import MAX_DESCRIPTION_LENGTH, DraftForm
from incidents.triage.related_alerts import place_name
from incidents.triage.views.replies import author, taught
from seenbefore.accounts.access import editor_required


@require_http_methods(["GET", "POST"])
@editor_required
def write_up(request: HttpRequest, pk: int) -> HttpResponse:
    alert = get_object_or_404(Alert, pk=pk)
    form = DraftForm(request.POST if request.method == "POST" else None, initial=asdict(_first_draft(alert)))
    if not form.is_valid():
        context = {"form": form, "subject": alert, "heading": "Write an incident"}
        return render(request, "triage/draft.html", context)
    written = write_incident(Draft(**form.cleaned_data), author(request))
    assert written.incident
    follow_through(teaching.judge(LessonKind.LINK, example_of(alert), written.incident, author(request)))
    return taught(request, written, alert.get_absolute_url(), alert)


@require_http_methods(["GET", "POST"])
@editor_required
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    incident = get_object_or_404(Incident, pk=pk)
    if not is_written_here(incident):
        raise Http404("Only an incident that was written here can be edited here.")
    form = DraftForm(
        request.POST if request.method == "POST" else None, initial=asdict(current_draft(incident))
    )
    if not form.is_valid():
        context = {"form": form, "subject": incident, "heading": f"Edit {incident.key}"}
        return render(request, "triage/draft.html", context)
    if not form.has_changed():
        return redirect(incident)
    lesson = write_incident(Draft(**form.cleaned_data), author(request), incident)
    return taught(request, lesson, incident.get_absolute_url())


def _first_draft(alert: Alert) -> Draft:
    query = alert.query()
    place = query.workload or place_name(alert.labels)
    seen = query.text[: MAX_DESCRIPTION_LENGTH - 10]
    return Draft(title=f"{alert} on {place}"[:200] if place else str(alert), description=f"```\n{seen}\n```")
