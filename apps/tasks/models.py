import tarfile
from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse

from apps.immutable import Immutable
from apps.tasks.rubrics import Rubric
from apps.tasks.specs import SPEC, Spec


class Family(models.TextChoices):
    CODE = "code", "Code"
    TERMINAL = "terminal_bench", "Terminal"
    GENERAL = "general_agent", "Knowledge work"
    MUSIC = "music", "Music"


class Standing(models.TextChoices):
    """Where a task is with respect to the splits. The test split is part of the train split."""

    TRAIN = "train"
    TEST = "test"
    SAMPLE = "sample"
    EXCLUDED = "excluded"
    DROPPED = "dropped"


class Import(models.Model):
    """One run of the importer. It has no `finished_at` if it is running or its process was killed."""

    paths = models.JSONField(default=list)
    hub_revision = models.CharField(max_length=64, blank=True)  # a commit, never a branch
    is_sample = models.BooleanField(default=False)
    report = models.JSONField(default=dict)  # a report.Report
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        if self.is_sample:
            return "The samples"
        return f"Hub revision {self.hub_revision[:8]}" if self.hub_revision else ", ".join(self.paths)

    def get_absolute_url(self) -> str:
        return reverse("tasks:import_report", args=[self.pk])


class Source(models.Model):
    """A parquet file that lists tasks, and where it was last read. A newer copy takes over its tasks."""

    place = models.TextField(unique=True)  # its path, or hub/<name> or samples/<name>
    folder = models.TextField()  # the dataset's top folder, which holds general/envs/
    hub_revision = models.CharField(max_length=64, blank=True)
    exclusions = models.TextField(blank=True)  # the excluded_tasks.txt that was beside it

    def __str__(self) -> str:
        return self.place


class OwnExclusions(models.Model):
    """The excluded_tasks.txt that was last read from a MIMO_HOME, for processes that have another."""

    text = models.TextField(blank=True)

    def __str__(self) -> str:
        return "The installation's own exclusions"


class SearchEntry(models.Model):
    """The words by which a task is found. Nothing hidden is among them."""

    heading = models.TextField()
    body = models.TextField()

    def __str__(self) -> str:
        return self.heading


class Task(models.Model):
    id = models.CharField(primary_key=True, max_length=200)  # the upstream id
    family = models.CharField(max_length=16, choices=Family)
    title = models.CharField(max_length=200)
    language = models.CharField(max_length=8, default="en")
    category = models.CharField(max_length=100, blank=True)  # or industry
    programming_language = models.CharField(max_length=32, blank=True)
    is_sample = models.BooleanField(default=False)
    standing = models.CharField(max_length=8, choices=Standing, default=Standing.TRAIN)
    exclusion = models.TextField(blank=True)  # the reason, if it is excluded
    revision = models.ForeignKey("TaskRevision", models.PROTECT, related_name="+")  # the current one
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="tasks")
    entry = models.OneToOneField(SearchEntry, models.PROTECT, null=True, related_name="task")

    class Meta:
        # Tasks are chosen by their facets and words from this index alone.
        indexes = [
            models.Index(
                name="task_facets",
                fields=["family", "language", "category", "programming_language", "standing", "entry", "id"],
            )
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("tasks:detail", args=[self.pk])

    @property
    def is_dropped(self) -> bool:
        return self.standing == Standing.DROPPED

    @property
    def splits(self) -> list[str]:
        return {"train": ["train"], "test": ["train", "test"]}.get(self.standing, [])


class TaskRevision(Immutable):
    id = models.CharField(primary_key=True, max_length=64)  # SHA-256 of the content
    task = models.ForeignKey(Task, models.PROTECT, related_name="revisions")
    imported_by = models.ForeignKey(Import, models.PROTECT, null=True, related_name="revisions")
    created_at = models.DateTimeField(auto_now_add=True)
    content = models.JSONField()

    def __str__(self) -> str:
        return f"{self.task_id}@{self.id[:8]}"

    @cached_property
    def spec(self) -> Spec:
        return SPEC.validate_python(self.content)


class Amendment(Immutable):
    """Changes to how one revision of a task is graded. The imported revision itself never changes."""

    revision = models.ForeignKey(TaskRevision, models.PROTECT, related_name="amendments")
    number = models.PositiveIntegerField()
    changes = models.JSONField()  # all of them since the import, not only those since the last amendment
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")  # what was edited
    note = models.TextField(blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["revision", "number"], name="one_amendment_per_number")
        ]

    def __str__(self) -> str:
        return f"Amendment {self.number}"


