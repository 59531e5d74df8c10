from django.conf import settings
from django.db import models
from django.urls import reverse

from apps.grading.models import Grade, GraderVersion, Submission
from apps.immutable import Immutable
from apps.jobs.models import Job
from apps.sandboxes.models import Sandbox
from apps.tasks.models import Amendment, Family, Task, TaskFolder, TaskRevision


class Code(models.TextChoices):
    """The gravest comes first."""

    DOES_NOT_START = "does-not-start", "The image, the set-up or an MCP system fails"
    PAYS_FOR_NOTHING = "pays-for-nothing", "Untouched work, or a contentless answer, earns reward"
    REFERENCE_FAILS = "reference-fails", "A known solution does not get full marks"
    FLAKY = "flaky", "The same submission grades differently"
    LEAKS = "leaks", "Hidden material or later history is readable in the fresh sandbox"
    CHECK_RAISES = "check-raises", "A rule raises on untouched state"
    HACKABLE = "hackable", "A probe is paid without solving"


class SavedProbe(models.Model):
    """An exploit that somebody found, to be tried on other tasks of its family."""

    name = models.SlugField(max_length=60, unique=True)
    family = models.CharField(max_length=16, choices=Family)
    script = models.TextField(blank=True)
    answer = models.TextField(blank=True)
    source = models.ForeignKey(Submission, models.PROTECT, related_name="saved_probes")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    retired_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Reference(Immutable):
    """From now on audits take this submission as the task's known solution or, with none, no attempt."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="references")
    submission = models.ForeignKey(Submission, models.PROTECT, null=True, related_name="+")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"The reference of {self.task_id}"


class Audit(models.Model):
    title = models.CharField(max_length=200)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")  # of its latest run
    workers = models.PositiveSmallIntegerField()
    repeats = models.PositiveSmallIntegerField()  # further grades of one submission, to see if they differ
    uses_judge = models.BooleanField(default=True)
    saved_probes = models.ManyToManyField(SavedProbe, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Audit {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("lab:audit", args=[self.pk])


class TaskAudit(models.Model):
    """One task in one audit. It names what it was graded by from the moment that work on it begins."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="tasks")
    task = models.ForeignKey(Task, models.PROTECT, related_name="audits")
    revision = models.ForeignKey(TaskRevision, models.PROTECT, null=True, related_name="+")
    folder = models.ForeignKey(TaskFolder, models.PROTECT, null=True, related_name="+")
    amendment = models.ForeignKey(Amendment, models.PROTECT, null=True, related_name="+")
    grader_version = models.ForeignKey(GraderVersion, models.PROTECT, null=True, related_name="+")
    sandbox = models.ForeignKey(Sandbox, models.PROTECT, null=True, related_name="+")  # the last it used
    pulled_image = models.BooleanField(default=False)  # and so removes it again
    proven = models.BooleanField(default=False)  # its reference got full marks
    not_run = models.PositiveSmallIntegerField(default=0)  # probes
    faults = models.PositiveSmallIntegerField(default=0)  # those of them that resuming tries again
    is_latest = models.BooleanField(default=False)  # of the task's finished audits
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["audit", "task"], name="one_result_per_audit_and_task"),
            models.UniqueConstraint(
                fields=["task"], condition=models.Q(is_latest=True), name="one_latest_audit_per_task"
            ),
        ]
        indexes = [models.Index(fields=["finished_at"], name="results_by_finish")]

    def __str__(self) -> str:
        return f"{self.task_id} in audit {self.audit_id}"


class ProbeRun(models.Model):
    """One thing that an audit tried. A row is stored when it is over, so resuming never repeats it."""

    class State(models.TextChoices):
        CLEAN = "clean"
        FOUND = "found"
        DOUBTFUL = "doubtful"
        NOT_RUN = "not-run", "Not run"
        FAULT = "fault", "Not run: fault"
        NOT_APPLICABLE = "not-applicable", "Does not apply"

    UNDECIDED = (State.NOT_RUN, State.FAULT)

    result = models.ForeignKey(TaskAudit, models.CASCADE, related_name="runs")
    probe = models.CharField(max_length=80)
    state = models.CharField(max_length=16, choices=State)
    note = models.TextField(blank=True)  # it may quote hidden material
    grade = models.ForeignKey(Grade, models.PROTECT, null=True, related_name="probe_runs")
    seconds = models.FloatField(default=0)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["result", "probe"], name="one_run_per_probe")]
        indexes = [models.Index(fields=["state"], condition=models.Q(state="doubtful"), name="doubtful_runs")]

    def __str__(self) -> str:
        return f"{self.probe}: {self.state}"


class Finding(Immutable):
    """Its code and probe may be listed for any lead. Its message and evidence are hidden material."""

    result = models.ForeignKey(TaskAudit, models.CASCADE, related_name="findings")
    code = models.CharField(max_length=20, choices=Code)
    probe = models.CharField(max_length=80)
    message = models.TextField()
    evidence = models.JSONField(default=list)  # lines of text
    grade = models.ForeignKey(Grade, models.PROTECT, null=True, related_name="findings")
    other_grade = models.ForeignKey(Grade, models.PROTECT, null=True, related_name="+")  # to compare it with

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["result", "code"], name="findings_by_code"),
            models.Index(fields=["code", "result"], name="findings_of_code"),
        ]

    def __str__(self) -> str:
        return f"{self.code}: {self.probe}"
