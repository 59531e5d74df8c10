from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import User
from apps.episodes import headless, lifecycle
from apps.episodes.models import Episode, Purpose, State
from apps.jobs import queue, runner
from apps.jobs.models import Job
from apps.reviews.batches import claims
from apps.reviews.batches.taking import NothingLeft, next_episode
from apps.reviews.models import Claim
from apps.sandboxes.models import Sandbox
from apps.tasks.exposure import expose
from apps.tasks.models import Task
from tests.support import toys
from tests.support.answers import music_task
from tests.support.batches import finish, make_batch, tunes


def held(batch):
    return Counter(
        Claim.objects.filter(entry__batch=batch, released_at=None).values_list("entry__task", flat=True)
    )


def abandon(episode):
    lifecycle.mark_present(episode)
    Episode.objects.filter(pk=episode.pk).update(active_at=timezone.now() - timedelta(hours=25))
    claims.settle_all()


def test_next_starts_a_baseline_and_returns_to_it(lead, annotator):
    batch = make_batch(lead, tunes(2), time_limit=20)
    episode = next_episode(batch, annotator)
    stored = Episode.objects.get()
    assert (stored.purpose, stored.time_limit, stored.asks_assessment) == (Purpose.BASELINE, 1200, True)
    assert next_episode(batch, annotator) == episode


def test_every_task_gets_one_attempt_before_any_gets_two(lead):
    batch = make_batch(lead, tunes(3), attempts=2)
    given = [next_episode(batch, User.objects.create_user(f"person-{n}")).task_id for n in range(6)]
    assert len(set(given[:3])) == len(set(given[3:])) == 3


def test_the_following_task_is_theirs_if_still_free(lead, annotator, teammate, reviewer):
    batch = make_batch(lead, tunes(4))
    first, second = next_episode(batch, annotator), next_episode(batch, teammate)
    assert [(each.task_id, each.claim.following.task_id) for each in (first, second)] == [
        ("gK-0", "gK-1"),
        ("gK-2", "gK-3"),
    ]
    finish(second)
    assert next_episode(batch, teammate).task_id == "gK-3"
    assert next_episode(batch, reviewer).task_id == "gK-1"
    finish(first)
    with pytest.raises(NothingLeft):
        next_episode(batch, annotator)


def test_an_empty_queue_counts_its_reasons(client, lead, annotator, teammate):
    tasks = tunes(6)
    batch = make_batch(lead, tasks)
    next_episode(batch, teammate)
    finish(lifecycle.start(tasks[1], annotator, Purpose.PRACTICE))
    expose(annotator, tasks[2], "Reviewed")
    Task.objects.filter(pk__in=["gK-3", "gK-4"]).update(language="zh")
    Task.objects.filter(pk="gK-5").update(standing="dropped")
    client.force_login(annotator)
    page = client.post(reverse("batches:next", args=[batch.pk]), follow=True)
    assert page.context["why_empty"] == (
        "Nothing is left for you. The batch has 6 tasks: 1 already tried by you; 1 with every attempt taken; "
        "1 dropped from the dataset or excluded; 2 in a language that your account does not list; "
        "1 whose hidden material or other people's work you have seen."
    )
    assert "Nothing is left for you" in page.text


def test_giving_up_uses_an_attempt(lead, annotator, teammate):
    batch = make_batch(lead, tunes(1))
    episode = next_episode(batch, annotator)
    lifecycle.mark_present(episode)
    lifecycle.give_up(episode)
    with pytest.raises(NothingLeft, match="1 with every attempt taken"):
        next_episode(batch, teammate)


def test_an_exposed_attempt_frees_its_place(lead, annotator, teammate):
    batch = make_batch(lead, tunes(1))
    expose(annotator, next_episode(batch, annotator).task, "Reviewed")
    assert next_episode(batch, teammate).task_id == "gK-0"


