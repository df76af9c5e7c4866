"""The history of lessons, undoing one, and the rules."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from incidents.alerts.models import Alert
from incidents.label_matchers import format_matchers
from incidents.lessons import teaching
from incidents.lessons.models import Lesson, LessonKind
from incidents.lessons.rules import DEFAULT_AUTHOR, IgnoreRules, matchers_for
from incidents.models import Incident
from incidents.triage import actions
from incidents.triage.api import LessonFilter
from incidents.triage.forms import IgnoreForm, PinForm
from incidents.triage.rule_preview import preview_rule
from incidents.triage.views.replies import alert_on_screen, author, next_page, taught
from seenbefore.accounts.access import editor_required

PAGE_SIZE = 50


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    lessons = LessonFilter(request.GET, Lesson.objects.select_related("incident").defer("pasted"))
    page = Paginator(lessons.qs, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "triage/history.html", {"page": page, "form": lessons.form})


@require_POST
@editor_required
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    lesson = get_object_or_404(Lesson, pk=pk)
    actions.undo(lesson, author(request), alert_on_screen(request))
    destination = next_page(request, reverse("lessons"))
    gone = Incident.with_withdrawn.filter(lessons=lesson).exclude(withdrawn=None).first()
    if gone and lesson.kind == LessonKind.AUTHOR:
        messages.info(request, f"Undone. {gone.cited_key} is gone, and so is what was taught about it.")
    else:
        messages.info(request, "Undone. It stays in the teaching history.")
    if gone and destination.startswith(gone.get_absolute_url()):
        destination = reverse("lessons")
    return HttpResponseRedirect(destination)


@require_POST
@editor_required
def undo_default(request: HttpRequest) -> HttpResponse:
    """A default rule enters the history when it is undone."""
    if (matchers := request.POST.get("matchers", "")) in IgnoreRules.load().defaults:
        actions.undo(teaching.ignore(matchers, DEFAULT_AUTHOR), author(request))
    messages.info(request, "Undone. These alerts are no longer ignored.")
    return HttpResponseRedirect(next_page(request, reverse("rules")))


@require_safe
def rule_list(request: HttpRequest) -> HttpResponse:
    pins = Lesson.objects.standing().filter(kind=LessonKind.PIN).select_related("incident")
    return render(request, "triage/rules.html", {"rules": [*pins, *IgnoreRules.load().lessons()]})


@require_http_methods(["GET", "POST"])
@editor_required
def new_rule(request: HttpRequest, kind: LessonKind) -> HttpResponse:
    """Any POST without `save` only previews."""
    form_class = PinForm if kind == LessonKind.PIN else IgnoreForm
    alert = alert_on_screen(request)
    destination = next_page(request, alert.get_absolute_url() if alert else reverse("rules"))
    is_post = request.method == "POST"
    tried = form_class(request.POST if is_post else _suggestion(alert, request.GET.get("by") == "name"))
    if tried.is_valid() and "save" in request.POST:
        lesson = _save(tried, author(request))
        actions.follow_through(lesson, alert)
        return taught(request, lesson, destination, alert)

    context = {
        "form": tried if is_post else form_class(initial=dict(tried.data)),
        "is_pin": kind == LessonKind.PIN,
        "alert": alert,
        "next": destination,
        "preview": tried.condition and preview_rule(tried.condition, tried.cleaned_data.get("incident")),
    }
    is_typing = request.headers.get("HX-Target") == "preview"
    return render(request, "triage/_rule_preview.html" if is_typing else "triage/rule.html", context)


def _save(form: IgnoreForm, teacher: str) -> Lesson:
    rule = form.cleaned_data
    if isinstance(form, PinForm):
        return teaching.pin(rule["matchers"], rule["pattern"], rule["incident"], teacher, rule["anchor"])
    return teaching.ignore(rule["matchers"], teacher)


def _suggestion(alert: Alert | None, by_name: bool) -> dict[str, str]:
    if alert is None:
        return {}
    if by_name:
        return {"matchers": format_matchers({"alertname": alert.labels.get("alertname", "")})}
    suggestion = {"matchers": matchers_for(alert.labels)}
    if problem := alert.match and alert.match.problem:
        incident = problem.incident
        has_namesake = Incident.objects.filter(key=incident.key).count() > 1
        name = incident.get_absolute_url() if has_namesake else incident.cited_key
        suggestion |= {"incident": name, "anchor": problem.anchor}
    return suggestion
