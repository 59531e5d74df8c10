"""Checking a patch that was edited by hand, without applying it."""

import re
from collections.abc import Sequence

HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@(.*)", re.DOTALL)


class NotAPatch(ValueError):
    pass


def recounted(patch: str) -> str:
    """With each hunk's header made to match its lines. Git would drop lines past the count without a word."""
    lines = patch.removesuffix("\n").split("\n")
    place, in_file, shift = 0, False, 0
    while place < len(lines):
        if lines[place].startswith("@@"):
            if not (header := HUNK.fullmatch(lines[place])):
                raise NotAPatch(f"Line {place + 1} is not a hunk's header, such as “@@ -1,3 +1,4 @@”.")
            if not in_file:
                raise NotAPatch(
                    f"Line {place + 1} begins a hunk, but no “---” and “+++” lines name its file."
                )
            end = _end_of_hunk(lines, place + 1)
            stated = int(header[2] or 1), int(header[4] or 1)
            old, new = _counts(stated, lines[place + 1 : end], place + 1)
            if shift or (old, new) != stated:
                start = max(int(header[3]) + shift, 0)
                lines[place] = f"@@ -{header[1]},{old} +{start},{new} @@{header[5]}"
            shift += (new - old) - (stated[1] - stated[0])
            place = end
        else:
            shift = 0
            in_file = in_file or _begins_file(lines, place)
            place += 1
    if not in_file:
        raise NotAPatch("This is not a patch: it names no file. Paste what `git diff` prints.")
    return "\n".join(lines) + "\n"


def _begins_file(lines: Sequence[str], place: int) -> bool:
    first, second, third, *_ = [*lines[place : place + 3], "", ""]
    named = first.startswith("--- ") and second.startswith("+++ ") and third.startswith("@@")
    return named or first.startswith(("diff ", "Index: "))


def _end_of_hunk(lines: Sequence[str], place: int) -> int:
    while place < len(lines) and not (lines[place].startswith("@@") or _begins_file(lines, place)):
        if lines[place].rstrip("\r")[:1] not in " +-\\":
            raise NotAPatch(f"Line {place + 1} is inside a hunk, so it must begin with “+”, “-” or a space.")
        place += 1
    return place


def _counts(stated: tuple[int, int], body: list[str], number: int) -> tuple[int, int]:
    """An empty line is context, unless it only stands between this hunk and what follows."""
    while True:
        marks = [line.rstrip("\r")[:1] or " " for line in body]
        old, new = (marks.count(" ") + marks.count(mark) for mark in "-+")
        if (old, new) == stated:
            return stated
        if old <= stated[0] or body[-1].rstrip("\r"):
            break
        body = body[:-1]
    if not {"+", "-"} & set(marks):
        raise NotAPatch(f"The hunk at line {number} changes nothing. Remove it.")
    # Without its “+”, an indented or empty line reads as context that the file does not have.
    if old > stated[0] == 0:
        stray = number + 1 + next(place for place, mark in enumerate(marks) if mark in " -")
        raise NotAPatch(f"Line {stray} is in a new file, so it must begin with “+”, even if it is empty.")
    if old > stated[0]:
        raise NotAPatch(
            f"The hunk at line {number} has {old} lines of the old file, and its header says {stated[0]}. "
            "Begin each new line with “+”, even an empty one. If you added context, correct the header."
        )
    return old, new
