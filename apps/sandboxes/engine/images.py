"""Looking at, naming, exporting and removing images."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import IO

from docker.auth import resolve_repository_name
from docker.utils import parse_repository_tag

from apps.sandboxes.box import MIB
from apps.sandboxes.engine.connection import engine
from apps.sandboxes.engine.wire import as_file
from apps.sandboxes.errors import Missing, NoEngine, SandboxError


@dataclass(frozen=True)
class Image:
    id: str
    tags: list[str]
    repo_digests: list[str]
    layers: list[str]
    size: int
    created_at: datetime
    labels: dict[str, str]
    volumes: list[str]

    def repo_digest(self, reference: str) -> str:
        """The containerd image store lists one for every tag, also for those that no registry has."""
        own = [name for name in self.repo_digests if _repository(name) == _repository(reference)]
        return next(iter(own or self.repo_digests), "")


def _repository(reference: str) -> tuple[str, str]:
    registry, path = resolve_repository_name(parse_repository_tag(reference.partition("@")[0])[0])
    return registry, path.removeprefix("library/")


def find(name: str) -> Image | None:
    try:
        with engine() as api:
            found = api.inspect_image(name)
    except Missing:
        return None
    config = found.get("Config") or {}
    return Image(
        id=found["Id"],
        tags=found.get("RepoTags") or [],
        repo_digests=found.get("RepoDigests") or [],
        layers=found["RootFS"].get("Layers") or [],
        size=found["Size"],
        created_at=datetime.fromisoformat(found.get("Created") or "1970-01-01T00:00:00Z"),
        labels=config.get("Labels") or {},
        volumes=list(config.get("Volumes") or {}),
    )


def labelled(label: str) -> list[Image]:
    """The images that carry a `name=value` label, newest first, so that each comes before its parent."""
    with engine() as api:
        ids = api.images(all=True, quiet=True, filters={"label": label})
    return sorted(filter(None, map(find, ids)), key=lambda image: image.created_at, reverse=True)


def tag(image: str, name: str) -> None:
    repository, version = name.rsplit(":", 1)
    with engine() as api:
        api.tag(image, repository, version)


def remove(name: str) -> bool:
    """Remove a tag, and the image if it was the last. False if a container or a child still needs it."""
    try:
        with engine() as api:
            api.remove_image(name, noprune=True)
    except Missing:
        pass
    except NoEngine:
        raise
    except SandboxError:
        return False
    return True


@contextmanager
def export(name: str) -> Iterator[IO[bytes]]:
    """The whole image, as a tar stream of its layers and their descriptions."""
    with engine() as api, closing(api.get_image(name, chunk_size=MIB)) as chunks:
        yield as_file(chunks)
