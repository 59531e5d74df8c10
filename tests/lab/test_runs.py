"""A draft over stored submissions, and the official regrade after its promotion."""

import threading

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.api import regrading
from apps.api.exporting.tables import TABLES, Selection
from apps.grading import submissions, versions
from apps.grading.models import Grade
from apps.jobs import queue, runner
from apps.lab.access import REASON
from apps.lab.models import Run
from apps.lab.trying import working
from apps.reviews import queues, voting
from apps.reviews.agreement.rows import vote_rows
from apps.reviews.disputes import DisputeFilter
from apps.reviews.queue_forms import QueueForm
from apps.tasks import amendments
from apps.tasks.exposure import expose, is_exposed
from tests.episodes.test_pages import make_episode
from tests.grading.rubrics import llm, rule
from tests.lab.runs import NEW, changes, counted, edited, finished, resumed, started
from tests.support.answers import TUNE, answered, music_task, rubric_task, scores
from tests.support.folders import make_general_task
from tests.support.judge import HANG, error, verdict
from tests.support.needs import eventually

pytestmark = pytest.mark.django_db(transaction=True)

ANSWERS = ["first is. second is.", "Mended. second is.", "Neither."]
MENDED = {"pass_anchor": "Mended."}


def by_anchor(prompt):
    return verdict(prompt.item_id, prompt.anchor in prompt.evidence)


@pytest.fixture(autouse=True)
def signed_in(client, lead):
    client.force_login(lead)


@pytest.fixture
def task(tmp_path, judge):
    judge.respond = by_anchor
    task = rubric_task(tmp_path)
    for answer in ANSWERS:
        answered(task, answer)
    return task


def rewards(task):
    return [each.grade.reward for each in task.submissions.order_by("created_at")]


def test_only_the_edited_item_is_asked_and_flips_are_listed_each_way(task, client, judge, lead):
    judge.respond = lambda prompt: by_anchor(prompt) if prompt.item_id == "first" else error(400)
    run = finished(client, judge, amendment=edited(task, first=MENDED).pk)
    assert run.calls == 3 and changes(run) == dict(zip(ANSWERS, ["down", "up", "same"], strict=True))
    assert rewards(task) == [1, 0.5, 0]

    page = client.get(run.get_absolute_url()).text
    assert "1 up, 1 down" in page and "Compare" not in page and not is_exposed(lead, task)
    page = client.post(run.get_absolute_url() + "?show=up", follow=True).text
    up = run.regrades.get(change="up")
    assert page.count(">Compare<") == 1 and f"?a={up.before_id}&amp;b={up.after_id}" in page
    assert up.flips == [{"id": "first", "before": 0, "after": 1}]
    assert is_exposed(lead, task) and [each.submission for each in up.submission.sightings.all()]


def test_the_count_is_what_the_judge_receives(task, client, judge):
    long = answered(task, "x" * 20_000 + " first is.")
    answered(task, "A probe.", origin="probe")
    upstream = finished(client, judge, version=versions.upstream(task.family).pk)
    assert upstream.calls == 2 and changes(upstream)[long.answer] == "down" and len(changes(upstream)) == 4
    assert finished(client, judge, amendment=edited(task, first={"weight": 3}).pk).calls == 0
    added = edited(task, first=None, third=llm("third"), seen=llm("seen", judge="vision"))
    assert finished(client, judge, amendment=added.pk).calls == 4
    assert finished(client, judge, amendment=added.pk).calls == 0
    assert finished(client, judge, amendment=added.pk, afresh="on", size=3).calls == 6
    prompt = versions.draft(task.family, {"prompt": "Be strict."}, None)
    assert finished(client, judge, version=prompt.pk, origin="probe").calls == 2
    assert counted(client, amendment=edited(task, first={"files": ["memo.md"]}).pk).calls == 4


def test_music_is_asked_again_only_for_another_prompt_or_a_gate_that_opens(client, judge):
    judge.respond = lambda prompt: scores(7)
    task, short = music_task(), TUNE.replace("A B c d | e f g e | d2 B G | c A F A | ", "")
    answered(task, TUNE), answered(task, short)
    weights = versions.draft("music", {"content_weights": {"key": 1}}, None)
    assert finished(client, judge, version=weights.pk).calls == 0
    judge.respond = lambda prompt: scores(5)
    run = finished(client, judge, version=versions.draft("music", {"model": "other"}, None).pk)
    assert (run.calls, changes(run)) == (1, {TUNE: "down", short: "same"})
    bars = amendments.draft(task.revision, {"constraints": {"bars": 6}}, None, "")
    run = finished(client, judge, amendment=bars.pk)
    assert (run.calls, changes(run)) == (1, {TUNE: "down", short: "up"})


