"""What counts as a baseline, and a lead's figures."""

from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from apps.episodes.baselines import baselines
from apps.episodes.models import Episode
from apps.reviews.batches import claims
from apps.reviews.dashboard import attempts, progress
from apps.reviews.dashboard.figures import Mean
from apps.reviews.models import Claim, Sighting
from apps.tasks.exposure import is_exposed
from apps.tasks.models import Task
from tests.support.answers import music_task
from tests.support.attempts import attempt, batch_of, grade, submit


@pytest.fixture
def tasks(db):
    return [music_task(f"gK-{number}") for number in range(6)]


@pytest.fixture
def show(client, lead):
    client.force_login(lead)

    def show(batch=None):
        return client.get(
            reverse("batches:dashboard", args=[batch.pk]) if batch else reverse("batches:baselines")
        )

    return show


def counts(parts):
    return {part.label: part.count for part in parts if part.count}


def test_only_a_first_unexposed_baseline_attempt_counts(tasks, annotator, teammate):
    first = attempt(tasks[0], annotator, "given_up")
    attempt(tasks[0], annotator, 1)
    another_persons = attempt(tasks[0], teammate, 1)
    attempt(tasks[1], annotator, 1, purpose="practice")
    attempt(tasks[1], annotator, 1)
    attempt(tasks[2], annotator, 1, exposed=True)
    attempt(tasks[3], annotator, 1, origin="demo")
    attempt(tasks[4], annotator, "failed", seconds=0)
    attempt(tasks[4], annotator, "given_up", seconds=0)
    after_false_starts = attempt(tasks[4], annotator, 0)
    assert set(baselines(Episode.objects.all())) == {first, another_persons, after_false_starts}


def test_the_mean_is_over_tasks_and_nothing_without_a_reward_is_a_zero(show, tasks, annotator, teammate):
    attempt(tasks[0], annotator, 1, seconds=100, said=(5, "yes"))
    regraded = attempt(tasks[0], teammate, "fault", seconds=200, said=(5, "no"))
    grade(regraded.accepted, 1)
    grade(regraded.accepted, 0, kind="draft")
    attempt(tasks[1], annotator, 0.25, seconds=300, said=(2, "unsure"))
    attempt(tasks[1], annotator, 1, seconds=5)
    for task, result in zip(tasks[2:], ("pending", "fault", "given_up", "expired"), strict=True):
        attempt(task, annotator, result, seconds=700)
    page = show()
    [(_, music)] = page.context["families"]
    assert (music.mean.value, music.mean.over_attempts, music.mean.tasks) == (0.625, 0.75, 2)
    assert (music.mean_with_zeros.value, music.mean_with_zeros.tasks) == (1.25 / 4, 4)
    assert music.mean.attempts + sum(counts(music.left_out).values()) == 8
    assert (music.median_seconds, len(music.seconds)) == (300, 5)
    assert counts(music.reward_chart.parts) == {"<0.5": 1, "1": 2}
    assert counts(music.time_chart.parts) == {"<2": 1, "<5": 1, "<10": 1, "<20": 2}
    assert {level: mean.value for level, mean in page.context["confidence"] if mean} == {2: 0.25, 5: 1}
    assert [(task, each.unfair, each.assessed) for task, each in page.context["unfair"]] == [("gK-0", 1, 2)]
    for words in ("Over attempts it is 0.750", "counted as 0", "1 with a grader fault", "7 of 8 episodes"):
        assert words in page.text


@pytest.mark.parametrize(("won", "low", "high"), [(0, 0, 0.3085), (5, 0.1871, 0.8129), (10, 0.6915, 1)])
def test_the_interval_is_that_of_the_binomial_tables(won, low, high):
    estimate = Mean((str(task), float(task < won)) for task in range(10)).estimate
    assert (estimate.low, estimate.high) == pytest.approx((low, high), abs=1e-4)


def test_progress_adds_up_to_the_attempts_wanted(show, tasks, lead, annotator, teammate):
    batch = batch_of(lead, tasks, attempts=2)
    Task.objects.filter(pk="gK-4").update(language="zh")
    Task.objects.filter(pk="gK-5").update(standing="dropped")
    for task, result in zip(tasks, (1, "pending", "given_up", "active"), strict=False):
        attempt(task, annotator, result, batch)
    attempt(tasks[0], teammate, "failed", batch, seconds=0)
    attempt(tasks[1], teammate, 1)
    claims.settle(batch)
    page = show(batch)
    found = page.context["progress"]
    assert counts(found.chart.parts) == {
        **dict.fromkeys(("graded", "awaiting a verdict", "given up", "in progress"), 1),
        **{"free": 4, "that nobody can read": 2, "on withdrawn tasks": 2},
    }
    assert found.title.startswith("3 of 12 ") and found.history.parts[-1].count == 3
    assert counts(found.returned) == {"that did not start": 1}
    assert "Nobody reads Chinese" in page.text


