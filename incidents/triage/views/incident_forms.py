"""What an editor does on an incident's page."""

from dataclasses import asdict

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from incidents.analysis.findings.model import FindingKind
from incidents.lessons import teaching
from incidents.lessons.models import QUOTING, InvalidLesson, LessonKind
from incidents.lessons.written import Draft, current_draft, is_written_here, write_incident
from incidents.models import Entry, Finding, Incident
from incidents.triage.forms import DraftForm, PassageForm
from incidents.triage.views.replies import author, first_error, next_page, refused, taught
from seenbefore.accounts.access import editor_required


@require_http_methods(["GET", "POST"])
@editor_required
def mark(request: HttpRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(Entry.objects.select_related("incident"), pk=pk)
    if request.method == "GET":
        return render(request, "triage/mark.html", {"entry": entry, "text": entry.text})
    form = PassageForm(request.POST)
    try:
        if not form.is_valid():
            raise InvalidLesson(first_error(form))
        said = form.cleaned_data
        lesson = teaching.mark(entry, said["text"], said["finding_kind"], author(request))
    except InvalidLesson as error:
        context = {"entry": entry, "text": request.POST.get("text", ""), "error": error}
        return render(request, "triage/mark.html", context, status=422)
    return taught(request, lesson, next_page(request, entry.incident.get_absolute_url()))


@require_POST
@editor_required
def write(request: HttpRequest, pk: int) -> HttpResponse:
    incident = get_object_or_404(Incident, pk=pk)
    form = PassageForm(request.POST)
    try:
        if not form.is_valid():
            raise InvalidLesson(first_error(form))
        said = form.cleaned_data
        lesson = teaching.write(incident, said["text"], said["finding_kind"], author(request), said["anchor"])
    except InvalidLesson as error:
        return refused(request, str(error), incident.get_absolute_url())
    return taught(request, lesson, incident.get_absolute_url())


@require_POST
@editor_required
def assess(request: HttpRequest, pk: int, finding_id: int) -> HttpResponse:
    """Retire a quote or vouch for it. With `finding_kind`, vouch for a key passage as that."""
    incident = get_object_or_404(Incident, pk=pk)
    destination = next_page(request, incident.get_absolute_url())
    if (kind := request.POST.get("kind")) not in QUOTING:
        raise BadRequest(f"The kind must be one of {', '.join(QUOTING)}.")
    if (finding := _finding_on_screen(request, incident, finding_id)) is None:
        reason = "The incident changed meanwhile. Look at it again, then repeat what you did."
        return refused(request, reason, destination)
    if (finding_kind := request.POST.get("finding_kind", finding.kind)) not in tuple(FindingKind):
        raise BadRequest(f"A passage is one of {', '.join(FindingKind)}.")
    lesson = teaching.assess(LessonKind(kind), finding, author(request), FindingKind(finding_kind))
    return taught(request, lesson, destination)


def _finding_on_screen(request: HttpRequest, incident: Incident, finding_id: int) -> Finding | None:
    """Findings get new ids whenever their ticket is read again, so the form also carries the words."""
    findings = Finding.objects.filter(problem__incident=incident)
    words = request.POST.get("words", "").replace("\r\n", "\n")
    alike = (found for found in findings if (found.kind, found.text) == (request.POST.get("was"), words))
    return findings.filter(pk=finding_id).first() or next(alike, None)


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
        corrections = incident.lessons.standing().filter(kind__in=(*QUOTING, LessonKind.WRITE))
        context = {"form": form, "subject": incident, "heading": f"Edit {incident.cited_key}"}
        return render(request, "triage/draft.html", context | {"corrections": corrections})
    if not form.has_changed():
        return redirect(incident)
    lesson = write_incident(Draft(**form.cleaned_data), author(request), incident)
    return taught(request, lesson, incident.get_absolute_url())
