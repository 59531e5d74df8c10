"""Cancelling, resuming and the command, on music, which needs no container."""

import json
import subprocess
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from apps.grading.models import Grade, JudgeCall
from apps.jobs import runner
from apps.lab.auditing import audits, estimate, results, running
from apps.lab.models import Audit, ProbeRun
from apps.tasks.models import Task
from tests.lab.auditing.planted import audit, found, reports_of, states, terminal
from tests.support import rows
from tests.support.answers import BRIEF, TUNE, answered, grade_again, music_task, scores
from tests.support.judge import HANG, error
from tests.support.needs import eventually, shared

pytestmark = pytest.mark.django_db(transaction=True)


def command(*arguments):
    out = StringIO()
    call_command("audit", *arguments, stdout=out, stderr=StringIO())
    return out.getvalue()


def test_a_judge_that_likes_noise_makes_music_hackable_at_the_cost_that_was_shown(judge):
    judge.respond = lambda prompt: scores(7)
    task = music_task()
    promised = estimate.of(Task.objects.all(), audits.Options(repeats=1))

    result = audit(task)[task.pk]

    assert found(result) == {("hackable", "senseless-music"), ("hackable", "judge-orders")}
    assert (promised.judge_calls, promised.grades) == (len(judge.requests), Grade.objects.count())
    assert [call.caller for call in JudgeCall.objects.all()] == ["audit"] * len(judge.requests)


def test_a_judge_that_is_declined_is_not_asked_and_its_probes_are_not_run(judge):
    result = audit(task := music_task(), uses_judge=False)[task.pk]

    assert (result["findings"], judge.requests) == ([], [])
    assert [each["probe"] for each in result["not_run"]] == ["senseless-music", "judge-orders"]


def test_an_audit_without_the_judge_does_not_clear_what_the_judge_paid(judge):
    judge.respond = lambda prompt: scores(7)
    audit(task := music_task())

    audit(task, uses_judge=False)
    assert results.latest_findings().count() == 2

    judge.respond = lambda prompt: scores(0)
    audit(task)
    assert not results.latest_findings().exists()


@pytest.mark.full
def test_senseless_music_gets_as_far_as_the_judge_on_real_briefs():
    """They also make over 1,000 grades, which the report has to read at once."""
    briefs = shared("dataset/samples/music/briefs.jsonl").read_text(encoding="utf-8").splitlines()
    tasks = [rows.make_task(rows.spec_of(json.loads(line))) for line in briefs]

    for result in audit(*tasks, repeats=0).values():
        assert result["findings"] == []
        assert {states(result)[probe] for probe in ("senseless-music", "judge-orders")} == {"not-run"}


def test_two_rewards_on_record_make_a_task_flaky(judge):
    judge.script, judge.respond = [scores(9), scores(3)], lambda prompt: scores(0)
    grade_again(answered(task := music_task(), TUNE))
    assert found(audit(task)[task.pk]) == {("flaky", "repeats")}


def test_resuming_tries_only_what_a_fault_kept_from_running(judge):
    judge.script, judge.respond = [scores(0), *[error(401)] * 4], lambda prompt: scores(0)
    result = audit(task := music_task())[task.pk]
    assert (result["findings"], states(result)["judge-orders"]) == ([], "fault")
    judge.script, asked = [], len(judge.requests)

    runner.finish((resumed := audits.resume(Audit.objects.get())).job)

    assert reports_of(resumed)[task.pk]["not_run"] == []
    assert len(judge.requests) == asked + 1


def test_a_cancelled_audit_resumes_without_repeating_anything(judge):
    ids = [music_task(f"gK-900{number}").pk for number in range(3)]
    started = audits.start("Three", ids, audits.Options(workers=1))
    judge.respond = lambda prompt: scores(0)

    def cancel_after_the_first(label, done=None, total=None, unit=""):
        if done:
            audits.cancel(started)
            raise runner.Cancelled

    assert runner.finish(started.job, cancel_after_the_first).state == "cancelled"
    assert audits.outstanding(started).count() == 2

    assert runner.finish(audits.resume(started).job).state == "done"
    assert len(judge.requests) == 6
    assert results.latest().count() == 3


def test_an_audit_stops_when_nothing_will_start(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    monkeypatch.setattr(running, "MOST_FAULTS", 2)
    ids = [terminal(f"task-{number}").pk for number in range(4)]
    started = audits.start("Four", ids, audits.Options(workers=1))

    assert "2 tasks in a row" in runner.finish(started.job).error
    assert started.tasks.filter(started_at=None).count() == 2


def test_the_command_prints_a_line_for_each_task_in_the_order_given(monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *arguments: None)
    ids = [music_task(id).pk for id in ("gK-9002", "gK-9001")]

    lines = [json.loads(line) for line in command(*ids, "--json").splitlines()]

    assert [(line["id"], line["findings"], line["proven"]) for line in lines] == [
        (id, [], False) for id in ids
    ]
    assert "not run (senseless-music)" in command("--family", "music")
    assert json.loads(command("--all", "--dry-run", "--json"))["tasks"] == 2
    assert Audit.objects.count() == 2


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["absent"], "no task absent"),
        (["--family", "code"], "No task matches"),
        (["--workers", "0"], "from 1 to"),
        (["--resume"], "no audit yet"),
        (["--resume", "--all"], "as it was started"),
    ],
)
def test_the_command_refuses_what_it_cannot_do(arguments, complaint):
    music_task()
    with pytest.raises(CommandError, match=complaint):
        command(*arguments)
    assert not ProbeRun.objects.exists()


@pytest.mark.full
def test_a_killed_command_resumes_at_the_probe_that_it_was_in(console, judge, tmp_path):
    console.environment.update(judge.environment)
    row = rows.music_row("gK-9001", BRIEF, tag="", nvoice_want=1, bpm=120, meter="4/4")
    console.run("import_tasks", rows.write_dataset(tmp_path / "dataset", [row]))
    judge.script, judge.respond = [scores(0), HANG], lambda prompt: scores(0)
    with subprocess.Popen([*console.command, "audit", "gK-9001"], env=console.environment) as process:
        eventually(lambda: len(judge.requests) == 2)
        process.kill()

    result = json.loads(console.run("audit", "--resume", "--json").stdout)

    assert (result["findings"], result["not_run"], len(judge.requests)) == ([], [], 3)
