"""The answer to a request that is too large, in the terms of whoever sent it."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from mimo_site.bodies.limits import SIGNED_OUT_BYTES, Limit

SIGNED_OUT = Limit(
    SIGNED_OUT_BYTES,
    "You are signed out, and without a sign-in or a valid token a request holds",
    "Sign in again in another tab, and send it again.",
).refusal
NO_ROOM = "The server has no room to receive this. Try again once its disk has been cleared."


def reply(accept: str, message: str, code: str = "too_large", status: int = 413) -> HttpResponse:
    """Reads no session, so the event loop may call it. Scripts read `error`, and API clients `detail`."""
    if "text/html" in accept:
        return HttpResponse(render_to_string("413.html", {"message": message}), status=status)
    return JsonResponse({"error": message, "detail": message, "code": code}, status=status)


def no_room(accept: str) -> HttpResponse:
    return reply(accept, NO_ROOM, "no_room", 507)


def too_many_files() -> str:
    return f"A request holds at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files. Send fewer at a time."


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's own limits on a form would otherwise be a bare "Bad Request"."""
    messages: dict[type[Exception], str] = {
        RequestDataTooBig: Limit(settings.DATA_UPLOAD_MAX_MEMORY_SIZE, "A form's text holds").refusal,
        TooManyFieldsSent: (
            f"A request holds at most {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields. Send fewer."
        ),
        TooManyFilesSent: too_many_files(),
    }
    if message := messages.get(type(exception)):
        return reply(request.headers.get("Accept", ""), message)
    return defaults.bad_request(request, exception)
