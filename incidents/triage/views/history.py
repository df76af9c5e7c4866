from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from incidents.lessons import teaching
from incidents.lessons.models import Lesson
from incidents.triage.actions import follow_through
from incidents.triage.api import LessonFilter
from incidents.triage.views.replies import alert_on_screen, author, next_page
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
    teaching.undo(lesson, author(request))
    follow_through(lesson, alert_on_screen(request))
    messages.info(request, "Undone. It stays in the teaching history.")
    destination = next_page(request, reverse("lessons"))
    is_gone = Lesson.objects.filter(pk=pk, incident__withdrawn__isnull=False).exists()
    if is_gone and lesson.incident and destination == lesson.incident.get_absolute_url():
        destination = reverse("lessons")
    return HttpResponseRedirect(destination)
