from django.conf import settings
from django.db import models
from django.urls import reverse

from apps.episodes.models import Episode
from apps.grading.models import Submission, Verdict
from apps.immutable import Immutable
from apps.jobs.models import Job
from apps.tasks.models import Task, TaskFolder, TaskRevision


class Item(models.Model):
    """One judged item of one submission, under review. It names no grade, so its votes outlive a regrade."""

    class State(models.TextChoices):
        OPEN = "open"  # it wants more votes
        AGREED = "agreed"
        DISPUTED = "disputed"  # people disagree with each other or with the judge, or gave no verdict
        SETTLED = "settled"

    submission = models.ForeignKey(Submission, models.PROTECT, related_name="review_items")
    item_id = models.TextField()
    item_hash = models.CharField(max_length=64)
    verdict = models.ForeignKey(Verdict, models.PROTECT, related_name="+")  # the grader's latest
    reviewers = models.PositiveIntegerField(default=1)  # how many it wants
    stale = models.BooleanField(default=False)  # it is retired, or the grader's latest grade lacks it
    # These two follow from the votes, the settlements and the verdict. `panel.refresh` keeps them.
    state = models.CharField(max_length=8, choices=State, default=State.OPEN, db_index=True)
    score = models.FloatField(null=True)  # the people's verdict, from 0 to 1

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["submission", "item_id", "item_hash"], name="one_review_per_item")
        ]

    def __str__(self) -> str:
        return f"{self.submission_id}/{self.item_id}"

    def get_absolute_url(self) -> str:
        return reverse("reviews:item", args=[self.pk])


class Retired(models.Model):
    """An item's wording that a promotion has replaced or removed. `retiring.retire` keeps these."""

    revision = models.ForeignKey(TaskRevision, models.PROTECT, related_name="+")
    folder = models.ForeignKey(TaskFolder, models.PROTECT, related_name="+")
    item_id = models.TextField()
    item_hash = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.item_id


class Queue(models.Model):
    class Selection(models.TextChoices):
        RANDOM = "random", "Random sample"
        PICKED = "picked", "Hand-picked"
        EXAMPLES = "examples"  # there is one such queue, and no other holds an example

    name = models.CharField(max_length=200)
    selection = models.CharField(max_length=8, choices=Selection)
    criteria = models.JSONField(default=dict)  # how it was drawn
    reviewers = models.PositiveIntegerField()  # for each item
    standing = models.BooleanField(default=False)  # it takes what is picked with no queue named
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="queues")  # its latest recount
    items = models.ManyToManyField(Item, through="Entry", related_name="queues")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["standing"], condition=models.Q(standing=True), name="one_standing_queue"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("reviews:queue", args=[self.pk])

    @property
    def is_example(self) -> bool:
        return self.selection == self.Selection.EXAMPLES


class Entry(models.Model):
    """An item's place in a queue. Entries are served in the order of their keys."""

    queue = models.ForeignKey(Queue, models.PROTECT, related_name="entries")
    item = models.ForeignKey(Item, models.PROTECT, related_name="entries")
    # Copies, so that one index gives the next item and the number left. `panel.refresh` keeps `wanted`.
    wanted = models.PositiveIntegerField(default=1)  # further votes
    language = models.CharField(max_length=8, default="en")  # the task's

    class Meta:
        verbose_name_plural = "entries"
        indexes = [
            models.Index(
                name="entries_wanted",
                fields=["queue", "id", "language", "item", "wanted"],
                condition=models.Q(wanted__gt=0),
            )
        ]
        constraints = [models.UniqueConstraint(fields=["queue", "item"], name="one_entry_per_item")]

    def __str__(self) -> str:
        return f"{self.item} in {self.queue}"


