"""From Submit to a grade: freeze, store, grade, and then end the episode or let it go on."""

from datetime import timedelta

from django.utils import timezone

from apps.episodes import answers, calls, events, lifecycle, workspace
from apps.episodes.errors import WrongState
from apps.episodes.models import Episode, State
from apps.episodes.transitions import announce, changing, enter, require
from apps.grading import submissions
from apps.grading.models import Grade, Submission
from apps.jobs import queue
from apps.jobs.models import Job
from apps.jobs.progress import Progress
from apps.sandboxes.freeze import capture, follow_up, hold
from apps.sandboxes.models import Snapshot

HEAD_START = timedelta(seconds=10)  # of the grade over the archive, which would compete with it


def submit(episode: Episode, answer: str = "") -> None:
    """A second call while the first is under way, or after it, does nothing."""
    if episode.is_shell:
        raise WrongState("A debugging shell holds hidden material, and cannot be submitted.")
    with changing(episode):
        if episode.state in (State.SUBMITTING, State.SUBMITTED):
            return
        require(episode, State.ACTIVE)
        enter(episode, State.SUBMITTING)
        events.log(episode, "submit_requested")
        hand_in(episode, answer)


def hand_in(episode: Episode, answer: str = "") -> None:
    """Within `changing`, once the episode is submitting."""
    if episode.sandbox:
        episode.job = queue.enqueue("freeze_episode", episode=str(episode.pk), answer=answer)
    else:
        _store(episode, episode.answer)


def freeze_and_store(job: Job, episode: Episode, progress: Progress) -> None:
    sandbox = episode.sandbox
    if episode.job_id != job.pk or sandbox is None:
        return
    progress("Freezing your work")
    held = hold(sandbox, keep=True)
    workspace.mend_shell(episode)
    written = answers.read_frozen(episode)
    snapshot = capture(held, job.pk, quiet_until=timezone.now() + HEAD_START)
    calls.collect_frozen(episode)
    with changing(episode):
        if episode.job_id == job.pk:
            _store(episode, job.arguments["answer"] if written is None else written, snapshot)


def _store(episode: Episode, answer: str, snapshot: Snapshot | None = None) -> None:
    submission = submissions.store(
        episode.revision,
        episode.origin,
        episode.solver,
        episode.solver_name,
        snapshot=snapshot,
        answer=answer,
    )
    episode.submissions.add(submission)
    episode.job = submissions.request_grade(submission)
    events.log(episode, "submitted", events.CONSOLE, submission=str(submission.pk))
    announce(episode)


def apply_grade(episode: Episode, grade: Grade) -> None:
    """A fault ends the episode as well: the submission is safe, and can be graded again."""
    with changing(episode):
        if episode.state == State.SUBMITTING and episode.job_id == grade.job_id:
            if grade.status == Grade.Status.REJECTED and episode.is_out_of_time:
                lifecycle.expire(episode, grade.summary)
            elif grade.status == Grade.Status.REJECTED and episode.sandbox and episode.sandbox.removed_at:
                lifecycle.lapse(episode, f"{grade.summary} The sandbox is gone, so the work cannot go on.")
            elif grade.status == Grade.Status.REJECTED:
                enter(episode, State.ACTIVE)
            else:
                episode.accepted = grade.submission
                enter(episode, State.SUBMITTED)
        events.log(
            episode, "graded", events.CONSOLE, status=grade.status, reward=grade.reward, summary=grade.summary
        )
        if grade.submission.snapshot_id:
            follow_up(grade.submission.snapshot_id)


def accept_ungraded(episode: Episode, job: Job, submission: Submission) -> None:
    """The judge may be away for hours, and must hold up neither the solver nor a sandbox's place."""
    with changing(episode):
        if episode.state == State.SUBMITTING and episode.job_id == job.pk:
            episode.accepted = submission
            enter(episode, State.SUBMITTED)


def regrade(episode: Episode) -> None:
    """Only where there is no reward, so that a flaky test cannot be rolled until it passes."""
    with changing(episode):
        if episode.withholds_score:
            raise WrongState("Answer the questions about this episode first.")
        if episode.job and episode.awaits_grade:
            queue.hurry(episode.job)
            return
        if episode.accepted is None or (episode.grade and episode.grade.status == Grade.Status.GRADED):
            raise WrongState("Only a submission that has no reward can be graded again from here.")
        episode.job = submissions.request_grade(episode.accepted, episode.solver)
        events.log(episode, "regrade_requested")


def refusal(episode: Episode) -> Grade | None:
    """Why the latest submission was turned back, until the solver has reverted what was in its way."""
    grade = Grade.objects.filter(job=episode.job_id, status=Grade.Status.REJECTED).first()
    if grade is None or not episode.is_open:
        return None
    since = episode.events.filter(kind="reverted", created_at__gt=grade.created_at)
    reverted = {path for event in since for path in event.data["paths"]}
    return None if grade.in_the_way and reverted.issuperset(grade.in_the_way) else grade
