"""The running processes of a team, and whether they share one secret key, one storage and one version.

Only those that run now are compared, so a team that is stopped can be given a new key or a new storage.
"""

import json
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, fields

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.crypto import salted_hmac

from apps.jobs.runner import repeating
from mimo_site import versions
from mimo_site.reaching import PATIENCE_SECONDS, Unusable, redis_client
from mimo_site.redacting import without_secrets

RENEW_SECONDS = 5
LAPSE_SECONDS = 20
CHANGING = f"To change it, stop them all first; one that was killed counts for {LAPSE_SECONDS} seconds more."
ONE_VERSION = "Stop every process, install one version everywhere, and start them again."


@dataclass(frozen=True)
class Member:
    name: str
    key_digest: str
    probe: str  # a file that it has stored, and that the others should see
    version: str = "unknown"

    @classmethod
    def parse(cls, entry: bytes | str) -> "Member":
        """Another version may say more, or less."""
        said = json.loads(entry)
        return cls(**{field.name: said[field.name] for field in fields(cls) if field.name in said})


def members(seconds: float = PATIENCE_SECONDS) -> list[Member]:
    with redis_client(seconds) as client:
        entries = [client.get(key) for key in client.scan_iter(_entry("*"), count=1000)]
    return sorted((Member.parse(entry) for entry in entries if entry), key=lambda each: each.name)


def require_agreement(others: list[Member]) -> None:
    if differing := [other for other in others if other.key_digest != _key_digest()]:
        raise Unusable(
            f"This process has another secret key than {differing[0].name}, so people would be signed out.",
            f"Give every process the same MIMO_SECRET_KEY. {CHANGING}",
        )
    with using_storage():
        unseen = [other for other in others if not default_storage.exists(other.probe)]
    # One that has left meanwhile took its file with it.
    if unseen and (unseen := [other for other in members() if other in unseen]):
        raise Unusable(
            f"This process does not see the files of {unseen[0].name}, so submissions would go missing.",
            f"Give them all one shared folder as MIMO_FILES_DIR, or one MIMO_STORAGE_BACKEND. {CHANGING}",
        )


def require_one_version(running: list[Member]) -> None:
    """No reason to refuse a start: a process that crashed must come back, even in a half-upgraded team."""
    names: dict[str, list[str]] = {}
    for member in running:
        names.setdefault(member.version, []).append(member.name)
    if len(names) > 1:
        listed = "; ".join(f"{version} ({', '.join(each)})" for version, each in names.items())
        raise Unusable(f"The processes run different code, so grades may differ: {listed}.", ONE_VERSION)


@contextmanager
def stored_probe() -> Iterator[str]:
    """The dot keeps it out of backups."""
    with using_storage():
        name = default_storage.save(f"probes/.{secrets.token_hex(8)}", ContentFile(b""))
    try:
        yield name
    finally:
        with suppress(Unusable), using_storage():
            default_storage.delete(name)


@contextmanager
def joined(role: str) -> Iterator[None]:
    """Be one of the team until the block ends. Raises `Unusable` if this process does not fit in."""
    if not settings.REDIS_URL:
        yield
        return
    with stored_probe() as probe:
        member = Member(f"{role} on {socket.gethostname()}", _key_digest(), probe, versions.running())

        def announce() -> None:
            with redis_client() as client:
                client.set(_entry(probe), json.dumps(asdict(member)), ex=LAPSE_SECONDS)

        announce()  # before looking, so that of two that start together at least one sees the other
        try:
            require_agreement(members())
            with repeating(RENEW_SECONDS, announce):
                yield
        finally:
            with suppress(Unusable), redis_client(seconds=2) as client:
                client.delete(_entry(probe))


def _entry(probe: str) -> str:
    return f"mimo-console:members:{settings.DATABASES['default']['NAME']}:{probe}"


def _key_digest() -> str:
    return salted_hmac("membership", "", algorithm="sha256").hexdigest()[:16]


@contextmanager
def using_storage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # another package's backend can raise anything
        raise Unusable(
            f"The storage cannot be used: {without_secrets(error)}",
            "Let this user write to MIMO_FILES_DIR, or correct MIMO_STORAGE_OPTIONS.",
        ) from None
