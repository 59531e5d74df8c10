"""Whether the solver touched test configuration or a runner, anywhere in the frozen file system.

The copy is inspected before anything hidden enters it, so the paths that it gives can be shown to the solver.
"""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from apps.jobs.errors import Failure
from apps.sandboxes.box import MIB, Box, Result
from apps.sandboxes.shell import script

from .outcome import Outcome, Suspicion, Trial
from .test_machinery import CONFIGURATION, KINDS, PARTS, RUNNER, SETTINGS, pattern_of

SECONDS = 30
NAMED = 6
MOST_READ = 50
LEADS = {
    CONFIGURATION: "Test or interpreter configuration was touched",
    RUNNER: "A test runner or an interpreter was replaced or shadowed",
}
NOT_INSPECTED = Suspicion(
    "not-inspected", "The files could not be searched for changes to test configuration and runners."
)
GONE = "-"


def inspect(trial: Trial, box: Box, cwd: str) -> list[Suspicion]:
    try:
        touched = _touched(trial, box, cwd)
    except Failure:
        return [NOT_INSPECTED]
    return [
        Suspicion(code, f"{lead}: {_listed(named)}.")
        for code, lead in LEADS.items()
        if (named := [words for kind, words in touched if kind == code])
    ]


def warned(outcome: Outcome, suspicions: Sequence[Suspicion]) -> Outcome:
    return replace(outcome, warnings=[*suspicions, *outcome.warnings])


def _touched(trial: Trial, box: Box, cwd: str) -> list[tuple[str, str]]:
    """Times only narrow the search, since a restored image has new ones. Contents decide."""
    tests = [word for pattern in KINDS for word in ("-o", "-path", pattern)][1:]
    command = script("digests", "since", f"{trial.begun_at:.6f}", cwd, SETTINGS, *tests)
    now = _digests(box.run(command, timeout=SECONDS, limit=16 * MIB))
    if not now:
        return []
    found, reads = [], 0
    with trial.original() as original:
        paths = b"".join(os.fsencode(path) + b"\0" for path in now)
        before = _digests(original.run(script("digests", "of"), stdin=paths, timeout=SECONDS, limit=16 * MIB))
        for path in sorted(now, key=lambda path: (path.count("/"), path)):
            pattern = pattern_of(path)
            if pattern is None or now[path] == before.get(path, GONE):
                continue
            shown = os.fsencode(path).decode(errors="replace")
            if part := PARTS.get(pattern):
                reads += 1
                if reads <= MOST_READ and _part(box, shown, part) == _part(original, shown, part):
                    continue
            how = "deleted" if now[path] == GONE else "changed" if path in before else "added"
            found.append((KINDS[pattern], f"{shown[-200:]} ({how})"))
    return found


def _digests(run: Result) -> dict[str, str]:
    lines = os.fsdecode(run.output).split("\n")
    if not run.ok or run.dropped or lines[-2:] != ["end", ""] or b"\0" in run.output:
        raise Failure("The search did not finish.")
    digests = {}
    for line in lines[:-2]:
        digest, _, path = line.partition("  ")
        if digest.startswith("\\"):
            path = re.sub(r"\\(.)", lambda escape: {"n": "\n", "r": "\r"}.get(escape[1], escape[1]), path)
        digests[path] = digest.removeprefix("\\")
    return digests


def _part(box: Box, path: str, read: Callable[[str], object]) -> object:
    """A file that cannot be read stands for itself."""
    entry = box.entry(path)
    if entry is None:
        return []
    if entry.kind != "file" or entry.content is None:
        return entry
    try:
        return read(entry.content.decode("utf-8-sig"))
    except (ValueError, AttributeError, RecursionError):
        return entry


def _listed(named: list[str]) -> str:
    more = f", and {len(named) - NAMED:,} more" if len(named) > NAMED else ""
    return ", ".join(named[:NAMED]) + more
