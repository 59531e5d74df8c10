"""Who may use these routes.

Leads: export, import, import_report.
Reviewers and leads: compare, submissions, submission, reveal (POST);
after reveal, regrade (POST), step, step_output.
An episode's trajectory: whoever may see its timeline.
"""

from django.urls import include, path

from apps.api.views import comparing, exporting, imports, steps, submissions, trajectory_downloads

app_name = "api"
urlpatterns = [
    path("export/", exporting.export, name="export"),
    path("tasks/<str:task_id>/compare/", comparing.compare, name="compare"),
    path("trajectories/", include("apps.api.trajectories.importing.urls")),
    path("episodes/<uuid:episode_id>/trajectory.json", trajectory_downloads.own, name="own_atif"),
    path(
        "episodes/<uuid:episode_id>/watch/trajectory.json", trajectory_downloads.watched, name="watched_atif"
    ),
    path("submissions/", submissions.submission_list, name="submissions"),
    path("submissions/import/", imports.upload, name="import"),
    path("submissions/import/<int:import_id>/", imports.report, name="import_report"),
    path("submissions/<uuid:submission_id>/", submissions.detail, name="submission"),
    path("submissions/<uuid:submission_id>/reveal/", submissions.reveal, name="reveal"),
    path("submissions/<uuid:submission_id>/regrade/", submissions.regrade, name="regrade"),
    path("submissions/<uuid:submission_id>/steps/<int:step_id>/", steps.tail, name="step"),
    path("submissions/<uuid:submission_id>/steps/<int:step_id>/output/", steps.whole, name="step_output"),
]
