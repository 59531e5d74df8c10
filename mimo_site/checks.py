"""System checks of the settings. They reach no other machine; `doctor` does that."""

from typing import Any

from django.conf import settings
from django.core import checks
from django.core.checks.security.base import check_secret_key
from django.core.files.storage import Storage, storages

from mimo_site.redacting import without_secrets

NEW_KEY = "Give every process the same new one, from `openssl rand -hex 32`."


@checks.register(checks.Tags.security)
def key_is_strong(**options: Any) -> list[checks.CheckMessage]:
    if not check_secret_key(None):
        return []
    message = "MIMO_SECRET_KEY is weak: it needs 50 random characters or more."
    if settings.MIMO_URL:
        return [checks.Error(message, hint=NEW_KEY, id="mimo.E001")]
    return [checks.Warning(message, hint=NEW_KEY, id="mimo.W001")]


@checks.register(checks.Tags.files)
def storage_loads(**options: Any) -> list[checks.CheckMessage]:
    try:
        if not isinstance(storages["default"], Storage):
            raise TypeError("it is not a Django storage")
    except Exception as error:  # another package's backend can raise anything
        message = f"The storage backend cannot be loaded: {without_secrets(error)}"
        hint = "Install its package, or correct MIMO_STORAGE_BACKEND and MIMO_STORAGE_OPTIONS."
        return [checks.Error(message, hint=hint, id="mimo.E002")]
    return []


@checks.register(checks.Tags.security, deploy=True)
def network_is_encrypted(**options: Any) -> list[checks.CheckMessage]:
    if settings.SECURE_SSL_REDIRECT or settings.LOOPBACK_ONLY:
        return []
    message = "Other machines can use the console over plain HTTP, which exposes passwords and sessions."
    hint = "Put a TLS proxy in front, and set MIMO_URL to its https:// address. That mends the others too."
    return [checks.Warning(message, hint=hint, id="mimo.W002")]
