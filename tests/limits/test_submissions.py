"""What counts towards the size of a submission."""

import pytest

from apps.episodes import headless
from apps.jobs.errors import Failure
from apps.sandboxes import live
from apps.sandboxes.box import MIB
from apps.sandboxes.models import Layer, Snapshot
from tests.support.toys import FIX, sh

pytestmark = pytest.mark.full


@pytest.fixture
def episode(play, settings):
    settings.MIMO_SANDBOX_DISK_MB = 100
    return play()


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
