"""Making queues, picking from a link, and settling, as pages."""

import re

import pytest
from django.urls import reverse
from django.utils import timezone

from apps.episodes.models import Episode, State
from apps.lab.trying.tuning import is_held_out
from apps.reviews import queues, serving, voting
from apps.reviews.models import Item, Queue
from apps.tasks.models import Exposure
from tests.support.answers import TUNE, answered, music_task, rubric_task, scores

pytestmark = pytest.mark.django_db(transaction=True)

FORM = {"how": "random", "size": 100, "seed": 7, "reviewers": 1}


def text(response):
    return " ".join(re.sub(r"<[^>]*>", "", response.text).split())


def test_the_count_is_shown_first_and_follows_the_filters(client, tmp_path, judge, lead, annotator, settings):
    task = rubric_task(tmp_path)
    mine = answered(task, "One.", annotator, "human")
    answered(task, "Two."), answered(task, "Three.", origin="probe")
    example = answered(task, "Four.", origin="demo")
    judge.script.append(scores(7))
    answered(music_task(), TUNE)
    client.force_login(lead)
    settings.MIMO_REVIEWERS_PER_ITEM = 3
    assert 'name="reviewers" value="3"' in client.get(reverse("reviews:new")).text
    today = timezone.now().date()
    for chosen, said in [
        ({}, "5 items of 3 submissions match. The queue will have all"),
        ({"size": 2, "since": today, "until": today}, "will have 2 of them"),
        ({"family": "music"}, "1 item of 1 submission matches"),
        ({"origin": "probe"}, "2 items"),
        ({"origin": "demo"}, "demo is not one of the available choices"),
        ({"how": "listed", "ids": f"{mine.pk} {example.pk}"}, f"{example.pk} is an example"),
        ({"author": "annotator", "language": "en", "version": mine.grade.grader_version_id}, "2 items"),
        ({"until": "2020-01-01"}, "No judged item"),
        ({"how": "awaiting"}, "No judged item"),
        ({"size": 10_001}, "less than or equal to 10000"),
        (
            {"how": "listed", "ids": f"{mine.pk},\r\nhttp://host/submissions/{str(mine.pk).upper()}/"},
            "2 items",
        ),
        ({"how": "listed", "ids": f"{mine.pk}\nnonsense"}, "No submission has the id nonsense."),
    ]:
        assert said in text(client.post(reverse("reviews:count"), FORM | chosen)), chosen
    refused = client.post(reverse("reviews:new"), FORM | {"how": "awaiting", "name": "Kept"})
    assert (
        "nothing to review" in refused.text and 'value="Kept"' in refused.text and not Queue.objects.exists()
    )
    made = client.post(reverse("reviews:new"), FORM | {"size": 3}, follow=True)
    assert f"Random sample {Queue.objects.get().pk}" in made.text and "0 of 3" in text(made)


def test_a_queue_picked_by_verdict_keeps_its_criteria_from_reviewers(client, tmp_path, judge, lead, reviewer):
    judge.passes_when(lambda prompt: prompt.item_id == "first")
    answered(rubric_task(tmp_path), "An answer.")
    client.force_login(lead)
    chosen = {"how": "verdict", "verdict": "fail", "name": "The judge's fails"}
    assert "fail" in text(client.post(reverse("reviews:new"), FORM | chosen, follow=True))
    queue = Queue.objects.get()
    assert (queue.selection, queue.items.get().item_id) == ("picked", "second")
    assert serving.next_item(queue, lead) is None
    client.force_login(reviewer)
    for address in (reverse("reviews:list"), queue.get_absolute_url()):
        page = text(client.get(address)).lower()
        assert queue.name.lower() in page and "fail" not in page and "disagree" not in page


def test_only_a_lead_closes_and_reopens(client, lead, reviewer):
    answered(music_task(), TUNE)
    queue = queues.pick(queues.judged(), lead)
    change = reverse("reviews:change", args=[queue.pk])
    client.force_login(reviewer)
    assert client.post(change, {"action": "close"}).status_code == 403
    client.force_login(lead)
    assert "This queue is closed" in client.post(change, {"action": "close"}, follow=True).text
    assert serving.next_item(queue, reviewer) is None
    client.post(change, {"action": "reopen"})
    assert serving.next_item(queue, reviewer)
    assert "from 1 to 20" in client.post(change, {"reviewers": 0}, follow=True).text
    assert "Too few reviewers read" in client.post(change, {"reviewers": 3}, follow=True).text


def ended(submission):
    fields = {"task": submission.task, "revision": submission.revision, "solver": submission.author}
    return Episode.objects.create(
        **fields, accepted=submission, state=State.SUBMITTED, ended_at=timezone.now()
    )


def test_a_pending_piece_gets_its_verdict_from_the_address_on_its_result(client, annotator, reviewer):
    submission = answered(music_task(), TUNE, annotator, "human")
    result = ended(submission).get_absolute_url()
    client.force_login(annotator)
    [address] = re.findall(r'value="http://testserver(/review/pick/[^"]*)"', client.get(result).text)
    assert client.get(address).status_code == 403
    client.force_login(reviewer)
    assert address in client.get(reverse("reviews:list")).text
    assert "1 item awaits a verdict" in text(client.get(address))
    assert not Exposure.objects.exists() and not Queue.objects.exists()
    opened = client.post(reverse("reviews:pick"), {"submission": submission.pk})
    item = Item.objects.get()
    assert opened.url.startswith(item.get_absolute_url()) and Exposure.objects.get().user == reviewer
    client.post(reverse("reviews:vote", args=[item.pk]), {"choice": "7"})
    assert submission.grade.status == "graded" and address not in client.get(reverse("reviews:list")).text
    client.force_login(annotator)
    assert address not in client.get(result).text


