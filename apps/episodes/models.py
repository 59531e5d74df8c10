import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import User
from apps.grading.models import Grade, Origin, Submission
from apps.immutable import Immutable
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.sandboxes.models import Sandbox, Snapshot
from apps.tasks.models import Task, TaskRevision


class Purpose(models.TextChoices):
    BASELINE = "baseline"
    PRACTICE = "practice"
    DEBUGGING = "debugging"
    EXPLOIT = "exploit"


class State(models.TextChoices):
    STARTING = "starting"
    ACTIVE = "active", "In progress"
    PAUSED = "paused"
    STOPPED = "stopped"  # the sandbox is off and its files are kept
    SUBMITTING = "submitting", "Grading"
    SUBMITTED = "submitted"
    GIVEN_UP = "given_up", "Given up"
    EXPIRED = "expired"
    FAILED = "failed", "Did not start"


class Episode(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    task = models.ForeignKey(Task, models.PROTECT, related_name="episodes")
    revision = models.ForeignKey(TaskRevision, models.PROTECT, related_name="+")
    origin = models.CharField(max_length=8, choices=Origin, default=Origin.HUMAN)
    solver = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="episodes")
    solver_name = models.CharField(max_length=150)
    purpose = models.CharField(max_length=16, choices=Purpose)
    exposed = models.BooleanField(default=False)
    state = models.CharField(max_length=16, choices=State, default=State.STARTING, db_index=True)
    reason = models.TextField(blank=True)  # why it is in this state, if the solver did not ask for it
    notes = models.TextField(blank=True)
    answer = models.TextField(blank=True)  # as last saved, where there is no sandbox to hold it
    live_checks = models.BooleanField(default=True)
    saw_live_checks = models.BooleanField(default=False)
    sandbox = models.OneToOneField(Sandbox, models.PROTECT, null=True, related_name="episode")
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="episodes")  # what it waits for
    submissions = models.ManyToManyField(Submission, related_name="episodes")
    accepted = models.OneToOneField(Submission, models.PROTECT, null=True, related_name="+")
    started_from = models.ForeignKey(Submission, models.PROTECT, null=True, related_name="+")
    # A debugging shell has these two and no solver, so that it is nobody's attempt.
    debugger = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="shells")
    debugged = models.ForeignKey(Grade, models.PROTECT, null=True, related_name="+")
    # Whose token a model's episode runs under. They may watch it, and cannot work in it.
    operator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    time_limit = models.PositiveIntegerField(null=True)  # seconds on the clock
    asks_assessment = models.BooleanField(default=False)  # and withholds the score from its solver until then
    banked_seconds = models.FloatField(default=0)  # worked before `clock_since`
    clock_since = models.DateTimeField(null=True)
    active_at = models.DateTimeField(default=timezone.now)  # the solver's last sign of life
    served_at = models.DateTimeField(default=timezone.now)  # the server's
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                name="one_open_episode_per_person_and_task",
                fields=["solver", "task"],
                condition=models.Q(ended_at__isnull=True, origin="human"),
            )
        ]

    def __str__(self) -> str:
        return f"{self.solver_name} on {self.task_id}"

    def get_absolute_url(self) -> str:
        return reverse("episodes:detail", args=[self.pk])

    def get_sandbox(self) -> Sandbox:
        if self.sandbox is None:
            raise Failure("This episode has no sandbox.")
        return self.sandbox

    def is_held_by(self, user: User) -> bool:
        """Whether the person may work in it. A debugging shell holds hidden material, so it needs a lead."""
        return user.pk == self.solver_id or (user.is_lead and user.pk == self.debugger_id)

    @property
    def is_shell(self) -> bool:
        return self.debugged_id is not None

    @property
    def is_open(self) -> bool:
        return self.ended_at is None

    @property
    def seconds(self) -> float:
        running = (timezone.now() - self.clock_since).total_seconds() if self.clock_since else 0
        return self.banked_seconds + max(running, 0)

    @property
    def is_out_of_time(self) -> bool:
        return self.time_limit is not None and self.seconds >= self.time_limit

    @property
    def withholds_score(self) -> bool:
        """From its solver, until they have assessed it."""
        return self.asks_assessment and self.accepted_id is not None and not hasattr(self, "assessment")

    @property
    def final_snapshot(self) -> Snapshot | None:
        """Its work as it ended. A refused submit's snapshot is not that, since the work went on."""
        if self.sandbox is None or self.is_open:
            return None
        return self.sandbox.snapshots.filter(keep=self.state == State.SUBMITTED).order_by("created_at").last()

    @property
    def grade(self) -> Grade | None:
        return self.accepted.grade if self.accepted else None

    @property
    def awaits_grade(self) -> bool:
        """A job stays open after its grade, while its containers are removed."""
        is_open = self.state == State.SUBMITTED and self.job is not None and self.job.is_open
        return is_open and not Grade.objects.filter(job=self.job_id).exists()


