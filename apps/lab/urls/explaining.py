from django.urls import path

from apps.lab.views import explaining, playground

urlpatterns = [
    path("lab/tasks/<str:task_id>/", explaining.task, name="task"),
    path("lab/grades/<int:pk>/", explaining.grade, name="grade"),
    path("lab/tasks/<str:task_id>/folder/", explaining.read_folder, name="read_folder"),
    path("lab/tasks/<str:task_id>/file/", explaining.hidden_file, name="hidden_file"),
    path("lab/compare/", explaining.compare, name="compare"),
    path("lab/tasks/<str:task_id>/playground/", playground.compose, name="playground"),
    path("lab/playground/<int:pk>/", playground.follow, name="play"),
]
