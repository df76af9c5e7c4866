"""Each app routes its own pages and its own part of /api/v1/. No path ends in a slash."""

from django.urls import include, path

urlpatterns = [
    path("", include("seenbefore.accounts.urls")),
    path("", include("seenbefore.operations.urls")),
    path("", include("incidents.urls")),
    path("", include("incidents.alerts.urls")),
    path("", include("incidents.collectors.urls")),
    path("", include("incidents.digests.urls")),
    path("", include("incidents.triage.urls")),
    path("", include("incidents.notifications.urls")),
    path("", include("ingest.urls")),
    path("", include("ingest.files.urls")),
]


handler500 = "seenbefore.operations.health.server_error"
handler404 = "incidents.views.errors.not_found"
