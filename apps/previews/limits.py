"""What a preview may cost, and the refusal of whatever would cost more."""

from pathlib import PurePosixPath

from apps.jobs.errors import Failure

MIB = 2**20

FILE_BYTES = 30 * MIB
UNPACKED_BYTES = 150 * MIB
PACKED_FILES = 10_000
CELLS = 500_000
LINES = 500_000
PDF_PAGES = 2000
PIXELS = 50_000_000
PART_BYTES = 40 * MIB  # the most that a browser is sent at once

SECONDS = 60
MEMORY_BYTES = 1536 * MIB
WORKERS = 2
CACHE_BYTES = 192 * MIB

_OLD_OFFICE = {".doc": "Word", ".xls": "Excel", ".ppt": "PowerPoint"}


class NoPreview(Failure):
    """The message names the cause. It speaks of "this file", as it is shown beside the name."""

    code = "no_preview"


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def check(name: str, size: int) -> None:
    """The refusals that need none of the file's bytes."""
    if program := _OLD_OFFICE.get(suffix_of(name)):
        raise NoPreview(f"This file is in {program}'s old format ({suffix_of(name)}), which has no preview.")
    if size > FILE_BYTES:
        raise NoPreview(f"This file is larger than {FILE_BYTES // MIB} MB, the limit for a preview.")


def at_most(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise NoPreview(f"This file has more than {limit:,} {things}, the limit for a preview.")