def test_late_work_is_graded_but_never_passes_the_quota(lead, annotator, teammate):
    batch = make_batch(lead, tunes(1))
    late = next_episode(batch, annotator)
    abandon(late)
    next_episode(batch, teammate)
    with pytest.raises(NothingLeft):
        next_episode(batch, annotator)
    finish(late)
    claims.settle_all()
    assert late.grade is not None
    assert Claim.objects.get(released_at=None).user == teammate


@pytest.mark.parametrize("by_next", [True, False])
def test_an_expired_claim_gets_its_place_back_if_it_is_free(
    lead, annotator, by_next, django_capture_on_commit_callbacks
):
    batch = make_batch(lead, tunes(2))
    late = next_episode(batch, annotator)
    abandon(late)
    claims.settle(batch)
    assert not held(batch)
    if by_next:
        assert next_episode(batch, annotator) == late
        claims.settle(batch)
    else:
        with django_capture_on_commit_callbacks(execute=True):
            finish(late)
    assert held(batch) == {"gK-0": 1}


def test_claims_can_last_for_ever(lead, annotator, settings):
    settings.MIMO_CLAIM_HOURS = 0
    batch = make_batch(lead, tunes(1))
    abandon(next_episode(batch, annotator))
    assert held(batch) == {"gK-0": 1}


def test_a_closed_batch_only_returns_open_episodes(client, lead, annotator, teammate):
    batch = make_batch(lead, tunes(2))
    episode = next_episode(batch, annotator)
    client.force_login(lead)
    client.post(reverse("batches:close", args=[batch.pk]))
    assert next_episode(batch, annotator) == episode
    with pytest.raises(NothingLeft, match="closed"):
        next_episode(batch, teammate)
    client.post(reverse("batches:reopen", args=[batch.pk]))
    assert next_episode(batch, teammate).task_id == "gK-1"


def test_a_failed_start_frees_its_place_and_is_not_repeated(engine, lead, annotator, teammate):
    batch = make_batch(lead, [toys.code_task()])
    failed = next_episode(batch, annotator)
    queue.cancel(failed.job)
    with pytest.raises(NothingLeft, match="1 that did not start for you"):
        next_episode(batch, annotator)
    claims.settle_all()
    assert not held(batch)
    Episode.objects.filter(state=State.FAILED).update(ended_at=timezone.now() - timedelta(hours=2))
    assert next_episode(batch, annotator).state == State.STARTING


def test_full_sandboxes_cost_no_claim(engine, client, lead, annotator, settings):
    settings.MIMO_MAX_SANDBOXES = 0
    batch = make_batch(lead, [toys.code_task()])
    client.force_login(annotator)
    page = client.post(reverse("batches:next", args=[batch.pk]), follow=True)
    assert "No task was taken. All 0 sandboxes are in use." in page.text
    mixed = make_batch(lead, [toys.code_task(), music_task()])
    assert next_episode(mixed, annotator).task.family == "music"
    assert (Claim.objects.count(), Episode.objects.count(), Sandbox.objects.count()) == (1, 1, 0)


def test_the_following_image_is_prepared_meanwhile(play, lead, annotator):
    batch = make_batch(lead, [music_task(), toys.code_task()])
    first = next_episode(batch, annotator)
    prepared = runner.finish(Job.objects.get(kind="prepare_task"))
    assert (prepared.state, Sandbox.objects.count()) == (Job.State.DONE, 0)
    finish(first)
    second = next_episode(batch, annotator)
    headless.wait(second)
    assert Sandbox.objects.get().prepared_image == prepared.result


def test_clicks_in_two_batches_at_once_make_one_claim_on_a_task(transactional_db, lead, annotator):
    tasks = tunes(1)
    batches = [make_batch(lead, tasks), make_batch(lead, tasks)]

    def click(batch):
        try:
            return next_episode(batch, User.objects.get(pk=annotator.pk))
        except NothingLeft:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(click, batches)).count(None) == 1
    assert Claim.objects.count() == 1
