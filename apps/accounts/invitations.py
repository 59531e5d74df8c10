"""Links by which a new person joins, once, in a role that a lead chose."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from apps.accounts import names, team, tokens
from apps.accounts.models import Invitation, User


@transaction.atomic
def issue(lead: User, role: str, days: int, note: str = "") -> tuple[Invitation, str]:
    """Also gives the link's path, which cannot be had again."""
    team.lock(lead)
    token, expiry = tokens.new(), timezone.now() + timedelta(days=days)
    invitation = Invitation.objects.create(
        role=role, note=note, digest=tokens.digest(token), created_by=lead, expires_at=expiry
    )
    return invitation, reverse("accounts:join", args=[token])


def waiting() -> QuerySet[Invitation]:
    return Invitation.objects.filter(used_by=None, revoked_at=None, expires_at__gt=timezone.now())


def find(token: str) -> Invitation | None:
    return waiting().filter(digest=tokens.digest(token)).select_related("created_by").first()


@transaction.atomic
def revoke(lead: User, invitation: Invitation) -> None:
    team.lock(lead)
    waiting().filter(pk=invitation.pk).update(revoked_at=timezone.now())
    invitation.refresh_from_db()


@transaction.atomic
def accept(token: str, person: User) -> bool:
    """Saves the new person, unless the link has just stopped working. A refused name leaves it usable."""
    team.lock()
    if (invitation := find(token)) is None:
        return False
    names.require_free(person.username)
    person.role = invitation.role
    person.save()
    invitation.used_by = person
    invitation.save()
    return True
