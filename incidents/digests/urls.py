from django.urls import path

from incidents.digests import views

urlpatterns = [
    path("digests", views.digest_list, name="digests"),
    path("digests/subscribe", views.subscribe, name="digest-subscribe"),
    path("digests/add-list", views.add_list, name="digest-add-list"),
    path("digests/preview", views.preview, name="digest-preview"),
    path("digests/lists/<slug:name>", views.whole_list, name="digest-list"),
    path("digests/<int:pk>", views.digest_page, name="digest"),
    path("digests/<int:pk>/preview", views.preview, name="digest-preview"),
    path("digests/<int:pk>/edit", views.edit, name="digest-edit"),
    path("digests/<int:pk>/delete", views.delete, name="digest-delete"),
    path("digests/<int:pk>/retry", views.retry, name="digest-retry"),
    path("digests/<int:pk>/resubscribe", views.resubscribe, name="digest-resubscribe"),
    path("digests/<int:pk>/sample", views.sample, name="digest-sample"),
    path("unsubscribe/<str:token>", views.leave, name="unsubscribe"),
]
