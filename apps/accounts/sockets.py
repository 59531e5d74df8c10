"""Who is at the other end of a socket."""

from importlib import import_module
from types import SimpleNamespace
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.http import parse_cookie
from django.http.request import split_domain_port, validate_host

from apps.accounts.models import User


def socket_user(scope: dict[str, Any]) -> User | None:
    """Reads the session afresh, so that an open socket can notice a sign-out."""
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    if not _from_our_page(headers.get("origin", ""), headers.get("host", "")):
        return None
    return cookie_user(headers.get("cookie", ""))


def cookie_user(header: str) -> User | None:
    key = parse_cookie(header).get(settings.SESSION_COOKIE_NAME)
    session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    user = get_user(SimpleNamespace(session=session))  # type: ignore[arg-type]
    return user if isinstance(user, User) else None


def _from_our_page(origin: str, host: str) -> bool:
    """The port counts too: a page served by anything else on localhost is sent our cookie as well."""
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return False
    return origin in (f"http://{host}", f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS)
