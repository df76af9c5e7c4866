from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from django.views.decorators.vary import vary_on_headers

from ingest.files.forms import UploadForm
from ingest.files.importing import summary
from ingest.files.models import Upload
from ingest.files.tasks import import_upload
from ingest.files.uploads import MAX_MESSAGES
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
    uploads = Upload.objects.exclude(due=None, finished=None)[:SHOWN]
    context = {
        "form": form,
        "uploads": [(upload, summary(upload.counts)) for upload in uploads],
        "working": any(not upload.finished for upload in uploads),
        "max_messages": MAX_MESSAGES,
    }
    polled = request.headers.get("HX-Target") == "uploads"
    template = "uploads/_list.html" if polled else "uploads/upload.html"
    return render(request, template, context, status=422 if form.errors else 200)
