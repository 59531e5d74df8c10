from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from apps.accounts.models import User

SEEN_STEP = timedelta(minutes=1)


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Scripts follow redirects silently, so they are told in their own terms that the sign-in has ended."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> HttpResponse:  # type: ignore[override]
        if htmx := HtmxDetails(request):
            query = urlencode({"next": htmx.current_url_abs_path or "/"})
            return HttpResponseClientRedirect(f"{reverse('accounts:sign_in')}?{query}")
        if request.headers.get("Accept") == "application/json":
            message = "You are signed out. Sign in again in another tab; nothing here is lost."
            return JsonResponse({"error": message, "code": "signed_out"}, status=401)
        return super().handle_no_permission(request, view_func)


class LastSeenMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: Any) -> None:
        user, now = request.user, timezone.now()
        if isinstance(user, User) and (user.last_seen is None or now - user.last_seen > SEEN_STEP):
            with suppress(OperationalError):  # pages can be read while the disk is full
                User.objects.filter(pk=user.pk).update(seen_at=now)
