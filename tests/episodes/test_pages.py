import gzip
import html
import re

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Role
from apps.episodes import events
from apps.episodes.models import Episode, Event, State
from apps.episodes.templatetags.episodes import reward
from apps.episodes.views.timeline import describe
from apps.grading.models import Grade, GraderVersion, Step, Submission, Verdict
from apps.jobs.models import Job
from apps.sandboxes.engine import connection
from apps.tasks.exposure import expose, is_exposed
from tests.support import rows

SECRET = "test_the_secret_name"


@pytest.fixture
def task(db):
    return rows.make_task(rows.spec_of(rows.code_row(brief="Add two numbers\n\nThe carry is dropped.")))


@pytest.fixture
def engine_problem(monkeypatch):
    """What the page is told about the engine; these tests need none."""
    problem = []
    monkeypatch.setattr(connection, "problem", lambda: "".join(problem))
    return problem


def make_episode(task, solver, state=State.GIVEN_UP, **fields):
    is_open = state in (State.ACTIVE, State.PAUSED)
    return Episode.objects.create(
        task=task,
        revision=task.revision,
        solver=solver,
        solver_name=solver.username,
        purpose="baseline",
        state=state,
        ended_at=None if is_open else timezone.now(),
        **fields,
    )


def graded(task, solver, output=SECRET, **fields):
    submission = Submission.objects.create(task=task, revision=task.revision, origin="human", author=solver)
    grade = Grade.objects.create(
        submission=submission,
        job=Job.objects.create(kind="grade", state="done"),
        revision=task.revision,
        grader_version=GraderVersion.objects.get_or_create(family="code", number=1)[0],
        **{"status": "graded", "reward": 0, "summary": "The tests failed.", **fields},
    )
    Step.objects.create(
        grade=grade,
        name="Run the tests",
        command=f"pytest -k {SECRET}",
        exit_code=1,
        seconds=1,
        output=ContentFile(gzip.compress(output.encode()), "output.gz"),
    )
    episode = make_episode(task, solver, State.SUBMITTED, accepted=submission)
    episode.submissions.add(submission)
    return episode


def read(client, user, page):
    client.force_login(user)
    response = client.get(page if isinstance(page, str) else page.get_absolute_url())
    assert response.status_code == 200
    return response.text


def step_urls(episode):
    step = episode.grade.steps.get()
    return [reverse(name, args=[episode.pk, step.pk]) for name in ("episodes:step", "episodes:step_output")]


def reveal(client, user, episode):
    client.force_login(user)
    return client.post(reverse("episodes:reveal", args=[episode.pk]))


def default_purpose(client, user, task):
    return re.search(r'value="(\w+)" checked', read(client, user, task))[1]


def test_baseline_is_the_default_only_for_a_first_unexposed_attempt(
    client, task, annotator, teammate, engine_problem
):
    make_episode(task, annotator, State.FAILED)
    assert default_purpose(client, annotator, task) == "baseline"
    make_episode(task, annotator, banked_seconds=5)
    assert default_purpose(client, annotator, task) == "practice"
    assert default_purpose(client, teammate, task) == "baseline"
    expose(teammate, task, "Reviewed it")
    assert default_purpose(client, teammate, task) == "practice"


def test_an_open_episode_is_continued_and_not_started_again(client, task, annotator, engine_problem):
    episode = make_episode(task, annotator, State.ACTIVE)
    page = read(client, annotator, task)
    assert f'href="{episode.get_absolute_url()}">Continue' in page
    assert ">Start</button>" not in page


def test_the_task_page_says_why_it_cannot_be_started(client, task, annotator, engine_problem):
    engine_problem.append("No container engine answers.")
    page = read(client, annotator, task)
    assert "No container engine answers." in page and "disabled>Start" in page
    music = read(client, annotator, rows.make_task(rows.spec_of(rows.music_row())))
    assert "No container engine answers." not in music and 'primary">Start' in music


def test_the_list_has_my_episodes_with_open_ones_first(client, task, annotator, teammate):
    oldest = make_episode(task, annotator, State.PAUSED)
    ended = [make_episode(task, annotator) for _ in range(50)]
    make_episode(task, teammate)
    pages = [read(client, annotator, f"/episodes/?page={number}") for number in (1, 2)]
    listed = [re.findall(r'href="/episodes/([\w-]{36})/"', page) for page in pages]
    assert listed == [[str(each.pk) for each in [oldest, *ended[:0:-1]]], [str(ended[0].pk)]]


def test_the_workbench_holds_the_rules_and_not_the_brief(client, task, annotator):
    page = read(client, annotator, make_episode(task, annotator, State.ACTIVE))
    assert 'id="rules"' in page
    assert "The carry is dropped" not in page


@pytest.mark.parametrize(("reason", "listed"), [("The tests failed.", False), ("It timed out.", True)])
def test_a_lone_check_is_listed_only_if_it_adds_to_the_summary(client, task, annotator, reason, listed):
    episode = graded(task, annotator)
    Verdict.objects.create(grade=episode.grade, item_id="tests", score=0, weight=1, detail=reason)
    page = read(client, annotator, episode)
    assert page.count(reason) == 1
    assert ("<th>Check</th>" in page) == listed


