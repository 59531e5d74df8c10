import uuid

from django.conf import settings
from django.db import models

from apps.grading.graders.outcome import LEFT_OUT, Item
from apps.immutable import Immutable
from apps.jobs.models import Job
from apps.sandboxes.models import Snapshot
from apps.tasks.models import Amendment, Family, Task, TaskFolder, TaskRevision


class Origin(models.TextChoices):
    HUMAN = "human"
    MODEL = "model"
    IMPORT = "import"
    PROBE = "probe"
    DEMO = "demo", "Example"  # from `setup --demo`; it enters no figure unless it is asked for by name


UNREAL = (Origin.DEMO, Origin.PROBE)  # nobody's attempt at the task
# It starts the stored reason, so that no page, regrade or export can lose it.
WRITTEN_LABEL = "Example verdict, not a judge's:"


class Submission(Immutable):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    task = models.ForeignKey(Task, models.PROTECT, related_name="submissions")
    revision = models.ForeignKey(TaskRevision, models.PROTECT, related_name="+")
    origin = models.CharField(max_length=8, choices=Origin)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    author_name = models.CharField(max_length=150)  # a person, a model or a probe
    answer = models.TextField(blank=True)
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, null=True, related_name="submissions")
    folder = models.ForeignKey(TaskFolder, models.PROTECT, null=True, related_name="+")
    base_digest = models.CharField(max_length=80, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.author_name} on {self.task_id}"

    @property
    def is_example(self) -> bool:
        return self.origin == Origin.DEMO

    @property
    def grade(self) -> "Grade | None":
        """The latest official grade, which is the one that figures use. Uses prefetched grades."""
        official = (grade for grade in self.grades.all() if grade.kind == Grade.Kind.OFFICIAL)
        return max(official, key=lambda grade: grade.pk, default=None)

    @property
    def reviewed_grade(self) -> "Grade | None":
        """The official grade with people's verdicts in place of the judge's. Uses prefetched grades."""
        base = (official := self.grade) and (official.based_on_id or official.pk)
        reviewed = (g for g in self.grades.all() if g.kind == Grade.Kind.REVIEWED and g.based_on_id == base)
        return max(reviewed, key=lambda grade: grade.pk, default=None)


class GraderVersion(Immutable):
    class Preset(models.TextChoices):
        DEFAULT = "default"
        UPSTREAM = "upstream"

    family = models.CharField(max_length=16, choices=Family)
    number = models.PositiveIntegerField()
    options = models.JSONField(default=dict)
    preset = models.CharField(max_length=8, choices=Preset, blank=True)  # blank if a person made it
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")  # what was edited
    note = models.TextField(blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["family", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"{self.family} v{self.number}"


class VersionPromotion(Immutable):
    """From now on official grades use this version or, with none, the one that the settings describe."""

    family = models.CharField(max_length=16, choices=Family)
    version = models.ForeignKey(GraderVersion, models.PROTECT, null=True, related_name="promotions")
    note = models.TextField(blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.version or "The default")


class Grade(Immutable):
    """Everything on this row may be shown to the solver. What is hidden is in the rows that point at it."""

    class Status(models.TextChoices):
        GRADED = "graded"
        PENDING = "pending"
        REJECTED = "rejected"
        FAULT = "fault"

    class Kind(models.TextChoices):
        OFFICIAL = "official"
        DRAFT = "draft"
        REVIEWED = "reviewed"

    submission = models.ForeignKey(Submission, models.PROTECT, related_name="grades")
    job = models.OneToOneField(Job, models.PROTECT, related_name="grade")
    revision = models.ForeignKey(TaskRevision, models.PROTECT, related_name="+")
    grader_version = models.ForeignKey(GraderVersion, models.PROTECT, related_name="grades")
    amendment = models.ForeignKey(Amendment, models.PROTECT, null=True, related_name="grades")
    # The grader's own grade, if this one has people's verdicts in place of some of its verdicts.
    based_on = models.ForeignKey("self", models.PROTECT, null=True, related_name="rescored")
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.OFFICIAL)
    status = models.CharField(max_length=8, choices=Status)
    reward = models.FloatField(null=True)
    reward_min = models.FloatField(null=True)
    reward_max = models.FloatField(null=True)
    summary = models.TextField()
    exit_code = models.IntegerField(null=True)
    counts = models.JSONField(null=True)  # of tests (Counts) or of a rubric's items (ItemCounts)
    warnings = models.JSONField(default=list)  # each with a code and a message
    in_the_way = models.JSONField(default=list)  # the solver's files that stopped the hidden patch
    breakdown = models.JSONField(null=True)  # of a piece of music: its factors, findings and bars
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="reward_only_when_graded",
                condition=models.Q(status="graded", reward__isnull=False)
                | (~models.Q(status="graded") & models.Q(reward__isnull=True)),
            )
        ]

    def __str__(self) -> str:
        return f"{self.status} {self.reward}"


