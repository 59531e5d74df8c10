"""Reading a file's next batch in a thread while this one is written, for which the driver frees the GIL."""

from collections.abc import Container, Generator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from apps.tasks.importing import parquet, rows
from apps.tasks.importing.store import Draft, draft_of
from apps.tasks.specs import Spec


class Read(NamedTuple):
    row: rows.Row
    spec: Spec | None = None
    draft: Draft | None = None  # None too for a task that is stored as it is
    problem: str = ""  # why it has no spec


def batches(path: Path, images: Mapping[str, str], stored: Container[str]) -> Generator[list[Read]]:
    """The thread uses no database. What it raises is raised here, after the batches before it."""
    with closing(parquet.batches(path)) as unread, ThreadPoolExecutor(1, "import") as thread:
        read = ([_read(row, images, stored) for row in batch] for batch in unread)
        coming = thread.submit(next, read, None)
        while (batch := coming.result()) is not None:
            coming = thread.submit(next, read, None)
            yield batch


def _read(row: rows.Row, images: Mapping[str, str], stored: Container[str]) -> Read:
    try:
        spec = rows.to_spec(row, images)
    except rows.Unusable as problem:
        return Read(row, problem=str(problem))
    return Read(row, spec, draft_of(spec, stored))
