from django.urls import path

from apps.lab.views import explaining

urlpatterns = [
    path("lab/tasks/<str:task_id>/", explaining.task, name="task"),
    path("lab/grades/<int:pk>/", explaining.grade, name="grade"),
]
