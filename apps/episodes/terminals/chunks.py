"""Recordings in storage."""

import gzip
import logging
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import compress, islice
from typing import NamedTuple

from django.conf import settings
from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from apps.episodes.models import RecordingChunk, Terminal
from apps.episodes.terminals import leases, recording, screen
from apps.episodes.terminals.recording import Frame

logger = logging.getLogger(__name__)

MERGE_AFTER = timedelta(hours=1)


class Piece(NamedTuple):
    terminal: Terminal
    frames: list[Frame]
    state: dict[str, object]  # what a later recorder needs to know of the terminal after these frames


def store(pieces: Sequence[Piece]) -> list[bool]:
    """In one transaction. Says of each whether it is stored, or its terminal has another recorder now."""
    made = [_save(piece) for piece in pieces]
    columns = {name for piece in pieces for name in piece.state}
    with transaction.atomic():
        locked = Terminal.objects.select_for_update().only("recorder", *columns)
        rows = locked.in_bulk([piece.terminal.pk for piece in pieces])
        held = [rows[piece.terminal.pk].recorder == piece.terminal.recorder for piece in pieces]
        for terminal, _, state in compress(pieces, held):
            if any(getattr(rows[terminal.pk], name) != value for name, value in state.items()):
                leases.as_leased(terminal).update(**state)
        RecordingChunk.objects.bulk_create(compress(made, held))
    for chunk, is_held in zip(made, held, strict=True):
        if not is_held:
            try:
                default_storage.delete(chunk.file.name or "")
            except Exception:  # the others are committed, and would be stored again
                logger.exception("%s is left in storage", chunk)
    return held


def _save(piece: Piece) -> RecordingChunk:
    packed = recording.pack(piece.frames)
    name = _name(piece.terminal, f"{piece.frames[0].time:012.3f}")
    name = default_storage.save(name, ContentFile(gzip.compress(packed, 1)))
    return RecordingChunk(terminal=piece.terminal, file=name, size=len(packed))


def read(chunks: Iterable[RecordingChunk]) -> Iterator[Frame]:
    for chunk in chunks:
        with chunk.file.open("rb") as stored, gzip.open(stored) as file:
            yield from recording.unpack(file)  # type: ignore[arg-type]


def read_on(stored: list[RecordingChunk]) -> Iterator[Frame]:
    """All of one terminal's chunks, for a reader so slow that they may be merged meanwhile."""
    given = 0
    try:
        for frame in read(stored):
            yield frame
            given += 1
    except FileNotFoundError:
        yield from islice(read(RecordingChunk.objects.filter(terminal=stored[0].terminal_id)), given, None)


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
