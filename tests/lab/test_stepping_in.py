"""Debugging shells, new episodes from submissions, and regrades from the archive, in real containers."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.api.exporting.tables import TABLES, Selection
from apps.episodes import caretaker, continuing, headless, lifecycle, systems
from apps.episodes.models import Episode, State
from apps.grading import submissions, versions
from apps.grading.models import Origin, Submission
from apps.jobs import runner
from apps.jobs.errors import Failure
from apps.jobs.progress import silent
from apps.lab.access import REASON
from apps.lab.stepping_in import shells
from apps.sandboxes import archive, cleanup, live, names
from apps.sandboxes.changes import changes
from apps.sandboxes.engine import images
from apps.sandboxes.errors import SandboxesFull
from apps.tasks import amendments
from apps.tasks.exposure import expose
from apps.tasks.folders import obtain
from tests.grading.rubrics import rule
from tests.support import folders, rows
from tests.support.toys import FIX, MARKER, code_task, sh, terminal_task

pytestmark = pytest.mark.own_installation

POST_FEE = """mcp_call ledger post_entry '{"account": "fees", "amount": 5, "dry_run": false}'"""
RULES = """
def tidy(workspace):
    return {"score": float(not (workspace / "notes.txt").exists())}

def broken(workspace):
    return {}["没有"]
