import errno
from datetime import timedelta

import pytest
from django.utils import timezone

from apps.jobs import queue, runner
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.outages import PATIENCE, Outage


@pytest.fixture
def job_for(db, monkeypatch):
    def make(work, patient=False, **options):
        monkeypatch.setitem(queue.KINDS, "test", queue.Kind(work, "interactive", patient=patient))
        return queue.enqueue("test", **options)

    return make


def raising(error):
    def work(job, progress):
        raise error

    return work


def test_a_job_runs_once_and_keeps_its_result(job_for):
    job = job_for(lambda job, progress: job.arguments["number"] + job.runs, number=1)
    runner.run(job.pk)
    assert (runner.finish(job).state, job.result, job.runs) == ("done", 2, 1)


def test_only_a_foreseen_failure_is_shown(job_for):
    assert runner.finish(job_for(raising(Failure("No disk.")))).error == "No disk."
    assert runner.finish(job_for(raising(KeyError("a secret")))).error == runner.UNEXPECTED


def test_an_outage_puts_a_patient_job_off_without_using_it_up(job_for):
    job, pauses = job_for(raising(Outage("It is away.")), patient=True), []
    for _ in range(runner.MAX_RUNS + 2):
        Job.objects.update(not_before=timezone.now())
        runner.run(job.pk)
        job.refresh_from_db()
        pauses.append(job.not_before - timezone.now())
    assert (job.state, job.label, job.waits) == ("queued", Outage.label, runner.MAX_RUNS + 2)
    assert pauses[0] < pauses[-1] <= Outage.longest_pause
    assert not runner.claimable().exists()
    Job.objects.update(not_before=None, created_at=timezone.now() - PATIENCE)
    runner.run(job.pk)
    assert Job.objects.values_list("state", "error").get() == ("failed", "It is away.")


@pytest.mark.parametrize(
    ("error", "state"), [(Outage("It is away."), "failed"), (OSError(errno.ENOSPC, "No space"), "queued")]
)
def test_any_other_job_waits_only_for_the_disk(job_for, error, state):
    runner.run(job_for(raising(error)).pk)
    assert Job.objects.get().state == state


def test_a_command_waits_out_no_outage(job_for):
    job = job_for(raising(OSError(errno.ENOSPC, "No space")), patient=True)
    runner.run(job.pk)
    assert "disk is full" in runner.finish(job).error


def test_a_command_that_only_follows_a_worker_ends_its_wait(job_for, monkeypatch):
    job, run = job_for(raising(Outage("It is away.")), patient=True), runner.run
    monkeypatch.setattr(runner, "run", lambda job_id, echo, may_wait: run(job_id))
    assert (runner.finish(job).error, job.runs) == ("It is away.", 2)


def test_a_job_is_taken_over_only_once_its_lease_has_lapsed(job_for):
    job = job_for(lambda job, progress: None)
    for seconds, state in ((60, "running"), (-1, "done")):
        Job.objects.update(state="running", lease_until=timezone.now() + timedelta(seconds=seconds))
        runner.run(job.pk)
        assert Job.objects.get().state == state


def test_a_run_that_lost_its_lease_stops_and_writes_nothing(job_for):
    def work(job, progress):
        Job.objects.update(runs=2)
        progress("Still here")
        pytest.fail("it went on")

    runner.run(job_for(work).pk)
    assert Job.objects.get().state == "running"


def test_a_running_job_stops_at_its_next_report(job_for):
    def work(job, progress):
        queue.cancel(job)
        progress("Next")

    assert runner.finish(job_for(work)).state == "cancelled"


def test_a_person_sees_and_cancels_only_their_own_jobs(job_for, client, annotator, teammate, lead):
    theirs, the_consoles = job_for(print, owner=annotator), job_for(print)
    for person, job in ((teammate, theirs), (lead, the_consoles)):
        client.force_login(person)
        assert client.post(f"/jobs/{job.pk}/cancel/").status_code == 404
    client.force_login(annotator)
    assert "Waiting for a free worker" in client.get(f"/jobs/{theirs.pk}/").text
    assert client.post(f"/jobs/{theirs.pk}/cancel/")["HX-Refresh"] == "true"
    assert Job.objects.get(pk=theirs.pk).state == "cancelled"
