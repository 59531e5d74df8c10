from django.urls import include, path

from apps.home.views import home
from mimo_site import health

handler400 = "mimo_site.bodies.refusals.bad_request"
urlpatterns = [
    path("", home, name="home"),
    path(health.PATH, health.health, name="health"),
    path("", include("apps.accounts.urls")),
    path("", include("apps.jobs.urls")),
    path("", include("apps.tasks.urls")),
    path("", include("apps.grading.urls")),
    path("", include("apps.episodes.urls")),
    path("", include("apps.reviews.urls.batches")),
    path("", include("apps.reviews.urls.reviews")),
    path("", include("apps.reviews.urls.agreement")),
    path("", include("apps.lab.urls")),
    path("", include("apps.operations.urls")),
    path("", include("apps.api.urls")),
    path("", include("apps.api.ors.urls")),
]
