"""Leads import. Reviewers and leads read, and after opening an episode may have it graded."""

from django.urls import path

from apps.api.views import trajectory_imports, trajectory_reading

urlpatterns = [
    path("", trajectory_reading.episode_list, name="trajectories"),
    path("import/", trajectory_imports.upload, name="trajectory_import"),
    path("import/<int:import_id>/", trajectory_imports.report, name="trajectory_import_report"),
    path("<uuid:episode_id>/", trajectory_reading.read, name="trajectory"),
    path("<uuid:episode_id>/trajectory.json", trajectory_reading.download, name="imported_atif"),
    path("<uuid:episode_id>/grade/", trajectory_reading.grade, name="trajectory_grade"),
    path("<uuid:episode_id>/steps/<int:number>/", trajectory_reading.step_json, name="trajectory_step"),
]
