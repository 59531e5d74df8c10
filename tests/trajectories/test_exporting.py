"""Who gets a trajectory, and many of them in one file."""

import io
import json
import zipfile

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from apps.api.trajectories.exporting import patch
from apps.episodes import assessing, headless, lifecycle
from apps.episodes.models import Episode, Purpose
from apps.jobs.errors import Failure
from apps.reviews.models import Sighting
from apps.sandboxes import diffs
from apps.sandboxes.box import Entry
from apps.tasks.exposure import is_exposed
from tests.api.test_export import download
from tests.support.answers import TUNE, music_task
from tests.trajectories.documents import exported

pytestmark = pytest.mark.django_db


@pytest.fixture
def episodes(annotator):
    done, given_up = (lifecycle.start(music_task(id), annotator, Purpose.PRACTICE) for id in ("gK-1", "gK-2"))
    headless.hand_in(done, TUNE)
    lifecycle.give_up(given_up)
    return done, given_up


def test_a_solver_gets_it_only_once_they_may_see_the_score(client, annotator):
    episode = lifecycle.start(music_task(), annotator, Purpose.PRACTICE)
    Episode.objects.update(asks_assessment=True)
    client.force_login(annotator)
    address = reverse("api:own_atif", args=[episode.pk])
    assert client.get(address).status_code == 302
    headless.hand_in(episode, TUNE)
    assert client.get(address).status_code == 302
    assessing.assess(episode, 3, "yes")
    facts = client.get(address).json()["extra"]
    assert (facts["answer"], facts["status"], facts["reward"]) == (TUNE, "pending", None)
    assert address in client.get(episode.get_absolute_url()).text


def test_the_command_writes_lines_an_archive_or_one_file(episodes, tmp_path):
    def export(name, *options):
        call_command("export", "trajectories", "--output", tmp_path / name, *options, stderr=io.StringIO())
        return tmp_path / name

    expected = [exported(episode) for episode in episodes]
    assert [json.loads(line) for line in export("all.jsonl").read_text().splitlines()] == expected
    with zipfile.ZipFile(export("all.zip")) as archive:
        assert [json.loads(archive.read(f"{episode.pk}.json")) for episode in episodes] == expected
    assert json.loads(export("one.json", "--episode", str(episodes[1].pk)).read_text()) == expected[1]
    assert export("none.jsonl", "--family", "code").read_text() == ""
    for words, *arguments in [
        ("holds one trajectory", "all.json"),
        ("cannot be written as csv", "all", "--format", "csv"),
        ("No episode", "one.json", "--episode", "0" * 32),
    ]:
        with pytest.raises(CommandError, match=words):
            export(*arguments)


def test_the_page_notes_what_it_shows_a_lead(episodes, client, lead):
    client.force_login(lead)
    refused = client.post(reverse("api:export"), {"kind": "trajectories", "format": "csv"})
    assert refused.status_code == 400 and "Choose JSON Lines or Zip" in refused.text
    assert not is_exposed(lead, episodes[0].task)
    with zipfile.ZipFile(io.BytesIO(download(client, kind="trajectories", format="zip"))) as archive:
        assert len(archive.namelist()) == 2
    assert all(is_exposed(lead, episode.task) for episode in episodes)
    assert Sighting.objects.get(user=lead).submission == episodes[0].accepted


@pytest.mark.parametrize("content", [b"\0binary", "café\n".encode("latin-1"), None])
def test_a_change_that_was_not_kept_exactly_gives_no_patch(content):
    with pytest.raises(Failure, match="not kept exactly"):
        patch._of_file(vars(diffs.compare("data", None, Entry("file", 0o644, 7, content))))
