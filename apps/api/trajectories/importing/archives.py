"""Opening a zip archive, unless reading it would cost too much."""

import os
import zipfile
from typing import IO

from apps.api.trajectories.importing import limits
from apps.jobs.errors import Failure

SUFFIXES = (".json", ".jsonl")


def opened(stream: IO[bytes]) -> zipfile.ZipFile:
    if stream.seek(0, os.SEEK_END) > limits.ARCHIVE_BYTES:
        raise Failure(f"An archive holds at most {limits.ARCHIVE_BYTES // 2**20:,} MB. Split it.")
    # Opening reads the whole list of members, which takes ten times its size in memory.
    end = zipfile._EndRecData(stream)  # type: ignore[attr-defined]
    if end and end[zipfile._ECD_SIZE] > limits.LISTING_BYTES:  # type: ignore[attr-defined]
        raise Failure(f"An archive's list of files is at most {limits.LISTING_BYTES // 2**20} MB. Split it.")
    archive = zipfile.ZipFile(stream)
    wanted = [member for member in archive.infolist() if member.filename.lower().endswith(SUFFIXES)]
    # Of the other methods, zipfile unpacks all that it has read, however little was asked for.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in wanted):
        raise Failure("It is not packed with Deflate, the usual method. Pack it again with `zip -r`.")
    if sum(min(member.file_size, limits.FILE_BYTES) for member in wanted) > limits.UNPACKED_BYTES:
        raise Failure(f"Its JSON unpacks to more than {limits.UNPACKED_BYTES // 2**20:,} MB. Split it.")
    return archive
