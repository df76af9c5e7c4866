"""What an editor does on an alert's page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from incidents.alerts.answering import match_now
from incidents.alerts.models import Alert
from incidents.analysis.redaction import redact
from incidents.label_matchers import format_matchers
from incidents.lessons import teaching
from incidents.lessons.models import InvalidLesson, LessonKind
from incidents.triage.actions import example_of
from incidents.triage.forms import MAX_PASTE_LENGTH, JudgementForm
from incidents.triage.views.replies import author, first_error, next_page, refused, taught
from seenbefore.accounts.access import editor_required


@require_POST
@editor_required
def judge(request: HttpRequest, pk: int) -> HttpResponse:
    alert = get_object_or_404(Alert, pk=pk)
    form = JudgementForm(request.POST)
    if not form.is_valid():
        return refused(request, first_error(form), alert.get_absolute_url())
    said = form.cleaned_data
    lesson = teaching.judge(
        LessonKind(said["kind"]), example_of(alert), said["incident"], author(request), said["anchor"]
    )
    return taught(request, lesson, alert.get_absolute_url(), alert)


@require_POST
@editor_required
def paste(request: HttpRequest, pk: int) -> HttpResponse:
    """Adds to what was pasted before, or with `clear` removes it all."""
    alert = get_object_or_404(Alert, pk=pk)
    output = request.POST.get("output", "").replace("\r\n", "\n").strip()
    if len(alert.pasted) + len(output) > MAX_PASTE_LENGTH:
        reason = f"An alert keeps up to {MAX_PASTE_LENGTH:,} pasted characters. Paste the end of the log."
        return refused(request, reason, alert.get_absolute_url())
    alert.pasted = "" if "clear" in request.POST else f"{alert.pasted}\n{redact(output)}".strip()
    alert.save(update_fields=["pasted"])
    match_now(alert)
    messages.info(request, f"Matched again {'with' if alert.pasted else 'without'} the pasted output.")
    return redirect(alert)


@require_POST
@editor_required
def ignore(request: HttpRequest, pk: int) -> HttpResponse:
    """Every alert of its name."""
    alert = get_object_or_404(Alert, pk=pk)
    destination = next_page(request, alert.get_absolute_url())
    matchers = format_matchers({"alertname": alert.labels.get("alertname", "")})
    try:
        return taught(request, teaching.ignore(matchers, author(request)), destination)
    except InvalidLesson as error:
        return refused(request, str(error), destination)
