from django.conf import settings
from django.db import models

from apps.grading.models import Submission
from apps.immutable import Immutable


class Vote(Immutable):
    """A person's verdict on one item. It names the submission and not a grade, so it outlives a regrade."""

    submission = models.ForeignKey(Submission, models.PROTECT, related_name="votes")
    item_id = models.CharField(max_length=200)
    item_hash = models.CharField(max_length=64, blank=True)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="votes")
    verdict = models.CharField(max_length=16)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.reviewer}: {self.verdict}"