@pytest.mark.parametrize(
    ("hours", "expected"),
    [
        ((0, 0.2, 2), [("10:00", 2), ("11:00", 2), ("12:00", 3)]),
        ((0, 13.5, 48), [("1 Mar", 1), ("2 Mar", 2), ("3 Mar", 3)]),
        ((0, 240), [("1 Mar", 1), ("3 Mar", 1), ("5 Mar", 1), ("7 Mar", 1), ("9 Mar", 1), ("11 Mar", 2)]),
    ],
)
def test_progress_over_time_is_a_running_total(tasks, lead, annotator, hours, expected):
    start = datetime(2026, 3, 1, 10, 30, tzinfo=UTC)
    for task, hour in zip(tasks, hours, strict=False):
        attempt(task, annotator, 1, ended_at=start + timedelta(hours=hour))
    chart, _ = progress.history(attempts.read(Episode.objects.all(), lead))
    assert [(part.label, part.count) for part in chart.parts] == expected


def test_who_is_stuck_and_why(show, tasks, annotator, teammate, reviewer):
    for task in tasks[:3]:
        attempt(task, teammate, 1, seconds=600)
    attempt(tasks[3], teammate, "active", seconds=1100)
    refused = attempt(tasks[4], annotator, "active")
    submit(refused, "rejected"), submit(refused, "rejected")
    attempt(tasks[0], reviewer, "failed", seconds=0, reason="Long forgotten.")
    attempt(tasks[0], reviewer, "given_up")
    expected = {
        attempt(tasks[0], annotator, "active", seconds=1500): "2.5 times the family's median, of 3 attempts",
        attempt(
            tasks[1], annotator, "active", active_at=timezone.now() - timedelta(minutes=12)
        ): "Idle for 12",
        attempt(tasks[2], annotator, "stopped", reason="Disk full."): "Disk full.",
        attempt(tasks[3], annotator, "active", seconds=540, time_limit=600): "1 of 10 minutes left",
        attempt(tasks[5], annotator, "failed", seconds=0, reason="No image."): "Did not start. No image.",
        refused: "2 submissions refused",
    }
    page = show()
    found = dict(list(page.context["stuck"]))
    assert found.keys() == expected.keys()
    for episode, [sign] in found.items():
        assert expected[episode] in sign and reverse("episodes:watch", args=[episode.pk]) in page.text


def test_rewards_and_comments_by_task_each_wait_for_their_button(client, show, tasks, lead, annotator):
    batch = batch_of(lead, tasks)
    first = attempt(tasks[0], annotator, 0.4321, batch, said=(3, "no", "<b>The trick</b>"))
    attempt(tasks[1], annotator, 0.5, batch)
    attempt(tasks[5], annotator, 0.5)
    url = reverse("batches:by_task", args=[batch.pk])
    for page in (show(batch), client.get(url)):
        assert "0.432" not in page.text and "The trick" not in page.text
    assert not Sighting.objects.exists()
    for _ in range(2):
        page = client.post(url, {"show": "rewards"}, follow=True)
    assert "0.4321" in page.text and "The trick" not in page.text
    assert Sighting.objects.count() == 2 and first.accepted.sightings.get().user == lead
    assert not lead.exposures.exists()
    attempt(tasks[2], annotator, 0.1234, batch)
    page = client.get(url, {"order": "reward"})
    assert "0.1234" not in page.text and [row.id for row in page.context["page"]][:3] == [
        "gK-0",
        "gK-1",
        "gK-2",
    ]
    assert "&lt;b&gt;The trick" in client.post(url, {"show": "comments"}, follow=True).text
    assert [is_exposed(lead, task) for task in tasks[:2]] == [True, False]


def test_a_lead_does_not_learn_their_own_score_before_assessing(client, show, tasks, lead):
    own = attempt(tasks[0], lead, 0.432, asks_assessment=True)
    assert [each.reward for each in attempts.read(attempts.episodes_of(None), lead)] == [None]
    table = client.post(reverse("batches:baselines_by_task"), {"show": "rewards"})
    assert show().url == table.url == own.get_absolute_url()


def test_more_attempts_take_no_more_queries(client, show, tasks, lead, annotator, teammate):
    batch = batch_of(lead, tasks, attempts=2)
    assert "no attempts yet" in show(batch).text

    def queries():
        with CaptureQueriesContext(connection) as made:
            show(batch), client.get(reverse("batches:by_task", args=[batch.pk]))
        return len(made)

    attempt(tasks[0], annotator, 1, batch)
    few = queries()
    for task in tasks[1:]:
        attempt(task, annotator, 1, batch, said=(1, "no", "Why"))
        attempt(task, teammate, "stopped", batch)
    assert Claim.objects.count() == 11 and queries() == few


def test_the_dashboard_shows_a_part_only_once_it_has_something_to_say(show, tasks, annotator):
    parts = ("no attempts yet", "Mean reward", "counted as 0", "Left out")
    assert [part for part in parts if part in show().text] == ["no attempts yet"]
    attempt(tasks[0], annotator, 1)
    assert [part for part in parts if part in show().text] == ["Mean reward"]
    attempt(tasks[1], annotator, "given_up")
    assert [part for part in parts if part in show().text] == ["Mean reward", "counted as 0", "Left out"]


def test_only_leads_see_the_figures(client, reviewer):
    client.force_login(reviewer)
    for name in ("batches:baselines", "batches:baselines_by_task", "api:export"):
        assert client.get(reverse(name)).status_code == 403
