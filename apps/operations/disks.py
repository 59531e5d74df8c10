"""The room that the data takes, and that is left for it."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage, storages
from django.db import connection

SIZE_QUERIES = {
    "sqlite": "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()",
    "postgresql": "SELECT pg_database_size(current_database())",
}


@dataclass(frozen=True)
class Disk:
    holds: str
    place: str
    free_bytes: int | None = None  # none if it cannot be seen from here
    disk_bytes: int | None = None


@dataclass(frozen=True)
class Database:
    name: str
    size_bytes: int


def of_data() -> list[Disk]:
    storage = storages["default"]
    if isinstance(storage, FileSystemStorage):
        files = _disk("Stored files", Path(storage.location))
    else:
        files = Disk("Stored files", type(storage).__name__)
    return [files, _disk("Home folder", settings.MIMO_HOME)]


def database() -> Database:
    with connection.cursor() as cursor:
        cursor.execute(SIZE_QUERIES[connection.vendor])
        return Database(connection.display_name, cursor.fetchone()[0])


def _disk(holds: str, folder: Path) -> Disk:
    """A folder is made by its first file, so until then its parent's disk counts."""
    try:
        usage = shutil.disk_usage(folder if folder.exists() else folder.parent)
    except OSError:
        return Disk(holds, str(folder))
    return Disk(holds, str(folder), usage.free, usage.total)
