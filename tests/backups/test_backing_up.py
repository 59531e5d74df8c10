from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from apps.episodes import lifecycle
from apps.episodes.models import Episode, RecordingChunk
from apps.episodes.terminals import chunks
from apps.episodes.terminals.recording import OUTPUT, Frame
from apps.jobs.errors import Failure
from apps.sandboxes import archive
from mimo_site.backups import schema
from mimo_site.backups.backing_up import back_up
from mimo_site.backups.restoring import check
from tests.backups.archives import members_of, table
from tests.support.answers import music_task
from tests.support.toys import FIX, code_task

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "backup.zip"


@pytest.fixture
def episode(annotator):
    return lifecycle.start(music_task(), annotator, "practice")


def elsewhere(work):
    """On a connection of its own, as a server would."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(work).result()
        thread.submit(lambda: connection.close()).result()


def once(when, work):
    """A progress report that has the work done the first time that it is due."""
    waiting = [work]

    def progress(label, done=None, total=None, unit=""):
        if waiting and when(label):
            elsewhere(waiting.pop())

    return progress


def record(episode):
    terminal, _ = episode.terminals.get_or_create(number=1)
    for _ in range(3):
        chunks.store([chunks.Piece(terminal, [Frame(RecordingChunk.objects.count(), OUTPUT, b"text")], {})])
    Episode.objects.update(ended_at=timezone.now() - timedelta(days=1))


def test_a_write_during_a_backup_does_not_wait_and_is_in_none_of_its_tables(episode, path):
    back_up(path, once("Copying the rows".__eq__, lambda: lifecycle.save_notes(episode, "later")))
    assert Episode.objects.get().notes == "later"
    assert [row["notes"] for row in table(path, "episodes.episode")] == [""]
    assert [row["kind"] for row in table(path, "episodes.event")] == ["created"]


@pytest.mark.parametrize("moment", ["before the snapshot", "within it"])
def test_a_recording_that_is_merged_during_a_backup_is_held_once(episode, path, moment):
    record(episode)
    grow = once(lambda label: moment == "within it", lambda: record(episode))
    reports = []
    merge = once(lambda label: len(reports) == (4 if moment == "within it" else 2), chunks.merge_finished)

    def progress(label, *amounts):
        reports.append(label)
        grow(label), merge(label)

    assert back_up(path, progress).manifest.gaps == []
    whole = RecordingChunk.objects.get().file
    assert [row["file"] for row in table(path, "episodes.recordingchunk")] == [whole.name]
    assert list(check(path).files) == [whole.name]
    assert members_of(path)[f"files/{whole.name}"] == whole.read()


def test_a_file_that_no_column_names_is_held_and_a_session_is_not(annotator, client, path):
    client.force_login(annotator)
    default_storage.save("answers/upload", ContentFile(b"kept"))
    back_up(path)
    assert members_of(path)["files/answers/upload"] == b"kept"
    assert not any(client.session.session_key.encode() in content for content in members_of(path).values())
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_file_that_was_already_lost_is_named_and_the_rest_is_held(episode, path):
    record(episode)
    default_storage.delete(lost := RecordingChunk.objects.first().file.name)
    with pytest.raises(CommandError, match=lost) as refusal:
        call_command("backup", path)
    assert (refusal.value.returncode, len(check(path).files), len(check(path).gaps)) == (3, 2, 1)


def test_an_interrupted_backup_leaves_the_earlier_one(path):
    def interrupt(*report):
        raise KeyboardInterrupt

    back_up(path)
    earlier = path.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        back_up(path, interrupt)
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], earlier)
    assert back_up(path).manifest.migrations == schema.applied()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("notes.txt", "not replaced"), (".", "not replaced"), ("files/a.zip", "among"), ("no/a.zip", "No such")],
)
def test_a_backup_goes_nowhere_that_it_would_do_harm(tmp_path, name, cause):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(Failure, match=cause):
        back_up(tmp_path / name)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.full
def test_a_submission_that_only_the_engine_has_is_archived_or_named(attempt, engine, path):
    task = code_task()
    held, lost = attempt(task, FIX).submission, attempt(task, "touch lost").submission
    engine.remove_image(archive.tag_of(lost.snapshot), noprune=True)
    [gap] = back_up(path, with_images=False).manifest.gaps
    assert str(lost.pk) in gap
    layers = {row["digest"]: row["file"] for row in table(path, "sandboxes.layer")}
    assert {layers[digest] for digest in held.snapshot.layers} <= check(path).files.keys()
