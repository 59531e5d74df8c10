"""Stored grades of knowledge work, and their page."""

import json

import pytest
from django.urls import reverse

from apps.episodes.models import State
from apps.grading import reports, submissions
from apps.grading.models import Exchange
from apps.jobs import runner
from apps.tasks.exposure import is_exposed
from apps.tasks.folders import obtain
from tests.episodes.test_pages import make_episode, read, reveal
from tests.grading.rubrics import llm
from tests.support.folders import MARKER, make_general_task
from tests.support.judge import KEY, error, says

pytestmark = pytest.mark.django_db(transaction=True)

GIVEN = json.dumps({"id": "given", "verdict": "fail", "reason": "Half an emoji: \ud83d"})


def answered(task, solver, answer="It is **100.50**. <script>alert(1)</script>"):
    submission = submissions.store(task.revision, "import", solver, "", answer=answer, folder=obtain(task))
    episode = make_episode(task, solver, State.SUBMITTED, accepted=submission)
    episode.submissions.add(submission)
    return episode


def run(episode, labels=None):
    job = submissions.request_grade(episode.accepted)
    runner.finish(job, lambda label, *amount: labels is None or labels.append(label))
    return job.grade


def test_a_retry_asks_only_for_what_is_missing(tmp_path, judge, lead, client, settings):
    episode = answered(make_general_task(tmp_path, "image", items=[llm("given"), llm("lost")]), lead)

    def half(prompt):
        return error(500, KEY) if prompt.item_id == "lost" else says(GIVEN)

    judge.respond = half
    assert [run(episode).status for _ in range(2)] == ["fault", "fault"]
    judge.passes_when(lambda prompt: True)
    assert run(episode).reward == 0.5
    assert sorted(prompt.item_id for prompt in judge.prompts) == ["given"] + ["lost"] * 9
    assert Exchange.objects.count() == 10 and KEY not in str(list(Exchange.objects.values()))
    reveal(client, lead, episode)
    assert "kept from an earlier run" in read(client, lead, episode)

    assert run(episode).reward == 1  # after a reward, everything is asked afresh
    judge.respond = half
    fault = run(episode)
    settings.MIMO_JUDGE_MODEL = "another"
    judge.passes_when(lambda prompt: True)
    other = run(episode)
    assert other.reward == 1 and judge.requests[-1]["model"] == "another"
    assert [grade.grader_version.options["model"] for grade in (fault, other)] == ["gpt-5-mini", "another"]


def test_a_solver_sees_the_range_and_then_the_reward_but_no_item(
    tmp_path, helper_image, judge, annotator, client, monkeypatch
):
    episode, labels = answered(make_general_task(tmp_path, helper_image), annotator), []
    with monkeypatch.context() as without_judge:
        without_judge.delenv("OPENAI_API_KEY")
        report = reports.as_json(run(episode, labels))
        pending = read(client, annotator, episode)
    assert [report[key] for key in ("status", "reward", "reward_min", "reward_max")] == [
        "pending",
        None,
        0,
        0.6,
    ]
    assert [(item["score"], item["weight"]) for item in report["items"]] == [(None, 3), (0, 2)]
    assert "between 0 and 0.6" in pending and "Grade again" not in pending
    assert "Grade again" in read(client, annotator, episode)

    run(episode, labels)
    page = read(client, annotator, episode)
    assert "Reward 0.6" in page and "<strong>100.50</strong>" in page and "<script>alert" not in page
    for secret in (MARKER, "check_posted", "meets the anchor"):
        assert secret not in pending + page + json.dumps(labels)
    assert reveal(client, annotator, episode).status_code == 403
    step = episode.accepted.grade.steps.get()
    assert client.get(reverse("episodes:step", args=[episode.pk, step.pk])).status_code == 404


def test_a_lead_sees_each_item_after_revealing_the_rubric(tmp_path, judge, lead, client):
    items = [llm(f"<i>{MARKER}", tier="critical"), llm("second", tier="sanity")]
    episode = answered(task := make_general_task(tmp_path, "image", items=items), lead)
    run(episode)
    assert MARKER not in (page := read(client, lead, episode)) and "Reveal the rubric" in page
    reveal(client, lead, episode)
    page = read(client, lead, episode)
    shown = ["weight 3", "75% of the reward", "Is second there?", "second is.", "meets the anchor"]
    for text in [*shown, "chat.completion", "120 tokens in", "No table was changed", f"&lt;i&gt;{MARKER}"]:
        assert text in page
    assert f"<i>{MARKER}" not in page and is_exposed(lead, task)
