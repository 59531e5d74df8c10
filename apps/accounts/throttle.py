"""Limits on wrong passwords, counted in the database so that every process shares them.

Names are counted as typed, whether or not they exist. A browser in which a person has signed in before has a
count of its own, so a stranger who uses up the others does not lock that person out.
"""

import ipaddress
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac

from apps.accounts.models import SignInAttempt, User

WINDOW = timedelta(minutes=15)
PER_PLACE = 5  # for one name, from one address or one known browser
PER_NAME = 20
PER_ADDRESS = 50
COOKIE = "mimo_browser"
COOKIE_AGE = timedelta(days=365)


@contextmanager
def attempt(request: HttpRequest, name: str) -> Iterator[None]:
    """Counts as a wrong password unless the block ends well, so parallel guesses count too."""
    limits = _limits(request, name)
    SignInAttempt.objects.filter(created_at__lte=timezone.now() - WINDOW).delete()
    rows = [SignInAttempt.objects.create(counter=counter) for counter in limits]
    these = SignInAttempt.objects.filter(pk__in=[row.pk for row in rows])
    if wait := max(_wait(row, limits[row.counter]) for row in rows):
        these.delete()  # trying again does not lengthen the wait
        minutes = math.ceil(wait / timedelta(minutes=1))
        raise ValidationError(
            f"Too many wrong passwords. Try again in {minutes} minute{pluralize(minutes)}, "
            "or ask a lead for a password reset link.",
            code="throttled",
        )
    yield
    these.delete()
    SignInAttempt.objects.filter(counter=rows[0].counter).delete()


def remember_browser(request: HttpRequest, response: HttpResponse, user: User) -> HttpResponse:
    response.set_signed_cookie(
        COOKIE,
        get_random_string(16),
        salt=_hash(user.username),
        max_age=COOKIE_AGE,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


def _limits(request: HttpRequest, name: str) -> dict[str, int]:
    """The narrowest comes first."""
    if browser := request.get_signed_cookie(COOKIE, None, salt=_hash(name), max_age=COOKIE_AGE):
        return {_hash("browser", browser): PER_PLACE}
    address = _address(request)
    return {
        _hash("place", address, name): PER_PLACE,
        _hash("name", name): PER_NAME,
        _hash("address", address): PER_ADDRESS,
    }


def _wait(row: SignInAttempt, limit: int) -> timedelta:
    earlier = SignInAttempt.objects.filter(counter=row.counter, pk__lt=row.pk).order_by("-pk")
    oldest = earlier[limit - 1 :].first()
    return max(oldest.created_at + WINDOW - timezone.now(), timedelta()) if oldest else timedelta()


def _address(request: HttpRequest) -> str:
    """A client can write anything in X-Forwarded-For, so only what our own proxies added is read."""
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR", "")]
    try:
        address = ipaddress.ip_address(hops[-1 - settings.MIMO_PROXY_COUNT].strip())
    except (IndexError, ValueError):
        return hops[-1]
    if isinstance(address, ipaddress.IPv6Address):  # one subscriber has a whole /64
        return str(address.ipv4_mapped or ipaddress.IPv6Network((address, 64), strict=False))
    return str(address)


def _hash(*parts: str) -> str:
    return salted_hmac("sign-in", "\n".join(parts).casefold(), algorithm="sha256").hexdigest()
