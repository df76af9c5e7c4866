"""The pages on which people subscribe, preview and unsubscribe, and admins keep team lists."""

from zoneinfo import ZoneInfo

from csp.decorators import csp_replace
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Paginator
from django.core.signing import BadSignature
from django.db.models import Exists, OuterRef, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from incidents.digests.content import LISTS, Report, past_seven_days
from incidents.digests.dispatch import retry_failed, send_sample
from incidents.digests.forms import SubscriptionForm
from incidents.digests.mail import as_html, as_text
from incidents.digests.models import Mailing, MailingState, Subscription
from incidents.digests.queries import DigestScope
from incidents.digests.schedule import Week
from incidents.digests.tasks import send_digests
from incidents.digests.unsubscribe import is_subscribed, read_token, unsubscribe
from incidents.models import Source
from incidents.notifications.kinds.base import DeliveryFailed
from incidents.triage.forms import SelectionForm
from seenbefore.accounts.access import admin_required, current_user
from seenbefore.base.queueing import enqueue

MAILINGS_PER_PAGE = 30
ITEMS_PER_PAGE = 50


def managed(request: HttpRequest, pk: int) -> Subscription:
    subscription, user = get_object_or_404(Subscription, pk=pk), current_user(request)
    if not (user.is_admin or subscription.owner == user):
        raise PermissionDenied("Only its owner and admins may open this digest.")
    return subscription


@require_safe
def digest_list(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    latest = Mailing.objects.filter(subscription=OuterRef("subscription")).values("covers_until")[:1]
    undelivered = Mailing.objects.filter(subscription=OuterRef("pk"), covers_until=Subquery(latest))
    listed = Subscription.objects.select_related("owner").prefetch_related("opt_outs")
    listed = listed.annotate(has_errors=Exists(undelivered.exclude(error="")))
    context = {"own": listed.filter(owner=user), "mail_stays_here": not settings.SMTP_URL}
    if user.is_admin:
        context |= {
            "lists": listed.filter(owner=None),
            "others": listed.exclude(owner=None).exclude(owner=user),
        }
    return render(request, "digests/list.html", context)


@require_safe
def digest_page(request: HttpRequest, pk: int) -> HttpResponse:
    subscription = managed(request, pk)
    sources, quoted = Source.objects.in_use(), subscription.quoted_sources.all()
    context = {
        "subscription": subscription,
        "opt_outs": subscription.opt_outs.filter(address__in=subscription.listed_addresses()),
        "quoted": sources.filter(pk__in=quoted),
        "unquoted": sources.exclude(pk__in=quoted),
        "has_failed": subscription.latest_mailings().filter(state=MailingState.FAILED).exists(),
        "page": Paginator(subscription.mailings.all(), MAILINGS_PER_PAGE).get_page(request.GET.get("page")),
        "mail_stays_here": not settings.SMTP_URL,
    }
    return render(request, "digests/subscription.html", context)


@require_http_methods(["GET", "POST"])
def subscribe(request: HttpRequest) -> HttpResponse:
    return _edit(request, Subscription(owner=current_user(request), name="Weekly digest"))


@admin_required
@require_http_methods(["GET", "POST"])
def add_list(request: HttpRequest) -> HttpResponse:
    return _edit(request, Subscription())


@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    return _edit(request, managed(request, pk))


def _edit(request: HttpRequest, subscription: Subscription) -> HttpResponse:
    initial = {} if subscription.pk else {"quoted_sources": Source.objects.filter(include_restricted=False)}
    data = request.POST if request.method == "POST" else None
    form = SubscriptionForm(data, instance=subscription, initial=initial)
    if form.is_valid():
        messages.success(request, "Saved.")
        return redirect(form.save())
    context = {"form": form, "subscription": subscription}
    return render(request, "digests/form.html", context, status=422 if form.is_bound else 200)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    subscription = managed(request, pk)
    subscription.delete()
    messages.success(request, f"Deleted {subscription}.")
    return redirect("digests")


@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    subscription = managed(request, pk)
    if retry_failed(subscription):
        enqueue(send_digests)
        messages.success(request, "The mails that failed will be tried again.")
    return redirect(subscription)


@admin_required
@require_POST
def resubscribe(request: HttpRequest, pk: int) -> HttpResponse:
    """One reader of a mailing list can unsubscribe all of it, so there must be a way back."""
    subscription, address = managed(request, pk), request.POST.get("address", "")
    for opt_out in subscription.opt_outs.all():
        if opt_out.address == address:
            opt_out.delete()
            messages.success(request, f"{address} gets this digest again.")
    return redirect(subscription)


@admin_required
@require_POST
def sample(request: HttpRequest, pk: int) -> HttpResponse:
    subscription, address = managed(request, pk), current_user(request).email
    if not address:
        messages.error(request, "Your account has no e-mail address to send it to.")
        return redirect("account")
    try:
        send_sample(subscription, address)
    except DeliveryFailed as failure:
        messages.error(request, f"The sample was not delivered. {failure}")
    else:
        fate = "was sent" if settings.SMTP_URL else "was written to the data folder"
        messages.success(request, f"A sample for {address} {fate}.")
    return redirect(subscription)


@require_safe
# Mail has only inline styles. In return, this page may run no script at all.
@csp_replace({"style-src": ["'unsafe-inline'"], "script-src": ["'none'"]})
def preview(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    subscription = None if pk is None else managed(request, pk)
    digest = past_seven_days(subscription)
    if request.GET.get("format") == "text":
        return HttpResponse(as_text(digest), "text/plain; charset=utf-8")
    back_url = subscription.get_absolute_url() if subscription else reverse("digests")
    return HttpResponse(as_html(digest, back_url=back_url))


@require_safe
def whole_list(request: HttpRequest, name: str) -> HttpResponse:
    """One list of a digest, for the period and scope that its link names."""
    if name not in LISTS:
        raise Http404("A digest has no such list.")
    form = SelectionForm(request.GET)
    selection = form.selection() if form.is_valid() else None
    if not (selection and selection.since and selection.until):
        raise BadRequest("The link is not complete. Follow the one in the digest.")
    scope = DigestScope(None, frozenset(selection.source), selection.project, selection.labels)
    report = Report(scope, Week(selection.since, selection.until, ZoneInfo("UTC")))
    total = LISTS[name](report, slice(0)).total
    page = Paginator(range(total), ITEMS_PER_PAGE).get_page(request.GET.get("page"))
    section = LISTS[name](report, slice(max(page.start_index() - 1, 0), page.end_index()))
    return render(
        request, "digests/whole_list.html", {"section": section, "page": page, "selection": selection}
    )


@login_not_required
@csrf_exempt  # The mail provider posts without a cookie; the signature stands in for the token.
@require_http_methods(["GET", "HEAD", "POST"])
def leave(request: HttpRequest, token: str) -> HttpResponse:
    """One-click unsubscribe (RFC 8058). A GET only asks, as virus scanners open every link."""
    try:
        subscription, address = read_token(token)
    except BadSignature:
        return render(request, "digests/unsubscribe.html", {"is_broken": True}, status=404)
    if subscription and request.method == "POST":
        unsubscribe(subscription, address)
        subscription.refresh_from_db()
    context = {
        "subscription": subscription,
        "address": address,
        "is_subscribed": subscription and is_subscribed(subscription, address),
    }
    return render(request, "digests/unsubscribe.html", context)
