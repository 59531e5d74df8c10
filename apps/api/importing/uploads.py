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
    require_room(IMPORT)
    uploads = [(file.name, default_storage.save(f"answers/{secrets.token_hex(16)}", file)) for file in files]
    name = ", ".join(str(file.name) for file in files)[:200]
    with transaction.atomic():
        record = AnswerImport.objects.create(name=name, author=lead, uploads=uploads)
        start(IMPORT, record, lead)
    return record


@transaction.atomic
def run_again(record: AnswerImport, lead: User) -> None:
    if may_run_again(record):
        require_room(IMPORT)
        start(IMPORT, record, lead)


def sources(record: AnswerImport) -> list[Source]:
    return [(name, partial(default_storage.open, path)) for name, path in record.uploads]


def require_room(kind: str) -> None:
    if Job.objects.filter(kind=kind, state__in=Job.OPEN).count() >= AT_ONCE:
        raise Failure(f"{AT_ONCE} imports are running already. Wait for one to end, or cancel it.")


def may_run_again(record: AnswerImport) -> bool:
    """Within the transaction that runs it again. Reads it afresh, and says whether its job has ended."""
    record.refresh_from_db(from_queryset=type(record).objects.select_for_update())
    if not record.uploads:
        raise Failure("This import was made from the command line. Run the command again.")
    return not (record.job and record.job.is_open)


def start(kind: str, record: AnswerImport, lead: User) -> None:
    record.job, record.finished_at = enqueue(kind, owner=lead, record=record.pk), None
    record.save()
