"""Restoring a backup into an empty installation: all of it, or nothing."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.db import DatabaseError, transaction

from apps.jobs.errors import Failure
from apps.jobs.progress import Progress, silent
from apps.sandboxes import archive
from apps.tasks import splits
from mimo_site import home
from mimo_site.backups import files, images, manifest, rows, schema
from mimo_site.backups.manifest import Manifest
from mimo_site.backups.parting import part_from_original
from mimo_site.backups.reading import ANOTHER_COPY, UPGRADE, Reader, reading


@dataclass
class Restored:
    manifest: Manifest
    ended_episodes: int = 0
    files_in_place: int = 0
    altered: Counter[str] = field(default_factory=Counter)  # values, by their field


def check(path: Path, progress: Progress = silent) -> Manifest:
    with reading(path) as reader:
        _check(reader, progress)
        return reader.manifest


def restore(path: Path, progress: Progress = silent, *, take_over: bool = False) -> Restored:
    try:
        with reading(path) as reader, home.preparing():
            schema.require_empty()  # before the long check
            _check(reader, progress)
            return _restore(reader, progress, take_over)
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise Failure(f"Nothing was restored: {error.strerror or error}{place}.") from error
    except DatabaseError as error:
        raise Failure(f"Nothing was restored. The database said: {error}") from error


def _check(reader: Reader, progress: Progress) -> None:
    if later := schema.unknown(reader.manifest.migrations):
        raise Failure(
            f"{reader.path} is from a later version ({reader.manifest.version}, with {later[0]}). {UPGRADE}"
        )
    reader.verify(progress)


def _restore(reader: Reader, progress: Progress, take_over: bool) -> Restored:
    present = files.already_there(reader)
    restored = Restored(reader.manifest, files_in_place=len(present))
    with ExitStack() as undo:
        saved: list[str] = []
        undo.callback(files.delete, saved)
        with schema.all_or_nothing():
            transaction.on_commit(undo.pop_all)  # first, as what else runs then may yet fail
            schema.require_empty()
            progress("Making the tables")
            then = schema.start_at(reader.manifest.migrations)
            _load_rows(reader, then, restored.altered, progress)
            files.put(reader, present, saved, progress)
            _put_exclusions(reader, undo)
            progress("Upgrading and indexing")
            schema.carry_on(then)
            for snapshot in images.unarchived():
                if archive.is_stored(snapshot):  # by the backup, after it had read the row
                    archive.mark_stored(snapshot)
            if not take_over:
                restored.ended_episodes = part_from_original()
    return restored


def _load_rows(reader: Reader, then: Apps, altered: Counter[str], progress: Progress) -> None:
    models, tables = rows.tables(then), reader.manifest.tables
    if odd := sorted(models.keys() ^ tables.keys()):
        raise Failure(f"{reader.path} is damaged: {odd[0]} does not fit its migrations. {ANOTHER_COPY}")
    done, total = 0, sum(table.rows for table in tables.values())
    for label, table in tables.items():
        try:
            with reader.open(manifest.rows_of(label)) as lines:
                for count in rows.load(models[label], table.fields, lines, altered):
                    done += count
                    progress("Restoring the rows", done, total, "rows")
        except (KeyError, TypeError, ValueError, ValidationError) as error:
            raise Failure(
                f"{reader.path} is damaged: {label} cannot be read ({error}). {ANOTHER_COPY}"
            ) from None


def _put_exclusions(reader: Reader, undo: ExitStack) -> None:
    """A list that somebody has already put there stays."""
    target = splits.own_list()
    if (name := manifest.HOME + target.name) in reader.manifest.members and not target.exists():
        undo.callback(target.unlink, missing_ok=True)
        with reader.open(name) as member:
            target.write_bytes(member.read())
