"""The paths that a container has added, changed or deleted, with the folders above them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from apps.sandboxes.engine import facts
from apps.sandboxes.engine.connection import engine
from apps.sandboxes.engine.containers import Container


@dataclass(frozen=True)
class Top:
    """A container's writable layer."""

    container: Container
    is_still: bool  # no program is running
    image: str  # the id of the one beneath
    folder: str | None  # where it is, if on this machine

    def on_disk(self) -> Iterator[str]:
        """Costs nothing for the image's files. Raises OSError unless this process may read the folder."""
        if self.folder is None:
            raise FileNotFoundError
        waiting = [self.folder]
        while waiting:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    yield entry.path[len(self.folder) :]
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)

    def by_engine(self, most: int) -> list[str]:
        """Works anywhere, but walks the whole image: half a minute for 300,000 files."""
        paths: list[str] = []

        def take(change: dict[str, str]) -> None:
            if len(paths) < most:
                paths.append(change["Path"])

        with engine(self.container.engine) as api:
            # The SDK's own `diff` would make an object of each of millions.
            reply = api._get(api._url("/containers/{0}/changes", self.container.name))  # type: ignore[attr-defined]
            api._raise_for_status(reply)  # type: ignore[attr-defined]
            reply.json(object_hook=take)
        return paths


def top_of(container: Container) -> Top:
    with engine(container.engine) as api:
        found = api.inspect_container(container.name)
    driver = found.get("GraphDriver") or {}
    # Other drivers keep marks of their own there.
    folder = (driver.get("Data") or {}).get("UpperDir") if driver.get("Name") == "overlay2" else None
    is_still = found["State"]["Paused"] or not found["State"]["Running"]
    return Top(container, is_still, found["Image"], folder if facts.fixed(container.engine).folder else None)