def test_the_next_random_task_is_one_that_i_can_read(client, task, annotator):
    rows.make_task(rows.spec_of(rows.code_row("chinese", "两个数相加的结果不对，请修复。")))
    page = read(client, annotator, graded(task, annotator))
    address = html.unescape(re.search(r'href="([^"]+)">Next random task', page)[1])
    assert client.get(address).url == task.get_absolute_url()
    annotator.languages = ["en", "zh"]
    annotator.save()
    assert "language=zh" in read(client, annotator, graded(task, annotator))


def test_an_episode_is_not_found_by_anybody_else(client, task, annotator, lead):
    episode = graded(task, annotator)
    assert reveal(client, lead, episode).status_code == 404
    assert client.get(episode.get_absolute_url()).status_code == 404


@pytest.mark.parametrize(("status", "words"), [("fault", "Grader fault"), ("pending", "Awaiting a verdict")])
def test_a_grade_without_a_reward_is_never_shown_as_zero(client, task, annotator, status, words):
    episode = graded(task, annotator, status=status, reward=None)
    for page in (read(client, annotator, episode), read(client, annotator, "/episodes/")):
        assert words in page and "Reward" not in page
    assert ("Grade again" in read(client, annotator, episode)) == (status == "fault")


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.0, "0"), (1.0, "1"), (10.0, "10"), (2 / 3, "0.6667"), (0.99999, "0.99999"), (0.0001, "0.0001")],
)
def test_a_near_miss_is_not_rounded_to_the_mark(value, text):
    assert reward(value) == text


def test_a_rubric_item_shows_its_score_alone(client, task, annotator):
    episode = graded(task, annotator)
    Verdict.objects.create(
        grade=episode.grade, item_id=SECRET, item_hash="a", score=0.25, weight=1, detail=SECRET
    )
    page = read(client, annotator, episode)
    assert "0.25" in page and SECRET not in page


def test_an_annotator_can_neither_reveal_nor_fetch_a_step(client, task, annotator):
    episode = graded(task, annotator)
    assert SECRET not in read(client, annotator, episode)
    assert reveal(client, annotator, episode).status_code == 403
    assert [client.get(url).status_code for url in step_urls(episode)] == [404, 404]
    assert not is_exposed(annotator, task)


def test_revealing_is_deliberate_logged_once_and_for_one_episode(client, task, lead):
    episode, other = graded(task, lead), graded(task, lead)
    under_way = make_episode(task, lead, State.ACTIVE)
    assert SECRET not in read(client, lead, episode)
    assert [client.get(url).status_code for url in step_urls(episode)] == [404, 404]
    assert client.get(reverse("episodes:reveal", args=[episode.pk])).status_code == 405

    reveal(client, lead, episode)
    reveal(client, lead, episode)
    assert SECRET in read(client, lead, episode) and SECRET in read(client, lead, step_urls(episode)[0])
    assert is_exposed(lead, task) and episode.events.filter(kind="revealed").count() == 1
    assert list(Episode.objects.filter(exposed=True)) == [under_way]
    borrowed = reverse("episodes:step", args=[episode.pk, other.grade.steps.get().pk])
    assert client.get(borrowed).status_code == 404

    lead.role = Role.ANNOTATOR
    lead.save()
    assert SECRET not in read(client, lead, episode)


def test_only_the_end_of_a_long_output_is_shown(client, task, lead):
    episode = graded(task, lead, output="the start" + "." * 3_000_000 + "<the end>")
    reveal(client, lead, episode)
    tail = read(client, lead, step_urls(episode)[0])
    assert "&lt;the end&gt;" in tail and "the start" not in tail
    assert "Only the end is shown" in tail and len(tail) < 70_000


def test_the_timeline_is_paged_and_stays_text(client, task, annotator):
    episode = make_episode(task, annotator)
    for number in range(51):
        events.log(episode, "downloaded", path=f"<i>{number}</i>")
    second = read(client, annotator, f"{episode.get_absolute_url()}?page=2")
    assert re.findall(r"Downloaded (\S+)</span>", second) == ["&lt;i&gt;50&lt;/i&gt;"]


@pytest.mark.parametrize(
    ("kind", "data", "words"),
    [
        ("tool", {"name": "bash", "arguments": {"command": "ls"}, "exit_code": 2}, "Ran ls (exit code 2)"),
        ("tool", {"name": "view", "arguments": {"path": "a.py"}, "error": True}, "Could not view a.py"),
        ("graded", {"status": "graded", "reward": 1.0, "summary": "Passed."}, "Graded: reward 1. Passed."),
        ("graded", {"status": "fault", "reward": None, "summary": "Lost."}, "Grader fault, no score. Lost."),
        ("reverted", {"paths": ["a", "b"]}, "Reverted a, b"),
        ("gave_up", {}, "Gave up"),
    ],
)
def test_events_are_put_in_plain_words(kind, data, words):
    assert describe(Event(kind=kind, data=data)).words == words
