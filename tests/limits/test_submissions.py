"""What counts towards the size of a submission, and what one cannot hold."""

from dataclasses import replace

import pytest

from apps.episodes import headless
from apps.episodes.models import State
from apps.jobs.errors import Failure
from apps.sandboxes import fitness, freeze, live, names
from apps.sandboxes.box import MIB
from apps.sandboxes.engine import images, written
from apps.sandboxes.models import Layer, Snapshot
from tests.support.toys import FIX, sh

pytestmark = pytest.mark.full


@pytest.fixture
def episode(play, settings):
    settings.MIMO_SANDBOX_DISK_MB = 100
    return play()


@pytest.fixture(params=["read from disk", "asked of the engine"])
def either_way(request, monkeypatch):
    """Only root on the engine's machine can read its folder."""
    if request.param == "asked of the engine":
        monkeypatch.setattr(freeze, "top_of", lambda box: replace(written.top_of(box), folder=None))
    return request.param


def refused(episode, words):
    with pytest.raises(Failure, match=words):
        headless.hand_in(episode)
    assert episode.state == State.ACTIVE and not Snapshot.objects.exists()
    assert not images.labelled(f"{names.SNAPSHOT}={episode.job_id}")


def test_sparse_files_count_in_full_even_if_made_at_the_last_moment(episode, monkeypatch):
    def pause_late(sandbox, pause=live.pause):
        monkeypatch.undo()
        assert live.container_of(sandbox).run(["truncate", "-s", "90M", "/a", "/b"]).ok
        pause(sandbox)

    sh(episode, FIX)
    monkeypatch.setattr(live, "pause", pause_late)
    with pytest.raises(Failure, match="more than its 100 MB"):
        headless.hand_in(episode)
    assert not Snapshot.objects.exists()
    sh(episode, "rm /a /b")
    assert headless.hand_in(episode).reward == 1


def test_hard_links_count_once_and_are_archived_once(episode):
    sh(episode, f"{FIX}; head -c 5M /dev/urandom > /a; for n in $(seq 100); do ln /a /a$n; done")
    snapshot = headless.hand_in(episode).submission.snapshot
    headless.end(episode)
    assert 5 * MIB < Layer.objects.get(pk=snapshot.layers[-1]).file.size < 6 * MIB


def test_too_many_files_are_refused_until_they_are_deleted(episode, either_way, monkeypatch):
    monkeypatch.setattr(fitness, "MOST_PATHS", 300)
    monkeypatch.setattr(freeze, "CROWDED_SECONDS", 0)
    sh(episode, f"{FIX}; mkdir -p /opt/a/b; ln -s /usr /opt/link; touch /opt/{{1..150}} /opt/a/b/{{1..150}}")
    refused(episode, "More than 300 files and folders")
    sh(episode, "rm /opt/a/b/{1..150}")
    assert headless.hand_in(episode).reward == 1


def test_giving_up_with_too_many_files_still_removes_the_sandbox(episode, monkeypatch):
    monkeypatch.setattr(fitness, "MOST_PATHS", 100)
    monkeypatch.setattr(freeze, "CROWDED_SECONDS", 0)
    sh(episode, "touch /opt/{1..100}")
    assert headless.end(episode) == []
    assert live.container_of(episode.sandbox).status() == "missing" and not Snapshot.objects.exists()


def test_what_the_engine_would_drop_from_a_snapshot_is_refused_by_name(episode, either_way):
    sh(episode, f"{FIX}; echo kept > .wh.calc.py")  # this commits, but can never be exported
    refused(episode, r"Rename or delete /\w+/\.wh\.calc\.py\. ")
    sh(episode, "mv .wh.calc.py not.wh.calc.py; cd /opt; mkdir .wh.d; touch .wh.d/f .wh. .wh.{x,y,$'\\xff'}")
    refused(episode, r"/opt/\.wh\., /opt/\.wh\.d, /opt/\.wh\.x and 2 more")
    sh(episode, "cd /opt; rm -r .wh.*; for n in {1..25}; do mkdir $(printf %0200d 0); cd 0*; done; echo > f")
    refused(episode, "longer than 3,800 bytes")
    sh(episode, "rm -r /opt/0*")
    assert headless.hand_in(episode).reward == 1


def test_an_ordinary_submit_pauses_once_and_does_not_have_the_engine_walk_the_image(
    episode, either_way, monkeypatch
):
    paused = []
    monkeypatch.setattr(live, "pause", lambda sandbox, pause=live.pause: paused.append(pause(sandbox)))
    monkeypatch.setattr(freeze, "CROWDED_SECONDS", 60)
    monkeypatch.delattr(written.Top, "by_engine")
    sh(episode, f"{FIX}; ln calc.py twin; ln -s twin link; rm /etc/issue; chmod 600 /etc/passwd")
    assert headless.hand_in(episode).reward == 1 and len(paused) == 1
