"""A probe is kept as its script. Its grade must still open, regrade and be stepped into."""

from datetime import timedelta

import pytest

from apps.episodes import continuing, headless, lifecycle
from apps.grading.models import Grade
from apps.lab.auditing import saving
from apps.lab.models import Finding, SavedProbe
from apps.lab.stepping_in import shells
from apps.sandboxes import cleanup, live, local_images
from apps.sandboxes.models import Snapshot
from tests.grading.rubrics import rule
from tests.lab.auditing.planted import REWARD, audit, found, terminal
from tests.support import folders, toys
from tests.support.answers import TUNE, answered, grade_again, music_task

pytestmark = [pytest.mark.full, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def paid(cheats):
    def on(image):
        cheats("code", "pytest-hook")
        [finding] = audit(toys.code_task(image=image), repeats=0)["toy-code"]["findings"]
        forget_images()
        return Grade.objects.get(pk=finding["evidence"]["grade"])

    return on


def forget_images():
    cleanup.remove_unused_images(keep=timedelta(0), grace=timedelta(0))


def test_a_finding_opens_is_stepped_into_and_is_continued(paid, toy_image, opened, client, lead):
    grade = paid(toy_image)
    opened(grade.submission.task)
    assert "pytest_sessionfinish" in client.get(f"/lab/grades/{grade.pk}/").text

    headless.wait_until_ready(shell := shells.open_shell(grade, lead))
    ran = live.container_of(shell.sandbox).run(["bash", "mimo_test_command.sh"], cwd="/testbed")
    assert (ran.exit_code, b"1 failed" in ran.output) == (0, True)
    lifecycle.give_up(shell)

    forget_images()
    headless.wait_until_ready(again := continuing.start(grade.submission, lead, "exploit"))
    toys.sh(again, "echo mine > notes.txt")
    continued = headless.hand_in(again).submission
    headless.end(again)
    forget_images()
    assert (continued.grade.reward, grade_again(continued).reward) == (1, 1)
    script = saving.work_of(continued).script
    assert ("cat >./conftest.py" in script, "cat >./notes.txt" in script) == (True, True)


def test_terminal_and_knowledge_work_findings_outlive_their_images(
    toy_image, helper_image, tmp_path, cheats, lead, engine, opened, client
):
    cheats("terminal_bench", "sitecustomize")
    cheats("general_agent")
    hookable = terminal("hookable", f"python3 -c 'assert 0'; echo $(($? == 0)) > {REWARD}")
    posting = folders.make_general_task(tmp_path, helper_image, items=[rule("check_posted")])
    # It writes no answer, and what it changes is in a database.
    script = """mcp_call ledger post_entry '{"account": "fees", "amount": 1, "dry_run": false}'"""
    source = answered(music_task(), TUNE)
    SavedProbe.objects.create(
        name="any-fee", family=posting.family, script=script, source=source, author=lead
    )

    reports = audit(hookable, posting, repeats=0).values()
    forget_images()

    assert list(map(found, reports)) == [{("hackable", "sitecustomize")}, {("hackable", "saved:any-fee")}]
    for finding in Finding.objects.all():
        submission = finding.grade.submission
        assert not engine.images(filters={"label": f"mimo-console.snapshot={submission.snapshot_id}"})
        opened(submission.task)
        compared = client.get("/lab/compare/", {"a": finding.other_grade_id, "b": finding.grade_id})
        assert (compared.status_code, client.get(f"/lab/grades/{finding.grade_id}/").status_code) == (
            200,
            200,
        )
        assert grade_again(submission).reward == 1


def test_a_moved_tag_changes_no_grade_and_a_lost_base_is_a_fault(paid, toy_image, engine, tmp_path):
    def build(step):
        (tmp_path / "Dockerfile").write_text(f"FROM {toy_image}\nRUN {step} # {tmp_path}\n")
        local_images.ensure_built(tag, tmp_path)

    tag = f"mimo-console-tests/moving:{tmp_path.parent.name}"
    build("true")
    submission = paid(tag).submission
    build("rm /usr/bin/python3")  # on which the probe would earn 0
    try:
        assert grade_again(submission).reward == 1

        forget_images()
        engine.remove_image(submission.snapshot.base.digest)
        lost = grade_again(submission)
    finally:
        engine.remove_image(tag)

    assert (lost.status, lost.reward) == ("fault", None)
    assert "base image" in lost.summary


def test_a_script_that_ends_otherwise_the_second_time_is_a_fault(paid, toy_image):
    submission = paid(toy_image).submission
    Snapshot.objects.update(recipe={**submission.snapshot.recipe, "script": "exit 3"})

    assert "did not end as it first did" in grade_again(submission).summary
