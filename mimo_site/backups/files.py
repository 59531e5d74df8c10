"""The storage's files, into an archive and out of one."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models

from apps.jobs.errors import Failure
from apps.jobs.progress import Progress
from apps.sandboxes.box import MIB
from mimo_site.backups import rows
from mimo_site.backups.manifest import FILES
from mimo_site.backups.reading import Reader, checksum
from mimo_site.backups.writing import Writer


def stored(folder: str = "") -> Iterator[str]:
    """Without what the file system and its users leave beside the console's files."""
    with suppress(FileNotFoundError):
        folders, names = default_storage.listdir(folder)
        yield from (folder + name for name in sorted(names) if not name.startswith("."))
        for name in sorted(folders):
            if not name.startswith(".") and name != "lost+found":
                yield from stored(f"{folder}{name}/")


def named_by(tables: Iterable[rows.Model]) -> set[str]:
    return {
        name
        for model in tables
        for column, field in rows.fields_of(model).items()
        if isinstance(field, models.FileField)
        for name in model._base_manager.order_by().values_list(column, flat=True).iterator()
        if name
    }


def copy(names: Collection[str], writer: Writer, progress: Progress) -> set[str]:
    """Add those that the archive lacks, and return those that the storage lacks."""
    absent = set()
    wanted = sorted(name for name in names if FILES + name not in writer.members)
    for done, name in enumerate(wanted):
        progress("Copying the files", done, len(wanted), "files")
        try:
            with default_storage.open(name, "rb") as file:
                writer.add(FILES + name, file.chunks(MIB))
        except FileNotFoundError:
            absent.add(name)
    return absent


def already_there(reader: Reader) -> set[str]:
    """A move to another database finds its files in place, and so does a restore after a killed one."""
    members, whole = reader.manifest.files, set()
    for name in stored():
        size = default_storage.size(name)
        with default_storage.open(name, "rb") as file:
            if name not in members or checksum(file) != _start_of(reader, name, size):
                raise Failure(
                    f"The storage already holds other files than the archive's, such as {name}. "
                    "Restore with a new MIMO_HOME or an empty MIMO_FILES_DIR."
                )
        if size == members[name].size:
            whole.add(name)
    return whole


def _start_of(reader: Reader, name: str, size: int) -> str:
    """The checksum of a member's first bytes, which are all that a killed restore may have saved."""
    digest = hashlib.sha256()
    with reader.open(FILES + name) as member:
        while block := member.read(min(size, MIB)):
            digest.update(block)
            size -= len(block)
    return digest.hexdigest()


def delete(names: Iterable[str]) -> None:
    for name in names:
        with suppress(OSError):
            default_storage.delete(name)


def put(reader: Reader, present: set[str], saved: list[str], progress: Progress) -> None:
    """Each name is added to `saved` before its file is begun."""
    wanted = {name: member for name, member in reader.manifest.files.items() if name not in present}
    done, total = 0, sum(member.size for member in wanted.values())
    for name, member in wanted.items():
        progress("Restoring the files", done, total, "bytes")
        saved.append(name)
        default_storage.delete(name)
        with reader.open(FILES + name) as source:
            content = File(source, name)
            content.size = member.size
            if (given := default_storage.save(name, content)) != name:
                saved.append(given)
                raise Failure(
                    f"The storage would not keep {name} under that name. Is something else using it?"
                )
        done += member.size
