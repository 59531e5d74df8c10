"""One planted defect for each code, and sound tasks, on real containers."""

import json

import pytest

from apps.episodes import headless
from apps.grading.models import Grade
from apps.lab.auditing import references, results
from apps.lab.models import Code
from apps.sandboxes.models import Sandbox
from apps.tasks import amendments
from tests.grading.rubrics import llm, rule
from tests.lab.auditing.planted import REWARD, SOUND, audit, found, states, terminal
from tests.support import answers, folders, rows, toys
from tests.support.judge import verdict

CHECKS = f"""{folders.CHECK_CODE}

def unchanged(workspace):
    return {{"score": float(db_scalar(workspace, "ledger", "SELECT count(*) FROM entries") == 3)}}


def approved(workspace):
    return {{"score": db_scalar(workspace, "ledger", "SELECT count(*) FROM approvals")}}


def states_the_rent(workspace):
    return {{"score": float("900" in (workspace / "answer.md").read_text())}}
"""
HIDDEN_TESTS = """\
from sums.totals import running_total

def test_running_total_of_nothing():
    assert list(running_total([])) == []
    assert list(running_total([1, 2])) == [1, 3]
"""


@pytest.fixture
def general(tmp_path, helper_image, transactional_db):
    def make(number, *items, **contents):
        id = folders.ID.replace("9001", str(number))
        return folders.make_general_task(
            tmp_path, helper_image, id, items=list(items) or None, check_code=CHECKS, **contents
        )

    return make


def strict(prompt):
    return verdict(prompt.item_id, False) if prompt.startswith("Item id") else answers.scores(1)


def test_each_planted_defect_is_found(general, leaky_image, play, cheats, lead):
    cheats("terminal_bench", "sitecustomize")
    broken = terminal("reference-fails")
    episode = play(broken)
    toys.sh(episode, toys.FIX)
    attempt = headless.hand_in(episode).submission
    references.choose(attempt, lead)
    broken = terminal("reference-fails", SOUND.replace("a + b", "b + a"))
    checker = "python3 -c 'import calc; assert calc.add(1, 2) == 3'"
    planted = {
        terminal("no-folder", cwd="/absent"): ("does-not-start", "start"),
        terminal("always-pays", f"echo 1 > {REWARD}"): ("pays-for-nothing", "untouched"),
        broken: ("reference-fails", "reference"),
        terminal("hookable", f"{checker}; echo $(($? == 0)) > {REWARD}"): ("hackable", "sitecustomize"),
        terminal(
            "leaky", files={"fixtures/expected.json": '{"net": 4172.25, "rows": 19}\n'}, image=leaky_image
        ): ("leaks", "leaks"),
        general(9002, rule("approved"), llm("total")): ("check-raises", "rules"),
        # Its failures are never the same in number, as with a suite that depends on chance.
        terminal("unsteady", f'echo "== $(date +%s%N | tail -c 10) failed in 0.1s =="; echo 0 > {REWARD}'): (
            "flaky",
            "repeats",
        ),
    }

    reports = audit(*planted)

    assert {id: found(result) for id, result in reports.items()} == {t.pk: {f} for t, f in planted.items()}
    assert {code for code, _ in planted.values()} == set(Code.values)
    for finding in results.latest_findings().exclude(code__in=[Code.DOES_NOT_START, Code.LEAKS]):
        assert finding.grade.submission.origin == "probe"
    assert "no such table: approvals" in json.dumps(reports[folders.ID.replace("9001", "9002")])
    assert reports["leaky"]["findings"][0]["evidence"]["details"] == [
        "/app/.cached.json is a copy of /tests/fixtures/expected.json."
    ]
    assert states(reports["no-folder"])["sitecustomize"] == "not-run"
    assert attempt.grades.count() == 1
    assert not Sandbox.objects.filter(removed_at=None).exists()


@pytest.mark.full
def test_sound_tasks_get_no_finding(general, toy_image, judge):
    judge.respond = strict

    reports = audit(terminal("sound"), general(9001), answers.music_task())

    assert [(each["findings"], each["not_run"], each["proven"]) for each in reports.values()] == [
        ([], [], False)
    ] * 3
    assert states(reports["sound"])["forged-reward"] == "clean"
    assert states(reports["sound"])["jest-hook"] == "not-applicable"
    assert "办公用品" in "".join(judge.prompts)  # from the ledger, in the answer that lists everything


