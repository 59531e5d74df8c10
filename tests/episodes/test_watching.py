from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from apps.accounts.models import User
from apps.episodes import answers, headless, lifecycle
from apps.episodes.models import Watch
from apps.episodes.status import status_of
from apps.reviews.models import Sighting
from tests.support.answers import TUNE, music_task

PARTS = ("status/", "piece/", "timeline/", "calls/", "changes/", "answer/", "terminals/1/recording.cast")


@pytest.fixture
def episode(annotator):
    episode = lifecycle.start(music_task(), annotator, "practice")
    answers.write(episode, TUNE)
    return episode


@pytest.fixture
def watch(episode):
    return reverse("episodes:watch", args=[episode.pk])


def pass_time(**span):
    Watch.objects.update(seen_at=F("seen_at") - timedelta(**span))


def test_nothing_is_shown_before_the_confirmation_which_exposes_once(client, lead, episode, watch):
    own = lifecycle.start(episode.task, lead, "baseline")
    client.force_login(lead)
    assert "You have an open episode on this task" in client.get(watch).text
    assert {client.get(watch + part).status_code for part in PARTS} == {404}
    assert not lead.exposures.exists() and status_of(episode)["watchers"] == []
    client.post(watch), client.post(watch)
    own.refresh_from_db()
    assert own.exposed and lead.exposures.count() == 1
    assert client.get(watch + "piece/").json()["text"] == TUNE


def test_only_a_lead_watches_and_never_their_own_episode(client, lead, reviewer, annotator, episode, watch):
    client.force_login(reviewer)
    assert client.post(watch).status_code == 404
    client.force_login(lead)
    client.post(watch)
    User.objects.filter(pk=lead.pk).update(role="reviewer")
    assert {client.get(watch + part).status_code for part in ("", *PARTS)} == {404}
    assert status_of(episode)["watchers"] == []
    User.objects.filter(pk=annotator.pk).update(role="lead")
    client.force_login(annotator)
    assert client.post(watch).url == episode.get_absolute_url()
    assert client.get(watch + "timeline/").status_code == 404


def test_a_watcher_is_named_while_they_look_and_is_no_sign_of_life(client, lead, episode, watch):
    client.force_login(lead)
    client.post(watch)
    for away, visits in ((20, 1), (90, 2)):
        pass_time(seconds=away)
        assert status_of(episode)["watchers"] == []
        words = [entry["words"] for entry in client.get(watch + "timeline/").json()["entries"]]
        assert status_of(episode)["watchers"] == ["lead"] and words.count("lead began watching") == visits
    for part in ("", *PARTS):
        client.get(watch + part)
    for action in ("present/", "pause/", "submit/", "notes/", "piece/"):
        assert client.post(episode.get_absolute_url() + action).status_code == 404
    before = episode.active_at
    episode.refresh_from_db()
    assert (episode.active_at, episode.clock_since, episode.saw_live_checks) == (before, None, False)


@pytest.mark.parametrize("part", ["", "timeline/", "status/"])
def test_a_submission_made_later_is_sighted_when_it_is_seen(
    transactional_db, client, lead, episode, watch, part
):
    client.force_login(lead)
    client.post(watch, follow=True)
    headless.hand_in(episode)
    assert not Sighting.objects.exists()
    client.get(watch + part)
    assert Sighting.objects.get(user=lead).submission == episode.submissions.get()


def test_a_finished_episode_is_its_result_page_without_controls(
    transactional_db, client, lead, episode, watch
):
    lifecycle.save_notes(episode, "The brief was <b>vague</b>")
    headless.hand_in(episode)
    client.force_login(lead)
    main = client.post(watch, follow=True).text.partition("<main")[2]
    assert "How the reward is made" in main and "&lt;b&gt;vague" in main
    assert "lead opened the finished episode" in main
    assert "<form" not in main and "<textarea" not in main
