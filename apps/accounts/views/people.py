"""What a lead does to the team."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from apps.accounts import invitations, resets, team
from apps.accounts.access import require_lead
from apps.accounts.forms import InvitationForm, PersonForm
from apps.accounts.models import Invitation, Language, User
from apps.episodes.models import Episode

EPISODES_PER_PAGE = 50
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


@require_safe
def people(request: HttpRequest) -> HttpResponse:
    require_lead(request)
    unfinished = Episode.objects.filter(ended_at=None).select_related("task").defer("answer", "notes")
    everybody = User.objects.order_by("-is_active", Lower("username")).prefetch_related(
        Prefetch("episodes", unfinished.order_by("-active_at"), "open_episodes")
    )
    context = {
        "rows": [_row(person) for person in everybody if not person.is_example],
        "examples": [person for person in everybody if person.is_example],
        "invitations": invitations.waiting().select_related("created_by").order_by("-pk"),
        "form": InvitationForm(),
    }
    return render(request, "accounts/people.html", context)


def _row(person: Any) -> dict[str, Any]:
    # Work in a terminal makes no request.
    working = [episode.active_at for episode in person.open_episodes if episode.clock_since]
    return {
        "person": person,
        "languages": [label for code, label in Language.choices if code in person.languages],
        "seen": max(filter(None, [person.last_seen, *working]), default=None),
    }


@require_safe
def person_page(request: HttpRequest, user_id: int) -> HttpResponse:
    require_lead(request)
    person = get_object_or_404(User, pk=user_id)
    episodes = person.episodes.select_related("task").defer("answer", "notes")
    context = {
        "person": person,
        "form": PersonForm(initial={"role": person.role, "languages": person.languages}),
        "page": Paginator(episodes, EPISODES_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "accounts/person.html", context)


def _on_person(act: Callable[[HttpRequest, User, User], HttpResponse | str]) -> Callable[..., HttpResponse]:
    """`act` is given the lead and the person, and answers with a page or with what it did."""

    @require_POST
    @wraps(act)
    def view(request: HttpRequest, user_id: int) -> HttpResponse:
        lead, person = require_lead(request), get_object_or_404(User, pk=user_id)
        try:
            outcome = act(request, lead, person)
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
            return redirect("accounts:person", user_id)
        if isinstance(outcome, HttpResponse):
            return outcome
        messages.success(request, outcome)
        lead.refresh_from_db()
        return redirect("accounts:people" if lead.is_lead and lead.is_active else "home")

    return view


@_on_person
def change(request: HttpRequest, lead: User, person: User) -> str:
    team.change(lead, person, **_cleaned(PersonForm(request.POST)))
    return f"The role and languages of {person} are saved."


@_on_person
def deactivate(request: HttpRequest, lead: User, person: User) -> str:
    team.change(lead, person, is_active=False)
    return f"{person} is deactivated and signed out. Their work is kept."


@_on_person
def reactivate(request: HttpRequest, lead: User, person: User) -> str:
    team.change(lead, person, is_active=True)
    return f"{person} can sign in again."


@_on_person
def reset_password(request: HttpRequest, lead: User, person: User) -> HttpResponse:
    link, path = resets.issue(lead, person)
    return _show_link(request, path, link.expires_at, person=person)


@require_POST
def invite(request: HttpRequest) -> HttpResponse:
    lead = require_lead(request)
    try:
        invitation, path = invitations.issue(lead, **_cleaned(InvitationForm(request.POST)))
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("accounts:people")
    return _show_link(request, path, invitation.expires_at, invitation=invitation)


@require_POST
def revoke(request: HttpRequest, invitation_id: int) -> HttpResponse:
    lead, invitation = require_lead(request), get_object_or_404(Invitation, pk=invitation_id)
    invitations.revoke(lead, invitation)
    if invitation.used_by:
        messages.error(request, f"{invitation.used_by} has already joined by it. You can deactivate them.")
    else:
        messages.success(request, "The invitation no longer works.")
    return redirect("accounts:people")


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise ValidationError([f"{field.label}: {error}" for field in form for error in field.errors])
    return form.cleaned_data


def _show_link(request: HttpRequest, path: str, expires_at: datetime, **about: Any) -> HttpResponse:
    """Not by a redirect, for which the link would have to be stored."""
    # Without MIMO_URL, only the browser knows the public address. The CSRF check has vetted it.
    origin = settings.MIMO_URL or request.headers.get("Origin") or request.build_absolute_uri("/").rstrip("/")
    local = origin.partition("//")[2].startswith(LOOPBACK)
    context = {"link": origin + path, "expires_at": expires_at, "local": local, **about}
    return render(request, "accounts/link.html", context)
