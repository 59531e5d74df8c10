"""Personal tokens for the API. Only a hash of each is stored."""

from contextlib import suppress
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import OperationalError
from django.utils import timezone

from apps.accounts import tokens
from apps.accounts.models import ApiToken, User

PREFIX = "mimo_"
LABEL_LIMIT = 150
USED_STEP = timedelta(minutes=1)


def tidy_label(label: str) -> str:
    """A label stands beside episodes as their model's name."""
    label = " ".join(label.split())
    if not 0 < len(label) <= LABEL_LIMIT or not label.isprintable():
        raise ValidationError(f"A model's name has 1 to {LABEL_LIMIT} characters, all of them visible.")
    return label


def issue(user: User, label: str) -> tuple[ApiToken, str]:
    """Also gives the secret, which cannot be had again."""
    secret = PREFIX + tokens.new()
    stored = {"label": tidy_label(label), "digest": tokens.digest(secret), "ending": secret[-4:]}
    return ApiToken.objects.create(user=user, **stored), secret


def find(secret: str) -> ApiToken | None:
    """Finding a token counts as using it."""
    valid = ApiToken.objects.filter(digest=tokens.digest(secret), revoked_at=None, user__is_active=True)
    token, now = valid.select_related("user").first(), timezone.now()
    if token and (token.used_at is None or now - token.used_at > USED_STEP):
        with suppress(OperationalError):  # tasks can be read while the disk is full
            ApiToken.objects.filter(pk=token.pk).update(used_at=now)
    return token