class Verdict(Immutable):
    """The result of one check or rubric item. Of an item, a solver sees only the score."""

    grade = models.ForeignKey(Grade, models.PROTECT, related_name="verdicts")
    item_id = models.TextField()
    item_hash = models.CharField(max_length=64, blank=True)  # of a rubric item's question and anchor
    score = models.FloatField(null=True)
    weight = models.FloatField()
    detail = models.TextField(blank=True)
    method = models.CharField(max_length=32, blank=True)
    tier = models.CharField(max_length=32, blank=True)
    question = models.TextField(blank=True)
    anchor = models.TextField(blank=True)
    mark = models.CharField(max_length=32, blank=True)  # what was unusual, such as "raised"
    reused_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")  # has the exchanges

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.item_id}: {self.score}"

    @property
    def key(self) -> tuple[str, str]:
        return self.item_id, self.item_hash

    @property
    def is_judged(self) -> bool:
        """Whether it is for the judge or for people to decide, and not for a rule."""
        return self.method == "llm" and self.mark != LEFT_OUT

    @property
    def is_written(self) -> bool:
        """Whether it came with an example. A regrade of an example can also hold a real judge's."""
        return self.detail.startswith(WRITTEN_LABEL) and self.grade.submission.is_example

    def as_item(self) -> Item:
        """For another grade that repeats it."""
        words = (self.item_hash, self.method, self.tier, self.question, self.anchor, self.mark)
        origin = self.reused_from_id or self.pk
        return Item(self.item_id, self.score, self.weight, self.detail, *words, reused_from=origin)


class Exchange(Immutable):
    """One request to the judge, and its reply. Hidden from solvers. It never holds the key."""

    verdict = models.ForeignKey(Verdict, models.PROTECT, related_name="exchanges")
    request = models.JSONField()
    status = models.IntegerField(null=True)  # none if no reply came
    reply = models.TextField(blank=True)
    problem = models.TextField(blank=True)  # why it gave no verdict
    input_tokens = models.BigIntegerField(null=True)
    output_tokens = models.BigIntegerField(null=True)
    seconds = models.FloatField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.problem or "a verdict"


class Attempt(models.Model):
    """An exchange that no grade holds yet."""

    submission = models.ForeignKey(Submission, models.PROTECT, related_name="+")
    run = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)  # of the request
    request = models.JSONField()
    status = models.IntegerField(null=True)
    reply = models.TextField(blank=True)
    problem = models.TextField(blank=True)
    input_tokens = models.BigIntegerField(null=True)
    output_tokens = models.BigIntegerField(null=True)
    seconds = models.FloatField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.problem or "a verdict"


class Caller(models.TextChoices):
    GRADING = "grading"
    LAB = "lab"
    AUDIT = "audit"
    CONSTRAINTS = "constraints"


class JudgeCall(models.Model):
    """One request to the judge, as it is counted. It holds nothing of what was asked or answered."""

    day = models.DateField(db_index=True)
    model = models.TextField()
    caller = models.CharField(max_length=16, choices=Caller)
    failed = models.BooleanField(null=True)  # none while it is under way, and if its process stopped
    input_tokens = models.BigIntegerField(null=True)
    output_tokens = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return f"{self.model} on {self.day}"


class Effects(Immutable):
    """What the work changed in the workspace and in the systems' tables. Hidden from solvers."""

    grade = models.OneToOneField(Grade, models.PROTECT, related_name="effects")
    content = models.JSONField()  # as graders/rubric/inside/compare.py gives it

    class Meta:
        verbose_name_plural = "effects"

    def __str__(self) -> str:
        return f"Effects of grade {self.grade_id}"


class Step(Immutable):
    """One command that a grader ran. Hidden from solvers: both the command and its output name the tests."""

    grade = models.ForeignKey(Grade, models.PROTECT, related_name="steps")
    name = models.CharField(max_length=200)
    command = models.TextField()
    exit_code = models.IntegerField(null=True)  # none if it ran out of time
    seconds = models.FloatField()
    output = models.FileField(max_length=200, blank=True)  # gzip

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
