import shutil
import uuid

from django.conf import settings
from django.db import connection, models

from apps.jobs.outages import DiskFull

LEAST_FREE = 64 * 1024


class Job(models.Model):
    """Background work. The row holds all its state, so any process can run it, and again after a crash."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = (State.QUEUED, State.RUNNING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    kind = models.CharField(max_length=32)
    arguments = models.JSONField(default=dict)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED, db_index=True)
    label = models.CharField(max_length=200, blank=True)
    done = models.BigIntegerField(null=True)
    total = models.BigIntegerField(null=True)
    unit = models.CharField(max_length=16, blank=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    cancel_requested = models.BooleanField(default=False)
    runs = models.PositiveIntegerField(default=0)
    waits = models.PositiveIntegerField(default=0, db_default=0)  # the runs that an outage ended
    impatient = models.BooleanField(default=False, db_default=False)  # a command is waiting for its end
    not_before = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)
    engine = models.CharField(max_length=64, blank=True)  # in a team, whose worker runs it; empty for any
    sent_at = models.DateTimeField(null=True)  # when that was decided
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    may_wait = False  # whether an outage would put this run off, and not fail it

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN

    @property
    def stage(self) -> str:
        """Its label, unless the disk has no room to write a new one."""
        if connection.vendor == "sqlite" and shutil.disk_usage(settings.MIMO_HOME).free < LEAST_FREE:
            return DiskFull.label
        return self.label


class Lease(models.Model):
    """A chore that one process at a time does for the whole installation."""

    name = models.CharField(primary_key=True, max_length=100)
    holder = models.UUIDField()
    until = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
