"""Reaching PostgreSQL and Redis, and saying why not without giving a password away."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import connection

from apps.jobs.errors import Failure
from mimo_site.redacting import place, without_secrets

if TYPE_CHECKING:
    from redis import Redis

PATIENCE_SECONDS = 10


class Unusable(Failure):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause, self.remedy = cause, remedy


def reach_database() -> None:
    """Not through the pool, which would try again for half a minute and then not say why it failed."""
    if not settings.DATABASE_URL:
        return
    import psycopg  # slow to load

    try:
        psycopg.connect(**{"connect_timeout": PATIENCE_SECONDS, **connection.get_connection_params()}).close()
    except psycopg.Error as error:
        raise Unusable(
            f"PostgreSQL at {place(settings.DATABASE_URL)} cannot be used: {without_secrets(error)}",
            "Start it, or correct DATABASE_URL.",
        ) from None


@contextmanager
def redis_client(seconds: float = PATIENCE_SECONDS) -> Iterator["Redis"]:
    import redis  # slow to load

    def unusable(error: Exception) -> Unusable:
        cause = f"Redis at {place(settings.REDIS_URL)} cannot be used: {without_secrets(error)}"
        return Unusable(cause, "Start it, or correct REDIS_URL.")

    try:
        client = redis.Redis.from_url(
            settings.REDIS_URL, socket_timeout=seconds, socket_connect_timeout=seconds
        )
        client.ping()
    except (redis.RedisError, TypeError, ValueError) as error:  # the last two are for the address's options
        raise unusable(error) from None
    try:
        with client:
            yield client
    except redis.RedisError as error:
        raise unusable(error) from None
