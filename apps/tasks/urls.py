from django.urls import path

from apps.tasks.views import catalogue, imports, task

app_name = "tasks"
urlpatterns = [
    path("tasks/", catalogue.task_list, name="list"),
    path("tasks/<str:task_id>/", task.detail, name="detail"),
    path("random-task/", catalogue.random_task, name="random"),
    path("imports/", imports.imports, name="imports"),
    path("imports/<int:import_id>/", imports.report, name="import_report"),
]
