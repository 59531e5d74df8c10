from datetime import datetime

from django.contrib.auth.models import AbstractUser
from django.db import models

EXAMPLE_NAME = "example-reviewer-"  # and a number: the accounts that hold the example votes


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    LEAD = "lead"


class Language(models.TextChoices):
    ENGLISH = "en"
    CHINESE = "zh", "Chinese (中文)"


def only_english() -> list[str]:
    return ["en"]


class User(AbstractUser):
    role = models.CharField(max_length=16, choices=Role, default=Role.ANNOTATOR)
    languages = models.JSONField(default=only_english)  # that they read, as tasks name them
    seen_at = models.DateTimeField(null=True, blank=True)

    @property
    def last_seen(self) -> datetime | None:
        return max(filter(None, (self.seen_at, self.last_login)), default=None)

    @property
    def is_example(self) -> bool:
        return self.username.startswith(EXAMPLE_NAME)

    @property
    def is_lead(self) -> bool:
        return self.role == Role.LEAD

    @property
    def may_reveal(self) -> bool:
        """Whether this person may ask to see a task's hidden material."""
        return self.role in (Role.REVIEWER, Role.LEAD)

    @property
    def may_correct(self) -> bool:
        """Whether this person may correct the constraints that a task is graded by."""
        return self.role in (Role.REVIEWER, Role.LEAD)


class SignInLink(models.Model):
    user = models.ForeignKey(User, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"


class ResetLink(models.Model):
    user = models.OneToOneField(User, models.CASCADE, related_name="reset_link")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Password reset for {self.user}"


class Invitation(models.Model):
    role = models.CharField(max_length=16, choices=Role)
    note = models.CharField(max_length=100, blank=True)  # whom it is for; only leads see it
    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    used_by = models.OneToOneField(User, models.PROTECT, null=True, related_name="invitation")

    def __str__(self) -> str:
        return f"Invitation as {self.role}"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.PROTECT, related_name="api_tokens")
    label = models.CharField(max_length=150)  # the model's name, for sessions that give none
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # so that its owner can tell which it is
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Token for {self.label}"


class SignInAttempt(models.Model):
    """A password that was wrong, or is still being checked."""

    counter = models.CharField(max_length=64)  # a keyed hash, since people type passwords as names
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["counter", "id"], name="attempts_by_counter")]

    def __str__(self) -> str:
        return f"Attempt at {self.created_at}"
