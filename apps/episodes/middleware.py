"""Keeping a reviewer or a lead from finding their own withheld score among everybody's."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin

from apps.accounts.models import User
from apps.episodes import assessing

SHOWING_SCORES = (
    "reviews:",
    "agreement:",
    "api:",
    "lab:",
    "ors:episodes",
    "episodes:watch",
    "batches:dashboard",
    "batches:by_task",
    "batches:baselines",
)
NEVER_TURNED_AWAY = ("reviews:vote",)  # it would be lost, and is never about the voter's own work


class AssessmentFirstMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        route = request.resolver_match.view_name if request.resolver_match else ""
        if not route.startswith(SHOWING_SCORES) or route in NEVER_TURNED_AWAY:
            return None
        if not isinstance(request.user, User) or not request.user.may_reveal:
            return None
        if (episode := assessing.awaited_from(request.user).first()) is None:
            return None
        if request.headers.get("HX-Request"):
            return render(request, "episodes/assessment_due.html", {"awaited": episode})
        messages.info(request, "That page could show this episode's score, so answer these questions first.")
        return redirect(episode)