class Assessment(Immutable):
    """What a solver thought of an episode before they saw its score."""

    class Fair(models.TextChoices):
        YES = "yes"
        NO = "no"
        UNSURE = "unsure", "Not sure"

    episode = models.OneToOneField(Episode, models.PROTECT, related_name="assessment")
    confidence = models.PositiveSmallIntegerField()  # from 1 to 5
    fair = models.CharField(max_length=8, choices=Fair)
    comment = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Confidence {self.confidence}, fair: {self.fair}"


class Watch(models.Model):
    """A lead who has opened somebody else's episode."""

    episode = models.ForeignKey(Episode, models.PROTECT, related_name="watches")
    watcher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    seen_at = models.DateTimeField(default=timezone.now)  # kept fresh while they watch

    class Meta:
        verbose_name_plural = "watches"
        constraints = [models.UniqueConstraint(fields=["episode", "watcher"], name="one_watch_per_person")]

    def __str__(self) -> str:
        return f"{self.watcher} watches {self.episode}"


class Event(Immutable):
    class Actor(models.TextChoices):
        SOLVER = "solver"
        CONSOLE = "console"

    episode = models.ForeignKey(Episode, models.PROTECT, related_name="events")
    sequence = models.PositiveIntegerField()
    actor = models.CharField(max_length=16, choices=Actor)
    kind = models.CharField(max_length=32)
    data = models.JSONField(default=dict)
    clock = models.FloatField()  # the episode's clock, in seconds
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["sequence"]
        constraints = [models.UniqueConstraint(fields=["episode", "sequence"], name="one_event_per_number")]

    def __str__(self) -> str:
        return f"{self.sequence} {self.kind}"


class Terminal(models.Model):
    """One shell of an episode. Number 1 is the container's main process, and outlives the server."""

    MAIN = 1
    COLUMNS, ROWS = 100, 30

    episode = models.ForeignKey(Episode, models.PROTECT, related_name="terminals")
    number = models.PositiveIntegerField()
    columns = models.PositiveIntegerField(default=COLUMNS)
    rows = models.PositiveIntegerField(default=ROWS)
    modes = models.JSONField(default=dict)  # the terminal modes in force at the end of the recording
    shell_since = models.DateTimeField(null=True)  # when its container last started
    recorder = models.CharField(max_length=32, blank=True)  # the server process that holds the lease
    lease_until = models.DateTimeField(null=True)
    successor = models.CharField(max_length=32, blank=True)  # a process that offers to take the lease over
    successor_since = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["episode", "number"], name="one_terminal_per_number")]

    def __str__(self) -> str:
        return f"Terminal {self.number}"


class RecordingChunk(Immutable):
    terminal = models.ForeignKey(Terminal, models.PROTECT, related_name="chunks")
    file = models.FileField(max_length=200)
    size = models.BigIntegerField()  # before compression

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.file.name or ""
