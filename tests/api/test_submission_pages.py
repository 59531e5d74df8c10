import pytest
from django.urls import reverse

from apps.episodes.models import Episode
from apps.jobs import runner
from apps.jobs.models import Job
from apps.reviews import voting
from tests.support import answers

pytestmark = pytest.mark.django_db


@pytest.fixture
def task(tmp_path):
    return answers.rubric_task(tmp_path, ids=("hidden_first", "hidden_second"))


@pytest.fixture
def half(task, judge):
    judge.passes_when(lambda prompt: prompt.item_id == "hidden_first")
    return answers.answered(task, "The <script>balance</script> is nine.")


def listed(client, **filters):
    return list(client.get(reverse("api:submissions"), filters).context["page"])


def test_each_filter_narrows_the_list(client, lead, annotator, half):
    piece = answers.answered(answers.music_task(), "no tune", annotator, "human")
    client.force_login(lead)
    client.post(reverse("api:submissions"))
    assert listed(client, status="graded") == [piece, half]
    for filters in (
        {"family": "music"},
        {"origin": "human"},
        {"author": "ANNO"},
        {"task": "9001", "reward": "0"},
    ):
        assert listed(client, **filters) == [piece]
    assert listed(client, reward="partial") == [half]
    assert listed(client, status="ungraded") == listed(client, **{"import": "x"}) == []


def test_the_list_takes_as_many_queries_for_more_rows(client, lead, half, django_assert_max_num_queries):
    for number in range(8):
        answers.answered(half.task, str(number))
    client.force_login(lead)
    with django_assert_max_num_queries(11):
        assert len(listed(client)) == 9


def test_a_reviewer_can_neither_see_nor_filter_by_reward(client, reviewer, half):
    client.force_login(reviewer)
    page = client.get(reverse("api:submissions"), {"reward": "1"})
    assert list(page.context["page"]) == [half] and "Reward 0.5" not in page.text


def test_a_lead_who_is_shown_a_judged_reward_no_longer_votes_blind(client, lead, reviewer, half):
    other, url = answers.answered(half.task, "Another.", reviewer, "human"), reverse("api:submissions")
    client.force_login(reviewer)
    assert client.post(url).status_code == 403
    client.force_login(lead)
    assert "Reward 0.5" not in client.get(url).text and listed(client, reward="partial") == []
    assert "Reward 0.5" in client.post(f"{url}?origin=import", follow=True).text
    assert listed(client, reward="partial") == [half]
    items = (voting.item_for(each.grade.verdicts.first()) for each in (half, other))
    assert [voting.cast(item, lead, "pass").blind for item in items] == [False, True]


def test_a_lead_cannot_learn_their_own_withheld_score(client, lead, task, judge):
    own = answers.answered(task, "Mine.", lead, "human")
    fields = {"task": task, "revision": task.revision, "state": "submitted", "ended_at": own.created_at}
    episode = Episode.objects.create(solver=lead, accepted=own, asks_assessment=True, **fields)
    client.force_login(lead)
    assert client.get(reverse("api:submissions")).url == episode.get_absolute_url()
    client.post(reverse("api:reveal", args=[own.pk]))
    assert client.get(reverse("api:submission", args=[own.pk])).url == episode.get_absolute_url()
    assert not lead.exposures.exists()


def test_nothing_is_shown_until_it_is_revealed_which_is_logged_once(client, reviewer, half):
    client.force_login(reviewer)
    before = client.get(reverse("api:submission", args=[half.pk])).text
    assert not any(secret in before for secret in ("nine", "hidden_first", "Reward 0.5"))
    assert not reviewer.exposures.exists()
    for _ in range(2):
        after = client.post(reverse("api:reveal", args=[half.pk]), follow=True).text
    assert all(secret in after for secret in ("nine", "hidden_first", "Reward 0.5"))
    assert "<script>balance" not in after
    assert (reviewer.exposures.count(), half.sightings.count()) == (1, 1)


def test_review_is_offered_before_revealing_and_its_reward_stands_beside_the_judges(client, reviewer, half):
    client.force_login(reviewer)
    assert reverse("reviews:pick") in client.get(reverse("api:submission", args=[half.pk])).text
    client.post(reverse("reviews:pick"), {"submission": half.pk})
    assert voting.cast(half.review_items.get(item_id="hidden_second"), reviewer, "pass").blind
    page = client.post(reverse("api:reveal", args=[half.pk]), follow=True).text
    assert "Reward 0.5" in page and "Reviewed reward 1" in page


def test_only_a_submission_without_a_reward_is_graded_again(client, reviewer, task, request):
    pending = answers.answered(task, "An answer.")
    request.getfixturevalue("judge")
    client.force_login(reviewer)
    regrade = reverse("api:regrade", args=[pending.pk])
    assert client.post(regrade).status_code == 403
    assert "Grade again" in client.post(reverse("api:reveal", args=[pending.pk]), follow=True).text
    client.post(regrade)
    client.post(regrade)
    runner.finish(Job.objects.get(state="queued"))
    assert "Grade again" not in client.post(regrade, follow=True).text
    assert (pending.grade.reward, Job.objects.filter(state="queued").count()) == (1, 0)
