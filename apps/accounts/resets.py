"""A lead takes a person's password away, and gives them a link with which to choose another."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from apps.accounts import team, tokens
from apps.accounts.models import ResetLink, User

LIFETIME = timedelta(hours=24)


@transaction.atomic
def issue(lead: User, person: User) -> tuple[ResetLink, str]:
    """Also gives the link's path. The old password may be in the wrong hands, so it ends now."""
    team.lock(lead)
    person.refresh_from_db()
    if person == lead:
        raise ValidationError("Change your own password on your account page.")
    if not person.is_active:
        raise ValidationError(f"{person} is deactivated. Reactivate them first.")
    forget_password(person)
    token = tokens.new()
    link = ResetLink.objects.create(
        user=person, created_by=lead, digest=tokens.digest(token), expires_at=timezone.now() + LIFETIME
    )
    return link, reverse("accounts:reset", args=[token])


def forget_password(person: User) -> None:
    person.set_unusable_password()
    person.save(update_fields=["password"])
    team.sign_out_everywhere(person)


def find(token: str) -> User | None:
    valid = {"reset_link__digest": tokens.digest(token), "reset_link__expires_at__gt": timezone.now()}
    return User.objects.filter(is_active=True, **valid).first()


@transaction.atomic
def complete(token: str, person: User) -> bool:
    """Saves the password that `person` has been given, unless the link has just stopped working."""
    team.lock()
    if find(token) != person:
        return False
    person.save(update_fields=["password"])
    team.sign_out_everywhere(person)
    return True
