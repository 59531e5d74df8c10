import json

import pytest

from tests.support import folders, rows, toys
from tests.support.console import Console


@pytest.fixture(scope="module")
def installation(toy_image, tmp_path_factory):
    folder = tmp_path_factory.mktemp("command")
    console = Console(folder / "home").migrated()
    tasks = [toys.code_row(), toys.code_row(id="homeless", cwd="/workspace/repo")]
    mapping = dict.fromkeys(rows.mapping_for(tasks), toy_image)
    console.run("import_tasks", rows.write_dataset(folder, tasks, mapping))
    return console


@pytest.mark.full
def test_an_answer_saved_on_windows_reaches_answer_md_and_no_judge_leaves_a_range(
    installation, helper_image, tmp_path
):
    installation.run("import_tasks", folders.write_general_dataset(tmp_path / "dataset", toys.IMAGE))
    (tmp_path / "answer").write_bytes("\ufeff余额\r\n100.50\r\n".encode())
    report = json.loads(
        installation.run("grade", folders.ID, "--answer", tmp_path / "answer", "--json").stdout
    )
    assert (report["status"], report["reward"], report["reward_min"]) == ("pending", None, 0)
    assert 0 < report["reward_max"] < 1
    query = "from apps.grading.models import Submission as S; print(ascii(S.objects.get().answer))"
    assert installation.run("shell", "-v0", "-c", query).stdout.strip() == ascii("余额\n100.50\n")


@pytest.mark.full
def test_a_patch_that_does_not_apply_is_rejected_and_not_graded(installation, tmp_path):
    (tmp_path / "patch").write_text(rows.new_file_patch("calc.py", "again"))
    printed = installation.run("grade", "toy-code", "--patch", tmp_path / "patch").stdout
    assert printed.startswith("toy-code: rejected\n") and "calc.py: already exists" in printed


def test_a_fault_is_printed_with_every_key_and_exits_1(installation):
    finished = installation.run("grade", "homeless", "--json", check=False)
    report = json.loads(finished.stdout)
    assert (finished.returncode, report["status"], report["reward"], report["items"]) == (
        1,
        "fault",
        None,
        [],
    )


def test_an_unknown_task_and_an_absent_file_are_named(installation):
    assert "no task nothing" in installation.run("grade", "nothing", check=False).stderr
    assert (
        "Cannot read absent.sh"
        in installation.run("grade", "toy-code", "--script", "absent.sh", check=False).stderr
    )
