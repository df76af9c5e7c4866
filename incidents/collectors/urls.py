from django.urls import path

from incidents.collectors import views
from incidents.collectors.api import AlertOutput

urlpatterns = [
    path("collectors", views.collectors, name="collectors"),
    path("collectors/add/<slug:kind>", views.add_collector, name="add-collector"),
    path("collectors/<int:pk>", views.collector, name="collector"),
    path("collectors/<int:pk>/edit", views.edit_collector, name="edit-collector"),
    path("collectors/<int:pk>/delete", views.delete_collector, name="delete-collector"),
    path("collectors/marks/<int:pk>/delete", views.delete_mark, name="delete-routine-mark"),
    path("api/v1/alerts/<int:pk>/output", AlertOutput.as_view()),
]
