from django.conf import settings
from django.db import models
from django.urls import reverse

from apps.episodes.models import Episode
from apps.grading.models import Submission
from apps.jobs.models import Job
from apps.tasks.models import TaskRevision


class ImportedAnswer(models.Model):
    """One author's answer to one task, however many files have held it."""

    fingerprint = models.CharField(primary_key=True, max_length=64)
    revision = models.ForeignKey(TaskRevision, models.PROTECT, related_name="+")
    author_name = models.CharField(max_length=150)
    submission = models.OneToOneField(Submission, models.PROTECT, null=True, related_name="imported")
    # The rest is for an answer with a patch, which has no submission until a sandbox has taken it.
    answer = models.TextField(blank=True)
    patch = models.TextField(blank=True)
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    episode = models.ForeignKey(Episode, models.PROTECT, null=True, related_name="+")
    refusal = models.TextField(blank=True)  # why the patch does not apply to this revision

    def __str__(self) -> str:
        return f"{self.author_name} on {self.revision.task_id}"


class AnswerImport(models.Model):
    """One run of `import_submissions`, or one upload."""

    name = models.CharField(max_length=200)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    uploads = models.JSONField(default=list)  # of each uploaded file, its name and its place in the storage
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    answers = models.ManyToManyField(ImportedAnswer, related_name="imports")
    report = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("api:import_report", args=[self.pk])


class ImportedTrajectory(models.Model):
    """One ATIF document, however many files have held it. Its episode's events are its content."""

    fingerprint = models.CharField(primary_key=True, max_length=64)
    episode = models.OneToOneField(Episode, models.PROTECT, related_name="imported")
    file = models.TextField()  # where it was first read
    found = models.CharField(max_length=100)  # how its task was
    steps = models.PositiveIntegerField()
    rewards = models.JSONField(default=dict)  # by name, as they came with it. They enter no figure.
    trial_error = models.CharField(max_length=200, blank=True)
    # The rest is set when its final work is put up for grading.
    answer = models.OneToOneField(ImportedAnswer, models.PROTECT, null=True, related_name="trajectory")
    answer_source = models.CharField(max_length=100, blank=True)
    caution = models.TextField(blank=True)  # what the grade misses
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")  # of its page's Grade button

    class Meta:
        verbose_name_plural = "imported trajectories"

    def __str__(self) -> str:
        return self.file

    def get_absolute_url(self) -> str:
        return reverse("api:trajectory", args=[self.episode_id])


class TrajectoryImport(AnswerImport):
    """One run of `import_trajectories`, or one upload."""

    tasks = models.JSONField(default=dict)  # the ids that the user has named, by a trajectory's place
    grades = models.BooleanField(default=True)
    trajectories = models.ManyToManyField(ImportedTrajectory, related_name="imports")

    def get_absolute_url(self) -> str:
        return reverse("api:trajectory_import_report", args=[self.pk])
