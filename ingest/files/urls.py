from django.urls import path

from ingest.files import api, views

urlpatterns = [
    path("upload", views.upload, name="upload"),
    path("upload/<int:pk>/remove", views.remove, name="upload-remove"),
    path("api/v1/incidents", api.Incidents.as_view(), name="api-incidents"),
]
