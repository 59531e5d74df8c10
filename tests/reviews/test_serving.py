"""Which items a queue holds, and whom they are served to."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.episodes.models import Episode
from apps.jobs import runner
from apps.jobs.errors import Failure
from apps.reviews import queues, serving, voting
from apps.reviews.models import Hold, Item
from tests.support.answers import TUNE, answered, grade_again, music_task, rubric_task

pytestmark = pytest.mark.django_db(transaction=True)


def sampled(lead, size=100, seed=1, reviewers=1):
    return queues.sample(queues.judged(), size, seed, lead, reviewers, "", {})


def worked_through(queue, reviewer):
    served = []
    while item := serving.next_item(queue, reviewer):
        served.append(item)
        voting.cast(item, reviewer, "pass")
    return served


def test_a_sample_follows_its_seed_and_serves_a_submissions_items_together(tmp_path, judge, lead, reviewer):
    task = rubric_task(tmp_path, ["a", "b", "c"])
    submissions = [answered(task, f"Answer {number}.") for number in range(4)]
    grade_again(submissions[0])
    assert queues.judged().count() == 12
    first, again, other = (sampled(lead, 7, seed) for seed in (1, 1, 2))
    drawn = [list(each.entries.order_by("pk").values_list("item")) for each in (first, again, other)]
    assert drawn[0] == drawn[1] != drawn[2] and len(drawn[0]) == 7
    assert serving.progress(first, reviewer) == (0, 7)
    order = [item.submission_id for item in worked_through(first, reviewer)]
    assert order == sorted(order, key=order.index) and len(order) == 7
    assert (serving.progress(first, reviewer), serving.progress(again, lead)) == ((7, 0), (0, 0))
    with pytest.raises(Failure, match="random sample cannot"):
        queues.pick(queues.judged(), lead, queue=first)


def test_an_empty_queue_counts_each_reason(tmp_path, judge, lead, reviewer):
    def task(number, language="en"):
        return rubric_task(tmp_path, ["only"], id=f"s3k_000{number}_law_{language}_t2_rl_001")

    plain, solving = task(1), task(2)
    answered(plain, "Own.", reviewer)
    answered(task(3, "zh"), "答案。")
    answered(solving, "Being solved.")
    Episode.objects.create(task=solving, revision=solving.revision, solver=reviewer)
    voting.note_sighting(reviewer, answered(plain, "Seen."))
    voted, full, held, skipped, stale = (answered(plain, f"Answer {number}.") for number in range(5))
    queue = sampled(lead)
    voting.cast(voted.review_items.get(), reviewer, "pass")
    voting.cast(full.review_items.get(), lead, "pass")
    serving.hold(lead, [held.review_items.get().pk])
    Item.objects.filter(submission=stale).update(item_hash="of an earlier anchor")
    grade_again(stale)
    item = skipped.review_items.get()
    assert serving.next_item(queue, reviewer) == item
    assert serving.next_item(queue, reviewer, skipping=[item.pk]) is None
    assert serving.why_empty(queue, reviewer) == (
        "Nothing is left for you. The queue has 9 items: 1 with your vote, 1 no longer in the latest grade, "
        "1 with all the votes wanted, 1 of your own work, 1 in a language that you do not read, "
        "1 on a task where you have an open episode, 1 whose verdict you have seen, "
        "1 held by other reviewers for a few minutes, 1 that you skipped."
    )


def test_reviewers_who_ask_at_once_are_spread_until_their_holds_lapse(lead):
    task = music_task()
    answered(task, TUNE), answered(task, TUNE)
    queue = sampled(lead, reviewers=2)
    team = [User.objects.create_user(f"reviewer-{number}", role=Role.REVIEWER) for number in range(6)]

    def ask(person):
        try:
            return serving.next_item(queue, person)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        served = list(pool.map(ask, team))
    assert [served.count(each) for each in (*queue.items.all(), None)] == [2, 2, 2]
    Hold.objects.update(until=timezone.now())
    assert serving.next_item(queue, team[served.index(None)])


def test_a_withdrawn_vote_brings_the_item_back(tmp_path, judge, lead, reviewer):
    submission = answered(rubric_task(tmp_path, ["only"]), "An answer.")
    queue = sampled(lead)
    [item] = worked_through(queue, reviewer)
    voting.note_sighting(reviewer, submission, "only")
    voting.cast(item, reviewer, "withdrawn")
    assert serving.progress(queue, reviewer) == serving.progress(queue, lead) == (0, 1)
    assert worked_through(queue, reviewer) == [item]
    assert serving.progress(queue, reviewer) == (1, 0)


def test_having_looked_at_a_pending_grade_bars_nobody(tmp_path, lead):
    submission = answered(rubric_task(tmp_path), "An answer.")
    voting.note_sighting(lead, submission)
    assert len(worked_through(queues.pick(queues.awaiting(), lead), lead)) == 2
    assert (submission.grade.reward, queues.awaiting().count(), queues.judged().count()) == (1, 0, 2)


@pytest.mark.parametrize("step", [1, 100], ids=["as a job", "at once"])
def test_an_item_wants_the_most_reviewers_of_its_queues(tmp_path, lead, reviewer, monkeypatch, step):
    monkeypatch.setattr(queues, "RECOUNT_STEP", step)
    submission = answered(rubric_task(tmp_path), "An answer.")
    one, three = sampled(lead), sampled(lead, reviewers=3)
    worked_through(one, reviewer)
    assert (serving.progress(one, lead), submission.grade.status) == ((0, 2), "pending")
    queues.set_reviewers(three, 1, lead)
    assert bool(three.job) is (step == 1)
    if three.job:
        runner.finish(three.job)
    assert (serving.progress(one, lead), submission.grade.reward) == ((0, 0), 1)


def test_progress_follows_votes_in_every_queue_that_holds_the_item(tmp_path, judge, lead, reviewer):
    answered(rubric_task(tmp_path, ["a", "b", "c"]), "An answer.")
    early = sampled(lead, reviewers=2)
    first, second, _ = early.items.all()
    for item, choice in ((first, "pass"), (first, "fail"), (second, "pass")):
        voting.cast(item, reviewer, choice)
    late = sampled(lead)

    def progress(user):
        [counts] = {serving.progress(queue, user) for queue in (early, late)}
        assert serving.left_in([early, late], user) == {early.pk: counts[1], late.pk: counts[1]}
        return counts

    assert (progress(reviewer), progress(lead)) == ((2, 1), (0, 3))
    voting.cast(first, lead, "pass")
    assert (progress(reviewer), progress(lead)) == ((2, 1), (1, 2))
    voting.cast(first, reviewer, "withdrawn")
    assert (progress(reviewer), progress(lead)) == ((1, 2), (1, 2))
