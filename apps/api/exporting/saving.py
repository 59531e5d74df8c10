"""Writing an export to a path, whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path


def save(blocks: Iterable[bytes], path: Path) -> None:
    if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
        with path.open("wb") as stream:
            stream.writelines(blocks)
        return
    path = path.resolve()
    partial = path.with_name(f".export-{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.writelines(blocks)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
