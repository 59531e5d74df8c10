"""Finished and unfinished episodes as rows, for figures that need many of them."""

from django.utils import timezone

from apps.episodes.models import Assessment, Episode
from apps.grading import submissions
from apps.grading.models import Grade, GraderVersion
from apps.jobs.models import Job
from apps.reviews.models import Batch, BatchTask, Claim


def batch_of(lead, tasks, attempts=1, name="Pilot"):
    batch = Batch.objects.create(name=name, attempts=attempts, author=lead)
    BatchTask.objects.bulk_create(BatchTask(batch=batch, task=task) for task in tasks)
    return batch


def grade(submission, result, **fields):
    """The result is a reward, or a status that has none."""
    version, _ = GraderVersion.objects.get_or_create(family=submission.task.family, number=1)
    status, reward = (result, None) if isinstance(result, str) else ("graded", result)
    job = Job.objects.create(kind="grade", state=Job.State.DONE)
    return Grade.objects.create(
        submission=submission, job=job, revision=submission.revision, grader_version=version,
        status=status, reward=reward, **fields,
    )  # fmt: skip


def submit(episode, result, answer=""):
    submission = submissions.store(
        episode.revision, episode.origin, episode.solver, episode.solver_name, answer=answer
    )
    episode.submissions.add(submission)
    grade(submission, result)
    return submission


def attempt(task, solver, result, batch=None, *, seconds=60, said=None, answer="", **fields):
    """The result is also an episode's state. `said` is an assessment: confidence, fair and a comment."""
    submitted = not isinstance(result, str) or result in Grade.Status.values
    over = submitted or result in ("given_up", "expired", "failed")
    defaults = {"purpose": "baseline", "ended_at": timezone.now() if over else None}
    episode = Episode.objects.create(
        task=task, revision=task.revision, solver=solver, solver_name=solver.username,
        state="submitted" if submitted else result, banked_seconds=seconds, **defaults | fields,
    )  # fmt: skip
    if submitted:
        episode.accepted = submit(episode, result, answer)
        episode.save()
    if said:
        Assessment.objects.create(
            episode=episode, confidence=said[0], fair=said[1], comment="".join(said[2:])
        )
    if batch:
        Claim.objects.create(entry=batch.entries.get(task=task), user=solver, episode=episode)
    return episode
