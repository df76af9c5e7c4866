"""What an editor does on an incident's page."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods, require_POST

from incidents.lessons import teaching
from incidents.lessons.models import QUOTING, InvalidLesson, LessonKind
from incidents.models import Entry, Finding, Incident
from incidents.triage.forms import PassageForm
from incidents.triage.views.replies import author, first_error, refused, taught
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
    return taught(request, lesson, entry.incident.get_absolute_url())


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
    incident = get_object_or_404(Incident, pk=pk)
    if (kind := request.POST.get("kind")) not in QUOTING:
        raise BadRequest(f"The kind must be one of {', '.join(QUOTING)}.")
    finding = Finding.objects.filter(pk=finding_id, problem__incident=incident).first()
    if finding is None:
        reason = "The incident changed meanwhile. Look at it again, then repeat what you did."
        return refused(request, reason, incident.get_absolute_url())
    lesson = teaching.assess(LessonKind(kind), finding, author(request))
    return taught(request, lesson, incident.get_absolute_url())
