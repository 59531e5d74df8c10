from django.urls import path

from apps.lab.changing.views import amendments, editing, graders

urlpatterns = [
    path("lab/tasks/<str:task_id>/edit/", editing.edit, name="edit"),
    path("lab/tasks/<str:task_id>/changes/", editing.history, name="changes"),
    path("lab/tasks/<str:task_id>/restore/", amendments.restore, name="restore"),
    path("lab/amendments/<int:pk>/", amendments.detail, name="amendment"),
    path("lab/amendments/<int:pk>/promote/", amendments.promote, name="promote_amendment"),
    path("lab/graders/", graders.listing, name="graders"),
    path("lab/versions/<int:pk>/", graders.detail, name="version"),
    path("lab/versions/<int:pk>/edit/", graders.edit, name="edit_version"),
    path("lab/versions/<int:pk>/promote/", graders.promote, name="promote_version"),
]
