"""Pulling an image, with progress in bytes and an eye on the disk."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass

import docker.errors
from django.conf import settings
from rich.filesize import decimal

from apps.jobs.progress import Progress
from apps.sandboxes.engine.connection import PLATFORM, engine
from apps.sandboxes.engine.events import Event, error_in, following
from apps.sandboxes.engine.facts import Facts, facts
from apps.sandboxes.engine.pull_errors import FREE_SPACE, WRONG_PLATFORM, explained
from apps.sandboxes.errors import Defective, SandboxError

# A low estimate, so that no image that fits is refused. The disk is watched for those that grow more.
UNPACKED_PER_BYTE = 2
STALL_SECONDS = 300
ARRIVED = ("Already exists", "Verifying Checksum", "Download complete", "Extracting", "Pull complete")


@dataclass
class _Layer:
    size: int = 0
    downloaded: int = 0
    unpacked: int = 0  # counted in compressed bytes, as the engine does
    arrived: bool = False
    queued: bool = False  # The engine downloads three layers at a time, for all pulls together.


class Transfer:
    """The engine's events for each layer, added up."""

    def __init__(self) -> None:
        self.layers: dict[str, _Layer] = {}
        self._latest: dict[str, Event] = {}

    def is_news(self, event: Event) -> bool:
        """The containerd image store repeats itself ten times a second, even if no byte arrives."""
        if not event or self._latest.get(event.get("id", "")) == event:
            return False
        self._latest[event.get("id", "")] = event
        return True

    def note(self, event: Event) -> None:
        status, detail = event.get("status", ""), event.get("progressDetail") or {}
        arrived = status in ARRIVED
        if not arrived and status not in ("Pulling fs layer", "Waiting", "Downloading"):
            return
        layer = self.layers.setdefault(event.get("id", ""), _Layer())
        # The containerd image store counts unpacking in seconds, with no total.
        current = detail.get("current", 0) if status == "Downloading" or detail.get("total") else 0
        layer.size = max(layer.size, detail.get("total", 0), current)
        layer.arrived, layer.queued = arrived, status == "Waiting"
        layer.downloaded = layer.size if arrived else current
        if status == "Extracting":
            layer.unpacked = current
        elif status == "Pull complete":
            layer.unpacked = layer.size

    @property
    def size(self) -> int:
        return sum(layer.size for layer in self.layers.values())

    @property
    def arrived(self) -> bool:
        return bool(self.layers) and all(layer.arrived for layer in self.layers.values())

    @property
    def expects_bytes(self) -> bool:
        return not self.layers or any(not (layer.arrived or layer.queued) for layer in self.layers.values())

    @property
    def bytes_to_write(self) -> int:
        return sum(
            layer.size - layer.downloaded + UNPACKED_PER_BYTE * (layer.size - layer.unpacked)
            for layer in self.layers.values()
        )

    def report(self, progress: Progress) -> None:
        if not self.expects_bytes and not self.arrived:
            progress("Waiting for other downloads to finish")
        elif not self.size:
            progress("Asking the registry for the image")
        elif not self.arrived:
            downloaded = sum(layer.downloaded for layer in self.layers.values())
            progress("Downloading the image", downloaded, self.size, "bytes")
        elif unpacked := sum(layer.unpacked for layer in self.layers.values()):
            progress("Unpacking the image", unpacked, self.size, "bytes")
        else:
            progress("Unpacking the image")


def pull(reference: str, progress: Progress) -> None:
    """Pull by tag or digest. The engine shares one download between all who ask for an image at once."""
    host = facts()
    transfer = Transfer()
    _check_disk(host, reference, 0)
    transfer.report(progress)
    heard_at, checked_size = time.monotonic(), 0
    with engine() as client, closing(_events(reference)) as events:
        for event in events:
            if transfer.is_news(event):
                heard_at = time.monotonic()
            elif transfer.expects_bytes and time.monotonic() - heard_at > STALL_SECONDS:
                raise explained(reference, "i/o timeout")
            transfer.note(event)
            _check_disk(host, reference, transfer.bytes_to_write if transfer.size > checked_size else 0)
            checked_size = transfer.size
            transfer.report(progress)
        # Given an image with a single manifest, the engine only warns about its platform.
        image = client.inspect_image(reference)
        if f"{image['Os']}/{image['Architecture']}" != PLATFORM:
            client.remove_image(reference)
            raise Defective(WRONG_PLATFORM.format(reference=reference))


def _events(reference: str) -> Generator[Event, None, None]:
    def call(client: docker.APIClient) -> Iterator[Event]:
        return client.pull(reference, platform=PLATFORM, stream=True, decode=True)

    try:
        with following(call) as events:
            for event in events:
                if reason := error_in(event):
                    raise explained(reference, reason)
                yield event
    except docker.errors.APIError as error:
        raise explained(reference, str(error.explanation)) from error
    except docker.errors.InvalidRepository as error:
        raise explained(reference, "invalid reference format") from error
    except docker.errors.DockerException as error:  # such as a credential helper that is not installed
        raise SandboxError(f"{reference} could not be pulled: {error}") from error


def _check_disk(host: Facts, reference: str, to_write: int) -> None:
    free, spare = host.free_bytes(), settings.MIMO_SPARE_DISK_MB * 2**20
    if free is not None and free < to_write + spare:
        need = f"it needs about {decimal(to_write)}, " if to_write else ""
        raise SandboxError(
            f"There is not enough disk space to pull {reference}: {need}{decimal(free)} is free, "
            f"and {decimal(spare)} is kept spare. {FREE_SPACE}"
        )
