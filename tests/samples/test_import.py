import json
import shutil

import pyarrow.parquet
import pytest

from apps.sandboxes import helper_image
from apps.tasks.models import Task, TaskRevision
from apps.tasks.samples import all_samples, images, import_samples, reference_solution, write_dataset
from tests.support.needs import ROOT, shared


def first_row(path, kind="opensource-code"):
    rows = pyarrow.parquet.read_table(path).to_pylist()
    return next(row for row in rows if row["extra_info"]["dataset_type"] == kind)


def shape(value):
    return {key: shape(each) for key, each in value.items()} if isinstance(value, dict) else type(value)


def test_every_sample_is_imported_and_labelled(db):
    assert import_samples().report["bad_rows"] == []
    tasks = Task.objects.order_by("pk")
    assert [task.pk for task in tasks] == [sample.id for sample in all_samples()]
    assert all(task.is_sample and task.pk.startswith("sample-") for task in tasks)
    assert {task.revision.spec.image for task in tasks.exclude(family="music")} == {
        *images(),
        helper_image.TAG,
    }
    assert {task.language for task in tasks} == {"en", "zh"}


def test_importing_again_changes_nothing(db):
    import_samples()
    assert import_samples().report["unchanged"] == len(all_samples()) == TaskRevision.objects.count()


def test_bytecode_left_by_an_installer_changes_nothing(db, settings, tmp_path):
    import_samples()
    settings.ASSETS_DIR = tmp_path
    for source in list(shutil.copytree(ROOT / "data", tmp_path / "data").rglob("*.py")):
        (source.parent / "__pycache__").mkdir(exist_ok=True)
        (source.parent / "__pycache__" / f"{source.stem}.cpython-311.pyc").write_bytes(b"\xa7\r\r\n")
    assert import_samples().report["unchanged"] == len(all_samples())


def test_a_code_row_has_the_shape_of_a_real_one(tmp_path):
    real = json.loads(shared("dataset/samples/code/format-code-task-002857.json").read_bytes())
    write_dataset(tmp_path)
    ours = first_row(tmp_path / "code.parquet")
    for row in real, ours:
        row["extra_info"]["instance_json"] = json.loads(row["extra_info"]["instance_json"])
    assert shape(ours) == shape(real)


def test_a_terminal_instance_has_the_shape_of_a_real_one(tmp_path):
    real = shared("dataset/samples/general/candidate-2535-security-cryptography/instance.abridged.json")
    write_dataset(tmp_path)
    ours = first_row(tmp_path / "general/train.parquet", "terminal_bench")["extra_info"]["instance_json"]
    assert shape(json.loads(ours)) == shape(json.loads(real.read_bytes()))


@pytest.mark.parametrize("task_id", ["format-code-task-002857", "../samples/sample-code-slugify", ""])
def test_only_a_sample_has_a_reference_solution(task_id):
    assert reference_solution(task_id) is None
