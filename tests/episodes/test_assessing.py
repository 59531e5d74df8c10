import pytest
from django.urls import reverse

from apps.episodes.models import Assessment
from apps.reviews.batches.taking import next_episode
from tests.support.answers import scores
from tests.support.batches import finish, make_batch, tunes

ANSWERS = {"confidence": 4, "fair": "no", "comment": "The brief is vague."}


@pytest.fixture
def episode(client, lead, judge):
    """A lead's own, since a lead can open the most pages."""
    judge.respond = lambda prompt: scores(10)
    episode = next_episode(make_batch(lead, tunes(2)), lead)
    finish(episode, assess=False)
    client.force_login(lead)
    return episode


def test_the_score_is_nowhere_until_the_questions_are_answered(client, episode):
    own, batch = episode.get_absolute_url(), episode.claim.entry.batch
    assert episode.grade.reward == 1
    telling = {
        own: "Reward 1",
        reverse("episodes:list"): "Reward 1",
        episode.task.get_absolute_url(): "Reward 1",
        batch.get_absolute_url(): "Reward 1",
        reverse("tasks:list"): "Solved",
    }
    for url in (*telling, f"{own}status/"):
        text = client.get(url).text.replace("Earning the reward without", "")  # a purpose to start with
        assert not any(words in text for words in ("Reward", "reward", "Solved", episode.grade.summary)), url
    assert client.post(f"{own}reveal/").status_code == 403
    assert episode.job.result is None
    shared = [
        reverse("batches:dashboard", args=[batch.pk]),
        reverse("episodes:watch", args=[episode.pk]),
        reverse("api:submission", args=[episode.accepted_id]),
        reverse("api:export"),
        reverse("reviews:disputes"),
    ]
    assert {client.get(url).headers.get("Location") for url in shared} == {own}
    assert "answered two questions" in client.get(shared[0], headers={"HX-Request": "true"}).text
    assert client.post(reverse("batches:next", args=[batch.pk])).url == own

    client.post(f"{own}assess/", ANSWERS)
    for url, words in telling.items():
        assert words in client.get(url).text, url
    assert client.get(shared[0]).status_code == 200
    assert client.post(reverse("batches:next", args=[batch.pk])).url != own


def test_the_first_complete_answer_stands(client, episode):
    url = reverse("episodes:assess", args=[episode.pk])
    refused = client.post(url, {**ANSWERS, "confidence": 6})
    assert refused.status_code == 400 and ANSWERS["comment"] in refused.text
    client.post(url, ANSWERS)
    client.post(url, {**ANSWERS, "confidence": 1})
    assert Assessment.objects.values(*ANSWERS).get() == ANSWERS
