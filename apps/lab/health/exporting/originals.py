"""The rows that tasks were imported from. Only the fields in use are stored, so they are read again."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings

from apps.jobs.errors import Failure
from apps.jobs.progress import Progress
from apps.tasks import samples
from apps.tasks.importing import parquet, rows
from apps.tasks.models import Source
from apps.tasks.specs import SandboxSpec, Spec


def find(specs: Mapping[str, Spec], progress: Progress) -> dict[str, rows.Row]:
    """Only rows that still say what was imported. The newest file is read first."""
    found: dict[str, rows.Row] = {}
    for source in Source.objects.order_by("-pk"):
        if len(found) == len(specs):
            break
        for batch in _batches(source, progress):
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


def _batches(source: Source, progress: Progress) -> Iterator[list[rows.Row]]:
    with suppress(Failure), _file(source, progress) as path:
        yield from parquet.batches(path)


@contextmanager
def _file(source: Source, progress: Progress) -> Iterator[Path]:
    # The place of a file from the Hub or of the samples is a label, and then its name in the folder.
    label, _, name = source.place.partition("/")
    path = Path(source.folder, name) if label else Path(source.place)
    is_elsewhere = settings.MIMO_TEAM and not path.exists()  # in the MIMO_HOME of whoever imported it
    if is_elsewhere and label == "samples":
        with samples.as_dataset() as folder:
            yield folder / name
    elif is_elsewhere and label == "hub":
        from apps.tasks.importing import hub  # the Hub's client is slow to load

        with hub.explained(source.hub_revision):
            path = hub.fetch(name, source.hub_revision, progress)
        yield path
    else:
        yield path