def test_rules_run_again_only_if_their_code_changed(tmp_path, client, judge, helper_image):
    code = "def gate(workspace):\n    return {'score': %d}\n"
    task = make_general_task(
        tmp_path, "image", items=[rule("gate", gate=True), llm("one")], check_code=code % 0
    )
    submission = answered(task, "An answer.")
    run = finished(client, judge, amendment=edited(task, one=MENDED).pk)
    assert run.calls == 0 and not run.regrades.get().after.steps.exists()
    opened = amendments.draft(task.revision, {"check_code": code % 1}, None, "")
    plan = counted(client, amendment=opened.pk)
    assert (plan.least, plan.most) == (0, 1)
    draft = finished(client, judge, amendment=opened.pk).regrades.get().after
    amendments.promote(task.revision, opened, None)
    finished(client, judge, task=task.pk)
    assert submission.grade.reward == 1 and submission.grade.steps.get().output == draft.steps.get().output
    assert submission.grade.effects.content == draft.effects.content


def test_a_sample_follows_its_seed_and_a_changed_count_starts_nothing(task, client):
    fields = {"amendment": edited(task, first=MENDED).pk}
    drawn = [tuple(counted(client, **fields, size=1, seed=seed).chosen) for seed in (0, *range(30))]
    assert drawn[0] == drawn[1] and len(set(drawn)) > 1
    shown = counted(client, **fields).token
    answered(task, "A late one.")
    assert "Nothing was started" in client.post(NEW, {**fields, "shown": shown}).text
    assert not Run.objects.exists()


def test_a_bad_scope_is_explained(task, client):
    version = versions.upstream(task.family).pk
    for fields, message in (
        ({}, "Choose a draft"),
        ({"version": "x"}, "Select a valid choice"),
        ({"version": version, "task": "none"}, "No task has this id"),
        ({"version": version, "task": music_task().pk}, "That is not a"),
        ({"version": version, "size": 10**6}, "less than or equal to 5000"),
        ({"version": version, "origin": "human"}, "No graded submission"),
    ):
        page = client.post(NEW, fields).text
        assert message in page and "Start the run" not in page


def test_promotion_takes_over_what_was_seen_and_undoing_restores_the_old(task, client, judge, reviewer):
    item = voting.item_for(task.submissions.get(answer=ANSWERS[0]).grade.verdicts.get(item_id="first"))
    voting.cast(item, reviewer, "pass")
    amendment = edited(task, first=MENDED)
    draft = finished(client, judge, amendment=amendment.pk)
    answered(task, "Mended. Late.")
    assert not counted(client, task=task.pk).chosen
    amendments.promote(task.revision, amendment, None)
    assert "4 submissions of this task were graded under" in " ".join(
        client.get(draft.get_absolute_url()).text.split()
    )

    judge.passes_when(lambda prompt: "Late" in prompt.evidence)  # it would now answer otherwise
    official = finished(client, judge, task=task.pk)
    assert official.calls == 1 and changes(official) == changes(draft) | {"Mended. Late.": "up"}
    assert rewards(task) == [0.5, 1, 0, 0.5] and not counted(client, task=task.pk).chosen
    item.refresh_from_db()
    assert item.stale

    amendments.promote(task.revision, None, None)
    assert finished(client, judge, family=task.family).calls == 0 and rewards(task) == [1, 0.5, 0, 0]
    item.refresh_from_db()
    assert not item.stale


def test_faults_and_pending_grades_stand_apart(task, client, judge, monkeypatch):
    amendment = edited(task, first=MENDED)
    judge.respond = lambda prompt: error(400) if "first is" in prompt.evidence else by_anchor(prompt)
    page = client.get(finished(client, judge, amendment=amendment.pk).get_absolute_url())
    summary = page.context["summary"]
    assert (summary["n_fault"], summary["n_down"], summary["items_down"], summary["compared"]) == (1, 0, 0, 2)
    assert (summary["mean_before"], summary["mean_after"]) == (0.25, 0.5)

    amendments.promote(task.revision, amendment, None)
    assert finished(client, judge, task=task.pk).calls == 1
    assert rewards(task) == [1, 1, 0] and len(counted(client, task=task.pk).chosen) == 1

    monkeypatch.delenv("OPENAI_API_KEY")
    run = finished(client, judge, amendment=edited(task, second=MENDED).pk)
    assert run.calls == 0 and set(changes(run).values()) == {"pending"}


def test_a_regrade_stops_when_its_terms_are_undone(task, client):
    amendments.promote(task.revision, edited(task, first=MENDED), None)
    run = started(client, task=task.pk)
    amendments.promote(task.revision, None, None)
    assert "A later promotion" in runner.finish(run.job).error and Grade.objects.count() == 3


def test_a_run_is_cancelled_and_resumed_without_repeating_or_blocking(task, client, judge, settings):
    settings.MIMO_GRADING_WORKERS = 1
    judge.respond = lambda prompt: HANG if "Mended" in prompt.evidence else by_anchor(prompt)
    run = started(client, amendment=edited(task, first=MENDED).pk)
    assert queue.KINDS[run.job.kind].lane not in {
        queue.KINDS[kind].lane for kind in ("grade", "archive_snapshot")
    }
    thread = threading.Thread(target=lambda: (runner.run(run.job_id), connection.close()))
    thread.start()
    eventually(lambda: len(judge.requests) == 8)
    client.post(reverse("jobs:cancel", args=[run.job_id]))
    thread.join()
    assert "2 are left" in client.get(run.get_absolute_url()).text
    judge.respond = by_anchor
    assert resumed(client, run).state == "done" and len(judge.requests) == 10
    run.job.state = "queued"  # as if the server had died before it could say so
    run.job.save()
    assert runner.finish(run.job).state == "done" and Grade.objects.filter(kind="draft").count() == 3


