from django.urls import path

from apps.operations import views

app_name = "operations"
urlpatterns = [
    path("operations/", views.overview, name="overview"),
    path("operations/sandboxes/<uuid:episode_id>/stop/", views.stop, name="stop"),
]
