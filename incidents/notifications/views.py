"""The admin's pages for destinations and their deliveries."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import OuterRef, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from incidents.models import Source
from incidents.notifications.dispatch import send_test
from incidents.notifications.forms import DestinationForm
from incidents.notifications.kinds import KINDS, mail
from incidents.notifications.models import Delivery, DeliveryState, Destination
from incidents.notifications.outbox import resend, unsent
from incidents.notifications.tasks import send_messages
from seenbefore.accounts.access import admin_required
from seenbefore.base.queueing import enqueue

DELIVERIES_PER_PAGE = 30


@admin_required
@require_GET
def destinations(request: HttpRequest) -> HttpResponse:
    tried = Delivery.objects.filter(destination=OuterRef("pk"), attempts__gt=0).order_by("-created")
    listed = Destination.objects.annotate(
        last_state=Subquery(tried.values("state")[:1]),
        last_error=Subquery(tried.values("error")[:1]),
        last_sent=Subquery(tried.filter(state=DeliveryState.SENT).values("sent")[:1]),
    )
    rows = [{"destination": destination, **_warnings(destination)} for destination in listed]
    context = {"rows": rows, "kinds": KINDS.values()}
    return render(request, "notifications/destinations.html", context)


@admin_required
@require_GET
def destination(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(Destination, pk=pk)
    first_alert = Delivery.alerts.through.objects.filter(delivery=OuterRef("pk")).order_by("alert_id")
    deliveries = shown.deliveries.annotate(alert_id=Subquery(first_alert.values("alert_id")[:1]))
    pages = Paginator(deliveries.order_by("-created"), DELIVERIES_PER_PAGE)
    context = {
        "destination": shown,
        "sources": Source.objects.in_use().filter(pk__in=shown.sources.all()),
        "page": pages.get_page(request.GET.get("page")),
        **_warnings(shown),
    }
    return render(request, "notifications/destination.html", context)


@admin_required
@require_http_methods(["GET", "POST"])
def add_destination(request: HttpRequest, kind: str) -> HttpResponse:
    if kind not in KINDS:
        raise Http404("There is no such kind of destination.")
    public = Source.objects.in_use().filter(include_restricted=False)
    return _edit(request, Destination(kind=kind), {"sources": public})


@admin_required
@require_http_methods(["GET", "POST"])
def edit_destination(request: HttpRequest, pk: int) -> HttpResponse:
    return _edit(request, get_object_or_404(Destination, pk=pk), {})


def _edit(request: HttpRequest, instance: Destination, initial: dict[str, object]) -> HttpResponse:
    form = DestinationForm(
        request.POST if request.method == "POST" else None, instance=instance, initial=initial
    )
    if form.is_valid():
        messages.success(request, "Saved. Send a test to see that it works.")
        return redirect(form.save())
    context = {"form": form, "destination": instance, "kind": KINDS[instance.kind]}
    return render(request, "notifications/form.html", context, status=422 if form.is_bound else 200)


@admin_required
@require_POST
def try_destination(request: HttpRequest, pk: int) -> HttpResponse:
    tried = get_object_or_404(Destination, pk=pk)
    if failure := send_test(tried):
        messages.error(request, f"The test message failed. {failure}")
    elif _mail_stays_here(tried):
        messages.warning(request, "The test message was only written to the data folder.")
    else:
        messages.success(request, "The test message was sent.")
        _resend(request, tried)
    return redirect(tried)


@admin_required
@require_POST
def retry_destination(request: HttpRequest, pk: int) -> HttpResponse:
    retried = get_object_or_404(Destination, pk=pk)
    _resend(request, retried)
    return redirect(retried)


def _resend(request: HttpRequest, destination: Destination) -> None:
    if count := resend(destination):
        enqueue(send_messages)
        messages.success(request, f"{count} failed message{pluralize(count)} will be tried again.")


@admin_required
@require_POST
def delete_destination(request: HttpRequest, pk: int) -> HttpResponse:
    deleted = get_object_or_404(Destination, pk=pk)
    deleted.delete()
    messages.success(request, f"Deleted {deleted.name}.")
    return redirect("destinations")


def _warnings(destination: Destination) -> dict[str, object]:
    return {
        "mail_stays_here": _mail_stays_here(destination),
        "unsent_count": unsent(destination).count(),
        "unquoted": Source.objects.in_use().exclude(pk__in=destination.sources.all()),
    }


def _mail_stays_here(destination: Destination) -> bool:
    return destination.kind == mail.KIND.name and not settings.SMTP_URL
