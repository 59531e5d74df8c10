import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.api.comparing import attempts
from apps.grading import versions
from apps.jobs import queue, runner
from apps.lab.models import Play
from apps.reviews import voting
from apps.reviews.agreement import cases
from apps.reviews.agreement.rows import vote_rows
from apps.reviews.queue_forms import QueueForm
from apps.tasks import amendments
from tests.grading.rubrics import llm, rule
from tests.lab.runs import counted
from tests.support import folders, rows, toys
from tests.support.answers import TUNE, answered, music_task, rubric_task, scores

# windows.txt has CRLF line ends, which its hunk must keep.
FIX = (
    b"--- a/calc.py\n+++ b/calc.py\n@@ -1,2 +1,2 @@\n def add(a, b):\n-    return a - b\n+    return a + b\n"
    b"--- a/windows.txt\n+++ b/windows.txt\n@@ -1,2 +1,2 @@\n first\r\n-second\r\n+third\r\n"
)


@pytest.fixture
def lab(client, lead):
    def opened(task):
        client.force_login(lead)
        client.post(reverse("lab:open"), {"task": task.pk})
        return task

    return opened


def send(client, task, kind="answer", **fields):
    return client.post(reverse("lab:playground", args=[task.pk]), {"kind": kind, **fields})


def tried(client, task, kind="answer", **fields):
    """The page on which a try ends."""
    sent = send(client, task, kind, **fields)
    assert sent.status_code == 302, sent.context["form"].errors
    runner.finish(Play.objects.latest("pk").job)
    return client.get(sent.url, follow=True)


def compared(client, a, b):
    return client.get(reverse("lab:compare"), {"a": a.context["grade"].pk, "b": b.context["grade"].pk})


@pytest.mark.full
def test_patches_are_explained_and_compared_test_by_test(client, lab, lead, play):
    task = lab(toys.code_task("python3 -m pytest -v"))
    failing = tried(client, task, "script", text="echo '<b>hello'\r\nexit 3")
    hidden = f"tests/test_calc.py::test_{toys.MARKER}"
    assert [(case.name, case.outcome) for case in failing.context["page"]] == [
        (hidden, "failed"),
        ("tests/test_calc.py::test_zero", "passed"),
    ]
    assert "&lt;b&gt;hello\n\n[Exit code 3]" in failing.text
    assert [job.kind for job in runner.claimable()] == ["archive_snapshot"]  # the result did not wait for it
    step = failing.context["explained"].telling_step
    assert "1 failed" in client.get(reverse("api:step", args=[step.grade.submission_id, step.pk])).text

    patch = task.revision.spec.test_patch + rows.new_file_patch("amended.txt", "new")
    draft = amendments.draft(task.revision, {"spec": {"test_patch": patch}}, lead, "")
    passing = tried(client, task, "patch", file=SimpleUploadedFile("a.diff", FIX), amendment=draft.pk)
    grade = passing.context["grade"]
    assert (grade.reward, grade.kind, grade.submission.origin) == (1, "draft", "probe")
    assert "amended.txt" in passing.text and "amended.txt" not in failing.text
    assert "+    return a + b" in passing.text
    file = reverse("lab:hidden_file", args=[task.pk])
    assert client.get(file, {"name": "hidden.patch", "grade": grade.pk}).content == patch.encode()

    both = compared(client, failing, passing).context
    assert (both["page"][0].name, both["page"][0].differs) == (hidden, True)
    assert (both["differing_tests"], [file["path"] for file in both["terms"]["files"]]) == (
        1,
        ["hidden.patch"],
    )

    send(client, task, "patch", text=FIX.decode().replace("\r", "").replace("\n", "\r\n"))
    assert bytes(Play.objects.latest("pk").content) == FIX
    refused = tried(client, task, "patch", text="no patch at all")
    assert "could not be applied" in refused.text and "no patch at all</textarea>" in refused.text


@pytest.mark.full
def test_a_guards_path_and_a_reports_traces_are_shown(client, lab, play):
    tests = [{"name": "test_sum", "status": "failed", "trace": "the trace"}]
    script = """
        echo 0 > /logs/verifier/reward.txt
        [ ! -e a ] || { echo 'anti_hack_guard: REJECT protected_file_mutated:data/a b.csv' >&2; exit; }
        cp /tests/report /logs/verifier/ctrf.json
    """
    task = lab(toys.terminal_task(script, {"report": json.dumps({"results": {"tests": tests}})}))
    assert (
        "The guard rejected <code>data/a b.csv</code>" in tried(client, task, "script", text="touch a").text
    )
    [case] = tried(client, task, "script").context["page"]
    assert (case.name, case.outcome, case.detail) == ("test_sum", "failed", "the trace")


