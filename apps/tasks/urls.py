from django.urls import path
from django.views.generic import TemplateView

app_name = "tasks"
urlpatterns = [
    path("tasks/", TemplateView.as_view(template_name="base.html"), name="list"),
    path("tasks/<str:task_id>/", TemplateView.as_view(template_name="base.html"), name="detail"),
]
