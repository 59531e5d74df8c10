"""Votes, what they add up to, and the grades that they give."""

import pytest

from apps.grading.models import Grade
from apps.jobs.errors import Failure
from apps.reviews import panel, voting
from apps.reviews.models import Item
from tests.support.answers import TUNE, answered, grade_again, music_task, rubric_task, scores
from tests.support.judge import error, verdict

pytestmark = pytest.mark.django_db(transaction=True)


def items_of(submission, reviewers=1):
    items = [voting.item_for(each) for each in submission.grade.verdicts.all() if each.is_judged]
    Item.objects.filter(submission=submission).update(reviewers=reviewers)
    return items


def test_people_complete_a_pending_grade_once_every_item_is_decided(tmp_path, reviewer):
    submission = answered(rubric_task(tmp_path), "An answer.")
    pending, (first, second) = submission.grade, items_of(submission)
    voting.cast(first, reviewer, "pass")
    assert submission.grade == pending and pending.status == "pending"
    voting.cast(second, reviewer, "fail")
    assert (submission.grade.reward, submission.grade.based_on) == (0.5, pending)
    assert submission.reviewed_grade is None
    voting.cast(second, reviewer, "pass")
    assert submission.grade.reward == 1
    voting.cast(second, reviewer, "withdrawn")
    assert (submission.grade.status, submission.grade.reward_max) == ("pending", 1)
    assert submission.grades.count() == 4


def test_a_reviewed_reward_stands_beside_the_judges_and_outlives_a_regrade(tmp_path, judge, reviewer):
    submission = answered(rubric_task(tmp_path), "An answer.")
    first, _ = items_of(submission)
    voting.cast(first, reviewer, "fail", "It names no figure.")
    assert (submission.grade.reward, submission.reviewed_grade.reward, first.state) == (1, 0.5, "disputed")
    judge.passes_when(lambda prompt: False)
    again = grade_again(submission)
    first.refresh_from_db()
    assert (submission.grade, again.reward, first.state) == (again, 0, "agreed")
    assert (submission.reviewed_grade.based_on, submission.reviewed_grade.reward) == (again, 0)


def test_people_fill_in_for_a_judge_that_failed(tmp_path, judge, reviewer):
    judge.respond = lambda prompt: error(401) if prompt.item_id == "second" else verdict("first", True)
    submission = answered(rubric_task(tmp_path), "An answer.")
    assert submission.grade.status == "fault"
    first, second = items_of(submission)
    voting.cast(first, reviewer, "fail")
    voting.cast(second, reviewer, "pass")
    assert (submission.grade.reward, submission.reviewed_grade.reward) == (1, 0.5)


def test_a_disagreement_gives_no_verdict_until_a_lead_settles_it(tmp_path, reviewer, lead):
    submission = answered(rubric_task(tmp_path, ["only"]), "An answer.")
    [item] = items_of(submission, reviewers=2)
    voting.cast(item, reviewer, "pass")
    assert item.state == "open"
    voting.cast(item, lead, "fail")
    assert (item.state, submission.grade.status) == ("disputed", "pending")
    with pytest.raises(Failure, match="Only a lead"):
        voting.settle(item, reviewer, "pass", "human_slip")
    with pytest.raises(Failure, match="cause"):
        voting.settle(item, lead, "pass", "")
    voting.settle(item, lead, "pass", "human_slip")
    assert (item.state, submission.grade.reward) == ("settled", 1)


def test_only_a_first_vote_cast_unseen_is_blind(tmp_path, reviewer, lead):
    submission = answered(rubric_task(tmp_path), "An answer.")
    first, second = items_of(submission)
    for choice in ("pass", "pass", "fail"):
        voting.cast(first, reviewer, choice)
    assert list(first.votes.values_list("verdict", "blind")) == [("pass", True), ("fail", False)]
    voting.note_sighting(lead, submission, "first")
    assert [voting.cast(item, lead, "pass").blind for item in (first, second)] == [False, True]


def test_nobody_reviews_their_own_work_and_annotators_do_not_review(tmp_path, reviewer, annotator):
    item, _ = items_of(answered(rubric_task(tmp_path), "An answer.", reviewer))
    for person in (reviewer, annotator):
        with pytest.raises(Failure, match="own work"):
            voting.cast(item, person, "pass")


def test_a_person_gives_a_piece_the_score_that_a_judge_would(reviewer, request):
    task = music_task()
    submission = answered(task, TUNE)
    [item] = items_of(submission)
    with pytest.raises(Failure, match="one of: 0, 1"):
        voting.cast(item, reviewer, "pass")
    voting.cast(item, reviewer, "7")
    request.getfixturevalue("judge").script.append(scores(7))
    assert submission.grade.reward == answered(task, TUNE).grade.reward > 0
    assert (submission.grade.kind, submission.grade.breakdown["judge"]) == (Grade.Kind.OFFICIAL, 7)


@pytest.mark.parametrize(
    ("points", "agreeing"), [((6, 8), True), ((5, 8), False), ((2, 4), False), ((3, 4), True), ((0, 2), True)]
)
def test_scores_agree_within_two_points_but_not_across_the_cut(points, agreeing):
    assert panel.agree(*(each / 10 for each in points)) is agreeing


def test_a_vote_on_a_reworded_item_is_not_blind_for_whoever_voted_before(tmp_path, judge, lead, reviewer):
    verdict = answered(rubric_task(tmp_path), "An answer.").grade.verdicts.first()
    item = voting.item_for(verdict)
    assert voting.cast(item, reviewer, "pass").blind
    reworded = item.submission.review_items.create(item_id=item.item_id, item_hash="other", verdict=verdict)
    assert [voting.cast(reworded, person, "pass").blind for person in (reviewer, lead)] == [False, True]
