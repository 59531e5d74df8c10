from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.views.generic import RedirectView


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


handler400 = "mimo_site.bodies.refusals.bad_request"
urlpatterns = [
    path("", RedirectView.as_view(pattern_name="tasks:list"), name="home"),
    path("healthz", health, name="health"),
    path("", include("apps.accounts.urls")),
    path("", include("apps.jobs.urls")),
    path("", include("apps.tasks.urls")),
    path("", include("apps.grading.urls")),
    path("", include("apps.episodes.urls")),
    path("", include("apps.reviews.urls.batches")),
    path("", include("apps.reviews.urls.reviews")),
    path("", include("apps.reviews.urls.agreement")),
    path("", include("apps.lab.urls")),
    path("", include("apps.api.urls")),
    path("", include("apps.api.ors.urls")),
]
