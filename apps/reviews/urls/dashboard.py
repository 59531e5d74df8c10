"""Part of the namespace `batches`. All are for leads only. With no batch, they cover all baselines."""

from django.urls import path

from apps.reviews.views import dashboard

urlpatterns = [
    path("batches/<int:batch_id>/dashboard/", dashboard.dashboard, name="dashboard"),
    path("batches/<int:batch_id>/by-task/", dashboard.by_task, name="by_task"),
    path("baselines/", dashboard.dashboard, name="baselines"),
    path("baselines/by-task/", dashboard.by_task, name="baselines_by_task"),
]
