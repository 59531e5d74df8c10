import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone

from apps.episodes import caretaker, headless, lifecycle, submitting
from apps.episodes.errors import WrongState
from apps.episodes.models import Episode, Purpose, State
from apps.episodes.status import status_of
from apps.grading.models import Grade, Submission
from apps.jobs import runner
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.sandboxes.errors import SandboxesFull
from apps.sandboxes.live import container_of
from apps.sandboxes.models import Scratch
from apps.tasks.exposure import expose
from tests.support.toys import FIX, code_task, sh, terminal_task


def rewind(episode, **minutes):
    """Move some of the episode's moments into the past."""
    moved = {field: F(field) - timedelta(minutes=amount) for field, amount in minutes.items()}
    Episode.objects.filter(pk=episode.pk).update(**moved)
    episode.refresh_from_db()


def together(count, work):
    def run(number):
        try:
            return work(number)
        except Failure as failure:
            return failure
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(run, range(count)))


def resumed(episode):
    lifecycle.resume(episode)
    headless.wait(episode)
    return episode


def test_the_clock_waits_for_the_person_and_stands_still_in_a_pause(play):
    episode = play()
    assert (episode.state, episode.seconds, episode.clock_since) == (State.ACTIVE, 0, None)
    lifecycle.mark_present(episode)
    rewind(episode, clock_since=10)
    lifecycle.pause(episode)
    lifecycle.mark_present(episode)
    assert container_of(episode.sandbox).status() == "paused"
    assert episode.clock_since is None and episode.seconds == pytest.approx(600, abs=60)
    assert resumed(episode).clock_since and sh(episode, "echo on") == "on\n"


def test_an_idle_sandbox_is_warned_of_then_stopped_with_its_files_kept(play):
    episode = play()
    sh(episode, "echo kept > work")
    assert status_of(episode)["idle_stop_in"] is None
    rewind(episode, clock_since=40, active_at=27)
    caretaker.mind_clocks()
    assert 0 < status_of(episode)["idle_stop_in"] <= 180
    rewind(episode, active_at=4)
    caretaker.mind_clocks()
    episode.refresh_from_db()
    assert (episode.state, episode.sandbox.live) == (State.STOPPED, False)
    assert container_of(episode.sandbox).status() == "stopped"
    assert episode.seconds == pytest.approx(9 * 60, abs=1)
    assert sh(resumed(episode), "cat work") == "kept\n"


def test_a_paused_sandbox_is_stopped_when_idle_too(play):
    episode = play()
    lifecycle.pause(episode)
    rewind(episode, active_at=31)
    caretaker.mind_clocks()
    assert container_of(episode.sandbox).status() == "stopped"


@pytest.mark.parametrize("first", [lambda episode: caretaker.mind_clocks(), lifecycle.pause])
def test_time_without_a_server_is_not_counted_whoever_notices_first(play, first):
    episode = play()
    lifecycle.mark_present(episode)
    rewind(episode, clock_since=15, served_at=10)
    first(episode)
    episode.refresh_from_db()
    assert episode.clock_since is None
    assert episode.seconds == pytest.approx(300, abs=1)


def test_a_sandbox_past_its_disk_is_stopped_and_can_be_cleaned_up(play):
    episode = play(terminal_task("echo 1 > /logs/verifier/reward.txt", storage_mb=10))
    sh(episode, "for i in 1 2 3; do head -c 5000000 /dev/zero > f$i; done")
    caretaker.watch_disks()
    episode.refresh_from_db()
    assert episode.state == State.STOPPED and "10 MB" in episode.reason
    resumed(episode)
    caretaker.watch_disks()
    with pytest.raises(Failure, match=r"Nothing was submitted.*Delete some files"):
        headless.hand_in(episode)
    sh(episode, "rm f?")
    assert headless.hand_in(episode).reward == 1


def test_the_caretaker_mends_what_a_crash_left(play):
    died, half_paused, half_ended = (play(code_task(id=name)) for name in "abc")
    sh(died, "echo kept > work")
    container_of(died.sandbox).stop()
    Episode.objects.filter(pk=half_paused.pk).update(state=State.PAUSED)
    Episode.objects.filter(pk=half_ended.pk).update(state=State.GIVEN_UP, ended_at=timezone.now())
    caretaker.match_sandboxes()
    assert [container_of(each.sandbox).status() for each in (half_paused, half_ended)] == [
        "paused",
        "missing",
    ]
    died.refresh_from_db()
    assert died.state == State.STOPPED and sh(resumed(died), "cat work") == "kept\n"


def test_a_restart_ends_processes_and_keeps_files(play):
    episode = play()
    sh(episode, "touch work; setsid sleep 600 >/dev/null 2>&1 &")
    lifecycle.restart(episode)
    headless.wait(episode)
    assert sh(episode, "ls work; pgrep -fc '^sleep 600' || true") == "work\n0\n"


