from django.conf import settings
from django.db import models
from django.urls import reverse

from apps.grading.models import Grade, GraderVersion, Origin, Submission
from apps.immutable import Immutable
from apps.jobs.models import Job
from apps.reviews.models import Item
from apps.tasks.models import Amendment, Family, Task


class Run(models.Model):
    """Stored submissions graded again. Its rows say what is left, so another job can take it up."""

    class Kind(models.TextChoices):
        DRAFT = "draft", "Draft run"
        OFFICIAL = "official", "Official regrade"
        TUNING = "tuning", "Judge test"

    kind = models.CharField(max_length=8, choices=Kind)
    family = models.CharField(max_length=16, choices=Family)
    task = models.ForeignKey(Task, models.PROTECT, null=True, related_name="+")
    # The draft is one of these two. An official regrade has neither.
    version = models.ForeignKey(GraderVersion, models.PROTECT, null=True, related_name="runs")
    amendment = models.ForeignKey(Amendment, models.PROTECT, null=True, related_name="runs")
    scope = models.TextField()  # in words
    afresh = models.BooleanField(default=False)  # it repeats no stored verdict
    twice = models.BooleanField(default=False)  # a judge test sends each prompt a second time
    calls = models.PositiveIntegerField()  # the most that were announced
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")  # the latest
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("lab:tuning" if self.kind == self.Kind.TUNING else "lab:run", args=[self.pk])

    @property
    def is_example(self) -> bool:
        """A run takes either examples or none."""
        return self.regrades.values_list("submission__origin", flat=True).first() == Origin.DEMO


class Regrade(models.Model):
    """One submission of a run. The terms are fixed at the start, and the rest is filled in once."""

    class Change(models.TextChoices):
        UP = "up", "Reward up"
        DOWN = "down", "Reward down"
        ITEMS = "items", "Same reward, other verdicts"
        SAME = "same", "Unchanged"
        GAINED = "gained", "Had no reward"
        PENDING = "pending", "Pending"
        REJECTED = "rejected", "Rejected"
        FAULT = "fault", "Fault"

    run = models.ForeignKey(Run, models.PROTECT, related_name="regrades")
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="regrades")
    version = models.ForeignKey(GraderVersion, models.PROTECT, related_name="+")
    amendment = models.ForeignKey(Amendment, models.PROTECT, null=True, related_name="+")
    before = models.ForeignKey(Grade, models.PROTECT, null=True, related_name="+")
    after = models.ForeignKey(Grade, models.PROTECT, null=True, related_name="+")
    change = models.CharField(max_length=8, choices=Change, blank=True)  # blank until it is done
    flips = models.JSONField(default=list)  # each item's id, and its score before and after
    raised = models.PositiveIntegerField(default=0)  # items
    lowered = models.PositiveIntegerField(default=0)
    calls = models.PositiveIntegerField(default=0)  # requests sent, with repeated attempts

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "submission"], name="one_regrade_per_run")]

    def __str__(self) -> str:
        return f"{self.submission_id} in run {self.run_id}"


class Reading(models.Model):
    """A judge test's verdict on one item. It is no grade, so that no page can show a held-out one."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="readings")
    item = models.ForeignKey(Item, models.PROTECT, related_name="+")
    amendment = models.ForeignKey(Amendment, models.PROTECT, null=True, related_name="+")
    held_out = models.BooleanField()
    # Scores are from 0 to 1. These two are as they stood when the test began.
    people = models.FloatField()
    before = models.FloatField(null=True)
    done = models.BooleanField(default=False)
    first = models.FloatField(null=True)
    second = models.FloatField(null=True)
    reason = models.TextField(blank=True)  # for the first, or why there is none
    exchanges = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "item"], name="one_reading_per_run")]

    def __str__(self) -> str:
        return f"Reading {self.pk}"


class Look(Immutable):
    """The held-out result of a judge test was shown. Each such look makes the split a little less fresh."""

    run = models.OneToOneField(Run, models.PROTECT, related_name="look")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.user} looked at run {self.run_id}"
