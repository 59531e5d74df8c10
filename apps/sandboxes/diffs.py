"""Showing how one file differs from another."""

import difflib
import io
from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise

from apps.sandboxes.box import Entry

# difflib's time grows with the length times the number of changed places.
WORK_LIMIT = 20_000_000


@dataclass(frozen=True)
class FileDiff:
    path: str
    status: str
    added: int
    removed: int
    diff: str
    note: str
    modes: tuple[str | None, str | None]  # before and after, as git writes them
    exact: bool  # the path, the modes and the diff say all there is to the change


def compare(path: str, before: Entry | None, after: Entry | None) -> FileDiff | None:
    if before == after and (after is None or after.content is not None):
        return None
    sides = [side for side in (before, after) if side]
    notes = []
    if before and after and before.kind == after.kind == "file" and before.mode != after.mode:
        notes.append(f"Mode {before.mode:o} → {after.mode:o}")
    if any(side.kind == "link" for side in sides):
        notes.append("Symbolic link")
    text, exact = "", False
    if any(side.content is None for side in sides):
        notes.append(
            "Too large to compare" if all(side.kind != "other" for side in sides) else "Special file"
        )
    elif any(b"\0" in (side.content or b"") for side in sides):
        notes.append("Binary file")
    elif (found := hunks(*((side.content or b"") if side else b"" for side in (before, after)))) is None:
        notes.append("Too many changes to show")
    else:
        text, exact = found, "\ufffd" not in path + found
    marks = Counter(line[:1] for line in text.split("\n"))
    status = "added" if before is None else "deleted" if after is None else "modified"
    modes = (_git_mode(before), _git_mode(after))
    return FileDiff(path, status, marks["+"], marks["-"], text, ". ".join(notes), modes, exact)


def _git_mode(entry: Entry | None) -> str | None:
    if entry is None:
        return None
    return "120000" if entry.kind == "link" else "100755" if entry.mode & 0o100 else "100644"


def hunks(before: bytes, after: bytes) -> str | None:
    """A unified diff without its file headers, or none if making it would take too long."""
    old, new = io.BytesIO(before).readlines(), io.BytesIO(after).readlines()
    places = (Counter(pairwise(new)) - Counter(pairwise(old))).total()
    if min(places, len(old)) * max(len(old), len(new)) > WORK_LIMIT:
        return None
    lines = islice(difflib.diff_bytes(difflib.unified_diff, old, new), 2, None)
    ended = (line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
    return b"".join(ended).decode(errors="replace")
