from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse

from apps.immutable import Immutable
from apps.tasks.specs import SPEC, Spec


class Family(models.TextChoices):
    CODE = "code", "Code"
    TERMINAL = "terminal_bench", "Terminal"
    GENERAL = "general_agent", "Knowledge work"
    MUSIC = "music", "Music"


class Task(models.Model):
    id = models.CharField(primary_key=True, max_length=200)  # the upstream id
    family = models.CharField(max_length=16, choices=Family)
    title = models.CharField(max_length=200)
    language = models.CharField(max_length=8, default="en")
    is_sample = models.BooleanField(default=False)
    revision = models.ForeignKey("TaskRevision", models.PROTECT, related_name="+")  # the current one

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("tasks:detail", args=[self.pk])


class TaskRevision(Immutable):
    id = models.CharField(primary_key=True, max_length=64)  # SHA-256 of the content
    task = models.ForeignKey(Task, models.PROTECT, related_name="revisions")
    content = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.task_id}@{self.id[:8]}"

    @cached_property
    def spec(self) -> Spec:
        return SPEC.validate_python(self.content)


class Exposure(Immutable):
    """Somebody was shown a task's hidden material, or another person's work on it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="exposures")
    task = models.ForeignKey(Task, models.PROTECT, related_name="exposures")
    reason = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.user} on {self.task_id}: {self.reason}"
