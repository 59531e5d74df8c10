"""The rows that tasks were imported from. Only the fields in use are stored, so they are read again."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from apps.jobs.errors import Failure
from apps.jobs.progress import Progress
from apps.tasks.importing import parquet, rows
from apps.tasks.models import Source
from apps.tasks.specs import SandboxSpec, Spec


def find(specs: Mapping[str, Spec], progress: Progress) -> dict[str, rows.Row]:
    """Only rows that still say what was imported. The newest file is read first."""
    found: dict[str, rows.Row] = {}
    for source in Source.objects.order_by("-pk"):
        if len(found) == len(specs):
            break
        for batch in _batches(source):
            progress("Reading the original rows", len(found), len(specs), "tasks")
            for row in batch:
                spec = specs.get(rows.id_of(row))
                if spec and spec.id not in found and reads_as(row, spec):
                    found[spec.id] = row
    return found


def reads_as(row: rows.Row, spec: Spec, carried: Mapping[str, object] | None = None) -> bool:
    try:
        images = {alias_of(row): spec.image} if isinstance(spec, SandboxSpec) else {}
        return rows.to_spec(row, images) == spec and carried in (None, rows.carried_by(row, spec))
    except (rows.Unusable, KeyError, TypeError, ValueError):
        return False


def alias_of(row: rows.Row) -> str:
    return str(json.loads(row["extra_info"]["instance_json"])["docker_image"])


def _batches(source: Source) -> Iterator[list[rows.Row]]:
    # The place of a file from the Hub or of the samples is a label, and then its name in the folder.
    path = Path(source.place)
    if not path.is_absolute():
        path = Path(source.folder, *path.parts[1:])
    with suppress(Failure):
        yield from parquet.batches(path)
