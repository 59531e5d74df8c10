import base64
import json
import shutil
import zipfile
from io import BytesIO, StringIO

import pyarrow.parquet
import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from django.urls import reverse

from apps.jobs import runner
from apps.jobs.models import Job
from apps.lab.health.deciding import decide
from apps.tasks import amendments, exclusions, splits
from apps.tasks.folders.obtaining import has_folder, obtain
from apps.tasks.importing import import_paths
from apps.tasks.models import Amendment, Change, Task, TaskFolder, TaskRevision
from apps.tasks.music import corrections
from tests.support import folders, rows

CODE, TERMINAL, GENERAL, MUSIC = "code-1", "terminal-1", folders.ID, "gK-9001"
MENDED = {CODE, TERMINAL, GENERAL, MUSIC}
SHIPPED, TAKEN_BACK = "format-code-task-000001", "format-code-task-000315"
JUDGED, RULE = (item["id"] for item in folders.ITEMS)
REASON = '— "很难", and\nnobody passes;'


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.MIMO_HOME = tmp_path / "home"
    (settings.MIMO_HOME / "locks").mkdir(parents=True)


def install(tmp_path, lead):
    """A dataset with one amended task of each family, and each kind of exclusion."""
    upstream = tmp_path / "upstream"
    items = [folders.ITEMS[0] | {"rationale": "unread", "weight": 3}, folders.ITEMS[1], folders.ITEMS[1]]
    folders.write_folder(upstream / "general/envs" / GENERAL, items=items)
    listed = [
        rows.code_row(CODE, reviewer_note="unread"),
        *(rows.code_row(id) for id in (SHIPPED, TAKEN_BACK)),
        rows.terminal_row(TERMINAL, files={"test.sh": "true", "old.py": "pass"}),
        rows.terminal_row("terminal-2"),
        rows.general_row(),
        rows.music_row(MUSIC, "写一首波尔卡，G大调，120 BPM，2/4拍。", lang="zh"),
        rows.music_row("gK-9002"),
    ]
    rows.write_dataset(upstream, listed)
    (upstream / exclusions.FILE_NAME).write_text("terminal-2: Needs a compiler.\n")
    import_paths([upstream])
    amend(CODE, {"spec": {"test_patch": rows.new_file_patch("t.py", "好"), "verifier_timeout_sec": 60}})
    amend(TERMINAL, {"files": {"old.py": None, "data/new.bin": base64.b64encode(b"\0\xff").decode()}})
    edits = {JUDGED: {"pass_anchor": "余额为 99。", "weight": None}, RULE: None}
    edits["added"] = {"method": "llm", "question": "Is it polite?", "weight": 0.5}
    digest = obtain(Task.objects.get(pk=GENERAL)).rubric.digest
    amend(GENERAL, {"items": edits, "check_code": folders.CHECK_CODE + "# mended\n", "rubric": digest})
    corrections.correct(revision(MUSIC), {"key": None, "bars": 32, "voices": 5, "dynamics": ("p", "f")}, lead)
    amendments.draft(revision("terminal-2"), {"spec": {"verifier_timeout_sec": 5}}, lead, "Only a draft")
    decide(["gK-9002"], "dropped", REASON, lead)
    decide([TAKEN_BACK], "kept", "It passes here.", lead)
    return upstream


def revision(task_id):
    return Task.objects.get(pk=task_id).revision


def amend(task_id, changes):
    amendments.promote(revision(task_id), amendments.draft(revision(task_id), changes, None, ""), None)


def effective():
    """What each mended task is graded by."""
    found = {}
    for task in Task.objects.filter(pk__in=MENDED - {MUSIC}):
        folder = obtain(task) if has_folder(task) else None
        changes = amendments.changes_in_force(task.revision, folder)
        found[task.pk] = amendments.amended_spec(task.revision.spec, changes)
        if folder:
            found["rubric"] = amendments.amended_rubric(folder, changes)
            found["files"] = folder.files() | {"verifier_meta.json": None}
    return found | {MUSIC: (revision(MUSIC).spec.brief, corrections.current(revision(MUSIC)))}


def excluded():
    return set(Task.objects.filter(standing="excluded").values_list("pk", flat=True))


def export(path, kind="tasks"):
    said = StringIO()
    call_command("export", kind, output=str(path), stderr=said)
    return said.getvalue()


def table(path):
    return pyarrow.parquet.read_table(path).to_pylist()


def test_a_name_that_windows_would_unpack_elsewhere_is_not_exported(tmp_path, lead):
    folders.make_general_task(tmp_path, "an-image", workspace={"..\\..\\..\\start.bat": "x"})
    decide([GENERAL], "fixed", "It is.", lead)
    with pytest.raises(CommandError, match="would lead out of its folder"):
        export(tmp_path / "out.zip")
    assert not (tmp_path / "out.zip").exists()


@pytest.mark.parametrize("originals_are_gone", [False, True])
def test_an_empty_installation_grades_the_export_as_this_one_does(tmp_path, lead, originals_are_gone):
    with transaction.atomic():
        upstream = install(tmp_path, lead)
        before = effective()
        if originals_are_gone:
            shutil.rmtree(upstream)
        assert ("without unused fields" in export(tmp_path / "out")) == originals_are_gone
        transaction.set_rollback(True)
    assert not Task.objects.exists()

    report = import_paths([tmp_path / "out"]).report

    assert (report["added"], report["changed"]) == (4, 0)
    assert effective() == before
    assert [item.id for item in before["rubric"].items] == [JUDGED, f"{RULE} (2)", "added"]
    assert before[CODE].verifier_timeout_sec == 60
    assert set(before[TERMINAL].tests_files) == {"test.sh", "data/new.bin"}
    assert (before[MUSIC][1].key, before[MUSIC][1].bars, revision(MUSIC).spec.voices) == (None, 32, 5)


