"""What a promotion does to grades and votes."""

import csv
import io

import pytest
from django.urls import reverse

from apps.episodes import headless
from apps.episodes.status import status_of
from apps.grading import reports as grade_reports
from apps.grading import submissions, versions
from apps.grading.models import GraderVersion
from apps.lab.changing import promoting
from apps.reviews import disputes, exhibits, queues, serving, voting
from apps.reviews.agreement import reports, rows
from apps.tasks import amendments
from tests.grading.rubrics import llm
from tests.lab.changing.forms import Form, promote, restore, saved
from tests.support.answers import TUNE, answered, grade_again, music_task, rubric_task, scores
from tests.support.folders import make_general_task
from tests.support.judge import error, verdict
from tests.support.toys import EDIT_TESTS, FIX, code_task, sh, terminal_task

pytestmark = pytest.mark.django_db(transaction=True)


def edited_version(client, family, edits):
    form = Form(client.get(reverse("lab:edit_version", args=[versions.current(family).pk])))
    return form.send(client, edits)


def promote_version(client, version):
    assert Form(client.get(reverse("lab:promote_version", args=[version.pk]))).send(client).status_code == 302


def test_votes_go_stale_at_a_promotion_and_come_back_on_undo(engineer, tmp_path, judge, lead, reviewer):
    task = rubric_task(tmp_path, ids=["reworded", "removed", "reweighted"])
    submission, unqueued = answered(task, "An answer."), answered(task, "Another.")
    queue = queues.sample(queues.judged(submission), 3, 1, lead, 1, "", {})
    for item in queue.items.exclude(item_id="removed"):
        voting.cast(item, reviewer, "fail")

    def standing():
        figures = reports.of_stored()
        return (
            figures["compared"],
            figures["votes_left_out"]["stale"],
            figures["unreviewed"],
            disputes.unsettled().count(),
            serving.progress(queue, lead)[1],
            queues.judged(unqueued).count(),
            submission.reviewed_grade.reward,
        )

    assert standing() == (before := (2, 0, 1, 2, 1, 3, 0.3333))
    draft = saved(engineer, task, {"item0-pass_anchor": "Other.", "item1-remove": "on", "item2-weight": "3"})
    assert standing() == before
    assert "1 vote goes stale" in engineer.get(reverse("lab:promote_amendment", args=[draft.pk])).text
    promote(engineer, draft)
    assert standing() == (1, 1, 0, 1, 0, 1, 0.6667)

    exported = io.StringIO()
    writer = csv.DictWriter(exported, rows.COLUMNS)
    writer.writeheader()
    writer.writerows(rows.vote_rows())
    assert reports.of_file(exported.getvalue().encode())["compared"] == 1
    listed = engineer.get(reverse("agreement:items"), {"item_gap": "stale"}).context["rows"]
    assert [row["item"].item_id for row in listed] == ["reworded"]

    assert "1 stale vote counts again" in engineer.get(reverse("lab:restore", args=[task.pk])).text
    restore(engineer, task)
    assert standing() == before


def test_a_verdict_is_reused_only_if_its_prompt_would_be_the_same(engineer, tmp_path, judge, helper_image):
    task = rubric_task(tmp_path, ids=["same", "anchor", "files", "lost"])
    judge.respond = lambda prompt: error(400) if prompt.item_id == "lost" else verdict(prompt.item_id, True)
    submission = answered(task, "An answer.")
    edits = {"item0-weight": "2", "item1-pass_anchor": "Other.", "item2-evidence": "missing.txt"}
    promote(engineer, draft := saved(engineer, task, edits))
    judge.prompts.clear()
    grade = grade_again(submission)
    assert sorted(prompt.item_id for prompt in judge.prompts) == ["anchor", "files", "lost"]
    assert grade.amendment == draft and grade.verdicts.get(item_id="same").weight == 2
    [exhibit] = exhibits.exhibits_of(voting.item_for(grade.verdicts.get(item_id="files")))
    assert (exhibit.name, exhibit.problem) == ("missing.txt", "is missing")


