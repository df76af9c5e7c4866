"""What an editor does on an alert's page."""

from dataclasses import asdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods, require_POST

from incidents.alerts.answers import match_now
from incidents.alerts.models import Alert
from incidents.analysis.redaction import redact
from incidents.collectors import excerpts
from incidents.label_matchers import format_matchers
from incidents.lessons import teaching
from incidents.lessons.likeness import errors_to_keep
from incidents.lessons.models import InvalidLesson, LessonKind
from incidents.lessons.written import Draft, write_incident
from incidents.triage import actions
from incidents.triage.forms import (
    MAX_DESCRIPTION_LENGTH,
    MAX_PASTE_LENGTH,
    DraftForm,
    JudgementForm,
    RoutineForm,
)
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
    lesson = actions.judge(LessonKind(said["kind"]), alert, said["incident"], author(request), said["anchor"])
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
    output = redact(output)
    if "clear" in request.POST:
        alert.pasted = ""
    elif not f"\n{alert.pasted}".endswith(f"\n{output}"):
        alert.pasted = f"{alert.pasted}\n{output}".strip()
    alert.save(update_fields=["pasted"])
    match_now(alert)
    messages.info(request, f"Matched again {'with' if alert.pasted else 'without'} the pasted output.")
    return redirect(alert)


@require_POST
@editor_required
def read_again(request: HttpRequest, pk: int) -> HttpResponse:
    alert = get_object_or_404(Alert, pk=pk)
    excerpts.collect_now(alert)
    if not alert.collecting:
        return refused(request, "No collector serves this alert now.", alert.get_absolute_url())
    return redirect(alert)


@require_POST
@editor_required
def routine(request: HttpRequest, pk: int) -> HttpResponse:
    """Marks the collected `line` as routine, or takes the mark `undo` back."""
    alert = get_object_or_404(Alert, pk=pk)
    form = RoutineForm(request.POST)
    if not form.is_valid():
        return refused(request, first_error(form), alert.get_absolute_url())
    if mark_id := form.cleaned_data["undo"]:
        excerpts.unmark_routine(alert, mark_id)
        messages.info(request, "Undone. That message counts as evidence again.")
    elif (line := form.cleaned_data["line"]) and line in alert.collected:
        context = {"alert": alert, "mark": excerpts.mark_routine(alert, line, author(request))}
        messages.success(request, render_to_string("triage/_marked_routine.html", context, request))
    else:
        return refused(
            request, "That line is no longer among this alert's evidence.", alert.get_absolute_url()
        )
    alert.refresh_from_db()
    match_now(alert)
    return redirect(alert)


@require_POST
@editor_required
def ignore(request: HttpRequest, pk: int) -> HttpResponse:
    """Every alert of its name, with no preview. No page leads here any more, but the route is released."""
    alert = get_object_or_404(Alert, pk=pk)
    destination = next_page(request, alert.get_absolute_url())
    try:
        lesson = teaching.ignore(
            format_matchers({"alertname": alert.labels.get("alertname", "")}), author(request)
        )
    except InvalidLesson as error:
        return refused(request, str(error), destination)
    actions.follow_through(lesson)
    return taught(request, lesson, destination)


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
    link = actions.judge(LessonKind.LINK, alert, written.incident, author(request))
    return taught(request, written, alert.get_absolute_url(), alert, actions.promise(link))


def _first_draft(alert: Alert) -> Draft:
    query = alert.query()
    place = query.workload or query.subject.name
    # Of a whole log, later alerts would match the lines that say nothing.
    log = errors_to_keep(query.log) or alert.pasted
    seen = f"{query.without_log().text}\n{log}".strip()[: MAX_DESCRIPTION_LENGTH - 10]
    return Draft(title=f"{alert} on {place}"[:200] if place else str(alert), description=f"```\n{seen}\n```")
