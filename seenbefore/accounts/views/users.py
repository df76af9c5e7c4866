"""The admins' list of users."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from seenbefore.accounts import people
from seenbefore.accounts.access import admin_required, current_user
from seenbefore.accounts.forms import NewUserForm
from seenbefore.accounts.links import INVITATION_LIFETIME, login_link
from seenbefore.accounts.models import LoginMethod, Role, User


@admin_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def users(request: HttpRequest) -> HttpResponse:
    form = NewUserForm(request.POST if request.method == "POST" else None)
    return _page(request, NewUserForm(), link_for=form.save()) if form.is_valid() else _page(request, form)


@admin_required
@never_cache
@require_POST
def new_link(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk, is_active=True, login_method=LoginMethod.PASSWORD)
    return _page(request, NewUserForm(), link_for=user)


@admin_required
@require_POST
def change(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    try:
        messages.success(request, _apply(request, user))
    except people.Refused as refusal:
        messages.error(request, str(refusal))
    stepped_down = user == current_user(request) and not user.is_admin
    return redirect("account" if stepped_down else "users")


def _apply(request: HttpRequest, user: User) -> str:
    if request.POST.get("role") in Role.values:
        people.set_role(user, Role(request.POST["role"]))
        return f"{user} now has the {user.role} role."
    if request.POST.get("active") in ("yes", "no"):
        people.set_active(user, request.POST["active"] == "yes")
        return f"{user} may log in again." if user.is_active else f"{user} can no longer log in."
    raise BadRequest("Send a role, or active as yes or no.")


def _page(request: HttpRequest, form: NewUserForm, link_for: User | None = None) -> HttpResponse:
    context = {
        "users": User.objects.order_by("-is_active", "username"),
        "roles": Role.choices,
        "form": form,
        "link_for": link_for,
        "link": link_for and login_link(link_for),
        "link_days": INVITATION_LIFETIME.days,
    }
    response = render(request, "accounts/users.html", context)
    if link_for:
        response["Content-Location"] = reverse("users")
    return response
