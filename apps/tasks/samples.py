"""The sample tasks in data/samples. They are written out as a dataset and go through the real importer."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from apps.jobs.progress import Progress, silent
from apps.tasks import folders
from apps.tasks.importing import import_paths
from apps.tasks.models import Family, Import, Standing, Task
from apps.tasks.sample_folders import write_folder
from apps.tasks.sample_rows import BUILDERS, Row, Sample


def all_samples() -> list[Sample]:
    return [Sample(path.parent) for path in sorted(settings.ASSETS_DIR.glob("data/samples/*/task.toml"))]


def images() -> dict[str, Path]:
    """The tag of each sample's image, and the folder that it is built from."""
    return {sample.image_tag: sample.folder / "image" for sample in all_samples() if sample.has_image}


def reference_solution(task_id: str) -> str | None:
    """A shell script that solves the task when run in its working folder. Only samples have one."""
    return _reference(task_id, "solution.sh")


def reference_answer(task_id: str) -> str | None:
    """A piece in ABC that meets the brief. Only the music samples have one."""
    return _reference(task_id, "solution.abc")


def _reference(task_id: str, name: str) -> str | None:
    for sample in all_samples():
        if sample.id == task_id and (file := sample.folder / name).exists():
            return file.read_text(encoding="utf-8")
    return None


def import_samples(progress: Progress = silent) -> Import:
    with as_dataset() as folder:
        record = import_paths([folder], progress, samples=True)
        if settings.MIMO_TEAM:  # no other machine sees this folder
            for task in Task.objects.filter(standing=Standing.SAMPLE, family=Family.GENERAL):
                folders.obtain(task, progress)
    return record


@contextmanager
def as_dataset() -> Iterator[Path]:
    folder = settings.MIMO_HOME / "samples"
    with FileLock(settings.MIMO_HOME / "samples.lock"):
        write_dataset(folder)
        yield folder


def write_dataset(folder: Path) -> None:
    import pyarrow.parquet  # slow to load

    files: dict[str, list[Row]] = defaultdict(list)
    for sample in all_samples():
        name, build = BUILDERS[sample.task["family"]]
        row = build(sample)
        if "instance_id" in row["extra_info"]:  # the dataset's music rows are not numbered
            row["extra_info"]["index"] = len(files[name]) + 1
        files[name].append(row)
        if (sample.folder / "workspace").is_dir():
            write_folder(sample, folder)
    for name, rows in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / name)
    sandboxed = [sample for sample in all_samples() if "cwd" in sample.task]
    mapping = [{"dataset_image": s.image_alias, "dockerhub_image": s.image_tag} for s in sandboxed]
    (folder / "image-mapping.jsonl").write_text("".join(json.dumps(line) + "\n" for line in mapping))
