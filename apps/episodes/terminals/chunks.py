"""Recordings in storage."""

import gzip
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from datetime import timedelta

from django.conf import settings
from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from apps.episodes.models import RecordingChunk, Terminal
from apps.episodes.terminals import leases, recording, screen
from apps.episodes.terminals.recording import Frame

MERGE_AFTER = timedelta(hours=1)


def store(terminal: Terminal, frames: list[Frame], **state: object) -> None:
    """`state` is what a later recorder needs to know of the terminal as it stood after these frames."""
    packed = recording.pack(frames)
    name = default_storage.save(
        _name(terminal, f"{frames[0].time:012.3f}"), ContentFile(gzip.compress(packed, 1))
    )
    with transaction.atomic():
        if leases.as_leased(terminal).update(**{"recorder": terminal.recorder, **state}):
            RecordingChunk.objects.create(terminal=terminal, file=name, size=len(packed))
            return
    default_storage.delete(name)
    raise leases.LeaseLost


def read(chunks: Iterable[RecordingChunk]) -> Iterator[Frame]:
    for chunk in chunks:
        with chunk.file.open("rb") as stored, gzip.open(stored) as file:
            yield from recording.unpack(file)  # type: ignore[arg-type]


def recent_output(terminal: Terminal) -> bytes:
    pieces: list[bytes] = []
    size = 0
    for chunk in list(terminal.chunks.reverse()):
        pieces.append(b"".join(frame.data for frame in read([chunk]) if frame.kind == recording.OUTPUT))
        if (size := size + len(pieces[-1])) > screen.KEPT:
            break
    return b"".join(reversed(pieces))


def merge_finished() -> None:
    """A working hour leaves thousands of small chunks. Gzip files end to end are one gzip file."""
    finished = Terminal.objects.filter(episode__ended_at__lt=timezone.now() - MERGE_AFTER)
    for terminal in finished.annotate(pieces=Count("chunks")).filter(pieces__gt=1):
        old = list(terminal.chunks.all())
        with tempfile.TemporaryFile(dir=settings.MIMO_HOME) as whole:
            for chunk in old:
                with chunk.file.open("rb") as stored:
                    shutil.copyfileobj(stored, whole)
            name = default_storage.save(_name(terminal, "whole"), File(whole))
        with transaction.atomic():
            terminal.chunks.all().delete()
            RecordingChunk.objects.create(terminal=terminal, file=name, size=sum(chunk.size for chunk in old))
        for chunk in old:
            default_storage.delete(chunk.file.name or "")


def _name(terminal: Terminal, part: str) -> str:
    return f"recordings/{terminal.episode_id}/{terminal.number}/{part}.gz"
