"""A grader engineer's next steps. They name no finding, so they expose nobody."""

from collections.abc import Iterator

from django.urls import reverse

from apps.accounts.models import User
from apps.home.steps import Step
from apps.lab.models import Finding, TaskAudit
from apps.plurals import counted
from apps.tasks import decisions
from apps.tasks.models import Standing


def steps(user: User) -> Iterator[Step]:
    if count := user.shells.filter(ended_at=None).count():
        detail = "Each holds a sandbox until you close it."
        yield Step(counted(count, "open debugging shell"), detail, "See them", reverse("lab:shells"))
    flawed = Finding.objects.filter(result__is_latest=True).exclude(result__task__standing=Standing.DROPPED)
    undecided = flawed.exclude(result__task__in=decisions.in_force().values("task"))
    if count := undecided.values("result__task").distinct().count():
        title = f"{counted(count, 'task')} in which an audit found a flaw"
        yield Step(title, "Mend the grader, or keep or drop the task.", "Task health", reverse("lab:home"))
    detail = "An audit tries empty work and known exploits, to find graders that pay for them."
    yield Step("Look for flawed graders", detail, "New audit", reverse("lab:audit_new"))
    if TaskAudit.objects.exists() or decisions.in_force().exists():
        detail = "The dataset's files, with your mends and without the tasks that you dropped."
        yield Step("Export the tasks for training", detail, "Export", reverse("lab:export"))
