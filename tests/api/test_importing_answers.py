import io
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from apps.api.importing import run
from apps.api.models import AnswerImport, ImportedAnswer
from apps.episodes import lifecycle, performing
from apps.episodes.models import Episode
from apps.grading.models import Grade, Submission
from apps.jobs import queue, runner
from apps.jobs.errors import Cancelled
from apps.sandboxes.models import Sandbox
from apps.spreadsheets import as_csv
from tests.support import answers, folders, rows, toys

pytestmark = pytest.mark.django_db(transaction=True)

FIX = "--- a/calc.py\n+++ b/calc.py\n@@ -1,2 +1,2 @@\n def add(a, b):\n-    return a - b\n+    return a + b\n"


def lines(*records):
    names = ("task_id", "author", "answer", "patch")
    return "".join(json.dumps(dict(zip(names, each, strict=False))) + "\n" for each in records).encode()


def imported(content, *progress):
    record = AnswerImport.objects.create(name="answers")
    try:
        results = run.run(record, [("answers", lambda: io.BytesIO(content))], *progress)
    finally:
        connection.close()
    return record.report | {"results": results}


def problems(report):
    return {problem["line"]: problem["message"] for problem in report["problems"]}


@pytest.fixture
def task(tmp_path):
    return answers.rubric_task(tmp_path)


def test_the_command_grades_good_lines_and_numbers_the_bad(task, judge, tmp_path):
    judge.passes_when(lambda prompt: "right" in prompt.evidence)
    music, code = answers.music_task(), toys.code_task()
    path = tmp_path / "answers.jsonl"
    good = [(task.pk, "big", "right"), (task.pk, "small", "wrong"), (music.pk, "small", "no tune")]
    bad = [("nothing", "a", "b"), (code.pk, "a", "b"), (music.pk, "a", "b", FIX), (task.pk, "a", " ")]
    path.write_bytes(lines(*good, *bad))
    call_command("import_submissions", path, "--json", stdout=(out := io.StringIO()))
    report = json.loads(out.getvalue())
    assert [(each["line"], each["reward"]) for each in report["submissions"]] == [(1, 1), (2, 0), (3, 0)]
    assert (report["added"], report["bad"], report["notes"]) == (3, 4, [])
    for line, cause in enumerate(["no task nothing", "needs a patch", "take no patch", "empty"], 4):
        assert cause in problems(report)[line]
    assert set(Submission.objects.values_list("origin", flat=True)) == {"import"}


def test_a_file_that_cannot_be_read_fails_the_command_but_not_the_other_files(task, tmp_path):
    (tmp_path / "good").write_bytes(lines((task.pk, "a", "b")))
    with pytest.raises(SystemExit):
        call_command(
            "import_submissions", tmp_path / "absent", tmp_path / "good", stdout=(out := io.StringIO())
        )
    assert "absent: It cannot be read" in out.getvalue() and "1 added" in out.getvalue()


def test_importing_at_the_same_time_or_in_another_format_and_order_adds_nothing(task, judge):
    records = [(task.pk, "a", f"- answer\n{number}\n") for number in range(4)]
    with ThreadPoolExecutor(3) as pool:
        reports = list(pool.map(imported, [lines(*records)] * 3))
    assert sum(report["added"] for report in reports) == 4
    assert all(report["statuses"] == {"graded": 4} for report in reports)
    saved = [(id, author, answer.strip().replace("\n", "\r\n")) for id, author, answer in reversed(records)]
    again = imported(as_csv([("task", "model", "answer"), *saved]))
    assert (again["added"], again["already_there"]) == (0, 4)
    assert (Submission.objects.count(), Grade.objects.count(), len(judge.prompts)) == (4, 4, 8)


def test_an_interrupted_import_is_finished_by_running_it_again(task, judge):
    def cancelling(label, *amounts):
        if label == "Grading":
            raise Cancelled

    content = lines(*[(task.pk, "a", number) for number in range(6)])
    with pytest.raises(Cancelled):
        imported(content, cancelling)
    assert Submission.objects.count() == 6 > Grade.objects.count()
    assert imported(content)["statuses"] == {"graded": 6}
    assert (Submission.objects.count(), Grade.objects.count()) == (6, 6)


