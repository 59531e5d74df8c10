from django.urls import path

from apps.episodes.views import assessing, pages, revealing

urlpatterns = [
    path("episodes/", pages.episode_list, name="list"),
    path("episodes/<uuid:episode_id>/", pages.detail, name="detail"),
    path("episodes/<uuid:episode_id>/assess/", assessing.assess, name="assess"),
    path("episodes/<uuid:episode_id>/reveal/", revealing.reveal, name="reveal"),
    path("episodes/<uuid:episode_id>/steps/<int:step_id>/", revealing.step_tail, name="step"),
    path("episodes/<uuid:episode_id>/steps/<int:step_id>/output/", revealing.step_output, name="step_output"),
]
