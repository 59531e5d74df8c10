"""Anybody signed in: list, detail and next. Leads only: new, edit, close, reopen and dashboard."""

from django.urls import path

from apps.reviews.urls import dashboard
from apps.reviews.views import batches
from apps.reviews.views.next import next_task

app_name = "batches"
urlpatterns = [
    path("batches/", batches.batch_list, name="list"),
    path("batches/new/", batches.new, name="new"),
    path("batches/<int:batch_id>/", batches.detail, name="detail"),
    path("batches/<int:batch_id>/next/", next_task, name="next"),
    path("batches/<int:batch_id>/edit/", batches.edit, name="edit"),
    path("batches/<int:batch_id>/close/", batches.set_closed, {"closed": True}, name="close"),
    path("batches/<int:batch_id>/reopen/", batches.set_closed, {"closed": False}, name="reopen"),
    *dashboard.urlpatterns,
]