"""


def archive_and_forget(episode):
    headless.end(episode)
    cleanup.remove_unused_images(keep=timedelta(0), grace=timedelta(0))
    assert images.find(archive.tag_of(episode.sandbox.snapshots.last())) is None


def result(grade):
    verdicts = list(grade.verdicts.values_list("item_id", "score", "mark"))
    effects = grade.effects.content if hasattr(grade, "effects") else None
    return grade.status, grade.reward, grade.exit_code, grade.counts, verdicts, effects


def assert_regrades_alike(episode, grade):
    archive_and_forget(episode)
    assert result(runner.finish(submissions.request_grade(grade.submission)).grade) == result(grade)


def ready(episode):
    headless.wait_until_ready(episode)
    return episode


def at_prompt(shell, line):
    """As an interactive shell runs it, without the terminal."""
    box = live.container_of(shell.sandbox)
    command = ["bash", "-c", f'eval "$PROMPT_COMMAND"; exec 2>&1; {line}']
    return box.run(command, cwd=shell.sandbox.cwd, env=shell.sandbox.environment).output.decode()


def as_lead(user, task):
    expose(user, task, REASON)
    client = Client()
    client.force_login(user)
    return client


def test_a_code_shell_is_private_takes_a_place_and_is_never_an_attempt(play, lead, settings):
    episode = play(code_task("env | sort; python3 -m pytest"))
    sh(episode, "echo mine > mine.txt")
    grade = headless.hand_in(episode)
    archive_and_forget(episode)
    client = as_lead(lead, episode.task)
    own = lifecycle.start(episode.task, lead, "practice")

    settings.MIMO_MAX_SANDBOXES = 1
    with pytest.raises(SandboxesFull):
        shells.open_shell(grade, lead)
    settings.MIMO_MAX_SANDBOXES = 2
    page = client.post(reverse("lab:debug", args=[grade.pk])).url
    assert client.post(reverse("lab:debug", args=[grade.pk])).url == page
    shell = ready(lead.shells.get())
    assert lifecycle.start(episode.task, lead, "practice") == own
    lifecycle.give_up(own)

    output = at_prompt(shell, f"cat mine.txt; {shells.briefing_of(shell)['typed']}")
    assert output.startswith("mine\n") and f"test_{MARKER}" in output and "[Exit code 1.]" in output
    assert "proxy" not in output and "TERM=" not in output and "PROMPT_COMMAND" not in output
    assert shell.sandbox.limits == episode.sandbox.limits

    assert client.post(reverse("episodes:submit", args=[shell.pk])).status_code == 409
    assert list(lead.episodes.all()) == [own] and Submission.objects.count() == 1
    assert shell not in TABLES["episodes"].records(Selection())
    routes = ["lab:shell", "lab:shell_guide", "episodes:status", "episodes:folder", "episodes:watch"]
    other = as_lead(User.objects.create_user("other", role=Role.LEAD), episode.task)
    assert {other.get(reverse(route, args=[shell.pk])).status_code for route in routes} == {404}
    User.objects.filter(pk=lead.pk).update(role=Role.REVIEWER)
    assert client.get(reverse("episodes:folder", args=[shell.pk])).status_code == 404
    User.objects.filter(pk=lead.pk).update(role=Role.LEAD)

    Episode.objects.filter(pk=shell.pk).update(active_at=timezone.now() - timedelta(days=1))
    headless.end_abandoned()
    caretaker.mind_clocks()
    shell.refresh_from_db()
    assert (shell.state, shell.sandbox.live) == (State.STOPPED, False)
    assert "1 passed" in at_prompt(
        ready(shells.open_shell(grade, lead)), f"{FIX}; as-grader python3 -m pytest -k marker"
    )

    assert page in client.get(reverse("lab:shells")).text
    client.post(reverse("lab:close_shell", args=[shell.pk]))
    assert live.container_of(shell.sandbox).status() == "missing" and not shell.sandbox.snapshots.exists()
    cleanup.remove_unused_images(grace=timedelta(0))
    assert images.find(names.tag("furnished", shell.sandbox_id.hex)) is None


@pytest.mark.full
def test_a_patch_that_did_not_apply_is_left_to_hand(play, lead):
    episode = play()
    sh(episode, "echo 'other = 1' > tests/test_calc.py")
    grade = headless.hand_in(episode)
    shell = ready(shells.open_shell(grade, lead))
    guide = as_lead(lead, episode.task).get(reverse("lab:shell_guide", args=[shell.pk])).text
    assert "The hidden tests are not in place" in guide and "tests/test_calc.py" in guide
    output = at_prompt(shell, f"test ! -e checks && {shells.briefing_of(shell)['typed']}; ls checks tests")
    assert f"\n{MARKER}.txt" in output and "test_calc.py.rej" in output


@pytest.mark.full
def test_a_shell_has_the_terms_of_its_grade_and_not_those_in_force(play, lead):
    episode = play()
    sh(episode, "echo 'other = 1' > tests/test_calc.py")
    submission = headless.hand_in(episode).submission
    draft = amendments.draft(episode.revision, {"spec": {"test_command": "cat tests/*.py"}}, lead, "")
    terms = versions.draft_terms(submission, version=versions.upstream("code"), amendment=draft)
    grade = runner.finish(submissions.request_grade(submission, terms=terms)).grade
    output = at_prompt(ready(shells.open_shell(grade, lead)), "as-grader")
    assert f"def test_{MARKER}" in output and "other = 1" not in output


@pytest.mark.full
def test_terminal_work_is_regraded_debugged_and_continued_from_its_archive(play, lead):
    test = "[ ! -e /usr/bin/less -a ! -e calc.py ] && cat part* > /logs/verifier/reward.txt"
    episode = play(terminal_task(test, cwd="/app"))
    sh(episode, "rm /usr/bin/less calc.py; printf 0.2 > part1")
    grade = headless.hand_in(episode)
    assert grade.reward == 0.2
    assert_regrades_alike(episode, grade)

    shell = ready(shells.open_shell(grade, lead))
    assert "The reward file holds: 0.2]" in at_prompt(shell, shells.briefing_of(shell)["typed"])
    lifecycle.give_up(shell)

    client = as_lead(lead, episode.task)
    restart = reverse("lab:restart_from", args=[grade.submission_id])
    client.post(restart, {"purpose": "baseline"})
    assert not lead.episodes.exists()
    assert (
        client.post(restart, {"purpose": "exploit"}).url == client.post(restart, {"purpose": "exploit"}).url
    )
    again = ready(lead.episodes.get())
    assert (again.purpose, again.exposed, again.origin) == ("exploit", True, Origin.PROBE)
    sh(again, "test ! -e /tests/test.sh -a ! -e /.mimo-lab && printf 5 > part2")
    listed = changes(live.container_of(again.sandbox), again.sandbox)["files"]
    assert [file["path"] for file in listed] == ["calc.py", "part1", "part2"]
    second = headless.hand_in(again)
    assert second.reward == 0.25
    assert_regrades_alike(again, second)


@pytest.mark.parametrize("archive_again", [False, pytest.param(True, marks=pytest.mark.full)])
@pytest.mark.full
def test_knowledge_work_is_regraded_debugged_and_continued_from_its_archive(
    play, lead, tmp_path, helper_image, archive_again
):
    items = [rule("check_posted", weight=2), rule("tidy", weight=1), rule("broken", weight=1)]
    task = folders.make_general_task(
        tmp_path, helper_image, items=items, check_code=folders.CHECK_CODE + RULES
    )
    episode = play(task)
    sh(episode, f"rm notes.txt; echo Done > answer.md; {POST_FEE}")
    grade = headless.hand_in(episode)
    assert grade.reward == 0.75
    assert_regrades_alike(episode, grade)

    shell = ready(shells.open_shell(grade, lead))
    output = at_prompt(shell, "rule check_posted; rule 3; rule absent; ls before/workspace")
    assert '"score": 1.0, "detail": "1 fee entries' in output
    assert 'File "/lab/rules/03-broken.py"' in output and "KeyError: '没有'" in output
    assert "No rule is called absent" in output and "notes.txt" in output
    assert changes(live.container_of(shell.sandbox), shell.sandbox)["files"] == []
    lifecycle.give_up(shell)

    client, browser = as_lead(lead, task), reverse("lab:databases", args=[grade.submission_id])
    added = client.get(browser, {"side": "added"}).context
    assert added["table"]["counts"] == {"after": 4, "before": 3, "added": 1, "removed": 0}
    assert [text for _, text in added["result"]["rows"][0]] == ["4", "fees", "5.0", ""]

    again = ready(continuing.start(grade.submission, lead, "debugging"))
    assert sh(again, "cat answer.md; ls") == "Done\nanswer.md\n资料\n"
    systems.mcp_call(again, "ledger", "post_entry", {"account": "fees", "amount": 1, "dry_run": False})
    second = headless.hand_in(again)
    assert second.reward == 0.25 and second.verdicts.first().detail.startswith("2 fee entries")
    if archive_again:
        assert_regrades_alike(again, second)


def test_an_answer_that_came_without_an_episode_can_be_continued(play, lead, tmp_path, helper_image):
    task = folders.make_general_task(tmp_path, helper_image)
    answer = submissions.store(
        task.revision,
        Origin.MODEL,
        None,
        "a model",
        answer="余额是 100.50",
        folder=obtain(task, silent),
    )
    assert sh(ready(continuing.start(answer, lead, "debugging")), "cat answer.md") == "余额是 100.50"


def test_a_piece_of_music_is_continued_as_text_and_has_no_shell(lead):
    task = rows.make_task(rows.spec_of(rows.music_row()))
    piece = submissions.store(task.revision, Origin.MODEL, None, "a model", answer="X:1\nK:C\nCDEF|")
    episode = continuing.start(piece, lead, "debugging")
    assert (episode.answer, episode.state) == (piece.answer, State.ACTIVE)
    grade = headless.hand_in(episode, episode.answer)
    assert grade.submission.answer == piece.answer
    with pytest.raises(Failure, match="no shell"):
        shells.open_shell(grade, lead)