def test_pending_answers_are_graded_again_only_once_there_is_a_judge(task, request):
    content = lines((task.pk, "a", "b"))
    assert imported(content)["statuses"] == imported(content)["statuses"] == {"pending": 1}
    assert Grade.objects.count() == 1
    request.getfixturevalue("judge")
    assert imported(content)["statuses"] == {"graded": 1}


def test_a_missing_folder_is_said_and_nothing_is_stored(task):
    shutil.rmtree(folders.folder_of(task))
    assert "is not in the dataset folder" in problems(imported(lines((task.pk, "a", "b"))))[1]
    assert not Submission.objects.exists()


def test_the_report_names_tasks_whose_rules_look_at_the_systems(tmp_path, judge, helper_image):
    task = folders.make_general_task(tmp_path, "image")
    report = imported(lines((task.pk, "a", "I posted the fee.")))
    assert task.pk in report["notes"][0] and 0 < report["results"][0]["reward"] < 1


def test_an_upload_is_a_job_that_can_be_cancelled_and_run_again(client, lead, task, judge):
    client.force_login(lead)
    assert b"Choose a file" in client.post(reverse("api:import")).content
    file = SimpleUploadedFile("答案.jsonl", lines((task.pk, "a", "b"), ("<b>", "a", "b")))
    url = client.post(reverse("api:import"), {"files": file}).url
    assert b"Cancel" in client.get(url).content
    queue.cancel(AnswerImport.objects.get().job)
    assert b"was cancelled" in client.get(url).content
    client.post(url)
    runner.finish(AnswerImport.objects.get().job)
    page = client.get(url).text
    assert "1 added, 0 already there, 1 bad line" in page and "no task &lt;b&gt;" in page


@pytest.mark.full
def test_patches_are_applied_once_and_one_that_does_not_apply_is_no_zero(play, settings, client, lead):
    settings.MIMO_MAX_SANDBOXES = 1
    task = toys.code_task()
    content = lines(
        (task.pk, "good", "Done.", FIX.replace("\n", "\r\n")),
        (task.pk, "bad", "", rows.new_file_patch("calc.py", "again")),
    )
    report = imported(content)
    assert [(each["author"], each["reward"]) for each in report["results"]] == [("good", 1)]
    assert (report["added"], report["bad"]) == (1, 1) and "already exists" in problems(report)[2]
    assert not Sandbox.objects.filter(removed_at=None).exists()

    ImportedAnswer.objects.update(submission=None)  # as if the process had died just before noting it
    assert problems(imported(content)) == problems(report)
    submission = Submission.objects.get()
    assert (submission.origin, submission.answer, Episode.objects.count()) == ("import", "Done.", 2)

    client.force_login(lead)
    step = submission.grade.steps.exclude(output="").last()
    tail, whole = (reverse(name, args=[submission.pk, step.pk]) for name in ("api:step", "api:step_output"))
    assert client.get(tail).status_code == client.get(whole).status_code == 403
    page = client.post(reverse("api:reveal", args=[submission.pk]), follow=True).text
    assert "return a + b" in page and tail in page
    assert "2 passed" in client.get(tail).text and b"2 passed" in client.get(whole).getvalue()


@pytest.mark.full
def test_a_script_is_performed_once_a_sandbox_is_free(play, settings):
    settings.MIMO_MAX_SANDBOXES = 1
    occupant, waits = play(), []

    def leave(label, *amounts):
        if label == "Waiting for a free sandbox":
            waits.append(lifecycle.give_up(occupant))

    submission = performing.perform(occupant.revision, "probe", "sed", script=toys.FIX, progress=leave)
    assert (len(waits), submission.author_name, submission.grade.reward) == (1, "sed", 1)
