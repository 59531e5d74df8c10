"""Files from the upload page. They are kept, so that an import can be finished, or told a task."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from apps.accounts.models import User
from apps.api.importing.uploads import may_run_again, require_room, sources, start
from apps.api.models import TrajectoryImport
from apps.api.trajectories.importing import files, limits, matching, run
from apps.jobs.errors import Failure
from apps.jobs.progress import Progress

IMPORT = "import_trajectories"


def begin(uploads: Sequence[UploadedFile], lead: User, task: str, grades: bool) -> TrajectoryImport:
    if not uploads:
        raise Failure("Choose a file first.")
    for file in uploads:
        if (file.size or 0) > (
            limits.ARCHIVE_BYTES if files.is_archive(str(file.name)) else limits.FILE_BYTES
        ):
            raise Failure(f"{file.name} is too large. The limits are {limits.IN_WORDS}.")
    tasks = _checked({run.EVERY: task})
    require_room(IMPORT)
    names = _distinct([str(file.name) for file in uploads])
    places = [default_storage.save(f"trajectories/{secrets.token_hex(16)}", file) for file in uploads]
    with transaction.atomic():
        record = TrajectoryImport.objects.create(
            name=", ".join(names)[:200],
            author=lead,
            uploads=list(zip(names, places, strict=True)),
            tasks=tasks,
            grades=grades,
        )
        start(IMPORT, record, lead)
    return record


@transaction.atomic
def run_again(record: TrajectoryImport, lead: User, tasks: Mapping[str, str]) -> None:
    """`tasks` has the ids that the user gives, by a trajectory's place."""
    if may_run_again(record):
        record.tasks |= _checked(tasks)
        require_room(IMPORT)
        start(IMPORT, record, lead)


def work(record: TrajectoryImport, progress: Progress) -> None:
    with ExitStack() as opened:
        run.run(record, files.uploaded([files.File(*each) for each in sources(record)], opened), progress)


def _checked(tasks: Mapping[str, str]) -> dict[str, str]:
    return {place: matching.require(name.strip()).pk for place, name in tasks.items() if name.strip()}


def _distinct(names: Sequence[str]) -> list[str]:
    """Every trial calls its file trajectory.json."""
    counts = Counter(names)
    return [f"({number}) {name}" if counts[name] > 1 else name for number, name in enumerate(names, 1)]