def test_over_the_upstream_dataset_it_mends_and_excludes_and_drops_nothing(tmp_path, lead):
    with transaction.atomic():
        upstream = install(tmp_path, lead)
        before = effective(), excluded()
        export(tmp_path / "out")
        transaction.set_rollback(True)
    (upstream / exclusions.FILE_NAME).unlink()
    import_paths([upstream])
    assert TAKEN_BACK in excluded()

    for _ in range(2):
        import_paths([tmp_path / "out"])
        assert (effective(), excluded()) == before

    assert excluded() == {SHIPPED, "terminal-2", "gK-9002"}
    assert Task.objects.get(pk="gK-9002").exclusion == " ".join(REASON.split())
    assert not Task.objects.filter(standing="dropped").exists()
    assert Amendment.objects.count() == 1


def test_importing_it_where_it_came_from_changes_nothing_even_after_later_work(tmp_path, lead):
    install(tmp_path, lead)
    export(tmp_path / "out")
    amend(CODE, {"spec": {"test_command": "make test"}})
    corrections.correct(revision(MUSIC), {"bars": 16}, lead)
    decide(["gK-9002"], "kept", "It was our mistake.", lead)

    def state():
        counts = [model.objects.count() for model in (TaskRevision, Amendment, TaskFolder, Change)]
        return effective(), list(Task.objects.order_by("pk").values()), counts

    before = state()
    assert import_paths([tmp_path / "out"]).report["unchanged"] == 4
    assert state() == before


def test_an_export_that_was_edited_by_hand_is_imported(tmp_path, lead):
    install(tmp_path, lead)
    export(tmp_path / "out")
    (tmp_path / "out/general/envs" / GENERAL / "workspace/notes.txt").write_text("Post a fee of 6.")
    rubric = effective()["rubric"]
    import_paths([tmp_path / "out"])
    assert effective()["files"]["workspace/notes.txt"] == b"Post a fee of 6."
    assert effective()["rubric"] == rubric


def test_fields_that_the_console_does_not_use_survive(tmp_path, lead):
    upstream, out = install(tmp_path, lead), tmp_path / "out"
    export(out)
    (code,), original = table(out / "code.parquet"), table(upstream / "code.parquet")[0]
    instance, was = (json.loads(row["extra_info"].pop("instance_json")) for row in (code, original))
    assert code == original
    assert {name for name in was | instance if was[name] != instance[name]} == {
        "test_patch",
        "verifier_timeout_sec",
    }
    assert table(out / "general/train.parquet")[0] == table(upstream / "general/train.parquet")[2]
    meta = json.loads((out / "general/envs" / GENERAL / "verifier_meta.json").read_text())
    assert meta["items"][0]["rationale"] == "unread"
    assert "gold_answer" in meta


@pytest.mark.parametrize(
    "text", ["{", '{"bars": 0}', '{"key": "H"}', '{"mood": 1}', '{"bars": 4, "opening_bars": 4}']
)
def test_a_row_with_bad_constraints_is_reported(db, tmp_path, text):
    record = import_paths([rows.write_dataset(tmp_path / "d", [rows.music_row(constraints_json=text)])])
    assert "constraints_json is not valid" in json.dumps(record.report)
    assert not Task.objects.exists()


def test_the_command_overwrites_nothing_and_leaves_no_half_export(tmp_path, lead):
    with pytest.raises(CommandError, match="No task has been mended"):
        export(tmp_path / "new/out")
    upstream = install(tmp_path, lead)
    with pytest.raises(CommandError, match="already exists"):
        export(upstream)
    (upstream / "general/envs" / GENERAL / "manifest.json").write_text("{")
    with pytest.raises(CommandError, match=f"{GENERAL} cannot be exported.*manifest.json"):
        export(tmp_path / "new/out")
    assert list((tmp_path / "new").iterdir()) == []


def test_the_exported_list_serves_as_the_installations_own(tmp_path, lead):
    install(tmp_path, lead)
    before = excluded()
    export(splits.own_list(), "exclusions")
    lines = {line.task_id: line.reason for line in exclusions.parse(splits.own_list().read_text())}
    assert (lines["terminal-2"], lines[TAKEN_BACK]) == ("Needs a compiler.", "")
    splits.settle()
    assert excluded() == before


def test_the_page_gives_both_files_and_logs_the_exposure(tmp_path, lead, client):
    install(tmp_path, lead)
    client.force_login(lead)
    assert "gK-9002  " in client.post(reverse("lab:export_exclusions")).text
    client.post(reverse("lab:export"))
    job = runner.finish(Job.objects.get(kind="export_tasks"))
    page = client.get(reverse("lab:export"))
    assert "Download the zip file" in page.text and set(page.context["named"]) == MENDED

    content = client.post(reverse("lab:export_download", args=[job.pk])).getvalue()
    assert {"code.parquet", "image-mapping.jsonl", "excluded_tasks.txt"} < set(
        zipfile.ZipFile(BytesIO(content)).namelist()
    )
    assert set(lead.exposures.values_list("task", flat=True)) == MENDED | {"gK-9002"}
    decide([CODE], "dropped", "Beyond mending.", lead)
    assert "Make a new export to include it" in client.get(reverse("lab:export")).text
