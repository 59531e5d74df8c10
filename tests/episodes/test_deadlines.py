from datetime import timedelta

import pytest
from django.utils import timezone

from apps.episodes import answers, deadlines, headless, lifecycle
from apps.episodes.models import Episode, Purpose, State
from apps.jobs import runner
from tests.support.answers import TUNE, music_task
from tests.support.toys import sh


@pytest.fixture
def episode(annotator):
    episode = lifecycle.start(music_task(), annotator, Purpose.BASELINE)
    lifecycle.mark_present(episode)
    answers.write(episode, TUNE)
    return episode


def enforce(episode, **clock):
    Episode.objects.filter(pk=episode.pk).update(time_limit=600, **clock)
    deadlines.enforce()
    episode.refresh_from_db()


@pytest.mark.parametrize("paused", [False, True])
def test_at_the_limit_the_work_is_submitted_as_it_stands(episode, paused):
    if paused:
        lifecycle.pause(episode)
    enforce(episode, banked_seconds=300)
    assert not episode.submissions.exists()
    enforce(episode, banked_seconds=600)
    headless.wait(episode)
    assert (episode.state, episode.accepted.answer) == (State.SUBMITTED, TUNE)


def test_time_without_a_server_does_not_count(episode):
    earlier = timezone.now() - timedelta(hours=1)
    enforce(episode, clock_since=earlier, served_at=earlier)
    assert episode.state == State.ACTIVE


@pytest.mark.full
def test_work_that_is_refused_at_the_limit_expires_and_is_kept(play, client, annotator):
    episode = play()
    sh(episode, "echo draft > notes.txt; for file in $(git ls-files | grep test); do echo > $file; done")
    enforce(episode, banked_seconds=600)
    for _ in ("freeze", "grade", "keep"):
        runner.finish(episode.job)
        episode.refresh_from_db()
    assert (episode.state, episode.grade, episode.job.state) == (State.EXPIRED, None, "done")
    assert episode.sandbox.removed_at and episode.submissions.get().snapshot
    client.force_login(annotator)
    assert "could not be graded as it stood" in client.get(episode.get_absolute_url()).text
