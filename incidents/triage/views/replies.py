"""What every teaching action answers with: the page that it came from, and a notice with Undo."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme

from incidents.alerts.models import Alert
from incidents.lessons.models import Lesson
from incidents.triage import actions
from seenbefore.accounts.access import current_user


def author(request: HttpRequest) -> str:
    return current_user(request).username


def alert_on_screen(request: HttpRequest) -> Alert | None:
    pk = request.POST.get("alert") or request.GET.get("alert", "")
    return Alert.objects.filter(pk=pk).first() if pk.isdecimal() and len(pk) < 19 else None


def taught(
    request: HttpRequest, lesson: Lesson, destination: str, alert: Alert | None = None, promise: str = ""
) -> HttpResponse:
    context = {
        "lesson": lesson,
        "promise": promise or actions.promise(lesson),
        "next": destination,
        "alert": alert,
    }
    messages.success(request, render_to_string("triage/_taught.html", context, request))
    return HttpResponseRedirect(destination)


def refused(request: HttpRequest, reason: str, destination: str) -> HttpResponse:
    messages.error(request, reason)
    return HttpResponseRedirect(destination)


def first_error(form: forms.Form) -> str:
    name, errors = next(iter(form.errors.items()))
    return f"{form[name].label}: {errors[0]}"


def next_page(request: HttpRequest, fallback: str) -> str:
    wanted = request.POST.get("next") or request.GET.get("next", "")
    is_local = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_local else fallback
