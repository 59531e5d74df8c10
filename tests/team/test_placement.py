"""Where things go, decided from the engines' rows alone."""

from datetime import timedelta

import pytest
from django.utils import timezone

from apps.episodes import continuing, lifecycle
from apps.episodes.models import Purpose
from apps.grading import submissions
from apps.grading.models import Submission
from apps.jobs import broker, leases, runner
from apps.jobs.models import Job, Lease
from apps.jobs.queue import WAITING, enqueue
from apps.jobs.station import here
from apps.sandboxes import bases, enrolment, live, placement
from apps.sandboxes.engine import connection, facts, images
from apps.sandboxes.errors import BaseElsewhere, NoEngine, SandboxError, SandboxesFull, UnknownEngine
from apps.sandboxes.models import BaseImage, Engine, Layer, Sandbox, Snapshot
from tests.support import rows

IMAGE = "example.invalid/task:1"
LONG_AGO = timezone.now() - timedelta(hours=1)


@pytest.fixture(autouse=True)
def engines(db, settings, monkeypatch, tmp_path):
    settings.MIMO_TEAM = True
    monkeypatch.setattr(broker, "tell", lambda job: None)
    monkeypatch.setattr(Engine, "SILENCE", timedelta(minutes=30))
    for name, places in {"east": 2, "west": 4}.items():
        Engine.objects.create(name=name, address=f"unix://{tmp_path}/{name}.sock", places=places)


@pytest.fixture
def task():
    return rows.make_task(rows.spec_of(rows.terminal_row(), IMAGE))


def silence(*names):
    Engine.objects.filter(pk__in=names).update(seen_at=LONG_AGO)


def pulled(engine):
    image = {"reference": IMAGE, "digest": "sha256:1", "repo_digest": f"{IMAGE}@sha256:2", "layers": []}
    return BaseImage.objects.create(engine=engine, pulled=True, used_at=timezone.now(), **image)


def built_there():
    BaseImage.objects.update(repo_digest="", pulled=False)


def submitted(task, engine, archived):
    sandbox = Sandbox.objects.create(engine=engine, cwd="/app", allowance={}, live=False)
    snapshot = Snapshot.objects.create(
        sandbox=sandbox, base=pulled(engine), layers=[], keep=True, archived_at=LONG_AGO if archived else None
    )
    return submissions.store(task.revision, "model", None, "m", snapshot=snapshot)


def swept(job):
    enrolment.mind_jobs()
    job.refresh_from_db()
    return job


def test_sandboxes_go_to_the_least_loaded_engine_until_each_is_at_its_own_cap(task):
    placed = [live.reserve(task.revision.spec).engine for _ in range(6)]
    assert placed == ["east", "west", "west", "east", "west", "west"]
    with pytest.raises(SandboxesFull, match="All 6 sandboxes are in use"):
        live.reserve(task.revision.spec)


def test_an_engine_that_has_set_the_task_up_comes_first_and_then_one_with_its_image(task, annotator, lead):
    pulled("west")
    first = lifecycle.start(task, annotator, Purpose.PRACTICE).sandbox
    assert first.engine == "west"
    Sandbox.objects.filter(pk=first.pk).update(engine="east", first_started_at=timezone.now())
    assert lifecycle.start(task, lead, Purpose.PRACTICE).sandbox.engine == "east"


def test_a_stopped_sandbox_waits_for_a_place_on_its_own_engine(task):
    stopped = Sandbox.objects.create(engine="east", cwd="/app", allowance={}, live=False)
    pulled("east")
    assert [live.reserve(task.revision.spec).engine for _ in range(3)] == ["east", "east", "west"]
    with pytest.raises(SandboxesFull, match="All 2 sandboxes of the engine east are in use"):
        live.take_place(stopped)
    silence("east")
    enrolment.retire("east")
    with pytest.raises(UnknownEngine, match="not part of the team"):
        live.take_place(stopped)


def test_nothing_is_put_on_an_engine_that_is_silent_or_not_ready(task):
    Engine.objects.create(name="default", places=8)  # of the machine that the store came from
    silence("east")
    assert (live.reserve(task.revision.spec).engine, connection.problem()) == ("west", "")
    Engine.objects.filter(pk="west").update(problem="No container engine answers.")
    with pytest.raises(NoEngine, match=r"The engine west is not ready\. No container engine answers"):
        live.reserve(task.revision.spec)
    assert "The engine west is not ready" in connection.problem()


@pytest.mark.parametrize("archived", [True, False])
def test_work_that_continues_a_submission_leaves_its_engine_only_if_it_is_archived(task, lead, archived):
    submission = submitted(task, "west", archived)
    assert continuing.start(submission, lead, Purpose.EXPLOIT).sandbox.engine == "west"
    silence("west")
    if archived:
        assert continuing.start(submission, lead, Purpose.DEBUGGING).sandbox.engine == "east"
    else:
        with pytest.raises(NoEngine, match="The worker of the engine west is not running"):
            continuing.start(submission, lead, Purpose.DEBUGGING)


def test_a_grade_follows_its_snapshot_and_moves_only_once_that_is_archived(task):
    job = submissions.request_grade(submitted(task, "west", archived=False))
    assert (swept(job).engine, job.label) == ("west", WAITING)
    silence("west")
    assert (swept(job).engine, "the engine west is not running" in job.label) == ("west", True)
    Snapshot.objects.update(archived_at=timezone.now())
    assert (swept(job).engine, job.label) == ("east", WAITING)


