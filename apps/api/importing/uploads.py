"""Files from the upload page. They are kept, so that an interrupted import can be finished."""

import secrets
from collections.abc import Sequence
from functools import partial

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from apps.accounts.models import User
from apps.api.importing import reading
from apps.api.importing.run import Source
from apps.api.models import AnswerImport
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.queue import enqueue

IMPORT = "import_submissions"
AT_ONCE = 2  # each holds a thread of the lane that people wait on


def begin(files: Sequence[UploadedFile], lead: User) -> AnswerImport:
    if not files:
        raise Failure("Choose a file first.")
    for file in files:
        if (file.size or 0) > reading.FILE_LIMIT:
            raise Failure(f"{file.name} is too large. {reading.TOO_LARGE}")
    require_room()
    uploads = [(file.name, default_storage.save(f"answers/{secrets.token_hex(16)}", file)) for file in files]
    name = ", ".join(str(file.name) for file in files)[:200]
    with transaction.atomic():
        record = AnswerImport.objects.create(name=name, author=lead, uploads=uploads)
        _enqueue(record, lead)
    return record


@transaction.atomic
def run_again(record: AnswerImport, lead: User) -> None:
    record.refresh_from_db(from_queryset=AnswerImport.objects.select_for_update())
    if not record.uploads:
        raise Failure("This import was made from the command line. Run the command again.")
    if not (record.job and record.job.is_open):
        require_room()
        _enqueue(record, lead)


def sources(record: AnswerImport) -> list[Source]:
    return [(name, partial(default_storage.open, path)) for name, path in record.uploads]


def require_room(kind: str = IMPORT) -> None:
    if Job.objects.filter(kind=kind, state__in=Job.OPEN).count() >= AT_ONCE:
        raise Failure(f"{AT_ONCE} imports are running already. Wait for one to end, or cancel it.")


def _enqueue(record: AnswerImport, lead: User) -> None:
    record.job, record.finished_at = enqueue(IMPORT, owner=lead, record=record.pk), None
    record.save()
