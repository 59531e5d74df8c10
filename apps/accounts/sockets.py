"""Who is at the other end of a socket."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY, get_user
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.http import parse_cookie
from django.http.request import split_domain_port, validate_host
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from apps.accounts.models import User


def socket_users(scopes: Sequence[dict[str, Any]]) -> list[User | None]:
    """Reads the sessions afresh, so that an open socket can notice a sign-out. Two queries do for all."""
    keys = [_session_key(scope) for scope in scopes]
    current = Session.objects.filter(pk__in=filter(None, keys), expire_date__gt=timezone.now())
    sessions = {row.pk: row.get_decoded() for row in current}
    ids = {key: int(session[SESSION_KEY]) for key, session in sessions.items() if SESSION_KEY in session}
    users = (
        User.objects.filter(is_active=True).only("username", "password", "role").in_bulk(set(ids.values()))
    )
    signed_in = {
        key: user if _vouches_for(sessions[key], user) else _session_user(key)
        for key, user_id in ids.items()
        if (user := users.get(user_id))
    }
    return [signed_in.get(key) for key in keys]


def cookie_user(header: str) -> User | None:
    return _session_user(parse_cookie(header).get(settings.SESSION_COOKIE_NAME))


def _vouches_for(session: dict[str, Any], user: User) -> bool:
    """No longer once the password or the secret key has changed. Django then decides."""
    return constant_time_compare(session.get(HASH_SESSION_KEY, ""), user.get_session_auth_hash())


def _session_user(key: str | None) -> User | None:
    user = get_user(SimpleNamespace(session=SessionStore(key)))  # type: ignore[arg-type]
    return user if isinstance(user, User) else None


def _session_key(scope: dict[str, Any]) -> str:
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    if not _from_our_page(headers.get("origin", ""), headers.get("host", "")):
        return ""
    return parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME, "")


def _from_our_page(origin: str, host: str) -> bool:
    """The port counts too: a page served by anything else on localhost is sent our cookie as well."""
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return False
    return origin in (f"http://{host}", f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS)