@pytest.mark.parametrize("kept_as", [{"archived_at": LONG_AGO}, {"recipe": {"script": "true"}}])
@pytest.mark.parametrize(
    "remedy",
    [lambda: pulled("east"), lambda: Layer.objects.create(digest="sha256:1", file="layers/1.tar.gz")],
    ids=["the other engine has it", "it is stored"],
)
def test_work_on_a_base_that_no_registry_has_moves_only_to_where_that_can_be_had(task, lead, kept_as, remedy):
    submitted(task, "west", archived=False)
    Snapshot.objects.update(**kept_as)
    built_there()
    submission = Submission.objects.get()
    silence("west")
    job = submissions.request_grade(submission)
    assert (swept(job).engine, "the engine west is not running" in job.label) == ("west", True)
    with pytest.raises(NoEngine, match="The worker of the engine west is not running"):
        continuing.start(submission, lead, Purpose.DEBUGGING)
    remedy()
    assert (swept(job).engine, job.label) == ("east", WAITING)
    assert continuing.start(submission, lead, Purpose.DEBUGGING).sandbox.engine == "east"


def test_a_grade_whose_own_engine_has_left_waits_for_the_one_with_its_base(task):
    submitted(task, "default", archived=True)
    pulled("west")
    built_there()
    silence("west")
    assert swept(submissions.request_grade(Submission.objects.get())).engine == "west"


def test_a_backup_takes_a_base_from_an_engine_that_is_still_there():
    base = pulled("default")
    pulled("west")
    assert placement.for_base(base) == "west"


@pytest.mark.parametrize("returns", [True, False])
def test_a_grade_whose_base_has_vanished_upstream_is_a_fault_only_once_no_engine_has_it(
    task, monkeypatch, returns
):
    def refuse(reference, progress):
        raise SandboxError("The registry has no such image.")

    def run_on_east():
        Job.objects.update(not_before=None)
        runner.run(swept(job).pk)
        job.refresh_from_db()

    monkeypatch.setattr(here, "engine", "east")
    monkeypatch.setattr(here, "is_ready", True)
    monkeypatch.setattr(images, "find", lambda reference: None)
    monkeypatch.setattr(bases, "pull", refuse)
    monkeypatch.setattr(connection, "problem_of", lambda name, fresh=False: "" if name == "east" else "Away.")
    submission = submitted(task, "west", archived=True)
    silence("west")
    job = submissions.request_grade(submission)
    run_on_east()
    assert (job.state, job.label, submission.grades.count()) == ("queued", BaseElsewhere.label, 0)
    if returns:
        Engine.objects.update(seen_at=timezone.now())
        assert swept(job).engine == "west"
    else:
        enrolment.retire("west")
        run_on_east()
        assert "The registry has no such image" in submission.grades.get(status="fault").summary


def test_a_job_for_any_worker_says_when_there_is_none(task):
    job = enqueue("recount_queue", queue=1)
    silence("east", "west")
    assert (swept(job).engine, "No worker is running" in job.label) == ("", True)


def test_a_process_claims_only_what_is_its_own_to_run(monkeypatch):
    for engine in ("", "east", "west"):
        Job.objects.create(kind="grade", engine=engine, sent_at=timezone.now())
    Job.objects.create(kind="grade")  # which has yet to be given an engine

    def claimable():
        return sorted(runner.claimable_here().values_list("engine", flat=True))

    assert claimable() == []
    monkeypatch.setattr(here, "engine", "east")
    monkeypatch.setattr(here, "is_ready", False)
    assert claimable() == [""]
    monkeypatch.setattr(here, "is_ready", True)
    assert claimable() == ["", "east"]


def test_a_page_that_needs_a_container_names_the_engine_that_does_not_answer(task):
    silence("east")
    with placement.anywhere(), pytest.raises(NoEngine, match="The engine west does not answer"):
        connection.address()


def test_a_chore_is_left_out_while_another_process_does_it_and_until_its_next_round():
    done = []

    def chore():
        done.append("outer")
        leases.take_turn("tidying", 3600, lambda: done.append("meanwhile"))

    leases.take_turn("tidying", 3600, chore)
    leases.take_turn("tidying", 3600, lambda: done.append("too soon"))
    Lease.objects.update(until=LONG_AGO)
    leases.take_turn("tidying", 3600, lambda: done.append("next"))
    assert done == ["outer", "next"]


def test_another_machines_disk_is_as_full_as_its_worker_says(monkeypatch):
    monkeypatch.setattr(facts, "fixed", lambda: facts.Facts("", "", "", 1, 1, "", [], folder=None))
    Engine.objects.filter(pk="west").update(free_bytes=100)
    with connection.using("west"):
        assert (facts.has_room(100), facts.has_room(101)) == (True, False)


def test_a_snapshot_is_restored_where_its_base_is(task, monkeypatch):
    monkeypatch.setattr(here, "engine", "west")
    monkeypatch.setattr(connection, "problem_of", lambda name: "")
    monkeypatch.setattr(placement, "_has", lambda engine, snapshot: False)
    snapshot = submitted(task, "east", archived=True).snapshot
    with placement.near(snapshot):
        assert connection.current() == "east"
    pulled("west")
    with placement.near(snapshot):
        assert connection.current() == "west"