def test_ones_own_work_is_queued_for_others(client, reviewer, lead):
    submission = answered(music_task(), TUNE, reviewer, "human")
    client.force_login(reviewer)
    page = client.post(reverse("reviews:pick"), {"submission": submission.pk}, follow=True)
    assert "1 of your own work" in page.text and not Exposure.objects.exists()
    assert serving.next_item(Queue.objects.get(), lead)
    assert client.get(reverse("reviews:pick"), {"submission": "nonsense"}).status_code == 404


def test_a_reviewed_reward_is_shown_beside_the_judges(client, tmp_path, judge, annotator, reviewer):
    episode = ended(answered(rubric_task(tmp_path), "An answer.", annotator, "human"))
    item = voting.item_for(queues.judged().first())
    voting.cast(item, reviewer, "fail")
    client.force_login(annotator)
    assert re.search(r"Reviewed: [^<]*0\.5", client.get(episode.get_absolute_url()).text)
    Episode.objects.update(asks_assessment=True)
    assert "Reviewed:" not in client.get(episode.get_absolute_url(), follow=True).text
    Episode.objects.update(asks_assessment=False)
    voting.cast(item, reviewer, "withdrawn")
    assert "Reviewed:" not in client.get(episode.get_absolute_url()).text


def test_a_lead_opens_a_disagreement_on_purpose_and_goes_on_to_the_next(
    client, tmp_path, judge, lead, reviewer
):
    task = rubric_task(tmp_path)
    submission, own = answered(task, "The total is 12."), answered(task, "Mine.", lead)
    queues.pick(queues.judged(), lead)
    first, second = submission.review_items.order_by("pk")
    voting.cast(first, reviewer, "pass", "At first sight.")
    voting.cast(first, reviewer, "fail", "<b>Wrong</b> total.", "is 12")
    voting.cast(second, reviewer, "cant_tell")
    voting.cast(own.review_items.first(), reviewer, "fail")
    client.force_login(lead)

    def listed(**chosen):
        return len(client.get(reverse("reviews:disputes"), chosen).context["page"])

    assert (listed(), listed(show="judge"), listed(show="people"), listed(family="music")) == (3, 2, 1, 0)
    address = reverse("reviews:settle", args=[first.pk]) + "?language=en"
    assert "total" not in client.get(address).text and not Exposure.objects.exists()
    page = client.post(address, {"action": "open"}, follow=True).text
    for part in (
        "The total is 12.",
        first.verdict.anchor,
        "At first sight.",
        "&lt;b&gt;Wrong",
        "Raw exchange",
    ):
        assert part in page
    assert voting.has_seen(lead, first) and not voting.has_seen(lead, second)
    refused = client.post(address, {"choice": "fail", "note": "My note"})
    assert "Name the cause" in refused.text and "My note" in refused.text
    following = client.post(address, {"choice": "fail", "cause": "judge_error"}).url
    assert following == reverse("reviews:settle", args=[second.pk]) + "?language=en"
    assert voting.has_seen(lead, second) and Exposure.objects.count() == 1
    assert f'is settled. <a href="{address}">Look again' in client.get(following).text
    last = client.post(following, {"choice": "cant_tell", "cause": "vague_question"})
    assert last.url == reverse("reviews:disputes") + "?language=en"
    assert (listed(), listed(cause="judge_error"), submission.reviewed_grade.reward) == (1, 1, 0.5)
    assert client.get(reverse("reviews:settle", args=[own.review_items.first().pk])).status_code == 403


@pytest.mark.parametrize("held_out", [True, False])
def test_a_lead_who_reads_the_judges_reasons_is_told_if_tuning_holds_the_task_out(
    client, judge, lead, reviewer, held_out
):
    task = music_task(next(id for number in range(99) if is_held_out(id := f"gK-{number}") == held_out))
    judge.script.append(scores(8))
    answered(task, TUNE)
    item = queues.sample(queues.judged(), 1, 1, lead, 1, "", {}).items.get()
    voting.cast(item, reviewer, "1")
    client.force_login(lead)
    settling = client.post(reverse("reviews:settle", args=[item.pk]), {"action": "open"}, follow=True)
    assert "The phrases answer each other.</p>" in settling.text and "1 left" in settling.text
    listed = client.get(reverse("agreement:items"), {"kind": "music"})
    assert ["Held out from tuning" in page.text for page in (settling, listed)] == [held_out] * 2


def test_a_queue_says_what_your_languages_keep_from_you(client, lead):
    answered(music_task(), TUNE), answered(music_task("gK-2", lang="zh"), TUNE)
    queue = queues.pick(queues.judged(), lead)
    client.force_login(lead)
    for languages, is_told in (["en"], True), (["en", "zh"], False):
        lead.languages = languages
        lead.save()
        assert ("1 item is in a language" in text(client.get(queue.get_absolute_url()))) == is_told


def test_filters_that_a_link_has_set_are_not_folded_away(client, lead):
    client.force_login(lead)
    pages = (client.get(reverse("reviews:new"), chosen).text for chosen in ({}, {"origin": "import"}))
    assert [bool(re.search("<details[^>]* open", page)) for page in pages] == [False, True]
