"""Making a backup while the installation is in use."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone

from apps.episodes.models import Episode
from apps.jobs.errors import Failure
from apps.jobs.progress import Progress, silent
from apps.sandboxes.models import Layer
from apps.tasks import splits
from apps.tasks.models import OwnExclusions
from mimo_site.backups import files, images, manifest, rows, schema
from mimo_site.backups.manifest import Manifest, Table
from mimo_site.backups.reading import reading
from mimo_site.backups.writing import Writer, writing


@dataclass(frozen=True)
class Backup:
    manifest: Manifest
    open_sandboxes: int  # whose files it does not hold


def back_up(path: Path, progress: Progress = silent, *, with_images: bool = True) -> Backup:
    path = path.resolve()
    try:
        _require_free(path)
        with writing(path) as writer:
            backup = _fill(writer, progress, with_images)
            writer.finish(backup.manifest)
    except OSError as error:
        place = f" ({error.filename})" if error.filename and ".partial" not in str(error.filename) else ""
        raise Failure(f"No backup was written to {path}: {error.strerror or error}{place}.") from error
    except DatabaseError as error:
        raise Failure(f"No backup was written to {path}. The database said: {error}") from error
    return backup


def _require_free(path: Path) -> None:
    if path.is_relative_to(settings.MEDIA_ROOT):
        raise Failure(f"{path} is among the files that a backup copies. Choose another folder.")
    if path.exists() and not (path.is_file() and path.stat().st_size == 0):
        try:
            with reading(path):
                pass
        except Failure:
            raise Failure(
                f"{path} exists and is no backup, so it is not replaced. Name a new file."
            ) from None


def _fill(writer: Writer, progress: Progress, with_images: bool) -> Backup:
    if later := schema.unknown(schema.applied()):
        raise Failure(f"The database is a later version's ({later[0]}). Back it up with that version.")
    models = rows.tables(apps)
    named = files.named_by(models.values())
    absent = files.copy(named, writer, progress)  # the bulk of them, which keeps the snapshot short
    superseded: set[str] = set()
    # A file goes only after its row, so one that two snapshots in a row name in vain was lost before.
    while True:
        with schema.read_snapshot():
            instant, migrations = timezone.now(), schema.applied()
            earlier, named = named, files.named_by(models.values())
            lost, absent = absent, files.copy(named, writer, progress)
            superseded |= earlier - named
            if absent <= lost:
                tables = {
                    label: _add_table(model, writer, progress)
                    for label, model in models.items()
                    if model is not Layer
                }
                waiting = list(images.unarchived().values_list("pk", flat=True))
                bases = list(images.needed_bases()) if with_images else []
                open_sandboxes = Episode.objects.filter(ended_at=None, sandbox__isnull=False).count()
                break
    # Layers are known by their content and never removed, so a later list of them fits the earlier rows.
    gaps = [*images.store_snapshots(waiting, progress), *images.store_bases(bases, progress)]
    with schema.read_snapshot():
        tables[Layer._meta.label_lower] = _add_table(Layer, writer, progress)
        layers = files.named_by([Layer])
    absent |= files.copy(layers, writer, progress)
    files.copy(list(files.stored()), writer, progress)  # no column names uploads and exports
    for name in superseded - named - layers:
        writer.members.pop(manifest.FILES + name, None)
    if excluded := _own_exclusions():
        writer.add(manifest.HOME + splits.own_list().name, [excluded])
    gaps += [f"The file {name} was already gone from the storage." for name in sorted(absent)]
    contents = Manifest(
        version=version("mimo-console"),
        created_at=instant,
        database=connection.vendor,
        migrations=migrations,
        tables=tables,
        members=writer.members,
        gaps=gaps,
    )
    return Backup(contents, open_sandboxes)


def _own_exclusions() -> bytes:
    """A team keeps them in a row, which a single machine would not read."""
    if settings.MIMO_TEAM and (kept := OwnExclusions.objects.first()):
        return kept.text.encode()
    return splits.own_list().read_bytes() if splits.own_list().is_file() else b""


def _add_table(model: rows.Model, writer: Writer, progress: Progress) -> Table:
    table = Table(fields=list(rows.fields_of(model)), rows=0)

    def lines() -> Iterator[bytes]:
        for line in rows.dump(model):
            if table.rows % 1000 == 0:
                progress("Copying the rows", table.rows, None, str(model._meta.verbose_name_plural))
            table.rows += 1
            yield line

    writer.add(manifest.rows_of(model._meta.label_lower), lines())
    return table
