"""A patch as a list of files, in the form in which the solver's changes are drawn."""

import re
from collections import Counter
from dataclasses import asdict
from typing import Any

from apps.sandboxes.diffs import FileDiff

_HUNK = re.compile(r"@@ -[0-9]+(?:,([0-9]{1,9}))? \+[0-9]+(?:,([0-9]{1,9}))? @@")


def as_changes(patch: str) -> dict[str, Any]:
    return {"files": [asdict(_file(head, body)) for head, body in _sections(patch)], "more": 0}


def _sections(patch: str) -> list[tuple[list[str], list[str]]]:
    """A hunk's lines are counted, since a removed line can look like a header."""
    sections: list[tuple[list[str], list[str]]] = []
    old = new = 0
    for line in patch.split("\n"):
        if line.startswith("diff --git ") or (
            old <= 0 and new <= 0 and line.startswith("--- ") and (not sections or sections[-1][1])
        ):
            sections.append(([line], []))
            old = new = 0
        elif not sections:
            continue
        elif hunk := _HUNK.match(line):
            old, new = int(hunk[1] or 1), int(hunk[2] or 1)
            sections[-1][1].append(line)
        elif old > 0 or new > 0 or line.startswith("\\"):
            old, new = old - (line[:1] in ("", " ", "-")), new - (line[:1] in ("", " ", "+"))
            sections[-1][1].append(line or " ")
        elif not sections[-1][1]:
            sections[-1][0].append(line)
    return sections


def _file(head: list[str], body: list[str]) -> FileDiff:
    def said(start: str) -> str:
        return next((line.removeprefix(start).split("\t")[0] for line in head if line.startswith(start)), "")

    old, new = said("--- "), said("+++ ")
    named = next((name for name in (new, old) if name not in ("", "/dev/null")), "")
    named = named or "b/" + re.split(r' "?b/', head[0])[-1]
    added, deleted = old == "/dev/null" or said("new file"), new == "/dev/null" or said("deleted file")
    notes = [
        said("rename from ") and f"Renamed from {said('rename from ')}",
        said("new mode ") and f"Mode {said('old mode ')} → {said('new mode ')}",
        (said("GIT binary") or said("Binary files")) and "Binary file",
    ]
    marks = Counter(line[:1] for line in body)
    status = "added" if added else "deleted" if deleted else "modified"
    path = _unquoted(named).partition("/")[2] or named
    note = ". ".join(filter(None, notes))
    return FileDiff(path, status, marks["+"], marks["-"], "\n".join(body), note, (None, None), exact=False)


def _unquoted(name: str) -> str:
    """Git writes the bytes of a name beyond ASCII in octal."""
    raw = re.sub(rb"\\([0-3][0-7]{2})", lambda code: bytes([int(code[1], 8)]), name.strip('"').encode())
    return raw.decode(errors="replace")
