from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_POST
from django.views.decorators.vary import vary_on_headers

from incidents.models import Incident
from ingest.files import uploads
from ingest.files.forms import UploadForm
from ingest.files.imports import summary
from ingest.files.models import Upload
from ingest.files.tasks import import_upload
from seenbefore.accounts.access import admin_required
from seenbefore.base.queueing import enqueue

SHOWN = 100


@admin_required
@require_http_methods(["GET", "POST"])
@vary_on_headers("HX-Target")
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        for saved in form.save():
            enqueue(import_upload, saved.pk)
        return redirect("upload")
    recent = list(Upload.objects.exclude(due=None, finished=None)[:SHOWN])
    brought = Incident.objects.filter(upload_id__in=[upload.pk for upload in recent])
    added = dict(brought.order_by().values_list("upload_id").annotate(Count("pk")))
    context = {
        "form": form,
        "uploads": [(upload, summary(upload.counts), added.get(upload.pk)) for upload in recent],
        "working": any(not upload.finished for upload in recent),
        "max_messages": uploads.MAX_MESSAGES,
    }
    polled = request.headers.get("HX-Target") == "uploads"
    template = "uploads/_list.html" if polled else "uploads/upload.html"
    return render(request, template, context, status=422 if form.errors else 200)


@admin_required
@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    if upload := Upload.objects.filter(pk=pk, finished__isnull=False).first():
        count = uploads.remove(upload)
        messages.success(request, f"Removed {upload.name} and its {count:,} incident{pluralize(count)}.")
    return redirect("upload")
