"""An engine's row: joining the team, reporting to it, and leaving it."""

import hashlib
import re
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from uuid import uuid4

from django.conf import settings
from django.db import DatabaseError, transaction
from django.utils import timezone

from apps.jobs import dispatch
from apps.jobs.errors import Failure
from apps.jobs.runner import repeating
from apps.jobs.station import here
from apps.sandboxes import names
from apps.sandboxes.engine import connection, containers, discovery, facts, images, remote
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.models import BaseImage, Engine, Sandbox, Snapshot

REPORT_SECONDS = 4
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
STARTING = "Its worker is starting."


def usual_name() -> str:
    """The machine's, and for a machine with several engines also a digest of which one this is."""
    host = re.sub(r"[^A-Za-z0-9-]", "", socket.gethostname().partition(".")[0])[:50].lstrip("-") or "engine"
    which = discovery.named_host() or (settings.MIMO_ENGINE_DIR and str(discovery.private_folder()))
    return f"{host}-{hashlib.sha256(which.encode()).hexdigest()[:6]}" if which else host


class Member:
    """The process that speaks for an engine. Of two with one name, the later does."""

    def __init__(self, name: str, address: str = "") -> None:
        self.name, self.address, self.token = name, address, uuid4()
        self.hindrance = ""  # to taking work, though the engine may answer
        self._row = Engine.objects.filter(pk=name, worker=self.token)

    @contextmanager
    def reporting(self, displaced: Callable[[], None] = lambda: None) -> Iterator[None]:
        def beat() -> None:
            if self._row.update(seen_at=timezone.now()):
                return
            displaced() if Engine.objects.filter(pk=self.name).exists() else self._join()

        try:
            self._join()
        except DatabaseError:  # a server with a full disk still serves
            if settings.MIMO_TEAM:
                raise
        try:
            # Apart, so that an engine that hangs does not make its worker seem gone.
            with repeating(REPORT_SECONDS, beat), repeating(REPORT_SECONDS, self.report):
                yield
        finally:
            with suppress(DatabaseError):
                self._row.update(seen_at=timezone.now() - Engine.SILENCE)

    def report(self) -> None:
        found: dict[str, object] = {}
        if not (problem := connection.problem()):
            try:
                known = facts.fixed()
            except SandboxError as error:
                problem = str(error)
            else:
                found = {"version": known.version, "cpus": known.cpus, "memory_bytes": known.memory_bytes}
                found["free_bytes"], found["disk_bytes"] = known.disk()
        problem = problem or self.hindrance
        here.is_ready = not problem
        self._row.update(problem=problem, **found)

    def _join(self) -> None:
        row = {"address": self.address, "places": settings.MIMO_MAX_SANDBOXES, "problem": self.hindrance}
        Engine.objects.update_or_create(
            pk=self.name, defaults={**row, "worker": self.token, "seen_at": timezone.now()}
        )


def adopt() -> None:
    """Take over what is in this engine under a name that has gone, as after a move from one machine."""
    members = list(Engine.objects.members())
    present = containers.labelled(names.ours())
    unattended = Sandbox.objects.exclude(engine__in=[engine.name for engine in members if engine.is_live])
    found = [sandbox.pk for sandbox in unattended.filter(removed_at=None) if sandbox.container in present]
    strays = Sandbox.objects.exclude(engine__in=[engine.name for engine in members]).exclude(removed_at=None)
    if strays.exists():
        held = {name for image in images.labelled(names.ours()) if (name := image.labels.get(names.SNAPSHOT))}
        found += Snapshot.objects.filter(pk__in=held, sandbox__in=strays).values_list("sandbox", flat=True)
    Sandbox.objects.filter(pk__in=found).update(engine=connection.current())
    own = BaseImage.objects.filter(engine=connection.current()).values("digest")
    for base in BaseImage.objects.exclude(engine__in=[engine.name for engine in members]):
        if images.find(base.digest):
            BaseImage.objects.filter(pk=base.pk).exclude(digest__in=own).update(engine=connection.current())


def mind_jobs() -> None:
    members = list(Engine.objects.members())
    anybody = "" if any(engine.is_live for engine in members) else remote.NO_WORKER
    dispatch.sweep({"": anybody, **{engine.name: engine.obstacle for engine in members}})


@transaction.atomic
def retire(name: str) -> None:
    """Its jobs stop waiting for it. A worker that comes back under the name finds everything as it was."""
    members = Engine.objects.members()
    if (engine := members.filter(pk=name).first()) is None:
        known = ", ".join(members.values_list("name", flat=True)) or "none"
        raise Failure(f"There is no engine {name}. The engines are: {known}.")
    if engine.is_live:
        raise Failure(f"The worker of the engine {name} is running. Stop it first.")
    engine.delete()
