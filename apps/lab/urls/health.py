from django.urls import path

from apps.lab.views import health, task_export

urlpatterns = [
    path("lab/", health.home, name="home"),
    path("lab/tasks/<str:task_id>/health/", health.decide, name="decide"),
    path("lab/export/", task_export.page, name="export"),
    path("lab/export/exclusions/", task_export.excluded, name="export_exclusions"),
    path("lab/export/<uuid:job_id>/", task_export.download, name="export_download"),
]
