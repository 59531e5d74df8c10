from django.contrib.auth.models import AbstractUser
from django.db import models


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    LEAD = "lead"


def only_english() -> list[str]:
    return ["en"]


class User(AbstractUser):
    role = models.CharField(max_length=16, choices=Role, default=Role.ANNOTATOR)
    languages = models.JSONField(default=only_english)  # that they read, as tasks name them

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
