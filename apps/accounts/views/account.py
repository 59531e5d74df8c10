"""A person's own page."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts.access import signed_in
from apps.accounts.forms import LanguagesForm


def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form_class = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    form = form_class(user, request.POST or None)
    if form.is_valid():
        # Saving the whole row could undo what a lead changed while the password was hashed.
        form.save(commit=False).save(update_fields=["password"])
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is saved.")
        return redirect("accounts:account")
    for field in form.fields.values():
        field.widget.attrs.pop("autofocus", None)
    reads = LanguagesForm(initial={"languages": user.languages})
    return render(request, "accounts/account.html", {"form": form, "reads": reads})


@require_POST
def languages(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), LanguagesForm(request.POST)
    if form.is_valid():
        user.languages = form.cleaned_data["languages"]
        user.save(update_fields=["languages"])
        messages.success(request, "Your languages are saved.")
    else:
        messages.error(request, str(form.errors["languages"][0]))
    return redirect("accounts:account")
