import uuid

from django.db import models
from django.utils import timezone

from apps.accounts.models import ApiToken
from apps.episodes.models import Episode
from apps.jobs.models import Job


class Session(models.Model):
    """A client's hold on at most one episode. It is removed a while after it closes; the episode stays."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    token = models.ForeignKey(ApiToken, models.PROTECT, related_name="+")
    model_name = models.CharField(max_length=150)
    episode = models.OneToOneField(Episode, models.PROTECT, null=True, related_name="+")
    notice = models.TextField(blank=True)  # for the model, with its next result
    seen_at = models.DateTimeField(default=timezone.now)
    waiting_since = models.DateTimeField(null=True)  # for a sandbox
    asked_at = models.DateTimeField(null=True)  # for one, lately
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Session of {self.model_name}"


class Call(models.Model):
    """One use of a tool. A session's calls run one at a time, in the order of their ids."""

    key = models.UUIDField(unique=True, default=uuid.uuid4)  # the standard's `task_id`
    session = models.ForeignKey(Session, models.CASCADE, related_name="calls")
    # These two are JSON in ASCII, since a JSON column cannot hold every string that a model writes.
    request = models.TextField()
    result = models.TextField(blank=True)
    fault = models.TextField(blank=True)  # in place of a result
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="tool_call")
    begun = models.BooleanField(default=False)
    finished = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(name="open_calls", fields=["session"], condition=models.Q(finished=False))]

    def __str__(self) -> str:
        return f"Call {self.key}"
