"""Changing people. Nobody is deleted, since episodes and votes name them."""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone

from apps.accounts.models import Invitation, ResetLink, Role, SignInLink, User


def lock(actor: User | None = None) -> list[User]:
    """Changes to the team take turns, and the lead who makes one must still be a lead. Gives the leads."""
    # Nobody is deleted, so everybody waits for the same row.
    User.objects.select_for_update(no_key=True).order_by("pk").first()
    leads = list(User.objects.filter(role=Role.LEAD, is_active=True))
    if actor and actor not in leads:
        raise PermissionDenied("Only a lead can do this.")
    return leads


@transaction.atomic
def change(actor: User | None, person: User, **fields: Any) -> None:
    """Of `role`, `languages` and `is_active`. The command line has no actor."""
    leads = lock(actor)
    if person.is_example:
        raise ValidationError(f"{person} only holds example votes. Invite a person instead.")
    steps_down = fields.get("role", Role.LEAD) != Role.LEAD or fields.get("is_active") is False
    if steps_down and leads == [person]:
        raise ValidationError(f"{person} is the only active lead. Make somebody else a lead first.")
    User.objects.filter(pk=person.pk).update(**fields)
    person.refresh_from_db()
    if steps_down:
        # They have seen these links, and could otherwise come back through one.
        Invitation.objects.filter(created_by=person, used_by=None, revoked_at=None).update(
            revoked_at=timezone.now()
        )
        ResetLink.objects.filter(created_by=person).delete()
    if not person.is_active:
        sign_out_everywhere(person)
        person.api_tokens.filter(revoked_at=None).update(revoked_at=timezone.now())


def sign_out_everywhere(person: User) -> None:
    """Sockets read their session again every few seconds, so they close too."""
    SignInLink.objects.filter(user=person).delete()
    ResetLink.objects.filter(user=person).delete()
    current = Session.objects.filter(expire_date__gt=timezone.now())
    theirs = [each.pk for each in current if each.get_decoded().get(SESSION_KEY) == str(person.pk)]
    Session.objects.filter(pk__in=theirs).delete()
