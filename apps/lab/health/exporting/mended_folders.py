"""A knowledge-work task's folder, with the amended rubric in its verifier_meta.json."""

import json
from pathlib import Path
from typing import Any

from apps.jobs.errors import Failure
from apps.paths import stays_inside
from apps.tasks.folders import checks
from apps.tasks.models import TaskFolder
from apps.tasks.rubrics import Rubric, RubricItem


def write(folder: TaskFolder, rubric: Rubric, target: Path) -> None:
    if target.exists():
        raise Failure("Another mended task has the same folder. Give each its own env_task_dir.")
    files = folder.files()
    # Whoever unpacks the export may be on Windows.
    if not all(stays_inside(name.replace("\\", "/")) for name in files):
        raise Failure("A file's name would lead out of its folder. Rename it in the dataset.")
    if rubric != folder.rubric:
        files[checks.RUBRIC] = _verifier_meta(files[checks.RUBRIC], folder.rubric, rubric)
    for name, content in files.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(content)
    if checks.read_rubric(target / checks.RUBRIC) != rubric:
        raise Failure("Its rubric would not import as it is graded here. Undo its amendment, or edit it.")


def _verifier_meta(original: bytes, before: Rubric, after: Rubric) -> bytes:
    """Keys that the console does not read stay, in the file and in each item."""
    meta = json.loads(original)
    imported = {item.id: (raw, item) for raw, item in zip(meta["items"], before.items, strict=True)}
    meta["items"] = [
        _edited(*imported[item.id], item)
        if item.id in imported
        else item.model_dump(mode="json", exclude_defaults=True)
        for item in after.items
    ]
    if after.check_code != before.check_code:
        meta["check_code"] = after.check_code
    return (json.dumps(meta, ensure_ascii=False, indent=2) + "\n").encode()


def _edited(raw: dict[str, Any], before: RubricItem, after: RubricItem) -> dict[str, Any]:
    old = before.model_dump(mode="json")
    edits = {name: value for name, value in after.model_dump(mode="json").items() if value != old[name]}
    if RubricItem.model_validate(raw).id != after.id:  # a repeated id, which was numbered on import
        edits["id"] = after.id
    removed = {name for name, value in edits.items() if value is None}
    if edits.get("question") == "":
        removed.add("desc")  # it would stand in for the question
    return {name: value for name, value in (raw | edits).items() if name not in removed}
