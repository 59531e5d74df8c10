import os
import secrets
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage

DRAFTS = ".drafts"
ABANDONED_SECONDS = 24 * 3600


class DurableStorage(FileSystemStorage):
    """A file gets its name only once it is whole and on the disk, and so before any row can name it."""

    def _save(self, name: str, content: File) -> str:
        draft = f"{self._drafts}/.{secrets.token_hex(16)}"
        try:
            super()._save(draft, content)  # type: ignore[misc]
            _sync(Path(self.path(draft)))
            while not _publish(Path(self.path(draft)), Path(self.path(name))):
                name = self.get_available_name(name)
        finally:
            self.delete(draft)
        _sync(Path(self.path(name)).parent)
        return name.replace("\\", "/")

    @cached_property
    def _drafts(self) -> str:
        """Its first use clears away what killed processes left."""
        for draft in Path(self.path(DRAFTS)).glob(".*"):
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                    draft.unlink()
        return DRAFTS


def _publish(draft: Path, path: Path) -> bool:
    """False if the name is taken."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.hardlink_to(draft)
    except OSError:  # some shared folders have no links
        if os.path.lexists(path):
            return False
        draft.rename(path)
    return True


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
