"""Errors and addresses without the passwords that the settings hold."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from django.conf import settings

SHORTEST_SECRET = 8  # of the storage's options. Hiding "s3" or "eu" would only garble the message


def without_secrets(error: BaseException) -> str:
    """The error's first line."""
    secrets = [
        text for text in _texts(settings.STORAGES["default"].get("OPTIONS")) if len(text) >= SHORTEST_SECRET
    ]
    for url in map(urlsplit, (settings.DATABASE_URL, settings.REDIS_URL)):
        secrets += [url.password or "", unquote(url.password or ""), *parse_qs(url.query).get("password", [])]
    message = str(error)
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        message = message.replace(secret, "…")
    return " ".join(message.strip().partition("\n")[0].split()).rstrip(".") + "."


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def place(url: str) -> str:
    parts = urlsplit(url)
    return parts.netloc.rpartition("@")[2] + parts.path
