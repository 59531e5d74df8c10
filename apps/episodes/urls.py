from django.urls import path
from django.views.generic import TemplateView

app_name = "episodes"
page = TemplateView.as_view(template_name="base.html")
urlpatterns = [
    path("episodes/", page, name="list"),
    path("tasks/<str:task_id>/start/", page, name="start"),
    path("episodes/<uuid:episode_id>/", page, name="detail"),
]
