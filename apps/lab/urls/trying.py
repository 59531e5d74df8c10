from django.urls import path

from apps.lab.views import rerunning, trying, tuning

urlpatterns = [
    path("lab/grades/<int:pk>/rerun/", rerunning.rerun, name="rerun"),
    path("lab/grades/<int:pk>/rerun/<uuid:job_id>/", rerunning.rerunning, name="rerunning"),
    path("lab/runs/", trying.runs, name="runs"),
    path("lab/runs/new/", trying.new, name="run_new"),
    path("lab/runs/<int:pk>/", trying.run, name="run"),
    path("lab/runs/<int:pk>/resume/", trying.resume, name="run_resume"),
    path("lab/tune/", tuning.tune, name="tune"),
    path("lab/tune/<int:pk>/", tuning.result, name="tuning"),
    path("lab/tune/<int:pk>/look/", tuning.look, name="tuning_look"),
    path("lab/tune/readings/<int:pk>/", tuning.reading, name="reading"),
]
