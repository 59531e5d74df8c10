"""Many episodes' trajectories as the bytes of one file, an episode at a time."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.db.models import QuerySet

from apps.api.exporting.formats import as_json
from apps.api.exporting.tables import TABLES, Selection
from apps.api.trajectories.atif import Json
from apps.api.trajectories.exporting.document import trajectory_of
from apps.episodes.models import Episode
from apps.jobs.errors import Failure

KIND = "trajectories"
ABOUT = "Each attempt step by step, in ATIF, as JSON Lines or as a zip archive with a file for each."
FORMATS = ("jsonl", "zip")  # and "json", for a single episode


def chosen(selection: Selection) -> QuerySet[Episode]:
    return TABLES["episodes"].records(selection)


def each_of(episodes: QuerySet[Episode], note: Callable[[Episode], None]) -> Iterator[tuple[str, Json]]:
    """File names and trajectories. `note` comes between reading and sending, so that it misses nothing."""
    for key in list(episodes.values_list("pk", flat=True)):
        episode = Episode.objects.select_related("task", "revision", "sandbox", "accepted").get(pk=key)
        try:
            trajectory = trajectory_of(episode)
        except OSError as error:
            raise Failure(
                f"A stored file of episode {key} cannot be read: {error}. Restore it, or filter it out."
            ) from error
        note(episode)
        yield name_of(episode), trajectory


def name_of(episode: Episode) -> str:
    return f"{episode.pk}.json"


def readable(trajectory: Json) -> bytes:
    return as_json(trajectory, indent=2) + b"\n"


def write(suffix: str, named: Iterable[tuple[str, Json]]) -> Iterator[bytes]:
    if suffix == "zip":
        return _archive(named)
    return (readable(each) if suffix == "json" else as_json(each) + b"\n" for _, each in named)


class _Sink(io.RawIOBase):
    """It cannot seek, so the archive never goes back over what has been sent."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._pending += data
        return len(data)

    def take(self) -> bytes:
        taken, self._pending = bytes(self._pending), bytearray()
        return taken


def _archive(named: Iterable[tuple[str, Json]]) -> Iterator[bytes]:
    sink = _Sink()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, trajectory in named:
            archive.writestr(name, readable(trajectory))
            yield sink.take()
    yield sink.take()