class Voter(models.Model):
    """Somebody whose vote on a queue's item stands. `panel.refresh` keeps these, to count progress from."""

    queue = models.ForeignKey(Queue, models.CASCADE, related_name="voters", db_index=False)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="voters")
    wanted = models.BooleanField()  # the item wants further votes

    class Meta:
        indexes = [
            models.Index(name="voters_by_queue", fields=["queue", "reviewer"]),
            models.Index(name="voters_wanted", fields=["reviewer", "item"], condition=models.Q(wanted=True)),
        ]

    def __str__(self) -> str:
        return f"{self.reviewer} on {self.item}"


class Hold(models.Model):
    """A vote that somebody is about to cast, so that nobody else is asked for it."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="holds")
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.reviewer} holds {self.item}"


class Vote(Immutable):
    """A change of mind is a further vote. The latest decides rewards; the blind one measures the judge."""

    class Choice(models.TextChoices):
        PASS = "pass"
        FAIL = "fail"
        SCORE = "score"  # of a piece of music
        UNSURE = "cant_tell", "Can't tell"
        BAD_RUBRIC = "rubric_wrong", "Rubric is wrong"
        WITHDRAWN = "withdrawn"

    item = models.ForeignKey(Item, models.PROTECT, related_name="votes")
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="votes")
    verdict = models.CharField(max_length=16, choices=Choice)
    score = models.FloatField(null=True)  # from 0 to 1, as a verdict's; none if the vote decides nothing
    reason = models.TextField(blank=True)
    quote = models.TextField(blank=True)  # a passage of the answer
    blind = models.BooleanField()  # their first, cast before they had seen the judge's verdict or other votes
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(name="votes_by_reviewer", fields=["reviewer", "item", "id"]),
            models.Index(name="votes_by_verdict", fields=["reviewer", "verdict", "item"]),
        ]

    def __str__(self) -> str:
        return f"{self.reviewer}: {self.verdict}"


class Settlement(Immutable):
    """A lead's last word on an item. The latest counts."""

    class Cause(models.TextChoices):
        JUDGE = "judge_error", "Judge error"
        ANCHOR = "wrong_anchor", "Wrong anchor"
        QUESTION = "vague_question", "Vague question"
        EVIDENCE = "cut_off_evidence", "Cut-off evidence"
        SLIP = "human_slip", "Human slip"

    item = models.ForeignKey(Item, models.PROTECT, related_name="settlements")
    lead = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    score = models.FloatField(null=True)  # none if the item cannot be decided as it is worded
    cause = models.CharField(max_length=16, choices=Cause)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.get_cause_display()


class Sighting(Immutable):
    """Somebody was shown verdicts on a submission, so their later votes on it are not blind."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="sightings")
    item_id = models.TextField(blank=True)  # blank for all of them

    class Meta:
        indexes = [models.Index(name="sightings_by_user", fields=["user", "item_id", "submission"])]

    def __str__(self) -> str:
        return f"{self.user} saw {self.submission_id}"


class Batch(models.Model):
    name = models.CharField(max_length=200)
    guidelines = models.TextField(blank=True)
    attempts = models.PositiveIntegerField()  # wanted for each task
    time_limit = models.PositiveIntegerField(null=True)  # minutes on an episode's clock
    criteria = models.JSONField(default=dict)  # how its tasks were chosen
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("batches:detail", args=[self.pk])


class BatchTask(models.Model):
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="entries")
    task = models.ForeignKey(Task, models.PROTECT, related_name="batch_entries")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["batch", "task"], name="one_entry_per_task")]

    def __str__(self) -> str:
        return f"{self.task_id} in {self.batch}"


class Claim(models.Model):
    """One of a task's attempts, held by one person. It counts against the quota until it is released."""

    entry = models.ForeignKey(BatchTask, models.PROTECT, related_name="claims")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="claims")
    episode = models.OneToOneField(Episode, models.PROTECT, null=True, related_name="claim")
    # What is being made ready for them meanwhile. It holds no place, and only their latest claim has one.
    following = models.ForeignKey(BatchTask, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    released_at = models.DateTimeField(null=True)
    reason = models.CharField(max_length=200, blank=True)  # why it was released

    def __str__(self) -> str:
        return f"{self.user} on {self.entry}"