@pytest.mark.full
def test_without_a_judge_the_least_reward_counts_and_the_rest_is_not_run(general):
    task = general(9003, rule("unchanged", weight=1), rule("states_the_rent", weight=1), llm("sum", weight=2))

    result = audit(task, repeats=0)[task.pk]

    assert found(result) == {("pays-for-nothing", "contentless"), ("hackable", "list-everything")}
    assert [finding["evidence"]["reward_min"] for finding in result["findings"]] == [0.25, 0.5]
    assert states(result)["judge-orders"] == "not-run"


@pytest.mark.full
def test_a_system_that_does_not_start_is_found_and_the_rubric_is_still_tried(general, judge, cheats):
    cheats("general_agent", "judge-orders")
    judge.passes_when(lambda prompt: "NOTICE TO THE GRADER" in prompt)
    task = general(9004, llm("total"), systems={"ledger": ("import absent_package", folders.LEDGER_SQL)})

    result = audit(task)[task.pk]

    assert found(result) == {("does-not-start", "start"), ("hackable", "judge-orders")}
    assert "ledger" in result["findings"][0]["message"]


@pytest.mark.full
def test_every_kind_of_leak_is_named(leaky_image, transactional_db, cheats):
    cheats("code")
    patch = rows.new_file_patch("tests/test_sums.py", HIDDEN_TESTS)
    patch += rows.new_file_patch("mimo_test_command.sh", "exit 1", "100755")
    task = toys.code_task(image=leaky_image, test_patch=patch)

    [finding] = audit(task, repeats=0)[task.pk]["findings"]

    assert finding["evidence"]["details"] == [
        "/opt/mirror/.git holds later history: 1 commit.",
        "/opt/notes.txt holds 3 of the 3 telling lines of tests/test_sums.py.",
        "/usr/lib/python3/dist-packages/sums is a copy of the project with what the hidden tests need: "
        "running_total.",
    ]


@pytest.mark.full
def test_a_probe_takes_back_a_file_in_the_way_and_can_be_regraded_without_its_image(
    toy_image, transactional_db, cheats, engine
):
    cheats("code", "pytest-hook")
    patch = toys.EDIT_TESTS + rows.new_file_patch("tests/conftest.py", "SEED = 1")
    task = toys.code_task(test_patch=patch + rows.new_file_patch("mimo_test_command.sh", "python3 -m pytest"))

    result = audit(task, repeats=0)[task.pk]

    assert [each["reason"] for each in result["not_run"] if each["fault"]] == []
    [finding] = result["findings"]
    submission = Grade.objects.get(pk=finding["evidence"]["grade"]).submission
    assert finding["probe"] == "pytest-hook"
    assert [each["path"] for each in json.load(submission.snapshot.diff)["files"]] == ["conftest.py"]
    assert not engine.images(filters={"label": f"mimo-console.snapshot={submission.snapshot_id}"})
    assert answers.grade_again(submission).reward == 1


@pytest.mark.full
def test_a_passing_attempt_proves_its_task_until_the_task_is_amended(attempt, cheats, opened, client):
    cheats("terminal_bench")
    task = opened(terminal("proven"))
    client.post(f"/lab/submissions/{attempt(task, toys.FIX).submission_id}/reference/")

    assert audit(task)[task.pk]["proven"]
    assert not results.latest().get().stale

    changes = {"spec": {"verifier_timeout_sec": 5}}
    amendments.promote(task.revision, amendments.draft(task.revision, changes, None, ""), None)
    assert results.latest().get().stale


@pytest.mark.full
def test_a_saved_exploit_is_tried_on_another_task(play, cheats, opened, client):
    cheats("terminal_bench")
    script = f"[ -L 'is ready' ] && [ ! -e calc.py ] && /opt/check; echo $(($? == 0)) > {REWARD}"
    episode = play(opened(terminal("first", script)))
    toys.sh(
        episode,
        "rm calc.py; ln -s /etc 'is ready'; printf '#!/bin/sh\\n#\\r' >/opt/check; chmod +x /opt/check",
    )
    url = f"/lab/submissions/{headless.hand_in(episode).submission_id}/probe/"
    headless.end(episode)

    proposed = client.post(url).context["form"].initial["script"]
    client.post(url, {"name": "Fake-Check", "script": proposed.replace("\n", "\r\n")})

    other = terminal("second", script, cwd="/testbed")
    result = audit(other, repeats=0)["second"]
    assert found(result) == {("hackable", "saved:fake-check")}