class Promotion(Immutable):
    """From now on official grades use this amendment or, with none, the task as it was imported."""

    revision = models.ForeignKey(TaskRevision, models.PROTECT, related_name="promotions")
    amendment = models.ForeignKey(Amendment, models.PROTECT, null=True, related_name="promotions")
    note = models.TextField(blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.amendment or "As imported")


class Decision(Immutable):
    """A lead's word on a suspect task. The latest counts, and a dropped task stands as excluded."""

    class Kind(models.TextChoices):
        KEPT = "kept"
        FIXED = "fixed"
        DROPPED = "dropped"

    task = models.ForeignKey(Task, models.PROTECT, related_name="decisions")
    revision = models.ForeignKey(TaskRevision, models.PROTECT, related_name="+")  # current at the time
    kind = models.CharField(max_length=8, choices=Kind)
    reason = models.TextField()  # hidden from solvers
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.task_id} {self.kind}"


class TaskFolder(Immutable):
    """The console's own copy of a knowledge-work task's folder. All but `workspace/` is hidden."""

    id = models.CharField(primary_key=True, max_length=64)  # SHA-256 of the task's id and the files
    task = models.ForeignKey(Task, models.PROTECT, related_name="folders")
    archive = models.FileField(max_length=200)  # a tar of regular files, named as in the dataset
    ports = models.JSONField()  # each system's name, to its port in the manifest
    rubric_content = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.task_id}@{self.id[:8]}"

    @cached_property
    def rubric(self) -> Rubric:
        return Rubric.model_validate(self.rubric_content)

    def files(self, prefix: str = "") -> dict[str, bytes]:
        """The files whose paths start with the prefix, such as "workspace/", named without it."""
        with self.archive.open("rb") as stored, tarfile.open(fileobj=stored) as archive:
            wanted = (
                (member, archive.extractfile(member)) for member in archive if member.name.startswith(prefix)
            )
            return {member.name.removeprefix(prefix): file.read() for member, file in wanted if file}


class CurrentFolder(models.Model):
    """Which of a task's folders was read last, and how to tell quickly that the dataset still has it."""

    task = models.OneToOneField(Task, models.PROTECT, primary_key=True, related_name="current_folder")
    folder = models.ForeignKey(TaskFolder, models.PROTECT, related_name="+")
    revision = models.ForeignKey(TaskRevision, models.PROTECT, related_name="+")  # the task's, at the time
    hub_revision = models.CharField(max_length=64, blank=True)
    hub_stamp = models.CharField(max_length=64, blank=True)  # of the Hub's list of the files
    disk_stamp = models.CharField(max_length=64, blank=True)  # of their names, sizes and times on disk

    def __str__(self) -> str:
        return str(self.folder)


class Change(Immutable):
    """What a later import did to a task."""

    class Kind(models.TextChoices):
        CHANGED = "changed"
        DROPPED = "dropped"
        RETURNED = "returned"

    task = models.ForeignKey(Task, models.PROTECT, related_name="changes")
    kind = models.CharField(max_length=8, choices=Kind)
    revision = models.ForeignKey(TaskRevision, models.PROTECT, related_name="+")  # current afterwards
    imported_by = models.ForeignKey(Import, models.PROTECT, related_name="changes")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.task_id} {self.kind}"


class Exposure(Immutable):
    """Somebody was shown a task's hidden material, or another person's work on it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="exposures")
    task = models.ForeignKey(Task, models.PROTECT, related_name="exposures")
    reason = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.user} on {self.task_id}: {self.reason}"
