from django.urls import path

from apps.tasks.views import catalogue, constraints, imports, task

app_name = "tasks"
urlpatterns = [
    path("tasks/", catalogue.task_list, name="list"),
    path("tasks/<str:task_id>/", task.detail, name="detail"),
    path("revisions/<str:revision_id>/constraints/", constraints.correct, name="correct"),
    path(
        "revisions/<str:revision_id>/constraints/<int:entry_id>/undo/",
        constraints.undo,
        name="undo_correction",
    ),
    path("random-task/", catalogue.random_task, name="random"),
    path("task-imports/", imports.imports, name="imports"),
    path("task-imports/<int:import_id>/", imports.report, name="import_report"),
]
