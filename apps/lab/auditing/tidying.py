"""Giving the engine's disk back as an audit goes, since its images add up to terabytes."""

from contextlib import suppress

from django.db.models import Q
from django.utils import timezone

from apps.grading.models import Submission
from apps.jobs.models import Job
from apps.jobs.runner import finish
from apps.lab.models import Audit, TaskAudit
from apps.sandboxes import archive, cleanup, live
from apps.sandboxes.engine import images
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.models import Sandbox


def remove_sandbox(sandbox: Sandbox) -> None:
    try:
        live.remove(sandbox)
    except SandboxError:
        # With its row closed, the caretaker removes the container once the engine is back.
        Sandbox.objects.filter(pk=sandbox.pk).update(removed_at=timezone.now())


def remove_leftovers(audit: Audit) -> None:
    """The sandboxes of a killed run of this audit, or of any that is not running now."""
    idle = Q(audit=audit) | ~Q(
        audit__job__state=Job.State.RUNNING, audit__job__lease_until__gt=timezone.now()
    )
    for result in TaskAudit.objects.filter(idle, sandbox__isnull=False, sandbox__removed_at=None):
        assert result.sandbox is not None
        remove_sandbox(result.sandbox)


def drop_image(submission: Submission) -> None:
    """Its recipe brings it back for whoever regrades it or steps into it."""
    if submission.snapshot and submission.snapshot.recipe:
        with suppress(SandboxError):
            images.remove(archive.tag_of(submission.snapshot))


def leave_task(result: TaskAudit) -> None:
    """Remove what only this audit needed. An image that was there before it, or that anyone uses, stays."""
    for submission in Submission.objects.filter(grades__probe_runs__result=result).exclude(snapshot=None):
        drop_image(submission)
        # Without a server nobody else would archive the few that have no recipe.
        for job in Job.objects.filter(
            state=Job.State.QUEUED, arguments__snapshot=str(submission.snapshot_id)
        ):
            finish(job)
    sandbox = TaskAudit.objects.get(pk=result.pk).sandbox
    base = sandbox and sandbox.base
    if not (sandbox and base):
        return
    others = TaskAudit.objects.filter(finished_at=None, audit__job__state=Job.State.RUNNING).exclude(
        pk=result.pk
    )
    in_use = Sandbox.objects.filter(Q(removed_at=None) | Q(pk__in=others.values("sandbox")))
    with suppress(SandboxError):
        if result.folder_id:  # the base is shared by all such tasks, but each has a prepared image
            if sandbox.prepared_image and not in_use.filter(folder=result.folder_id).exists():
                images.remove(sandbox.prepared_image)
        elif result.pulled_image and not (
            in_use.filter(base=base).exists() or base.snapshots.filter(keep=True).exists()
        ):
            if sandbox.prepared_image:
                images.remove(sandbox.prepared_image)
            cleanup.release(base)
