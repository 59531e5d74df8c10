import base64

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.grading import versions
from apps.tasks import amendments, folders
from apps.tasks.models import Amendment, TaskRevision
from apps.tasks.music import corrections
from tests.grading.rubrics import llm, rule
from tests.lab.changing.forms import Form, editor, promote, restore, saved
from tests.support import rows
from tests.support.answers import music_task, rubric_task
from tests.support.folders import make_general_task
from tests.support.toys import code_task, terminal_task

pytestmark = pytest.mark.django_db(transaction=True)

BINARY = b"\x89PNG\r\n\0\xff"
CRLF_PATCH = "--- /dev/null\n+++ b/dos.txt\n@@ -0,0 +1,2 @@\n+one\r\n+two\r\n"


def awkward_rubric(tmp_path):
    items = [
        llm("first", question="\n两行\r\n问题 ", tier=" Critical ", weight=2e6),
        rule("lost"),
        rule("posted"),
    ]
    return make_general_task(
        tmp_path, "image", items=items, check_code="def posted(workspace):\r\n    return {}\r\n"
    )


def with_files(tmp_path):
    return terminal_task("\necho 1\r\n", {"logo.png": BINARY, "empty": b"", "data/a.txt": "\ufeffa\rb"})


def in_force(task):
    return amendments.in_force(TaskRevision.objects.get(pk=task.revision_id))


@pytest.mark.parametrize(
    "make", [awkward_rubric, with_files, lambda _: code_task(test_patch=CRLF_PATCH), lambda _: music_task()]
)
def test_saving_without_edits_changes_nothing(engineer, tmp_path, make):
    assert saved(engineer, make(tmp_path), {"note": "Nothing."}) is None


def test_an_edited_patch_keeps_its_line_ends_and_is_recounted(engineer):
    task = code_task(test_patch=CRLF_PATCH)
    typed = editor(engineer, task).values["test_patch"] + "+three"
    draft = saved(engineer, task, {"test_patch": typed + "\n", "test_command": "cd a\nmake", "note": "More."})
    patch = CRLF_PATCH.replace("+1,2", "+1,3") + "+three\r\n"
    assert draft.changes == {"spec": {"test_patch": patch, "test_command": "cd a\nmake"}}
    assert (draft.author.username, draft.note, in_force(task)) == ("lead", "More.", None)
    assert "+three" in engineer.get(reverse("lab:amendment", args=[draft.pk])).text


def test_files_are_edited_added_renamed_and_removed_and_an_upload_outlives_an_error(engineer, tmp_path):
    task = with_files(tmp_path)
    upload = SimpleUploadedFile("x", BINARY * 2)
    edits = {"file0-text": "\necho 0\n", "file2-remove": "on", "file3-path": "art/logo.png"}
    refused = editor(engineer, task).send(engineer, edits | {"new0-path": "../x.bin", "new0-upload": upload})
    assert refused.status_code == 400 and "inside /tests" in refused.text
    Form(refused).send(engineer, {"new0-path": "x.bin"})
    files = amendments.amended_spec(task.revision.spec, Amendment.objects.get().changes).tests_files
    assert {path: base64.b64decode(content) for path, content in files.items()} == {
        "test.sh": b"\necho 0\r\n",
        "data/a.txt": "\ufeffa\rb".encode(),
        "art/logo.png": BINARY,
        "x.bin": BINARY * 2,
    }
    for edits, words in [({"file0-remove": "on"}, "Keep a file"), ({"file2-path": "data"}, "has this path")]:
        assert words in editor(engineer, task).send(engineer, edits).text


def test_a_rubric_is_checked_and_a_refusal_keeps_what_was_typed(engineer, tmp_path):
    form = editor(engineer, task := awkward_rubric(tmp_path))
    for edits, words in [
        ({"check_code": "def posted(:"}, "Line 1"),
        ({"check_code": "def other(w): pass"}, "defines posted"),
        ({"check_code": "import random\ndef posted(w): pass"}, "runs none of it"),
        ({"item0-weight": "nan"}, "Enter a number"),
        ({"item0-evidence": "../system/state.db"}, "inside the workspace"),
        ({"new0-id": "first", "new0-question": "Again?"}, "has this id"),
        ({"new0-id": "third"}, "needs a question"),
        ({f"item{place}-remove": "on" for place in range(3)}, "at least one item"),
    ]:
        edits |= {"item0-pass_anchor": "Typed\n</textarea> with care"}
        refused = form.send(engineer, edits)
        assert refused.status_code == 400 and words in refused.text
        assert edits.items() <= Form(refused).values.items()
    assert not Amendment.objects.exists()

    edits = {"item1-remove": "on", "item2-gate": "on", "new0-id": "third", "new0-question": "Is it?"}
    draft = saved(engineer, task, edits | {"new0-evidence": "a.xlsx\n\nb.docx", "new0-weight": "0"})
    folder = folders.obtain(task)
    first, posted, third = amendments.amended_rubric(folder, draft.changes).items
    assert first == folder.rubric.items[0] and posted.gate
    assert (third.files, third.weight) == (("a.xlsx", "b.docx"), 0)


