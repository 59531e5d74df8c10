"""Reading a parquet file in batches, and saying what is wrong with one that cannot be read."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from apps.jobs.errors import Failure
from apps.tasks.importing import rows

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

BATCH_ROWS = 250
MAX_ROWS = 1_000_000
MAX_UNPACKED_BYTES = 4000 * 2**20
MENDED = {b"mimo_console": b"mended tasks"}  # in the metadata of a file that the lab exported


def refuse_placeholder(path: Path) -> bytes:
    """Name the things that a failed download leaves in a file's place. Returns the first bytes."""
    try:
        with path.open("rb") as file:
            head = file.read(64)
    except OSError as error:
        if path.is_symlink() and not path.exists():
            raise Failure(f"{path} is a link to a file that is gone. Download it again.") from None
        raise Failure(f"{path} cannot be read: {error.strerror}.") from None
    if head.startswith(b"version https://git-lfs"):
        raise Failure(
            f"{path} is a Git LFS pointer, not the data. Run `git lfs pull` in the clone, "
            "or import from the Hub with `import_tasks --hub`."
        )
    if head.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        raise Failure(f"{path} is a web page, not the data. Download the raw file.")
    return head


def survey(path: Path) -> tuple[int, set[str]]:
    """Check the file, and return its number of rows and their kinds, without reading the tasks."""
    head = refuse_placeholder(path)
    if not head:
        raise Failure(f"{path} is empty. Download it again.")
    if not b"PAR1".startswith(head[:4]):
        raise Failure(f"{path} is not a parquet file. Give the dataset's folder or its .parquet files.")
    with _opened(path) as file:
        if "extra_info" not in file.schema_arrow.names:
            raise Failure(f"{path} has no extra_info column, so it is not a file of this dataset.")
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        _refuse_excess(path, file.metadata.num_rows, sum(group.total_byte_size for group in groups))
        batches = file.iter_batches(4096, columns=["data_source", "extra_info.dataset_type"])
        return file.metadata.num_rows, {rows.kind_of(row) for batch in batches for row in batch.to_pylist()}


def is_mended(path: Path) -> bool:
    with _opened(path) as file:
        return MENDED.items() <= dict(file.schema_arrow.metadata or {}).items()


def batches(path: Path) -> Generator[list[rows.Row]]:
    with _opened(path) as file:
        size = 0
        for batch in file.iter_batches(BATCH_ROWS, use_threads=False):
            size += batch.nbytes  # the file's own figure counts a repeated value once
            _refuse_excess(path, 0, size)
            yield batch.to_pylist()


def _refuse_excess(path: Path, count: int, size: int) -> None:
    if count > MAX_ROWS or size > MAX_UNPACKED_BYTES:
        raise Failure(
            f"{path} unpacks to more than {MAX_ROWS:,} rows or {MAX_UNPACKED_BYTES // 2**20:,} MB. Split it."
        )


@contextmanager
def _opened(path: Path) -> Iterator["ParquetFile"]:
    import pyarrow.parquet  # slow to load

    try:
        # With a buffer, a large row group is read page by page and not whole.
        with pyarrow.parquet.ParquetFile(
            path, buffer_size=2**20, pre_buffer=False, page_checksum_verification=True
        ) as file:
            yield file
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError):
        raise Failure(f"{path} is truncated or damaged. Download it again.") from None
