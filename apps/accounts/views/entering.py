"""The ways in: a password, a sign-in link, an invitation and a password reset."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from apps.accounts import invitations, links, resets, throttle
from apps.accounts.forms import JoinForm, SignInForm
from apps.accounts.models import User


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return throttle.remember_browser(self.request, super().form_valid(form), form.get_user())

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        status = 429 if form.has_error(NON_FIELD_ERRORS, "throttled") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)


@login_not_required
@require_GET
def use_link(request: HttpRequest, token: str) -> HttpResponse:
    if user := links.redeem(token):
        return _enter(request, user)
    if not request.user.is_authenticated:
        return render(request, "accounts/link_used.html", status=410)
    return redirect("home")


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Only the form uses the link up, since a chat app fetches it for a preview."""
    if (invitation := invitations.find(token)) is None:
        return _gone(request, "invitation")
    form = JoinForm(request.POST if request.method == "POST" else None, initial={"languages": ["en"]})
    if form.is_valid():
        person = form.save(commit=False)
        try:
            if not invitations.accept(token, person):
                return _gone(request, "invitation")
        except ValidationError as error:
            form.add_error("username", error)
        else:
            messages.success(request, f"Welcome, {person}.")
            return _enter(request, person)
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})


@login_not_required
def reset(request: HttpRequest, token: str) -> HttpResponse:
    if (person := resets.find(token)) is None:
        return _gone(request, "password reset link")
    form = SetPasswordForm(person, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/reset.html", {"form": form, "person": person})
    if not resets.complete(token, form.save(commit=False)):
        return _gone(request, "password reset link")
    messages.success(request, "Your password is saved.")
    return _enter(request, person)


def _enter(request: HttpRequest, user: User) -> HttpResponse:
    login(request, user)
    return throttle.remember_browser(request, redirect("home"), user)


def _gone(request: HttpRequest, kind: str) -> HttpResponse:
    return render(request, "accounts/link_gone.html", {"kind": kind}, status=410)
