from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm

from apps.accounts import names, throttle
from apps.accounts.models import Language, Role, User

LIFETIMES = [(1, "1 day"), (7, "7 days"), (30, "30 days")]


def _languages() -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        choices=Language.choices,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one language."},
    )


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match an active account.",
    }

    def clean_username(self) -> str:
        typed = self.cleaned_data["username"]
        alike = User.objects.filter(username__iexact=typed).values_list("username", flat=True)
        return alike[0] if len(alike) == 1 else typed

    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:
            return self.cleaned_data
        with throttle.attempt(self.request, self.cleaned_data["username"]):
            return super().clean()


class LanguagesForm(forms.Form):
    languages = _languages()


class PersonForm(LanguagesForm):
    role = forms.ChoiceField(choices=Role.choices)


class InvitationForm(forms.Form):
    note = forms.CharField(label="For whom (optional)", max_length=100, required=False)
    role = forms.ChoiceField(choices=Role.choices)
    days = forms.TypedChoiceField(label="Valid for", choices=LIFETIMES, coerce=int, initial=7)


class JoinForm(BaseUserCreationForm):
    languages = _languages()

    class Meta:
        model = User
        fields = ["username", "languages"]
        field_classes = BaseUserCreationForm.Meta.field_classes
        error_messages = {"username": {"invalid": "Use letters, digits and @ . + - _ only, with no spaces."}}

    def clean_username(self) -> str:
        names.require_free(self.cleaned_data["username"])
        return self.cleaned_data["username"]
