"""Reading settings from the environment. A refusal never quotes an address or a key."""

import json
import logging
import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")
ENCODE = "In a password, write @ : / ? # [ ] as %40 %3A %2F %3F %23 %5B %5D."


class BadSetting(ImproperlyConfigured):
    pass


class Environment(environ.Env):
    """An empty number counts as unset, as a Compose file passes it, and a value may start with `$`."""

    def get_value(self, var: str, cast: Any = None, default: Any = None, **options: Any) -> Any:
        value = os.environ.get(var)
        if value is None or (cast in (int, float) and not value.strip()):
            return default
        try:
            return float(value) if cast is float else self.parse_value(value, cast)
        except ValueError:
            kind = "a whole number" if cast is int else "a number"
            raise BadSetting(f"{var} must be {kind}, not {value!r}.") from None


@dataclass(frozen=True)
class PublicAddress:
    origin: str  # as a browser sends it
    host: str

    @property
    def is_secure(self) -> bool:
        return self.origin.startswith("https://")


def public_address(url: str) -> PublicAddress | None:
    if not url:
        return None
    refusal = "MIMO_URL must be like https://console.example.org: an ASCII host, perhaps a port, and no path."
    parts = _split(url, ("https", "http"), refusal)
    name = parts.hostname or ""
    if not re.fullmatch(r"[a-z0-9.:-]+", name) or parts.path.strip("/") or parts.query or "@" in parts.netloc:
        raise BadSetting(refusal)
    host = f"[{name}]" if ":" in name else name
    port = "" if parts.port in (None, {"https": 443, "http": 80}[parts.scheme]) else f":{parts.port}"
    return PublicAddress(f"{parts.scheme}://{host}{port}", host)


def check_services(database_url: str, redis_url: str) -> None:
    if database_url:
        refusal = f"DATABASE_URL must be like postgres://user:password@host:5432/name. {ENCODE}"
        if database_url.startswith(("sqlite", "mysql")):
            refusal = "DATABASE_URL must name a PostgreSQL database. Unset it to use SQLite under MIMO_HOME."
        parts = _split(database_url, ("postgres", "postgresql", "psql", "pgsql"), refusal)
        if not re.fullmatch(r"/[^@]+", parts.path):
            raise BadSetting(refusal)
    if redis_url:
        refusal = f"REDIS_URL must be like redis://:password@host:6379/0, or rediss://… for TLS. {ENCODE}"
        parts = _split(redis_url, ("redis", "rediss"), refusal)
        if not parts.hostname or not re.fullmatch(r"(/\d*)?", parts.path):
            raise BadSetting(refusal)
        if not database_url:
            raise BadSetting(
                "REDIS_URL is set, but DATABASE_URL is not. Team mode needs both; one machine needs neither."
            )


def _split(url: str, schemes: tuple[str, ...], refusal: str) -> SplitResult:
    """A password with a bare delimiter spills into the host or the path, which errors would then print."""
    try:
        parts = urlsplit(url)
        parts.port  # noqa: B018  (reading it validates it)
    except ValueError:
        raise BadSetting(refusal) from None
    spilled = "#" in url or ("@" in parts.query and not parts.path)
    if parts.scheme not in schemes or spilled or re.search(r"\s", url):
        raise BadSetting(refusal)
    return parts


def storage(backend: str, options: str) -> dict[str, Any]:
    try:
        parsed = json.loads(options or "{}")
    except ValueError:
        parsed = None
    if not isinstance(parsed, dict):
        raise BadSetting('MIMO_STORAGE_OPTIONS must be a JSON object, such as {"bucket_name": "console"}.')
    return {"BACKEND": backend or "mimo_site.storage.DurableStorage", "OPTIONS": parsed}


def log_level(name: str) -> str:
    level = name.upper() or "WARNING"
    if level not in logging.getLevelNamesMapping():
        raise BadSetting(f"MIMO_LOG_LEVEL must be DEBUG, INFO, WARNING, ERROR or CRITICAL, not {name!r}.")
    return level
