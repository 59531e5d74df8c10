import socket
from dataclasses import asdict
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from apps.episodes import headless, lifecycle
from apps.episodes.models import Episode
from apps.grading.models import JudgeCall
from apps.jobs.models import Job
from apps.operations import queues
from apps.sandboxes.box import Limits
from apps.sandboxes.models import Engine, Sandbox
from tests.support import toys
from tests.support.answers import TUNE, answered, music_task
from tests.support.needs import free_port

PAGE = "/operations/"


@pytest.fixture
def leading(client, lead):
    client.force_login(lead)
    return client


def ago(**span):
    return timezone.now() - timedelta(**span)


def working(task, name, engine):
    allowance = asdict(Limits(cpus=1, memory_mb=256, disk_mb=200, processes=128))
    sandbox = Sandbox.objects.create(engine=engine, cwd="/", allowance=allowance)
    return Episode.objects.create(
        task=task, revision=task.revision, solver_name=name, state="active", sandbox=sandbox
    )


def test_an_engine_that_has_gone_silent_is_shown_as_down_and_is_not_asked(leading, settings):
    settings.MIMO_TEAM = True
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        Engine.objects.create(name="east", address=address, places=4, seen_at=ago(minutes=5))
        Engine.objects.create(name="west", address=address, places=6, free_bytes=10**9, disk_bytes=10**11)
        episode = working(toys.code_task(), "ann", "east")

        page = leading.get(PAGE).text
        refused = leading.post(f"{PAGE}sandboxes/{episode.pk}/stop/", follow=True).text

        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()
    east, west = page.split('title="west')
    assert all(words in east for words in ("Down", "5 min ago", "1 of 4", "Unknown"))
    assert all(words in west for words in ("Up", "0 of 6", "1.0 GB free of 100.0 GB", "Low"))
    assert "Stop the sandbox" not in page
    assert "cannot be stopped now" in refused
    assert Episode.objects.get().state == "active"


def test_the_page_works_while_redis_is_down_and_says_so(leading, settings):
    settings.MIMO_TEAM, settings.REDIS_URL = True, f"redis://127.0.0.1:{free_port()}"
    page = leading.get(PAGE).text
    assert "correct REDIS_URL" in page and "Queues" in page


def test_the_number_of_queries_does_not_grow(leading, settings):
    settings.MIMO_TEAM = True
    task = toys.code_task()

    def queries_after_adding(names):
        for name in names:
            Engine.objects.create(name=name, address="tcp://127.0.0.1:1", places=4)
            working(task, name, name)
            Job.objects.create(kind="grade", engine=name)
            Job.objects.create(
                kind="grade", state="failed", finished_at=timezone.now(), error=f"{name} broke"
            )
            JudgeCall.objects.create(day=timezone.now().date(), model=name, caller="lab")
        with CaptureQueriesContext(connection) as queries:
            assert f"{names[-1]} broke" in leading.get(PAGE).text
        return len(queries)

    leading.get(PAGE)  # which notes that the lead was seen
    assert queries_after_adding("a") == queries_after_adding("bcdefgh")


def test_jobs_are_counted_by_lane_and_engine_and_an_abandoned_one_waits(db):
    Job.objects.create(kind="grade", engine="east", state="running", lease_until=ago(minutes=-5))
    abandoned = Job.objects.create(kind="grade", engine="east", state="running", lease_until=ago(minutes=5))
    Job.objects.create(kind="play", engine="east", waits=1, label="Waiting for the judge")
    Job.objects.create(kind="grade", engine="east", state="done")
    archive = Job.objects.create(kind="archive_snapshot")
    assert queues.open_work() == [
        queues.Queue("background", "", waiting=1, oldest=archive.created_at),
        queues.Queue("grading", "east", 2, 1, abandoned.created_at, "Waiting for the judge"),
    ]


def test_failed_jobs_and_faults_are_listed_newest_first_as_text(leading, judge, monkeypatch):
    for days, reason in ((8, "Long ago."), (1, "<b>No room.</b>")):
        Job.objects.create(kind="start_episode", state="failed", finished_at=ago(days=days), error=reason)
    monkeypatch.setenv("OPENAI_BASE_URL", "nowhere")
    fault = answered(music_task(), TUNE).grade

    assert fault.status == "fault"
    assert [(each.work, each.reason) for each in queues.recent_failures()] == [
        ("grade gK-9001", fault.summary),
        ("start episode", "<b>No room.</b>"),
    ]
    page = leading.get(PAGE).text
    assert "&lt;b&gt;No room." in page and f'href="/lab/grades/{fault.pk}/"' in page


def test_another_storage_has_no_disk_to_show(leading, settings):
    settings.STORAGES = {
        **settings.STORAGES,
        "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    }
    context = leading.get(PAGE).context
    files, home = context["disks"]
    assert (files.place, files.free_bytes) == ("InMemoryStorage", None)
    assert home.free_bytes > 0 and context["database"].size_bytes > 0


@pytest.mark.full
def test_a_lead_stops_a_sandbox_and_the_solver_resumes_with_their_files(play, engine, leading):
    episode = play()
    toys.sh(episode, "echo kept > note")

    page = leading.post(f"{PAGE}sandboxes/{episode.pk}/stop/", follow=True)

    assert page.context["sandboxes"] == []
    assert not engine.inspect_container(episode.sandbox.container)["State"]["Running"]
    episode.refresh_from_db()
    assert episode.reason == "lead stopped the sandbox. Your files are kept."
    lifecycle.resume(episode)
    headless.wait(episode)
    assert toys.sh(episode, "cat note").strip() == "kept"
