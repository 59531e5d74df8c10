"""Refusing files that a snapshot could not hold as they are, or not in reasonable time."""

import os
from collections.abc import Iterable

from apps.sandboxes.engine.written import Top
from apps.sandboxes.errors import SandboxError, Unfit
from apps.sandboxes.layers import WHITEOUT

MOST_PATHS = 500_000
# The engine puts its own folder in front, and then silently leaves out what passes the kernel's 4,096.
PATH_BYTES = 3_800
NAMED = 3
SHOWN = 200  # characters of a path


def check_on_disk(top: Top, *, exact: bool) -> bool:
    """Returns whether it could. Unless the snapshot must be `exact`, only the number of paths counts."""
    try:
        _check(top.on_disk(), exact)
    except OSError:
        return False
    return True


def check_by_engine(top: Top, *, exact: bool) -> None:
    try:
        _check(top.by_engine(MOST_PATHS + 1), exact)
    except SandboxError as error:
        if "file name too long" not in str(error):
            raise
        if exact:
            raise _too_deep("A path") from error


def _check(paths: Iterable[str], exact: bool) -> None:
    reserved, mark = [], f"/{WHITEOUT}"
    for count, path in enumerate(paths, 1):
        if count > MOST_PATHS:
            raise Unfit(
                f"More than {MOST_PATHS:,} files and folders were added, changed or deleted in the sandbox. "
                "Delete some that you made, such as a build's output. `du --inodes -xd2 /` counts them."
            )
        if exact and mark in path and mark not in path.rpartition("/")[0]:
            reserved.append(path)
        if exact and len(os.fsencode(path)) > PATH_BYTES:
            raise _too_deep(f"The path {_shown(path)}")
    if reserved:
        more = f" and {len(reserved) - NAMED:,} more" if len(reserved) > NAMED else ""
        raise Unfit(
            f"Rename or delete {', '.join(map(_shown, sorted(reserved)[:NAMED]))}{more}. "
            f"The container engine takes a name that begins with {WHITEOUT} for the mark of a deleted file."
        )


def _too_deep(subject: str) -> Unfit:
    return Unfit(f"{subject} is longer than {PATH_BYTES:,} bytes. Delete those folders, or nest them less.")


def _shown(path: str) -> str:
    text = os.fsencode(path).decode(errors="replace")
    return text if len(text) <= SHOWN else f"{text[: SHOWN // 2]}…{text[-SHOWN // 2 :]}"