def test_two_engineers_lose_nothing_and_can_combine_their_drafts(engineer, tmp_path):
    task = rubric_task(tmp_path)
    form = editor(engineer, task)
    theirs = saved(engineer, task, {"item0-weight": "5"})
    for _ in range(2):
        form.send(engineer, {"item0-pass_anchor": "Mine."})
    mine = Amendment.objects.exclude(pk=theirs.pk).get()
    confirmation = Form(engineer.get(reverse("lab:promote_amendment", args=[mine.pk])))
    promote(engineer, theirs)
    refused = confirmation.send(engineer)
    assert (refused.status_code, in_force(task)) == (409, theirs) and "Combine the two" in refused.text
    both = saved(engineer, task, {}, f"?carry={mine.pk}")
    assert (both.parent, both.changes["items"]) == (theirs, {"first": {"weight": 5, "pass_anchor": "Mine."}})
    page = reverse("lab:amendment", args=[both.pk])
    for against, count in {"predecessor": 1, "in-force": 1, "import": 2}.items():
        assert len(engineer.get(page, {"against": against}).context["differences"]) == count


def test_the_task_page_and_the_lab_share_one_history_of_constraints(engineer, reviewer):
    task = music_task()
    corrected = corrections.correct(task.revision, {"bpm": 90}, reviewer, "Slower.")
    draft = saved(engineer, task, {"key": "D major", "note": "The key."})
    assert draft.parent == corrected and corrections.current(task.revision).key == "G major"
    promote(engineer, draft)
    assert (corrections.current(task.revision).key, corrections.current(task.revision).bpm) == ("D major", 90)
    promote(engineer, corrected)
    notes = [entry.note for entry in corrections.history(task.revision)]
    assert notes == ["Went back to amendment 1.", "The key.", "Slower."]
    assert "Slower." in engineer.get(reverse("lab:changes", args=[task.pk])).text
    restore(engineer, task)
    assert corrections.current(task.revision).bpm == 120


def test_an_amendment_follows_its_rubric_and_not_a_new_one_until_it_is_carried_over(engineer, tmp_path):
    task = rubric_task(tmp_path)
    promote(engineer, first := saved(engineer, task, {"item0-weight": "5", "item1-weight": "7"}))
    old = folders.obtain(task)
    same_rubric = folders.obtain(rubric_task(tmp_path, workspace={"new.txt": "New."}))
    new = folders.obtain(task := rubric_task(tmp_path, ids=["first", "other"]))
    assert len({old, same_rubric, new}) == 3
    assert [amendments.in_force(task.revision, each) for each in (old, same_rubric, new)] == [
        first,
        first,
        None,
    ]
    assert "Carry its edits over" in engineer.get(reverse("lab:edit", args=[task.pk])).text
    promote(engineer, second := saved(engineer, task, {}, f"?carry={first.pk}"))
    assert second.changes["items"] == {"first": {"weight": 5}}
    assert [amendments.in_force(task.revision, each) for each in (old, new)] == [first, second]


def test_a_new_revision_starts_as_imported(engineer):
    promote(engineer, first := saved(engineer, code_task(), {"verifier_timeout_sec": "5"}))
    task = rows.make_task(first.revision.spec.model_copy(update={"brief": "Another brief."}))
    assert task.revision != first.revision and in_force(task) is None
    second = saved(engineer, task, {}, f"?carry={first.pk}")
    assert (second.revision, second.changes) == (task.revision, first.changes)


def test_only_a_lead_who_opened_the_task_sees_or_changes_anything(client, lead, reviewer):
    task = code_task()
    draft = amendments.draft(task.revision, {"spec": {"test_command": "secret-command"}}, lead, "")
    pages = [reverse(f"lab:{name}", args=[task.pk]) for name in ("edit", "changes", "restore")]
    pages += [reverse(f"lab:{name}", args=[draft.pk]) for name in ("amendment", "promote_amendment")]
    for user in (reviewer, lead):
        client.force_login(user)
        for page in pages:
            assert "secret-command" not in client.get(page).text
            assert client.post(page).status_code in (403, 405)
    assert in_force(task) is None


def test_the_rubric_editor_gives_the_weights_of_the_version_in_force(engineer, tmp_path):
    task = rubric_task(tmp_path)
    address = editor(engineer, task).path
    told = "weighs 3 if it is critical, 2 if it is important, 1 if it is sanity, and otherwise 1."
    assert told in engineer.get(address).text
    versions.promote(task.family, versions.upstream(task.family), None)
    assert "no weight of its own weighs 1." in engineer.get(address).text
