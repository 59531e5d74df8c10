import json
import secrets
import uuid
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from apps.sandboxes.box import MIB, Limits
from apps.tasks.models import TaskFolder

DEFAULT_ENGINE = "default"
SCRATCH_PREFIX = "mimo-scratch-"


def new_installation_id() -> str:
    return secrets.token_hex(6)


class Installation(models.Model):
    """The one row that names this store. Containers and images carry the name, and clean-up goes by it."""

    name = models.CharField(max_length=12, default=new_installation_id)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Installation":
        return cls.objects.get_or_create(pk=1)[0]


class Engines(models.Manager["Engine"]):
    def members(self) -> models.QuerySet["Engine"]:
        """A store that has moved between one machine and a team also holds the other kind's rows."""
        return (self.exclude(address="") if settings.MIMO_TEAM else self.filter(address="")).order_by("name")

    def usable(self) -> list["Engine"]:
        return [engine for engine in self.members() if engine.is_usable]


class Engine(models.Model):
    """A container engine, as its worker last reported it. On one machine the server reports `default`."""

    SILENCE = timedelta(seconds=20)  # after which its worker counts as gone

    name = models.CharField(primary_key=True, max_length=64)
    address = models.CharField(max_length=300, blank=True)  # for other processes; https:// stands for TLS
    places = models.PositiveIntegerField()  # for live sandboxes
    worker = models.UUIDField(default=uuid.uuid4)  # the process that took the name last
    seen_at = models.DateTimeField(default=timezone.now)
    problem = models.TextField(blank=True)  # why it can take no work, though its worker runs
    version = models.CharField(max_length=100, blank=True)
    cpus = models.PositiveIntegerField(null=True)
    memory_bytes = models.BigIntegerField(null=True)
    free_bytes = models.BigIntegerField(null=True)  # null also where the worker cannot see the engine's disk
    disk_bytes = models.BigIntegerField(null=True)

    objects = Engines()

    def __str__(self) -> str:
        return self.name

    @property
    def is_live(self) -> bool:
        return self.seen_at > timezone.now() - self.SILENCE

    @property
    def is_usable(self) -> bool:
        return not self.obstacle

    @property
    def obstacle(self) -> str:
        if not self.is_live:
            return f"The worker of the engine {self} is not running. Start `mimo-console worker` there."
        return f"The engine {self} is not ready. {self.problem}" if self.problem else ""


class BaseImage(models.Model):
    """A task's image as it was when used. Tags move upstream, so the digest is what counts."""

    engine = models.CharField(max_length=64, default=DEFAULT_ENGINE)
    reference = models.CharField(max_length=300)
    digest = models.CharField(max_length=80)  # the image's id
    repo_digest = models.CharField(max_length=400, blank=True)  # pulls this very image, while upstream has it
    layers = models.JSONField()  # digests of the unpacked layers, lowest first
    pulled = models.BooleanField()  # by the console, which may therefore remove it
    used_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["engine", "digest"], name="one_row_per_base")]

    def __str__(self) -> str:
        return f"{self.reference} ({self.digest[:19]})"


class Sandbox(models.Model):
    """A solver's container. It is `live` while it holds one of the engine's places."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    engine = models.CharField(max_length=64, default=DEFAULT_ENGINE)
    cwd = models.CharField(max_length=300)
    allowance = models.JSONField()  # its limits, fixed when it was made
    live = models.BooleanField(default=True)
    base = models.ForeignKey(BaseImage, models.PROTECT, null=True, related_name="sandboxes")
    folder = models.ForeignKey(TaskFolder, models.PROTECT, null=True, related_name="+")  # if it has systems
    prepared_image = models.CharField(max_length=80, blank=True)
    source = models.ForeignKey("Snapshot", models.PROTECT, null=True, related_name="+")  # if it continues one
    environment = models.JSONField(default=dict)  # of its shells, if that is not a solver's
    first_started_at = models.DateTimeField(
        null=True
    )  # by the engine's clock; later file changes are the solver's
    disk_bytes = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    removed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.container

    @property
    def container(self) -> str:
        return f"mimo-sandbox-{self.pk.hex}"

    @property
    def systems_container(self) -> str:
        return f"mimo-systems-{self.pk.hex}"

    @property
    def mark_key(self) -> str:
        """Its shells sign their marks with this."""
        return self.pk.hex[-12:]

    @property
    def containers(self) -> list[str]:
        return [self.container, self.systems_container] if self.folder_id else [self.container]

    @property
    def limits(self) -> Limits:
        return Limits(**self.allowance)

    @property
    def disk_limit(self) -> int:
        return self.limits.disk_mb * MIB


class Scratch(models.Model):
    """A throwaway container in use. Once the lease lapses, its process has died and it is an orphan."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    engine = models.CharField(max_length=64, default=DEFAULT_ENGINE)
    purpose = models.CharField(max_length=16, blank=True)  # if there is a cap on those of its kind
    lease_until = models.DateTimeField()

    def __str__(self) -> str:
        return self.container

    @property
    def container(self) -> str:
        return SCRATCH_PREFIX + self.pk.hex


class Layer(models.Model):
    """One archived layer of a snapshot. Snapshots of one task share the layer that its set-up made."""

    digest = models.CharField(primary_key=True, max_length=80)
    file = models.FileField(max_length=200)

    def __str__(self) -> str:
        return self.digest


class Snapshot(models.Model):
    """A sandbox's whole file system at one instant: an image at first, and then layers in storage."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    sandbox = models.ForeignKey(Sandbox, models.PROTECT, related_name="snapshots")
    base = models.ForeignKey(BaseImage, models.PROTECT, related_name="snapshots")
    layers = models.JSONField()  # digests of the layers above the base: the set-up's, then the solver's
    keep = models.BooleanField()  # a submission needs it, and so its base too
    recipe = models.JSONField(null=True)  # in place of an archive: the script that makes it again
    archived_at = models.DateTimeField(null=True)
    databases = models.FileField(max_length=200, blank=True)  # a gzipped tar of the systems' folder
    diff = models.FileField(max_length=200, blank=True)  # the working folder's changes, as JSON, for reading
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return str(self.pk)

    def changes(self) -> dict[str, Any] | None:
        """Nothing until they have been listed, or once an audit has tidied them away."""
        if not (self.diff and self.diff.storage.exists(self.diff.name)):
            return None
        with self.diff.open("rb") as stored:
            return json.load(stored)