def test_a_run_stops_when_everything_faults(task, client, judge, settings, monkeypatch):
    settings.MIMO_GRADING_WORKERS = 1
    monkeypatch.setattr(working, "FAULTS_IN_A_ROW", 2)
    judge.respond = lambda prompt: error(401)
    run = started(client, amendment=edited(task, first=MENDED).pk)
    assert "2 faults in a row" in runner.finish(run.job).error and "401" in run.job.error
    assert list(changes(run).values()).count("") == 1


def test_a_draft_grade_shows_nowhere_outside_the_lab(tmp_path, client, judge, lead, reviewer):
    task = rubric_task(tmp_path)
    submission = answered(task, "An answer.", lead, "human")
    episode = make_episode(task, lead, "submitted", accepted=submission)
    episode.submissions.add(submission)
    voting.cast(voting.item_for(submission.grade.verdicts.first()), reviewer, "fail")
    expose(lead, task, REASON)
    voting.note_sighting(lead, submission)

    def outside():
        tables = {name: list(table.slices(Selection())) for name, table in TABLES.items()}
        shown = client.get(reverse("api:submission", args=[submission.pk])).context
        return (
            *(tables, list(vote_rows()), list(queues.judged()), list(submission.review_items.values())),
            *(list(shown["grades"]), shown["job"], submission.grade, submission.reviewed_grade),
            *(str(QueueForm()["tier"]), str(QueueForm()["version"]), str(DisputeFilter()["tier"])),
            *(episode.events.count(), client.get(episode.get_absolute_url()).context["grade"]),
        )

    before = outside()
    judge.passes_when(lambda prompt: False)
    finished(client, judge, version=versions.draft(task.family, {"model": "other"}, None).pk)
    amendment = edited(task, first=MENDED | {"tier": "drafted"})
    assert finished(client, judge, amendment=amendment.pk, afresh="on").regrades.get().after.reward == 0
    job = submissions.request_grade(submission, terms=versions.draft_terms(submission, amendment=amendment))
    assert outside() == before and regrading.open_job(submission) is None
    job.runs = runner.MAX_RUNS
    job.save()
    assert (runner.finish(job).grade.kind, job.grade.status) == ("draft", "fault") and outside() == before


def test_peoples_verdicts_stand_beside_the_judges_and_are_listed_once(task, client, lead, reviewer):
    submission = task.submissions.get(answer="Neither.")
    for each in submission.grade.verdicts.all():
        voting.cast(voting.item_for(each), reviewer, "pass")
    expose(lead, task, REASON)
    page = client.get(reverse("lab:grade", args=[submission.grade.pk])).text
    assert page.count("People's verdict: pass") == 2
    listed = client.get(reverse("lab:task", args=[task.pk])).context["page"][0].grades.all()
    assert [(grade.kind, grade.reward) for grade in listed] == [("reviewed", 1), ("official", 0)]


def test_the_default_is_the_first_version_whichever_is_asked_for_first():
    assert (versions.upstream("code").number, versions.default("code").number) == (2, 1)


def test_one_item_or_all_are_rerun_as_a_draft(task, client, judge, lead):
    submission = task.submissions.get(answer=ANSWERS[0])
    grade, amendment = submission.grade, edited(task, first=MENDED)
    url = reverse("lab:rerun", args=[grade.pk])
    assert client.post(url).status_code == 403
    expose(lead, task, REASON)

    def rerun(**fields):
        del judge.prompts[:]
        waiting = client.post(url, fields).url
        assert "Rerunning" in client.get(waiting).text
        result = runner.finish(runner.claimable().get()).grade
        assert client.get(waiting).url.endswith(f"?a={grade.pk}&b={result.pk}") and result.kind == "draft"
        return sorted(prompt.item_id for prompt in judge.prompts), result.reward

    judge.passes_when(lambda prompt: False)
    first, second = grade.verdicts.values_list("pk", flat=True)
    assert rerun() == (["first", "second"], 0)
    assert rerun(verdict=second) == (["second"], 0.5)  # the other is this grade's, not the rerun's
    assert rerun(verdict=first, terms=f"amendment-{amendment.pk}") == (["first"], 0.5)
    assert judge.prompts[0].anchor == "Mended." and submission.grade == grade
    assert client.post(url, {"terms": "amendment-0"}).url == reverse("lab:grade", args=[grade.pk])


def test_queries_do_not_grow_with_the_submissions(task, client, judge, lead):
    expose(lead, task, REASON)

    def queries():
        amendment = edited(task, first={"weight": 7})
        url = finished(client, judge, amendment=amendment.pk).get_absolute_url()
        client.get(url)
        with CaptureQueriesContext(connection) as made:
            counted(client, amendment=amendment.pk), client.get(url), client.get(reverse("lab:runs"))
        return len(made)

    queries()
    few = queries()
    for number in range(3):
        answered(task, f"first is. {number}")
    assert queries() == few
