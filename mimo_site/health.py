"""/healthz: whether this process answers. It asks nothing of the database, Redis or an engine."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

PATH = "healthz"


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain", headers={"Cache-Control": "no-store"})


class HealthMiddleware(MiddlewareMixin):
    """A load balancer asks in plain HTTP, by an address of its own. Later middleware would refuse both."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        return health(request) if request.path == f"/{PATH}" else None
