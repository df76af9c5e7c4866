"""The admin's pages for collectors."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from incidents.collectors.forms import CollectorForm
from incidents.collectors.health import collector_health, health_of, try_collector
from incidents.collectors.kinds import KINDS
from incidents.collectors.kinds.http import CollectorError
from incidents.collectors.models import Collector, RoutineMark
from seenbefore.accounts.access import admin_required

EXCERPTS_SHOWN = 20
MARKS_SHOWN = 200


@admin_required
@require_GET
def collectors(request: HttpRequest) -> HttpResponse:
    context = {
        "healths": collector_health(),
        # Templates would call the classes.
        "kinds": [(kind.name, kind.label, kind.description) for kind in KINDS.values()],
        "marks": RoutineMark.objects.order_by("-created")[:MARKS_SHOWN],
    }
    return render(request, "collectors/collectors.html", context)


@admin_required
@require_http_methods(["GET", "POST"])
def collector(request: HttpRequest, pk: int) -> HttpResponse:
    """A POST tests it."""
    shown = get_object_or_404(Collector, pk=pk)
    excerpts = shown.excerpts.select_related("alert").defer("new", "routine").order_by("-asked")
    context = {"collector": shown, "health": health_of(shown), "excerpts": excerpts[:EXCERPTS_SHOWN]}
    return render(
        request, "collectors/collector.html", context | (_trial(shown) if request.method == "POST" else {})
    )


@admin_required
@require_http_methods(["GET", "POST"])
def add_collector(request: HttpRequest, kind: str) -> HttpResponse:
    if kind not in KINDS:
        raise Http404("There is no such kind of collector.")
    query = next(iter(KINDS[kind].ready_queries.values()), "")
    return _edit(request, Collector(kind=kind, name=KINDS[kind].label, query=query))


@admin_required
@require_http_methods(["GET", "POST"])
def edit_collector(request: HttpRequest, pk: int) -> HttpResponse:
    return _edit(request, get_object_or_404(Collector, pk=pk))


@admin_required
@require_POST
def delete_collector(request: HttpRequest, pk: int) -> HttpResponse:
    deleted = get_object_or_404(Collector, pk=pk)
    deleted.delete()
    messages.success(request, f"Deleted {deleted.name}. Alerts keep what it brought.")
    return redirect("collectors")


@admin_required
@require_POST
def delete_mark(request: HttpRequest, pk: int) -> HttpResponse:
    RoutineMark.objects.filter(pk=pk).delete()
    messages.success(request, "The line counts as evidence again for new alerts.")
    return redirect("collectors")


def _edit(request: HttpRequest, instance: Collector) -> HttpResponse:
    form = CollectorForm(request.POST if request.method == "POST" else None, instance=instance)
    context = {
        "form": form,
        "collector": instance,
        "description": form.kind.description,
        "ready_queries": form.kind.ready_queries,
    }
    if form.is_valid():
        if "test" not in request.POST:
            messages.success(request, "Saved. Test it to see what a recent alert would get.")
            return redirect(form.save())
        # So that saving after a test needs the secret only once.
        form.fields["secret"].widget.render_value = True
        context |= _trial(form.draft())
    return render(request, "collectors/form.html", context, status=422 if form.errors else 200)


def _trial(tried: Collector) -> dict[str, object]:
    try:
        return {"trial": try_collector(tried)}
    except CollectorError as error:
        return {"trial_error": str(error)}
