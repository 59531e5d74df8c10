"""A person's own API tokens."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from apps.accounts import api_tokens
from apps.accounts.access import signed_in

PER_PAGE = 50


class TokenForm(forms.Form):
    label = forms.CharField(label="Model's name", max_length=api_tokens.LABEL_LIMIT)

    def clean_label(self) -> str:
        return api_tokens.tidy_label(self.cleaned_data["label"])


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    user, form, secret = signed_in(request), TokenForm(request.POST or None), ""
    if form.is_valid():
        secret, form = api_tokens.issue(user, form.cleaned_data["label"])[1], TokenForm()
    own = user.api_tokens.order_by(F("revoked_at").desc(nulls_first=True), "-pk")
    found = Paginator(own, PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "accounts/tokens.html", {"form": form, "secret": secret, "page": found})


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    own = signed_in(request).api_tokens
    token = get_object_or_404(own, pk=token_id)
    own.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now())
    messages.success(request, f"The token “{token.label}” no longer works.")
    return redirect("accounts:tokens")
