from django.urls import path

from incidents.notifications import views

urlpatterns = [
    path("destinations", views.destinations, name="destinations"),
    path("destinations/add/<slug:kind>", views.add_destination, name="add-destination"),
    path("destinations/<int:pk>", views.destination, name="destination"),
    path("destinations/<int:pk>/edit", views.edit_destination, name="edit-destination"),
    path("destinations/<int:pk>/test", views.try_destination, name="test-destination"),
    path("destinations/<int:pk>/retry", views.retry_destination, name="retry-destination"),
    path("destinations/<int:pk>/delete", views.delete_destination, name="delete-destination"),
]
