"""One-time sign-in links. Only a hash of each token is stored."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from apps.accounts import names, tokens
from apps.accounts.models import Role, SignInLink, User

LIFETIME = timedelta(hours=24)
OWNER_NAME = "owner"


def owner() -> User:
    """The installation's first lead, created on first use."""
    lead = User.objects.filter(role=Role.LEAD, is_active=True).order_by("pk").first()
    return lead or find_or_create(OWNER_NAME, Role.LEAD)


@transaction.atomic
def find_or_create(username: str, role: str) -> User:
    if user := User.objects.filter(username=username).first():
        return user
    user = User(username=username, role=role)
    user.set_unusable_password()
    user.full_clean()
    names.require_free(user.username)
    user.save()
    return user


def issue(user: User) -> str:
    """Return the path of a new link."""
    token = tokens.new()
    SignInLink.objects.filter(expires_at__lte=timezone.now()).delete()
    SignInLink.objects.create(user=user, digest=tokens.digest(token), expires_at=timezone.now() + LIFETIME)
    return reverse("accounts:use_link", args=[token])


def redeem(token: str) -> User | None:
    valid = SignInLink.objects.filter(
        digest=tokens.digest(token), expires_at__gt=timezone.now(), user__is_active=True
    )
    link = valid.select_related("user").first()
    # Of two simultaneous requests, only one deletes the row.
    return link.user if link and link.delete()[0] else None
