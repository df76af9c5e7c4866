"""The admins' list of API tokens."""

from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from seenbefore.accounts.access import admin_required
from seenbefore.accounts.forms import TokenForm
from seenbefore.accounts.models import ApiToken


@admin_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST if request.method == "POST" else None)
    # Shown in this reply and not after a redirect, so that it lies in no session or cookie.
    secret = form.issue() if form.is_valid() else None
    context = {
        "tokens": ApiToken.objects.order_by(F("revoked").desc(nulls_first=True), "-created"),
        "form": TokenForm() if secret else form,
        "secret": secret,
    }
    response = render(request, "accounts/tokens.html", context)
    if secret:
        response["Content-Location"] = request.path
    return response


@admin_required
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(ApiToken, pk=pk)
    ApiToken.objects.filter(pk=pk, revoked=None).update(revoked=timezone.now())
    messages.success(request, f"The token {token.hint}… of {token} is revoked.")
    return redirect("tokens")
