"""Grades that an outage puts off."""

import pytest

from apps.episodes import submitting
from apps.grading import submissions
from apps.grading.models import Attempt, Exchange, Grade
from apps.jobs import queue, runner
from apps.jobs.models import Job
from apps.sandboxes import scratch
from apps.tasks import folders
from tests.support.answers import rubric_task
from tests.support.judge import error, says, verdict
from tests.support.toys import FIX, sh


def run_again(job):
    queue.hurry(job)
    runner.run(job.pk)
    job.refresh_from_db()
    return job


@pytest.fixture
def job(db, tmp_path, judge):
    task = rubric_task(tmp_path, ids=("decided", "muddled", "unheard"))
    replies = {"decided": verdict("decided", True), "muddled": says("No JSON."), "unheard": error(503)}
    judge.respond = lambda prompt: replies[prompt.item_id]
    answer = {"answer": "An answer.", "folder": folders.obtain(task)}
    return run_again(
        submissions.request_grade(submissions.store(task.revision, "import", None, "m", **answer))
    )


def test_later_runs_pay_for_no_reply_again_not_even_a_useless_one(job, judge):
    assert (job.state, len(judge.prompts), Grade.objects.count()) == ("queued", 1 + 4 + 4, 0)
    judge.prompts.clear()
    run_again(job)
    judge.passes_when(lambda prompt: True)
    grade = run_again(job).grade
    assert [prompt.item_id for prompt in judge.prompts] == ["unheard", "unheard"]
    assert (grade.status, list(grade.verdicts.values_list("score", flat=True))) == ("fault", [1, None, 1])
    assert (Exchange.objects.count(), Attempt.objects.count()) == (11, 0)


def test_a_judge_that_never_returns_gives_a_fault_that_keeps_the_verdicts(job):
    Job.objects.update(created_at=job.created_at - runner.PATIENCE)
    grade = run_again(job).grade
    assert (grade.status, grade.verdicts.get(item_id="decided").score) == ("fault", 1)
    assert "status 503" in grade.summary


@pytest.mark.full
def test_a_grade_waits_for_room_on_the_engines_disk(play, monkeypatch):
    episode = play()
    sh(episode, FIX)
    submitting.submit(episode)
    runner.finish(episode.job)
    episode.refresh_from_db()
    with monkeypatch.context() as patch:
        patch.setattr(scratch, "LEAST_FREE", 2**60)
        assert "engine's disk is full" in run_again(episode.job).label
    assert run_again(episode.job).grade.reward == 1
