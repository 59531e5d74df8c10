from django.urls import path

from apps.lab.changing.landing import page

urlpatterns = [
    path("tasks/<str:task_id>/edit/", page, name="edit"),
    path("amendments/<int:pk>/", page, name="amendment"),
    path("amendments/<int:pk>/promote/", page, name="promote_amendment"),
    path("graders/", page, name="graders"),
    path("versions/<int:pk>/", page, name="version"),
    path("versions/<int:pk>/promote/", page, name="promote_version"),
]
