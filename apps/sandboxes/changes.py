"""How a working folder differs from the prepared image. It is for reading; grading never relies on it."""

import base64
import binascii
import json
from dataclasses import asdict
from typing import Any

from django.core.cache import cache
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from apps.sandboxes import diffs
from apps.sandboxes.box import MIB, Box, Entry, Result
from apps.sandboxes.engine.connection import chosen, using
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.models import Sandbox, Snapshot
from apps.sandboxes.scratch import scratch
from apps.sandboxes.shell import script

MOST_FILES = 300
FILE_LIMIT = MIB
TOTAL_LIMIT = 16 * MIB
ORIGINALS_SECONDS = 3600

Entries = dict[bytes, Entry | None]


def changes(box: Box, sandbox: Sandbox) -> dict[str, Any]:
    """`box` is the sandbox itself, or a copy of one of its snapshots."""
    assert sandbox.first_started_at is not None
    since = f"{sandbox.first_started_at.timestamp():.6f}"
    command = script("changes", "since", since, MOST_FILES, FILE_LIMIT, TOTAL_LIMIT)
    try:
        count, *fields = _fields(box.run(command, cwd=sandbox.cwd, limit=2 * TOTAL_LIMIT))
        now, more = _entries(fields), max(int(count) - MOST_FILES, 0)
        inherited, unlisted = _inherited(sandbox)
        if older := [path for path in inherited if path not in now]:
            now |= _show(box, sandbox, older)
    except (ValueError, binascii.Error) as error:
        raise SandboxError(
            "The sandbox's own tools no longer work, so its changes cannot be listed."
        ) from error
    before = _originals(sandbox, list(now))
    found = (
        diffs.compare(path.decode(errors="replace"), before.get(path), now[path]) for path in sorted(now)
    )
    return {"files": [asdict(diff) for diff in found if diff], "more": more + unlisted}


def _inherited(sandbox: Sandbox) -> tuple[list[bytes], int]:
    """The paths that had changed before the sandbox began, and the number of those that were not listed."""
    if sandbox.source is None or not sandbox.source.diff:
        return [], 0
    with sandbox.source.diff.open("rb") as stored:
        found = json.load(stored)
    return [file["path"].encode() for file in found["files"]], found["more"]


def _show(box: Box, sandbox: Sandbox, paths: list[bytes]) -> Entries:
    command = script("changes", "show", FILE_LIMIT, TOTAL_LIMIT)
    stdin = b"".join(path + b"\0" for path in paths)
    return _entries(_fields(box.run(command, cwd=sandbox.cwd, stdin=stdin, limit=2 * TOTAL_LIMIT)))


def describe(snapshot: Snapshot, box: Box) -> None:
    """Store the snapshot's changes. `box` holds its files."""
    found = json.dumps(changes(box, snapshot.sandbox)).encode()
    name = default_storage.save(f"diffs/{snapshot.pk}.json", ContentFile(found))
    Snapshot.objects.filter(pk=snapshot.pk).update(diff=name)


def _originals(sandbox: Sandbox, paths: list[bytes]) -> Entries:
    """Reading them takes a container, so those of a sandbox's changed files are remembered."""
    key = f"originals-{sandbox.pk}"
    known: Entries = cache.get(key, {})
    if wanted := [path for path in paths if path not in known]:
        with using(chosen() or sandbox.engine), scratch(sandbox.prepared_image, sandbox.limits) as original:
            known |= _show(original, sandbox, wanted)
        cache.set(key, {path: known.get(path) for path in paths}, ORIGINALS_SECONDS)
    return known


def _fields(result: Result) -> list[bytes]:
    if result.exit_code is None or result.dropped:
        raise SandboxError("There are too many changes to list.")
    return result.output.split(b"\0")[:-1]


def _entries(fields: list[bytes]) -> Entries:
    entries: Entries = {}
    for path, facts, encoded in zip(fields[0::3], fields[1::3], fields[2::3], strict=True):
        entries[path] = None
        if facts:
            letter, mode, size = facts.split()
            content = None if encoded == b"-" else base64.b64decode(encoded)
            entries[path] = Entry(
                "file" if letter == b"f" else "link" if letter == b"l" else "other",
                int(mode, 8),
                int(size),
                content,
            )
    return entries
