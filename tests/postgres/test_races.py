"""What must hold when many act at once, each on a connection of its own."""

from collections import Counter
from contextlib import suppress

import pytest

from apps.accounts import api_tokens, links
from apps.accounts.models import Role, User
from apps.api.ors import limits, sessions
from apps.api.ors.models import Session
from apps.episodes import events, lifecycle
from apps.grading import grades, submissions, versions
from apps.grading.graders.outcome import Outcome
from apps.jobs import runner
from apps.reviews import voting
from apps.reviews.batches.taking import next_episode
from apps.reviews.models import Batch, Claim, Item
from apps.sandboxes import live
from apps.sandboxes.models import Sandbox
from tests.postgres.together import together
from tests.support import rows
from tests.support.answers import TUNE, answered, music_task, rubric_task
from tests.support.batches import make_batch, tunes

MANY = 8


@pytest.fixture
def people(db):
    return [User.objects.create_user(f"person-{number}", role=Role.REVIEWER) for number in range(MANY)]


def test_claims_never_exceed_a_quota(lead, people):
    make_batch(lead, tunes(2), attempts=3)
    together(lambda person: next_episode(Batch.objects.get(), person), people)
    assert Counter(Claim.objects.values_list("entry__task", flat=True)) == {"gK-0": 3, "gK-1": 3}


def test_sandboxes_never_exceed_the_cap(db, settings):
    settings.MIMO_MAX_SANDBOXES = 3
    together(live.reserve, [rows.spec_of(rows.code_row())] * MANY)
    assert Sandbox.objects.count() == 3


def test_api_sessions_never_exceed_the_cap(annotator, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_SESSIONS", 1)
    token = api_tokens.issue(annotator, "a-model")[0]

    def open_one(_):
        with suppress(sessions.Refusal):
            sessions.open_for(token, "a-model")

    together(open_one, range(MANY))
    assert Session.objects.count() == 1


def test_a_person_is_created_once(db):
    assert len(set(together(lambda name: links.find_or_create(name, "annotator"), ["ada"] * MANY))) == 1


def test_every_vote_counts_and_one_sent_twice_is_stored_once(people, tmp_path):
    submission = answered(rubric_task(tmp_path), "An answer.")
    item = voting.item_for(next(each for each in submission.grade.verdicts.all() if each.is_judged))
    Item.objects.update(reviewers=4)
    together(lambda person: voting.cast(Item.objects.get(), person, "pass"), people[:4] * 2)
    item.refresh_from_db()
    assert (item.votes.count(), item.score) == (4, 1)


def test_an_episodes_events_are_numbered_without_gap_or_twin(annotator):
    task = music_task()
    [episode] = set(together(lambda _: lifecycle.start(task, annotator, "baseline"), range(MANY)))
    together(lambda _: [events.log(episode, "note") for _ in range(3)], range(MANY))
    assert list(episode.events.values_list("sequence", flat=True)) == list(range(1, 3 * MANY + 2))


def test_a_job_runs_once_and_has_one_grade_even_if_several_finish_it(db):
    submission = submissions.store(music_task().revision, "import", None, "a-model", answer=TUNE)
    job = submissions.request_grade(submission)
    together(runner.run, [job.pk] * MANY)
    job.refresh_from_db()
    assert (job.state, job.runs, submission.grades.count()) == ("done", 1, 1)

    job, terms = submissions.request_grade(submission), versions.official(submission)
    together(lambda _: grades.record(job, submission, terms, Outcome("fault", "Lapsed."), []), range(MANY))
    assert submission.grades.count() == 2