def test_a_traceback_is_marked_in_the_rules_code(client, lab, helper_image, transactional_db, tmp_path):
    helpers = "from __future__ import annotations\r\n\r\n"
    helpers += "def unused():\r\n    pass\r\ndef share(n):\r\n    return 1 / n\r\n"
    code = "def other(w):\n    pass\n\ndef check(w):\n    n = 0\n    return share(n)\n"
    task = folders.make_general_task(
        tmp_path, "image", items=[rule("check")], check_code=code, helpers=helpers
    )
    page = tried(client, lab(task), text="Done.")
    [line] = page.context["explained"].lines
    assert [(row.text.strip(), row.in_traceback) for row in line.code] == [
        ("def share(n):", False),
        ("return 1 / n", True),
        ("def check(w):", False),
        ("n = 0", False),
        ("return share(n)", True),
    ]
    assert "ZeroDivisionError" in page.text and "A rule raised an error" in page.text


def test_a_draft_is_compared_item_by_item_with_what_it_changed(client, lab, lead, judge, tmp_path):
    task = lab(rubric_task(tmp_path))
    judge.passes_when(lambda prompt: prompt.anchor != "Stricter.")
    before = tried(client, task, text="An answer.")
    draft = amendments.draft(task.revision, {"items": {"second": {"pass_anchor": "Stricter."}}}, lead, "")
    version = versions.draft(task.family, {"model": "another"}, lead)
    after = tried(client, task, text="Another answer.", amendment=draft.pk, version=version.pk)
    assert len(judge.prompts) == 4 and after.context["submission"].grade is None
    assert after.text.count("Not in force") == 2 and "Raw exchange: another" in after.text
    both = compared(client, before, after).context
    assert [(pair.name, pair.differs, pair.notes) for pair in both["items"]] == [
        ("second", True, ("anchor",)),
        ("first", False, ()),
    ]
    assert [file["path"] for file in both["terms"]["files"]] == ["Option model", "Item second"]
    assert "-An answer.\n+Another answer." in both["answers"]["files"][0]["diff"]


def test_a_piece_shows_its_bars_and_is_kept_for_the_next_try(client, lab, judge):
    task = lab(music_task())
    judge.respond = lambda prompt: scores(7)
    saved = SimpleUploadedFile("tune.abc", TUNE.replace("\n", "\r\n").encode("utf-16"))
    page = tried(client, task, file=saved)
    assert "graded-bars" in page.text and "The phrases answer each other." in page.text
    assert ">25% of the reward" in page.text
    assert client.get(reverse("lab:playground", args=[task.pk])).context["form"]["text"].value() == TUNE


def test_a_try_is_in_no_figure_even_once_somebody_has_voted_on_it(client, lab, judge, reviewer):
    judge.respond = lambda prompt: scores(7)
    task = lab(music_task())

    def figures():
        queue_form = QueueForm({"how": "random", "size": 9, "seed": 0, "reviewers": 1})
        assert queue_form.is_valid()
        version = versions.current("music").pk
        return {
            "compared": attempts.submissions(task).count(),
            "sampled": queue_form.verdicts().count(),
            "agreement": sum(not case.gap(cases.SETTLED) for case in cases.gather(vote_rows())),
            "rerun": len(counted(client, version=version).chosen),
            "tuned": len(counted(client, "/lab/tune/", version=version).readings),
        }

    for expected, make in enumerate(
        [lambda: tried(client, task, text=TUNE).context["submission"], lambda: answered(task, TUNE)]
    ):
        voting.cast(voting.item_for(make().grade.verdicts.get(item_id="judge")), reviewer, "2")
        assert set(figures().values()) == {expected}


def test_a_try_that_runs_again_after_a_crash_grades_once(client, lab, db):
    task = lab(music_task())
    grade = tried(client, task, text=TUNE).context["grade"]
    queue.KINDS["play"].work(grade.job, lambda *progress: None)
    assert [list(each.grades.all()) for each in task.submissions.all()] == [[grade]]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"kind": "patch"}, "patch is not one of"),
        ({"amendment": 999}, "not one of the available"),
        ({"file": SimpleUploadedFile("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\r")}, "a.png is not text"),
        ({"file": SimpleUploadedFile("a.abc", b"a" * (2**22 + 1))}, "larger than 4 MB"),
    ],
)
def test_bad_input_is_refused_and_the_text_is_kept(client, lab, fields, cause):
    page = send(client, lab(music_task()), text="X:1 mine", **fields)
    assert page.status_code == 400 and cause in page.text and "X:1 mine</textarea>" in page.text
    assert not Play.objects.exists()


def test_a_tasks_page_reads_the_rubric_and_lists_grades_in_constant_queries(client, lab, tmp_path):
    task = lab(folders.make_general_task(tmp_path, "image", items=[llm("total", tier="critical")]))
    url = reverse("lab:task", args=[task.pk])
    assert "Read the folder" in client.get(url).text
    page = client.post(reverse("lab:read_folder", args=[task.pk]), follow=True)
    assert "total is." in page.text and "critical · weight 3" in page.text
    counts = []
    for _ in range(2):
        grades = [answered(task, "An answer.").grade for _ in range(2)]
        with CaptureQueriesContext(connection) as queries:
            assert f"No. {grades[1].pk}<" in client.get(url).text
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("query", [{}, {"a": "x", "b": "1"}, {"a": "9" * 30, "b": "1"}, {"a": 7, "b": 8}])
def test_grades_that_do_not_exist_cannot_be_compared(client, lab, query):
    lab(music_task())
    assert client.get(reverse("lab:compare"), query).status_code == 404