def test_simultaneous_starts_never_pass_the_cap(transactional_db, annotator, settings):
    settings.MIMO_MAX_SANDBOXES = 3
    tasks = [code_task(id=f"task-{number}") for number in range(10)]
    results = together(10, lambda number: lifecycle.start(tasks[number], annotator, Purpose.PRACTICE))
    assert sum(isinstance(result, SandboxesFull) for result in results) == 7
    assert Episode.objects.count() == 3


def test_a_double_click_starts_once(transactional_db, annotator):
    task = code_task()
    assert len(set(together(4, lambda _: lifecycle.start(task, annotator, Purpose.BASELINE).pk))) == 1


def test_a_double_click_submits_once(play):
    episode = play()
    together(4, lambda _: submitting.submit(Episode.objects.get(pk=episode.pk)))
    episode.refresh_from_db()
    headless.wait(episode)
    submitting.submit(episode)
    assert (Submission.objects.count(), Grade.objects.count(), episode.state) == (1, 1, State.SUBMITTED)
    assert container_of(episode.sandbox).status() == "missing"
    with pytest.raises(WrongState):
        lifecycle.give_up(episode)


def test_jobs_that_run_again_after_a_crash_add_nothing(play):
    episode = play()
    headless.hand_in(episode)
    jobs = Job.objects.filter(kind__in=["start_episode", "freeze_episode", "grade"])
    jobs.update(state=Job.State.RUNNING, lease_until=timezone.now())
    assert [runner.finish(job).state for job in jobs.all()] == [Job.State.DONE] * 3
    assert (Submission.objects.count(), Grade.objects.count()) == (1, 1)
    assert container_of(episode.sandbox).status() == "missing"


def test_a_grading_job_that_keeps_dying_ends_in_a_fault(play):
    episode = play()
    submitting.submit(episode)
    runner.finish(episode.job)
    Job.objects.filter(kind="grade").update(runs=runner.MAX_RUNS)
    episode.refresh_from_db()
    headless.wait(episode)
    assert (episode.state, episode.grade.status, episode.grade.reward) == (State.SUBMITTED, "fault", None)


def test_giving_up_keeps_the_changes_and_gives_no_grade(play):
    episode = play()
    sh(episode, FIX)
    lifecycle.pause(episode)
    lifecycle.give_up(episode)
    headless.end(episode)
    assert (episode.state, episode.grade, container_of(episode.sandbox).status()) == (
        "given_up",
        None,
        "missing",
    )
    assert [file["path"] for file in json.load(episode.sandbox.snapshots.get().diff)["files"]] == ["calc.py"]


def test_giving_up_cancels_a_start(db, annotator):
    episode = lifecycle.start(code_task(), annotator, Purpose.PRACTICE)
    lifecycle.give_up(episode)
    episode.refresh_from_db()
    assert (episode.state, episode.sandbox.live) == (State.GIVEN_UP, False)
    assert Job.objects.get().state == Job.State.CANCELLED


def test_an_episode_notes_exposure_and_keeps_its_revision(db, annotator, teammate):
    task = code_task()
    expose(annotator, task, "revealed")
    episodes = [lifecycle.start(task, person, Purpose.BASELINE) for person in (annotator, teammate)]
    assert [episode.exposed for episode in episodes] == [True, False]
    assert code_task(brief="Changed").revision != Episode.objects.get(pk=episodes[0].pk).revision


def test_a_sandbox_that_was_given_up_stays_until_its_changes_are_kept(play):
    episode = play()
    lifecycle.give_up(episode)
    Job.objects.filter(kind="keep_changes").update(state=Job.State.FAILED)
    caretaker.match_sandboxes()
    assert container_of(episode.sandbox).status() != "missing"
    caretaker.keep_changes_again()
    headless.end(episode)
    assert episode.sandbox.snapshots.get().diff and container_of(episode.sandbox).status() == "missing"


def test_the_episode_of_a_killed_command_is_ended_and_a_persons_is_not(play):
    persons, abandoned = play(), headless.begin(code_task())
    for episode in (persons, abandoned):
        rewind(episode, active_at=20)
    headless.end_abandoned()
    assert list(Episode.objects.filter(ended_at=None)) == [persons]
    assert container_of(abandoned.sandbox).status() == "missing"


def test_the_archive_gives_the_grade_a_head_start_and_then_follows_at_once(play):
    episode = play()
    submitting.submit(episode)
    runner.finish(episode.job)
    assert [job.kind for job in runner.claimable()] == ["grade"]
    headless.wait(episode)
    assert {job.kind for job in runner.claimable()} == {"archive_snapshot", "describe_snapshot"}
    assert not Scratch.objects.exists()
