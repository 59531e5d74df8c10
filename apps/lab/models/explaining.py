from django.conf import settings
from django.db import models
from django.urls import reverse

from apps.grading.models import Grade, GraderVersion, Submission
from apps.jobs.models import Job
from apps.tasks.models import Amendment, TaskRevision


class Play(models.Model):
    """One try in the playground. With neither a version nor an amendment, it is graded as in force."""

    class Kind(models.TextChoices):
        ANSWER = "answer", "An answer"
        PATCH = "patch", "A patch"
        SCRIPT = "script", "A shell script"

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    revision = models.ForeignKey(TaskRevision, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    content = models.BinaryField()  # a patch's line ends and encoding are those of the files that it changes
    version = models.ForeignKey(GraderVersion, models.PROTECT, null=True, related_name="+")
    amendment = models.ForeignKey(Amendment, models.PROTECT, null=True, related_name="+")
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    submission = models.ForeignKey(Submission, models.PROTECT, null=True, related_name="plays")
    grade = models.ForeignKey(Grade, models.PROTECT, null=True, related_name="+")
    script_output = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Try {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("lab:play", args=[self.pk])

    @property
    def text(self) -> str:
        """As a text box holds it."""
        return bytes(self.content).decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
