from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from apps.accounts import links
from apps.accounts.access import signed_in


@login_not_required
@require_GET
def use_link(request: HttpRequest, token: str) -> HttpResponse:
    if user := links.redeem(token):
        login(request, user)
    elif not request.user.is_authenticated:
        return render(request, "accounts/link_used.html", status=410)
    return redirect("home")


def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form_class = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    form = form_class(user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is saved.")
        return redirect("accounts:account")
    return render(request, "accounts/account.html", {"form": form})