def test_a_promoted_version_names_its_judge_whatever_the_setting(engineer, tmp_path, judge, settings):
    task, default = rubric_task(tmp_path), versions.current("general_agent")
    for edits in ({"other_weight": "inf"}, {"prompt": " "}, {"model": ""}):
        assert edited_version(engineer, "general_agent", edits).status_code == 400
    edited_version(engineer, "general_agent", {})
    assert not GraderVersion.objects.filter(preset="").exists()
    edited_version(engineer, "general_agent", {"prompt": "Be\nstrict.", "model": "strict"})
    draft = GraderVersion.objects.get(preset="")
    assert versions.current("general_agent") == default
    assert "does not mention" in engineer.get(reverse("lab:version", args=[draft.pk])).text
    promote_version(engineer, draft)

    settings.MIMO_JUDGE_MODEL = "from-settings"
    submission = answered(task, "An answer.")
    assert (judge.requests[-1]["model"], judge.requests[-1]["messages"][0]["content"]) == (
        "strict",
        "Be\nstrict.",
    )
    promote_version(engineer, engineer.get(reverse("lab:graders")).context["earlier"])
    settings.MIMO_JUDGE_MODEL = "later"
    grade_again(submission)
    assert judge.requests[-1]["model"] == "later"


def test_music_is_graded_by_promoted_constraints_weights_and_prompt(engineer, judge):
    judge.respond = lambda prompt: scores(8)
    submission = answered(task := music_task(), TUNE)
    right = submission.grade.reward
    promote(engineer, saved(engineer, task, {"bpm": "60"}))
    assert grade_again(submission).reward < right
    edited_version(engineer, "music", {"content_weights.tempo": "0", "prompt": "Give a <score>."})
    promote_version(engineer, GraderVersion.objects.get(preset=""))
    assert grade_again(submission).reward == right
    assert judge.requests[-1]["messages"][0]["content"] == "Give a <score>."


def test_upstream_weighs_every_tier_alike_and_cuts_the_evidence(engineer, tmp_path, judge):
    items = [
        llm("head", tier="sanity"),
        llm("tail", tier="critical"),
        llm("absent", tier="critical", weight=2),
    ]
    judge.passes_when(lambda prompt: prompt.item_id in prompt.evidence)
    submission = answered(make_general_task(tmp_path, "image", items=items), "head".ljust(19_997) + "tail")
    assert submission.grade.reward == 0.6667
    promote_version(engineer, versions.upstream("general_agent"))
    grade = grade_again(submission)
    assert (grade.reward, [each["code"] for each in grade.warnings]) == (0.25, ["evidence-cut"])
    assert len(judge.prompts[-1].evidence) == 20_000


@pytest.mark.full
def test_upstream_applies_strictly_and_gives_a_corrupted_testbed_nothing(attempt, lead):
    versions.promote("code", versions.upstream("code"), None)
    grade = attempt(task := code_task(), f"{FIX}; rm -rf .git")
    assert (grade.reward, [each["code"] for each in grade.warnings]) == (0, ["testbed-corrupted"])
    loose = task.revision.spec.test_patch.replace(EDIT_TESTS, EDIT_TESTS.replace(" ONE = 1", " ONE = 7"))
    amendments.promote(
        task.revision, amendments.draft(task.revision, {"spec": {"test_patch": loose}}, lead, ""), lead
    )
    assert grade_again(grade.submission).status == "fault"
    versions.promote("code", None, lead)
    assert grade_again(grade.submission).reward == 1


@pytest.mark.parametrize(
    ("make", "edits"),
    [
        (code_task, {"test_command": "echo amended_secret"}),
        pytest.param(
            lambda: terminal_task("echo 0 > /logs/verifier/reward.txt"),
            {"file0-text": "echo amended_secret\necho 1 > /logs/verifier/reward.txt\n"},
            marks=pytest.mark.full,
        ),
    ],
)
def test_an_open_episode_is_graded_by_promoted_tests_and_shown_none(play, engineer, annotator, make, edits):
    episode = play(task := make())
    promote(engineer, saved(engineer, task, edits | {"note": "amended_secret"}))
    assert "amended_secret" not in sh(episode, "cat /tests/* 2>&1; env")
    grade = headless.hand_in(episode)
    assert grade.reward == 1
    episode.refresh_from_db()
    engineer.force_login(annotator)
    pages = [engineer.get(each.get_absolute_url(), follow=True).text for each in (task, episode)]
    assert "amended_secret" not in str([pages, status_of(episode), grade_reports.as_json(grade)])


def test_a_version_that_has_graded_only_examples_is_untried_once_there_is_real_work():
    task = music_task()
    example = answered(task, TUNE, origin="demo")
    version = versions.current(task.family)
    assert promoting.of_version(version).tried
    submissions.store(example.revision, "import", None, "a-model", answer=TUNE)
    assert not promoting.of_version(version).tried
